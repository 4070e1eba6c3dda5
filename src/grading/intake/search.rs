//! Going through a submission for every copy of an exercise file.

use std::collections::BTreeSet;
use std::io::{self, Read};
use std::path::Path;

use super::archives::{self, Gunzip, Member, Window, ZipMember};
use super::download::{Download, Entry};
use super::formats::{self, Format};
use super::limits::{
    Fault, MAX_ENTRIES, MAX_FINDS, MAX_NESTING, MAX_PATH_BYTES, MAX_SOURCE_BYTES,
    MAX_UNPACKED_BYTES, MAX_ZIP_INDEX_BYTES, Ration,
};
use super::names::{self, Likeness};
use crate::course::{Exercise, MANIFEST};
use crate::files::MAX_TEXT_BYTES;
use crate::text;

/// Where in a submission something is.
#[derive(Clone, Debug)]
pub struct Spot {
    /// From the student's entry on, with each archive as a folder: `sam.zip/src/card.rs`.
    pub path: String,
    /// Higher for a later upload.
    pub upload: u64,
    /// How many archives are around it.
    pub nesting: usize,
}

impl Spot {
    fn join(&self, path: &str) -> Spot {
        let path = format!("{}/{}", self.path, names::clean_path(path));
        Spot { path, ..*self }
    }
}

pub struct Find {
    pub spot: Spot,
    pub what: What,
}

/// An exercise is given by its index. A cause goes on from the file's name: "is a PDF".
pub enum What {
    Source {
        exercise: usize,
        likeness: Likeness,
        text: String,
    },
    /// It is named as an exercise file, but is of no use as one.
    Unusable {
        exercise: usize,
        likeness: Likeness,
        cause: String,
    },
    Oversize {
        exercise: usize,
        likeness: Likeness,
    },
    /// An archive, or the like, that may hold work which we cannot see.
    Closed {
        cause: String,
    },
    Manifest,
}

#[derive(Default)]
pub struct Findings {
    /// In the order in which they were met.
    pub finds: Vec<Find>,
    /// A few of the other files, to say what came instead of the work. `true` sorts the plain
    /// names after those with a cause.
    pub others: BTreeSet<(bool, String)>,
    pub has_clutter: bool,
}

pub struct Search<'a> {
    exercises: &'a [&'a Exercise],
    scratch: &'a Path,
    unpacked: Ration,
    entries: usize,
    source_bytes: usize,
    pub findings: Findings,
}

impl<'a> Search<'a> {
    pub fn new(exercises: &'a [&'a Exercise], scratch: &'a Path) -> Search<'a> {
        let limit = format!("{} GiB when unpacked", MAX_UNPACKED_BYTES >> 30);
        Search {
            exercises,
            scratch,
            unpacked: Ration::new(MAX_UNPACKED_BYTES, limit),
            entries: 0,
            source_bytes: 0,
            findings: Findings::default(),
        }
    }

    /// Searches one of a student's entries. It never fails with [`Fault::File`], as that is a find.
    pub fn entry(&mut self, download: &Download, entry: &Entry, upload: u64) -> Result<(), Fault> {
        let path = names::clean_path(&entry.name);
        let top = Spot {
            path,
            upload,
            nesting: 0,
        };
        let mut waiting = vec![(top, entry.place.clone())];
        while let Some((spot, place)) = waiting.pop() {
            let opened = download.open(&place, &mut |member| self.member(&spot, member));
            self.record_fault(&spot, opened)
                .map_err(|fault| naming(fault, &spot))?;
            let children = download
                .children(&place)
                .map_err(|error| naming(Fault::Grader(error), &spot))?;
            for child in children.into_iter().rev() {
                if self.admit(&spot, &names::clean_path(&child.name))? {
                    waiting.push((spot.join(&child.name), child.place));
                }
            }
        }
        Ok(())
    }

    /// Counts an entry of a folder or archive, and tells whether it is worth a look.
    fn admit(&mut self, parent: &Spot, path: &str) -> Result<bool, Fault> {
        self.entries += 1;
        if self.entries > MAX_ENTRIES {
            return Err(too_many_entries());
        }
        if parent.path.len() + path.len() > MAX_PATH_BYTES {
            return Err(Fault::over(format!("{MAX_PATH_BYTES} bytes for a path")));
        }
        let is_clutter = path.split('/').any(names::is_clutter);
        self.findings.has_clutter |= is_clutter;
        Ok(!is_clutter && !path.is_empty())
    }

    fn member(&mut self, spot: &Spot, member: Member) -> Result<(), Fault> {
        match member {
            Member::Folder => Ok(()),
            Member::Link => self.link(spot),
            Member::File(content) => {
                let before = self.findings.finds.len();
                let outcome = self.file(spot, content);
                if outcome.is_err() {
                    // To grade the part that came through would take the rest for stubs.
                    self.findings.finds.truncate(before);
                }
                self.record_fault(spot, outcome)
            }
        }
    }

    fn record_fault(&mut self, spot: &Spot, outcome: Result<(), Fault>) -> Result<(), Fault> {
        match outcome {
            Err(Fault::File(cause)) => self.record(spot, What::Closed { cause }),
            other => other,
        }
    }

    fn link(&mut self, spot: &Spot) -> Result<(), Fault> {
        let cause = "is a link, and links are not followed";
        let name = names::last_part(&spot.path);
        let leads_to_work = |exercise: &&Exercise| {
            let path = exercise.work_path();
            path.rsplit('/').skip(1).any(|folder| folder == name)
        };
        if names::has_archive_ending(name) || self.exercises.iter().any(leads_to_work) {
            return self.record(
                spot,
                What::Closed {
                    cause: cause.into(),
                },
            );
        }
        self.not_source(spot, cause)
    }

    fn file(&mut self, spot: &Spot, content: &mut dyn Read) -> Result<(), Fault> {
        let head = formats::read_head(content)?;
        let format = Format::of(&head);
        let content = &mut head.as_slice().chain(content);
        let nesting = spot.nesting + 1;
        let inside = &Spot {
            nesting,
            ..spot.clone()
        };
        match format {
            _ if format.can_be_opened() && nesting > MAX_NESTING => Err(Fault::over(format!(
                "{MAX_NESTING} archives inside one another"
            ))),
            Format::Zip => self.zip(inside, content),
            Format::Gzip => self.gzip(inside, content),
            Format::Tar => self.tar(inside, content),
            Format::OtherArchive(kind) => Err(Fault::File(format!(
                "is {kind}, but only zip, tar and tar.gz can be opened"
            ))),
            Format::Document(kind) => self.document(spot, kind),
            Format::Other => self.plain_file(spot, &head, content),
        }
    }

    fn zip(&mut self, spot: &Spot, content: &mut dyn Read) -> Result<(), Fault> {
        let file = Window::spill(&mut self.unpacked.meter(content), self.scratch)?;
        let limit = format!(
            "{} MiB for a zip's list of entries",
            MAX_ZIP_INDEX_BYTES >> 20
        );
        let index_bytes = Ration::new(MAX_ZIP_INDEX_BYTES, limit);
        let mut zip = archives::open_zip(index_bytes.meter(io::BufReader::new(file)))?;
        index_bytes.refill(u64::MAX);
        if zip.len() > MAX_ENTRIES {
            return Err(too_many_entries());
        }
        let document = zip.file_names_raw().find_map(formats::document_with_entry);
        if let Some(kind) = document {
            return self.document(spot, kind);
        }
        if zip.has_duplicate_names() {
            let cause = "has two entries with one path, and only the last was read".into();
            self.record(spot, What::Closed { cause })?;
        }
        for index in 0..zip.len() {
            let (path, kind) = archives::zip_member(&zip, index)?;
            if !self.admit(spot, &path)? {
                continue;
            }
            match kind {
                ZipMember::Folder => {}
                ZipMember::Link => self.link(&spot.join(&path))?,
                ZipMember::File => {
                    let mut content = self.unpacked.meter(archives::zip_content(&mut zip, index)?);
                    self.member(&spot.join(&path), Member::File(&mut content))?;
                }
            }
        }
        Ok(())
    }

    fn gzip(&mut self, spot: &Spot, content: &mut dyn Read) -> Result<(), Fault> {
        let inflating = Gunzip::new(content);
        let original_name = inflating.original_name();
        let mut inflated = self.unpacked.meter(inflating);
        let head = formats::read_head(&mut inflated)?;
        let content = &mut head.as_slice().chain(inflated);
        if Format::of(&head) == Format::Tar {
            return self.tar(spot, content);
        }
        let is_exercise =
            |name: &String| names::exercise_named(names::last_part(name), self.exercises).is_some();
        match original_name.filter(is_exercise) {
            Some(name) => self.file(&spot.join(&name), content),
            None => self.file(spot, content),
        }
    }

    fn tar(&mut self, spot: &Spot, content: &mut dyn Read) -> Result<(), Fault> {
        let unpacked = self.unpacked.clone();
        archives::each_in_tar(content, &unpacked, &mut |path, member| match self
            .admit(spot, &path)?
        {
            true => self.member(&spot.join(&path), member),
            false => Ok(()),
        })
    }

    fn document(&mut self, spot: &Spot, kind: &str) -> Result<(), Fault> {
        if names::has_archive_ending(names::last_part(&spot.path)) {
            return Err(Fault::File(format!("is {kind}, not an archive")));
        }
        self.not_source(spot, &format!("is {kind}, not Rust source"))
    }

    fn plain_file(
        &mut self,
        spot: &Spot,
        head: &[u8],
        content: &mut dyn Read,
    ) -> Result<(), Fault> {
        let name = names::last_part(&spot.path);
        let is_blank = head.iter().all(|&byte| byte == 0);
        match names::exercise_named(name, self.exercises) {
            Some((exercise, likeness)) if likeness > Likeness::NotSource => {
                self.source(spot, exercise, likeness, content)
            }
            _ if names::has_archive_ending(name) => Err(Fault::File(match is_blank {
                true => "is empty".into(),
                false => "is named as an archive, but is not a zip, tar or tar.gz".into(),
            })),
            Some(_) => self.not_source(spot, "is not a .rs file"),
            None if name == MANIFEST => self.record(spot, What::Manifest),
            None => {
                self.remember(true, names::shown(&spot.path));
                Ok(())
            }
        }
    }

    fn source(
        &mut self,
        spot: &Spot,
        exercise: usize,
        likeness: Likeness,
        content: &mut dyn Read,
    ) -> Result<(), Fault> {
        let mut bytes = Vec::new();
        content.take(MAX_TEXT_BYTES + 1).read_to_end(&mut bytes)?;
        if bytes.len() as u64 > MAX_TEXT_BYTES {
            return self.record(spot, What::Oversize { exercise, likeness });
        }
        let text = text::decode(&bytes);
        if formats::is_binary(&text) {
            return self.not_source(spot, "is not a text file");
        }
        self.source_bytes += text.len();
        if self.source_bytes > MAX_SOURCE_BYTES {
            let limit = MAX_SOURCE_BYTES >> 20;
            return Err(Fault::over(format!(
                "{limit} MiB for all copies of exercise files"
            )));
        }
        self.record(
            spot,
            What::Source {
                exercise,
                likeness,
                text,
            },
        )
    }

    fn not_source(&mut self, spot: &Spot, cause: &str) -> Result<(), Fault> {
        self.remember(false, format!("{} {cause}", names::shown(&spot.path)));
        match names::exercise_named(names::last_part(&spot.path), self.exercises) {
            Some((exercise, likeness)) => {
                let cause = cause.to_string();
                self.record(
                    spot,
                    What::Unusable {
                        exercise,
                        likeness,
                        cause,
                    },
                )
            }
            None => Ok(()),
        }
    }

    fn remember(&mut self, is_plain: bool, other: String) {
        const REMEMBERED: usize = 3;
        self.findings.others.insert((is_plain, other));
        if self.findings.others.len() > REMEMBERED {
            self.findings.others.pop_last();
        }
    }

    fn record(&mut self, spot: &Spot, what: What) -> Result<(), Fault> {
        if self.findings.finds.len() == MAX_FINDS {
            return Err(Fault::over(format!(
                "{MAX_FINDS} copies of exercise files and unreadable files"
            )));
        }
        let spot = spot.clone();
        self.findings.finds.push(Find { spot, what });
        Ok(())
    }
}

fn too_many_entries() -> Fault {
    Fault::over(format!("{MAX_ENTRIES} files and folders"))
}

/// Adds the file's name to an error of the system's, which has none.
fn naming(fault: Fault, spot: &Spot) -> Fault {
    match fault {
        Fault::Grader(error) => {
            let cause = format!("cannot read {}: {error}", names::shown(&spot.path));
            Fault::Grader(io::Error::new(error.kind(), cause))
        }
        other => other,
    }
}
