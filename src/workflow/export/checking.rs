//! The package's output validator: the format's own, ours for a rule that it lacks, or the problem's in a wrapper.

use anyhow::Result;

use super::package::{Package, Spec, plain_name};
use super::portable::{self, script};
use super::subtasks::{Folder, Layout};
use crate::compare::{Comparison, Spacing};
use crate::engine::Prepared;
use crate::files::{self, shown};
use crate::model::Problem;
use crate::model::scoring::CheckerScore;
use crate::model::task::{Checker, Protocol, Role, Task};
use crate::text::shell_word;

const ADAPTER: &str = include_str!("adapter.sh");
const COMPARISON: &str = include_str!("compare.py");

#[derive(Clone, Copy, PartialEq)]
enum Method {
    Default,
    OwnComparison,
    AsItIs,
    Wrapped,
}

pub struct Checking {
    method: Method,
    pub is_custom: bool,
    /// The output validator names each test's score.
    pub gives_scores: bool,
}

pub fn add(prepared: &Prepared, layout: &Layout, package: &mut Package) -> Result<Checking> {
    let problem = prepared.problem();
    let mut programs: Vec<_> = problem.checkers.iter().map(|checker| (Role::Checker, checker)).collect();
    if let Task::Interactive(interactor) = &problem.task {
        programs.insert(0, (Role::Interactor, interactor));
    }
    let folder =
        |name: &str| package.spec.pick(format!("output_validators/{name}"), "output_validator".into());

    let method = if programs.is_empty() {
        let is_default = problem.tests.iter().all(|test| default_flags(&test.options.comparison).is_some());
        if is_default { Method::Default } else { Method::OwnComparison }
    } else if follow_the_format(problem, &programs, package.spec) {
        Method::AsItIs
    } else {
        Method::Wrapped
    };
    match method {
        Method::Default => {}
        Method::OwnComparison => package.add(format!("{}/compare.py", folder("compare")), COMPARISON),
        Method::AsItIs => {
            let paths = programs.iter().map(|(_, checker)| &checker.source.path);
            let places: Vec<_> = paths.map(|path| (folder(&plain_name(files::stem(path))), path)).collect();
            for (folder, path) in places {
                let name = if path.is_dir() { folder } else { format!("{folder}/{}", files::name(path)) };
                package.copy_tree(&name, path)?;
            }
        }
        Method::Wrapped => add_wrapped(prepared, &programs, &folder("wrapped"), package)?,
    }

    let gives_scores = match method {
        Method::AsItIs => problem.scoring.max().is_none() && problem.scoring.has_points(),
        Method::Wrapped => layout.secret().any(Folder::takes_shares),
        Method::Default | Method::OwnComparison => false,
    };
    Ok(Checking { method, is_custom: method != Method::Default, gives_scores })
}

/// Whether they speak this version's protocol, and mean by a score what it does.
fn follow_the_format(problem: &Problem, programs: &[(Role, &Checker)], spec: Spec) -> bool {
    let means_the_same = match problem.scoring.checker_gives() {
        None => true,
        Some(meaning) => spec == Spec::Modern && meaning == CheckerScore::Points,
    };
    let are_checkers = programs.iter().all(|(role, _)| *role == Role::Checker);
    means_the_same
        && programs.iter().all(|(_, checker)| checker.protocol == Protocol::Kattis)
        && (programs.len() == 1 || (spec == Spec::Legacy && are_checkers))
}

fn add_wrapped(
    prepared: &Prepared,
    programs: &[(Role, &Checker)],
    folder: &str,
    package: &mut Package,
) -> Result<()> {
    let problem = prepared.problem();
    if problem.checkers.len() > 1 || problem.most_passes.is_some() {
        package.refuse("its checkers would need a wrapper, which takes only one checker and one pass");
        return Ok(());
    }
    let unit = match problem.scoring.checker_gives() {
        None | Some(CheckerScore::Share) => "1",
        Some(CheckerScore::Percent) => "100",
        Some(CheckerScore::Points | CheckerScore::Replacement) => "worth",
    };

    let (mut build, mut run) = (vec!["set -e".to_owned()], vec![format!("unit={unit}")]);
    for &(role, Checker { source, protocol }) in programs {
        let Some(program) = portable::add(prepared, role, source, folder, package)? else {
            continue;
        };
        let protocol = match protocol {
            Protocol::Testlib if program.is_built_on_testlib => "testlib-report",
            Protocol::Testlib => "testlib",
            Protocol::Kattis => "kattis",
            Protocol::Cms => "cms",
            Protocol::ExitCode => "exit-code",
            Protocol::InputOutput => "no-answer",
            Protocol::Atcoder | Protocol::AtcoderTester { .. } => {
                package.refuse("it is judged by AtCoder's tools");
                continue;
            }
            Protocol::Shell => {
                package.refuse(format!(
                    "the checker {} is a line for this machine's shell",
                    shown(&source.path)
                ));
                continue;
            }
        };
        build.push(program.build);
        run.push(format!("{role}() {{ {} \"$@\"; }}", program.run));
        let sign = program.crash_signs.first().map_or("''".into(), |sign| shell_word(sign));
        run.push(format!("{role}_protocol={protocol} {role}_crash={sign}"));
    }
    run.push(". \"$here/adapter.sh\"".into());
    package.add(format!("{folder}/build"), script(&build));
    package.add(format!("{folder}/run"), script(&run));
    package.add(format!("{folder}/adapter.sh"), ADAPTER);
    Ok(())
}

/// Those with which the format's own validator does just the same, if there are any.
fn default_flags(comparison: &Comparison) -> Option<Vec<String>> {
    let mut flags = Vec::new();
    if !comparison.ignore_case {
        flags.push("case_sensitive".into());
    }
    match comparison.spacing {
        Spacing::Tokens => {}
        Spacing::Bytes => flags.push("space_change_sensitive".into()),
        _ => return None,
    }
    if let Some(tolerance) = &comparison.tolerance {
        let (absolute, relative) = tolerance.bounds();
        flags.extend(["float_absolute_tolerance".into(), format!("{absolute:e}")]);
        flags.extend(["float_relative_tolerance".into(), format!("{relative:e}")]);
    }
    comparison
        .tolerance
        .is_none_or(|tolerance| tolerance.takes_integers_for_floats() && !tolerance.is_relative_to_output())
        .then_some(flags)
}

fn own_flags(comparison: &Comparison) -> Vec<String> {
    let mut flags = vec![format!("spacing={:?}", comparison.spacing).to_lowercase()];
    if comparison.ignore_case {
        flags.push("case=ignored".into());
    }
    if let Some(tolerance) = &comparison.tolerance {
        let (absolute, relative) = tolerance.bounds();
        flags.extend([format!("absolute={absolute:e}"), format!("relative={relative:e}")]);
        if !tolerance.takes_integers_for_floats() {
            flags.push("integers=exact".into());
        }
        if tolerance.is_relative_to_output() {
            flags.push("scale=output".into());
        }
    }
    flags
}

impl Checking {
    pub fn flags(&self, problem: &Problem, folder: &Folder, package: &Package) -> Vec<String> {
        let options = &problem.tests[folder.tests[0]].options;
        match self.method {
            Method::Default => default_flags(&options.comparison).unwrap_or_default(),
            Method::OwnComparison => own_flags(&options.comparison),
            Method::AsItIs => options.checker_args.clone(),
            Method::Wrapped => {
                let demand = if folder.takes_shares() { "share" } else { "whole" };
                let report = match package.spec {
                    Spec::Legacy if self.gives_scores => "points",
                    Spec::Modern if folder.takes_shares() => "multiplier",
                    _ => "nothing",
                };
                let own = [demand.into(), report.into(), folder.worth().to_string()];
                own.into_iter().chain(options.checker_args.iter().cloned()).collect()
            }
        }
    }
}
