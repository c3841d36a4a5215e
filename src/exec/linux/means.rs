//! Which parts of the sandbox this kernel has. Each is used without the others if need be.

use std::io;
use std::sync::LazyLock;

use super::landlock;
use super::seccomp::{self, Filter};
use crate::exec::isolation::{Isolation, Missing};

struct Trial {
    filter: Filter,
    /// Why no better filter can be had.
    error: Option<io::Error>,
}

static TRIAL: LazyLock<Trial> = LazyLock::new(|| {
    if seccomp::listener_is_free() {
        return Trial { filter: Filter::Supervised, error: None };
    }
    // A filter binds only the thread that installs it.
    let thread = std::thread::Builder::new().spawn(try_filters);
    // If that cannot be learnt, a launcher tries the whole filter, and fails rather than do without.
    thread
        .ok()
        .and_then(|thread| thread.join().ok())
        .unwrap_or(Trial { filter: Filter::Supervised, error: None })
});

fn try_filters() -> Trial {
    let Err(no_listener) = seccomp::try_out(Filter::Supervised) else {
        return Trial { filter: Filter::Supervised, error: None };
    };
    match seccomp::try_out(Filter::Fixed) {
        Ok(()) => Trial { filter: Filter::Fixed, error: Some(no_listener) },
        Err(no_filter) => Trial { filter: Filter::Absent, error: Some(no_filter) },
    }
}

/// The best filter that can be installed here.
pub fn filter() -> Filter {
    TRIAL.filter
}

pub fn isolation() -> Isolation {
    let mut isolation = Isolation::default();
    match landlock::version() {
        Ok(version) => isolation.means.push(format!("Landlock version {version}")),
        Err(error) => isolation.missing.push(missing_landlock(&error)),
    }

    if TRIAL.filter != Filter::Absent {
        isolation.means.push("seccomp".into());
    }
    match &TRIAL.error {
        Some(error) if TRIAL.filter == Filter::Fixed => isolation.missing.push(missing_listener(error)),
        Some(error) => isolation.missing.push(Missing {
            cause: format!("no seccomp filter can be installed here ({error})"),
            effect: "programs can start processes, use the network, disturb your other processes and change \
                     the modes of your files",
            remedy: "use a kernel and a container that allow seccomp filters",
            is_hole: true,
        }),
        None => {}
    }
    isolation
}

fn missing_landlock(error: &io::Error) -> Missing {
    let (cause, remedy) = match error.raw_os_error() {
        Some(libc::EOPNOTSUPP) => {
            ("Landlock is turned off in this kernel".into(), "add `landlock` to the `lsm=` boot parameter")
        }
        Some(libc::ENOSYS) => (
            "this kernel lacks Landlock, or a container hides it".into(),
            "use Linux 5.13 or later, built with CONFIG_SECURITY_LANDLOCK",
        ),
        _ => (format!("Landlock is forbidden here ({error})"), "let the container make the landlock_* calls"),
    };
    let effect = "programs can read and change your files, the tests among them";
    Missing { cause, effect, remedy, is_hole: true }
}

fn missing_listener(error: &io::Error) -> Missing {
    let cause = if error.raw_os_error() == Some(libc::EBUSY) {
        "another program holds the only seccomp listener".into()
    } else {
        format!("there is no seccomp listener to be had ({error})")
    };
    let is_hole = !landlock::confines_signals();
    let effect = if is_hole {
        "compilers, checkers and others that may start processes can signal yours, and tmpfile() and \
         named semaphores fail"
    } else {
        "tmpfile() and named semaphores fail"
    };
    let remedy = "in WSL, set `networkingMode=nat` in .wslconfig; elsewhere, run outside the container";
    Missing { cause, effect, remedy, is_hole }
}
