//! The human reports of the setter's commands: `time`, `verify` and `stress`.

use super::doc::{BAD, BOLD, DIM, Doc, GOOD, HINT, PLAIN, Screen, WARY, verdict_style};
use super::failure;
use super::runs::{heading, short_name};
use crate::model::results::{ProblemInfo, Run};
use crate::model::verdict::Verdict;
use crate::text::{clip, counted, visible, width};
use crate::units::{show_duration, show_millis, show_size};
use crate::workflow::stress::Outcome;
use crate::workflow::timing::{ProblemTimes, STRETCH, Timing};
use crate::workflow::verify::{Finding, Severity};

/// Cells of a bar for each multiple of the limit.
const CELLS_PER_LIMIT: usize = 8;
const TABLE_ROWS: usize = 60;

fn bar(doc: &mut Doc, timing: &Timing, limit: f64, meant_to_pass: bool) {
    let cells = CELLS_PER_LIMIT * STRETCH as usize;
    let eighths = |time: f64| (time / limit * (8 * CELLS_PER_LIMIT) as f64).ceil().max(1.0) as usize;
    let style = match (meant_to_pass, timing.median_ms / limit) {
        (true, ..0.5) => GOOD,
        (false, 1.5..) => HINT,
        (true, ..1.0) | (false, 1.0..) => WARY,
        _ => BAD,
    };
    for cell in 0..cells {
        if cell == CELLS_PER_LIMIT {
            doc.add(BOLD, "|");
        }
        match eighths(timing.median_ms).saturating_sub(8 * cell).min(8) {
            0 if eighths(timing.max_ms) > 8 * cell => doc.add(style, "░"),
            0 => doc.add(DIM, if cell < CELLS_PER_LIMIT { "·" } else { " " }),
            filled => doc.add(style, ['▏', '▎', '▍', '▌', '▋', '▊', '▉', '█'][filled - 1]),
        };
    }
}

pub fn times(doc: &mut Doc, info: &ProblemInfo, problem: &ProblemTimes) {
    heading(doc, info);
    let name = |label| short_name(&problem.problem, label);
    let name_width =
        problem.solutions.iter().map(|times| width(&visible(name(&times.solution)))).max().unwrap_or(0);
    for times in &problem.solutions {
        let mut label = name(&times.solution);
        for (timing, meant_to_pass) in [(&times.slowest_pass, true), (&times.intended_tle, false)] {
            let Some(timing) = timing else { continue };
            doc.spaces(2).padded(PLAIN, std::mem::take(&mut label), name_width).spaces(1);
            bar(doc, timing, times.time_limit_ms as f64, meant_to_pass);
            let (median, share) =
                (show_millis(timing.median_ms), timing.median_ms / times.time_limit_ms as f64);
            let spread = if timing.stopped {
                "stopped".into()
            } else {
                format!("±{}", show_millis((timing.max_ms - timing.min_ms) / 2.0))
            };
            let multiple = if share > 1.0 {
                format!(", {}{share:.1}x", if timing.stopped { "over " } else { "" })
            } else {
                String::new()
            };
            doc.text(format!(" {median:>7} ")).add(DIM, format!("{spread}{multiple}, {}", timing.test)).end();
        }
        if !times.message.is_empty() {
            doc.spaces(2).padded(PLAIN, label, name_width).spaces(1).add(DIM, &times.message).end();
        }
    }
    match problem.suggested_time_limit_ms {
        Some(limit) => doc
            .spaces(2)
            .add(GOOD.bold(), format!("proposed limit: {}", show_millis(limit as f64)))
            .end()
            .spaces(2)
            .add(DIM, &problem.message),
        None => doc.spaces(2).add(WARY, &problem.message),
    }
    .end();
}

/// `is_whole` is false if an error kept some checks from being made.
pub fn verification(
    doc: &mut Doc,
    info: &ProblemInfo,
    findings: &[&Finding],
    is_whole: bool,
    runs: &[&Run],
    screen: Screen,
) {
    heading(doc, info);
    for finding in findings {
        let style = match finding.severity {
            Severity::Fault => BAD.bold(),
            Severity::Warning => WARY.bold(),
            Severity::Skipped => DIM,
        };
        doc.labelled(2, style, &format!("{}:", finding.severity.name()), &finding.message);
    }
    if findings.is_empty() && is_whole {
        doc.spaces(2).add(GOOD, "✓ sound: no faults, no warnings").end();
    }
    let judged: Vec<_> = runs.iter().copied().filter(|run| run.verdict != Verdict::Skip).collect();
    let test_width = judged
        .iter()
        .flat_map(|run| &run.tests)
        .map(|test| width(&visible(&test.name)))
        .max()
        .unwrap_or(0)
        .clamp(4, 40);
    let per_table = (screen.columns.unwrap_or(120).saturating_sub(test_width + 3) / 5).max(1);
    for (first, runs) in (1..).step_by(per_table).zip(judged.chunks(per_table)) {
        table(doc.end(), runs, first, test_width);
    }
}

/// Tests down, solutions across. In a long table, only the tests that catch something.
fn table(doc: &mut Doc, runs: &[&Run], first_number: usize, test_width: usize) {
    for (number, run) in (first_number..).zip(runs) {
        let caught = run.tests.iter().filter(|test| test.verdict.is_failure()).count();
        let caught =
            if caught == 0 { String::new() } else { format!(", caught by {}", counted(caught, "test")) };
        doc.add(DIM, format!("{number:>4} ")).text(short_name(&run.problem, &run.solution)).spaces(2);
        doc.add(verdict_style(run.verdict, run.ok), run.verdict).add(DIM, caught).end();
    }
    doc.spaces(2).padded(DIM, "test", test_width);
    (first_number..first_number + runs.len()).for_each(|number| _ = doc.add(DIM, format!("{number:>5}")));
    doc.end();
    let tests = &runs[0].tests;
    let is_shown = |row: &usize| {
        tests.len() <= TABLE_ROWS || runs.iter().any(|run| run.tests[*row].verdict.is_failure())
    };
    let rows: Vec<_> = (0..tests.len()).filter(is_shown).collect();
    for &row in &rows {
        doc.spaces(2).padded(PLAIN, &clip(&tests[row].name, test_width), test_width);
        for (run, verdict) in runs.iter().map(|run| (run, run.tests[row].verdict)) {
            match verdict {
                Verdict::Ac => doc.add(GOOD, "    ·"),
                Verdict::Skip => doc.add(DIM, "    -"),
                _ => doc.add(verdict_style(verdict, run.ok), format!("{verdict:>5}")),
            };
        }
        doc.end();
    }
    if rows.len() < tests.len() {
        doc.spaces(2)
            .add(DIM, format!("and {} that none of these fails", counted(tests.len() - rows.len(), "test")))
            .end();
    }
}

/// `reproduce` is the command that judges the saved test.
pub fn stress(doc: &mut Doc, outcome: &Outcome, seed: u64, reproduce: &str, screen: Screen) {
    let rate = outcome.cases as f64 / outcome.elapsed.as_secs_f64();
    let effort = format!(
        "{} in {} ({rate:.0} a second, --seed {seed})",
        counted(outcome.cases as usize, "case"),
        show_duration(outcome.elapsed)
    );
    let Some(finding) = &outcome.finding else {
        doc.add(GOOD, "✓ no failure").text(format!(" in {effort}")).end();
        return;
    };
    if finding.result.verdict.is_failure() {
        let after = if outcome.cases > 1 {
            format!(" on case {} (--seed {seed})", outcome.cases)
        } else {
            String::new()
        };
        doc.add(BAD.bold(), "✗ ").add(BOLD, &finding.solution).text(format!(" fails{after}")).end();
        let shrunk = format!(
            ", shrunk from {} to {}",
            show_size(finding.original_bytes as u64),
            show_size(finding.bytes as u64)
        );
        let remark = format!(
            "from {}{}",
            finding.origin,
            if finding.bytes < finding.original_bytes { &shrunk } else { "" }
        );
        failure::show(doc, &finding.result, &remark, screen);
    } else {
        let time = show_millis(finding.result.time_ms().unwrap_or(0.0));
        doc.add(BOLD, &finding.solution)
            .text(" takes longest, ")
            .add(BOLD, time)
            .text(format!(", on `{}`", finding.origin))
            .end()
            .add(DIM, effort)
            .end();
    }
    doc.end();
    finding.saved.iter().for_each(|path| _ = doc.add(DIM, "saved ").text(crate::files::shown(path)).end());
    doc.add(DIM, "reproduce with ").add(BOLD, reproduce).end();
}
