//! Joining a grading with the earlier one in its folder. A mark stays until a program is judged in its place.

mod attempts;
mod join;

use std::collections::{HashMap, HashSet};

use anyhow::{Context, Result, bail};
use serde::{Deserialize, Serialize};

use super::owners::doubts;
use super::pairing::Pair;
use super::{edits, marks};
use crate::model::class::{Assignment, Class, Student, Work};
use crate::model::results::{ProblemInfo, Report, Run, RunId};
use join::{Join, is_handed_in};

/// What becomes of the earlier marks for which this grading has no program.
#[derive(Clone, Copy, PartialEq)]
pub enum Others {
    Keep,
    Drop,
}

/// A mark that is not what the last grading gave. None stands for no mark, or no row.
#[derive(Serialize, Deserialize)]
pub struct Change {
    pub student: String,
    pub problem: String,
    pub old: Option<f64>,
    pub new: Option<f64>,
}

#[derive(Serialize)]
pub struct Cell {
    pub student: String,
    pub problem: String,
}

/// How the marks compare with those of the folder's earlier grading.
#[derive(Default, Serialize)]
pub struct Outcome {
    /// The marks that have changed. It is none if the folder has no earlier grading.
    pub changes: Option<Vec<Change>>,
    /// The marks that an earlier grading gave, to programs that this one has not judged.
    pub kept: Vec<Cell>,
}

/// Refuses now what `over` would refuse after the class has been judged.
pub fn check(earlier: &Report, class: &Class, infos: &[ProblemInfo], others: Others) -> Result<()> {
    let Some(old) = &earlier.class else { return Ok(()) };
    let join = Join::new(old, class, others);
    join.refuse_strangers()?;
    join.refuse_stale_marks(&earlier.problems, infos)
}

/// Takes a report's class, less the notes on its marks, and its runs out of it.
fn take_apart(report: &mut Report) -> Result<(Class, HashMap<RunId, Run>)> {
    let mut class = report.class.take().context("these are not the results of `judge grade`")?;
    let index = marks::index(&report.runs);
    for student in &mut class.students {
        marks::reopen(student, &class.problems, &index);
    }
    Ok((class, report.runs.drain(..).map(|run| (run.id(), run)).collect()))
}

/// Adds to `report` all that stays of `earlier`.
pub fn over(mut earlier: Report, report: &mut Report, others: Others) -> Result<Outcome> {
    let (old, old_runs) = take_apart(&mut earlier)?;
    let (new, new_runs) = take_apart(report)?;
    let join = Join::new(&old, &new, others);
    join.refuse_strangers()?;
    join.refuse_stale_marks(&earlier.problems, &report.problems)?;

    let mut students = join.named_students();
    let latest = |pair: &Pair| {
        pair.new.map(|index| &new.problems[index]).or(pair.old.map(|index| &old.problems[index]))
    };
    let problems: Vec<_> = join.problems.iter().filter_map(latest).cloned().collect();
    for (student, &pair) in students.iter_mut().zip(&join.students) {
        for (&problem, Assignment { id, .. }) in join.problems.iter().zip(&problems) {
            let (mut work, owner) = join.work(pair, problem);
            if let Some(owner) = owner {
                let runs = if join.kept(pair, problem).is_some() { &old_runs } else { &new_runs };
                report.runs.extend(relabel(&mut work, id, owner, student, runs));
            }
            // A student who has handed in nothing gets 0 in the earlier problems too.
            let is_blank = !is_handed_in(&work) && work.earned().is_none() && work.entered.is_none();
            if is_blank && !student.has_handed_in() && problem.new.is_none() {
                work.mark = Some(0.0);
            }
            student.work.push(work);
        }
    }
    doubts::raise(&mut students, |place| join.stands(join.students[place]));

    let place = |id: &str| problems.iter().position(|problem: &Assignment| problem.id == id);
    report.runs.sort_by_cached_key(|run| place(&run.problem));
    earlier
        .problems
        .retain(|info| place(&info.id).is_some() && new.problems.iter().all(|it| it.id != info.id));
    report.problems.append(&mut earlier.problems);
    report.problems.sort_by_cached_key(|info| place(&info.id));

    let mut class = Class { problems, students, own_columns: old.own_columns.clone(), ..new.clone() };
    class.graded_at = new.graded_at.max(old.graded_at);
    class.has_roster |= old.has_roster && others == Others::Keep;
    let runs = marks::index(&report.runs);
    for (student, &pair) in class.students.iter_mut().zip(&join.students) {
        join.restore_entered(pair, student, &class.problems, &runs);
    }
    let outcome = join.outcome(&class.students, &class.problems);
    if new.graded_at < old.graded_at && outcome.changes.as_ref().is_some_and(|changes| !changes.is_empty()) {
        bail!(
            "these results are older than the marks in this folder, and would undo some; grade again, or name another folder"
        );
    }
    adopt_rows(&mut class, &old, &runs);
    // A row may have found its student only now, and a problem may be worth less than before.
    edits::check(&class).context(edits::GRADEBOOK)?;
    report.class = Some(class);
    Ok(outcome)
}

/// Gives the work and its runs the name that its student now has, and returns those runs.
fn relabel(
    work: &mut Work,
    problem: &str,
    owner: &Student,
    student: &Student,
    runs: &HashMap<RunId, Run>,
) -> Vec<Run> {
    let mut own = Vec::new();
    for label in &mut work.candidates {
        let run = runs.get(&RunId::new(problem, label)).cloned();
        *label = student.label(owner.path_in(label));
        own.extend(run.map(|run| Run { solution: label.clone(), short_name: label.clone(), ..run }));
    }
    for label in work.solution.iter_mut().chain(&mut work.guesses) {
        *label = student.label(owner.path_in(label));
    }
    own
}

/// Enters a row that the teacher added for a student who has only now been graded. Its empty cells are ignored.
fn adopt_rows(class: &mut Class, old: &Class, runs: &marks::RunIndex) {
    let known: HashSet<_> = old.students.iter().map(|student| &student.name).collect();
    let (repeats, mut rows): (Vec<_>, Vec<_>) =
        old.own_rows.iter().cloned().partition(|row| known.contains(&row.name));
    for row in &mut rows {
        row.marks.retain(|_, cell| !cell.trim().is_empty());
    }
    edits::enter_rows(class, rows, runs);
    class.own_rows.extend(repeats);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn marks_stay_unless_a_fingerprint_casts_doubt_on_them() {
        let refusal = |stored: Option<&str>| {
            let text = include_str!("../../../tests/fixtures/release-2f82587/marks/report.json");
            let mut earlier: Report = serde_json::from_str(text).unwrap();
            let old = earlier.class.as_mut().unwrap();
            let mut new = Class { students: Vec::new(), ..old.clone() };
            old.problems[0].fingerprint = stored.map(String::from);
            new.problems[0].fingerprint = Some("11111111aa".into());
            check(&earlier, &new, &earlier.problems, Others::Keep).err().map(|error| error.to_string())
        };
        assert_eq!([refusal(None), refusal(Some("11111111aa"))], [None, None]);
        assert!(refusal(Some("11111111bb")).unwrap().contains("settings have changed"));
        assert!(refusal(Some("22222222bb")).unwrap().contains("another version"));
    }
}
