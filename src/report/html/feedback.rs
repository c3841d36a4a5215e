//! One student's page.
//!
//! Only what is copied into these types can reach it. Of a hidden test that is nothing: not its name, time or
//! verdict, and not the run's own message, which quotes its first failure.

use anyhow::Result;
use askama::Template;

use crate::compare::diff::Row;
use crate::exec::relay::Speaker;
use crate::model::class::{Assignment, Class, Student, Work};
use crate::model::results::{Run, TestResult};
use crate::model::verdict::Verdict;
use crate::report::words::class::verdict_name;
use crate::text::{printable, visible};
use crate::units::show_score;
use crate::workflow::grade::marks::{RunIndex, rounded};

#[derive(Template)]
#[template(path = "feedback.html")]
struct Page<'a> {
    name: String,
    total: String,
    notes: Vec<String>,
    problems: Vec<Answer<'a>>,
}

#[derive(Default)]
struct Answer<'a> {
    id: String,
    title: String,
    mark: String,
    file: String,
    verdict: Option<Verdict>,
    compiler_message: String,
    groups: Vec<(String, Verdict, String)>,
    public_tests: Vec<PublicTest<'a>>,
}

struct PublicTest<'a> {
    name: String,
    verdict: Verdict,
    message: String,
    excerpts: Vec<(&'static str, String)>,
    diff: &'a [Row],
}

fn out_of(mark: f64, most: Option<f64>) -> String {
    let mark = show_score(rounded(mark));
    most.map_or(mark.clone(), |most| format!("{mark} of {}", show_score(rounded(most))))
}

pub fn render(class: &Class, student: &Student, runs: &RunIndex) -> Result<String> {
    let mut problems = Vec::new();
    for (problem, work) in class.problems.iter().zip(&student.work) {
        let run = work.solution.as_deref().and_then(|label| runs.get(&(problem.id.as_str(), label)));
        problems.push(answer(problem, student, work, run.copied()));
    }
    let page = Page {
        name: visible(&student.name),
        total: out_of(student.total, class.problems.iter().map(|problem| problem.worth).sum()),
        notes: student.notes.iter().map(|note| visible(&note.text)).collect(),
        problems,
    };
    Ok(page.render()?)
}

fn answer<'a>(problem: &Assignment, student: &Student, work: &Work, run: Option<&'a Run>) -> Answer<'a> {
    let mut answer = Answer {
        id: visible(&problem.id),
        title: visible(problem.title.as_deref().unwrap_or_default()),
        mark: work.mark.map_or("no mark yet".into(), |mark| out_of(mark, problem.worth)),
        ..Answer::default()
    };
    let Some(run) = run else { return answer };
    answer.file = visible(student.path_in(&run.solution));
    answer.verdict = Some(run.verdict);
    if run.verdict == Verdict::Ce {
        answer.compiler_message = printable(run.cause.to_string());
        return answer;
    }

    for group in &run.groups {
        let points =
            group.score.filter(|_| group.max_score.is_some()).map(|score| out_of(score, group.max_score));
        answer.groups.push((visible(&group.name), group.verdict, points.unwrap_or_default()));
    }
    // Both lists are in the order of the tests.
    let mut public = problem.public_tests.iter().peekable();
    for test in &run.tests {
        if public.next_if(|name| **name == test.name).is_some() {
            answer.public_tests.push(public_test(test));
        }
    }
    answer
}

fn public_test(test: &TestResult) -> PublicTest<'_> {
    let mut shown = PublicTest {
        name: visible(&test.name),
        verdict: test.verdict,
        message: String::new(),
        excerpts: Vec::new(),
        diff: &[],
    };
    // Why a test was skipped may be a hidden one's failure.
    if test.verdict.is_failure() {
        shown.message = printable(test.explanation.to_string());
    }
    if let Some(evidence) = &test.evidence {
        let mut dialogue = String::new();
        for line in &evidence.dialogue {
            dialogue += &format!(
                "{}: {}\n",
                if line.from == Speaker::Solution { "  you" } else { "judge" },
                line.text
            );
        }
        shown.excerpts = vec![
            (if evidence.input_is_whole { "Input" } else { "Input (its start)" }, printable(&evidence.input)),
            ("Your output", printable(&evidence.output)),
            ("The dialogue's end", printable(dialogue)),
            ("Your stderr", printable(&evidence.stderr)),
        ];
        shown.excerpts.retain(|(_, text)| !text.is_empty());
        shown.diff = &evidence.diff;
    }
    shown
}
