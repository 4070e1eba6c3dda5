//! Applying the limits and the confinement to a child process, between fork and exec.

#[cfg(target_os = "linux")]
use std::io;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command};

use anyhow::Result;

use super::output::NextRefusal;
use super::rlimit::limit_resources;
use super::{Allowance, Policy};

/// The kernel's limit on memory counts a thread's whole stack, of which little is used. So that limit is this much
/// higher than a test's allowance, and the meter holds the test to the allowance itself.
const ROOM_FOR_STACKS_MB: u64 = 1024;

/// Starts `command` within `allowance` and `policy`. Returns the child, and a way to learn what the sandbox refuses it,
/// if the system has one.
pub fn spawn(
    mut command: Command,
    policy: &Policy,
    mut allowance: Allowance,
) -> Result<(Child, Option<NextRefusal>)> {
    // In a process group of its own, the process and all that it starts can be ended together.
    command.process_group(0);
    if policy.rights.is_some() {
        allowance.memory_mb += ROOM_FOR_STACKS_MB;
    }
    #[cfg(can_confine)]
    let (mut entry, from_process) = {
        let confinement = policy.confinement.as_ref();
        let entry = confinement.map(|restrictions| restrictions.entry(&mut command));
        entry.transpose()?.unzip()
    };
    #[cfg(target_os = "linux")]
    let parent = rustix::process::getpid();
    let restrict = move || {
        limit_resources(allowance)?;
        #[cfg(target_os = "linux")]
        die_with(parent)?;
        #[cfg(can_confine)]
        if let Some(entry) = &mut entry {
            entry.enter()?;
        }
        Ok(())
    };
    // SAFETY: limits and confinement must be set between fork and exec, where only async-signal-safe
    // work is allowed. `restrict` makes system calls on data prepared above; it neither allocates
    // nor locks.
    #[allow(unsafe_code)]
    unsafe {
        command.pre_exec(restrict);
    }
    let child = command.spawn()?;
    #[cfg(can_confine)]
    if let Some(supervisor) =
        from_process.and_then(|socket| super::confine::Supervisor::receive(&socket))
    {
        let next_refusal: NextRefusal = Box::new(move |output| supervisor.next_refusal(output));
        return Ok((child, Some(next_refusal)));
    }
    Ok((child, None))
}

/// Has the kernel kill the calling process when `parent` dies.
#[cfg(target_os = "linux")]
fn die_with(parent: rustix::process::Pid) -> io::Result<()> {
    rustix::process::set_parent_process_death_signal(Some(rustix::process::Signal::KILL))?;
    // No signal comes if the parent has died already.
    if rustix::process::getppid() != Some(parent) {
        return Err(io::ErrorKind::NotFound.into());
    }
    Ok(())
}
