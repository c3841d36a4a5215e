//! The syntax of what follows `is`.

use super::scanner::Scanner;
use super::syntax::{Node, Type};
use crate::input::spec::error::Fault;
use crate::input::spec::pattern::{CharSet, Pattern, Piece};

const MOST_DECIMALS: u32 = 15;
const MOST_PIECES: usize = 4000;

impl Scanner<'_> {
    pub fn type_of_value(&mut self) -> Result<Type, Fault> {
        let (place, mut ahead) = (self.place(), self.clone());
        let word = ahead.next_word();
        ahead.eat(word);
        if word == "decimal" && ahead.eat("(") {
            *self = ahead;
            return self.decimal();
        }
        // Bare words would be read as the only text that the value may be, which is hardly meant.
        if !word.is_empty() && (ahead.is_at_end() || !ahead.next_word().is_empty()) {
            let remedy = match word {
                "integer" | "int" if ahead.is_at_end() => {
                    *self = ahead;
                    return Ok(Type::Integer);
                }
                "decimal" | "real" | "float" | "double" => {
                    "say how many digits follow the point, as in `decimal(0..6)`"
                }
                "even" | "odd" => "write `n % 2 == 0` or `n % 2 == 1`",
                "prime" | "distinct" | "sorted" | "increasing" | "permutation" => {
                    &format!("write `{word}(a)`")
                }
                _ => "write a pattern such as `[a-z]{1,50}`, or quoted words such as `\"yes\" | \"no\"`",
            };
            return Err(place.fault(format!("`{word}` is no type; {remedy}")));
        }

        let mut alternatives = Vec::new();
        while alternatives.is_empty() || self.eat("|") {
            alternatives.push(self.pieces()?);
        }
        if alternatives.iter().map(Vec::len).sum::<usize>() > MOST_PIECES {
            return Err(place.fault(format!("a pattern may have {MOST_PIECES} parts")));
        }
        Ok(Type::Word(Pattern(alternatives)))
    }

    fn decimal(&mut self) -> Result<Type, Fault> {
        let place = self.place();
        let least = self.digits().parse().ok();
        let most = if self.eat("..") { self.digits().parse().ok() } else { least };
        let (Some(least_digits), Some(most_digits @ ..=MOST_DECIMALS), true) = (least, most, least <= most)
        else {
            let cause = format!("write `decimal(2)` or `decimal(0..6)`, with at most {MOST_DECIMALS} digits");
            return Err(place.fault(cause));
        };
        self.expect(")")?;
        Ok(Type::Decimal { least_digits, most_digits })
    }

    fn pieces(&mut self) -> Result<Vec<Piece<Node>>, Fault> {
        let (mut pieces, place) = (Vec::new(), self.place());
        let once = |set| Piece { set, least: Node::number(1, place), most: Some(Node::number(1, place)) };
        let start = self.offset;
        while !self.raw().is_empty()
            && !self.raw().starts_with(|c: char| c.is_whitespace() || c == '|' || c == '#')
        {
            let place = self.place();
            let sets = if let Some(text) = self.quoted()? {
                text.bytes().map(|byte| CharSet::from_iter([byte])).collect()
            } else if self.eat("[") {
                vec![self.class()?]
            } else if self.raw().starts_with(['.', '(', ')', '^', '$', '*', '+', '?', '{', '}', ']', ',']) {
                let remedy = "quote it if the word has this character, and put `|` between words";
                return Err(place
                    .fault(format!("a pattern has only characters, [classes] and their counts; {remedy}")));
            } else {
                vec![self.character()?]
            };
            pieces.extend(sets.iter().copied().map(once));
            if let Some((least, most)) = self.quantifier()? {
                let (Some(last), 1) = (pieces.last_mut(), sets.len()) else {
                    return Err(place.fault("only one character or one [class] can have a count"));
                };
                (last.least, last.most) = (least, most);
            }
        }
        if self.offset == start {
            Err(self.unexpected("a pattern such as `[a-z]{1,50}`"))
        } else {
            Ok(pieces)
        }
    }

    fn quantifier(&mut self) -> Result<Option<(Node, Option<Node>)>, Fault> {
        let place = self.clone().place();
        let number = |value| Node::number(value, place);
        Ok(Some(match self.next_character_if(|c| "?*+{".contains(c)) {
            None => return Ok(None),
            Some('?') => (number(0), Some(number(1))),
            Some('*') => (number(0), None),
            Some('+') => (number(1), None),
            Some(_) => {
                self.brackets += 1;
                let least = self.sum()?;
                let most = if self.eat_any(&[",", ".."]) {
                    (!self.rest().starts_with('}')).then(|| self.sum()).transpose()?
                } else {
                    Some(least.clone())
                };
                self.brackets -= 1;
                self.expect("}")?;
                (least, most)
            }
        }))
    }

    fn character(&mut self) -> Result<CharSet, Fault> {
        let place = self.clone().place();
        let is_escaped = self.next_character_if(|c| c == '\\').is_some();
        match self.next_character_if(|c| c == ' ' || c.is_ascii_graphic()) {
            Some('d') if is_escaped => Ok((b'0'..=b'9').collect()),
            Some(c) if is_escaped && c.is_ascii_alphanumeric() => {
                Err(place
                    .fault(format!("`\\{c}` means nothing here; list the characters, as in `[a-zA-Z0-9_]`")))
            }
            Some(c) => Ok(CharSet::from_iter([c as u8])),
            None if self.raw().is_empty() => Err(self.unexpected("`]`")),
            None => Err(place.fault("only a quoted word may have characters beyond printable ASCII")),
        }
    }

    /// This starts after the `[`.
    fn class(&mut self) -> Result<CharSet, Fault> {
        let place = self.clone().place();
        let inside = self.raw().split(']').next().unwrap_or_default();
        let is_list = |parting| {
            inside.split(parting).count() > 1
                && inside.split(parting).all(|it: &str| it.len() == 1 && it != "\\")
        };
        if let Some(parting) = ["|", ",", ", ", " | "].into_iter().find(|&parting| is_list(parting)) {
            let cause = format!(
                "a class lists its characters with nothing between, as in `[LR]`; if a word may have a `{}`, put that first",
                parting.trim()
            );
            return Err(place.fault(cause));
        }
        let is_negated = self.next_character_if(|c| c == '^').is_some();
        let mut set = CharSet::default();
        while self.next_character_if(|c| c == ']').is_none() {
            let first = self.character()?;
            set = set.or(first);
            if !self.raw().starts_with("-]") && self.next_character_if(|c| c == '-').is_some() {
                let (low, high) =
                    (first.bytes().last().unwrap_or(0), self.character()?.bytes().next().unwrap_or(0));
                if low > high {
                    return Err(
                        place.fault("a range in this class runs backwards; for a `-` itself, put it last")
                    );
                }
                set = set.or((low..=high).collect());
            }
        }
        if is_negated {
            set = CharSet::from_iter(b' '..=b'~').without(set);
        }
        if set.is_empty() { Err(place.fault("this class has no character")) } else { Ok(set) }
    }
}
