//! Building as a site does, and what is said when another way of building would mend an error.

use crate::space::{Done, Space, has, has_sandbox, sum};

/// Builds only in edition 2024.
const LET_CHAIN: &str = r#"fn main() { if let Some(x) = Some(3) && x > 0 { println!("{x}") } }"#;
/// Builds only before it.
const NAMES_GEN: &str = r#"fn main() { let gen = 3; println!("{gen}") }"#;
const USES_PROCONIO: &str = "use proconio::input;\nfn main() { input!(a, b); println!(\"{}\", a + b); }\n";
const PROCONIO: &str =
    "#[cfg(feature = \"derive\")] #[macro_export] macro_rules! input { ($($name:ident),*) => {
    let text = std::io::read_to_string(std::io::stdin()).unwrap();
    let mut words = text.split_whitespace();
    $(let $name: i64 = words.next().unwrap().parse().unwrap();)*
} }";

/// Stand-ins for some of AtCoder's crates, in a folder that cargo takes for the registry.
fn with_registry() -> Space {
    let space = Space::adding().with_cold_cache();
    for (package, version, library, text) in [
        ("proconio", "0.5.0", "proconio", PROCONIO),
        ("proconio", "0.5.9", "proconio", "compile_error!(\"not the pinned version\");"),
        ("ac-library-rs", "0.2.0", "ac_library", "pub const THREE: i32 = 3;"),
        ("itertools", "0.14.0", "itertools", "compile_error!(\"itertools was built\");"),
    ] {
        let folder = format!("../registry/{package}-{version}");
        let manifest = format!(
            "[package]\nname = '{package}'\nversion = '{version}'\n[lib]\nname = '{library}'\n[features]\nderive = []"
        );
        space
            .file(&format!("{folder}/Cargo.toml"), manifest)
            .file(&format!("{folder}/src/lib.rs"), text)
            .file(&format!("{folder}/.cargo-checksum.json"), r#"{"files": {}}"#);
    }
    space.file(
        "../cargo/config.toml",
        "[source]\ncrates-io.replace-with = 'here'\nhere.directory = 'registry'",
    );
    space
}

fn with_cargo_home(space: &Space, args: &str) -> Done {
    Done::of(space.command(&format!("{args} --format json")).env("CARGO_HOME", space.path("../cargo")))
}

/// A program that passes its arguments on to the one of this name, after `first`.
fn wrap(space: &Space, program: &str, first: &str) {
    let real = which::which(program).unwrap();
    space.script(&format!("../bin/{program}"), &format!("{first}\nexec '{}' \"$@\"", real.display()));
}

fn with_wrappers(space: &Space, args: &str) -> Done {
    space.shell(&format!("PATH='{}':$PATH judge {args} --format json", space.path("../bin").display()))
}

#[test]
fn the_edition_is_the_sites_unless_the_user_names_one() {
    let space = Space::adding();
    space.file("solutions/p/new.rs", LET_CHAIN).file("solutions/p/old.rs", NAMES_GEN);
    space.json("run p --site atcoder").runs("AC CE");
    space.file("judge.toml", "site = 'codeforces'");
    space.json("run p").runs("AC CE");
    space.file("problems/p/problem.toml", "site = 'kattis'");
    space.json("run p").runs("CE AC");
    space.json("run p --site atcoder").runs("AC CE");
    space.remove("problems/p/problem.toml");

    for own in [
        "edition = 2021",
        "flags = ['--edition', '2021']",
        "edition = '2024'\nflags = ['--edition=2021']",
        "compile = ['rustc', '--edition=2021', '-o', '{binary}', '{source}']",
    ] {
        space.file("judge.toml", format!("site = 'atcoder'\n[languages.rust]\n{own}"));
        space.json("run p -s old").runs("AC");
    }
}

#[test]
fn a_site_is_for_solutions_and_not_for_the_problems_programs() {
    let space = Space::adding();
    space
        .file(
            "problems/p/checker.rs",
            "fn main() { let gen = cfg!(atcoder); std::process::exit(gen.into()) }",
        )
        .file("solutions/p.rs", r#"fn main() { assert!(cfg!(atcoder)) }"#);
    space.json("run p --site atcoder").runs("AC");
    space.json("run p --site codeforces --no-diagnose").runs("RE");
}

#[test]
fn a_cargo_package_keeps_its_manifests_edition() {
    let space = Space::adding();
    space
        .file("solutions/p/it/Cargo.toml", "[package]\nname = 'it'\nversion = '0.1.0'\nedition = '2021'")
        .file(
            "solutions/p/it/src/main.rs",
            r#"fn main() { let gen = 3; if cfg!(atcoder) { println!("{gen}") } }"#,
        );
    space.json("run p --site atcoder").runs("AC");
    space.json("run p --no-diagnose").runs("WA");
}

#[test]
fn an_error_that_another_edition_mends_says_how() {
    let space = Space::adding();
    space.file("solutions/p.rs", LET_CHAIN);
    space.run("run p").exits(1).says(
        "hint: it builds with edition 2024, but 2021 was used; use `--site atcoder`, or put `edition = \"2024\"` \
         under [languages.rust] in judge.toml",
    );
    space.file("judge.toml", "[languages.rust]\nedition = \"2024\"");
    space.json("run p").runs("AC");

    space.file("solutions/p.rs", NAMES_GEN);
    space.run("run p").says("it builds with edition 2021, but 2024 was used; put `edition").omits("--site");
    space.file("judge.toml", "[languages.rust]\nflags = ['--edition=2024']");
    space.run("run p").says("change the edition in `flags`");

    // No edition mends the second mistake.
    space.file("solutions/p.rs", NAMES_GEN.replace("3", "oops"));
    space.json("run p").runs("CE").omits("hint:");
}

#[test]
fn only_the_crates_that_a_source_uses_are_built() {
    let space = with_registry();
    space.file("solutions/p.rs", format!("// use itertools::Itertools;\n{USES_PROCONIO}"));
    with_cargo_home(&space, "run p").runs("CE").says("AtCoder has proconio 0.5.0; use `--site atcoder`");
    with_cargo_home(&space, "run p --site codeforces").runs("CE").says("but the site here is Codeforces");
    space.file("judge.toml", "site = \"atcoder\"");
    with_cargo_home(&space, "run p").runs("AC");

    // From here on cargo would fail.
    let settings = space.read("../cargo/config.toml");
    space.file("../cargo/config.toml", "[broken").file("solutions/p.rs", USES_PROCONIO);
    with_cargo_home(&space, "run p").runs("AC");
    if has_sandbox() {
        with_cargo_home(&space, "run p --untrusted").runs("AC");
    }

    space.file("../cargo/config.toml", settings).file("solutions/_lib.rs", "pub use ac_library::THREE;");
    space.file("solutions/p.rs", r#"mod _lib; fn main() { println!("{}", _lib::THREE) }"#);
    with_cargo_home(&space, "run p").runs("AC");
    space.file("solutions/p.rs", "use itertools::Itertools; fn main() {}");
    with_cargo_home(&space, "run p").exits(2).runs("JE").says("AtCoder's itertools cannot be built");
}

#[test]
fn a_configured_crate_beats_the_sites_and_serves_the_problems_programs() {
    let space = with_registry();
    space.file("solutions/p.rs", sum()).file("problems/p/checker.rs", "use ac_library::THREE; fn main() {}");
    with_cargo_home(&space, "run p --site atcoder")
        .exits(2)
        .says(r#"put `ac-library-rs = \"0.2.0\"` under [languages.rust.dependencies]"#);

    space
        .file(
            "judge.toml",
            "[languages.rust.dependencies]\nac-library-rs = \"0.2.0\"\nitertools.path = 'own'",
        )
        .file("own/Cargo.toml", "[package]\nname = 'itertools'\nversion = '9.0.0'")
        .file("own/src/lib.rs", "pub const OWN: i32 = 3;")
        .file("solutions/p.rs", r#"fn main() { println!("{}", itertools::OWN) }"#);
    with_cargo_home(&space, "run p --site atcoder").runs("AC");
}

#[test]
fn a_crate_that_cannot_be_downloaded_is_no_compile_error() {
    let space = Space::adding().with_cold_cache();
    // A registry that hangs up on every caller.
    let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let address = listener.local_addr().unwrap();
    std::thread::spawn(move || listener.incoming().count());
    let settings = format!(
        "net.retry = 0\nhttp.proxy = ''\n[source]\ncrates-io.replace-with = 'down'\ndown.registry = 'sparse+http://{address}/'"
    );
    space.file("../cargo/config.toml", settings).file("solutions/p.rs", USES_PROCONIO);
    with_cargo_home(&space, "run p --site atcoder")
        .exits(2)
        .runs("JE")
        .says("AtCoder's proconio cannot be downloaded; run this once with a network");
}

#[test]
fn c_and_cpp_get_the_sites_standard_and_macros() {
    if !has("g++") || !has("gcc") {
        return;
    }
    let space = Space::adding();
    let program = |condition: &str| {
        format!("#include <stdio.h>\nint main() {{\n#if {condition}\nputs(\"3\");\n#endif\n}}\n")
    };
    space
        .file("solutions/p/a.c", program("__STDC_VERSION__ > 201710 && ATCODER && ONLINE_JUDGE"))
        .file("solutions/p/b.cpp", program("__cplusplus > 202002 && ATCODER && ONLINE_JUDGE"))
        .file("solutions/p/c.cpp", program("__cplusplus == 201703 && ATCODER"));
    space.json("run p --site atcoder --no-diagnose").runs("AC AC WA");
    space.json("run p --site codeforces --no-diagnose").runs("WA WA WA");
    for own in ["standard = 'c++17'", "flags = ['-std=c++17']"] {
        space.file("judge.toml", format!("site = 'atcoder'\n[languages.cpp]\n{own}"));
        space.json("run p --no-diagnose").runs("AC WA AC");
    }
}

#[test]
fn an_error_that_another_standard_mends_says_how() {
    if !has("g++") {
        return;
    }
    let space = Space::adding();
    for (source, standard) in [
        ("#include <utility>\nenum E { e = 3 };\nint x = std::to_underlying(e);", "gnu++23"),
        ("int requires = 3, x = requires;", "gnu++17"),
    ] {
        let main = "\n#include <cstdio>\nint main() { std::printf(\"%d\", x); }";
        space.file("judge.toml", "").file("solutions/p.cpp", format!("{source}{main}"));
        let key = format!("standard = \"{standard}\"");
        space.run("run p").exits(1).says(&format!("put `{key}` under [languages.cpp] in judge.toml"));
        space.file("judge.toml", format!("[languages.cpp]\n{key}"));
        space.json("run p").runs("AC");
    }
    space.file("judge.toml", "").file("solutions/p.cpp", "#include <utility>\nint main() { std::oops(); }");
    space.json("run p").runs("CE").omits("hint:");
}

#[test]
fn what_the_site_has_and_the_machine_lacks_is_said() {
    if !has("g++") {
        return;
    }
    let space = Space::adding().with_cold_cache();
    space.file("solutions/p.cpp", "#include <cstdio>\nint main() { std::puts(\"3\"); }");
    wrap(&space, "g++", "case \"$*\" in *++23*|*++2b*) exit 1;; esac");
    with_wrappers(&space, "run p --site codeforces --sandbox off")
        .runs("AC")
        .says("Codeforces builds with c++23, which this g++ does not know, so gnu++20 is used");
    space.file("judge.toml", "[languages.cpp]\nstandard = \"gnu++20\"");
    with_wrappers(&space, "run p --site codeforces --sandbox off").runs("AC").omits("warning");
    space.file("judge.toml", "[languages.cpp]\nstandard = 'c++23'");
    with_wrappers(&space, "run p --sandbox off").runs("JE").says("g++ does not know the standard c++23");

    space.file("judge.toml", "").file("solutions/p.cpp", "int main() { println(3); }");
    wrap(&space, "g++", "[ \"$1\" = -dumpversion ] && exec echo 12.2");
    with_wrappers(&space, "run p --site atcoder --sandbox off")
        .runs("CE")
        .says("AtCoder has GCC 15, and this g++ is version 12");

    space.file("solutions/p.cpp", "#include <atcoder/three>");
    if !["/usr/include/atcoder", "/usr/local/include/atcoder"].iter().any(|it| std::fs::exists(it).unwrap()) {
        space
            .json("run p --site atcoder")
            .runs("JE")
            .says("add the folder that holds atcoder/ to `include_paths`");
    }
    space
        .file("judge.toml", "include_paths = ['acl']")
        .file("acl/atcoder/three", "#include <cstdio>\nint main() { std::puts(\"3\"); }");
    space.json("run p --site atcoder").runs("AC");
    space.file("solutions/p.cpp", "#include <atcoder/typo>");
    space.json("run p --site atcoder").runs("CE");
}

#[test]
fn python_is_pypy_where_the_site_has_no_other() {
    if !has("python3") || !has("pypy3") {
        return;
    }
    let space = Space::adding();
    space.file("solutions/p.py", "import sys\nprint(3 if 'PyPy' in sys.version else 0)");
    space.json("run p --site kattis").runs("AC").has("/runs", "language", "pypy").omits("warning");
    space.json("run p --site atcoder").runs("WA");

    space.file("judge.toml", "[languages.pypy]\nrun = ['no-such-pypy', '{source}']");
    space.json("run p --site kattis").runs("WA").says("Kattis runs Python with PyPy, which is not installed");
    space.json("run p --site kattis --lang python").runs("WA").omits("warning");
}

#[test]
fn a_source_over_the_sites_limit_gets_a_warning() {
    let space = Space::adding();
    let of_size = |size: usize| sum() + &"\n".repeat(size - sum().len());
    space.file("solutions/p.rs", format!("\u{feff}{}", of_size(65536).replace('\n', "\r\n")));
    space.run("run p --site codeforces").exits(0).omits("warning");
    space.file("solutions/p.rs", of_size(65537));
    space
        .run("run p --site codeforces")
        .exits(0)
        .says("p.rs has 65537 bytes, and Codeforces takes at most 65536");
    space.run("run p --site kattis").exits(0).omits("warning");
}

#[test]
fn a_bad_key_is_refused_with_its_line() {
    let space = Space::adding();
    for (settings, message) in [
        ("\nsite = 'atcodr'", "judge.toml:2: unknown value `atcodr`; did you mean `atcoder`?"),
        ("[languages.rust]\nedition = 2023", "judge.toml:2: an edition is one of 2015, 2018, 2021, 2024"),
        ("[languages.cpp]\nstandard = 23", "judge.toml:2: write a standard such as \"gnu++23\""),
        ("[languages.cpp]\nedition = 2024", "only [languages.rust] takes `edition`"),
        ("[languages.c]\nstandard = 'c++20'", "belongs under [languages.cpp]"),
    ] {
        space.file("judge.toml", settings);
        space.run("list").exits(2).says(message);
    }
}

#[test]
fn shards_that_are_built_differently_have_different_fingerprints() {
    let space = Space::adding();
    space.file("solutions/p.rs", sum());
    let fingerprint = |flags: &str| {
        let report = space.json(&format!("run p --shard 2/2 {flags}")).report();
        report["shard"]["fingerprint"].as_str().unwrap().to_owned()
    };
    let mut all = vec![fingerprint(""), fingerprint("--site atcoder"), fingerprint("-D LOCAL")];
    for edition in [2018, 2024] {
        space.file("judge.toml", format!("[languages.rust]\nedition = {edition}"));
        all.push(fingerprint(""));
    }
    assert_eq!(std::collections::HashSet::<_>::from_iter(&all).len(), 5);
}
