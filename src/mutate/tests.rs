//! Tests which mutants a text has.

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use super::{constants, mutations};
use crate::config::language::LanguageKind::{self, Cpp, Python, Rust};

fn mutants(text: &str, language: LanguageKind) -> Vec<String> {
    mutations(text, language).iter().map(|mutation| mutation.apply(text)).collect()
}

#[track_caller]
fn has(language: LanguageKind, text: &str, changes: &[(&str, &str)]) {
    let all = mutants(text, language);
    for (from, to) in changes {
        assert!(
            text.contains(from) && all.contains(&text.replace(from, to)),
            "{from} -> {to} is not in {all:#?}"
        );
    }
}

#[test]
fn each_mistake_is_made_in_each_language() {
    let rust = "fn f(v: &Vec<i64>) -> i64 { let mut best = 0i64; if v.len() == 1 && ok { return 7; } \
                for i in 0..n - 1 { best = best.max(v[i]) % MOD; seen.clear(); } let a = [0; 200005]; best }";
    has(
        Rust,
        rust,
        &[
            ("i64", "i32"),
            ("0i64", "1i64"),
            ("v.len() == 1 && ok", "false"),
            (" && ok", ""),
            ("0..n", "0..=n"),
            ("n - 1", "n"),
            (".max(", ".min("),
            (" % MOD", ""),
            ("seen.clear()", ""),
            ("200005", "200000"),
        ],
    );
    let c = "#include <set>\nlong long s = 0; int a[100000];\nint f() { for (int i = 0; i < n; i++) s += 1LL * a[i];\n\
             if (n == 0) s = -INF; memset(a, 0, 9); return s; }";
    has(
        Cpp,
        c,
        &[
            ("long long", "int"),
            ("100000", "10000"),
            ("i < n", "i <= n"),
            ("i = 0", "i = 1"),
            ("1LL", "1"),
            ("(n == 0)", "(0)"),
            ("-INF", "-0"),
            ("memset(a, 0, 9)", ""),
            ("s += 1LL * a[i]", ""),
        ],
    );
    let python = "total = 0\nfor i in range(n):\n    if a[i] > 0 and (i\n or x): total = abs(a[i])\n    seen.clear()\n";
    has(
        Python,
        python,
        &[
            ("range(n)", "range(n - 1)"),
            ("> 0", ">= 0"),
            ("a[i] > 0 and ", ""),
            ("total = abs(a[i])", "pass"),
            ("abs", ""),
            ("seen.clear()", "pass"),
        ],
    );
}

#[test]
fn comments_strings_types_and_assertions_are_left_alone() {
    for (language, text) in [
        (
            Rust,
            "// a < b\n/* /* */ a < b */ const S: &'static str = r#\"\" a < b\"#; const C: char = '<'; type T<'a> = Vec<Vec<[u8; 2]>>;",
        ),
        (Rust, "#[cfg(test)] mod tests { fn f() { if a < b {} } } fn g() { assert!(a < 1000); }"),
        (
            Cpp,
            "#include <a>\n#if A < 3\n// x \\\n a < b\nconst char *s = R\"x()\" a < b)x\", c = '\"'; std::map<int, std::pair<A, B>> m;\n#endif\n",
        ),
        (
            Python,
            "# a < b\ns = f'''it's\na < b''' + r\"\\\" a < b\"\nassert a < b\nif __name__ == '__main__':\n    main()\n",
        ),
    ] {
        assert_eq!(mutants(text, language), [""; 0], "{text}");
    }
}

#[test]
fn a_change_is_told_by_its_line() {
    let text = "fn f() {\n    let a: u64 = 7;\n    g::<u64>()\n}";
    let change = mutations(text, Rust).pop().unwrap().change(text);
    assert_eq!(
        (change.line, &*change.from, &*change.to, change.elsewhere),
        (2, "let a: u64 = 7;", "let a: u32 = 7;", 1)
    );
}

#[test]
fn bounds_are_read_however_they_are_spelt() {
    let found = constants("a <= 2 * 10**5 and b < 1 << 20 and c < 1e9 and d < 1_000", Python);
    assert!([200_000, 1 << 20, 1_000_000_000, 1000].iter().all(|bound| found.contains(bound)), "{found:?}");
}

fn any_text() -> impl Strategy<Value = String> {
    let pieces = "if while ( ) [ ] { } < > >> ; : , . .. :: = + - % 0 1 5 1e9 300 ' \" r# # \n \\ /* // é a abs range MAX long i64 \
                  and assert return define";
    let piece = (select(Vec::from_iter(pieces.split(' '))), select(&[" ", ""][..]));
    prop::collection::vec(piece, 0..12)
        .prop_map(|pieces| pieces.into_iter().flat_map(<[_; 2]>::from).collect())
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 3000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default()
    })]

    #[test]
    fn any_text_can_be_mutated(text in any_text()) {
        for language in [Rust, Cpp, Python] {
            for mutation in mutations(&text, language) {
                prop_assert_ne!(&mutation.apply(&text), &text);
                prop_assert!(text.contains(&mutation.change(&text).from));
            }
        }
    }
}
