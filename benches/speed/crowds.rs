//! Workloads of many submissions, in which no core is to be idle.

use std::fs;

use crate::bench::{Bench, BusyProcesses, JUDGE, WORKLOADS, entrant, race, seconds};
use crate::workloads::Workload;

pub const ALL: [Workload; 2] = [("endless", endless), ("contest", contest)];

/// Each reads two numbers and prints `RESULT` of them. `MARK` makes it a source of its own.
const PROGRAMS: [(&str, &str); 5] = [
    (
        "cpp",
        "#include <bits/stdc++.h>\nusing namespace std;\nint main() { long a, b; cin >> a >> b; set<long> s{a, MARK}; LOOP; cout << RESULT << endl; }\n",
    ),
    ("py", "a, b = map(int, input().split())  # MARK\nLOOP\nprint(RESULT)\n"),
    (
        "rs",
        "fn main() { let t = std::io::read_to_string(std::io::stdin()).unwrap(); let n: Vec<i64> = t.split_whitespace().flat_map(str::parse).collect();\nlet (a, b) = (n[0], n[1]); LOOP; println!(\"{}\", RESULT); } // MARK\n",
    ),
    (
        "java",
        "public class SMARK { public static void main(String[] w) { var in = new java.util.Scanner(System.in); long a = in.nextLong(), b = in.nextLong(); LOOP; System.out.println(RESULT); } }\n",
    ),
    (
        "c",
        "#include <stdio.h>\nint main() { long a, b; if (scanf(\"%ld %ld\", &a, &b) < 2) return MARK; LOOP; printf(\"%ld\\n\", RESULT); }\n",
    ),
];

/// Its file's name, and its text.
fn submission(number: usize, language: usize, result: &str, is_endless: bool) -> (String, String) {
    let (extension, text) = PROGRAMS[language];
    let endless = match extension {
        _ if !is_endless => "",
        "py" => "while True: pass",
        "rs" => "while std::hint::black_box(true) {}",
        "java" => "while (b > 0) b |= 1",
        _ => "for (volatile int on = 1; on;) {}",
    };
    let text = text.replace("MARK", &number.to_string()).replace("RESULT", result).replace("LOOP", endless);
    (format!("S{number}.{extension}"), text)
}

fn tests(bench: &Bench, folder: &str, count: usize) {
    for test in 0..count {
        bench.write(&format!("{folder}/{test}.in"), format!("{test} 1\n"));
        bench.write(&format!("{folder}/{test}.ans"), format!("{}\n", test + 1));
    }
}

fn endless(bench: &Bench) {
    tests(bench, "problems/p/tests", 5);
    for number in 0..12 {
        let (name, text) = submission(number, 2, "a + b", true);
        bench.write(&format!("solutions/p/{name}"), text);
    }
    let judge = |jobs: usize| {
        let mut command = bench.command(&JUDGE, &format!("run p --time-limit 300ms --no-diagnose -j{jobs}"));
        seconds(|| {
            assert_eq!(
                String::from_utf8_lossy(&command.output().unwrap().stdout).matches("TLE on test 0").count(),
                12
            )
        })
    };
    let race_as = |title, target| {
        race(
            title,
            3,
            [entrant("two jobs", None, || judge(2)), entrant("one job", Some(target), || judge(1))],
        );
    };
    race_as("12 endless solutions", 0.9);
    let _busy = BusyProcesses::start(bench, &bench.built(WORKLOADS), "powers 200000", 2);
    race_as("12 endless solutions, beside two busy processes", 1.0);
}

/// The share of the processors' time in which they were not idle, while `work` ran.
fn busy_share(work: impl FnOnce()) -> f64 {
    let ticks = || {
        let stat = fs::read_to_string("/proc/stat").unwrap();
        let fields: Vec<f64> = stat.split_whitespace().skip(1).take(8).flat_map(str::parse).collect();
        (fields[3] + fields[4], fields.iter().sum::<f64>())
    };
    let before = ticks();
    work();
    let after = ticks();
    1.0 - (after.0 - before.0) / (after.1 - before.1)
}

/// Five problems of 20 tests. Each has 8 C++, 5 Python, 3 Rust, 2 Java and 2 C submissions, of which 14 are
/// right, 4 wrong and 2 endless.
fn contest(bench: &Bench) {
    const LANGUAGES: [usize; 20] = [0, 1, 0, 2, 0, 1, 3, 0, 4, 1, 0, 2, 3, 4, 0, 1, 2, 0, 0, 1];
    for (index, problem) in ["a", "b", "c", "d", "e"].into_iter().enumerate() {
        let settings = format!(
            "problem_format_version: 2025-09\nname: x\nuuid: 6b1d4c5e-0c1f-4d0e-9a57-3c2f7e8a9b1{index}\nlimits: {{time_limit: 1}}\n"
        );
        bench.write(&format!("contest/{problem}/problem.yaml"), settings);
        bench.write(&format!("contest/{problem}/statement/problem.en.tex"), "\\problemname{}");
        tests(bench, &format!("contest/{problem}/data/secret"), 20);
        for (place, language) in LANGUAGES.into_iter().enumerate() {
            let (folder, result) = match place {
                ..14 => ("accepted", "a + b"),
                14..18 => ("wrong_answer", "a - b"),
                _ => ("time_limit_exceeded", "a + b"),
            };
            let (name, text) = submission(index * 20 + place, language, result, place >= 18);
            bench.write(&format!("contest/{problem}/submissions/{folder}/{name}"), text);
        }
    }

    let mut time = 0.0;
    let busy = busy_share(|| time = bench.run(&JUDGE, "run contest -j2", "100 solutions passed").0);
    println!("a contest of 100 submissions, cold");
    println!("  {:<28}{:>10.1} s   {:.0}% busy, target 90%", "judge", time, busy * 100.0);
    if which::which("bt").is_ok() {
        let peer = bench.run("bt", "run --contest contest --no-generate --no-bar -j 2", " AC ").0;
        println!("  {:<28}{peer:>10.1} s   judge is {:.2}x, target 0.25x", "BAPCtools", time / peer);
    }
}
