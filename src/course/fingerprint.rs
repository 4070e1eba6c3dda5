//! Hashes of what a verdict depends on, so that nothing is run again while they stay the same.

use super::package::Package;
use super::{CourseFiles, Exercise, Tree};
use crate::text;

impl CourseFiles {
    /// A hash of everything in the course that can change a verdict. Points and hints are not in it.
    pub fn fingerprint(&self) -> String {
        let exercises = || self.course.exercises.iter();
        let shape: Vec<_> = exercises()
            .map(|it| (&it.file, &it.builds_on, &it.compare, &it.tests))
            .collect();
        let mut settings = format!("{shape:?} {:?}", self.course.limits);
        // A setting is hashed only where it is set, so that a course which does not use it keeps its hash and its
        // results.
        for it in exercises().filter(|it| !it.rules.is_empty() || !it.allow.is_empty()) {
            settings += &format!("{} {:?} {:?}", it.name, it.rules, it.allow);
        }
        settings.extend(self.packages.values().map(Package::fingerprint));
        for Exercise {
            name, test_seconds, ..
        } in exercises()
        {
            settings.extend(test_seconds.map(|seconds| format!("{name} {seconds}")));
        }
        for (path, bytes) in &self.suite.data {
            settings += &text::fingerprint([path.as_bytes(), bytes]);
        }
        let comparisons = exercises().flat_map(|exercise| &exercise.compare);
        let drivers: Tree = comparisons
            .flat_map(|it| self.driver_files(&it.game))
            .collect();
        let code = [&self.given, &self.stubs, &self.suite.files, &drivers].into_iter();
        let code = code
            .chain(&self.reference)
            .flatten()
            .chain(&self.suite.bugs);
        let code = code.flat_map(|(name, source)| [name, source]);
        text::fingerprint(code.chain([&settings, &self.cargo_manifest]))
    }

    /// Like [`Self::fingerprint`], for the verdicts of one exercise.
    #[cfg(feature = "instructor")]
    pub fn fingerprint_of(&self, exercise: &Exercise) -> String {
        let Exercise {
            name,
            compare,
            rules,
            test_seconds,
            tests,
            ..
        } = exercise;
        let limits = self.course.limits;
        let mut parts = vec![format!(
            "{name} {compare:?} {rules:?} {test_seconds:?} {limits:?} {tests:?} {:?}",
            exercise.rights()
        )];
        let mut trees = Vec::new();
        let code = self.reference.iter().chain([&self.stubs]);
        if let Some(package) = self.packages.get(name) {
            parts.extend([exercise.file.clone(), package.fingerprint()]);
            trees.extend(code.map(|work| exercise.part_of(work)));
        } else {
            let in_library = self.course.modules().filter(|it| !it.stands_alone());
            parts.extend(in_library.map(|it| format!("{} {:?}", it.file, it.builds_on)));
            parts.push(self.cargo_manifest.clone());
            let data = self.suite.data.iter();
            parts.extend(data.map(|(path, bytes)| text::fingerprint([path.as_bytes(), bytes])));
            trees.extend(code.map(|work| self.library_part(work)));
            trees.extend([self.given.clone(), self.suite.files_of(name)]);
            trees.extend(compare.iter().map(|it| self.driver_files(&it.game)));
        }
        parts.extend(trees.iter().map(text::fingerprint_of_files));
        text::fingerprint(parts)
    }
}
