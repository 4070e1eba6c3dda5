//! `handouts.json`: the handouts that a course has written, so that work from any of them is understood.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use super::{Exercise, Work};
use crate::source::outline::Outline;
use crate::source::tokens;
use crate::{files, text};

pub const FILE: &str = "handouts.json";
/// The file in a submission that holds the [`StartingStubs`] of the work. A student who hands in their whole folder has the
/// same facts in `handout.json`.
pub const ORIGIN: &str = "origin.json";
/// The largest [`FILE`] that is read.
pub const MAX_BYTES: u64 = 64 << 20;
const FORMAT: u32 = 1;

/// The content of `handouts.json`.
///
/// The types in this file are stored, so a field may be added with a default, but none renamed or removed.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Editions {
    format: u32,
    /// Where students get the program.
    pub install_from: Option<String>,
    /// From the first to the latest.
    pub handouts: Vec<Edition>,
}

/// One handout that the course has written.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Edition {
    /// A hash of its files.
    pub id: String,
    /// The folder that it unpacks to, if it was written as an archive.
    pub folder: Option<String>,
    #[serde(flatten)]
    pub origin: StartingStubs,
}

/// The stubs that students started from, as hashes.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct StartingStubs {
    /// For each exercise with points, the hash of the code in each of its stubs. The main file is under
    /// `""`, and any other under its path in `src`.
    #[serde(default)]
    pub stubs: BTreeMap<String, BTreeMap<String, String>>,
    /// For each exercise with points, a hash of the code that students build on. That is all its stubs, without the
    /// messages in their `todo!`s.
    #[serde(default)]
    pub given: BTreeMap<String, String>,
}

impl Editions {
    pub fn load(root: &Path) -> Result<Editions> {
        let path = root.join(FILE);
        let Some(json) = files::if_present(files::read_text_up_to(&path, MAX_BYTES))? else {
            return Ok(Editions::default());
        };
        let shown = path.display();
        let damaged = || {
            format!("{shown} is damaged. Restore it, or delete it to forget the earlier handouts")
        };
        let value: serde_json::Value = serde_json::from_str(&json).with_context(damaged)?;
        ensure!(
            value["format"].as_u64() <= Some(FORMAT.into()),
            "{shown} is in a newer format. Install a newer patience."
        );
        serde_json::from_value(value).with_context(damaged)
    }

    #[cfg(feature = "instructor")]
    pub fn to_json(&self) -> Result<String> {
        let editions = Editions {
            format: FORMAT,
            ..self.clone()
        };
        Ok(serde_json::to_string_pretty(&editions)? + "\n")
    }

    #[cfg(feature = "instructor")]
    pub fn add(&mut self, edition: Edition) {
        if !self.handouts.contains(&edition) {
            self.handouts.push(edition);
        }
    }

    /// Whether a handout before the one with this `id` had any exercise of `origin`, by its name or by its stub.
    #[cfg(feature = "instructor")]
    pub fn has_any_before(&self, id: &str, origin: &StartingStubs) -> bool {
        let earlier = self.handouts.iter().take_while(|it| it.id != id);
        let mut exercises = earlier.flat_map(|it| &it.origin.stubs);
        exercises.any(|(old_name, old_stub)| {
            let mut own = origin.stubs.iter();
            own.any(|(name, stub)| name == old_name || stub == old_stub)
        })
    }

    /// The folder that the handout with this `id` should unpack to: the first of `name`, `name-2` and so on that no
    /// other handout has used. With `may_be_taken`, `name` itself is skipped.
    #[cfg(feature = "instructor")]
    pub fn folder_for(&self, id: &str, name: &str, may_be_taken: bool) -> String {
        let others = self.handouts.iter().filter(|it| it.id != id);
        // Many file systems ignore letter case.
        let taken =
            Vec::from_iter(others.filter_map(|it| Some(it.folder.as_ref()?.to_lowercase())));
        let plain = (!may_be_taken).then(|| name.to_string());
        let mut names = plain
            .into_iter()
            .chain((2..).map(|number| format!("{name}-{number}")));
        let free = names.find(|it| !taken.contains(&it.to_lowercase()));
        free.expect("the numbers never end")
    }

    /// The hashes of all the stubs that the file with this key of [`Work`] has had.
    pub fn stubs_of(&self, key: &str) -> impl Iterator<Item = &String> {
        self.handouts.iter().filter_map(|it| it.origin.stub_of(key))
    }
}

impl StartingStubs {
    pub fn of<'a>(
        exercises: impl IntoIterator<Item = &'a Exercise>,
        stubs: &Work,
    ) -> StartingStubs {
        let hashes = |exercise: &Exercise| {
            let hash = |(file, stub): (&str, &str)| {
                let file = if file == exercise.file { "" } else { file };
                (file.into(), tokens::fingerprint(stub))
            };
            (
                exercise.name.clone(),
                exercise.files_in(stubs).map(hash).collect(),
            )
        };
        let given = |exercise: &&Exercise| {
            let code = exercise
                .files_in(stubs)
                .flat_map(|(_, stub)| without_todo_messages(stub));
            (exercise.name.clone(), text::fingerprint(code))
        };
        let graded = Vec::from_iter(exercises.into_iter().filter(|it| !it.practice));
        StartingStubs {
            given: graded.iter().map(given).collect(),
            stubs: graded.into_iter().map(hashes).collect(),
        }
    }

    /// Whether the code that students build on in `exercise` has changed between these stubs and `now`. A renamed
    /// exercise does not count as changed.
    #[cfg(feature = "instructor")]
    pub fn has_other_code(&self, exercise: &str, now: &StartingStubs) -> bool {
        let is_renamed = self.new_name(exercise, now).is_some();
        let both = self.given.get(exercise).zip(now.given.get(exercise));
        both.is_some_and(|(before, now)| before != now) && !is_renamed
    }

    /// The hash of the stub of the file with this key of [`Work`].
    pub fn stub_of(&self, key: &str) -> Option<&String> {
        let (exercise, file) = key.split_once('/').unwrap_or((key, ""));
        self.stubs.get(exercise)?.get(file)
    }

    /// The name that `exercise` has in `now`, if it was renamed. It counts as renamed if its stub is now under
    /// another name, and belongs to just one exercise both here and in `now`.
    pub fn new_name<'a>(&self, exercise: &str, now: &'a StartingStubs) -> Option<&'a str> {
        let stub = self.stubs.get(exercise)?;
        let is_only =
            |origin: &StartingStubs| origin.stubs.values().filter(|it| *it == stub).count() == 1;
        let (name, _) = now.stubs.iter().find(|(_, other)| *other == stub)?;
        (name != exercise && is_only(self) && is_only(now)).then_some(name)
    }
}

/// The tokens of a stub, without those in the brackets of each `todo!`.
fn without_todo_messages(stub: &str) -> Vec<String> {
    let (outline, mut kept, mut at) = (Outline::of(stub), Vec::new(), 0);
    while at < outline.tokens.len() {
        kept.push(outline.text(at).to_string());
        let is_todo = [outline.text(at), outline.text(at + 1)] == ["todo", "!"];
        at = 1 + if is_todo {
            outline.closer_of(at + 2)
        } else {
            at
        };
    }
    kept
}
