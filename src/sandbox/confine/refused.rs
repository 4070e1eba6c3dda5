//! Putting a refused system call into words.

use libc::*;

use super::syscalls::SYS_FCHMODAT2;
use crate::sandbox::{Permission, Refusal};

/// Pairs each call with its name. The calls after `old` are older forms, which newer processors never had.
macro_rules! named {
    ($($call:ident)* ; old $($old:ident)*) => {
        &[
            $(($call, stringify!($call)),)*
            $(#[cfg(target_arch = "x86_64")] ($old, stringify!($old)),)*
        ]
    };
}

type Names = &'static [(c_long, &'static str)];

const OF_NETWORK: Names = named![
    SYS_socket SYS_socketpair SYS_bind SYS_listen SYS_accept SYS_accept4 SYS_connect; old
];
const OF_PROCESSES: Names = named![
    SYS_clone SYS_execveat SYS_wait4 SYS_waitid SYS_kill SYS_tkill SYS_pidfd_send_signal SYS_setsid
    SYS_getsid SYS_setpgid SYS_getpgid SYS_rt_sigqueueinfo SYS_rt_sigtimedwait SYS_signalfd4
    SYS_setitimer SYS_timer_create;
    old SYS_fork SYS_vfork SYS_getpgrp SYS_alarm SYS_pause
];
/// Calls that a student's code may well make. Any other is given by its number.
const OTHERS: Names = named![
    SYS_fchmod SYS_fchmodat SYS_FCHMODAT2 SYS_fchown SYS_fchownat SYS_utimensat SYS_truncate
    SYS_openat SYS_mknodat SYS_fallocate SYS_fcntl SYS_ioctl SYS_mmap SYS_mlock SYS_memfd_create
    SYS_shmget SYS_semget SYS_msgget SYS_mq_open SYS_inotify_init1 SYS_prlimit64 SYS_setpriority
    SYS_sched_setaffinity SYS_setuid SYS_setgid SYS_setgroups SYS_ptrace SYS_chroot SYS_mount
    SYS_unshare SYS_sync;
    old SYS_chmod SYS_chown SYS_lchown SYS_open
];

/// Libraries and tools try these calls and then do without them, so refusing one explains no failure.
#[rustfmt::skip]
const MERELY_TRIED: &[c_long] = &[
    SYS_prctl, SYS_membarrier, SYS_get_mempolicy, SYS_sched_getparam, SYS_sched_getscheduler,
    SYS_pidfd_open, SYS_openat2, SYS_epoll_pwait2, SYS_preadv2, SYS_pwritev2, SYS_io_uring_setup,
    SYS_setxattr, SYS_fsetxattr, SYS_capget,
    // `abort` makes this call in a program that a test has started. If it is refused, the program crashes in another
    // way.
    SYS_tgkill,
];

/// The refused `call` in words, or `None` if refusing it is of no consequence.
pub fn describe(call: c_long) -> Option<Refusal> {
    let name_in = |names: Names| {
        let (_, name) = names.iter().find(|(number, _)| *number == call)?;
        let name = name.trim_start_matches("SYS_").to_lowercase();
        Some(format!("the system call `{name}`"))
    };
    if MERELY_TRIED.contains(&call) {
        None
    } else if let Some(name) = name_in(OF_NETWORK) {
        Some(Refusal::without(Permission::Network, &name))
    } else if let Some(name) = name_in(OF_PROCESSES) {
        Some(Refusal::without(Permission::Processes, &name))
    } else {
        let by_number = || format!("the system call number {call}");
        Some(Refusal::of(name_in(OTHERS).unwrap_or_else(by_number)))
    }
}
