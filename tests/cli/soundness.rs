//! A problem that is stale, half-written or misspelt gives no verdict, mark or package.

mod answers;
mod freshness;
mod new_tests;

use crate::space::{Space, has};

const SUM: &str = "print(sum(map(int, input().split())))\n";

#[test]
fn a_test_in_no_declared_group_is_an_error_where_there_are_points() {
    if !has("python3") {
        return;
    }
    let space = Space::new();
    let settings = "[groups.full]\npoints = 100\n";
    space.file("problems/p/problem.toml", settings).file("solutions/p.py", "print(4)\n");
    space.test("full/1", "2 2\n", "4\n").test("sample1", "1 3\n", "4\n").test("stress/p-1", "0 4\n", "4\n");
    space.json("run p").exits(0).has("/runs", "score", "100.0");

    space.test("ful/big", "500 500\n", "1000\n");
    for command in ["run p", "verify p", "gen p", "export p -o p.zip"] {
        space.run(command).exits(2).says("test ful/big is in no group").says("`full`");
    }
    space.file("problems/p/problem.toml", format!("{settings}[groups.ful]\npoints = 0\n"));
    space.json("run p").exits(1).runs("WA");
    space.test("7", "3 4\n", "7\n").run("run p").exits(2).says("test 7 is in no group");
}

#[test]
fn add_makes_no_test_that_would_count_for_nothing_by_accident() {
    let space = Space::new();
    space.file("problems/p/problem.toml", "[groups.full]\npoints = 100\n").test("full/1", "2 2\n", "4\n");
    let before = space.file("answer", "3\n").snapshot();
    for name in ["", "ful/2"] {
        space
            .run_with_stdin(&format!("add p {name} --answer answer"), "1 2\n")
            .exits(2)
            .says("needs a group");
    }
    assert_eq!(space.snapshot(), before);
    space.run_with_stdin("add p stress/mine --answer answer", "1 2\n").exits(0).says("no points");
}

#[test]
fn a_test_whose_name_only_starts_like_a_sample_stays_hidden() {
    let space = Space::new();
    space.test("sample-1", "1 2\n", "3\n").test("sampled_big", "777111 1\n", "777112\n");
    space.file("problems/p/statement.md", "Add.\n").run("show p --html page.html").exits(0);
    let page = space.read("page.html");
    assert!(page.contains("1 2") && !page.contains("777111"));
}

#[test]
fn a_program_passes_on_the_answer_that_it_wrote_from_the_bytes_as_they_are() {
    if !has("python3") {
        return;
    }
    let space = Space::new();
    space.file("solutions/p/count.py", "import sys\nprint(len(sys.stdin.buffer.read()))\n");
    space.file("solutions/p/wrong.py", "print(7)\n");
    space.test("1", "hello", "5\n").test("2", "a\r\nb\r\n", "6\n").test("3", "hello", "6\n");
    space.file("in", "four").file("out", "4\n").run("add p --input in --answer out").exits(0);
    space.json("run p --no-diagnose").runs("AC WA").tests("AC AC AC AC");
}

#[test]
fn one_input_with_an_answer_has_the_time_limit_that_the_tests_have() {
    if !has("python3") {
        return;
    }
    let space = Space::bare();
    space.file("p/problem.yaml", "name: p\n").file("p/submissions/accepted/a.py", SUM);
    space.file("p/data/secret/1.in", "1 2\n").file("p/data/secret/1.ans", "3\n");
    space.file("slow.py", "import time\nwhile time.process_time() < 9: pass\nprint(3)\n");
    let one_input = "--input p/data/secret/1.in --answer p/data/secret/1.ans --no-diagnose -j1";
    space.json(&format!("run p slow.py {one_input}")).runs("TLE");
    space.json(&format!("run p {one_input} --time-limit 7")).has("/runs", "time_limit_ms", "7000");
}

#[test]
fn growth_keeps_few_inputs_on_disk() {
    if !has("python3") {
        return;
    }
    let space = Space::new().with_cold_cache();
    space.file("judge.toml", "cache_limit = \"1MiB\"\n").file("a.py", "print(input())\n");
    space.file("gen.py", "import sys\nprint(sys.argv[2])\nprint('1 ' * 2_200_000, end='')\n");
    let mut judge = space.start("time a.py --growth --generator gen.py --duration 2s");
    let mut most = 0;
    while judge.0.try_wait().unwrap().is_none() {
        let files = crate::space::files_below(&space.cache());
        most = most
            .max(files.iter().filter(|file| file.metadata().is_ok_and(|it| it.len() > 4_000_000)).count());
        std::thread::sleep(std::time::Duration::from_millis(20));
    }
    // One is kept, one is being made, and one is its clean copy. A listing may also see one that has just gone.
    assert!((1..=4).contains(&most), "{most} inputs were on disk at once");
}
