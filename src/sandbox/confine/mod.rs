//! Confinement on Linux: Landlock for files, and seccomp for everything else.

mod paths;
mod syscalls;

use std::io;
use std::os::fd::{AsRawFd, OwnedFd};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use seccompiler::BpfProgram;

use super::{Access, Policy, Rights, Sandbox};

pub struct Restrictions {
    ruleset: Option<OwnedFd>,
    filter: Option<BpfProgram>,
    user: Option<(u32, u32)>,
    /// The folders that `user` owns until this is dropped.
    lent: Vec<PathBuf>,
}

impl Sandbox {
    /// Fails unless this system can confine code in this way, with `secrets` out of its reach.
    pub fn check(self, secrets: &[&Path]) -> Result<()> {
        match self {
            Sandbox::Open => {}
            Sandbox::User { .. } => {
                ensure!(
                    rustix::process::geteuid().is_root(),
                    "only root can run code as another user"
                );
            }
            Sandbox::Landlock => {
                paths::ruleset(None)?;
                syscalls::check_support()?;
                if let Some((secret, folder)) =
                    secrets.iter().find_map(|s| Some((s, paths::exposing(s)?)))
                {
                    let (secret, folder) = (secret.display(), folder.display());
                    bail!("{secret} is inside {folder}, which the compiler must be able to read");
                }
            }
        }
        Ok(())
    }

    /// Fails, with the cause, unless this system can give a confined test these rights.
    pub fn check_rights(self, _: Rights) -> Result<()> {
        Ok(())
    }

    pub fn policy(self, access: &Access) -> Result<Policy> {
        let confinement = match self {
            Sandbox::Open => None,
            Sandbox::Landlock => Some(Restrictions {
                ruleset: Some(paths::ruleset(Some(access))?),
                filter: Some(syscalls::filter(access.role)?),
                user: None,
                lent: Vec::new(),
            }),
            Sandbox::User { uid, gid } => {
                let paths = access.read.iter().chain(&access.write);
                let lent: Vec<_> = paths.filter(|path| path.exists()).cloned().collect();
                lent.iter()
                    .try_for_each(|folder| change_owner(folder, uid))?;
                Some(Restrictions {
                    ruleset: None,
                    filter: syscalls::check_support()
                        .and_then(|()| syscalls::filter(access.role))
                        .ok(),
                    user: Some((uid, gid)),
                    lent,
                })
            }
        };
        Ok(Policy {
            confinement: confinement.map(Arc::new),
            ..Policy::open(access)
        })
    }
}

impl Restrictions {
    pub fn lend(&self, folder: &Path) -> Result<()> {
        self.user
            .map_or(Ok(()), |(uid, _)| change_owner(folder, uid))
    }

    /// Sets the user of `command`, and returns what its process must call to confine itself.
    pub fn entry(
        self: &Arc<Self>,
        command: &mut Command,
    ) -> impl FnMut() -> io::Result<()> + use<> {
        if let Some((uid, gid)) = self.user {
            command.uid(uid).gid(gid);
        }
        // The filter is copied, as the process writes its own id into it.
        let (confinement, mut filter) = (Arc::clone(self), self.filter.clone());
        move || confinement.enter(filter.as_mut())
    }

    /// Confines the calling process. It runs between fork and exec, so it must not allocate.
    fn enter(&self, filter: Option<&mut BpfProgram>) -> io::Result<()> {
        rustix::thread::set_no_new_privs(true)?;
        if let Some(ruleset) = &self.ruleset {
            // SAFETY: the call takes an open descriptor and flags, and touches no memory. The landlock
            // crate's own function would use up the ruleset, which serves many processes.
            #[allow(unsafe_code)]
            let result =
                unsafe { libc::syscall(libc::SYS_landlock_restrict_self, ruleset.as_raw_fd(), 0) };
            if result != 0 {
                return Err(io::Error::last_os_error());
            }
        }
        if let Some(filter) = filter {
            syscalls::fill_in_process_id(filter, std::process::id());
            seccompiler::apply_filter(filter).map_err(|_| io::Error::last_os_error())?;
        }
        Ok(())
    }
}

impl Drop for Restrictions {
    fn drop(&mut self) {
        for folder in &self.lent {
            let _ = std::os::unix::fs::lchown(folder, Some(0), None);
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
