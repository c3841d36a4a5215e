//! Landlock rulesets: which files a confined program may read and write.

use std::io;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::path::{Path, PathBuf};

use landlock::{
    ABI, Access as _, AccessFs, AccessNet, Ruleset, RulesetAttr, RulesetCreatedAttr, RulesetError, Scope,
    path_beneath_rules,
};

use crate::exec::Access;

/// The newest version whose rights are asked for; an older kernel enforces those that it knows.
const WANTED: ABI = ABI::V6;
const KEPT_RULESETS: usize = 8;

pub fn version() -> Option<i64> {
    const ASK_VERSION: u32 = 1;
    // SAFETY: with this flag the call reads no memory and creates nothing.
    let version = unsafe { libc::syscall(libc::SYS_landlock_create_ruleset, 0usize, 0usize, ASK_VERSION) };
    (version > 0).then_some(version)
}

fn build(access: &Access, folder: &Path) -> Result<Option<OwnedFd>, RulesetError> {
    let devices = AccessFs::MakeBlock | AccessFs::MakeChar | AccessFs::MakeSock | AccessFs::IoctlDev;
    let readable = access.read.iter().chain(&access.read_now);
    let writable = access.write_now.iter().map(PathBuf::as_path).chain([folder, Path::new("/dev/null")]);

    let ruleset = Ruleset::default()
        .handle_access(AccessFs::from_all(WANTED))?
        .handle_access(AccessNet::from_all(WANTED))?
        .scope(Scope::from_all(WANTED))?
        .create()?
        .add_rules(path_beneath_rules(readable, AccessFs::from_read(WANTED)))?
        .add_rules(path_beneath_rules(writable, AccessFs::from_all(WANTED) & !devices))?;
    Ok(ruleset.into())
}

/// Recently used rulesets. Rules bind to inodes, so only those for lasting paths are used again.
#[derive(Default)]
pub struct Rulesets {
    lasting: Vec<LastingRuleset>,
    single_use: Option<OwnedFd>,
}

struct LastingRuleset {
    access: Access,
    folder: PathBuf,
    ruleset: OwnedFd,
}

impl Rulesets {
    pub fn get(&mut self, access: &Access, folder: &Path) -> io::Result<BorrowedFd<'_>> {
        let fresh =
            || build(access, folder).map_err(io::Error::other)?.ok_or(io::Error::other("Landlock is off"));
        if !access.read_now.is_empty() || !access.write_now.is_empty() {
            let ruleset: &OwnedFd = self.single_use.insert(fresh()?);
            return Ok(ruleset.as_fd());
        }

        let found = self.lasting.iter().position(|known| known.access == *access && known.folder == folder);
        let index = match found {
            Some(index) => index,
            None => {
                self.lasting.truncate(KEPT_RULESETS - 1);
                let newest =
                    LastingRuleset { access: access.clone(), folder: folder.into(), ruleset: fresh()? };
                self.lasting.insert(0, newest);
                0
            }
        };
        Ok(self.lasting[index].ruleset.as_fd())
    }
}
