//! A scratch workspace, and assertions on what `judge` did in it.

use std::fs;
use std::io::Write;
#[cfg(unix)]
use std::os::unix::fs::symlink;
#[cfg(windows)]
use std::os::windows::fs::symlink_file as symlink;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::LazyLock;
use std::time::{Duration, Instant};

use serde_json::Value;

use crate::homes::{Home, SYSTEM_PYTHON, takes_shortcuts};
use crate::skips::note_missing;

pub const ACTOR: &str = include_str!("../fixtures/actor.rs");
/// The name of every cache has a space, so that every test covers that.
const CACHE: &str = "my cache";
const USERS_SETTINGS: &str = "../config/judge/judge.toml";

/// A Rust program in which `n` holds the numbers of the input.
pub fn on_numbers(body: &str) -> String {
    format!(
        "#![allow(unused)]\nfn main() {{\n    let text = std::io::read_to_string(std::io::stdin()).unwrap();\n    \
         let n: Vec<i64> = text.split_whitespace().map(|n| n.parse().unwrap()).collect();\n    {body}\n}}\n"
    )
}

pub fn sum() -> String {
    on_numbers(r#"println!("{}", n.iter().sum::<i64>());"#)
}

pub fn printing(text: &str) -> String {
    format!("fn main() {{ println!({text:?}); }}")
}

/// A Rust program that uses so many milliseconds of CPU time, and then prints `ok`.
pub fn burning(millis: u32) -> String {
    format!(
        "extern \"C\" {{ fn clock() -> i64; }}\n\
         fn main() {{ while unsafe {{ clock() }} < {millis} * 1000 {{}} println!(\"ok\"); }}\n"
    )
}

/// Checks all cases at the same time, for a test that mostly waits.
pub fn at_once<T: Send>(cases: impl IntoIterator<Item = T>, check: impl Fn(T) + Sync) {
    std::thread::scope(|scope| {
        for case in cases {
            scope.spawn(|| check(case));
        }
    });
}

/// Tests of other languages pass over a machine that has only Rust, and say so at the end.
pub fn has(program: &str) -> bool {
    is_there(program, which::which(program).is_ok())
}

/// Likewise for a kernel that cannot isolate.
pub fn has_sandbox() -> bool {
    static IS_REFUSED: LazyLock<bool> =
        LazyLock::new(|| Space::new().run("run --sandbox require").stderr.contains("sandbox is required"));
    is_there("the sandbox", !*IS_REFUSED)
}

fn is_there(what: &str, found: bool) -> bool {
    if !found {
        assert!(std::env::var_os("JUDGE_TEST_ALL").is_none(), "{what} is missing, and JUDGE_TEST_ALL is set");
        note_missing(what);
    }
    found
}

pub fn binary() -> PathBuf {
    std::env::var_os("JUDGE_TEST_BINARY").map_or(env!("CARGO_BIN_EXE_judge").into(), PathBuf::from)
}

/// The PATH, with a folder in front.
pub fn path_after(folder: &Path) -> std::ffi::OsString {
    path_after_all(&[folder])
}

fn path_after_all(folders: &[&Path]) -> std::ffi::OsString {
    let path = std::env::var_os("PATH").unwrap();
    std::env::join_paths(folders.iter().map(PathBuf::from).chain(std::env::split_paths(&path))).unwrap()
}

#[track_caller]
pub fn eventually(what: &str, mut holds: impl FnMut() -> bool) {
    let deadline = Instant::now() + Duration::from_secs(120);
    while !holds() {
        assert!(Instant::now() < deadline, "gave up waiting until {what}");
        std::thread::sleep(Duration::from_millis(20));
    }
}

/// Repeats a run until its figures are `as_planned`, and fails if they never are.
///
/// This is only for a test that asserts a measured time. A stall of the machine can add any amount to that, so
/// the test cannot count on one attempt. A fault of the judge shows in all of them.
#[track_caller]
pub fn undisturbed(run: impl Fn() -> Done, as_planned: impl Fn(&Done) -> bool) -> Done {
    const ATTEMPTS: usize = 10;
    let mut done = run();
    for _ in 1..ATTEMPTS {
        if as_planned(&done) {
            break;
        }
        done = run();
    }
    assert!(as_planned(&done), "none of {ATTEMPTS} runs had the planned figures; the last:\n{}", done.all());
    done
}

pub struct Space {
    /// The folder that holds the workspace, the cache and the user's settings.
    pub outer: Home,
    cache: PathBuf,
    path_variable: std::ffi::OsString,
}

impl Space {
    pub fn bare() -> Self {
        let outer = Home::borrow();
        let cache = outer.kept().join(CACHE);
        let path_variable = path_after_all(&[binary().parent().unwrap(), &SYSTEM_PYTHON]);
        let space = Self { outer, cache, path_variable };
        fs::create_dir(space.path("")).unwrap();
        if takes_shortcuts() { space.with_rust_at_level(0) } else { space }
    }

    /// Has Rust optimised only this much, by way of the user's settings. A build at level 0 takes a third of the
    /// usual time or less, and for most tests the program's speed is beside the point.
    pub fn with_rust_at_level(self, level: u8) -> Self {
        let flags = format!("['-Copt-level={level}', '-Cdebug-assertions=off']");
        self.file(USERS_SETTINGS, format!("languages.rust.flags = {flags}"));
        self
    }

    /// Takes the user's settings away, so that Rust is built with the judge's own flags alone.
    pub fn with_stock_rust(self) -> Self {
        _ = fs::remove_file(self.path(USERS_SETTINGS));
        self
    }

    /// Gives the space an empty cache, which no other test gets. A test needs that if it looks into the cache,
    /// changes it, or is about what happens while a program is built or a test is generated.
    pub fn with_cold_cache(mut self) -> Self {
        self.cache = self.outer.path().join(CACHE);
        self
    }

    /// Lets `python3` be the first on the user's PATH, which may be a version manager's.
    pub fn with_users_python(mut self) -> Self {
        self.path_variable = path_after(binary().parent().unwrap());
        self
    }

    pub fn new() -> Self {
        let space = Self::bare();
        space.file("judge.toml", "");
        space
    }

    pub fn with_examples() -> Self {
        let space = Self::bare().with_stock_rust();
        space.run("init --examples").exits(0);
        space
    }

    /// The problem `p`, whose one test adds 1 and 2.
    pub fn adding() -> Self {
        let space = Self::new();
        space.test("1", "1 2\n", "3\n");
        space
    }

    /// The problem `p` with the actor as its solution, and a test for each script. All expect `ok`.
    pub fn acting(settings: &str, scripts: &[&str]) -> Self {
        let space = Self::new();
        space.file("solutions/p.rs", ACTOR).file("problems/p/problem.toml", settings);
        for (number, script) in (1..).zip(scripts) {
            space.test(&number.to_string(), &format!("{script}; print ok\n"), "ok\n");
        }
        space
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.outer.path().join("work").join(name)
    }

    pub fn cache(&self) -> PathBuf {
        self.cache.clone()
    }

    pub fn file(&self, name: &str, content: impl AsRef<[u8]>) -> &Self {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
        self
    }

    pub fn script(&self, name: &str, text: &str) -> &Self {
        self.file(name, format!("#!/bin/sh\n{text}\n"));
        #[cfg(unix)]
        fs::set_permissions(self.path(name), std::os::unix::fs::PermissionsExt::from_mode(0o755)).unwrap();
        self
    }

    pub fn link(&self, target: impl AsRef<Path>, name: &str) -> &Self {
        symlink(target, self.path(name)).unwrap();
        self
    }

    pub fn test(&self, name: &str, input: &str, answer: &str) -> &Self {
        self.file(&format!("problems/p/tests/{name}.in"), input)
            .file(&format!("problems/p/tests/{name}.out"), answer)
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
    }

    pub fn remove(&self, name: &str) -> &Self {
        fs::remove_file(self.path(name)).unwrap();
        self
    }

    /// Every file below the workspace, with its content.
    pub fn snapshot(&self) -> Vec<(PathBuf, Vec<u8>)> {
        let mut files: Vec<_> = files_below(&self.path(""))
            .into_iter()
            .map(|path| (path.clone(), fs::read(path).unwrap()))
            .collect();
        files.sort();
        files
    }

    pub fn program(&self, program: impl AsRef<std::ffi::OsStr>) -> Command {
        let mut command = Command::new(program);
        command
            .current_dir(self.path(""))
            .env("PATH", &self.path_variable)
            .env("JUDGE_CACHE_DIR", self.cache());
        command.env("XDG_CONFIG_HOME", self.outer.path().join("config"));
        for name in ["COLUMNS", "NO_COLOR", "CLICOLOR_FORCE", "JUDGE_RUNNER", "JUDGE_LOG", "EDITOR", "VISUAL"]
        {
            command.env_remove(name);
        }
        command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    pub fn command(&self, args: &str) -> Command {
        let mut command = self.program(binary());
        command.args(shlex::split(args).unwrap());
        command
    }

    pub fn run(&self, args: &str) -> Done {
        Done::of(&mut self.command(args))
    }

    pub fn json(&self, args: &str) -> Done {
        self.run(&format!("{args} --format json"))
    }

    pub fn shell(&self, script: &str) -> Done {
        Done::of(self.program("bash").args(["-c", script]))
    }

    pub fn run_with_stdin(&self, args: &str, stdin: &str) -> Done {
        let mut child = self.command(args).stdin(Stdio::piped()).spawn().unwrap();
        _ = child.stdin.take().unwrap().write_all(stdin.as_bytes());
        Done::from(child.wait_with_output().unwrap())
    }

    /// Starts a judge whose stdout and stderr go to the file `../log`.
    pub fn start(&self, args: &str) -> Running {
        let log = fs::File::create(self.outer.path().join("log")).unwrap();
        Running(self.command(args).stdout(log.try_clone().unwrap()).stderr(log).spawn().unwrap())
    }

    /// How many processes are running a program that this space's judge built.
    pub fn live_programs(&self) -> usize {
        self.outer.live_programs()
    }

    pub fn leftovers(&self) -> Vec<PathBuf> {
        fs::read_dir(self.cache().join("judge-v1/tmp")).unwrap().map(|entry| entry.unwrap().path()).collect()
    }
}

pub fn files_below(folder: &Path) -> Vec<PathBuf> {
    let entries = walkdir::WalkDir::new(folder).into_iter().flatten();
    entries.filter(|entry| entry.file_type().is_file()).map(|entry| entry.path().to_owned()).collect()
}

/// A process that a test started, ended at the latest when the test ends.
pub struct Running(pub Child);

impl Running {
    pub fn signal(&mut self, name: &str) -> Option<i32> {
        assert!(
            Command::new("sh")
                .args(["-c", &format!("kill -s {name} {}", self.0.id())])
                .status()
                .unwrap()
                .success()
        );
        self.0.wait().unwrap().code()
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

#[derive(Debug)]
pub struct Done {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl From<std::process::Output> for Done {
    fn from(output: std::process::Output) -> Self {
        let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        assert!(
            !stderr.contains("panicked at src/") || stderr.contains("solutions/"),
            "the judge panicked: {stderr}"
        );
        Self { code: output.status.code(), stdout, stderr }
    }
}

impl Done {
    pub fn of(command: &mut Command) -> Self {
        command.output().unwrap().into()
    }

    fn all(&self) -> String {
        format!("{}\n{}", self.stdout, self.stderr)
    }

    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, Some(code), "{}", self.all());
        self
    }

    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        assert!(self.all().contains(text), "{text:?} is not in:\n{}", self.all());
        self
    }

    #[track_caller]
    pub fn omits(self, text: &str) -> Self {
        assert!(!self.all().contains(text), "{text:?} is in:\n{}", self.all());
        self
    }

    #[track_caller]
    pub fn report(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|_| panic!("not JSON:\n{}", self.all()))
    }

    /// One field of each item of a list in the report, joined by spaces.
    #[track_caller]
    pub fn each(&self, list: &str, field: &str) -> String {
        let report = self.report();
        let items = report
            .pointer(list)
            .and_then(Value::as_array)
            .unwrap_or_else(|| panic!("no {list} in:\n{}", self.all()));
        let text = |item: &Value| item[field].as_str().map_or(item[field].to_string(), String::from);
        items.iter().map(text).collect::<Vec<_>>().join(" ")
    }

    #[track_caller]
    pub fn has(self, list: &str, field: &str, wanted: &str) -> Self {
        assert_eq!(self.each(list, field), wanted, "{}", self.all());
        self
    }

    /// The verdicts of the solutions.
    #[track_caller]
    pub fn runs(self, wanted: &str) -> Self {
        self.has("/runs", "verdict", wanted)
    }

    /// The verdicts of the first solution's tests.
    #[track_caller]
    pub fn tests(self, wanted: &str) -> Self {
        self.has("/runs/0/tests", "verdict", wanted)
    }

    pub fn test(&self, index: usize) -> Value {
        self.report()["runs"][0]["tests"][index].take()
    }
}
