//! Tests awkward sources in each language, and properties of the lexer on any text.

use std::path::Path;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::rust::{ModuleHome, outline};
use super::{Code, TokenKind, tokens};
use crate::config::language::LanguageKind::{self, *};

#[test]
fn a_comment_or_a_literal_is_one_token() {
    // In each text, `x` stands outside all of them, and every other letter inside one.
    for (language, text) in [
        (Rust, r###"/* /* a */ a */ x r#"a" a"# x br"\" x '"' x '\'' x 'a x b'a' x 1..x"###),
        (Rust, "#!/usr/bin/env a\nx \"a\na\" x"),
        (Cpp, "/* /* */ x // a \\\r\n a\nx R\"a()\" a)a\" x u8\"a\\\"\" x 0xF'FF x 1'000 x 'a a\nx"),
        (Python, "x # a\nx '''a\n' a''' x r\"\\\" a\" x // x f\"{a[\"a\"]:'>{a}} {{\" x rb'\\'' x"),
        (Java, "x \"\"\"\n\\\"\"\" a\n\"\"\" x '\"' x /* /* */ x"),
        (Kotlin, "x \"${a(\"a\")}\" x \"\"\"a\\\"\"\"\" x /* /* */ a */ x `a'a` x 1..x"),
        (Go, "x `a\\` x '`' x \"//\" x"),
        (JavaScript, "x = /[/'`]a\\// + x / x / x; `a${`a${{a}}`}'` + x; x++ / x"),
    ] {
        let words = tokens(text, language).filter(|token| token.kind == TokenKind::Word);
        let expected = vec!["x"; super::words(text).filter(|word| *word == "x").count()];
        assert_eq!(Vec::from_iter(words.map(|token| token.text)), expected, "{text}");
    }
}

#[test]
fn imports_are_found_in_every_form_and_never_in_a_comment() {
    let found = [
        (
            Rust,
            "#[path = r\"x.rs\"] pub(crate) mod a; mod\nr#b; /* mod c; */ mod d {} include_str!(concat!())",
        ),
        (C, "# inc\\\nlude \"a.h\"\n/*\n#include \"b.h\"*/\n#include <c//d>\n#if __has_include(E)\n"),
        (Python, "import a, \\\n  b as c; import d . e\nf, g = 1, 2 # import h"),
        (
            Python,
            "from a import (  # it's (one)\n b,\n c as d,\n)\ne\nif x: from .import f\nfrom ..g import *",
        ),
        (Python, "input = __import__('sys').stdin.readline\n__import__('a' + b)"),
        (Java, "import a.B; import static a.C.*; // import d;"),
        (Go, "import (\"a\"; b \"./b\")\nimport \"c\"\nvar d = \"d\""),
        (JavaScript, "import {a} from\n'./a'; /'/; require(\"b\"); import(`./${c}`); Array.from('d')"),
    ];
    let lines = found.map(|(language, text)| format!("{:?}", Code::new(text, language).imports()));
    insta::assert_snapshot!(lines.join("\n"), @r#"
    [Computed, File("x.rs"), Module("a"), Module("b")]
    [File("a.h"), SystemHeader("c//d"), Computed]
    [Module("a"), Module("b"), Module("d.e")]
    [Module("a.b"), Module("a.c"), Module(".f"), Package("..g")]
    [Module("sys"), Computed]
    [Module("a.B"), Package("a.C")]
    [Package("a"), Package("./b"), Package("c")]
    [File("./a"), File("b"), Computed]
    "#);
}

#[test]
fn only_a_definition_of_main_is_an_entry_point() {
    for (language, defining, other) in [
        (C, "main\n(void) {}", "// int main() {}\nchar *s = \"main(\";"),
        (Java, "class A { void main() {} }", "class A { void f() { B.main(null); } }"),
        (Rust, "pub fn main() {}", "fn main_loop() {}"),
    ] {
        assert!(
            Code::new(defining, language).has_main() && !Code::new(other, language).has_main(),
            "{other}"
        );
    }
}

#[test]
fn a_crate_is_told_from_what_only_shares_its_name() {
    let names_num = |text| outline(&Code::new(text, Rust)).path_roots.contains("num");
    for text in [
        "use num::Zero;",
        "use num as n;",
        "use {std::io, num};",
        "#[macro_use] extern crate num;",
        "#[num::fast] fn main() {}",
        "fn f<'a>(x: &'a str) { for _ in 0..num::one() {} }",
        "fn f() { let q = ['\"', '\\'']; let s = r#\"\"\"#; num::one() }",
        "mod num {} fn f() { return ::num::one(); }",
        "fn f() { loop { break ::num::one(); } }",
        "mod lib { pub mod num {} } use num::Zero;",
        "mod num {} mod lib { use num::Zero; }",
        "#[cfg(not(atcoder))] mod num; use num::Zero;",
    ] {
        assert!(names_num(text), "{text}");
    }
    for text in [
        "use std::num::Wrapping; use std::{io, num::NonZero};",
        "// use num::Zero;\n/* /* */ num::one() */",
        "fn f(num: i32) { x.num::<i32>(); \"\\\" num::one()\"; }",
        "fn f() { num::one() } mod num;",
        "/* num::",
    ] {
        assert!(!names_num(text), "{text}");
    }
}

#[test]
fn a_module_has_its_file_where_rustc_looks() {
    let text = "mod a { #[path = \"x.rs\"] mod b; mod r#c; } #[path = \"y.rs\"] mod d; #[path = \"z\"] mod e { mod f; }";
    let top = ModuleHome::of_module(Path::new("s/kit.rs"));
    let modules = outline(&Code::new(text, Rust)).modules;
    let first_files = modules
        .iter()
        .map(|it| it.home(&top).files_of(it.name.unwrap(), it.paths.first().copied()).remove(0).0);
    assert_eq!(
        Vec::from_iter(first_files),
        ["s/kit/a/x.rs", "s/kit/a/c.rs", "s/y.rs", "s/z/f.rs"].map(Path::new)
    );
}

/// Gives bytes of any kind, among the pieces that open and close comments, literals and imports.
fn any_text() -> impl Strategy<Value = String> {
    let pieces = "/* */ // / \" \"\"\" ' ''' ` \\ \n \r r# # f R\" ( ) [ ] { ${ } < : ; , . * 1 e é import from mod include as";
    let piece = prop::sample::select(Vec::from_iter(pieces.split(' ').chain([" "]).map(Vec::from)));
    prop::collection::vec(prop_oneof![9 => piece, 1 => prop::collection::vec(any::<u8>(), 1..3)], 0..24)
        .prop_map(|pieces| String::from_utf8_lossy(&pieces.concat()).into())
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 2000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default()
    })]

    #[test]
    fn the_tokens_of_any_text_are_that_text_and_every_question_has_an_answer(text in any_text()) {
        const ALL: [LanguageKind; 8] = [Rust, Cpp, Python, Java, Kotlin, Go, JavaScript, Other];
        for language in ALL {
            prop_assert!(tokens(&text, language).all(|it| !it.text.is_empty() && text[it.start..].starts_with(it.text)));
            prop_assert_eq!(&String::from_iter(tokens(&text, language).map(|token| token.text)), &text);
            let code = Code::new(&text, language);
            _ = (code.imports(), code.embedded_code(), code.linkage(), code.has_statements(), code.top_classes(), code.package());
        }
    }
}
