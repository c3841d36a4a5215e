//! `judge grade`: from a class's hand-ins to its marks.

use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::{Result, bail};

use crate::engine::prepare::soundness::Purpose;
use crate::engine::schedule::{self, Job, ScheduleOptions};
use crate::engine::scope::Scope;
use crate::engine::session::Session;
use crate::engine::{Prepared, judging, prepare};
use crate::files::{self, shown};
use crate::grading::assignment::Assignments;
use crate::grading::carry::Others;
use crate::grading::folder;
use crate::grading::owners::KnownNames;
use crate::grading::programs::stage;
use crate::grading::{self, Destination, Graded, collect, grader_check, roster};
use crate::model::class::{Class, Student};
use crate::model::events::Events;
use crate::model::results::{ProblemError, Report};
use crate::model::roster::RosterFile;
use crate::shards::Share;

/// Unless a problem has this many tests, linking statically costs more time than it saves.
const MANY_TESTS: usize = 60;

pub struct GradeRequest {
    /// The scope's targets name the problems to grade.
    pub scope: Scope,
    pub hand_ins: Vec<PathBuf>,
    pub roster: Option<PathBuf>,
    /// The roster's column for the totals.
    pub column: Option<String>,
    pub out: Option<PathBuf>,
    pub takes_best: bool,
    pub others: Others,
    pub share: Option<Share>,
}

impl GradeRequest {
    fn destination(&self) -> Destination<'_> {
        Destination { out: self.out.as_deref(), others: self.others, column: self.column.as_deref() }
    }
}

pub fn run(request: &GradeRequest, events: &Events) -> Result<Graded> {
    let GradeRequest { scope, hand_ins, out, share, .. } = request;
    let mut earlier = Vec::new();
    if let Some(out) = out {
        refuse_out_among_hand_ins(out, hand_ins)?;
        earlier = folder::check(out)?;
        share.map(|share| folder::shard_file(out, share.index)).transpose()?;
    }
    let roster = request.roster.as_deref().map(roster::read).transpose()?;
    let (roster, roster_file) = roster.map(|(roster, file)| (roster.students(), file)).unzip();
    let mut session = scope.open(events)?;
    let mut targets = collect::problems(&session, &scope.targets)?;
    session.builder.links_statically =
        targets.problems.iter().any(|problem| problem.tests.len() >= MANY_TESTS);
    let known = KnownNames::new(roster.as_deref().unwrap_or_default(), &earlier);
    let class =
        collect::students(&session, hand_ins, roster.as_deref(), &known, &mut targets.problems, events)?;

    let mut errors = Vec::new();
    let mut choices = scope.selection.choose(&session, targets, &mut errors, events)?;
    refuse_broken(&errors)?;
    let students = class.settle(&session, &mut choices, events)?;
    for choice in &mut choices {
        choice.purpose = Purpose::HandingOver;
    }
    // Every shard prepares every problem, so that all can be held to the same tests.
    let positions = share.map(|share| share.deal(&mut choices)).unwrap_or_default();
    let problems = prepare::all(&session, choices, &mut errors, events)?;
    refuse_broken(&errors)?;
    problems.iter().try_for_each(grader_check::check)?;

    let report = judge(request, &session, &problems, students, roster_file, positions, events)?;
    grading::conclude(report, request.destination(), events)
}

/// Runs the students' programs. In a shard, `positions` are their places among those of the whole class.
fn judge(
    request: &GradeRequest,
    session: &Session,
    problems: &[Prepared],
    students: Vec<Student>,
    roster: Option<RosterFile>,
    positions: Vec<usize>,
    events: &Events,
) -> Result<Report> {
    let assignments = Assignments::new(session, &request.scope.selection, problems)?;
    let mut class = Class {
        problems: assignments.describe()?,
        students,
        takes_best: request.takes_best,
        graded_at: SystemTime::UNIX_EPOCH.elapsed().ok().map(|since| since.as_millis() as u64),
        has_roster: roster.is_some(),
        roster,
        ..Class::default()
    };
    let infos = judging::announce(problems, true, events);
    let shard = request.share.map(|share| assignments.shard(share, positions, &class)).transpose()?;
    // A shard joins the folder only when it is merged.
    let out = request.out.as_deref().filter(|_| shard.is_none());
    grading::foresee(&mut class, &infos, Destination { out, ..request.destination() }, events)?;

    let jobs: Vec<_> = problems.iter().flat_map(Job::all_of).collect();
    let mut runs = schedule::run(session, &jobs, ScheduleOptions::default(), events)?;
    for prepared in problems {
        judging::warn_of_doubtful_times(prepared, &runs, events);
    }
    grading::beginners::notice(session, &jobs, &mut runs, events)?;
    for (run, job) in runs.iter_mut().zip(&jobs) {
        run.short_name.clone_from(&run.solution);
        grading::surroundings::keep_warnings(run, job);
        stage::tidy_messages(run, &job.submission.solution.source, session.cache());
    }
    // A shard gives no marks, so it reports its unjudged runs here.
    let errors = runs.iter().filter(|_| shard.is_some()).filter_map(judging::unjudged).collect();
    Ok(Report { shard, class: Some(class), ..Report::new(runs, errors, infos) })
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
