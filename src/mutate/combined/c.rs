//! Divides a C or C++ source into regions, and spells the choice among their copies.
//!
//! The stack of a combined program is not that of a plain build. So a statement is fixed if a mistake in it could read
//! what happens to lie there: if it uses a local array, or gives a local variable its first value.

use std::collections::HashSet;
use std::ops::Range;

use super::{DEPTH_LIMIT, Region, Role, Spelling};
use crate::mutate::{Syntax, type_brackets};
use crate::syntax::{Code, TokenKind};

/// It includes no header, since that could change what the solution's names and macros mean. The choice is read before
/// any constructor runs. Its start value keeps it away from the global arrays, whose bounds a mutant may overrun.
pub const PRELUDE: &str = r#"
#define JUDGE_QUOTED(text) #text
#define JUDGE_SYMBOL(prefix, name) JUDGE_QUOTED(prefix) name
extern char *judge_getenv(const char *) __asm__(JUDGE_SYMBOL(__USER_LABEL_PREFIX__, "getenv"));
static unsigned judge_mutant = ~0u;
__attribute__((constructor(101))) static void judge_read_choice(void) {
    const char *digit = judge_getenv("VARIABLE");
    for (judge_mutant = 0; digit && *digit; digit++) judge_mutant = judge_mutant * 10 + (unsigned)(*digit - '0');
}
"#;

const JUMPS: [&str; 6] = ["return", "break", "continue", "goto", "throw", "delete"];
/// In a declaration with one of these, the value may decide the type, or be a constant or a variable to refer to.
const BINDING: [&str; 7] = ["auto", "const", "constexpr", "static", "&", "&&", "decltype"];

pub fn spelling(role: Role) -> Spelling {
    let [opening, before_copy, after_copy, before_original, closing] = match role {
        Role::Condition => ["(", "judge_mutant == NUMBER ? !!(", ") :", "!!(", "))"],
        Role::Value => ["(", "judge_mutant == NUMBER ? (", ") :", "(", "))"],
        _ => ["{", "if (judge_mutant == NUMBER) { ", " } else", "{ ", " } }"],
    };
    Spelling { opening, before_copy, after_copy, before_original, closing }
}

/// A header can be precompiled only if nothing comes before it.
pub fn place_of_prelude(code: &Code) -> usize {
    let line_end = code.first_of(0, &["\n"]).filter(|_| code.follows(0, &["#", "include"]));
    line_end.map_or(0, |at| code.tokens[at].start)
}

pub fn regions(code: &Code) -> Vec<Region> {
    let mut divider = Divider {
        code,
        is_type_bracket: type_brackets(&code.tokens, Syntax::C),
        macros: code.places_of(&["#", "define"]).map(|at| code.at(at + 2)).collect(),
        locals: Vec::new(),
        depth: 0,
        regions: Vec::new(),
    };
    divider.functions(0..code.tokens.len());
    divider.regions
}

/// A local variable that starts with whatever lies on the stack, or lets a mutant reach that.
#[derive(Clone, Copy, PartialEq)]
enum Local<'a> {
    Array(&'a str),
    Unset(&'a str),
}

struct Divider<'a> {
    code: &'a Code<'a>,
    is_type_bracket: Vec<bool>,
    macros: HashSet<&'a str>,
    locals: Vec<Local<'a>>,
    depth: usize,
    regions: Vec<Region>,
}

impl Divider<'_> {
    /// Divides the bodies of the functions and lambdas in a range. The compiler itself runs what is `constexpr`.
    fn functions(&mut self, tokens: Range<usize>) {
        let (code, mut at) = (self.code, tokens.start);
        let (mut has_parameters, mut is_constant) = (false, false);
        while at < tokens.end {
            let text = code.at(at);
            let is_body = text == "{"
                && (has_parameters || code.before(at) == "]")
                && (at..self.code.past(at)).any(|inner| code.at(inner) == ";");
            if is_body && !is_constant {
                self.block(at);
            }
            let goes_on = !["{", "}", ";", "#"].contains(&text);
            has_parameters = goes_on && (has_parameters || text == ")");
            is_constant = goes_on && (is_constant || ["constexpr", "consteval"].contains(&text));
            at = match text {
                "#" => self.end_of_directive(at),
                _ if is_body => self.code.past(at),
                _ => at + 1,
            };
        }
    }

    fn end_of_directive(&self, start: usize) -> usize {
        let count = self.code.tokens.len();
        (start..count).find(|&at| self.code.at(at) == "\n").map_or(count, |at| at + 1)
    }

    fn block(&mut self, opening: usize) {
        let (mut at, closing, known) = (opening + 1, self.code.past(opening) - 1, self.locals.len());
        while at < closing {
            at = self.statement(at..closing, closing);
        }
        self.locals.truncate(known);
    }

    /// Divides the first statement in a range, and returns its end. What it declares is known up to `scope_end`.
    fn statement(&mut self, tokens: Range<usize>, scope_end: usize) -> usize {
        let (code, start) = (self.code, tokens.start);
        if tokens.is_empty() || self.depth >= DEPTH_LIMIT {
            return tokens.end;
        }
        let is_label = ["case", "default"].contains(&code.at(start)) || code.at(start + 1) == ":";
        if is_label {
            return (self.code.find_on_level(tokens.clone(), &[":"]) + 1).min(tokens.end);
        }

        self.depth += 1;
        let (mut parts, mut declares) = (Vec::new(), false);
        let brackets = start + 1 + usize::from(code.at(start + 1) == "constexpr");
        let body = self.code.past(brackets);
        // A macro such as `rep(i, n)` governs a statement just as `for` does.
        let governs = ["if", "while", "for"].contains(&code.at(start))
            || (code.at(brackets) == "(" && (code.at(body) == "{" || code.word(body).is_some()));
        let end = match code.at(start) {
            "#" => self.end_of_directive(start),
            "{" => {
                self.block(start);
                self.code.past(start)
            }
            "do" | "try" => {
                let end = self.statement(start + 1..tokens.end, start);
                if code.at(start) == "do" { self.code.past(end + 1) + 1 } else { end }
            }
            keyword if governs && !JUMPS.contains(&keyword) => {
                if brackets == start + 1 {
                    parts = self.parts_of_head(keyword, brackets + 1..body - 1);
                }
                let end = self.statement(body..tokens.end, start);
                let has_else = keyword == "if" && code.at(end) == "else";
                if has_else { self.statement(end + 1..tokens.end, start) } else { end }
            }
            first => {
                let semicolon = self.code.find_on_level(tokens.clone(), &[";"]);
                declares = self.is_declaration(start) || self.macros.contains(first);
                if self.is_declaration(start) {
                    parts = self.start_values(start..semicolon);
                }
                self.functions(start..semicolon);
                semicolon + 1
            }
        };
        self.depth -= 1;

        // A name that is declared in a copy is known only there, so the rest of its scope goes with it.
        let end = end.min(tokens.end);
        let whole = start..if declares { scope_end.max(end) } else { end };
        if self.depends_on_stack(start..end) || whole.clone().any(|at| code.at(at) == "#") {
            self.regions.extend(Region::of(code, start..end, Role::Fixed));
        } else {
            self.regions.extend(Region::of(code, whole, Role::Statements));
        }
        if !self.depends_on_stack(start..end) {
            self.regions.extend(parts);
        }
        end
    }

    fn depends_on_stack(&self, mut tokens: Range<usize>) -> bool {
        let code = self.code;
        tokens.any(|at| {
            self.locals.contains(&Local::Array(code.at(at)))
                || (code.at(at + 1) == "=" && self.locals.contains(&Local::Unset(code.at(at))))
        })
    }

    /// Returns the regions within the brackets that follow `keyword`.
    fn parts_of_head(&mut self, keyword: &str, head: Range<usize>) -> Vec<Region> {
        let first_end = self.code.find_on_level(head.clone(), &[";"]);
        let (mut parts, mut condition) = (Vec::new(), head.clone());
        if first_end < head.end {
            if self.is_declaration(head.start) {
                parts = self.start_values(head.start..first_end);
            }
            condition = first_end + 1..self.code.find_on_level(first_end + 1..head.end, &[";"]);
        }
        let has_condition = ["if", "while"].contains(&keyword) || (keyword == "for" && first_end < head.end);
        let declares = self.is_declaration(condition.start)
            && self.code.find_on_level(condition.clone(), &["="]) < condition.end;
        if has_condition && !declares {
            parts.extend(Region::of(self.code, condition, Role::Condition));
        }
        parts
    }

    fn is_declaration(&self, start: usize) -> bool {
        let code = self.code;
        let name_end = (start + 1..).step_by(2).find(|&at| code.at(at) != "::").unwrap_or(start);
        let follows_type =
            code.word(name_end).is_some() || ["<", "*", "&", "&&"].contains(&code.at(name_end));
        let first = code.word(start).filter(|word| !JUMPS.contains(word));
        first.is_some_and(|word| word == "auto" || follows_type)
    }

    /// Returns the regions of the values that a declaration gives, and notes its local variables.
    fn start_values(&mut self, tokens: Range<usize>) -> Vec<Region> {
        let (code, mut values, mut is_bound) = (self.code, Vec::new(), false);
        for declarator in self.between_commas(tokens) {
            let sign = self.code.find_on_level(declarator.clone(), &["=", "(", "[", "{"]);
            is_bound |= (declarator.start..sign).any(|at| BINDING.contains(&code.at(at)));
            let name = code.before(sign);
            match code.at(sign) {
                "=" => values.extend((!is_bound).then_some(sign + 1..declarator.end)),
                "(" if !is_bound => values.extend(self.between_commas(sign + 1..self.code.past(sign) - 1)),
                "[" if code.kind(sign - 1) == Some(TokenKind::Word) && name != "auto" => {
                    self.locals.push(Local::Array(name));
                }
                "," | ";" if !self.is_read(name, sign) => self.locals.push(Local::Unset(name)),
                _ => {}
            }
        }
        values.retain(|value| !["{", "["].contains(&code.at(value.start)));
        values.into_iter().filter_map(|value| Region::of(code, value, Role::Value)).collect()
    }

    /// Whether the next use of a variable reads it from the input.
    fn is_read(&self, name: &str, from: usize) -> bool {
        let next = (from..self.code.tokens.len()).find(|&at| self.code.at(at) == name);
        next.is_some_and(|at| [">>", "&"].contains(&self.code.before(at)))
    }

    /// Splits a range at its commas, except for those between the arguments of a template.
    fn between_commas(&self, tokens: Range<usize>) -> Vec<Range<usize>> {
        let (mut pieces, mut start, mut depth) = (Vec::new(), tokens.start, 0);
        for at in self.code.level(tokens.start).take_while(|&at| at < tokens.end) {
            match self.code.at(at) {
                "<" if self.is_type_bracket[at] => depth += 1,
                sign @ (">" | ">>") if self.is_type_bracket[at] => depth -= sign.len() as isize,
                "," if depth <= 0 => {
                    pieces.push(start..at);
                    start = at + 1;
                }
                _ => {}
            }
        }
        pieces.push(start..tokens.end);
        pieces
    }
}
