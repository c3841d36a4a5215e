//! Whatever happens to the cache's files between two runs, the verdicts stay right.
//!
//! The files are found by walking the cache, so a new kind is damaged as soon as these workspaces make it.

use std::fs::{self, File};
use std::io::Write;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use zip::write::SimpleFileOptions;

use crate::space::{Space, files_below, has, sum};

#[derive(Clone, Copy, Debug)]
enum Damage {
    Deleted,
    Emptied,
    CutShort,
    /// With its size and its date as they were.
    OtherBytes,
}

const DAMAGES: [Damage; 4] = [Damage::Deleted, Damage::Emptied, Damage::CutShort, Damage::OtherBytes];

impl Damage {
    fn inflict(self, path: &Path) {
        let mut bytes = fs::read(path).unwrap();
        let date = fs::metadata(path).unwrap().modified().unwrap();
        let half = bytes.len() / 2;
        match self {
            Self::Deleted => return fs::remove_file(path).unwrap(),
            Self::Emptied => bytes.clear(),
            Self::CutShort => bytes.truncate(half),
            Self::OtherBytes => {
                for byte in bytes.iter_mut().skip(half.saturating_sub(1)).take(64 * 1024) {
                    *byte ^= 1;
                }
            }
        }
        fs::write(path, bytes).unwrap();
        File::open(path).unwrap().set_modified(date).unwrap();
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Part {
    Seal,
    Note,
    Content,
}

impl Part {
    fn of(path: &Path) -> Self {
        if path.ends_with(".judge-seal") {
            Self::Seal
        } else if path.parent().unwrap().ends_with("notes") {
            Self::Note
        } else {
            Self::Content
        }
    }
}

/// What a run must give again: each solution's verdict on each test, and the output that was kept.
fn verdicts(space: &Space) -> String {
    let done = space.json("run --time-limit 60s --no-diagnose");
    let report = done.report();
    assert_eq!(report["errors"].to_string(), "[]");
    let mut lines = Vec::new();
    for run in report["runs"].as_array().unwrap() {
        for test in run["tests"].as_array().unwrap() {
            let files = test["evidence"]["files"].as_array().into_iter().flatten();
            let kept: Vec<_> = files
                .map(|file| fs::read_to_string(space.path(file[1].as_str().unwrap())).unwrap())
                .collect();
            lines.push(format!("{} {} {} {kept:?}", run["problem"], run["verdict"], test["verdict"]));
        }
    }
    lines.join("\n")
}

fn cache_files(space: &Space) -> Vec<PathBuf> {
    let mut paths = files_below(&space.cache());
    paths.sort();
    paths
}

#[track_caller]
fn assert_holds(space: &Space, endings: &[&str]) {
    let paths = cache_files(space);
    for ending in endings {
        assert!(
            paths.iter().any(|path| path.to_str().unwrap().ends_with(ending)),
            "no {ending} in {paths:#?}"
        );
    }
}

/// A generated test with a computed answer, a wrong solution whose output is kept, and a zip. The
/// programs are shell scripts, which cost nothing to build.
fn scripted_workspace() -> Space {
    let space = Space::new().with_cold_cache();
    space.file("judge.toml", "[languages.shell]\nextensions = [\"sh\"]\nrun = [\"sh\", \"{source}\"]");
    space.file("problems/p/problem.toml", "reference = \"right.sh\"\n[generate]\nmade = \"20\"");
    space.file("problems/p/generator.sh", "echo $1 22");
    space.file("solutions/p/right.sh", "read a b; echo $((a + b))").file("solutions/p/wrong.sh", "echo 7");

    let mut zip = zip::ZipWriter::new(File::create(space.path("problems/z.zip")).unwrap());
    for (name, content) in [
        (".timelimit", "60"),
        ("data/secret/1.in", "10 20\n"),
        ("data/secret/1.ans", "30\n"),
        ("submissions/accepted/a.sh", "read a b; echo $((a + b))"),
    ] {
        zip.start_file(name, SimpleFileOptions::default()).unwrap();
        zip.write_all(content.as_bytes()).unwrap();
    }
    zip.finish().unwrap();
    space
}

#[test]
fn each_file_alone_may_be_damaged_in_each_way() {
    let space = scripted_workspace();
    space.json("run").runs("AC WA AC");
    let right = verdicts(&space);
    assert_holds(&space, &["right.sh", "1.ans", ".in", ".out", "ledger", "lock"]);

    for path in cache_files(&space) {
        for damage in DAMAGES {
            // A file that was deleted may not be needed again.
            if path.exists() {
                damage.inflict(&path);
                assert_eq!(verdicts(&space), right, "{} was {damage:?}", path.display());
            }
        }
    }
}

#[test]
fn each_folder_may_be_deleted_or_become_a_file() {
    let space = scripted_workspace();
    let right = verdicts(&space);
    let root = space.cache().join("judge-v1");
    let entries = walkdir::WalkDir::new(&root).min_depth(1).into_iter().flatten();
    let folders: Vec<_> =
        entries.filter(|entry| entry.file_type().is_dir()).map(|entry| entry.into_path()).collect();

    for folder in folders {
        for becomes_file in [false, true] {
            fs::remove_dir_all(&folder).unwrap();
            if becomes_file {
                fs::write(&folder, "").unwrap();
            }
            assert_eq!(verdicts(&space), right, "{}", folder.display());
        }
    }
}

/// Every kind of compiler state that this machine can make.
fn add_compiled_solutions(space: &Space) -> Vec<&'static str> {
    let manifest =
        |name: &str| format!("[package]\nname = \"{name}\"\nversion = \"0.1.0\"\nedition = \"2021\"");
    // A small stand-in is precompiled as the real header is, in a fraction of the time.
    let system = space.outer.path().join("system");
    space.file("../system/bits/stdc++.h", "#include <cstdio>\n");
    let settings = format!(
        "compile_timeout = \"10m\"\n[languages.rust.dependencies]\nkit = {{ path = \"kit\" }}\n\
         [languages.cpp]\nflags = [\"-isystem\", {system:?}]\nreadable = [{system:?}]"
    );
    space.file("judge.toml", settings);
    space.file("kit/Cargo.toml", manifest("kit")).file("kit/src/lib.rs", "pub fn three() -> u8 { 3 }");
    space.file("solutions/p/a.rs", "fn main() { println!(\"{}\", kit::three()); }");
    space
        .file("solutions/p/whole/Cargo.toml", manifest("whole"))
        .file("solutions/p/whole/src/main.rs", sum());
    let mut endings = vec!["/main", ".rlib", "/externs", "dep-graph.bin", "seen.json"];

    let cpp = "#include <bits/stdc++.h>\nint main() { puts(\"3\"); }";
    let java = "class A { public static void main(String[] a) { System.out.println(3); } }";
    for (compiler, file, source, ending) in [
        ("g++", "a.cpp", cpp, "/main.d"),
        ("g++", "b.cpp", cpp, "stdc++.h.gch"),
        ("python3", "a.py", "from _kit import X\nprint(X)", "_kit.py"),
        ("javac", "a.java", java, "main-class"),
        ("go", "a.go", "package main\nimport \"os\"\nfunc main() { os.Stdout.WriteString(\"3\") }", "-a"),
        ("node", "a.js", "console.log(3)", "package.json"),
    ] {
        if has(compiler) {
            space.file(&format!("solutions/p/{file}"), source);
            endings.push(ending);
        }
    }
    space.file("solutions/p/_kit.py", "X = 3");
    endings
}

#[test]
fn programs_and_compiler_state_may_be_damaged_in_each_way() {
    let space = Space::adding().with_cold_cache();
    let endings = add_compiled_solutions(&space);
    space.run("run --time-limit 60s -j1").exits(0);
    let right = verdicts(&space);

    // The cache's own records are spared at first, since their loss would hide the other damage.
    let mut rounds = DAMAGES.map(|damage| (damage, Part::Content)).to_vec();
    rounds.extend([(Damage::OtherBytes, Part::Note), (Damage::CutShort, Part::Seal)]);
    for (damage, part) in rounds {
        assert_holds(&space, &endings);
        for path in cache_files(&space).iter().filter(|path| Part::of(path) == part) {
            damage.inflict(path);
        }
        assert_eq!(verdicts(&space), right, "each {part:?} was {damage:?}");
    }
}

#[test]
fn a_note_that_is_still_json_is_not_believed() {
    let space = Space::adding().with_cold_cache();
    space.file("solutions/p/a.rs", "mod _v; fn main() { println!(\"{}\", _v::V); }");
    space.file("solutions/p/_v.rs", "pub const V: u8 = 3;");
    for _ in 0..2 {
        space.json("run p").runs("AC");
    }

    // One bit turns the folders that the compiler may read into others.
    let notes = files_below(&space.cache().join("judge-v1/notes"));
    let note = notes.iter().find(|path| fs::read_to_string(path).unwrap().contains("prefixes")).unwrap();
    let text = fs::read_to_string(note).unwrap();
    let (before, prefixes) = text.split_once("prefixes").unwrap();
    fs::write(note, format!("{before}prefixes{}", prefixes.replace("\"/", "\"."))).unwrap();
    space.file("solutions/p/_v.rs", "pub const V: u8 = 1 + 2;").json("run p").runs("AC");
}

#[test]
fn a_program_that_lost_its_right_to_run_is_rebuilt_and_a_copied_cache_is_not() {
    let space = Space::adding().with_cold_cache();
    space.file("solutions/p.rs", sum()).json("run p").runs("AC");
    let binary = cache_files(&space).into_iter().find(|path| path.ends_with("main")).unwrap();
    fs::set_permissions(&binary, fs::Permissions::from_mode(0o644)).unwrap();
    space.json("run p").runs("AC");

    let date = || fs::metadata(&binary).unwrap().modified().unwrap();
    space.shell("cd .. && cp -r 'my cache' copy && rm -r 'my cache' && mv copy 'my cache'").exits(0);
    let copied = date();
    space.json("run p").runs("AC");
    assert_eq!(date(), copied);
}

#[test]
fn an_input_that_is_made_again_gets_its_own_answer() {
    let space = scripted_workspace();
    space.file("problems/p/generator.sh", "read id < /proc/sys/kernel/random/uuid; echo $((0x${id%%-*})) 1");
    space.json("run p -s right").runs("AC");
    for input in cache_files(&space).iter().filter(|path| path.extension().is_some_and(|end| end == "in")) {
        Damage::Deleted.inflict(input);
    }
    space.json("run p -s right").runs("AC");
}

#[test]
fn a_header_that_is_made_from_a_packages_parameters_is_made_again() {
    if has("g++") {
        let space = Space::bare().with_cold_cache();
        space.file(
            "p/info.toml",
            "timelimit = 60.0\n[[tests]]\nname = \"example.in\"\nnumber = 1\n[params]\nMOST = 50",
        );
        space.file("p/gen/example_00.in", "1\n").file("p/checker.cpp", "int main() {}");
        space.file("p/sol/correct.cpp", "#include \"../params.h\"\nint main() { return MOST - 50; }");
        space.json("run p").runs("AC");
        for damage in DAMAGES {
            damage.inflict(cache_files(&space).iter().find(|path| path.ends_with("params.h")).unwrap());
            space.json("run p").runs("AC");
        }
    }
}
