//! Bundles C and C++: each of the user's own headers takes the place of its `#include`. Nothing moves, so pragmas and
//! macros keep their order.

mod conditions;

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use super::{Bundle, Nesting, Pruning, Style, place, read_source, read_unchanged};
use crate::files::{self, shown};
use crate::syntax::Import;
use crate::syntax::c::{Directive, Line, file_named, first_word, lines};
use crate::text::visible;
use conditions::Conditions;

/// People keep a copy of it where their compiler has none. Every site has its own.
const SITES_HEADER: &str = "bits/stdc++.h";
const HAS_INCLUDE: &str = "__has_include";

pub struct Surroundings {
    /// The user's own headers are looked for in these folders, in order.
    pub include_paths: Vec<PathBuf>,
    /// The site defines these macros.
    pub macros: Vec<String>,
}

pub fn bundle(source: &Path, surroundings: &Surroundings, style: Style) -> Result<Bundle> {
    // Which headers need a guard in place of `#pragma once` is known only at the end.
    let first = Inliner::run(source, surroundings, style, Vec::new())?;
    let mut repeated: Vec<_> = first.copies.keys().cloned().collect();
    repeated.retain(|header| first.includes_itself || first.copies[header].len() > 1);
    repeated.sort();
    let mut last = if first.includes_itself && style.pruning != Pruning::Nothing {
        // The second time through, it takes other branches.
        return bundle(source, surroundings, Style { pruning: Pruning::Nothing, ..style });
    } else if repeated.is_empty() {
        first
    } else {
        Inliner::run(source, surroundings, style, repeated)?
    };
    if !last.bundle.is_changed {
        last.bundle.text = read_unchanged(source)?;
    }

    for header in last.left_out.difference(&last.bundle.files) {
        let note =
            format!("{} is left out: the site does not take the branch that includes it", shown(header));
        last.bundle.notes.push(note);
    }
    Ok(last.bundle)
}

struct Inliner<'a> {
    surroundings: &'a Surroundings,
    style: Style,
    /// These are the headers that are in the bundle more than once.
    repeated: Vec<PathBuf>,
    bundle: Bundle,
    nesting: Nesting,
    conditions: Conditions,
    /// This lists for each header the branches in which it has been inlined.
    copies: HashMap<PathBuf, Vec<Vec<usize>>>,
    /// These headers count only once. Each has its guard, or None for `#pragma once`.
    once: HashMap<PathBuf, Option<String>>,
    left_out: BTreeSet<PathBuf>,
    /// The source includes itself, which is a trick to put `main` above the template.
    includes_itself: bool,
}

impl<'a> Inliner<'a> {
    fn run(
        source: &Path,
        surroundings: &'a Surroundings,
        style: Style,
        repeated: Vec<PathBuf>,
    ) -> Result<Self> {
        let mut inliner = Self {
            surroundings,
            style,
            repeated,
            bundle: Bundle::default(),
            nesting: Nesting::default(),
            conditions: Conditions::new(&surroundings.macros),
            copies: HashMap::new(),
            once: HashMap::new(),
            left_out: BTreeSet::new(),
            includes_itself: false,
        };
        inliner.copy_file(source)?;
        Ok(inliner)
    }

    fn write(&mut self, text: impl AsRef<[u8]>) {
        self.bundle.text.extend_from_slice(text.as_ref());
    }

    fn copy_file(&mut self, path: &Path) -> Result<()> {
        let (real, text) = (files::real(path)?, read_source(path)?);
        let is_header = !self.nesting.open.is_empty();
        self.nesting.enter(&real, text.len())?;
        let lines = lines(&text);

        let guard = guard_of(&lines);
        let pragma = pragma_once_of(&lines, usize::from(guard.is_some())).filter(|_| is_header);
        if pragma.is_some() {
            self.once.insert(real.clone(), None);
        } else if let Some((_, name)) = &guard {
            self.once.insert(real.clone(), Some(name.clone()));
        }
        let added_guard = pragma.and(self.repeated.iter().position(|header| *header == real));
        if let Some(number) = added_guard {
            self.write(format!("#ifndef JUDGE_ONCE_{number}\n#define JUDGE_ONCE_{number}\n"));
        }

        for (index, line) in lines.iter().enumerate() {
            let file = File { path, text: &text, is_compact: is_header && self.style.compact };
            match (line.directive(), &guard) {
                _ if Some(index) == pragma => self.copy_comments(&file, line),
                (_, Some((first, name))) if index == *first => {
                    self.conditions.open_guard(name);
                    self.copy_line(&file, line);
                }
                (Some(directive), _) => self.copy_directive(&file, line, &directive)?,
                (None, _) => self.copy_line(&file, line),
            }
        }

        // A last backslash would join the next file's line to this one's.
        if is_header && text.ends_with(b"\\\n") {
            self.write("\n");
        }
        if added_guard.is_some() {
            self.write("#endif\n");
        }
        self.nesting.leave();
        Ok(())
    }

    fn copy_line(&mut self, file: &File, line: &Line) {
        if !file.is_compact {
            self.write(&file.text[line.span.clone()]);
        } else if !line.is_blank() {
            self.write(line.code.trim_ascii_start());
            self.write("\n");
        }
    }

    /// Copies the comments of a line that is otherwise dropped.
    fn copy_comments(&mut self, file: &File, line: &Line) {
        for comment in line.comments.iter().filter(|_| !file.is_compact) {
            self.write(&file.text[comment.clone()]);
            self.write("\n");
        }
    }

    fn copy_directive(&mut self, file: &File, line: &Line, directive: &Directive) -> Result<()> {
        let surroundings = self.surroundings;
        let find = |operand: &str| surroundings.find(operand, file.path);
        let leaves_out = self.style.pruning != Pruning::Nothing;
        self.conditions.follow(directive, |operand| leaves_out && find(operand).is_some());

        let is_dead = leaves_out && self.conditions.seems_dead();
        match directive.name.as_str() {
            _ if directive.reads_file() => match find(&directive.rest) {
                Some(header) if is_dead => {
                    self.left_out.insert(files::real(&header)?);
                }
                Some(header) if directive.name == "include" => return self.inline(file, line, &header),
                _ if is_dead => {}
                Some(_) => self.suspect(file, line, directive, "only `#include` is inlined"),
                None if directive.rest.starts_with(['"', '<']) => {}
                None if directive.rest == "__FILE__" && self.nesting.open.len() == 1 => {
                    self.includes_itself = true
                }
                None => self.suspect(file, line, directive, "write the header's name, and not a macro"),
            },
            "if" | "elif" if !leaves_out => {
                if let Some(condition) =
                    with_own_headers_found(&directive.rest, |operand| find(operand).is_some())
                {
                    self.write(format!("#{} {condition}\n", directive.name));
                    self.bundle.is_changed = true;
                    return Ok(());
                }
            }
            _ => {}
        }
        self.copy_line(file, line);
        Ok(())
    }

    fn suspect(&mut self, file: &File, line: &Line, directive: &Directive, advice: &str) {
        let place = place(file.path, file.text, line.span.start);
        let Directive { name, rest } = directive;
        self.bundle.suspicions.push(format!("{place}: `#{name} {rest}` is not inlined; {advice}"));
    }

    fn inline(&mut self, file: &File, line: &Line, header: &Path) -> Result<()> {
        let real = files::real(header)?;
        self.bundle.is_changed = true;
        self.copy_comments(file, line);
        if self.nesting.open.first() == Some(&real) && self.nesting.open.len() == 1 {
            self.includes_itself = true;
            self.write("#include __FILE__\n");
            return Ok(());
        }

        let counts_once = match self.once.get(&real) {
            Some(Some(guard)) => !self.conditions.undefined.contains(guard),
            Some(None) => true,
            None => false,
        };
        let here = self.conditions.path();
        let copies = self.copies.entry(real.clone()).or_default();
        if counts_once
            && (self.nesting.open.contains(&real) || copies.iter().any(|copy| here.starts_with(copy)))
        {
            return Ok(());
        }
        copies.push(here);

        if let Some(cause) = self.nesting.circle_through(&real) {
            let place = place(file.path, file.text, line.span.start);
            bail!("{place}: {cause}; start {} with `#pragma once`", shown(&real));
        }
        self.bundle.files.insert(real);
        let name = visible(files::name(header)).replace('\\', "/");
        if !self.style.compact {
            self.write(format!("// begin {name}\n"));
        }
        self.copy_file(header)?;
        if !self.style.compact {
            self.write(format!("// end {name}\n"));
        }
        Ok(())
    }
}

struct File<'a> {
    path: &'a Path,
    text: &'a [u8],
    is_compact: bool,
}

impl Surroundings {
    /// Returns the user's own header that `"name"` or `<name>` means in the file `from`.
    fn find(&self, operand: &str, from: &Path) -> Option<PathBuf> {
        let (name, beside) = match file_named(operand) {
            Import::File(name) => (name, Some(files::parent(from))),
            Import::SystemHeader(name) => (name, None),
            _ => return None,
        };
        if name == SITES_HEADER {
            return None;
        }
        let folders = beside.into_iter().chain(self.include_paths.iter().map(PathBuf::as_path));
        folders.map(|folder| folder.join(&name)).find(|path| path.is_file())
    }
}

/// Puts `1` for each `__has_include` of an own header, and returns None if the condition has none.
fn with_own_headers_found(condition: &str, is_own: impl Fn(&str) -> bool) -> Option<String> {
    let mut pieces = condition.split(HAS_INCLUDE);
    let mut answered = pieces.next()?.to_owned();
    for piece in pieces {
        match piece.trim_start().strip_prefix('(').and_then(|inner| inner.split_once(')')) {
            Some((operand, rest)) if is_own(operand.trim()) => answered += &format!("1{rest}"),
            _ => answered += &format!("{HAS_INCLUDE}{piece}"),
        }
    }
    (answered != condition).then_some(answered)
}

/// Returns how a directive changes the number of open conditions.
fn depth_change(directive: &Directive) -> isize {
    match directive.name.as_str() {
        "if" | "ifdef" | "ifndef" => 1,
        "endif" => -1,
        _ => 0,
    }
}

fn is_pragma_once(directive: &Directive) -> bool {
    directive.name == "pragma" && directive.rest == "once"
}

/// Returns the line of a `#pragma once` that lies within no more than this many conditions.
fn pragma_once_of(lines: &[Line], deepest: usize) -> Option<usize> {
    let mut depth = 0;
    for (index, line) in lines.iter().enumerate() {
        let Some(directive) = line.directive() else { continue };
        depth += depth_change(&directive);
        if is_pragma_once(&directive) && depth <= deepest as isize {
            return Some(index);
        }
    }
    None
}

/// Returns the line and the name of an `#ifndef` that encloses the whole file, and defines that name at once.
fn guard_of(lines: &[Line]) -> Option<(usize, String)> {
    let filled = lines.iter().enumerate().filter(|(_, line)| !line.is_blank());
    let mut directives = filled
        .map(|(index, line)| (index, line.directive()))
        .filter(|(_, directive)| !directive.as_ref().is_some_and(is_pragma_once));

    let (first, opening) = directives.next()?;
    let opening = opening?;
    let condition = opening.rest.replace([' ', '(', ')'], "");
    let name = match opening.name.as_str() {
        "ifndef" => &condition,
        "if" => condition.strip_prefix("!defined")?,
        _ => return None,
    };
    directives.next()?.1.filter(|second| second.name == "define" && first_word(&second.rest) == name)?;

    let mut depth = 1;
    for (_, directive) in directives {
        let is_other_branch = directive.as_ref().is_some_and(|directive| directive.name.starts_with("el"));
        if depth == 0 || (depth == 1 && is_other_branch) {
            return None;
        }
        depth += directive.as_ref().map_or(0, depth_change);
    }
    Some((first, name.into()))
}
