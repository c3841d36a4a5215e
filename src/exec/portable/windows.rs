//! A running program on Windows: a job object holds it and its children, measures them and ends them.

use std::io;
use std::os::windows::io::{AsRawHandle, HandleOrNull, OwnedHandle};
use std::os::windows::process::CommandExt;
use std::process::{Child, Command};
use std::ptr::{null, null_mut};
use std::time::{Duration, Instant};

use wait_timeout::ChildExt;
use windows_sys::Win32::Foundation::{FILETIME, HANDLE};
use windows_sys::Win32::System::Diagnostics::Debug::{
    SEM_FAILCRITICALERRORS, SEM_NOGPFAULTERRORBOX, SetErrorMode,
};
use windows_sys::Win32::System::JobObjects as jobs;
use windows_sys::Win32::System::LibraryLoader::{GetModuleHandleA, GetProcAddress};
use windows_sys::Win32::System::ProcessStatus::{K32GetProcessMemoryInfo, PROCESS_MEMORY_COUNTERS};
use windows_sys::Win32::System::Threading::{
    CREATE_NEW_PROCESS_GROUP, CREATE_SUSPENDED, GetProcessTimes, OpenProcess,
    PROCESS_QUERY_LIMITED_INFORMATION,
};

use super::Usage;
use crate::exec::{Exit, PROCESS_LIMIT, RunSpec};

/// The job's processes get this long to be gone, and so to have let go of their files.
const ENDING_TIME: Duration = Duration::from_secs(2);

#[link(name = "ntdll")]
unsafe extern "system" {
    /// The standard library keeps the handle of a child's thread to itself.
    fn NtResumeProcess(process: HANDLE) -> i32;
}

pub struct Running {
    pub child: Child,
    /// Closing the job ends all processes in it, also if the judge is killed.
    job: OwnedHandle,
}

/// This is JOBOBJECT_BASIC_PROCESS_ID_LIST, with room for the ids.
#[repr(C)]
struct Members {
    assigned: u32,
    listed: u32,
    ids: [usize; PROCESS_LIMIT],
}

fn checked(result: i32) -> io::Result<()> {
    if result == 0 { Err(io::Error::last_os_error()) } else { Ok(()) }
}

/// # Safety
/// It is null, or open and nobody else's.
unsafe fn owned(handle: HANDLE) -> io::Result<OwnedHandle> {
    // SAFETY: the caller's promise.
    unsafe { HandleOrNull::from_raw_handle(handle) }.try_into().map_err(|_| io::Error::last_os_error())
}

fn new_job() -> io::Result<OwnedHandle> {
    let mut limits = jobs::JOBOBJECT_EXTENDED_LIMIT_INFORMATION::default();
    limits.BasicLimitInformation.ActiveProcessLimit = PROCESS_LIMIT as u32;
    limits.BasicLimitInformation.LimitFlags = jobs::JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
        | jobs::JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION
        | jobs::JOB_OBJECT_LIMIT_ACTIVE_PROCESS;
    let (class, size) = (jobs::JobObjectExtendedLimitInformation, size_of_val(&limits) as u32);

    // SAFETY: the handle is new, and `limits` is of the class and the size that are stated.
    unsafe {
        let job = owned(jobs::CreateJobObjectW(null(), null()))?;
        checked(jobs::SetInformationJobObject(job.as_raw_handle(), class, (&raw const limits).cast(), size))?;
        Ok(job)
    }
}

impl Running {
    pub fn start(command: &mut Command, _spec: &RunSpec) -> io::Result<Self> {
        let job = new_job()?;
        // SAFETY: it takes no pointer. Children inherit it, so a crash or a missing DLL opens no dialog.
        unsafe { SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX) };
        // Suspended, it starts no child before it is in the job. In a group of its own, it gets no Ctrl-C.
        let mut child = command.creation_flags(CREATE_SUSPENDED | CREATE_NEW_PROCESS_GROUP).spawn()?;

        // SAFETY: both handles are open.
        let started = unsafe {
            checked(jobs::AssignProcessToJobObject(job.as_raw_handle(), child.as_raw_handle()))
                .and_then(|()| checked(i32::from(NtResumeProcess(child.as_raw_handle()) >= 0)))
        };
        if started.is_err() {
            _ = child.kill();
        }
        started.map(|()| Self { child, job })
    }

    pub fn exits_within(&mut self, time: Duration) -> io::Result<bool> {
        Ok(self.child.wait_timeout(time)?.is_some())
    }

    /// # Safety
    /// `T` is the type of that class, and all zeros is one of its values.
    unsafe fn ask<T>(&self, class: jobs::JOBOBJECTINFOCLASS) -> Option<T> {
        // SAFETY: the caller's promise; and the size is that of `answer`.
        unsafe {
            let mut answer: T = std::mem::zeroed();
            let (place, size) = ((&raw mut answer).cast(), size_of::<T>() as u32);
            (jobs::QueryInformationJobObject(self.job.as_raw_handle(), class, place, size, null_mut()) != 0)
                .then_some(answer)
        }
    }

    fn members(&self) -> Vec<usize> {
        // SAFETY: it has the layout of that class's list, and holds only numbers.
        let members = unsafe { self.ask::<Members>(jobs::JobObjectBasicProcessIdList) };
        members
            .map(|members| members.ids.into_iter().take(members.listed as usize).collect())
            .unwrap_or_default()
    }

    /// The job's own limit on memory counts what is only reserved, and would turn MLE into a crash. So
    /// this is the resident size, as elsewhere.
    pub fn usage(&self) -> Usage {
        let own = self.child.as_raw_handle();
        let mut cpu = if is_wine() { None } else { cpu_of(own) };
        let (mut resident, mut peak) = memory_of(own);
        for id in self.members().into_iter().filter(|&id| id != self.child.id() as usize) {
            // SAFETY: the call takes no pointer, and its handle is new.
            if let Ok(member) = unsafe { owned(OpenProcess(PROCESS_QUERY_LIMITED_INFORMATION, 0, id as u32)) }
            {
                let (its_resident, its_peak) = memory_of(member.as_raw_handle());
                (resident, peak) = (resident + its_resident, peak.max(its_peak));
                cpu = cpu.map(|cpu| cpu + cpu_of(member.as_raw_handle()).unwrap_or_default());
            }
        }

        // SAFETY: it is that class's type, and holds only numbers.
        let accounts = unsafe {
            self.ask::<jobs::JOBOBJECT_BASIC_ACCOUNTING_INFORMATION>(
                jobs::JobObjectBasicAccountingInformation,
            )
        };
        // This also has the children that have ended.
        let of_job =
            accounts.map(|accounts| ticks((accounts.TotalUserTime + accounts.TotalKernelTime) as u64));
        Usage {
            cpu: cpu.map(|cpu| cpu.max(of_job.unwrap_or_default())),
            memory: Some(resident.max(peak)).filter(|&bytes| bytes > 0),
        }
    }

    /// Ends the program and its children, unless they have ended.
    pub fn end(mut self) -> io::Result<(Exit, Usage)> {
        let usage = self.usage();
        // SAFETY: the handle is open.
        checked(unsafe { jobs::TerminateJobObject(self.job.as_raw_handle(), 1) })?;
        let status = self.child.wait()?;

        let deadline = Instant::now() + ENDING_TIME;
        while self.members().iter().any(|&id| id != self.child.id() as usize) && Instant::now() < deadline {
            std::thread::sleep(Duration::from_millis(1));
        }
        Ok((Exit::Code(status.code().unwrap_or(-1)), usage))
    }
}

/// Wine answers with the asker's own CPU time, whichever process is asked about.
fn is_wine() -> bool {
    // SAFETY: both names end in a zero, and ntdll is loaded in every process.
    unsafe {
        GetProcAddress(GetModuleHandleA(c"ntdll".as_ptr().cast()), c"wine_get_version".as_ptr().cast())
            .is_some()
    }
}

fn ticks(count: u64) -> Duration {
    Duration::from_nanos(100 * count)
}

fn cpu_of(process: HANDLE) -> Option<Duration> {
    let [mut created, mut exited, mut kernel, mut user] = [FILETIME::default(); 4];
    // SAFETY: the handle is open, and each pointer is to a local of the right type.
    checked(unsafe { GetProcessTimes(process, &mut created, &mut exited, &mut kernel, &mut user) }).ok()?;
    let count = |time: FILETIME| u64::from(time.dwHighDateTime) << 32 | u64::from(time.dwLowDateTime);
    Some(ticks(count(kernel) + count(user)))
}

/// Returns a process's resident bytes now and at their peak, or zeros if the system does not tell.
fn memory_of(process: HANDLE) -> (u64, u64) {
    let mut memory = PROCESS_MEMORY_COUNTERS::default();
    // SAFETY: the handle is open, and the size is that of `memory`.
    unsafe { K32GetProcessMemoryInfo(process, &mut memory, size_of::<PROCESS_MEMORY_COUNTERS>() as u32) };
    (memory.WorkingSetSize as u64, memory.PeakWorkingSetSize as u64)
}
