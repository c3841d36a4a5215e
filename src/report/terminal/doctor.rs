//! What `doctor` shows.

use anyhow::Result;

use crate::build::BuildError;
use crate::checkup::{Installed, Trial};
use crate::commands::doctor::Checkup;
use crate::files::shown;
use crate::report::console::Console;
use crate::report::doc::{BOLD, DIM, Doc, GOOD, PLAIN, WARY};
use crate::report::result::Show;
use crate::text::{clip, first_lines};
use crate::units::{GIB, show_size};

/// Above this spread between repeats of the same work, times near a limit cannot be trusted.
const NOISY: f64 = 0.1;
const TOPIC_WIDTH: usize = 12;

impl Show for Checkup {
    fn show(&self, console: &mut Console) -> Result<()> {
        let mut doc = Doc::default();
        toolchains(doc.add(BOLD, "Toolchains").end(), self);
        isolation(doc.add(BOLD, "Isolation").end(), self);
        timing(doc.add(BOLD, "Timing").end(), self);
        files(doc.add(BOLD, "Files").end(), self);
        console.print(&doc);
        Ok(())
    }
}

fn fine(doc: &mut Doc, topic: &str, fact: &str) {
    doc.spaces(2).add(GOOD, "✓").spaces(1).padded(PLAIN, topic, TOPIC_WIDTH).text(fact).end();
}

fn lacking(doc: &mut Doc, topic: &str, fact: &str, advice: &str) {
    doc.spaces(2).add(WARY, "!").spaces(1).padded(PLAIN, topic, TOPIC_WIDTH).text(fact).end();
    doc.lines(&" ".repeat(TOPIC_WIDTH + 4), DIM, advice);
}

fn toolchains(doc: &mut Doc, checkup: &Checkup) {
    for (language, found) in &checkup.toolchains {
        match found {
            Ok(Some(installed)) => toolchain(doc, language, installed, checkup.is_confined),
            Ok(None) => fine(doc, language, "needs no toolchain"),
            Err(BuildError::Unavailable { reason, remedy }) => {
                lacking(doc, language, reason, remedy.unwrap_or_default())
            }
            Err(error) => lacking(doc, language, &error.message(), ""),
        }
    }
}

fn toolchain(doc: &mut Doc, language: &str, installed: &Installed, is_confined: bool) {
    let found = format!("{}  {}", clip(&installed.version, 36), installed.program.display());
    let (step, said) = match &installed.trial {
        Trial::Passed => return fine(doc, language, &found),
        Trial::Skipped => return fine(doc, language, &format!("{found}  (not tried)")),
        Trial::NotBuilt(said) => ("build", said),
        Trial::NotRun(said) => ("run", said),
    };

    let mut advice = format!("A small program does not {step}:\n{}", first_lines(said.as_bytes(), 4));
    if is_confined {
        advice += &format!(
            "\nIf `judge doctor --sandbox off` finds no fault, add the folder that it needs\n\
             to `readable` under [languages.{language}] in judge.toml."
        );
    }
    lacking(doc, language, &found, &advice);
}

fn isolation(doc: &mut Doc, checkup: &Checkup) {
    if !checkup.isolation.means.is_empty() {
        fine(doc, "sandbox", &checkup.isolation.means.join(" and "));
    }
    for missing in &checkup.isolation.missing {
        let caution = if missing.is_hole { "\nJudge only code that you trust here." } else { "" };
        lacking(
            doc,
            "sandbox",
            &missing.cause,
            &format!("So {};\n{}.{caution}", missing.effect, missing.remedy),
        );
    }

    match checkup.stack_ceiling {
        Some(ceiling) if ceiling < GIB => {
            let advice = "Deep recursion may crash; raise the hard limit (`ulimit -Hs`).";
            lacking(doc, "stack", &format!("limited to {}", show_size(ceiling)), advice);
        }
        _ if cfg!(any(windows, target_vendor = "apple")) => {
            fine(doc, "stack", "is linked into Rust, C and C++ as large as the memory limit")
        }
        _ => fine(doc, "stack", "may grow to the memory limit"),
    }
    for limit in &checkup.tight_limits {
        lacking(
            doc,
            "ulimit",
            limit,
            "A program that meets it gets JE; start the judge from a shell without it.",
        );
    }
}

fn timing(doc: &mut Doc, checkup: &Checkup) {
    let jobs = format!("{} at a time, on {} physical cores", checkup.jobs, checkup.cores);
    if checkup.jobs <= checkup.cores {
        fine(doc, "jobs", &jobs);
    } else {
        lacking(doc, "jobs", &jobs, "Runs will slow each other down; lower `jobs`.");
    }

    let noise = format!("repeats of the same work differ by {:.0}%", checkup.timing_spread * 100.0);
    if checkup.timing_spread <= NOISY {
        fine(doc, "noise", &noise);
    } else {
        let advice = "Close busy programs, plug in the power, and leave wide margins around limits.";
        lacking(doc, "noise", &noise, advice);
    }
}

fn files(doc: &mut Doc, checkup: &Checkup) {
    if let Some(root) = &checkup.workspace {
        fine(doc, "workspace", &root.display().to_string());
    } else {
        lacking(
            doc,
            "workspace",
            "none here",
            "Source files and packages need none; `judge init` starts one.",
        );
    }
    for file in &checkup.settings_files {
        fine(doc, "settings", &shown(file));
    }
    let (size, limit) = (show_size(checkup.cache_size), show_size(checkup.cache_limit));
    fine(doc, "cache", &format!("{size} of {limit} in {}", shown(&checkup.cache)));
}
