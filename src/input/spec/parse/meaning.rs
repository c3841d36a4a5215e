//! What an expression means: which variables its names stand for, and whether it is a number, a text or a truth.

use std::collections::HashMap;

use super::syntax::{Form, Node, PROPERTIES};
use crate::input::spec::error::{Fault, Place};
use crate::input::spec::expr::{Expr, Fold, Function, LevelId, Operator, VariableId};
use crate::input::spec::pattern::CharSet;
use crate::input::spec::values::handle;
use crate::input::spec::{Kind, ROOT, Spec, Variable};
use crate::text::did_you_mean;

/// Variables are this far apart in their order, which leaves room for the measures of a word before it.
pub const ORDER_STEP: usize = 64;
const FUNCTIONS: [&str; 9] = ["abs", "char", "count", "gcd", "len", "max", "min", "prime", "sum"];

#[derive(Clone, Copy, PartialEq)]
pub enum Binding {
    Variable(VariableId),
    Index(LevelId),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Sort {
    /// This many of its digits come after the point.
    Number(u32),
    Text,
    Truth,
}

pub struct Resolver {
    pub spec: Spec,
    /// Every declaration so far, in order. A name may have several.
    pub declared: Vec<(String, Binding)>,
    /// What each name stands for in the expression at hand.
    pub chosen: HashMap<String, Binding>,
}

impl Resolver {
    pub fn new(spec: Spec) -> Self {
        Self { spec, declared: Vec::new(), chosen: HashMap::new() }
    }

    pub fn bindings(&self, name: &str) -> Vec<Binding> {
        self.declared.iter().filter(|(known, _)| known == name).map(|(_, binding)| *binding).collect()
    }

    pub fn unknown_name(&self, name: &str, place: Place) -> Fault {
        let stem = name.split('_').next().filter(|stem| !self.bindings(stem).is_empty());
        let advice = match stem {
            Some(stem) => format!("; write `{stem}`, since a constraint on a list holds for each element"),
            None if ["i", "j"].contains(&name) => {
                format!("; leave the index out, or name it where the list is, as in `a[n as {name}]`")
            }
            None => did_you_mean(name, self.declared.iter().map(|(known, _)| known.as_str())),
        };
        place.fault(format!("no line above has a value called `{name}`{advice}"))
    }

    pub fn level_of(&self, exprs: &[&Expr], node: &Node) -> Result<LevelId, Fault> {
        let level =
            exprs.iter().try_fold(ROOT, |level, expr| self.spec.inner_of(level, self.spec.level_of(expr)?));
        level.ok_or_else(|| {
            let remedy = "compare with `min`, `max` or `sum` of one list, or with one element such as `a[1]`";
            node.place.fault(format!("`{}` joins lists that do not run in step; {remedy}", node.text))
        })
    }

    /// The level of the list that some expressions run over, and the level in each of whose rows that starts anew.
    pub fn list_of(&self, exprs: &[&Expr], call: &Node) -> Result<(LevelId, LevelId), Fault> {
        if let Some(name) = call.names().into_iter().find(|name| self.bindings(name).len() > 1) {
            let cause = format!(
                "`{name}` is used in several places, so it is unclear which list this means; rename one"
            );
            return Err(call.place.fault(cause));
        }
        let (spec, level) = (&self.spec, self.level_of(exprs, call)?);
        let last = spec.last_variable(exprs.iter().copied()).map(|variable| &spec.variables[variable]);
        let around = spec.levels_around(level).find(|&level| !spec.levels[level].is_branch).unwrap_or(ROOT);
        match last {
            Some(variable) if around != ROOT && variable.level == level => Ok((level, variable.scope)),
            Some(_) if around != ROOT => Ok((level, spec.levels[around].parent)),
            _ => Err(call.place.fault(format!("`{}` needs the values of a list or a `repeat`", call.text))),
        }
    }

    pub fn integer(&mut self, node: &Node) -> Result<Expr, Fault> {
        match self.number(node)? {
            (expr, 0) => Ok(expr),
            _ => {
                Err(node.place.fault(format!("`{}` is a decimal, and an integer is needed here", node.text)))
            }
        }
    }

    fn number(&mut self, node: &Node) -> Result<(Expr, u32), Fault> {
        match self.typed(node)? {
            (expr, Sort::Number(scale)) => Ok((expr, scale)),
            (_, Sort::Text) => Err(node
                .place
                .fault(format!("`{0}` is a word and no number; its length is `len({0})`", node.text))),
            (_, Sort::Truth) => {
                Err(node.place.fault(format!("`{}` is a condition and no number", node.text)))
            }
        }
    }

    pub fn truth(&mut self, node: &Node) -> Result<Expr, Fault> {
        match self.typed(node)? {
            (expr, Sort::Truth) => Ok(expr),
            _ => Err(node
                .place
                .fault(format!("`{0}` is no condition; compare it, as in `1 <= {0} <= 100`", node.text))),
        }
    }

    fn text(&mut self, node: &Node) -> Result<Expr, Fault> {
        match self.typed(node)? {
            (expr, Sort::Text) => Ok(expr),
            _ => Err(node
                .place
                .fault(format!("`{0}` is no word; to make it one, add a line `{0} is [a-z]+`", node.text))),
        }
    }

    pub fn typed(&mut self, node: &Node) -> Result<(Expr, Sort), Fault> {
        match &node.form {
            &Form::Number { digits, scale } => Ok((digits.into(), Sort::Number(scale))),
            Form::Text(text) => {
                let start = self.spec.literals.len();
                self.spec.literals.extend(text.bytes());
                Ok((i128::from(handle(start, text.len())).into(), Sort::Text))
            }
            Form::Name(name, indices) => self.named(node, name, indices),
            Form::Call(name, arguments) => self.call(node, name, arguments),
            Form::Binary(operator, operands) => self.binary(*operator, &operands[0], &operands[1]),
            Form::All(nodes) => {
                let truths = nodes.iter().map(|node| self.truth(node)).collect::<Result<Vec<_>, _>>()?;
                Ok((all_of(truths), Sort::Truth))
            }
        }
    }

    fn named(&mut self, node: &Node, name: &str, indices: &[Node]) -> Result<(Expr, Sort), Fault> {
        let id = match self.chosen.get(name) {
            Some(&Binding::Variable(id)) => id,
            Some(&Binding::Index(level)) if indices.is_empty() => {
                return Ok((Expr::Index(level), Sort::Number(0)));
            }
            Some(_) => return Err(node.place.fault(format!("`{name}` is an index, and no list"))),
            None => return Err(self.unknown_name(name, node.place)),
        };
        let variable = &self.spec.variables[id];
        let sort = if variable.is_word() { Sort::Text } else { Sort::Number(variable.scale()) };
        let mut levels = self.spec.path(ROOT, variable.level);
        let Some(outer) = levels.len().checked_sub(indices.len()) else {
            let advice = if sort == Sort::Text {
                format!("; a character is `char({name}, 1)`")
            } else {
                String::new()
            };
            return Err(node.place.fault(format!("`{name}` is not in so many lists{advice}")));
        };
        let own: Vec<_> = levels.split_off(outer).into_iter().map(Expr::Index).collect();
        let indices = indices.iter().map(|index| self.integer(index)).collect::<Result<Vec<_>, _>>()?;
        for (index, level) in indices.iter().zip(&own) {
            let Expr::Index(level) = level else { continue };
            let ((base, offset), (count, extra)) =
                (index.base_and_offset(), self.spec.levels[*level].count.base_and_offset());
            let is_past_end = match (base, count) {
                (Expr::Constant(index), Expr::Constant(count)) => index > count,
                _ => base == count && offset > extra,
            };
            if is_past_end || matches!(index, Expr::Constant(..1)) {
                return Err(node
                    .place
                    .fault(format!("there is never a `{}`; indices run from 1 to the count", node.text)));
            }
        }
        Ok((if indices == own { Expr::Variable(id) } else { Expr::Element(id, indices) }, sort))
    }

    fn binary(&mut self, operator: Operator, left: &Node, right: &Node) -> Result<(Expr, Sort), Fault> {
        use Operator::{Divide, Gcd, Multiply, Or, Power, Remainder};
        match operator {
            Or => return Ok((self.truth(left)?.with(Or, self.truth(right)?), Sort::Truth)),
            Divide | Remainder | Power | Gcd => {
                let (a, b) = (self.integer(left)?, self.integer(right)?);
                return match b {
                    Expr::Constant(b) if operator.apply(1, b).is_err() => {
                        let advice = if operator == Power { "; write a small number as `1e-6`" } else { "" };
                        Err(right.place.fault(format!("this cannot be {b}{advice}")))
                    }
                    b => Ok((a.with(operator, b), Sort::Number(0))),
                };
            }
            _ => {}
        }
        let (a, b) = (self.typed(left)?, self.typed(right)?);
        let (a, a_scale, b, b_scale) = match (a, b) {
            ((a, Sort::Text), (b, Sort::Text)) if operator.gives_truth() => {
                return Ok((a.with(Operator::CompareTexts, b).with(operator, 0), Sort::Truth));
            }
            ((a, Sort::Number(a_scale)), (b, Sort::Number(b_scale))) => (a, a_scale, b, b_scale),
            // One of the two is at fault, and says so.
            ((_, Sort::Number(_)), _) if matches!(right.form, Form::Text(_)) => {
                return self.text(left).map(|it| (it, Sort::Text));
            }
            _ => {
                return self
                    .number(left)
                    .and_then(|_| self.number(right))
                    .map(|(it, scale)| (it, Sort::Number(scale)));
            }
        };
        if operator == Multiply {
            return Ok((a.with(operator, b), Sort::Number(a_scale + b_scale)));
        }

        let scale = a_scale.max(b_scale);
        let is_quotient = |expr: &Expr, node: &Node| {
            matches!(node.form, Form::Binary(Divide, _))
                || expr.nodes().iter().any(|it| matches!(it, Expr::Binary(Divide, _)))
        };
        if let Some(side) =
            [(&a, left), (&b, right)].into_iter().find(|(expr, node)| scale > 0 && is_quotient(expr, node))
        {
            return Err(side
                .1
                .place
                .fault("`/` rounds down, so it does not go with decimals; multiply the other side"));
        }
        let scaled = |expr: Expr, own: u32| expr.with(Multiply, 10i128.saturating_pow(scale - own));
        let sort = if operator.gives_truth() { Sort::Truth } else { Sort::Number(scale) };
        Ok((scaled(a, a_scale).with(operator, scaled(b, b_scale)), sort))
    }

    fn call(&mut self, node: &Node, name: &str, arguments: &[Node]) -> Result<(Expr, Sort), Fault> {
        let whole = |expr| Ok((expr, Sort::Number(0)));
        match (name, arguments) {
            ("not", [condition]) => Ok((self.truth(condition)?.negated(), Sort::Truth)),
            ("prime", [number]) => Ok((Function::Prime.of(self.integer(number)?), Sort::Truth)),
            ("len", [word]) => whole(self.measure(word, None)?),
            ("|", [word]) if matches!(word.form, Form::Name(..)) && self.typed(word)?.1 == Sort::Text => {
                whole(self.measure(word, None)?)
            }
            ("abs" | "|", [number]) => {
                self.number(number).map(|(it, scale)| (Function::Abs.of(it), Sort::Number(scale)))
            }
            ("char", [word, index]) => {
                Ok((self.text(word)?.with(Operator::Character, self.integer(index)?), Sort::Text))
            }
            ("count", [word, Node { form: Form::Text(characters), .. }]) => {
                whole(self.measure(word, Some((characters, node)))?)
            }
            ("count", [condition]) => {
                let term = self.truth(condition)?;
                self.fold(node, Operator::Add, (term, 0))
            }
            ("sum" | "min" | "max", [term]) => {
                let term = self.number(term)?;
                self.fold(node, operator_called(name), term)
            }
            ("min" | "max" | "gcd", [left, right]) => self.binary(operator_called(name), left, right),
            _ if node.is_property() => Err(node.place.fault(format!("`{name}` needs a line of its own"))),
            _ if FUNCTIONS.contains(&name) => {
                let usage = match name {
                    "count" => "`count(a > 0)` for a list, or `count(s, \"x\")` for a word".into(),
                    "char" => "`char(s, 1)`".into(),
                    "gcd" => "`gcd(a, b)`".into(),
                    "min" | "max" => format!("`{name}(a)` for a list, or `{name}(a, b)` for two numbers"),
                    _ => format!("`{name}(a)`"),
                };
                Err(node.place.fault(format!("these are not the arguments of `{name}`; write {usage}")))
            }
            _ if self.chosen.contains_key(name) || !self.bindings(name).is_empty() => {
                Err(node.place.fault("a product needs its `*`, and an element is written as `a[1]`"))
            }
            _ => {
                let advice = did_you_mean(name, FUNCTIONS.into_iter().chain(PROPERTIES));
                let advice = if advice.is_empty() {
                    "; a validator.EXT can check what a spec cannot".into()
                } else {
                    advice
                };
                Err(node.place.fault(format!("there is no function `{name}`{advice}")))
            }
        }
    }

    /// A fold over several levels, as over a grid, is a fold of folds.
    fn fold(
        &mut self,
        node: &Node,
        operator: Operator,
        (mut term, scale): (Expr, u32),
    ) -> Result<(Expr, Sort), Fault> {
        let (level, scope) = self.list_of(&[&term], node)?;
        for level in self.spec.path(scope, level).into_iter().rev() {
            let fold = Fold { operator, level, term, id: self.spec.folds, text: node.text.clone(), scale };
            term = Expr::Fold(Box::new(fold));
            self.spec.folds += 1;
        }
        Ok((term, Sort::Number(scale)))
    }

    /// A word's length, or its tally of some characters.
    fn measure(&mut self, word: &Node, tally: Option<(&String, &Node)>) -> Result<Expr, Fault> {
        let (id, indices) = match self.text(word)? {
            Expr::Variable(id) => (id, None),
            Expr::Element(id, indices) => (id, Some(indices)),
            _ => return Err(word.place.fault("only a word of the input has a length or a count")),
        };
        let measure = match tally {
            None => self.spec.variables[id].measures()[0],
            Some((characters, call)) if characters.is_ascii() => {
                self.tally(id, characters.bytes().collect(), call)?
            }
            Some((_, call)) => return Err(call.place.fault("only ASCII characters can be counted")),
        };
        Ok(indices.map_or(Expr::Variable(measure), |indices| Expr::Element(measure, indices)))
    }

    fn tally(&mut self, word: VariableId, wanted: CharSet, call: &Node) -> Result<VariableId, Fault> {
        let variables = &self.spec.variables;
        let measures = variables[word].measures();
        let is_it =
            |&&id: &&VariableId| matches!(variables[id].kind, Kind::Tally { set, .. } if set == wanted);
        match measures.iter().find(is_it) {
            Some(&known) => Ok(known),
            None if measures.len() > ORDER_STEP / 2 => Err(call.place.fault("this word has too many counts")),
            None => Ok(self.add_measure(word, call.text.clone(), Kind::Tally { word, set: wanted })),
        }
    }

    pub fn add_measure(&mut self, word: VariableId, name: String, kind: Kind) -> VariableId {
        let (id, of_word) = (self.spec.variables.len(), &mut self.spec.variables[word]);
        let order = of_word.order - ORDER_STEP * 3 / 4 + of_word.measures().len();
        if let Kind::Word { measures, .. } = &mut of_word.kind {
            measures.push(id);
        }
        let measure =
            Variable { name, kind, order, is_listed: false, blocks: of_word.blocks.clone(), ..*of_word };
        self.spec.variables.push(measure);
        id
    }
}

/// The tree is balanced, since a chain over lists may stand for thousands of comparisons.
fn all_of(mut truths: Vec<Expr>) -> Expr {
    if truths.len() < 2 {
        return truths.pop().unwrap_or(1.into());
    }
    let second_half = truths.split_off(truths.len() / 2);
    all_of(truths).with(Operator::And, all_of(second_half))
}

fn operator_called(name: &str) -> Operator {
    match name {
        "min" => Operator::Min,
        "max" => Operator::Max,
        "gcd" => Operator::Gcd,
        _ => Operator::Add,
    }
}
