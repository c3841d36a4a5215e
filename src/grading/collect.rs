//! Finding the problems to grade, and entering each student's programs as their solutions.

use std::collections::HashSet;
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
use super::unpack::Unpacked;
use super::{students, unpack};
use crate::build::{BuildError, Profile};
use crate::discover::{self, NothingHere, Targets, Tests};
use crate::engine::prepare::select::Choice;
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

/// A class whose programs have been found, while it is still open which files some of them are made of.
#[derive(Default)]
pub struct Collected {
    students: Vec<Student>,
    /// For each student, the files that may turn out not to be used.
    leftovers: Vec<Vec<Leftover>>,
    programs: Vec<Program>,
}

struct Program {
    student: usize,
    problem: usize,
    /// The likeliest is first, and there is at least one.
    builds: Vec<StagedBuild>,
}

struct StagedBuild {
    /// Its place among the problem's solutions.
    solution: usize,
    paths: Vec<String>,
    hashes: Vec<String>,
    lacks: Vec<String>,
}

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
        Unpacked { sources, manifests, others, .. }: Unpacked,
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
        latest.chain(earlier).chain(others).flatten().collect()
    }

    /// Lets the compiler choose among the builds of each program, and leaves only those among the solutions of
    /// `choices`, which are the problems in their order. Only then is it known which files are not used.
    pub fn settle(
        mut self,
        session: &Session,
        choices: &mut [Choice],
        events: &Events,
    ) -> Result<Vec<Student>> {
        let solution = |program: &Program, build: &StagedBuild| {
            &choices[program.problem].problem.solutions[build.solution]
        };
        let activity = |program: &Program| Activity::Building { file: program.builds[0].paths[0].clone() };
        // A file with a `main` under `#if` may be a program, or a part of another. Only the compiler can tell.
        let mut parts = HashSet::new();
        for program in &self.programs {
            let hashes = program.builds.iter().flat_map(|build| &build.hashes[1..]);
            parts.extend(hashes.map(|hash| (program.student, hash)));
        }
        let may_be_part =
            |program: &Program| parts.contains(&(program.student, &program.builds[0].hashes[0]));
        let chosen = session.work_through(&self.programs, events, activity, |worker, program| {
            // What is no fault of the files is not mended by others, and is reported when the program is judged.
            let mut is_rejected = |build: &StagedBuild| {
                let built =
                    session.builder.build(&mut worker.tools, &solution(program, build).source, Profile::Fast);
                matches!(built, Err(BuildError::Rejected(_)))
            };
            let has_no_choice = program.builds.len() == 1 && !may_be_part(program);
            Ok(program.builds.iter().position(|build| has_no_choice || !is_rejected(build)))
        });
        let chosen = chosen.into_iter().collect::<Result<Vec<_>>>()?;
        session.cancel().check()?;

        let mut used = vec![HashSet::new(); self.students.len()];
        let mut solutions = vec![Vec::new(); choices.len()];
        for (program, chosen) in self.programs.iter().zip(chosen) {
            let build = &program.builds[chosen.unwrap_or(0)];
            let Solution { label, source, .. } = solution(program, build);
            log::debug!(
                "{label} is for {}, is made of {}, and is copied to {}.",
                choices[program.problem].problem.id,
                build.paths.join(", "),
                source.path.display()
            );
            let work = &mut self.students[program.student].work[program.problem];
            let is_likeliest = work.candidates[0] == *label;
            if chosen.is_some() || is_likeliest || !may_be_part(program) {
                used[program.student].extend(&build.hashes);
            }
            if is_likeliest || !work.guesses.contains(label) {
                work.doubts.extend_from_slice(&build.lacks);
            }
            solutions[program.problem].push(build.solution);
        }
        for (choice, solutions) in choices.iter_mut().zip(solutions) {
            choice.solutions = solutions;
        }
        for ((student, all), used) in self.students.iter_mut().zip(&self.leftovers).zip(used) {
            leftovers::account_for(
                &Vec::from_iter(all.iter().filter(|file| !used.contains(&file.hash))),
                student,
            );
        }
        Ok(self.students)
    }
}
