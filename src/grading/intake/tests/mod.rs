//! Submissions as students and course systems make them, and what is read of each.

mod accounting;
mod choosing;
mod classes;
mod course_systems;
mod crates;
mod damage;
mod finding;

use std::fs;
use std::io::{Cursor, Write};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use anyhow::Result;
use flate2::{Compression, write::GzEncoder};
use rstest::rstest;
use tempfile::TempDir;
use zip::write::SimpleFileOptions;

use super::{Owners, Submissions, Wanted, names};
use crate::course::{Course, CourseFiles, Exercise, Work};
use crate::grading::model::{Reading, Roster};
use Packing::{Folder, Tar, TarGz, Zip};

const STUB: &[u8] = b"pub struct Coin;\nfn new() { todo!() }\n";
const MINE: &[u8] = b"pub struct Coin;\nfn new() { mine() }\n";
const OTHER: &[u8] = b"pub struct Coin;\nfn new() { other() }\n";
const TEST: &[u8] = b"#[test]\nfn a_coin_has_a_value() {}\n";
const PAGE: &[u8] = b"<html>";
const COIN: &str = "exercises/src/shop/coin.rs";

/// Paths with their contents. A path that ends with `/` is a folder.
type Files<'a> = [(&'a str, &'a [u8])];

/// Made-up exercises, some of whose names contain one another.
const FILES: &str = "shop/coin shop/pile_of_coins shop/bag_of_coins shop/price_tag shop/basket \
    fast_lane/till_model fast_lane/fast_till_model";

static COURSE: LazyLock<CourseFiles> = LazyLock::new(|| {
    let dir = TestDir::new();
    let mut manifest = String::from("format = 1\ntitle = 'Shop'\n");
    for file in FILES.split_whitespace() {
        let name = crate::files::last_part(file);
        dir.put(&format!("solutions/src/{file}.rs"), b"");
        dir.put(&format!("tests/visible/{name}.rs"), b"");
        manifest += &format!("[[exercise]]\nname = '{name}'\nfile = '{file}.rs'\npoints = 1\n");
    }
    dir.put("course.toml", manifest.as_bytes());
    for path in [
        "tests/exercises.rs",
        "solutions/Cargo.toml",
        "solutions/src/lib.rs",
    ] {
        dir.put(path, b"");
    }
    CourseFiles {
        stubs: Work::from([("coin".into(), text(STUB))]),
        ..CourseFiles::load(Course::load(dir.0.path()).unwrap()).unwrap()
    }
});

static ALL: LazyLock<Vec<&Exercise>> = LazyLock::new(|| COURSE.course.exercises_of(None).unwrap());

fn zip(files: &Files) -> Vec<u8> {
    zip_with(files, SimpleFileOptions::default())
}

fn stored_zip(files: &Files) -> Vec<u8> {
    let options = SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
    zip_with(files, options)
}

fn zip_with(files: &Files, options: SimpleFileOptions) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (path, content) in files {
        zip.start_file(path, options).unwrap();
        zip.write_all(content).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

fn tar(files: &Files) -> Vec<u8> {
    let mut tar = tar::Builder::new(Vec::new());
    for (path, content) in files {
        let mut header = tar::Header::new_gnu();
        header.set_size(content.len() as u64);
        tar.append_data(&mut header, path, *content).unwrap();
    }
    tar.into_inner().unwrap()
}

fn gzip(content: &[u8]) -> Vec<u8> {
    let mut gzip = GzEncoder::new(Vec::new(), Compression::fast());
    gzip.write_all(content).unwrap();
    gzip.finish().unwrap()
}

fn tar_gz(files: &Files) -> Vec<u8> {
    gzip(&tar(files))
}

/// `bytes` with every `old` overwritten by a `new` of the same length.
fn patched(mut bytes: Vec<u8>, old: &[u8], new: &[u8]) -> Vec<u8> {
    while let Some(at) = bytes.windows(old.len()).position(|window| window == old) {
        bytes[at..at + old.len()].copy_from_slice(new);
    }
    bytes
}

#[derive(Clone, Copy)]
enum Packing {
    Folder,
    Zip,
    Tar,
    TarGz,
}

struct TestDir(TempDir);

impl TestDir {
    fn new() -> TestDir {
        TestDir(tempfile::tempdir().unwrap())
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn put(&self, name: &str, content: &[u8]) -> PathBuf {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        match name.ends_with('/') {
            true => fs::create_dir_all(&path).unwrap(),
            false => fs::write(&path, content).unwrap(),
        }
        path
    }

    /// An archive gets no ending, as its content alone must tell.
    fn pack(&self, name: &str, packing: Packing, files: &Files) -> PathBuf {
        match packing {
            Zip => self.put(name, &zip(files)),
            Tar => self.put(name, &tar(files)),
            TarGz => self.put(name, &tar_gz(files)),
            Folder => {
                for (path, content) in files {
                    self.put(&format!("{name}/{path}"), content);
                }
                self.put(&format!("{name}/"), b"")
            }
        }
    }

    fn open(&self, path: &Path) -> Result<Submissions<'static>> {
        Submissions::of_class(path, &[], wanted(&self.path("scratch")), naming())
    }

    fn open_one(&self, path: &Path) -> Submissions<'static> {
        Submissions::of_one(path, &[], wanted(&self.path("scratch")), naming()).unwrap()
    }

    fn class(&self, packing: Packing, files: &Files) -> Submissions<'static> {
        self.open(&self.pack("lab", packing, files)).unwrap()
    }

    fn read_one(&self, path: &Path) -> Contents {
        let class = self.open_one(path);
        read(&class, ids(&class)[0])
    }
}

/// A file at each of `paths`, all with the same content.
fn all_with<'a>(paths: &'a [impl AsRef<str>], content: &'a [u8]) -> Vec<(&'a str, &'a [u8])> {
    paths.iter().map(|it| (it.as_ref(), content)).collect()
}

fn wanted(scratch: &Path) -> &'static Wanted<'static> {
    Box::leak(Box::new(Wanted::in_course(&COURSE, &ALL, scratch)))
}

fn naming() -> Owners<'static> {
    static NOBODY: LazyLock<Roster> = LazyLock::new(Roster::default);
    Owners {
        system: None,
        roster: &NOBODY,
    }
}

/// A hand-in with its code, and its concerns in words.
#[derive(Debug, PartialEq)]
struct Contents {
    work: Work,
    concerns: Vec<String>,
    notes: Vec<String>,
    /// Why nothing could be read, if so.
    cause: Option<String>,
}

fn read(class: &Submissions, id: &str) -> Contents {
    let (hand_in, sources) = class.read(id);
    Contents {
        work: sources.unwrap_or_default().work(),
        concerns: hand_in.concerns.iter().map(ToString::to_string).collect(),
        notes: hand_in.notes,
        cause: match hand_in.reading {
            Reading::Code { .. } => None,
            Reading::Unreadable { cause } | Reading::NoCode { cause } => Some(cause),
            Reading::Failed { cause } => panic!("{cause}"),
        },
    }
}

fn ids<'a>(class: &'a Submissions) -> Vec<&'a str> {
    class.uploaders().iter().map(|it| it.id.as_str()).collect()
}

/// What is read of a folder called `sam`.
fn hand_in(files: &Files) -> Contents {
    let dir = TestDir::new();
    dir.read_one(&dir.pack("sam", Folder, files))
}

fn hand_in_file(name: &str, content: &[u8]) -> Contents {
    let dir = TestDir::new();
    dir.read_one(&dir.put(name, content))
}

fn text(bytes: &[u8]) -> String {
    String::from_utf8(bytes.to_vec()).unwrap()
}

#[track_caller]
fn readable(contents: Contents) -> Contents {
    assert_eq!(contents.cause, None);
    contents
}

/// Asserts that `source` is the `coin.rs` that is graded, with exactly these concerns.
#[track_caller]
fn assert_coin(contents: Contents, source: &[u8], expected: &[&str]) {
    let mut files = readable(contents);
    assert_eq!(files.work.remove("coin").unwrap_or_default(), text(source));
    assert_eq!(files.concerns, expected);
}

fn different_copies(graded: &str, other: &str) -> String {
    format!("There are different copies of coin.rs: {graded} was graded, and not {other}.")
}

/// Asserts that these are the students, and that nothing is in doubt.
#[track_caller]
fn assert_students(class: &Submissions, expected: &[&str]) {
    assert_eq!(ids(class), expected);
    for id in expected {
        assert_eq!(read(class, id).concerns, [""; 0]);
    }
}

#[track_caller]
fn cause(contents: Contents) -> String {
    contents.cause.expect("it was read")
}
