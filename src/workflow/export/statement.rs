//! The statement, as LaTeX, which is all that the legacy format and BAPCtools take.

use anyhow::Result;

use super::latex;
use super::package::Package;
use crate::files;
use crate::formats::statement;
use crate::model::Problem;

pub fn add(problem: &Problem, package: &mut Package) -> Result<()> {
    let folder = package.spec.pick("problem_statement", "statement");
    let title = format!(
        "\\problemname{{{}}}\n\n",
        latex::escaped(problem.description.title.as_deref().unwrap_or(&problem.id))
    );
    let as_latex = format!("{folder}/problem.en.tex");

    match &problem.description.statement[..] {
        [] => {
            package.note("it has no statement, so the package's is empty");
            package.add(as_latex, title);
        }
        [path] if files::extension(path) == "pdf" => {
            package.copy(format!("{folder}/problem.en.pdf"), path)?
        }
        // With its pictures and its other languages.
        [path]
            if files::extension(path) == "tex" && files::name(files::parent(path)).ends_with("statement") =>
        {
            package.copy_tree(folder, files::parent(path))?;
        }
        [path] if files::extension(path) == "tex" => {
            let text = files::read_text(path)?;
            package.add(as_latex, if text.contains("\\problemname") { text } else { title + &text });
            add_pictures(problem, folder, package)?;
        }
        _ => {
            let markdown = statement::markdown(problem)?.unwrap_or_default();
            package.add(as_latex, title + &latex::from_markdown(&markdown));
            add_pictures(problem, folder, package)?;
        }
    }
    Ok(())
}

fn add_pictures(problem: &Problem, folder: &str, package: &mut Package) -> Result<()> {
    for (name, picture) in statement::pictures(problem, &statement::markdown(problem)?.unwrap_or_default()) {
        let statement::Picture::File(path) = picture else { continue };
        let name = name.trim_start_matches("./");
        if files::stays_below(name) {
            package.copy(format!("{folder}/{name}"), &path)?;
        }
    }
    Ok(())
}
