//! Joining the parts of a class that was split into one record.

use std::collections::BTreeMap;
use std::fs::{File, TryLockError};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use tempfile::TempDir;

use super::folder::{LOCK, Record, in_use};
use super::migrate;
use super::remember::{flags_of, for_folder, from_folder};
use super::state::{self, SHEETS, SOURCES, State, stored_path, usable_path};
use crate::files::{self, is_same_file};
use crate::grading::model::{Deadline, Download, Facts, Scheme};

const NAME_THE_FOLDER: &str = "Name the folder that `patience grade --out` wrote.";
const GRADE_AGAIN: &str =
    "Run `patience grade` on every part again, with the same download, course and options.";

struct Part {
    folder: PathBuf,
    state: State,
}

impl Record {
    /// Takes the class from `folders`, which may be just this one. With `partial`, parts may be missing.
    pub fn join(&mut self, folders: &[PathBuf], partial: bool) -> Result<()> {
        let mut parts: Vec<Part> = Vec::new();
        let is_alone = folders.iter().all(|it| is_same_file(it, &self.out));
        for folder in folders.iter().filter(|_| !is_alone) {
            if !parts.iter().any(|it| is_same_file(&it.folder, folder)) {
                parts.push(self.read_part(folder)?);
            }
        }
        // A migrated part with no students does not say which part it is.
        let unnumbered = parts
            .extract_if(.., |part| part.state.facts.scheme.exercises.is_empty())
            .count();
        if !parts.is_empty() {
            check_alike(&parts)?;
            self.take_over(&parts)?;
        }
        let name = folders[0].display();
        ensure!(
            !self.facts.scheme.exercises.is_empty(),
            "{name} has no results. {NAME_THE_FOLDER}"
        );

        let count = self.facts.parts.first().map_or(0, |first| first.parts);
        let is_missing = |&number: &u64| self.facts.parts.iter().all(|it| it.part != number);
        let missing: Vec<_> = (1..=count)
            .filter(is_missing)
            .map(|it| format!("{it}/{count}"))
            .collect();
        if missing.len() <= unnumbered {
            self.facts.parts.retain(|_| is_alone);
            return Ok(());
        }
        ensure!(
            partial,
            "these parts have no results: {}. Name the folder of every part, even of one that had \
             no students, or give --partial to report on these alone.",
            missing.join(", ")
        );
        Ok(())
    }

    /// Reads a part without changing it, and stages its code and sheets.
    fn read_part(&self, folder: &Path) -> Result<Part> {
        let name = folder.display();
        let lock = File::open(folder.join(LOCK)).ok();
        let lock = lock.filter(|_| !is_same_file(folder, &self.out));
        if let Some(Err(TryLockError::WouldBlock)) = lock.as_ref().map(File::try_lock_shared) {
            bail!(in_use(folder));
        }
        let converted = TempDir::new_in(self.staged.path())?;
        let source = match migrate::into(folder, converted.path())? {
            true => converted.path(),
            false => folder,
        };
        let state = State::load(source)?
            .with_context(|| format!("{name} has no results. {NAME_THE_FOLDER}"))?;
        for kind in [SOURCES, SHEETS] {
            for path in files::paths_in(&source.join(kind)) {
                let name = Path::new(kind).join(files::name_of(&path));
                if !self.out.join(&name).exists() {
                    files::write_atomically(&self.staged.path().join(name), files::read(&path)?)?;
                }
            }
        }
        let folder = folder.into();
        Ok(Part { folder, state })
    }

    fn take_over(&mut self, parts: &[Part]) -> Result<()> {
        let own_results = std::mem::take(&mut self.facts.results);
        let first = &parts[0].state;
        let (mut scheme, mut download) = (first.facts.scheme.clone(), Download::default());
        self.memory.joined.clear();
        self.memory.joined_options.clear();
        self.memory.joined_additions.clear();
        self.facts.parts.clear();
        self.facts.failures.clear();
        for part in parts {
            let facts = &part.state.facts;
            add_download(&mut download, part)?;
            if let (Some(Deadline::Applies(all)), Some(own)) =
                (&mut scheme.deadline, facts.scheme.terms())
            {
                all.extensions.extend(own.extensions.clone());
            }
            self.facts.parts.extend(&facts.parts);
            self.facts.failures.extend(facts.failures.clone());
            self.remember_part(part)?;
        }
        let is_one_download = (parts.iter())
            .all(|it| it.state.facts.download.fingerprint == first.facts.download.fingerprint);
        download.fingerprint = first
            .facts
            .download
            .fingerprint
            .clone()
            .filter(|_| is_one_download);
        self.set_download(download)?;
        if !self.memory.options.contains_key("gradebook") {
            let with_sheet = parts
                .iter()
                .filter(|it| it.state.memory.gradebook.is_some());
            let newer = with_sheet
                .clone()
                .flat_map(|it| &it.state.facts.newer_than_gradebook);
            self.facts.newer_than_gradebook = newer.cloned().collect();
            self.memory.gradebook = with_sheet
                .map(|it| it.state.memory.gradebook.clone())
                .next()
                .flatten();
        }
        self.facts.added = self.memory.joined_additions.clone();
        self.facts.added.extend(state::own_additions(&self.out)?);

        let mut results = BTreeMap::new();
        for (id, hand_in) in self.facts.to_grade() {
            let all = parts
                .iter()
                .map(|part| &part.state.facts.results)
                .chain([&own_results]);
            let fitting = all
                .filter_map(|results| results.get(id))
                .filter(|it| it.work == hand_in.work());
            results.extend(
                fitting
                    .min_by_key(|it| !it.is_by(&scheme))
                    .map(|it| (id.to_string(), it.clone())),
            );
        }
        self.facts.results = results;
        self.facts.set_scheme(scheme);
        Ok(())
    }

    /// Takes what the part was told, wherever this folder was not told itself.
    fn remember_part(&mut self, Part { folder, state }: &Part) -> Result<()> {
        let State {
            facts,
            memory,
            decisions,
        } = state;
        if is_same_file(folder, &self.out) {
            return Ok(());
        }
        let out = self.out.clone();
        let moved = |stored: &Path| stored_path(&out, &usable_path(folder, stored));
        let mut flags = memory.joined_options.clone();
        flags.extend(memory.options.clone());
        let mut options = from_folder(flags, folder)?;
        (options.shard, options.sources) = (None, None);
        for (flag, value) in flags_of(&for_folder(options, &out))? {
            self.memory.joined_options.entry(flag).or_insert(value);
        }
        self.memory.joined.push(stored_path(&out, folder));
        self.memory
            .joined
            .extend(memory.joined.iter().map(|it| moved(it)));
        self.memory.course = memory
            .course
            .as_deref()
            .map(moved)
            .or(self.memory.course.take());
        self.memory.unkept.extend(memory.unkept.clone());
        let copies = memory
            .copies
            .iter()
            .map(|(path, copy)| (moved(path), copy.clone()));
        add_missing(&mut self.memory.copies, copies);
        for (id, added) in &facts.added {
            let other = self
                .memory
                .joined_additions
                .insert(id.clone(), added.clone());
            ensure!(
                other.is_none_or(|other| other.hand_in.work() == added.hand_in.work()),
                "different work of {id} was added to two parts, such as {}. Delete the one that \
                 should not count.",
                folder.join(added.file()).display()
            );
        }
        if self.facts.teams.is_empty() {
            self.facts.teams.clone_from(&facts.teams);
        }
        add_missing(&mut self.decisions.shown, decisions.shown.clone());
        add_missing(&mut self.decisions.seen, decisions.seen.clone());
        add_missing(&mut self.decisions.charged, decisions.charged.clone());
        add_missing(&mut self.decisions.booked, decisions.booked.clone());
        Ok(())
    }
}

fn add_missing<K: Ord, V>(map: &mut BTreeMap<K, V>, more: impl IntoIterator<Item = (K, V)>) {
    for (key, value) in more {
        map.entry(key).or_insert(value);
    }
}

fn add_download(all: &mut Download, Part { folder, state }: &Part) -> Result<()> {
    for (id, hand_in) in &state.facts.download.hand_ins {
        let other = all.hand_ins.get(id);
        ensure!(
            other.is_none_or(|other| other.work() == hand_in.work()),
            "{} has other work of the student {id} than a folder before it. {GRADE_AGAIN}",
            folder.display()
        );
        if other.is_none() || state.facts.is_in_these_parts(id) {
            all.hand_ins.insert(id.clone(), hand_in.clone());
        }
    }
    let ignored = state.facts.download.ignored.iter();
    let new: Vec<_> = ignored
        .filter(|it| !all.ignored.contains(it))
        .cloned()
        .collect();
    all.ignored.extend(new);
    Ok(())
}

/// Marks belong in one table only if they were earned in the same way.
fn check_alike(parts: &[Part]) -> Result<()> {
    for (at, one) in parts.iter().enumerate() {
        // A sheet that the first part lacks is compared between the others.
        for other in parts[..at].first().into_iter().chain(parts[..at].last()) {
            if let Some(how) = difference(&other.state, &one.state) {
                let (one, other) = (one.folder.display(), other.folder.display());
                bail!("{other} and {one} were graded {how}. {GRADE_AGAIN}");
            }
        }
    }
    Ok(())
}

fn difference(one: &State, other: &State) -> Option<&'static str> {
    let (a, b) = (&one.facts.scheme, &other.facts.scheme);
    let deadline = |scheme: &Scheme| {
        scheme
            .terms()
            .map(|it| (it.due.clone(), it.zone.clone(), it.penalty))
    };
    let extensions = |scheme: &Scheme| {
        scheme
            .terms()
            .map(|it| it.extensions.clone())
            .unwrap_or_default()
    };
    let has_other_extension =
        (extensions(a).iter()).any(|(id, time)| extensions(b).get(id).is_some_and(|it| it != time));
    let split = |facts: &Facts| facts.parts.first().map(|shard| shard.parts);
    let groups = |state: &State| {
        let path = state.memory.options.get("groups")?.as_str()?;
        state.memory.copies.get(Path::new(path)).cloned()
    };
    let differ =
        |one: Option<String>, other: Option<String>| one.zip(other).is_some_and(|it| it.0 != it.1);
    let is_split = split(&one.facts).is_some();
    let differences = [
        (a.course != b.course, "for different courses"),
        (a.assignment != b.assignment, "for different assignments"),
        (a.tests != b.tests, "by different tests"),
        (a.grader != b.grader, "by different versions of Patience"),
        (a.exercises != b.exercises, "with different points"),
        (a.criteria != b.criteria, "with different criteria"),
        (
            deadline(a) != deadline(b) || has_other_extension,
            "with different deadlines",
        ),
        (
            split(&one.facts) != split(&other.facts),
            "with different N in --shard K/N",
        ),
        (
            is_split && one.facts.download.fingerprint != other.facts.download.fingerprint,
            "from different downloads",
        ),
        (differ(groups(one), groups(other)), "with different teams"),
        (
            differ(one.memory.gradebook.clone(), other.memory.gradebook.clone()),
            "with different gradebooks",
        ),
    ];
    differences.into_iter().find(|it| it.0).map(|it| it.1)
}
