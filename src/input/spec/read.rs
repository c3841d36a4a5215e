//! From the text of an input to its values. Only the layout is checked here, and that to the byte.

use super::expr::VariableId;
use super::values::Values;
use super::{Kind, Part, Repeat, Spec};
use crate::text::{clip, counted, visible};
use crate::units::{GIB, show_size};

/// Handles of texts have no room for more.
const MOST_BYTES: u64 = 2 * GIB - 1;
/// A repeat whose rows are all empty may have this many more rows than the input has bytes.
const SPARE_ROWS: usize = 1 << 20;
const SHOWN_COLUMNS: usize = 30;

/// Where and how an input leaves the layout.
pub struct Misfit {
    pub offset: usize,
    pub cause: String,
    /// The value that was to be read there.
    pub variable: Option<VariableId>,
}

pub struct Reader<'a, 'i> {
    pub values: Values<'a>,
    input: &'i [u8],
    offset: usize,
    is_in_line: bool,
    is_line_empty: bool,
    rows_left: usize,
    /// Reading stops with a misfit at this variable's value in this row.
    sought: Option<(VariableId, usize)>,
    /// The offset after each test case.
    case_ends: Vec<usize>,
    case_level: Option<usize>,
}

pub fn quoted(text: &[u8]) -> String {
    format!("`{}`", clip(&visible(&text[..text.len().min(4 * SHOWN_COLUMNS)]), SHOWN_COLUMNS))
}

impl Spec {
    /// For an input that is a count and then that many cases, how many lines come after the count up to the end
    /// of each case. The list starts with 0.
    pub fn case_cuts(&self, input: &[u8]) -> Option<Vec<usize>> {
        let mut reader = Reader { case_level: Some(self.cases()?.level), ..Reader::new(self, input) };
        reader.read().ok()?;
        let (mut cuts, mut start) = (vec![0], memchr::memchr(b'\n', input)? + 1);
        for end in reader.case_ends {
            cuts.push(cuts[cuts.len() - 1] + memchr::memchr_iter(b'\n', &input[start..end]).count());
            start = end;
        }
        Some(cuts)
    }
}

impl<'a, 'i> Reader<'a, 'i> {
    pub fn new(spec: &'a Spec, input: &'i [u8]) -> Self {
        Self {
            values: Values::new(spec),
            input,
            offset: 0,
            is_in_line: false,
            is_line_empty: true,
            rows_left: (input.len() + SPARE_ROWS).saturating_mul(2).min(u32::MAX as usize),
            sought: None,
            case_ends: Vec::new(),
            case_level: None,
        }
    }

    pub fn read(&mut self) -> Result<(), Misfit> {
        if self.input.len() as u64 > MOST_BYTES {
            return Err(self.misfit(format!("the input is over {}", show_size(MOST_BYTES + 1))));
        }
        self.parts(&self.values.spec.layout)?;
        match self.rest() {
            [] => Ok(()),
            _ => Err(self.misfit(format!("the input should end here, but has {}", self.what_comes()))),
        }
    }

    /// Where a variable has its value in a row. Offsets are not kept, so the input is read again.
    pub fn offset_of(spec: &'a Spec, input: &'i [u8], variable: VariableId, row: usize) -> usize {
        let variable = match spec.variables[variable].kind {
            Kind::Length { word } | Kind::Tally { word, .. } => word,
            _ => variable,
        };
        let mut reader = Self { sought: Some((variable, row)), ..Self::new(spec, input) };
        reader.read().err().map_or(0, |misfit| misfit.offset)
    }

    fn rest(&self) -> &'i [u8] {
        &self.input[self.offset..]
    }

    fn misfit(&self, cause: String) -> Misfit {
        Misfit { offset: self.offset, cause, variable: None }
    }

    fn next_token(&self, has_spaces: bool) -> &'i [u8] {
        let rest = self.rest();
        &rest[..rest
            .iter()
            .position(|&byte| byte == b'\n' || (byte == b' ' && !has_spaces))
            .unwrap_or(rest.len())]
    }

    fn what_comes(&self) -> String {
        match self.rest() {
            [] => "the end of the input".into(),
            [b'\n', ..] if self.is_line_empty => "an empty line".into(),
            [b'\n', ..] => "the end of the line".into(),
            [b' ', ..] => "a space too many".into(),
            _ => quoted(self.next_token(false)),
        }
    }

    fn expected(&self, what: &str) -> Misfit {
        self.misfit(format!("expected {what}, but found {}", self.what_comes()))
    }

    fn parts(&mut self, parts: &'a [Part]) -> Result<(), Misfit> {
        for part in parts {
            match part {
                Part::Literal(token) => self.literal(token)?,
                Part::Value(variable) => {
                    self.value(*variable).map_err(|misfit| Misfit { variable: Some(*variable), ..misfit })?;
                }
                Part::Line(fields) => {
                    self.is_in_line = true;
                    self.parts(fields)?;
                    self.end_line()?;
                }
                Part::Repeat(repeat) => match repeat.counter {
                    Some(counter) => self.open_ended(repeat, counter)?,
                    None => self.counted(repeat)?,
                },
                Part::OneOf { choice, branches } => {
                    self.stop_if_sought(*choice)?;
                    let Some(chosen) = branches.iter().position(|(token, _)| self.starts_with(token)) else {
                        let tokens: Vec<_> =
                            branches.iter().map(|(token, _)| quoted(token.as_bytes())).collect();
                        return Err(self.expected(&format!("one of {}", tokens.join(", "))));
                    };
                    self.values.columns[*choice].push(chosen as i64);
                    for (index, (_, branch)) in branches.iter().enumerate() {
                        self.rows(branch, usize::from(index == chosen))?;
                    }
                }
            }
        }
        Ok(())
    }

    fn starts_with(&self, tokens: &str) -> bool {
        matches!(self.rest().strip_prefix(tokens.as_bytes()), Some([] | [b' ' | b'\n', ..]))
    }

    fn stop_if_sought(&self, variable: VariableId) -> Result<(), Misfit> {
        let is_sought = self.sought == Some((variable, self.values.columns[variable].len()));
        if is_sought { Err(self.misfit(String::new())) } else { Ok(()) }
    }

    /// Passes the space before a token, and says whether one was there or none is needed.
    fn start_token(&mut self) -> bool {
        let has_space = !self.is_line_empty && self.rest().first() == Some(&b' ');
        self.offset += usize::from(has_space);
        has_space || self.is_line_empty
    }

    fn take(&mut self, length: usize) {
        self.offset += length;
        self.is_line_empty = false;
    }

    fn literal(&mut self, token: &str) -> Result<(), Misfit> {
        if !self.start_token() || !self.starts_with(token) {
            return Err(self.expected(&quoted(token.as_bytes())));
        }
        self.take(token.len());
        Ok(())
    }

    fn end_line(&mut self) -> Result<(), Misfit> {
        match self.rest() {
            [b'\n', ..] => self.offset += 1,
            [] if !self.is_line_empty => return Err(self.misfit("the last line has no newline".into())),
            [b' ', next, ..] if !next.is_ascii_whitespace() => {
                self.offset += 1;
                return Err(self.expected("the end of the line"));
            }
            _ => {
                return Err(self.expected(if self.is_line_empty {
                    "an empty line"
                } else {
                    "the end of the line"
                }));
            }
        }
        (self.is_in_line, self.is_line_empty) = (false, true);
        Ok(())
    }

    fn value(&mut self, id: VariableId) -> Result<(), Misfit> {
        let variable = &self.values.spec.variables[id];
        let is_placed = self.start_token();
        self.stop_if_sought(id)?;
        let token = self.next_token(matches!(variable.kind, Kind::Word { has_spaces: true, .. }));
        // A word that is all of its line may be empty, if its pattern allows that.
        let is_empty_word = variable.is_word() && self.is_line_empty && self.rest().first() == Some(&b'\n');
        if !is_placed || (token.is_empty() && !is_empty_word) {
            return Err(self.expected(&self.values.name_of(id)));
        }
        let number = match variable.kind {
            Kind::Word { .. } => None,
            Kind::Decimal { least_digits, most_digits } => Some(decimal(token, least_digits, most_digits)),
            _ => Some(integer(token)),
        };
        match number {
            None => self.values.push_word(id, token),
            Some(Some(number)) => self.values.columns[id].push(number),
            Some(None) => {
                let (name, kind) = (self.values.name_of(id), kind_of_number(&variable.kind, token));
                return Err(self.misfit(format!("{name} is {}, which is no {kind}", quoted(token))));
            }
        }
        self.take(token.len());
        Ok(())
    }

    fn counted(&mut self, repeat: &'a Repeat) -> Result<(), Misfit> {
        let count = self.values.evaluate(&self.values.spec.levels[repeat.level].count);
        let text = &repeat.count_text;
        match count.map(|count| (count, usize::try_from(count))) {
            Ok((_, Ok(count))) if count <= self.rows_left => self.rows(repeat, count),
            Ok((count @ ..0, _)) => Err(self.misfit(format!("the count `{text}` is {count}"))),
            Ok((count, _)) => {
                Err(self.misfit(format!("the count `{text}` is {count}, and far fewer values follow")))
            }
            Err(_) => Err(self.misfit(format!("the count `{text}` has no value"))),
        }
    }

    fn rows(&mut self, repeat: &'a Repeat, count: usize) -> Result<(), Misfit> {
        for row in self.values.open(repeat.level, count) {
            self.row(repeat, row)?;
        }
        Ok(())
    }

    fn row(&mut self, repeat: &'a Repeat, row: usize) -> Result<(), Misfit> {
        let before = self.offset;
        self.values.rows[repeat.level] = row;
        self.parts(&repeat.body)?;
        if self.offset == before {
            let too_many = || self.misfit(format!("`{}` repeats nothing, too many times", repeat.count_text));
            self.rows_left = self.rows_left.checked_sub(1).ok_or_else(too_many)?;
        }
        if self.case_level == Some(repeat.level) {
            self.case_ends.push(self.offset);
        }
        Ok(())
    }

    fn open_ended(&mut self, repeat: &'a Repeat, counter: VariableId) -> Result<(), Misfit> {
        self.stop_if_sought(counter)?;
        let (first, mut count) = (self.values.first_row(repeat.level), 0);
        loop {
            match (&repeat.sentinel, self.rest()) {
                (Some(line), _) if self.next_token(true) == line.as_bytes() => {
                    self.take(line.len());
                    self.end_line()?;
                    break;
                }
                (Some(line), []) => {
                    return Err(self.expected(&format!("the line {}", quoted(line.as_bytes()))));
                }
                (None, []) => break,
                (None, [b'\n', ..] | [b' ', b'\n', ..]) if self.is_in_line => break,
                _ => self.row(repeat, first + count)?,
            }
            count += 1;
        }
        self.values.open(repeat.level, count);
        self.values.columns[counter].push(count as i64);
        Ok(())
    }
}

impl Values<'_> {
    /// A variable's name, with its index if it is an element of a list on one line or of a grid.
    pub fn name_of(&self, variable: VariableId) -> String {
        let spec = self.spec;
        let variable = &spec.variables[variable];
        let levels = spec.path(variable.scope, variable.level);
        let indices = levels
            .iter()
            .filter(|_| variable.is_listed)
            .map(|&level| self.rows[level] - self.first_row(level));
        indices.fold(variable.name.clone(), |name, index| format!("{name}[{}]", index + 1))
    }
}

/// A number has one spelling only: with no `+`, no leading zero, and no sign on 0.
fn integer(token: &[u8]) -> Option<i64> {
    match token {
        [b'0'] | [b'1'..=b'9', ..] | [b'-', b'1'..=b'9', ..] => std::str::from_utf8(token).ok()?.parse().ok(),
        _ => None,
    }
}

fn decimal(token: &[u8], least_digits: u32, most_digits: u32) -> Option<i64> {
    let (sign, digits) = token.strip_prefix(b"-").map_or((1, token), |digits| (-1, digits));
    let (whole, fraction) = digits.split_at(memchr::memchr(b'.', digits).unwrap_or(digits.len()));
    let fraction =
        if fraction.is_empty() { fraction } else { Some(&fraction[1..]).filter(|it| !it.is_empty())? };
    if !(least_digits as usize..=most_digits as usize).contains(&fraction.len()) {
        return None;
    }
    let mut value = integer(whole).filter(|&whole| whole >= 0)?;
    for place in 0..most_digits as usize {
        let digit = char::from(*fraction.get(place).unwrap_or(&b'0')).to_digit(10)?;
        value = value.checked_mul(10)?.checked_add(digit.into())?;
    }
    (sign > 0 || value > 0).then_some(sign * value)
}

fn kind_of_number(kind: &Kind, token: &[u8]) -> String {
    match (kind, token) {
        (&Kind::Decimal { least_digits, most_digits }, _) => {
            let least =
                if least_digits == most_digits { String::new() } else { format!("{least_digits} to ") };
            format!("decimal with {least}{} after the point", counted(most_digits as usize, "digit"))
        }
        (_, [b'+', ..] | [b'0', b'0'..=b'9', ..] | [b'-', b'0', ..]) => {
            "plain integer: it has a needless sign or zero".into()
        }
        (_, [b'-' | b'0'..=b'9', digits @ ..])
            if digits.len() > 1 && digits.iter().all(u8::is_ascii_digit) =>
        {
            "integer of 64 bits".into()
        }
        _ => "integer".into(),
    }
}
