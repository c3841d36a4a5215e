//! Names as people type them: of students, of files, and of the problems that files are for.

use std::ops::Range;
use std::path::Path;

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use crate::files;

/// Splits text into words in lower case, without accents or leading zeros: `HW01_twoSum` is `hw`, `1`, `two`,
/// `sum`.
pub fn words(text: &str) -> Vec<String> {
    let mut words: Vec<String> = Vec::new();
    let mut last = ' ';
    // The text is composed again, so that a Korean syllable is one character however the archive spelt it.
    for character in text.nfkd().filter(|&c| !is_combining_mark(c)).nfc() {
        let goes_on = last.is_alphanumeric()
            && last.is_numeric() == character.is_numeric()
            && !(last.is_lowercase() && character.is_uppercase());
        last = character;
        match words.last_mut() {
            _ if !character.is_alphanumeric() => {}
            Some(word) if goes_on => {
                if word == "0" {
                    word.clear();
                }
                word.extend(character.to_lowercase());
            }
            _ => words.push(character.to_lowercase().collect()),
        }
    }
    words
}

/// Joins words. Two numbers stay apart, so that `ex1_0` is not `ex10`.
pub fn joined(words: &[String]) -> String {
    let mut text = String::new();
    for word in words {
        if text.ends_with(char::is_numeric) && word.starts_with(char::is_numeric) {
            text.push('.');
        }
        text += word;
    }
    text
}

/// Finds the run of words that spells `name`.
fn span_of(name: &str, words: &[String]) -> Option<Range<usize>> {
    for start in 0..words.len() {
        let ends = (start + 1..=words.len()).take_while(|&end| name.starts_with(&joined(&words[start..end])));
        if let Some(end) = ends.last().filter(|&end| joined(&words[start..end]) == name) {
            return Some(start..end);
        }
    }
    None
}

/// Finds a student's full name among the words of a file's name, even if the surname has moved. A name of one word
/// is not looked for, since it may be a problem's too.
fn span_of_student(student: &[String], words: &[String]) -> Option<Range<usize>> {
    const MOST_WORDS: usize = 5;
    let name =
        student.iter().take_while(|word| !word.starts_with(char::is_numeric)).cloned().collect::<String>();
    let spans = (0..words.len()).flat_map(|start| (2..=MOST_WORDS).map(move |length| start..start + length));
    spans.filter(|span| span.end <= words.len()).find(|span| {
        let parts = &words[span.clone()];
        (0..parts.len()).any(|first| parts[first..].concat() + &parts[..first].concat() == name)
    })
}

/// For each problem, the parts of its id.
pub struct ProblemNames(Vec<Vec<String>>);

impl ProblemNames {
    pub fn new<'a>(ids: impl Iterator<Item = &'a str>) -> Self {
        Self(ids.map(|id| id.split('/').map(|part| joined(&words(part))).collect()).collect())
    }

    /// Finds the problems that the words name, and where. `two_sum` names the problem `two-sum`, and then not
    /// `sum`.
    fn spans(&self, words: &[String]) -> Vec<(usize, Range<usize>)> {
        let span = |(problem, parts): (usize, &Vec<String>)| Some((problem, span_of(parts.last()?, words)?));
        let all: Vec<_> = self.0.iter().enumerate().filter_map(span).collect();
        let is_inside = |inner: &Range<usize>| {
            all.iter()
                .any(|(_, outer)| outer != inner && outer.start <= inner.start && inner.end <= outer.end)
        };
        all.iter().filter(|(_, span)| !is_inside(span)).cloned().collect()
    }

    /// Returns the problems that a file's name stands for, or else those of the nearest folder that stands for any.
    pub fn in_path(&self, path: &str) -> Vec<usize> {
        self.in_path_of(path, "")
    }

    /// Does the same for a file that may also bear its student's name. Max Power's `Max_Power_sum.py` is not for `max`.
    pub fn in_path_of(&self, path: &str, student: &str) -> Vec<usize> {
        let own_words = words(student);
        for (depth, part) in path.rsplit('/').enumerate() {
            let mut part = words(if depth == 0 { files::stem(Path::new(part)) } else { part });
            if let Some(name) = span_of_student(&own_words, &part) {
                part.drain(name);
            }
            let mut spans = self.spans(&part);
            let is_own = |(_, span): &(usize, Range<usize>)| {
                part[span.clone()]
                    .iter()
                    .all(|word| own_words.contains(word) && !word.starts_with(char::is_numeric))
            };
            if !spans.iter().all(is_own) {
                spans.retain(|span| !is_own(span));
            }
            let mut found: Vec<_> = spans.into_iter().map(|(problem, _)| problem).collect();

            // lab2/ex1 and lab3/ex1 are told apart by the rest of the path.
            let all_words = words(path);
            let fits_whole =
                |&problem: &usize| self.0[problem].iter().all(|part| span_of(part, &all_words).is_some());
            let are_namesakes = found.windows(2).all(|pair| self.0[pair[0]].last() == self.0[pair[1]].last());
            if are_namesakes && found.iter().any(fits_whole) {
                found.retain(fits_whole);
            }
            if !found.is_empty() {
                return found;
            }
        }
        Vec::new()
    }

    /// Whether a path may name a problem only by chance, as `hw3_solution.py` names the problem `3`.
    pub fn may_be_chance(&self, problem: usize, path: &str) -> bool {
        const TELLING_LETTERS: usize = 3;
        let Some(name) = self.0[problem].last() else { return true };
        name.chars().filter(|c| c.is_alphabetic()).count() < TELLING_LETTERS
            && path.split('/').all(|part| joined(&words(files::stem(Path::new(part)))) != *name)
    }

    pub fn is_exactly_one(&self, stem: &str) -> bool {
        let name = joined(&words(stem));
        self.0.iter().any(|parts| parts.last() == Some(&name))
    }

    /// Returns `alice` for `alice_sum` or `sum-alice`. A problem's name is taken away only as a whole part between
    /// such signs, and only if it is long, since `a` or `1` may be what tells two students apart.
    pub fn student_in<'a>(&self, stem: &'a str) -> &'a str {
        let mut shortest = stem;
        for (at, _) in stem.match_indices(['_', '-']) {
            let (before, after) = (&stem[..at], &stem[at + 1..]);
            for (student, problem) in [(before, after), (after, before)] {
                if (1..shortest.len()).contains(&student.len())
                    && problem.len() > 1
                    && self.is_exactly_one(problem)
                {
                    shortest = student;
                }
            }
        }
        shortest
    }
}

/// Takes off the `(2)` that a browser adds to the name of a copy, and returns that number too.
pub fn without_copy_number(name: &str, problems: &ProblemNames) -> (String, u32) {
    let (stem, ending) = name.split_at(name.find('.').unwrap_or(name.len()));
    if !problems.is_exactly_one(stem)
        && let Some((rest, digits)) = stem.strip_suffix(')').and_then(|stem| stem.rsplit_once('('))
        && let Ok(number) = digits.parse()
        && !rest.trim().is_empty()
    {
        return (format!("{}{ending}", rest.trim_end()), number);
    }
    (name.into(), 0)
}

/// Lists the first few names, and counts the others.
pub fn listed(names: &[impl AsRef<str>]) -> String {
    const MOST: usize = 5;
    let first: Vec<_> = names.iter().take(MOST).map(AsRef::as_ref).collect();
    let more = if names.len() > MOST { format!(" and {} more", names.len() - MOST) } else { String::new() };
    first.join(", ") + &more
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn files_are_matched_by_whole_words() {
        let ids = ["sum", "two-sum", "lab2/ex1", "lab3/ex1", "lab3/ex10", "합계"];
        let names = ProblemNames::new(ids.into_iter());
        for (path, wanted) in [
            ("SUM.py", &["sum"][..]),
            ("HW1_sum_final.py", &["sum"]),
            ("TwoSum.java", &["two-sum"]),
            ("twosum.c", &["two-sum"]),
            ("summary.py", &[]),
            ("sum/src/Main.java", &["sum"]),
            ("sum/ex10.c", &["lab3/ex10"]),
            ("Lab03/ex01_0.c", &["lab3/ex1"]),
            ("ex1.c", &["lab2/ex1", "lab3/ex1"]),
            ("sum_and_ex10.c", &["sum", "lab3/ex10"]),
            ("\u{1112}\u{1161}\u{11b8}\u{1100}\u{1168}.py", &["합계"]),
        ] {
            let found: Vec<_> = names.in_path(path).into_iter().map(|problem| ids[problem]).collect();
            assert_eq!(found, wanted, "{path}");
        }
        assert_eq!(
            ["ann_lee_sum", "two-sum-bo", "sum"].map(|stem| names.student_in(stem)),
            ["ann_lee", "bo", "sum"]
        );
    }

    #[test]
    fn a_number_is_a_copys_unless_it_is_the_problems() {
        let names = ProblemNames::new(["sum", "ex-1"].into_iter());
        for (name, base, number) in [
            ("sum (12).py", "sum.py", 12),
            ("sum-1.py", "sum-1.py", 0),
            ("sum(1).py.txt", "sum.py.txt", 1),
            ("ex(1).c", "ex(1).c", 0),
        ] {
            assert_eq!(without_copy_number(name, &names), (base.into(), number));
        }
    }

    #[test]
    fn a_students_name_is_no_problems() {
        let ids = ["sum", "max"];
        let names = ProblemNames::new(ids.into_iter());
        for (student, path, wanted) in [
            ("Max Power", "Max_Power_sum.py", &["sum"][..]),
            ("Max Power", "Max_Power_max.py", &["max"]),
            ("powermax", "MaxPower-sum.py", &["sum"]),
            ("Power, Max (12)", "Max_sum.py", &["sum"]),
            ("Max Power", "Max Power/main.py", &[]),
            ("max", "max.py", &["max"]),
            ("Ann Lee", "Max_sum.py", &["sum", "max"]),
        ] {
            let found: Vec<_> =
                names.in_path_of(path, student).into_iter().map(|problem| ids[problem]).collect();
            assert_eq!(found, wanted, "{path}");
        }
    }
}
