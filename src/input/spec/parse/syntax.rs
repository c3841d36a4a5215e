//! A spec as it is written, before its names mean anything.

use crate::input::spec::error::Place;
use crate::input::spec::expr::Operator;
use crate::input::spec::pattern::Pattern;

/// The functions that say something of a whole list.
pub const PROPERTIES: [&str; 8] =
    ["acyclic", "connected", "distinct", "increasing", "permutation", "simple", "sorted", "tree"];

#[derive(Default)]
pub struct Document {
    pub layout: Vec<Item>,
    pub statements: Vec<Statement>,
    pub groups: Vec<(String, Place)>,
    pub not_understood: Vec<String>,
}

#[derive(Clone)]
pub struct Name {
    pub text: String,
    pub place: Place,
}

/// A line of the layout, or a part of one.
pub enum Item {
    Literal(String),
    Value(Name),
    Line(Vec<Item>),
    Repeat(Box<Repetition>),
    /// Each branch has its first token, and its lines.
    OneOf(Place, Vec<(String, Vec<Item>)>),
}

pub struct Repetition {
    pub count: Count,
    pub body: Vec<Item>,
    pub sentinel: Option<String>,
    pub style: Style,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Style {
    Lines,
    List,
    /// These are the lines of `a[n][m]`.
    Grid,
}

pub struct Count {
    pub least: Node,
    /// With a second number, the input does not state the count.
    pub most: Option<Node>,
    pub index: Option<Name>,
    pub text: String,
}

/// A line below `where`.
pub struct Statement {
    pub claim: Claim,
    pub groups: Vec<String>,
    pub place: Place,
    pub text: String,
}

pub enum Claim {
    Is(Vec<Name>, Type),
    Holds(Node),
}

pub enum Type {
    Integer,
    Decimal { least_digits: u32, most_digits: u32 },
    Word(Pattern<Node>),
}

#[derive(Clone)]
pub struct Node {
    pub form: Form,
    pub place: Place,
    pub text: String,
}

#[derive(Clone)]
pub enum Form {
    /// `scale` of its digits come after the point.
    Number {
        digits: i128,
        scale: u32,
    },
    Text(String),
    /// A name, and the indices after it.
    Name(String, Vec<Node>),
    /// `|x|` and `not x` are calls too.
    Call(String, Vec<Node>),
    Binary(Operator, Box<[Node; 2]>),
    /// The comparisons that a chain or a list stands for.
    All(Vec<Node>),
}

impl Node {
    pub fn number(value: i128, place: Place) -> Self {
        Self { form: Form::Number { digits: value, scale: 0 }, place, text: value.to_string() }
    }

    pub fn is_property(&self) -> bool {
        matches!(&self.form, Form::Call(name, _) if PROPERTIES.contains(&name.as_str()))
    }

    pub fn children(&self) -> &[Self] {
        match &self.form {
            Form::Name(_, nodes) | Form::Call(_, nodes) | Form::All(nodes) => nodes,
            Form::Binary(_, nodes) => &nodes[..],
            Form::Number { .. } | Form::Text(_) => &[],
        }
    }

    /// The names in it, with repeats.
    pub fn names(&self) -> Vec<&str> {
        let own = if let Form::Name(name, _) = &self.form { Some(name.as_str()) } else { None };
        own.into_iter().chain(self.children().iter().flat_map(Self::names)).collect()
    }
}
