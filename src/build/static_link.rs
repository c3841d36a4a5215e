//! Links statically where that changes nothing, since such a program starts in half the time.
//!
//! The C library's shared form keeps its inner calls to itself. Its static form hands them to any
//! symbol of the same name, so a program with its own `strlen` or `time` breaks `printf`. For C and C++,
//! the linker's table of cross references shows whether that has happened. Rust's linker leaves such
//! symbols out of its table, but there the source has to ask for them in so many words.

use std::path::Path;

use super::family::CompilerFamily;
use super::reuse::inputs::prerequisites;
use crate::files;

const RUST_SIGNS: [&str; 4] = ["no_mangle", "export_name", "global_asm", "crt-static"];
const TABLE_HEADING: &str = "Cross Reference Table";
const C_LIBRARIES: [&str; 4] = ["/libc.a(", "/libm.a(", "/libm-", "/libpthread.a("];
/// A function whose name starts with one of these loads a shared library. Before glibc 2.34, threads need one too: C++
/// refers to them weakly, and a static link leaves such references null.
const NEED_SHARED_LIBRARIES: [&str; 9] =
    ["dlopen", "dlsym", "dladdr", "dl_iterate", "iconv", "getpw", "getgr", "backtrace", "pthread_"];
/// A library such as libstdc++ may call it on the program's behalf.
const STARTS_THREAD: &str = "pthread_create";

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

/// Returns an option that changes nothing in the program, and speeds up the linker that this compiler usually has.
///
/// A static link reads thousands of small objects. For so little work on each, lld's threads cost more than they save.
/// GNU ld gives each object a hash table that is far too large, and a small one grows where it has to.
fn quick_option(family: CompilerFamily) -> &'static str {
    if family == CompilerFamily::Rustc { "--threads=1" } else { "--hash-size=31" }
}

pub fn quick_flag(family: CompilerFamily) -> String {
    let for_driver = if family == CompilerFamily::Rustc { "-Clink-arg=" } else { "" };
    format!("{for_driver}-Wl,{}", quick_option(family))
}

/// Whether a linker that failed has complained of [`quick_flag`]. rustc also quotes it as a part of the command.
pub fn refuses_quick_flag(family: CompilerFamily, printed: &str) -> bool {
    printed.match_indices(quick_option(family)).any(|(at, _)| !printed[..at].ends_with("-Wl,"))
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
/// for each file that uses it. If no file defines it, the first user is on the symbol's line.
fn has_no_clash(report: &str) -> bool {
    let Some((_, table)) = report.rsplit_once(TABLE_HEADING) else { return false };
    let mut symbol = "";
    let mut is_own = false;
    for line in table.lines() {
        let Some((name, file)) = line.split_once(' ') else { continue };
        if !name.is_empty() {
            (symbol, is_own) = (name, is_own_object(file));
        }
        let is_faithful = if C_LIBRARIES.iter().any(|library| file.contains(library)) {
            !is_own
        } else if is_own_object(file) {
            !NEED_SHARED_LIBRARIES.iter().any(|start| symbol.starts_with(start))
        } else {
            symbol != STARTS_THREAD
        };
        if !is_faithful {
            return false;
        }
    }
    true
}

/// Whether a file is neither a member of a library nor the system's start-up code.
fn is_own_object(file: &str) -> bool {
    let name = files::name(Path::new(file.trim()));
    name.ends_with(".o") && !name.starts_with("crt")
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each row is a symbol, and then its files in the linker's order.
    fn table(rows: &[(&str, &[&str])]) -> String {
        let lines = rows.iter().map(|(symbol, files)| format!("{symbol}   {}\n", files.join("\n     ")));
        format!("{TABLE_HEADING}\n\nSymbol   File\n{}", String::from_iter(lines))
    }

    #[test]
    fn a_refusal_is_told_from_a_quoted_command() {
        let command = "error: linking with `cc` failed\n  = note: \"cc\" \"-static\" \"-Wl,--threads=1\"\n";
        let refuses = |cause: &str| refuses_quick_flag(CompilerFamily::Rustc, &format!("{command}{cause}"));
        assert!(refuses("/usr/bin/ld: unrecognized option '--threads=1'"));
        assert!(refuses("/usr/bin/ld.gold: --threads=1: unexpected argument"));
        assert!(!refuses("rust-lld: error: undefined symbol: solve"));
    }

    #[test]
    fn a_program_with_threads_is_not_linked_statically() {
        let (own, thread, locale) = ("/tmp/cc1.o", "/l/libstdc++.a(thread.o)", "/l/libstdc++.a(locale.o)");
        let once = "/l/libc.a(pthread_once.o)";
        // Every program that uses <iostream> and `shared_ptr` has these.
        assert!(has_no_clash(&table(&[
            ("__pthread_key_create", &[locale, own]),
            ("pthread_once", &[once, locale])
        ])));

        // With GCC 16, only the library's code for `std::thread` names the function.
        assert!(!has_no_clash(&table(&[("pthread_create", &[thread])])));
        assert!(!has_no_clash(&table(&[("pthread_create", &["/l/libpthread.a(pthread_create.o)", thread])])));
        // Which of the other functions are left null depends on the C library's version.
        assert!(!has_no_clash(&table(&[("pthread_once", &[once, locale, own])])));
        assert!(!has_no_clash(&table(&[("pthread_cond_timedwait", &[own])])));
    }
}
