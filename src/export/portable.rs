//! A program as files and shell commands that build and run it on another machine.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::package::{Package, is_plain_name, plain_name};
use crate::build::own_files::OwnFiles;
use crate::build::{Profile, Program};
use crate::bundle::read_unchanged;
use crate::config::language::{LanguageKind, expand};
use crate::engine::Prepared;
use crate::engine::data::Data;
use crate::files::{self, shown};
use crate::model::task::Role;
use crate::model::{Form, Source};
use crate::text::shell_word;

/// What a wrapped program's runtime is told that it may use, in MiB.
const MEMORY_MB: u64 = 2048;

/// The files that the package has beside a program's own.
const SCRIPTS: [&str; 4] = ["build", "run", "runjury", "adapter.sh"];

/// Lines of `sh`, in which `$here` is the folder of the two scripts.
#[derive(Default)]
pub struct Portable {
    pub build: String,
    /// Arguments may follow this command.
    pub run: String,
    pub is_built_on_testlib: bool,
    /// On stderr, these tell a crash from a rejection.
    pub crash_signs: Vec<String>,
}

/// Reads one of a program's files. Other systems' compilers take neither UTF-16 nor, in Java, a byte order mark.
pub fn content(path: &Path, program: &Program) -> Result<Data> {
    if program.language.has_extension(path) { Ok(read_unchanged(path)?.into()) } else { Data::raw(path) }
}

/// The folder of a package that holds some of the problem's own programs, with the two scripts that serve them.
pub struct ScriptedFolder<'a> {
    pub prepared: &'a Prepared<'a>,
    pub package: &'a mut Package,
    pub path: String,
}

impl ScriptedFolder<'_> {
    /// Puts one of the problem's own programs into the folder, unless it is refused.
    pub fn add_program(&mut self, role: Role, source: &Source) -> Result<Option<Portable>> {
        let refusal = match self.prepared.session().build(source, Profile::Fast) {
            Ok(_) if matches!(source.form, Form::Cargo { .. }) => {
                format!("the {role} {} is a Cargo package; make it one file", shown(&source.path))
            }
            Ok(program) => return self.add_built(role, source, &program).map(Some),
            Err(error) => format!("{:#}", error.of_tool(&role.to_string(), source)),
        };
        self.package.refuse(refusal);
        Ok(None)
    }

    /// Writes the scripts `build` and `run`, in which `$here` is this folder.
    pub fn add_scripts(&mut self, build: &[String], run: &[String]) {
        const START: &str = "#!/bin/sh\nhere=$(cd \"$(dirname \"$0\")\" && pwd)";
        self.package.add(format!("{}/build", self.path), format!("{START}\nset -e\n{}\n", build.join("\n")));
        self.package.add(format!("{}/run", self.path), format!("{START}\n{}\n", run.join("\n")));
    }

    fn add_built(&mut self, role: Role, source: &Source, program: &Program) -> Result<Portable> {
        let files = OwnFiles::of(source, program)?;
        self.package.count_as_taken(files.all.values());

        // DOMjudge stores a validator's files by their base names, and BAPCtools takes no subfolders. So they lie
        // side by side, and `build` puts them back below `home` if the program needs other paths.
        let can_stay = |name: &String| is_plain_name(name) && !SCRIPTS.contains(&name.as_str());
        let is_flat = source.form == Form::File && files.all.keys().all(can_stay);
        let home = if is_flat { String::new() } else { format!("{role}.files") };
        let mut setup = Vec::new();
        for (number, (name, path)) in (1..).zip(&files.all) {
            let mut stored = name.clone();
            if !is_flat {
                stored = format!("{role}-{number}-{}", plain_name(files::name(Path::new(name))));
                let target = format!("{home}/{name}");
                let parent = shell_word(target.rsplit_once('/').map_or("", |(parent, _)| parent));
                setup.push(format!("mkdir -p \"$here\"/{parent}"));
                setup.push(format!("cp \"$here\"/{stored} \"$here\"/{}", shell_word(&target)));
            }
            self.package.add_data(format!("{}/{stored}", self.path), content(path, program)?);
        }
        if source.form == Form::Scripted {
            setup.push(format!("chmod -R +x \"$here\"/{home}"));
            setup
                .extend(files.all.contains_key("build").then(|| format!("(cd \"$here\"/{home} && ./build)")));
            let run = format!("\"$here\"/{home}/run");
            return Ok(Portable { build: setup.join("\n"), run, ..Portable::default() });
        }
        let filled = |word: &str| filled(word, role, &home, &files.main, program);

        let language = &program.language;
        let words = |command: &[String], sources: &[&String]| {
            let words = command.iter().enumerate().flat_map(|(index, word)| match word.as_str() {
                "{source}" => sources
                    .iter()
                    .map(|path| format!("\"$here\"{}", shell_word(&inside(&home, path))))
                    .collect(),
                _ if index == 0 && !word.starts_with('{') => {
                    vec![shell_word(word.split('|').next().unwrap_or(word))]
                }
                _ => vec![filled(word)],
            });
            let variables = language.env.iter().map(|(key, value)| format!("{key}={}", filled(value)));
            variables.chain(words).collect::<Vec<_>>().join(" ")
        };

        let is_compiled = |(path, real): &(&String, &PathBuf)| {
            let is_beside =
                source.form == Form::Folder && language.whole_program && language.has_extension(real);
            **path == files.main || is_beside || source.companions.contains(real)
        };
        let compiled: Vec<_> = files.all.iter().filter(is_compiled).map(|(path, _)| path).collect();
        let mut command = language.compile.clone();
        let at = language.flags_at.unwrap_or(command.len());
        command.splice(
            at..at,
            flags(source, program, &files, &self.prepared.session().settings().include_paths),
        );
        setup.push(if language.compile.is_empty() { ":".into() } else { words(&command, &compiled) });
        Ok(Portable {
            build: setup.join("\n"),
            run: words(&language.run, &[&files.main]),
            is_built_on_testlib: program.is_built_on_testlib(),
            crash_signs: language.crashed.iter().map(|sign| sign.trim().to_owned()).collect(),
        })
    }
}

fn flags(source: &Source, program: &Program, files: &OwnFiles, include_paths: &[PathBuf]) -> Vec<String> {
    let language = &program.language;
    let mut flags = [&language.flags[..], &source.flags].concat();
    if language.kind == LanguageKind::Rust {
        flags.push("--crate-name=main".into());
    }
    if language.kind.is_c_or_cpp() {
        flags.splice(0..0, language.standard.iter().map(|standard| format!("-std={}", standard.0)));
        let is_used = |folder: &&PathBuf| files.all.values().any(|path| path.starts_with(folder));
        let folders = source.include_dirs.iter().chain(include_paths).filter(is_used);
        flags.extend(
            folders.filter_map(|folder| Some(format!("-I{{dir}}/{}", files::relative(folder, &files.top)?))),
        );
    }
    flags
}

/// What follows the folder of the scripts in the path of a program's file.
fn inside(home: &str, path: &str) -> String {
    [home, path].iter().filter(|part| !part.is_empty()).flat_map(|part| ["/", part]).collect()
}

/// Fills in one word of a language's command, and quotes it for the shell.
fn filled(word: &str, role: Role, home: &str, main: &str, program: &Program) -> String {
    // No word holds this, so it can stand for the folder until the rest is quoted.
    const HERE: &str = "\0";
    let inside = |path: &str| format!("{HERE}{}", inside(home, path));
    let text = expand(word, |placeholder| {
        Some(match placeholder {
            "source" => inside(main),
            "source_dir" => inside(main.rsplit_once('/').map_or("", |(folder, _)| folder)),
            "binary" => inside(&format!("{role}.bin")),
            "dir" => inside(""),
            "cache" => inside("cache"),
            "main_class" => program.main_class().into(),
            "memory_mb" | "heap_mb" => MEMORY_MB.to_string(),
            "young_mb" => (MEMORY_MB / 32).to_string(),
            "stack_kb" => (MEMORY_MB / 32 * 1024).to_string(),
            _ => return None,
        })
    });
    let quote = |part: &str| if part.is_empty() { String::new() } else { shell_word(part) };
    text.split(HERE).map(quote).collect::<Vec<_>>().join("\"$here\"")
}
