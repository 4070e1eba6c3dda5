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
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result};

use super::stray_work;
use crate::course::history;
use crate::ui::terminal::{Input, Mouse, Screen};
use editor::{Editor, OpensIn};
use requests::{Request, RequestQueue, SavedFiles};
use view::{SendChange, View, ViewChange};

/// The first build cannot be cancelled, so quitting waits for the worker no longer than this.
const QUIT_TIMEOUT: Duration = Duration::from_millis(500);

/// Watches the course in `root` until the student quits.
pub fn run(root: PathBuf) -> Result<()> {
    let mut screen = Screen::take(Mouse::Free, drawing::MIN_SIZE)?;
    let requests = Arc::new(RequestQueue::default());
    let (sender, changes) = mpsc::channel();
    let wake = screen.waker();
    let send: SendChange = Arc::new(move |change| {
        let _ = sender.send(change);
        wake();
    });
    let (report_end, worker_end) = mpsc::channel();
    let (queue, show) = (Arc::clone(&requests), Arc::clone(&send));
    spawn(move || {
        worker::run(&queue, show);
        let _ = report_end.send(());
    })?;
    let (queue, show) = (Arc::clone(&requests), Arc::clone(&send));
    spawn(move || file_watcher::run(&root, |files| on_save(files, &queue, &show)))?;
    let result = event_loop(&mut screen, &requests, &changes, &send);
    drop(screen);

    // The worker kills the compiler or the test that it is running, and then ends.
    requests.push(Request::Quit);
    let _ = worker_end.recv_timeout(QUIT_TIMEOUT);
    result
}

/// Passes a save on to the worker, and adds it to the history. The worker cannot keep the history, as it skips a save
/// when the next one comes.
fn on_save(files: SavedFiles, requests: &RequestQueue, show: &SendChange) {
    requests.push(Request::Saved(files.clone()));
    if let Ok((course_files, work)) = files {
        let lost = history::keep_all(&course_files, &work);
        let correction = stray_work::correction(&course_files, &work);
        show(Box::new(|view| {
            view.correction = correction;
            view.lost = (!lost.is_empty()).then_some((course_files, lost));
        }));
    }
}

fn spawn(job: impl FnOnce() + Send + 'static) -> Result<()> {
    let builder = thread::Builder::new().stack_size(crate::parallel::STACK_BYTES);
    let thread = builder.spawn(job).context("cannot start a thread");
    thread.map(drop)
}

fn event_loop(
    screen: &mut Screen,
    requests: &RequestQueue,
    changes: &Receiver<ViewChange>,
    send: &SendChange,
) -> Result<()> {
    let mut view = View::default();
    loop {
        changes.try_iter().for_each(|change| change(&mut view));
        screen.draw(|frame| drawing::draw(frame, &mut view))?;
        match screen.input(Duration::MAX)? {
            Input::Key(keys::EDIT) => view.notice = edit(screen, &view, Arc::clone(send))?,
            Input::Key(key) => keys::press(&mut view, key, requests),
            Input::Quit => return Ok(()),
            Input::Mouse(_) | Input::Nothing => {}
        }
    }
}

/// Opens the editor at the line to look at, and returns what to tell the student. An editor with a
/// window of its own is not waited for, so its failure is sent later.
fn edit(screen: &mut Screen, view: &View, send: SendChange) -> Result<Option<String>> {
    let (Some((course_files, _)), Some(place)) = (&view.current, view.place()) else {
        return Ok(None);
    };
    let editor = match Editor::find() {
        Ok(editor) => editor,
        Err(error) => return Ok(Some(format!("{error} Or open {place} yourself."))),
    };
    let (mut command, opens_in) = editor.command(&course_files.course.root, &place);
    let (name, opening) = (editor.name(), format!("Opening {place}"));
    let complaint = move |status: io::Result<ExitStatus>| {
        let fault = match status {
            Ok(status) if status.success() => return None,
            Ok(status) => format!("failed ({status})"),
            Err(error) => format!("did not start: {error}"),
        };
        Some(format!("`{name}` {fault}. Open {place} yourself."))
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
    spawn(move || {
        if let Some(complaint) = complaint(child.wait()) {
            send(Box::new(|view| view.notice = Some(complaint)));
        }
    })?;
    Ok(Some(opening))
}
