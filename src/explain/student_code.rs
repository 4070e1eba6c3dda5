//! The student's files that an exercise needs, and the functions in them.

use std::collections::BTreeSet;
use std::ops::Index;

use super::notation;
use crate::course::{CourseFiles, Exercise, Location, Tree};
use crate::runner::links::Links;
use crate::runner::{Excerpt, Failure};
use crate::source::call_graph::CallGraph;
use crate::source::functions::{Function, Purpose};
use crate::source::outline::{Item, Outline};

/// A `usize` that stands for a function, here and in the other files of `explain`, is its index in `graph.functions`.
/// `code[function]` gives its details.
pub struct StudentCode<'a> {
    pub course_files: &'a CourseFiles,
    pub exercise: &'a Exercise,
    /// The Rust files of the exercise and of those that it needs, by their paths in the course.
    pub files: Tree,
    pub graph: CallGraph,
    /// The paths of the exercise's own files.
    own: BTreeSet<String>,
    /// The names of the stub's functions that a test can call.
    interface: BTreeSet<String>,
}

impl Index<usize> for StudentCode<'_> {
    type Output = Function;

    fn index(&self, function: usize) -> &Function {
        &self.graph.functions[function]
    }
}

impl<'a> StudentCode<'a> {
    pub fn new(exercise: &'a Exercise, course_files: &'a CourseFiles, links: &Links) -> Self {
        let needed = links.needed(&[exercise]);
        let exercises = course_files.course.exercises.iter();
        let mut files = Tree::from_iter(exercises.flat_map(|it| it.tree_in(&needed)));
        files.retain(|path, _| path.ends_with(".rs"));
        let given = match course_files.packages.get(&exercise.name) {
            Some(package) => package.text_with(exercise, &Tree::new()),
            None => course_files.given.clone(),
        };
        let sources = files.iter().map(|(path, source)| (&**path, &**source));
        let stubs = exercise.files_in(&course_files.stubs);
        StudentCode {
            graph: CallGraph::of(sources, given.into_values().collect()),
            own: exercise.tree_in(&needed).into_keys().collect(),
            interface: stubs.flat_map(|(_, stub)| public_functions(stub)).collect(),
            course_files,
            exercise,
            files,
        }
    }

    pub fn is_own(&self, path: &str) -> bool {
        self.own.contains(path)
    }

    /// The functions of the exercise's own files with this name.
    pub fn own_named(&self, name: &str) -> impl Iterator<Item = usize> {
        let named = self.graph.named(name).iter().copied();
        named.filter(|&it| self.is_own(&self[it].path))
    }

    /// Whether `function` is in the exercise's own files, but is not one that the stub offers to the tests.
    pub fn is_helper(&self, function: usize) -> bool {
        self.is_own(&self[function].path) && !self.interface.contains(&self[function].name)
    }

    /// The first line of `function`.
    pub fn head_of(&self, function: usize) -> Location {
        Location {
            path: self[function].path.clone(),
            line: *self[function].lines.start(),
        }
    }

    /// All that `function` is known to call, directly or not, the nearest first.
    pub fn below(&self, function: usize) -> impl Iterator<Item = usize> {
        self.graph.reaches(function).into_iter().skip(1)
    }

    /// The line at `place`, if that is in one of the student's files.
    pub fn line_at(&self, place: &Location) -> Option<&str> {
        let source = self.files.get(&place.path)?;
        source.lines().nth(place.line.checked_sub(1)?)
    }

    /// For an excerpt of tests that stand in the student's own file: changes the stub's line numbers to those of the
    /// student's copy. If the lines are no longer there, the path gets a note that says so.
    pub fn renumbered(&self, mut excerpt: Excerpt) -> Excerpt {
        let source = self.files.get(&excerpt.path);
        let Some((source, &(first, _))) = source.zip(excerpt.lines.first()) else {
            return excerpt;
        };
        let own = Vec::from_iter(source.lines());
        let is_at = |start: &usize| {
            excerpt.lines.iter().all(|(number, line)| {
                let own_line = own.get(start + number - first);
                own_line.is_some_and(|it| it.starts_with(line.trim_end_matches('…')))
            })
        };
        match (0..own.len()).find(is_at) {
            Some(start) => {
                let numbers = excerpt.lines.iter_mut().map(|(number, _)| number);
                for number in numbers.chain(&mut excerpt.failed) {
                    *number = *number + start + 1 - first;
                }
            }
            None => excerpt.path += " (as handed out)",
        }
        excerpt
    }

    /// The function that contains the exact line of `failure`, if that line is known and in the exercise's own files.
    pub fn function_at_fault(&self, failure: &Failure) -> Option<usize> {
        let place = failure.place.as_ref().filter(|it| self.is_own(&it.path))?;
        let function = self.graph.function_at(&place.path, place.line);
        function.filter(|_| !failure.trace.line.is_empty())
    }

    /// Whether `function` can be reached from a trait's method. A test can run such a method without naming it, as
    /// `==` runs `eq`.
    pub fn may_run_unnamed(&self, function: usize) -> bool {
        let all = self.graph.functions.iter();
        let of_traits = all.filter(|it| !it.owner.trait_name.is_empty());
        let names = Vec::from_iter(of_traits.map(|it| it.name.as_str()));
        self.graph.may_reach(&names).contains(&function)
    }

    /// The name to show for `function`. It is `Type::name` if the exercise has several functions of that name.
    pub fn name_of(&self, function: usize) -> String {
        let Function { name, owner, .. } = &self[function];
        match self.own_named(name).count() > 1 && !owner.type_name.is_empty() {
            true => format!("{}::{name}", owner.type_name),
            false => name.clone(),
        }
    }

    /// The names of the student's functions whose mistakes would show in `failure`: the function at fault if that is
    /// known, or else all that the tested function calls.
    ///
    /// In the second case there are none for a function that makes or changes a value. The tests of its callees may
    /// use it to set up, so either could be the cause of the other's failure.
    pub fn relied_on(&self, failure: &Failure, sentence: &str) -> BTreeSet<String> {
        let name = |function: usize| self[function].name.clone();
        if let Some(function) = self.function_at_fault(failure) {
            return BTreeSet::from([name(function)]);
        }
        let called = notation::tested_function(failure, sentence).into_iter();
        let called = called.flat_map(|it| self.own_named(it));
        let readers =
            called.filter(|&it| !matches!(self[it].purpose, Purpose::Makes | Purpose::Changes));
        let reached = readers.flat_map(|it| self.below(it));
        let own = reached.filter(|&it| self.is_own(&self[it].path));
        own.map(name).collect()
    }
}

/// The names of the functions in `stub` that are public or belong to a trait.
fn public_functions(stub: &str) -> Vec<String> {
    let outline = Outline::of(stub);
    let has_a_trait = |parent: &Item| !outline.owner_in(parent).trait_name.is_empty();
    let is_public = |it: &&Item| it.is_public || outline.around(it).any(has_a_trait);
    let public = outline.functions().filter(is_public);
    public.map(|it| it.name.clone()).collect()
}
