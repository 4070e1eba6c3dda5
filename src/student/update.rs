//! Bringing a newer handout into a student's copy, without touching their work.
//!
//! Every decision is based on the old `handout.json`, which is replaced last. So an interrupted
//! update can be run again.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::io::ErrorKind;
use std::path::Path;

use anyhow::{Context, Result, ensure};

use crate::course::backup::replace_keeping_backup;
use crate::course::handout::record::{self, Record};
use crate::course::handout::{Handout, PublicManifest};
use crate::course::rust::modules;
use crate::course::{EXERCISES, MANIFEST, SOLUTIONS, TestFile, Tree};
use crate::runner::diagnosis;
use crate::{files, text};

pub enum Change {
    Written,
    Removed,
    NewExercise {
        path: String,
    },
    /// The student had changed a file that is no exercise.
    BackedUp {
        path: String,
        backup: String,
    },
    /// The exercise at `path` is started, and was left alone.
    StubChanged {
        path: String,
        stub: String,
        /// The old and the new stub, if the old one was still there.
        versions: Option<(String, String)>,
    },
    /// The student's code, in a file that was removed from the course.
    NoLongerUsed {
        path: String,
    },
}

/// Updates the copy of the course at `root`. A handout that is refused changes nothing.
pub fn apply(root: &Path, handout: &Path) -> Result<Vec<Change>> {
    let old = own_record(root)?;
    let shown = handout.display();
    let real_root = root.canonicalize()?;
    ensure!(
        handout.canonicalize().ok().as_ref() != Some(&real_root),
        "{shown} is your own copy of the course. Name the newer handout."
    );
    let received = Handout::open(handout)?;
    ensure!(
        received.record.course == old.course,
        "{shown} is a handout of \"{}\", and your copy is of \"{}\". Check that it is the right one.",
        text::excerpt(&received.record.course, 1),
        old.course
    );
    received
        .validate()
        .with_context(|| format!("cannot use {shown} as a handout"))?;
    let (new, tree) = merge(root, &old, received)?;
    for path in old.files.keys().chain(tree.keys()) {
        ensure_inside(&real_root, path)?;
    }

    let mut update = Update {
        root,
        old: &old,
        changes: Vec::new(),
    };
    for path in old.files.keys().filter(|it| !new.files.contains_key(*it)) {
        update.remove(path)?;
    }
    // Exercises come first, while the old stubs are still there to compare with.
    for (path, stub) in tree.iter().filter(|(path, _)| new.work.contains(*path)) {
        update.update_exercise(path, stub)?;
    }
    for (path, content) in tree.iter().filter(|(path, _)| !new.work.contains(*path)) {
        update.replace(path, content)?;
    }
    files::write_if_changed(&root.join(record::FILE), new.to_json()?)?;
    Ok(update.changes)
}

fn own_record(root: &Path) -> Result<Record> {
    let shown = root.display();
    ensure!(
        !root.join(SOLUTIONS).join("src").is_dir(),
        "{shown} is a complete course, with the reference. `update` is for a students' copy."
    );
    let advice = || {
        format!(
            "cannot update {shown}. Unpack the newer handout into a new folder, and copy your \
             exercise files into it"
        )
    };
    let json = files::read_text(&root.join(record::FILE)).with_context(advice)?;
    Record::read(&json).with_context(advice)
}

/// The record that the student's copy will have, and the files to write. A handout of one
/// assignment leaves the other assignments as they are.
fn merge(root: &Path, old: &Record, received: Handout) -> Result<(Record, Tree)> {
    let (mut new, mut tree) = (received.record, received.files);
    let mut others = old.assignment_files.clone();
    others.retain(|name, _| !new.is_whole && !new.assignment_files.contains_key(name));
    let kept = others.values().flatten();
    let kept: BTreeSet<&String> = kept.filter(|path| !tree.contains_key(*path)).collect();

    if !others.is_empty() {
        merge_course_files(root, &others, &mut tree)?;
    }
    let mut declarations = modules::declarations(&tree);
    for (path, lines) in &old.modules {
        for line in lines {
            let leads_to_kept = modules::leads_to(path, line, |file| kept.contains(file));
            match tree.get_mut(path) {
                Some(source) if leads_to_kept => modules::tie(source, line),
                None if kept.contains(path) => {}
                _ => continue,
            }
            declarations
                .entry(path.clone())
                .or_default()
                .push(line.clone());
        }
    }
    new.set_files(&tree);
    new.modules = declarations;
    let old_files = old.files.clone().into_iter();
    new.files
        .extend(old_files.filter(|(path, _)| kept.contains(path)));
    // A file that is no longer an exercise may still hold the student's work.
    new.work.extend(old.work.iter().cloned());
    new.assignment_files.extend(others.clone());
    Ok((new, tree))
}

/// Adds the entries of the `others` assignments to the `course.toml` and the diagnoses in `tree`.
fn merge_course_files(
    root: &Path,
    others: &BTreeMap<String, BTreeSet<String>>,
    tree: &mut Tree,
) -> Result<()> {
    let path = root.join(MANIFEST);
    let older = PublicManifest::read(&files::read_text(&path)?).with_context(|| {
        let path = path.display();
        format!("{path} is damaged. Undo your change to it, or copy it from your earlier handout")
    })?;
    let mut manifest = PublicManifest::read(&tree[MANIFEST])?;
    let is_kept = |name: &str| {
        let tests = TestFile {
            exercise: name.into(),
            hidden: false,
        };
        others.values().any(|files| files.contains(&tests.path()))
    };
    if let Some(json) = tree.get_mut(diagnosis::FILE) {
        let mut signatures: diagnosis::Signatures = serde_json::from_str(json)
            .with_context(|| format!("the handout's {} is damaged", diagnosis::FILE))?;
        // Damaged diagnoses are dropped, as a student can do without them.
        let older = diagnosis::Signatures::load(root).unwrap_or_default();
        let older = older.mistakes.into_iter();
        let older = older.filter(|it| !manifest.exercises.contains(&it.exercise));
        let kept = older.filter(|it| is_kept(&it.exercise));
        signatures.mistakes.extend(kept);
        *json = signatures.to_json()?;
    }

    let is_other = |name: &str| others.contains_key(name);
    manifest.assignments.merge(older.assignments, is_other);
    manifest.exercises.merge(older.exercises, is_kept);
    tree.insert(MANIFEST.into(), manifest.into_toml()?);
    Ok(())
}

fn ensure_inside(root: &Path, path: &str) -> Result<()> {
    let file = root.join(path);
    let mut folders = file.ancestors().skip(1);
    let nearest = folders.find_map(|folder| folder.canonicalize().ok());
    ensure!(
        nearest.is_some_and(|folder| folder.starts_with(root)),
        "{} is behind a link that leads out of the course. Put the real folder in the link's place.",
        file.display()
    );
    Ok(())
}

struct Update<'a> {
    root: &'a Path,
    old: &'a Record,
    changes: Vec<Change>,
}

impl Update<'_> {
    fn update_exercise(&mut self, path: &str, stub: &str) -> Result<()> {
        match self.read(path)? {
            Some(work) if work == stub => {}
            Some(work) if !self.old.is_unchanged(path, &work) => self.compare_stubs(path, stub)?,
            _ => self.write(path, stub)?,
        }
        if !self.old.work.contains(path) {
            self.changes.push(Change::NewExercise { path: path.into() });
        }
        Ok(())
    }

    fn compare_stubs(&mut self, path: &str, new: &str) -> Result<()> {
        let is_old_stub = |text: &str| self.old.is_unchanged(path, text);
        if let Some(stub) = record::pristine_path(path).filter(|_| !is_old_stub(new)) {
            let old = self.read(&stub)?.filter(|old| is_old_stub(old));
            self.changes.push(Change::StubChanged {
                path: path.into(),
                stub,
                versions: old.map(|old| (old, new.to_string())),
            });
        }
        Ok(())
    }

    fn replace(&mut self, path: &str, content: &str) -> Result<()> {
        match self.read(path)? {
            Some(present) if present == content => Ok(()),
            Some(present) if !self.old.is_unchanged(path, &present) => {
                self.changes.push(Change::Written);
                self.back_up_and_write(path, content)
            }
            _ => self.write(path, content),
        }
    }

    fn remove(&mut self, path: &str) -> Result<()> {
        let Some(present) = self.read(path)? else {
            return Ok(());
        };
        if !self.old.is_unchanged(path, &present) {
            if path.starts_with(&format!("{EXERCISES}/")) {
                self.changes
                    .push(Change::NoLongerUsed { path: path.into() });
                return Ok(());
            }
            self.back_up_and_write(path, "")?;
        }
        let file = self.root.join(path);
        fs::remove_file(&file).with_context(|| format!("cannot remove {}", file.display()))?;
        self.changes.push(Change::Removed);
        Ok(())
    }

    fn write(&mut self, path: &str, content: &str) -> Result<()> {
        self.changes.push(Change::Written);
        files::write_atomically(&self.root.join(path), content)
    }

    fn back_up_and_write(&mut self, path: &str, content: &str) -> Result<()> {
        if let Some(backup) = replace_keeping_backup(self.root, path, content)? {
            let path = path.into();
            self.changes.push(Change::BackedUp { path, backup });
        }
        Ok(())
    }

    /// Decoded, so that a change of encoding or line ends does not count as an edit.
    fn read(&self, path: &str) -> Result<Option<String>> {
        let file = self.root.join(path);
        match fs::read(&file) {
            Ok(bytes) => Ok(Some(text::decode(&bytes))),
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
            Err(error) => Err(error).with_context(|| format!("cannot read {}", file.display())),
        }
    }
}
