//! The units that an exercise's tests come in. Each compiles, or fails to, as a whole.

use anyhow::Result;

use super::compile::Plan;
use super::{ExerciseVerdict, RuleVerdict, Scope};
use crate::course::{
    Comparison, CourseFiles, Driver, DriverFunction, Exercise, Rule, TestFile, Work,
};

#[derive(Clone)]
pub struct TestUnit<'a> {
    pub exercise: &'a Exercise,
    pub source: TestSource<'a>,
    /// Its rules, with no cases yet.
    pub rules: Vec<RuleVerdict>,
    /// Where the first of them is in the exercise's verdict.
    pub first_rule: usize,
}

#[derive(Clone)]
pub enum TestSource<'a> {
    File(TestFile),
    Comparison(&'a Comparison, Driver),
}

/// The visible tests, and if `scope` asks for them the hidden tests and the comparison.
pub fn units_of<'a>(
    course_files: &CourseFiles,
    exercise: &'a Exercise,
    scope: Scope,
) -> Result<Vec<TestUnit<'a>>> {
    let with_hidden = matches!(scope, Scope::All { .. });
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
        name: name.into(),
        sentence: sentence.into(),
        hidden,
        cases: Vec::new(),
    };
    for file in course_files.suite.test_files(&exercise.name, with_hidden) {
        let rules = course_files.suite.rules(&file)?.iter();
        let rules = rules
            .map(|Rule { name, sentence, .. }| blank(name, sentence, file.hidden))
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
        name: exercise.name.clone(),
        compile_failure: None,
        rules: units.iter().flat_map(|unit| unit.rules.clone()).collect(),
    }
}

pub fn plan<'a>(work: &'a Work, units: &[TestUnit]) -> Plan<'a> {
    let (mut tests, mut drivers) = (Vec::new(), Vec::new());
    for unit in units {
        match &unit.source {
            TestSource::File(file) => tests.push(file.clone()),
            TestSource::Comparison(_, driver) if drivers.contains(driver) => {}
            TestSource::Comparison(_, driver) => drivers.push(driver.clone()),
        }
    }
    Plan {
        work,
        tests,
        drivers,
    }
}

impl TestUnit<'_> {
    pub fn path(&self) -> String {
        match &self.source {
            TestSource::File(file) => file.path(),
            TestSource::Comparison(_, driver) => driver.path(DriverFunction::Answer),
        }
    }
}
