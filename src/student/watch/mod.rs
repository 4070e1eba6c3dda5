//! Watch mode: a verdict after each save.
//!
//! There are three threads, so that the screen never waits for a build. [`file_watcher`] notices
//! saves, [`worker`] runs the tests, and the main thread handles the [`keys`] and draws the [`view`].

mod drawing;
mod file_watcher;
mod focus;
mod keys;
mod requests;
mod view;
mod worker;

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};

use crate::ui::terminal::{Input, Mouse, Screen};
use requests::{Request, RequestQueue};
use view::{View, ViewChange};

/// The first build cannot be cancelled, so quitting waits for the worker no longer than this.
const QUIT_TIMEOUT: Duration = Duration::from_millis(500);

/// Watches the course in `root` until the student quits.
pub fn run(root: PathBuf) -> Result<()> {
    let mut screen = Screen::take(Mouse::Free)?;
    let requests = Arc::new(RequestQueue::default());
    let (sender, changes) = mpsc::channel();
    let wake = screen.waker();
    let send = move |change| {
        let _ = sender.send(change);
        wake();
    };
    spawn(&requests, move |requests| worker::run(requests, send))?;
    spawn(&requests, move |requests| {
        file_watcher::run(&root, requests)
    })?;
    let result = event_loop(&mut screen, &requests, &changes);
    drop(screen);

    // The worker kills the compiler or the test that it is running, and then closes the channel.
    requests.push(Request::Quit);
    let deadline = Instant::now() + QUIT_TIMEOUT;
    let time_left = || deadline.saturating_duration_since(Instant::now());
    while changes.recv_timeout(time_left()).is_ok() {}
    result
}

fn spawn(
    requests: &Arc<RequestQueue>,
    job: impl FnOnce(&RequestQueue) + Send + 'static,
) -> Result<()> {
    let requests = Arc::clone(requests);
    // As much stack as a main thread has, for parsing deeply nested code.
    let builder = thread::Builder::new().stack_size(8 << 20);
    let thread = builder.spawn(move || job(&requests));
    thread.map(drop).context("cannot start a thread")
}

fn event_loop(
    screen: &mut Screen,
    requests: &RequestQueue,
    changes: &Receiver<ViewChange>,
) -> Result<()> {
    let mut view = View::default();
    loop {
        changes.try_iter().for_each(|change| change(&mut view));
        screen.draw(|frame| drawing::draw(frame, &mut view))?;
        match screen.input(Duration::MAX)? {
            Input::Key(key) => keys::press(&mut view, key, requests),
            Input::Quit => return Ok(()),
            Input::Mouse(_) | Input::Nothing => {}
        }
    }
}
