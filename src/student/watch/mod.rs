//! Watch mode: a verdict after each save.
//!
//! Three threads share the work, so that none waits for another. [`saves`] notices changed files,
//! [`worker`] runs the tests, and the first thread reads keys and draws the [`view`].

mod drawing;
mod focus;
mod inbox;
mod saves;
mod view;
mod worker;

use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use anyhow::Result;

use crate::ui::terminal::{self, Input, LONGEST_WAIT, Mouse, Screen};
use inbox::{Inbox, Order};
use view::{Reaction, View};
use worker::Update;

/// The first build cannot be cancelled, and quitting does not wait for it.
const WAIT_FOR_THE_WORKER: Duration = Duration::from_millis(500);

/// Watches the course in `root` until the student quits.
pub fn run(root: PathBuf) -> Result<()> {
    let mut screen = Screen::take(Mouse::Free)?;
    let inbox = Inbox::default();
    let (sender, updates) = mpsc::channel();
    let waker = screen.waker();
    worker::start(inbox.clone(), move |update| {
        let _ = sender.send(update);
        waker.wake();
    })?;
    saves::start(root, inbox.clone())?;
    let ended = converse(&mut screen, &inbox, &updates);
    drop(screen);

    // The worker ends the compiler or the test that it is running, and then hangs up.
    inbox.post(Order::Quit);
    let deadline = Instant::now() + WAIT_FOR_THE_WORKER;
    while updates
        .recv_timeout(deadline.saturating_duration_since(Instant::now()))
        .is_ok()
    {}
    ended
}

fn converse(screen: &mut Screen, inbox: &Inbox, updates: &Receiver<Update>) -> Result<()> {
    let mut view = View::default();
    let mut has_changed = true;
    loop {
        for update in updates.try_iter() {
            view.hear(update);
            has_changed = true;
        }
        if std::mem::take(&mut has_changed) {
            screen.draw(|frame| drawing::draw(frame, &mut view))?;
        }
        match screen.input(LONGEST_WAIT)? {
            Input::Nothing => {}
            Input::Interrupt => return Ok(()),
            Input::Event(event) => {
                has_changed = true;
                match terminal::plain_key(&event).map(|key| view.press(key)) {
                    Some(Reaction::Quit) => return Ok(()),
                    Some(Reaction::Order(order)) => inbox.post(order),
                    Some(Reaction::Redraw) | None => {}
                }
            }
        }
    }
}
