//! The parts of the system that every confined program may read.

use std::fs;
use std::path::PathBuf;

/// The list leaves out parts of /usr and /etc, since containers keep projects in /usr/src and /etc holds secrets.
const SYSTEM: &[&str] = &[
    "/bin",
    "/lib",
    "/lib64",
    "/usr/bin",
    "/usr/include",
    "/usr/lib",
    "/usr/lib64",
    "/usr/libexec",
    "/usr/share",
    "/usr/local/bin",
    "/usr/local/include",
    "/usr/local/lib",
    "/usr/local/lib64",
    "/usr/local/libexec",
    "/nix/store",
    "/etc/ld.so.cache",
    "/etc/localtime",
    "/etc/ssl/openssl.cnf",
    "/dev/random",
    "/dev/urandom",
    "/dev/zero",
    "/proc",
    "/sys/devices/system/cpu",
    "/sys/kernel/mm/transparent_hugepage",
];

pub fn system() -> impl Iterator<Item = PathBuf> {
    SYSTEM.iter().map(PathBuf::from)
}

/// Covers what `grants` covers, less the `secrets`. Landlock can only allow, so a folder that holds
/// a secret is replaced by its other entries.
pub fn without(grants: impl IntoIterator<Item = PathBuf>, secrets: &[PathBuf]) -> Vec<PathBuf> {
    let mut pending: Vec<_> = grants.into_iter().collect();
    let mut kept = Vec::new();
    while let Some(grant) = pending.pop() {
        let holds_secret = secrets.iter().any(|secret| secret.starts_with(&grant));
        if !holds_secret {
            kept.push(grant);
        } else if !secrets.contains(&grant) {
            let entries = fs::read_dir(&grant).into_iter().flatten().flatten().map(|entry| entry.path());
            pending.extend(entries.filter(|entry| !entry.is_symlink()));
        }
    }

    // A folder covers what lies in it, but not what a link there points to.
    kept.sort();
    kept.dedup_by(|inner, outer| inner.starts_with(outer) && !inner.is_symlink());
    kept
}
