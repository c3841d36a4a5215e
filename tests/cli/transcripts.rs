//! All that the commands print, held against insta snapshots in `transcripts/snapshots`.
//!
//! After a deliberate change, run these tests with `INSTA_UPDATE=always`, and read the diff.

mod json;
mod mask;
mod reports;

use crate::space::{Done, Space};
use mask::masked;

#[track_caller]
fn assert_snapshot(name: &str, text: &str) {
    insta::with_settings!(
        { snapshot_path => "transcripts/snapshots", prepend_module_to_snapshot => false, omit_expression => true },
        { insta::assert_snapshot!(name, text) }
    );
}

/// Whether these are printed depends on the kernel and on inherited limits.
const MACHINE_WARNINGS: [&str; 4] = [
    "programs run with all of your rights",
    "the sandbox is incomplete",
    "the hard stack limit is",
    "programs may reserve only",
];

/// A series of commands, with all that they printed.
struct Transcript<'a> {
    space: &'a Space,
    text: String,
}

impl<'a> Transcript<'a> {
    fn new(space: &'a Space) -> Self {
        Self { space, text: String::new() }
    }

    /// Runs a line of shell.
    fn run(&mut self, line: &str) {
        let mut done = self.space.shell(line);
        done.stdout = masked(self.space, &done.stdout);
        done.stderr = masked(self.space, &done.stderr);
        self.add(line, &done);
    }

    /// For a command that measures nothing, so that all its figures are limits.
    fn run_unmasked(&mut self, line: &str) {
        self.add(line, &self.space.shell(line));
    }

    fn add(&mut self, line: &str, done: &Done) {
        self.text += &format!("$ {line}\n{}", done.stdout);
        let is_about_machine = |line: &str| MACHINE_WARNINGS.iter().any(|warning| line.contains(warning));
        let stderr: String =
            done.stderr.split_inclusive('\n').filter(|line| !is_about_machine(line)).collect();
        if !stderr.is_empty() {
            self.text += &format!("[stderr]\n{stderr}");
        }
        self.text += &format!("[exit {}]\n\n", done.code.expect("an exit status"));
    }

    #[track_caller]
    fn matches(self, name: &str) {
        assert_snapshot(name, &self.text.replace('\x1b', "\\e"));
    }
}
