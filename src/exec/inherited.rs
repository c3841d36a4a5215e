//! RunLimits that the judge was started under, and that its programs inherit.

/// The soft and hard limits on the stack, the address space and the data segment.
#[cfg(unix)]
fn limits() -> [[Option<u64>; 2]; 3] {
    [libc::RLIMIT_STACK, libc::RLIMIT_AS, libc::RLIMIT_DATA].map(|resource| {
        let mut limit = libc::rlimit { rlim_cur: 0, rlim_max: 0 };
        // SAFETY: `limit` is a valid place for the result.
        let known = unsafe { libc::getrlimit(resource, &mut limit) } == 0;
        [limit.rlim_cur, limit.rlim_max].map(|bound| (known && bound != libc::RLIM_INFINITY).then_some(bound))
    })
}

#[cfg(not(unix))]
fn limits() -> [[Option<u64>; 2]; 3] {
    [[None; 2]; 3]
}

/// The most stack that a program can be given, if the system sets a bound.
pub fn stack_ceiling() -> Option<u64> {
    let [[_, hard], ..] = limits();
    hard
}

/// The most memory that a program may reserve, touched or not, if the system sets a bound.
pub fn reservation_ceiling() -> Option<u64> {
    let [_, [address_space, _], [data, _]] = limits();
    address_space.into_iter().chain(data).min()
}
