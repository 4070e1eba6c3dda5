//! The marking page's files, in `edits/`, with one edit on each line.
//!
//! Each start of `patience mark` has a file of its own, and only adds to it. So no two people write one
//! file, no lock is needed, and of two copies of a file the longer has all that the other has.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use serde::{Deserialize, Serialize};

use super::folder::Record;
use super::json::TooNew;
use crate::files;
use crate::grading::model::names::file_stem;
use crate::grading::model::{Edit, Edits};

const EDITS: &str = "edits";
const ENDING: &str = ".jsonl";
const FORMAT: u64 = 1;
/// A marker writes about a thousandth of this in a day.
const MAX_BYTES: u64 = 1 << 30;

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
        let folders = self
            .folders()
            .into_iter()
            .map(|it| it.join(EDITS))
            .collect();
        let mut reader = EditReader {
            folders,
            progress: BTreeMap::new(),
        };
        let mut edits = Edits::default();
        reader
            .read_new()?
            .into_iter()
            .for_each(|edit| edits.add(edit));
        for name in &self.decisions.edit_files {
            ensure!(
                reader
                    .progress
                    .keys()
                    .any(|path| files::name_of(path) == *name),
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
            if own
                .metadata()
                .ok()
                .is_none_or(|it| it.len() < progress.bytes)
            {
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
        let listed = self.folders.iter().map(|it| files::paths_in(it));
        for path in listed.collect::<Result<Vec<_>>>()?.concat() {
            let name = files::name_of(&path);
            if !name.ends_with(ENDING) || name.starts_with('.') {
                continue;
            }
            let Progress { bytes, lines } = progress.entry(path.clone()).or_default();
            let shown = path.display().to_string();
            let mut file = File::open(&path).with_context(|| format!("cannot read {shown}"))?;
            file.seek(SeekFrom::Start(*bytes))?;
            let rest = files::read_stream(&file, &shown, MAX_BYTES)?;
            for line in rest
                .split_inclusive(|&it| it == b'\n')
                .filter(|it| it.ends_with(b"\n"))
            {
                *bytes += line.len() as u64;
                *lines += 1;
                let text = crate::text::decode(line);
                if !text.trim().is_empty() {
                    edits.push(read_line(&text, &format!("{shown}:{lines}"))?);
                }
            }
        }
        self.progress = progress;
        Ok(edits)
    }
}

fn read_line(line: &str, place: &str) -> Result<Edit> {
    let damaged =
        || format!("{place} is damaged. Put back an earlier copy of the file, or remove that line");
    if !line.starts_with(&format!("{{\"format\":{FORMAT},")) {
        let Stored::<serde::de::IgnoredAny> { format, .. } =
            serde_json::from_str(line).with_context(damaged)?;
        if format > FORMAT {
            bail!(TooNew(format!("{place} is in format {format}")));
        }
    }
    Ok(serde_json::from_str::<Stored<Edit>>(line)
        .with_context(damaged)?
        .edit)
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
        let new = || {
            let marker = file_stem(&edit.by.to_lowercase());
            out.join(EDITS)
                .join(format!("{marker}-{}{ENDING}", edit.id))
        };
        let path = self.path.take().unwrap_or_else(new);
        files::make_folder(&out.join(EDITS))?;
        let line = serde_json::to_string(&Stored {
            format: FORMAT,
            edit,
        })? + "\n";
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
