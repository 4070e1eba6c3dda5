//! A folder with a small course, in which `grade` and `report` are run as an instructor types them.

use std::collections::BTreeMap;
use std::fs;
use std::io::{Cursor, Read};
use std::panic::{self, AssertUnwindSafe};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};

use anyhow::Result;
use clap::Parser;
use tempfile::TempDir;
use walkdir::WalkDir;

use super::script::{Script, Setup, code};
use crate::grading::model::Confinement;
use crate::grading::run::{self, Machine, Outcome};
use crate::{cli, files};

/// Each exercise has four rules. The assignment `first` comes last, so that keys can be appended.
const COURSE: &str = "format = 2\ntitle = 'Sample course'\n\
    [[exercise]]\nname = 'coin'\nfile = 'coin.rs'\npoints = 40\n\
    [[exercise]]\nname = 'purse'\nfile = 'purse.rs'\npoints = 20\nbuilds_on = ['coin']\n\
    [[exercise]]\nname = 'word'\nfile = 'word.rs'\npoints = 40\n\
    [[assignment]]\nname = 'second'\nexercises = ['purse', 'word']\n\
    [[assignment]]\nname = 'first'\nexercises = ['coin']\n";
pub const MANIFEST: &str = "course/course.toml";
pub const DAILY_PENALTY: &str = "[assignment.deadline]\ndue = '2027-03-01 23:59'\n\
    zone = 'Europe/Berlin'\npenalty_percent = 10\nper_day = true\n";
pub const FLAT_PENALTY: &str = "[assignment.deadline]\npenalty_percent = 10\n";
pub const STYLE: &str = "[[criterion]]\nname = 'style'\npoints = 10\n";

#[derive(Parser)]
enum Command {
    Grade(cli::grade::Arguments),
    Report(cli::report::Arguments),
}

pub struct Room {
    root: TempDir,
    pub setup: Arc<Mutex<Setup>>,
}

/// All that a run printed, with paths relative to the room.
pub struct Said {
    pub text: String,
    pub has_failed: bool,
}

impl Room {
    /// A room with nothing in it, not even the course.
    pub fn empty() -> Room {
        let setup = Setup {
            toolchain: Some("one"),
            confinement: Confinement::Sandbox,
            ran: Vec::new(),
        };
        Room {
            // Use memory if possible. On a disk, half the tests' time goes to waiting for each file to be synced.
            root: TempDir::new_in("/dev/shm")
                .or_else(|_| TempDir::new())
                .unwrap(),
            setup: Arc::new(Mutex::new(setup)),
        }
    }

    /// A room with the sample course. `more` goes at the end of `course.toml`.
    pub fn new(more: &str) -> Room {
        let room = Room::empty();
        room.write(MANIFEST, format!("{COURSE}{more}"));
        room.write("course/solutions/Cargo.toml", "");
        room.write("course/solutions/src/lib.rs", "");
        room.write("course/tests/exercises.rs", "");
        for name in ["coin", "purse", "word"] {
            let reference = "pub fn passes() -> u8 { 99 \n// stub: todo!()\n}\n";
            room.write(&format!("course/solutions/src/{name}.rs"), reference);
            let tests = (0..4).map(|number| format!("#[test]\nfn rule_{number}() {{}}\n"));
            room.write(
                &format!("course/tests/visible/{name}.rs"),
                String::from_iter(tests),
            );
        }
        room
    }

    /// Writes work that passes every rule to each of `entries`, which are paths in the folder `class`.
    pub fn with_class(self, entries: &[&str]) -> Room {
        entries.iter().for_each(|entry| self.hand_in(entry, 4));
        self
    }

    /// Writes work that passes `rules` rules to the path `entry` in the folder `class`.
    pub fn hand_in(&self, entry: &str, rules: usize) {
        self.write(&format!("class/{entry}"), code(rules));
    }

    /// The stub of the exercise `coin`.
    pub fn stub(&self) -> String {
        let course = crate::course::Course::load(&self.path("course")).unwrap();
        crate::course::CourseFiles::load(course).unwrap().stubs["coin"].clone()
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.root.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
    }

    #[track_caller]
    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn has(&self, name: &str) -> bool {
        self.path(name).exists()
    }

    pub fn append(&self, name: &str, text: &str) {
        self.write(name, self.read(name) + text);
    }

    #[track_caller]
    pub fn edit(&self, name: &str, old: &str, new: &str) {
        assert_eq!(self.read(name).matches(old).count(), 1, "`{old}`");
        self.write(name, self.read(name).replace(old, new));
    }

    pub fn remove(&self, name: &str) {
        let path = self.path(name);
        fs::remove_file(&path)
            .or_else(|_| fs::remove_dir_all(&path))
            .unwrap();
    }

    /// Every file below the folder, by its path there.
    pub fn contents(&self, name: &str) -> BTreeMap<PathBuf, Vec<u8>> {
        let folder = self.path(name);
        let files = WalkDir::new(&folder)
            .into_iter()
            .flatten()
            .filter(|it| it.path().is_file());
        let read = |path: &Path| {
            (
                path.strip_prefix(&folder).unwrap().into(),
                fs::read(path).unwrap(),
            )
        };
        files.map(|file| read(file.path())).collect()
    }

    /// Writes `out/adjustments.csv`.
    pub fn adjust(&self, rows: &str) {
        self.write(
            "out/adjustments.csv",
            format!("student,points,reason\n{rows}\n"),
        );
    }

    /// `grade class --out out --assignment first`, with these flags too. It must succeed.
    #[track_caller]
    pub fn grade(&self, flags: &str) -> Said {
        self.run(&format!("grade class --out out --assignment first {flags}"))
    }

    /// `report out --out out`, with these flags too. It must succeed.
    #[track_caller]
    pub fn report_again(&self, flags: &str) -> Said {
        self.run(&format!("report out --out out {flags}"))
    }

    /// Runs a command line, which must succeed.
    #[track_caller]
    pub fn run(&self, line: &str) -> Said {
        let said = self.attempt(&line.split_whitespace().collect::<Vec<_>>());
        assert!(!said.has_failed, "{}", said.text);
        said
    }

    /// A run that must end with an error.
    #[track_caller]
    pub fn fail(&self, line: &str) -> Said {
        let said = self.attempt(&line.split_whitespace().collect::<Vec<_>>());
        assert!(said.has_failed, "{}", said.text);
        said
    }

    /// A run that must end with an error, and leave every file in `out` as it was.
    #[track_caller]
    pub fn refuse(&self, line: &str) -> Said {
        let before = self.contents("out");
        let said = self.fail(line);
        assert!(before == self.contents("out"), "{}", said.text);
        said
    }

    /// Runs a command, which may succeed or fail.
    pub fn attempt(&self, words: &[&str]) -> Said {
        let (text, has_failed) = match self.outcome(words, usize::MAX) {
            Ok(outcome) if words[0] == "report" => (outcome.lines.to_string(), false),
            Ok(outcome) => match outcome.check() {
                Ok(()) => (outcome.lines.to_string(), false),
                Err(error) => (format!("{}{error:#}", outcome.lines), true),
            },
            Err(error) => (format!("{error:#}"), true),
        };
        // Remembered paths are shown from the current folder, if that is shorter.
        let root = files::resolved(self.root.path());
        let near = pathdiff::diff_paths(&root, files::resolved(Path::new("."))).unwrap();
        let without = |text: String, path: &Path| text.replace(&format!("{}/", path.display()), "");
        let text = [&near, &root, self.root.path()]
            .into_iter()
            .fold(text, without);
        Said { text, has_failed }
    }

    /// Ends the run at its `step`th report of progress, as a kill would, if it gets that far.
    pub fn kill(&self, line: &str, step: usize) {
        let words: Vec<_> = line.split_whitespace().collect();
        let _ = panic::catch_unwind(AssertUnwindSafe(|| self.outcome(&words, step).is_ok()));
    }

    fn outcome(&self, words: &[&str], last_step: usize) -> Result<Outcome> {
        let in_room = |path: &mut PathBuf| *path = self.root.path().join(&path);
        match Command::try_parse_from(["patience"].iter().chain(words))? {
            Command::Report(arguments) => {
                let mut request = arguments.request(None);
                request
                    .options
                    .paths_mut()
                    .chain(&mut request.folders)
                    .for_each(in_room);
                in_room(&mut request.out);
                request.nearest_course = Some(self.path("course"));
                run::report(&request)
            }
            Command::Grade(arguments) => {
                let mut request = arguments.request(Some("course".into()));
                request
                    .options
                    .paths_mut()
                    .chain([&mut request.path, &mut request.out])
                    .for_each(in_room);
                request.threads = 1;
                run::grade(&request, &self.machine(last_step))
            }
        }
    }

    fn machine(&self, last_step: usize) -> Machine {
        let (setup, cache, steps) = (
            Arc::clone(&self.setup),
            self.path("cache"),
            AtomicUsize::new(0),
        );
        Machine {
            new_runner: Box::new(move |course_files| {
                Ok(Box::new(Script {
                    course_files: Arc::clone(course_files),
                    cache: cache.clone(),
                    setup: Arc::clone(&setup),
                }))
            }),
            progress: Arc::new(move |_| {
                if steps.fetch_add(1, Ordering::Relaxed) >= last_step {
                    panic::resume_unwind(Box::new("killed"));
                }
            }),
        }
    }

    /// The exercises that have been run since the last call.
    pub fn ran(&self) -> Vec<String> {
        std::mem::take(&mut self.setup.lock().unwrap().ran)
    }

    /// These columns of a CSV file, for each row below its header.
    pub fn table(&self, name: &str, columns: &[usize]) -> Vec<String> {
        let content = self.read(name);
        let rows = csv::Reader::from_reader(content.as_bytes()).into_records();
        let cells = |row: csv::StringRecord| {
            columns
                .iter()
                .map(|&at| &row[at])
                .collect::<Vec<_>>()
                .join(" ")
        };
        rows.flatten().map(cells).collect()
    }

    /// These columns of `out/grades.csv`, with `|` between the rows.
    pub fn columns(&self, columns: &[usize]) -> String {
        self.table("out/grades.csv", columns).join("|")
    }

    /// Each student's id, total and status, as in `501 40 graded|502  unreadable`.
    pub fn marks(&self) -> String {
        self.columns(&[0, 2, 4])
    }

    /// Writes `sheet.csv`, a Canvas gradebook out of 100. Each student is `ID` or `ID=CELL`.
    pub fn canvas(&self, students: &str) {
        let mut sheet = String::from("Student,ID,SIS Login ID,Lab (1)\nPoints Possible,,,100.00\n");
        for student in students.split(' ') {
            let (id, cell) = student.split_once('=').unwrap_or((student, ""));
            sheet += &format!("Sample,{id},s{id},{cell}\n");
        }
        self.write("sheet.csv", sheet);
    }

    /// Each id and mark in `out/gradebook.csv`, for a gradebook that [`Room::canvas`] wrote.
    pub fn booked(&self) -> String {
        self.table("out/gradebook.csv", &[1, 3])[1..].join("|")
    }

    /// The names and contents in `out/feedback.zip`.
    pub fn sent(&self) -> Vec<(String, Vec<u8>)> {
        unzip(&fs::read(self.path("out/feedback.zip")).unwrap())
    }

    pub fn sent_names(&self) -> Vec<String> {
        self.sent().into_iter().map(|(name, _)| name).collect()
    }
}

impl Said {
    #[track_caller]
    pub fn has(&self, part: &str) -> &Said {
        assert_has(&self.text, part);
        self
    }

    #[track_caller]
    pub fn lacks(&self, part: &str) -> &Said {
        assert_lacks(&self.text, part);
        self
    }
}

#[track_caller]
pub fn assert_has(text: &str, part: &str) {
    assert!(text.contains(part), "`{part}` is not in:\n{text}");
}

#[track_caller]
pub fn assert_lacks(text: &str, part: &str) {
    assert!(!text.contains(part), "`{part}` is in:\n{text}");
}

pub fn unzip(bytes: &[u8]) -> Vec<(String, Vec<u8>)> {
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes)).unwrap();
    let indices = 0..archive.len();
    let read = |index| {
        let (mut entry, mut content) = (archive.by_index(index).unwrap(), Vec::new());
        entry.read_to_end(&mut content).unwrap();
        (
            String::from_utf8(entry.name_raw().to_vec()).unwrap(),
            content,
        )
    };
    indices.map(read).collect()
}
