//! Searching a submission for every copy of an exercise file.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Read};

use super::archives::{self, FileSlice, Gunzip, Opened};
use super::entries::{Entry, Storage};
use super::formats::{self, Format};
use super::limits::{
    ByteBudget, MAX_ENTRIES, MAX_FINDINGS, MAX_NESTING, MAX_PATH_BYTES, MAX_SOURCE_BYTES,
    MAX_UNPACKED_BYTES, MAX_ZIP_LIST_BYTES, ReadError,
};
use super::names::{self, NameMatch, shown};
use super::renames::Renames;
use super::wanted::{Wanted, declared_items};
use crate::course::handout::{editions, record};
use crate::course::package::{self, manifest};
use crate::course::{Exercise, MANIFEST, Work, warm_ups};
use crate::files::MAX_TEXT_BYTES;
use crate::grading::model::Concern;
use crate::source::tokens;
use crate::text;

type Result<T = ()> = std::result::Result<T, ReadError>;

/// Where in a submission a file was found.
#[derive(Clone, Debug, Default)]
pub struct Origin {
    /// Starts with the student's entry, and has each archive as a folder: `sam.zip/src/coin.rs`.
    pub path: String,
    /// Higher for a later upload.
    pub upload: u64,
    /// How many archives are around it.
    pub nesting: usize,
}

impl Origin {
    fn join(&self, path: &str) -> Origin {
        let path = format!("{}/{}", self.path, names::clean_path(path));
        Origin { path, ..*self }
    }

    fn file_name(&self) -> &str {
        names::last_part(&self.path)
    }
}

/// A file that has the name of an exercise's file.
pub struct FoundFile {
    pub origin: Origin,
    /// The exercise's index.
    pub exercise: usize,
    pub name_match: NameMatch,
    pub source: FoundSource,
    /// The other files of its crate.
    pub others: Work,
    /// Why its crate may have been put together wrongly.
    pub concerns: Vec<Concern>,
}

impl FoundFile {
    /// Whether it is more than the stub. One that cannot be read may be.
    pub fn is_work(&self, wanted: &Wanted) -> bool {
        let FoundSource::Text(text) = &self.source else {
            return true;
        };
        let name = &wanted.exercises[self.exercise].name;
        !wanted.is_untouched(name, &wanted.hash(text, &self.others))
    }
}

pub enum FoundSource {
    Text(String),
    /// With the cause, such as "is a PDF".
    NotSource(String),
    TooLarge,
}

#[derive(Default)]
pub struct Findings {
    /// In the order in which they were found.
    pub files: Vec<FoundFile>,
    /// Archives and links that may hold work but could not be opened, each with the cause.
    pub unopened: Vec<(Origin, String)>,
    /// The folders that hold a `course.toml`, each ending with `/`.
    pub course_roots: Vec<String>,
    /// A few files that are known not to be source, each with the cause.
    pub documents: BTreeSet<String>,
    /// A few files whose names match no exercise.
    pub unrelated: BTreeSet<String>,
    /// The stubs' types and functions in Rust files whose names match no exercise, each with its file.
    pub stray_items: Vec<(String, Origin)>,
    /// Files that are named almost like one of a crate's starter, each with that one's key in a [`Work`].
    pub near_misses: Vec<(String, Origin)>,
    /// If an exercise is a crate: the other Rust files, the text files in a `src`, and each `Cargo.toml`.
    pub crate_files: Vec<(Origin, String)>,
    /// Crates that were handed in, and that no exercise has taken.
    pub concerns: BTreeSet<Concern>,
    pub has_clutter: bool,
    /// What the submission says that it started from.
    pub handout: Option<editions::Origin>,
    /// The old and the new name of each exercise whose files were found under the old one.
    pub renamed: BTreeSet<(String, String)>,
    /// By the name of an exercise that is gone: a file with work on it, and what it may have become.
    pub lost_work: BTreeMap<String, (String, Vec<String>)>,
}

impl Findings {
    pub fn count(&self) -> usize {
        self.files.len() + self.unopened.len() + self.course_roots.len()
    }
}

pub struct FileSearch<'a> {
    exercises: &'a [&'a Exercise],
    /// `exercises`, and then the course's others.
    whole_course: Vec<&'a Exercise>,
    wanted: &'a Wanted<'a>,
    unpacked: ByteBudget,
    entries: usize,
    source_bytes: usize,
    has_crates: bool,
    crate_bytes: usize,
    pub renames: Renames,
    pub findings: Findings,
}

impl<'a> FileSearch<'a> {
    pub fn new(wanted: &'a Wanted) -> FileSearch<'a> {
        let limit = format!("{} GiB when unpacked", MAX_UNPACKED_BYTES >> 30);
        FileSearch {
            exercises: &wanted.exercises,
            whole_course: [&wanted.exercises[..], &wanted.ungraded].concat(),
            wanted,
            unpacked: ByteBudget::new(MAX_UNPACKED_BYTES, limit),
            entries: 0,
            source_bytes: 0,
            has_crates: wanted.exercises.iter().any(|it| it.own_crate().is_some()),
            crate_bytes: 0,
            renames: wanted.renames(None),
            findings: Findings::default(),
        }
    }

    /// Searches one of a student's entries. A bad file is a finding, and not an error.
    pub fn entry(&mut self, entry: &Entry, upload: u64) -> Result {
        let top = Origin {
            path: names::clean_path(&entry.name),
            upload,
            nesting: 0,
        };
        self.note_near_miss(&top);
        let mut waiting = vec![(top, entry.storage.clone())];
        while let Some((origin, mut storage)) = waiting.pop() {
            let name_file = |error: io::Error| {
                let cause = format!("cannot read {}: {error}", shown(&origin.path));
                ReadError::Grader(io::Error::new(error.kind(), cause))
            };
            match self.visit(&origin, storage.open()) {
                Err(ReadError::Grader(error)) => return Err(name_file(error)),
                outcome => outcome?,
            }
            let inside = match storage {
                Storage::PackedFolder(at_any_depth) => at_any_depth.to_vec(),
                _ => storage.children().map_err(name_file)?,
            };
            for child in inside.into_iter().rev() {
                if self.admit(&origin, &names::clean_path(&child.name))? {
                    waiting.push((origin.join(&child.name), child.storage));
                }
            }
        }
        Ok(())
    }

    /// Counts an entry of a folder or archive, and tells whether it should be searched.
    fn admit(&mut self, parent: &Origin, path: &str) -> Result<bool> {
        self.entries += 1;
        if self.entries > MAX_ENTRIES {
            return Err(too_many_entries());
        }
        if parent.path.len() + path.len() > MAX_PATH_BYTES {
            return Err(ReadError::long_path());
        }
        let is_clutter =
            |name| names::is_clutter(name) && names::exercise_named(name, self.exercises).is_none();
        // A module may be called `target`.
        let whole = format!("{}/{path}/", parent.path);
        let is_in_src = whole
            .split("/target/")
            .next()
            .is_some_and(|it| it.ends_with("/src"));
        let is_module = |name| self.has_crates && name == "target" && is_in_src;
        let is_clutter = path
            .split('/')
            .any(|name| is_clutter(name) && !is_module(name));
        self.findings.has_clutter |= is_clutter;
        if self.has_crates && !path.rsplit('/').skip(1).any(names::is_clutter) {
            self.note_near_miss(&parent.join(path));
        }
        Ok(!is_clutter && !path.is_empty())
    }

    fn note_near_miss(&mut self, origin: &Origin) {
        let found = &mut self.findings.near_misses;
        let meant = self
            .wanted
            .files_like(origin.file_name())
            .take(MAX_FINDINGS - found.len());
        found.extend(meant.map(|key| (key, origin.clone())));
    }

    /// Searches a file or a link. If it turns out to be bad, what was found in it is dropped: grading
    /// half an archive would count the lost files as stubs.
    fn visit(&mut self, origin: &Origin, opened: Result<Opened>) -> Result {
        let found = &self.findings;
        let (files, unopened) = (found.files.len(), found.unopened.len());
        let (course_roots, crate_files) = (found.course_roots.len(), found.crate_files.len());
        let outcome = opened.and_then(|opened| match opened {
            Opened::Folder => Ok(()),
            Opened::Link => self.link(origin),
            Opened::File(mut content) => self.file(origin, &mut content),
        });
        match outcome {
            Err(ReadError::BadFile(cause)) => {
                self.findings.files.truncate(files);
                self.findings.unopened.truncate(unopened);
                self.findings.course_roots.truncate(course_roots);
                self.findings.crate_files.truncate(crate_files);
                self.findings.unopened.push((origin.clone(), cause));
            }
            outcome => outcome?,
        }
        if self.findings.count() > MAX_FINDINGS {
            return Err(ReadError::over(format!(
                "{MAX_FINDINGS} copies of exercise files and unreadable files"
            )));
        }
        Ok(())
    }

    fn link(&mut self, origin: &Origin) -> Result {
        let (name, cause) = (origin.file_name(), "is a link, and links are not followed");
        let leads_to_work = |exercise: &&Exercise| {
            let path = exercise.work_path();
            path.rsplit('/').skip(1).any(|folder| folder == name)
        };
        if names::has_archive_ending(name) || self.exercises.iter().any(leads_to_work) {
            return Err(ReadError::BadFile(cause.into()));
        }
        self.not_source(origin, cause)
    }

    fn file(&mut self, origin: &Origin, content: &mut dyn Read) -> Result {
        let head = formats::read_head(content)?;
        let format = Format::of(&head);
        let content = &mut head.as_slice().chain(content);
        let mut inside = origin.clone();
        inside.nesting += 1;
        match format {
            _ if format.can_be_opened() && inside.nesting > MAX_NESTING => Err(ReadError::over(
                format!("{MAX_NESTING} archives inside one another"),
            )),
            Format::Zip => self.zip(&inside, content),
            Format::Gzip => self.gzip(&inside, content),
            Format::Tar => self.tar(&inside, content),
            Format::OtherArchive(kind) => Err(ReadError::BadFile(format!(
                "is {kind}, but only zip, tar and tar.gz can be opened"
            ))),
            Format::Document(kind) => self.document(origin, kind),
            Format::Other => self.plain_file(origin, &head, content),
        }
    }

    fn zip(&mut self, origin: &Origin, content: &mut dyn Read) -> Result {
        // A zip's list of entries is at its end, so it cannot be read as a stream.
        let mut copy = archives::temporary_file(&self.wanted.scratch)?;
        io::copy(&mut self.unpacked.charge(content), &mut copy)?;
        let zip = archives::open_zip(FileSlice::whole(copy)?, MAX_ZIP_LIST_BYTES)?;
        if zip.len() > MAX_ENTRIES {
            return Err(too_many_entries());
        }
        if let Some(kind) = formats::document_in(&zip) {
            return self.document(origin, kind);
        }
        if zip.has_duplicate_names() {
            let cause = "has two entries with one path, and only the last was read";
            self.findings.unopened.push((origin.clone(), cause.into()));
        }
        for index in 0..zip.len() {
            let Entry { name, mut storage } = Entry::in_zip(&zip, index)?;
            if self.admit(origin, &name)? {
                let opened = match storage.open()? {
                    Opened::File(content) => Opened::File(Box::new(self.unpacked.charge(content))),
                    other => other,
                };
                self.visit(&origin.join(&name), Ok(opened))?;
            }
        }
        Ok(())
    }

    fn gzip(&mut self, origin: &Origin, content: &mut dyn Read) -> Result {
        let inflating = Gunzip::new(content);
        let original_name = inflating.original_name();
        let mut inflated = self.unpacked.charge(inflating);
        let head = formats::read_head(&mut inflated)?;
        let content = &mut head.as_slice().chain(inflated);
        if Format::of(&head) == Format::Tar {
            return self.tar(origin, content);
        }
        match original_name.map(|name| origin.join(&name)) {
            Some(named) if self.exercise_at(&named).is_some() => self.file(&named, content),
            _ => self.file(origin, content),
        }
    }

    fn tar(&mut self, origin: &Origin, content: &mut dyn Read) -> Result {
        archives::each_in_tar(content, &self.unpacked.clone(), &mut |path, opened| {
            if self.admit(origin, &path)? {
                self.visit(&origin.join(&path), Ok(opened))?;
            }
            Ok(())
        })
    }

    fn document(&mut self, origin: &Origin, kind: &str) -> Result {
        if names::has_archive_ending(origin.file_name()) {
            return Err(ReadError::BadFile(format!("is {kind}, not an archive")));
        }
        self.not_source(origin, &format!("is {kind}, not Rust source"))
    }

    fn plain_file(&mut self, origin: &Origin, head: &[u8], content: &mut dyn Read) -> Result {
        let is_ours = [editions::ORIGIN, record::FILE].contains(&origin.file_name());
        if is_ours && !origin.path.contains("/src/") {
            let said =
                serde_json::from_reader(io::BufReader::new(content.take(MAX_TEXT_BYTES))).ok();
            let said = said.filter(|it: &editions::Origin| !it.stubs.is_empty());
            self.findings.handout = self.findings.handout.take().or(said);
            return Ok(());
        }
        let mut origin = origin.clone();
        if let Some((path, old, new)) = self.renames.apply(&origin.path) {
            self.findings.renamed.insert((old.into(), new.into()));
            origin.path = path;
        }
        let origin = &origin;
        let found = self.exercise_at(origin);
        // A warm-up may well have a name or a type that is like an exercise's.
        let is_warm_up = origin.path.contains(&format!("/{}/", warm_ups::FOLDER));
        match found {
            _ if is_warm_up && found.is_none_or(|(_, it)| it <= NameMatch::Loose) => {}
            Some((_, name_match)) if name_match > NameMatch::NotSource => {
                return self.source(origin, content);
            }
            _ if names::has_archive_ending(origin.file_name()) => {
                let cause = match head.iter().all(|&byte| byte == 0) {
                    true => "is empty",
                    false => "is named as an archive, but is not a zip, tar or tar.gz",
                };
                return Err(ReadError::BadFile(cause.into()));
            }
            Some(_) => {
                self.crate_file(origin, content)?;
                return self.not_source(origin, "is not a .rs file");
            }
            None if origin.file_name() == MANIFEST => {
                let root = origin.path.trim_end_matches(MANIFEST);
                self.findings.course_roots.push(root.into());
            }
            None => return self.unrelated(origin, content),
        }
        Ok(())
    }

    fn unrelated(&mut self, origin: &Origin, content: &mut dyn Read) -> Result {
        keep_first_few(&mut self.findings.unrelated, shown(&origin.path));
        let text = self.crate_file(origin, content)?;
        if let Some((name, gone)) = self.renames.gone(&origin.path).filter(|_| is_rust(origin)) {
            if !gone.stubs.contains(&tokens::fingerprint(&text)) {
                let found = self.findings.lost_work.entry(name.into());
                found.or_insert((shown(&origin.path), gone.successors.clone()));
            }
            return Ok(());
        }
        let named = names::exercise_named(origin.file_name(), &self.whole_course);
        if is_rust(origin) && named.is_none_or(|(_, it)| it <= NameMatch::Loose) {
            let items = &mut self.findings.stray_items;
            let names = declared_items(&text).filter(|name| self.wanted.items.contains(name));
            let names = names.take(MAX_FINDINGS - items.len());
            items.extend(names.map(|name| (name.to_string(), origin.clone())));
        }
        Ok(())
    }

    /// Keeps a file that may be a part of a crate. Returns the text, or the start of it.
    fn crate_file(&mut self, origin: &Origin, content: &mut dyn Read) -> Result<String> {
        let is_kept = self.has_crates && names::may_be_in_a_crate(&origin.path);
        let mut bytes = Vec::new();
        if is_kept || is_rust(origin) {
            content.take(MAX_TEXT_BYTES + 1).read_to_end(&mut bytes)?;
        }
        let is_manifest = names::original_name(&origin.path) == manifest::FILE;
        let text = is_manifest.then(|| text::decode(&bytes));
        let Some(text) = text.or_else(|| package::as_text(&origin.path, &bytes)) else {
            return Ok(String::new());
        };
        let is_too_large = bytes.len() as u64 > MAX_TEXT_BYTES;
        let has_room = self.crate_bytes + text.len() <= MAX_SOURCE_BYTES;
        let cause = match formats::why_not_text(&text) {
            _ if !is_kept => return Ok(text),
            _ if is_too_large => format!(
                "is over the limit of {} MiB for a source file",
                MAX_TEXT_BYTES >> 20
            ),
            Some(cause) => cause.into(),
            None if !has_room => format!(
                "is past the limit of {} MiB for all files of crates",
                MAX_SOURCE_BYTES >> 20
            ),
            None => {
                self.crate_bytes += text.len();
                self.findings
                    .crate_files
                    .push((origin.clone(), text.clone()));
                return Ok(text);
            }
        };
        // Data that is left out is missed by the compiler, but a stub would quietly stand in for code.
        if is_rust(origin) && self.findings.unopened.len() < MAX_FINDINGS / 2 {
            return Err(ReadError::BadFile(cause));
        }
        Ok(text)
    }

    fn source(&mut self, origin: &Origin, content: &mut dyn Read) -> Result {
        let mut bytes = Vec::new();
        content.take(MAX_TEXT_BYTES + 1).read_to_end(&mut bytes)?;
        if bytes.len() as u64 > MAX_TEXT_BYTES {
            self.record(origin, FoundSource::TooLarge);
            return Ok(());
        }
        let text = text::decode(&bytes);
        if let Some(cause) = formats::why_not_text(&text) {
            return self.not_source(origin, cause);
        }
        self.source_bytes += text.len();
        if self.source_bytes > MAX_SOURCE_BYTES {
            let limit = MAX_SOURCE_BYTES >> 20;
            let limit = format!("{limit} MiB for all copies of exercise files");
            return Err(ReadError::over(limit));
        }
        self.record(origin, FoundSource::Text(text));
        Ok(())
    }

    fn not_source(&mut self, origin: &Origin, cause: &str) -> Result {
        if self.has_crates && is_rust(origin) && self.exercise_at(origin).is_none() {
            return Err(ReadError::BadFile(cause.into()));
        }
        let described = format!("{} {cause}", shown(&origin.path));
        keep_first_few(&mut self.findings.documents, described);
        self.record(origin, FoundSource::NotSource(cause.into()));
        Ok(())
    }

    fn exercise_at(&self, origin: &Origin) -> Option<(usize, NameMatch)> {
        let named = names::exercise_named(origin.file_name(), &self.whole_course);
        named.filter(|(index, _)| *index < self.exercises.len())
    }

    /// Keeps the file, if its name is that of an exercise.
    fn record(&mut self, origin: &Origin, source: FoundSource) {
        if let Some((exercise, name_match)) = self.exercise_at(origin) {
            self.findings.files.push(FoundFile {
                origin: origin.clone(),
                exercise,
                name_match,
                source,
                others: Work::new(),
                concerns: Vec::new(),
            });
        }
    }
}

fn keep_first_few(examples: &mut BTreeSet<String>, example: String) {
    examples.insert(example);
    if examples.len() > names::EXAMPLES_SHOWN {
        examples.pop_last();
    }
}

fn is_rust(origin: &Origin) -> bool {
    origin.path.to_lowercase().ends_with(".rs")
}

fn too_many_entries() -> ReadError {
    ReadError::over(format!("{MAX_ENTRIES} files and folders"))
}
