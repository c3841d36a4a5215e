//! The statement: LaTeX for problemtools and BAPCtools, and a PDF or a page for DOMjudge, which reads no LaTeX.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::Result;

use super::audience::System;
use super::latex;
use super::package::{Package, plain_name};

use crate::formats::statement::{self, Picture, ShownProblem};
use crate::model::Problem;
use crate::{files, walk};

/// Makes the page that `judge show --html` writes.
pub type PageWriter = fn(&[ShownProblem]) -> Result<String>;

const LATEX_PICTURES: [&str; 4] = ["png", "jpg", "jpeg", "pdf"];

fn statement_folder(package: &Package) -> &'static str {
    package.spec().pick("problem_statement", "statement")
}

pub fn add(problem: &Problem, write_page: PageWriter, package: &mut Package) -> Result<()> {
    let folder = statement_folder(package);
    let name = problem.description.title.as_deref().unwrap_or(&problem.id);
    let title = format!("\\problemname{{{}}}\n\n", latex::escaped(name));
    let as_latex = format!("{folder}/problem.en.tex");
    let markdown = statement::markdown(problem)?.unwrap_or_default();
    package.count_as_taken(&problem.description.statement);

    match &problem.description.statement[..] {
        [] => {
            package.note("it has no statement, so the package's has only the title and the samples");
            package.add(as_latex, title);
        }
        [path] if files::extension(path) == "pdf" => {
            if !package.audience.is_only_domjudge() {
                package.note("its statement is a PDF, and problemtools and BAPCtools ask for LaTeX");
            }
            // DOMjudge finds no name with a language in it.
            return package
                .copy(format!("{folder}/{}", package.spec().pick("problem.pdf", "problem.en.pdf")), path);
        }
        [path]
            if files::extension(path) == "tex" && files::name(files::parent(path)).ends_with("statement") =>
        {
            add_latex_folder(files::parent(path), folder, package)?;
        }
        [path] if files::extension(path) == "tex" => {
            let text = statement::latex_without_comments(&files::read_text(path)?);
            if text.contains("\\input{") {
                let path = files::shown(path);
                package.refuse(format!("{path} reads another file with \\input; put that text in it"));
            }
            package.add(as_latex, if text.contains("\\problemname") { text } else { title + &text });
            add_pictures(problem, &markdown, Naming::AsWritten, package)?;
        }
        _ => {
            let pictures = add_pictures(problem, &markdown, Naming::Plain, package)?;
            let text = markdown.strip_prefix(&format!("# {name}\n")).unwrap_or(&markdown);
            package.add(as_latex, title + &latex::from_markdown(text, &pictures));
        }
    }
    if package.audience.has(System::Domjudge) {
        add_for_domjudge(problem, write_page, package)?;
    }
    Ok(())
}

/// Copies a statement with its pictures and other languages, but not the editorial, which BAPCtools once kept there.
fn add_latex_folder(source: &Path, folder: &str, package: &mut Package) -> Result<()> {
    for path in walk::files_below(source)? {
        let mut name = files::relative(&path, source).unwrap_or_default();
        if name.starts_with("solution") {
            continue;
        }
        if name == "problem.tex" {
            name = "problem.en.tex".into();
        }
        if files::extension(&path) == "tex" {
            let text = statement::latex_without_comments(&files::read_text(&path)?);
            package.add(format!("{folder}/{name}"), text);
            package.count_as_taken([&path]);
        } else {
            package.copy(format!("{folder}/{name}"), &path)?;
        }
    }
    Ok(())
}

#[derive(PartialEq)]
enum Naming {
    /// The statement is copied, so its names must hold.
    AsWritten,
    Plain,
}

/// The name in the package of each picture, by the name that the statement gives it.
type Names = BTreeMap<String, String>;

fn add_pictures(problem: &Problem, markdown: &str, naming: Naming, package: &mut Package) -> Result<Names> {
    let folder = statement_folder(package);
    let mut names = Names::new();
    for (written, picture) in statement::pictures(problem, markdown) {
        let Picture::File(path) = &picture else {
            package.refuse(picture.why_left_out(&written));
            continue;
        };
        let ending = files::extension(path).to_lowercase();
        if !LATEX_PICTURES.contains(&ending.as_str()) && !package.audience.is_only_domjudge() {
            package.refuse(format!("LaTeX cannot show the picture {written}; save it as PNG, JPEG or PDF"));
        }
        let mut name = format!("{}.{ending}", plain_name(files::stem(path)).replace('.', "_"));
        if naming == Naming::AsWritten {
            let place = Path::new(written.trim_start_matches("./")).with_file_name(files::name(path));
            name = place.to_string_lossy().replace('\\', "/");
        } else if package.holds(&format!("{folder}/{name}")) {
            name = format!("{}-{name}", names.len() + 1);
        }
        package.copy(format!("{folder}/{name}"), path)?;
        names.insert(written, name);
    }
    Ok(names)
}

fn add_for_domjudge(problem: &Problem, write_page: PageWriter, package: &mut Package) -> Result<()> {
    let folder = statement_folder(package);
    let as_pdf = format!("{folder}/problem.pdf");
    // A finished package brings the PDF that was made from its statement.
    let made = problem.folder.join("problem.pdf");
    if package.holds(&as_pdf) {
        return Ok(());
    }
    if problem.tests_folder().is_none() && made.is_file() {
        return package.copy(as_pdf, &made);
    }

    let shown = ShownProblem::handout(Problem { derived_limit: None, ..problem.clone() })?;
    for (name, picture) in shown.pictures_left_out() {
        package.note(format!("in DOMjudge, {}", picture.why_left_out(&name)));
    }
    if problem.description.statement.iter().any(|path| files::extension(path) == "tex") {
        package.note(format!("DOMjudge shows {folder}/problem.html, which has only the plainer parts of the LaTeX; it prefers a problem.pdf beside that"));
    }
    package.add(format!("{folder}/problem.html"), write_page(&[shown])?);
    Ok(())
}
