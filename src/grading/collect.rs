//! Finding the problems to grade, and entering each student's programs as their solutions.

use std::path::PathBuf;

use anyhow::{Result, bail};

use super::download::Download;
use super::names::ProblemNames;
use super::owners::KnownNames;
use super::programs::builds::{Build, Project};
use super::programs::cargo::Package;
use super::programs::leftovers::{self, Leftover};
use super::programs::matching::{Course, Graded, Matcher, NamedFor};
use super::programs::{copies, stage};
use super::settle::{Collected, Program, StagedBuild};
use super::unpack::Unpacked;
use super::{students, unpack};
use crate::discover::{self, NothingHere, Targets, Tests};
use crate::engine::session::Session;
use crate::files;
use crate::formats::Surroundings;
use crate::model::class::{Note, Student, Work};
use crate::model::events::{Activity, Events};
use crate::model::expectation::Expectation;
use crate::model::roster::Enrolled;
use crate::model::task::Task;
use crate::model::verdict::Verdict;
use crate::model::{Problem, Solution};

/// The problems are the teacher's own, and so are trusted although the session is not.
fn surroundings(session: &Session) -> Surroundings<'_> {
    Surroundings { settings: session.settings(), cache: session.cache(), untrusted: false }
}

pub fn problems(session: &Session, words: &[String]) -> Result<Targets> {
    let mut targets = match discover::targets(surroundings(session), words, Tests::Required) {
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

fn course(session: &Session, problems: &[Problem]) -> Course {
    let mut ids: Vec<_> = problems.iter().map(|problem| problem.id.clone()).collect();
    let mut others = discover::workspace_ids(surroundings(session));
    others.retain(|id| !ids.contains(id));
    ids.extend(others);
    let graded = |problem: &Problem| Graded {
        id: problem.id.clone(),
        has_grader: problem.provided.graders.is_some() || problem.provided.overlays.is_some(),
    };
    let graders = problems.iter().flat_map(|problem| &problem.provided.graders);
    Course {
        names: ProblemNames::new(ids.iter().map(String::as_str)),
        graded: problems.iter().map(graded).collect(),
        grader_files: graders.flat_map(|it| &it.mains).map(|path| files::name(path).into()).collect(),
    }
}

/// Reads the hand-ins at `paths`, and adds every build of the students' programs to the problems' solutions.
pub fn students(
    session: &Session,
    paths: &[PathBuf],
    roster: Option<&[Enrolled]>,
    known: &KnownNames,
    problems: &mut [Problem],
    events: &Events,
) -> Result<Collected> {
    let course = course(session, problems);
    let download = Download::read(paths, &course.names, &|name| known.has(name))?;
    download.report_passed_over(events);
    let Download { mut archives, hand_ins, .. } = download;

    let mut class = Collected::default();
    for (mut student, hand_in) in students::enrol(&hand_ins, roster) {
        session.cancel().check()?;
        events.progress(class.students.len(), hand_ins.len(), || Activity::Collecting);
        student.work = vec![Work::default(); problems.len()];
        let mut leftovers = Vec::new();
        if let Some(hand_in) = hand_in.map(|index| &hand_ins[index]) {
            student.notes.extend(hand_in.is_late.then(|| Note::plain("handed in late")));
            let unpacked = unpack::unpack(hand_in, &mut archives, &session.settings().languages);
            student.hand_in = Some(hand_in.receipt(unpacked.hash()));
            let verdict = unpacked.is_incomplete.then_some(Verdict::Je);
            student.work.fill(Work { verdict, doubts: unpacked.failures.clone(), ..Work::default() });
            student.notes.extend(unpacked.failures.iter().map(Note::plain));
            leftovers = class.enter(session, &course, &mut student, unpacked, hand_in.is_canvas, problems);
        }
        class.students.push(student);
        class.leftovers.push(leftovers);
    }
    Ok(class)
}

impl Collected {
    /// Enters the programs of the next student, and returns all the files that they may leave over.
    fn enter(
        &mut self,
        session: &Session,
        course: &Course,
        student: &mut Student,
        Unpacked { sources, manifests, compiled, others, .. }: Unpacked,
        is_canvas: bool,
        problems: &mut [Problem],
    ) -> Vec<Leftover> {
        let copies = copies::sort_out(sources, is_canvas, &course.names, &session.settings().languages);
        student.notes.extend(copies.notes);
        let packages = Package::all(&manifests);
        let project = Project::new(&copies.latest, &packages);

        let name = student.name.clone();
        let matcher = Matcher::new(course, &name, &project);
        for (place, answer) in matcher.answers().into_iter().enumerate() {
            let problem = &mut problems[place];
            student.work[place].doubts.extend(answer.doubts);
            for candidate in answer.candidates {
                let label = student.label(&project.files[candidate.main].path);
                student.work[place].candidates.push(label.clone());
                student.work[place].guesses.extend(candidate.is_guess.then(|| label.clone()));
                let add = |build: Build| {
                    let source = stage::stage(&build, &project, &manifests, problem, session.cache())?;
                    let source = problem.provided.added_to(source);
                    problem.solutions.push(Solution::new(label.clone(), source, Expectation::default()));
                    let files = || build.files.iter().map(|&file| &project.files[file]);
                    anyhow::Ok(StagedBuild {
                        solution: problem.solutions.len() - 1,
                        paths: files().map(|file| file.path.clone()).collect(),
                        hashes: files().map(leftovers::hash_of).collect(),
                        lacks: leftovers::lacks(
                            &build,
                            &project,
                            &others,
                            problem.provided.graders.is_some(),
                        ),
                    })
                };
                match project.builds(candidate.main).into_iter().map(add).collect() {
                    Ok(builds) => {
                        self.programs.push(Program { student: self.students.len(), problem: place, builds })
                    }
                    // With no run, the program gets no mark and is reported as an error.
                    Err(error) => student.notes.push(Note::urgent(format!("{error:#}"))),
                }
            }
        }

        let for_others = matcher.for_others();
        let named_for = |path: &str| course.named_for(path, &name);
        // Python's `__init__.py` is meant to be empty.
        let blank = copies.latest.iter().filter(|file| file.is_blank && file.stem() != "__init__");
        student.notes.extend(blank.map(|file| Note::plain(format!("{} has no code in it", file.path))));
        let latest = copies.latest.iter().enumerate().map(|(index, file)| {
            let named = Some(named_for(&file.plain_path))
                .filter(|it| *it != NamedFor::Nothing || !for_others.contains(&index));
            Leftover::of_source(file, course, true, named.unwrap_or(NamedFor::Another))
        });
        let earlier = copies
            .earlier
            .iter()
            .map(|file| Leftover::of_source(file, course, false, named_for(&file.plain_path)));
        let others = others.iter().map(|path| Leftover::of_other(path, named_for(path)));
        let compiled = compiled.iter().map(|path| Leftover::of_compiled(path, named_for(path)));
        latest.chain(earlier).chain(others).flatten().chain(compiled).collect()
    }
}
