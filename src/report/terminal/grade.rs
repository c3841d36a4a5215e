//! What `grade` writes into its folder, and its summary.

use anyhow::Result;

use crate::files::{self, shown};
use crate::model::class::Class;
use crate::model::verdict::Verdict;
use crate::report::console::{self, Console};
use crate::report::doc::{BOLD, DIM, Doc, PLAIN, WARY};
use crate::report::export::{gradebook, json};
use crate::report::html::{self, Note, feedback};
use crate::report::result::{ExitStatus, Show};
use crate::report::table::Table;
use crate::text::counted;
use crate::units::show_score;
use crate::workflow::grade::Graded;
use crate::workflow::grade::folder::{FEEDBACK, GRADEBOOK, OutFolder, PAGE, RESULTS};
use crate::workflow::grade::marks::{self, Change, rounded};

impl Show for Graded {
    fn show(&self, console: &mut Console) -> Result<()> {
        console.errors(&self.report.errors);
        let (Some(class), Some(folder)) = (&self.report.class, &self.folder) else { return Ok(()) };
        if let Some(shard) = &self.report.shard {
            let path = folder.path.join(format!("shard-{}.json", shard.index));
            files::replace(&path, &json::line(self)?[..])?;
            console.note(&format!("wrote {}; `judge merge --out` joins the shards", shown(&path)));
            return Ok(());
        }

        let kept = folder.keep_gradebook()?;
        write(self, class, folder)?;
        let mut doc = Doc::within(console::screen().columns);
        problems(&mut doc, class);
        for suspect in &self.suspect_tests {
            doc.end().labelled(0, WARY.bold(), &format!("{}:", suspect.problem), &suspect.to_string());
        }
        notes(&mut doc, class);
        if let Some(changes) = &self.changes {
            changed(&mut doc, changes);
        }
        let place = shown(&folder.path);
        doc.end().prose(
            0,
            PLAIN,
            &format!("wrote {GRADEBOOK}, {FEEDBACK}/, {PAGE} and {RESULTS} in {place}"),
        );
        if let Some(kept) = kept {
            doc.prose(0, DIM, &format!("the earlier gradebook is {}", shown(&kept)));
        }
        console.print(&doc);
        Ok(())
    }

    fn exit(&self) -> ExitStatus {
        ExitStatus::of(true, &self.report.errors)
    }
}

fn write(graded: &Graded, class: &Class, folder: &OutFolder) -> Result<()> {
    // First, since it marks the folder as a grading's.
    files::replace(&folder.path.join(RESULTS), &json::line(graded)?[..])?;
    files::replace(&folder.path.join(GRADEBOOK), &gradebook::render(class)?[..])?;

    let mut notes = Vec::new();
    for suspect in &graded.suspect_tests {
        notes.push(Note {
            problem: suspect.problem.clone(),
            kind: "warning",
            text: suspect.to_string(),
            chart: None,
        });
    }
    files::replace(&folder.path.join(PAGE), html::render(&graded.report, &notes)?.as_bytes())?;

    folder.remove_stale_feedback(class);
    let runs = marks::index(&graded.report.runs);
    for student in &class.students {
        files::replace(
            &folder.feedback(&student.feedback),
            feedback::render(class, student, &runs)?.as_bytes(),
        )?;
    }
    Ok(())
}

fn problems(doc: &mut Doc, class: &Class) {
    let size =
        format!("{}, {}", counted(class.students.len(), "student"), counted(class.problems.len(), "problem"));
    doc.add(BOLD, size).end();
    let mut table = Table::new(["problem", ">worth", ">programs", ">full marks", ">do not compile", ">mean"]);
    for (place, problem) in class.problems.iter().enumerate() {
        let all = class.students.iter().filter_map(|student| student.work.get(place));
        let handed_in: Vec<_> = all.filter(|work| !work.candidates.is_empty()).collect();
        let marks: Vec<_> = handed_in.iter().filter_map(|work| work.mark).collect();
        let full = marks.iter().filter(|&&mark| Some(mark) == problem.worth.map(rounded)).count();
        let broken = handed_in.iter().filter(|work| work.verdict == Some(Verdict::Ce)).count();
        let mean = (!marks.is_empty()).then(|| rounded(marks.iter().sum::<f64>() / marks.len() as f64));
        table.row([
            (BOLD, problem.id.clone()),
            (PLAIN, problem.worth.map_or("-".into(), show_score)),
            (PLAIN, handed_in.len().to_string()),
            (PLAIN, full.to_string()),
            (PLAIN, broken.to_string()),
            (PLAIN, mean.map_or("-".into(), show_score)),
        ]);
    }
    table.write(doc, 2);
}

fn notes(doc: &mut Doc, class: &Class) {
    let (mut urgent, mut others) = (Vec::new(), 0);
    for student in &class.students {
        if student.notes.iter().any(|note| note.needs_look) {
            urgent.push(student);
        } else if !student.notes.is_empty() {
            others += 1;
        }
    }
    if !urgent.is_empty() {
        doc.end().add(WARY.bold(), format!("{} to look at", counted(urgent.len(), "student"))).end();
    }
    for student in &urgent {
        let texts: Vec<_> = student.notes.iter().map(|note| note.text.as_str()).collect();
        doc.labelled(2, BOLD, &format!("{}:", student.name), &texts.join("; ").replace('\n', "\\n"));
    }
    if class
        .students
        .iter()
        .flat_map(|student| &student.work)
        .any(|work| work.mark.is_none() && work.verdict.is_none())
    {
        doc.prose(
            2,
            DIM,
            "where it is not clear which program counts, enter the mark yourself, or use --take-best",
        );
    }
    if others > 0 {
        let more = if urgent.is_empty() { "student" } else { "more student" };
        doc.end().prose(0, DIM, &format!("the gradebook has notes on {}", counted(others, more)));
    }
}

fn changed(doc: &mut Doc, changes: &[Change]) {
    doc.end().add(BOLD, format!("{} changed since the last grading", counted(changes.len(), "mark"))).end();
    let mut table = Table::new(["student", "problem", ">was", ">now"]);
    for Change { student, problem, old, new } in changes {
        let mark = |mark: &Option<f64>| (PLAIN, mark.map_or("-".into(), show_score));
        table.row([(PLAIN, student.clone()), (PLAIN, problem.clone()), mark(old), mark(new)]);
    }
    if !changes.is_empty() {
        table.write(doc, 2);
    }
}
