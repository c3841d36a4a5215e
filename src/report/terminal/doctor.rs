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

/// Adds a fact that is fine, or else one that is lacking, with advice on it.
fn finding(doc: &mut Doc, topic: &str, fact: &str, advice: Option<&str>) {
    let (style, sign) = if advice.is_none() { (GOOD, "✓") } else { (WARY, "!") };
    doc.spaces(2).add(style, sign).spaces(1).padded(PLAIN, topic, TOPIC_WIDTH).text(fact).end();
    doc.lines(&" ".repeat(TOPIC_WIDTH + 4), DIM, advice.unwrap_or_default());
}

fn toolchains(doc: &mut Doc, checkup: &Checkup) {
    for (language, found) in &checkup.toolchains {
        match found {
            Ok(Some(installed)) => toolchain(doc, language, installed, checkup.session.pool.confined),
            Ok(None) => finding(doc, language, "needs no toolchain", None),
            Err(BuildError::Unavailable { reason, remedy }) => {
                finding(doc, language, reason, Some(remedy.unwrap_or_default()))
            }
            Err(error) => finding(doc, language, &error.message(), Some("")),
        }
    }
}

fn toolchain(doc: &mut Doc, language: &str, installed: &Installed, is_confined: bool) {
    let found = format!("{}  {}", clip(&installed.version, 36), installed.program.display());
    let (step, said) = match &installed.trial {
        Trial::Passed => return finding(doc, language, &found, None),
        Trial::Skipped => return finding(doc, language, &format!("{found}  (not tried)"), None),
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
    finding(doc, language, &found, Some(&advice));
}

fn isolation(doc: &mut Doc, checkup: &Checkup) {
    if !checkup.isolation.means.is_empty() {
        finding(doc, "sandbox", &checkup.isolation.means.join(" and "), None);
    }
    for missing in &checkup.isolation.missing {
        let caution = if missing.is_hole { "\nJudge only code that you trust here." } else { "" };
        let advice = format!("So {};\n{}.{caution}", missing.effect, missing.remedy);
        finding(doc, "sandbox", &missing.cause, Some(&advice));
    }

    match checkup.stack_ceiling {
        Some(ceiling) if ceiling < GIB => {
            let advice = "Deep recursion may crash; raise the hard limit (`ulimit -Hs`).";
            finding(doc, "stack", &format!("limited to {}", show_size(ceiling)), Some(advice));
        }
        _ if cfg!(any(windows, target_vendor = "apple")) => {
            finding(doc, "stack", "is linked into Rust, C and C++ as large as the memory limit", None)
        }
        _ => finding(doc, "stack", "may grow to the memory limit", None),
    }
    for limit in &checkup.tight_limits {
        let advice = "A program that meets it gets JE; start the judge from a shell without it.";
        finding(doc, "ulimit", limit, Some(advice));
    }
}

fn timing(doc: &mut Doc, checkup: &Checkup) {
    let (jobs, cores, spread) = (checkup.session.pool.jobs, checkup.cores, checkup.timing_spread);
    let advice = (jobs > cores).then_some("Runs will slow each other down; lower `jobs`.");
    finding(doc, "jobs", &format!("{jobs} at a time, on {cores} physical cores"), advice);

    let noise = format!("repeats of the same work differ by {:.0}%", spread * 100.0);
    let advice = "Close busy programs, plug in the power, and leave wide margins around limits.";
    finding(doc, "noise", &noise, if spread <= NOISY { None } else { Some(advice) });
}

fn files(doc: &mut Doc, checkup: &Checkup) {
    let settings = checkup.session.settings();
    let root = settings.workspace.as_ref().map(|workspace| workspace.root.display().to_string());
    let advice = root.is_none().then_some("Source files and packages need none; `judge init` starts one.");
    finding(doc, "workspace", root.as_deref().unwrap_or("none here"), advice);
    for file in &settings.files {
        finding(doc, "settings", &shown(file), None);
    }
    let (size, limit) = (show_size(checkup.cache_size), show_size(settings.cache_limit));
    finding(doc, "cache", &format!("{size} of {limit} in {}", shown(checkup.session.cache().root())), None);
}
