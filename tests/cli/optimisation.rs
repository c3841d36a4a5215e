//! Raw values, their history, and AtCoder's tools.

use serde_json::{Value, json};

use crate::space::{ACTOR, Space, eventually};

/// The output is its own value.
const CHECKER: &str = r#"fn main() {
    let output = std::fs::read_to_string(std::env::args().nth(2).unwrap()).unwrap();
    if output.trim().parse::<f64>().is_err() { std::process::exit(i32::from(output.trim() != "ok")) }
    eprintln!("points {}", output.trim());
    std::process::exit(7);
}"#;
/// Prints its input's number and `MORE`; fails on the number `FAIL`.
const SOLVER: &str = r#"fn main() {
    let setting = |name| std::env::var(name).map_or(0, |text| text.parse().unwrap());
    let number: i64 = std::io::read_to_string(std::io::stdin()).unwrap().trim().parse().unwrap();
    assert_ne!(number, setting("FAIL"));
    println!("{}", number + setting("MORE"));
}"#;
/// For the contest's tools. What it does depends on its input.
const CONTESTANT: &str = r#"fn main() {
    let mut line = String::new();
    std::io::stdin().read_line(&mut line).unwrap();
    eprintln!("Score = 999");
    match line.trim() {
        "1" => println!("Score = 999"),
        "2" => std::process::exit(3),
        "3" => loop {},
        "4" => println!("{}", std::fs::read_dir(env!("SECRET")).map_or(1, |_| 4)),
        most => println!("{most}"),
    }
    std::io::read_to_string(std::io::stdin()).unwrap();
    eprintln!("Score = 999");
}"#;

pub fn valued(objective: &str, inputs: &[&str]) -> Space {
    let space = Space::new();
    space.file("problems/p/problem.toml", format!("objective = \"{objective}\""));
    space.file("problems/p/checker.rs", CHECKER).file("solutions/p.rs", SOLVER);
    for (number, input) in (1..).zip(inputs) {
        space.file(&format!("problems/p/tests/{number}.in"), input);
    }
    space
}

fn first_run(space: &Space, args: &str) -> Value {
    space.json(&format!("run p --no-diagnose {args}")).report()["runs"][0].take()
}

fn contest(programs: &[(&str, &str)]) -> Space {
    let space = Space::bare();
    space.file("tools/Cargo.toml", "[package]\nname = \"tools\"\nedition = \"2021\"\n");
    for (name, text) in programs {
        space.file(&format!("tools/src/bin/{name}.rs"), text);
    }
    for (number, most) in [20, 1, 2, 3, 4, 30].into_iter().enumerate() {
        space.file(&format!("tools/in/{number:04}.txt"), format!("{most}\n"));
    }
    space.file("a.rs", CONTESTANT.replace("env!(\"SECRET\")", &format!("{:?}", space.path("tools/in"))));
    space
}

#[test]
fn a_value_is_exact_and_a_failure_has_none_and_skips_nothing() {
    let space =
        valued("maximize", &["print 9007199254740991", "burn 99999", "print junk", "exit 3", "print -0.25"]);
    space.file("solutions/p.rs", ACTOR);
    for _ in 0..2 {
        let done = space.json("run p --time-limit 500ms --no-diagnose").exits(1).tests("AC TLE WA RE AC");
        let done = done.has("/runs/0/tests", "relative", "1.0 0.0 0.0 0.0 1.0");
        done.says(r#""value":9007199254740991.0,"best":9007199254740991.0"#).says(r#""relative":0.4"#);
    }
    space.file("problems/p/tests/2.in", "print ok");
    space.run("run p").exits(2).says("gave no value").says("not in the history");
    space.file("problems/p/problem.toml", "").run("run p -t 1").exits(2).says("set `objective`");
    space.remove("problems/p/checker.rs").run("run p --objective min").exits(2).says("needs a checker");
}

#[test]
fn runs_are_set_against_the_bests_the_run_before_and_each_other() {
    let space = valued("minimize", &["100", "101", "102", "103"]);
    let first = first_run(&space, "--env MORE=100 --note plain");
    assert!(first["total"] == 806.0 && first["relative"] == 1.0 && first["previous"].is_null(), "{first}");
    first_run(&space, "--env MORE=100 -t 1");
    let done = space.run("run p --html better.html").exits(0);
    done.says("against run 1 \"plain\": better, +49.63%").says("won 4, lost 0");
    assert!(space.read("better.html").contains("The change on each test"));

    // Without the test that fails, its total would be the lowest.
    let failing = first_run(&space, "--env FAIL=100 --no-history");
    assert!(failing["relative"] == 0.75 && failing["history_id"].is_null(), "{failing}");
    assert_eq!(failing["previous"]["verdict"], "not distinguishable");

    space.file("b.rs", SOLVER.replace("number + ", "2 * number + "));
    let done = space.run("run p b.rs solutions/p.rs --html page.html").exits(0);
    done.says("furthest from the best: test 1 at 50.00%").says("2  b.rs").says("worse, -50.00%");
    // No value has changed since the run before, so there is no change to plot.
    let page = space.read("page.html");
    assert!(page.contains("Relative score over runs") && !page.contains("The change on each test"));

    let listed = space.json("history p").exits(0).has("/runs", "id", "1 2 3 4 5");
    assert!(
        (listed.report()["runs"][1]["relative"] == 0.5)
            && listed.report()["runs"][0]["env"] == json!({"MORE": "100"})
    );
    assert_eq!(space.json("history p --compare 3 1").report()["comparison"]["verdict"], "worse");
    space.run("history p --compare 3 9").exits(2).says("has no run 9");
    space.file("solutions/p.rs", "changed");
    assert_eq!(space.run("history p --source 1").exits(0).stdout, SOLVER);
    space.run("history p --source 1 -o solutions").exits(2).says("not empty");
}

#[test]
fn a_best_belongs_to_an_inputs_content_and_to_the_scorer() {
    let space = valued("maximize", &["10", "20"]);
    first_run(&space, "--env MORE=10");
    let relatives = || space.json("run p --no-history").each("/runs/0/tests", "relative");
    space.file("problems/p/tests/1.in", "11").file("problems/p/tests/renamed.in", "10\r\n");
    assert_eq!(relatives(), "1.0 0.6666666666666666 0.5");
    space.file("problems/p/checker.rs", format!("{CHECKER} // mended"));
    assert_eq!(relatives(), "1.0 1.0 1.0");
    first_run(&space, "");
    space.json("history p").has("/runs", "relative", "null 1.0");
    space.run("history p --compare 1 2").exits(2).says("do not compare");
}

#[test]
fn a_run_that_is_damaged_or_gone_is_no_best_any_more() {
    let space = valued("maximize", &["10"]);
    for more in [30, 10, 0] {
        first_run(&space, &format!("--env MORE={more}"));
    }
    let whole = space.read("problems/p/.history/1.json");
    for (text, cause) in [(&whole[..whole.len() / 2], "is damaged"), ("{\"format\": 2}", "has format 2")] {
        space.file("problems/p/.history/1.json", text);
        let done = space.json("run p --no-history").exits(0).has("/runs", "relative", "0.5");
        done.says(&format!(".history/1.json {cause}"));
        space.json("history p").exits(0).has("/runs", "id", "2 3").says(cause);
    }
    assert_eq!(first_run(space.remove("problems/p/.history/2.json"), "")["relative"], 1.0);
}

#[test]
fn judges_at_once_lose_no_run_and_an_interrupted_one_stores_none() {
    let space = valued("maximize", &["10"]);
    first_run(&space, "");
    let judges: Vec<_> = (0..6).map(|_| space.command("run p").spawn().unwrap()).collect();
    for judge in judges {
        assert!(judge.wait_with_output().unwrap().status.success());
    }
    space
        .file("solutions/p.rs", ACTOR)
        .file("problems/p/tests/1.in", "print 1")
        .file("problems/p/tests/2.in", "burn 99999");
    let mut judge = space.start("run p --time-limit 99s --format jsonl");
    eventually("a value has come", || space.read("../log").contains(r#""value":1.0"#));
    assert_eq!(judge.signal("INT"), Some(130));
    space.json("history p").has("/runs", "id", "1 2 3 4 5 6 7");
}

#[test]
fn merged_shards_share_their_bests() {
    let space = valued("maximize", &["10"]);
    space.file("solutions/p/twice.rs", SOLVER.replace("number + ", "2 * number + "));
    for shard in [1, 2] {
        space.file(
            &format!("{shard}.json"),
            space.json(&format!("run p --no-history --shard {shard}/2")).stdout,
        );
    }
    space.json("merge 1.json 2.json").has("/runs", "relative", "0.5 1.0").has("/runs", "rank", "2 1");
}

#[test]
fn a_contests_vis_scores_and_its_gen_makes_seeds() {
    let space = contest(&[
        ("vis", include_str!("../fixtures/ahc/vis.rs")),
        ("gen", include_str!("../fixtures/ahc/gen.rs")),
    ]);
    space.file("old/b.rs", "").run("run old/b.rs").exits(2).says("--objective").says("problem.toml");
    space.file("problem.toml", "objective = \"minimize\"\ntime_limit = \"500ms\"");
    let done = space.json("run --no-diagnose --sandbox off").exits(1).runs("WA").tests("AC WA RE TLE AC AC");
    done.has("/runs/0/tests", "value", "20.0 null null null 4.0 30.0").says("Out of range");

    let done = space.json("run a.rs --seeds 10-11").exits(0).has("/runs/0/tests", "name", "0010 0011");
    let done = done.has("/runs/0/tests", "change", "0.0 null").has("/runs/0/tests", "value", "20.0 21.0");
    let picture = &done.test(0)["evidence"]["files"][3];
    assert_eq!(std::fs::read_to_string(picture[1].as_str().unwrap()).unwrap(), "<html>20</html>");
    assert!(!space.path("vis.html").exists() && !space.path("tools/vis.html").exists());
}

#[test]
fn under_a_contests_tester_the_solution_keeps_its_limits_and_forges_nothing() {
    let space = contest(&[("tester", include_str!("../fixtures/ahc/tester.rs"))]);
    let confined = if crate::space::has_sandbox() { "1.0" } else { "4.0" };
    for (runner, peeked) in [("native", confined), ("portable --sandbox off", "4.0")] {
        let args = format!("run a.rs --objective max --time-limit 500ms --no-diagnose --runner {runner}");
        let done = space.json(&args).exits(1).tests("AC WA RE TLE AC AC");
        done.has("/runs/0/tests", "value", &format!("20.0 null null null {peeked} 30.0"));
    }
    assert_eq!(space.live_programs(), 0);
}
