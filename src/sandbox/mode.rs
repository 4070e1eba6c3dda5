//! The ways of confining a process, and whether this system supports each.

use std::path::Path;
#[cfg(can_confine)]
use std::sync::Arc;

use anyhow::{Result, ensure};

use super::access::Access;
#[cfg(feature = "instructor")]
use super::access::Rights;
use super::policy::Policy;
#[cfg(can_confine)]
use super::{access::Role, confine, usage::Extent};

/// How a process is confined, in addition to its limits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sandbox {
    /// Not at all: the code is the user's own, or they chose to trust it.
    Open,
    /// Landlock and seccomp.
    #[cfg(feature = "instructor")]
    Landlock,
    /// The process runs as this unprivileged user and group, under seccomp if the system has it. The user owns the
    /// process's folders while it runs, so only one submission may be graded at a time.
    #[cfg(feature = "instructor")]
    User { uid: u32, gid: u32 },
}

#[cfg(can_confine)]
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
            Sandbox::Landlock => confine::check_landlock(secrets)?,
        }
        Ok(())
    }

    /// Fails, with the cause, unless this system can give a confined test these rights.
    pub fn check_rights(self, rights: Rights) -> Result<()> {
        if self == Sandbox::Open || !(rights.network || rights.processes) {
            return Ok(());
        }
        confine::check_namespaces(self.user()).map_err(|cause| {
            anyhow::anyhow!(
                "`network` and `processes` need user namespaces, and this system forbids them: \
                 {cause}.\nOn Ubuntu, permit them with `sudo sysctl \
                 kernel.apparmor_restrict_unprivileged_userns=0`. Elsewhere, see that `sysctl \
                 user.max_user_namespaces` is not 0, and grade outside any container"
            )
        })
    }

    /// Prepares this sandbox for processes that are to have `access`.
    pub fn policy(self, access: &Access) -> Result<Policy> {
        let mut policy = Policy::open(access);
        if self == Sandbox::Open {
            return Ok(policy);
        }
        let user = self.user();
        if let Role::Test(rights) = access.role {
            self.check_rights(rights)?;
        }
        let restrictions = confine::Restrictions::new(access, user)?;
        if user.is_some() && access.role != Role::Compiler {
            // The folders are emptied before they are lent. What an earlier test has left may be nested too deeply to
            // lend, or be a link to someone else's file.
            policy.empty_folders()?;
        }
        restrictions.lend_private_paths()?;
        if restrictions.has_namespaces() {
            policy.extent = Extent::BelowKeeper;
        }
        policy.confinement = Some(Arc::new(restrictions));
        Ok(policy)
    }

    fn user(self) -> Option<(u32, u32)> {
        match self {
            Sandbox::User { uid, gid } => Some((uid, gid)),
            Sandbox::Open | Sandbox::Landlock => None,
        }
    }
}

/// The same functions for a build of Patience that cannot confine code. They accept only [`Sandbox::Open`].
#[cfg(not(can_confine))]
impl Sandbox {
    pub fn policy(self, access: &Access) -> Result<Policy> {
        self.check(&[]).map(|()| Policy::open(access))
    }

    #[cfg(feature = "instructor")]
    pub fn check_rights(self, _: Rights) -> Result<()> {
        self.check(&[])
    }

    pub fn check(self, _: &[&Path]) -> Result<()> {
        ensure!(self == Sandbox::Open, "only Linux can confine code");
        Ok(())
    }
}
