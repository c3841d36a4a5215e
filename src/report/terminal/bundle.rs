//! Shows the result of `judge bundle`. Stdout is for the bundle, so the report goes to stderr.

use anyhow::{Result, bail};

use super::runs;
use crate::commands::bundle::BundleResult;
use crate::report::console::{self, Console};
use crate::report::doc::{BAD, BOLD, DIM, Doc, GOOD, HINT, Part, WARY};
use crate::report::result::{ExitStatus, Show};
use crate::submitting::clipboard::Copying;
use crate::submitting::{Failure, Fault};
use crate::text::{counted, shell_word};
use crate::units::show_size;

const LISTED_NAMES: usize = 8;

impl Show for BundleResult {
    fn show(&self, console: &mut Console) -> Result<()> {
        let text = self.text.as_deref().unwrap_or_default();
        match &self.copying {
            None if self.output.is_none() && console.is_for_people() => console.print_text(text),
            Some(Copying::NotDone { reason, file }) if !console.ask_to_copy(text) => {
                bail!("the bundle is not copied, since {reason}\nit is in {file}")
            }
            _ => {}
        }

        let mut doc = Doc::within(console::screen().columns);
        if let Some(run) = &self.run {
            runs::headline(&mut doc, run, 0);
            if run.verdict.is_checked() {
                runs::details(&mut doc, run, console::screen());
            }
        }
        match &self.failure {
            None => success(&mut doc, self),
            Some(failure) => explain(&mut doc, self, failure),
        }
        console.remark(&doc);
        Ok(())
    }

    fn exit(&self) -> ExitStatus {
        ExitStatus::of(self.ok, &[])
    }
}

fn success(doc: &mut Doc, result: &BundleResult) {
    if result.run.is_none() {
        doc.part(Part::Verdict)
            .spaces(2)
            .add(GOOD, "✓ ")
            .text(&result.solution)
            .spaces(2)
            .text("builds alone; not judged")
            .end();
    }
    doc.part(Part::Other).prose(4, DIM, &contents(result));
    for note in &result.notes {
        doc.prose(4, DIM, note);
    }

    doc.part(Part::Outcome);
    match (&result.output, &result.copying) {
        (Some(path), Some(Copying::Done)) => doc.text("wrote and copied ").add(BOLD, path),
        (Some(path), _) => doc.text("wrote ").add(BOLD, path),
        (None, Some(Copying::Done)) => doc.add(GOOD.bold(), "copied to the clipboard"),
        (None, _) => doc.text("bundled"),
    };
    doc.text(format!(": {}", show_size(result.bytes)));
    match (result.site, result.limit_bytes) {
        (Some(site), Some(limit)) => doc.text(format!(" of {}'s {}", site.facts().title, show_size(limit))),
        _ => doc.add(DIM, "; --site holds it against a site's limit"),
    };
    doc.end();
    if let Some(Copying::NotDone { reason, file }) = &result.copying {
        // A terminal does not answer, and an older text on the clipboard could be submitted by mistake.
        doc.prose(0, WARY, &format!("the terminal was asked to copy it, since {reason}"));
        doc.prose(
            0,
            WARY,
            &format!("not every terminal does, so check what you paste; it is also in {file}"),
        );
    }
}

fn contents(result: &BundleResult) -> String {
    let listed = |names: &[String]| match names.len().checked_sub(LISTED_NAMES + 1) {
        Some(1..) => format!("{} and {} more", names[..LISTED_NAMES].join(", "), names.len() - LISTED_NAMES),
        _ => names.join(", "),
    };
    if !result.crates.is_empty() {
        format!("with {}: {}", counted(result.crates.len(), "crate"), listed(&result.crates))
    } else if !result.files.is_empty() {
        format!("with what it uses of {}", listed(&result.files))
    } else if result.changed {
        "there is nothing to inline, but it is adapted to build alone".into()
    } else {
        "there is nothing to inline, so it is unchanged".into()
    }
}

fn explain(doc: &mut Doc, result: &BundleResult, failure: &Failure) {
    let solution = &result.solution;
    if let Some(message) = &failure.compiler {
        doc.part(Part::Verdict)
            .spaces(2)
            .add(BAD.bold(), "✗ ")
            .text(solution)
            .spaces(2)
            .add(BAD.bold(), "CE")
            .end();
        runs::compile_error(doc, message);
    }
    for hint in &failure.hints {
        doc.part(Part::Clue).labelled(4, HINT, "hint:", hint);
    }

    let is_built = failure.compiler.is_none();
    let cause = match failure.fault {
        Fault::Size => too_large(result),
        Fault::Solution if result.run.iter().flat_map(|run| &run.full_size).any(|it| it.disputed) => {
            "the solution passes its tests, but it or the reference is wrong at full size; --no-tests bundles it all the same"
                .into()
        }
        Fault::Solution if result.run.as_ref().is_some_and(|run| !run.full_size.is_empty()) => {
            "the solution passes its tests, but fails as shown above; --no-tests bundles it all the same"
                .into()
        }
        Fault::Solution if is_built => format!(
            "the solution itself fails, bundled or not; `judge run {}` tells more, and --no-tests bundles it all the same",
            shell_word(solution)
        ),
        Fault::Solution => "the solution itself does not build, bundled or not".into(),
        Fault::Bundling if is_built => {
            format!("{solution} passes where it is, but not as one file built alone")
        }
        Fault::Bundling => format!("{solution} builds where it is, but not as one file built alone"),
    };
    doc.part(Part::Outcome).labelled(0, BAD.bold(), "no bundle:", &cause);
    if let Some(path) = &failure.attempt {
        doc.spaces(2).add(DIM, format!("what failed is in {path}")).end();
    }
    if let Some(path) = &failure.stale {
        doc.spaces(2).add(BOLD, path).text(" is left as it was; do not submit it").end();
    }
}

fn too_large(result: &BundleResult) -> String {
    let site = result.site.map_or("the site", |site| &site.facts().title);
    let mut cause = format!(
        "it has {} bytes, and {site} takes at most {} ({})",
        result.bytes,
        result.limit_bytes.unwrap_or_default(),
        show_size(result.limit_bytes.unwrap_or_default())
    );
    if result.files.is_empty() {
        return cause + "; shorten it";
    }
    cause += &format!("; shorten it, or use less of the library\n{}", contents(result));
    for note in &result.notes {
        cause += &format!("\n{note}");
    }
    cause
}
