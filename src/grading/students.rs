//! One student for each hand-in and each line of the roster, with a name and a page of their own.

use std::collections::{HashMap, HashSet};

use super::download::HandIn;
use super::owners::{self, doubts};
use crate::model::class::Student;
use crate::model::roster::{CourseNumber, Enrolled};
use crate::text::clip;

struct Row {
    student: Student,
    hand_in: Option<usize>,
    /// What may tell the student from a namesake.
    id: Option<String>,
}

/// Returns each student with the index of their hand-in, which a group's members share. Those of the roster come
/// first, in its order. The receipts have no hash yet.
pub fn enrol(hand_ins: &[HandIn], roster: Option<&[Enrolled]>) -> Vec<(Student, Option<usize>)> {
    let lines = roster.unwrap_or_default();
    let receipts: Vec<_> = hand_ins.iter().map(|hand_in| hand_in.receipt(String::new())).collect();
    let handed_in = owners::pair_up(lines, &receipts);

    let mut rows = Vec::new();
    for (line, &hand_in) in lines.iter().zip(&handed_in) {
        let number =
            line.number.as_ref().map(|(CourseNumber::Moodle(number) | CourseNumber::Canvas(number))| number);
        let own_id = line.ids.iter().find(|id| !id.starts_with(&line.name));
        let id = number.or(own_id).or(hand_in.and_then(|index| hand_ins[index].id.as_ref()));
        let student = Student { name: line.name.clone(), enrolled: Some(line.clone()), ..Student::default() };
        rows.push(Row { student, hand_in, id: id.cloned() });
    }
    // A student of the roster keeps their name, whatever other hand-ins are called.
    let enrolled = name_counts(&rows);
    let paired: HashSet<_> = handed_in.iter().flatten().collect();
    for (index, (hand_in, owner_doubt)) in hand_ins.iter().zip(doubts::of_namesakes(hand_ins)).enumerate() {
        if !paired.contains(&index) {
            let student = Student { name: hand_in.name.clone(), owner_doubt, ..Student::default() };
            let id = hand_in.id.as_ref().unwrap_or(&hand_in.came_in);
            rows.push(Row { student, hand_in: Some(index), id: Some(id.clone()) });
        }
    }

    let everyone = name_counts(&rows);
    let (mut names, mut pages) = (HashSet::new(), HashSet::new());
    let (mut students, mut indices) = (Vec::new(), Vec::new());
    for Row { mut student, hand_in, id } in rows {
        let namesakes = if student.enrolled.is_some() { &enrolled } else { &everyone };
        if let Some(id) = id.filter(|_| namesakes[&student.name.to_lowercase()] > 1) {
            student.name = format!("{} ({id})", student.name);
        }
        student.name = untaken(&student.name, &mut names);
        student.feedback = page_name(&student.name, &mut pages);
        student.hand_in = hand_in.map(|index| receipts[index].clone());
        students.push(student);
        indices.push(hand_in);
    }
    doubts::raise(&mut students, |_| false);
    students.into_iter().zip(indices).collect()
}

fn name_counts(rows: &[Row]) -> HashMap<String, usize> {
    let mut counts = HashMap::new();
    for row in rows {
        *counts.entry(row.student.name.to_lowercase()).or_default() += 1;
    }
    counts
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
