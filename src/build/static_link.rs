//! Linking statically, where that changes nothing. Such a program starts in half the time.
//!
//! The C library's shared form keeps its inner calls to itself. Its static form hands them to any
//! symbol of the same name, so a program with its own `strlen` or `time` breaks `printf`. For C and C++,
//! the linker's table of cross references shows whether that has happened. Rust's linker leaves such
//! symbols out of its table, but there the source has to ask for them in so many words.

use std::path::Path;

use super::family::CompilerFamily;
use super::inputs::prerequisites;
use crate::files;

const RUST_SIGNS: [&str; 4] = ["no_mangle", "export_name", "global_asm", "crt-static"];
const TABLE_HEADING: &str = "Cross Reference Table";
const C_LIBRARIES: [&str; 4] = ["/libc.a(", "/libm.a(", "/libm-", "/libpthread.a("];
/// How the names start of functions that load shared libraries. Before glibc 2.34, threads need one too.
const NEED_SHARED_LIBRARIES: [&str; 9] =
    ["dlopen", "dlsym", "dladdr", "dl_iterate", "iconv", "getpw", "getgr", "backtrace", "pthread_create"];

pub fn flags(family: CompilerFamily) -> &'static [&'static str] {
    match family {
        CompilerFamily::Rustc => &["-Ctarget-feature=+crt-static", "-Crelocation-model=static"],
        CompilerFamily::Gcc => &["-static", "-Wl,--cref,--no-demangle"],
        CompilerFamily::Other => &[],
    }
}

/// A library's symbols would take longer to write than its code.
pub fn strip_flag(family: CompilerFamily) -> &'static str {
    if family == CompilerFamily::Rustc { "-Cstrip=symbols" } else { "-s" }
}

/// Whether the system cannot link any program statically, as opposed to this one.
pub fn is_unavailable(printed: &str) -> bool {
    ["cannot find -l", "unable to find library -l"].iter().any(|sign| printed.contains(sign))
}

/// Whether the program just linked in `folder` does what its dynamic form would.
pub fn is_faithful(family: CompilerFamily, folder: &Path, stdout: &str) -> bool {
    if family != CompilerFamily::Rustc {
        return has_no_clash(stdout);
    }

    let rules = std::fs::read_to_string(folder.join("main.d")).unwrap_or_default();
    for path in prerequisites(&rules) {
        let text = files::read_text(&path).unwrap_or_default();
        let declares =
            |name: &&str| text.contains(&format!("fn {name}")) || text.contains(&format!("libc::{name}"));
        if RUST_SIGNS.iter().any(|sign| text.contains(sign)) || NEED_SHARED_LIBRARIES.iter().any(declares) {
            return false;
        }
    }
    true
}

pub fn before_table(printed: &str) -> &str {
    printed.rsplit_once(TABLE_HEADING).map_or(printed, |(before, _)| before)
}

/// The table has a line for each symbol with the file that defines it, and below it, indented, a line
/// for each file that uses it.
fn has_no_clash(report: &str) -> bool {
    let Some((_, table)) = report.rsplit_once(TABLE_HEADING) else { return false };
    let mut is_own = false;
    let mut needs_shared = false;
    for line in table.lines() {
        let Some((symbol, file)) = line.split_once(' ') else { continue };
        if !symbol.is_empty() {
            is_own = is_own_object(file);
            needs_shared = NEED_SHARED_LIBRARIES.iter().any(|start| symbol.starts_with(start));
        } else if (is_own && C_LIBRARIES.iter().any(|library| file.contains(library)))
            || (needs_shared && is_own_object(file))
        {
            return false;
        }
    }
    true
}

/// Neither a member of a library nor the system's start-up code.
fn is_own_object(file: &str) -> bool {
    let name = files::name(Path::new(file.trim()));
    name.ends_with(".o") && !name.starts_with("crt")
}
