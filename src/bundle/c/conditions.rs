//! Follows `#if` and its kin, as far as that can be done without a compiler.

use std::collections::HashSet;

use crate::config::site::ONLINE_JUDGE;
use crate::syntax::c::{Directive, first_word, is_compilers_macro};

/// One `#if`, and the branch of it that is being read.
struct Branch {
    /// No other branch has this number. An include guard has none, since it holds the first time.
    number: Option<usize>,
    /// Whether the site takes it, if that can be guessed.
    is_taken: Option<bool>,
    follows_taken: bool,
}

#[derive(Default)]
pub struct Conditions {
    open: Vec<Branch>,
    branches: usize,
    /// The user's files have defined these names so far, in branches that are not dead.
    defined: HashSet<String>,
    pub undefined: HashSet<String>,
}

impl Conditions {
    pub fn new(defined_by_site: &[String]) -> Self {
        Self { defined: defined_by_site.iter().cloned().collect(), ..Self::default() }
    }

    /// Returns the branches around this place. Whatever was read in a prefix of them has been read for certain.
    pub fn path(&self) -> Vec<usize> {
        self.open.iter().filter_map(|branch| branch.number).collect()
    }

    /// Whether the site seems to pass over this place. It is a guess, as a system header may define any name.
    pub fn seems_dead(&self) -> bool {
        self.open.iter().any(|branch| branch.is_taken == Some(false))
    }

    pub fn open_guard(&mut self, name: &str) {
        // Two headers may have the same guard, and then only the first counts.
        let number = self.defined.contains(name).then(|| self.next_number());
        self.open.push(Branch { number, is_taken: None, follows_taken: false });
    }

    fn next_number(&mut self) -> usize {
        self.branches += 1;
        self.branches
    }

    /// `is_own` tells whether `__has_include` asks for a header that the site lacks.
    pub fn follow(&mut self, directive: &Directive, is_own: impl Fn(&str) -> bool) {
        let Directive { name, rest } = directive;
        let holds = match name.trim_start_matches("el") {
            "if" => self.guess(rest, is_own),
            "ifdef" => self.is_defined(rest),
            "ifndef" => self.is_defined(rest).map(|is_defined| !is_defined),
            _ => Some(true),
        };
        match name.as_str() {
            "if" | "ifdef" | "ifndef" => {
                let number = Some(self.next_number());
                self.open.push(Branch { number, is_taken: holds, follows_taken: false });
            }
            "else" | "elif" | "elifdef" | "elifndef" => {
                let number = Some(self.next_number());
                if let Some(branch) = self.open.last_mut() {
                    let follows_taken = branch.follows_taken || branch.is_taken == Some(true);
                    let is_taken = if follows_taken { Some(false) } else { holds };
                    *branch = Branch { number, is_taken, follows_taken };
                }
            }
            "endif" => {
                self.open.pop();
            }
            "define" if !self.seems_dead() => {
                self.defined.insert(first_word(rest).into());
            }
            "undef" => {
                self.undefined.insert(first_word(rest).into());
            }
            _ => {}
        }
    }

    fn is_defined(&self, name: &str) -> Option<bool> {
        if name == ONLINE_JUDGE && self.defined.contains(name) {
            return (!self.undefined.contains(name)).then_some(true);
        }
        let is_unknown = is_compilers_macro(name) || first_word(name) != name || self.defined.contains(name);
        (!is_unknown).then_some(false)
    }

    /// Understands one term, or several joined by `&&`.
    fn guess(&self, condition: &str, is_own: impl Fn(&str) -> bool) -> Option<bool> {
        if condition.contains(['|', '?', '=']) {
            return None;
        }
        let mut all = Some(true);
        for term in condition.split("&&").map(str::trim) {
            let positive = term.strip_prefix('!').unwrap_or(term).trim();
            let holds = if let Some(operand) = positive.strip_prefix("defined") {
                self.is_defined(without_parentheses(operand))
            } else if let Some(operand) = positive.strip_prefix("__has_include") {
                is_own(without_parentheses(operand)).then_some(false)
            } else if let Ok(number) = positive.parse::<u64>() {
                Some(number != 0)
            } else {
                self.is_defined(positive)
            };
            match holds.map(|holds| holds != term.starts_with('!')) {
                Some(false) => return Some(false),
                Some(true) => {}
                None => all = None,
            }
        }
        all
    }
}

fn without_parentheses(operand: &str) -> &str {
    let operand = operand.trim();
    operand.strip_prefix('(').and_then(|inner| inner.strip_suffix(')')).unwrap_or(operand).trim()
}
