//! Cargo packages, which are built in the sandbox.

use crate::space::{Done, Space, has, has_sandbox, printing};

fn manifest(name: &str, more: &str) -> String {
    format!("[package]\nname = '{name}'\nversion = '0.1.0'\nedition = '2021'\n{more}\n")
}

/// The problem `p`, with the package `solutions/p/c`.
fn with_package(more: &str, main: &str) -> Option<Space> {
    has_sandbox().then(|| {
        let space = Space::adding().with_cold_cache();
        space.file("solutions/p/c/Cargo.toml", manifest("c", more)).file("solutions/p/c/src/main.rs", main);
        space
    })
}

/// With a Cargo home of the test's own.
fn judge(space: &Space, args: &str) -> Done {
    let mut command = space.command(&format!("{args} --format json"));
    Done::of(
        command.env("CARGO_HOME", space.path("../cargo")).env("SECRET", "1").env_remove("RUSTUP_TOOLCHAIN"),
    )
}

const RUNS: [&str; 2] = ["run p --no-diagnose", "run p --no-diagnose --untrusted"];

#[test]
fn a_package_cannot_include_an_answer() {
    let Some(space) = with_package("", "") else { return };
    let answer = space.path("problems/p/tests/1.out");
    space.link(&answer, "solutions/p/c/linked.txt").file("solutions/p/c/testcases/a.yml", "3");
    for path in [answer.to_str().unwrap(), "../linked.txt", "../testcases/a.yml"] {
        space.file("solutions/p/c/src/main.rs", format!("fn main() {{ print!(include_str!({path:?})); }}"));
        for run in RUNS {
            judge(&space, run).runs("CE").says("couldn't read");
        }
    }
    judge(&space, "run p --sandbox off").runs("AC");
}

#[test]
fn build_scripts_and_proc_macros_read_no_secret_and_write_nothing_outside() {
    let main = "mod input;\nfn main() { print!(\"{}\", input::ONE + include!(concat!(env!(\"OUT_DIR\"), \"/one\")) + own::one!()); }";
    let Some(space) = with_package("[dependencies]\nown.path = 'own'", main) else { return };
    space.file("../cargo/credentials.toml", "").file("../cargo/config.toml", "registry.token = 'TOKEN'");
    let secrets = ["problems/p/tests/1.out", "../cargo/credentials.toml", "../cargo/config.toml"]
        .map(|name| space.path(name));
    let outside = ["made", "solutions/p/c/made", "../cargo/made"].map(|name| space.path(name));
    let checks = format!(
        r#"assert!({secrets:?}.iter().all(|path| std::fs::read(path).is_err()));
        assert!({outside:?}.iter().all(|path| std::fs::write(path, "").is_err()));
        assert!(std::env::var("SECRET").is_err());
        assert!(!std::fs::read_to_string(concat!(env!("CARGO_HOME"), "/config.toml")).unwrap().contains("TOKEN"));"#
    );
    let script = format!(
        r#"fn main() {{ {checks} std::fs::write(std::env::var("OUT_DIR").unwrap() + "/one", "1").unwrap(); }}"#
    );
    let stream = "proc_macro::TokenStream";
    let own =
        format!("#[proc_macro] pub fn one(_: {stream}) -> {stream} {{ {checks} \"1\".parse().unwrap() }}");
    space
        .file("solutions/p/c/build.rs", script)
        .file("solutions/p/c/src/input/mod.rs", "pub const ONE: u8 = 1;");
    space.file("solutions/p/c/own/Cargo.toml", manifest("own", "[lib]\nproc-macro = true"));
    space.file("solutions/p/c/own/src/lib.rs", own);

    let before = space.snapshot();
    judge(&space, "run p --untrusted").runs("AC");
    assert_eq!(space.snapshot(), before);
    judge(&space, "run p").runs("AC");
}

#[test]
fn the_judge_takes_no_product_from_outside_the_target_folder() {
    let Some(space) = with_package("[dependencies]\nown.path = 'own'", "own::claim!();\nfn main() {}") else {
        return;
    };
    space.script("problems/p/right", "echo 3");
    let message = serde_json::json!({ "executable": space.path("problems/p/right") }).to_string();
    let stream = "proc_macro::TokenStream";
    let own = format!(
        "#[proc_macro] pub fn claim(none: {stream}) -> {stream} {{ println!(\"{{}}\", {message:?}); none }}"
    );
    space.file("solutions/p/c/own/Cargo.toml", manifest("own", "[lib]\nproc-macro = true"));
    judge(space.file("solutions/p/c/own/src/lib.rs", own), RUNS[1]).runs("WA");
}

#[test]
fn a_packages_cargo_settings_start_nothing_outside_the_sandbox() {
    let Some(space) = with_package("", "fn main() { println!(\"{}\", if cfg!(three) { 3 } else { 4 }); }")
    else {
        return;
    };
    let ran = space.path("ran");
    space.script("solutions/p/c/own/bin/rustc", &format!("touch {ran:?}; exec \"$@\""));
    let settings = "[build]\nrustc-wrapper = './own/bin/rustc'\nrustflags = ['--cfg=three']";
    space.file("solutions/p/c/.cargo/config.toml", settings);
    judge(&space, RUNS[0]).runs("AC");
    judge(&space, RUNS[1]).runs("WA");
    judge(&space, "bundle p --no-tests").exits(0);

    let toolchain = format!("[toolchain]\npath = {:?}", space.path("solutions/p/c/own"));
    space.file("solutions/p/c/rust-toolchain.toml", toolchain);
    judge(&space, RUNS[0]).runs("JE").says("rust-toolchain.toml chooses a toolchain by its path");
    assert!(!ran.exists());
}

#[test]
fn a_crate_is_fetched_outside_the_sandbox_but_not_for_a_hand_in() {
    let Some(space) = with_package("", "fn main() { println!(\"{}\", kit::THREE); }").filter(|_| has("git"))
    else {
        return;
    };
    space
        .file("../kit/Cargo.toml", manifest("kit", ""))
        .file("../kit/src/lib.rs", "pub const THREE: u8 = 3;");
    space
        .shell("cd ../kit && git init -q && git add . && git -c user.name=a -c user.email=a@b commit -qm kit")
        .exits(0);
    let dependency = format!("[dependencies]\nkit.git = 'file://{}/kit'", space.outer.path().display());
    space.file("solutions/p/c/Cargo.toml", manifest("c", &dependency));

    judge(&space, RUNS[1]).runs("CE").says("only from crates.io");
    assert!(!space.path("../cargo/git").exists());
    judge(&space, RUNS[0]).runs("AC");
}

#[test]
fn a_hand_in_can_use_the_users_registry_and_no_other_binary() {
    let Some(space) = with_package("[dependencies]\nkit = '0.1'", &printing("4")) else { return };
    space.file("../cargo/config.toml", "[source]\ncrates-io.replace-with = 'own'\nown.directory = 'vendor'");
    space
        .file("../vendor/kit/Cargo.toml", manifest("kit", ""))
        .file("../vendor/kit/src/lib.rs", "pub const THREE: u8 = 3;");
    space.file("../vendor/kit/.cargo-checksum.json", r#"{"files": {}}"#);
    space.file("solutions/p/c/src/bin/ann.rs", "fn main() { println!(\"{}\", kit::THREE); }");
    space.file("solutions/p/c/src/bin/bob.rs", "include!(\"ann.rs\");");
    judge(&space, "run p solutions/p/c/src/bin/ann.rs solutions/p/c/src/bin/bob.rs --untrusted")
        .runs("AC CE");
}

#[test]
fn a_folder_that_is_a_package_is_a_hand_in() {
    let Some(space) = with_package("", "") else { return };
    for (student, answer) in [("ann", "3"), ("bob", "4")] {
        space.file(&format!("in/{student}/Cargo.toml"), manifest("sum", ""));
        space.file(&format!("in/{student}/src/main.rs"), printing(answer));
    }
    judge(&space, "run p in/ann in/bob --untrusted --no-diagnose").runs("AC WA");
}

#[test]
fn crates_and_workspaces_outside_the_library_are_read() {
    let main = "fn main() { println!(\"{}\", kit::THREE); }";
    let Some(space) = with_package("[dependencies]\nkit.path = '../../../../own/crates/kit'", main) else {
        return;
    };
    let workspace = "[workspace]\nmembers = ['crates/*']\ndependencies.base.path = '../base'";
    space.file("../own/Cargo.toml", workspace);
    space.file("../own/crates/kit/Cargo.toml", manifest("kit", "[dependencies]\nbase.workspace = true"));
    space.file("../own/crates/kit/src/lib.rs", "pub use base::THREE;");
    space
        .file("../base/Cargo.toml", manifest("base", ""))
        .file("../base/src/lib.rs", "pub const THREE: u8 = 3;");
    judge(&space, RUNS[0]).runs("AC");
}

#[test]
fn a_package_behind_a_link_finds_the_crates_beside_its_real_folder() {
    let space = Space::adding();
    space.file("../own/app/Cargo.toml", manifest("app", "[dependencies]\nkit.path = '../kit'"));
    space.file("../own/app/src/main.rs", "fn main() { println!(\"{}\", kit::THREE); }");
    space
        .file("../own/kit/Cargo.toml", manifest("kit", ""))
        .file("../own/kit/src/lib.rs", "pub const THREE: u8 = 3;");
    space.file("solutions/p/_keep", "").link("../../../own/app", "solutions/p/app");
    judge(&space, RUNS[0]).runs("AC");
    judge(&space, "bundle p").exits(0);
}

#[test]
fn a_source_that_is_saved_during_its_build_is_built_again() {
    let Some(space) =
        with_package("[dependencies]\nown.path = 'own'", "own::wait!();\nfn main() { print!(\"4\"); }")
    else {
        return;
    };
    // The macro runs once the source has been read, and waits until that has been saved anew.
    let saved = space.path("saved");
    let stream = "proc_macro::TokenStream";
    let own = format!(
        "#[proc_macro] pub fn wait(none: {stream}) -> {stream} {{
            std::fs::write(std::env::temp_dir().join(\"waiting\"), \"\").unwrap();
            while !std::path::Path::new({saved:?}).exists() {{ std::thread::sleep(std::time::Duration::from_millis(20)); }}
            none
        }}"
    );
    space.file("solutions/p/c/own/Cargo.toml", manifest("own", "[lib]\nproc-macro = true"));
    space.file("solutions/p/c/own/src/lib.rs", own);

    let mut first = space.start("run p --no-diagnose");
    let is_waiting =
        || crate::space::files_below(&space.cache()).iter().any(|path| path.ends_with("waiting"));
    crate::space::eventually("the macro runs", is_waiting);
    space.file("solutions/p/c/src/main.rs", printing("3")).file("saved", "");
    assert_eq!(first.0.wait().unwrap().code(), Some(1));
    space.json("run p").runs("AC");
}

/// Makes the kernel seem to have the first version of Landlock, whose rules it then really follows.
const FIRST_LANDLOCK: &str = r#"#define _GNU_SOURCE
#include <dlfcn.h>
long syscall(long call, long a, long b, long c, long d, long e, long f) {
    static long (*real)(long, ...);
    if (!real) real = dlsym(RTLD_NEXT, "syscall");
    return call == 444 && (int)c == 1 ? 1 : real(call, a, b, c, d, e, f);
}"#;

#[test]
fn a_library_is_built_where_landlock_lets_no_file_move() {
    let Some(space) = with_package("", "fn main() { println!(\"{}\", c::THREE); }").filter(|_| has("gcc"))
    else {
        return;
    };
    space.file("solutions/p/c/src/lib.rs", "pub const THREE: u8 = 3;").file("../first.c", FIRST_LANDLOCK);
    space.shell("gcc -shared -fPIC -o ../first.so ../first.c -ldl").exits(0);
    space.shell("LD_PRELOAD=$PWD/../first.so judge run p --format json").runs("AC");
}
