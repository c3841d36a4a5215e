//! Comparing the ways in which one person's name or id is written.

use std::collections::HashSet;

use unicode_normalization::UnicodeNormalization;

use crate::grading::names::{joined, words};
use crate::text::is_within_one_typo;

/// In a shorter name, one other letter makes another name.
const SHORTEST_WITH_TYPO: usize = 5;

/// Reduces an id to what a person cannot fail to copy. All its signs count, since `a.lee` is not `alee`.
pub fn exact(id: &str) -> String {
    let id: String = id.to_lowercase().replace('_', " ").nfc().collect();
    id.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// Reduces a name to its letters and numbers.
pub fn loose(name: &str) -> String {
    joined(&words(name))
}

/// `Ann Marie Lee` may come as `Lee, Ann Marie`, or as Canvas's `leeannmarie`.
pub fn spellings(name: &str) -> HashSet<String> {
    let mut parts = words(name);
    let mut spellings = HashSet::new();
    for _ in 0..parts.len().min(10) {
        spellings.insert(joined(&parts));
        parts.rotate_left(1);
    }
    spellings
}

/// Lists the words of the roster's name that a hand-in's name has too.
pub fn shared_words(given: &str, enrolled: &str) -> HashSet<String> {
    let (given_words, given) = (words(given), loose(given));
    // Canvas runs the words together.
    let is_one_word = given_words.len() == 1;
    let is_given = |word: &String| {
        given_words.contains(word) || (is_one_word && word.len() > 2 && given.contains(word.as_str()))
    };
    words(enrolled).into_iter().filter(is_given).collect()
}

/// Whether a hand-in's name is the roster's and no more, but perhaps for a typo.
pub fn is_spelling(given: &str, enrolled: &str) -> bool {
    let given = loose(given);
    let is_near = |spelling: &String| {
        given.chars().count() >= SHORTEST_WITH_TYPO && is_within_one_typo(&given, spelling)
    };
    // In a quiz, Canvas drops each letter that is not ASCII.
    let in_ascii: String = enrolled.nfc().filter(char::is_ascii).collect();
    spellings(enrolled).iter().any(|spelling| *spelling == given || is_near(spelling))
        || spellings(&in_ascii).contains(&given)
}

/// Whether a hand-in's name is much like the roster's: it has two of its words, or differs by a typo.
pub fn resembles(given: &str, enrolled: &str) -> bool {
    shared_words(given, enrolled).len() >= 2 || is_spelling(given, enrolled)
}
