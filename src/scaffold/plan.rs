//! What one `judge new` writes. It is settled before the statement is read, so that a slip costs nobody a paste.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};

use super::given_statement::{GivenStatement, STEM};
use super::place::{Place, Solutions, exists_already};
use super::task_templates::{self, FunctionTask};
use super::{NewRequest, Written, language_called, starter, tool_templates, usual_language};
use crate::config::problem_file::PROBLEM_FILE;
use crate::config::{Settings, toml_file};
use crate::files::{self, OnPath, shown};
use crate::formats::{Kind, format_of};
use crate::input::spec;
use crate::model::events::Events;
use crate::model::task::Role;
use crate::starters::texts::{self, ExampleTest, Tool};
use crate::starters::unedited;
use crate::walk;

const COMMENTED_SETTINGS: &str =
    "# time_limit = \"2s\"\n# memory_limit = \"256MiB\"\n# tolerance = 1e-6\n# reference = \"brute.rs\"\n";
const BESIDE_STATEMENT: &str = "# A setting in this file beats what the statement says.\n";

enum Solution {
    Start(PathBuf, Vec<u8>),
    Keep(PathBuf),
    Unwanted,
}

pub struct Plan<'a> {
    request: &'a NewRequest,
    place: Place,
    solution: Solution,
    function: Option<FunctionTask>,
    tools: Vec<Tool>,
    /// The files make up a whole problem that adds two numbers, to show how its programs work together.
    pub is_example: bool,
}

impl<'a> Plan<'a> {
    /// An existing problem gains only what is asked for, or a solution if it has none.
    pub fn new(settings: &Settings, request: &'a NewRequest, events: &Events) -> Result<Self> {
        let place = Place::of(settings, request)?;
        let is_in_workspace = matches!(place.solutions, Solutions::InWorkspace(_));
        ensure!(
            !request.output_only || (place.is_new && is_in_workspace),
            "--output-only starts a new problem in a workspace; to change one, put `task = \"output-only\"` in its {PROBLEM_FILE}"
        );
        // A round is for solving other people's problems, so there only another kind of task needs an example.
        let has_partner =
            request.grader || request.tools.iter().any(|it| matches!(it, Role::Interactor | Role::Manager));
        let is_example = place.is_new
            && request.from.is_none()
            && (has_partner || (is_in_workspace && request.has_extras()));

        let (asked, named) = (request.language.as_deref(), place.named_language.as_ref());
        if let (Some(asked), Some((other, _))) = (asked, named)
            && starter(settings, Some(asked), false)?.0 != starter(settings, Some(other), false)?.0
        {
            bail!("`{}` is a name for {other}, but --lang says {asked}; leave one of them out", request.id);
        }
        let language = asked.or(named.map(|(name, _)| name.as_str()));
        let existing = place.existing_solution(settings);
        let of_existing =
            existing.as_ref().filter(|_| place.is_in_round()).and_then(|it| settings.languages.of_file(it));
        let tool_language = language.or(of_existing.map(|language| language.name.as_str()));
        let tools = tool_templates::chosen(settings, tool_language, request, events)?;
        let function =
            request.grader.then(|| task_templates::function_task(language_called(settings, tool_language)?));
        let function = function.transpose()?;

        let is_package = format_of(&place.folder).is_some_and(|format| format.kind == Kind::Package);
        let is_wanted = if !request.has_extras() {
            language.is_some() || (existing.is_none() && !is_package)
        } else if place.is_in_round() || request.from.is_some() {
            existing.is_none()
        } else {
            (place.is_new && !request.output_only) || (request.grader && is_in_workspace)
        };
        let solution = match existing {
            _ if is_wanted => {
                let (usual, text) = starter(settings, language, is_example)?;
                let path = place.new_solution(named.map_or(&usual, |(_, extension)| extension));
                Solution::Start(path, function.as_ref().map_or(text, |it| it.solution.clone().into()))
            }
            Some(path) if place.is_in_round() || place.is_new || request.from.is_some() => {
                Solution::Keep(path)
            }
            _ if request.has_extras() || request.describes_problem() => Solution::Unwanted,
            _ => bail!(exists_already(&place.folder)),
        };
        if matches!(solution, Solution::Start(..)) || !request.tools.is_empty() || request.grader {
            usual_language::warn_if_missing(settings, tool_language, events);
        }
        Ok(Self { request, place, solution, function, tools, is_example })
    }

    /// Refuses to give the problem a second statement. The example's does not count, and neither does `given` itself.
    pub fn require_no_statement(&self, given: Option<&GivenStatement>) -> Result<()> {
        let is_other =
            |path: &PathBuf| !unedited::is_statement(path) && !given.is_some_and(|it| it.is_in(path));
        if let Some(path) = self.statements()?.into_iter().find(is_other) {
            bail!(
                "the problem has a statement already, so nothing was changed; to replace it, delete {} first",
                shown(&path)
            );
        }
        Ok(())
    }

    fn statements(&self) -> Result<Vec<PathBuf>> {
        let mut entries = walk::children(&self.place.folder)?;
        entries.retain(|path| files::stem(path) == STEM && path.is_file());
        Ok(entries)
    }

    pub fn write(&self, statement: Option<&GivenStatement>) -> Result<Written> {
        let (folder, mut written) = (&self.place.folder, Written::default());
        let is_begun = !walk::children(folder)?.is_empty();
        if let Some(statement) = statement {
            self.write_statement(statement, &mut written)?;
        }
        if !is_begun && let Some(settings) = self.settings_text() {
            written.create(folder.join(PROBLEM_FILE), settings)?;
        }
        self.write_given_settings(&mut written)?;
        if self.is_example {
            self.write_example(&mut written)?;
        } else if self.place.is_new && statement.is_none() {
            files::make_folder(files::parent(&self.place.tests().join(texts::SAMPLE.name)))?;
        }
        self.write_programs(&mut written)?;
        match &self.solution {
            Solution::Start(path, text) => written.create(path.clone(), text)?,
            Solution::Keep(path) => written.kept.push(path.clone()),
            Solution::Unwanted => {}
        }
        Ok(written)
    }

    /// The example's statement and tests give way to a real statement, which brings samples of its own.
    fn write_statement(&self, statement: &GivenStatement, written: &mut Written) -> Result<()> {
        self.require_no_statement(Some(statement))?;
        let (same, mut leftovers): (Vec<_>, Vec<_>) =
            self.statements()?.into_iter().partition(|it| statement.is_in(it));
        if !leftovers.is_empty() || unedited::is_marked_as_example(&self.place.folder) {
            for test in texts::example_tests() {
                let [input, answer] = self.files_of(&test);
                if unedited::is_test(test.name, &input, &answer) {
                    leftovers.extend([input, answer]);
                }
            }
        }
        for path in leftovers {
            files::remove(&path).on("remove", &path)?;
            written.removed.push(path);
        }
        if same.is_empty() {
            written.create(self.place.folder.join(&statement.name), &statement.bytes)?;
        }
        written.kept.extend(same);
        Ok(())
    }

    /// Beside a statement, the file is needed only in a round, where it tells a problem from a group of tests.
    fn settings_text(&self) -> Option<String> {
        let is_in_round = self.place.is_in_round();
        if self.request.from.is_some() {
            return is_in_round.then(|| BESIDE_STATEMENT.into());
        }
        let title = format!("title = {}\n", toml::Value::from(files::name(&self.place.folder)));
        let mark = format!("{}\n", texts::EXAMPLE_MARK);
        let rest =
            if self.request.output_only { task_templates::OUTPUT_ONLY_SETTINGS } else { COMMENTED_SETTINGS };
        let parts = [(self.is_example, mark.as_str()), (!is_in_round, &title), (true, rest)];
        (is_in_round || self.place.is_new)
            .then(|| parts.into_iter().filter_map(|(is_wanted, text)| is_wanted.then_some(text)).collect())
    }

    fn write_given_settings(&self, written: &mut Written) -> Result<()> {
        let path = self.place.folder.join(PROBLEM_FILE);
        if self.request.settings.is_empty() {
            return Ok(());
        }
        if !written.created.contains(&path) {
            if path.exists() { &mut written.changed } else { &mut written.created }.push(path.clone());
        }
        files::make_folder(&self.place.folder)?;
        toml_file::set_keys(&path, &self.request.settings)
    }

    fn files_of(&self, test: &ExampleTest) -> [PathBuf; 2] {
        ["in", "out"].map(|ending| self.place.tests().join(format!("{}.{ending}", test.name)))
    }

    fn write_example(&self, written: &mut Written) -> Result<()> {
        if !self.place.is_in_round() {
            written.create(self.place.folder.join(format!("{STEM}.md")), texts::STATEMENT)?;
        }
        let tests = if self.request.output_only { &texts::OUTPUT_ONLY_TESTS[..] } else { &[texts::SAMPLE] };
        for test in tests {
            let [input, answer] = self.files_of(test);
            let output = format!("outputs/{}", files::name(&answer));
            written.create(input, test.input)?;
            written.create(answer, test.answer)?;
            if let (true, Solutions::InWorkspace(folder)) = (self.request.output_only, &self.place.solutions)
            {
                written.create(folder.join(output), test.answer)?;
            }
        }
        Ok(())
    }

    /// Writes a grader and tools. A tool that the problem has in any language is kept.
    fn write_programs(&self, written: &mut Written) -> Result<()> {
        let (folder, before) = (&self.place.folder, written.created.len());
        for (name, text) in self.function.iter().flat_map(|function| &function.files) {
            written.create(folder.join(name), text)?;
        }
        let entries = walk::children(folder)?;
        for Tool { name, text, .. } in &self.tools {
            let is_that_tool =
                |entry: &&PathBuf| *name != spec::FILE && files::stem(entry) == files::stem(Path::new(name));
            match entries.iter().find(is_that_tool) {
                Some(existing) => written.kept.push(existing.clone()),
                None => written.create(folder.join(name), text)?,
            }
        }
        written.programs = written.created[before..].to_vec();
        Ok(())
    }
}
