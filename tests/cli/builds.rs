//! The build cache, cargo, and awkward paths.

use std::time::{Duration, SystemTime};

use crate::space::{Done, Space, files_below, has, printing, sum};

const USES_MODULE: &str = "#[path = \"_value.rs\"] mod value;\nfn main() { println!(\"{}\", value::VALUE); }";

/// Replaces a file as restoring a backup does: other content, an older date.
pub fn restore(space: &Space, name: &str, content: &str) {
    space.file(name, content);
    std::fs::File::open(space.path(name))
        .unwrap()
        .set_modified(SystemTime::now() - Duration::from_secs(9999))
        .unwrap();
}

#[test]
fn a_changed_module_or_flag_rebuilds() {
    let space = Space::adding();
    space
        .file("solutions/p/a.rs", USES_MODULE)
        .file("solutions/p/_value.rs", "pub const VALUE: u8 = if cfg!(other) { 5 } else { 4 };");
    space.json("run p --no-diagnose").runs("WA");
    restore(&space, "solutions/p/_value.rs", "pub const VALUE: u8 = if cfg!(other) { 5 } else { 3 };");
    space.json("run p").runs("AC");
    space
        .file("judge.toml", "[languages.rust]\nflags = [\"--cfg=other\"]")
        .json("run p --no-diagnose")
        .runs("WA");
}

#[test]
fn a_changed_header_rebuilds_with_or_without_the_precompiled_one() {
    if has("g++") {
        let space = Space::adding().with_cold_cache();
        // A header that is not precompiled in time is done without, and a busy machine can take minutes.
        space.file("judge.toml", "compile_timeout = \"10m\"");
        space.file(
            "solutions/p/a.cpp",
            "#include <bits/stdc++.h>\n#include \"lib/v.h\"\n#define int long long\n\
             signed main() { std::cout << V + sizeof(int) - 8; }",
        );
        for (value, verdict) in [(4, "WA"), (3, "AC"), (5, "WA")] {
            space
                .file("solutions/p/lib/v.h", format!("#define V {value}"))
                .json("run p --no-diagnose")
                .runs(verdict);
        }
        assert!(files_below(&space.cache()).iter().any(|path| path.ends_with("stdc++.h.gch")));
    }
}

/// Puts a proxy on the PATH that, as rustup does, picks a toolchain by a file. Toolchain `a` builds
/// a program that prints 3, and `b` one that prints 4.
fn with_proxy(space: &Space, args: &str) -> Done {
    for (name, value) in [("a", 3), ("b", 4)] {
        let compiler =
            format!("printf '#!/bin/sh\\necho {value}\\n' > main; chmod +x main; echo \"main: $0\" > main.d");
        if !space.path(&format!("../{name}/bin/rustc")).exists() {
            space.script(&format!("../{name}/bin/rustc"), &compiler);
        }
    }
    if !space.path("../shims/rustc").exists() {
        space.script("../shims/rustc", r#"echo asked >> "$RUSTUP_HOME/log"; echo "$RUSTUP_HOME/$(cat rust-toolchain || cat "$RUSTUP_HOME/settings.toml")""#);
    }
    let path = format!("{}:/usr/bin:/bin", space.path("../shims").display());
    Done::of(space.command(args).env("PATH", path).env("RUSTUP_HOME", space.outer.path()))
}

#[test]
fn another_toolchain_behind_the_same_proxy_rebuilds_and_a_warm_run_asks_nobody() {
    let (space, run) = (Space::adding().with_cold_cache(), "run p --no-diagnose --format json");
    space.file("solutions/p/a.rs", "").file("../settings.toml", "a");
    with_proxy(&space, run).runs("AC");
    let asked = space.read("../log");
    with_proxy(&space, run).runs("AC");
    assert_eq!(space.read("../log"), asked);
    with_proxy(space.file("../settings.toml", "b\n"), run).runs("WA");
    with_proxy(space.file("solutions/p/rust-toolchain", "a"), run).runs("AC");
}

#[test]
fn an_edit_that_does_not_compile_never_runs_the_old_binary() {
    let space = Space::adding();
    space.file("solutions/p.rs", sum()).json("run p").runs("AC");
    space.file("solutions/p.rs", sum().replace("text.split", "txet.split"));
    space
        .json("run p")
        .exits(1)
        .runs("CE")
        .tests("SKIP")
        .says("cannot find value `txet`")
        .says("--> solutions/p.rs:4");
}

#[test]
fn awkward_paths_are_just_paths() {
    let space = Space::bare();
    space.file("my round/B. 木 (easy)/it's.rs", sum());
    space.file("my round/B. 木 (easy)/tests/1.in", "1 2").file("my round/B. 木 (easy)/tests/1.out", "3");
    space.json("run \"my round/B. 木 (easy)/it's.rs\"").exits(0).runs("AC");
}

#[test]
fn judges_share_a_cold_cache() {
    let space = Space::adding().with_cold_cache();
    space
        .file("solutions/p/right.rs", sum())
        .file("solutions/p/wrong.rs", format!("// judge: expect WA\n{}", printing("4")));
    let judges = [(); 3].map(|()| space.command("run p --format json").spawn().unwrap());
    for judge in judges {
        Done::from(judge.wait_with_output().unwrap()).exits(0).runs("AC WA");
    }
}

#[test]
fn a_missing_compiler_is_the_judges_fault_and_a_slow_one_is_stopped() {
    let space = Space::adding().with_stock_rust().with_cold_cache();
    space
        .file("solutions/p.rs", sum())
        .file("judge.toml", "[languages.rust]\ncompile = [\"no-such-rustc\", \"{source}\"]");
    space.json("run p").exits(2).runs("JE").says("`no-such-rustc` was not found; install it");
    space.file("judge.toml", "compile_timeout = \"300ms\"\n[languages.rust]\ncompile = [\"sleep\", \"60\"]");
    space.json("run p").exits(1).runs("CE").says("did not finish within 300 ms");
}

#[test]
fn the_cache_is_bounded_and_clean_empties_only_the_cache() {
    let space = Space::adding().with_cold_cache();
    space.file("judge.toml", "cache_limit = \"3MiB\"").file("../my cache/mine.txt", "mine");
    for version in 0..8 {
        space.file("solutions/p.rs", format!("{}// {version}", sum())).run("run p").exits(0);
    }
    let builds = || std::fs::read_dir(space.cache().join("judge-v1/builds")).unwrap().count();
    assert!((1..=6).contains(&builds()), "{}", builds());
    space.run("clean").exits(0).says("removed");
    assert_eq!((builds(), space.read("../my cache/mine.txt").as_str()), (0, "mine"));
}

fn with_crate(space: &Space, value: u8) {
    space.file(
        "helper/Cargo.toml",
        "[package]\nname = \"my-helper\"\nversion = \"0.1.0\"\nedition = \"2021\"",
    );
    restore(space, "helper/src/lib.rs", &format!("pub const VALUE: u8 = {value};"));
}

const USES_CRATE: &str = "fn main() { assert!(cfg!(ONLINE_JUDGE)); println!(\"{}\", my_helper::VALUE); }";

#[test]
fn a_contests_cargo_package_gives_a_solution_for_each_binary() {
    let space = Space::new();
    for problem in ["a", "b"] {
        space
            .file(&format!("problems/abc/{problem}/tests/1.in"), "")
            .file(&format!("problems/abc/{problem}/tests/1.out"), "3");
    }
    let manifest = "[package]\nname = \"abc\"\nversion = \"0.1.0\"\nedition = \"2021\"\n[[bin]]\nname = \"abc-a\"\n\
                    path = \"src/bin/a.rs\"\n[dependencies]\nmy-helper = { path = \"../../helper\" }";
    space
        .file("solutions/abc/Cargo.toml", manifest)
        .file("solutions/abc/src/bin/a.rs", USES_CRATE)
        .file("solutions/abc/src/bin/b.rs", "fn main() { oops }");
    with_crate(&space, 3);
    space.json("run abc").exits(1).runs("AC CE").says("cannot find value `oops`");
    with_crate(&space, 4);
    space.json("run solutions/abc/src/bin/a.rs --no-diagnose").runs("WA").has("/runs", "problem", "abc/a");
    assert!(!space.path("solutions/abc/target").exists());
    if crate::space::has_sandbox() {
        space.json("run abc/a --untrusted").runs("CE").says("not from ../../helper");
    }
}

#[test]
fn a_single_file_can_use_the_configured_crates() {
    let space = Space::adding();
    space
        .file("judge.toml", "[languages.rust.dependencies]\nmy-helper = { path = \"helper\" }")
        .file("solutions/p.rs", USES_CRATE);
    for (value, verdict) in [(3, "AC"), (4, "WA")] {
        with_crate(&space, value);
        space.json("run p --no-diagnose").runs(verdict);
    }
}

#[test]
fn a_compilers_helper_that_the_machine_kills_is_no_compile_error() {
    let space = Space::adding().with_cold_cache();
    space.file("solutions/p.c", "int main() {}");
    space.file("judge.toml", "[languages.c]\ncompile = ['./bin/gcc', '{source}']\n");
    let saying = |line: &str| {
        space.script("bin/gcc", &format!("echo '{line}' >&2; exit 1"));
        space.json("run p")
    };
    saying("gcc: fatal error: Killed signal terminated program cc1").runs("JE").says("out of memory");
    saying("p.c:1:2: fatal error: Killed signal terminated program").runs("CE");
}

#[cfg(target_os = "linux")]
#[test]
fn a_linker_that_refuses_the_flag_for_speed_is_asked_once_and_costs_no_other_shortcut() {
    if !has("gcc") || !has("ld.gold") {
        return;
    }
    let space = Space::adding().with_cold_cache();
    space.file("judge.toml", "[languages.c]\nflags = ['-fuse-ld=gold']\n");
    let judge = |value: u8| {
        space.file("solutions/p.c", format!("#include <stdio.h>\nint main() {{ puts(\"{value}\"); }}"));
        Done::of(space.command("run p --no-diagnose --format json").env("JUDGE_LOG", "debug"))
    };
    judge(3).runs("AC").says("The linker has refused a flag").omits("is repeated without");
    judge(4).runs("WA").says(" -static ").omits("--hash-size").omits("is repeated without");
}
