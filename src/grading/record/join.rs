//! Joining the parts of a class that was split into one record.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use itertools::Itertools;
use tempfile::TempDir;

use super::folder::Record;
use super::lock::Lock;
use super::migrate;
use super::remember::stored_flags;
use super::state::{self, SHEETS, SOURCES, State, stored_path, usable_path};
use crate::files::{self, is_same_file};
use crate::grading::model::{Deadline, Download, Facts, HandIn};

const GRADE_PARTS_AGAIN: &str =
    "Run `patience grade` on every part again, with the same download, course and options.";

impl Record {
    /// Replaces this record's class with that of `folders`. If they name only this folder, the class stays as it is. A
    /// missing part is an error, unless `partial` is set.
    pub fn join(&mut self, folders: &[PathBuf], partial: bool) -> Result<()> {
        let is_alone = folders.iter().all(|it| is_same_file(it, &self.out));
        let others = folders.iter().unique_by(|it| files::resolved(it));
        let others = others.filter(|_| !is_alone).map(|it| self.read_part(it));
        let mut parts: Vec<Record> = others.try_collect()?;
        // A migrated part with no students does not say which part it is. Each such folder excuses one missing part
        // below.
        let named = parts.len();
        parts.retain(|part| !part.facts.scheme.exercises.is_empty());
        if !parts.is_empty() {
            check_alike(&parts)?;
            self.take_over(&parts)?;
        }
        let is_empty = self.facts.scheme.exercises.is_empty();
        ensure!(!is_empty, no_results(&folders[0]));

        let missing = self.facts.missing_parts();
        if missing.len() <= named - parts.len() {
            self.facts.parts.retain(|_| is_alone);
            return Ok(());
        }
        ensure!(
            partial,
            "these parts have no results: {}. Name the folder of every part, even of one that had \
             no students, or give --partial to report on these alone.",
            missing.into_iter().map(String::from).join(", ")
        );
        Ok(())
    }

    /// Reads a part without changing it, and stages its code and sheets.
    fn read_part(&self, folder: &Path) -> Result<Record> {
        let is_another = !is_same_file(folder, &self.out);
        let _lock = is_another.then(|| Lock::for_reading(folder)).transpose()?;
        let converted = TempDir::new_in(self.staged.path())?;
        let source = migrate::readable(folder, converted.path())?;
        let state = State::load(source)?.with_context(|| no_results(folder))?;
        for kind in [SOURCES, SHEETS] {
            for path in files::paths_in(&source.join(kind))? {
                let name = Path::new(kind).join(files::name_of(&path));
                if !self.out.join(&name).exists() {
                    files::write_atomically(&self.staged.path().join(name), files::read(&path)?)?;
                }
            }
        }
        // The part is not locked, so it must only be read.
        Ok(Record::new(folder, state, converted, None))
    }

    /// Replaces the download, the results and the scheme with those of `parts`.
    fn take_over(&mut self, parts: &[Record]) -> Result<()> {
        let mut scheme = parts[0].facts.scheme.clone();
        self.memory.joined.clear();
        self.memory.joined_options.clear();
        self.memory.joined_additions.clear();
        self.facts.parts.clear();
        self.facts.failures.clear();
        for part @ Record { facts, .. } in parts {
            if let Some(Deadline::Applies(all)) = &mut scheme.deadline {
                all.extensions.extend(extensions(facts));
            }
            self.facts.parts.extend(&facts.parts);
            self.facts.failures.extend(facts.failures.clone());
            if !is_same_file(&part.out, &self.out) {
                self.remember_part(part)?;
            }
        }
        let own_results = std::mem::take(&mut self.facts.results);
        self.set_download(joined_download(parts)?, &scheme)?;
        self.facts.added = state::additions(&self.out, &self.memory)?;

        let mut results = BTreeMap::new();
        for (id, hand_in) in self.facts.to_grade() {
            let all = parts.iter().filter_map(|part| part.facts.results.get(id));
            let all = all.chain(own_results.get(id));
            let fitting = all.filter(|result| result.work == hand_in.work());
            if let Some(best) = fitting.min_by_key(|result| !result.is_by(&scheme)) {
                results.insert(id.into(), best.clone());
            }
        }
        self.facts.results = results;
        self.facts.set_scheme(scheme);
        Ok(())
    }

    /// Adopts the part's options, sheets, added work and decisions. Where this folder has its own, those still win.
    fn remember_part(&mut self, part: &Record) -> Result<()> {
        let (own, theirs) = (&mut self.memory, part.memory.clone());
        let moved = |stored: PathBuf| stored_path(&self.out, &usable_path(&part.out, &stored));
        let mut options = part.remembered_options()?;
        (options.shard, options.sources) = (None, None);
        for (flag, value) in stored_flags(options, &self.out)? {
            own.joined_options.entry(flag).or_insert(value);
        }
        own.joined.push(stored_path(&self.out, &part.out));
        own.joined.extend(theirs.joined.into_iter().map(moved));
        own.course = theirs.course.map(moved).or(own.course.take());
        own.unkept.extend(theirs.unkept);
        for (path, copy) in theirs.copies {
            own.copies.entry(moved(path)).or_insert(copy);
        }
        for (id, added) in &part.facts.added {
            let other = own.joined_additions.insert(id.clone(), added.clone());
            ensure!(
                other.is_none_or(|other| other.hand_in.work() == added.hand_in.work()),
                "different work of {id} was added to two parts, such as {}. Delete the one that \
                 should not count.",
                part.out.join(added.file()).display()
            );
        }
        if self.facts.teams.is_empty() {
            self.facts.teams.clone_from(&part.facts.teams);
        }
        self.decisions.adopt(&part.decisions);
        Ok(())
    }
}

fn no_results(folder: &Path) -> String {
    let folder = folder.display();
    format!("{folder} has no results. Name each folder that `patience grade --out` wrote.")
}

fn extensions(facts: &Facts) -> BTreeMap<String, String> {
    let terms = facts.scheme.terms();
    terms.map(|it| it.extensions.clone()).unwrap_or_default()
}

fn joined_download(parts: &[Record]) -> Result<Download> {
    let mut hand_ins = BTreeMap::<_, HandIn>::new();
    for Record { out, facts, .. } in parts {
        for (id, hand_in) in &facts.download.hand_ins {
            let other = hand_ins.get(id);
            ensure!(
                other.is_none_or(|other| other.work() == hand_in.work()),
                "{} has other work of the student {id} than a folder before it. {GRADE_PARTS_AGAIN}",
                out.display()
            );
            if other.is_none() || facts.is_in_these_parts(id) {
                hand_ins.insert(id.clone(), hand_in.clone());
            }
        }
    }
    let each = || parts.iter().map(|part| &part.facts.download);
    let fingerprint = each().map(|it| &it.fingerprint).all_equal_value();
    Ok(Download {
        fingerprint: fingerprint.ok().cloned().flatten(),
        read_with: each().find_map(|download| download.read_with.clone()),
        hand_ins,
        ignored: each().flat_map(|it| it.ignored.clone()).unique().collect(),
    })
}

/// Refuses parts that were graded differently, as their marks do not belong in one table.
fn check_alike(parts: &[Record]) -> Result<()> {
    for (one, other) in parts.iter().tuple_combinations() {
        if let Some(how) = difference(one, other) {
            let (one, other) = (one.out.display(), other.out.display());
            bail!("{one} and {other} were graded {how}. {GRADE_PARTS_AGAIN}");
        }
    }
    Ok(())
}

/// The first way in which two parts were graded differently, in words that follow "were graded".
fn difference(one: &Record, other: &Record) -> Option<&'static str> {
    let (a, b, both) = (&one.facts.scheme, &other.facts.scheme, [one, other]);
    let terms = [a, b].map(|scheme| scheme.terms().map(|it| (&it.due, &it.zone, it.penalty)));
    let [ours, theirs] = both.map(|part| extensions(&part.facts));
    let other_deadline = terms[0] != terms[1]
        || (ours.iter()).any(|(id, time)| theirs.get(id).is_some_and(|it| it != time));
    let splits = both.map(|part| part.facts.parts.first().map(|shard| shard.parts));
    let downloads = both.map(|part| &part.facts.download.fingerprint);
    let other_download = splits[0].is_some() && downloads[0] != downloads[1];
    // A sheet may have been given to only some of the parts.
    let differ = |copies: [Option<&String>; 2]| !copies.iter().flatten().all_equal();
    let gradebooks = both.map(|part| part.memory.gradebook.as_ref());
    let groups = both.map(|Record { memory, .. }| {
        let path = memory.options.get("groups")?.as_str()?;
        memory.copies.get(Path::new(path))
    });
    let differences = [
        (a.course != b.course, "for different courses"),
        (a.assignment != b.assignment, "for different assignments"),
        (a.tests != b.tests, "by different tests"),
        (a.grader != b.grader, "by different versions of Patience"),
        (a.exercises != b.exercises, "with different points"),
        (a.criteria != b.criteria, "with different criteria"),
        (other_deadline, "with different deadlines"),
        (splits[0] != splits[1], "with different N in --shard K/N"),
        (other_download, "from different downloads"),
        (differ(groups), "with different teams"),
        (differ(gradebooks), "with different gradebooks"),
    ];
    (differences.into_iter()).find_map(|(differs, how)| differs.then_some(how))
}
