//! Finding the problems to grade, and entering each student's programs as their solutions.

use std::path::PathBuf;

use anyhow::{Result, bail};

use super::download::Download;
use super::matching::{Matched, Matcher};
use super::names::ProblemNames;
use super::{stage, students, unpack};
use crate::discover::{self, NothingHere, Targets, Tests};
use crate::engine::session::Session;
use crate::formats::Surroundings;
use crate::model::class::{Note, Student, Work};
use crate::model::events::{Activity, Events};
use crate::model::expectation::Expectation;
use crate::model::roster::Enrolled;
use crate::model::task::Task;
use crate::model::verdict::Verdict;
use crate::model::{Problem, Solution};

/// Reads the problems. They are the teacher's own, and so are trusted although the session is not.
pub fn problems(session: &Session, words: &[String]) -> Result<Targets> {
    let surroundings =
        Surroundings { settings: session.settings(), cache: session.cache(), untrusted: false };
    let mut targets = match discover::targets(surroundings, words, Tests::Required) {
        Err(error) if error.is::<NothingHere>() => bail!(
            "there is no problem here to grade; run this in a workspace, or name a problem's folder with --problem"
        ),
        found => found?,
    };
    for problem in &mut targets.problems {
        if matches!(problem.task, Task::OutputOnly) {
            bail!("{} is output-only, and this grades programs; leave it out with --problem", problem.id);
        }
        for own in &mut problem.solutions {
            own.only_for_timing = true;
        }
    }
    Ok(targets)
}

/// Reads the hand-ins at `paths`, and adds the students' programs to the problems' solutions.
pub fn students(
    session: &Session,
    paths: &[PathBuf],
    roster: Option<&[Enrolled]>,
    problems: &mut [Problem],
    events: &Events,
) -> Result<Vec<Student>> {
    let ids: Vec<_> = problems.iter().map(|problem| problem.id.clone()).collect();
    let names = ProblemNames::new(ids.iter().map(String::as_str));
    let languages = &session.settings().languages;
    let matcher = Matcher { names: &names, ids, languages };
    let download = Download::read(paths, &names)?;
    download.report_passed_over(events);
    let Download { mut archives, hand_ins, .. } = download;

    let mut students = Vec::new();
    for (mut student, hand_in) in students::enrol(&hand_ins, roster) {
        session.cancel().check()?;
        events.progress(students.len(), hand_ins.len(), || Activity::Collecting);
        student.work = vec![Work::default(); problems.len()];
        if let Some(hand_in) = hand_in.map(|index| &hand_ins[index]) {
            student.notes.extend(hand_in.is_late.then(|| Note::plain("handed in late")));
            let unpacked = unpack::unpack(hand_in, &mut archives, languages);
            student.hand_in = Some(hand_in.receipt(unpacked.hash()));
            if unpacked.is_incomplete {
                student.work.fill(Work { verdict: Some(Verdict::Je), ..Work::default() });
            }
            enter(session, &mut student, matcher.sort_out(unpacked, hand_in.is_canvas), problems);
        }
        students.push(student);
    }
    Ok(students)
}

fn enter(session: &Session, student: &mut Student, matched: Matched, problems: &mut [Problem]) {
    student.notes.extend(matched.notes);
    for (place, (problem, programs)) in problems.iter_mut().zip(matched.programs).enumerate() {
        for program in programs {
            let files: Vec<_> = program.iter().map(|&index| &matched.files[index]).collect();
            let label = student.label(&files[0].path);
            student.work[place].candidates.push(label.clone());
            match stage::stage(&files, &problem.folder, session.cache()) {
                Ok(source) => {
                    log::debug!(
                        "{label} is for {}, is made of {}, and is copied to {}.",
                        problem.id,
                        Vec::from_iter(files.iter().map(|file| file.path.as_str())).join(", "),
                        source.path.display()
                    );
                    let source = problem.provided.added_to(source);
                    problem.solutions.push(Solution::new(label, source, Expectation::default()));
                }
                // With no run, the program gets no mark and is reported as an error.
                Err(error) => student.notes.push(Note::urgent(format!("{error:#}"))),
            }
        }
    }
}
