//! Putting the work on a crate together from one folder of a submission.

use std::collections::BTreeMap;

use super::findings::{FoundFile, FoundSource, Location};
use super::names::{self, NameMatch, shown};
use crate::course::package::{Package, manifest};
use crate::course::{Exercise, Tree, Work, completed};
use crate::files::last_part;
use crate::grading::model::Concern;
use crate::source::{module_files, tokens};
use crate::text;

/// One copy of a file. A student may have uploaded the same file several times.
pub struct FileCopy<'a> {
    pub location: &'a Location,
    pub text: &'a str,
    /// The index of the exercise that the file is named after, and how well the name matches.
    pub named: Option<(usize, NameMatch)>,
}

impl FileCopy<'_> {
    pub fn path(&self) -> &str {
        &self.location.path
    }
}

/// The files that no crate has taken yet, by their paths without what a course system adds. Of the copies of a file,
/// the last counts.
pub type Pile<'a> = BTreeMap<String, Vec<FileCopy<'a>>>;

/// The copies of some files, by their paths in a crate's `src`.
type Files<'a> = BTreeMap<String, &'a [FileCopy<'a>]>;

/// A folder of a submission, taken as the `src` of an exercise.
pub struct SrcFolder<'a> {
    /// The folder's path in the submission, ending with `/`.
    pub path: &'a str,
    pub pile: &'a Pile<'a>,
    /// The exercise's index in the whole course.
    pub index: usize,
    pub exercise: &'a Exercise,
    pub package: &'a Package,
    pub stubs: Work,
    /// Whether the folder is taken to be this exercise's crate. If not, only a file that is named after the exercise
    /// can be the main file.
    pub is_own: bool,
}

/// The paths in the submission of the files that some crate has taken, each with whether it is built for the tests.
/// Work in any other file may be lost work.
pub type UsedFiles = BTreeMap<String, bool>;

impl<'a> SrcFolder<'a> {
    fn copies(&self, file: &str) -> Option<&'a [FileCopy<'a>]> {
        Some(self.pile.get(&format!("{}{file}", self.path))?)
    }

    /// Every file at any depth, by its path in this folder.
    fn files(&self) -> impl Iterator<Item = (String, &'a [FileCopy<'a>])> {
        let from = self.pile.range(self.path.to_string()..);
        from.map_while(|(key, copies)| Some((key.strip_prefix(self.path)?.into(), &copies[..])))
    }

    /// The paths in `src` of the starter's files. The main file comes first.
    fn starter(&self) -> impl Iterator<Item = &str> {
        self.exercise.files_in(&self.stubs).map(|(file, _)| file)
    }

    /// The ways to read this folder as the exercise: one for each copy of each file that may be the main one.
    ///
    /// If there is no main file, the stub stands in for it. That needs another of the starter's files to be here, or
    /// `is_in_src`, which says that this is surely the `src` of the exercise's crate.
    pub fn found_files(&self, is_in_src: bool, used: &mut UsedFiles) -> Vec<FoundFile> {
        let stub = &self.stubs[&self.exercise.name];
        let main_files = self.main_files(stub);
        let mut assemble = |main: &FileCopy| self.assemble(main, &main_files, used);
        if !main_files.is_empty() {
            let mains = main_files.values().copied().flatten();
            return mains.map(assemble).collect();
        }
        let mut others = self.starter().filter(|it| names::crate_root(it).is_none());
        let started = others.find_map(|file| self.copies(file).or(self.copies(last_part(file))));
        let location = match (started, self.files().next()) {
            (Some(copies), _) if self.is_own => last(copies).location,
            (_, Some((_, copies))) if is_in_src => &Location {
                path: format!("{}{}", self.path, self.exercise.file),
                ..*copies[0].location
            },
            _ => return Vec::new(),
        };
        vec![assemble(&FileCopy {
            location,
            text: stub,
            named: None,
        })]
    }

    /// The files that may be the main one. Such a file has the name that the handout uses, or the usual `lib.rs` or
    /// `main.rs`, or is named after the exercise.
    fn main_files(&self, stub: &str) -> Files<'a> {
        let has_main = |text| tokens::count(text, &["fn", "main", "("]) > 0;
        let usual = if has_main(stub) { "main.rs" } else { "lib.rs" };
        let is_named = |copy: &FileCopy| copy.named.is_some_and(|(index, _)| index == self.index);
        let may_be_main = |file: &str, copies: &'a [FileCopy]| {
            // Without its folder, `bin/NAME.rs` or `engines/NAME.rs` looks like the main file.
            let is_namesake = |other| {
                last_part(other) == file
                    && (file != self.exercise.short_file()
                        || self.copies(usual).is_some()
                        || has_main(last(copies).text) != has_main(stub))
            };
            let is_named = !file.contains('/') && copies.iter().any(is_named);
            let is_another_stub =
                || (self.starter().skip(1)).any(|it| it == file || is_namesake(it));
            let fits = match [usual, &self.exercise.file].contains(&file) {
                true => self.is_own || is_named,
                false => is_named && !is_another_stub(),
            };
            fits && !self.package.gives(file)
        };
        let mut main_files =
            Files::from_iter(self.files().filter(|(file, it)| may_be_main(file, it)));
        // A file that another one declares with `mod` is a module, even if it is named after the exercise.
        let beside = ["lib.rs", "main.rs"].map(|it| self.copies(it).filter(|_| self.is_own));
        let parents = beside
            .into_iter()
            .flatten()
            .chain(main_files.values().copied());
        let parents = Vec::from_iter(parents.flatten());
        main_files.retain(|file, copies| {
            let line = ["mod", file.trim_end_matches(".rs"), ";"];
            let mut others = (parents.iter()).filter(|it| it.path() != copies[0].path());
            !others.any(|it| it.text.contains(line[1]) && tokens::count(it.text, &line) > 0)
        });
        // Drop the course's own files. The root of a crate that the course depends on may lie anywhere.
        let is_the_courses = |FileCopy { text, .. }: &FileCopy| {
            !text.trim().is_empty() && self.package.files.values().any(|it| it == text.as_bytes())
        };
        main_files.retain(|_, copies| !copies.iter().all(is_the_courses));
        main_files
    }

    /// Puts a crate together around `main`. It takes all of its own `src`, and of any other folder only what it needs.
    fn assemble(&self, main: &FileCopy, main_files: &Files, used: &mut UsedFiles) -> FoundFile {
        let (exercise, package) = (self.exercise, self.package);
        let mut files = Files::new();
        if self.is_own && self.path.ends_with("/src/") {
            files.extend(self.files().filter(|(it, _)| !main_files.contains_key(it)));
        }
        // A module with the main file's path would be overwritten by it, so move it, as from `a.rs` to `a/mod.rs`.
        let displaced = files.remove(&exercise.file);
        files.extend(displaced.map(|copies| (module_files::other_place(&exercise.file), copies)));
        // Each file that is added may declare more modules, so repeat until no more are found.
        let (mut work, tree) = loop {
            let own = files.iter().filter(|(file, _)| !package.gives(file));
            let own = own.map(|(file, copies)| (exercise.key_of(file), last(copies).text.into()));
            let mut work = Work::from_iter(own);
            work.insert(exercise.name.clone(), main.text.into());
            let tree = package.text_with(exercise, &completed(&work, &self.stubs));
            let more = self.needed_files(&tree, &files, main_files);
            if more.is_empty() {
                break (work, tree);
            }
            files.extend(more);
        };
        work.remove(&exercise.name);

        let library = module_files::of_crate(&tree, &format!("src/{}", exercise.file));
        let mut concerns = Vec::new();
        for (file, copies) in &files {
            let path = format!("src/{file}");
            let is_built = self.stubs.contains_key(&exercise.key_of(file))
                || package.gives(file)
                || library.iter().any(|it| it.path == path);
            for copy in *copies {
                *used.entry(copy.path().into()).or_default() |= is_built;
            }
            concerns.extend(self.concern_about(file, copies));
        }
        used.insert(main.path().into(), true);
        concerns.extend(self.missing_module(&tree, main, &files));
        concerns.extend(self.own_manifest());
        FoundFile {
            location: main.location.clone(),
            exercise: self.index,
            name_match: main.named.map_or(NameMatch::Renamed, |(_, it)| it),
            source: FoundSource::Text(main.text.into()),
            others: work,
            concerns,
        }
    }

    /// The files in this folder that are not among `files` yet, but that the crate `tree` has, or a `mod` line names.
    fn needed_files(&self, tree: &Tree, files: &Files, main_files: &Files) -> Files<'a> {
        let lines = mod_lines(tree, self.package);
        let paths = tree.keys().chain(lines.iter().flat_map(|it| &it.places));
        let mut paths = Vec::from_iter(paths.filter_map(|it| it.strip_prefix("src/")));
        paths.retain(|&it| !files.contains_key(it) && it != self.exercise.file);
        paths.retain(|it| self.is_own || names::crate_root(it).is_none());
        let copies_at = |place| {
            self.copies(place)
                .filter(|_| !main_files.contains_key(place))
        };
        let mut needed = Files::new();
        for &path in &paths {
            // Uploads to a course system have no folders.
            let name = last_part(path);
            let has_namesake = paths.iter().any(|&it| it != path && last_part(it) == name);
            let flat = copies_at(name).filter(|_| !has_namesake && !files.contains_key(name));
            if let Some(new) = copies_at(path).or(flat)
                && files.values().all(|taken| taken[0].path() != new[0].path())
            {
                needed.insert(path.into(), new);
            }
        }
        needed
    }

    /// A concern if the student has changed a file that the course gives, or has handed in copies that differ.
    fn concern_about(&self, file: &str, copies: &[FileCopy]) -> Option<Concern> {
        let counted = last(copies);
        let differs = |text: &str| {
            text != counted.text && tokens::fingerprint(text) != tokens::fingerprint(counted.text)
        };
        let path = shown(counted.path());
        // Someone who works in the original crate is never told that given files must stay as they are.
        if let Some(in_crate) = self.package.given_as(file) {
            let given = &self.package.files[&in_crate];
            let is_code = file.ends_with(".rs") && !self.package.is_test_code(&in_crate);
            return (is_code && differs(&text::decode(given)))
                .then_some(Concern::GivenFileChanged { path });
        }
        Some(Concern::DifferentCopies {
            others: shown(copies.iter().find(|it| differs(it.text))?.path()),
            file: shown(file),
            graded: path,
        })
    }

    /// A concern about the first `mod` line whose file was not found.
    fn missing_module(&self, tree: &Tree, main: &FileCopy, files: &Files) -> Option<Concern> {
        let mut lines = mod_lines(tree, self.package);
        lines.retain(|line| !line.places.iter().any(|it| tree.contains_key(it)));
        lines.iter().find_map(|line| {
            let parent = match line.parent.strip_prefix("src/")? {
                file if file == self.exercise.file => main,
                file => last(files.get(file)?),
            };
            Some(Concern::ModuleMissing {
                path: shown(parent.path()),
                module: text::excerpt(&line.name, 1).trim_end().into(),
            })
        })
    }

    /// A concern if the student's `Cargo.toml` has changes, as the course's is used in its place.
    fn own_manifest(&self) -> Option<Concern> {
        let path = format!("{}{}", crate_folder(self.path), manifest::FILE);
        let own = last(self.pile.get(&path).filter(|_| self.is_own)?);
        let changes = manifest::changes(own.text, &self.package.manifest.to_string());
        (!changes.is_empty()).then(|| Concern::OwnManifest {
            path: shown(own.path()),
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

fn last<'a>(copies: &'a [FileCopy]) -> &'a FileCopy<'a> {
    &copies[copies.len() - 1]
}

/// `folder` without a final `src/`.
pub fn crate_folder(folder: &str) -> &str {
    let parent = folder.strip_suffix("src/");
    parent.filter(|it| it.ends_with('/')).unwrap_or(folder)
}
