//! A course's code, tests and drivers, read from disk once.

use std::cell::LazyCell;
use std::collections::BTreeMap;

use anyhow::{Context, Result};

use super::editions::{Editions, StartingStubs};
use super::layout::{DRIVERS, in_folder, read_folder, read_tree};
use super::package::{self, Package};
use super::{Course, EXERCISES, Exercise, SOLUTIONS, Suite, Tree, Work};
use super::{exercise_of, has_reference, original_crate, pruning, rename_crate, warm_ups};
use crate::source::stubs::{self, Stub};
use crate::source::tokens;
use crate::{files, parallel};

/// A course with the text of its files. It is either the author's whole course or a handout.
#[derive(Clone)]
pub struct CourseFiles {
    pub course: Course,
    /// The files in the shared library's `src` that belong to no exercise, as a student gets them.
    pub given: Tree,
    pub stubs: Work,
    /// The details of each stub that was derived from the reference, by its key in `stubs`. A stub that the author
    /// wrote is not here.
    #[cfg_attr(not(feature = "instructor"), allow(dead_code))]
    pub derived: BTreeMap<String, Stub>,
    /// The solution of every exercise. A handout has none.
    pub reference: Option<Work>,
    /// The handouts that have been written from this course.
    pub editions: Editions,
    pub suite: Suite,
    /// The exercises that are packages of their own, by name.
    pub packages: BTreeMap<String, Package>,
    /// The files in `tests/drivers`, by their paths in the course.
    pub drivers: Tree,
    /// The `Cargo.toml` of the reference or of the stubs, which says what the code may depend on.
    pub cargo_manifest: String,
}

impl CourseFiles {
    pub fn load(course: Course) -> Result<CourseFiles> {
        let folder = original_crate(&course.root);
        let mut given = read_tree(&folder.join("src"))?;
        let has_reference = has_reference(&course.root);
        let (mut stubs, mut reference) = (Work::new(), Work::new());
        let (mut packages, mut derived, mut sources) =
            (BTreeMap::new(), BTreeMap::new(), Vec::new());
        for exercise @ Exercise { name, file, .. } in &course.exercises {
            if exercise.is_package {
                let loaded = Package::load(&course, exercise, !has_reference)?;
                packages.insert(name.clone(), loaded.package);
                stubs.extend(loaded.stub);
                derived.extend(loaded.derived);
                reference.extend(loaded.reference);
                continue;
            }
            let source = given.remove(file).with_context(|| {
                let path = folder.join("src").join(file);
                format!("{} is missing. Check its letter case.", path.display())
            })?;
            match has_reference {
                true => sources.push((exercise, source)),
                false => drop(stubs.insert(name.clone(), source)),
            }
        }
        // The stubs are derived in parallel, as every `check` waits for them.
        let derive = |(): &mut (), (exercise, source): &(&Exercise, String)| {
            let path = format!("{SOLUTIONS}/src/{}", exercise.file);
            stubs::ensure_readable(&path, source)?;
            anyhow::Ok(stubs::of_file(source, course.stub_defaults(exercise)))
        };
        let in_library = parallel::map(&sources, parallel::all_cores(), derive);
        for ((Exercise { name, .. }, source), stub) in sources.into_iter().zip(in_library) {
            let stub = stub?;
            stubs.insert(name.clone(), rename_crate(&stub.text));
            derived.insert(name.clone(), stub);
            reference.insert(name.clone(), source);
        }
        for source in given.values_mut() {
            *source = rename_crate(source);
        }
        Ok(CourseFiles {
            editions: Editions::load(&course.root)?,
            suite: Suite::load(&course)?,
            drivers: read_folder(&course.root, DRIVERS)?,
            cargo_manifest: files::read_text(&folder.join("Cargo.toml"))?,
            course,
            packages,
            given,
            stubs,
            derived,
            reference: has_reference.then_some(reference),
        })
    }

    /// The reference. In a handout, the error says that `purpose`, such as a command, needs one.
    pub fn need_reference(&self, purpose: &str) -> Result<&Work> {
        self.reference.as_ref().with_context(|| {
            let root = self.course.root.display();
            format!("{purpose} needs the reference, but {root} is a students' copy of the course, with no `{SOLUTIONS}` folder.")
        })
    }

    /// The path in `src` and the text of each file of the reference of `exercise`.
    #[cfg(feature = "instructor")]
    pub fn reference_of<'a>(
        &'a self,
        exercise: &'a Exercise,
    ) -> impl Iterator<Item = (&'a str, &'a str)> {
        self.reference.iter().flat_map(|all| exercise.files_in(all))
    }

    /// The student's files as they are on disk now. A missing one is left out.
    pub fn read_work(&self) -> Result<Work> {
        let mut work = Work::new();
        for exercise in &self.course.exercises {
            for file in exercise.files_on_disk(&self.course.root)? {
                let path = self.course.root.join(exercise.path_of(&file));
                let bytes = files::if_present(files::read_bytes(&path, files::MAX_TEXT_BYTES));
                let bytes = match bytes {
                    _ if self.gives(exercise, &file) => None,
                    // Data that cannot be read, as when it is too large, is left out. So is data that is not text.
                    Err(_) if !file.ends_with(".rs") => None,
                    bytes => bytes?,
                };
                let source = bytes.and_then(|it| package::as_text(&file, &it));
                work.extend(source.map(|source| (exercise.key_of(&file), source)));
            }
        }
        Ok(work)
    }

    /// Whether the course supplies this file in the `src` of `exercise`, so that a student's version of it is
    /// ignored.
    pub fn gives(&self, exercise: &Exercise, file: &str) -> bool {
        (self.packages.get(&exercise.name)).is_some_and(|it| it.gives(file))
    }

    /// The text of an exercise's main file in `work`, or else its stub.
    pub fn source<'a>(&'a self, work: &'a Work, name: &str) -> &'a str {
        work.get(name).unwrap_or(&self.stubs[name])
    }

    /// `work` without the packages and without the warm-ups that stand alone.
    pub fn library_part(&self, work: &Work) -> Work {
        let mut work = work.clone();
        for warm_up in self.course.standalone_warm_ups() {
            work.remove(&warm_up.name);
        }
        work.retain(|key, _| !self.packages.contains_key(exercise_of(key)));
        work
    }

    /// The stubs in the shared library. All of them compile, which the stub of a standalone warm-up need not.
    pub fn library_stubs(&self) -> Work {
        self.library_part(&self.stubs)
    }

    /// Whether each file of `exercise` in `work` is still its stub, or a stub from an earlier handout.
    pub fn is_untouched(&self, work: &Work, exercise: &Exercise) -> bool {
        exercise.files_in(work).all(|(file, source)| {
            let key = exercise.key_of(file);
            let stub = self.stubs.get(&key).map_or("", String::as_str);
            // A package's stub may pass a rule. Adding a comment or running a formatter must not earn those points.
            source == stub
                || (exercise.is_package && tokens::is_same_code(source, stub))
                || self.is_an_earlier_stub(&key, || tokens::fingerprint(source), None)
        })
    }

    /// Whether code with this `hash` was once the stub of the file `key`, in `origin` or in any handout of the
    /// course.
    ///
    /// The present stub does not count. Neither does the present reference, as a student may have written that code
    /// anew.
    pub fn is_an_earlier_stub(
        &self,
        key: &str,
        hash: impl FnOnce() -> String,
        origin: Option<&StartingStubs>,
    ) -> bool {
        let hash = LazyCell::new(hash);
        let has_hash = |source: &String| tokens::fingerprint(source) == *hash;
        let is_now = |work: &Work| work.get(key).is_some_and(has_hash);
        let in_origin = origin.and_then(|it| it.stub_of(key));
        let mut earlier = self.editions.stubs_of(key).chain(in_origin);
        earlier.any(|it| *it == *hash)
            && !is_now(&self.stubs)
            && !self.reference.as_ref().is_some_and(is_now)
    }

    /// The whole shared library, by paths relative to the course. Each exercise is as in `work`, or else is its stub.
    pub fn crate_with(&self, work: &Work) -> Tree {
        let mut tree = in_folder(&format!("{EXERCISES}/src"), self.given.clone());
        for exercise in self.course.modules() {
            let source = self.source(work, &exercise.name);
            tree.insert(exercise.work_path(), source.into());
        }
        tree
    }

    /// Like [`Self::crate_with`], but an exercise that is not in `work` is left out unless other code names it.
    pub fn crate_with_only(&self, work: &Work) -> Tree {
        let mut tree = self.crate_with(work);
        let warm_up_files = warm_ups::split_off(&self.course, &mut tree);
        let (mut wanted, mut others): (Vec<_>, Vec<_>) =
            (self.course.modules()).partition(|it| work.contains_key(&it.name));
        others.retain(|it| !it.stands_alone());
        pruning::prune(&mut tree, others);
        wanted.retain(|it| it.stands_alone());
        if !wanted.is_empty() && wanted.len() == work.len() {
            tree.clear();
        }
        warm_ups::declare(&mut tree, warm_up_files, &wanted);
        tree
    }
}
