//! Resource limits that the judge was started under, and that its programs inherit.

/// None stands for no limit.
#[derive(Default)]
struct InheritedLimits {
    hard_stack: Option<u64>,
    soft_address_space: Option<u64>,
    soft_data: Option<u64>,
}

#[cfg(unix)]
fn inherited_limits() -> InheritedLimits {
    let read = |resource| {
        let mut limit = libc::rlimit { rlim_cur: 0, rlim_max: 0 };
        // SAFETY: `limit` is a valid place for the result.
        let known = unsafe { libc::getrlimit(resource, &mut limit) } == 0;
        known.then_some(limit)
    };
    let finite = |bound: u64| (bound != libc::RLIM_INFINITY).then_some(bound);

    InheritedLimits {
        hard_stack: read(libc::RLIMIT_STACK).and_then(|limit| finite(limit.rlim_max)),
        soft_address_space: read(libc::RLIMIT_AS).and_then(|limit| finite(limit.rlim_cur)),
        soft_data: read(libc::RLIMIT_DATA).and_then(|limit| finite(limit.rlim_cur)),
    }
}

#[cfg(not(unix))]
fn inherited_limits() -> InheritedLimits {
    InheritedLimits::default()
}

/// The most stack that a program can be given, if the system sets a bound.
pub fn stack_ceiling() -> Option<u64> {
    inherited_limits().hard_stack
}

/// The most memory that a program may reserve, touched or not, if the system sets a bound.
pub fn reservation_ceiling() -> Option<u64> {
    let limits = inherited_limits();
    [limits.soft_address_space, limits.soft_data].into_iter().flatten().min()
}
