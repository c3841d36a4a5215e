//! The standard streams of a copy of the judge that serves as another program's partner.

use std::fs::File;
use std::io;

/// Stdin, stdout and stderr, unbuffered. Dropping one closes it, which the standard library never does.
/// For a process that then uses its streams in no other way, and calls this once.
pub fn own_streams() -> (File, File, File) {
    (take(io::stdin()), take(io::stdout()), take(io::stderr()))
}

#[cfg(unix)]
fn take(stream: impl std::os::fd::AsRawFd) -> File {
    // SAFETY: the runtime has made sure that it is open, and nothing else uses or closes it.
    unsafe { std::os::fd::FromRawFd::from_raw_fd(stream.as_raw_fd()) }
}

#[cfg(windows)]
fn take(stream: impl std::os::windows::io::AsRawHandle) -> File {
    // SAFETY: the judge that started this process gave it the handle, and nothing else uses or closes it.
    unsafe { std::os::windows::io::FromRawHandle::from_raw_handle(stream.as_raw_handle()) }
}
