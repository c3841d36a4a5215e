//! Runs the manual's examples and follows its links, so that neither can go out of date.
//!
//! Each page has a folder to itself. That is empty at first, unless the page says that it uses the bundled
//! problems. What happens to a block of code depends on its language:
//!
//! - In a `console` block, each `$` line is run. It must exit with 0, or as its `# exit N` says, and print
//!   the lines that are shown. A line with `…` is not compared.
//! - In an `sh` or `text` block nothing is run, but each `judge` command must have flags that exist.
//! - A `toml` block that starts with `# judge.toml` or `# problem.toml` must be valid as that file.
//! - Any other block that starts with a path in a comment is saved at that path.

use std::fs;
use std::path::{Path, PathBuf};

use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd};

use crate::space::{Space, files_below, has, has_sandbox};

const USES_BUNDLED_PROBLEMS: &str = "The examples on this page use the bundled problems";

struct Block {
    language: String,
    text: String,
}

#[derive(Default)]
struct Page {
    path: PathBuf,
    prose: String,
    blocks: Vec<Block>,
    links: Vec<String>,
    anchors: Vec<String>,
}

impl Page {
    fn read(path: impl AsRef<Path>) -> Self {
        let mut page = Self { path: Path::new(env!("CARGO_MANIFEST_DIR")).join(path), ..Self::default() };
        let markdown = fs::read_to_string(&page.path).unwrap();
        // The text since the last heading or block of code began.
        let mut text = String::new();
        let mut language = String::new();
        for event in Parser::new_ext(&markdown, Options::ENABLE_TABLES) {
            match event {
                Event::Text(words) | Event::Code(words) => text += &words,
                Event::SoftBreak => text += " ",
                Event::Start(Tag::Link { dest_url, .. }) => page.links.push(dest_url.to_string()),
                Event::Start(Tag::Heading { .. }) => page.prose += &std::mem::take(&mut text),
                Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(name))) => {
                    page.prose += &std::mem::take(&mut text);
                    language = name.to_string();
                }
                Event::End(TagEnd::Heading(_)) => page.anchors.push(anchor(&text)),
                Event::End(TagEnd::CodeBlock) => {
                    page.blocks.push(Block { language: language.clone(), text: std::mem::take(&mut text) });
                }
                _ => {}
            }
        }
        page
    }

    fn all() -> Vec<Self> {
        let mut paths = files_below(&Path::new(env!("CARGO_MANIFEST_DIR")).join("docs"));
        paths.retain(|path| path.extension().is_some_and(|ending| ending == "md"));
        paths.extend(["README.md", "CONTRIBUTING.md", "CHANGELOG.md"].map(PathBuf::from));
        paths.iter().map(Self::read).collect()
    }

    fn has_examples(&self) -> bool {
        self.blocks.iter().any(|block| block.language == "console")
    }
}

/// The anchor that GitHub gives a heading.
fn anchor(heading: &str) -> String {
    let is_kept = |c: &char| c.is_alphanumeric() || ['-', '_'].contains(c);
    heading.to_lowercase().replace(' ', "-").chars().filter(is_kept).collect()
}

/// Which of the figures in an example's output may differ from those that the page shows.
#[derive(Clone, Copy, PartialEq)]
enum Varying {
    /// Only times and sizes may differ.
    Measurements,
    /// The page also shows dates or counts of samples, so any figure may differ.
    AllFigures,
}

/// A line without its spacing, and without the figures that change from run to run.
fn gist(line: &str, varying: Varying) -> String {
    let is_unit = |word: &str| ["ms", "s", "B", "KiB", "MiB"].contains(&word.trim_matches([')', ',', ';']));
    let words: Vec<_> = line.trim_start_matches('\u{feff}').split_whitespace().collect();
    let varies = |index: usize| {
        let is_measurement = words[index..].iter().take(2).any(|word| is_unit(word));
        let is_figure = words[index].contains(|c: char| c.is_ascii_digit());
        is_measurement || (is_figure && varying == Varying::AllFigures)
    };
    (0..words.len()).filter(|&index| !varies(index)).map(|index| words[index]).collect::<Vec<_>>().join(" ")
}

fn run_console(space: &Space, block: &str, varying: Varying) {
    for example in format!("\n{block}").split("\n$ ").skip(1) {
        let (command, shown) = example.split_once('\n').unwrap_or((example, ""));
        let code = command.split_once("# exit ").map_or(0, |(_, code)| code.trim().parse().unwrap());
        let done = space.shell(command).exits(code);
        let printed: Vec<_> =
            done.stdout.lines().chain(done.stderr.lines()).map(|line| gist(line, varying)).collect();
        for line in shown.lines().filter(|line| !line.is_empty() && !line.contains('…')) {
            assert!(
                printed.contains(&gist(line, varying)),
                "`{command}` does not print `{line}`:\n{}{}",
                done.stdout,
                done.stderr
            );
        }
    }
}

/// The path in the comment on a listing's first line.
fn path_of_listing(block: &Block) -> Option<&str> {
    let line = block.text.lines().next()?;
    let comment = ["# ", "// ", "<!-- "].iter().find_map(|mark| line.strip_prefix(mark))?;
    let path = comment.trim_end_matches(" -->");
    (!path.contains(' ') && !["judge.toml", "problem.toml"].contains(&path)).then_some(path)
}

/// Does what the page tells its reader to do, from top to bottom.
fn follow(path: &str, varying: Varying) {
    let page = Page::read(path);
    assert!(page.has_examples(), "{path} has nothing to run");
    let space =
        if page.prose.contains(USES_BUNDLED_PROBLEMS) { Space::with_examples() } else { Space::bare() };
    for block in &page.blocks {
        if block.language == "console" {
            run_console(&space, &block.text, varying);
        } else if let Some(path) = path_of_listing(block) {
            space.file(path, &block.text);
        }
    }
}

/// Makes a test for each page, so that the pages can run side by side.
macro_rules! pages {
    ($($name:ident: $path:literal, $varying:ident $(, if $condition:expr)?;)*) => {
        const FOLLOWED: &[&str] = &[$($path),*];
        $(#[test]
        fn $name() {
            $(if !$condition {
                return;
            })?
            follow($path, Varying::$varying);
        })*
    };
}

pages! {
    the_contestants_guide_works: "docs/guides/contestant.md", Measurements, if has("python3");
    the_setters_guide_works: "docs/guides/setter.md", Measurements, if has("python3");
    the_teachers_guide_works: "docs/guides/teacher.md", Measurements, if has("python3") && has_sandbox();
    the_readme_works: "README.md", Measurements;
    the_page_on_clusters_works: "docs/clusters.md", Measurements;
    the_page_on_editors_works: "docs/editors.md", Measurements, if has("python3");
    the_page_on_handing_over_works: "docs/handing-over.md", Measurements;
    the_page_on_olympiads_works: "docs/olympiad.md", Measurements, if has("python3");
    the_page_on_optimisation_works: "docs/optimisation.md", AllFigures;
    the_page_on_reports_works: "docs/reports.md", Measurements;
    the_page_on_rounds_works: "docs/rounds.md", Measurements, if has("python3");
    the_page_on_setting_problems_works: "docs/setting-problems.md", Measurements;
    the_page_on_solving_works: "docs/solving.md", Measurements;
    the_page_on_statements_works: "docs/statements.md", Measurements;
    the_page_on_submitting_works: "docs/submitting.md", Measurements;
    the_page_on_time_limits_works: "docs/time-limits.md", AllFigures;
    the_page_on_troubleshooting_works: "docs/troubleshooting.md", Measurements, if has("python3");
}

#[test]
fn every_page_with_examples_is_followed() {
    for page in Page::all().into_iter().filter(Page::has_examples) {
        let is_followed = FOLLOWED.iter().any(|path| page.path.ends_with(path));
        assert!(is_followed, "add {} to `pages!`", page.path.display());
    }
}

#[test]
fn the_commands_that_are_not_run_have_flags_that_exist() {
    let space = Space::bare();
    for block in Page::all().into_iter().flat_map(|page| page.blocks) {
        let prompt = match block.language.as_str() {
            "sh" => "judge ",
            "text" => "$ judge ",
            _ => continue,
        };
        for arguments in block.text.lines().filter_map(|line| line.strip_prefix(prompt)) {
            space.run(&format!("{} --help", arguments.split(['#', '>', '|']).next().unwrap())).exits(0);
        }
    }
}

#[test]
fn the_settings_that_are_shown_are_valid() {
    for block in Page::all().into_iter().flat_map(|page| page.blocks) {
        let path = match block.text.lines().next() {
            Some("# judge.toml") => "judge.toml",
            Some("# problem.toml") => "problems/p/problem.toml",
            _ => continue,
        };
        let space = Space::new();
        let groups = ["book", "large"].into_iter().filter(|group| block.text.contains(group));
        for group in groups.chain(["sample"]) {
            space.test(&format!("{group}/1"), "", "");
        }
        space.file("problems/p/generator.rs", "").file("lib/x", "").file(path, &block.text);
        space.run("list").exits(0);
    }
}

#[test]
fn every_link_leads_to_a_file_and_a_heading() {
    for page in Page::all() {
        for link in page.links.iter().filter(|link| !link.contains("://")) {
            let (file, heading) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { page.path.clone() } else { page.path.with_file_name(file) };
            let resolves = target.exists()
                && (heading.is_empty() || Page::read(&target).anchors.iter().any(|anchor| anchor == heading));
            assert!(resolves, "in {}, the link to {link} leads nowhere", page.path.display());
        }
    }
}
