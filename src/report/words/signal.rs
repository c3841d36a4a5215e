//! Signals, and the exit codes that Windows has in their place, in plain words.

/// Gives the signal's name, and what it usually means for a solution.
pub fn describe_signal(signal: i32) -> String {
    #[cfg(unix)]
    let known = [
        (libc::SIGSEGV, "SIGSEGV", "segmentation fault: a bad index or pointer, or a stack overflow"),
        (libc::SIGABRT, "SIGABRT", "aborted: a failed assertion or an uncaught exception"),
        (libc::SIGFPE, "SIGFPE", "arithmetic error: usually a division or remainder by zero"),
        (libc::SIGBUS, "SIGBUS", "bus error: a bad memory access"),
        (libc::SIGILL, "SIGILL", "illegal instruction: a missing return, or code for another processor"),
        (libc::SIGTRAP, "SIGTRAP", "trap: the program reached code that should be unreachable"),
        (libc::SIGKILL, "SIGKILL", "killed, by itself or from outside the judge"),
        (libc::SIGTERM, "SIGTERM", "terminated, by itself or from outside the judge"),
        (libc::SIGPIPE, "SIGPIPE", "broken pipe: it wrote where nobody reads"),
        (libc::SIGALRM, "SIGALRM", "its own alarm went off"),
        (libc::SIGSYS, "SIGSYS", "a forbidden system call"),
        (libc::SIGXFSZ, "SIGXFSZ", "it wrote too large a file"),
    ];
    #[cfg(not(unix))]
    let known: [(i32, &str, &str); 0] = [];
    match known.iter().find(|(number, ..)| *number == signal) {
        Some((_, name, meaning)) => format!("signal {signal}, {name} ({meaning})"),
        None => format!("signal {signal}"),
    }
}

pub fn describe_status(code: u32) -> Option<&'static str> {
    Some(match code {
        0xC000_0005 => "access violation: a bad index or pointer",
        0xC000_001D => "illegal instruction: a missing return, or code for another processor",
        0xC000_0094 => "a division or remainder by zero",
        0xC000_0095 => "integer overflow in a division",
        0xC000_00FD => "stack overflow: recursion too deep, or endless",
        0xC000_0135 => "a DLL was not found; is the compiler's folder on the PATH?",
        0xC000_0139 => "a DLL is of another version; put the compiler's folder first on the PATH",
        0xC000_0374 => "heap corruption: a write out of bounds, or a double free",
        0xC000_0409 => "aborted: a failed assertion, an uncaught exception, or an overrun buffer",
        _ => return None,
    })
}
