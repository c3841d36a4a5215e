//! Drafting an `input.spec` from what a statement says.
//!
//! [`tokens`] and [`terms`] read its formulas. The lines of the input come from a drawing of them, in [`pieces`], or from
//! sentences, in [`prose`]; either gives a [`layout`]. Each constraint is cut into [`phrases`], which give [`facts`].
//! [`assembly`] keeps the facts that the samples bear out, and [`story`] looks for more.
//! All else is written down as not understood, because a draft that
//! lacks a condition would accuse right solutions.

mod assembly;
mod facts;
mod formula;
mod graph;
mod layout;
mod lexicon;
mod outline;
mod phrases;
mod pieces;
mod prose;
mod relations;
mod story;
mod terms;
#[cfg(test)]
mod tests;
mod tokens;

use assembly::Assembly;
use layout::Layout;
use story::Story;
pub use tokens::sentences;
use tokens::{Lexeme, Token, tokens};

/// No longer sentence is read, in bytes, and no more constraints.
const LONGEST_SENTENCE: usize = 1500;
const MOST_CLAUSES: usize = 200;

/// Any of these may state a condition, where other words only describe.
const CONDITION_WORDS: [&str; 39] = [
    "distinct",
    "different",
    "unique",
    "permutation",
    "sorted",
    "ascending",
    "descending",
    "increasing",
    "decreasing",
    "even",
    "odd",
    "prime",
    "guaranteed",
    "connected",
    "no",
    "not",
    "least",
    "most",
    "if",
    "either",
    "or",
    "real",
    "valid",
    "divisible",
    "binary",
    "must",
    "always",
    "never",
    "consisting",
    "positive",
    "negative",
    "ormore",
    "orless",
    "exceed",
    "exactly",
    "lowercase",
    "uppercase",
    "decimal",
    "less",
];

/// The parts of a statement that bear on its input.
#[derive(Default)]
pub struct Wording {
    /// The description of the input.
    pub input: Vec<Passage>,
    pub constraints: Vec<String>,
    /// The other paragraphs, which may promise more.
    pub elsewhere: Vec<String>,
    /// The text was copied in a way that turns 10^5 into 105.
    pub has_lost_powers: bool,
}

pub struct Passage {
    pub text: String,
    pub is_verbatim: bool,
}

/// A sentence, or a part of one.
#[derive(Clone)]
struct Clause {
    /// The whole sentence, as the statement has it.
    text: String,
    lexemes: Vec<Lexeme>,
}

/// An input that the draft must accept.
pub struct Example {
    pub name: String,
    pub input: Vec<u8>,
}

/// Returns the text of a spec, or nothing if the lines of the input cannot be made out.
pub fn draft(wording: &Wording, examples: &[Example]) -> Option<String> {
    let mut notes = Vec::new();
    // Every sentence is read through this, so that a number means the same wherever it stands.
    let mut lexemes_of = |text: &str| {
        // What is too long to read gets a word that nobody knows.
        let mut lexemes =
            if text.len() > LONGEST_SENTENCE { vec![Lexeme::word("<long>")] } else { tokens(text) };
        if wording.has_lost_powers {
            restore_powers(&mut lexemes, &mut notes);
        }
        lexemes
    };
    let mut clauses_of = |paragraph: &str| -> Vec<Clause> {
        let clause = |text: &str| Clause { text: text.into(), lexemes: lexemes_of(text) };
        sentences(paragraph).take(MOST_CLAUSES + 1).map(clause).collect()
    };

    let (drawings, prose) = drawings_and_prose(&wording.input);
    let prose: Vec<_> = prose.iter().take(MOST_CLAUSES + 1).flat_map(|text| clauses_of(text)).collect();
    let is_drawn = !drawings.is_empty();
    let (pieces, mut clauses) =
        if is_drawn { (pieces::of_blocks(&drawings)?, prose) } else { prose::read(prose)? };
    let layout = Layout::new(pieces)?;
    clauses.extend(wording.constraints.iter().take(MOST_CLAUSES + 1).flat_map(|text| clauses_of(text)));
    if clauses.len() > MOST_CLAUSES {
        return None;
    }
    clauses.retain(|clause| !is_for_some_tests(clause));

    let mut assembly = Assembly::new(&layout, examples, clauses);
    let described = wording.input.iter().filter(|passage| !passage.is_verbatim).map(|passage| &passage.text);
    Story::of(wording.elsewhere.iter().chain(described)).heed(&mut assembly, is_drawn, &mut lexemes_of);
    notes.dedup();
    assembly.text(&notes)
}

/// AtCoder draws the input below a sentence that announces its format. Copying loses the frame around that drawing.
fn drawings_and_prose(input: &[Passage]) -> (Vec<String>, Vec<&str>) {
    let (mut drawings, mut prose, mut is_announced, mut is_open) =
        (Vec::<String>::new(), Vec::new(), false, false);
    for Passage { text, is_verbatim } in input.iter().take(MOST_CLAUSES) {
        let lexemes = tokens(text.get(..text.floor_char_boundary(LONGEST_SENTENCE)).unwrap_or_default());
        let is_prose =
            |token: &Token| token.is_any(&["is", "the", "of", "are", "and"]) || token.is_comparison();
        let has_prose = lexemes.iter().any(|lexeme| is_prose(&lexeme.token));
        let says_format = lexemes.iter().any(|lexeme| lexeme.token.is_any(&["format", "formats", "form"]));
        if text.len() > LONGEST_SENTENCE {
            prose.push(text.as_str());
        } else if *is_verbatim {
            drawings.push(text.clone());
            is_announced = false;
        } else if is_announced && !has_prose && !says_format {
            if !std::mem::replace(&mut is_open, true) {
                drawings.push(String::new());
            }
            drawings.last_mut().into_iter().for_each(|drawing| drawing.extend([text, "\n"]));
        } else {
            let only_announces = says_format
                && !lexemes
                    .iter()
                    .any(|lexeme| lexeme.token.is_comparison() || lexeme.token.is_any(&["line", "if"]));
            (is_announced, is_open) = (says_format, false);
            prose.extend((!only_announces).then_some(text.as_str()));
        }
    }
    (drawings, prose)
}

/// Luogu says what holds for 30% of the tests, and that narrows no other.
fn is_for_some_tests(clause: &Clause) -> bool {
    let is_share = |pair: &[Lexeme]| {
        matches!(&pair[0].token, Token::Number(share) if share != "100") && pair[1].token.is("%")
    };
    let is_of_all = |lexeme: &Lexeme| lexeme.token == Token::Number("100".into());
    clause.text.contains("数据")
        && clause.lexemes.windows(2).any(is_share)
        && !clause.lexemes.iter().any(is_of_all)
}

/// No statement has a bound of 105 or 1018, so those are powers of ten. A 231 may be either, and so is left unread.
fn restore_powers(lexemes: &mut Vec<Lexeme>, notes: &mut Vec<String>) {
    for at in (0..lexemes.len()).rev() {
        let Token::Number(digits) = lexemes[at].token.clone() else { continue };
        match digits.parse() {
            Ok(103..=109 | 1010..=1018) => {
                lexemes.splice(at..=at, tokens(&format!("10^{{{}}}", &digits[2..])));
                notes.push(
                    "Copying has lost the superscripts, so a bound such as 105 is read as 10^5.".into(),
                );
            }
            Ok(102 | 215..=219 | 221..=232 | 260..=264) => lexemes[at] = Lexeme::word("<power>"),
            _ => {}
        }
    }
}
