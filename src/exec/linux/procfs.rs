//! What /proc says about processes. A process that has gone gives none, zero or an empty list.

use std::collections::{HashMap, HashSet};
use std::fs;
use std::io::Read;
use std::ops::Range;
use std::os::unix::fs::{FileExt, MetadataExt};
use std::path::Path;
use std::time::Duration;

use crate::units::KIB;

pub fn page_size() -> usize {
    // SAFETY: sysconf takes no pointers.
    unsafe { libc::sysconf(libc::_SC_PAGESIZE) as usize }
}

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

#[derive(Clone, Copy, PartialEq)]
pub enum State {
    /// The thread is running, or is waiting for a processor or a disk.
    Ready,
    Asleep,
    /// The thread was stopped by a signal, such as that of Ctrl-Z.
    Stopped,
    Zombie,
}

impl State {
    fn of(letter: &str) -> Self {
        match letter {
            "R" | "D" => Self::Ready,
            "T" | "t" => Self::Stopped,
            "Z" => Self::Zombie,
            _ => Self::Asleep,
        }
    }
}

pub fn thread_state(pid: i32, thread: i32) -> Option<State> {
    let text = read(format!("/proc/{pid}/task/{thread}/stat"))?;
    Some(State::of(text.rsplit_once(") ")?.1.get(..1)?))
}

pub fn has_ready_thread(pid: i32) -> bool {
    // The newest come first, since a short-lived thread is soon gone.
    threads(pid).into_iter().rev().any(|thread| thread_state(pid, thread) == Some(State::Ready))
}

pub struct Stat {
    /// This is the state of the process's main thread.
    pub state: State,
    pub parent: i32,
    /// This is the CPU time of the children that the process has reaped.
    pub children_cpu: Duration,
    pub threads: usize,
    pub resident: u64,
    /// The process's last thread has exited, and at most the kernel is still at work, freeing its memory.
    pub has_exited: bool,
}

// Fields of /proc/PID/stat, numbered as in proc(5).
const STATE: usize = 3;
const PPID: usize = 4;
const CUTIME: usize = 16;
const CSTIME: usize = 17;
const NUM_THREADS: usize = 20;
const VSIZE: usize = 23;
const RSS: usize = 24;

pub fn stat(pid: i32) -> Option<Stat> {
    let text = read(format!("/proc/{pid}/stat"))?;
    // The name before the fields may itself hold parentheses and spaces.
    let fields: Vec<_> = text.rsplit_once(") ")?.1.split(' ').collect();
    let field = |number: usize| fields.get(number - STATE)?.parse::<u64>().ok();

    // SAFETY: sysconf takes no pointers.
    let hertz = unsafe { libc::sysconf(libc::_SC_CLK_TCK) } as u64;

    let state = State::of(fields[0]);
    let threads = field(NUM_THREADS)? as usize;
    let resident = if state == State::Zombie && threads > 1 {
        // The main thread has exited, and only the others still show the memory.
        self::threads(pid).iter().map(|id| kib_field(format!("/proc/{id}/status"), "VmRSS:")).max()?
    } else {
        field(RSS)? * page_size() as u64
    };
    let has_exited = threads == 1 && field(VSIZE)? == 0;
    let children_cpu = Duration::from_millis((field(CUTIME)? + field(CSTIME)?) * 1000 / hertz);
    Some(Stat { state, parent: field(PPID)? as i32, children_cpu, threads, resident, has_exited })
}

/// The CPU time of all threads, to the nanosecond; /proc has only clock ticks.
pub fn cpu_clock(pid: i32) -> Option<Duration> {
    let mut clock = 0;
    let mut time = libc::timespec { tv_sec: 0, tv_nsec: 0 };
    // SAFETY: both calls only fill in the locals.
    let known = unsafe {
        libc::clock_getcpuclockid(pid, &mut clock) == 0 && libc::clock_gettime(clock, &mut time) == 0
    };
    known.then(|| Duration::new(time.tv_sec as u64, time.tv_nsec as u32))
}

/// Returns in bytes the figure on a line such as `VmStk: 132 kB`.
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

/// The lines of /proc/self/maps.
pub fn own_mappings() -> String {
    read("/proc/self/maps".into()).unwrap_or_default()
}

/// The address of each page in this range that is in memory. Where that cannot be learnt, all are.
pub fn own_resident_pages(addresses: Range<usize>) -> impl Iterator<Item = usize> {
    const ENTRY: usize = size_of::<u64>();
    const PRESENT: u64 = 1 << 63;
    let page = page_size();
    let mut entries = vec![[u8::MAX; ENTRY]; addresses.len() / page];
    if let Ok(pagemap) = fs::File::open("/proc/self/pagemap") {
        _ = pagemap.read_exact_at(entries.as_flattened_mut(), (addresses.start / page * ENTRY) as u64);
    }
    let pages = addresses.step_by(page).zip(entries);
    pages.filter_map(|(address, entry)| (u64::from_ne_bytes(entry) & PRESENT != 0).then_some(address))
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

/// The devices of the mounted file systems of one type.
pub fn devices_of_type(kind: &str) -> Vec<u64> {
    let device = |line: &str| {
        let (mount, file_system) = line.split_once(" - ")?;
        let (major, minor) = mount.split(' ').nth(2)?.split_once(':')?;
        let device = libc::makedev(major.parse().ok()?, minor.parse().ok()?);
        (file_system.split(' ').next() == Some(kind)).then_some(device)
    };
    read("/proc/self/mountinfo".into()).unwrap_or_default().lines().filter_map(device).collect()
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
    /// Whether each process seen so far is a descendant. An id cannot be reused between two scans
    /// unnoticed unless the system runs through all its ids in that time.
    known: HashMap<i32, bool>,
    ordered: Vec<i32>,
}

impl Descendants {
    pub fn of(root: i32) -> Self {
        Self { root, known: HashMap::new(), ordered: Vec::new() }
    }

    /// Parents come before their children.
    pub fn list(&mut self) -> Vec<i32> {
        let alive: HashSet<_> = numbered("/proc").into_iter().collect();
        self.known.retain(|pid, _| alive.contains(pid));
        self.ordered.retain(|pid| alive.contains(pid));

        for pid in alive {
            self.classify(pid);
        }
        self.ordered.clone()
    }

    /// Records and returns whether `pid` is a descendant.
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
        if descends {
            self.ordered.push(pid);
        }
        Some(descends)
    }
}
