//! Telling inputs from expected outputs by their names, in all the ways that people name them.

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    Input,
    Answer,
}

pub const TEST_FOLDERS: [&str; 2] = ["tests", "test"];

const WORDS: [(&str, Role); 10] = [
    ("input", Role::Input),
    ("inp", Role::Input),
    ("in", Role::Input),
    ("output", Role::Answer),
    ("out", Role::Answer),
    ("answer", Role::Answer),
    ("ans", Role::Answer),
    ("expected", Role::Answer),
    ("sol", Role::Answer),
    ("ok", Role::Answer),
];

fn role_of(word: &str) -> Option<Role> {
    WORDS.iter().find(|(known, _)| known.eq_ignore_ascii_case(word)).map(|(_, role)| *role)
}

/// `in/`, `out/`, `input/` and `output/` pair files, and are not groups.
pub fn folder_role(name: &str) -> Option<Role> {
    role_of(name)
        .filter(|_| ["in", "out", "input", "output"].iter().any(|known| known.eq_ignore_ascii_case(name)))
}

pub fn without_txt(name: &str) -> &str {
    name.rsplit_once('.')
        .filter(|(_, ending)| ending.eq_ignore_ascii_case("txt"))
        .map_or(name, |(stem, _)| stem)
}

/// A file's role, and the test name that is left when the mark of that role is taken out.
pub fn file_role(name: &str) -> Option<(Role, String)> {
    let name = without_txt(name);
    let mut parts: Vec<_> = name.split('.').collect();
    // 1.in, 01.a, a.in.1
    if let [_, .., "a"] = parts[..] {
        return Some((Role::Answer, name[..name.len() - 2].into()));
    }
    let is_number = |part: &&str| part.starts_with(|c: char| c.is_ascii_digit());
    let marked = (1..parts.len()).rev().find_map(|at| Some((at, role_of(parts[at])?)));
    if let Some((at, role)) = marked.filter(|(at, _)| parts[at + 1..].iter().all(is_number)) {
        parts.remove(at);
        return Some((role, parts.join(".")));
    }
    if !parts[1..].iter().all(is_number) {
        return None;
    }
    // input, in1, output_00, sample_input_1, 1-in
    let mut start = 0;
    for run in name.as_bytes().chunk_by(|a, b| a.is_ascii_alphabetic() == b.is_ascii_alphabetic()) {
        let end = start + run.len();
        if let Some(role) = name.get(start..end).and_then(role_of) {
            let separators = ['_', '-', '.', ' '];
            let rest = format!("{}{}", &name[..start], name[end..].trim_start_matches(separators));
            let rest = rest.trim_end_matches(separators);
            return Some((role, if rest.is_empty() { "test".into() } else { rest.into() }));
        }
        start = end;
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn inputs_and_answers_get_one_name() {
        for (input, answer, name) in [
            ("1.in", "1.ans", "1"),
            ("1.IN", "1.OUT", "1"),
            ("1.in.txt", "1.out.txt", "1"),
            ("in1.txt", "out1.txt", "1"),
            ("input00.txt", "output00.txt", "00"),
            ("a.in.1", "a.out.1", "a.1"),
            ("sample_input_2.txt", "sample_output_2.txt", "sample_2"),
            ("out.of.range.in", "out.of.range.out", "out.of.range"),
            ("木in", "木out", "木"),
        ] {
            assert_eq!(file_role(input), Some((Role::Input, name.into())));
            assert_eq!(file_role(answer), Some((Role::Answer, name.into())));
        }
        for other in ["main.rs", "input.rs", "README.md", "notes.txt", "01", "index", "a.in.rs"] {
            assert_eq!(file_role(other), None, "{other}");
        }
    }
}
