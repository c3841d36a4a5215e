//! Labels the cells in reading order; equal labels mean merged. Three neighbours decide which labels
//! keep every block a rectangle. It visits each layout once, so it costs as much as the answer is
//! large: a moment for 4x4, seconds for 5x5, hours for 6x6.
// judge: expect book=AC large=TLE

struct Search {
    rows: usize,
    cols: usize,
    labels: Vec<usize>,
    layouts: u128,
    without_singles: u128,
}

impl Search {
    fn label(&mut self, cell: usize) {
        if cell == self.labels.len() {
            self.layouts += 1;
            self.without_singles += u128::from(!(0..cell).any(|cell| self.is_single(cell)));
            return;
        }
        let (row, col) = (cell / self.cols, cell % self.cols);
        let up = (row > 0).then(|| self.labels[cell - self.cols]);
        let left = (col > 0).then(|| self.labels[cell - 1]);
        // A cell's own number is a label that no earlier cell has.
        let fresh = Some(cell);
        let choices = if up.is_none() || left.is_none() {
            [fresh, up, left]
        } else if up == left {
            [up, None, None]
        } else {
            let diagonal = Some(self.labels[cell - self.cols - 1]);
            [fresh, up.filter(|_| up != diagonal), left.filter(|_| left != diagonal)]
        };
        for &label in choices.iter().flatten() {
            self.labels[cell] = label;
            self.label(cell + 1);
        }
    }

    /// A block bears the number of its first cell, and grows from there to the right or down.
    fn is_single(&self, cell: usize) -> bool {
        let grows_right = cell % self.cols + 1 < self.cols && self.labels[cell + 1] == cell;
        let grows_down = cell / self.cols + 1 < self.rows && self.labels[cell + self.cols] == cell;
        self.labels[cell] == cell && !grows_right && !grows_down
    }
}

fn main() {
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    let sides: Vec<usize> = input.split_whitespace().map(|side| side.parse().unwrap()).collect();
    let (rows, cols) = (sides[0], sides[1]);
    let mut search = Search { rows, cols, labels: vec![0; rows * cols], layouts: 0, without_singles: 0 };
    search.label(0);
    println!("{}\n{}", search.layouts, search.without_singles);
}
