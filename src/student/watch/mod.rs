//! Watch mode: a verdict after each save.
//!
//! There are three threads, so that the screen never waits for a build. [`file_watcher`] notices
//! saves, [`worker`] runs the tests, and the main thread handles the [`keys`] and draws the [`view`].

mod drawing;
mod editor;
mod file_watcher;
mod focus;
mod keys;
mod page;
mod requests;
mod view;
mod worker;

use std::io;
use std::path::PathBuf;
use std::process::{ExitStatus, Stdio};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};

use super::correction;
use crate::course::history;
use crate::ui::terminal::{Input, Mouse, Screen};
use editor::{Editor, OpensIn};
use requests::{Request, RequestQueue, SavedFiles};
use view::{View, ViewChange};

/// The first build cannot be cancelled, so quitting waits for the worker no longer than this.
const QUIT_TIMEOUT: Duration = Duration::from_millis(500);

/// Watches the course in `root` until the student quits.
pub fn run(root: PathBuf) -> Result<()> {
    let mut screen = Screen::take(Mouse::Free, drawing::MIN_SIZE)?;
    let requests = Arc::new(RequestQueue::default());
    let (sender, changes) = mpsc::channel();
    let wake = screen.waker();
    let send = Arc::new(move |change| {
        let _ = sender.send(change);
        wake();
    });
    // The file watcher never ends, so it gets only a weak reference. Otherwise it would keep the channel open after
    // the worker has quit.
    let weak = Arc::downgrade(&send);
    let show = move |change| weak.upgrade().map_or((), |send| send(change));
    spawn(&requests, move |requests| worker::run(requests, send))?;
    spawn(&requests, move |requests| {
        file_watcher::run(&root, |files| on_save(files, requests, &show))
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

/// Passes a save on to the worker, and adds it to the history. The worker cannot keep the history, as it skips a save
/// when the next one comes.
fn on_save(files: SavedFiles, requests: &RequestQueue, show: &impl Fn(ViewChange)) {
    requests.push(Request::Saved(files.clone()));
    if let Ok((course_files, work)) = files {
        let lost = history::keep_all(&course_files, &work);
        let correction = correction::advice(&course_files, &work);
        show(Box::new(|view| {
            view.correction = correction;
            view.lost = (!lost.is_empty()).then_some((course_files, lost));
        }));
    }
}

fn spawn(
    requests: &Arc<RequestQueue>,
    job: impl FnOnce(&RequestQueue) + Send + 'static,
) -> Result<()> {
    let requests = Arc::clone(requests);
    let builder = thread::Builder::new().stack_size(crate::parallel::STACK_BYTES);
    let thread = builder.spawn(move || job(&requests));
    thread.map(drop).context("cannot start a thread")
}

fn event_loop(
    screen: &mut Screen,
    requests: &RequestQueue,
    changes: &Receiver<ViewChange>,
) -> Result<()> {
    let mut view = View::default();
    let (notify, notices) = mpsc::channel();
    loop {
        changes.try_iter().for_each(|change| change(&mut view));
        view.notice = notices.try_iter().last().or(view.notice);
        screen.draw(|frame| drawing::draw(frame, &mut view))?;
        match screen.input(Duration::MAX)? {
            Input::Key(key) => {
                view.notice = None;
                match key {
                    keys::EDIT => view.notice = edit(screen, &view, notify.clone())?,
                    _ => keys::press(&mut view, key, requests),
                }
            }
            Input::Quit => return Ok(()),
            Input::Mouse(_) | Input::Nothing => {}
        }
    }
}

/// Opens the editor at the line to look at, and returns what to tell the student. An editor with a
/// window of its own is not waited for, so its failure goes to `notify` later.
fn edit(screen: &mut Screen, view: &View, notify: Sender<String>) -> Result<Option<String>> {
    let (Some((course_files, _)), Some(place)) = (&view.current, view.place()) else {
        return Ok(None);
    };
    let editor = match Editor::find() {
        Ok(editor) => editor,
        Err(error) => return Ok(Some(format!("{error} Or open {place} yourself."))),
    };
    let (mut command, opens_in) = editor.command(&course_files.course.root, &place);
    let (name, opening) = (editor.name(), format!("Opening {place}"));
    let complaint = move |status: io::Result<ExitStatus>| match status {
        Ok(status) if status.success() => None,
        Ok(status) => Some(format!(
            "`{name}` failed ({status}). Open {place} yourself."
        )),
        Err(error) => Some(format!(
            "`{name}` did not start: {error}. Open {place} yourself."
        )),
    };
    if opens_in == OpensIn::Terminal {
        return Ok(complaint(screen.lend(|| command.status())?));
    }
    command.stdin(Stdio::null());
    command.stdout(Stdio::null()).stderr(Stdio::null());
    // Closing the terminal must not close the editor, with unsaved work in it.
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut command, 0);
    let mut child = match command.spawn() {
        Ok(child) => child,
        Err(error) => return Ok(complaint(Err(error))),
    };
    let wake = screen.waker();
    let wait = move || {
        complaint(child.wait()).map(|complaint| notify.send(complaint));
        wake();
    };
    (thread::Builder::new().spawn(wait)).context("cannot start a thread")?;
    Ok(Some(opening))
}
