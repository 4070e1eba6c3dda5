//! Noticing saves.
//!
//! The files are polled and compared by content. A file system event only makes the next poll come
//! sooner, so it does not matter how an editor saves, or whether events arrive at all.

use std::path::Path;
use std::sync::Arc;
use std::sync::mpsc::{self, SyncSender};
use std::thread;
use std::time::{Duration, Instant};

use notify::{Config, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher};

use super::requests::SavedFiles;
use crate::course::package::{RULES, STUB_FILE, STUB_FOLDER};
use crate::course::{
    Course, CourseFiles, EXERCISES, MANIFEST, SCRATCH, SOLUTIONS, STUBS, TEST_ROOT, Tree, Work,
};
use crate::explain::diagnosis;
use crate::files;

const WORK_POLL_INTERVAL: Duration = Duration::from_millis(150);
const COURSE_POLL_INTERVAL: Duration = Duration::from_secs(1);
/// How long to wait after an event before polling, as one save causes several events.
const DEBOUNCE: Duration = Duration::from_millis(4);
/// A file that is gone, empty or locked is most likely being saved, unless it stays so for this long.
const LONGEST_SAVE: Duration = Duration::from_millis(400);

/// The student's files at one poll.
#[derive(PartialEq)]
struct Poll {
    work: Result<Work, String>,
    /// The manifests and Rust files under `exercises`, as a change to one that is no exercise can cause a warning. And
    /// the scratch program, so that each of its versions is kept.
    others: Tree,
}

/// Gives `on_save` the files as they are now, and again after each change, until the program ends.
pub fn run(root: &Path, on_save: impl Fn(SavedFiles)) {
    let (sender, events) = mpsc::sync_channel(1);
    // This fails if the system has no watches left, and polling then does the job alone.
    let _watcher = send_events(root, sender.clone());
    let wait = || {
        if events.recv_timeout(WORK_POLL_INTERVAL).is_ok() {
            thread::sleep(DEBOUNCE);
        }
    };
    loop {
        watch_work(root, &on_save, wait);
    }
}

/// Loads the course and watches the student's files, until the course itself changes.
fn watch_work(root: &Path, on_save: impl Fn(SavedFiles), wait: impl Fn()) {
    let course_tree = read_course(root);
    let course_files = Course::load(root).and_then(CourseFiles::load);
    let course_files = course_files.map(Arc::new).map_err(message);
    let mut course_polled = Instant::now();
    let mut reported: Option<Poll> = None;
    let mut saving_since = None;
    loop {
        let work = (course_files.clone()).and_then(|it| it.read_work().map_err(message));
        let paths = [crate_paths(root, EXERCISES), vec![SCRATCH.into()]].concat();
        let others = read_files(root, &paths);
        let poll = Poll { work, others };
        let has_lost_a_file = matches!(&reported, Some(old) if poll.lacks_a_file_of(old));
        saving_since = has_lost_a_file.then(|| saving_since.unwrap_or_else(Instant::now));
        let is_saving = saving_since.is_some_and(|start| start.elapsed() < LONGEST_SAVE);
        if !is_saving && reported.as_ref() != Some(&poll) {
            let files = (course_files.clone()).and_then(|it| Ok((it, poll.work.clone()?)));
            on_save(files);
            (reported, saving_since) = (Some(poll), None);
        }
        wait();
        if course_polled.elapsed() >= COURSE_POLL_INTERVAL {
            if read_course(root) != course_tree {
                return;
            }
            course_polled = Instant::now();
        }
    }
}

fn message(error: anyhow::Error) -> String {
    format!("{error:#}")
}

fn send_events(root: &Path, sender: SyncSender<()>) -> notify::Result<RecommendedWatcher> {
    // Reads are left out, or each poll would cause the next.
    let config = Config::default().with_event_kinds(EventKindMask::CORE);
    let on_event = move |_| {
        let _ = sender.try_send(());
    };
    let mut watcher = RecommendedWatcher::new(on_event, config)?;
    let paths = crate_paths(root, EXERCISES).into_iter();
    for folder in paths.map(|it| root.join(it)).filter(|it| it.is_dir()) {
        watcher.watch(&folder, RecursiveMode::Recursive)?;
    }
    Ok(watcher)
}

impl Poll {
    /// Whether a file that had text at the `earlier` poll is now missing or empty, or the work can no longer be read.
    fn lacks_a_file_of(&self, earlier: &Poll) -> bool {
        match (&earlier.work, &self.work) {
            (Err(_), _) => false,
            (Ok(_), Err(_)) => true,
            (Ok(before), Ok(now)) => before.iter().any(|(name, source)| {
                !source.is_empty() && now.get(name).is_none_or(String::is_empty)
            }),
        }
    }
}

/// The course's own files, for noticing when the course changes.
fn read_course(root: &Path) -> Tree {
    let mut paths = [SOLUTIONS, STUBS].map(|it| crate_paths(root, it)).concat();
    paths.extend([MANIFEST, "Cargo.lock"].map(String::from));
    paths.extend([TEST_ROOT, diagnosis::FILE, "tests/visible"].map(String::from));
    read_files(root, &paths)
}

/// The paths to watch in the crate in the folder `top`, and in each package inside that folder.
fn crate_paths(root: &Path, top: &str) -> Vec<String> {
    let mut paths = vec![format!("{top}/Cargo.toml"), format!("{top}/src")];
    let mut parts = vec!["Cargo.toml", "src"];
    if top != EXERCISES {
        parts.extend(["tests", STUB_FILE, STUB_FOLDER, RULES]);
    }
    for folder in files::paths_in(&root.join(top)).unwrap_or_default() {
        if folder.join("Cargo.toml").is_file() {
            let name = files::name_of(&folder);
            paths.extend(parts.iter().map(|part| format!("{top}/{name}/{part}")));
        }
    }
    paths
}

/// The text of these files, and of the code and snapshots in these folders. Errors are ignored.
fn read_files(root: &Path, files_and_folders: &[String]) -> Tree {
    let mut paths = files_and_folders.to_vec();
    for folder in files_and_folders {
        let mut inside = files::list(&root.join(folder)).unwrap_or_default();
        inside.retain(|path| {
            path.ends_with(".rs") || path.ends_with(".snap") || folder.ends_with("/tests")
        });
        paths.extend(inside.iter().map(|path| format!("{folder}/{path}")));
    }
    let read = |path: &String| Some((path.clone(), files::read_text(&root.join(path)).ok()?));
    paths.iter().filter_map(read).collect()
}
