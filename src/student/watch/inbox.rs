//! Orders for the worker. A new one stops whatever it is running.

use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};

use crate::course::{CourseFiles, Work};
use crate::sandbox::Cancel;

pub enum Order {
    /// The files have changed. An `Err` says why they cannot be read.
    Saved(Result<Files, String>),
    Rerun,
    Next,
    Choose(String),
    Quit,
}

/// The course and the student's code, as they were at one moment.
#[derive(Clone)]
pub struct Files {
    pub course_files: Arc<CourseFiles>,
    pub work: Work,
}

#[derive(Clone, Default)]
pub struct Inbox(Arc<Shared>);

#[derive(Default)]
struct Shared {
    tray: Mutex<Tray>,
    has_orders: Condvar,
}

/// Under one lock, so that `cancel` is set exactly while orders are waiting.
#[derive(Default)]
struct Tray {
    orders: Vec<Order>,
    cancel: Cancel,
}

impl Inbox {
    pub fn post(&self, order: Order) {
        let mut tray = self.tray();
        tray.orders.push(order);
        tray.cancel.set(true);
        self.0.has_orders.notify_one();
    }

    /// Waits for an order, and takes all that there are.
    pub fn take(&self) -> Vec<Order> {
        let waited = self
            .0
            .has_orders
            .wait_while(self.tray(), |tray| tray.orders.is_empty());
        let mut tray = waited.unwrap_or_else(PoisonError::into_inner);
        tray.cancel.set(false);
        std::mem::take(&mut tray.orders)
    }

    /// From now on, an order sets `cancel`.
    pub fn interrupt_with(&self, cancel: Cancel) {
        let mut tray = self.tray();
        cancel.set(!tray.orders.is_empty());
        tray.cancel = cancel;
    }

    fn tray(&self) -> MutexGuard<'_, Tray> {
        self.0.tray.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
