//! Joining a handout of one assignment with the others that a student has.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use anyhow::{Context, Result};

use crate::course::handout::record::{self, Record};
use crate::course::handout::{Handout, PublicManifest};
use crate::course::{EXERCISES, MANIFEST, STUBS, TestFile, Tree, warm_ups};
use crate::explain::diagnosis::{self, Signatures};
use crate::files;
use crate::source::modules;

/// The record that the student's copy will have, and the files to write. `old` is its present record. A handout of
/// one assignment leaves the other assignments as they are.
pub fn merge(root: &Path, old: &Record, received: Handout) -> Result<(Record, Tree)> {
    let (mut new, mut tree) = (received.record, received.files);
    // `others` are the assignments that the new handout does not replace, and `kept` are the files that only they
    // have.
    let mut others = old.assignment_files.clone();
    others.retain(|name, _| !new.is_whole && !new.assignment_files.contains_key(name));
    let kept = others.values().flatten();
    let kept: BTreeSet<&String> = kept.filter(|path| !tree.contains_key(*path)).collect();

    if !others.is_empty() {
        merge_course_files(root, &others, &mut tree)?;
    }
    // A new file that declares modules must go on declaring those whose files are kept.
    new.modules = modules::declarations(&tree);
    for (path, lines) in &old.modules {
        for line in lines {
            let is_needed = modules::declares_file(path, line, |file| kept.contains(file));
            match tree.get_mut(path) {
                Some(source) if is_needed => modules::add_declaration(source, line),
                None if kept.contains(path) => {}
                _ => continue,
            }
            let declared = new.modules.entry(path.clone()).or_default();
            declared.push(line.clone());
        }
    }
    new.files = record::fingerprints(&tree);
    carry_over(&old.files, &mut new.files, |path| kept.contains(path));
    carry_over(&old.data, &mut new.data, |path| kept.contains(path));
    // A file that is no longer an exercise may still hold the student's work.
    new.work.extend(old.work.iter().cloned());
    new.assignment_files.extend(others.clone());
    carry_over(&old.revised, &mut new.revised, |it| others.contains_key(it));
    let is_kept = |name: &String| {
        let (folder, file) = (format!("/{name}/"), format!("/{name}.rs"));
        (kept.iter()).any(|path| path.contains(&folder) || path.ends_with(&file))
    };
    carry_over(&old.origin.stubs, &mut new.origin.stubs, is_kept);
    carry_over(&old.origin.given, &mut new.origin.given, is_kept);
    // The student's work is in this copy, so it must not send them to an earlier handout.
    new.is_correction = false;
    new.format = new.format.max(old.format);
    Ok((new, tree))
}

/// Copies each entry of `old` that is kept, and that `new` lacks.
fn carry_over<V: Clone>(
    old: &BTreeMap<String, V>,
    new: &mut BTreeMap<String, V>,
    is_kept: impl Fn(&String) -> bool,
) {
    for (key, value) in old.iter().filter(|(key, _)| is_kept(key)) {
        new.entry(key.clone()).or_insert_with(|| value.clone());
    }
}

/// Adds the entries of the `others` assignments to the `course.toml`, the diagnoses and the warm-ups'
/// test targets in `tree`.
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
    let others_have = |path: &String| others.values().any(|files| files.contains(path));
    let is_kept = |name: &str| {
        let tests = TestFile {
            exercise: name.into(),
            hidden: false,
        };
        let bugs = format!("{}/{name}.toml", warm_ups::BUGS_FOLDER);
        let package = format!("{EXERCISES}/{name}/Cargo.toml");
        [tests.path(), bugs, package].iter().any(others_have)
    };
    if let Some(json) = tree.get_mut(diagnosis::FILE) {
        let mut signatures: Signatures = serde_json::from_str(json)
            .with_context(|| format!("the handout's {} is damaged", diagnosis::FILE))?;
        // Damaged diagnoses are dropped, as a student can do without them.
        let mut kept = Signatures::load(root).unwrap_or_default().mistakes;
        kept.retain(|it| is_kept(&it.exercise) && !manifest.exercises.contains(&it.exercise));
        signatures.mistakes.extend(kept);
        *json = signatures.to_json()?;
    }

    let is_other = |name: &str| others.contains_key(name);
    manifest.assignments.merge(older.assignments, is_other);
    manifest.exercises.merge(older.exercises, is_kept);
    let has_target = |name: &&str| {
        let root = warm_ups::cargo_root_path(name);
        tree.contains_key(&root) || others_have(&root)
    };
    let targets = Vec::from_iter(manifest.exercises.names().filter(has_target));
    for folder in [EXERCISES, STUBS] {
        if let Some(cargo) = tree.get_mut(&format!("{folder}/Cargo.toml")) {
            *cargo = warm_ups::with_named_targets(cargo, targets.iter().copied());
        }
    }
    tree.insert(MANIFEST.into(), manifest.into_toml()?);
    Ok(())
}
