//! Walking through a submission's folders and archives, within the limits.
//!
//! Each file that is not an archive goes to the [`Collector`], which decides what to keep of it.

use std::io::{self, Read};

use anyhow::Context;

use super::archives::{self, FileSlice, Gunzip, Opened};
use super::collector::Collector;
use super::entries::{Entry, Storage};
use super::findings::{Findings, Location};
use super::formats::{self, Format};
use super::limits::{
    ByteBudget, MAX_ENTRIES, MAX_FINDINGS, MAX_NESTING, MAX_PATH_BYTES, MAX_UNPACKED_BYTES,
    MAX_ZIP_LIST_BYTES, ReadError,
};
use super::names::{self, shown};
use super::wanted::Wanted;
use crate::files::last_part;
use ReadError::{BadFile, Grader};

type Result<T = ()> = std::result::Result<T, ReadError>;

/// The search of one submission. Its limits count over all the entries that it is given.
pub struct FileSearch<'a> {
    unpacked: ByteBudget,
    entries_seen: usize,
    collector: Collector<'a>,
}

impl<'a> FileSearch<'a> {
    pub fn new(wanted: &'a Wanted) -> FileSearch<'a> {
        let limit = format!("{} GiB when unpacked", MAX_UNPACKED_BYTES >> 30);
        FileSearch {
            unpacked: ByteBudget::new(MAX_UNPACKED_BYTES, limit),
            entries_seen: 0,
            collector: Collector::new(wanted),
        }
    }

    pub fn into_findings(self) -> Findings {
        self.collector.findings
    }

    /// Searches one of a student's entries. `upload` is higher for a later upload. A bad file is a finding, and not an
    /// error.
    pub fn entry(&mut self, entry: &Entry, upload: u64) -> Result {
        let top = Location {
            path: names::clean_path(&entry.name),
            upload,
            nesting: 0,
        };
        self.collector.note_near_miss(&top);
        let mut waiting = vec![(top, entry.storage.clone())];
        while let Some((location, mut storage)) = waiting.pop() {
            let cannot_read = || format!("cannot read {}", shown(&location.path));
            match self.visit(&location, storage.open()) {
                Err(Grader(error)) => return Err(Grader(error.context(cannot_read()))),
                outcome => outcome?,
            }
            let inside = match storage {
                Storage::PackedFolder(at_any_depth) => at_any_depth.to_vec(),
                _ => (storage.children().with_context(cannot_read)).map_err(Grader)?,
            };
            for child in inside.into_iter().rev() {
                if self.admit(&location, &names::clean_path(&child.name))? {
                    waiting.push((location.join(&child.name), child.storage));
                }
            }
        }
        Ok(())
    }

    /// Counts an entry of a folder or archive, and tells whether it should be searched.
    fn admit(&mut self, parent: &Location, path: &str) -> Result<bool> {
        self.entries_seen += 1;
        if self.entries_seen > MAX_ENTRIES {
            return Err(too_many_entries());
        }
        if parent.path.len() + path.len() > MAX_PATH_BYTES {
            return Err(ReadError::long_path());
        }
        Ok(self.collector.wants(parent, path))
    }

    /// Searches a file or a link. If it turns out to be bad, what was found in it is dropped: grading
    /// half an archive would count the lost files as stubs.
    fn visit(&mut self, location: &Location, opened: Result<Opened>) -> Result {
        let found = &self.collector.findings;
        let (files, unopened) = (found.files.len(), found.unopened.len());
        let (course_roots, crate_files) = (found.course_roots.len(), found.crate_files.len());
        let outcome = opened.and_then(|opened| match opened {
            Opened::Folder => Ok(()),
            Opened::Link => self.collector.link(location),
            Opened::File(mut content) => self.file(location, &mut content),
        });
        let found = &mut self.collector.findings;
        match outcome {
            Err(BadFile(cause)) => {
                found.files.truncate(files);
                found.unopened.truncate(unopened);
                found.course_roots.truncate(course_roots);
                found.crate_files.truncate(crate_files);
                found.unopened.push((location.clone(), cause));
            }
            outcome => outcome?,
        }
        if found.count() > MAX_FINDINGS {
            return Err(ReadError::over(format!(
                "{MAX_FINDINGS} copies of exercise files and unreadable files"
            )));
        }
        Ok(())
    }

    fn file(&mut self, location: &Location, content: &mut dyn Read) -> Result {
        let head = formats::read_head(content)?;
        let format = Format::of(&head);
        let content = &mut head.as_slice().chain(content);
        let mut inside = location.clone();
        inside.nesting += 1;
        match format {
            _ if format.can_be_opened() && inside.nesting > MAX_NESTING => Err(ReadError::over(
                format!("{MAX_NESTING} archives inside one another"),
            )),
            Format::Zip => self.zip(&inside, content),
            Format::Gzip => self.gzip(&inside, content),
            Format::Tar => self.tar(&inside, content),
            Format::OtherArchive(kind) => Err(BadFile(format!(
                "is {kind}, but only zip, tar and tar.gz can be opened"
            ))),
            Format::Document(kind) => self.collector.document(location, kind),
            Format::Other => self.collector.plain_file(location, &head, content),
        }
    }

    fn zip(&mut self, location: &Location, content: &mut dyn Read) -> Result {
        // A zip's list of entries is at its end, so it cannot be read as a stream.
        let mut copy = archives::temporary_file(&self.collector.wanted.scratch)?;
        io::copy(&mut self.unpacked.charge(content), &mut copy)?;
        let zip = archives::open_zip(FileSlice::whole(copy)?, MAX_ZIP_LIST_BYTES)?;
        if zip.len() > MAX_ENTRIES {
            return Err(too_many_entries());
        }
        if let Some(kind) = formats::document_in(&zip) {
            return self.collector.document(location, kind);
        }
        if zip.has_duplicate_names() {
            let cause = "has two entries with one path, and only the last was read";
            let unopened = &mut self.collector.findings.unopened;
            unopened.push((location.clone(), cause.into()));
        }
        for index in 0..zip.len() {
            let Entry { name, mut storage } = Entry::in_zip(&zip, index)?;
            if self.admit(location, &name)? {
                let opened = match storage.open()? {
                    Opened::File(content) => Opened::File(Box::new(self.unpacked.charge(content))),
                    other => other,
                };
                self.visit(&location.join(&name), Ok(opened))?;
            }
        }
        Ok(())
    }

    fn gzip(&mut self, location: &Location, content: &mut dyn Read) -> Result {
        let inflating = Gunzip::new(content);
        let original_name = inflating.original_name();
        let mut inflated = self.unpacked.charge(inflating);
        let head = formats::read_head(&mut inflated)?;
        let content = &mut head.as_slice().chain(inflated);
        if Format::of(&head) == Format::Tar {
            return self.tar(location, content);
        }
        let wanted = self.collector.wanted;
        match original_name.filter(|it| wanted.exercise_named(last_part(it)).is_some()) {
            Some(name) => self.file(&location.join(&name), content),
            None => self.file(location, content),
        }
    }

    fn tar(&mut self, location: &Location, content: &mut dyn Read) -> Result {
        archives::each_in_tar(content, &self.unpacked.clone(), &mut |path, opened| {
            if self.admit(location, &path)? {
                self.visit(&location.join(&path), Ok(opened))?;
            }
            Ok(())
        })
    }
}

fn too_many_entries() -> ReadError {
    ReadError::over(format!("{MAX_ENTRIES} files and folders"))
}
