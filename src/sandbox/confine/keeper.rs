//! The two processes that stand around a test in a PID namespace.
//!
//! The grader's child is the keeper. It stays outside the namespace, and ends in the same way as the test. Its first
//! child is the namespace's init process: when that ends, the kernel kills every other process in the namespace. Its
//! second child is the test. The keeper dies with the grader, and the init process with the keeper.
//!
//! All of this runs between fork and exec, so it must not allocate.

use std::io;
use std::mem::MaybeUninit;
use std::os::fd::OwnedFd;
use std::ptr::null_mut;

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::process::{
    Pid, PidfdFlags, Signal, WaitOptions, getpid, kill_process, pidfd_open,
    set_parent_process_death_signal, setsid, wait, waitpid,
};

use super::errno::checked;

/// Starts the init process and the test's process, and returns only in the latter.
pub fn split() -> io::Result<()> {
    // The grader's signal handlers must not run in its copies.
    let usual_mask = set_mask(&all_signals());
    let keeper = pidfd_open(getpid(), PidfdFlags::empty())?;
    let Some(init) = fork()? else {
        be_init(&keeper)
    };
    if let Some(test) = fork()? {
        keep(test, init)
    }
    // The test gets a session of its own, or a signal to its process group would reach the keeper.
    setsid()?;
    set_mask(&usual_mask);
    Ok(())
}

/// The life of the init process: it ties itself to the keeper, and then reaps orphaned processes until it is killed.
fn be_init(keeper: &OwnedFd) -> ! {
    let is_tied = set_parent_process_death_signal(Some(Signal::KILL)).is_ok();
    let mut ending = [PollFd::new(keeper, PollFlags::IN)];
    if !is_tied || poll(&mut ending, Some(&Timespec::default())) != Ok(0) {
        exit(1);
    }
    close_all_files();
    loop {
        wait_for(&[libc::SIGCHLD]);
        while let Ok(Some(_)) = wait(WaitOptions::NOHANG) {}
    }
}

/// The life of the keeper: it waits for the test, empties the namespace, and only then ends as the test did. SIGTERM
/// asks it to end the test early.
fn keep(test: Pid, init: Pid) -> ! {
    close_all_files();
    let status = loop {
        if wait_for(&[libc::SIGCHLD, libc::SIGTERM]) == libc::SIGTERM {
            let _ = kill_process(init, Signal::KILL);
        }
        if let Ok(Some((_, status))) = waitpid(Some(test), WaitOptions::NOHANG) {
            break status;
        }
    };
    let _ = kill_process(init, Signal::KILL);
    let _ = waitpid(Some(init), WaitOptions::empty());
    if let Some(signal) = status.terminating_signal() {
        // SAFETY: both calls take only numbers, and no handler is installed.
        #[allow(unsafe_code)]
        unsafe {
            libc::signal(signal, libc::SIG_DFL);
            libc::kill(libc::getpid(), signal);
        }
        set_mask(&signals(&[]));
    }
    exit(status.exit_status().unwrap_or(1))
}

/// Returns the child's id in the parent, and `None` in the child.
#[allow(unsafe_code)]
fn fork() -> io::Result<Option<Pid>> {
    // SAFETY: this process has one thread, and both sides go on with async-signal-safe work only.
    checked(unsafe { libc::fork() }).map(Pid::from_raw)
}

/// Ends the process at once, without running destructors or exit handlers.
#[allow(unsafe_code)]
pub fn exit(code: i32) -> ! {
    // SAFETY: it takes a number, and runs nothing of the grader's on the way out.
    unsafe { libc::_exit(code) }
}

/// Closes every descriptor. A process that never calls exec would otherwise hold the grader's pipes and locks.
#[allow(unsafe_code)]
fn close_all_files() {
    // SAFETY: the callers never return, and use no descriptor after this.
    if unsafe { libc::syscall(libc::SYS_close_range, 0, u32::MAX, 0) } != 0 {
        exit(1);
    }
}

#[allow(unsafe_code)]
fn all_signals() -> libc::sigset_t {
    let mut set = signals(&[]);
    // SAFETY: the set is valid for the call.
    unsafe { libc::sigfillset(&raw mut set) };
    set
}

#[allow(unsafe_code)]
fn signals(members: &[i32]) -> libc::sigset_t {
    let mut set = MaybeUninit::zeroed();
    // SAFETY: a set holds only integers, and each call writes within it.
    unsafe {
        libc::sigemptyset(set.as_mut_ptr());
        for &signal in members {
            libc::sigaddset(set.as_mut_ptr(), signal);
        }
        set.assume_init()
    }
}

/// Blocks these signals, and returns those that were blocked before.
#[allow(unsafe_code)]
fn set_mask(blocked: &libc::sigset_t) -> libc::sigset_t {
    let mut before = *blocked;
    // SAFETY: both sets are valid for the call.
    unsafe { libc::sigprocmask(libc::SIG_SETMASK, blocked, &raw mut before) };
    before
}

/// Waits for one of the `wanted` signals, which must be blocked, and returns its number.
#[allow(unsafe_code)]
fn wait_for(wanted: &[i32]) -> i32 {
    // SAFETY: the set is valid for the call, and the details may be null.
    unsafe { libc::sigwaitinfo(&signals(wanted), null_mut()) }
}
