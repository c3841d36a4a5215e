//! `judge grade`: from a class's hand-ins to its marks.

mod answers;
mod download;
pub mod folder;
pub mod marks;
mod matching;
mod names;
mod projects;
mod roster;
mod stage;
mod students;
mod unpack;

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use serde::Serialize;

use super::judging;
use super::scope::Scope;
use super::shard::{self, Share};
use crate::cache::Key;
use crate::discover::{self, NothingHere, Targets, Tests};
use crate::engine::prepare;
use crate::engine::schedule::{self, Job, ScheduleOptions};
use crate::engine::session::Session;
use crate::files::{self, shown};
use crate::formats::Surroundings;
use crate::model::class::{Assignment, Class, Note, Student, Work};
use crate::model::events::{Activity, Events};
use crate::model::expectation::Expectation;
use crate::model::results::Report;
use crate::model::task::Task;
use crate::model::{Problem, Solution};
use download::Download;
use folder::OutFolder;
use marks::{Change, Suspect};
use matching::{Matched, Matcher};
use names::ProblemNames;

/// With fewer tests a problem, linking statically costs more than it saves.
const MANY_TESTS: usize = 60;

pub struct GradeRequest {
    /// Its targets are the problems.
    pub scope: Scope,
    pub hand_ins: Vec<PathBuf>,
    pub roster: Option<PathBuf>,
    pub out: Option<PathBuf>,
    pub takes_best: bool,
    pub share: Option<Share>,
}

#[derive(Serialize)]
pub struct Graded {
    #[serde(flatten)]
    pub report: Report,
    pub suspect_tests: Vec<Suspect>,
    /// None if the folder has no earlier grading.
    pub changes: Option<Vec<Change>>,
    #[serde(skip)]
    pub folder: Option<OutFolder>,
}

pub fn run(request: &GradeRequest, events: &Events) -> Result<Graded> {
    if let Some(out) = &request.out {
        refuse_out_among_hand_ins(out, &request.hand_ins)?;
    }
    let folder = request.out.as_deref().map(OutFolder::open).transpose()?;
    let roster = request.roster.as_deref().map(roster::read).transpose()?;
    let mut session = request.scope.open(events)?;
    let mut targets = problems(&session, &request.scope.targets)?;
    session.builder.links_statically =
        targets.problems.iter().any(|problem| problem.tests.len() >= MANY_TESTS);

    let class = request.collect(&session, &mut targets.problems, roster.as_deref(), events)?;
    let report = request.judge(&session, targets, class, events)?;
    conclude(report, folder)
}

/// For the report of a class, whether it has just been judged or comes from shards.
pub fn conclude(mut report: Report, folder: Option<OutFolder>) -> Result<Graded> {
    let Some(class) = &mut report.class else {
        bail!("--out is for the results of `judge grade`, and these are not")
    };
    report.ok = report.errors.is_empty();
    let (mut suspect_tests, mut changes) = (Vec::new(), None);
    if report.shard.is_none() {
        marks::give(class, &report.runs);
        suspect_tests = marks::suspects(class, &report.runs);
        changes = folder.as_ref().and_then(|folder| Some(marks::changes(folder.earlier.as_ref()?, class)));
    }
    Ok(Graded { report, suspect_tests, changes, folder })
}

fn refuse_out_among_hand_ins(out: &Path, hand_ins: &[PathBuf]) -> Result<()> {
    let out = files::absolute(out)?;
    for path in hand_ins {
        if out.starts_with(files::absolute(path)?) {
            bail!(
                "{} lies in {}, and would be taken for a student; name a folder beside it",
                shown(&out),
                shown(path)
            );
        }
    }
    Ok(())
}

/// They are the teacher's own. One that is broken would make every total wrong, so it stops the grading.
fn problems(session: &Session, words: &[String]) -> Result<Targets> {
    let surroundings =
        Surroundings { settings: session.settings(), cache: session.cache(), untrusted: false };
    let mut targets = match discover::targets(surroundings, words, Tests::Required) {
        Err(error) if error.is::<NothingHere>() => bail!(
            "there is no problem here to grade; run this in a workspace, or name a problem's folder with --problem"
        ),
        found => found?,
    };
    if let Some(error) = targets.errors.first() {
        bail!("{}: {}", error.problem, error.message);
    }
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

impl GradeRequest {
    /// Makes the students' programs the problems' solutions.
    fn collect(
        &self,
        session: &Session,
        problems: &mut [Problem],
        roster: Option<&[roster::Enrolled]>,
        events: &Events,
    ) -> Result<Class> {
        let assignments: Vec<_> = problems.iter().map(assignment).collect();
        let ids: Vec<_> = assignments.iter().map(|problem| problem.id.as_str()).collect();
        let names = ProblemNames::new(ids.iter().copied());
        let languages = &session.settings().languages;
        let matcher = Matcher { names: &names, ids, languages };
        let Download { mut archives, hand_ins, .. } = Download::read(&self.hand_ins, &names)?;

        let mut students = Vec::new();
        for (mut student, hand_in) in students::enrol(&hand_ins, roster) {
            session.cancel().check()?;
            events.progress(students.len(), hand_ins.len(), || Activity::Collecting);
            student.work = vec![Work::default(); problems.len()];
            if let Some(hand_in) = hand_in.map(|index| &hand_ins[index]) {
                student.notes.extend(hand_in.is_late.then(|| Note::plain("handed in late")));
                let unpacked = unpack::unpack(hand_in, &mut archives, languages);
                enter(session, &mut student, matcher.sort_out(unpacked, hand_in.is_canvas), problems);
            }
            students.push(student);
        }
        Ok(Class { problems: assignments, students, takes_best: self.takes_best, is_marked: false })
    }

    fn judge(&self, session: &Session, targets: Targets, class: Class, events: &Events) -> Result<Report> {
        let selection = &self.scope.selection;
        let mut errors = Vec::new();
        let mut choices = selection.choose(session, targets, &mut errors, events)?;
        let mut shard =
            self.share.map(|share| shard::keep_share(session, &mut choices, share, selection)).transpose()?;
        if let Some(shard) = &mut shard {
            shard.fingerprint =
                Key::default().add(&shard.fingerprint).add(serde_json::to_vec(&class)?).name();
        }

        let problems = prepare::all(session, choices, &mut errors, events)?;
        for problem in &problems {
            answers::check(problem, events)?;
        }
        let infos = judging::announce(&problems, true, events);
        let jobs: Vec<_> = problems.iter().flat_map(Job::all_of).collect();
        let mut runs = schedule::run(session, &jobs, ScheduleOptions::default(), events)?;
        for (run, job) in runs.iter_mut().zip(&jobs) {
            run.short_name.clone_from(&run.solution);
            stage::tidy_messages(run, &job.submission.solution.source);
        }
        errors.extend(runs.iter().filter_map(judging::unjudged));
        Ok(Report { shard, class: Some(class), ..Report::new(runs, errors, infos) })
    }
}

fn assignment(problem: &Problem) -> Assignment {
    let public = (0..problem.tests.len()).filter(|&test| problem.is_public(test));
    Assignment {
        id: problem.id.clone(),
        title: problem.description.title.clone(),
        worth: if problem.scoring.has_points() { problem.scoring.max() } else { Some(1.0) },
        public_tests: public.map(|test| problem.tests[test].name.clone()).collect(),
    }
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
                    let source = problem.provided.added_to(source);
                    problem.solutions.push(Solution::new(label, source, Expectation::default()));
                }
                Err(error) => student.notes.push(Note::urgent(format!("{error:#}"))),
            }
        }
    }
}
