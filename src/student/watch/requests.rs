//! The queue of requests for the worker. A new request cancels whatever the worker is running.

use std::sync::{Arc, Condvar, Mutex, PoisonError};

use crate::course::{CourseFiles, Work};
use crate::sandbox::Cancel;

/// The course and the student's code as they were at one moment, or why they cannot be read.
pub type SavedFiles = Result<(Arc<CourseFiles>, Work), String>;

pub enum Request {
    Saved(SavedFiles),
    Rerun,
    Go(Step),
    /// Go to the exercise with this name.
    Choose(String),
    Quit,
}

/// A move to another exercise, which the worker has to find.
#[derive(Clone, Copy)]
pub enum Step {
    Next,
    PastWarmUps,
    BackToWarmUps,
}

#[derive(Default)]
pub struct RequestQueue {
    waiting: Mutex<Vec<Request>>,
    added: Condvar,
    /// Stops the worker's build or test. It is set exactly while requests are waiting, so it is changed only under
    /// the lock.
    pub cancel: Cancel,
}

impl RequestQueue {
    pub fn push(&self, request: Request) {
        let mut waiting = self.waiting.lock().unwrap_or_else(PoisonError::into_inner);
        waiting.push(request);
        self.cancel.set(true);
        self.added.notify_one();
    }

    /// Waits for a request, and takes all that there are.
    pub fn take_all(&self) -> Vec<Request> {
        let waiting = self.waiting.lock().unwrap_or_else(PoisonError::into_inner);
        let waiting = self.added.wait_while(waiting, |waiting| waiting.is_empty());
        let mut waiting = waiting.unwrap_or_else(PoisonError::into_inner);
        self.cancel.set(false);
        std::mem::take(&mut waiting)
    }
}
