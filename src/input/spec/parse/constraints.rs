//! The lines below `where`. Each becomes one rule for each comparison in it, and for each place where its names meet.

use super::meaning::{Binding, Resolver, Sort};
use super::syntax::{Claim, Form, Name, Node, Statement, Type};
use crate::input::spec::error::Fault;
use crate::input::spec::expr::{Expr, LevelId};
use crate::input::spec::pattern::Pattern;
use crate::input::spec::{Constraint, Key, Property, Rule, Whole};

const MOST_RULES: usize = 2000;
/// The names of one comparison may meet in this many ways.
const MOST_READINGS: usize = 1000;

type Rules = Vec<(Rule, LevelId)>;

pub fn add(resolver: &mut Resolver, statement: &Statement) -> Result<(), Fault> {
    match &statement.claim {
        Claim::Holds(node) => add_condition(resolver, statement, node),
        Claim::Is(names, said) => names.iter().try_for_each(|name| match said {
            _ if resolver.bindings(&name.text).is_empty() => {
                Err(resolver.unknown_name(&name.text, name.place))
            }
            Type::Word(pattern) => {
                let names = pattern.counts().flat_map(Node::names).chain([name.text.as_str()]).collect();
                for_each_reading(resolver, statement, names, |resolver| matching(resolver, name, pattern))
            }
            Type::Integer | Type::Decimal { .. } => Ok(()),
        }),
    }
}

fn add_condition(resolver: &mut Resolver, statement: &Statement, node: &Node) -> Result<(), Fault> {
    if let Form::All(nodes) = &node.form {
        return nodes.iter().try_for_each(|node| add_condition(resolver, statement, node));
    }
    for_each_reading(resolver, statement, node.names(), |resolver| match &node.form {
        Form::Call(name, arguments) if node.is_property() => property(resolver, node, name, arguments),
        _ => {
            let condition = resolver.truth(node)?;
            let level = resolver.level_of(&[&condition], node)?;
            Ok(vec![(Rule::Holds(condition), level)])
        }
    })
}

/// A name may be declared in several places. Every choice among those that makes sense gives its rules.
fn for_each_reading(
    resolver: &mut Resolver,
    statement: &Statement,
    mut names: Vec<&str>,
    rules: impl Fn(&mut Resolver) -> Result<Rules, Fault>,
) -> Result<(), Fault> {
    names.sort_unstable();
    names.dedup();
    let mut choices: Vec<_> = names.into_iter().map(|name| (name, resolver.bindings(name))).collect();
    choices.retain(|(_, bindings)| !bindings.is_empty());
    let readings = choices.iter().fold(1usize, |count, (_, bindings)| count.saturating_mul(bindings.len()));
    if readings > MOST_READINGS || resolver.spec.constraints.len() > MOST_RULES {
        return Err(statement
            .place
            .fault(format!("the spec comes to over {MOST_RULES} comparisons; use lists")));
    }

    let (before, mut first_fault) = (resolver.spec.constraints.len(), None);
    for mut reading in 0..readings {
        resolver.chosen.clear();
        for (name, bindings) in &choices {
            resolver.chosen.insert((*name).into(), bindings[reading % bindings.len()]);
            reading /= bindings.len();
        }
        match rules(resolver) {
            Ok(rules) => {
                resolver.spec.constraints.extend(rules.into_iter().map(|(rule, level)| Constraint {
                    rule,
                    level,
                    groups: statement.groups.clone(),
                    place: statement.place,
                    text: statement.text.clone(),
                }))
            }
            Err(fault) => first_fault = first_fault.or(Some(fault)),
        }
    }
    first_fault.filter(|_| resolver.spec.constraints.len() == before).map_or(Ok(()), Err)
}

fn matching(resolver: &mut Resolver, name: &Name, stated: &Pattern<Node>) -> Result<Rules, Fault> {
    let Some(&Binding::Variable(word)) = resolver.chosen.get(&name.text) else {
        return Err(name.place.fault(format!("`{}` is an index, and so a number", name.text)));
    };
    let pattern = stated.try_map(|count| resolver.integer(count))?;
    let (spec, variable) = (&resolver.spec, &resolver.spec.variables[word]);
    for (count, node) in pattern.counts().zip(stated.counts()) {
        if !spec.level_of(count).is_some_and(|level| spec.is_within(variable.level, level)) {
            return Err(node
                .place
                .fault(format!("`{}` has no one value where `{}` is", node.text, name.text)));
        }
    }
    Ok(vec![(Rule::Matches(word, pattern), variable.level)])
}

fn property(resolver: &mut Resolver, call: &Node, name: &str, arguments: &[Node]) -> Result<Rules, Fault> {
    let (properties, vertices, stated_keys): (&[_], _, _) = match (name, arguments) {
        ("distinct", _) => (&[Property::Distinct], None, arguments),
        ("sorted", _) => (&[Property::Sorted], None, arguments),
        ("increasing", _) => (&[Property::Sorted, Property::Distinct], None, arguments),
        ("permutation", [_]) => (&[Property::Permutation], None, arguments),
        ("simple", [_, _]) => (&[Property::Simple], None, arguments),
        ("tree", [n, _, _]) => (&[Property::Tree], Some(n), &arguments[1..]),
        ("connected", [n, _, _]) => (&[Property::Connected], Some(n), &arguments[1..]),
        ("acyclic", [n, _, _]) => (&[Property::Acyclic], Some(n), &arguments[1..]),
        _ => {
            let usage = match name {
                "permutation" => "p",
                "simple" => "u, v",
                _ => "n, u, v",
            };
            return Err(call
                .place
                .fault(format!("these are not the arguments of `{name}`; write `{name}({usage})`")));
        }
    };
    let mut keys = Vec::new();
    for node in stated_keys {
        keys.push(if matches!(properties[0], Property::Distinct | Property::Sorted) {
            let (expr, sort) = resolver.typed(node)?;
            Key { expr, is_text: sort == Sort::Text }
        } else {
            Key { expr: resolver.integer(node)?, is_text: false }
        });
    }
    let exprs: Vec<&Expr> = keys.iter().map(|key| &key.expr).collect();
    let (level, scope) = resolver.list_of(&exprs, call)?;

    let mut count = None;
    if let Some(node) = vertices {
        let expr = resolver.integer(node)?;
        if !resolver.spec.is_within(scope, resolver.level_of(&[&expr], node)?) {
            return Err(node
                .place
                .fault(format!("the number of vertices comes first, as in `{name}(n, u, v)`")));
        }
        let ((base, offset), (edges, extra)) =
            (expr.base_and_offset(), resolver.spec.levels[level].count.base_and_offset());
        let is_miscounted =
            base == edges && !matches!(base, Expr::Constant(_)) && offset.checked_sub(extra) != Some(1);
        if name == "tree" && is_miscounted && resolver.spec.levels[level].parent == scope {
            return Err(call.place.fault(format!(
                "a tree has one edge fewer than it has vertices; count its edges by `{} - 1`",
                node.text
            )));
        }
        count = Some(expr);
    }
    let whole = |&property| Whole { property, level, keys: keys.clone(), vertices: count.clone() };
    Ok(properties.iter().map(|property| (Rule::Whole(whole(property)), scope)).collect())
}
