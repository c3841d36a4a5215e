//! Landlock rulesets: which files a confined program may read and write.

use std::fs::File;
use std::io;
use std::os::fd::{AsFd, AsRawFd, BorrowedFd, OwnedFd};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use landlock::{ABI, Access as _, AccessFs, AccessNet, PathBeneath, RulesetAttr, RulesetCreatedAttr, Scope};
use rustix::fs::{Mode, OFlags};
use rustix::io::Errno;

use super::procfs;
use crate::exec::{Access, RunSpec};

/// The newest version whose rights are asked for; an older kernel enforces those that it knows.
const WANTED: ABI = ABI::V6;
const KEPT_RULESETS: usize = 8;
const MOST_HELD_FILES: usize = 4096;

pub fn version() -> io::Result<i64> {
    const ASK_VERSION: u32 = 1;
    // SAFETY: with this flag the call reads no memory and creates nothing.
    let version = unsafe { libc::syscall(libc::SYS_landlock_create_ruleset, 0usize, 0usize, ASK_VERSION) };
    if version > 0 { Ok(version) } else { Err(io::Error::last_os_error()) }
}

pub fn confines_signals() -> bool {
    version().is_ok_and(|version| version >= 6)
}

/// Before version 3, Landlock lets any file be truncated.
pub fn overlooks_truncation() -> bool {
    version().is_ok_and(|version| version < 3)
}

/// Before version 2, Landlock lets no file move to another folder, which rustc does with every library.
pub fn forbids_moves() -> bool {
    version().is_ok_and(|version| version < 2)
}

/// Confines this thread. It only makes a system call.
pub fn restrict_self(ruleset: BorrowedFd) -> io::Result<()> {
    // SAFETY: the call takes no pointers.
    let result = unsafe { libc::syscall(libc::SYS_landlock_restrict_self, ruleset.as_raw_fd(), 0) };
    if result < 0 { Err(io::Error::last_os_error()) } else { Ok(()) }
}

struct Ruleset {
    descriptor: OwnedFd,
    /// A rule binds to an inode, and 9p makes a new one for each look-up of a file that nobody has open.
    held_open: Vec<(PathBuf, File)>,
}

impl Ruleset {
    fn build(access: &Access, spec: &RunSpec, nine_p: &[u64]) -> Result<Self> {
        let devices = AccessFs::MakeBlock | AccessFs::MakeChar | AccessFs::MakeSock | AccessFs::IoctlDev;
        let own = access.write_now.iter().map(PathBuf::as_path).chain([&spec.folder, Path::new("/dev/null")]);
        let writable = own.map(|path| (path, AccessFs::from_all(WANTED) & !devices));
        let others = access.read.iter().chain(&access.read_now);
        let readable = others.map(|path| (path.as_path(), AccessFs::from_read(WANTED)));
        let folders = access.list_now.iter().filter(|path| path.is_dir());
        let listable = folders.map(|path| (path.as_path(), AccessFs::ReadDir.into()));

        let mut rules = landlock::Ruleset::default()
            .handle_access(AccessFs::from_all(WANTED))?
            .handle_access(AccessNet::from_all(WANTED))?
            .scope(Scope::from_all(WANTED))?
            .create()?;
        let mut held_open = Vec::new();
        for (path, mut rights) in writable.chain(readable).chain(listable) {
            let file = match rustix::fs::open(path, OFlags::PATH | OFlags::CLOEXEC, Mode::empty()) {
                Ok(file) => File::from(file),
                Err(error @ (Errno::MFILE | Errno::NFILE | Errno::NOMEM)) => return Err(error.into()),
                // Not every system has every folder.
                Err(_) => continue,
            };
            let Ok(metadata) = file.metadata() else { continue };
            if !metadata.is_dir() {
                rights &= AccessFs::from_file(WANTED);
            }
            rules = rules.add_rule(PathBeneath::new(&file, rights))?;
            if held_open.len() < MOST_HELD_FILES && nine_p.contains(&metadata.dev()) {
                held_open.push((path.into(), file));
            }
        }

        let ruleset = Self { descriptor: Option::from(rules).context("Landlock is off")?, held_open };
        ruleset.try_held_files(spec)?;
        Ok(ruleset)
    }

    /// Makes sure that the program will be able to open what it is given on 9p.
    fn try_held_files(&self, spec: &RunSpec) -> Result<()> {
        let is_given = |path: &&PathBuf| {
            **path == spec.folder || spec.command.iter().any(|word| Path::new(word).starts_with(path))
        };
        let given: Vec<_> = self.held_open.iter().map(|(path, _)| path).filter(is_given).collect();
        if given.is_empty() {
            return Ok(());
        }

        let trial = || -> io::Result<_> {
            restrict_self(self.descriptor.as_fd())?;
            Ok(given.iter().find(|path| File::open(path).is_err()))
        };
        let refused = std::thread::scope(|scope| {
            std::thread::Builder::new().spawn_scoped(scope, trial)?.join().unwrap_or(Ok(None))
        })?;
        if let Some(path) = refused {
            bail!(
                "{} lies on a 9p mount, such as WSL's /mnt/c, where the sandbox's rules do not hold; move it \
                 to a Linux file system, or use --sandbox off",
                path.display()
            );
        }
        Ok(())
    }
}

/// Recently used rulesets. Rules bind to inodes, so only those for lasting paths are used again.
pub struct Rulesets {
    lasting: Vec<LastingRuleset>,
    single_use: Option<Ruleset>,
    /// The devices of 9p mounts.
    nine_p: Vec<u64>,
}

struct LastingRuleset {
    access: Access,
    folder: PathBuf,
    ruleset: Ruleset,
}

impl Rulesets {
    pub fn new() -> Self {
        // `statfs` would give the type of the server's own file system.
        Self { lasting: Vec::new(), single_use: None, nine_p: procfs::devices_of_type("9p") }
    }

    pub fn get(&mut self, access: &Access, spec: &RunSpec) -> Result<BorrowedFd<'_>> {
        self.single_use = None;
        if [&access.read_now, &access.write_now, &access.list_now].iter().any(|paths| !paths.is_empty()) {
            let ruleset: &Ruleset = self.single_use.insert(Ruleset::build(access, spec, &self.nine_p)?);
            return Ok(ruleset.descriptor.as_fd());
        }

        let found =
            self.lasting.iter().position(|known| known.access == *access && known.folder == spec.folder);
        let index = match found {
            Some(index) => index,
            None => {
                self.lasting.truncate(KEPT_RULESETS - 1);
                let ruleset = Ruleset::build(access, spec, &self.nine_p)?;
                self.lasting.insert(
                    0,
                    LastingRuleset { access: access.clone(), folder: spec.folder.clone(), ruleset },
                );
                0
            }
        };
        Ok(self.lasting[index].ruleset.descriptor.as_fd())
    }
}
