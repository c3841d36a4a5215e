//! `input_validators/`. Each is told the folder of the test, and calls the problem's own as the judge would.

use anyhow::Result;

use super::audience::System;
use super::package::{Package, is_plain_name, plain_name};
use super::portable::ScriptedFolder;
use super::subtasks::{Folder, Layout, SAMPLE};
use crate::engine::Prepared;
use crate::engine::tools::validator;
use crate::input::spec::{FILE, Spec};
use crate::model::task::Role;
use crate::model::{Problem, Test, Validator};
use crate::text::shell_word;
use crate::{files, walk};

const VALIDATOR: &str = include_str!("spec_validator.py");
const KATTIS_VALID: &[i32] = &[42];

pub struct Validation {
    /// The validators are wrapped in scripts, unless they follow the format's protocol already.
    is_wrapped: bool,
}

pub fn add(prepared: &Prepared, layout: &Layout, package: &mut Package) -> Result<Validation> {
    let validators = &prepared.problem().authoring.validators;
    if !prepared.problem().authoring.checks_inputs() {
        package.note("it has no input.spec or validator, which problemtools asks for");
    }
    let mut is_wrapped = false;
    if let Some(spec) = prepared.spec()? {
        add_spec(
            layout,
            &spec,
            ScriptedFolder { prepared, package, path: "input_validators/input_spec".into() },
        )?;
        is_wrapped = true;
    }
    for validator in validators {
        let is_flat = walk::children(&validator.source.path)?.iter().all(|path| {
            is_plain_name(files::name(path)) && !(path.is_dir() && package.audience.has(System::Bapctools))
        });
        is_wrapped |= validator.valid != KATTIS_VALID || !is_flat;
    }
    for (index, validator) in validators.iter().enumerate() {
        let path = &validator.source.path;
        if !is_wrapped {
            package.copy_tree(&format!("input_validators/{}", plain_name(files::name(path))), path)?;
            continue;
        }
        let mut name = plain_name(files::stem(path));
        if validators[..index].iter().any(|earlier| files::stem(&earlier.source.path) == files::stem(path)) {
            name += &format!("-{}", index + 1);
        }
        let path = format!("input_validators/{name}");
        add_wrapped(layout, validator, ScriptedFolder { prepared, package, path })?;
    }
    Ok(Validation { is_wrapped })
}

/// The spec goes into the package as parsed, with a program in Python that validates by it.
fn add_spec(layout: &Layout, spec: &Spec, mut folder: ScriptedFolder) -> Result<()> {
    let problem = folder.prepared.problem();
    folder.package.count_as_taken([&spec.path]);
    for (name, content) in [
        (FILE, spec.text.clone()),
        ("spec.json", serde_json::to_string(spec)?),
        ("validate.py", VALIDATOR.into()),
    ] {
        folder.package.add(format!("{}/{name}", folder.path), content);
    }
    let mut lines = vec!["case ${1-} in".to_owned()];
    for data in &layout.0 {
        let groups: Vec<_> =
            problem.group_names(&model_test(problem, data)).into_iter().map(shell_word).collect();
        lines.push(format!("  {}) set -- {} ;;", data.path, groups.join(" ")));
    }
    lines.extend(["  *) set -- ;;", "esac", "exec python3 \"$here\"/validate.py \"$@\""].map(String::from));
    folder.add_scripts(&[":".into()], &lines);
    Ok(())
}

fn add_wrapped(layout: &Layout, validator: &Validator, mut folder: ScriptedFolder) -> Result<()> {
    let Some(program) = folder.add_program(Role::Validator, &validator.source)? else { return Ok(()) };
    let problem = folder.prepared.problem();
    let call = |test: &Test| {
        let Some(&group) = validator::occasions(problem, validator, test).first() else {
            return "exit 42".into();
        };
        let args = validator::arguments(validator, program.is_built_on_testlib, test, group);
        let variable = group.map(|name| format!("{}={}", validator::GROUP_VARIABLE, shell_word(name)));
        let words =
            variable.into_iter().chain([program.run.clone()]).chain(args.iter().map(|word| shell_word(word)));
        words.collect::<Vec<_>>().join(" ")
    };

    let mut lines = vec!["case ${1-} in".to_owned()];
    for data in &layout.0 {
        lines.push(format!("  {}) {} ;;", data.path, call(&model_test(problem, data))));
    }
    lines.push(format!("  *) {} ;;", call(&Test::default())));
    let valid: Vec<_> = validator.valid.iter().map(i32::to_string).collect();
    lines.extend(["esac".into(), format!("case $? in {}) exit 42 ;; *) exit 43 ;; esac", valid.join(" | "))]);
    folder.add_scripts(&[program.build], &lines);
    Ok(())
}

/// Returns a test that stands for all tests of a folder, and is in that folder's group alone.
fn model_test(problem: &Problem, folder: &Folder) -> Test {
    let own = folder.tests.iter().map(|&test| &problem.tests[test]).find(|test| test.group == folder.group);
    let options = own.map_or(&problem.test_options, |test| &test.options).clone();
    // Samples may come from several groups, and need not meet the constraints of the first.
    let is_mixed =
        folder.path == SAMPLE && folder.tests.iter().any(|&test| problem.tests[test].group != folder.group);
    if is_mixed { Test::default() } else { Test { group: folder.group, options, ..Test::default() } }
}

impl Validation {
    pub fn flags(&self, problem: &Problem, folder: &Folder, package: &mut Package) -> Vec<String> {
        if self.is_wrapped {
            return vec![folder.path.clone()];
        }
        let options = model_test(problem, folder).options;
        if let Some((name, _)) = options.validator_args.iter().find(|(name, _)| !name.is_empty()) {
            package
                .refuse(format!("the validator {name} has arguments of its own, which are not written out"));
        }
        options.validator_args.first().map(|(_, args)| args.clone()).unwrap_or_default()
    }
}

#[cfg(test)]
mod tests {
    use std::path::Path;
    use std::process::Command;

    use super::*;
    use crate::input::spec::generate::Order;
    use crate::input::spec::generate::shape::Shape;

    /// Prints a 1 for each input that the exported validator accepts, and a 0 for each other.
    const DRIVER: &str = "import json, validate as v
for spec, inputs in json.load(open('cases.json')):
    for text in inputs:
        try:
            v.Validator(spec, bytes(text)).validate(['small'])
            print(1)
        except (v.InvalidError, v.AbsentError, ZeroDivisionError):
            print(0)";

    /// Changes one byte, or puts one token in the place of another, which more often leaves the layout as it is.
    fn damaged(input: &[u8], random: &mut fastrand::Rng) -> Vec<u8> {
        let mut pieces: Vec<_> =
            input.chunk_by(|a, b| a.is_ascii_graphic() && b.is_ascii_graphic()).collect();
        let (at, other) = (random.usize(..pieces.len()), pieces[random.usize(..pieces.len())]);
        let mut changed = pieces[at].to_vec();
        let (place, byte) = (random.usize(..changed.len()), random.choice(*b"0129-. \naS#").unwrap());
        match random.u8(..6) {
            0 => changed.insert(place, byte),
            1 => changed[place] = byte,
            2 => _ = changed.remove(place),
            _ => changed = other.to_vec(),
        }
        pieces[at] = &changed;
        pieces.concat()
    }

    #[test]
    fn the_exported_validator_agrees_with_the_judge() {
        let (mut cases, mut random) = (Vec::new(), fastrand::Rng::with_seed(1));
        for text in include_str!("../../tests/fixtures/specs-1.txt").split("---\n") {
            let spec = Spec::parse(Path::new(FILE), text.into()).unwrap();
            let mut inputs = Vec::new();
            for seed in 0..12 {
                let valid = spec
                    .generate(Order { seed, size: Some(2 + seed), shape: Shape::GENTLE }, &[])
                    .unwrap()
                    .input;
                inputs.extend((0..25).map(|_| damaged(&valid, &mut random)));
                inputs.push(valid);
            }
            cases.push((spec, inputs));
        }

        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("validate.py"), VALIDATOR).unwrap();
        std::fs::write(folder.path().join("cases.json"), serde_json::to_vec(&cases).unwrap()).unwrap();
        let Ok(output) = Command::new("python3").args(["-c", DRIVER]).current_dir(&folder).output() else {
            return assert!(std::env::var_os("JUDGE_TEST_ALL").is_none(), "python3 is missing");
        };
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        let mut verdicts = output.stdout.split(|&byte| byte == b'\n').map(|line| line.starts_with(b"1"));
        for (spec, input) in
            cases.iter().flat_map(|(spec, inputs)| inputs.iter().map(move |input| (spec, input)))
        {
            let own = spec.validate(input, &["small"]);
            assert_eq!(
                verdicts.next(),
                Some(own.is_ok()),
                "{}{}{own:?}",
                spec.text,
                String::from_utf8_lossy(input)
            );
        }
    }
}
