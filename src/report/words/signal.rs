//! Signals in plain words.

/// The signal's name and what it usually means for a solution.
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
