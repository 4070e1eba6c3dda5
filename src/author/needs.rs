//! The files of a package that students get. Each goes out because something of theirs needs it.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use toml::{Table, Value};

use super::mentions::Mentions;
use crate::course::package::manifest::{self, CONFIG, FILE, LOCK};
use crate::course::package::{Package, is_hidden};
use crate::course::{BinaryTree, CourseFiles, EXERCISES, Exercise, Tree};
use crate::source::outline::{Item, Keyword, Outline};
use crate::source::tokens::{self, Kind};
use crate::source::{module_files, stubs};
use crate::text;

const CASE_ENDINGS: [&str; 6] = ["in", "stdin", "out", "stdout", "args", "status"];

/// What the students' code in a package builds and mentions. Paths are relative to the package.
pub struct Needs<'a> {
    package: &'a Package,
    exercise: &'a Exercise,
    /// The course's code as students get it, with the stub in it.
    code: Tree,
    /// The source files of the crates that students build, the stub's among them.
    pub built: BTreeSet<String>,
    /// The strings in the code and the cases that students get.
    pub visible: Mentions,
    /// The strings in the hidden tests and cases.
    pub hidden: Mentions,
}

impl<'a> Needs<'a> {
    pub fn of(course_files: &'a CourseFiles, exercise: &'a Exercise) -> Needs<'a> {
        let package = &course_files.packages[&exercise.name];
        let mut code = package.text_with(exercise, &course_files.stubs);
        let (hidden_roots, tests): (Vec<_>, Vec<_>) =
            (package.test_roots().into_iter()).partition(|it| is_hidden(it));
        let mut roots = manifest::roots(&package.manifest, code.keys());
        roots.extend(manifest::other_roots(&package.manifest));
        // cargo takes any file in `tests` for a test, even one that is only a module of another.
        roots.extend(tests.into_iter().filter(|root| may_have_tests(&code, root)));
        let (for_hidden, mut hidden) = follow_crates(&code, hidden_roots);
        let (for_visible, _) = follow_crates(&code, roots.clone());
        let is_helper = |path: &String| path.starts_with("tests/") && !roots.contains(path);
        trim_helpers(&mut code, &for_visible, &for_hidden, is_helper);
        let (built, mut visible) = follow_crates(&code, roots);
        for (path, bytes) in &package.files {
            if path.ends_with(".args") {
                let side = match is_hidden(path) {
                    true => &mut hidden,
                    false => &mut visible,
                };
                (text::decode(bytes).split([' ', '\n', '"', '\'', '=']))
                    .for_each(|it| side.add(it));
            }
        }
        Needs {
            package,
            exercise,
            code,
            built,
            visible,
            hidden,
        }
    }

    /// The files that students get beside the ones that they write, by their paths in the course.
    pub fn public_files_in_course(&self) -> BinaryTree {
        let (package, mut manifest) = (self.package, self.package.manifest.clone());
        manifest::retain_tests(&mut manifest, |root| self.built.contains(root));
        self.drop_crates_for_hidden_tests(&mut manifest);
        let crates = self.crates_of(&manifest);
        let (all, cases) = (Vec::from_iter(package.files.keys()), package.case_files());
        let stem = |path: &str| path.rsplit_once('.').map(|(stem, _)| stem.to_string());
        let cases = BTreeSet::from_iter(cases.into_iter().map(|it| stem(it)));
        let is_needed = |path: &String| match path.rsplit('.').next().unwrap_or("") {
            _ if package.is_hidden(path) => false,
            _ if self.built.contains(path) || [FILE, LOCK, CONFIG].contains(&&**path) => true,
            _ if package.given.contains(path) || self.is_listed(path, &all) => true,
            _ if crates.iter().any(|folder| path.starts_with(folder)) => true,
            ending if CASE_ENDINGS.contains(&ending) && cases.contains(&stem(path)) => true,
            "snap" if self.has_test_of_snapshot(path) => true,
            _ => self.visible.needs(path, &all, &self.hidden),
        };
        let folder = self.exercise.crate_in(EXERCISES);
        let public = |(path, bytes): (&String, &Vec<u8>)| {
            let content = if path == FILE && manifest != package.manifest {
                manifest.to_string().into()
            } else if path.starts_with("tests/") && self.built.contains(path) {
                self.code[path].clone().into()
            } else {
                bytes.clone()
            };
            (format!("{folder}/{path}"), content)
        };
        let needed = package.files.iter().filter(|(path, _)| is_needed(path));
        needed.map(public).collect()
    }

    /// Whether `hand_out` lists the file at `path`. If only its folder is listed, it stays behind when it is for the
    /// hidden tests.
    fn is_listed(&self, path: &str, all: &[&String]) -> bool {
        let is_for_hidden_tests = || self.hidden.covers(path) && !self.visible.names(path, all);
        self.exercise.hands_out(path)
            && (self.package.hand_out.iter().any(|it| it == path) || !is_for_hidden_tests())
    }

    /// Whether students get the test that the snapshot at `path` belongs to. insta names that test's file in the
    /// snapshot, as in `source: tests/pairs.rs`.
    fn has_test_of_snapshot(&self, path: &str) -> bool {
        let snapshot = text::decode(&self.package.files[path]);
        let source = snapshot.lines().find_map(|it| it.strip_prefix("source: "));
        let source = source.map(|it| it.trim_matches('"').replace('\\', "/"));
        self.built.iter().any(|file| match &source {
            Some(source) => source.ends_with(file),
            None => self.code[file].contains("snapshot"),
        })
    }

    /// Drops each dev-dependency that has a `path` and that no code of the students uses, as it may be a model
    /// answer.
    fn drop_crates_for_hidden_tests(&self, manifest: &mut Table) {
        if let Some(Value::Table(for_tests)) = manifest.get_mut("dev-dependencies") {
            for_tests.retain(|name, wanted| {
                let word = name.replace('-', "_");
                let uses_it =
                    |file: &String| text::after_word(&self.code[file], &word).next().is_some();
                wanted.get("path").is_none() || self.built.iter().any(uses_it)
            });
        }
    }

    /// The folders of the crates that `manifest` depends on by `path`, directly or not. Each ends with `/`.
    fn crates_of(&self, manifest: &Table) -> BTreeSet<String> {
        let (mut folders, mut waiting) = (BTreeSet::new(), vec![(String::new(), manifest.clone())]);
        while let Some((from, mut manifest)) = waiting.pop() {
            let _ = manifest::each_path(&mut manifest, &mut |path| {
                let folder = module_files::joined(&from, path) + "/";
                let own = self.package.files.get(&format!("{folder}{FILE}"));
                if let Some(own) = own.filter(|_| folders.insert(folder.clone())) {
                    waiting.push((folder, text::decode(own).parse().unwrap_or_default()));
                }
                Ok(())
            });
        }
        folders
    }
}

/// The files of the crates at `roots` and those that they `include!`, and what their strings mention.
pub fn follow_crates(code: &Tree, mut roots: Vec<String>) -> (BTreeSet<String>, Mentions) {
    let (mut files, mut mentions) = (BTreeSet::new(), Mentions::default());
    let all = Vec::from_iter(code.keys());
    while !roots.is_empty() {
        for file in roots.iter().flat_map(|it| module_files::of_crate(code, it)) {
            if files.insert(file.path.to_string()) {
                mentions.add_tokens(&file.outline.tokens);
            }
        }
        roots = code.keys().cloned().collect();
        roots.retain(|it| it.ends_with(".rs") && !files.contains(it) && mentions.names(it, &all));
    }
    (files, mentions)
}

/// Trims each helper file in `code` that both the `visible` and the `hidden` files use. If it has items that only
/// hidden files need, it is cut down to what the visible ones need.
pub fn trim_helpers(
    code: &mut Tree,
    visible: &BTreeSet<String>,
    hidden: &BTreeSet<String>,
    is_helper: impl Fn(&String) -> bool,
) {
    let shared = Vec::from_iter(visible.intersection(hidden).filter(|it| is_helper(it)));
    let words_of = |path: &String| {
        let tokens = tokens::tokenize(&code[path]).into_iter().flatten();
        let words = tokens.filter(|it| it.kind == Kind::Word).map(|it| it.text);
        (path.clone(), HashSet::from_iter(words))
    };
    let files = visible.union(hidden).filter(|_| !shared.is_empty());
    let words: BTreeMap<String, HashSet<String>> = files.map(words_of).collect();
    let only_hidden = Vec::from_iter(hidden.difference(visible));
    let is_for_hidden = |item: &&Item| {
        item.keyword != Keyword::Use && only_hidden.iter().any(|it| words[*it].contains(&item.name))
    };
    let count_hidden = |code: &str| Outline::of(code).items.iter().filter(is_for_hidden).count();
    for path in shared {
        let mut used = BTreeSet::from_iter(words[path].iter().cloned());
        let others = visible.iter().filter(|it| *it != path);
        used.retain(|word| others.clone().any(|it| words[it].contains(word)));
        let trimmed = stubs::only_named(&code[path], used);
        if count_hidden(&trimmed) < count_hidden(&code[path]) {
            code.insert(path.clone(), trimmed);
        }
    }
}

/// Whether the crate at `root` may have tests. Any macro call, and any attribute on a private function, may make one.
fn may_have_tests(code: &Tree, root: &str) -> bool {
    let files = module_files::of_crate(code, root);
    let mut items = files.iter().flat_map(|it| &it.outline.items);
    let has_attributes =
        |it: &Item| it.keyword == Keyword::Fn && it.is_private && it.head > it.tokens.start + 1;
    items.any(|it| it.is_for_tests || it.keyword == Keyword::Call || has_attributes(it))
}
