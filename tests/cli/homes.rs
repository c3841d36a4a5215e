//! The folders in which tests work, and how tests share their builds.
//!
//! The judge names a build by the path and the text of its source, so tests can share builds only if they use
//! the same paths. A test therefore borrows a home that no other running test has. When the test ends, everything
//! in the home is deleted but its cache, and the next test finds that cache warm, as a user's is.
//!
//! All homes are removed when the tests end, so nothing carries over from one `cargo test` to the next.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{LazyLock, Mutex};

use crate::skips::at_exit;

/// The folder of a home that outlives a test.
const KEPT: &str = "kept";

static ROOT: LazyLock<PathBuf> = LazyLock::new(|| {
    at_exit(remove_root);
    tempfile::Builder::new().prefix("judge-").tempdir().unwrap().keep()
});

/// The numbers of the homes that no test has now. The lowest is taken, because its cache is the warmest.
static FREE: Mutex<BTreeSet<usize>> = Mutex::new(BTreeSet::new());
static COUNT: AtomicUsize = AtomicUsize::new(0);

/// A folder for the PATH that offers the system's own Python, if there is one.
///
/// A version manager's `python3` is a script that takes longer to start than most tests take.
pub static SYSTEM_PYTHON: LazyLock<PathBuf> = LazyLock::new(|| {
    let folder = ROOT.join("python");
    fs::create_dir(&folder).unwrap();
    #[cfg(target_os = "linux")]
    if Path::new("/usr/bin/python3").exists() {
        std::os::unix::fs::symlink("/usr/bin/python3", folder.join("python3")).unwrap();
    }
    folder
});

/// With `JUDGE_TEST_COLD` set, no home is used twice and Rust is always optimised. A test must pass either way.
pub fn takes_shortcuts() -> bool {
    std::env::var_os("JUDGE_TEST_COLD").is_none()
}

extern "C" fn remove_root() {
    _ = fs::remove_dir_all(&*ROOT);
}

pub struct Home {
    number: usize,
    path: PathBuf,
}

impl Home {
    pub fn borrow() -> Self {
        let free = FREE.lock().unwrap().pop_first();
        let number = free.unwrap_or_else(|| COUNT.fetch_add(1, Ordering::Relaxed));
        let path = ROOT.join(format!("home{number}"));
        fs::create_dir_all(&path).unwrap();
        Self { number, path }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Returns the folder that earlier tests may have written to, and that later ones will get.
    pub fn kept(&self) -> PathBuf {
        self.path.join(KEPT)
    }

    /// Counts the processes whose program lies in this home. Only Linux can tell.
    pub fn live_programs(&self) -> usize {
        if !cfg!(target_os = "linux") {
            return 0;
        }
        let processes = fs::read_dir("/proc").into_iter().flatten().flatten();
        let programs = processes.filter_map(|process| fs::read_link(process.path().join("exe")).ok());
        programs.filter(|program| program.starts_with(&self.path)).count()
    }

    fn empty(&self) -> std::io::Result<()> {
        for entry in fs::read_dir(&self.path)? {
            let entry = entry?;
            if !entry.file_type()?.is_dir() {
                fs::remove_file(entry.path())?;
            } else if entry.file_name() != KEPT {
                fs::remove_dir_all(entry.path())?;
            }
        }
        Ok(())
    }
}

impl Drop for Home {
    fn drop(&mut self) {
        // A test that failed, or that left a program running, must not spoil the next one.
        let is_reusable = takes_shortcuts()
            && !std::thread::panicking()
            && self.live_programs() == 0
            && self.empty().is_ok();
        if is_reusable {
            FREE.lock().unwrap().insert(self.number);
        } else {
            _ = fs::remove_dir_all(&self.path);
        }
    }
}

#[test]
fn a_home_keeps_only_its_cache_and_no_build_in_that_stands_in_for_another() {
    let space = crate::space::Space::adding().with_stock_rust();
    space.file("solutions/p.rs", "mod _v;\nfn main() { println!(\"{}\", _v::V); }").file("../litter", "");
    space.file("solutions/_v.rs", "pub const V: u8 = 3;").json("run p").runs("AC");
    let source = space.read("solutions/p.rs");

    space.outer.empty().unwrap();
    let left: Vec<_> = fs::read_dir(space.outer.path()).unwrap().map(|entry| entry.unwrap().path()).collect();
    assert_eq!(left, [space.outer.kept()]);

    // The next test might have the same source at the same path, with another module or with none.
    space.file("judge.toml", "").test("1", "1 2\n", "3\n").file("solutions/p.rs", source);
    space.json("run p").runs("CE");
    space.file("solutions/_v.rs", "pub const V: u8 = 4;").json("run p --no-diagnose").runs("WA");
}
