//! Answering the system calls that a test's filter refuses, so that the grader knows of them.
//!
//! The supervisor never lets a call through, so the guard does not depend on it.

use std::io::{self, IoSlice, IoSliceMut, PipeReader};
use std::mem::MaybeUninit;
use std::os::fd::{AsFd, AsRawFd, FromRawFd, OwnedFd};
use std::os::unix::fs::MetadataExt;
use std::os::unix::net::UnixStream;

use rustix::event::{PollFd, PollFlags, poll};
use rustix::net::{
    RecvAncillaryBuffer, RecvAncillaryMessage, RecvFlags, SendAncillaryBuffer,
    SendAncillaryMessage, SendFlags, recvmsg, sendmsg,
};
use seccompiler::BpfProgram;

use super::errno::checked;
use super::refused;
use crate::sandbox::Refusal;

/// The bytes needed to send one descriptor over a socket.
const SPACE: usize = rustix::cmsg_space!(ScmRights(1));

/// Applies `filter` to the calling process, and sends its listener to the grader. Returns `false`,
/// with nothing applied, if the system gives no listener. It does not allocate.
#[allow(unsafe_code)]
pub fn apply_supervised(filter: &BpfProgram, grader: &UnixStream) -> io::Result<bool> {
    let program = libc::sock_fprog {
        len: filter.len() as u16,
        filter: filter.as_ptr().cast_mut().cast(),
    };
    let (mode, flags) = (
        libc::SECCOMP_SET_MODE_FILTER,
        libc::SECCOMP_FILTER_FLAG_NEW_LISTENER,
    );
    // SAFETY: the kernel only reads the instructions, which have the layout of its own.
    let applied = unsafe { libc::syscall(libc::SYS_seccomp, mode, flags, &raw const program) };
    let Ok(listener) = checked(applied) else {
        return Ok(false);
    };
    // SAFETY: the call has just opened this descriptor.
    let listener = unsafe { OwnedFd::from_raw_fd(listener as _) };
    let (descriptors, mut space) = ([listener.as_fd()], [MaybeUninit::uninit(); SPACE]);
    let mut message = SendAncillaryBuffer::new(&mut space);
    message.push(SendAncillaryMessage::ScmRights(&descriptors));
    let byte = [IoSlice::new(&[0])];
    sendmsg(grader, &byte, &mut message, SendFlags::empty())?;
    Ok(true)
}

/// The grader's end of a test's filter. The kernel tells it of each refused call, and the test waits for the answer.
pub struct Supervisor {
    listener: OwnedFd,
}

impl Supervisor {
    /// Takes the listener that a process has sent before its program started, if it had one.
    pub fn receive(process: &UnixStream) -> Option<Supervisor> {
        let (mut byte, mut space) = ([0], [MaybeUninit::uninit(); SPACE]);
        let mut message = RecvAncillaryBuffer::new(&mut space);
        let flags = RecvFlags::DONTWAIT | RecvFlags::CMSG_CLOEXEC;
        let mut bytes = [IoSliceMut::new(&mut byte)];
        recvmsg(process, &mut bytes, &mut message, flags).ok()?;
        let Some(RecvAncillaryMessage::ScmRights(mut descriptors)) = message.drain().next() else {
            return None;
        };
        descriptors.next().map(|listener| Supervisor { listener })
    }

    /// Answers calls until one is worth noting, and returns its refusal. Returns `None` once `output` can be read. What
    /// the process wrote before a call comes first, so that a refusal is put down to the right test.
    pub fn next_refusal(&self, output: &PipeReader) -> Option<Refusal> {
        loop {
            // The listener is polled before the output, so no output from before a call can be missed.
            let mut both = [
                PollFd::new(&self.listener, PollFlags::IN),
                PollFd::new(output, PollFlags::IN),
            ];
            if poll(&mut both, None) == Err(rustix::io::Errno::INTR) {
                continue;
            }
            if !both[0].revents().contains(PollFlags::IN) || !both[1].revents().is_empty() {
                return None;
            }
            if let Some(refusal) = self.answer() {
                return Some(refusal);
            }
        }
    }

    /// Answers one call, and returns its refusal if it is worth noting.
    #[allow(unsafe_code)]
    fn answer(&self) -> Option<Refusal> {
        let listener = self.listener.as_raw_fd();
        // SAFETY: it holds only integers, and the kernel wants them to be zero.
        let mut call: libc::seccomp_notif = unsafe { std::mem::zeroed() };
        // SAFETY: this request fills in a value of this type. It fails if the caller has ended.
        checked(unsafe { libc::ioctl(listener, libc::SECCOMP_IOCTL_NOTIF_RECV, &raw mut call) })
            .ok()?;
        let number = libc::c_long::from(call.data.nr);
        // `fs::copy` sets the permissions of its copy, which mostly has them already. So `fchmod` seems to succeed, and
        // is noted only if it would have changed something.
        let is_pretended = number == libc::SYS_fchmod;
        let changes_nothing = is_pretended && {
            let [descriptor, mode, ..] = call.data.args.map(|argument| argument as u32);
            let file = std::fs::metadata(format!("/proc/{}/fd/{descriptor}", call.pid));
            file.is_ok_and(|file| (file.mode() ^ mode) & 0o7777 == 0)
        };
        let mut reply = libc::seccomp_notif_resp {
            id: call.id,
            val: 0,
            error: if is_pretended { 0 } else { -libc::ENOSYS },
            flags: 0,
        };
        // SAFETY: this request reads a value of this type.
        unsafe { libc::ioctl(listener, libc::SECCOMP_IOCTL_NOTIF_SEND, &raw mut reply) };
        refused::describe(number).filter(|_| !changes_nothing)
    }
}
