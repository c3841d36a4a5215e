//! One student's page.
//!
//! Only what is copied into these types can reach the page. Nothing of a hidden test is: not its name, time or
//! verdict, and not the run's own message, which quotes its first failure. All that a compiler or a program has
//! said passes through a `Redactor`.

mod redact;

use anyhow::Result;
use askama::Template;

use crate::compare::diff::Row;
use crate::grading::folder::{Text, page_of};
use crate::grading::marks::{self, RunIndex, rounded};
use crate::model::class::{Assignment, Class, Student, Work};
use crate::model::outcome::Speaker;
use crate::model::results::{Report, TestResult};
use crate::model::verdict::Verdict;
use crate::report::words::class::verdict_name;
use crate::text::{printable, visible};
use crate::units::show_score;
use redact::Redactor;

const PYTHON_TRACEBACK: &str = "Traceback (most recent call last):";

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

#[derive(Default)]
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

/// Makes a page for each student of the report's class.
pub fn render_all(report: &Report) -> Result<Vec<Text>> {
    let Some(class) = &report.class else { return Ok(Vec::new()) };
    let runs = marks::index(&report.runs);
    let redactors: Vec<_> =
        class.problems.iter().map(|problem| Redactor::new(&problem.private_files)).collect();
    let page = |student: &Student| {
        let content = render(class, student, &runs, &redactors)?;
        Ok(Text { name: page_of(&student.feedback), essentials: essentials(&content), content })
    };
    class.students.iter().map(page).collect()
}

/// Finds the pieces of a page that no edit may lose: its marks, and what stands in place of the teacher's code.
fn essentials(page: &str) -> Vec<String> {
    let with_marks = page.lines().filter(|line| line.contains("<p class=\"mark\">"));
    let marks = with_marks.filter_map(|line| line.split_inclusive("</p>").next());
    let gaps = [redact::LEFT_OUT, redact::WITHHELD].into_iter().filter(|gap| page.contains(gap));
    marks.chain(gaps).map(String::from).collect()
}

fn render(class: &Class, student: &Student, runs: &RunIndex, redactors: &[Redactor]) -> Result<String> {
    let cells = class.problems.iter().zip(&student.work).zip(redactors);
    let answers = cells.map(|((problem, work), redactor)| answer(problem, student, work, runs, redactor));
    let page = Page {
        name: visible(&student.name),
        total: student.total.map_or("not marked yet".into(), |total| {
            out_of(total, class.problems.iter().map(|problem| problem.worth).sum())
        }),
        notes: student.notes.iter().filter(|note| !note.is_private).map(|note| visible(&note.text)).collect(),
        problems: answers.collect(),
    };
    Ok(page.render()?)
}

fn answer<'a>(
    problem: &Assignment,
    student: &Student,
    work: &Work,
    runs: &RunIndex<'a>,
    redactor: &Redactor,
) -> Answer<'a> {
    let mut answer = Answer {
        id: visible(&problem.id),
        title: visible(problem.title.as_deref().unwrap_or_default()),
        mark: work.mark.map_or("no mark yet".into(), |mark| out_of(mark, problem.worth)),
        ..Answer::default()
    };
    let run = work.solution.as_deref().and_then(|label| runs.get(&(problem.id.as_str(), label)).copied());
    let Some(run) = run else { return answer };
    answer.file = visible(student.path_in(&run.solution));
    answer.verdict = Some(run.verdict);
    if run.verdict == Verdict::Ce {
        answer.compiler_message = printable(redactor.compiler_message(&run.cause.to_string(), &run.solution));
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
            answer.public_tests.push(public_test(test, problem, &run.solution, redactor));
        }
    }
    answer
}

fn public_test<'a>(
    test: &'a TestResult,
    problem: &Assignment,
    solution: &str,
    redactor: &Redactor,
) -> PublicTest<'a> {
    let redacted = |text: &str| printable(redactor.message(text, solution));
    let mut shown = PublicTest { name: visible(&test.name), verdict: test.verdict, ..PublicTest::default() };
    // A skipped test gets no message, since the reason may be a hidden test's failure.
    if test.verdict.is_failure() {
        let message = test.explanation.to_string();
        // A solution's crash is told in one line, so a whole traceback here is the checker's.
        shown.message = redacted(message.split(PYTHON_TRACEBACK).next().unwrap_or_default());
    }
    if let Some(evidence) = &test.evidence {
        let mut dialogue = String::new();
        for line in &evidence.dialogue {
            let speaker = if line.from == Speaker::Solution { "  you" } else { "judge" };
            dialogue += &format!("{speaker}: {}\n", line.text);
        }
        let printed = evidence.diff.iter().filter_map(|row| row.actual.as_ref());
        let printed =
            printed.map(|line| line.spans.iter().map(|(text, _)| text.as_str()).collect::<String>());
        if printed.chain([evidence.output.clone(), dialogue.clone()]).any(|text| redactor.is_quoted_in(&text))
        {
            shown.message = redact::WITHHELD.into();
            return shown;
        }
        let input = if problem.hides_inputs || !dialogue.is_empty() { "" } else { &evidence.input };
        shown.excerpts = vec![
            (if evidence.input_is_whole { "Input" } else { "Input (its start)" }, printable(input)),
            ("Your output", printable(&evidence.output)),
            ("The dialogue's end", printable(dialogue)),
            ("Your stderr", redacted(&evidence.stderr)),
        ];
        shown.excerpts.retain(|(_, text)| !text.is_empty());
        shown.diff = &evidence.diff;
    }
    shown
}
