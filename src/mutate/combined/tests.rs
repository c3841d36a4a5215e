//! Tests which mutants go into a combined program, and how they are written there.

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use super::{Combined, Combiner};
use crate::config::language::LanguageKind::{self, Cpp, Rust};
use crate::mutate::{Mutation, mutations};

#[track_caller]
fn mutation(language: LanguageKind, text: &str, from: &str, to: &str) -> Mutation {
    let wanted = text.replacen(from, to, 1);
    let found = mutations(text, language).into_iter().find(|mutation| mutation.apply(text) == wanted);
    found.unwrap_or_else(|| panic!("{from} -> {to} is no mutant"))
}

#[track_caller]
fn combined(language: LanguageKind, text: &str, changes: &[(&str, &str)]) -> Combined {
    let chosen = Vec::from_iter(changes.iter().map(|(from, to)| mutation(language, text, from, to)));
    Combiner::new(text, language).unwrap().combine(&Vec::from_iter(&chosen))
}

/// Each case is a change, and the line that holds its copy, which is empty if it needs a build of its own.
#[track_caller]
fn copies(language: LanguageKind, text: &str, cases: &[(&str, &str, &str)]) {
    for &(from, to, wanted) in cases {
        let combined = combined(language, text, &[(from, to)]);
        let line = combined.lines[0].as_ref().and_then(|lines| combined.text.lines().nth(lines.start() - 1));
        assert_eq!(line.unwrap_or_default(), wanted, "{from} -> {to}");
    }
}

#[test]
fn rust_copies_the_smallest_part_that_keeps_its_type() {
    let text = "const N: usize = 200; const fn f(a: u8) -> u8 { a + 1 } \
                fn g() { let m = n - 1; let v = w.map(|x| x < m); for i in 0..m { if i > 3 { s += i; } } \
                match k { 0 => t -= 2, _ => { u.clear(); } } let best = i8::MIN; best }";
    copies(
        Rust,
        text,
        &[
            ("200", "20", ""),
            ("a + 1", "a", ""),
            ("n - 1", "n", "1 => { n }"),
            ("x < m", "x <= m", "1 => { x <= m }"),
            ("0..m", "1..m", "1 => { 1..m }"),
            ("0..m", "0..=m", "1 => { for i in 0..=m { if i > 3 { s += i; } } }"),
            ("i > 3", "false", "1 => { false }"),
            ("s += i", "", "1 => { ; }"),
            ("t -= 2", "t = 2", "1 => { t = 2 }"),
            ("i8::MIN", "0", "1 => { let best = 0; best }"),
        ],
    );
}

#[test]
fn what_rust_needs_in_order_to_compile_is_not_copied() {
    let text = "fn f() { let a; a = b; let mut v = Vec::new(); v.push(c); v.push(d); let mut s = 0; s += e; s.pow(f) }";
    copies(Rust, text, &[("s += e", "", "")]);
    copies(Rust, text, &[("a = b", "", ""), ("v.push(c)", "", ""), ("v.push(d)", "", "1 => { ; }")]);
}

#[test]
fn cpp_copies_the_smallest_part_and_a_declaration_takes_its_scope_along() {
    let text = "#define rep(i, n) for (int i = 0; i < n; i++)\nint g[300]; constexpr int f(int a) { return a + 1; } \
                int main() { vector<pair<int, int>> v(n + 1, p); rep(j, m) if (j > k) s += j; else t(); \
                sort(b, e, [](int x, int y) { return x < y; }); long z = q - 1; use(z); }";
    copies(
        Cpp,
        text,
        &[
            ("i < n", "i <= n", ""),
            ("300", "30", ""),
            ("a + 1", "a", ""),
            ("n + 1", "n", "judge_mutant == 1 ? (n) :"),
            (
                "j, m)",
                "j, m - 1)",
                "if (judge_mutant == 1) { rep(j, m - 1) if (j > k) s += j; else t(); } else",
            ),
            ("j > k", "j >= k", "judge_mutant == 1 ? !!(j >= k) :"),
            ("s += j", "", "if (judge_mutant == 1) { ; } else"),
            ("x < y", "x <= y", "if (judge_mutant == 1) { return x <= y; } else"),
            ("long z", "int z", "if (judge_mutant == 1) { int z = q - 1; use(z); } else"),
        ],
    );
}

#[test]
fn what_could_read_the_stack_is_not_copied() {
    let text = "int main() { int a[9], best, n; cin >> n; best = k; n = m; for (i = 0; i < n; i++) { a[i] = k; s++; } }";
    let dropped = "if (judge_mutant == 1) { ; } else";
    copies(
        Cpp,
        text,
        &[("best = k", "", ""), ("i < n", "i <= n", ""), ("n = m", "", dropped), ("s++", "", dropped)],
    );
}

#[test]
fn the_first_header_stays_first() {
    let text = "// a\n#include <bits/stdc++.h> // b\nint main() { f(); }";
    assert!(combined(Cpp, text, &[("f()", "")]).text.starts_with("// a\n#include <bits/stdc++.h> // b\n"));
}

#[test]
fn only_an_error_in_a_copy_blames_its_mutant() {
    let combined = combined(Rust, "fn f() { a(); b(); c(); }", &[("a()", ""), ("b()", ""), ("c()", "")]);
    let [a, b, c] = [0, 1, 2].map(|position| *combined.lines[position].as_ref().unwrap().start());
    let message = format!(
        "x/p.rs:{a}:1: warning: w\nother.h:{a}:1: error: e\nx/p.rs:1:1: error: e\n\
         x/p.rs:{b}:7: error[E0308]: e\nx/p.rs:{c}:2:   required from here"
    );
    assert_eq!(Vec::from_iter(combined.blamed_by(&message, "p.rs")), [1, 2]);
}

#[test]
fn deep_nesting_is_combined_too() {
    let text = format!("fn f() {{ {} a(); {} }}", "if (a) {".repeat(3000), "}".repeat(3000));
    for language in [Rust, Cpp] {
        let all = mutations(&text, language);
        let combined = Combiner::new(&text, language).unwrap().combine(&[&all[0]]);
        assert!(combined.holds(0));
    }
}

fn any_function() -> impl Strategy<Value = String> {
    let pieces = "if else while for do match case let mut fn mod int auto in ( ) [ ] { } < > | || => -> ; ; : , . .. :: = + \
                  ! 0 1 300 'a # \n é a A";
    let pieces = prop::collection::vec(select(Vec::from_iter(pieces.split(' '))), 0..24);
    pieces.prop_map(|pieces| format!("fn f() {{ a; {} }}", pieces.join(" ")))
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 20_000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default()
    })]

    #[test]
    fn any_text_can_be_combined_and_loses_nothing(text in any_function()) {
        for language in [Rust, Cpp] {
            let all = mutations(&text, language);
            let combined = Combiner::new(&text, language).unwrap().combine(&Vec::from_iter(&all));
            let mut written = combined.text.chars();
            prop_assert!(text.chars().all(|wanted| written.any(|it| it == wanted)));
        }
    }
}
