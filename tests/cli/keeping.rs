//! What a person wrote is kept, and nothing is passed over in silence.

mod files;
mod targets;
mod tools;

use crate::space::Space;

const SUM: &str = "print(sum(map(int, input().split())))\n";

/// Adds a test to the folder `tests`.
fn pair<'s>(space: &'s Space, tests: &str, input: &str, answer: &str) -> &'s Space {
    space.file(&format!("{tests}/1.in"), input).file(&format!("{tests}/1.out"), answer)
}

/// A flat round in `folder`, where a.py adds, b.py doubles, and each fails the other's test.
fn round_in(space: &Space, folder: &str) {
    pair(space, &format!("{folder}/tests/a"), "1 2\n", "3\n").file(&format!("{folder}/a.py"), SUM);
    pair(space, &format!("{folder}/tests/b"), "7\n", "14\n")
        .file(&format!("{folder}/b.py"), "print(2 * int(input()))\n");
}
