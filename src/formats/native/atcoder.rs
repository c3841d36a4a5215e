//! The `tools/` folder of an AtCoder heuristic contest: a Cargo package with `gen`, `vis` and perhaps `tester`.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use super::Place;
use crate::files::{self, shown};
use crate::formats::programs::{self, ATCODER_TOOLS};

use crate::model::groups::ROOT;
use crate::model::scoring::Scoring;
use crate::model::task::{Checker, Protocol, Task};
use crate::model::{BuildRules, Problem, Source};
use crate::units::GIB;
use crate::walk;

/// These contests give this much memory, which their tools do not tell.
pub const MEMORY_LIMIT: u64 = GIB;

/// Returns `tools/` if the problem is to be judged by it. It serves unasked only where nothing else could judge.
pub fn tools_for(place: &Place, stated: Option<Protocol>, has_objective: bool) -> Result<Option<PathBuf>> {
    let tools = place.folder.join(ATCODER_TOOLS);
    let is_there = programs::is_atcoder_tools(&tools);
    if stated == Some(Protocol::Atcoder) && !is_there {
        bail!(
            "`protocol = \"atcoder\"` needs the contest's tools in {}, with Cargo.toml and src/bin/vis.rs",
            shown(&tools)
        );
    }
    let is_implied = stated.is_none() && (has_objective || !place.tests.is_dir());
    Ok((is_there && (is_implied || stated == Some(Protocol::Atcoder))).then_some(tools))
}

/// Sets the problem up to be judged by `tools`, whose inputs come after the problem's own tests.
pub fn read(tools: &Path, problem: &mut Problem) -> Result<()> {
    if let Some((role, source)) = problem.judging_tools().first() {
        bail!(
            "both {} and the {role} {} could judge it; keep one, or say which with `protocol`",
            shown(tools),
            shown(&source.path)
        );
    }
    log::debug!("{} is judged by AtCoder's tools in {}.", problem.id, shown(tools));
    let home = problem.folder.clone();
    let binary = |name: &str| {
        let path = tools.join("src/bin").join(name);
        // The same code runs in the contest's web page.
        let rules = BuildRules { is_self_contained: true, ..BuildRules::default() };
        path.is_file().then(|| Source { is_tool: true, rules, ..programs::solution(&path, &home) })
    };

    problem.authoring.seed_generator = binary("gen.rs");
    problem.authoring.visualiser = binary("vis.rs");
    match (tester(binary("tester.rs"), problem)?, binary("vis.rs")) {
        (Some(tester), _) => problem.task = Task::Interactive(tester),
        (None, Some(source)) => problem.checkers.push(Checker { source, protocol: Protocol::Atcoder }),
        (None, None) => bail!("{} has no src/bin/vis.rs, which gives the score", shown(tools)),
    }
    if !problem.scoring.has_points() {
        problem.scoring = Scoring::Values;
    }

    let has_own_tests = !problem.tests.is_empty();
    for path in walk::children(&tools.join("in"))? {
        if files::extension(&path) == "txt" {
            let name = format!("{}{}", if has_own_tests { "in/" } else { "" }, files::stem(&path));
            problem.add_test(ROOT, problem.new_test(name, Some(path), None));
        }
    }
    Ok(())
}

/// Only a tester that takes a command to start is the contest's. Contestants give that name to their scripts too.
fn tester(source: Option<Source>, problem: &mut Problem) -> Result<Option<Checker>> {
    let Some(source) = source else { return Ok(None) };
    let text = files::read_text(&source.path)?;
    if !["env::args", "args()", "clap"].iter().any(|sign| text.contains(sign)) {
        let path = shown(&source.path);
        problem.warn(format!("{path} is not used, since it takes no command to start; vis gives the score"));
        return Ok(None);
    }
    let takes_input_path = text.contains("<input> <command>");
    if takes_input_path {
        // Such a tester does not pass the solution's output on, so nothing can be drawn.
        problem.authoring.visualiser = None;
    }
    Ok(Some(Checker { source, protocol: Protocol::AtcoderTester { takes_input_path } }))
}
