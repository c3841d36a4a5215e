//! A program as files and shell commands that build and run it on another machine.

use std::path::PathBuf;

use anyhow::Result;

use super::package::Package;
use crate::build::{Profile, Program};
use crate::config::language::expand;
use crate::engine::Prepared;
use crate::files::{self, shown};
use crate::model::task::Role;
use crate::model::{Form, Source};
use crate::text::shell_word;
use crate::workflow::own_files::OwnFiles;

/// What a wrapped program's runtime is told that it may use, in MiB.
const MEMORY_MB: u64 = 2048;

/// Lines of `sh`, in which `$here` is the folder of the two scripts.
pub struct Portable {
    pub build: String,
    /// Arguments may follow it.
    pub run: String,
    pub is_built_on_testlib: bool,
    /// On stderr, these tell a crash from a rejection.
    pub crash_signs: Vec<String>,
}

pub fn copy_files(files: &OwnFiles, folder: &str, package: &mut Package) -> Result<()> {
    for (name, path) in &files.all {
        package.copy(format!("{folder}/{name}"), path)?;
    }
    Ok(())
}

/// Puts one of the problem's own programs right into `folder`, since BAPCtools takes no subfolders. None if
/// it is refused.
pub fn add(
    prepared: &Prepared,
    role: Role,
    source: &Source,
    folder: &str,
    package: &mut Package,
) -> Result<Option<Portable>> {
    let session = prepared.session();
    let program = match session
        .pool
        .with_worker(|worker| session.builder.build(&mut worker.tools, source, Profile::Fast))
    {
        Ok(_) if matches!(source.form, Form::Cargo { .. }) => {
            package
                .refuse(format!("the {role} {} is a Cargo package; make it one file", shown(&source.path)));
            return Ok(None);
        }
        Ok(program) => program,
        Err(error) => {
            package.refuse(format!("{:#}", error.of_tool(&role.to_string(), source)));
            return Ok(None);
        }
    };
    let files = OwnFiles::of(source, &program)?;
    copy_files(&files, folder, package)?;

    let language = &program.language;
    let words = |command: &[String], sources: &[&String]| {
        let words = command.iter().enumerate().flat_map(|(index, word)| match word.as_str() {
            "{source}" => sources.iter().map(|path| format!("\"$here\"/{}", shell_word(path))).collect(),
            _ if index == 0 && !word.starts_with('{') => {
                vec![shell_word(word.split('|').next().unwrap_or(word))]
            }
            _ => vec![filled(word, role, &files, &program)],
        });
        let variables = language
            .env
            .iter()
            .map(|(key, value)| format!("{key}={}", filled(value, role, &files, &program)));
        variables.chain(words).collect::<Vec<_>>().join(" ")
    };

    let is_compiled = |(path, real): &(&String, &PathBuf)| {
        let is_beside = source.form == Form::Folder && language.whole_program && language.has_extension(real);
        **path == files.main || is_beside || source.companions.contains(real)
    };
    let compiled: Vec<_> = files.all.iter().filter(is_compiled).map(|(path, _)| path).collect();
    let mut command = language.compile.clone();
    let at = language.flags_at.unwrap_or(command.len());
    command.splice(at..at, flags(source, &program, &files));
    Ok(Some(Portable {
        build: if language.compile.is_empty() { ":".into() } else { words(&command, &compiled) },
        run: words(&language.run, &[&files.main]),
        is_built_on_testlib: program.is_built_on_testlib(),
        crash_signs: language.crashed.iter().map(|sign| sign.trim().to_owned()).collect(),
    }))
}

fn flags(source: &Source, program: &Program, files: &OwnFiles) -> Vec<String> {
    let language = &program.language;
    let mut flags = [&language.flags[..], &source.flags].concat();
    if language.name == "rust" {
        flags.push("--crate-name=main".into());
    }
    if ["c", "cpp"].contains(&language.name.as_str()) {
        flags.splice(0..0, language.standard.iter().map(|standard| format!("-std={}", standard.0)));
        let is_used = |folder: &&PathBuf| files.all.values().any(|path| path.starts_with(folder));
        let folders = source.include_dirs.iter().filter(is_used);
        flags.extend(
            folders.filter_map(|folder| Some(format!("-I{{dir}}/{}", files::relative(folder, &files.top)?))),
        );
    }
    flags
}

/// One word of a language's command, for the shell.
fn filled(word: &str, role: Role, files: &OwnFiles, program: &Program) -> String {
    // No word holds this, so it can stand for the folder until the rest is quoted.
    const HERE: &str = "\0";
    let inside = |path: &str| format!("{HERE}/{path}").trim_end_matches('/').to_owned();
    let text = expand(word, |placeholder| {
        Some(match placeholder {
            "source" => inside(&files.main),
            "source_dir" => inside(files.main.rsplit_once('/').map_or("", |(folder, _)| folder)),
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

/// `lines` follow the one that sets `$here`.
pub fn script(lines: &[String]) -> String {
    format!("#!/bin/sh\nhere=$(cd \"$(dirname \"$0\")\" && pwd)\n{}\n", lines.join("\n"))
}
