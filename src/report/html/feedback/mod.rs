//! One student's page.
//!
//! Only what is copied into these types can reach the page. Nothing of a hidden test is: not its name, time or
//! verdict, and not the run's own message, which quotes its first failure. All that a compiler or a program has
//! said passes through a `Redactor`. While it is in doubt whose hand-in it is, nothing of that is copied at all.

mod redact;
mod sentences;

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

const NOT_MARKED: &str = "not marked yet";
const PYTHON_TRACEBACK: &str = "Traceback (most recent call last):";

#[derive(Template)]
#[template(path = "feedback.html")]
struct Page<'a> {
    name: String,
    total: String,
    on_total: Vec<String>,
    comment: Option<String>,
    notes: Vec<String>,
    problems: Vec<Answer<'a>>,
}

#[derive(Default)]
struct Answer<'a> {
    id: String,
    title: String,
    mark: String,
    on_mark: Vec<String>,
    comment: Option<String>,
    file: String,
    verdict: Option<Verdict>,
    compiler_message: String,
    groups: Vec<(String, Verdict, String)>,
    on_run: Vec<String>,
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
    let notes = student.notes.iter().filter(|note| !note.is_private && student.owner_doubt.is_none());
    let page = Page {
        name: visible(&student.name),
        total: student.total.map_or(NOT_MARKED.into(), |total| {
            out_of(total, class.problems.iter().map(|problem| problem.worth).sum())
        }),
        on_total: sentences::on_total(student),
        comment: student.comment.as_ref().map(printable),
        notes: notes.map(|note| visible(&note.text)).collect(),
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
    let unmarked = if student.total.is_some() { "no mark of its own" } else { NOT_MARKED };
    let mut answer = Answer {
        id: visible(&problem.id),
        title: visible(problem.title.as_deref().unwrap_or_default()),
        mark: work.mark.map_or(unmarked.into(), |mark| out_of(mark, problem.worth)),
        on_mark: sentences::on_mark(student, work),
        comment: work.comment.as_ref().map(printable),
        ..Answer::default()
    };
    if student.owner_doubt.is_some() {
        return answer;
    }
    let run_of = |label: &String| runs.get(&(problem.id.as_str(), label.as_str())).copied();
    for run in work.candidates.iter().filter_map(run_of) {
        if let Some(found) = run.right_answer.filter(|found| found.would_raise(work.earned())) {
            answer.on_mark.extend(sentences::on_right_answer(student.path_in(&run.solution), found));
        }
    }
    let Some(run) = work.solution.as_ref().and_then(run_of) else { return answer };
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
    let mut names = problem.public_tests.iter().peekable();
    let public: Vec<_> =
        run.tests.iter().filter(|test| names.next_if(|name| **name == test.name).is_some()).collect();
    answer.on_run = sentences::on_run(run, &public);
    answer.public_tests =
        public.iter().map(|test| public_test(test, problem, &run.solution, redactor)).collect();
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
