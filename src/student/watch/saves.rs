//! Noticing saves.
//!
//! Only a file's content counts. An event from the system is just a reason to look sooner, so it
//! does not matter how an editor saves, or whether events arrive at all.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::{self, SyncSender};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use notify::{Config, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher};

use super::inbox::{Files, Inbox, Order};
use crate::course::{
    Course, CourseFiles, EXERCISES, MANIFEST, SOLUTIONS, STUBS, TEST_ROOT, Tree, Work,
};
use crate::files;

const LOOK_AT_THE_WORK: Duration = Duration::from_millis(150);
const LOOK_AT_THE_COURSE: Duration = Duration::from_secs(1);
/// One save is several events.
const DEBOUNCE: Duration = Duration::from_millis(4);
/// A file that is gone, empty or locked is most likely being saved, unless it stays so for this long.
const HALF_SAVED: Duration = Duration::from_millis(400);

/// What one look at the student's files found.
#[derive(PartialEq)]
struct Sight {
    work: Result<Work, String>,
    /// The whole crate, as a change to another of its files can earn a warning.
    whole_crate: Tree,
}

struct FileWatcher {
    root: PathBuf,
    course_tree: Tree,
    course_files: Result<Arc<CourseFiles>, String>,
    reported: Option<Sight>,
    half_saved_since: Option<Instant>,
}

/// Posts the files as they are now, and again after each change, until the program ends.
pub fn start(root: PathBuf, inbox: Inbox) -> Result<()> {
    let keep_watch = move || {
        let (bell, rings) = mpsc::sync_channel(1);
        let _events = ring_at_events(&root.join(EXERCISES).join("src"), bell.clone());
        let mut lookout = FileWatcher::new(root);
        let mut course_seen = Instant::now();
        loop {
            if course_seen.elapsed() >= LOOK_AT_THE_COURSE {
                lookout.look_at_the_course();
                course_seen = Instant::now();
            }
            if let Some(files) = lookout.look_at_the_work() {
                inbox.post(Order::Saved(files));
            }
            if rings.recv_timeout(LOOK_AT_THE_WORK).is_ok() {
                thread::sleep(DEBOUNCE);
            }
        }
    };
    thread::Builder::new()
        .spawn(keep_watch)
        .map(drop)
        .context("cannot start a thread")
}

/// This fails where the system has no watches left, and the regular looks then do the job alone.
fn ring_at_events(folder: &Path, bell: SyncSender<()>) -> notify::Result<RecommendedWatcher> {
    // Without reads, or each look would ring for the next.
    let config = Config::default().with_event_kinds(EventKindMask::CORE);
    let ring = move |_| {
        let _ = bell.try_send(());
    };
    let mut watcher = RecommendedWatcher::new(ring, config)?;
    watcher.watch(folder, RecursiveMode::Recursive)?;
    Ok(watcher)
}

impl FileWatcher {
    fn new(root: PathBuf) -> FileWatcher {
        FileWatcher {
            course_tree: course_tree(&root),
            course_files: load_kit(&root),
            root,
            reported: None,
            half_saved_since: None,
        }
    }

    fn look_at_the_course(&mut self) {
        let now = course_tree(&self.root);
        if now != self.course_tree {
            self.course_tree = now;
            self.course_files = load_kit(&self.root);
            self.reported = None;
        }
    }

    /// The files, if they differ from those last reported.
    fn look_at_the_work(&mut self) -> Option<Result<Files, String>> {
        let read = |course_files: Arc<CourseFiles>| {
            course_files
                .read_work()
                .map_err(|error| format!("{error:#}"))
        };
        let sight = Sight {
            work: self.course_files.clone().and_then(read),
            whole_crate: contents(&self.root, &crate_parts(EXERCISES)),
        };
        let since = self.half_saved_since.take();
        if let Some(reported) = &self.reported {
            if sight == *reported {
                return None;
            }
            let since = since.unwrap_or_else(Instant::now);
            if sight.has_lost_a_file_of(reported) && since.elapsed() < HALF_SAVED {
                self.half_saved_since = Some(since);
                return None;
            }
        }
        let work = sight.work.clone();
        self.reported = Some(sight);
        Some(self.course_files.clone().and_then(|course_files| {
            Ok(Files {
                course_files,
                work: work?,
            })
        }))
    }
}

impl Sight {
    fn has_lost_a_file_of(&self, earlier: &Sight) -> bool {
        match (&earlier.work, &self.work) {
            (Err(_), _) => false,
            (Ok(_), Err(_)) => true,
            (Ok(before), Ok(now)) => before.iter().any(|(name, source)| {
                !source.is_empty() && now.get(name).is_none_or(String::is_empty)
            }),
        }
    }
}

fn load_kit(root: &Path) -> Result<Arc<CourseFiles>, String> {
    let course_files = Course::load(root).and_then(CourseFiles::load);
    course_files
        .map(Arc::new)
        .map_err(|error| format!("{error:#}"))
}

fn course_tree(root: &Path) -> Tree {
    let parts = [
        MANIFEST,
        "Cargo.lock",
        TEST_ROOT,
        "tests/diagnoses.json",
        "tests/visible",
    ];
    let mut parts = parts.map(String::from).to_vec();
    parts.extend([SOLUTIONS, STUBS].into_iter().flat_map(crate_parts));
    contents(root, &parts)
}

fn crate_parts(name: &str) -> [String; 2] {
    [format!("{name}/Cargo.toml"), format!("{name}/src")]
}

/// The text of these files, and of the code and the snapshots in these folders, as far as it can be read.
fn contents(root: &Path, parts: &[String]) -> Tree {
    let mut paths = parts.to_vec();
    for part in parts {
        let inside = files::list(&root.join(part))
            .unwrap_or_default()
            .into_iter();
        let inside = inside.filter(|path| path.ends_with(".rs") || path.ends_with(".snap"));
        paths.extend(inside.map(|path| format!("{part}/{path}")));
    }
    let read = |path: String| {
        files::read_text(&root.join(&path))
            .ok()
            .map(|text| (path, text))
    };
    paths.into_iter().filter_map(read).collect()
}
