//! What is shown of runs under an objective, beside their verdicts.

use anstyle::Style;

use crate::model::objective::{Contrast, Standing};
use crate::model::ranking::{contrast, losing_most};
use crate::model::results::{FileKind, Report, Run, TestResult};
use crate::model::verdict::Verdict;
use crate::report::doc::{BAD, BOLD, DIM, Doc, GOOD, PLAIN};
use crate::report::table::Table;
use crate::report::words::values::run_name;
use crate::text::{counted, test_name};
use crate::units::{show_change, show_share, show_value};

const NAMED_FAILURES: usize = 5;

pub fn style_of(contrast: &Contrast) -> Style {
    match contrast.verdict {
        Standing::Better => GOOD,
        Standing::Worse => BAD,
        Standing::NotDistinguishable => PLAIN,
    }
}

/// Adds a test's value, share and change to its line under `-v`.
pub fn figures(doc: &mut Doc, test: &TestResult) {
    let Some(relative) = test.relative else { return };
    let value = test.value.map_or("-".into(), show_value);
    doc.text(format!(" {value:>15} {:>7}", show_share(relative)));
    if let Some(change) = test.change {
        doc.add(if change < 0.0 { BAD } else { PLAIN }, format!(" {:>8}", show_change(change)));
    }
}

/// Adds the lines that stand under a run's own.
pub fn details(doc: &mut Doc, run: &Run, is_verbose: bool) {
    if let Some(previous) = &run.previous {
        let mut name = run_name(previous.id, previous.note.as_deref());
        let common = run.tests.iter().filter(|test| test.change.is_some()).count();
        if common < run.tests.len() {
            name += &format!(", on the {} that both have", counted(common, "test"));
        }
        doc.prose(4, style_of(&previous.contrast), &format!("against {name}: {}", previous.contrast));
    }
    for verdict in Verdict::EXPECTABLE.into_iter().filter(|verdict| verdict.is_failure()) {
        let failed = run.tests.iter().filter(|test| test.verdict == verdict);
        let names: Vec<_> = failed.map(|test| test.name.as_str()).take(NAMED_FAILURES).collect();
        if !names.is_empty() {
            let count = run.count(verdict);
            let more = if count > names.len() { ", …" } else { "" };
            doc.prose(4, BAD, &format!("{count} {verdict}, with no value: {}{more}", names.join(", ")));
        }
    }

    let losers = losing_most(run);
    let loss = |&position: &usize| {
        let test = &run.tests[position];
        format!("{} at {}", test_name(&test.name), show_share(test.relative.unwrap_or(0.0)))
    };
    if !losers.is_empty() {
        let losses: Vec<_> = losers.iter().map(loss).collect();
        doc.prose(4, PLAIN, &format!("furthest from the best: {}", losses.join(", ")));
    }

    let kept = losers.first().map(|&position| &run.tests[position]).into_iter().chain(&run.tests);
    if let Some((test, evidence)) =
        kept.filter(|test| test.value.is_some()).find_map(|test| Some((test, test.evidence.as_ref()?)))
        && let Some(path) = evidence.file(FileKind::Picture).filter(|_| !is_verbose)
    {
        doc.spaces(4).add(DIM, format!("picture of {}: {path}", test_name(&test.name))).end();
    }
}

/// Ranks the solutions of each problem that has several.
pub fn rankings(report: &Report) -> Doc {
    let mut doc = Doc::default();
    for (problem, mut runs) in report.runs_by_problem() {
        let Some(objective) = problem.objective else { continue };
        runs.retain(|run| run.rank.is_some());
        runs.sort_by_key(|run| run.rank);
        let [first, _, ..] = runs[..] else { continue };

        let mut table = Table::new([">rank", &problem.id, ">relative", "against the first"]);
        for (place, run) in runs.iter().enumerate() {
            let against = contrast(objective, first, run).filter(|_| place > 0);
            table.row([
                (PLAIN, run.rank.unwrap_or(0).to_string()),
                (if place == 0 { BOLD } else { PLAIN }, run.short_name.clone()),
                (PLAIN, show_share(run.relative.unwrap_or(0.0))),
                (PLAIN, against.map(|against| against.to_string()).unwrap_or_default()),
            ]);
        }
        table.write(doc.end(), 2);
    }
    doc
}
