//! The limits that the kernel itself enforces on a process. They are set between fork and exec, so nothing here may
//! allocate.

use std::io;

use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

use super::Allowance;

const MIB: u64 = 1 << 20;
/// The limit on the size of a file. It is far above the largest file that the compiler writes.
const MAX_FILE_BYTES: u64 = 256 * MIB;

/// Limits the calling process's processor time, core dumps and file size, and on Linux its memory.
pub fn limit_resources(allowance: Allowance) -> io::Result<()> {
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

/// Sets both the soft and the hard limit on `resource`. A hard limit that is lower already is kept.
pub fn lower(resource: Resource, to: u64) -> io::Result<()> {
    let limit = Some(getrlimit(resource).maximum.map_or(to, |most| most.min(to)));
    Ok(setrlimit(
        resource,
        Rlimit {
            current: limit,
            maximum: limit,
        },
    )?)
}
