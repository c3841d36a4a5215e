//! `judge grade`: from a class's hand-ins to its marks.

mod assignment;
pub mod carry;
mod download;
mod edited_text;
mod edits;
pub mod folder;
mod grader_check;
pub mod marks;
mod matching;
mod names;
mod projects;
mod roster;
mod sharing;
mod stage;
mod students;
mod transaction;
mod unpack;

use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::{Result, bail};
use serde::Serialize;

use crate::discover::{self, NothingHere, Targets, Tests};
use crate::engine::judging;
use crate::engine::prepare::{self, soundness::Purpose};
use crate::engine::schedule::{self, Job, ScheduleOptions};
use crate::engine::scope::Scope;
use crate::engine::session::Session;
use crate::files::{self, shown};
use crate::formats::Surroundings;
use crate::model::class::{Class, Note, Receipt, Student, Work};
use crate::model::events::{Activity, Events};
use crate::model::expectation::Expectation;
use crate::model::results::{ProblemError, Report};
use crate::model::task::Task;
use crate::model::verdict::Verdict;
use crate::model::{Problem, Solution};
use crate::shards::Share;
use crate::shards::fingerprint;
use carry::{Cell, Change, Others};
use download::Download;
use folder::OutFolder;
use marks::Suspect;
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
    pub others: Others,
    pub share: Option<Share>,
}

#[derive(Serialize)]
pub struct Graded {
    #[serde(flatten)]
    pub report: Report,
    pub suspect_tests: Vec<Suspect>,
    /// None if the folder has no earlier grading.
    pub changes: Option<Vec<Change>>,
    /// The marks that an earlier grading gave, to programs that this one has not judged.
    pub kept: Vec<Cell>,
    #[serde(skip)]
    pub folder: Option<OutFolder>,
}

pub fn run(request: &GradeRequest, events: &Events) -> Result<Graded> {
    if let Some(out) = &request.out {
        refuse_out_among_hand_ins(out, &request.hand_ins)?;
        folder::check(out)?;
        request.share.map(|share| folder::shard_file(out, share.index)).transpose()?;
    }
    let roster = request.roster.as_deref().map(roster::read).transpose()?;
    let mut session = request.scope.open(events)?;
    let mut targets = problems(&session, &request.scope.targets)?;
    session.builder.links_statically =
        targets.problems.iter().any(|problem| problem.tests.len() >= MANY_TESTS);

    let students = request.collect(&session, &mut targets.problems, roster.as_deref(), events)?;
    let report = request.judge(&session, targets, students, events)?;
    conclude(report, request.out.as_deref(), request.others, events)
}

/// For the report of a class, whether it has just been judged or comes from shards.
pub fn conclude(mut report: Report, out: Option<&Path>, others: Others, events: &Events) -> Result<Graded> {
    let Some(class) = &mut report.class else {
        bail!("--out is for the results of `judge grade`, and these are not")
    };
    let (mut suspect_tests, mut changes, mut kept) = (Vec::new(), None, Vec::new());
    if report.shard.is_some() {
        report.ok = report.errors.is_empty();
        return Ok(Graded { report, suspect_tests, changes, kept, folder: out.map(OutFolder::for_shard) });
    }
    marks::give(class, &report.runs);
    marks::report_unjudged(&mut report);

    // It is read only now, since the teacher may have gone on editing while the class was judged.
    let folder = out.map(|out| OutFolder::open(out, events)).transpose()?;
    if let Some(folder) = &folder
        && let Some(earlier) = folder.as_edited()?
    {
        let outcome = carry::over(earlier, &mut report, others)?;
        (changes, kept) = (Some(outcome.changes), outcome.kept);
        marks::report_unjudged(&mut report);
    }
    if let Some(class) = &report.class {
        suspect_tests = marks::suspects(class, &report.runs);
    }
    Ok(Graded { report, suspect_tests, changes, kept, folder })
}

/// A broken problem would make every total wrong, so it stops the grading. Its error has been sent as an event.
fn refuse_broken(errors: &[ProblemError]) -> Result<()> {
    if !errors.is_empty() {
        bail!("nothing is graded until every problem is sound; mend it, or name the others with --problem");
    }
    Ok(())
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

/// They are the teacher's own.
fn problems(session: &Session, words: &[String]) -> Result<Targets> {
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

impl GradeRequest {
    /// Makes the students' programs the problems' solutions.
    fn collect(
        &self,
        session: &Session,
        problems: &mut [Problem],
        roster: Option<&[roster::Enrolled]>,
        events: &Events,
    ) -> Result<Vec<Student>> {
        let ids: Vec<_> = problems.iter().map(|problem| problem.id.clone()).collect();
        let ids: Vec<_> = ids.iter().map(String::as_str).collect();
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
                student.hand_in = Some(Receipt {
                    name: hand_in.name.clone(),
                    id: hand_in.id.clone(),
                    hash: unpacked.hash(),
                });
                if unpacked.is_incomplete {
                    student.work.fill(Work { verdict: Some(Verdict::Je), ..Work::default() });
                }
                enter(session, &mut student, matcher.sort_out(unpacked, hand_in.is_canvas), problems);
            }
            students.push(student);
        }
        Ok(students)
    }

    fn judge(
        &self,
        session: &Session,
        targets: Targets,
        students: Vec<Student>,
        events: &Events,
    ) -> Result<Report> {
        let selection = &self.scope.selection;
        let mut errors = Vec::new();
        let mut choices = selection.choose(session, targets, &mut errors, events)?;
        refuse_broken(&errors)?;
        for choice in &mut choices {
            choice.purpose = Purpose::HandingOver;
        }
        // Every shard prepares every problem, so that all can be held to the same tests.
        let positions = self.share.map(|share| share.deal(&mut choices));
        let problems = prepare::all(session, choices, &mut errors, events)?;
        refuse_broken(&errors)?;
        problems.iter().try_for_each(grader_check::check)?;

        let settings = fingerprint::of_settings(session, selection)?;
        let class = Class {
            problems: problems
                .iter()
                .map(|problem| assignment::of(problem, &settings))
                .collect::<Result<_>>()?,
            students,
            takes_best: self.takes_best,
            is_marked: false,
            graded_at: SystemTime::UNIX_EPOCH.elapsed().ok().map(|since| since.as_millis() as u64),
            has_roster: self.roster.is_some(),
            own_columns: Vec::new(),
            own_rows: Vec::new(),
        };
        let infos = judging::announce(&problems, true, events);
        let mut shard = None;
        if let Some((share, positions)) = self.share.zip(positions) {
            shard = Some(sharing::shard(share, positions, settings, &problems, &class)?);
        } else if let Some(out) = self.out.as_deref().filter(|out| out.exists())
            && let Some(earlier) = OutFolder::open(out, events)?.as_edited()?
        {
            carry::check(&earlier, &class, &infos, self.others)?;
        }

        let jobs: Vec<_> = problems.iter().flat_map(Job::all_of).collect();
        let mut runs = schedule::run(session, &jobs, ScheduleOptions::default(), events)?;
        for (run, job) in runs.iter_mut().zip(&jobs) {
            run.short_name.clone_from(&run.solution);
            stage::tidy_messages(run, &job.submission.solution.source);
        }
        if shard.is_some() {
            errors.extend(runs.iter().filter_map(judging::unjudged));
        }
        Ok(Report { shard, class: Some(class), ..Report::new(runs, errors, infos) })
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
                // With no run, the program gets no mark and is reported as an error.
                Err(error) => student.notes.push(Note::urgent(format!("{error:#}"))),
            }
        }
    }
}
