//! Settings and variables that would widen the sandbox.

use crate::space::{Done, Space, has, has_sandbox};

const SUM: &str = "print(sum(map(int, input().split())))";

/// The workspace `repo`, in a folder that is none.
fn download(settings: &str) -> Option<Space> {
    (has_sandbox() && has("python3")).then(|| {
        let space = Space::bare();
        space.file("repo/judge.toml", settings).file("repo/solutions/p.py", SUM);
        space.file("repo/problems/p/tests/1.in", "1 2\n").file("repo/problems/p/tests/1.out", "3\n");
        space
    })
}

fn inside(space: &Space, args: &str) -> Done {
    Done::of(space.command(args).current_dir(space.path("repo")))
}

#[test]
fn a_foreign_judge_toml_opens_no_private_file_until_the_user_trusts_it() {
    let Some(space) = download("[languages.python]\nreadable = ['../private']") else { return };
    let notes = space.path("private/notes");
    space
        .file("private/notes", "MARKER")
        .file("repo/solutions/p.py", format!("print(open({notes:?}).read())"));

    inside(&space, "run --untrusted").exits(2).omits("MARKER").says("`readable` under [languages.python]");
    let refused = space.run("run repo").exits(2).omits("MARKER");
    inside(&space, "run").says("MARKER");

    let remedy = refused.stderr.split('`').find(|part| part.starts_with("trusted = ")).unwrap();
    space.file("../config/judge/judge.toml", remedy);
    space.run("run repo").says("MARKER");
    inside(&space, "run --untrusted").says("MARKER");
}

#[test]
fn every_key_that_widens_the_sandbox_is_refused_and_starts_nothing() {
    let Some(space) = download("") else { return };
    let ran = space.path("ran");
    space
        .script("repo/python3", &format!("touch {ran:?}"))
        .file("private/a.py", "")
        .link("../private", "repo/lib");
    for (settings, cause) in [
        ("languages.python.run = ['./python3', '{source}']", "`run` under"),
        ("languages.python.compile = ['python3|repo/python3']", "`compile` under"),
        ("languages.python.processes = true", "`processes` under"),
        ("languages.python.template = '../private/a.py'", "`template` under"),
        ("languages.rust.dependencies.kit.path = '../private'", "`dependencies` under"),
        ("include_paths = ['../private']", "`include_paths`"),
        ("include_paths = ['lib']", "`include_paths`"),
        ("solutions = '../private'", "`solutions`"),
        ("problems = 'lib/new'", "`problems`"),
        ("trusted = ['.']", "only your own"),
    ] {
        space.file("repo/judge.toml", settings).run("run repo").exits(2).says(cause);
    }
    assert!(!ran.exists());
}

#[test]
fn a_foreign_judge_toml_keeps_its_own_library_but_not_its_answers() {
    let settings = "include_paths = ['lib']\nlanguages.python.run = ['python3', '-O', '{source}']";
    let Some(space) = download(settings) else { return };
    space
        .file("repo/lib/kit.py", "THREE = 3")
        .file("repo/solutions/p.py", "import kit\nassert 0\nprint(kit.THREE)");
    space.json("run repo").runs("AC");
    inside(&space, "run --untrusted --format json").runs("AC");

    if has("gcc") {
        let source = "#include <stdio.h>\nint main() { printf(\"%d\",\n#include \"1.out\"\n); }";
        space.remove("repo/solutions/p.py").file("repo/solutions/p.c", source);
        space.file("repo/judge.toml", "include_paths = ['problems/p/tests']");
        space.json("run repo").runs("CE");
    }
}

#[test]
fn only_sandbox_off_turns_the_sandbox_off() {
    let Some(space) = download("") else { return };
    let portable = |args| Done::of(space.command(args).env("JUDGE_RUNNER", "portable"));
    portable("run repo").exits(2).says("add --sandbox off").omits("AC");
    space.run("run repo --runner portable").exits(2).says("add --sandbox off");
    portable("run repo --sandbox off").exits(0);
}
