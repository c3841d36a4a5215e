//! A scratch workspace, and a race between commands in it.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::LazyLock;
use std::time::Instant;

/// As in the tests, JUDGE_TEST_BINARY may give the full path of another build.
pub static JUDGE: LazyLock<String> = LazyLock::new(|| {
    std::env::var("JUDGE_TEST_BINARY").unwrap_or_else(|_| env!("CARGO_BIN_EXE_judge").into())
});

pub const WORKLOADS: &str = include_str!("../programs/workloads.rs");

pub struct Bench(tempfile::TempDir);

/// Other people's programs, which keep the machine busy until this is dropped.
pub struct BusyProcesses(Vec<Child>);

impl BusyProcesses {
    pub fn start(bench: &Bench, program: &Path, input: &str, count: usize) -> Self {
        bench.write("busy.in", input);
        let start = |_| {
            let input = fs::File::open(bench.path("busy.in")).unwrap();
            Command::new(program).stdin(input).stdout(Stdio::null()).spawn().unwrap()
        };
        Self((0..count).map(start).collect())
    }
}

impl Drop for BusyProcesses {
    fn drop(&mut self) {
        for child in &mut self.0 {
            _ = child.kill();
            _ = child.wait();
        }
    }
}

/// Something to time. It checks its own result, and returns its seconds.
pub struct Entrant<'a> {
    pub name: &'static str,
    pub run: Box<dyn FnMut() -> f64 + 'a>,
    /// The most that the first entrant may take, as a multiple of this one.
    pub target: Option<f64>,
}

pub fn entrant<'a>(
    name: &'static str,
    target: Option<f64>,
    run: impl FnMut() -> f64 + 'a,
) -> Option<Entrant<'a>> {
    Some(Entrant { name, target, run: Box::new(run) })
}

pub fn seconds(work: impl FnOnce()) -> f64 {
    let started = Instant::now();
    work();
    started.elapsed().as_secs_f64()
}

pub fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

/// After a round to warm up, the entrants take turns. A ratio is the median of the rounds' ratios.
pub fn race<'a>(title: &str, rounds: usize, entrants: impl IntoIterator<Item = Option<Entrant<'a>>>) {
    let mut entrants: Vec<_> = entrants.into_iter().flatten().collect();
    let mut times = vec![Vec::new(); entrants.len()];
    for round in 0..=rounds {
        for (entrant, times) in entrants.iter_mut().zip(&mut times) {
            // A peer with no target is there for scale, and the slow ones would take minutes.
            let is_slow_bystander =
                round > 1 && entrant.target.is_none() && entrant.name != "judge" && times[0] > 1.0;
            if !is_slow_bystander {
                times.push((entrant.run)());
            }
            if round == 1 {
                times.remove(0);
            }
        }
    }
    println!("{title}");
    for (index, (entrant, own)) in entrants.iter().zip(&times).enumerate() {
        let ratios: Vec<_> = times[0].iter().zip(own).map(|(first, own)| first / own).collect();
        let (worst, ratio) = (ratios.iter().copied().fold(0.0, f64::max), median(ratios));
        let verdict = entrant
            .target
            .map(|most| format!(", target {most}x: {}", if ratio <= most { "met" } else { "MISSED" }));
        let comparison = if index == 0 {
            String::new()
        } else {
            format!(
                "{} is {ratio:.2}x (worst round {worst:.2}x){}",
                entrants[0].name,
                verdict.unwrap_or_default()
            )
        };
        println!("  {:<28}{:>10.1} ms  {comparison}", entrant.name, median(own.clone()) * 1e3);
    }
}

impl Bench {
    pub fn new() -> Self {
        let bench = Self(tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap());
        bench.write("judge.toml", "");
        bench
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
    }

    pub fn command(&self, program: &str, args: &str) -> Command {
        let mut command = Command::new(program);
        command.args(args.split_whitespace()).current_dir(self.path("")).stdin(Stdio::null());
        command.env("JUDGE_CACHE_DIR", self.path(".cache")).env("XDG_CONFIG_HOME", self.path(".config"));
        // Cargo's library path would make every dynamic program search in vain.
        command.env_remove("LD_LIBRARY_PATH");
        command
    }

    /// Runs a command that must succeed and say `sign`. Returns its seconds and what it printed.
    pub fn run(&self, program: &str, args: &str, sign: &str) -> (f64, String) {
        let mut said = String::new();
        let time = seconds(|| {
            let output = self.command(program, args).output().unwrap();
            said = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
            assert!(
                output.status.success() && said.contains(sign),
                "{program} {args} did not say {sign:?}:\n{said}"
            );
        });
        (time, said)
    }

    /// The peak memory of a command that must succeed. Its rusage would start from this process's peak.
    pub fn peak_kib(command: &mut Command) -> u32 {
        let mut child = command.stderr(Stdio::null()).spawn().unwrap();
        let (status, mut peak) = (format!("/proc/{}/status", child.id()), 0);
        while child.try_wait().unwrap().is_none() {
            let kib = fs::read_to_string(&status)
                .ok()
                .and_then(|text| text.split("VmHWM:").nth(1)?.split_whitespace().next()?.parse().ok());
            peak = kib.unwrap_or(peak);
            std::thread::sleep(std::time::Duration::from_millis(2));
        }
        assert!(child.wait().unwrap().success());
        peak
    }

    pub fn judge(&self, args: &str) -> f64 {
        self.run(&JUDGE, args, " passed").0
    }

    /// The program that the judge builds from `source`.
    pub fn built(&self, source: &str) -> PathBuf {
        self.write("problems/built/tests/1.in", "");
        self.write("solutions/built.rs", source);
        let builds = self.path(".cache/judge-v1/builds");
        let listing = || {
            fs::read_dir(&builds).into_iter().flatten().map(|entry| entry.unwrap().path()).collect::<Vec<_>>()
        };
        let before = listing();
        self.command(&JUDGE, "run built --no-diagnose").output().unwrap();
        listing().into_iter().find(|build| !before.contains(build)).unwrap().join("main")
    }
}
