//! The syntax of an expression, from the loosest operator to the tightest.

use super::scanner::Scanner;
use super::syntax::{Form, Node};
use crate::input::spec::error::{Fault, Place};
use crate::input::spec::expr::Operator;

const MOST_DECIMALS: u32 = 18;
/// Each has its spellings, and says whether its sides change places. A sign comes before those that it starts with.
const COMPARISONS: [(&[&str], Operator, bool); 6] = [
    (&["<=", "≤", "≦", "⩽"], Operator::AtMost, false),
    (&[">=", "≥", "≧", "⩾"], Operator::AtMost, true),
    (&["!=", "≠"], Operator::Unequal, false),
    (&["==", "="], Operator::Equal, false),
    (&["<"], Operator::Less, false),
    (&[">"], Operator::Less, true),
];
const MINUS: [&str; 3] = ["-", "−", "–"];

/// Whether a comma joins the values of a comparison, as in `1 <= a, b <= 9`. In brackets it parts arguments.
#[derive(Clone, Copy, PartialEq)]
pub enum Commas {
    Join,
    End,
}

/// Where a node starts.
#[derive(Clone, Copy)]
struct Start(usize, Place);

impl Scanner<'_> {
    fn start(&mut self) -> Start {
        let place = self.place();
        Start(self.offset, place)
    }

    fn node(&self, Start(offset, place): Start, form: Form) -> Node {
        Node { form, place, text: self.since(offset) }
    }

    fn joined(&self, start: Start, left: Node, operator: Operator, right: Node) -> Node {
        self.node(start, Form::Binary(operator, Box::new([left, right])))
    }

    pub fn condition(&mut self, commas: Commas) -> Result<Node, Fault> {
        let start = self.start();
        let mut node = self.conjunction(commas)?;
        while self.eat_word("or") {
            let right = self.conjunction(commas)?;
            node = self.joined(start, node, Operator::Or, right);
        }
        Ok(node)
    }

    fn conjunction(&mut self, commas: Commas) -> Result<Node, Fault> {
        let start = self.start();
        let mut nodes = vec![self.negation(commas)?];
        while self.eat_word("and") {
            nodes.push(self.negation(commas)?);
        }
        Ok(if nodes.len() == 1 { nodes.remove(0) } else { self.node(start, Form::All(nodes)) })
    }

    fn negation(&mut self, commas: Commas) -> Result<Node, Fault> {
        let start = self.start();
        if !self.eat_word("not") {
            return self.comparison(commas);
        }
        self.count_term()?;
        let operand = self.negation(commas)?;
        Ok(self.node(start, Form::Call("not".into(), vec![operand])))
    }

    fn comparison(&mut self, commas: Commas) -> Result<Node, Fault> {
        let start = self.start();
        let (mut lefts, mut pairs) = (self.values(commas)?, Vec::new());
        while let Some(&(_, operator, is_swapped)) =
            COMPARISONS.iter().find(|(signs, ..)| self.eat_any(signs))
        {
            if operator == Operator::Unequal
                && matches!(pairs.last(), Some(Node { form: Form::Binary(Operator::Unequal, _), .. }))
            {
                return Err(start
                    .1
                    .fault("a chain of `!=` would let its first and last be equal; compare each pair"));
            }
            let rights = self.values(commas)?;
            for (left, right) in lefts.iter().flat_map(|left| rights.iter().map(move |right| (left, right))) {
                let (left, right) = if is_swapped { (right, left) } else { (left, right) };
                // A chain copies its sides, so chains within chains would multiply.
                if !left.children().is_empty() || !right.children().is_empty() {
                    self.count_term()?;
                }
                if [left, right].iter().any(|side| matches!(side.form, Form::All(_))) {
                    return Err(start
                        .1
                        .fault("a comparison cannot be compared; join the two with `and` or `or`"));
                }
                pairs.push(self.joined(start, left.clone(), operator, right.clone()));
            }
            lefts = rights;
        }
        match (pairs.is_empty(), &lefts[..]) {
            (true, [_]) => Ok(lefts.remove(0)),
            (true, _) => Err(self.unexpected("a comparison such as `<=`")),
            (false, _) => Ok(self.node(start, Form::All(pairs))),
        }
    }

    fn values(&mut self, commas: Commas) -> Result<Vec<Node>, Fault> {
        let mut values = vec![self.sum()?];
        while commas == Commas::Join && self.eat(",") {
            values.push(self.sum()?);
        }
        // In `n <= 5, 1 <= m`, the list would be `5, 1`.
        let is_no_value = |node: &Node| node.names().is_empty() || node.is_property();
        match &values[..] {
            [_, second, ..] if values.iter().any(is_no_value) => Err(second.place.fault(
                "a comma joins values that share their bounds; put each constraint on a line of its own",
            )),
            _ => Ok(values),
        }
    }

    pub fn sum(&mut self) -> Result<Node, Fault> {
        let start = self.start();
        let mut node = self.product()?;
        loop {
            let operator = match () {
                () if self.eat("+") => Operator::Add,
                () if self.eat_any(&MINUS) => Operator::Subtract,
                () => return Ok(node),
            };
            let right = self.product()?;
            node = self.joined(start, node, operator, right);
        }
    }

    fn product(&mut self) -> Result<Node, Fault> {
        let start = self.start();
        let mut node = self.power()?;
        loop {
            let operator = match () {
                () if self.eat_any(&["*", "×", "·", "⋅"]) => Operator::Multiply,
                () if !self.rest().starts_with("//") && self.eat("/") => Operator::Divide,
                () if self.eat("%") => Operator::Remainder,
                () => return Ok(node),
            };
            let right = self.power()?;
            node = self.joined(start, node, operator, right);
        }
    }

    fn power(&mut self) -> Result<Node, Fault> {
        self.count_term()?;
        let start = self.start();
        if self.eat_any(&MINUS) {
            let operand = self.power()?;
            return Ok(self.joined(start, Node::number(0, start.1), Operator::Subtract, operand));
        }
        let base = self.atom()?;
        if self.raw().starts_with(|c: char| c.is_alphabetic() || c == '(') {
            return Err(self.place().fault("a product needs its `*`"));
        }
        if !self.eat_any(&["^", "**"]) {
            return Ok(base);
        }
        let exponent = self.power()?;
        Ok(self.joined(start, base, Operator::Power, exponent))
    }

    fn atom(&mut self) -> Result<Node, Fault> {
        let start = self.start();
        let form = if self.eat("(") {
            let inner = self.condition(Commas::End)?;
            self.expect(")")?;
            inner.form
        } else if self.eat("|") {
            let inner = self.sum()?;
            self.expect("|")?;
            Form::Call("|".into(), vec![inner])
        } else if let Some(text) = self.quoted()? {
            Form::Text(text)
        } else if self.raw().starts_with(|c: char| c.is_ascii_digit()) {
            self.number(start.1)?
        } else if let Some(name) = self.name() {
            self.after_name(name.text)?
        } else {
            return Err(self.unexpected("a number or a name"));
        };
        Ok(self.node(start, form))
    }

    fn after_name(&mut self, name: String) -> Result<Form, Fault> {
        let mut nodes = Vec::new();
        if self.next_character_if(|c| c == '(').is_some() {
            self.brackets += 1;
            while nodes.is_empty() || self.eat(",") {
                nodes.push(self.condition(Commas::End)?);
            }
            self.brackets -= 1;
            self.expect(")")?;
            return Ok(Form::Call(name, nodes));
        }
        while self.next_character_if(|c| c == '[').is_some() {
            nodes.push(self.sum()?);
            self.expect("]")?;
        }
        Ok(Form::Name(name, nodes))
    }

    /// Passes `sign` if a digit follows it.
    fn eat_before_digit(&mut self, sign: &str) -> bool {
        let is_there =
            self.raw().strip_prefix(sign).is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()));
        self.offset += if is_there { sign.len() } else { 0 };
        is_there
    }

    fn number(&mut self, place: Place) -> Result<Form, Fault> {
        let mut text = self.digits().to_owned();
        while self.eat_before_digit("_") {
            text += self.digits();
        }
        let mut ahead = self.clone();
        let is_parted = ahead.eat_before_digit(" ") || (self.brackets == 0 && ahead.eat_before_digit(","));
        if is_parted && ahead.digits().len() == 3 {
            return Err(place.fault("write a number in one piece, as 200000, 200_000 or 2e5"));
        }
        let fraction = if self.eat_before_digit(".") { self.digits().trim_end_matches('0') } else { "" };
        let sign = ["e", "E", "e+", "E+", "e-", "E-"].into_iter().find(|sign| self.eat_before_digit(sign));
        let exponent = sign.map_or(Some(0), |sign| {
            self.digits()
                .parse::<u8>()
                .ok()
                .map(|it| i32::from(it) * if sign.ends_with('-') { -1 } else { 1 })
        });

        let number = || {
            let (digits, shift) =
                ((text + fraction).parse::<i128>().ok()?, exponent? - fraction.len() as i32);
            match u32::try_from(shift) {
                Ok(zeros) => {
                    Some(Form::Number { digits: digits.checked_mul(10i128.checked_pow(zeros)?)?, scale: 0 })
                }
                Err(_) => Some(shift.unsigned_abs())
                    .filter(|&it| it <= MOST_DECIMALS)
                    .map(|scale| Form::Number { digits, scale }),
            }
        };
        number().ok_or_else(|| {
            place.fault("this number has too many digits; describe a long one as a word, as in `x is [1-9][0-9]{0,99}`")
        })
    }
}
