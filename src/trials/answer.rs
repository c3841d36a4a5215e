//! The expected output for a new input. Wherever a problem has a reference solution, that writes it.

use std::time::Duration;

use anyhow::{Context, Result, bail};

use crate::engine::attempt::Attempt;
use crate::engine::data::{Case, Data};
use crate::engine::origin::Maker;
use crate::engine::run_test::run_test;
use crate::engine::{Prepared, Runnable, checker, generate, reference};
use crate::exec::pool::Worker;
use crate::files::shown;
use crate::formats::native::generated::GeneratedFiles;
use crate::model::cause::ToolError;
use crate::model::decision::Decision;
use crate::model::task::Role;
use crate::model::verdict::Verdict;
use crate::model::{Source, Test};
use crate::text::test_name;

#[derive(Clone)]
pub struct Answer {
    pub data: Data,
    /// The problem's own reference, if that wrote it. The answer then follows the reference when that changes.
    /// Any other answer is the user's, and is never replaced.
    pub maker: Option<Maker>,
}

impl Answer {
    /// An answer that the user gave, or that some solution other than the reference wrote.
    pub fn given(data: impl Into<Data>) -> Self {
        Self { data: data.into(), maker: None }
    }
}

/// Whether an error says only that the reference ran out of time.
pub fn is_late(error: &anyhow::Error) -> bool {
    matches!(error.downcast_ref(), Some(ToolError::Reference { verdict: Verdict::Tle, .. }))
}

/// The reference solution, built.
pub struct Reference<'a> {
    prepared: &'a Prepared<'a>,
    pub source: &'a Source,
    pub runnable: Runnable,
    maker: Option<Maker>,
}

impl<'a> Reference<'a> {
    /// A problem has no reference if it names none, or if its solutions talk and so write no answer.
    pub fn of(prepared: &'a Prepared<'a>) -> Result<Option<Self>> {
        let problem = prepared.problem();
        let Some(source) = problem.authoring.reference.as_ref().filter(|_| problem.task.yields_answer())
        else {
            return Ok(None);
        };
        prepared.session().pool.with_worker(|worker| {
            let runnable = reference::build(prepared, &mut worker.tools)?;
            let is_recorded = problem.tests_folder().is_some() && !problem.authoring.reference_stands_in;
            let maker =
                is_recorded.then(|| Maker::built(prepared, &mut worker.tools, Role::Reference, source));
            Ok(Some(Self { prepared, source, runnable, maker: maker.transpose()? }))
        })
    }

    /// The same reference, which is stopped after `time` if its usual limit is longer.
    pub fn hurried(&self, time: Duration) -> Self {
        let runnable = self.runnable.with_time_limit(time.min(self.runnable.limits.time));
        Self { runnable, maker: self.maker.clone(), ..*self }
    }

    /// A search asks too often to have each answer checked.
    pub fn unchecked_answer(&self, worker: &mut Worker, case: &Case) -> Result<Answer> {
        let output = reference::answer(self.prepared, worker, &self.runnable, case)?;
        Ok(Answer { data: output.head(u64::MAX)?.into(), maker: self.maker.clone() })
    }

    /// An answer that may be stored.
    pub fn answer(&self, worker: &mut Worker, case: &Case) -> Result<Answer> {
        let answer = self.unchecked_answer(worker, case)?;
        self.checked(worker, case, answer)
    }

    /// There is no answer if the reference needs more than `time`, or than its usual limit.
    pub fn answer_within(&self, worker: &mut Worker, case: &Case, time: Duration) -> Result<Option<Answer>> {
        match self.hurried(time).unchecked_answer(worker, case) {
            Err(error) if is_late(&error) => Ok(None),
            answer => self.checked(worker, case, answer?).map(Some),
        }
    }

    /// Answers a test whose input is a file. The answer is kept in the cache, since it may be large or slow to find.
    pub fn answer_to_test(&self, worker: &mut Worker, test: &Test) -> Result<Answer> {
        let input = test.input.as_deref().context("it has no input")?;
        let path = generate::make_answer(self.prepared, worker, test, input)?;
        let answer = Answer { data: Data::File(path), maker: self.maker.clone() };
        self.checked(worker, &self.prepared.case(test)?, answer)
    }

    /// Refuses a reference that is wrong on a sample whose answer a person wrote, since it would write wrong answers
    /// too.
    pub fn check_on_samples(&self) -> Result<()> {
        self.objection_from_samples()?.map_or(Ok(()), |objection| bail!(objection))
    }

    /// A brute force may be too slow for a sample, or crash on it, and that shows nothing.
    pub fn objection_from_samples(&self) -> Result<Option<String>> {
        let (prepared, problem) = (self.prepared, self.prepared.problem());
        let Some(folder) = problem.tests_folder() else { return Ok(None) };
        let record = GeneratedFiles::read(folder)?;
        let hurried = self.runnable.with_time_limit(problem.limits.time);
        for test in problem.tests.iter().filter(|test| test.is_sample && test.recipe.is_none()) {
            let Some(answer) = &test.answer else { continue };
            if record.has_made(answer)? {
                continue;
            }
            let case = prepared.case(test)?;
            let attempt = Attempt::new(prepared, &hurried, &case);
            let result = prepared.session().pool.with_worker(|worker| run_test(worker, attempt))?.result;
            if result.verdict == Verdict::Wa {
                return Ok(Some(format!(
                    "no test is written, since {} gets WA on {}: {}\nmend it, or else {}",
                    shown(&self.source.path),
                    test_name(&test.name),
                    result.explanation,
                    shown(answer)
                )));
            }
        }
        Ok(None)
    }

    /// Refuses an answer that the problem's own checker rejects.
    fn checked(&self, worker: &mut Worker, case: &Case, answer: Answer) -> Result<Answer> {
        let prepared = self.prepared;
        if prepared.problem().checkers.is_empty() || prepared.problem().most_passes.is_some() {
            return Ok(answer);
        }
        let output = prepared.for_programs(answer.data.clone())?;
        let case = Case { answer: Some(output.clone()), ..case.clone() };
        let Decision { verdict, explanation, .. } = checker::check_given(prepared, worker, &case, &output)?;
        if verdict == Verdict::Wa {
            bail!(ToolError::Reference { verdict, explanation });
        }
        Ok(answer)
    }
}
