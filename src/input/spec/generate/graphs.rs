//! The edges of a tree or a graph. Vertices count from 0 here.

use std::collections::HashSet;

use super::random::Random;
use super::shape::Tree;
use crate::input::spec::plan::structures::Graph;

pub struct Wanted {
    pub vertices: u64,
    pub edges: usize,
    pub tree: Tree,
    /// The vertices and the edges stay in the order in which they are made.
    pub is_in_order: bool,
}

/// Gives a column for each end of the edges. `firsts` are the numbers that those give to the first vertex.
/// There are fewer edges than wanted only if no more are possible.
pub fn edges(graph: &Graph, wanted: &Wanted, firsts: [i64; 2], random: &mut Random) -> Vec<Vec<i64>> {
    // The other vertices would have no edge, however many they are.
    let vertices = wanted.vertices.min(2 * wanted.edges as u64 + 1) as usize;
    let mut edges = Vec::with_capacity(wanted.edges);
    if graph.is_connected || wanted.tree != Tree::Random {
        let children = (1..vertices).take(wanted.edges);
        edges
            .extend(children.map(|child| [wanted.tree.parent(child, vertices, random) as u32, child as u32]));
    }
    let keeps_direction = graph.is_acyclic || (graph.is_simple && graph.has_both_directions);
    if edges.len() < wanted.edges && vertices > 0 {
        add_edges(graph, &mut edges, vertices, wanted.edges, random);
    }

    let labels = labels(wanted, vertices, random);
    if !wanted.is_in_order {
        random.shuffle(&mut edges);
    }
    let mut labelled = |edge: [u32; 2]| {
        let [u, v] = edge.map(|vertex| labels[vertex as usize]);
        let is_reversed = match graph.lesser {
            Some(column) => (u > v) == (column == 0),
            None => {
                !keeps_direction && !wanted.is_in_order && wanted.tree == Tree::Random && random.one_in(2)
            }
        };
        let [u, v] = std::hint::select_unpredictable(is_reversed, [v, u], [u, v]);
        (firsts[0].wrapping_add(u as i64), firsts[1].wrapping_add(v as i64))
    };
    let (from, to) = edges.into_iter().map(&mut labelled).unzip();
    vec![from, to]
}

/// Programs start at the first vertex. So in a tree with a form, that is the root.
fn labels(wanted: &Wanted, count: usize, random: &mut Random) -> Vec<u64> {
    if wanted.is_in_order {
        return (0..count as u64).collect();
    }
    let mut labels = random.distinct(wanted.vertices, count);
    if let Some(first) = labels.iter().position(|&label| label == 0).filter(|_| wanted.tree != Tree::Random) {
        labels.swap(0, first);
    }
    labels
}

fn add_edges(graph: &Graph, edges: &mut Vec<[u32; 2]>, vertices: usize, wanted: usize, random: &mut Random) {
    let is_directed = !graph.is_acyclic && (graph.has_both_directions || !graph.is_simple);
    let mut seen: HashSet<_> = edges.iter().copied().filter(|_| graph.is_simple).collect();
    let room = vertices as u64 * (vertices as u64 - 1) / if is_directed { 1 } else { 2 };
    if graph.is_simple && room / 2 <= wanted as u64 {
        let pairs = (0..vertices as u32).flat_map(|u| (0..vertices as u32).map(move |v| [u, v]));
        let mut free: Vec<_> =
            pairs.filter(|edge @ [u, v]| (u < v || (is_directed && u > v)) && !seen.contains(edge)).collect();
        random.shuffle(&mut free);
        free.truncate(wanted - edges.len());
        return edges.extend(free);
    }
    let may_loop = !graph.is_simple && !graph.is_acyclic;
    while edges.len() < wanted && (may_loop || vertices > 1) {
        let [u, v] = [(); 2].map(|()| random.below(vertices) as u32);
        let edge = if is_directed { [u, v] } else { [u.min(v), u.max(v)] };
        if (u != v || may_loop) && (!graph.is_simple || seen.insert(edge)) {
            edges.push(edge);
        }
    }
}

/// The parent of each vertex but the root, in the order of the vertices.
pub fn parents(wanted: &Wanted, is_root_last: bool, random: &mut Random) -> Vec<u64> {
    let vertices = wanted.edges + 1;
    let mut labels: Vec<_> = (0..vertices).collect();
    if !wanted.is_in_order {
        random.shuffle(&mut labels[1..]);
    }
    let mut parents = vec![0; wanted.edges];
    for child in 1..vertices {
        parents[labels[child] - 1] = labels[wanted.tree.parent(child, vertices, random)] as u64;
    }
    if is_root_last {
        parents = parents.into_iter().rev().map(|parent| wanted.edges as u64 - parent).collect();
    }
    parents
}
