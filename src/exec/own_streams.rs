//! The standard streams of a copy of the judge that serves as another program's partner.

use std::ffi::OsStr;
use std::fs::File;
use std::io;

/// Stdin, stdout and stderr, unbuffered. Dropping one closes it, which the standard library never does.
/// For a process that then uses its streams in no other way, and calls this once.
pub fn own_streams() -> (File, File, File) {
    (take(io::stdin()), take(io::stdout()), take(io::stderr()))
}

/// Names for stdin and stdout, by which a process further down gets them from [`handed_down`], whatever
/// streams the processes between are given.
#[cfg(unix)]
pub fn hand_down() -> io::Result<[String; 2]> {
    // SAFETY: it takes and gives plain numbers. Unlike the standard library's copies, these survive `exec`.
    let copies = [libc::STDIN_FILENO, libc::STDOUT_FILENO].map(|stream| unsafe { libc::dup(stream) });
    if copies.contains(&-1) {
        Err(io::Error::last_os_error())
    } else {
        Ok(copies.map(|copy| copy.to_string()))
    }
}

/// A handle that was inherited is inherited further, under the same number.
#[cfg(windows)]
pub fn hand_down() -> io::Result<[String; 2]> {
    use std::os::windows::io::AsRawHandle;
    Ok([io::stdin().as_raw_handle(), io::stdout().as_raw_handle()]
        .map(|handle| (handle as usize).to_string()))
}

pub fn handed_down(name: &OsStr) -> io::Result<File> {
    let number: usize = name.to_string_lossy().parse().map_err(io::Error::other)?;
    // SAFETY: the judge that named it left it open, and nothing else in this process uses or closes it.
    unsafe {
        #[cfg(unix)]
        return Ok(std::os::fd::FromRawFd::from_raw_fd(number as i32));
        #[cfg(windows)]
        return Ok(std::os::windows::io::FromRawHandle::from_raw_handle(number as _));
    }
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
