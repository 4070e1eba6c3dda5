//! Confinement on Linux: Landlock for files, seccomp for everything else, and namespaces for the
//! rights that those two cannot keep within bounds.

mod errno;
mod keeper;
mod namespaces;
mod paths;
mod refused;
mod root;
mod supervisor;
mod syscalls;

use std::ffi::CString;
use std::io;
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;

use anyhow::{Context, Result, bail};
use seccompiler::BpfProgram;

use super::{Access, Role};
use namespaces::Namespaces;
pub use namespaces::check_support as check_namespaces;
pub use supervisor::Supervisor;

/// The confinement for one [`Access`], prepared once for any number of processes.
pub struct Restrictions {
    access: Access,
    ruleset: Option<OwnedFd>,
    filter: Option<BpfProgram>,
    namespaces: Option<Arc<Namespaces>>,
    /// The user and group that processes run as. The user owns the private files of `access` until this value is
    /// dropped.
    user: Option<(u32, u32)>,
}

/// All that one process needs to confine itself.
pub struct Entry {
    /// The namespaces to enter, and the folder to start in there.
    namespaces: Option<(Arc<Namespaces>, CString)>,
    ruleset: Option<OwnedFd>,
    filter: Option<BpfProgram>,
    /// The socket on which the filter's listener is sent to the grader. Only a test has one.
    to_grader: Option<UnixStream>,
}

/// Fails unless this system has Landlock and seccomp, and they keep `secrets` out of confined code's reach.
pub fn check_landlock(secrets: &[&Path]) -> Result<()> {
    paths::ruleset(None)?;
    syscalls::check_support()?;
    if let Some((secret, folder)) = secrets
        .iter()
        .find_map(|secret| Some((secret, paths::exposing(secret)?)))
    {
        let (secret, folder) = (secret.display(), folder.display());
        bail!("{secret} is inside {folder}, which the compiler must be able to read");
    }
    Ok(())
}

impl Restrictions {
    /// With a `user` and group, processes run as that user, under seccomp if the system has it. Without one, they
    /// run under both Landlock and seccomp. A test whose rights need namespaces gets them if the system has them.
    pub fn new(access: &Access, user: Option<(u32, u32)>) -> Result<Restrictions> {
        let has_namespaces = match access.role {
            Role::Compiler => false,
            Role::Test(rights) => {
                let wants_them = rights.file_attributes || rights.processes || rights.network;
                wants_them && namespaces::check_support(user).is_ok()
            }
        };
        let filter = syscalls::filter(access.role, has_namespaces);
        let (ruleset, filter) = match user {
            None => (Some(paths::ruleset(Some(access))?), Some(filter?)),
            Some(_) => (None, syscalls::check_support().and(filter).ok()),
        };
        let namespaces = has_namespaces.then(|| Namespaces::new(access, user));
        Ok(Restrictions {
            access: access.clone(),
            ruleset,
            filter,
            namespaces: namespaces.transpose()?.map(Arc::new),
            user,
        })
    }

    pub fn has_namespaces(&self) -> bool {
        self.namespaces.is_some()
    }

    /// Lends all the private files and folders of the access, as [`Self::lend`] does.
    pub fn lend_private_paths(&self) -> Result<()> {
        self.private_paths().try_for_each(|path| self.lend(path))
    }

    fn private_paths(&self) -> impl Iterator<Item = &PathBuf> {
        let paths = self.access.read.iter().chain(&self.access.write);
        paths.filter(|path| path.exists())
    }

    /// Gives `folder` and all that is in it to the user that processes run as, if there is one.
    pub fn lend(&self, folder: &Path) -> Result<()> {
        self.user
            .map_or(Ok(()), |(uid, _)| change_owner(folder, uid))
    }

    /// Sets the user of `command`. Returns what its process confines itself with, and the socket for
    /// [`Supervisor::receive`].
    pub fn entry(&self, command: &mut Command) -> Result<(Entry, UnixStream)> {
        if let Some((uid, gid)) = self.user {
            command.uid(uid).gid(gid);
        }
        let folder = root::c_path(command.get_current_dir().unwrap_or(Path::new("/")))?;
        let namespaces = self
            .namespaces
            .clone()
            .map(|namespaces| (namespaces, folder));
        let ruleset = match &self.ruleset {
            // The process adds a rule for its root, so it cannot share the ruleset.
            Some(_) if namespaces.is_some() => Some(paths::ruleset(Some(&self.access))?),
            Some(shared) => Some(shared.try_clone()?),
            None => None,
        };
        let (to_grader, from_process) = UnixStream::pair()?;
        let entry = Entry {
            namespaces,
            ruleset,
            filter: self.filter.clone(),
            to_grader: (self.access.role != Role::Compiler).then_some(to_grader),
        };
        Ok((entry, from_process))
    }
}

impl Entry {
    /// Confines the calling process. It runs between fork and exec, so it must not allocate.
    pub fn enter(&mut self) -> io::Result<()> {
        rustix::thread::set_no_new_privs(true)?;
        withhold_inherited_files();
        if let Some((namespaces, folder)) = &self.namespaces {
            namespaces.enter(folder)?;
            (self.ruleset.iter()).try_for_each(paths::allow_reading_root)?;
        }
        self.ruleset.iter().try_for_each(paths::restrict_to)?;
        let Some(filter) = &mut self.filter else {
            return Ok(());
        };
        syscalls::fill_in_process_id(filter, std::process::id());
        if let Some(grader) = &self.to_grader
            && supervisor::apply_supervised(filter, grader)?
        {
            return Ok(());
        }
        // The system gave no listener: a process can have only one, and WSL 2 or a container may have taken it. So the
        // filter refuses the same calls by itself.
        let (supervised, plain) = (libc::SECCOMP_RET_USER_NOTIF, libc::SECCOMP_RET_ERRNO);
        syscalls::replace_action(filter, supervised, plain);
        seccompiler::apply_filter(filter).map_err(|_| io::Error::last_os_error())
    }
}

/// Has exec close every descriptor except the standard three. The grader may have been started with open files or
/// sockets, which exec would pass on. Only a kernel that is too old for Landlock lacks this call.
#[allow(unsafe_code)]
fn withhold_inherited_files() {
    let (call, on_exec) = (libc::SYS_close_range, libc::CLOSE_RANGE_CLOEXEC);
    // SAFETY: it takes only numbers, and closes nothing before exec.
    unsafe { libc::syscall(call, 3, u32::MAX, on_exec) };
}

/// Gives the private paths, though not what is inside them, back to root.
impl Drop for Restrictions {
    fn drop(&mut self) {
        if self.user.is_some() {
            for path in self.private_paths() {
                let _ = std::os::unix::fs::lchown(path, Some(0), None);
            }
        }
    }
}

fn change_owner(folder: &Path, uid: u32) -> Result<()> {
    for entry in walkdir::WalkDir::new(folder) {
        let entry = entry?;
        std::os::unix::fs::lchown(entry.path(), Some(uid), None)
            .with_context(|| format!("cannot give {} to user {uid}", entry.path().display()))?;
    }
    Ok(())
}
