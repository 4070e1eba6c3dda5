//! Unconfined tests share the machine's ports, so those that use the network take turns.

use std::sync::{Arc, Mutex, PoisonError, Weak};
use std::thread::{self, ThreadId};

use anyhow::Result;

use super::Cancel;
use super::meter::TICK;

static HOLDER: Mutex<Weak<ThreadId>> = Mutex::new(Weak::new());

/// The turn lasts until this is dropped. A thread that has it already need not wait for itself.
pub struct Turn {
    _holder: Arc<ThreadId>,
}

impl Turn {
    pub fn wait(cancel: &Cancel) -> Result<Turn> {
        let this_thread = thread::current().id();
        loop {
            let mut holder = HOLDER.lock().unwrap_or_else(PoisonError::into_inner);
            let current = holder.upgrade().unwrap_or_else(|| Arc::new(this_thread));
            if *current == this_thread {
                *holder = Arc::downgrade(&current);
                return Ok(Turn { _holder: current });
            }
            drop((current, holder));
            cancel.check()?;
            thread::sleep(TICK);
        }
    }
}
