//! Which system calls a confined process can make.

use std::collections::BTreeMap;

use anyhow::{Context, Result, anyhow};
use libc::*;
use seccompiler::SeccompCmpArgLen::{Dword, Qword};
use seccompiler::SeccompCmpOp::{Eq, MaskedEq};
use seccompiler::{BpfProgram, SeccompAction, SeccompCondition, SeccompFilter, SeccompRule};

use crate::sandbox::Role;

/// A placeholder for the process's own id, which is not known when the filter is built.
const OWN_ID: u32 = 0x7fff_fe01;

/// Memory, time, threads, and the files that Landlock lets it open.
#[rustfmt::skip]
const FOR_ALL: &[c_long] = &[
    SYS_read, SYS_readv, SYS_pread64, SYS_write, SYS_writev, SYS_pwrite64, SYS_lseek, SYS_close,
    SYS_fstat, SYS_newfstatat, SYS_statx, SYS_faccessat, SYS_faccessat2, SYS_readlinkat, SYS_getcwd,
    SYS_getdents64, SYS_mkdirat, SYS_unlinkat, SYS_renameat2, SYS_ftruncate, SYS_fsync,
    SYS_fdatasync, SYS_brk, SYS_munmap, SYS_mremap, SYS_mprotect, SYS_madvise, SYS_rt_sigaction,
    SYS_rt_sigprocmask, SYS_rt_sigreturn, SYS_sigaltstack, SYS_restart_syscall, SYS_futex,
    SYS_set_tid_address, SYS_set_robust_list, SYS_rseq, SYS_sched_yield, SYS_sched_getaffinity,
    SYS_clock_gettime, SYS_clock_getres, SYS_gettimeofday, SYS_nanosleep, SYS_clock_nanosleep,
    SYS_ppoll, SYS_getrandom, SYS_getpid, SYS_gettid, SYS_getuid, SYS_geteuid, SYS_getgid,
    SYS_getegid, SYS_uname, SYS_execve, SYS_exit, SYS_exit_group,
];

/// What cargo, a linker and a build script need. Each of them signals its own threads.
#[rustfmt::skip]
const FOR_COMPILERS: &[c_long] = &[
    SYS_clone, SYS_wait4, SYS_waitid, SYS_pipe2, SYS_dup, SYS_dup3, SYS_socketpair, SYS_recvfrom,
    SYS_sendto, SYS_recvmsg, SYS_sendmsg, SYS_fcntl, SYS_flock, SYS_ioctl, SYS_prctl, SYS_mmap,
    SYS_openat, SYS_linkat, SYS_fchmod, SYS_fchmodat, SYS_umask, SYS_fallocate, SYS_copy_file_range,
    SYS_statfs, SYS_fstatfs, SYS_chdir, SYS_prlimit64, SYS_getrusage, SYS_sysinfo, SYS_getppid,
    SYS_times, SYS_getcpu, SYS_msync, SYS_utimensat, SYS_symlinkat, SYS_eventfd2, SYS_tgkill,
    SYS_pselect6, SYS_splice, SYS_sendfile, SYS_fchdir, SYS_getpgid, SYS_getgroups, SYS_getresuid,
    SYS_getresgid, SYS_rt_sigsuspend,
];

/// Older forms of the calls above, which newer processors never had.
#[cfg(target_arch = "x86_64")]
#[rustfmt::skip]
const OLD_FORMS: [&[c_long]; 2] = [
    &[
        SYS_arch_prctl, SYS_access, SYS_stat, SYS_lstat, SYS_readlink, SYS_poll, SYS_mkdir, SYS_rmdir,
        SYS_unlink, SYS_rename, SYS_renameat, SYS_time,
    ],
    &[SYS_open, SYS_vfork, SYS_fork, SYS_pipe, SYS_dup2, SYS_link, SYS_symlink, SYS_chmod, SYS_getpgrp],
];
/// `renameat`, which libc does not name for every processor that has it.
#[cfg(not(target_arch = "x86_64"))]
const OLD_FORMS: [&[c_long]; 2] = [&[38], &[]];

/// A filter that allows what `role` needs. Any other call fails as if the kernel lacked it, which
/// makes the C library fall back from `clone3`, whose flags a filter cannot see, to `clone`.
pub fn filter(role: Role) -> Result<BpfProgram> {
    let mut allowed: BTreeMap<c_long, Vec<SeccompRule>> = BTreeMap::new();
    let mut allow = |calls: &[c_long]| allowed.extend(calls.iter().map(|&call| (call, Vec::new())));
    allow(FOR_ALL);
    allow(OLD_FORMS[0]);
    match role {
        Role::Compiler => {
            allow(FOR_COMPILERS);
            allow(OLD_FORMS[1]);
        }
        Role::Test(rights) if !rights.own_programs => allowed.extend(narrowed_for_tests()?),
        Role::Test(_) => {
            allowed.extend(narrowed_for_tests()?);
            allowed.extend(for_launchers()?);
        }
    }
    // `abort` signals the process itself.
    let own_process = vec![equals(0, OWN_ID.into())?];
    allowed.entry(SYS_tgkill).or_insert(own_process);
    let processor = std::env::consts::ARCH;
    let processor = processor
        .try_into()
        .ok()
        .with_context(|| format!("there is no system call filter for {processor} processors"))?;
    let refuse = SeccompAction::Errno(ENOSYS as u32);
    let filter = SeccompFilter::new(allowed, refuse, SeccompAction::Allow, processor)?;
    let mut filter: BpfProgram = filter.try_into()?;
    if role != Role::Compiler {
        // `fs::copy` fails unless it can set its copy's permissions, which Landlock does not guard.
        filter.splice(0..0, pretend_success(SYS_fchmod));
    }
    Ok(filter)
}

/// Instructions that make `call` return 0 without doing anything.
fn pretend_success(call: c_long) -> [seccompiler::sock_filter; 3] {
    let instructions = [
        (BPF_LD | BPF_W | BPF_ABS, 0, 0),
        (BPF_JMP | BPF_JEQ | BPF_K, 1, call as u32),
        (BPF_RET | BPF_K, 0, SECCOMP_RET_ERRNO),
    ];
    instructions.map(|(code, jf, k)| seccompiler::sock_filter {
        code: code as u16,
        jt: 0,
        jf,
        k,
    })
}

fn narrowed_for_tests() -> Result<Vec<(c_long, Vec<SeccompRule>)>> {
    let one_of = |argument, values: &[c_int]| -> Result<Vec<SeccompRule>> {
        values
            .iter()
            .map(|&value| equals(argument, value as u64))
            .collect()
    };
    let only_reads_limits = SeccompCondition::new(2, Qword, Eq, 0)?;
    Ok(vec![
        (SYS_chdir, Vec::new()),
        // What an async runtime waits with. A connected pair of sockets reaches nothing else.
        (SYS_epoll_create1, Vec::new()),
        (SYS_epoll_ctl, Vec::new()),
        (SYS_epoll_pwait, Vec::new()),
        #[cfg(target_arch = "x86_64")]
        (SYS_epoll_wait, Vec::new()),
        (SYS_eventfd2, Vec::new()),
        (
            SYS_socketpair,
            vec![bits(1, 0xf, SOCK_STREAM)?, bits(1, 0xf, SOCK_SEQPACKET)?],
        ),
        (SYS_sendto, Vec::new()),
        (SYS_recvfrom, Vec::new()),
        // Threads, but no processes.
        (SYS_clone, vec![bits(0, CLONE_THREAD, CLONE_THREAD)?]),
        // Shared and stack-like mappings would not count towards the memory limit.
        (SYS_mmap, vec![bits(3, MAP_SHARED | MAP_GROWSDOWN, 0)?]),
        // An older Landlock lets a file be emptied by opening it to read and to truncate.
        (
            SYS_openat,
            vec![
                bits(2, O_TRUNC, 0)?,
                bits(2, O_ACCMODE, O_WRONLY)?,
                bits(2, O_ACCMODE, O_RDWR)?,
            ],
        ),
        (
            SYS_fcntl,
            one_of(1, &[F_GETFD, F_SETFD, F_GETFL, F_DUPFD_CLOEXEC])?,
        ),
        (SYS_prctl, one_of(0, &[PR_SET_NAME, PR_GET_NAME])?),
        (
            SYS_prlimit64,
            vec![SeccompRule::new(vec![only_reads_limits])?],
        ),
    ])
}

/// Starting a program with pipes to it. It cannot leave the process group, which is ended as one.
fn for_launchers() -> Result<Vec<(c_long, Vec<SeccompRule>)>> {
    const NAMESPACES: c_int = 0x7e02_0000;
    let mut calls = vec![SYS_wait4, SYS_waitid, SYS_pipe2, SYS_dup, SYS_dup3];
    #[cfg(target_arch = "x86_64")]
    calls.extend([SYS_vfork, SYS_dup2]);
    let mut allowed = Vec::from_iter(calls.into_iter().map(|call| (call, Vec::new())));
    allowed.extend([
        (SYS_clone, vec![bits(0, NAMESPACES | CLONE_PARENT, 0)?]),
        (SYS_ioctl, vec![equals(1, FIONBIO as _)?]),
    ]);
    Ok(allowed)
}

fn equals(argument: u8, value: u64) -> Result<SeccompRule> {
    Ok(SeccompRule::new(vec![SeccompCondition::new(
        argument, Dword, Eq, value,
    )?])?)
}

fn bits(argument: u8, mask: c_int, value: c_int) -> Result<SeccompRule> {
    let condition = SeccompCondition::new(argument, Dword, MaskedEq(mask as u64), value as u64)?;
    Ok(SeccompRule::new(vec![condition])?)
}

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
    let filter = filter(Role::Compiler)?;
    let applied = std::thread::spawn(move || seccompiler::apply_filter(&filter)).join();
    let applied = applied.map_err(|_| anyhow!("trying out seccomp failed"))?;
    applied.context("this kernel has no seccomp filters")
}
