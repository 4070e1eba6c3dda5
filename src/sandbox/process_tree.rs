//! Running a trusted process so that neither it nor any process that it starts outlives this program, however this
//! program ends.

use std::io;
use std::process::{Child, ChildStdout, Command, ExitStatus};

/// The processes are killed when this value is dropped, unless [`ProcessTree::wait`] has returned.
pub struct ProcessTree {
    root: Child,
    guard: Guard,
}

impl ProcessTree {
    pub fn start(command: &mut Command) -> io::Result<ProcessTree> {
        let (root, guard) = Guard::spawn(command)?;
        Ok(ProcessTree { root, guard })
    }

    pub fn take_stdout(&mut self) -> Option<ChildStdout> {
        self.root.stdout.take()
    }

    /// Waits for the process to end by itself. What it leaves running, such as a compiler's server, is not killed.
    pub fn wait(mut self) -> io::Result<ExitStatus> {
        let status = self.root.wait()?;
        self.guard.release();
        Ok(status)
    }
}

impl Drop for ProcessTree {
    fn drop(&mut self) {
        let _ = self.root.kill();
        let _ = self.root.wait();
    }
}

/// A shell that leads the process group, and kills the group when its input ends. Only this program
/// holds that pipe, so it works after a SIGKILL too, which no signal handler could.
#[cfg(unix)]
struct Guard(Child);

#[cfg(unix)]
impl Guard {
    fn spawn(command: &mut Command) -> io::Result<(Child, Guard)> {
        use std::os::unix::process::CommandExt;
        use std::process::Stdio;
        let mut shell = Command::new("/bin/sh");
        // A group with a stopped member is sent SIGHUP when it loses its parent.
        shell.args(["-c", "trap '' HUP; read line; kill -s KILL 0"]);
        shell.process_group(0).stdin(Stdio::piped());
        let guard = Guard(shell.stdout(Stdio::null()).stderr(Stdio::null()).spawn()?);
        let group = guard.0.id().cast_signed();
        Ok((command.process_group(group).spawn()?, guard))
    }

    /// Lets the guarded processes live on.
    fn release(&mut self) {
        let _ = self.0.kill();
    }
}

#[cfg(unix)]
impl Drop for Guard {
    fn drop(&mut self) {
        // `wait` first closes the shell's input, which makes the shell kill the group.
        let _ = self.0.wait();
    }
}

/// A job object, whose processes Windows kills when its last handle is closed.
#[cfg(windows)]
struct Guard(std::os::windows::io::OwnedHandle);

#[cfg(windows)]
#[allow(unsafe_code)]
impl Guard {
    fn spawn(command: &mut Command) -> io::Result<(Child, Guard)> {
        use std::os::windows::io::{AsRawHandle, HandleOrNull};
        use std::ptr::null;
        use windows_sys::Win32::System::JobObjects as jobs;
        // SAFETY: both arguments may be null, and the result is null or a handle that nothing else owns.
        let job = unsafe { HandleOrNull::from_raw_handle(jobs::CreateJobObjectW(null(), null())) };
        let guard = Guard(job.try_into().map_err(|_| io::Error::last_os_error())?);
        guard.set_limits(jobs::JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE);
        let child = command.spawn()?;
        // SAFETY: both handles are open. If this fails, the process still does its work.
        unsafe { jobs::AssignProcessToJobObject(guard.0.as_raw_handle(), child.as_raw_handle()) };
        Ok((child, guard))
    }

    /// Lets the guarded processes live on.
    fn release(&mut self) {
        self.set_limits(0);
    }

    fn set_limits(&self, flags: u32) {
        use std::os::windows::io::AsRawHandle;
        use windows_sys::Win32::System::JobObjects as jobs;
        let mut limits = jobs::JOBOBJECT_EXTENDED_LIMIT_INFORMATION::default();
        limits.BasicLimitInformation.LimitFlags = flags;
        let (job, class) = (
            self.0.as_raw_handle(),
            jobs::JobObjectExtendedLimitInformation,
        );
        let size = size_of_val(&limits) as u32;
        // SAFETY: the handle is open, and `limits` has the type and the size that this class asks for.
        unsafe { jobs::SetInformationJobObject(job, class, (&raw const limits).cast(), size) };
    }
}
