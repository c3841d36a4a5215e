//! The syntax of a spec's lines: the layout, nested by indentation, and then the `where` sections.

use std::iter::Peekable;

use super::expressions::Commas;
use super::scanner::Scanner;
use super::syntax::{Claim, Count, Document, Item, Repetition, Statement, Style};
use crate::input::spec::error::{Fault, Place};

const MOST_DEPTH: usize = 16;
const TAB_COLUMNS: usize = 4;
const NOT_UNDERSTOOD: &str = "not understood";

struct Line<'a> {
    indent: usize,
    scanner: Scanner<'a>,
}

type Lines<'a> = Peekable<std::vec::IntoIter<Line<'a>>>;

pub fn document(text: &str) -> Result<Document, Fault> {
    let (mut document, mut lines) = (Document::default(), Vec::new());
    for (line, number) in text.lines().zip(1..) {
        document.not_understood.extend(line.split('#').skip(1).filter_map(missing_condition));
        let blanks = line.chars().take_while(|c| c.is_whitespace());
        let indent =
            blanks.fold(0, |at, c| if c == '\t' { (at / TAB_COLUMNS + 1) * TAB_COLUMNS } else { at + 1 });
        let mut scanner = Scanner::new(line, number);
        if !scanner.is_at_end() {
            lines.push(Line { indent, scanner });
        }
    }
    let layout_lines = lines.iter_mut().position(|line| line.scanner.next_word() == "where");
    let constraints = lines.split_off(layout_lines.unwrap_or(lines.len()));
    if lines.is_empty() {
        let cause =
            "it describes no input; above `where`, write a line such as `n m` for each line of the input";
        return Err(Fault { places: Vec::new(), cause: cause.into() });
    }
    document.layout = block(&mut lines.into_iter().peekable(), None, 0, layout_line)?;

    let mut groups = Vec::new();
    for Line { mut scanner, .. } in constraints {
        if scanner.eat_word("where") {
            let named = group_names(&mut scanner)?;
            groups = named.iter().map(|(name, _)| name.clone()).collect();
            document.groups.extend(named);
        } else {
            document.statements.push(statement(&mut scanner, &groups)?);
        }
    }
    Ok(document)
}

/// What a comment says is not understood. It counts however it is spelt, since overlooking it would accuse solutions.
fn missing_condition(comment: &str) -> Option<String> {
    let (start, condition) = comment.trim().split_at_checked(NOT_UNDERSTOOD.len())?;
    start.eq_ignore_ascii_case(NOT_UNDERSTOOD).then(|| condition.trim_start_matches([':', ' ']).into())
}

/// Reads the lines that are indented further than `outer`. They must all start in one column.
fn block<'a, T>(
    lines: &mut Lines<'a>,
    outer: Option<usize>,
    depth: usize,
    read: fn(Line<'a>, &mut Lines<'a>, usize) -> Result<T, Fault>,
) -> Result<Vec<T>, Fault> {
    let (mut items, mut indent) = (Vec::new(), None);
    while let Some(mut line) = lines.next_if(|line| Some(line.indent) > outer) {
        if *indent.get_or_insert(line.indent) != line.indent {
            let cause =
                "this line does not start where those before it do; indent only below `repeat` or `one of`";
            return Err(line.scanner.place().fault(cause));
        }
        if depth > MOST_DEPTH {
            return Err(line.scanner.place().fault(format!("lines may be nested {MOST_DEPTH} deep")));
        }
        items.push(read(line, lines, depth)?);
    }
    Ok(items)
}

fn require_body<T>(body: Vec<T>, place: Place) -> Result<Vec<T>, Fault> {
    if body.is_empty() { Err(place.fault("no lines belong to this; indent them below it")) } else { Ok(body) }
}

fn layout_line<'a>(line: Line<'a>, lines: &mut Lines<'a>, depth: usize) -> Result<Item, Fault> {
    let Line { indent, mut scanner } = line;
    let place = scanner.place();
    if scanner.eat_word("repeat") {
        let count = scanner.count()?;
        let sentinel = scanner.eat_word("until").then(|| scanner.sentinel()).transpose()?;
        scanner.expect_end()?;
        let body = require_body(block(lines, Some(indent), depth + 1, layout_line)?, place)?;
        if sentinel.is_some() && count.most.is_none() {
            return Err(
                place.fault("with `until`, say how often it may repeat, as in `repeat 1..100 until 0`")
            );
        }
        if sentinel.is_none() && count.most.is_some() && (depth > 0 || lines.peek().is_some()) {
            return Err(
                place.fault("this repeats until the input ends, so nothing can follow; end it with `until`")
            );
        }
        return Ok(Item::Repeat(Box::new(Repetition { count, body, sentinel, style: Style::Lines })));
    }

    let mut ahead = scanner.clone();
    if !(ahead.eat_word("one") && ahead.eat_word("of")) {
        return scanner.input_line();
    }
    ahead.expect_end()?;
    let branches = require_body(block(lines, Some(indent), depth + 1, branch)?, place)?;
    for (index, (place, token, _)) in branches.iter().enumerate() {
        if branches[..index].iter().any(|(_, earlier, _)| earlier == token) {
            return Err(place.fault(format!(
                "an earlier line starts with `{token}` too, so the two cannot be told apart"
            )));
        }
    }
    Ok(Item::OneOf(place, branches.into_iter().map(|(_, token, body)| (token, body)).collect()))
}

fn branch<'a>(
    mut line: Line<'a>,
    lines: &mut Lines<'a>,
    depth: usize,
) -> Result<(Place, String, Vec<Item>), Fault> {
    let place = line.scanner.place();
    let Some(token) = line.scanner.clone().literal()?.filter(|token| !token.is_empty()) else {
        return Err(place.fault("each line of `one of` starts with a fixed token, such as `1` or `\"add\"`"));
    };
    let mut body = vec![line.scanner.input_line()?];
    body.extend(block(lines, Some(line.indent), depth + 1, layout_line)?);
    Ok((place, token, body))
}

fn group_names(scanner: &mut Scanner) -> Result<Vec<(String, Place)>, Fault> {
    let mut names = Vec::new();
    while !scanner.is_at_end() {
        let (place, start) = (scanner.place(), scanner.offset);
        let name = scanner.quoted()?.unwrap_or_else(|| {
            while scanner.next_character_if(|c| c.is_alphanumeric() || "-_./".contains(c)).is_some() {}
            scanner.since(start)
        });
        if name.is_empty() || !(scanner.is_at_end() || scanner.eat(",")) {
            let cause =
                "only the names of groups follow `where`, with commas; each constraint has a line below it";
            return Err(scanner.place().fault(cause));
        }
        names.push((name, place));
    }
    Ok(names)
}

fn statement(scanner: &mut Scanner, groups: &[String]) -> Result<Statement, Fault> {
    let (place, start) = (scanner.place(), scanner.offset);
    let (mut ahead, mut names) = (scanner.clone(), Vec::new());
    while (names.is_empty() || ahead.eat(","))
        && let Some(name) = ahead.name()
    {
        names.push(name);
    }
    let claim = if !names.is_empty() && ahead.eat_word("is") {
        *scanner = ahead;
        Claim::Is(names, scanner.type_of_value()?)
    } else if scanner.next_word() == "repeat" {
        return Err(place.fault("the lines of the input come first, above `where`"));
    } else {
        Claim::Holds(scanner.condition(Commas::Join)?)
    };
    let text = scanner.since(start);
    scanner.expect_end()?;
    Ok(Statement { claim, groups: groups.into(), place, text })
}

impl Scanner<'_> {
    fn count(&mut self) -> Result<Count, Fault> {
        let start = self.offset;
        if self.next_word() == "until" || self.rest().starts_with(']') {
            return Err(self
                .place()
                .fault("say how many there are, or how many there may be, as in `1..100`"));
        }
        let least = self.sum()?;
        let most = self.eat("..").then(|| self.sum()).transpose()?;
        let text = self.since(start);
        let index =
            self.eat_word("as").then(|| self.name().ok_or_else(|| self.unexpected("a name"))).transpose()?;
        Ok(Count { least, most, index, text })
    }

    /// A token that is always the same: a quoted text, or an integer.
    fn literal(&mut self) -> Result<Option<String>, Fault> {
        if let Some(text) = self.quoted()? {
            return Ok(Some(text));
        }
        let (mut ahead, start) = (self.clone(), self.offset);
        ahead.eat("-");
        if ahead.digits().is_empty() || ahead.raw().starts_with(|c: char| !c.is_whitespace() && c != ')') {
            return Ok(None);
        }
        *self = ahead;
        Ok(Some(self.since(start)))
    }

    fn sentinel(&mut self) -> Result<String, Fault> {
        let mut tokens = Vec::new();
        while tokens.is_empty() || !self.is_at_end() {
            tokens.push(
                self.literal()?
                    .ok_or_else(|| self.unexpected("the last line, such as `0 0` or `\"END\"`"))?,
            );
        }
        Ok(tokens.join(" "))
    }

    fn input_line(&mut self) -> Result<Item, Fault> {
        let mut fields = Vec::new();
        while !self.is_at_end() {
            let place = self.place();
            let (field, grid_count) = self.field()?;
            let is_open = matches!(&field, Item::Repeat(list) if list.count.most.is_some());
            if is_open && !self.is_at_end() {
                return Err(place.fault("this list runs to the end of its line, so nothing can follow it"));
            }
            if let Some(count) = grid_count {
                if !fields.is_empty() || !self.is_at_end() || count.most.is_some() {
                    return Err(
                        place.fault("a grid has lines of its own, and an exact number of them; use `repeat`")
                    );
                }
                let body = vec![Item::Line(vec![field])];
                return Ok(Item::Repeat(Box::new(Repetition {
                    count,
                    body,
                    sentinel: None,
                    style: Style::Grid,
                })));
            }
            if !matches!(&field, Item::Literal(text) if text.is_empty()) {
                fields.push(field);
            }
        }
        Ok(Item::Line(fields))
    }

    /// A value, a fixed token or a list. If the list is a line of a grid, it comes with the count of those lines.
    fn field(&mut self) -> Result<(Item, Option<Count>), Fault> {
        if let Some(token) = self.literal()? {
            return Ok((Item::Literal(token), None));
        }
        let mut body = Vec::new();
        let is_tuple = self.eat("(");
        while body.is_empty() || (is_tuple && !self.eat(")")) {
            let literal = self.literal()?.filter(|token| !token.is_empty()).map(Item::Literal);
            body.push(literal.or_else(|| self.name().map(Item::Value)).ok_or_else(|| self.no_field())?);
        }
        let mut counts = Vec::new();
        while counts.len() < 2 && self.eat("[") {
            counts.push(self.count()?);
            self.expect("]")?;
        }
        match counts.pop() {
            Some(count) => Ok((
                Item::Repeat(Box::new(Repetition { count, body, sentinel: None, style: Style::List })),
                counts.pop(),
            )),
            None if is_tuple => Err(self.unexpected("a count, as in `(x y)[n]`")),
            None => Ok((body.remove(0), None)),
        }
    }

    fn no_field(&mut self) -> Fault {
        if self.rest().contains(['<', '>', '=', '≤', '≥']) || self.next_word() == "is" {
            self.place().fault("this looks like a constraint; put a line `where` above the constraints")
        } else if self.rest().starts_with(',') {
            self.place().fault("the values of a line are parted by spaces alone")
        } else {
            self.unexpected("a name, or a fixed token in quotes")
        }
    }
}
