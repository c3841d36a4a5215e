//! Letting the compiler choose which files each student's programs are made of.

use std::collections::HashSet;

use anyhow::Result;

use super::programs::leftovers::{self, Leftover};
use crate::build::{BuildError, Profile};
use crate::engine::prepare::select::Choice;
use crate::engine::session::Session;
use crate::model::Solution;
use crate::model::class::Student;
use crate::model::events::{Activity, Events};

/// A class whose programs have been found, while it is still open which files some of them are made of.
#[derive(Default)]
pub struct Collected {
    pub(super) students: Vec<Student>,
    /// For each student, the files that may turn out not to be used.
    pub(super) leftovers: Vec<Vec<Leftover>>,
    pub(super) programs: Vec<Program>,
}

pub(super) struct Program {
    pub(super) student: usize,
    pub(super) problem: usize,
    /// The likeliest is first, and there is at least one.
    pub(super) builds: Vec<StagedBuild>,
}

pub(super) struct StagedBuild {
    /// Its place among the problem's solutions.
    pub(super) solution: usize,
    pub(super) paths: Vec<String>,
    pub(super) hashes: Vec<String>,
    pub(super) lacks: Vec<String>,
}

impl Collected {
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
