//! `judge listen`, spoken to on the port that it picked for this test.

use std::io::{Read, Write};
use std::net::TcpStream;

use serde_json::json;

use crate::space::{Running, Space, eventually};

fn listening() -> (Space, Running, String) {
    listening_in(Space::new())
}

fn listening_in(space: Space) -> (Space, Running, String) {
    let judge = space.start("listen --port 0 --lang cpp");
    eventually("it listens", || space.read("../log").contains(';'));
    let address = space.read("../log").split([' ', ';']).nth(2).unwrap().to_owned();
    assert!(address.starts_with("127.0.0.1:"));
    (space, judge, address)
}

fn post(address: &str, headers: &str, body: &str) -> String {
    let (mut stream, mut reply) = (TcpStream::connect(address).unwrap(), [0; 12]);
    stream
        .write_all(
            format!("POST / HTTP/1.1\r\n{headers}Content-Length: {}\r\n\r\n{body}", body.len()).as_bytes(),
        )
        .unwrap();
    stream.read_exact(&mut reply).unwrap();
    String::from_utf8_lossy(&reply[9..]).into()
}

fn task(name: &str, group: &str, url: &str) -> String {
    let streams = json!({"type": "file", "fileName": "a.txt"});
    json!({"name": name, "group": group, "url": url, "timeLimit": 1500, "memoryLimit": 64, "input": streams, "tests": [{"input": "1 2\n", "output": "3\n"}]}).to_string()
}

#[test]
fn a_contest_becomes_folders_and_nothing_is_overwritten() {
    let (space, _judge, address) = listening();
    let send = |letter: &str| {
        post(
            &address,
            "Origin: moz-extension://abc\r\n",
            &task(
                &format!("{letter}. Sum"),
                "Round",
                &format!("https://codeforces.com/contest/7/problem/{letter}"),
            ),
        )
    };
    assert_eq!([send("A"), send("B")], ["200", "200"]);
    space
        .json("list")
        .has("/problems", "id", "cf7/a cf7/b")
        .has("/problems", "time_limit_ms", "1500 1500")
        .has("/problems", "memory_limit_kib", "65536 65536");
    assert_eq!(space.read("problems/cf7/b/tests/sample/1.out"), "3\n");
    assert!(
        space.read("solutions/cf7/a/main.cpp").contains("int main")
            && space.read("problems/cf7/a/problem.toml").contains("input_file")
    );
    let before = space
        .file("solutions/cf7/a/main.cpp", "mine")
        .file("problems/cf7/a/tests/sample/1.out", "mine")
        .snapshot();
    assert_eq!((send("A").as_str(), space.snapshot()), ("200", before));
}

#[test]
fn a_hostile_name_stays_a_name() {
    let (space, _judge, address) = listening();
    let name = "../../x\"\ntime_limit = 9 # \\ \u{1b}";
    assert_eq!(post(&address, "", &task(name, "/..", "")), "200");
    space.json("list").exits(0).has("/problems", "id", "x-time-limit-9").has("/problems", "title", name);
    assert_eq!(post(&address, "", &task("y", "", "").replace("a.txt", "../a.txt")), "422");
}

#[test]
fn web_pages_oversized_bodies_and_nonsense_are_refused() {
    let (space, mut judge, address) = listening();
    let good = task("a", "", "");
    assert_eq!(post(&address, "Origin: https://example.com\r\n", &good), "403");
    assert_eq!(post(&address, "Origin: null\r\n", &good), "403");
    assert_eq!(post(&address, "Content-Length: 99999999999\r\n", ""), "413");
    assert_eq!(post(&address, "", "{]"), "400");
    assert_eq!(space.snapshot().len(), 1);
    assert_eq!(judge.signal("INT"), Some(130));
}

#[test]
fn one_problem_by_two_addresses_is_saved_once() {
    let (space, _judge, address) = listening();
    let sent = [
        ("A - Sum", "https://atcoder.jp/contests/abc1/tasks/abc1_a"),
        ("A - 和", "https://atcoder.jp/contests/abc1/tasks/abc1_a?lang=ja"),
        ("B. Sum", "https://codeforces.com/contest/7/problem/B?locale=en"),
        ("B. Sum", "https://mirror.codeforces.com/problemset/problem/7/B"),
        ("Sum", "https://judge.example/task?id=1&lang=en"),
        ("Sum", "https://judge.example/task?id=1#top"),
        ("Sum", "https://judge.example/task?id=2"),
    ];
    for (name, url) in sent {
        assert_eq!(post(&address, "", &task(name, "x", url)), "200");
    }
    space.json("list").has("/problems", "id", "abc1/a cf7/b x/sum x/sum-2");
}

#[test]
fn samples_get_plain_spaces_and_a_pattern_means_standard_streams() {
    let (space, _judge, address) = listening();
    let problem = json!({
        "name": "a",
        "input": {"type": "regex", "pattern": "a-.*[.]in"},
        "output": {"type": "file", "fileName": "a.out"},
        "tests": [{"input": "1\u{a0}2\u{200b}\n", "output": "3\u{3000}4\n"}],
    });
    assert_eq!(post(&address, "", &problem.to_string()), "200");
    assert!(!space.read("problems/a/problem.toml").contains("_file"));
    assert_eq!(space.read("problems/a/tests/sample/1.in"), "1 2\n");
    assert_eq!(space.read("problems/a/tests/sample/1.out"), "3 4\n");
}

#[test]
fn outside_a_workspace_a_contest_becomes_a_flat_round() {
    let (space, _judge, address) = listening_in(Space::bare());
    space.file("b.py", "mine");
    for (name, url) in [
        ("A. Sum", "https://codeforces.com/contest/7/problem/A"),
        ("B. Sum", "https://codeforces.com/contest/7/problem/B"),
        ("A - Sum", "https://atcoder.jp/contests/abc1/tasks/abc1_a"),
    ] {
        assert_eq!(post(&address, "", &task(name, "Round", url)), "200");
    }
    space.json("list").exits(0).has("/problems", "id", "a abc1-a b");
    assert!(space.read("a.cpp").contains("int main") && !space.path("b.cpp").exists());
    assert_eq!(space.read("tests/a/sample/1.out"), "3\n");
    assert!(space.read("tests/a/problem.toml").contains("site = \"codeforces\""));
    assert!(space.read("tests/abc1-a/problem.toml").contains("site = \"atcoder\""));
}

#[test]
fn no_site_is_set_where_the_user_has_said_how_to_build() {
    let space = Space::new();
    space.file("judge.toml", "[languages.cpp]\nstandard = \"c++17\"\n");
    let (space, _judge, address) = listening_in(space);
    assert_eq!(
        post(&address, "", &task("A. Sum", "Round", "https://codeforces.com/contest/7/problem/A")),
        "200"
    );
    assert!(!space.read("problems/cf7/a/problem.toml").contains("site"));
}

#[test]
fn an_editor_is_told_of_each_request_in_json() {
    let space = Space::bare();
    let _judge = space.start("listen --port 0 --lang cpp --format jsonl");
    let event = |number: usize| {
        eventually("an event comes", || space.read("../log").matches('\n').count() > number);
        serde_json::from_str::<serde_json::Value>(space.read("../log").lines().nth(number).unwrap()).unwrap()
    };
    let address = event(0)["address"].as_str().unwrap().to_owned();
    assert_eq!(
        post(&address, "", &task("A - Sum", "AtCoder", "https://atcoder.jp/contests/abc1/tasks/abc1_a")),
        "200"
    );
    let received = event(1);
    assert_eq!((&received["event"], &received["solution"]), (&json!("received"), &json!("a.cpp")));
    assert_eq!(post(&address, "", "nonsense"), "400");
    assert_eq!(event(2)["event"], "refused");
}
