//! Who handed something in, and what could be read of it.

use serde::{Deserialize, Serialize};

use super::concern::Concern;
use crate::course::{Exercise, Work};
use crate::text;

/// The course system that a download is from. These names are stored, and are typed after `--system`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "snake_case")]
pub enum CourseSystem {
    // A plain folder or archive. A doc comment would show in `--help`.
    #[default]
    None,
    Canvas,
    Moodle,
    Blackboard,
    #[value(skip)]
    Gradescope,
}

/// Whoever handed something in, as the download names them. Only the roster can tell whether that is a student or a
/// team.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Uploader {
    /// The course system's id, or else the entry's name without archive endings. Unique in a download.
    pub id: String,
    pub name: String,
    pub system: CourseSystem,
    /// The entries at the top of the download, named exactly as they are there.
    pub entries: Vec<String>,
    pub timing: Timing,
    /// Higher for a later upload, if the course system says which came last.
    pub order: u64,
    /// Whether the entry's name can also be read with another id.
    pub is_ambiguous: bool,
}

/// What the course system says about when the work came.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Timing {
    #[default]
    Unknown,
    /// Canvas says only whether the work was late.
    Flag { late: bool },
    /// Times are in RFC 3339, with an offset. `due` is the course system's own due time.
    Time {
        handed_in: String,
        due: Option<String>,
        /// The student's own due time in the course system, if it differs from `due`.
        own_due: Option<String>,
    },
    /// Blackboard gives the time on a clock, without an offset.
    Clock {
        handed_in: String,
        /// As the receipt names it, such as `EST`.
        zone: Option<String>,
    },
}

/// What one uploader handed in. The code itself is kept apart, as [`Sources`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct HandIn {
    pub uploader: Uploader,
    pub reading: Reading,
    /// Why the wrong files may have been read, or the work may be someone else's.
    pub concerns: Vec<Concern>,
    /// What else the student should know, such as a missing file.
    pub notes: Vec<String>,
}

/// What came of looking for code in a hand-in.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Reading {
    Code {
        /// The [`Sources::fingerprint`], under which the record keeps the files.
        work: String,
        /// A hash that ignores comments and layout.
        tokens: String,
        /// The graded exercises whose files are neither empty nor the stub.
        started: Vec<String>,
    },
    /// The whole hand-in was read, and it has no work. It may be an essay, for example.
    NoCode { cause: String },
    /// The hand-in may have work, but none can be used. It may be a damaged archive, for example.
    Unreadable { cause: String },
    /// Reading failed through no fault of the student's, such as a full disk.
    Failed { cause: String },
}

/// A student's exercise files, or the stubs.
#[derive(Default, Serialize, Deserialize)]
pub struct Sources {
    /// In the course's order. A file that was not handed in is left out.
    pub files: Vec<SourceFile>,
}

#[derive(Serialize, Deserialize)]
pub struct SourceFile {
    pub exercise: String,
    /// Relative to a crate's `src`, with `/`.
    pub path: String,
    pub text: String,
    /// Whether this is a file other than the exercise's main file.
    #[serde(default, rename = "is_extra")]
    pub is_secondary: bool,
}

impl SourceFile {
    /// The file's key in a [`Work`].
    pub fn key(&self) -> String {
        match self.is_secondary {
            true => format!("{}/{}", self.exercise, self.path),
            false => self.exercise.clone(),
        }
    }

    /// The name by which pages and markers' comments refer to the file.
    pub fn name(&self) -> String {
        let is_root = ["lib.rs", "main.rs"].contains(&&*self.path) || self.path.starts_with("bin/");
        match self.is_secondary || is_root {
            true => format!("{}/src/{}", self.exercise, self.path),
            false => format!("{}.rs", self.exercise),
        }
    }
}

impl Uploader {
    /// An uploader with only an id and a name, of whom no course system has said anything.
    pub fn new(id: &str, name: &str) -> Uploader {
        Uploader {
            id: id.into(),
            name: name.into(),
            ..Uploader::default()
        }
    }
}

impl HandIn {
    pub fn new(uploader: Uploader, reading: Reading) -> HandIn {
        HandIn {
            uploader,
            reading,
            concerns: Vec::new(),
            notes: Vec::new(),
        }
    }

    /// Why no code was read, if none was.
    pub fn cause(&self) -> Option<&str> {
        use Reading::*;
        match &self.reading {
            Code { .. } => None,
            NoCode { cause } | Unreadable { cause } | Failed { cause } => Some(cause),
        }
    }

    /// The fingerprint of the code. It is empty if none was read.
    pub fn work(&self) -> &str {
        match &self.reading {
            Reading::Code { work, .. } => work,
            _ => "",
        }
    }

    pub fn has_code(&self) -> bool {
        !self.work().is_empty()
    }

    /// The names of the graded exercises that have work in this hand-in.
    pub fn started(&self) -> &[String] {
        match &self.reading {
            Reading::Code { started, .. } => started,
            _ => &[],
        }
    }

    pub fn is_started(&self) -> bool {
        !self.started().is_empty()
    }

    /// Whether both have the same code, apart from comments and layout.
    pub fn has_same_code(&self, other: &HandIn) -> bool {
        match (&self.reading, &other.reading) {
            (Reading::Code { tokens, .. }, Reading::Code { tokens: other, .. }) => tokens == other,
            _ => !self.has_code() && !other.has_code(),
        }
    }

    /// The names of the download's entries that this was read from, for a message.
    pub fn entries_in_words(&self) -> String {
        self.uploader.entries.join(" + ")
    }
}

impl Sources {
    pub fn of(exercises: &[&Exercise], work: &Work) -> Sources {
        let mut files = Vec::new();
        for exercise in exercises {
            files.extend(exercise.files_in(work).map(|(path, text)| SourceFile {
                exercise: exercise.name.clone(),
                path: path.into(),
                text: text.into(),
                is_secondary: path != exercise.file,
            }));
        }
        Sources { files }
    }

    pub fn work(&self) -> Work {
        let file = |file: &SourceFile| (file.key(), file.text.clone());
        self.files.iter().map(file).collect()
    }

    /// A hash of the code alone. Decisions are tied to it, so it must never change between releases.
    pub fn fingerprint(&self) -> String {
        text::fingerprint_of_files(&self.work())
    }

    pub fn file(&self, key: &str) -> Option<&SourceFile> {
        self.files.iter().find(|file| file.key() == key)
    }

    pub fn file_named(&self, name: &str) -> Option<&SourceFile> {
        self.files.iter().find(|file| file.name() == name)
    }
}
