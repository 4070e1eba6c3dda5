//! Which files a confined process can reach.

use std::io;
use std::os::fd::{AsRawFd, OwnedFd};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use landlock::{
    ABI, Access as _, AccessFs, CompatLevel, Compatible, Ruleset, RulesetAttr, RulesetCreatedAttr,
    Scope, path_beneath_rules,
};
use rustix::fs::{Mode, OFlags};

use super::errno::checked;
use crate::sandbox::{Access, Role};

/// The oldest version of Landlock that will do. The first, of Linux 5.13, forbids every rename between folders, and
/// rustc needs one.
const NEEDED: ABI = ABI::V2;
/// The newest version that is used, if the kernel has it. seccomp covers what the versions after [`NEEDED`] add.
const WANTED: ABI = ABI::V6;

/// What every confined process may read. This must never be all of `/usr` or `/etc`: a course may be in `/usr/src`, and
/// `/etc` has secrets.
const LIBRARIES: [&str; 11] = [
    "/lib",
    "/lib64",
    "/usr/lib",
    "/usr/lib64",
    "/usr/local/lib",
    "/nix/store",
    "/etc/ld.so.cache",
    "/dev/null",
    "/dev/zero",
    "/dev/random",
    "/dev/urandom",
];
/// The system's programs. On Debian, some of them, such as `awk`, are links that lead through `/etc/alternatives`.
const TOOLS: [&str; 4] = ["/bin", "/usr/bin", "/usr/libexec", "/etc/alternatives"];
const C_HEADERS: [&str; 2] = ["/usr/include", "/usr/local/include"];
/// Two settings of the kernel, a word each. rustc's allocator takes a slower way unless it can read them.
const MEMORY_SETTINGS: [&str; 2] = [
    "/proc/sys/vm/overcommit_memory",
    "/sys/kernel/mm/transparent_hugepage/enabled",
];

/// All that a process with `access` may read and run, besides the folders that it writes to. Some of the paths may not
/// exist.
pub fn readable(access: &Access) -> impl Iterator<Item = &Path> {
    let system: &[&[&str]] = match access.role {
        Role::Compiler => &[&LIBRARIES, &TOOLS, &C_HEADERS, &MEMORY_SETTINGS],
        Role::Test(rights) if rights.processes => &[&LIBRARIES, &TOOLS],
        Role::Test(_) => &[&LIBRARIES],
    };
    let given = access.public.iter().chain(&access.read);
    (system.iter().copied().flatten().map(Path::new)).chain(given.map(PathBuf::as_path))
}

/// The Landlock ruleset for `access`. With `None`, it is one that allows nothing.
pub fn ruleset(access: Option<&Access>) -> Result<OwnedFd> {
    const MISSING: &str = "this kernel has no Landlock, or one that is too old (it needs Linux 5.19 or later, with Landlock on)";
    let mut ruleset = Ruleset::default()
        .set_compatibility(CompatLevel::HardRequirement)
        .handle_access(AccessFs::from_all(NEEDED))
        .ok()
        .context(MISSING)?
        .set_compatibility(CompatLevel::BestEffort)
        .handle_access(AccessFs::from_all(WANTED))?
        .scope(Scope::from_all(WANTED))?
        .create()?;
    if let Some(access) = access {
        let read = AccessFs::from_read(WANTED);
        let mut write = AccessFs::from_all(WANTED) & !(AccessFs::MakeChar | AccessFs::MakeBlock);
        if matches!(access.role, Role::Test(rights) if !rights.processes) {
            write.remove(AccessFs::Execute);
        }
        ruleset = ruleset
            .add_rules(path_beneath_rules(readable(access), read))?
            .add_rules(path_beneath_rules(&access.write, write))?
            .add_rules(path_beneath_rules(["/dev/null"], AccessFs::WriteFile))?;
    }
    Option::from(ruleset).context(MISSING)
}

/// Adds a rule to read all of a namespace's own root, which exists only between fork and exec. The
/// landlock crate cannot be used there, as it may allocate.
#[allow(unsafe_code)]
pub fn allow_reading_root(ruleset: &OwnedFd) -> io::Result<()> {
    const PATH_BENEATH: i32 = 1;
    #[repr(C, packed)]
    struct Rule(u64, i32);
    let root = rustix::fs::open(c"/", OFlags::PATH | OFlags::CLOEXEC, Mode::empty())?;
    let read = AccessFs::ReadFile | AccessFs::ReadDir;
    let rule = Rule(read.bits(), root.as_raw_fd());
    let (call, ruleset) = (libc::SYS_landlock_add_rule, ruleset.as_raw_fd());
    // SAFETY: both descriptors are open, and `rule` has the layout that this kind of rule has.
    checked(unsafe { libc::syscall(call, ruleset, PATH_BENEATH, &raw const rule, 0) }).map(drop)
}

/// Applies `ruleset` to the calling process. The landlock crate's own function would use up the
/// ruleset, which serves many processes.
#[allow(unsafe_code)]
pub fn restrict_to(ruleset: &OwnedFd) -> io::Result<()> {
    let (call, ruleset) = (libc::SYS_landlock_restrict_self, ruleset.as_raw_fd());
    // SAFETY: the call takes an open descriptor and flags, and touches no memory.
    checked(unsafe { libc::syscall(call, ruleset, 0) }).map(drop)
}

/// The system folder through which confined code could read `path`, if there is one.
pub fn exposing(path: &Path) -> Option<PathBuf> {
    let path = path.canonicalize().ok()?;
    let folders = LIBRARIES.iter().chain(&TOOLS).chain(&C_HEADERS);
    let mut folders = folders.flat_map(std::fs::canonicalize);
    folders.find(|folder| path.starts_with(folder))
}
