//! Saying on each row concerned why a hand-in's owner is not known, and how the teacher settles that.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::label;
use super::likeness::{loose, resembles, shared_words};
use super::lookup::{Evidence, Fit, Lookup, number_of};
use crate::grading::download::HandIn;
use crate::grading::names::listed;
use crate::model::class::{Note, Receipt, Student, System};

/// If more hand-ins than this fit nobody, the roster's names are of another kind, and a likeness says little.
const MOST_COMPARED: usize = 50;

fn absence() -> Note {
    Note::plain("nothing was handed in")
}

fn stranger() -> Note {
    Note::urgent("not on the roster")
}

fn quoted(receipt: &Receipt) -> String {
    format!("`{}`", label(receipt))
}

fn advice(what: &str) -> String {
    format!(
        "write {what} into a column `login` of the roster, on its owner's line (add one if need be), \
         or into a column `group` on each member's, and grade again"
    )
}

/// The doubts about a class that has a roster.
struct Inquiry<'a> {
    students: &'a [Student],
    /// The row of each of the roster's lines.
    rows: Vec<usize>,
    lookup: Lookup<'a>,
    /// The lines that have no hand-in.
    absent: Vec<usize>,
    /// The first doubt about each row.
    doubts: HashMap<usize, String>,
}

/// Sets the doubts of a class that has a roster, and the notes on who is absent or not on it. A row that `stands`
/// is left as it is, though its hand-in may still be an absentee's.
pub fn raise(students: &mut [Student], stands: impl Fn(usize) -> bool) {
    let lines = students.iter().enumerate().filter_map(|(row, it)| Some((row, it.enrolled.as_ref()?)));
    let (rows, lines): (Vec<_>, Vec<_>) = lines.unzip();
    if lines.is_empty() {
        return;
    }
    let absent = (0..rows.len()).filter(|&line| !students[rows[line]].has_handed_in()).collect();
    let lookup = Lookup::new(lines, students.iter().flat_map(|student| &student.hand_in));
    let mut doubts = Inquiry { students, rows, lookup, absent, doubts: HashMap::new() }.run();

    for (row, student) in students.iter_mut().enumerate() {
        if stands(row) || (student.enrolled.is_none() && student.hand_in.is_none()) {
            continue;
        }
        student.owner_doubt = doubts.remove(&row);
        let labelled =
            student.hand_in.as_ref().map(|it| Note::plain(format!("its label is {}", quoted(it))).private());
        student
            .notes
            .retain(|note| *note != absence() && *note != stranger() && Some(note) != labelled.as_ref());
        match (&student.owner_doubt, &student.enrolled) {
            (Some(doubt), _) => {
                log::debug!("{} gets no mark: {doubt}.", student.name);
                // A doubt about many hand-ins names only the first few.
                let is_named = student.hand_in.as_ref().is_some_and(|it| doubt.contains(&quoted(it)));
                let is_unlike_row = student.hand_in.as_ref().is_some_and(|it| label(it) != student.name);
                student.notes.extend(labelled.filter(|_| is_unlike_row && !is_named));
            }
            (None, None) => student.notes.insert(0, stranger()),
            (None, Some(_)) if !student.has_handed_in() => student.notes.insert(0, absence()),
            (None, Some(_)) => {}
        }
    }
}

impl<'a> Inquiry<'a> {
    fn run(mut self) -> HashMap<usize, String> {
        let (mut claims, mut unknown) = (vec![Vec::new(); self.rows.len()], Vec::new());
        let (mut seen, mut fits) = (HashSet::new(), HashMap::new());
        for (row, student) in self.students.iter().enumerate() {
            let Some(receipt) = &student.hand_in else { continue };
            let name = quoted(receipt);
            let fit = fits.entry(name.clone()).or_insert_with(|| self.lookup.fit(receipt)).clone();
            match (fit, student.enrolled.is_some()) {
                (Fit::Sure { lines, .. }, is_owned) => {
                    if is_owned && lines.iter().all(|&line| self.rows[line] != row) {
                        let cause =
                            format!("the roster now gives {name} to {}; grade it again", self.names(&lines));
                        self.doubt([row], &lines, cause);
                    }
                    // The members of a group each have a row with its hand-in.
                    if !is_owned || seen.insert(name) {
                        for line in lines {
                            claims[line].push((row, receipt));
                        }
                    }
                }
                (_, true) => {}
                (Fit::Several(lines), _) => {
                    let cause = format!("{name} fits more than one student: {}", self.names(&lines));
                    let advice = advice(&format!("{name}, which no other line may have,"));
                    self.doubt([row], &lines, format!("{cause}; {advice}"));
                }
                (Fit::Disagreement { by_id, by_name }, _) if !by_name.is_empty() => {
                    let owner =
                        if by_id.is_empty() { "nobody on the roster".into() } else { self.names(&by_id) };
                    let cause =
                        format!("{name} has the name of {}, but the id of {owner}", self.names(&by_name));
                    self.doubt([row], &[by_id, by_name].concat(), format!("{cause}; {}", advice(&name)));
                }
                (Fit::Disagreement { by_id, .. }, _) => unknown.push(Stray { row, receipt, by_id }),
                (Fit::Nobody, _) => unknown.push(Stray { row, receipt, by_id: Vec::new() }),
            }
        }
        for (line, claims) in claims.iter().enumerate() {
            self.weigh_claims(line, claims);
        }
        self.find_possible_owners(&unknown);
        self.doubt_partners();
        let submitted = self.absent.iter().copied().filter(|&line| self.lookup.lines[line].has_submitted);
        let text = "the worksheet shows a submission that the download lacks; download the hand-ins again";
        self.doubt([], &Vec::from_iter(submitted), text.into());
        self.doubts
    }

    fn names(&self, lines: &[usize]) -> String {
        listed(&Vec::from_iter(lines.iter().map(|&line| &self.students[self.rows[line]].name)))
    }

    /// Doubts these rows, and those of the lines that have no hand-in of their own.
    fn doubt(&mut self, rows: impl IntoIterator<Item = usize>, lines: &[usize], text: String) {
        let absent =
            lines.iter().map(|&line| self.rows[line]).filter(|&row| !self.students[row].has_handed_in());
        for row in rows.into_iter().chain(absent) {
            self.doubts.entry(row).or_insert_with(|| text.clone());
        }
    }

    /// Explains why a line has not got the hand-ins that fit it, each of which comes with its row.
    fn weigh_claims(&mut self, line: usize, claims: &[(usize, &Receipt)]) {
        let (students, owner) = (self.students, self.names(&[line]));
        let names = listed(&Vec::from_iter(claims.iter().map(|(_, receipt)| quoted(receipt))));
        let text = match claims.len() {
            0 => return,
            1 => format!("{names} may be the work of {owner}; {}", advice(&names)),
            _ => format!(
                "several hand-ins fit {owner}: {names}; if one is another student's, {}. Otherwise leave the \
                 student one hand-in and one group, and grade the whole class with --drop-others",
                advice("its label")
            ),
        };
        let strays = claims.iter().map(|&(row, _)| row).filter(|&row| students[row].enrolled.is_none());
        self.doubt(strays, &[line], text);
    }

    /// Doubts the absent members of a group whose only hand-in has one member's name.
    fn doubt_partners(&mut self) {
        let mut groups = BTreeMap::<_, Vec<_>>::new();
        for (line, &enrolled) in self.lookup.lines.iter().enumerate() {
            for group in &enrolled.groups {
                groups.entry(group).or_default().push(line);
            }
        }
        let students = self.students;
        for (group, lines) in groups {
            let receipts = lines.iter().filter_map(|&line| students[self.rows[line]].hand_in.as_ref());
            // In Moodle, the work of a group has the group's name.
            if let [only] = Vec::from_iter(receipts)[..]
                && only.origin.system != System::Moodle
                && !matches!(self.lookup.fit(only), Fit::Sure { by: Evidence::Group, .. })
            {
                let text = format!(
                    "{} may be the work of the whole group {group}; if so, name it after the group and grade the \
                     whole class with --drop-others",
                    quoted(only)
                );
                self.doubt([], &lines, text);
            }
        }
    }

    /// Doubts the absentees who may own a hand-in whose name is not on the roster.
    fn find_possible_owners(&mut self, strays: &[Stray]) {
        // Whom the numbers rule out depends only on the system, so each list is made once.
        let mut possible = HashMap::<Option<System>, Vec<usize>>::new();
        let mut anyones = Vec::new();
        for Stray { row, receipt, by_id } in strays {
            let name = quoted(receipt);
            let is_compared = by_id.is_empty() && strays.len() <= MOST_COMPARED;
            let absent = || self.absent.iter().copied().take_while(|_| is_compared);
            let is_like = |line: usize| resembles(&receipt.name, &self.lookup.lines[line].name);
            if absent().any(is_like) {
                // `Alex Chen` is most like Alexa Chen, and may yet be Alexander Chen.
                let has_word =
                    |line: usize| !shared_words(&receipt.name, &self.lookup.lines[line].name).is_empty();
                let alike = Vec::from_iter(absent().filter(|&line| is_like(line) || has_word(line)));
                let cause = format!("{name} is not on the roster, but is much like {}", self.names(&alike));
                self.doubt([*row], &alike, format!("{cause}; {}", advice(&name)));
                continue;
            }

            let system = (by_id.is_empty() && number_of(receipt).is_some()).then_some(receipt.origin.system);
            let owners = possible.entry(system).or_insert_with(|| {
                let may_own = |&line: &usize| system.is_none() || !self.lookup.rules_out(receipt, line);
                self.absent.iter().copied().filter(may_own).collect()
            });
            if !by_id.is_empty() || !owners.is_empty() {
                anyones.push((*row, name));
            }
        }

        // All get the same text, so that the summary has one line for them.
        let names = listed(&Vec::from_iter(anyones.iter().map(|(_, name)| name)));
        let hint = match strays.iter().find(|stray| !stray.by_id.is_empty()) {
            Some(Stray { receipt, by_id, .. }) => format!(
                "; {} has the id of {} but another name, and may be a group's",
                quoted(receipt),
                self.names(by_id)
            ),
            None => String::new(),
        };
        let advice = advice(if anyones.len() == 1 { &names } else { "each of these labels" });
        let text = format!("the roster does not say who handed in {names}{hint}; {advice}");
        let lines: Vec<_> = possible.into_values().flatten().collect();
        self.doubt(anyones.into_iter().map(|(row, _)| row), &lines, text);
    }
}

/// A hand-in whose name is on no line.
struct Stray<'a> {
    row: usize,
    receipt: &'a Receipt,
    /// The lines that have its id.
    by_id: Vec<usize>,
}

/// Returns a doubt for each hand-in that may be the same student's as another, in a class that has no roster.
pub fn of_namesakes(hand_ins: &[HandIn]) -> Vec<Option<String>> {
    let mut namesakes = HashMap::<_, Vec<_>>::new();
    for (index, hand_in) in hand_ins.iter().enumerate() {
        namesakes.entry(loose(&hand_in.name)).or_default().push(index);
    }
    let mut doubts = vec![None; hand_ins.len()];
    for indices in namesakes.values().filter(|indices| indices.len() > 1) {
        let all = || indices.iter().map(|&index| &hand_ins[index]);
        // Moodle's numbers tell students apart only within one assignment.
        let is_one_download = all().map(|it| &it.came_in).collect::<HashSet<_>>().len() < indices.len();
        let is_told_apart = |hand_in: &HandIn| match hand_in.origin.system {
            System::Plain | System::Brightspace => false,
            System::Moodle => is_one_download,
            _ => hand_in.id.is_some(),
        };
        if !all().all(is_told_apart) {
            let entries = Vec::from_iter(all().map(|it| format!("`{}/{}`", it.came_in, it.origin.entry)));
            let text = format!(
                "these hand-ins may be one student's: {}; join them in one folder, or name them apart, and grade \
                 the whole class with --drop-others",
                listed(&entries)
            );
            for &index in indices {
                doubts[index] = Some(text.clone());
            }
        }
    }
    doubts
}
