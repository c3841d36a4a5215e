//! Expressions over an input's values. All are integers: a truth is 0 or 1, a decimal is scaled, and a text is a handle.

use serde::Serialize;

/// An index into a spec's variables.
pub type VariableId = usize;
/// An index into a spec's levels.
pub type LevelId = usize;

#[derive(Clone, Debug, PartialEq, Serialize)]
pub enum Expr {
    Constant(i128),
    /// The variable's value in the present row.
    Variable(VariableId),
    /// The present row of a level, counted from 1.
    Index(LevelId),
    /// The variable's value in another row. The last index is for its own level.
    Element(VariableId, Vec<Expr>),
    Unary(Function, Box<Expr>),
    Binary(Operator, Box<[Expr; 2]>),
    Fold(Box<Fold>),
    /// While generating, what the present row may add to a limited sum.
    Share {
        budget: usize,
        level: LevelId,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub enum Function {
    Abs,
    Prime,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    /// This rounds down.
    Divide,
    Remainder,
    Power,
    Min,
    Max,
    Gcd,
    AtMost,
    Less,
    Equal,
    Unequal,
    And,
    Or,
    /// This is -1, 0 or 1, by the order of two texts.
    CompareTexts,
    /// The character of a text at an index.
    Character,
    /// The second operand if the first is true, and else no value.
    When,
}

/// A sum, a minimum or a maximum over the rows that one level has in the present row of its parent.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Fold {
    pub operator: Operator,
    pub level: LevelId,
    pub term: Expr,
    /// No two folds of a spec share this number.
    pub id: usize,
    #[serde(skip)]
    pub text: String,
    /// How many digits of its value come after the point.
    #[serde(skip)]
    pub scale: u32,
}

/// Why an expression has no value.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Undefined {
    /// It speaks of an element that is not there. Such a constraint holds.
    Absent,
    /// It divides by zero, or has a negative exponent. Such a constraint fails.
    Arithmetic,
}

impl Operator {
    /// Results beyond 128 bits stay at the nearest end. The operators on texts need an input, and give nothing here.
    pub fn apply(self, a: i128, b: i128) -> Result<i128, Undefined> {
        Ok(match self {
            Self::Add => a.saturating_add(b),
            Self::Subtract => a.saturating_sub(b),
            Self::Multiply => a.saturating_mul(b),
            Self::Divide | Self::Remainder if b == 0 => return Err(Undefined::Arithmetic),
            Self::Divide => a.saturating_div(b) - i128::from(a.wrapping_rem(b) != 0 && (a < 0) != (b < 0)),
            Self::Remainder => match a.wrapping_rem(b) {
                rest if rest != 0 && (rest < 0) != (b < 0) => rest + b,
                rest => rest,
            },
            Self::Power if b < 0 => return Err(Undefined::Arithmetic),
            // Any larger exponent gives the same result as one of these two.
            Self::Power => a.saturating_pow(b.min(128 + b % 2) as u32),
            Self::Min => a.min(b),
            Self::Max => a.max(b),
            Self::Gcd => {
                let (mut a, mut b) = (a.saturating_abs(), b.saturating_abs());
                while b != 0 {
                    (a, b) = (b, a % b);
                }
                a
            }
            Self::AtMost => (a <= b).into(),
            Self::Less => (a < b).into(),
            Self::Equal => (a == b).into(),
            Self::Unequal => (a != b).into(),
            Self::And => (a != 0 && b != 0).into(),
            Self::Or => (a != 0 || b != 0).into(),
            Self::When if a != 0 => b,
            Self::When | Self::CompareTexts | Self::Character => return Err(Undefined::Absent),
        })
    }

    pub fn gives_truth(self) -> bool {
        matches!(self, Self::AtMost | Self::Less | Self::Equal | Self::Unequal | Self::And | Self::Or)
    }
}

impl Function {
    pub fn apply(self, value: i128) -> i128 {
        match self {
            Self::Abs => value.saturating_abs(),
            Self::Prime => u64::try_from(value).is_ok_and(primal_check::miller_rabin).into(),
        }
    }

    pub fn of(self, operand: Expr) -> Expr {
        match operand {
            Expr::Constant(value) => Expr::Constant(self.apply(value)),
            operand => Expr::Unary(self, Box::new(operand)),
        }
    }
}

impl Expr {
    /// Joins two expressions, and works out what is constant.
    pub fn with(self, operator: Operator, other: impl Into<Self>) -> Self {
        use Operator::{Add, Multiply, Subtract};
        match (self, operator, other.into()) {
            (Self::Constant(a), _, Self::Constant(b)) if operator.apply(a, b).is_ok() => {
                Self::Constant(operator.apply(a, b).unwrap_or_default())
            }
            (same, Add | Subtract, Self::Constant(0)) | (same, Multiply, Self::Constant(1)) => same,
            (a, _, b) => Self::Binary(operator, Box::new([a, b])),
        }
    }

    /// The opposite of a truth.
    pub fn negated(self) -> Self {
        let Self::Binary(operator, operands) = self else { return self.with(Operator::Equal, 0) };
        let [a, b] = *operands;
        match operator {
            Operator::AtMost => b.with(Operator::Less, a),
            Operator::Less => b.with(Operator::AtMost, a),
            Operator::Equal => a.with(Operator::Unequal, b),
            Operator::Unequal => a.with(Operator::Equal, b),
            Operator::And => a.negated().with(Operator::Or, b.negated()),
            Operator::Or => a.negated().with(Operator::And, b.negated()),
            _ => a.with(operator, b).with(Operator::Equal, 0),
        }
    }

    pub fn as_binary(&self) -> Option<(Operator, &Self, &Self)> {
        if let Self::Binary(operator, operands) = self {
            Some((*operator, &operands[0], &operands[1]))
        } else {
            None
        }
    }

    /// The term of a fold is no operand, since it has its values in other rows.
    pub fn operands(&self) -> std::slice::Iter<'_, Self> {
        match self {
            Self::Element(_, indices) => indices.iter(),
            Self::Unary(_, operand) => std::slice::from_ref(&**operand).iter(),
            Self::Binary(_, operands) => operands.iter(),
            _ => [].iter(),
        }
    }

    /// The expression, its operands, theirs and so on.
    pub fn nodes(&self) -> Vec<&Self> {
        let (mut nodes, mut pending) = (Vec::new(), vec![self]);
        while let Some(node) = pending.pop() {
            nodes.push(node);
            pending.extend(node.operands().rev());
        }
        nodes
    }

    /// Every variable that it reads, in any row.
    pub fn variables(&self) -> Vec<VariableId> {
        let of_node = |node: &Self| match node {
            Self::Variable(variable) | Self::Element(variable, _) => vec![*variable],
            Self::Fold(fold) => fold.term.variables(),
            _ => Vec::new(),
        };
        self.nodes().into_iter().flat_map(of_node).collect()
    }

    pub fn occurrences(&self, part: &Self) -> usize {
        self.nodes().into_iter().filter(|node| *node == part).count()
    }

    pub fn replacing(&self, part: &Self, by: &Self) -> Self {
        match self {
            _ if self == part => by.clone(),
            Self::Unary(function, operand) => function.of(operand.replacing(part, by)),
            Self::Binary(operator, operands) => {
                operands[0].replacing(part, by).with(*operator, operands[1].replacing(part, by))
            }
            _ => self.clone(),
        }
    }

    /// Splits `base + offset` into the two.
    pub fn base_and_offset(&self) -> (&Self, i128) {
        match self.as_binary() {
            Some(
                (Operator::Add, base, Self::Constant(offset)) | (Operator::Add, Self::Constant(offset), base),
            ) => (base, *offset),
            Some((Operator::Subtract, base, Self::Constant(offset))) => (base, offset.saturating_neg()),
            _ => (self, 0),
        }
    }

    /// The variable and the offset, if it is no more than a variable plus a constant.
    pub fn shifted_variable(&self) -> Option<(VariableId, i64)> {
        let (&Self::Variable(variable), offset) = self.base_and_offset() else { return None };
        Some((variable, i32::try_from(offset).ok()?.into()))
    }
}

impl From<i128> for Expr {
    fn from(value: i128) -> Self {
        Self::Constant(value)
    }
}
