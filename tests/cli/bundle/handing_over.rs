//! What a bundle has to pass, and where it goes.

use super::{assert_holds, bundled, showing};
use crate::space::{Space, has, printing, sum};

/// The solution `a.rs` prints a constant of its module.
fn with_module(value: i32) -> Space {
    let space = Space::adding();
    space
        .file("a.rs", showing("mod m;", "m::VALUE"))
        .file("m.rs", format!("pub const VALUE: i32 = {value};"));
    space
}

#[test]
fn the_bundle_goes_to_stdout_and_the_report_to_stderr() {
    let space = with_module(3);
    let done = bundled(&space, "p a.rs --site codeforces");
    assert!(done.stdout.starts_with("// Bundled by judge") && done.stdout.ends_with("}\n"));
    assert!(done.stderr.contains("of Codeforces's 64 KiB"), "{}", done.stderr);

    let report = space.json("bundle p a.rs --site codeforces").exits(0).report();
    assert_eq!(report["text"], done.stdout);
    assert_eq!(report["bytes"], done.stdout.len());
    assert_eq!((&report["judged"], &report["run"]["verdict"]), (&true.into(), &"AC".into()));
    assert_eq!((&report["site"], &report["files"][0]), (&"codeforces".into(), &"m.rs".into()));
}

#[test]
fn a_failure_writes_nothing_and_says_whose_it_is() {
    let space = with_module(3);
    bundled(&space, "p a.rs -o out.rs");
    space.file("m.rs", "pub const VALUE: i32 = 4;");
    let before = space.snapshot();
    let wrong = space.run("bundle p a.rs -o out.rs").exits(1).says("expected `3`, got `4`");
    wrong.says("the solution itself fails").says("out.rs is left as it was").says("--no-tests");
    assert_eq!(space.snapshot(), before);
    assert_eq!(space.run("bundle p a.rs").exits(1).stdout, "");
    space.run("bundle p a.rs --no-tests").exits(0).says("not judged");

    space.file("m.rs", "\npub const VALUE: i32 = \"3\";");
    space.run("bundle p a.rs").exits(1).says("m.rs:2").says("the solution itself does not build");

    space.file("m.rs", "pub const VALUE: u32 = 2 + line!();");
    let report = space.json("bundle p a.rs").exits(1).says("passes where it is").report();
    assert_eq!(report["failure"]["fault"], "bundling");
    assert!(report["text"].is_null());
}

#[test]
fn the_size_is_held_against_the_sites_limit() {
    let space = with_module(3);
    let remarks = "/// A long remark.\n".repeat(4000);
    space.file("m.rs", format!("{remarks}pub const VALUE: usize = \"a\n b\".len() /* one */ - 1;"));
    let done = bundled(&space, "p a.rs --site codeforces").says("comments and indentation are left out");
    assert_holds(&done, &[], &["remark"]);

    let at_limit = |extra: usize| {
        format!("{}\n//{}\n", printing("3"), "x".repeat(65536 + extra - printing("3").len() - 4))
    };
    space.file("a.rs", at_limit(0));
    bundled(&space, "p a.rs --site codeforces");
    space.file("a.rs", at_limit(1));
    let refused = space.run("bundle p a.rs --site codeforces").exits(1);
    assert_eq!(refused.says("it has 65537 bytes, and Codeforces takes at most 65536").stdout, "");
}

#[test]
fn only_an_earlier_bundle_is_replaced() {
    let space = with_module(3);
    space.file("notes.rs", "// mine\n").file("folder/x", "").file("backup.rs", space.read("a.rs"));
    let before = space.snapshot();
    for (output, cause) in [
        ("a.rs", "part of the solution"),
        ("./folder/../m.rs", "is not a bundle"),
        ("notes.rs", "is not a bundle"),
        ("a.cpp", "the solution is in rust"),
        ("folder/x", "is not a bundle"),
        ("backup.rs", "is not a bundle"),
        ("folder", "names the folder"),
        ("problems/p/checker.rs", "a problem's own programs"),
    ] {
        space.run(&format!("bundle p a.rs -o {output}")).exits(2).says(cause);
    }
    assert_eq!(space.snapshot(), before);

    assert_eq!(bundled(&space, "p a.rs -o out.rs").says("wrote out.rs").stdout, "");
    // An unchanged file has no first line that tells.
    for source in [sum(), printing("3")] {
        space.file("b.rs", &source);
        bundled(&space, "p b.rs -o out.rs");
        assert_eq!(space.read("out.rs"), source);
    }
    bundled(&space, "p a.rs -o out.rs");
    space.file("out.rs", space.read("out.rs") + "// my later idea\n");
    space.run("bundle p a.rs -o out.rs").exits(2).says("has been edited since");
}

#[test]
#[cfg(target_os = "linux")]
fn a_redirection_onto_the_solution_is_explained() {
    let space = with_module(3);
    let source = space.read("a.rs");
    space.shell("judge bundle p a.rs >> a.rs").exits(2).says("stdout is a.rs");
    assert_eq!(space.read("a.rs"), source);
    space.shell("judge bundle p a.rs > m.rs").exits(2).says("the shell emptied m.rs");
    space.shell("judge bundle p a.rs > a.rs").exits(2).says("the shell emptied a.rs");
}

#[test]
fn a_problem_means_its_one_solution_and_never_a_bundle() {
    let space = Space::adding();
    space.run("bundle p").exits(2).says("p has no solution");
    space.file("solutions/p/main.rs", showing("mod _m;", "_m::VALUE")).file("solutions/p/brute.rs", sum());
    space.file("solutions/p/_m.rs", "pub const VALUE: i32 = 3;");
    bundled(&space, "p -o solutions/p/_out.rs").omits("warning");
    space.run("run p").exits(0).omits("_out.rs");
    bundled(&space, "p -o solutions/p/out.rs");
    bundled(&space, "p").says("solutions/p/main.rs");

    space.file("solutions/p/second.rs", sum());
    space.run("bundle p").exits(2).says("there are 2").says("`judge bundle solutions/p/main.rs`");
    bundled(&space, "solutions/p/main.rs");
}

#[test]
fn a_flat_round_and_a_file_with_no_tests() {
    let space = Space::bare();
    space.file("a.rs", sum()).file("tests/a/1.in", "1 2\n").file("tests/a/1.out", "3\n");
    assert_eq!(bundled(&space, "a").says("unchanged").stdout, sum());
    space.run("bundle a -t 7").exits(2).says("no test of a matches `7`");

    space.file("b.rs", printing("x"));
    let report = space.json("bundle b.rs").exits(0).says("built but not judged").report();
    assert_eq!(report["judged"], false);
    space.file("tests/b/1.in", "1\n");
    space.run("bundle b.rs").exits(0).says("nothing was checked");
}

#[test]
fn an_interactive_problem_is_judged_by_its_interactor() {
    let space = with_module(3);
    space.file("problems/p/problem.toml", "interactive = true");
    space.run("bundle p a.rs --no-tests").exits(0).says("not judged");

    let interactor = "fn main() { let mut line = String::new(); std::io::stdin().read_line(&mut line).unwrap(); \
                      std::process::exit(if line == \"3\\n\" { 0 } else { 1 }) }";
    space.file("problems/p/interactor.rs", interactor);
    bundled(&space, "p a.rs");
    space.file("m.rs", "pub const VALUE: i32 = 4;");
    space.run("bundle p a.rs").exits(1).says("WA");
}

#[test]
fn another_language_is_handed_over_only_as_one_file() {
    if !has("python3") {
        return;
    }
    let space = Space::adding();
    space.file("a.py", "\u{feff}import sys\r\nprint(3)\r\n").file("helper.py", "THREE = 3\n");
    assert_eq!(bundled(&space, "p a.py").stdout, "import sys\nprint(3)\n");
    space.file("a.py", "def rarely():\n    import helper\nprint(3)\n");
    space.run("bundle p a.py").exits(2).says("a.py uses helper.py, and only Rust, C and C++ are bundled");
    space.file("a.py", "print(4)\n");
    space.run("bundle p a.py").exits(1).says("the solution itself fails");
}

#[test]
#[cfg(unix)]
fn a_source_past_the_limit_on_files_is_refused_with_no_compiler() {
    let space = Space::adding();
    let compiled = space.path("compiled");
    space.script("own-cc", &format!("touch {compiled:?}; exit 1"));
    space.file("judge.toml", "[languages.c]\ncompile = ['./own-cc', '{source}']");
    // Each header pulls in the next twice.
    for level in 0..15 {
        space.file(&format!("h{level}.h"), format!("#include \"h{}.h\"\n", level + 1).repeat(2));
    }
    space.file("h15.h", "").file("a.c", "#include \"h0.h\"\nint main() {}");
    space.run("bundle p a.c --sandbox off").exits(2).says("passes the limit of 16 MiB or 20000 files");
    assert!(!compiled.exists());
}
