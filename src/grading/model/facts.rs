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
    /// The latest. Each part of a split class has all of it, and grades its own share.
    pub download: Download,
    /// The parts whose verdicts belong here. It is empty if they all do.
    pub parts: BTreeSet<Shard>,
    /// Teams that count unless a sheet lists any.
    pub teams: Vec<Member>,
    /// What every download has had, in the order in which it was first seen.
    pub versions: Vec<Version>,
    /// Why the grader last failed, by the uploader's id.
    pub failures: BTreeMap<String, String>,
    /// By the uploader's id. Each has a file of its own.
    #[serde(skip)]
    pub added: BTreeMap<String, Added>,
    /// By the uploader's id. Each has a file of its own, and may be for earlier work or tests.
    #[serde(skip)]
    pub results: BTreeMap<String, SubmissionResult>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Download {
    /// A hash of all its ids and work, if that is known.
    pub fingerprint: Option<String>,
    /// A hash of the gradebook that it was last read with.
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
    /// The download's work that the instructor replaced with this.
    pub replaces: Vec<String>,
}

impl Added {
    pub fn id(&self) -> &str {
        &self.hand_in.uploader.id
    }

    /// Its file, relative to the output folder.
    pub fn file(&self) -> String {
        format!("added/{}.json", file_stem(self.id()))
    }
}

impl Facts {
    /// The download's, and then those of added work.
    pub fn uploaders(&self) -> Vec<Uploader> {
        let added = self.added.values().map(|added| &added.hand_in);
        let all = self.download.hand_ins.values().chain(added);
        all.map(|hand_in| hand_in.uploader.clone()).collect()
    }

    /// The added work that counts. The download's does if it is the same, or is all that can be read.
    pub fn counted_additions(&self) -> impl Iterator<Item = &Added> {
        self.added.values().filter(|Added { hand_in, .. }| {
            let downloaded = self.download.hand_ins.get(&hand_in.uploader.id);
            downloaded.is_none_or(|other| hand_in.has_code() && hand_in.work() != other.work())
        })
    }

    /// Whether the download's work under `id` is to be graded in this folder.
    pub fn is_in_these_parts(&self, id: &str) -> bool {
        // Without a fingerprint, the download is only what these parts have results of.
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

    /// Grades by `scheme` from now on. Points change without any code being run.
    pub fn set_scheme(&mut self, scheme: Scheme) {
        for exercise in self.results.values_mut().flat_map(|it| &mut it.exercises) {
            let now = scheme
                .exercises
                .iter()
                .find(|(name, _)| *name == exercise.name);
            exercise.points = now.map_or(exercise.points, |(_, points)| *points);
        }
        self.scheme = scheme;
    }

    /// Puts `download` in the place of the last one, and holds whatever has gone backwards.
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
