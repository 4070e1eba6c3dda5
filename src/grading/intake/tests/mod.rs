//! Submissions as students and course systems make them, and what is read of each.

mod accounting;
mod choosing;
mod classes;
mod course_systems;
mod damage;
mod finding;

use std::fs;
use std::io::{Cursor, Write};
use std::sync::LazyLock;

use flate2::{Compression, write::GzEncoder};
use tempfile::TempDir;
use zip::write::SimpleFileOptions;

use super::*;
use crate::course::Course;

const STUB: &[u8] = b"pub struct Coin;\nfn new() { todo!() }\n";
const MINE: &[u8] = b"pub struct Coin;\nfn new() { mine() }\n";
const OTHER: &[u8] = b"pub struct Coin;\nfn new() { other() }\n";
const TEST: &[u8] = b"#[test]\nfn a_coin_has_a_value() {}\n";
const COIN: &str = "exercises/src/shop/coin.rs";

/// Paths with their contents. A path that ends with `/` is a folder.
type Files<'a> = [(&'a str, &'a [u8])];

/// Made-up exercises, some of whose names contain one another.
static COURSE: LazyLock<Course> = LazyLock::new(|| {
    let dir = TestDir::new();
    let mut manifest = String::from("format = 1\ntitle = 'Shop'\n");
    let shop = [
        "coin",
        "pile_of_coins",
        "bag_of_coins",
        "price_tag",
        "basket",
    ];
    let fast_lane = ["till_model", "fast_till_model"];
    for (folder, names) in [("shop", &shop[..]), ("fast_lane", &fast_lane)] {
        for name in names {
            let file = format!("{folder}/{name}.rs");
            dir.put(&format!("solutions/src/{file}"), b"");
            manifest += &format!("[[exercise]]\nname = '{name}'\nfile = '{file}'\npoints = 1\n");
        }
    }
    dir.put("course.toml", manifest.as_bytes());
    Course::load(dir.0.path()).unwrap()
});

fn exercises() -> Vec<&'static Exercise> {
    COURSE.exercises_of(None).unwrap()
}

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
            Packing::Zip => self.put(name, &zip(files)),
            Packing::Tar => self.put(name, &tar(files)),
            Packing::TarGz => self.put(name, &tar_gz(files)),
            Packing::Folder => {
                for (path, content) in files {
                    self.put(&format!("{name}/{path}"), content);
                }
                self.put(&format!("{name}/"), b"")
            }
        }
    }

    fn open(&self, path: &Path) -> Result<Download> {
        Download::open(path, &self.path("scratch"), &exercises(), &[])
    }

    fn class(&self, packing: Packing, files: &Files) -> Download {
        self.open(&self.pack("lab", packing, files)).unwrap()
    }

    fn read_one(&self, path: &Path) -> Contents {
        let class = Download::open_one(path, &self.path("scratch"), &exercises(), &[]).unwrap();
        read(&class, &class.students()[0].id)
    }
}

fn read(class: &Download, id: &str) -> Contents {
    let student = class.students().iter().find(|student| student.id == id);
    let stubs = Work::from([("coin".into(), text(STUB))]);
    class.read(student.unwrap(), &exercises(), &stubs).unwrap()
}

fn ids(class: &Download) -> Vec<&str> {
    class.students().iter().map(|it| it.id.as_str()).collect()
}

/// What is read of a folder called `sam`.
fn hand_in(files: &Files) -> Contents {
    let dir = TestDir::new();
    dir.read_one(&dir.pack("sam", Packing::Folder, files))
}

fn hand_in_file(name: &str, content: &[u8]) -> Contents {
    let dir = TestDir::new();
    dir.read_one(&dir.put(name, content))
}

fn text(bytes: &[u8]) -> String {
    String::from_utf8(bytes.to_vec()).unwrap()
}

/// The `coin.rs` that is graded, and the concerns.
#[track_caller]
fn coin(contents: Contents) -> (String, Vec<String>) {
    match contents {
        Contents::Readable { work, concerns, .. } => {
            (work.get("coin").cloned().unwrap_or_default(), concerns)
        }
        Contents::Unreadable { cause } => panic!("unreadable: {cause}"),
    }
}

fn settled(source: &[u8]) -> (String, Vec<String>) {
    (text(source), Vec::new())
}

fn doubted(source: &[u8], concern: &str) -> (String, Vec<String>) {
    (text(source), vec![concern.to_string()])
}

#[track_caller]
fn cause(contents: Contents) -> String {
    match contents {
        Contents::Unreadable { cause } => cause,
        readable => panic!("{readable:?}"),
    }
}
