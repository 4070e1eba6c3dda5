//! The locks on an output folder.

use std::fs::{File, TryLockError};
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use derive_more::Display;

use crate::files;

const LOCK: &str = "record/lock";
/// A marking page holds this second lock while it writes the reports. That is soon over, so other runs wait for it.
const PAGE_LOCK: &str = "record/page-lock";

/// A lock on a file, which is held until this is dropped.
pub struct Lock(pub(super) File);

/// The error when another run has locked this folder.
#[derive(Debug, Display)]
#[display("another `patience grade` or `patience report` is using {}. Wait for it to end.", _0.display())]
pub struct InUse(pub PathBuf);

impl Drop for Lock {
    /// Unlocks explicitly. Closing the file is not enough while a child process that is just being started has a copy
    /// of its descriptor.
    fn drop(&mut self) {
        let _ = self.0.unlock();
    }
}

impl Lock {
    /// Locks the folder `out`. This waits for a marking page that is writing the reports, but fails with [`InUse`] if
    /// any other run has the lock.
    ///
    /// Any other error from locking means a file system without locks, which is no reason to refuse.
    pub(super) fn for_a_run(out: &Path, is_for_a_page: bool) -> Result<Lock> {
        let _turn = (!is_for_a_page && out.join(PAGE_LOCK).exists()).then(|| Lock::for_a_page(out));
        let lock = Lock(files::open_lock_file(&out.join(LOCK))?);
        if let Err(TryLockError::WouldBlock) = lock.0.try_lock() {
            bail!(InUse(out.into()));
        }
        Ok(lock)
    }

    /// Keeps runs out of `folder` while it is read. A folder without a lock file is left as it is.
    pub(super) fn for_reading(folder: &Path) -> Result<Option<Lock>> {
        let lock = File::open(folder.join(LOCK)).ok().map(Lock);
        match lock.as_ref().map(|Lock(file)| file.try_lock_shared()) {
            Some(Err(TryLockError::WouldBlock)) => bail!(InUse(folder.into())),
            _ => Ok(lock),
        }
    }

    /// Takes the marking pages' lock, and waits until no other page is writing the reports.
    pub fn for_a_page(out: &Path) -> Result<Lock> {
        let lock = Lock(files::open_lock_file(&out.join(PAGE_LOCK))?);
        let _ = lock.0.lock();
        Ok(lock)
    }
}
