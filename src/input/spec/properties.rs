//! What a spec says of a whole list: that it is distinct, sorted, a permutation, or some kind of graph.

use super::disjoint_sets::DisjointSets;
use super::values::Values;
use super::{Property, Whole};
use crate::text::counted;

/// How a list lacks a property.
pub struct Breach {
    /// The element that shows it, counted from 0.
    pub index: Option<usize>,
    pub cause: String,
}

fn at(index: usize, cause: impl Into<String>) -> Option<Breach> {
    Some(Breach { index: Some(index), cause: cause.into() })
}

/// `path` leads from the present row to the rows of the list.
pub fn breach(values: &mut Values, whole: &Whole, path: &[usize]) -> Option<Breach> {
    let vertices = whole.vertices.as_ref().map(|vertices| values.evaluate(vertices).unwrap_or(0));
    if let Some((vertices, ends)) = vertices.zip(values.stored_columns(&whole.keys, path)) {
        return of_graph(whole.property, vertices, ends[0], ends[1]);
    }
    let mut columns = values.key_columns(&whole.keys, path);
    let count = columns[0].len();
    let repeated = |values: &Values, columns: &[Vec<i64>], what: &str| {
        let order = |a: u32, b: u32| values.order(&whole.keys, columns, a as usize, b as usize);
        let mut indices: Vec<_> = (0..count as u32).collect();
        indices.sort_unstable_by(|&a, &b| order(a, b).then(a.cmp(&b)));
        let pair = indices.windows(2).filter(|it| order(it[0], it[1]).is_eq()).min_by_key(|it| it[1])?;
        at(pair[1] as usize, format!("{what} {} is the same as {what} {}", pair[1] + 1, pair[0] + 1))
    };
    match whole.property {
        Property::Distinct => repeated(values, &columns, "element"),
        Property::Sorted => {
            let index =
                (1..count).find(|&index| values.order(&whole.keys, &columns, index - 1, index).is_gt())?;
            at(index, format!("element {} is out of order", index + 1))
        }
        Property::Permutation => {
            match columns[0].iter().position(|value| !(1..=count as i64).contains(value)) {
                Some(index) => at(index, format!("{} is not from 1 to {count}", columns[0][index])),
                None => repeated(values, &columns, "element"),
            }
        }
        Property::Simple => {
            let [from, to] = &mut columns[..] else { return None };
            for (index, (u, v)) in from.iter_mut().zip(to).enumerate() {
                if u == v {
                    return at(index, format!("edge {} is a loop", index + 1));
                }
                (*u, *v) = ((*u).min(*v), (*u).max(*v));
            }
            repeated(values, &columns, "edge")
        }
        Property::Tree | Property::Connected | Property::Acyclic => {
            of_graph(whole.property, vertices?, &columns[0], &columns[1])
        }
    }
}

fn of_graph(property: Property, vertices: i128, from: &[i64], to: &[i64]) -> Option<Breach> {
    let edges = || from.iter().zip(to).enumerate();
    for (index, (&u, &v)) in edges() {
        if let Some(vertex) = [u, v].into_iter().find(|&vertex| !(1..=vertices).contains(&vertex.into())) {
            return at(index, format!("the vertex {vertex} is not from 1 to {vertices}"));
        }
    }
    if property == Property::Acyclic {
        return edge_in_cycle(from, to)
            .and_then(|index| at(index, format!("edge {} is in a cycle", index + 1)));
    }
    if (from.len() as i128) < vertices.saturating_sub(1) {
        let cause = format!("{} cannot connect {vertices} vertices", counted(from.len(), "edge"));
        return Some(Breach { index: None, cause });
    }

    let mut sets = DisjointSets::new(vertices.max(0) as usize);
    for (index, (&u, &v)) in edges() {
        if !sets.join(u as usize - 1, v as usize - 1) && property == Property::Tree {
            return at(index, format!("edge {} closes a cycle", index + 1));
        }
    }
    let apart = (0..vertices.max(0) as usize).find(|&vertex| sets.find(vertex) != 0)?;
    Some(Breach { index: None, cause: format!("no path leads from vertex 1 to vertex {}", apart + 1) })
}

/// Vertices are known by their first edge, so time and memory depend on the edges alone.
fn edge_in_cycle(from: &[i64], to: &[i64]) -> Option<usize> {
    #[derive(Clone, Copy, PartialEq)]
    enum Visit {
        Never,
        Begun,
        Done,
    }
    let mut edges: Vec<_> = (0..from.len() as u32).collect();
    edges.sort_unstable_by_key(|&edge| (from[edge as usize], edge));
    let leaves =
        |position: usize, vertex: i64| edges.get(position).is_some_and(|&it| from[it as usize] == vertex);

    let mut visits = vec![Visit::Never; edges.len()];
    // Each entry is a vertex, and the position of its next edge.
    let mut stack = Vec::new();
    for root in 0..edges.len() {
        if visits[root] != Visit::Never || (root > 0 && leaves(root - 1, from[edges[root] as usize])) {
            continue;
        }
        visits[root] = Visit::Begun;
        stack.push((root, root));
        while let Some((vertex, position)) = stack.pop() {
            if !leaves(position, from[edges[vertex] as usize]) {
                visits[vertex] = Visit::Done;
                continue;
            }
            stack.push((vertex, position + 1));
            let edge = edges[position] as usize;
            let next = edges.partition_point(|&other| from[other as usize] < to[edge]);
            match visits.get(next).filter(|_| leaves(next, to[edge])) {
                Some(Visit::Begun) => return Some(edge),
                Some(Visit::Never) => {
                    visits[next] = Visit::Begun;
                    stack.push((next, next));
                }
                _ => {}
            }
        }
    }
    None
}
