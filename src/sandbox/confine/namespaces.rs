//! Giving a test users, files, processes and a network of its own.

use std::ffi::CStr;
use std::io;
use std::os::fd::AsRawFd;
use std::os::unix::process::CommandExt;
use std::process::Command;
use std::sync::OnceLock;

use anyhow::{Result, anyhow, ensure};
use rustix::fs::{Mode, OFlags};
use rustix::net::{AddressFamily, SocketType};
use rustix::process::{DumpableBehavior, Resource, getegid, geteuid, set_dumpable_behavior};

use super::errno::checked;
use super::keeper;
use super::root::{INNER_ID, Root};
use crate::sandbox::{Access, Rights, Role, rlimit};

/// The kernel's limit on processes and threads, which stops those that multiply faster than the meter can look. It is
/// set inside the namespaces, so it counts only the test's own. The kernel ignores it if the user outside is root.
const MAX_TASKS: u64 = 2048;

pub struct Namespaces {
    user_map: String,
    group_map: String,
    has_loopback: bool,
    root: Root,
}

impl Namespaces {
    /// `user` is the user and group that the process will have, if not the grader's.
    pub fn new(access: &Access, user: Option<(u32, u32)>) -> Result<Namespaces> {
        let (uid, gid) = user.unwrap_or((geteuid().as_raw(), getegid().as_raw()));
        Ok(Namespaces {
            user_map: format!("{INNER_ID} {uid} 1"),
            group_map: format!("{INNER_ID} {gid} 1"),
            has_loopback: matches!(access.role, Role::Test(rights) if rights.network),
            root: Root::plan(access)?,
        })
    }

    /// Makes the namespaces, and returns in a new process inside them, in `folder`. The calling process stays behind as
    /// the keeper. This runs between fork and exec, so it must not allocate.
    pub fn enter(&self, folder: &CStr) -> io::Result<()> {
        use libc::{CLONE_NEWIPC, CLONE_NEWNET, CLONE_NEWNS, CLONE_NEWPID, CLONE_NEWUSER};
        let kinds = CLONE_NEWUSER | CLONE_NEWNS | CLONE_NEWPID | CLONE_NEWNET | CLONE_NEWIPC;
        // SAFETY: it takes only flags, and none of them concerns open files.
        #[allow(unsafe_code)]
        checked(unsafe { libc::unshare(kinds) })?;
        // After a change of user, only this lets a process write to its own files in `/proc`.
        set_dumpable_behavior(DumpableBehavior::Dumpable)?;
        write(c"/proc/self/setgroups", "deny")?;
        write(c"/proc/self/uid_map", &self.user_map)?;
        write(c"/proc/self/gid_map", &self.group_map)?;
        // The keeper and the init process have the grader's memory, which must stay private.
        set_dumpable_behavior(DumpableBehavior::NotDumpable)?;
        if self.has_loopback {
            start_loopback()?;
        }
        keeper::split()?;
        rlimit::lower(Resource::Nproc, MAX_TASKS)?;
        self.root.enter()?;
        Ok(rustix::process::chdir(folder)?)
    }
}

/// Fails, with the cause, unless `user` may set namespaces up. The outcome is remembered: once for the grader's own
/// user, and once for any other.
pub fn check_support(user: Option<(u32, u32)>) -> Result<()> {
    static OUTCOMES: [OnceLock<Result<(), String>>; 2] = [const { OnceLock::new() }; 2];
    let outcome = OUTCOMES[usize::from(user.is_some())]
        .get_or_init(|| try_out(user).map_err(|cause| format!("{cause:#}")));
    outcome.clone().map_err(|cause| anyhow!(cause))
}

/// Sets namespaces up in a child that then exits. Every step is tried, as Ubuntu lets a process make namespaces and
/// then forbids it to use them.
fn try_out(user: Option<(u32, u32)>) -> Result<()> {
    let access = Access {
        role: Role::Test(Rights {
            network: true,
            ..Rights::default()
        }),
        public: Vec::new(),
        read: Vec::new(),
        write: Vec::new(),
    };
    let namespaces = Namespaces::new(&access, user)?;
    let mut command = Command::new("/never-run");
    if let Some((uid, gid)) = user {
        command.uid(uid).gid(gid);
    }
    // SAFETY: `enter` and `exit` are made to run between fork and exec.
    #[allow(unsafe_code)]
    unsafe {
        command.pre_exec(move || namespaces.enter(c"/").map(|()| keeper::exit(0)));
    }
    let status = command.status()?;
    ensure!(status.success(), "{status}");
    Ok(())
}

fn write(path: &CStr, text: &str) -> io::Result<()> {
    let file = rustix::fs::open(path, OFlags::WRONLY | OFlags::CLOEXEC, Mode::empty())?;
    rustix::io::write(file, text.as_bytes())?;
    Ok(())
}

#[allow(unsafe_code)]
fn start_loopback() -> io::Result<()> {
    let socket = rustix::net::socket(AddressFamily::INET, SocketType::DGRAM, None)?;
    // SAFETY: all zeros are an empty name and no flags.
    let mut request: libc::ifreq = unsafe { std::mem::zeroed() };
    request.ifr_name[..2].copy_from_slice(&[b'l' as _, b'o' as _]);
    request.ifr_ifru.ifru_flags = libc::IFF_UP as _;
    // SAFETY: the socket is open, and this request reads a value of this type.
    checked(unsafe {
        libc::ioctl(
            socket.as_raw_fd(),
            libc::SIOCSIFFLAGS as _,
            &raw const request,
        )
    })
    .map(drop)
}
