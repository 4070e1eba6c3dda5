//! Applying the limits and the confinement to a child process, between fork and exec.

use std::io;
use std::os::unix::process::CommandExt;
use std::process::Command;

use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

use super::{Allowance, Policy};

const MIB: u64 = 1 << 20;
/// Far above the largest file that the compiler writes.
const MAX_FILE_BYTES: u64 = 256 * MIB;

pub fn apply(command: &mut Command, policy: &Policy, allowance: Allowance) {
    // So that the process and all that it starts can be ended together.
    command.process_group(0);
    #[cfg(all(target_os = "linux", feature = "instructor"))]
    let mut enter = policy
        .confinement
        .as_ref()
        .map(|ready| ready.entry(command));
    #[cfg(not(all(target_os = "linux", feature = "instructor")))]
    let _ = policy;
    let restrict = move || {
        limit_resources(allowance)?;
        #[cfg(target_os = "linux")]
        rustix::process::set_parent_process_death_signal(Some(rustix::process::Signal::KILL))?;
        #[cfg(all(target_os = "linux", feature = "instructor"))]
        if let Some(enter) = &mut enter {
            enter()?;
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
}

fn limit_resources(allowance: Allowance) -> io::Result<()> {
    let seconds = (allowance.time.as_secs() + 1) * u64::from(allowance.tasks) + 5;
    lower(Resource::Cpu, seconds)?;
    lower(Resource::Core, 0)?;
    lower(Resource::Fsize, MAX_FILE_BYTES)?;
    if cfg!(target_os = "linux") {
        // Unlike a limit on address space, this ignores what an allocator merely reserves.
        lower(Resource::Data, allowance.memory_mb * MIB)?;
    }
    Ok(())
}

fn lower(resource: Resource, to: u64) -> io::Result<()> {
    let limit = Some(getrlimit(resource).maximum.map_or(to, |most| most.min(to)));
    Ok(setrlimit(
        resource,
        Rlimit {
            current: limit,
            maximum: limit,
        },
    )?)
}
