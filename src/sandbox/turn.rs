//! Unconfined tests share the machine's ports, so those that use the network take turns.

use std::sync::{Arc, Mutex, PoisonError, Weak};
use std::thread::{self, ThreadId};

use anyhow::Result;

use super::Cancel;
use super::meter::TICK;

/// The thread whose turn it is, for as long as it has a [`Turn`].
static HOLDER: Mutex<Weak<ThreadId>> = Mutex::new(Weak::new());

/// The right to use the ports, until this value is dropped. A thread that has a turn already gets another at once.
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
