//! Refusing a grader that does not compile, which would earn every student 0 and look like their own fault.

use anyhow::{Result, bail};

use crate::build::{BuildError, Profile};
use crate::engine::Prepared;
use crate::files;

/// Where no student's program in some language compiles, the teacher's own solutions show whose fault that is.
pub fn check(prepared: &Prepared) -> Result<()> {
    let (problem, session) = (prepared.problem(), prepared.session());
    let Some(graders) = &problem.provided.graders else { return Ok(()) };
    for language in session.settings().languages.all() {
        let mut handed_in =
            prepared.submissions().iter().filter(|it| it.language == language.name).peekable();
        if handed_in.peek().is_none() || handed_in.any(|submission| submission.build.is_ok()) {
            continue;
        }
        let own = problem.solutions.iter().filter(|solution| {
            solution.only_for_timing
                && solution.skip.is_none()
                && language.has_extension(&solution.source.path)
        });
        let mut failure = None;
        for solution in own {
            let source = &solution.source;
            match session
                .pool
                .with_worker(|worker| session.builder.build(&mut worker.tools, source, Profile::Fast))
            {
                Ok(_) => {
                    failure = None;
                    break;
                }
                Err(BuildError::Rejected(message))
                    if graders.files().any(|file| message.contains(files::name(file))) =>
                {
                    failure = Some((&solution.label, message));
                }
                Err(_) => {}
            }
        }
        if let Some((label, message)) = failure {
            bail!(
                "{}: no program in {} compiles with the grader, not even {label}; mend the grader\n{message}",
                problem.id,
                language.name
            );
        }
    }
    Ok(())
}
