//! Bringing a newer handout into a student's copy, without touching their work.
//!
//! Each decision rests on the record of what was handed out before, and that record is replaced
//! last. So an update that was cut short can simply be run again.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::io::ErrorKind;
use std::path::Path;

use anyhow::{Context, Result, ensure};

use crate::course::backup::replace_keeping_backup;
use crate::course::handout::outline::Outline;
use crate::course::handout::received::Received;
use crate::course::handout::record::{self, Record};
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
    /// The student's code, in a file that has left the course.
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
    let received = Received::open(handout)?;
    ensure!(
        received.record.course == old.course,
        "{shown} is a handout of \"{}\", and your copy is of \"{}\". Check that it is the right one.",
        text::excerpt(&received.record.course, 1),
        old.course
    );
    (received.try_out()).with_context(|| format!("cannot use {shown} as a handout"))?;
    let (new, tree) = join(root, &old, received)?;
    for path in old.files.keys().chain(tree.keys()) {
        refuse_way_out(&real_root, path)?;
    }

    let mut update = Update {
        root,
        old: &old,
        changes: Vec::new(),
    };
    for path in old.files.keys().filter(|it| !new.files.contains_key(*it)) {
        update.remove(path)?;
    }
    // The work comes first, while the old stubs are still there to compare with.
    for (path, stub) in tree.iter().filter(|(path, _)| new.work.contains(*path)) {
        update.offer_stub(path, stub)?;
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
fn join(root: &Path, old: &Record, received: Received) -> Result<(Record, Tree)> {
    let (mut new, mut tree) = (received.record, received.files);
    let mut others = old.parts.clone();
    others.retain(|name, _| !new.is_whole && !new.parts.contains_key(name));
    let kept = others.values().flatten();
    let kept: BTreeSet<&String> = kept.filter(|path| !tree.contains_key(*path)).collect();

    if !others.is_empty() {
        join_outlines(root, &others, &mut tree)?;
    }
    let mut ties = modules::declarations(&tree);
    for (path, lines) in &old.modules {
        for line in lines {
            let leads_to_kept = modules::leads_to(path, line, |file| kept.contains(file));
            match tree.get_mut(path) {
                Some(source) if leads_to_kept => modules::tie(source, line),
                None if kept.contains(path) => {}
                _ => continue,
            }
            ties.entry(path.clone()).or_default().push(line.clone());
        }
    }
    new.describe(&tree);
    new.modules = ties;
    let old_files = old.files.clone().into_iter();
    new.files
        .extend(old_files.filter(|(path, _)| kept.contains(path)));
    // What once was an exercise may hold work for good.
    new.work.extend(old.work.iter().cloned());
    new.parts.extend(others.clone());
    Ok((new, tree))
}

/// Gives the `course.toml` and the diagnoses in `tree` the entries of the `others`.
fn join_outlines(
    root: &Path,
    others: &BTreeMap<String, BTreeSet<String>>,
    tree: &mut Tree,
) -> Result<()> {
    let path = root.join(MANIFEST);
    let mut older = Outline::read(&files::read_text(&path)?).with_context(|| {
        let path = path.display();
        format!("{path} is damaged. Undo your change to it, or copy it from your earlier handout")
    })?;
    let mut outline = Outline::read(&tree[MANIFEST])?;
    let renewed: Vec<String> = outline.exercises.iter().map(|it| it.name.clone()).collect();
    let is_kept = |name: &String| {
        let tests = TestFile {
            exercise: name.clone(),
            hidden: false,
        };
        !renewed.contains(name) && others.values().any(|part| part.contains(&tests.path()))
    };
    older
        .exercises
        .retain(|it| is_kept(&it.name) || renewed.contains(&it.name));
    older
        .assignments
        .retain(|it| others.contains_key(&it.name) || outline.has_assignment(&it.name));
    outline.add(older);
    tree.insert(MANIFEST.into(), outline.to_toml()?);

    if let Some(json) = tree.get_mut(diagnosis::FILE) {
        let mut signatures: diagnosis::Signatures = serde_json::from_str(json)
            .with_context(|| format!("the handout's {} is damaged", diagnosis::FILE))?;
        // Diagnoses are a help that a student can do without.
        let older = diagnosis::Signatures::load(root).unwrap_or_default();
        let older = older.mistakes.into_iter();
        let mistakes = &mut signatures.mistakes;
        mistakes.extend(older.filter(|mistake| is_kept(&mistake.exercise)));
        *json = signatures.to_json()?;
    }
    Ok(())
}

fn refuse_way_out(root: &Path, path: &str) -> Result<()> {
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
    fn offer_stub(&mut self, path: &str, stub: &str) -> Result<()> {
        match self.read(path)? {
            Some(work) if work == stub => {}
            Some(work) if !self.old.has(path, &work) => self.compare_stubs(path, stub)?,
            _ => self.write(path, stub)?,
        }
        if !self.old.work.contains(path) {
            self.changes.push(Change::NewExercise { path: path.into() });
        }
        Ok(())
    }

    fn compare_stubs(&mut self, path: &str, new: &str) -> Result<()> {
        if let Some(stub) = record::pristine_path(path).filter(|_| !self.old.has(path, new)) {
            let old = self.read(&stub)?.filter(|old| self.old.has(path, old));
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
            Some(present) if !self.old.has(path, &present) => {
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
        if !self.old.has(path, &present) {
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

    /// A file that an editor only saved another way reads as it did before.
    fn read(&self, path: &str) -> Result<Option<String>> {
        let file = self.root.join(path);
        match fs::read(&file) {
            Ok(bytes) => Ok(Some(text::decode(&bytes))),
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
            Err(error) => Err(error).with_context(|| format!("cannot read {}", file.display())),
        }
    }
}
