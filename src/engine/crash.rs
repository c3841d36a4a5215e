//! Reading a crash from stderr: what went wrong, and on which line of the user's source.

use std::path::Path;

use crate::build::Program;
use crate::exec::{Denial, RunOutcome, head_and_tail};
use crate::files;
use crate::model::SourceLine;
use crate::model::cause::{Crash, CrashKind, Refusal};

const PYTHON_TRACEBACK: &str = "Traceback (most recent call last):";
const UNDEFINED_BEHAVIOUR: &str = "runtime error: ";

/// Finds a panic, an exception or a sanitizer's report, with its line of source.
pub fn find(program: &Program, stderr: &[u8]) -> Option<Crash> {
    first_in(program, &String::from_utf8_lossy(stderr))
}

/// Finds all that a checked build has reported, in order. It may go on after an overflow, and so report several.
pub fn find_all(program: &Program, stderr: &[u8]) -> Vec<Crash> {
    let stderr = String::from_utf8_lossy(stderr);
    let (mut crashes, mut rest) = (Vec::new(), &*stderr);
    while let Some(line) = marked(rest, UNDEFINED_BEHAVIOUR) {
        // Such a report is one line, and then the calls, which are indented.
        let mut lines = rest[line.start..].split_inclusive('\n');
        let headline = lines.next().map_or(0, str::len);
        let end =
            line.start + headline + lines.take_while(|it| it.starts_with(' ')).map(str::len).sum::<usize>();
        crashes.extend(first_in(program, &rest[line.start..end]));
        rest = &rest[end..];
    }
    crashes.extend(first_in(program, rest));
    crashes
}

fn first_in(program: &Program, stderr: &str) -> Option<Crash> {
    let (kind, start) = headline(stderr)?;
    let place = place(program, &stderr[start..]).map(|(path, Position { line, column })| {
        SourceLine::in_text(path, line, column, &files::read_text(path).unwrap_or_default())
    });
    Some(Crash { kind, place })
}

/// What the sandbox refused a failed program, as far as that can be known.
pub fn refusal(program: &Program, outcome: &RunOutcome) -> Option<Refusal> {
    const SIGNS: [&str; 5] =
        ["Permission denied", "permission denied", "PermissionDenied", "AccessDenied", "EACCES"];
    if let Some(denial) = outcome.denied {
        return Some(Refusal::Call(denial));
    }
    if let Some(line) = marked(&String::from_utf8_lossy(&outcome.stderr), "Error: No module named ")
        && program.cannot_read_module(line.rest.trim_matches('\''))
    {
        return Some(Refusal::Call(Denial::Import));
    }

    let is_on_stderr = |sign: &&str| memchr::memmem::find(&outcome.stderr, sign.as_bytes()).is_some();
    SIGNS.iter().any(is_on_stderr).then_some(Refusal::File)
}

/// The first line of stderr that holds some sign.
struct Marked<'a> {
    start: usize,
    /// What follows the sign on that line.
    rest: &'a str,
    next_line: &'a str,
}

fn marked<'a>(stderr: &'a str, sign: &str) -> Option<Marked<'a>> {
    let at = stderr.find(sign)?;
    let mut lines = stderr[at + sign.len()..].lines().map(str::trim);
    Some(Marked {
        start: stderr[..at].rfind('\n').map_or(0, |end| end + 1),
        rest: lines.next().unwrap_or_default(),
        next_line: lines.next().unwrap_or_default(),
    })
}

/// Returns what went wrong, and the offset from which the report names places.
fn headline(stderr: &str) -> Option<(CrashKind, usize)> {
    if let Some(line) = marked(stderr, " panicked at ") {
        return Some((CrashKind::Panic(line.next_line.into()), line.start));
    }
    if let Some(start) = stderr.rfind(PYTHON_TRACEBACK) {
        let exception = line_after_frames(&stderr[start..])?;
        return Some((CrashKind::Reported(exception.into()), start));
    }
    if let Some(line) = marked(stderr, "terminate called after throwing an instance of ") {
        let what = line.next_line.trim_start_matches("what():").trim();
        return Some((CrashKind::Uncaught { exception: line.rest.into(), what: what.into() }, line.start));
    }
    if let Some(line) = marked(stderr, ": Assertion ") {
        // The checked containers word it as `__n < this->size()`.
        let is_index = line.rest.contains("__n < this->size()") || line.rest.contains("__pos <= ");
        let kind = if is_index { CrashKind::IndexOutOfRange } else { CrashKind::Assertion(line.rest.into()) };
        return Some((kind, line.start));
    }
    if let Some(line) = marked(stderr, "ERROR: AddressSanitizer: ") {
        let name = line.rest.split_whitespace().next().unwrap_or_default();
        return Some((CrashKind::BadMemoryUse(name.into()), line.start));
    }
    if let Some(line) = marked(stderr, UNDEFINED_BEHAVIOUR) {
        return Some((CrashKind::Reported(line.rest.into()), line.start));
    }
    if let Some(line) = marked(stderr, "Exception in thread \"")
        && let Some((_thread, exception)) = line.rest.split_once("\" ")
    {
        return Some((CrashKind::Reported(exception.into()), line.start));
    }
    if let Some(line) = marked(stderr, "has overflowed its stack") {
        return Some((CrashKind::StackOverflow, line.start));
    }
    // These two are Go's.
    if let Some(line) = marked(stderr, "panic: ").or_else(|| marked(stderr, "fatal error: ")) {
        return Some((CrashKind::Reported(line.rest.into()), line.start));
    }
    javascript_error(stderr)
}

/// Returns the first line of a traceback that is not indented. Of a deep recursion, the middle has been left out.
fn line_after_frames(traceback: &str) -> Option<&str> {
    let mut lines = traceback.lines().skip(1);
    loop {
        let line = lines.find(|line| !line.is_empty() && !line.starts_with(' '))?;
        if !head_and_tail::is_gap(line) {
            return Some(line);
        }
        lines.next();
    }
}

fn javascript_error(stderr: &str) -> Option<(CrashKind, usize)> {
    if !stderr.contains("\n    at ") {
        return None;
    }
    let names_error = |line: &&str| {
        line.split(':').next().is_some_and(|name| name.ends_with("Error") && !name.contains(' '))
    };
    let error = stderr.lines().find(names_error)?;
    Some((CrashKind::Reported(error.into()), marked(stderr, error)?.start))
}

/// The innermost place in the user's own files that a report names.
fn place<'a>(program: &'a Program, report: &str) -> Option<(&'a Path, Position)> {
    let mut places = Vec::new();
    for (known_as, real) in &program.sources {
        // The JVM gives only the file's name, in parentheses.
        for name in [known_as.to_string_lossy().into_owned(), format!("({}", files::name(known_as))] {
            for (at, _) in report.match_indices(&name) {
                // Rust's own library has files with common names.
                let is_std = known_as.is_relative()
                    && !name.starts_with('(')
                    && report[..at].rsplit(' ').next().is_some_and(|before| before.contains("/library/"));
                if !is_std && let Some(position) = position(&report[at + name.len()..]) {
                    places.push((at, real.as_path(), position));
                }
            }
        }
    }
    places.sort();
    let innermost = if report.starts_with(PYTHON_TRACEBACK) { places.last() } else { places.first() };
    innermost.map(|&(_, path, position)| (path, position))
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Position {
    line: usize,
    column: Option<usize>,
}

/// The numbers that follow a file's name, as `:12`, `:12:5` or in Python's way.
fn position(after_name: &str) -> Option<Position> {
    let rest = after_name.strip_prefix(':').or(after_name.strip_prefix("\", line "))?;
    let mut numbers = rest.split(|c: char| !c.is_ascii_digit() && c != ':').next()?.split(':');
    Some(Position {
        line: numbers.next()?.parse().ok()?,
        column: numbers.next().and_then(|it| it.parse().ok()),
    })
}
