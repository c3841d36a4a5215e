//! The lines above `where`, which declare the variables and the levels.

use super::meaning::{Binding, ORDER_STEP, Resolver};
use super::syntax::{Claim, Document, Item, Name, Node, Repetition, Style, Type};
use crate::input::spec::error::{Fault, Place};
use crate::input::spec::expr::{Expr, LevelId, Operator, VariableId};
use crate::input::spec::{Block, Constraint, Kind, Level, Part, ROOT, Repeat, Rule, Variable};

const MOST_VARIABLES: usize = 200;
/// The end of a block that is still being declared.
const OPEN: usize = usize::MAX;

struct Layout<'a> {
    resolver: &'a mut Resolver,
    document: &'a Document,
    order: usize,
    blocks: Vec<Block>,
}

/// Where some items stand.
#[derive(Clone, Copy)]
struct Within {
    level: LevelId,
    scope: LevelId,
    style: Style,
}

pub fn declare(resolver: &mut Resolver, document: &Document) -> Result<(), Fault> {
    let mut layout = Layout { resolver, document, order: 0, blocks: Vec::new() };
    let parts = layout.parts(&document.layout, Within { level: ROOT, scope: ROOT, style: Style::Lines })?;
    resolver.spec.layout = parts;
    Ok(())
}

impl Layout<'_> {
    fn parts(&mut self, items: &[Item], within: Within) -> Result<Vec<Part>, Fault> {
        items.iter().map(|item| self.part(item, within)).collect()
    }

    fn part(&mut self, item: &Item, within: Within) -> Result<Part, Fault> {
        Ok(match item {
            Item::Literal(token) => Part::Literal(token.clone()),
            Item::Value(name) => Part::Value(self.value(name, within)?),
            Item::Line(fields) => {
                let parts = self.parts(fields, within)?;
                self.refuse_after_spaces(&parts, within.style == Style::List)?;
                Part::Line(parts)
            }
            Item::Repeat(repetition) => Part::Repeat(self.repeat(repetition, within)?),
            Item::OneOf(place, lines) => {
                let choice = self.add("the kind of line".into(), Kind::Choice, *place, within)?;
                let mut branches = Vec::new();
                for ((token, body), index) in lines.iter().zip(0..) {
                    let level =
                        self.level(within.level, Expr::Variable(choice).with(Operator::Equal, index), true);
                    branches.push((
                        token.clone(),
                        self.block(body, Within { level, style: Style::Lines, ..within })?,
                    ));
                }
                let last = branches.len() as i128 - 1;
                self.bound(choice, [0.into(), last.into()], *place, "one of");
                Part::OneOf { choice, branches }
            }
        })
    }

    /// A text with spaces takes all that is left of its line.
    fn refuse_after_spaces(&self, fields: &[Part], is_in_list: bool) -> Result<(), Fault> {
        for (index, field) in fields.iter().enumerate() {
            match field {
                Part::Repeat(list) => self.refuse_after_spaces(&list.body, true)?,
                Part::Value(id) if is_in_list || index + 1 < fields.len() => {
                    let Variable { name, kind, place, .. } = &self.resolver.spec.variables[*id];
                    if matches!(kind, Kind::Word { has_spaces: true, .. }) {
                        return Err(place
                            .fault(format!("`{name}` may have spaces, so it must be the last on its line")));
                    }
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn add(&mut self, name: String, kind: Kind, place: Place, within: Within) -> Result<VariableId, Fault> {
        let variables = &mut self.resolver.spec.variables;
        if variables.len() >= MOST_VARIABLES {
            return Err(place.fault(format!("a spec may have {MOST_VARIABLES} values; use lists")));
        }
        self.order += ORDER_STEP;
        let (Within { level, scope, style }, order, blocks) = (within, self.order, self.blocks.clone());
        variables.push(Variable {
            name,
            level,
            kind,
            scope,
            is_listed: style == Style::List,
            order,
            blocks,
            place,
        });
        Ok(variables.len() - 1)
    }

    fn bind(&mut self, name: &Name, binding: Binding, level: LevelId) -> Result<(), Fault> {
        let known = self.resolver.bindings(&name.text);
        if known.contains(&binding) {
            return Ok(());
        }
        if known.into_iter().any(|other| self.level_of(other) == level) {
            let cause = format!("`{}` stands for another value here already; choose another name", name.text);
            return Err(name.place.fault(cause));
        }
        self.resolver.declared.push((name.text.clone(), binding));
        Ok(())
    }

    fn level_of(&self, binding: Binding) -> LevelId {
        match binding {
            Binding::Variable(id) => self.resolver.spec.variables[id].level,
            Binding::Index(level) => level,
        }
    }

    fn value(&mut self, name: &Name, within: Within) -> Result<VariableId, Fault> {
        let kind = self.kind_of(&name.text)?;
        let id = self.add(name.text.clone(), kind, name.place, within)?;
        self.bind(name, Binding::Variable(id), within.level)?;
        if self.resolver.spec.variables[id].is_word() {
            self.resolver.add_measure(id, format!("len({})", name.text), Kind::Length { word: id });
        }
        Ok(id)
    }

    /// What the `is` lines make of a name. A group may narrow a word's pattern, but change no type.
    fn kind_of(&self, name: &str) -> Result<Kind, Fault> {
        let mut types = self.document.statements.iter().filter_map(|statement| match &statement.claim {
            Claim::Is(names, said) if names.iter().any(|it| it.text == name) => Some((statement, said)),
            _ => None,
        });
        let Some((first, said)) = types.next() else { return Ok(Kind::Integer) };
        if !first.groups.is_empty() {
            return Err(first
                .place
                .fault(format!("first say what `{name}` is in every test, below a plain `where`")));
        }
        let is_word = |said: &Type| matches!(said, Type::Word(_));
        if let Some((other, _)) = types.find(|(_, other)| !is_word(said) || !is_word(other)) {
            let cause = format!("these lines both say what `{name}` is; keep one");
            return Err(Fault { places: vec![other.place, first.place], cause });
        }
        Ok(match said {
            Type::Integer => Kind::Integer,
            &Type::Decimal { least_digits, most_digits } => Kind::Decimal { least_digits, most_digits },
            Type::Word(pattern) => {
                Kind::Word { has_spaces: pattern.alphabet().contains(b' '), measures: Vec::new() }
            }
        })
    }

    /// A count sees the nearest value of each name, and only what has been read before it.
    fn count(&mut self, node: &Node, level: LevelId) -> Result<Expr, Fault> {
        self.resolver.chosen.clear();
        for name in node.names() {
            let bindings = self.resolver.bindings(name).into_iter();
            let nearest = bindings.max_by_key(|&it| self.resolver.spec.is_within(level, self.level_of(it)));
            self.resolver.chosen.extend(nearest.map(|binding| (name.to_owned(), binding)));
        }
        let count = self.resolver.integer(node)?;
        let spec = &self.resolver.spec;
        let is_unfinished = |node: &Expr| {
            let Expr::Fold(fold) = node else { return false };
            let mut blocks = fold.term.variables().into_iter().flat_map(|id| &spec.variables[id].blocks);
            blocks.any(|block| block.level == fold.level && block.end == OPEN)
        };
        if !spec.is_within(level, self.resolver.level_of(&[&count], node)?)
            || count.nodes().into_iter().any(is_unfinished)
        {
            return Err(node
                .place
                .fault(format!("`{}` has no one value here, so it cannot be a count", node.text)));
        }
        Ok(count)
    }

    fn level(&mut self, parent: LevelId, count: Expr, is_branch: bool) -> LevelId {
        let levels = &mut self.resolver.spec.levels;
        let known = (1..levels.len()).find(|&id| levels[id].parent == parent && levels[id].count == count);
        known.unwrap_or_else(|| {
            levels.push(Level { parent, count, is_branch });
            levels.len() - 1
        })
    }

    fn bound(&mut self, id: VariableId, [least, most]: [Expr; 2], place: Place, text: &str) {
        let spec = &mut self.resolver.spec;
        for condition in [
            least.with(Operator::AtMost, Expr::Variable(id)),
            Expr::Variable(id).with(Operator::AtMost, most),
        ] {
            let (rule, level) = (Rule::Holds(condition), spec.variables[id].level);
            spec.constraints.push(Constraint { rule, level, groups: Vec::new(), place, text: text.into() });
        }
    }

    fn repeat(&mut self, repetition: &Repetition, within: Within) -> Result<Repeat, Fault> {
        let Repetition { count: stated, body, sentinel, style } = repetition;
        let (mut count, mut counter, place) =
            (self.count(&stated.least, within.level)?, None, stated.least.place);
        if let Some(most) = &stated.most {
            let bounds = [count, self.count(most, within.level)?];
            let name = if *style == Style::List { "the number of values" } else { "the number of repeats" };
            let id = self.add(name.into(), Kind::Count, place, within)?;
            self.bound(id, bounds, place, &stated.text);
            (count, counter) = (Expr::Variable(id), Some(id));
        }
        if self.resolver.spec.levels.len() > MOST_VARIABLES {
            return Err(place.fault(format!("a spec may have {MOST_VARIABLES} lists")));
        }
        let level = self.level(within.level, count, false);
        if let Some(index) = &stated.index {
            self.bind(index, Binding::Index(level), level)?;
        }
        let scope = if within.style == Style::Grid { within.scope } else { within.level };
        let repeat = self.block(body, Within { level, scope, style: *style })?;
        Ok(Repeat { counter, sentinel: sentinel.clone(), count_text: stated.text.clone(), ..repeat })
    }

    fn block(&mut self, items: &[Item], within: Within) -> Result<Repeat, Fault> {
        self.order += ORDER_STEP;
        let (level, start) = (within.level, self.order);
        self.blocks.push(Block { level, start, end: OPEN });
        let body = self.parts(items, within)?;
        self.blocks.pop();
        for block in self.resolver.spec.variables.iter_mut().flat_map(|variable| &mut variable.blocks) {
            if block.start == start {
                block.end = self.order;
            }
        }
        Ok(Repeat { level, body, counter: None, sentinel: None, count_text: String::new(), start })
    }
}
