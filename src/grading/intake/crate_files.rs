//! Putting the work on a crate together from one folder of a submission.

use std::collections::{BTreeMap, BTreeSet};

use super::findings::{FoundFile, FoundSource, Location};
use super::names::{self, NameMatch, last_part, shown};
use crate::course::package::{Package, manifest};
use crate::course::{Exercise, Tree, Work, completed};
use crate::grading::model::Concern;
use crate::source::{module_files, tokens};
use crate::text;

/// One copy of a file. A student may have uploaded the same file several times.
#[derive(Clone, Copy)]
pub struct FileCopy<'a> {
    pub location: &'a Location,
    pub text: &'a str,
    /// The index of the exercise that the file is named after, and how well the name matches.
    pub named: Option<(usize, NameMatch)>,
}

/// The files that no crate has taken yet, by their paths without what a course system adds. Of the copies of a file,
/// the last counts.
pub type Pile<'a> = BTreeMap<String, Vec<FileCopy<'a>>>;

/// A folder of a submission, taken as the `src` of an exercise.
pub struct SrcFolder<'a> {
    /// The folder's path in the submission, ending with `/`.
    pub path: &'a str,
    pub pile: &'a Pile<'a>,
    pub exercise: &'a Exercise,
    pub package: &'a Package,
    pub stubs: Work,
    /// Whether the folder is taken to be this exercise's crate. If not, only a file that is named after the exercise
    /// can be the main file.
    pub is_own: bool,
}

/// Which of the pile's files have been used, by their paths in the submission.
#[derive(Default)]
pub struct UsedFiles {
    /// The files that some crate has taken.
    pub taken: BTreeSet<String>,
    /// The taken files that are built for the tests. Work in any other file may be lost work.
    pub built: BTreeSet<String>,
}

impl<'a> SrcFolder<'a> {
    fn copies(&self, file: &str) -> Option<&'a [FileCopy<'a>]> {
        self.pile
            .get(&format!("{}{file}", self.path))
            .map(Vec::as_slice)
    }

    /// Every file at any depth, by its path in this folder.
    fn files(&self) -> impl Iterator<Item = (&'a str, &'a [FileCopy<'a>])> + use<'a> {
        let (path, from) = (self.path, self.pile.range(self.path.to_string()..));
        from.map_while(move |(key, copies)| Some((key.strip_prefix(path)?, copies.as_slice())))
    }

    /// The ways to read this folder as the exercise at `index`: one for each copy of each file that may be the main
    /// one.
    ///
    /// If there is no main file, the stub stands in for it. That needs another of the starter's files to be here, or
    /// `is_in_src`, which says that this is surely the `src` of the exercise's crate.
    pub fn found_files(
        &self,
        index: usize,
        is_in_src: bool,
        used: &mut UsedFiles,
    ) -> Vec<FoundFile> {
        let stub = &self.stubs[&self.exercise.name];
        let main_files = self.main_files(index, stub);
        let mut mains = Vec::from_iter(
            main_files
                .values()
                .flat_map(|copies| copies.iter().copied()),
        );
        let starter = self.exercise.files_in(&self.stubs).map(|(file, _)| file);
        let starter = starter.filter(|it| self.is_own && names::crate_root(it).is_none());
        let started = starter
            .flat_map(|file| [file, last_part(file)])
            .find_map(|file| self.copies(file));
        let path = format!("{}{}", self.path, self.exercise.file);
        let any = self.files().next().filter(|_| is_in_src);
        let location = started.map(|copies| last(copies).location.clone());
        let location = location.or(any.map(|(_, copies)| Location {
            path,
            ..*copies[0].location
        }));
        if mains.is_empty() {
            mains.extend(location.iter().map(|location| FileCopy {
                location,
                text: stub,
                named: None,
            }));
        }
        let found_file = |main: FileCopy| {
            let mut files = BTreeMap::new();
            if self.is_own && self.path.ends_with("/src/") {
                files.extend(
                    self.files()
                        .filter(|(file, _)| !main_files.contains_key(file))
                        .map(|(file, copies)| (file.to_string(), copies)),
                );
            }
            self.assemble(index, main, &main_files, files, used)
        };
        mains.into_iter().map(found_file).collect()
    }

    /// The files that may be the main one. Such a file has the name that the handout uses, or the usual `lib.rs` or
    /// `main.rs`, or is named after the exercise.
    fn main_files(&self, index: usize, stub: &str) -> BTreeMap<&'a str, &'a [FileCopy<'a>]> {
        let has_main = |text| tokens::count(text, &["fn", "main", "("]) > 0;
        let usual = if has_main(stub) { "main.rs" } else { "lib.rs" };
        let is_named = |copies: &[FileCopy]| {
            copies
                .iter()
                .any(|copy| copy.named.is_some_and(|(exercise, _)| exercise == index))
        };
        let mut main_files = BTreeMap::from_iter(self.files().filter(|&(file, copies)| {
            // Without its folder, `bin/NAME.rs` or `engines/NAME.rs` looks like the main file.
            let is_namesake = |other| {
                last_part(other) == file
                    && (file != self.exercise.short_file()
                        || self.copies(usual).is_some()
                        || has_main(last(copies).text) != has_main(stub))
            };
            let mut others = self.exercise.files_in(&self.stubs).skip(1);
            let is_another_stub = ![usual, &self.exercise.file].contains(&file)
                && others.any(|(other, _)| other == file || is_namesake(other));
            let is_usual = self.is_own && [usual, &self.exercise.file].contains(&file);
            (is_usual || (!file.contains('/') && is_named(copies)))
                && !is_another_stub
                && !self.package.gives(file)
        }));
        // A file that another one declares with `mod` is a module, even if it is named after the exercise.
        let beside = ["lib.rs", "main.rs"]
            .into_iter()
            .filter(|_| self.is_own)
            .filter_map(|it| self.copies(it));
        let parents = Vec::from_iter(beside.chain(main_files.values().copied()).flatten());
        main_files.retain(|file, copies| {
            let line = ["mod", file.trim_end_matches(".rs"), ";"];
            let mut others = parents
                .iter()
                .filter(|it| it.location.path != copies[0].location.path);
            !others.any(|it| it.text.contains(line[1]) && tokens::count(it.text, &line) > 0)
        });
        // Drop the course's own files. The root of a crate that the course depends on may lie anywhere.
        let is_the_courses =
            |text: &str| self.package.files.values().any(|it| it == text.as_bytes());
        main_files.retain(|_, copies| {
            copies
                .iter()
                .any(|it| it.text.trim().is_empty() || !is_the_courses(it.text))
        });
        main_files
    }

    /// Puts a crate together from `main` and `files`. Any other file in this folder is added if the starter has it, or
    /// a `mod` line names it.
    fn assemble(
        &self,
        index: usize,
        main: FileCopy,
        main_files: &BTreeMap<&str, &[FileCopy]>,
        mut files: BTreeMap<String, &'a [FileCopy<'a>]>,
        used: &mut UsedFiles,
    ) -> FoundFile {
        let (exercise, package) = (self.exercise, self.package);
        // A module with the main file's path would be overwritten by it, so move it, as from `a.rs` to `a/mod.rs`.
        let displaced = files.remove(&exercise.file);
        files.extend(displaced.map(|copies| (module_files::other_place(&exercise.file), copies)));
        // Each file that is added may declare more modules, so repeat until no more are found.
        let (work, tree) = loop {
            let own = files.iter().filter(|(file, _)| !package.gives(file));
            let mut work = Work::from_iter(
                own.map(|(file, copies)| (exercise.key_of(file), last(copies).text.into())),
            );
            work.insert(exercise.name.clone(), main.text.into());
            let tree = package.text_with(exercise, &completed(&work, &self.stubs));
            let declared = mod_lines(&tree, package)
                .into_iter()
                .flat_map(|it| it.places);
            let paths = tree
                .keys()
                .cloned()
                .chain(declared)
                .filter_map(|it| Some(it.strip_prefix("src/")?.to_string()));
            let mut paths =
                Vec::from_iter(paths.filter(|it| !files.contains_key(it) && *it != exercise.file));
            paths.retain(|it| self.is_own || names::crate_root(it).is_none());
            let found = |file: &String| {
                // Uploads to a course system have no folders.
                let namesakes = paths
                    .iter()
                    .filter(|it| last_part(it) == last_part(file) && *it != file);
                let flat = Some(last_part(file))
                    .filter(|it| namesakes.count() == 0 && !files.contains_key(*it));
                let mut places = [Some(file.as_str()), flat].into_iter().flatten();
                Some((
                    file.clone(),
                    places.find_map(|place| {
                        self.copies(place)
                            .filter(|_| !main_files.contains_key(place))
                    })?,
                ))
            };
            let mut more = Vec::from_iter(paths.iter().filter_map(found));
            more.retain(|(_, new)| {
                files
                    .values()
                    .all(|taken| taken[0].location.path != new[0].location.path)
            });
            if more.is_empty() {
                break (work, tree);
            }
            files.extend(more);
        };

        let library = module_files::of_crate(&tree, &format!("src/{}", exercise.file));
        for (file, copies) in &files {
            let paths = || copies.iter().map(|it| it.location.path.clone());
            used.taken.extend(paths());
            let is_built = self.stubs.contains_key(&exercise.key_of(file))
                || package.gives(file)
                || library
                    .iter()
                    .any(|it| it.path.strip_prefix("src/") == Some(file));
            used.built.extend(paths().filter(|_| is_built));
        }
        used.taken.insert(main.location.path.clone());
        used.built.insert(main.location.path.clone());
        let mut concerns = Vec::from_iter(
            files
                .iter()
                .filter_map(|(file, copies)| self.concern_about(file, copies)),
        );
        concerns.extend(self.missing_module(&tree, main, &files));
        concerns.extend(self.own_manifest());
        let mut others = work;
        others.remove(&exercise.name);
        FoundFile {
            location: main.location.clone(),
            exercise: index,
            name_match: main
                .named
                .map_or(NameMatch::Renamed, |(_, name_match)| name_match),
            source: FoundSource::Text(main.text.into()),
            others,
            concerns,
        }
    }

    /// A concern if the student has changed a file that the course gives, or has handed in copies that differ.
    fn concern_about(&self, file: &str, copies: &[FileCopy]) -> Option<Concern> {
        let counted = last(copies);
        let differs = |text: &str| {
            text != counted.text && tokens::fingerprint(text) != tokens::fingerprint(counted.text)
        };
        let path = shown(&counted.location.path);
        // Someone who works in the original crate is never told that given files must stay as they are.
        if let Some(in_crate) = self.package.given_as(file) {
            let given = &self.package.files[&in_crate];
            let is_code = file.ends_with(".rs") && !self.package.is_test_code(&in_crate);
            return (is_code && differs(&text::decode(given)))
                .then_some(Concern::GivenFileChanged { path });
        }
        Some(Concern::DifferentCopies {
            others: shown(&copies.iter().find(|it| differs(it.text))?.location.path),
            file: shown(file),
            graded: path,
        })
    }

    /// A concern about the first `mod` line whose file was not found.
    fn missing_module(
        &self,
        tree: &Tree,
        main: FileCopy,
        files: &BTreeMap<String, &[FileCopy]>,
    ) -> Option<Concern> {
        mod_lines(tree, self.package)
            .into_iter()
            .find_map(|module| {
                let parent = module.parent.strip_prefix("src/")?;
                let parent = if parent == self.exercise.file {
                    main
                } else {
                    last(files.get(parent)?)
                };
                let is_missing = !module.places.iter().any(|it| tree.contains_key(it));
                is_missing.then(|| Concern::ModuleMissing {
                    path: shown(&parent.location.path),
                    module: text::excerpt(&module.name, 1).trim_end().into(),
                })
            })
    }

    /// A concern if the student's `Cargo.toml` has changes, as the course's is used in its place.
    fn own_manifest(&self) -> Option<Concern> {
        let path = format!("{}{}", crate_folder(self.path), manifest::FILE);
        let own = last(self.pile.get(&path).filter(|_| self.is_own)?);
        let changes = manifest::changes(own.text, &self.package.manifest.to_string());
        (!changes.is_empty()).then(|| Concern::OwnManifest {
            path: shown(&own.location.path),
            changes: names::some_of(&changes.iter().map(|it| shown(it)).collect(), ", "),
        })
    }
}

/// A line such as `mod name;`, in the file `parent`.
struct ModLine<'a> {
    parent: &'a str,
    name: String,
    /// The paths at which the module's file may be.
    places: Vec<String>,
}

fn mod_lines<'a>(tree: &'a Tree, package: &Package) -> Vec<ModLine<'a>> {
    let mut lines = Vec::new();
    for root in manifest::roots(&package.manifest, tree.keys()) {
        for file in module_files::of_crate(tree, &root) {
            for item in &file.outline.items {
                let (parent, name) = (file.path, item.name.clone());
                lines.extend(file.places_of(item).map(|places| ModLine {
                    parent,
                    name,
                    places,
                }));
            }
        }
    }
    lines
}

fn last<'a>(copies: &[FileCopy<'a>]) -> FileCopy<'a> {
    copies[copies.len() - 1]
}

/// `folder` without a final `src/`.
pub fn crate_folder(folder: &str) -> &str {
    folder
        .strip_suffix("src/")
        .filter(|it| it.ends_with('/'))
        .unwrap_or(folder)
}
