//! The centre of a magic square must be 5. This permutes the other eight digits by swapping, keeps the
//! eight arrangements that are magic, and takes the cheapest: 8! steps.

const LINES: [[usize; 3]; 8] =
    [[0, 1, 2], [3, 4, 5], [6, 7, 8], [0, 3, 6], [1, 4, 7], [2, 5, 8], [0, 4, 8], [2, 4, 6]];

fn collect(ring: &mut [u32; 8], fixed: usize, squares: &mut Vec<[u32; 9]>) {
    if fixed == ring.len() {
        let [a, b, c, d, e, f, g, h] = *ring;
        let square = [a, b, c, d, 5, e, f, g, h];
        if LINES.iter().all(|line| line.iter().map(|&cell| square[cell]).sum::<u32>() == 15) {
            squares.push(square);
        }
    }
    for other in fixed..ring.len() {
        ring.swap(fixed, other);
        collect(ring, fixed + 1, squares);
        ring.swap(fixed, other);
    }
}

fn main() {
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    let grid: Vec<u32> = input.split_whitespace().map(|digit| digit.parse().unwrap()).collect();
    let mut squares = Vec::new();
    collect(&mut [1, 2, 3, 4, 6, 7, 8, 9], 0, &mut squares);
    let cost = |square: &[u32; 9]| square.iter().zip(&grid).map(|(a, b)| a.abs_diff(*b)).sum::<u32>();
    println!("{}", squares.iter().map(cost).min().unwrap());
}
