//! Deciding what each file of a submission is, and keeping what matters in the [`Findings`].

use std::collections::BTreeSet;
use std::io::{self, Read};

use super::findings::{Findings, FoundFile, FoundSource, Location};
use super::formats;
use super::limits::{self, MAX_FINDINGS, MAX_SOURCE_BYTES, ReadError};
use super::names::{self, NameMatch, shown};
use super::wanted::{Wanted, declared_items};
use crate::course::handout::record;
use crate::course::package::{self, manifest};
use crate::course::{Exercise, MANIFEST, Work, editions, warm_ups};
use crate::files::MAX_TEXT_BYTES;
use crate::source::tokens;
use crate::text;

type Result<T = ()> = std::result::Result<T, ReadError>;

pub struct Collector<'a> {
    pub wanted: &'a Wanted<'a>,
    /// The size so far of all copies of exercise files.
    source_bytes: usize,
    /// The size so far of all [`Findings::crate_files`].
    crate_bytes: usize,
    pub findings: Findings,
}

impl<'a> Collector<'a> {
    pub fn new(wanted: &'a Wanted) -> Collector<'a> {
        Collector {
            wanted,
            source_bytes: 0,
            crate_bytes: 0,
            findings: Findings::default(),
        }
    }

    /// Whether the entry at `path` below `parent` should be searched. Clutter is noted, but not searched.
    pub fn wants(&mut self, parent: &Location, path: &str) -> bool {
        let has_crates = self.wanted.has_crates();
        // A module may be called `target`.
        let whole = format!("{}/{path}/", parent.path);
        let is_module = (whole.split_once("/target/")).is_some_and(|(it, _)| it.ends_with("/src"));
        let has_clutter = path.split('/').any(|name| {
            names::is_clutter(name)
                && names::exercise_named(name, &self.wanted.exercises).is_none()
                && !(has_crates && name == "target" && is_module)
        });
        self.findings.has_clutter |= has_clutter;
        if has_crates && !path.rsplit('/').skip(1).any(names::is_clutter) {
            self.note_near_miss(&parent.join(path));
        }
        !has_clutter && !path.is_empty()
    }

    /// Notes the file if it is named almost like a file of a crate's starter.
    pub fn note_near_miss(&mut self, location: &Location) {
        let found = &mut self.findings.near_misses;
        let meant = self.wanted.files_like(location.file_name());
        found.extend(meant.into_iter().map(|key| (key, location.clone())));
        found.truncate(MAX_FINDINGS);
    }

    /// Notes a link, which is never followed. One that may lead to work is a bad file.
    pub fn link(&mut self, location: &Location) -> Result {
        let name = location.file_name();
        let cause = "is a link, and links are not followed";
        let leads_to_work = |exercise: &&Exercise| {
            let path = exercise.work_path();
            path.rsplit('/').skip(1).any(|folder| folder == name)
        };
        if names::has_archive_ending(name) || self.wanted.exercises.iter().any(leads_to_work) {
            return Err(ReadError::BadFile(cause.into()));
        }
        self.not_source(location, cause)
    }

    /// Notes a file that is some `kind` of document, such as "a PDF".
    pub fn document(&mut self, location: &Location, kind: &str) -> Result {
        if names::has_archive_ending(location.file_name()) {
            return Err(ReadError::BadFile(format!("is {kind}, not an archive")));
        }
        self.not_source(location, &format!("is {kind}, not Rust source"))
    }

    /// Takes a file that is neither an archive nor a known kind of document. `content` is the whole file, and `head` a
    /// copy of its first bytes.
    pub fn plain_file(&mut self, location: &Location, head: &[u8], content: impl Read) -> Result {
        let names_handout = [editions::ORIGIN, record::FILE].contains(&location.file_name());
        if names_handout && !location.path.contains("/src/") {
            let json = io::BufReader::new(content.take(MAX_TEXT_BYTES));
            let handout = serde_json::from_reader(json).ok();
            let handout = handout.filter(|it: &editions::StartingStubs| !it.stubs.is_empty());
            self.findings.handout = self.findings.handout.take().or(handout);
            return Ok(());
        }
        let mut location = location.clone();
        if let Some((path, old, new)) = self.wanted.renames.apply(&location.path) {
            self.findings.renamed.insert((old.into(), new.into()));
            location.path = path;
        }
        let location = &location;
        let found = self.wanted.exercise_named(location.file_name());
        // A warm-up may well have a name or a type that is like an exercise's.
        let is_warm_up = location.path.contains(&format!("/{}/", warm_ups::FOLDER));
        match found {
            _ if is_warm_up
                && found.is_none_or(|(_, name_match)| name_match <= NameMatch::Loose) => {}
            Some((_, name_match)) if name_match > NameMatch::NotSource => {
                return self.exercise_file(location, content);
            }
            _ if names::has_archive_ending(location.file_name()) => {
                let cause = match head.iter().all(|&byte| byte == 0) {
                    true => "is empty",
                    false => "is named as an archive, but is not a zip, tar or tar.gz",
                };
                return Err(ReadError::BadFile(cause.into()));
            }
            Some(_) => {
                self.crate_file(location, content)?;
                return self.not_source(location, "is not a .rs file");
            }
            None if location.file_name() == MANIFEST => {
                let root = location.path.trim_end_matches(MANIFEST);
                self.findings.course_roots.push(root.into());
            }
            None => return self.unrelated(location, content),
        }
        Ok(())
    }

    /// Takes a file that is named after no wanted exercise. It may still be part of a crate, or hold misplaced work.
    fn unrelated(&mut self, location: &Location, content: impl Read) -> Result {
        keep_first_few(&mut self.findings.unrelated, shown(&location.path));
        let text = self.crate_file(location, content)?;
        if !is_rust(location) {
            return Ok(());
        }
        let named = names::exercise_named(location.file_name(), &self.wanted.whole_course);
        if let Some((name, gone)) = self.wanted.renames.gone(&location.path) {
            if !gone.stubs.contains(&tokens::fingerprint(&text)) {
                (self.findings.lost_work.entry(name.clone())).or_insert(location.clone());
            }
        } else if named.is_none_or(|(_, name_match)| name_match <= NameMatch::Loose) {
            let items = &mut self.findings.stray_items;
            let stray = declared_items(&text).filter(|name| self.wanted.items.contains(name));
            let stray = stray.take(MAX_FINDINGS - items.len());
            items.extend(stray.map(|name| (name.to_string(), location.clone())));
        }
        Ok(())
    }

    /// Keeps the file if it may be a part of a crate. Returns its text up to the size limit. That is empty for a file
    /// that is not text, or that neither is Rust nor may be in a crate.
    fn crate_file(&mut self, location: &Location, content: impl Read) -> Result<String> {
        let is_kept = self.wanted.has_crates() && names::may_be_in_a_crate(&location.path);
        let mut bytes = Vec::new();
        if is_kept || is_rust(location) {
            content.take(MAX_TEXT_BYTES + 1).read_to_end(&mut bytes)?;
        }
        let is_manifest = names::original_name(&location.path) == manifest::FILE;
        let text = is_manifest.then(|| text::decode(&bytes));
        let Some(text) = text.or_else(|| package::as_text(&location.path, &bytes)) else {
            return Ok(String::new());
        };
        let has_room = self.crate_bytes + text.len() <= MAX_SOURCE_BYTES;
        let cause = match formats::why_not_text(&text) {
            _ if !is_kept => return Ok(text),
            _ if bytes.len() as u64 > MAX_TEXT_BYTES => limits::too_large_for_source(),
            Some(cause) => cause.into(),
            None if !has_room => {
                let limit = MAX_SOURCE_BYTES >> 20;
                format!("is past the limit of {limit} MiB for all files of crates")
            }
            None => {
                self.crate_bytes += text.len();
                (self.findings.crate_files).push((location.clone(), text.clone()));
                return Ok(text);
            }
        };
        // If data is left out, the compiler says so. If code is left out, its stub would quietly stand in, so report
        // it.
        if is_rust(location) && self.findings.unopened.len() < MAX_FINDINGS / 2 {
            return Err(ReadError::BadFile(cause));
        }
        Ok(text)
    }

    fn exercise_file(&mut self, location: &Location, content: impl Read) -> Result {
        let mut bytes = Vec::new();
        content.take(MAX_TEXT_BYTES + 1).read_to_end(&mut bytes)?;
        if bytes.len() as u64 > MAX_TEXT_BYTES {
            self.keep_if_exercise(location, FoundSource::TooLarge);
            return Ok(());
        }
        let text = text::decode(&bytes);
        if let Some(cause) = formats::why_not_text(&text) {
            return self.not_source(location, cause);
        }
        self.source_bytes += text.len();
        if self.source_bytes > MAX_SOURCE_BYTES {
            let limit = MAX_SOURCE_BYTES >> 20;
            let limit = format!("{limit} MiB for all copies of exercise files");
            return Err(ReadError::over(limit));
        }
        self.keep_if_exercise(location, FoundSource::Text(text));
        Ok(())
    }

    fn not_source(&mut self, location: &Location, cause: &str) -> Result {
        let named = self.wanted.exercise_named(location.file_name());
        if self.wanted.has_crates() && is_rust(location) && named.is_none() {
            return Err(ReadError::BadFile(cause.into()));
        }
        let described = format!("{} {cause}", shown(&location.path));
        keep_first_few(&mut self.findings.documents, described);
        self.keep_if_exercise(location, FoundSource::NotSource(cause.into()));
        Ok(())
    }

    /// Keeps the file, if its name is that of an exercise.
    fn keep_if_exercise(&mut self, location: &Location, source: FoundSource) {
        if let Some((exercise, name_match)) = self.wanted.exercise_named(location.file_name()) {
            self.findings.files.push(FoundFile {
                location: location.clone(),
                exercise,
                name_match,
                source,
                others: Work::new(),
                concerns: Vec::new(),
            });
        }
    }
}

/// Adds `example`, but keeps only the first few in sorted order, so that the order of the files does not matter.
fn keep_first_few(examples: &mut BTreeSet<String>, example: String) {
    examples.insert(example);
    if examples.len() > names::EXAMPLES_SHOWN {
        examples.pop_last();
    }
}

fn is_rust(location: &Location) -> bool {
    location.path.to_lowercase().ends_with(".rs")
}
