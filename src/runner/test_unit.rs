//! The units that an exercise's tests come in. Each compiles, or fails to, as a whole.

use anyhow::Result;

use super::{ExerciseVerdict, RuleVerdict, Scope};
use crate::course::{
    Comparison, CourseFiles, Driver, DriverFunction, Exercise, Location, TestFile,
};

#[derive(Clone)]
pub struct TestUnit<'a> {
    pub exercise: &'a Exercise,
    pub source: TestSource<'a>,
    /// The unit's rules, with no cases yet.
    pub rules: Vec<RuleVerdict>,
    /// The index of the unit's first rule in the exercise's verdict.
    pub first_rule: usize,
}

#[derive(Clone)]
pub enum TestSource<'a> {
    File(TestFile),
    Comparison(&'a Comparison, Driver),
}

/// The units of `exercise`: its visible tests, and also its hidden tests and its comparison if `scope` asks for them.
pub fn units_of<'a>(
    course_files: &CourseFiles,
    exercise: &'a Exercise,
    scope: Scope,
) -> Result<Vec<TestUnit<'a>>> {
    let with_hidden = scope.has_hidden();
    let mut units: Vec<TestUnit> = Vec::new();
    let mut add = |source, rules| {
        let first_rule = units.iter().map(|unit| unit.rules.len()).sum();
        units.push(TestUnit {
            exercise,
            source,
            rules,
            first_rule,
        });
    };
    let blank = |name: &str, sentence: &str, hidden| RuleVerdict {
        hidden,
        ..RuleVerdict::new(name, sentence, Vec::new())
    };
    for file in course_files.suite.test_files(&exercise.name, with_hidden) {
        let rules = course_files.suite.rules(&file)?.iter();
        let rules = rules
            .map(|rule| RuleVerdict {
                place: Some(Location {
                    path: file.path(),
                    line: rule.line,
                }),
                ..blank(&rule.name, &rule.sentence, file.hidden)
            })
            .collect();
        add(TestSource::File(file), rules);
    }
    if let Some(comparison) = exercise.compare.as_ref().filter(|_| with_hidden) {
        let (driver, _) = course_files.driver(&comparison.game)?;
        let source = TestSource::Comparison(comparison, driver.only(&[DriverFunction::Answer]));
        let sentence = "Whole games of random moves go by the rules.";
        add(
            source,
            vec![blank("plays_random_games_by_the_rules", sentence, true)],
        );
    }
    Ok(units)
}

/// A verdict with the rules of `units`, which have no cases yet.
pub fn blank_verdict(exercise: &Exercise, units: &[TestUnit]) -> ExerciseVerdict {
    ExerciseVerdict {
        rules: units.iter().flat_map(|unit| unit.rules.clone()).collect(),
        ..ExerciseVerdict::blank(&exercise.name)
    }
}

/// The verdict of an exercise that is still its stub: no rule is written yet. Nothing is built.
#[cfg(feature = "instructor")]
pub fn unwritten(
    tools: &std::sync::Arc<super::compile::Tools>,
    exercise: &Exercise,
) -> Result<ExerciseVerdict> {
    use super::package_rules::RuleList;
    use super::{CaseVerdict, Cause, Failure, Outcome};
    let course_files = &tools.course_files;
    let units = units_of(course_files, exercise, Scope::All { explain: true })?;
    let mut verdict = blank_verdict(exercise, &units);
    if exercise.own_crate().is_some() {
        verdict.rules = RuleList::of(tools, exercise)?
            .rules
            .iter()
            .map(|it| it.blank(exercise))
            .collect();
    }
    let mut stubs = exercise.files_in(&course_files.stubs);
    let first = stubs
        .find_map(|(file, stub)| Some((file, crate::text::line_at(stub, stub.find("todo!(")?))));
    let ((file, line), task) = (first.unwrap_or((&exercise.file, 1)), String::new());
    let place = Some(Location {
        path: exercise.path_of(file),
        line,
    });
    let outcome = Outcome::Failed(Failure::new(Cause::NotWritten { task }, place));
    for rule in &mut verdict.rules {
        rule.cases.push(CaseVerdict::only(outcome.clone()));
    }
    Ok(verdict)
}

/// The path of the rule's function in the crate of tests, such as `visible::dice::some_rule`.
pub fn path_of(file: &TestFile, rule: &RuleVerdict) -> String {
    format!("{}::{}", file.module(), rule.name)
}

/// The test files and the drivers that a program needs to run `units`.
pub fn sources(units: &[TestUnit]) -> (Vec<TestFile>, Vec<Driver>) {
    let (mut tests, mut drivers) = (Vec::new(), Vec::new());
    for unit in units {
        match &unit.source {
            TestSource::File(file) => tests.push(file.clone()),
            TestSource::Comparison(_, driver) if drivers.contains(driver) => {}
            TestSource::Comparison(_, driver) => drivers.push(driver.clone()),
        }
    }
    (tests, drivers)
}

impl TestUnit<'_> {
    /// The unit's source file, relative to the course.
    pub fn path(&self) -> String {
        match &self.source {
            TestSource::File(file) => file.path(),
            TestSource::Comparison(_, driver) => driver.path(DriverFunction::Answer),
        }
    }
}
