//! Which files a confined process can reach.

use std::os::fd::OwnedFd;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use landlock::{
    ABI, Access as _, AccessFs, CompatLevel, Compatible, Ruleset, RulesetAttr, RulesetCreatedAttr,
    Scope, path_beneath_rules,
};

use crate::sandbox::{Access, Role};

/// The first ABI, of Linux 5.13, forbids every rename between folders, and rustc needs one. seccomp
/// covers what the ABIs after the second add. They are used if the kernel has them.
const NEEDED: ABI = ABI::V2;
const WANTED: ABI = ABI::V6;

/// Never all of `/usr` or `/etc`: a course may be in `/usr/src`, and `/etc` has secrets.
const LIBRARIES: [&str; 9] = [
    "/lib",
    "/lib64",
    "/usr/lib",
    "/usr/lib64",
    "/usr/local/lib",
    "/nix/store",
    "/etc/ld.so.cache",
    "/dev/urandom",
    "/dev/null",
];
const TOOLS: [&str; 3] = ["/bin", "/usr/bin", "/usr/libexec"];
const C_HEADERS: [&str; 2] = ["/usr/include", "/usr/local/include"];

/// The rules for `access`, or with `None` rules that allow nothing.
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
        let special =
            AccessFs::MakeChar | AccessFs::MakeBlock | AccessFs::MakeSym | AccessFs::MakeFifo;
        let mut write =
            AccessFs::from_all(WANTED) & !(special | AccessFs::MakeSock | AccessFs::Execute);
        let mut tools = Vec::new();
        if access.role == Role::Compiler {
            write |= AccessFs::Execute | AccessFs::MakeSym;
            tools.extend(TOOLS.iter().chain(&C_HEADERS));
        }
        ruleset = ruleset
            .add_rules(path_beneath_rules(LIBRARIES.iter().chain(tools), read))?
            .add_rules(path_beneath_rules(
                access.public.iter().chain(&access.read),
                read,
            ))?
            .add_rules(path_beneath_rules(&access.write, write))?
            .add_rules(path_beneath_rules(["/dev/null"], AccessFs::WriteFile))?;
    }
    Option::from(ruleset).context(MISSING)
}

/// The system folder through which confined code could read `path`, if there is one.
pub fn exposing(path: &Path) -> Option<PathBuf> {
    let path = path.canonicalize().ok()?;
    let mut folders = LIBRARIES
        .iter()
        .chain(&TOOLS)
        .chain(&C_HEADERS)
        .flat_map(std::fs::canonicalize);
    folders.find(|folder| path.starts_with(folder))
}
