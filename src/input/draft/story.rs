//! The conditions that a statement tells in its story, and does not repeat among its constraints.
//!
//! A story is too free to be read. But if the examples all have some property, and a sentence has a word for it, then
//! that sentence may promise it, and so is not understood.

use super::assembly::Assembly;
use super::facts::{self, Fact};
use super::graph::Graph;
use super::phrases::{self, Key, Phrase};
use super::terms::Cursor;
use super::tokens::{Lexeme, sentences};
use super::{LONGEST_SENTENCE, MOST_CLAUSES};
use crate::text::has_any;

/// A sentence with one of these promises something of the input, wherever it stands.
const PROMISES: [&str; 13] = [
    "guarantee",
    "may assume",
    "can assume",
    "safely assume",
    "保証",
    "仮定してよい",
    "보장",
    "경우만",
    "입력만",
    "입력으로 주어지지",
    "保证",
    "always exists",
    "always possible",
];
/// A sentence with one of these only says what follows from the constraints.
const DEDUCTIONS: [&str; 5] = ["can be proved", "can be shown", "can prove", "can show", "証明"];
/// A sentence with one of these asks or supposes, and so describes no input, unless it says what is given.
const QUESTIONS: [&str; 13] = [
    "how many",
    "number of",
    "find ",
    "print ",
    "output ",
    "determine ",
    "if ",
    "whether",
    "choose",
    "求め",
    "出力",
    "출력",
    "输出",
];
const COMPARISONS: [&str; 10] = ["<", ">", "≤", "≥", "≦", "≧", "≠", "\\le", "\\ge", "\\ne"];
const GIFTS: [&str; 4] = ["given", "与えられ", "주어", "给"];

/// A property of a value `#`, in each way that a spec may state it, and the words that stories have for it.
struct Property {
    lines: &'static [&'static str],
    words: &'static [&'static str],
    /// A draft with a line that starts so has the property, or one that those words may have meant.
    stated_as: &'static [&'static str],
}

const NO_REPEATS: &[&str] = &["distinct(", "permutation(", "increasing(", "simple(", "tree("];

const ORDER: Property = Property {
    lines: &["sorted(#)", "sorted(-#)"],
    words: &[
        "sorted",
        "increasing",
        "decreasing",
        "ascending",
        "descending",
        "smallest to ",
        "shortest to ",
        "lowest to ",
        "largest to ",
        "highest to ",
        "昇順",
        "降順",
        "単調",
        "정렬",
        "오름차순",
        "내림차순",
        "증가하는",
        "单调",
        "递增",
        "递减",
        "升序",
        "降序",
        "有序",
        "从小到大",
    ],
    stated_as: &["sorted(#", "sorted(-#", "increasing(#", "increasing(-#"],
};
const PERMUTATION: Property = Property {
    lines: &["permutation(#)", "permutation(# + 1)"],
    words: &["permutation", "exactly once", "順列", "순열", "한 번씩", "排列"],
    stated_as: NO_REPEATS,
};
const OTHERS: [Property; 5] = [
    // Which multiple or power is meant is not read, so any value may be one.
    Property {
        lines: &["# == #"],
        words: &[
            "is a power of",
            "is a multiple of",
            "is divisible by",
            "の倍数です",
            "の倍数である",
            "배수이다",
            "거듭제곱이다",
        ],
        stated_as: &["# %"],
    },
    Property {
        lines: &["distinct(#)"],
        words: &["distinct", "different", "unique", "no two", "異なる", "서로 다", "중복", "不同", "不相同"],
        stated_as: NO_REPEATS,
    },
    Property {
        lines: &["# % 2 == 0"],
        words: &[" even ", " even.", " even,", "偶数", "짝수"],
        stated_as: &["# % 2"],
    },
    Property { lines: &["# % 2 != 0"], words: &[" odd", "奇数", "홀수"], stated_as: &["# % 2"] },
    Property {
        lines: &["prime(#)"], words: &["prime", "素数", "소수", "质数"], stated_as: &["prime(#"]
    },
];

/// Each sentence comes with its text in lowercase.
pub struct Story<'a>(Vec<(&'a str, String)>);

impl<'a> Story<'a> {
    pub fn of(paragraphs: impl Iterator<Item = &'a String>) -> Self {
        Self(
            paragraphs.flat_map(|paragraph| sentences(paragraph)).map(|it| (it, it.to_lowercase())).collect(),
        )
    }

    fn saying(&self, words: &[&str]) -> impl Iterator<Item = &(&'a str, String)> {
        self.0.iter().filter(move |(_, text)| has_any(text, words)).take(MOST_CLAUSES)
    }

    /// The first sentence that has one of these words, and may describe the input.
    fn describing(&self, words: &[&str]) -> Option<&'a str> {
        let describes = |text: &str| {
            let place = |words: &[&str]| words.iter().filter_map(|word| text.find(word)).min();
            place(&QUESTIONS).is_none_or(|question| {
                place(words) < Some(question) && (text.is_ascii() || has_any(text, &GIFTS))
            })
        };
        self.saying(words).find(|(_, text)| describes(text)).map(|&(sentence, _)| sentence)
    }

    /// A statement with a list of constraints is trusted to have listed what it does not tell.
    pub fn heed(
        &self,
        draft: &mut Assembly,
        lists_constraints: bool,
        tokens: &mut impl FnMut(&str) -> Vec<Lexeme>,
    ) {
        for (sentence, _) in self.saying(&PROMISES).filter(|(_, text)| !has_any(text, &DEDUCTIONS)) {
            let phrases = Some(sentence)
                .filter(|it| it.len() <= LONGEST_SENTENCE)
                .and_then(|it| phrases::read(draft.layout, tokens(it)));
            let facts = phrases.and_then(|phrases| facts::read(draft.layout, phrases));
            match facts
                .filter(|facts| facts.iter().all(|fact| matches!(fact, Fact::Line(_) | Fact::Graph(_))))
            {
                Some(facts) => draft.add(sentence, facts),
                None => draft.give_up(sentence),
            }
        }
        self.heed_graph(draft);
        self.heed_comparisons(draft, tokens);

        for property in [&ORDER, &PERMUTATION].into_iter().chain(&OTHERS) {
            let Some(sentence) = self.describing(property.words) else { continue };
            let mut names = draft.layout.variables.iter().map(|it| it.name.as_str());
            if !names.clone().any(|name| is_stated(draft, property, name))
                && names.any(|name| is_borne_out(draft, property, name))
            {
                draft.give_up(sentence);
            }
        }
        for list in draft
            .layout
            .variables
            .iter()
            .filter(|it| it.axes.len() == 1 && !lists_constraints)
            .map(|it| &it.name)
        {
            let is_long = draft.objection(&[format!("count({list} == {list}) < 5")]).is_some();
            if is_long && !is_stated(draft, &ORDER, list) && is_borne_out(draft, &ORDER, list) {
                draft.give_up(&format!("whether {list} is in order, as it is in the samples"));
            }
        }
    }

    /// A comparison of the input's own values, such as `A < B`, may be a constraint wherever it stands.
    fn heed_comparisons(&self, draft: &mut Assembly, tokens: &mut impl FnMut(&str) -> Vec<Lexeme>) {
        let layout = draft.layout;
        let names = |stem: &str| layout.takes_subscript(stem);
        for (sentence, text) in self.saying(&COMPARISONS).filter(|(it, _)| it.len() <= LONGEST_SENTENCE) {
            if text.is_ascii() && has_any(text, &QUESTIONS) {
                continue;
            }
            let lexemes = tokens(sentence);
            let mut cursor = Cursor::new(&lexemes, &names);
            while cursor.peek().is_some() {
                let Some(chain) = cursor.chain() else {
                    cursor.advance();
                    continue;
                };
                let facts = facts::read(layout, vec![Phrase::Chain(chain)]).unwrap_or_default();
                let is_new = |line: &String| !draft.lines.iter().any(|known| known.contains(line));
                let is_doubtful = |fact: &Fact| matches!(fact, Fact::Line(line) if is_new(line) && draft.objection(std::slice::from_ref(line)).is_none());
                if facts.iter().any(is_doubtful) {
                    draft.give_up(sentence);
                }
            }
        }
    }

    fn heed_graph(&self, draft: &mut Assembly) {
        let is_directed =
            self.saying(&[" directed", "one-way", "有向", "단방향", " 방향 그래프"]).next().is_some();
        let graph = Graph::find(
            draft.layout,
            &draft.lines.iter().map(String::as_str).collect::<Vec<_>>(),
            is_directed,
        );
        let lines_for = |key| graph.as_ref().and_then(|graph| graph.lines(key));
        let tree = self.saying(&[" tree", "木", "트리", "树"]).next().map(|&(sentence, _)| sentence);
        let told =
            tree.filter(|_| lines_for(Key::Tree).is_some()).map(|sentence| (Key::Tree, sentence.into()));
        for (key, sentence) in std::mem::take(&mut draft.of_graph).into_iter().chain(told) {
            match lines_for(key) {
                Some(lines) => draft.add(&sentence, lines.into_iter().map(Fact::Line).collect()),
                None => draft.give_up(&sentence),
            }
        }
        if draft.lines.iter().any(|line| line.starts_with("tree(")) {
            return;
        }

        // A list of parents need not form a tree, unless each comes before its child.
        let is_of_vertices = |line: &String| line.contains('<') && line.to_lowercase().ends_with(" n");
        let has_lists = draft.layout.variables.iter().any(|it| !it.axes.is_empty());
        if let Some(sentence) = tree.filter(|_| has_lists && draft.lines.iter().any(is_of_vertices)) {
            draft.give_up(sentence);
        }
        for (key, sentence) in [
            (Key::Tree, Some("whether the edges form a tree, as those of the samples do")),
            (
                Key::Connected,
                self.describing(&[
                    "connected graph",
                    "connected undirected",
                    "is connected",
                    "reachable from any",
                    "between any two",
                    "連結",
                    "연결 그래프",
                    "连通",
                ]),
            ),
            (Key::Simple, self.describing(&["simple", "self-loop", "multiple edges", "単純", "重边"])),
        ] {
            if let (Some(lines), Some(sentence)) = (lines_for(key), sentence)
                && !lines.iter().all(|line| draft.lines.contains(line))
                && draft.objection(&lines).is_none()
            {
                draft.give_up(sentence);
            }
        }
    }
}

fn is_borne_out(draft: &Assembly, property: &Property, name: &str) -> bool {
    property.lines.iter().any(|line| draft.objection(&[line.replace('#', name)]).is_none())
}

fn is_stated(draft: &Assembly, property: &Property, name: &str) -> bool {
    property
        .stated_as
        .iter()
        .any(|start| draft.lines.iter().any(|line| line.starts_with(&start.replace('#', name))))
}
