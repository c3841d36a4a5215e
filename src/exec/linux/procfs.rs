//! What /proc says about processes. One that has gone reads as nothing.

use std::collections::HashMap;
use std::fs;
use std::io::Read;
use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::time::Duration;

use crate::units::KIB;

/// Unlike `fs::read_to_string`, this does not ask for a size that /proc does not know.
fn read(path: String) -> Option<String> {
    let mut bytes = Vec::with_capacity(2048);
    fs::File::open(path).ok()?.take(1 << 20).read_to_end(&mut bytes).ok()?;
    Some(String::from_utf8_lossy(&bytes).into_owned())
}

/// The entries of a folder whose names are numbers.
pub fn numbered(folder: &str) -> Vec<i32> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries.filter_map(|entry| entry.file_name().to_str()?.parse().ok()).collect()
}

pub fn threads(pid: i32) -> Vec<i32> {
    numbered(&format!("/proc/{pid}/task"))
}

pub struct Stat {
    pub is_zombie: bool,
    pub parent: i32,
    /// Of the children that it has reaped.
    pub children_cpu: Duration,
    pub threads: usize,
    pub resident: u64,
    /// Its last thread has exited, and at most the kernel is still at work, freeing its memory.
    pub has_exited: bool,
}

pub fn stat(pid: i32) -> Option<Stat> {
    let text = read(format!("/proc/{pid}/stat"))?;
    // The name before the fields may itself hold parentheses and spaces.
    let fields: Vec<_> = text.rsplit_once(") ")?.1.split(' ').collect();
    let field = |number: usize| fields.get(number - 3)?.parse::<u64>().ok();
    let (is_zombie, threads) = (fields[0] == "Z", field(20)? as usize);
    // SAFETY: sysconf takes no pointers.
    let (page, hertz) =
        unsafe { (libc::sysconf(libc::_SC_PAGESIZE) as u64, libc::sysconf(libc::_SC_CLK_TCK) as u64) };
    let resident = match is_zombie && threads > 1 {
        // The main thread has exited, and only the others still show the memory.
        true => {
            self::threads(pid).iter().map(|id| kib_field(format!("/proc/{id}/status"), "VmRSS:")).max()?
        }
        false => field(24)? * page,
    };
    let has_exited = threads == 1 && field(23)? == 0;
    let children_cpu = Duration::from_millis((field(16)? + field(17)?) * 1000 / hertz);
    Some(Stat { is_zombie, parent: field(4)? as i32, children_cpu, threads, resident, has_exited })
}

/// The CPU time of all threads, to the nanosecond; /proc has only clock ticks.
pub fn cpu_clock(pid: i32) -> Option<Duration> {
    let (mut clock, mut time) = (0, libc::timespec { tv_sec: 0, tv_nsec: 0 });
    // SAFETY: both calls only fill in the locals.
    let known = unsafe {
        libc::clock_getcpuclockid(pid, &mut clock) == 0 && libc::clock_gettime(clock, &mut time) == 0
    };
    known.then(|| Duration::new(time.tv_sec as u64, time.tv_nsec as u32))
}

fn kib_field(path: String, name: &str) -> u64 {
    let value = |text: String| text.split_once(name)?.1.split_whitespace().next()?.parse::<u64>().ok();
    read(path).and_then(value).unwrap_or(0) * KIB
}

pub fn proportional_memory(pid: i32) -> u64 {
    kib_field(format!("/proc/{pid}/smaps_rollup"), "\nPss:")
}

pub fn stack_size(pid: i32) -> u64 {
    kib_field(format!("/proc/{pid}/status"), "\nVmStk:")
}

/// How long its threads have been ready to run but without a processor.
pub fn time_queued(pid: i32) -> Duration {
    let queued =
        |thread| read(format!("/proc/{pid}/task/{thread}/schedstat"))?.split(' ').nth(1)?.parse::<u64>().ok();
    Duration::from_nanos(threads(pid).into_iter().filter_map(queued).sum())
}

/// The bytes of files that it has deleted from `folder` but still holds open.
pub fn deleted_but_open(pid: i32, folder: &Path) -> u64 {
    let mut sizes = HashMap::new();
    for descriptor in numbered(&format!("/proc/{pid}/fd")) {
        let link = format!("/proc/{pid}/fd/{descriptor}");
        if let Ok(file) = fs::metadata(&link)
            && file.nlink() == 0
            && fs::read_link(&link).is_ok_and(|path| path.starts_with(folder))
        {
            sizes.insert(file.ino(), file.len());
        }
    }
    sizes.values().sum()
}

/// The system call that a thread sleeps in, with its arguments; none if the thread is running.
pub fn sleeping_in(pid: i32, thread: i32) -> Option<(i64, Vec<u64>)> {
    let text = read(format!("/proc/{pid}/task/{thread}/syscall"))?;
    let mut words = text.split_whitespace();
    let number = words.next()?.parse().ok()?;
    let args: Vec<_> =
        words.filter_map(|word| u64::from_str_radix(word.strip_prefix("0x")?, 16).ok()).collect();
    (args.len() >= 6).then_some((number, args))
}

/// Finds the descendants of a process by scanning, since the `children` files may be absent.
pub struct Descendants {
    root: i32,
    /// Whether each process seen so far is one. An id cannot be reused between two scans unnoticed
    /// unless the system runs through all its ids in that time.
    known: HashMap<i32, bool>,
    ordered: Vec<i32>,
}

impl Descendants {
    pub fn of(root: i32) -> Self {
        Self { root, known: HashMap::new(), ordered: Vec::new() }
    }

    /// Parents come before their children.
    pub fn list(&mut self) -> Vec<i32> {
        let alive: std::collections::HashSet<_> = numbered("/proc").into_iter().collect();
        self.known.retain(|pid, _| alive.contains(pid));
        self.ordered.retain(|pid| alive.contains(pid));
        alive.into_iter().for_each(|pid| _ = self.classify(pid));
        self.ordered.clone()
    }

    /// None if an ancestor went away meanwhile; the next scan sees who adopted it.
    fn classify(&mut self, pid: i32) -> Option<bool> {
        if let Some(&known) = self.known.get(&pid) {
            return Some(known);
        }
        let descends = match stat(pid)?.parent {
            parent if parent == self.root => true,
            0 | 1 => false,
            parent => self.classify(parent)?,
        };
        self.known.insert(pid, descends);
        self.ordered.extend(descends.then_some(pid));
        Some(descends)
    }
}
