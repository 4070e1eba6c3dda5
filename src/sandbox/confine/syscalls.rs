//! Which system calls a confined process can make.

use std::collections::BTreeMap;

use anyhow::{Context, Result, anyhow};
use libc::*;
use seccompiler::SeccompCmpArgLen::{Dword, Qword};
use seccompiler::SeccompCmpOp::{Eq, MaskedEq};
use seccompiler::{
    BpfProgram, SeccompAction, SeccompCondition, SeccompFilter, SeccompRule, sock_filter,
};

use crate::sandbox::{Rights, Role};

/// A placeholder for the process's own id, which is not known when the filter is built.
const OWN_ID: u32 = 0x7fff_fe01;

// libc does not name these for every processor that has them.
pub const SYS_FCHMODAT2: c_long = 452;
const SYS_RENAMEAT: c_long = if cfg!(target_arch = "x86_64") {
    264
} else {
    38
};

/// A list of calls. Those after `old` are older forms, which newer processors never had.
macro_rules! calls {
    ($($call:expr),* ; old $($old:expr),*) => {
        &[$($call,)* $(#[cfg(target_arch = "x86_64")] $old,)*]
    };
}

/// The calls of every process: for memory, time, threads, pipes, and the files that Landlock lets it open.
const FOR_ALL: &[c_long] = calls![
    SYS_read, SYS_readv, SYS_pread64, SYS_preadv, SYS_write, SYS_writev, SYS_pwrite64, SYS_pwritev,
    SYS_lseek, SYS_close, SYS_close_range, SYS_fstat, SYS_newfstatat, SYS_statx, SYS_statfs,
    SYS_fstatfs, SYS_faccessat, SYS_faccessat2, SYS_readlinkat, SYS_getcwd, SYS_chdir, SYS_fchdir,
    SYS_getdents64, SYS_mkdirat, SYS_unlinkat, SYS_renameat2, SYS_linkat, SYS_symlinkat, SYS_umask,
    SYS_ftruncate, SYS_fsync, SYS_fdatasync, SYS_flock, SYS_pipe2, SYS_dup, SYS_dup3, SYS_splice,
    SYS_copy_file_range, SYS_sendfile, SYS_fadvise64, SYS_brk, SYS_munmap, SYS_mremap, SYS_mprotect,
    SYS_madvise, SYS_msync, SYS_rt_sigaction, SYS_rt_sigprocmask, SYS_rt_sigreturn,
    SYS_rt_sigsuspend, SYS_sigaltstack, SYS_restart_syscall, SYS_futex, SYS_set_tid_address,
    SYS_set_robust_list, SYS_rseq, SYS_sched_yield, SYS_sched_getaffinity, SYS_getcpu,
    SYS_clock_gettime, SYS_clock_getres, SYS_gettimeofday, SYS_nanosleep, SYS_clock_nanosleep,
    SYS_timerfd_create, SYS_timerfd_settime, SYS_timerfd_gettime, SYS_ppoll, SYS_pselect6,
    SYS_epoll_create1, SYS_epoll_ctl, SYS_epoll_pwait, SYS_eventfd2, SYS_sendto, SYS_recvfrom,
    SYS_sendmsg, SYS_recvmsg, SYS_shutdown, SYS_getsockopt, SYS_setsockopt, SYS_getsockname,
    SYS_getpeername, SYS_getrandom, SYS_getpid, SYS_getppid, SYS_gettid, SYS_getuid, SYS_geteuid,
    SYS_getgid, SYS_getegid, SYS_getrusage, SYS_times, SYS_sysinfo, SYS_uname, SYS_execve, SYS_exit,
    SYS_exit_group, SYS_RENAMEAT, SYS_sync_file_range, SYS_readahead, SYS_preadv2, SYS_pwritev2;
    old SYS_arch_prctl, SYS_access, SYS_stat, SYS_lstat, SYS_readlink, SYS_poll, SYS_mkdir,
    SYS_rmdir, SYS_unlink, SYS_rename, SYS_link, SYS_symlink, SYS_pipe, SYS_dup2,
    SYS_time, SYS_epoll_wait
];

/// The calls for starting a program and waiting for it. None of them lets a child leave the process group, which is
/// killed as a whole.
const FOR_PARENTS: &[c_long] = calls![
    SYS_wait4, SYS_waitid, SYS_getpgid, SYS_getgroups, SYS_getresuid, SYS_getresgid;
    old SYS_vfork, SYS_fork, SYS_getpgrp
];

/// What cargo, a linker and a build script need. Each of them signals its own threads.
const FOR_COMPILERS: &[c_long] = calls![
    SYS_clone, SYS_socketpair, SYS_fcntl, SYS_ioctl, SYS_prctl, SYS_mmap, SYS_openat, SYS_fchmod,
    SYS_fchmodat, SYS_utimensat, SYS_fallocate, SYS_prlimit64, SYS_tgkill;
    old SYS_open, SYS_chmod
];

/// Calls that Landlock does not guard, so a test has them only in namespaces. There, all that is not the test's own is
/// read-only or out of sight.
const IN_NAMESPACES: &[c_long] = calls![
    SYS_fchmod, SYS_fchmodat, SYS_FCHMODAT2, SYS_fchown, SYS_fchownat, SYS_utimensat, SYS_truncate,
    SYS_getxattr, SYS_lgetxattr, SYS_fgetxattr, SYS_listxattr, SYS_llistxattr, SYS_flistxattr,
    SYS_inotify_init1, SYS_inotify_add_watch, SYS_inotify_rm_watch, SYS_tgkill;
    old SYS_chmod, SYS_chown, SYS_lchown, SYS_open
];

/// Signals, groups and sessions, and what else a shell and its tools use.
const FOR_PROCESSES: &[c_long] = calls![
    SYS_kill, SYS_tkill, SYS_rt_sigqueueinfo, SYS_rt_sigpending, SYS_rt_sigtimedwait, SYS_signalfd4,
    SYS_pidfd_open, SYS_pidfd_send_signal, SYS_setsid, SYS_getsid, SYS_setpgid, SYS_execveat,
    SYS_setitimer, SYS_getitimer, SYS_timer_create, SYS_timer_settime, SYS_timer_delete,
    SYS_prlimit64, SYS_getpriority, SYS_setuid, SYS_setgid, SYS_setresuid, SYS_setresgid, SYS_mmap;
    old SYS_alarm, SYS_pause, SYS_select, SYS_creat
];

const FOR_SOCKETS: &[c_long] = calls![
    SYS_bind, SYS_listen, SYS_accept, SYS_accept4, SYS_connect, SYS_sendmmsg, SYS_recvmmsg; old
];

/// For each allowed call, the rules of which one must hold. With none, it is always allowed.
type Allowed = BTreeMap<c_long, Vec<SeccompRule>>;

/// A filter that allows what `role` needs. Any other call fails as if the kernel lacked it. A
/// test's filter leaves that answer to a supervisor, so that the refusal can be noted.
pub fn filter(role: Role, has_namespaces: bool) -> Result<BpfProgram> {
    let allowed = match role {
        Role::Compiler => always(&[FOR_PARENTS, FOR_COMPILERS]),
        Role::Test(rights) => for_tests(rights, has_namespaces)?,
    };
    let processor = std::env::consts::ARCH;
    let processor = processor
        .try_into()
        .ok()
        .with_context(|| format!("there is no system call filter for {processor} processors"))?;
    let refuse = SeccompAction::Errno(ENOSYS as u32);
    let filter = SeccompFilter::new(allowed, refuse, SeccompAction::Allow, processor)?;
    let mut filter: BpfProgram = filter.try_into()?;
    // These answers are written as instructions here, which takes a third as many as seccompiler would use. That
    // matters because the kernel compiles the filter for each process.
    let mut answers = Vec::from_iter(FOR_ALL.iter().map(|&call| (call, SECCOMP_RET_ALLOW)));
    if role != Role::Compiler {
        // seccompiler has no action for a supervisor.
        replace_action(&mut filter, SECCOMP_RET_ERRNO, SECCOMP_RET_USER_NOTIF);
        // A filter cannot see the flags of `clone3`. The C library tries it for each thread, and
        // falls back to `clone`.
        answers.push((SYS_clone3, SECCOMP_RET_ERRNO | ENOSYS as u32));
        if !has_namespaces {
            // `fs::copy` fails unless this seems to succeed, so its error number is 0.
            answers.push((SYS_fchmod, SECCOMP_RET_USER_NOTIF));
        }
    }
    // The answers go where the filter has checked the processor, and has loaded the call's number.
    let loads_number = |instruction: &sock_filter| {
        (instruction.code.into(), instruction.k) == (BPF_LD | BPF_W | BPF_ABS, 0)
    };
    let place = filter.iter().position(loads_number);
    let place = place.context("the system call filter has an unknown form")? + 1;
    filter.splice(place..place, answers.into_iter().flat_map(answer));
    Ok(filter)
}

/// The calls that a test with `rights` may make, besides those of [`FOR_ALL`].
fn for_tests(rights: Rights, has_namespaces: bool) -> Result<Allowed> {
    const NEW_NAMESPACES: c_int = 0x7e02_0000;
    let mut allowed = narrowed_for_tests()?;
    let (processes, network) = (
        rights.processes && has_namespaces,
        rights.network && has_namespaces,
    );
    if has_namespaces {
        allowed.extend(always(&[IN_NAMESPACES]));
        allowed.insert(SYS_socketpair, one_of(0, &[AF_UNIX])?);
    }
    if rights.own_programs || processes {
        allowed.extend(always(&[FOR_PARENTS]));
        allowed.insert(SYS_clone, vec![bits(0, NEW_NAMESPACES | CLONE_PARENT, 0)?]);
    }
    if processes {
        allowed.extend(always(&[FOR_PROCESSES]));
    }
    // A shell tries a Unix socket when it looks up its user.
    if processes || network {
        allowed.extend(always(&[FOR_SOCKETS]));
        allowed.insert(SYS_socket, sockets(network)?);
    }
    Ok(allowed)
}

/// The calls that every test may make, but only with certain arguments.
fn narrowed_for_tests() -> Result<Allowed> {
    #[rustfmt::skip]
    let file_controls = [
        F_GETFD, F_SETFD, F_GETFL, F_SETFL, F_DUPFD, F_DUPFD_CLOEXEC, F_GETLK, F_SETLK, F_SETLKW,
        F_OFD_GETLK, F_OFD_SETLK, F_OFD_SETLKW, F_GETPIPE_SZ,
    ];
    #[rustfmt::skip]
    let device_controls = [
        FIONBIO, FIONREAD, FIOCLEX, FIONCLEX, FICLONE, TCGETS, TCGETS2, TIOCGWINSZ, TIOCGPGRP,
    ];
    let only_reads_limits = SeccompCondition::new(2, Qword, Eq, 0)?;
    Ok(Allowed::from([
        // Unlike a pair for datagrams, a connected pair of sockets reaches nothing else.
        (
            SYS_socketpair,
            vec![bits(1, 0xf, SOCK_STREAM)?, bits(1, 0xf, SOCK_SEQPACKET)?],
        ),
        // Threads, but no processes.
        (SYS_clone, vec![bits(0, CLONE_THREAD, CLONE_THREAD)?]),
        // `abort` signals the process itself.
        (SYS_tgkill, one_of(0, &[OWN_ID as c_int])?),
        // The kernel's limit on memory ignores shared and stack-like mappings. Files may be shared.
        (
            SYS_mmap,
            vec![
                bits(3, MAP_SHARED | MAP_GROWSDOWN, 0)?,
                bits(3, MAP_ANONYMOUS | MAP_GROWSDOWN, 0)?,
            ],
        ),
        // An older Landlock lets a file be emptied by opening it to read and to truncate.
        (
            SYS_openat,
            vec![
                bits(2, O_TRUNC, 0)?,
                bits(2, O_ACCMODE, O_WRONLY)?,
                bits(2, O_ACCMODE, O_RDWR)?,
            ],
        ),
        (SYS_mknodat, vec![bits(2, S_IFMT as _, S_IFIFO as _)?]),
        // Only mode 0, as the other modes escape the limit on a file's size.
        (SYS_fallocate, one_of(1, &[0])?),
        (SYS_fcntl, one_of(1, &file_controls)?),
        (SYS_ioctl, one_of(1, &device_controls.map(|it| it as _))?),
        (
            SYS_prctl,
            one_of(0, &[PR_SET_NAME, PR_GET_NAME, PR_SET_PDEATHSIG])?,
        ),
        (
            SYS_prlimit64,
            vec![SeccompRule::new(vec![only_reads_limits])?],
        ),
    ]))
}

/// The rules for `socket`. They allow only kinds of socket that cannot reach beyond a network namespace. Looking up a
/// name uses the netlink one.
fn sockets(network: bool) -> Result<Vec<SeccompRule>> {
    let mut rules = one_of(0, &[AF_UNIX])?;
    if network {
        let internet = [AF_INET, AF_INET6]
            .into_iter()
            .flat_map(|family| [0, IPPROTO_TCP, IPPROTO_UDP].map(|protocol| (family, protocol)));
        for (family, protocol) in internet.chain([(AF_NETLINK, NETLINK_ROUTE)]) {
            let conditions = vec![equals(0, family)?, equals(2, protocol)?];
            rules.push(SeccompRule::new(conditions)?);
        }
    }
    Ok(rules)
}

fn always(lists: &[&[c_long]]) -> Allowed {
    let calls = lists.iter().copied().flatten();
    calls.map(|&call| (call, Vec::new())).collect()
}

/// Rules that allow a call if the argument with this index is one of `values`.
fn one_of(argument: u8, values: &[c_int]) -> Result<Vec<SeccompRule>> {
    let rule = |&value| Ok(SeccompRule::new(vec![equals(argument, value)?])?);
    values.iter().map(rule).collect()
}

fn equals(argument: u8, value: c_int) -> Result<SeccompCondition> {
    let value = value.cast_unsigned().into();
    Ok(SeccompCondition::new(argument, Dword, Eq, value)?)
}

/// A rule that allows a call if the argument with this index, masked with `mask`, is `value`.
fn bits(argument: u8, mask: c_int, value: c_int) -> Result<SeccompRule> {
    let condition = SeccompCondition::new(argument, Dword, MaskedEq(mask as u64), value as u64)?;
    Ok(SeccompRule::new(vec![condition])?)
}

/// Instructions that take `action` if the loaded number is `call`.
fn answer((call, action): (c_long, u32)) -> [sock_filter; 2] {
    let instructions = [
        (BPF_JMP | BPF_JEQ | BPF_K, 1, call as u32),
        (BPF_RET | BPF_K, 0, action),
    ];
    instructions.map(|(code, jf, k)| sock_filter {
        code: code as u16,
        jt: 0,
        jf,
        k,
    })
}

/// Makes `filter` take the action `new` wherever it took `old`. The error number that goes with each action stays.
pub fn replace_action(filter: &mut BpfProgram, old: u32, new: u32) {
    for instruction in filter {
        let is_return = u32::from(instruction.code) == BPF_RET | BPF_K;
        if is_return && instruction.k & SECCOMP_RET_ACTION_FULL == old {
            instruction.k = new | (instruction.k & SECCOMP_RET_DATA);
        }
    }
}

/// Puts `id` in place of [`OWN_ID`].
pub fn fill_in_process_id(filter: &mut BpfProgram, id: u32) {
    for instruction in filter
        .iter_mut()
        .filter(|instruction| instruction.k == OWN_ID)
    {
        instruction.k = id;
    }
}

/// Fails unless this system supports filters. A filter applies to one thread, so a spare one tries it.
pub fn check_support() -> Result<()> {
    let filter = filter(Role::Compiler, false)?;
    let applied = std::thread::spawn(move || seccompiler::apply_filter(&filter)).join();
    let applied = applied.map_err(|_| anyhow!("trying out seccomp failed"))?;
    applied.context("this kernel has no seccomp filters")
}
