//! Taking the teacher's code out of what a compiler or a crashed program has said.
//!
//! Such a text is a series of places, each followed by what is said of it. Of a place in the teacher's files, a
//! student gets only the plain sentences: no line of source, and no number or string that could be a test.

use std::collections::{HashMap, HashSet};

use crate::model::class::PrivateFile;

pub const WITHHELD: &str = "(this is not shown, since it quotes the code of your teacher)";
pub const LEFT_OUT: &str = "(in the code of your teacher, which is not shown)";
/// A line that is shorter than this does not count as the teacher's, since two programs may well share it.
const TELLING_LENGTH: usize = 12;
/// A quotation may be cut short, so this much of a line is enough.
const COMPARED_LENGTH: usize = 40;
/// A number with fewer digits is more likely a line's number than a test's data.
const TELLING_DIGITS: usize = 4;

pub struct Redactor<'a> {
    files: &'a [PrivateFile],
    lines: HashSet<&'a str>,
    /// The starts of the longer lines, by their first bytes.
    starts: HashMap<&'a [u8], Vec<&'a [u8]>>,
    numbers: HashSet<&'a str>,
}

#[derive(Clone, Copy, PartialEq)]
enum Owner {
    Teacher,
    /// The place belongs to the student, or to the language's own library.
    Other,
}

impl<'a> Redactor<'a> {
    pub fn new(files: &'a [PrivateFile]) -> Self {
        let lines: HashSet<_> = files.iter().flat_map(|file| file.text.lines()).map(str::trim).collect();
        let mut starts = HashMap::<_, Vec<_>>::new();
        for line in lines.iter().map(|line| line.as_bytes()).filter(|line| line.len() >= TELLING_LENGTH) {
            starts.entry(&line[..TELLING_LENGTH]).or_default().push(&line[..line.len().min(COMPARED_LENGTH)]);
        }
        let numbers = lines.iter().flat_map(|line| line.split(|c: char| !c.is_ascii_digit()));
        let numbers = numbers.filter(|digits| digits.len() >= TELLING_DIGITS).collect();
        Self { files, lines, starts, numbers }
    }

    /// Whether a line of the teacher's stands anywhere in `text`.
    pub fn is_quoted_in(&self, text: &str) -> bool {
        let bytes = text.as_bytes();
        bytes.windows(TELLING_LENGTH).enumerate().any(|(at, window)| {
            self.starts
                .get(window)
                .is_some_and(|starts| starts.iter().any(|start| bytes[at..].starts_with(start)))
        })
    }

    /// Also masks the teacher's numbers, which a compiler names at the student's line when it evaluates a constant.
    pub fn compiler_message(&self, text: &str, solution: &str) -> String {
        let masked = |line: &str| {
            let numbers =
                line.split(|c: char| !c.is_ascii_digit()).filter(|digits| self.numbers.contains(digits));
            numbers
                .filter(|_| !is_excerpt(line))
                .fold(line.to_owned(), |line, digits| line.replace(digits, "…"))
        };
        self.message(text, solution).split('\n').map(masked).collect::<Vec<_>>().join("\n")
    }

    /// Takes the teacher's code out of `text`. `solution` is the path of the student's main file.
    pub fn message(&self, text: &str, solution: &str) -> String {
        if self.files.is_empty() {
            return text.into();
        }
        let lines: Vec<_> = text.split('\n').collect();
        let places: Vec<_> = lines.iter().map(|line| self.owner_of_place(line, solution)).collect();
        // The end of a long traceback may start with the source of a place that is cut off.
        let starts_within = matches!(lines[..], ["…", first, second, ..] if first.starts_with([' ', '\t']) || is_pointer(second))
            && places.iter().any(Option::is_some);
        let mut owner = if starts_within { Owner::Teacher } else { Owner::Other };
        let mut of_diagnostic = owner;

        let mut shown = Vec::new();
        let mut is_gap_marked = false;
        for (index, &line) in lines.iter().enumerate() {
            let next = lines.get(index + 1).copied().unwrap_or_default();
            // rustc names the place below its headline, and none for advice on the file in which the error is.
            let below =
                places.get(index + 1).copied().flatten().filter(|_| next.trim_start().starts_with("-->"));
            let of_advice = line.starts_with("help:").then_some(of_diagnostic);
            owner = places[index].or(below).or(of_advice).unwrap_or(owner);
            if line.starts_with("error") || line.starts_with("warning") {
                of_diagnostic = owner;
            }

            if line == "…" {
                shown.push(line);
                continue;
            }
            let follows_place = index > 0 && places[index - 1].is_some();
            if owner == Owner::Other {
                if !follows_place && !is_excerpt(line) && self.is_quoted_in(line) {
                    return WITHHELD.into();
                }
                shown.push(line);
                is_gap_marked = false;
                continue;
            }
            let words = if places[index].is_some() { after_place(line) } else { line };
            if words.starts_with("warning") {
                continue;
            }
            if !std::mem::replace(&mut is_gap_marked, true) {
                shown.push(LEFT_OUT);
            }
            let is_source = is_excerpt(line)
                || (places[index].is_none() && is_pointer(next))
                || (line.starts_with([' ', '\t']) && (follows_place || !is_labelled(line)))
                || self.lines.contains(words.trim())
                || self.is_quoted_in(line);
            if !is_source && words.contains(char::is_alphabetic) && !has_literal(words) {
                shown.push(words);
            }
        }
        shown.join("\n")
    }

    /// Says whose file a line names, if it names a place at all.
    fn owner_of_place(&self, line: &str, solution: &str) -> Option<Owner> {
        if is_excerpt(line) {
            return None;
        }
        let own_name = solution.rsplit('/').next().unwrap_or_default();
        let is_teachers = |file: &PrivateFile| {
            // The JVM and the linker give only a file's name.
            let name = file.path.rsplit('/').next().unwrap_or_default();
            line.contains(&file.path) || (!name.is_empty() && name != own_name && has_word(line, name))
        };
        if self.files.iter().any(is_teachers) {
            Some(Owner::Teacher)
        } else {
            names_line_of_file(line).then_some(Owner::Other)
        }
    }
}

fn is_word_character(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

fn has_word(line: &str, word: &str) -> bool {
    line.match_indices(word).any(|(at, _)| {
        !line[..at].ends_with(is_word_character) && !line[at + word.len()..].starts_with(is_word_character)
    })
}

/// Whether the line names a place, as `sum.c:12` or Python's `"sum.py", line 12` does, and is no line of source.
fn names_line_of_file(line: &str) -> bool {
    let text = line.trim_start();
    let is_frame = ["File \"", "at ", "--> ", "::: ", "from "].iter().any(|start| text.starts_with(start));
    let is_number_after_name = |(at, sign): (usize, &str)| {
        let before = line[..at].trim_end_matches(char::is_alphabetic);
        before.len() < at
            && before.ends_with('.')
            && line[at + sign.len()..].starts_with(|c: char| c.is_ascii_digit())
    };
    (is_frame || text.len() == line.len())
        && line.match_indices(":").chain(line.match_indices("\", line ")).any(is_number_after_name)
}

/// Returns what a line says after `path:12:5:`.
fn after_place(line: &str) -> &str {
    line.split_once(": ").map_or("", |(_, words)| words)
}

/// Whether this is a line of source behind its number and a bar, or the marks that go with one.
fn is_excerpt(line: &str) -> bool {
    let after_number = line.trim_start().trim_start_matches(|c: char| c.is_ascii_digit());
    let is_numbered = after_number.len() < line.trim_start().len();
    after_number.trim_start().starts_with('|')
        || (is_numbered && [" +", " -", " ~"].iter().any(|sign| after_number.starts_with(sign)))
}

/// Whether the line only points into the source above it.
fn is_pointer(line: &str) -> bool {
    line.contains('^') && line.chars().all(|c| " \t^~".contains(c))
}

/// Whether the line starts with a label, as javac's `  symbol: method add(int,int)` does.
fn is_labelled(line: &str) -> bool {
    ["symbol:", "location:", "required:", "found:", "reason:"]
        .iter()
        .any(|label| line.trim_start().starts_with(label))
}

/// Whether it has a string, a character, or a number other than a count such as "2 arguments".
fn has_literal(text: &str) -> bool {
    let chars: Vec<_> = text.chars().collect();
    let is_number = |(at, c): (usize, &char)| {
        let is_count = matches!(chars[at + 1..], [' ', next, ..] if next.is_alphabetic());
        c.is_ascii_digit() && !(at > 0 && is_word_character(chars[at - 1])) && !is_count
    };
    text.contains('"')
        || chars.windows(3).any(|three| matches!(three, ['\'', _, '\'']))
        || chars.iter().enumerate().any(is_number)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn redacted(name: &str, source: &str, message: &str) -> String {
        let files = [PrivateFile { path: format!("graders/{name}"), text: source.into() }];
        Redactor::new(&files).compiler_message(message, "ann/add.x")
    }

    #[test]
    fn advice_after_a_note_on_the_students_file_is_still_about_the_grader() {
        let message = "error[E0308]: mismatched types\n --> p/graders/grader.rs:4:9\n  |\n4 | add(\"abc\");\n\
                       note: function defined here\n --> add.rs:1:8\n  |\n1 | pub fn add(a: String) {}\n\
                       help: try using a conversion method\n  |\n4 | add(\"abc\".to_string());";
        let shown = redacted("grader.rs", "add(\"abc\");", message);
        assert!(
            !shown.contains("abc") && shown.contains("mismatched types") && shown.contains("1 | pub fn add")
        );
    }

    #[test]
    fn no_language_shows_a_line_or_a_value_of_the_grader() {
        for (name, message, wanted) in [
            (
                "grader.c",
                "g/graders/grader.c:3:5: error: too many arguments\n    3 | f(77);\n      | ^",
                "too many",
            ),
            ("grader.c", "main: /p/graders/grader.c:3: main: Assertion `f(77)' failed.", "teacher"),
            ("grader.cpp", "add.cpp:1:5: error: in 'f<770077>' is bad\n    1 | int f;", "1 | int f;"),
            ("grader.go", "./grader.go:5:8: cannot use 77 (untyped int constant)", "teacher"),
            (
                "grader.js",
                "p/graders/grader.js:2\nf(seventy);\n^\n\nTypeError: f is not a function",
                "not a function",
            ),
            (
                "Grader.java",
                "Grader.java:5: error: cannot find symbol\nf(77);\n^\n  symbol: method f(int)",
                "f(int)",
            ),
            (
                "grader.py",
                "…\n    f(seventy)\n  File \"add.py\", line 2, in f\n    return 1 / 0",
                "return 1 / 0",
            ),
            (
                "grader.py",
                "  File \"graders/grader.py\", line 2\n    f(77)\nTypeError: f takes 0 arguments",
                "takes 0",
            ),
            ("grader.rs", "error: let hidden = f(770077);\n --> add.rs:1:1", WITHHELD),
        ] {
            let shown = redacted(name, "let hidden = f(770077);", message);
            assert!(!shown.contains("77") && !shown.contains("seventy") && shown.contains(wanted), "{shown}");
        }
    }

    #[test]
    fn a_line_that_the_student_has_too_is_their_own() {
        let message = "add.c:1:1: error: bad\n    1 | #include <stdio.h>\n  File \"add.py\", line 1\n    import itertools";
        assert_eq!(redacted("grader.c", "#include <stdio.h>\nimport itertools", message), message);
    }
}
