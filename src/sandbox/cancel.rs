//! Stopping a run from another thread.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::Result;

/// Lets one thread tell another to stop its run.
#[derive(Clone, Debug, Default)]
pub struct Cancel(Arc<AtomicBool>);

impl Cancel {
    pub fn set(&self, cancelled: bool) {
        self.0.store(cancelled, Ordering::SeqCst);
    }

    /// Fails with [`Cancelled`] if the run is to stop.
    pub fn check(&self) -> Result<()> {
        anyhow::ensure!(!self.0.load(Ordering::SeqCst), Cancelled);
        Ok(())
    }
}

/// The error with which a run ends when its [`Cancel`] is set.
#[derive(Debug)]
pub struct Cancelled;

impl std::fmt::Display for Cancelled {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("the run was stopped")
    }
}
