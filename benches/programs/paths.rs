//! A typical contest solution: shortest paths in a graph made from a seed.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

fn distances(edges: &[Vec<(usize, u64)>]) -> Vec<u64> {
    let mut best = vec![u64::MAX; edges.len()];
    let mut queue = BinaryHeap::from([Reverse((0, 0))]);
    while let Some(Reverse((distance, node))) = queue.pop() {
        if distance < best[node] {
            best[node] = distance;
            for &(next, length) in &edges[node] {
                queue.push(Reverse((distance + length, next)));
            }
        }
    }
    best
}

fn main() {
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    let nodes: usize = input.trim().parse().unwrap();
    let mut seed = 1u64;
    let mut random = || {
        seed = seed.wrapping_mul(6364136223846793005).wrapping_add(1);
        seed >> 33
    };
    let mut edges = vec![Vec::new(); nodes];
    for _ in 0..5 * nodes {
        edges[random() as usize % nodes].push((random() as usize % nodes, random() % 1000));
    }
    let mut reached: Vec<_> = distances(&edges).into_iter().filter(|&distance| distance < u64::MAX).collect();
    reached.sort();
    std::hint::black_box("EDIT");
    println!("{}", reached.first().unwrap());
}
