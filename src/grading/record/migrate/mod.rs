//! Output folders of earlier releases. No code outside this module knows their format.

mod decisions;
mod format1;
mod work;

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use super::json;
use super::state::{self, FACTS, RESULTS, State, UnkeptWork, stored_path};
use crate::grading::model::{Decisions, Facts, Reading, Scheme, SourceFile, Sources};
use crate::{files, text};
use format1::{ADJUSTMENT_HISTORY, Folder, UNFINISHED};
use work::Works;

/// Where the files in format 1 are kept, untouched, once a folder has been migrated.
const ORIGINALS: &str = "set-aside/format-1";
/// Where the files in format 1 lie while the migration is under way.
const MOVING: &str = "set-aside/migrating";

/// Whether `scheme` is still the one that a migration wrote, with an earlier release's hash of the tests.
pub fn is_migrated(scheme: &Scheme) -> bool {
    scheme.grader == work::GRADER
}

/// Migrates `out`, if it is in format 1. If the process is killed meanwhile, the next call starts again.
///
/// A folder that `report` wrote has no results, so its decisions are matched with the results of its `parts`.
pub fn in_place(out: &Path, parts: &[PathBuf]) -> Result<()> {
    let moving = out.join(MOVING);
    if !out.join(FACTS).exists() && (moving.exists() || is_format_1(out)?) {
        set_aside(out, &moving)?;
        let mut old_parts = Vec::new();
        for part in parts.iter().filter(|it| !files::is_same_file(it, out)) {
            let originals = Some(part.join(ORIGINALS)).filter(|it| it.exists());
            old_parts.extend(originals.or(is_format_1(part)?.then(|| part.clone())));
        }
        convert(&moving, out, out, &old_parts)?;
    }
    files::move_if_present(&moving, &out.join(ORIGINALS))
}

/// Whether `kept` is the same upload as `new`, decoded by a release that guessed the encoding of source files.
/// Decisions are tied to that older reading, so it has to stay in use.
pub fn had_encoding_guessed(kept: &Sources, new: &Sources) -> bool {
    let ascii = |sources: &Sources| {
        let mut work = sources.work();
        work.values_mut().for_each(|it| it.retain(|c| c.is_ascii()));
        work
    };
    let is_undecoded = |file: &SourceFile| {
        let mut others = file.text.chars().filter(|it| !it.is_ascii());
        file.text.contains(char::REPLACEMENT_CHARACTER)
            && others.all(|it| it == char::REPLACEMENT_CHARACTER)
    };
    let kept_work = kept.work();
    let is_same = |file: &SourceFile| kept_work.get(&file.key()) == Some(&file.text);
    new.files.iter().all(|it| is_same(it) || is_undecoded(it)) && ascii(kept) == ascii(new)
}

/// Moves the files in format 1 from `out` to `aside`.
fn set_aside(out: &Path, aside: &Path) -> Result<()> {
    if !aside.exists() {
        // Nothing is moved unless it can all be read.
        Folder::read(out)?;
    }
    for path in format1::PATHS {
        if !aside.join(path).exists() {
            files::move_if_present(&out.join(path), &aside.join(path))?;
        }
    }
    // A run that was killed while it rewrote a marker's sheet has left it under another name.
    for held in files::paths_in(&out.join("marking"))? {
        let name = files::name_of(&held);
        let sheet = held.with_file_name(name.trim_start_matches(".held-"));
        if !sheet.exists() {
            files::move_if_present(&held, &sheet)?;
        }
    }
    Ok(())
}

/// Where the record of `folder` can be read: there, or in a migrated copy that is written into `spare`. `folder` itself
/// is not changed.
pub fn readable<'a>(folder: &'a Path, spare: &'a Path) -> Result<&'a Path> {
    match is_format_1(folder)? {
        true => convert(folder, spare, folder, &[]).map(|()| spare),
        false => Ok(folder),
    }
}

/// If `sources` are the code of which format 1 kept only a hash, replaces that hash with their fingerprint throughout
/// `facts` and `decisions`.
pub fn recognise(
    unkept: &UnkeptWork,
    sources: &Sources,
    facts: &mut Facts,
    decisions: &mut Decisions,
) {
    let work = sources.work();
    let is_same_code = (0..=unkept.reasons.len()).any(|count| {
        let code = work.iter().flat_map(|(name, text)| [name, text]);
        text::fingerprint(code.chain(&unkept.reasons[..count]).chain(&unkept.notes)) == unkept.hash
    });
    if !is_same_code {
        return;
    }
    let mut all = Vec::from_iter(decisions.charged.values_mut());
    all.extend(decisions.seen.values_mut().map(|seen| &mut seen.work));
    all.extend(decisions.shown.values_mut().map(|seen| &mut seen.work));
    all.extend(facts.results.values_mut().map(|result| &mut result.work));
    all.extend(facts.added.values_mut().flat_map(|it| &mut it.replaces));
    for hand_in in facts.download.hand_ins.values_mut() {
        if let Reading::Code { work, .. } = &mut hand_in.reading {
            all.push(work);
        }
    }
    for work in all.into_iter().filter(|work| **work == unkept.hash) {
        *work = sources.fingerprint();
    }
}

fn is_format_1(folder: &Path) -> Result<bool> {
    if folder.join(FACTS).exists() {
        return Ok(false);
    }
    let results = state::json_files(&folder.join(RESULTS))?;
    if let Some(first) = results.first() {
        ensure!(
            json::format_of(first)? == 1,
            "{} is missing, and with it what each adjustment and mark was given for. Put the folder \
             `record` back, or grade into another --out.",
            folder.join(FACTS).display()
        );
    }
    let signs = [UNFINISHED, ADJUSTMENT_HISTORY, "grades.csv"];
    Ok(!results.is_empty() || signs.iter().any(|it| folder.join(it).exists()))
}

/// Reads the files in format 1 from `from`, and writes their record into `to`. Paths are stored relative to `home`, the
/// output folder that the record is for.
fn convert(from: &Path, to: &Path, home: &Path, parts: &[PathBuf]) -> Result<()> {
    let old = Folder::read(from)?;
    let (mut works, mut results) = (Works::default(), old.results.clone());
    works.copy(from, to)?;
    for part in parts {
        works.copy(part, to)?;
        results.extend(Folder::read(part)?.results);
    }
    let mut state = State::default();
    work::convert(&old, &works, to, &mut state)?;
    state.decisions = decisions::convert(&old, &results, &works);

    let options = &mut state.memory.options;
    let scheme = &state.facts.scheme;
    options.extend((scheme.assignment.clone()).map(|name| ("assignment".into(), name.into())));
    let shard = state.facts.parts.first().map(|&shard| String::from(shard));
    options.extend(shard.map(|shard| ("shard".into(), shard.into())));
    if !old.marking.markers.is_empty() && old.marking.markers != ["instructor"] {
        options.insert("markers".into(), old.marking.markers.join(",").into());
    }
    // Format 1 stored the path of the adjustments as it was typed. If it is wrong from the current folder, the run
    // stops at the missing file, so no row is lost unnoticed.
    let is_found = |path: &&Path| {
        files::name_of(path).eq_ignore_ascii_case("adjustments.csv")
            && (parts.len() > 1 || home.join(files::name_of(path)).exists())
    };
    let mut named = old.adjustments.files.iter().map(Path::new);
    if let Some(named) = named.find(|path| !is_found(path)) {
        let path = serde_json::to_value(stored_path(home, named))?;
        options.insert("adjustments".into(), path);
    }

    for (id, result) in &state.facts.results {
        json::write(&state::result_path(to, id), result)?;
    }
    for added in state.facts.added.values() {
        json::write(&to.join(added.file()), added)?;
    }
    state::save(to, &state.facts, &state.memory, &state.decisions)
}
