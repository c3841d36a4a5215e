//! The binaries of a Cargo package are built together, and each comes out as it would alone.

use crate::builds::restore;
use crate::space::{Done, Space, has_sandbox, printing};

const PROBLEMS: [&str; 3] = ["a", "b", "c"];
const USES_CRATE: &str = "fn main() { println!(\"{}\", helper::VALUE); }";

/// A round whose problems all have the answer 3, with a package that depends on the crate `helper`.
fn contest(sources: [&str; 3]) -> Space {
    let space = Space::bare().with_cold_cache();
    let package = |name: &str| format!("[package]\nname = '{name}'\nversion = '0.1.0'\nedition = '2021'\n");
    space.file("helper/Cargo.toml", package("helper")).file("helper/src/lib.rs", "pub const VALUE: u8 = 3;");
    space.file("abc/Cargo.toml", package("abc") + "[dependencies]\nhelper = { path = '../helper' }\n");
    for (problem, source) in PROBLEMS.iter().zip(sources) {
        space.file(&format!("abc/src/bin/{problem}.rs"), source);
        space.file(&format!("abc/tests/{problem}/1.in"), "").file(&format!("abc/tests/{problem}/1.out"), "3");
    }
    space.shell("cd abc && cargo generate-lockfile --offline").exits(0);
    space
}

fn logged(space: &Space, args: &str) -> Done {
    Done::of(space.command(&format!("{args} --format json")).env("JUDGE_LOG", "debug"))
}

#[test]
fn only_the_binaries_that_changed_are_built() {
    let space = contest([USES_CRATE, USES_CRATE, &printing("3")]);
    let run = || logged(&space, "run abc --no-diagnose");
    run().runs("AC AC AC").says("3 binaries of abc are built in one run").omits("cargo rustc");
    run().runs("AC AC AC").omits("This command is run");

    space.file("abc/src/bin/b.rs", printing("4"));
    run().runs("AC WA AC").says("--bin=b").omits("--bin=a").omits("--bin=c");
    space.file("abc/src/bin/b.rs", format!("{USES_CRATE}\n")).file("abc/src/bin/c.rs", printing("5"));
    run().runs("AC AC WA").says("2 binaries of abc are built in one run").omits("--bin=a");
    space.file("helper/src/lib.rs", "pub const VALUE: u8 = 4;");
    run().runs("WA WA WA").omits("state is dropped");
}

#[test]
fn a_binary_that_does_not_compile_fails_alone() {
    let space = contest([USES_CRATE, "fn main() { oops }", USES_CRATE]);
    let run = || logged(&space, "run abc --no-diagnose");
    run().runs("AC CE AC").says("cannot find value `oops`").omits("'--bin=a' -- ").omits("'--bin=c' -- ");
    run().runs("AC CE AC").omits("--bin=a").omits("--bin=c");

    // The binary that `c` had until now must not be taken for its new one.
    space.file("abc/src/bin/b.rs", USES_CRATE).file("abc/src/bin/c.rs", "fn main() { oops }");
    run().runs("AC AC CE").omits("state is dropped");
    space.file("abc/src/bin/a.rs", printing("4"));
    run().runs("WA AC CE").omits("state is dropped");
}

#[test]
fn a_binary_that_is_replaced_by_an_older_file_is_built_again() {
    let space = contest([USES_CRATE; 3]);
    space.json("run abc").runs("AC AC AC");
    restore(&space, "abc/src/bin/a.rs", &printing("4"));
    restore(&space, "abc/src/bin/c.rs", &printing("4"));
    logged(&space, "run abc --no-diagnose").runs("WA AC WA").omits("cargo rustc");
}

#[test]
fn binaries_that_are_built_together_read_no_test_data() {
    if has_sandbox() {
        let peeking = "fn main() { println!(\"{}\", include_str!(\"../../tests/b/1.out\")); }";
        let space = contest([USES_CRATE, peeking, USES_CRATE]);
        logged(&space, "run abc").runs("AC CE AC").says("built in one run").says("Permission denied");
        logged(&space, "run abc --sandbox off").runs("AC AC AC").omits("cargo rustc");
    }
}

#[test]
fn a_defined_name_reaches_each_binary_and_no_other_crate() {
    let source = "fn main() { assert!(cfg!(ONLINE_JUDGE)); println!(\"{}\", abc::OWN + cfg!(MORE = \"it's $1\") as u8); }";
    let space = contest([source; 3]);
    space.file("abc/src/lib.rs", "pub const OWN: u8 = if cfg!(any(MORE, ONLINE_JUDGE)) { 0 } else { 2 };");
    for (flags, verdicts) in
        [("", "WA WA WA"), ("-D \"MORE=it's $1\"", "AC AC AC"), ("-D MORE=1", "WA WA WA")]
    {
        logged(&space, &format!("run abc --no-diagnose {flags}")).runs(verdicts).omits("cargo rustc");
    }
}

#[test]
fn a_variable_that_a_shell_would_drop_is_still_read() {
    let source = "fn main() { println!(\"{}\", option_env!(\"odd-name\").unwrap_or(\"unset\")); }";
    let space = contest([source; 3]);
    space.file("abc/.cargo/config.toml", "[env]\nodd-name = '3'\n");
    space.json("run abc --no-diagnose").runs("AC AC AC");
}

#[test]
fn each_binary_keeps_its_own_warnings() {
    let unused = |name: &str| format!("fn main() {{ let {name} = 0; println!(\"3\"); }}");
    let space = contest([&unused("apple"), &unused("pear"), USES_CRATE]);
    logged(&space, "run abc").runs("AC AC AC").omits("cargo rustc");
    space.run("run abc/a -v").says("unused variable: `apple`").says("--> abc/src/bin/a.rs:1").omits("pear");
    space.run("run abc/c -v").omits("unused");
}

#[test]
fn code_that_is_not_written_yet_gets_no_checked_build() {
    let space = contest(["fn main() { todo!() }", "fn main() { unimplemented!(\"later\") }", USES_CRATE]);
    logged(&space, "run abc").runs("RE RE AC").says("not yet implemented").omits("The checked build of");
    space.file("abc/src/bin/c.rs", "fn main() { unreachable!() }");
    logged(&space, "run abc/c").runs("RE").says("The checked build of");
}

#[test]
fn a_package_above_the_crates_does_not_stop_their_build() {
    let space = contest([USES_CRATE; 3]);
    space
        .file("Cargo.toml", "[package]\nname = 'above'\nversion = '0.1.0'\n")
        .file("src/bin/x.rs", "fn main() {}");
    space.json("run abc --no-diagnose").runs("AC AC AC");
}
