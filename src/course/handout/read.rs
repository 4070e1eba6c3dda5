//! Reading a handout from a folder or an archive. An archive is never unpacked to the disk.

use std::fs::{self, File};
use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result, anyhow, bail, ensure};
use flate2::read::MultiGzDecoder;

use super::record::{self, Record};
use crate::course::{BinaryTree, Course, CourseFiles, MANIFEST, Tree, archive};
use crate::{files, text};

/// A real handout is about a hundredth of this size.
const MAX_BYTES: u64 = 64 << 20;
const MAX_FILES: usize = 10_000;

pub struct Handout {
    pub record: Record,
    /// The text files, apart from `handout.json`.
    pub files: Tree,
    /// The files that are copied byte for byte.
    pub data: BinaryTree,
}

impl Handout {
    pub fn open(path: &Path) -> Result<Handout> {
        let shown = path.display();
        ensure!(path.exists(), "{shown} is not there. Check the path.");
        let handout = if path.is_dir() {
            from_folder(path)
        } else {
            from_archive(path)
        };
        handout.with_context(|| format!("cannot use {shown} as a handout"))
    }

    /// Loads the course in the handout, and refuses one that this program could not run. The course's `root` is a
    /// temporary folder that is gone on return.
    pub fn validate(&self) -> Result<CourseFiles> {
        ensure!(self.files.contains_key(MANIFEST), "it has no {MANIFEST}");
        let temp = files::write_to_temp_folder(&self.files)?;
        files::write_tree(temp.path(), &self.data)?;
        let course_files = Course::load(temp.path()).and_then(CourseFiles::load);
        let course_files = course_files.map_err(|error| {
            let folder = temp.path().join("").display().to_string();
            anyhow!("{}", format!("{error:#}").replace(&folder, ""))
        })?;
        for exercise in &course_files.course.exercises {
            let path = exercise.work_path();
            let is_listed = self.record.work.contains(&path);
            ensure!(is_listed, "its {} leaves out {path}", record::FILE);
        }
        Ok(course_files)
    }

    /// Reads the record and each file that it lists. `find` gives the content at a path in the handout, if there is
    /// such a file.
    fn read_with(find: impl Fn(&str) -> Result<Option<Vec<u8>>>) -> Result<Handout> {
        let read = |path: &str| {
            find(path)?.with_context(|| format!("it lacks {path}. Download it again."))
        };
        let record = Record::read(&text::decode(&read(record::FILE)?))?;
        let count = record.files.len() + record.data.len();
        ensure!(count <= MAX_FILES, too_large());
        let (mut files, mut data, mut bytes) = (Tree::new(), BinaryTree::new(), 0);
        for path in record.files.keys().chain(record.data.keys()) {
            // Read from `stubs/` where possible, as someone may have started to work in this copy.
            let content = read(&record::original_path(path).unwrap_or(path.clone()))?;
            bytes += content.len() as u64;
            ensure!(bytes <= MAX_BYTES, too_large());
            match record.files.contains_key(path) {
                true => drop(files.insert(path.clone(), text::decode(&content))),
                false => drop(data.insert(path.clone(), content)),
            }
        }
        Ok(Handout {
            record,
            files,
            data,
        })
    }
}

fn from_folder(folder: &Path) -> Result<Handout> {
    // Unpacking tools often add a folder around the handout's own.
    let inside = fs::read_dir(folder)?.flatten().map(|entry| entry.path());
    let inside: Vec<_> = inside.filter(|it| it.join(record::FILE).exists()).collect();
    let root = match inside.as_slice() {
        _ if folder.join(record::FILE).exists() => folder,
        [only] => only,
        [] => return Err(no_record()),
        _ => bail!("it holds several handouts. Name one of them."),
    };
    Handout::read_with(|path| files::if_present(files::read_bytes(&root.join(path), MAX_BYTES)))
}

fn from_archive(path: &Path) -> Result<Handout> {
    ensure!(path.is_file(), "it is neither a folder nor a file.");
    let entries = unpack(path)?;
    let paths = entries.keys();
    let tops = paths.filter_map(|it| it.strip_suffix(record::FILE));
    let tops = tops.filter(|top| top.is_empty() || top.ends_with('/'));
    let top = tops.min_by_key(|top| top.len()).ok_or_else(no_record)?;
    let find = |path: &str| entries.get(&format!("{top}{path}"));
    Handout::read_with(|path| Ok(find(path).cloned()))
}

/// The plain files of a `.tar.gz`, or of the `.tar` that some browsers make of one.
fn unpack(path: &Path) -> Result<BinaryTree> {
    const DAMAGED: &str = "it is no .tar.gz file, or a damaged one. Download it again. If it is a \
                           zip, unpack it and give the folder.";
    let file = File::open(path)?;
    let stream: Box<dyn Read> = if files::is_empty_or_starts_with(path, archive::MAGIC) {
        Box::new(MultiGzDecoder::new(file))
    } else {
        Box::new(file)
    };
    let mut tar = Vec::new();
    let read = stream.take(MAX_BYTES + 1).read_to_end(&mut tar);
    read.map_err(|_| anyhow!(DAMAGED))?;
    ensure!(tar.len() as u64 <= MAX_BYTES, too_large());
    let list = || -> std::io::Result<_> {
        let mut entries = BinaryTree::new();
        for entry in tar::Archive::new(tar.as_slice()).entries()? {
            let mut entry = entry?;
            if entry.header().entry_type().is_file() {
                let name = String::from_utf8_lossy(&entry.path_bytes()).into_owned();
                let mut content = Vec::new();
                entry.read_to_end(&mut content)?;
                entries.insert(name, content);
            }
        }
        Ok(entries)
    };
    list().map_err(|_| anyhow!(DAMAGED))
}

fn no_record() -> anyhow::Error {
    let file = record::FILE;
    anyhow!("it has no {file}. Give the folder or the .tar.gz that your instructor handed out.")
}

fn too_large() -> String {
    let most = MAX_BYTES >> 20;
    format!("it holds over {most} MiB or {MAX_FILES} files. Check that it is the one you meant.")
}
