//! Slow programs whose culprit is known: is it the top line, and what does finding it cost?

use serde_json::Value;

use super::predictions::source;
use crate::bench::{Bench, JUDGE, seconds};

/// In each, one line has the word `slow`. The others do honest work too.
const PROGRAMS: [(&str, &str); 10] = [
    (
        "rs",
        "let mut v: Vec<u64> = (0..n * 5).collect();\nv.sort_by_key(|a| a * 7919 % 10007);\nwhile !v.is_empty() {\nx += v.remove(0); // slow\n}",
    ),
    (
        "rs",
        "let v: Vec<u64> = (0..n).map(|i| i * 7919 % 10007).collect();\nfor i in 0..v.len() {\nlet mut w = v[..=i].to_vec();\nw.sort(); // slow\nx += w[i / 2];\n}",
    ),
    ("rs", "for i in 0..n * 100 {\nx = x * 31 % 1009 + i;\nprintln!(\"{x}\"); // slow\n}"),
    (
        "cpp",
        "set<long> s;\nfor (long i = 0; i < n; i++) s.insert(i * 7919 % 1000003);\nfor (long i = 0; i < n; i++) {\nauto at = lower_bound(s.begin(), s.end(), i); // slow\nx += at != s.end();\n}",
    ),
    (
        "cpp",
        "string s;\nfor (long i = 0; i < n * 5; i++) {\nchar c = 'a' + i % 26;\ns = s + c; // slow\n}\nx = s.size();",
    ),
    (
        "cpp",
        "multiset<int> s;\nfor (long i = 0; i < n; i++) {\ns.insert(i % 3);\nx += s.count(1); // slow\n}",
    ),
    (
        "c",
        "char *s = calloc(n * 10 + 1, 1);\nfor (long i = 0; i < n * 10; i++) {\nchar c[2] = {'a' + i % 26};\nstrcat(s, c); // slow\nx += s[i / 2];\n}",
    ),
    ("py", "seen = []\nfor i in range(n):\n  if i not in seen: # slow\n    seen.append(i)\n  x += i"),
    (
        "py",
        "import copy\ngrid = [[0] * 30 for _ in range(30)]\nfor i in range(n):\n  other = copy.deepcopy(grid) # slow\n  x += other[1][1]",
    ),
    (
        "py",
        "v = list(range(n))\ndef part(i):\n  return sum(v[:i]) # slow\nfor i in range(n):\n  x += part(i)",
    ),
];

pub fn run(bench: &Bench) {
    bench.write("problems/p/tests/1.in", "200000\n");
    bench.write("problems/p/tests/1.out", "\n");
    println!("hot lines, with a limit of 1 s");
    let mut found = 0;
    for (number, (extension, body)) in PROGRAMS.into_iter().enumerate() {
        let (file, source) = (format!("p{number}.{extension}"), source(extension, body));
        bench.write(&file, &source);
        let judge = |flags: &str| {
            let mut stdout = Vec::new();
            let args = format!("run p {file} --time-limit 1s --format json {flags}");
            let time = seconds(|| stdout = bench.command(&JUDGE, &args).output().unwrap().stdout);
            (time, serde_json::from_slice::<Value>(&stdout).unwrap()["runs"][0]["message"].take())
        };
        // The first builds it.
        let [_, (plain, _), (profiled, message)] = ["--no-diagnose", "--no-diagnose", ""].map(judge);

        let top = message.as_str().unwrap().lines().find(|line| line.contains("% p")).unwrap_or("nothing");
        found += usize::from(top.contains("slow"));
        println!("  adds {:.2} s {top}", profiled - plain);
    }
    println!("  the culprit is on top in {found} of {}; the target is to add at most 1.5 s", PROGRAMS.len());
    assert_eq!(found, PROGRAMS.len());
}
