//! Grading a class from a cold cache, against compiling and running its programs with no judge.

use std::fs::{self, File};
use std::process::{Command, Stdio};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use crate::bench::{Bench, JUDGE, entrant, race, seconds};
use crate::workloads::Workload;

pub const ALL: [Workload; 1] = [("class", class)];
pub const TRIALS: [Workload; 1] = [("large-class", large_class)];

const STUDENTS: usize = 300;
const PROBLEMS: usize = 5;
const PROGRAMS: usize = STUDENTS * PROBLEMS;
const TESTS: usize = 10;

/// No two programs are the same, and one in five is wrong.
fn hand_in(bench: &Bench, folder: &str, students: usize) {
    for problem in 0..PROBLEMS {
        for test in 0..TESTS {
            bench.write(&format!("problems/ex{problem}/tests/{test}.in"), format!("{test} 1\n"));
            bench.write(&format!("problems/ex{problem}/tests/{test}.out"), format!("{}\n", test + 1));
        }
        for student in 0..students {
            let (mark, sign) = (student * PROBLEMS + problem, if student % 5 == problem { '-' } else { '+' });
            let text = format!(
                "#include <stdio.h>\nint main() {{ long a, b; if (scanf(\"%ld %ld\", &a, &b) < 2) return {mark}; printf(\"%ld\\n\", a {sign} b); }}\n"
            );
            bench.write(&format!("{folder}/s{student}/ex{problem}.c"), text);
        }
    }
}

fn grade(bench: &Bench, folder: &str, students: usize) -> f64 {
    for made in [".cache", "out"] {
        _ = fs::remove_dir_all(bench.path(made));
    }
    let time = bench.run(&JUDGE, &format!("grade {folder} --out out -j2"), "wrote").0;
    let gradebook = fs::read_to_string(bench.path("out/gradebook.csv")).unwrap();
    assert_eq!(gradebook.matches(",4,\n").count(), students);
    time
}

fn bare_loop(bench: &Bench) {
    let next = AtomicUsize::new(0);
    let work = |worker: usize| {
        let binary = bench.path(&format!("program{worker}"));
        while let number @ ..PROGRAMS = next.fetch_add(1, Relaxed) {
            let (student, problem) = (number / PROBLEMS, number % PROBLEMS);
            let args = format!("-O2 -std=gnu17 -pthread -o program{worker} in/s{student}/ex{problem}.c -lm");
            assert!(bench.command("gcc", &args).status().unwrap().success());
            for test in 0..TESTS {
                let input = File::open(bench.path(&format!("problems/ex{problem}/tests/{test}.in"))).unwrap();
                let mut program = Command::new(&binary);
                assert!(program.env_clear().stdin(input).stdout(Stdio::null()).status().unwrap().success());
            }
        }
    };
    std::thread::scope(|scope| {
        scope.spawn(|| work(0));
        work(1);
    });
}

fn class(bench: &Bench) {
    hand_in(bench, "in", STUDENTS);
    race(
        "300 students by 5 problems in C, cold",
        1,
        [
            entrant("judge", None, || grade(bench, "in", STUDENTS)),
            entrant("a bare loop", Some(1.2), || seconds(|| bare_loop(bench))),
        ],
    );
}

fn large_class(bench: &Bench) {
    hand_in(bench, "in", STUDENTS);
    hand_in(bench, "many", STUDENTS * 10);
    let (usual, large) = (grade(bench, "in", STUDENTS), grade(bench, "many", STUDENTS * 10));
    println!(
        "3,000 students: {large:.0} s, which is {:.2}x the {usual:.1} s of 300, target 11x",
        large / usual
    );
}
