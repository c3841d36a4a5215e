//! Statements to print: each problem on pages of its own, with its limits, subtasks and samples.

use anyhow::Result;
use askama::Template;

use super::statement;
use crate::formats::statement::{Sample, ShownProblem};
use crate::model::Problem;
use crate::model::groups::Aggregate;
use crate::model::task::Task;
use crate::text::printable;
use crate::units::{show_duration, show_score, show_size};

const STYLE: &str = include_str!("statements.css");
const SCRIPT: &str = include_str!("samples.js");

#[derive(Template)]
#[template(path = "statements.html")]
struct Booklet {
    title: String,
    problems: Vec<Sheet>,
}

struct Sheet {
    id: String,
    title: String,
    limits: String,
    facts: String,
    /// The statement is HTML already.
    statement: String,
    subtasks: Vec<Subtask>,
    samples: Vec<Vec<SamplePart>>,
}

struct SamplePart {
    label: &'static str,
    text: String,
    /// The blanks that follow the text, which a copy needs. There is none if the part is not for copying.
    ending: Option<String>,
}

struct Subtask {
    name: String,
    points: String,
    rule: String,
}

pub fn render(problems: &[ShownProblem]) -> Result<String> {
    let problems: Vec<_> = problems.iter().map(sheet).collect::<Result<_>>()?;
    let title = match &problems[..] {
        [only] => only.title.clone(),
        _ => "Problems".into(),
    };
    Ok(Booklet { title, problems }.render()?)
}

fn sheet(shown: &ShownProblem) -> Result<Sheet> {
    let problem = &shown.problem;
    let limits = match problem.task {
        Task::OutputOnly => "output only".into(),
        _ if problem.derived_limit.is_some() => show_size(problem.limits.memory),
        _ => format!("{} · {}", show_duration(problem.limits.time), show_size(problem.limits.memory)),
    };
    let mut facts = vec![limits.clone()];
    match &problem.task {
        Task::Batch(streams) => {
            facts.extend(streams.input_file.iter().map(|name| format!("read {name}")));
            facts.extend(streams.output_file.iter().map(|name| format!("write {name}")));
        }
        Task::Interactive(_) | Task::Replayed => facts.push("interactive".into()),
        Task::Communication(_) => facts.push("communication".into()),
        Task::TwoSteps | Task::OutputOnly => {}
    }
    facts.extend(problem.scoring.max().map(|points| format!("{} points", show_score(points))));

    // A statement may start with the title, which the page has already.
    let title = problem.description.title.as_deref().unwrap_or(&problem.id);
    let text = shown.statement.as_deref().unwrap_or_default();
    let text = text.strip_prefix(&format!("# {title}\n")).unwrap_or(text);
    Ok(Sheet {
        id: printable(&problem.id),
        title: printable(title),
        limits,
        facts: printable(facts.join(" · ")),
        statement: statement::render(text, &shown.images)?,
        subtasks: subtasks(problem),
        samples: shown.samples.iter().map(parts).collect(),
    })
}

fn subtasks(problem: &Problem) -> Vec<Subtask> {
    let mut subtasks = Vec::new();
    for (index, group) in problem.groups.iter().enumerate() {
        let has_tests = group.members.iter().any(|member| member.test().is_some());
        let Some(points) = group.max_points.filter(|&points| points > 0.0 && has_tests) else { continue };
        let has_shares = !problem.checkers.is_empty() || !problem.task.tools().is_empty();
        let mut rule = match group.aggregate {
            Aggregate::Sum | Aggregate::Mean | Aggregate::EachShare(_) => "test by test",
            Aggregate::Min | Aggregate::LeastShare(_) if has_shares => "by its worst test",
            Aggregate::Min | Aggregate::LeastShare(_) | Aggregate::AllOrNothing(_) => "if all its tests pass",
            Aggregate::Max => "by its best test",
            Aggregate::Custom(_) => "as the statement says",
        }
        .to_owned();
        let mut others: Vec<_> =
            problem.groups.iter().filter(|inner| inner.included_in.contains(&index)).collect();
        others.extend(group.requires.iter().map(|&required| &problem.groups[required]));
        if !others.is_empty() {
            let names: Vec<_> = others.iter().map(|other| short_name(&other.name)).collect();
            rule += &format!(", with those of {}", names.join(", "));
        }
        subtasks.push(Subtask {
            name: printable(short_name(&group.name)),
            points: show_score(points),
            rule: printable(rule),
        });
    }
    subtasks
}

fn short_name(group: &str) -> &str {
    group.strip_prefix("secret/").unwrap_or(group)
}

fn parts(sample: &Sample<Vec<u8>>) -> Vec<SamplePart> {
    let all = [
        ("Input", &sample.input, true),
        ("Output", &sample.answer, true),
        ("Dialogue", &sample.dialogue, false),
    ];
    let part = |(label, bytes, is_data): (_, &Option<Vec<u8>>, bool)| {
        let bytes = bytes.as_ref()?;
        let (shown, ending) = bytes.split_at(bytes.trim_ascii_end().len());
        let text = printable(shown);
        // A copy of an escape is not the byte that it stands for.
        let is_exact = is_data && text.as_bytes() == shown;
        Some(SamplePart { label, text, ending: is_exact.then(|| String::from_utf8_lossy(ending).into()) })
    };
    all.into_iter().filter_map(part).collect()
}
