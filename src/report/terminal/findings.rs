//! What reruns find after a run's verdict has been sent.

use crate::model::cause::Remark;
use crate::model::events::{Event, TestOfRun};
use crate::model::results::{Run, TestResult};
use crate::report::doc::{BOLD, Doc, HINT, Part};
use crate::text::test_name;

/// Adds a finding to the failure that it explains. Any other, such as a profile, is written to `others`.
pub fn add<'a>(event: Event, runs: impl Iterator<Item = &'a mut Run>, others: &mut Doc) {
    match event {
        Event::Diagnosis { about, message } => match failed_test(&about, runs) {
            Some(test) => test.explanation.remarks.push(message),
            None => show_apart(others, &about, &message),
        },
        Event::Case { about, case } => {
            if let Some(test) = failed_test(&about, runs) {
                test.case = Some(Box::new(case));
            }
        }
        _ => {}
    }
}

fn failed_test<'a>(
    about: &TestOfRun,
    mut runs: impl Iterator<Item = &'a mut Run>,
) -> Option<&'a mut TestResult> {
    let run = runs.find(|run| about.is_of(run) && run.surprise.as_ref() == Some(&about.test))?;
    run.tests.iter_mut().find(|test| test.name == about.test)
}

fn show_apart(doc: &mut Doc, about: &TestOfRun, remark: &Remark) {
    doc.part(Part::Clue);
    let text = match remark {
        Remark::MuchWriting { .. } => {
            doc.prose(4, HINT, &remark.to_string());
            return;
        }
        Remark::HotLines(profile) => format!("on {}, {profile}", test_name(&about.test)),
        other => other.to_string(),
    };
    doc.end().labelled(2, BOLD, &format!("{}:", about.short_name), &text);
}
