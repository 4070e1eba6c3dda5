//! A sandbox that is ready for processes to start in it.

use std::path::PathBuf;
#[cfg(can_confine)]
use std::sync::Arc;

use anyhow::Result;

use super::access::{Access, Rights, Role};
#[cfg(can_confine)]
use super::confine::Restrictions;
use super::leftovers::remove_leftovers;
use super::usage::Extent;

/// A sandbox prepared for one [`Access`]. Any number of processes can be started in it.
#[derive(Clone, Default)]
pub struct Policy {
    /// The rights of a test, or `None` if the process is a compiler.
    pub(super) rights: Option<Rights>,
    pub(super) extent: Extent,
    /// The folders that the process may write to.
    write: Vec<PathBuf>,
    #[cfg(can_confine)]
    pub(super) confinement: Option<Arc<Restrictions>>,
}

impl Policy {
    /// A policy that sets limits, and confines nothing.
    pub(super) fn open(access: &Access) -> Policy {
        let rights = match access.role {
            Role::Compiler => None,
            Role::Test(rights) => Some(rights),
        };
        let extent = match rights {
            Some(rights) if !rights.own_programs && !rights.processes => Extent::Alone,
            _ => Extent::Family,
        };
        Policy {
            rights,
            extent,
            write: access.write.clone(),
            #[cfg(can_confine)]
            confinement: None,
        }
    }

    pub fn is_confined(&self) -> bool {
        #[cfg(can_confine)]
        return self.confinement.is_some();
        #[cfg(not(can_confine))]
        false
    }

    pub fn allows_processes(&self) -> bool {
        self.rights.is_some_and(|rights| rights.processes)
    }

    /// Removes all that an earlier process has left in the folders that it could write to.
    pub fn empty_folders(&self) -> Result<()> {
        for folder in &self.write {
            // A folder that lies inside an earlier one has just been removed with the rest, so it is made again.
            crate::files::make_folder(folder)?;
            remove_leftovers(folder)?;
        }
        Ok(())
    }

    /// Lets a process that runs as another user change the files that were put in its writable folders after this
    /// policy was made.
    pub fn lend_folders(&self) -> Result<()> {
        #[cfg(can_confine)]
        if let Some(confinement) = &self.confinement {
            return self
                .write
                .iter()
                .try_for_each(|folder| confinement.lend(folder));
        }
        Ok(())
    }
}
