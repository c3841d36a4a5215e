//! Dynamic programming over the boundary between finished and open cells. A layout is a choice of
//! walls in which no wall ends or turns at an inner corner. The boundary remembers, for the last cell
//! of each column, whether it has a wall to its left and one above. Cost: O(R * C * 4^C) at most.

use std::collections::HashMap;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Boundary {
    left_walls: u16,
    top_walls: u16,
}

fn has(bits: u16, col: usize) -> bool {
    bits >> col & 1 == 1
}

fn with(bits: u16, col: usize, wall: bool) -> u16 {
    bits & !(1 << col) | u16::from(wall) << col
}

impl Boundary {
    /// Whether a wall below would leave this column's last cell on its own.
    fn is_boxed_in(self, col: usize) -> bool {
        has(self.top_walls, col) && has(self.left_walls, col) && has(self.left_walls, col + 1)
    }
}

fn count(rows: usize, cols: usize, allow_singles: bool) -> u128 {
    // The grid's right edge is a wall to the left of one more column.
    let mut ways = HashMap::from([(Boundary { left_walls: 1 << cols, top_walls: 0 }, 1u128)]);
    for (row, col) in (0..rows).flat_map(|row| (0..cols).map(move |col| (row, col))) {
        let mut next = HashMap::new();
        for (boundary, count) in ways {
            for (top, left) in [(false, false), (false, true), (true, false), (true, true)] {
                let fits = if row == 0 || col == 0 {
                    (top || row > 0) && (left || col > 0)
                } else {
                    let (north, west) = (has(boundary.left_walls, col), has(boundary.top_walls, col - 1));
                    // Walls at this corner may meet a straight line, or all run straight.
                    (north && left) || (west && top) || !(north || left || west || top)
                };
                if fits && (allow_singles || !top || !boundary.is_boxed_in(col)) {
                    let left_walls = with(boundary.left_walls, col, left);
                    let top_walls = with(boundary.top_walls, col, top);
                    *next.entry(Boundary { left_walls, top_walls }).or_insert(0) += count;
                }
            }
        }
        ways = next;
    }
    ways.retain(|boundary, _| allow_singles || !(0..cols).any(|col| boundary.is_boxed_in(col)));
    ways.values().sum()
}

fn main() {
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    let sides: Vec<usize> = input.split_whitespace().map(|side| side.parse().unwrap()).collect();
    println!("{}\n{}", count(sides[0], sides[1], true), count(sides[0], sides[1], false));
}
