//! One student for each hand-in and each line of the roster, with a name and a page of their own.

use std::collections::{HashMap, HashSet};

use super::download::HandIn;
use super::names::{joined, words};
use crate::model::class::{Note, Student};
use crate::model::roster::Enrolled;
use crate::text::clip;

/// Returns each student with the index of their hand-in. Those of the roster come first, in its order.
pub fn enrol(hand_ins: &[HandIn], roster: Option<&[Enrolled]>) -> Vec<(Student, Option<usize>)> {
    let lines = roster.unwrap_or_default();
    let mut notes = vec![Vec::new(); hand_ins.len()];
    let (handed_in, doubted) = pair_up(hand_ins, lines, &mut notes);

    // Each row has a student, their hand-in, and an id that may tell them from a namesake.
    let mut rows = Vec::new();
    for (line, enrolled) in lines.iter().enumerate() {
        let of_hand_in = handed_in[line].and_then(|index| hand_ins[index].id.clone());
        let id = enrolled.ids.first().cloned().or(of_hand_in);
        let mut student =
            Student { name: enrolled.name.clone(), enrolled: Some(enrolled.clone()), ..Student::default() };
        match handed_in[line] {
            Some(_) => {}
            None if doubted.hidden.contains(&line) => continue,
            None if doubted.open.contains(&line) => {
                student
                    .notes
                    .push(Note::urgent("a hand-in under this name could not be told from a namesake's"));
            }
            None => student.notes.push(Note::plain("nothing was handed in")),
        }
        rows.push((student, handed_in[line], id));
    }
    let paired: HashSet<_> = handed_in.iter().flatten().collect();
    for (index, hand_in) in hand_ins.iter().enumerate().filter(|(index, _)| !paired.contains(index)) {
        let mut student = Student { name: hand_in.name.clone(), ..Student::default() };
        student.notes = std::mem::take(&mut notes[index]);
        if roster.is_some() && student.notes.is_empty() {
            student.notes.push(Note::urgent("not on the roster"));
        }
        rows.push((student, Some(index), Some(hand_in.id.clone().unwrap_or(hand_in.came_in.clone()))));
    }

    let mut namesakes = HashMap::<_, usize>::new();
    for (student, ..) in &rows {
        *namesakes.entry(student.name.to_lowercase()).or_default() += 1;
    }
    let (mut names, mut pages) = (HashSet::new(), HashSet::new());
    let mut students = Vec::new();
    for (mut student, hand_in, id) in rows {
        if let Some(id) = id.filter(|_| namesakes[&student.name.to_lowercase()] > 1) {
            student.name = format!("{} ({})", student.name, id.trim_start_matches("Participant "));
        }
        student.name = untaken(&student.name, &mut names);
        student.feedback = page_name(&student.name, &mut pages);
        students.push((student, hand_in));
    }
    students
}

/// The lines of the roster that cannot be paired, because a hand-in fits several of them.
#[derive(Default)]
struct Doubted {
    /// These lines get no row, since at least as many hand-ins fit them and stand in their place.
    hidden: HashSet<usize>,
    open: HashSet<usize>,
}

/// Finds the hand-in of each line of the roster. An id decides before any name does.
fn pair_up(
    hand_ins: &[HandIn],
    lines: &[Enrolled],
    notes: &mut [Vec<Note>],
) -> (Vec<Option<usize>>, Doubted) {
    let (mut by_id, mut by_name) = (HashMap::<_, Vec<_>>::new(), HashMap::<_, Vec<_>>::new());
    for (line, enrolled) in lines.iter().enumerate() {
        let logins = enrolled.ids.iter().filter_map(|id| Some(id.split_once('@')?.0));
        let ids = enrolled.ids.iter().map(|id| id.trim_start_matches("Participant ")).chain(logins);
        for key in ids.map(|id| joined(&words(id))).collect::<HashSet<_>>() {
            by_id.entry(key).or_default().push(line);
        }
        for key in spellings(&enrolled.name) {
            by_name.entry(key).or_default().push(line);
        }
    }

    let mut handed_in = vec![None; lines.len()];
    let mut unpaired = Vec::new();
    for (index, hand_in) in hand_ins.iter().enumerate() {
        let own_name = joined(&words(&hand_in.name));
        // A school's number for one student may be the course system's for another.
        let namesakes = by_name.get(&own_name);
        let of_id = hand_in.id.as_ref().and_then(|id| by_id.get(&joined(&words(id))));
        let of_id = of_id.filter(|found| namesakes.is_none_or(|lines| lines.contains(&found[0])));
        match of_id.or(by_id.get(&own_name)).map(Vec::as_slice) {
            Some(&[line]) if handed_in[line].is_none() => handed_in[line] = Some(index),
            _ => unpaired.push((index, own_name)),
        }
    }

    let mut claims = HashMap::<Vec<usize>, Vec<usize>>::new();
    for (index, name) in unpaired {
        let free = by_name.get(&name).into_iter().flatten().filter(|&&line| handed_in[line].is_none());
        claims.entry(free.copied().collect()).or_default().push(index);
    }
    let mut claims: Vec<_> = claims.into_iter().filter(|(lines, _)| !lines.is_empty()).collect();
    claims.sort();
    let mut doubted = Doubted::default();
    for (lines, claimants) in claims {
        if let ([line], [index]) = (&lines[..], &claimants[..])
            && handed_in[*line].is_none()
        {
            handed_in[*line] = Some(*index);
            continue;
        }
        for &index in &claimants {
            notes[index].push(Note::urgent("the roster does not tell which student of this name it is"));
        }
        if claimants.len() >= lines.len() { &mut doubted.hidden } else { &mut doubted.open }.extend(lines);
    }
    (handed_in, doubted)
}

/// `Ann Marie Lee` may come as `Lee, Ann Marie`, or as Canvas's `leeannmarie`.
fn spellings(name: &str) -> HashSet<String> {
    let mut parts = words(name);
    let mut spellings = HashSet::new();
    for _ in 0..parts.len().min(10) {
        spellings.insert(joined(&parts));
        parts.rotate_left(1);
    }
    spellings
}

/// Names a student's page so that every file system takes it, and no other page has the name.
pub fn page_name(name: &str, taken: &mut HashSet<String>) -> String {
    let is_safe = |c: char| !c.is_control() && !r#"/\:*?"<>|"#.contains(c);
    let safe: String = clip(name, 60).chars().take(60).map(|c| if is_safe(c) { c } else { '_' }).collect();
    let is_device = ["con", "prn", "aux", "nul"].contains(&safe.to_lowercase().as_str());
    let guard = if safe.is_empty() || safe.starts_with('.') || is_device { "_" } else { "" };
    untaken(&format!("{guard}{safe}"), taken) + ".html"
}

/// Takes `name`, with a number if it is taken already in any letter case.
pub fn untaken(name: &str, taken: &mut HashSet<String>) -> String {
    let mut names = std::iter::once(name.to_owned()).chain((2..).map(|number| format!("{name} ({number})")));
    names.find(|name| taken.insert(name.to_lowercase())).unwrap_or_default()
}
