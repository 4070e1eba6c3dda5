//! The locks on an output folder.

use std::fs::{File, TryLockError};
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use derive_more::Display;

use crate::files;

pub(super) const LOCK: &str = "record/lock";
/// A marking page holds this one too while it writes the reports, which is soon over.
const PAGE_LOCK: &str = "record/page-lock";

pub struct Lock(pub(super) File);

#[derive(Debug, Display)]
#[display("another `patience grade` or `patience report` is using {}. Wait for it to end.", _0.display())]
pub struct InUse(pub PathBuf);

impl Drop for Lock {
    /// Closing the file is not enough while a process that is just being started has a copy of it.
    fn drop(&mut self) {
        let _ = self.0.unlock();
    }
}

impl Lock {
    /// It waits for a marking page, and for no other run. Any error but a lock that is taken means a file
    /// system without locks, which is no reason to refuse.
    pub(super) fn for_a_run(out: &Path, is_for_a_page: bool) -> Result<Lock> {
        let _turn = (!is_for_a_page && out.join(PAGE_LOCK).exists()).then(|| Lock::for_a_page(out));
        let lock = Lock(files::lock_file(&out.join(LOCK))?);
        if let Err(TryLockError::WouldBlock) = lock.0.try_lock() {
            bail!(InUse(out.into()));
        }
        Ok(lock)
    }

    /// Waits until no other page is writing the reports.
    pub fn for_a_page(out: &Path) -> Result<Lock> {
        let lock = Lock(files::lock_file(&out.join(PAGE_LOCK))?);
        let _ = lock.0.lock();
        Ok(lock)
    }
}
