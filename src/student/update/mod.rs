//! Bringing a newer handout into a student's copy, without touching their work.
//!
//! Every decision is based on the old `handout.json`, which is replaced last. So an interrupted
//! update can be run again.

mod merge;

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::{Context, Result, ensure};

use crate::course::editions::StartingStubs;
use crate::course::handout::Handout;
use crate::course::handout::record::{self, Record};
use crate::course::history::History;
use crate::course::{
    Course, CourseFiles, EXERCISES, SCRATCH, Tree, backup, has_reference, warm_ups,
};
use crate::source::module_files;
use crate::ui::{Lines, diff};
use crate::{files, text};
use merge::merge;

/// Updates the copy of the course at `root`, and says what changed. A handout that is refused
/// changes nothing. With `force`, an older one is taken too.
pub fn apply(root: &Path, handout: &Path, force: bool) -> Result<Lines> {
    let old = own_record(root)?;
    let shown = handout.display();
    let real_root = root.canonicalize()?;
    ensure!(
        handout.canonicalize().ok().as_ref() != Some(&real_root),
        "{shown} is your own copy of the course. Name the newer handout."
    );
    let mut received = Handout::open(handout)?;
    ensure!(
        received.record.course == old.course,
        "{shown} is a handout of \"{}\", and your copy is of \"{}\". Check that it is the right one.",
        text::excerpt(&received.record.course, 1),
        old.course
    );
    let newer = received
        .validate()
        .with_context(|| format!("cannot use {shown} as a handout"))?;
    let is_older = !force && received.record.is_older_than(&old);
    let data = std::mem::take(&mut received.data);
    let (mut new, tree) = merge(root, &old, received)?;
    if is_older {
        ensure!(
            new.files == old.files && new.data == old.data,
            "{shown} is older than the handout that you have, so nothing was changed. Download the \
             latest one. If your instructor has told you to go back to this one, add --force."
        );
        new.revised = old.revised.clone();
    }
    let texts = old.files.keys().chain(tree.keys());
    for path in texts.chain(old.data.keys()).chain(data.keys()) {
        ensure_inside(&real_root, path)?;
    }

    let mut update = Update {
        root,
        old: &old,
        log: UpdateLog::default(),
    };
    // An update that was cut short may have left a course that cannot be loaded.
    if let Ok(own) = Course::load(root).and_then(CourseFiles::load) {
        update.move_renamed_work(&own, &newer, &new)?;
    }
    for path in old.files.keys().filter(|it| !new.files.contains_key(*it)) {
        update.retire(path)?;
    }
    // Exercises come first, while the old stubs are still there to compare with.
    for (path, stub) in tree.iter().filter(|(path, _)| new.work.contains(*path)) {
        update.update_exercise(path, stub)?;
    }
    for (path, content) in tree.iter().filter(|(path, _)| !new.work.contains(*path)) {
        update.replace(path, content)?;
    }
    let is_gone = |path: &&String| !new.data.contains_key(*path) && !new.files.contains_key(*path);
    for path in old.data.keys().filter(is_gone).chain(data.keys()) {
        update.replace_data(path, data.get(path))?;
    }
    files::write_if_changed(&root.join(record::FILE), new.to_json()?)?;
    Ok(update.log.into_lines())
}

fn own_record(root: &Path) -> Result<Record> {
    let shown = root.display();
    ensure!(
        !has_reference(root),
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

/// Fails if a link would make a write to `path` land outside `root`, which must be canonical.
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

/// One update of the files in `root`. `old` is the record of what was handed out before.
struct Update<'a> {
    root: &'a Path,
    old: &'a Record,
    log: UpdateLog,
}

/// What an update has done so far.
#[derive(Default)]
struct UpdateLog {
    notes: Lines,
    changed_stubs: Lines,
    new_warm_ups: usize,
    /// The folders of the packages that have been announced.
    packages: BTreeSet<String>,
    /// The paths of the files of each renamed exercise, under its new name.
    renamed: BTreeSet<String>,
    written: usize,
    removed: usize,
}

impl Update<'_> {
    /// Moves the student's work on each exercise that `newer` has renamed to that exercise's new files. `record` is
    /// the record after the update.
    fn move_renamed_work(
        &mut self,
        own: &CourseFiles,
        newer: &CourseFiles,
        record: &Record,
    ) -> Result<()> {
        let Ok(work) = own.read_work() else {
            return Ok(());
        };
        let [before, now] =
            [own, newer].map(|it| StartingStubs::of(&it.course.exercises, &it.stubs));
        let (mut moved, mut vacated) = (Tree::new(), Vec::new());
        for old in &own.course.exercises {
            let new_name = before.new_name(&old.name, &now);
            let new = new_name.and_then(|it| newer.course.exercise(it).ok());
            // If the old exercise stays as part of another assignment, it was not renamed: the two only happen to
            // have the same stub.
            let stays =
                !now.stubs.contains_key(&old.name) && record.files.contains_key(&old.work_path());
            let has_work = old.part_of(&work) != old.part_of(&own.stubs);
            let Some(new) = new.filter(|_| has_work && !stays) else {
                continue;
            };
            let mut history = History::of(own, old);
            history.keep(&work)?;
            for (file, text) in old.files_in(&work) {
                let path = new.path_of(if file == old.file { &new.file } else { file });
                moved.insert(path, text.into());
                vacated.push(old.path_of(file));
            }
            history.keep_reset()?;
            let (from, to, path) = (&old.name, &new.name, new.work_path());
            let note = format!("{from} is now called {to}. Your work is in {path}.");
            self.log.notes.plain(note);
            let stubs = new.tree_in(&newer.stubs);
            self.log.renamed.extend(stubs.into_keys());
        }
        for (path, text) in &moved {
            let is_other_work =
                |present: String| present != *text && !self.old.is_unchanged(path, &present);
            if self.read(path)?.is_some_and(is_other_work) && !vacated.contains(path) {
                self.back_up(path)?;
            }
            self.write(path, text)?;
        }
        for path in vacated.iter().filter(|it| !moved.contains_key(*it)) {
            files::remove_file(&self.root.join(path))?;
        }
        Ok(())
    }

    /// Writes the new `stub` at `path`, unless the student has worked on that file. A new exercise is noted in the
    /// log.
    fn update_exercise(&mut self, path: &str, stub: &str) -> Result<()> {
        if self.log.renamed.contains(path) && self.root.join(path).exists() {
            return Ok(());
        }
        match self.read(path)? {
            Some(work) if work == stub => {}
            Some(work) if !self.old.is_unchanged(path, &work) => self.compare_stubs(path, stub)?,
            // The student has moved this module.
            None if self.root.join(module_files::other_place(path)).exists() => {}
            _ => self.write(path, stub)?,
        }
        if !self.old.work.contains(path) && path != SCRATCH {
            self.announce(path);
        }
        Ok(())
    }

    /// Notes the exercise that the new file at `path` belongs to. A package is named once, and only if it is new too.
    fn announce(&mut self, path: &str) {
        match path.split_once("/src/") {
            Some((package, _)) if package != EXERCISES => {
                let is_new = !self.old.data.contains_key(&format!("{package}/Cargo.toml"));
                if is_new && self.log.packages.insert(package.into()) {
                    self.log.notes.plain(format!("New exercise: {package}"));
                }
            }
            _ if warm_ups::is_in_folder(path) => self.log.new_warm_ups += 1,
            _ => self.log.notes.plain(format!("New exercise: {path}")),
        }
    }

    /// Tells the student if the stub of a file that they have worked on has changed, as that file is left alone.
    fn compare_stubs(&mut self, path: &str, new: &str) -> Result<()> {
        let is_old_stub = |text: &str| self.old.is_unchanged(path, text);
        if let Some(stub) = record::original_path(path).filter(|_| !is_old_stub(new)) {
            let old = self.read(&stub)?.filter(|old| is_old_stub(old));
            let lines = self.log.changed_stubs.gap();
            lines.advice(format!(
                "The stub of {path} has changed. Your file stays as it is, so see whether it \
                 needs the same change. The new stub is {stub}."
            ));
            if let Some(old) = old {
                lines.append(diff::unified_diff("the old stub", &old, &stub, new));
            }
        }
        Ok(())
    }

    /// Writes a text file that is no exercise. If the student has changed it, it is backed up first.
    fn replace(&mut self, path: &str, content: &str) -> Result<()> {
        match self.read(path)? {
            Some(present) if present == content => return Ok(()),
            Some(present) if !self.old.is_unchanged(path, &present) => self.back_up(path)?,
            _ => {}
        }
        self.write(path, content)
    }

    /// Like [`Update::replace`], for a file that is copied byte for byte. With no `content`, the file has left the
    /// course, and is removed.
    fn replace_data(&mut self, path: &str, content: Option<&Vec<u8>>) -> Result<()> {
        let present = files::if_present(files::read(&self.root.join(path)))?;
        if present.as_ref() == content {
            return Ok(());
        }
        if present.is_some_and(|it| self.old.data.get(path) != Some(&text::fingerprint([it]))) {
            self.back_up(path)?;
        }
        match content {
            Some(content) => self.write(path, content),
            None => self.delete(path),
        }
    }

    /// Removes a text file that has left the course. If the student has changed it, a file of their code stays, and
    /// any other is backed up.
    fn retire(&mut self, path: &str) -> Result<()> {
        let Some(present) = self.read(path)? else {
            return Ok(());
        };
        let is_edited = !self.old.is_unchanged(path, &present);
        if is_edited && (path.starts_with(&format!("{EXERCISES}/")) || path == SCRATCH) {
            self.log.notes.advice(format!(
                "{path} is no longer part of the course. It has your work, so it stays."
            ));
            return Ok(());
        }
        if is_edited && !present.is_empty() {
            self.back_up(path)?;
        }
        self.delete(path)
    }

    fn delete(&mut self, path: &str) -> Result<()> {
        self.log.removed += 1;
        files::remove_file(&self.root.join(path))
    }

    fn write(&mut self, path: &str, content: impl AsRef<[u8]>) -> Result<()> {
        self.log.written += 1;
        files::write_atomically(&self.root.join(path), content)
    }

    fn back_up(&mut self, path: &str) -> Result<()> {
        let backup = backup::save(self.root, path)?;
        let note = format!("You had changed {path}. Your version is kept in {backup}");
        self.log.notes.advice(note);
        Ok(())
    }

    /// The text at `path`, or `None` if there is no such file. It is decoded, so that a change of encoding or line
    /// ends does not count as an edit.
    fn read(&self, path: &str) -> Result<Option<String>> {
        let bytes = files::if_present(files::read(&self.root.join(path)))?;
        Ok(bytes.map(|bytes| text::decode(&bytes)))
    }
}

impl UpdateLog {
    fn into_lines(self) -> Lines {
        let mut lines = self.notes;
        if self.new_warm_ups > 0 {
            let count = text::count(self.new_warm_ups, "new warm-up");
            lines.plain(format!("{count}, for no points: see `patience list`."));
        }
        lines.gap().append(self.changed_stubs);
        if lines.0.is_empty() && self.written + self.removed == 0 {
            lines.good("Your copy is up to date already.");
        } else {
            let (written, removed) = (text::count(self.written, "file"), self.removed);
            let summary =
                format!("Updated: {written} written, {removed} removed. Your work is kept.");
            lines.gap().good(summary);
        }
        lines
    }
}
