//! Divides a Rust source into regions, and spells the choice among their copies.

use std::ops::Range;

use super::{DEPTH_LIMIT, Region, Role, Spelling};
use crate::syntax::{Code, TokenKind};

/// The choice is read when it is first needed, since a solution that a grader calls has no `main`. Without a choice
/// the program panics, so that the original cannot pass for a mutant.
pub const PRELUDE: &str = r#"
#[inline(always)]
fn judge_mutant() -> u32 {
    use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
    static CHOICE: AtomicU32 = AtomicU32::new(!0);
    #[cold]
    #[inline(never)]
    fn read() -> u32 {
        CHOICE.store(std::env::var("VARIABLE").unwrap().parse().unwrap(), Relaxed);
        CHOICE.load(Relaxed)
    }
    let choice = CHOICE.load(Relaxed);
    if choice == !0 { read() } else { choice }
}
"#;

const ITEMS: [&str; 12] =
    ["fn", "pub", "const", "static", "use", "mod", "type", "struct", "enum", "impl", "trait", "macro_rules"];
const COLLECTIONS: [&str; 7] =
    ["Vec", "VecDeque", "BinaryHeap", "HashMap", "HashSet", "BTreeMap", "BTreeSet"];
/// A statement that starts with one of these ends with its block, and needs no semicolon.
const WITH_BLOCK: [&str; 7] = ["if", "for", "while", "loop", "match", "unsafe", "{"];

pub fn spelling(role: Role) -> Spelling {
    let (opening, closing) = match role {
        Role::Statements => ("match judge_mutant() {", " } }"),
        _ => ("(match judge_mutant() {", " } })"),
    };
    Spelling { opening, before_copy: "NUMBER => { ", after_copy: " }", before_original: "_ => { ", closing }
}

/// Each module gets a prelude of its own, at its end, since the file need not be the root of its crate.
pub fn places_of_prelude(code: &Code) -> Vec<usize> {
    let modules = code.places_of(&["mod"]).filter(|&at| code.at(at + 2) == "{");
    let closings = modules.filter_map(|at| code.tokens[at + 2].partner);
    let mut places: Vec<_> = closings.map(|at| code.tokens[at].start).chain([code.text.len()]).collect();
    places.sort();
    places
}

pub fn regions(code: &Code) -> Vec<Region> {
    let mut divider = Divider { code, unset: Vec::new(), untyped: Vec::new(), depth: 0, regions: Vec::new() };
    divider.items(0..code.tokens.len());
    divider.regions
}

struct Divider<'a> {
    code: &'a Code<'a>,
    /// These variables were declared with no value.
    unset: Vec<&'a str>,
    /// These hold an empty collection or a bare number, and the next statement that names one tells its type.
    untyped: Vec<&'a str>,
    depth: usize,
    regions: Vec<Region>,
}

impl Divider<'_> {
    fn add(&mut self, tokens: Range<usize>, role: Role) {
        self.regions.extend(Region::of(self.code, tokens, role));
    }

    /// Divides the bodies of the functions among some items. The compiler itself runs a `const fn`.
    fn items(&mut self, tokens: Range<usize>) {
        let (code, mut at) = (self.code, tokens.start);
        while at < tokens.end {
            if code.at(at) == "fn" && code.word(at + 1).is_some() {
                let body = self.code.find_on_level(at..tokens.end, &["{", ";"]);
                if code.before(at) != "const" && code.at(body) == "{" {
                    self.block(body);
                }
                at = self.code.past(body);
            } else {
                at = if code.at(at) == "macro_rules" { self.code.past(at + 3) } else { at + 1 };
            }
        }
    }

    fn block(&mut self, opening: usize) {
        let (code, closing) = (self.code, self.code.past(opening) - 1);
        let mut start = opening + 1;
        self.depth += 1;
        while start < closing && self.depth < DEPTH_LIMIT {
            let mut head = start;
            while code.follows(head, &["#", "["]) {
                head = self.code.past(head + 1);
            }
            let end = self.end_of_statement(head..closing, ";");
            if ITEMS.contains(&code.at(head)) {
                self.add(start..end, Role::Fixed);
                self.items(head..end);
            } else if code.at(head) == "let" {
                // A name that is declared in a copy is known only there, so the rest of the block goes with it.
                self.add(start..closing, Role::Statements);
                let sign = self.code.find_on_level(head..end, &["="]);
                self.note_variable(head + 1..sign, sign + 1..end);
                self.value(sign + 1..end - 1);
            } else if self.is_needed_to_compile(head..end) {
                self.add(start..end, Role::Fixed);
                self.expression(head..end);
            } else {
                // A macro such as `input!` declares names too.
                let may_declare =
                    code.at(head + 1) == "!" && (code.at(head + 2) == "{" || code.at(head) == "input");
                self.add(start..if may_declare { closing } else { end }, Role::Statements);
                self.expression(head..end);
            }
            start = end;
        }
        self.depth -= 1;
    }

    fn note_variable(&mut self, pattern: Range<usize>, value: Range<usize>) {
        let code = self.code;
        let names = pattern.clone().filter_map(|at| code.word(at)).filter(|name| *name != "mut");
        let is_empty = |at: usize| {
            code.follows(at, &["vec", "!", "[", "]"])
                || (COLLECTIONS.contains(&code.at(at)) && code.at(at + 1) == "::" && code.at(at + 2) != "<")
        };
        let is_bare_number = |at: usize| code.at(at).parse::<f64>().is_ok();
        let has_type = self.code.find_on_level(pattern.clone(), &[":"]) < pattern.end;
        if value.is_empty() {
            self.unset.extend(names.take(1));
        } else if !has_type && value.clone().any(is_empty) {
            self.untyped.extend(names);
        } else if !has_type && value.len() == 2 && is_bare_number(value.start) {
            // A number has a type by default, but that does not suffice to call a method.
            self.untyped.extend(names.filter(|name| code.places_of(&[name, "."]).next().is_some()));
        }
    }

    /// Whether a simple statement gives a variable its first value or its type. A mutant that lacks it does not compile,
    /// and the unchanged copy beside it is not to hide that.
    fn is_needed_to_compile(&mut self, tokens: Range<usize>) -> bool {
        let (code, head, known) = (self.code, tokens.start, self.untyped.len());
        if code.before(tokens.end) == ";" && tokens.clone().all(|at| code.at(at) != "{") {
            self.untyped.retain(|name| tokens.clone().all(|at| code.at(at) != *name));
        }
        self.untyped.len() < known || (code.at(head + 1) == "=" && self.unset.contains(&code.at(head)))
    }

    /// Returns the end of the first statement or arm in a range, with the `separator` that follows it.
    fn end_of_statement(&self, tokens: Range<usize>, separator: &str) -> usize {
        let (code, head) = (self.code, tokens.start);
        let is_labelled = code.kind(head) == Some(TokenKind::Quoted) && code.at(head + 1) == ":";
        let has_block =
            WITH_BLOCK.contains(&code.at(head)) || is_labelled || code.follows(head + 1, &["!", "{"]);
        if !has_block && !ITEMS.contains(&code.at(head)) {
            return (self.code.find_on_level(tokens.clone(), &[separator]) + 1).min(tokens.end);
        }
        let mut end = head;
        loop {
            let sign = self.code.find_on_level(end..tokens.end, &["{", separator]);
            end = self.code.past(sign).min(tokens.end);
            // The braces may have been those of a pattern, or the statement may go on with a call of a method.
            let goes_on = ["else", "=", "in", ".", "?", separator].contains(&code.at(end));
            if !goes_on || end == tokens.end || code.at(sign) == separator {
                return end;
            }
        }
    }

    fn value(&mut self, tokens: Range<usize>) {
        // Each copy of a closure has a type of its own, and the `else` of a `let` is no part of its value.
        let has_closure = tokens.clone().any(|at| self.starts_closure(at));
        let is_refutable = self.code.find_on_level(tokens.clone(), &["else"])
            < self.code.find_on_level(tokens.clone(), &["if"]);
        if !has_closure && !is_refutable {
            self.add(tokens.clone(), Role::Value);
        }
        self.expression(tokens);
    }

    fn starts_closure(&self, at: usize) -> bool {
        ["|", "||"].contains(&self.code.at(at))
            && ["(", ",", "=", "move", "mut"].contains(&self.code.before(at))
    }

    /// Divides the blocks, conditions and closures within an expression.
    fn expression(&mut self, tokens: Range<usize>) {
        let (code, mut at) = (self.code, tokens.start);
        self.depth += 1;
        while at < tokens.end && self.depth < DEPTH_LIMIT {
            let follows_name =
                code.word(at.wrapping_sub(1)).is_some_and(|it| it.starts_with(char::is_uppercase));
            at = match code.at(at) {
                "if" | "while" | "for" | "match" => self.headed_block(at..tokens.end),
                "{" if !follows_name => {
                    self.block(at);
                    self.code.past(at)
                }
                // The arguments of a macro need not be Rust.
                "!" if code.word(at.wrapping_sub(1)).is_some_and(|name| name != "return") => {
                    self.code.past(at + 1)
                }
                _ if self.starts_closure(at) => self.closure(at..tokens.end),
                _ => at + 1,
            };
        }
        self.depth -= 1;
    }

    /// Divides an `if`, a `while`, a `for` or a `match` up to the end of its first block, and returns that end.
    fn headed_block(&mut self, tokens: Range<usize>) -> usize {
        let (code, keyword) = (self.code, self.code.at(tokens.start));
        let mut head = tokens.start + 1;
        let has_pattern = keyword == "for" || code.at(head) == "let";
        if has_pattern {
            head = self.code.find_on_level(head..tokens.end, &["in", "="]) + 1;
        }
        let opening = self.code.find_on_level(head..tokens.end, &["{"]);
        if keyword == "for" {
            self.value(head..opening);
        } else {
            if keyword != "match"
                && !has_pattern
                && self.code.find_on_level(head..opening, &["let"]) == opening
            {
                self.add(head..opening, Role::Condition);
            }
            self.expression(head..opening);
        }
        if opening < tokens.end {
            if keyword == "match" { self.arms(opening) } else { self.block(opening) }
        }
        self.code.past(opening)
    }

    fn arms(&mut self, opening: usize) {
        let (mut at, closing) = (opening + 1, self.code.past(opening) - 1);
        while at < closing {
            let body = self.code.find_on_level(at..closing, &["=>"]) + 1;
            at = self.end_of_statement(body.min(closing)..closing, ",");
            self.value(body..at - usize::from(self.code.before(at) == ","));
        }
    }

    /// Divides the closure that a range starts with, and returns its end.
    fn closure(&mut self, tokens: Range<usize>) -> usize {
        let has_parameters = self.code.at(tokens.start) == "|";
        let last_bar = if has_parameters {
            self.code.find_on_level(tokens.start + 1..tokens.end, &["|"])
        } else {
            tokens.start
        };
        if self.code.at(last_bar + 1) == "->" {
            let opening = self.code.find_on_level(last_bar..tokens.end, &["{"]);
            if opening < tokens.end {
                self.block(opening);
            }
            return self.code.past(opening);
        }
        let end = self.code.find_on_level(last_bar + 1..tokens.end, &[",", ";", ")", "]", "}"]);
        self.value(last_bar + 1..end);
        end.max(last_bar + 1)
    }
}
