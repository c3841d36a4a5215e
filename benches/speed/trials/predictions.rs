//! Growth's predictions for programs of known growth, each against a real run that is far longer than any it saw.

use serde_json::Value;

use crate::bench::{Bench, JUDGE};

const BUDGET: &str = "3s";
/// The real run must take this many times longer than the slowest point.
const BEYOND: f64 = 20.0;

/// Each is the body of a program that has read `n`, and leaves a number in `x`.
const PROGRAMS: [(&str, &str, &str); 20] = [
    ("1", "py", "for i in range(300_000): x = (x * 31 + n) % 1009"),
    ("1", "cpp", "for (int i = 0; i < 9000000; i++) x = (x * 31 + n) % 1009;"),
    (
        "sqrt n",
        "rs",
        "let mut d = 1; while d * d <= n { for k in 0..20 { x += u64::from((n + k) % d == 0); } d += 1; }",
    ),
    ("sqrt n", "py", "for d in range(1, int(n ** 0.5) + 1): x += n % d == 0"),
    ("n", "rs", "for i in 0..n { x = (x * 31 + i) % 1_000_003; }"),
    (
        "n",
        "cpp",
        "deque<long> q; for (long i = 0; i < n; i++) { q.push_back(x = (x * 31 + i) % 1009); if (i > 999) q.pop_front(); }",
    ),
    ("n", "py", "for i in range(n): x += len(str(i % 9973))"),
    (
        "n log n",
        "rs",
        "for d in 1..=n { let mut m = d; while m <= n { x = (x * 31 + m) % 1_000_003; m += d; } }",
    ),
    (
        "n log n",
        "cpp",
        "vector<unsigned> v(n); mt19937 r; for (auto &a : v) a = r(); sort(v.begin(), v.end()); x = v[0];",
    ),
    ("n log n", "py", "import math\nfor i in range(n):\n  a, b = n, i\n  while b: a, b = b, a % b\n  x += a"),
    ("n^1.5", "cpp", "for (long i = 1; i <= n; i++) for (long d = 1; d * d <= i; d++) x += i % d == 0;"),
    ("n^1.5", "py", "for i in range(1, n): x += sum(i % d == 0 for d in range(1, int(i ** 0.5) + 1))"),
    (
        "n^2",
        "rs",
        "let v: Vec<u64> = (0..n).map(|i| i * 7919 % 10007).collect(); for i in 0..v.len() { x += v[..i].iter().filter(|&&a| a > v[i]).count() as u64; }",
    ),
    ("n^2", "py", "seen = []\nfor i in range(n):\n  if i not in seen: seen.append(i)"),
    (
        "n^3",
        "cpp",
        "vector d(n, vector<int>(n)); for (auto &r : d) for (int &a : r) a = x = (x * 31 + 7) % 1009; for (int k = 0; k < n; k++) for (auto &r : d) for (int j = 0; j < n; j++) r[j] = min(r[j], r[k] + d[k][j]); x = d[0][n - 1];",
    ),
    ("n^3", "py", "for i in range(n):\n  for j in range(i):\n    for k in range(j): x += i == j + k"),
    ("2^n", "rs", "for mask in 0..1u64 << n.min(63) { x = (x * 31 + mask) % 1_000_003; }"),
    ("2^n", "py", "def f(k): return 1 if k == 0 else f(k - 1) + f(k - 1)\nx = f(n)"),
    (
        "n!",
        "cpp",
        "vector<int> p(n); iota(p.begin(), p.end(), 0); do for (int k = 0; k < 25; k++) x = (x * 31 + p[0]) % 1009; while (next_permutation(p.begin(), p.end()));",
    ),
    ("n!", "py", "import itertools\nfor p in itertools.permutations(range(n)): x += p[0]"),
];

pub fn source(extension: &str, body: &str) -> String {
    match extension {
        "py" => format!("n, x = int(input()), 0\n{body}\nprint(x)\n"),
        "rs" => format!(
            "fn main() {{ let n: u64 = std::io::read_to_string(std::io::stdin()).unwrap().trim().parse().unwrap(); \
             let mut x = 0u64;\n{body}\nprintln!(\"{{x}}\"); }}\n"
        ),
        "c" => format!(
            "#include <stdio.h>\n#include <stdlib.h>\n#include <string.h>\n\
             int main() {{ long n, x = 0; scanf(\"%ld\", &n);\n{body}\nprintf(\"%ld\\n\", x); }}\n"
        ),
        _ => format!(
            "#include <bits/stdc++.h>\nusing namespace std; int main() {{ long n, x = 0; cin >> n;\n{body}\ncout << x; }}\n"
        ),
    }
}

fn steps(model: &str, n: f64) -> f64 {
    match model {
        "sqrt n" => n.sqrt(),
        "n log n" => n * n.ln(),
        "2^n" => n.exp2(),
        "n!" => (1..=n as u32).map(f64::from).product(),
        _ => n.powf(model.strip_prefix("n^").map_or(1.0, |power| power.parse().unwrap())),
    }
}

fn report(bench: &Bench, args: &str) -> Value {
    let args = format!("{args} --memory-limit 4GiB --format json");
    serde_json::from_slice(&bench.command(&JUDGE, &args).output().unwrap().stdout).unwrap()
}

/// What is said of the solution, and its slowest point.
fn growth(bench: &Bench, file: &str, largest: u64) -> (Value, f64, f64) {
    let args = format!("time {file} --growth {largest} --generator size.c --duration {BUDGET}");
    let solution = report(bench, &args)["problems"][0]["solutions"][0].take();
    let last = solution["growth"]["points"].as_array().and_then(|points| points.last());
    let figure = |name: &str| last.map_or(f64::NAN, |point| point[name].as_f64().unwrap());
    let (n, ms) = (figure("n"), figure("cpu_ms"));
    (solution, n, ms)
}

/// What is said for an n far beyond the points, that n, and the slowest point's time.
fn far_prediction(bench: &Bench, file: &str, model: &str) -> (Value, u64, f64) {
    let mut n = match model {
        "1" | "n^3" => 1_000_000,
        "2^n" | "n!" => 60,
        _ => 10u64.pow(18),
    };
    let (mut solution, mut reached, mut slowest_ms) = growth(bench, file, n);
    // The first climb only shows how far one gets, and a later one may get further still.
    let mut is_far = model == "1";
    while !is_far && reached.is_finite() {
        n = reached as u64;
        while steps(model, n as f64) < steps(model, reached) * BEYOND * 2.0 {
            n += 1 + n / 100;
        }
        (solution, reached, slowest_ms) = growth(bench, file, n);
        is_far = steps(model, n as f64) >= steps(model, reached) * BEYOND * 1.3;
    }
    (solution, if reached.is_finite() { n } else { 1 }, slowest_ms)
}

pub fn run(bench: &Bench) {
    bench.write("size.c", "#include <stdio.h>\nint main(int count, char **words) { puts(words[2]); }\n");
    let (mut close, mut far_off) = (0, 0);
    println!("predictions, each from {BUDGET} of runs");
    for (number, (model, extension, body)) in PROGRAMS.into_iter().enumerate() {
        let file = format!("p{number}.{extension}");
        bench.write(&file, source(extension, body));

        let (solution, n, slowest_ms) = far_prediction(bench, &file, model);
        bench.write("input", n.to_string());
        let real = report(bench, &format!("run {file} --input input --time-limit 600s"));
        let real_ms = real["runs"][0]["tests"][0]["cpu_ms"].as_f64().unwrap();

        let said = &solution["growth"];
        let ratio = said["predicted_ms"].as_f64().unwrap_or(f64::NAN) / real_ms;
        let has_warned = said.is_null() || !said["range_ms"].is_null() || said["rough"] == true;
        let is_far = model == "1" || real_ms >= slowest_ms * BEYOND;
        close += usize::from(is_far && (0.5..=2.0).contains(&ratio));
        far_off += usize::from(!(0.1..=10.0).contains(&ratio) && !has_warned);
        println!(
            "  {model:<8}{extension:<4} named {:<10} {ratio:>5.2}x the real {:>5.1} s, which is {:>4.0}x the slowest point{}",
            said["model"].as_str().unwrap_or("nothing"),
            real_ms / 1e3,
            real_ms / slowest_ms,
            if has_warned { "; warned" } else { "" }
        );
    }
    println!("  within 2x: {close} of {}; off by 10x with no warning: {far_off}", PROGRAMS.len());
    assert!(close >= 18 && far_off == 0);
}
