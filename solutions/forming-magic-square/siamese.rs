//! Builds one magic square by the Siamese method: 1 goes in the top middle, and each next digit up and
//! to the right with wrap-around, or below if that cell is taken. Every 3x3 magic square is one of its
//! eight rotations and reflections, so the cost is constant.

type Square = [[u32; 3]; 3];

fn siamese() -> Square {
    let (mut square, mut row, mut col) = ([[0; 3]; 3], 0, 1);
    for digit in 1..=9 {
        square[row][col] = digit;
        let (up, right) = ((row + 2) % 3, (col + 1) % 3);
        (row, col) = if square[up][right] == 0 { (up, right) } else { ((row + 1) % 3, col) };
    }
    square
}

fn main() {
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    let grid: Vec<u32> = input.split_whitespace().map(|digit| digit.parse().unwrap()).collect();
    let (mut square, mut least) = (siamese(), u32::MAX);
    // Transposing and flipping by turns passes through all eight symmetries.
    for turn in 0..8 {
        least = least.min(square.iter().flatten().zip(&grid).map(|(a, b)| a.abs_diff(*b)).sum());
        if turn & 1 == 0 {
            square = [0, 1, 2].map(|col| square.map(|row| row[col]));
        } else {
            square.reverse();
        }
    }
    println!("{least}");
}
