//! What `grade` writes into its folder, and its summary.

use std::collections::HashSet;

use anyhow::Result;
use serde::Serialize;

use super::{doubts, upload};
use crate::files::{self, shown};
use crate::grading::Graded;
use crate::grading::carry::{Cell, Change};
use crate::grading::folder::{
    Documents, FEEDBACK, GRADEBOOK, Hashes, OutFolder, PAGE, RESULTS, Saved, Text, hashes, shard_file,
};
use crate::grading::marks::{self, rounded};
use crate::grading::overrides::OVERRIDES;
use crate::grading::upload::{UPLOAD, Upload};
use crate::model::class::{Class, Student, number_in};
use crate::model::objective::mean;
use crate::model::overrides::Override;
use crate::model::verdict::Verdict;
use crate::report::console::{self, Console};
use crate::report::doc::{BOLD, DIM, Doc, PLAIN, WARY};
use crate::report::export::{gradebook, json};
use crate::report::html::{self, Note, feedback};
use crate::report::result::{ExitStatus, Show};
use crate::report::table::Table;
use crate::report::words;
use crate::text::counted;
use crate::units::show_score;

impl Show for Graded {
    fn show(&self, console: &mut Console) -> Result<()> {
        console.errors(&self.report.errors);
        let (Some(class), Some(folder)) = (&self.report.class, &self.folder) else { return Ok(()) };
        if let Some(shard) = &self.report.shard {
            let path = shard_file(&folder.path, shard.index)?;
            files::replace(&path, &json::line(self)?[..])?;
            console.note(&format!("wrote {}; `judge merge --out` joins the shards", shown(&path)));
            return Ok(());
        }

        let saved = write(self, class, folder)?;
        let mut doc = Doc::within(console::screen().columns);
        problems(&mut doc, class);
        for suspect in &self.suspect_tests {
            doc.end().labelled(0, WARY.bold(), &format!("{}:", suspect.problem), &suspect.to_string());
        }
        doubts::write(&mut doc, class, &folder.path);
        if let Some(changes) = &self.outcome.changes {
            changed(&mut doc, changes);
            overruled(&mut doc, changes, class);
        }
        kept(&mut doc, &self.outcome.kept);
        entered(&mut doc, class);
        lifted(&mut doc, class, folder);
        if let Some(upload) = &self.upload {
            upload::write(&mut doc, upload, &folder.path);
        }
        let (upload, place) = (content_of_upload(self).map(|_| format!("{UPLOAD}, ")), shown(&folder.path));
        let files = format!("{GRADEBOOK}, {}{FEEDBACK}/, {PAGE} and {RESULTS}", upload.unwrap_or_default());
        doc.end().prose(0, PLAIN, &format!("wrote {files} in {place}"));
        copies(&mut doc, &saved);
        console.print(&doc);
        Ok(())
    }

    fn exit(&self) -> ExitStatus {
        ExitStatus::of(true, &self.report.errors)
    }
}

fn content_of_upload(graded: &Graded) -> Option<&[u8]> {
    match &graded.upload {
        Some(Upload::Filled(filled)) => Some(&filled.content),
        _ => None,
    }
}

fn write(graded: &Graded, class: &Class, folder: &OutFolder) -> Result<Saved> {
    #[derive(Serialize)]
    struct Stored<'a> {
        #[serde(flatten)]
        graded: &'a Graded,
        written: Hashes,
    }

    let earlier_pages = folder.earlier().map(feedback::render_all).transpose()?.unwrap_or_default();
    let warning = |suspect: &marks::Suspect| Note {
        problem: suspect.problem.clone(),
        kind: "warning",
        text: suspect.to_string(),
        figure: None,
    };
    let notes: Vec<_> = graded.suspect_tests.iter().map(warning).collect();
    let content = html::render(&graded.report, &notes)?;
    let mut texts = vec![Text { name: PAGE.into(), content, essentials: Vec::new() }];
    texts.extend(feedback::render_all(&graded.report)?);

    let upload = content_of_upload(graded);
    folder.save(Documents {
        results: json::line(&Stored { graded, written: hashes(&texts, upload) })?,
        gradebook: gradebook::render(class)?,
        upload: upload.map(Vec::from),
        overrides: class.overrides.clone(),
        texts,
        earlier_texts: earlier_pages.into_iter().map(|page| (page.name, page.content)).collect(),
    })
}

fn figure(mark: Option<f64>) -> String {
    mark.map_or("-".into(), show_score)
}

fn problems(doc: &mut Doc, class: &Class) {
    doc.add(BOLD, words::class::size(class)).end();
    let mut table = Table::new([
        "problem",
        ">worth",
        ">programs",
        ">full marks",
        ">do not compile",
        ">left empty",
        ">mean",
    ]);
    for (place, problem) in class.problems.iter().enumerate() {
        let all = class.students.iter().filter_map(|student| student.work.get(place));
        let handed_in: Vec<_> = all.filter(|work| !work.candidates.is_empty()).collect();
        let marks = handed_in.iter().filter_map(|work| work.mark);
        let full = marks.clone().filter(|&mark| Some(mark) == problem.worth.map(rounded)).count();
        let broken = handed_in.iter().filter(|work| work.verdict == Some(Verdict::Ce)).count();
        let empty = class.students.iter().filter(|it| doubts::is_left_empty(it, &it.work[place])).count();
        table.row([
            (BOLD, problem.id.clone()),
            (PLAIN, figure(problem.worth)),
            (PLAIN, handed_in.len().to_string()),
            (PLAIN, full.to_string()),
            (PLAIN, broken.to_string()),
            (PLAIN, empty.to_string()),
            (PLAIN, figure(mean(marks).map(rounded))),
        ]);
    }
    table.write(doc, 2);
}

/// Lists two marks for each of some cells of the gradebook.
fn two_marks(doc: &mut Doc, heading: String, titles: [&str; 2], rows: Vec<[String; 4]>) {
    doc.end().add(BOLD, heading).end();
    let mut table = Table::new(["student", "problem"].into_iter().chain(titles));
    for row in rows {
        table.row(row.map(|cell| (PLAIN, cell)));
    }
    table.write(doc, 2);
}

fn changed(doc: &mut Doc, changes: &[Change]) {
    let heading = format!("{} changed since the last grading", counted(changes.len(), "mark"));
    let row = |it: &Change| [it.student.clone(), it.problem.clone(), figure(it.old), figure(it.new)];
    two_marks(doc, heading, [">was", ">now"], changes.iter().map(row).collect());
}

/// Names the students whose changed marks lie under the teacher's own, which may have been meant for the old ones.
fn overruled(doc: &mut Doc, changes: &[Change], class: &Class) {
    let changed: HashSet<_> = changes.iter().map(|change| (&change.student, &change.problem)).collect();
    let is_overruled = |student: &&Student| {
        student.work.iter().zip(&class.problems).any(|(work, problem)| {
            changed.contains(&(&student.name, &problem.id))
                && (work.entered.is_some() || student.edits.total.is_some())
        })
    };
    let names = Vec::from_iter(class.students.iter().filter(is_overruled).map(|it| it.name.as_str()));
    if !names.is_empty() {
        doc.prose(
            2,
            WARY,
            &format!("a mark or a total of yours still counts instead for {}", names.join("; ")),
        );
    }
}

fn kept(doc: &mut Doc, cells: &[Cell]) {
    let mut students: Vec<_> = cells.iter().map(|cell| cell.student.as_str()).collect();
    students.dedup();
    let Some(first) = students.first() else { return };
    let whose = match students.len() - 1 {
        0 => first.to_string(),
        others => format!("{first} and {}", counted(others, "other student")),
    };
    let marks = counted(cells.len(), "earlier mark");
    doc.end().prose(
        0,
        PLAIN,
        &format!(
            "kept {marks} of {whose}, for programs that are not in this grading; --drop-others drops them"
        ),
    );
}

/// Returns the student and the column that an override is for.
fn cell_of(line: &Override) -> (&str, &str) {
    (&line.student, line.problem.as_deref().unwrap_or("total"))
}

/// Says how many lines have gone from the overrides, since a file that is lost would else go unnoticed.
fn lifted(doc: &mut Doc, class: &Class, folder: &OutFolder) {
    let earlier = folder.earlier().and_then(|earlier| earlier.class.as_ref());
    let gone = earlier.map_or(0, |earlier| earlier.overrides.len()).saturating_sub(class.overrides.len());
    if gone > 0 {
        doc.end().prose(0, PLAIN, &format!("undid {} that {OVERRIDES} no longer has", counted(gone, "line")));
    }
}

fn entered(doc: &mut Doc, class: &Class) {
    let mut rows = Vec::new();
    for student in &class.students {
        let row = |column: &str, text: &str, judged| {
            [student.name.clone(), column.into(), text.into(), figure(judged)]
        };
        for (work, problem) in student.work.iter().zip(&class.problems) {
            rows.extend(work.entered.as_ref().map(|mark| row(&problem.id, &mark.text, work.earned())));
        }
        rows.extend(student.edits.total.as_ref().map(|text| row("total", text, marks::sum_of(student))));
    }
    let marked = class.overrides.iter().filter(|line| line.mark.is_some());
    let cells: HashSet<_> = marked.map(cell_of).collect();
    let (overridden, rows): (Vec<_>, Vec<_>) = rows
        .into_iter()
        .partition(|[student, column, ..]| cells.contains(&(student.as_str(), column.as_str())));
    if !class.overrides.is_empty() {
        let comments = class.overrides.iter().filter(|line| line.comment.is_some()).count();
        let (marks, comments) = (counted(overridden.len(), "mark"), counted(comments, "comment"));
        two_marks(
            doc,
            format!("took {marks} and {comments} from {OVERRIDES}"),
            [">yours", ">judged"],
            overridden,
        );
    }
    for line in &class.overrides {
        if let Some(earlier) = line.replaces.as_ref().filter(|&earlier| number_in(earlier) != line.mark) {
            let (student, column) = cell_of(line);
            let text = format!(
                "for {student}, that counts in place of the `{earlier}` that you entered under `{column}` in the gradebook"
            );
            doc.prose(2, WARY, &text);
        }
    }
    if !rows.is_empty() {
        let heading = format!("kept {} that you entered in the gradebook", counted(rows.len(), "mark"));
        two_marks(doc, heading, [">yours", ">judged"], rows);
    }
    if !class.own_rows.is_empty() {
        let names: Vec<_> = class.own_rows.iter().map(|row| format!("`{}`", row.name)).collect();
        let text = format!(
            "these rows of the gradebook are no student's, and stay at its end: {}",
            names.join(", ")
        );
        doc.end().prose(0, WARY, &text);
    }
}

fn copies(doc: &mut Doc, saved: &Saved) {
    if let Some(path) = &saved.gradebook {
        doc.prose(0, DIM, &format!("the earlier gradebook is {}", shown(path)));
    }
    for copy in &saved.edited {
        let (name, path) = (&copy.name, shown(&copy.path));
        if copy.is_carried_over {
            doc.prose(
                0,
                DIM,
                &format!("{name} has changed and still has your edits; the earlier one is {path}"),
            );
        } else {
            doc.prose(0, WARY, &format!("{name} is not as `judge` wrote it, so it is kept as {path}; carry any edits of yours over by hand"));
        }
    }
}
