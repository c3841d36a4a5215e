//! From values to the text of an input.

use super::values::Values;
use super::{Kind, Part, Repeat};

/// The whole input, which has about `bytes` bytes.
pub fn text(values: &mut Values, bytes: usize) -> Vec<u8> {
    let mut writer = Writer { text: Vec::with_capacity(bytes), is_line_empty: true };
    writer.parts(values, &values.spec.layout);
    writer.text
}

/// One line in the present row, without its newline.
pub fn line(values: &mut Values, fields: &[Part]) -> Vec<u8> {
    let mut writer = Writer { text: Vec::new(), is_line_empty: true };
    writer.parts(values, fields);
    writer.text
}

/// A scaled number. Zeros at its end are left out, for as long as `least_digits` stay after the point.
pub fn decimal(value: i128, scale: u32, least_digits: u32) -> String {
    let digits = format!("{:0width$}", value.unsigned_abs(), width = scale as usize + 1);
    let (whole, fraction) = digits.split_at(digits.len() - scale as usize);
    let fraction = &fraction[..fraction.trim_end_matches('0').len().max(least_digits as usize)];
    let (sign, point) = (if value < 0 { "-" } else { "" }, if fraction.is_empty() { "" } else { "." });
    format!("{sign}{whole}{point}{fraction}")
}

struct Writer {
    text: Vec<u8>,
    is_line_empty: bool,
}

impl Writer {
    fn parts(&mut self, values: &mut Values, parts: &[Part]) {
        for part in parts {
            match part {
                Part::Literal(token) => self.token(token.as_bytes()),
                Part::Value(variable) => {
                    let value = values.get(*variable);
                    match values.spec.variables[*variable].kind {
                        Kind::Word { .. } => self.token(values.text(value)),
                        Kind::Decimal { least_digits, most_digits } => {
                            self.token(decimal(value.into(), most_digits, least_digits).as_bytes());
                        }
                        _ => self.token(itoa::Buffer::new().format(value).as_bytes()),
                    }
                }
                Part::Line(fields) => {
                    self.parts(values, fields);
                    self.end_line();
                }
                Part::Repeat(repeat) => self.repeat(values, repeat),
                Part::OneOf { choice, branches } => {
                    let (_, branch) = &branches[values.get(*choice) as usize];
                    self.repeat(values, branch);
                }
            }
        }
    }

    fn repeat(&mut self, values: &mut Values, repeat: &Repeat) {
        if !self.integer_rows(values, repeat) {
            for row in values.rows_of(repeat.level) {
                values.rows[repeat.level] = row;
                self.parts(values, &repeat.body);
            }
        }
        if let Some(sentinel) = &repeat.sentinel {
            self.token(sentinel.as_bytes());
            self.end_line();
        }
    }

    /// Writes the rows of a repeat straight from its columns, if it has only integers. Returns whether it has.
    fn integer_rows(&mut self, values: &Values, repeat: &Repeat) -> bool {
        let ((fields, is_line), rows) = (repeat.fields(), values.rows_of(repeat.level));
        let column = |field: &Part| match *field {
            Part::Value(id) if matches!(values.spec.variables[id].kind, Kind::Integer) => {
                Some(&values.columns[id])
            }
            _ => None,
        };
        let Some(columns) = fields.iter().map(column).collect::<Option<Vec<_>>>() else { return false };
        let mut digits = itoa::Buffer::new();
        for row in rows {
            for column in &columns {
                self.token(digits.format(column[row]).as_bytes());
            }
            if is_line {
                self.end_line();
            }
        }
        true
    }

    #[inline]
    fn token(&mut self, token: &[u8]) {
        if !std::mem::take(&mut self.is_line_empty) {
            self.text.push(b' ');
        }
        self.text.extend_from_slice(token);
    }

    fn end_line(&mut self) {
        self.text.push(b'\n');
        self.is_line_empty = true;
    }
}
