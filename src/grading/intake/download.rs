//! The folder or archive that holds a class, as a tree of entries.

use std::fs::{self, File};
use std::io::{self, BufReader, Read, Seek, Write};
use std::path::{Path, PathBuf};

use zip::ZipArchive;

use super::archives::{self, Gunzip, Member, Window, ZipMember};
use super::formats::{self, Format};
use super::limits::{Fault, MAX_CLASS_ENTRIES, Ration};
use super::names;
use crate::course::Exercise;
use crate::files::MAX_TEXT_BYTES;

#[derive(Clone, Debug)]
pub struct Entry {
    pub name: String,
    pub place: Place,
}

#[derive(Clone, Debug)]
pub enum Place {
    Folder(PathBuf),
    File(PathBuf),
    /// A folder in the class's archive. Its path is empty, or ends with `/`.
    PackedFolder(String),
    InZip(usize),
    /// Where a file of the class's tar lies in the spill.
    Spilled(u64, u64),
    /// A link, or something else that is neither file nor folder.
    Link,
}

impl Entry {
    pub fn is_folder(&self) -> bool {
        matches!(self.place, Place::Folder(_) | Place::PackedFolder(_))
    }
}

enum Store {
    Disk,
    Zip(ZipArchive<Window>),
    /// A tar can be read only from its start, so what matters in it is copied out once.
    Spill(Window),
}

pub struct Download {
    store: Store,
    /// An archive's entries, sorted by path. The path of a folder ends with `/`.
    listing: Vec<(String, Place)>,
    skip: Vec<PathBuf>,
}

impl Download {
    pub fn on_disk(skip: &[&Path]) -> Download {
        Download {
            store: Store::Disk,
            listing: Vec::new(),
            skip: skip.iter().map(|path| resolved(path)).collect(),
        }
    }

    /// The download in the file at `path`, or `None` if that is no archive.
    pub fn packed(
        path: &Path,
        scratch: &Path,
        exercises: &[&Exercise],
    ) -> Result<Option<Download>, Fault> {
        let file = Window::whole(File::open(path)?)?;
        let mut listing = Listing::default();
        let store = match Format::of(&formats::read_head(&mut file.clone())?) {
            Format::Zip => listing.add_zip(file)?,
            Format::Tar => listing.add_tar(&mut BufReader::new(file), scratch, exercises)?,
            Format::Gzip => {
                let head = formats::read_head(&mut Gunzip::new(file.clone()))?;
                if Format::of(&head) != Format::Tar {
                    return Ok(None);
                }
                listing.add_tar(&mut Gunzip::new(file), scratch, exercises)?
            }
            Format::OtherArchive(kind) | Format::Document(kind) => {
                return Err(Fault::File(format!("is {kind}")));
            }
            Format::Other => return Ok(None),
        };
        let Listing(mut listing) = listing;
        // Stable, so that the later of two entries with one path stays the later.
        listing.sort_by(|a, b| a.0.cmp(&b.0));
        let skip = Vec::new();
        Ok(Some(Download {
            store,
            listing,
            skip,
        }))
    }

    /// Whether a zip has two entries with one path, of which only the last can be read.
    pub fn hides_entries(&self) -> bool {
        matches!(&self.store, Store::Zip(zip) if zip.has_duplicate_names())
    }

    /// The entries of a folder, by name. A file has none.
    pub fn children(&self, folder: &Place) -> io::Result<Vec<Entry>> {
        let mut children = match folder {
            Place::Folder(path) => self.children_on_disk(path)?,
            Place::PackedFolder(prefix) => self.packed_children(prefix),
            _ => Vec::new(),
        };
        children.sort_by(|a, b| a.name.cmp(&b.name));
        Ok(children)
    }

    fn children_on_disk(&self, folder: &Path) -> io::Result<Vec<Entry>> {
        let mut children = Vec::new();
        for child in fs::read_dir(folder)? {
            let child = child?;
            let kind = child.file_type()?;
            let place = match child.path() {
                path if self.is_skipped(&path) => continue,
                path if kind.is_dir() => Place::Folder(path),
                path if kind.is_file() => Place::File(path),
                _ => Place::Link,
            };
            let name = names::decode(child.file_name().as_encoded_bytes());
            children.push(Entry { name, place });
        }
        Ok(children)
    }

    /// A folder that only leads to skipped ones, as `out` does to `out/lab1`, is skipped too.
    fn is_skipped(&self, path: &Path) -> bool {
        let holds_nothing_else = || self.children_on_disk(path).is_ok_and(|all| all.is_empty());
        let mut below = self.skip.iter().filter(|skipped| skipped.starts_with(path));
        below.any(|skipped| skipped == path || holds_nothing_else())
    }

    fn packed_children(&self, prefix: &str) -> Vec<Entry> {
        let mut children = Vec::new();
        let mut next = self
            .listing
            .partition_point(|(path, _)| path.as_str() <= prefix);
        while let Some((path, place)) = self.listing.get(next) {
            let Some(rest) = path.strip_prefix(prefix) else {
                break;
            };
            let (name, place) = match rest.split_once('/') {
                Some((name, _)) => {
                    let folder = format!("{prefix}{name}/");
                    next +=
                        self.listing[next..].partition_point(|(path, _)| path.starts_with(&folder));
                    (name, Place::PackedFolder(folder))
                }
                None => {
                    next += 1;
                    (rest, place.clone())
                }
            };
            let name = name.to_string();
            children.push(Entry { name, place });
        }
        children
    }

    /// Calls `read` with what is at `place`.
    pub fn open(
        &self,
        place: &Place,
        read: &mut dyn FnMut(Member) -> Result<(), Fault>,
    ) -> Result<(), Fault> {
        match (place, &self.store) {
            (Place::Folder(_) | Place::PackedFolder(_), _) => read(Member::Folder),
            (Place::File(path), _) => {
                let file = Window::whole(File::open(path)?)?;
                read(Member::File(&mut BufReader::new(file)))
            }
            (Place::InZip(index), Store::Zip(zip)) => {
                let mut zip = zip.clone();
                read(Member::File(&mut archives::zip_content(&mut zip, *index)?))
            }
            (Place::Spilled(start, end), Store::Spill(spill)) => {
                read(Member::File(&mut BufReader::new(spill.part(*start, *end))))
            }
            _ => read(Member::Link),
        }
    }
}

#[derive(Default)]
struct Listing(Vec<(String, Place)>);

impl Listing {
    fn add_zip(&mut self, file: Window) -> Result<Store, Fault> {
        let zip = archives::open_zip(file)?;
        for index in 0..zip.len() {
            let (path, kind) = archives::zip_member(&zip, index)?;
            if let Some(kind) = formats::document_with_entry(path.as_bytes()) {
                return Err(Fault::File(format!("is {kind}")));
            }
            if zip.by_index_data(index)?.encrypted() {
                return Err(Fault::File("is encrypted with a password".into()));
            }
            match kind {
                ZipMember::File => self.add(path, || Ok(Place::InZip(index)))?,
                ZipMember::Link => self.add(path, || Ok(Place::Link))?,
                ZipMember::Folder => self.add_folder(&path)?,
            }
        }
        Ok(Store::Zip(zip))
    }

    fn add_tar(
        &mut self,
        stream: &mut dyn Read,
        scratch: &Path,
        exercises: &[&Exercise],
    ) -> Result<Store, Fault> {
        let mut spill = archives::unnamed_file(scratch)?;
        let unlimited = Ration::new(u64::MAX, String::new());
        archives::each_in_tar(stream, &unlimited, &mut |path, member| match member {
            Member::Folder => self.add_folder(&path),
            Member::Link => self.add(path, || Ok(Place::Link)),
            Member::File(content) => {
                let name = names::last_part(&path).to_string();
                self.add(path, || copy_out(&name, content, &mut spill, exercises))
            }
        })?;
        Ok(Store::Spill(Window::whole(spill)?))
    }

    fn add_folder(&mut self, path: &str) -> Result<(), Fault> {
        self.add(format!("{path}/"), || Ok(Place::Link))
    }

    fn add(
        &mut self,
        path: String,
        place: impl FnOnce() -> io::Result<Place>,
    ) -> Result<(), Fault> {
        if path.is_empty() || path == "/" {
            return Ok(());
        }
        // Clutter is listed by its own name alone: a student who sent nothing else is still there.
        let parts: Vec<&str> = path.split('/').collect();
        match parts.iter().position(|part| names::is_clutter(part)) {
            None => self.0.push((path, place()?)),
            Some(at) => {
                let clutter = parts[..=at].join("/") + "/";
                if self.0.last().is_none_or(|(last, _)| *last != clutter) {
                    self.0.push((clutter, Place::Link));
                }
            }
        }
        if self.0.len() > MAX_CLASS_ENTRIES {
            return Err(Fault::over(format!("{MAX_CLASS_ENTRIES} entries")));
        }
        Ok(())
    }
}

/// Copies as much of a file as a search will read of it.
fn copy_out(
    name: &str,
    content: &mut dyn Read,
    spill: &mut File,
    exercises: &[&Exercise],
) -> io::Result<Place> {
    let start = spill.stream_position()?;
    let head = formats::read_head(content)?;
    let wanted = if Format::of(&head).can_be_opened() {
        u64::MAX
    } else if names::exercise_named(name, exercises).is_some() {
        MAX_TEXT_BYTES
    } else {
        0
    };
    spill.write_all(&head)?;
    io::copy(&mut content.take(wanted), spill)?;
    Ok(Place::Spilled(start, spill.stream_position()?))
}

/// `path` without links or `..`, although its last parts may not exist yet.
fn resolved(path: &Path) -> PathBuf {
    let path = std::path::absolute(path).unwrap_or_else(|_| path.to_path_buf());
    let existing = path.ancestors().find_map(|ancestor| {
        let rest = path.strip_prefix(ancestor).ok()?;
        Some(ancestor.canonicalize().ok()?.join(rest))
    });
    existing.unwrap_or(path)
}
