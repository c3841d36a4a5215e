//! Why a problem gives no verdict, and how to mend it.

use std::fmt::{self, Display, Formatter};

use crate::files::shown;
use crate::model::flaw::{Flaw, FlawKind, Lack, Unsound};
use crate::text::{counted, shell_word};

/// Flaws beyond this many are counted and not listed.
const LISTED_FLAWS: usize = 3;

impl Display for Unsound {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let mut lines: Vec<_> = self.flaws.iter().take(LISTED_FLAWS).map(Flaw::to_string).collect();
        if self.flaws.len() > LISTED_FLAWS {
            lines
                .push(format!("the same goes for {}", counted(self.flaws.len() - LISTED_FLAWS, "more test")));
        }
        for flaw in &self.flaws {
            let remedy = remedy(&flaw.kind, self.target.as_deref());
            if !lines.contains(&remedy) {
                lines.push(remedy);
            }
        }
        f.write_str(&lines.join("\n"))
    }
}

impl Display for Flaw {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let test = &self.test;
        match &self.kind {
            FlawKind::StaleInput => write!(f, "test {test} is stale: its recipe now gives another input"),
            FlawKind::StaleAnswer(explanation) => {
                write!(f, "test {test} is stale: the reference now gives another answer")?;
                match explanation.to_string().lines().next() {
                    Some(difference) => write!(f, " ({difference})"),
                    None => Ok(()),
                }
            }
            FlawKind::NotByRecipe(path) => {
                write!(f, "test {test} is under [generate], but {} is not what its recipe gives", shown(path))
            }
            FlawKind::Orphan(path) => {
                write!(f, "{} is stale: it was generated, but is no longer under [generate]", shown(path))
            }
            FlawKind::Unread { input, .. } => {
                write!(f, "{} looks like a test, but is not read", shown(input))
            }
            FlawKind::NotNumbers(token) if token.is_empty() => {
                write!(f, "test {test} expects no number, so compare = \"numbers\" would accept any words")
            }
            FlawKind::NotNumbers(token) => {
                write!(f, "test {test} expects `{token}`, which compare = \"numbers\" would not check")
            }
            FlawKind::NoAnswer { lack, .. } => {
                write!(f, "there is no expected output for test {test}")?;
                f.write_str(match lack {
                    Lack::NothingToCompareWith => ", so it checks nothing",
                    Lack::CheckerRejectsRightOutput => ", and without one the checker rejects a right output",
                    Lack::CheckerAcceptsEmptyOutput => {
                        ", and without one the checker accepts an empty output"
                    }
                })
            }
        }
    }
}

/// Says how to mend a flaw. `target` names the problem on a command line, if `gen` can write to it.
pub fn remedy(flaw: &FlawKind, target: Option<&str>) -> String {
    let command = format!("judge gen {}", shell_word(target.unwrap_or_default()));
    match flaw {
        FlawKind::NotNumbers(_) => {
            "leave only numbers and blanks in the expected outputs, or give this problem compare = \"tokens\""
                .into()
        }
        _ if target.is_none() => {
            "an archive or a package is never written to, so mend the problem where it was made".into()
        }
        FlawKind::StaleInput => format!("`{command}` writes the tests anew"),
        FlawKind::StaleAnswer(_) => {
            format!("if the reference is right, `{command}` writes the answers anew; if not, mend it")
        }
        FlawKind::NotByRecipe(_) => {
            "delete such a file to have it made, or take its test out of [generate] to keep it".into()
        }
        FlawKind::Orphan(_) => {
            format!("`{command} --prune` deletes such tests; to keep one as your own, rename its files")
        }
        FlawKind::Unread { tests, .. } => format!(
            "move such a test into {}/; if it is none, move it into a folder whose name starts with `_`",
            shown(tests)
        ),
        FlawKind::NoAnswer { has_reference: true, .. } => {
            format!("`{command}` has the reference write the missing ones")
        }
        FlawKind::NoAnswer { has_reference: false, .. } => format!(
            "write each missing one as NAME.out, or name a solution as `reference` in problem.toml and run `{command}`"
        ),
    }
}
