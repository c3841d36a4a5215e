//! The timed workloads, each with its floor and its targets.

use std::cell::Cell;
use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::Path;
use std::process::{Command, Stdio};

use crate::bench::{Bench, Entrant, JUDGE, entrant, race, seconds};

pub type Workload = (&'static str, fn(&Bench));

pub const ALL: [Workload; 10] = [
    ("tiny", tiny),
    ("warm", warm),
    ("edit", edit_rust),
    ("edit-cpp", edit_cpp),
    ("edit-java", edit_java),
    ("output", large_output),
    ("memory", own_memory),
    ("stress", stress),
    ("interactive", interactive),
    ("growth", growth),
];

const SUM: &str = include_str!("../programs/sum.rs");
const COPY: &str = include_str!("../programs/copy.rs");
const PATHS: &str = include_str!("../programs/paths.rs");

fn sums(bench: &Bench, id: &str, count: usize) {
    for test in 0..count {
        bench.write(&format!("problems/{id}/tests/{test}.in"), format!("{test} 1\n"));
        bench.write(&format!("problems/{id}/tests/{test}.out"), format!("{}\n", test + 1));
    }
    bench.write(&format!("solutions/{id}.rs"), SUM);
}

/// The other testers, on the tests of `id` and a plain `rustc -O` build of its solution.
fn peers<'a>(
    bench: &'a Bench,
    id: &'a str,
    jobs: usize,
    toster_target: Option<f64>,
) -> [Option<Entrant<'a>>; 3] {
    bench.run("rustc", &format!("-O --edition=2021 -o plain solutions/{id}.rs"), "");
    let tests: Vec<_> = fs::read_dir(bench.path(&format!("problems/{id}/tests")))
        .unwrap()
        .map(|test| test.unwrap().path())
        .collect();
    let (count, has) = (tests.len() / 2, |program| which::which(program).is_ok());
    if has("bt") && !bench.path(id).exists() {
        bench.write(&format!("{id}/problem.yaml"), "problem_format_version: 2025-09\nname: x\nuuid: 6b1d4c5e-0c1f-4d0e-9a57-3c2f7e8a9b10\nlimits: {time_limit: 20, output: 256}\n");
        bench.write(
            &format!("{id}/submissions/accepted/main.rs"),
            fs::read(bench.path(&format!("solutions/{id}.rs"))).unwrap(),
        );
        bench.write(&format!("{id}/statement/problem.en.tex"), "\\problemname{}");
        fs::create_dir_all(bench.path(&format!("{id}/data/secret"))).unwrap();
        for test in &tests {
            let name = test.file_name().unwrap().to_str().unwrap().replace(".out", ".ans");
            fs::hard_link(test, bench.path(&format!("{id}/data/secret/{name}"))).unwrap();
        }
    }
    let toster = move || {
        bench
            .run(
                "env",
                &format!("RAYON_NUM_THREADS={jobs} toster --io problems/{id}/tests ./plain"),
                &format!("{count} correct"),
            )
            .0
    };
    let oj = move || {
        bench
            .run(
                "oj",
                &format!("test -c ./plain -d problems/{id}/tests -j {jobs} --ignore-spaces-and-newlines"),
                "test success",
            )
            .0
    };
    let bt =
        move || bench.run("bt", &format!("run --problem {id} --no-generate --no-bar -j {jobs}"), " AC ").0;
    [
        entrant("toster", toster_target, toster).filter(|_| has("toster")),
        entrant("oj", None, oj).filter(|_| has("oj")),
        entrant("BAPCtools", None, bt).filter(|_| has("bt")),
    ]
}

fn on_each(jobs: usize, count: usize, work: impl Fn(usize) + Sync) -> f64 {
    let work = &work;
    seconds(|| {
        std::thread::scope(|scope| {
            for job in 0..jobs {
                scope.spawn(move || {
                    for index in (job..count).step_by(jobs) {
                        work(index);
                    }
                });
            }
        })
    })
}

fn bare(program: &Path) -> Command {
    let mut command = Command::new(program);
    command.env_clear();
    command
}

/// The floor: start the program on each input and wait for it. Nothing is read, limited or checked.
fn spawn_loop(bench: &Bench, program: &Path, id: &str, count: usize, jobs: usize) -> f64 {
    on_each(jobs, count, |test| {
        let input = File::open(bench.path(&format!("problems/{id}/tests/{test}.in"))).unwrap();
        assert!(bare(program).stdin(input).stdout(Stdio::null()).status().unwrap().success());
    })
}

fn tiny(bench: &Bench) {
    sums(bench, "tiny", 1000);
    let program = bench.built(SUM);
    for jobs in [1, 2] {
        let ours = [
            entrant("judge", None, || bench.judge(&format!("run tiny -j{jobs}"))),
            entrant("bare spawn loop", Some(1.15), || spawn_loop(bench, &program, "tiny", 1000, jobs)),
        ];
        race(
            &format!("1,000 tiny tests, {jobs} at a time"),
            9,
            ours.into_iter().chain(peers(bench, "tiny", jobs, Some(0.75))),
        );
    }
}

fn warm(bench: &Bench) {
    sums(bench, "warm", 3);
    race(
        "3 tests, nothing changed",
        21,
        [entrant("judge", None, || bench.judge("run warm"))].into_iter().chain(peers(
            bench,
            "warm",
            2,
            Some(1.0),
        )),
    );
}

/// Each round changes a string in `main`, and then judges or compiles.
fn edit(bench: &Bench, file: &str, source: &str, compiler: &'static str, target: f64) {
    bench.write("problems/edit/tests/1.in", "10\n");
    bench.write("problems/edit/tests/1.out", "0\n");
    let version = Cell::new(0);
    let save = || {
        bench.write(
            &format!("solutions/{file}"),
            source.replace("EDIT", &version.replace(version.get() + 1).to_string()),
        )
    };
    let judge = || {
        save();
        bench.judge("run edit")
    };
    // The first build goes without a precompiled header or its like, and the warm-up then makes it.
    judge();
    let (program, flags) = compiler.split_once(' ').unwrap();
    let plain = || bench.run(program, &format!("{flags} solutions/{file}"), "").0;
    race(
        &format!("edit to verdict, {file}"),
        9,
        [entrant("judge", None, judge), entrant(compiler, Some(target), plain)],
    );
}

fn edit_rust(bench: &Bench) {
    edit(bench, "edit.rs", PATHS, "rustc -O --edition=2021 -o plain", 0.5);
    bench.write("large", "50000");
    let time = |program: &Path| {
        seconds(|| {
            assert_eq!(
                bare(program).stdin(File::open(bench.path("large")).unwrap()).output().unwrap().stdout,
                b"0\n"
            )
        })
    };
    let (ours, plain) = (bench.built(PATHS), bench.path("plain"));
    race(
        "run time of that solution",
        81,
        [
            entrant("judge's build", None, || time(&ours)),
            entrant("rustc -O build", Some(1.05), || time(&plain)),
        ],
    );
}

fn edit_cpp(bench: &Bench) {
    const SOURCE: &str = "#include <bits/stdc++.h>\nusing namespace std;\nint main() {\n  int n; cin >> n; vector<long> v(n); map<long, int> seen;\n  \
        for (int i = 0; i < n; i++) seen[v[i] = i * 7 % n]++;\n  sort(v.begin(), v.end()); cerr << \"EDIT\"; cout << v[0] << endl;\n}\n";
    if which::which("g++").is_ok() {
        edit(bench, "edit.cpp", SOURCE, "g++ -O2 -o plain", 0.35);
    }
}

fn edit_java(bench: &Bench) {
    const SOURCE: &str = "import java.util.*;\nclass Main { public static void main(String[] words) {\n  \
        int n = new Scanner(System.in).nextInt(); List<Integer> v = new ArrayList<>();\n  \
        for (int i = 0; i < n; i++) v.add(i * 7 % n);\n  \
        Collections.sort(v); System.err.print(\"EDIT\"); System.out.println(v.get(0));\n} }\n";
    if which::which("javac").is_ok() {
        edit(bench, "edit.java", SOURCE, "javac -d plain", 0.7);
    }
}

/// Writes pieces until the file has `bytes`, or there are `count` of them. Returns how many there are.
fn fill(bench: &Bench, name: &str, bytes: usize, count: usize, piece: impl Fn(u64) -> String) -> usize {
    bench.write(name, "");
    let (mut file, mut written, mut pieces) = (BufWriter::new(File::create(bench.path(name)).unwrap()), 0, 0);
    while written < bytes && pieces < count {
        let piece = piece((pieces as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 34);
        file.write_all(piece.as_bytes()).unwrap();
        (written, pieces) = (written + piece.len(), pieces + 1);
    }
    file.write_all(b"\n").unwrap();
    file.into_inner().unwrap().sync_all().unwrap();
    pieces
}

fn large_output(bench: &Bench) {
    type Piece = fn(u64) -> String;
    let kinds: [(&str, Piece, Piece, &str, f64); 4] = [
        ("identical bytes", |n| format!("{n}\n"), |n| format!("{n}\n"), "", 1.5),
        ("spaces for newlines", |n| format!("{n}\n"), |n| format!("{n} "), "", 4.0),
        ("a space before each newline", |n| format!("{n}\n"), |n| format!("{n} \n"), "", 4.0),
        (
            "5 million floats that differ in the last digit",
            |n| format!("{}.{:010}1\n", n % 9_000_000 + 1_000_000, n),
            |n| format!("{}.{:010}2\n", n % 9_000_000 + 1_000_000, n),
            "--tolerance 1e-6",
            8.0,
        ),
    ];
    bench.write("solutions/big.rs", COPY);
    for (title, expected, printed, flags, target) in kinds {
        let count = fill(bench, "problems/big/tests/1.out", 100_000_000, usize::MAX, expected);
        fill(bench, "problems/big/tests/1.in", usize::MAX, count, printed);
        fill(bench, "twin", usize::MAX, count, expected);
        let beyond_solution = || {
            let (time, report) =
                bench.run(&JUDGE, &format!("run big --time-limit 20s --format json {flags}"), "\"ok\":true");
            time - serde_json::from_str::<serde_json::Value>(&report).unwrap()["runs"][0]["tests"][0]["wall_ms"].as_f64().unwrap() / 1e3
        };
        let cmp = || bench.run("cmp", "twin problems/big/tests/1.out", "").0;
        race(
            &format!("100 MB, beyond the solution's own time: {title}"),
            9,
            [entrant("judge", None, beyond_solution), entrant("cmp", Some(target), cmp)],
        );
    }
}

fn own_memory(bench: &Bench) {
    bench.write("solutions/big.rs", COPY);
    println!("the judge's own peak memory (target 32 MiB)");
    for megabytes in [100, 1000] {
        for (shape, piece) in
            [("many lines", "123456789\n"), ("one line", "123456789 "), ("one token", "1234567890")]
        {
            fill(bench, "problems/big/tests/1.in", megabytes * 1_000_000, usize::MAX, |_| {
                piece.repeat(10_000)
            });
            _ = fs::remove_file(bench.path("problems/big/tests/1.out"));
            fs::hard_link(bench.path("problems/big/tests/1.in"), bench.path("problems/big/tests/1.out"))
                .unwrap();
            let mut judge = bench.command(&JUDGE, "run big --time-limit 60s --output-limit 2GiB");
            let peak = Bench::peak_kib(judge.stdout(Stdio::null()));
            println!(
                "  {megabytes:>4} MB as {shape:<17}{:>10.1} MiB {}",
                f64::from(peak) / 1024.0,
                if peak < 32 * 1024 { "met" } else { "MISSED" }
            );
        }
    }
}

fn stress(bench: &Bench) {
    const GENERATOR: &str = include_str!("../programs/generator.rs");
    const CASES: usize = 1000;
    bench.write("problems/stress/tests/1.in", "");
    bench.write("problems/stress/generator.rs", GENERATOR);
    bench.write("solutions/stress/brute.rs", SUM);
    bench.write("solutions/stress/main.rs", SUM);
    let (generator, solution) = (bench.built(GENERATOR), bench.built(SUM));
    let floor = |_| {
        let input = bare(&generator).args(["1", "2"]).output().unwrap().stdout;
        for _ in 0..2 {
            let mut child = bare(&solution).stdin(Stdio::piped()).stdout(Stdio::null()).spawn().unwrap();
            child.stdin.take().unwrap().write_all(&input).unwrap();
            assert!(child.wait().unwrap().success());
        }
    };
    let judge = || bench.run(&JUDGE, &format!("stress stress -j2 --iterations {CASES}"), "no failure").0;
    race(
        "stress, 1,000 cases, 2 at a time",
        7,
        [entrant("judge", None, judge), entrant("bare loop", Some(1.3), || on_each(2, CASES, floor))],
    );
}

fn interactive(bench: &Bench) {
    let [interactor, echo] = [include_str!("../programs/interactor.rs"), include_str!("../programs/echo.rs")];
    bench.write("problems/talk/tests/1.in", "");
    bench.write("problems/talk/interactor.rs", interactor);
    bench.write("solutions/talk.rs", echo);
    let (interactor, echo) = (bench.built(interactor), bench.built(echo));
    let direct = || {
        seconds(|| {
            let mut solution = bare(&echo).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
            assert!(
                bare(&interactor)
                    .stdin(solution.stdout.take().unwrap())
                    .stdout(solution.stdin.take().unwrap())
                    .status()
                    .unwrap()
                    .success()
            );
            assert!(solution.wait().unwrap().success());
        })
    };
    race(
        "100,000 exchanges",
        5,
        [
            entrant("judge", None, || bench.judge("run talk --time-limit 60s")),
            entrant("direct pipes", Some(1.3), direct),
        ],
    );
}

fn growth(bench: &Bench) {
    sums(bench, "few", 1000);
    sums(bench, "many", 10_000);
    race(
        "10,000 tests",
        3,
        [
            entrant("judge", None, || bench.judge("run many")),
            entrant("1,000 tests", Some(11.0), || bench.judge("run few")),
        ],
    );
    let (alone, crowded) = (Bench::new(), Bench::new());
    for id in 0..5000 {
        sums(&crowded, &format!("p{id}"), 1);
    }
    sums(&alone, "p7", 1);
    race(
        "one problem among 5,000",
        41,
        [
            entrant("judge", None, || crowded.judge("run p7")),
            entrant("the same alone", Some(1.5), || alone.judge("run p7")),
        ],
    );
}
