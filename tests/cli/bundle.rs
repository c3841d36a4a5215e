//! `judge bundle`. Unless a test says otherwise, the problem `p` adds 1 and 2.

mod c;
mod crates;
mod handing_over;
mod modules;

use crate::space::{Done, Space};

/// The note on a bundle for which less had to be left out.
const FELL_BACK: &str = "it holds more of the library";

/// A Rust program that prints this expression, after these items.
fn showing(items: &str, expression: &str) -> String {
    format!("{items}\nfn main() {{\n    println!(\"{{}}\", {expression});\n}}\n")
}

/// The first bundle that was tried has passed.
#[track_caller]
fn bundled(space: &Space, args: &str) -> Done {
    space.run(&format!("bundle {args}")).exits(0).says(" AC ").omits(FELL_BACK)
}

#[track_caller]
fn assert_holds(done: &Done, present: &[&str], absent: &[&str]) {
    for text in present {
        assert!(done.stdout.contains(text), "{text:?} is not in:\n{}", done.stdout);
    }
    for text in absent {
        assert!(!done.stdout.contains(text), "{text:?} is in:\n{}", done.stdout);
    }
}

/// What a bundle prints, built by this command with no help from the judge.
#[track_caller]
fn output_alone(bundle: &Done, file: &str, compile: &str) -> String {
    let empty = Space::bare();
    empty.file(file, &bundle.stdout);
    empty.shell(&format!("{compile} {file} -o main && ./main")).exits(0).stdout
}
