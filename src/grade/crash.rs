//! Reading a crash from stderr: what went wrong, and on which line of the user's source.

use std::path::Path;

use crate::build::Program;
use crate::exec::RunOutcome;
use crate::files;
use crate::text::{clip, printable};

const PYTHON_TRACEBACK: &str = "Traceback (most recent call last):";

/// The cause in words, and the offset from which the report names places.
fn headline(stderr: &str) -> Option<(String, usize)> {
    let line_from = |at: usize| stderr[at..].lines().next().unwrap_or_default().trim();
    let after = |sign: &str| {
        stderr
            .find(sign)
            .map(|at| (line_from(at + sign.len()), stderr[..at].rfind('\n').map_or(0, |end| end + 1)))
    };
    let next_line = |at: usize| stderr[at..].lines().nth(1).unwrap_or_default().trim();
    if let Some((_, at)) = after(" panicked at ") {
        return Some((format!("panic: {}", next_line(at)), at));
    }
    if let Some(at) = stderr.rfind(PYTHON_TRACEBACK) {
        return Some((stderr[at..].lines().skip(1).find(|line| !line.starts_with(' '))?.into(), at));
    }
    if let Some((kind, at)) = after("terminate called after throwing an instance of ") {
        return Some((
            format!("uncaught exception {kind} {}", next_line(at).trim_start_matches("what():").trim()),
            at,
        ));
    }
    if let Some((text, at)) = after(": Assertion ") {
        // The checked containers word it as `__n < this->size()`.
        let is_index = text.contains("__n < this->size()") || text.contains("__pos <= ");
        return Some((
            if is_index { "an index is out of range".into() } else { format!("assertion {text}") },
            at,
        ));
    }
    if let Some((text, at)) = after("ERROR: AddressSanitizer: ") {
        let kind = text.split_whitespace().next().unwrap_or_default();
        let meaning = match kind {
            "SEGV" => "a bad pointer, or an index far out of range",
            "ABRT" => "aborted",
            "stack-overflow" => "recursion too deep",
            _ if kind.ends_with("flow") => "an index is out of range",
            _ if kind.contains("after") => "memory is used after its life has ended",
            _ => "a bad use of memory",
        };
        return Some((format!("{meaning} ({kind})"), at));
    }
    let exception =
        || after("Exception in thread \"").and_then(|(text, at)| Some((text.split_once("\" ")?.1, at)));
    let overflow = || after("has overflowed its stack").map(|(_, at)| ("stack overflow", at));
    let thrown = || {
        let is_error = |line: &&str| {
            line.split(':').next().is_some_and(|name| name.ends_with("Error") && !name.contains(' '))
        };
        let line = stderr.lines().find(is_error).filter(|_| stderr.contains("\n    at "))?;
        after(line).map(|(_, at)| (line, at))
    };
    let found = after("runtime error: ")
        .or_else(exception)
        .or_else(overflow)
        .or_else(|| after("panic: "))
        .or_else(|| after("fatal error: "))
        .or_else(thrown);
    found.map(|(text, at)| (text.into(), at))
}

/// The innermost place in the user's own files that a report names.
fn place<'a>(program: &'a Program, report: &str) -> Option<(&'a Path, usize)> {
    let mut places = Vec::new();
    for (known_as, real) in &program.sources {
        // The JVM gives only the file's name, in parentheses.
        for name in [known_as.to_string_lossy().into_owned(), format!("({}", files::name(known_as))] {
            for (at, _) in report.match_indices(&name) {
                let rest = &report[at + name.len()..];
                let digits = rest.strip_prefix(':').or(rest.strip_prefix("\", line ")).unwrap_or_default();
                let line =
                    digits.split(|c: char| !c.is_ascii_digit()).next().and_then(|digits| digits.parse().ok());
                let is_std = known_as.is_relative()
                    && !name.starts_with('(')
                    && report[..at].rsplit(' ').next().is_some_and(|before| before.contains("/library/"));
                places.extend(line.filter(|_| !is_std).map(|line| (at, real.as_path(), line)));
            }
        }
    }
    places.sort();
    let innermost = if report.starts_with(PYTHON_TRACEBACK) { places.last() } else { places.first() };
    innermost.map(|&(_, path, line)| (path, line))
}

/// A panic, exception or sanitizer report, with its `file:line` and that line of source.
pub fn finding(program: &Program, stderr: &str) -> Option<String> {
    let (cause, start) = headline(stderr)?;
    let cause = clip(&printable(cause.trim()), 300);
    let Some((path, number)) = place(program, &stderr[start..]) else { return Some(cause) };
    let source = files::read_text(path).unwrap_or_default();
    let line = source.lines().nth(number.saturating_sub(1)).unwrap_or_default();
    Some(format!(
        "{}:{number}: {cause}\n  {number} | {}",
        printable(files::shown(path)),
        clip(&printable(line.trim()), 160)
    ))
}

/// Says so if the sandbox refused a failed program something, as far as that can be known.
pub fn denial(outcome: &RunOutcome) -> Option<String> {
    const SIGNS: [&str; 5] =
        ["Permission denied", "permission denied", "PermissionDenied", "AccessDenied", "EACCES"];
    let refused_a_file =
        || SIGNS.iter().any(|sign| memchr::memmem::find(&outcome.stderr, sign.as_bytes()).is_some());
    let action = outcome
        .denied
        .map(|denial| denial.describe())
        .or_else(|| refused_a_file().then_some("use a file outside its scratch folder"))?;
    Some(format!("the sandbox does not let a program {action}; --sandbox off allows it"))
}

impl crate::exec::Denial {
    pub fn describe(self) -> &'static str {
        match self {
            Self::NewProcess => "start a process",
            Self::Network => "open a network connection",
            Self::OtherProcess => "signal, trace or change another process",
            Self::FileAttributes => "change a file outside its scratch folder",
            Self::System => "change the system",
        }
    }
}
