//! Permutes the nine positions and tests each full grid: 9! steps a case. Wrong, because swapping two
//! equal digits gives the same grid, which is then counted again.
// judge: expect WA

fn has_equal_sums(grid: &[u32; 9]) -> bool {
    let sum = grid[0] + grid[1] + grid[2];
    (1..3).all(|row| grid[3 * row] + grid[3 * row + 1] + grid[3 * row + 2] == sum)
        && (0..3).all(|col| grid[col] + grid[col + 3] + grid[col + 6] == sum)
}

/// Fills the grid from `cell` on. `unused` has a bit for each position in `digits`.
fn count(digits: &[u32], unused: u32, grid: &mut [u32; 9], cell: usize) -> u32 {
    if cell == 9 {
        return u32::from(has_equal_sums(grid));
    }
    let (mut total, mut untried) = (0, unused);
    while untried != 0 {
        let position = untried.trailing_zeros() as usize;
        untried &= untried - 1;
        grid[cell] = digits[position];
        total += count(digits, unused ^ (1 << position), grid, cell + 1);
    }
    total
}

fn main() {
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    let numbers: Vec<u32> = input.split_whitespace().map(|number| number.parse().unwrap()).collect();
    for (case, digits) in (1..).zip(numbers[1..].chunks(9)) {
        let grids = if digits.iter().all(|&digit| digit == digits[0]) {
            1
        } else if digits.iter().sum::<u32>() % 3 > 0 {
            0
        } else {
            count(digits, 0b1_1111_1111, &mut [0; 9], 0)
        };
        println!("#{case} Case\n{grids}");
    }
}
