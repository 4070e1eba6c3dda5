//! The files in which an output folder's state lies.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use itertools::Itertools;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::json::{self, TooNew};
use crate::grading::model::names::file_stem;
use crate::grading::model::{Added, Decisions, Facts, SubmissionResult};
use crate::{files, parallel};

pub const FACTS: &str = "record/facts.json";
const DECISIONS: &str = "record/decisions.json";
/// The folder with a copy of each version of each sheet that was read.
pub const SHEETS: &str = "record/sheets";
pub const RESULTS: &str = "results";
/// The folder with each version of each student's code, and with the stubs. Each file is named by its fingerprint.
pub const SOURCES: &str = "results/sources";
pub const ADDED: &str = "added";
/// The folder for what no longer counts. Such files are moved here, and never deleted.
pub const SET_ASIDE: &str = "set-aside";

#[derive(Default, Deserialize)]
pub struct State {
    pub facts: Facts,
    pub memory: Memory,
    #[serde(skip)]
    pub decisions: Decisions,
}

/// What the folder was told, apart from the work. Paths are relative to the folder, so that it can
/// be moved together with the files that it names.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Memory {
    /// By the flag's name.
    pub options: Map<String, Value>,
    /// The course that was last graded.
    pub course: Option<PathBuf>,
    /// The folders whose results were last joined into this one.
    pub joined: Vec<PathBuf>,
    /// The options of the `joined` folders. Each counts unless this folder has its own value.
    pub joined_options: Map<String, Value>,
    /// The work that was added to the `joined` folders, by the uploader's id. This folder's own additions win.
    pub joined_additions: BTreeMap<String, Added>,
    /// By the path of a sheet, the name of its latest copy.
    pub copies: BTreeMap<PathBuf, String>,
    /// A hash of the gradebook that was last read.
    pub gradebook: Option<String>,
    /// The sheets of adjustments that were found in the folders, and not named by a flag.
    pub found_adjustments: Vec<PathBuf>,
    /// By the uploader's id, work of which a migration found only a hash.
    pub unkept: BTreeMap<String, UnkeptWork>,
}

/// Work whose code an earlier release did not keep. `hash` covers the code, the first few of the `reasons`, and the
/// `notes`, so the code can be recognised when a download has it again.
#[derive(Clone, Serialize, Deserialize)]
pub struct UnkeptWork {
    pub hash: String,
    pub reasons: Vec<String>,
    pub notes: Vec<String>,
}

impl State {
    /// Reads the state of `folder`. It is `None` if nothing has been saved there.
    pub fn load(folder: &Path) -> Result<Option<State>> {
        let advice = "Put back an earlier copy of it, or grade into another --out";
        let Some(mut state) = json::read::<State>(&folder.join(FACTS), advice)? else {
            return Ok(None);
        };
        let path = folder.join(DECISIONS);
        let missing = || format!("{} is missing. {advice}.", path.display());
        state.decisions = json::read(&path, advice)?.with_context(missing)?;
        state.facts.added = additions(folder, &state.memory)?;
        let paths = json_files(&folder.join(RESULTS))?;
        let read = |(): &mut (), path: &PathBuf| json::read::<SubmissionResult>(path, "");
        for result in parallel::map(&paths, parallel::all_cores(), read) {
            match result {
                Ok(result) => (state.facts.results).extend(result.map(|it| (it.id.clone(), it))),
                Err(error) if error.is::<TooNew>() => return Err(error),
                // A damaged result is skipped. The student then counts as not graded, and the next `grade` mends that.
                Err(_) => {}
            }
        }
        Ok(Some(state))
    }
}

/// What [`State`] stores, without having to clone it.
#[derive(Serialize)]
struct Borrowed<'a> {
    facts: &'a Facts,
    memory: &'a Memory,
}

/// Writes all but the results and the added work. The facts go last, as a folder counts as a record once it has them.
pub fn save(folder: &Path, facts: &Facts, memory: &Memory, decisions: &Decisions) -> Result<()> {
    save_decisions(folder, decisions)?;
    json::write(&folder.join(FACTS), &Borrowed { facts, memory })
}

/// Whether the folder already has exactly these facts and this memory.
pub fn is_saved(folder: &Path, facts: &Facts, memory: &Memory) -> Result<bool> {
    let text = json::text_of(&Borrowed { facts, memory })?;
    Ok(files::read(&folder.join(FACTS)).is_ok_and(|saved| saved == text.as_bytes()))
}

pub fn save_decisions(folder: &Path, decisions: &Decisions) -> Result<()> {
    json::write(&folder.join(DECISIONS), decisions)
}

/// The work that was added to the folder or to its parts, by the uploader's id.
pub fn additions(folder: &Path, memory: &Memory) -> Result<BTreeMap<String, Added>> {
    let mut all = memory.joined_additions.clone();
    let advice = "Remove it, and add that submission with --one again";
    for added in read_all::<Added>(&folder.join(ADDED), advice)? {
        all.insert(added.id().into(), added);
    }
    Ok(all)
}

/// Reads every JSON file in `folder`. `advice` says what to do if one is damaged.
pub fn read_all<T: DeserializeOwned>(folder: &Path, advice: &str) -> Result<Vec<T>> {
    let read = |path: PathBuf| json::read(&path, advice).transpose();
    json_files(folder)?.into_iter().filter_map(read).collect()
}

pub fn result_path(folder: &Path, id: &str) -> PathBuf {
    folder.join(RESULTS).join(format!("{}.json", file_stem(id)))
}

pub fn sources_path(folder: &Path, work: &str) -> PathBuf {
    folder.join(format!("{SOURCES}/{}.json", file_stem(work)))
}

/// All that is directly in any of `folders`.
pub fn paths_in_all(folders: &[PathBuf]) -> Result<Vec<PathBuf>> {
    let listed = folders.iter().map(|it| files::paths_in(it));
    listed.flatten_ok().collect()
}

pub fn json_files(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut paths = files::paths_in(folder)?;
    paths.retain(|path| {
        let name = files::name_of(path);
        name.ends_with(".json") && !name.starts_with('.')
    });
    Ok(paths)
}

/// `path` as the record stores it: relative to the folder `out`, if that is possible.
pub fn stored_path(out: &Path, path: &Path) -> PathBuf {
    let path = files::resolved(path);
    pathdiff::diff_paths(&path, files::resolved(out)).unwrap_or(path)
}

/// Turns a [`stored_path`] back into one that can be opened. It is relative to the current folder if that is shorter.
pub fn usable_path(out: &Path, stored: &Path) -> PathBuf {
    let mut path = files::resolved(out);
    for part in stored {
        match part == ".." {
            true => drop(path.pop()),
            false => path.push(part),
        }
    }
    match pathdiff::diff_paths(&path, files::resolved(Path::new("."))) {
        Some(near) if near.as_os_str().is_empty() => ".".into(),
        Some(near) if near.as_os_str().len() < path.as_os_str().len() => near,
        _ => path,
    }
}
