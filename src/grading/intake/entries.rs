//! Files and folders that are listed and opened in one way, whether on disk or in an archive.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, BufReader, Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, bail};

use super::archives::{self, FileSlice, Gunzip, Opened, Zip};
use super::formats::{self, Format};
use super::limits::{ByteBudget, MAX_CLASS_ENTRIES, ReadError};
use super::names;
use super::wanted::Wanted;
use crate::course::MANIFEST;
use crate::files::{MAX_TEXT_BYTES, resolved};

/// A file or a folder.
#[derive(Clone)]
pub struct Entry {
    /// The entry's name. In an archive's flat list of entries, this is the whole path.
    pub name: String,
    pub storage: Storage,
}

/// Where the content of an entry is.
#[derive(Clone)]
pub enum Storage {
    /// A folder on disk, and the folders to leave out of it.
    Folder(PathBuf, Arc<[PathBuf]>),
    File(PathBuf),
    /// A folder in an archive, with the entries at every depth below it.
    PackedFolder(Arc<[Entry]>),
    /// A file in a zip, with its index there.
    InZip(Zip, usize),
    /// A file of the class's tar. A tar can only be read from its start, so it is copied out once.
    Copied(FileSlice),
    /// A link, or anything else that is neither a file nor a folder.
    Link,
    /// A folder that this run writes to, which is never read.
    Skipped,
}

impl Entry {
    /// The entry at a path that the instructor gave. This is the only place where a link is followed. The folders in
    /// `skip` are never read.
    pub fn at(path: &Path, skip: &[&Path]) -> anyhow::Result<Entry> {
        let shown = path.display();
        let real = path.canonicalize();
        let real = real.with_context(|| format!("cannot open {shown}; check the path"))?;
        // `.` has no name of its own.
        let name = path.file_name().or(real.file_name());
        let name = name.map_or("submission".into(), |it| it.to_string_lossy().into_owned());
        let storage = match (real.is_dir(), real.is_file()) {
            (true, _) => Storage::Folder(real, skip.iter().map(|it| resolved(it)).collect()),
            (_, true) => Storage::File(real),
            _ => bail!("{shown} is neither a folder nor a file. Save it as a file first."),
        };
        Ok(Entry { name, storage })
    }

    /// The entry at `index` in a zip. Nothing is inflated until it is opened.
    pub fn in_zip(zip: &Zip, index: usize) -> Result<Entry, ReadError> {
        let header = zip.by_index_data(index)?;
        let storage = match (header.is_dir(), header.is_symlink()) {
            (true, _) => Storage::PackedFolder(Arc::default()),
            (_, true) => Storage::Link,
            _ => Storage::InZip(zip.clone(), index),
        };
        let name = archives::checked_path(&header.name()?)?;
        Ok(Entry { name, storage })
    }

    pub fn is_folder(&self) -> bool {
        matches!(self.storage, Storage::Folder(..) | Storage::PackedFolder(_))
    }
}

impl Storage {
    /// The class's archive at `path` as a folder, or `None` if that file is no archive.
    pub fn of_archive(path: &Path, wanted: &Wanted) -> Result<Option<Storage>, ReadError> {
        let file = FileSlice::whole(File::open(path)?)?;
        let inflated = || Gunzip::new(file.clone());
        let entries = match Format::of(&formats::read_head(&mut file.clone())?) {
            Format::Zip => list_zip(file, wanted)?,
            Format::Tar => list_tar(&mut BufReader::new(file), wanted)?,
            Format::Gzip if Format::of(&formats::read_head(&mut inflated())?) == Format::Tar => {
                list_tar(&mut inflated(), wanted)?
            }
            Format::OtherArchive(kind) | Format::Document(kind) => {
                return Err(ReadError::BadFile(format!("is {kind}")));
            }
            Format::Gzip | Format::Other => return Ok(None),
        };
        Ok(Some(Storage::PackedFolder(entries.into())))
    }

    /// Whether this is a zip with two entries of one path. Only the last of them can be read.
    pub fn has_duplicate_paths(&self) -> bool {
        match self {
            Storage::PackedFolder(all) => all.iter().any(|it| it.storage.has_duplicate_paths()),
            Storage::InZip(zip, _) => zip.has_duplicate_names(),
            _ => false,
        }
    }

    /// The entries directly in a folder, sorted by name. A file has none.
    pub fn children(&self) -> io::Result<Vec<Entry>> {
        let mut children = match self {
            Storage::Folder(path, skip) => children_on_disk(path, skip)?,
            Storage::PackedFolder(entries) => packed_children(entries),
            _ => Vec::new(),
        };
        children.sort_by(|a, b| a.name.cmp(&b.name));
        Ok(children)
    }

    pub fn open(&mut self) -> Result<Opened<'_>, ReadError> {
        Ok(Opened::File(match self {
            Storage::Folder(..) | Storage::PackedFolder(_) | Storage::Skipped => {
                return Ok(Opened::Folder);
            }
            Storage::Link => return Ok(Opened::Link),
            Storage::File(path) => Box::new(BufReader::new(File::open(path)?)),
            Storage::InZip(zip, index) => Box::new(archives::zip_content(zip, *index)?),
            Storage::Copied(slice) => Box::new(BufReader::new(slice)),
        }))
    }
}

fn children_on_disk(folder: &Path, skip: &Arc<[PathBuf]>) -> io::Result<Vec<Entry>> {
    // A folder that only leads to skipped ones, as `out` does to `out/lab1`, is skipped too.
    let is_skipped = |path: &Path| {
        let holds_nothing_else = || {
            let all = children_on_disk(path, skip);
            all.is_ok_and(|all| all.iter().all(|it| matches!(it.storage, Storage::Skipped)))
        };
        let mut below = skip.iter().filter(|skipped| skipped.starts_with(path));
        below.any(|skipped| skipped == path || holds_nothing_else())
    };
    let mut children = Vec::new();
    for child in fs::read_dir(folder)? {
        let child = child?;
        let kind = child.file_type()?;
        let storage = match child.path() {
            path if is_skipped(&path) => Storage::Skipped,
            path if kind.is_dir() => Storage::Folder(path, Arc::clone(skip)),
            path if kind.is_file() => Storage::File(path),
            _ => Storage::Link,
        };
        let name = child.file_name().to_string_lossy().into_owned();
        children.push(Entry { name, storage });
    }
    Ok(children)
}

/// Groups an archive's entries by the first part of their paths.
fn packed_children(entries: &[Entry]) -> Vec<Entry> {
    let mut children = Vec::new();
    let mut folders: BTreeMap<&str, Vec<Entry>> = BTreeMap::new();
    for entry in entries.iter().filter(|entry| !entry.name.is_empty()) {
        match entry.name.split_once('/') {
            Some((folder, rest)) => folders.entry(folder).or_default().push(Entry {
                name: rest.into(),
                storage: entry.storage.clone(),
            }),
            None if entry.is_folder() => drop(folders.entry(&entry.name).or_default()),
            None => children.push(entry.clone()),
        }
    }
    children.extend(folders.into_iter().map(|(name, inside)| Entry {
        name: name.into(),
        storage: Storage::PackedFolder(inside.into()),
    }));
    children
}

fn list_zip(file: FileSlice, wanted: &Wanted) -> Result<Vec<Entry>, ReadError> {
    let zip = archives::open_zip(file, u64::MAX)?;
    if let Some(kind) = formats::document_in(&zip) {
        return Err(ReadError::BadFile(format!("is {kind}")));
    }
    let mut entries = Vec::new();
    for index in 0..zip.len() {
        if zip.by_index_data(index)?.encrypted() {
            return Err(ReadError::encrypted());
        }
        let Entry { name, storage } = Entry::in_zip(&zip, index)?;
        add(&mut entries, name, wanted, || Ok(storage))?;
    }
    Ok(entries)
}

fn list_tar(stream: &mut dyn Read, wanted: &Wanted) -> Result<Vec<Entry>, ReadError> {
    let mut copies = archives::temporary_file(&wanted.scratch)?;
    let shared = FileSlice::whole(copies.try_clone()?)?;
    let mut entries = Vec::new();
    let unlimited = ByteBudget::new(u64::MAX, String::new());
    archives::each_in_tar(stream, &unlimited, &mut |path, opened| {
        add(&mut entries, path, wanted, || match opened {
            Opened::Folder => Ok(Storage::PackedFolder(Arc::default())),
            Opened::Link => Ok(Storage::Link),
            Opened::File(mut content) => {
                // Of any file but an archive, a search reads no more than this.
                let head = formats::read_head(&mut content)?;
                let bytes_to_copy = match Format::of(&head).can_be_opened() {
                    true => u64::MAX,
                    false => MAX_TEXT_BYTES,
                };
                let start = copies.stream_position()?;
                copies.write_all(&head)?;
                io::copy(&mut content.take(bytes_to_copy), &mut copies)?;
                let end = copies.stream_position()?;
                Ok(Storage::Copied(shared.slice(start, end)))
            }
        })
    })?;
    Ok(entries)
}

/// Adds an entry to the list of the class's archive. `store` is called to get its content, unless
/// the entry is in an ignored folder.
fn add(
    entries: &mut Vec<Entry>,
    mut name: String,
    wanted: &Wanted,
    store: impl FnOnce() -> io::Result<Storage>,
) -> Result<(), ReadError> {
    let storage = match ignored_folder(&name, wanted) {
        None => store()?,
        // The folder is listed once, so that a student who sent nothing else is not lost.
        Some(folder) => {
            name = folder;
            if entries.last().is_some_and(|last| last.name == name) {
                return Ok(());
            }
            Storage::PackedFolder(Arc::default())
        }
    };
    entries.push(Entry { name, storage });
    if entries.len() > MAX_CLASS_ENTRIES {
        return Err(ReadError::over(format!("{MAX_CLASS_ENTRIES} entries")));
    }
    Ok(())
}

/// If nothing will read the entry at `path`, the folder that is listed in its place. This keeps the list short, as one
/// `target` folder can have more entries than the rest of the class.
fn ignored_folder(path: &str, wanted: &Wanted) -> Option<String> {
    let parts: Vec<&str> = path.split('/').collect();
    let (file, folders) = parts.split_last()?;
    let is_clutter = |name: &&str| names::is_clutter_and_no_student(name);
    // A folder with such a name may be a student's or the class's, so what could be work is kept.
    let may_be_work = names::has_archive_ending(file)
        || names::exercise_named(file, &wanted.exercises).is_some()
        || (names::may_be_in_a_crate(path) && wanted.has_crates())
        || *file == MANIFEST;
    let end = match folders.iter().position(|it| names::is_tool_folder(it)) {
        Some(tool) => tool,
        None if may_be_work => return None,
        None => folders.iter().position(is_clutter)? + 1,
    };
    Some(folders.get(..=end)?.join("/"))
}
