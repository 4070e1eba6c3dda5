//! What the record knows of the class's work. People's decisions are kept apart from it.

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::hand_in::{CourseSystem, HandIn, Uploader};
use super::names::file_stem;
use super::result::SubmissionResult;
use super::roster::Member;
use super::scheme::Scheme;
use super::shard::Shard;
use super::versions::{self, Version};

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Facts {
    pub scheme: Scheme,
    /// The latest download. Each part of a split class knows all of it, but grades only its own share.
    pub download: Download,
    /// The parts of a split class whose results this folder holds. It is empty if the folder is for the whole class.
    pub parts: BTreeSet<Shard>,
    /// The teams that a migrated folder knew. They are used only if no sheet lists any teams.
    pub teams: Vec<Member>,
    /// Each version of each uploader's work that any download has had, in the order in which they were first seen.
    pub versions: Vec<Version>,
    /// Why the grader last failed, by the uploader's id.
    pub failures: BTreeMap<String, String>,
    /// The work that was added with `--one`, by the uploader's id. Each is stored in a file of its own.
    #[serde(skip)]
    pub added: BTreeMap<String, Added>,
    /// The results, by the uploader's id. Each is stored in a file of its own, and may be for earlier work or tests.
    #[serde(skip)]
    pub results: BTreeMap<String, SubmissionResult>,
}

/// What was read from a download of the class's work.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Download {
    /// A hash of all the uploaders and their work. A migrated download has none.
    pub fingerprint: Option<String>,
    /// A hash of the gradebook that was in use when the download was last read.
    pub read_with: Option<String>,
    /// By the uploader's id.
    pub hand_ins: BTreeMap<String, HandIn>,
    /// Each entry that belongs to no student, with the reason.
    pub ignored: Vec<String>,
}

/// Work that came with `--one`, and so is in no download.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Added {
    pub hand_in: HandIn,
    /// The exercises whose files were looked for.
    pub exercises: Vec<String>,
    /// The fingerprints of the downloaded work that the instructor replaced with this.
    pub replaces: Vec<String>,
}

impl Added {
    pub fn id(&self) -> &str {
        &self.hand_in.uploader.id
    }

    /// The file in which this is stored, relative to the output folder.
    pub fn file(&self) -> String {
        format!("added/{}.json", file_stem(self.id()))
    }
}

impl Facts {
    /// The hand-ins of the download, and then those that were added.
    pub fn hand_ins(&self) -> impl Iterator<Item = &HandIn> {
        let added = self.added.values().map(|added| &added.hand_in);
        self.download.hand_ins.values().chain(added)
    }

    pub fn uploaders(&self) -> Vec<Uploader> {
        self.hand_ins().map(|it| it.uploader.clone()).collect()
    }

    /// The added work that counts. If the download has a hand-in with the same id, the addition counts only if it has
    /// code, and that code differs from the download's.
    pub fn counted_additions(&self) -> impl Iterator<Item = &Added> {
        self.added.values().filter(|Added { hand_in, .. }| {
            let downloaded = self.download.hand_ins.get(&hand_in.uploader.id);
            downloaded.is_none_or(|other| hand_in.has_code() && hand_in.work() != other.work())
        })
    }

    /// Whether the download's work under `id` is to be graded in this folder.
    pub fn is_in_these_parts(&self, id: &str) -> bool {
        // A download without a fingerprint was migrated, and lists only the work of this folder's parts.
        self.parts.is_empty()
            || self.download.fingerprint.is_none()
            || self.parts.iter().any(|part| part.holds(id))
    }

    /// The parts of a split class that have not been joined into this folder.
    pub fn missing_parts(&self) -> Vec<Shard> {
        let parts = self.parts.first().map_or(0, |first| first.parts);
        let all = (1..=parts).map(|part| Shard { part, parts });
        all.filter(|shard| !self.parts.contains(shard)).collect()
    }

    /// The hand-ins that need a result, by the uploader's id.
    pub fn to_grade(&self) -> BTreeMap<&str, &HandIn> {
        let downloaded = self.download.hand_ins.values();
        let downloaded = downloaded.filter(|it| self.is_in_these_parts(&it.uploader.id));
        let all = downloaded.chain(self.counted_additions().map(|added| &added.hand_in));
        let mut all: BTreeMap<_, _> = all.map(|it| (it.uploader.id.as_str(), it)).collect();
        all.retain(|_, hand_in| hand_in.has_code());
        all
    }

    /// The result of this very work, if it has been graded.
    pub fn result_of(&self, hand_in: &HandIn) -> Option<&SubmissionResult> {
        let result = self.results.get(&hand_in.uploader.id);
        result.filter(|result| result.work == hand_in.work())
    }

    /// Replaces the scheme, and gives the stored results its points. No code has to be run for that.
    pub fn set_scheme(&mut self, scheme: Scheme) {
        for exercise in self.results.values_mut().flat_map(|it| &mut it.exercises) {
            let mut all = scheme.exercises.iter();
            if let Some(&(_, points)) = all.find(|(name, _)| *name == exercise.name) {
                exercise.points = points;
            }
        }
        self.scheme = scheme;
    }

    /// Replaces the download. A hand-in gets a concern if it is older than a version that was seen before, or lacks
    /// work that such a version had.
    pub fn set_download(&mut self, mut download: Download) {
        let present: BTreeSet<String> = download.hand_ins.keys().cloned().collect();
        let by_id = self.versions.iter().into_group_map_by(|it| &it.id);
        let gone = self.versions.iter().filter(|it| !present.contains(&it.id));
        let gone = gone.into_group_map_by(|version| &version.name);
        let mut new = Vec::new();
        for (id, hand_in) in &mut download.hand_ins {
            let mut own = by_id.get(id).cloned().unwrap_or_default();
            let version = Version::of(hand_in);
            new.extend((!own.contains(&&version)).then_some(version));
            // Canvas lists a group's work under whichever member uploaded last.
            if hand_in.uploader.system == CourseSystem::Canvas {
                own.extend(gone.get(&hand_in.uploader.name).into_iter().flatten());
            }
            versions::check_against(&own, hand_in);
        }
        self.versions.extend(new);
        self.download = download;
    }
}
