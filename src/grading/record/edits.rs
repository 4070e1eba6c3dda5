//! The marking page's files, in `edits/`, with one edit on each line.
//!
//! Each start of `patience mark` has a file of its own, and only adds to it. So no two people write one
//! file, no lock is needed, and of two copies of a file the longer has all that the other has.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use super::folder::Record;
use super::{json, state};
use crate::grading::model::names::file_stem;
use crate::grading::model::{Edit, Edits};
use crate::{files, text};

const EDITS: &str = "edits";
const ENDING: &str = ".jsonl";
const FORMAT: u64 = 1;
/// A marker writes about a thousandth of this in a day.
const MAX_BYTES: u64 = 1 << 30;
const IF_DAMAGED: &str = "Put back an earlier copy of the file, or remove that line";

#[derive(Serialize, Deserialize)]
struct Stored<T> {
    format: u64,
    edit: T,
}

/// Reads the files of edits. It remembers how far it has read, so that each edit is returned only once.
pub struct EditReader {
    folders: Vec<PathBuf>,
    progress: BTreeMap<PathBuf, Progress>,
}

/// How much of a file has been read.
#[derive(Clone, Copy, Default)]
struct Progress {
    bytes: u64,
    lines: usize,
}

impl Record {
    /// The edits in this folder and its parts, and a reader for those that are made later.
    pub fn edits(&self) -> Result<(Edits, EditReader)> {
        let mut reader = EditReader {
            folders: self.subfolders(EDITS),
            progress: BTreeMap::new(),
        };
        let mut edits = Edits::default();
        for edit in reader.read_new()? {
            edits.add(edit);
        }
        for name in &self.decisions.edit_files {
            ensure!(
                reader.progress.keys().any(|it| files::name_of(it) == *name),
                "{} is gone, and with it what was done on the marking page. Put it back, or make an \
                 empty file of that name to do without it.",
                self.out.join(EDITS).join(name).display()
            );
        }
        Ok((edits, reader))
    }

    /// Copies the parts' edits into this folder, so that they outlast the parts.
    pub fn keep_edits(&mut self, reader: &mut EditReader) -> Result<()> {
        for (path, progress) in reader.progress.clone() {
            let name = files::name_of(&path);
            let own = self.out.join(EDITS).join(&name);
            if !own.metadata().is_ok_and(|it| it.len() >= progress.bytes) {
                files::write_atomically(&own, files::read_bytes(&path, MAX_BYTES)?)?;
                // The copy has nothing new to the reader.
                reader.progress.insert(own, progress);
            }
            self.decisions.edit_files.insert(name);
        }
        Ok(())
    }
}

impl EditReader {
    /// The edits that were added since the last call. A last line without its line end is left unread: it is still
    /// being written, or was never confirmed to its author.
    pub fn read_new(&mut self) -> Result<Vec<Edit>> {
        let mut edits = Vec::new();
        let mut progress = self.progress.clone();
        for path in state::paths_in_all(&self.folders)? {
            let name = files::name_of(&path);
            if !name.ends_with(ENDING) || name.starts_with('.') {
                continue;
            }
            let Progress { bytes, lines } = progress.entry(path.clone()).or_default();
            let shown = path.display().to_string();
            let mut file = File::open(&path).with_context(|| format!("cannot read {shown}"))?;
            file.seek(SeekFrom::Start(*bytes))?;
            let rest = files::read_stream(&file, &shown, MAX_BYTES)?;
            let all = rest.split_inclusive(|&it| it == b'\n');
            for line in all.filter(|it| it.ends_with(b"\n")) {
                *bytes += line.len() as u64;
                *lines += 1;
                let (line, place) = (text::decode(line), format!("{shown}:{lines}"));
                if !line.trim().is_empty() {
                    let Stored { edit, .. } = json::parse(&line, FORMAT, &place, IF_DAMAGED)?;
                    edits.push(edit);
                }
            }
        }
        self.progress = progress;
        Ok(edits)
    }
}

#[derive(Default)]
pub struct EditWriter {
    /// The file to append to. A new one is made for the first edit, and after a failed write, which may have left half
    /// a line.
    path: Option<PathBuf>,
}

impl EditWriter {
    /// Appends `edit` to this writer's file in the folder `out`, and returns once it is on the disk.
    pub fn append(&mut self, out: &Path, edit: &Edit) -> Result<()> {
        let (folder, marker) = (out.join(EDITS), file_stem(&edit.by.to_lowercase()));
        let new = folder.join(format!("{marker}-{}{ENDING}", edit.id));
        let path = self.path.take().unwrap_or(new);
        files::make_folder(&folder)?;
        let format = FORMAT;
        let line = serde_json::to_string(&Stored { format, edit })? + "\n";
        let write = || {
            let mut file = File::options().create(true).append(true).open(&path)?;
            file.write_all(line.as_bytes())?;
            file.sync_all()
        };
        write().with_context(|| format!("cannot write {}", path.display()))?;
        self.path = Some(path);
        Ok(())
    }
}
