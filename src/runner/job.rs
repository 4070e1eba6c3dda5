//! Building and running the tests of some exercises.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result};

use super::test_unit::{Part, blank_verdict, parts_of, plan};
use super::{ExerciseVerdict, RuleVerdict, blame};
use crate::course::{CourseFiles, Exercise, Game, Location, Rule, Work};
use crate::runner::compare::{self, Oracle};
use crate::runner::compile::{
    Builder, Built, CompileFailure, Culprit, Plan, Program, Refusal, Stage,
};
use crate::runner::execute::{self, CaseVerdict, Cause, Outcome};
use crate::runner::links::{self, Links};

/// After an exercise's first time-out, its other rules get this part of the time. That is still many
/// times what a test needs, and it bounds the time for code that loops everywhere.
const SHARE_AFTER_TIME_OUT: u32 = 8;

/// Which tests to run, and how far.
#[derive(Clone, Copy)]
pub enum Scope<'a> {
    /// The visible tests, for someone who is waiting: an exercise stops at its first time-out.
    Quick,
    Visible,
    /// The hidden tests too. With `explain`, a game that differs from the reference's is shrunk.
    All {
        oracle: &'a Oracle,
        explain: bool,
    },
}

pub struct Runner {
    pub builder: Builder,
}

/// One call of [`Runner::run`].
struct Job<'a> {
    course_files: &'a CourseFiles,
    work: &'a Work,
    links: &'a Links,
    scope: Scope<'a>,
    verdicts: BTreeMap<&'a str, ExerciseVerdict>,
}

impl Runner {
    pub fn new(builder: Builder) -> Runner {
        Runner { builder }
    }

    /// A verdict for each of `exercises`, in their order. An `Err` is never the fault of `work`.
    ///
    /// All are built together. What the compiler refuses is set aside and the rest is built again, so
    /// a broken file blocks only the exercises that need it.
    pub fn run(
        &mut self,
        work: &Work,
        links: &Links,
        exercises: &[&Exercise],
        scope: Scope,
    ) -> Result<Vec<ExerciseVerdict>> {
        let course_files = Arc::clone(&self.builder.course_files);
        let mut job = Job {
            course_files: &course_files,
            work,
            links,
            scope,
            verdicts: BTreeMap::new(),
        };
        let mut parts = Vec::new();
        for exercise in exercises {
            let own = parts_of(&course_files, exercise, scope);
            job.verdicts.insert(
                &exercise.name,
                blank_verdict(&course_files, exercise, &own)?,
            );
            parts.extend(own);
        }
        // Code that the compiler refused by itself is refused in any company, so it is not tried again.
        let mut refused: Vec<(Work, CompileFailure)> = Vec::new();
        let mut batches = VecDeque::from([parts]);
        while let Some(batch) = batches.pop_front() {
            let Some(first) = batch.first() else { continue };
            let is_one_exercise = batch
                .iter()
                .all(|part| part.exercise().name == first.exercise().name);
            let needed = job.needed(&batch);
            let known = refused
                .iter()
                .find(|(code, _)| code.keys().all(|name| needed.contains_key(name)));
            if let Some((_, failure)) = known {
                job.block(first, failure.clone());
                continue;
            }
            match self.builder.build(&plan(&needed, &batch))? {
                Built::Program(program) => job.run_parts(&batch, &program)?,
                Built::Refused(refusal) => match job.set_aside(&batch, &refusal) {
                    rest if rest.len() < batch.len() => batches.push_front(rest),
                    _ if is_one_exercise => {
                        let failure = blame::elsewhere(&refusal);
                        job.block(first, failure.clone());
                        if refusal.stage == Stage::Code {
                            refused.push((needed, failure));
                        }
                    }
                    _ => {
                        let alone = batch.chunk_by(|a, b| a.exercise().name == b.exercise().name);
                        batches.extend(alone.map(<[Part]>::to_vec));
                    }
                },
            }
        }
        let verdicts = exercises
            .iter()
            .map(|exercise| job.verdicts.remove(exercise.name.as_str()));
        verdicts
            .collect::<Option<_>>()
            .context("an exercise was named twice")
    }

    /// The verdict of an exercise that is still its stub, with nothing built: no rule is written yet.
    #[cfg(feature = "instructor")]
    pub fn unwritten(&self, exercise: &Exercise, scope: Scope) -> Result<ExerciseVerdict> {
        let course_files = &self.builder.course_files;
        let mut verdict = blank_verdict(
            course_files,
            exercise,
            &parts_of(course_files, exercise, scope),
        )?;
        let stub = &course_files.stubs[&exercise.name];
        let line = stub
            .find("todo!(")
            .map_or(1, |offset| crate::text::line_at(stub, offset));
        let failure = execute::Failure {
            cause: Cause::NotWritten {
                task: String::new(),
            },
            place: Some(Location {
                path: exercise.work_path(),
                line,
            }),
            output: String::new(),
        };
        for rule in &mut verdict.rules {
            rule.cases.push(CaseVerdict {
                name: String::new(),
                outcome: Outcome::Failed(failure.clone()),
            });
        }
        Ok(verdict)
    }

    /// Builds what [`compare::Driver`] needs to play `games` on `work`, or says why it cannot.
    pub fn build_drivers(
        &mut self,
        work: &Work,
        games: &[Game],
    ) -> Result<Result<Program, CompileFailure>> {
        let course_files = Arc::clone(&self.builder.course_files);
        let exercises = games
            .iter()
            .map(|&game| compare::exercise_of(&course_files.course, game));
        let needed = Links::find(&course_files, work).needed(
            &course_files,
            work,
            &exercises.collect::<Result<Vec<_>>>()?,
        );
        let services = games
            .iter()
            .map(|&game| compare::driver_module(game))
            .collect();
        Ok(
            match self.builder.build(&Plan {
                work: &needed,
                tests: Vec::new(),
                services,
            })? {
                Built::Program(program) => Ok(program),
                Built::Refused(refusal) => {
                    Err(blame::in_work(&course_files.course, &needed, &refusal)
                        .unwrap_or_else(|| blame::elsewhere(&refusal)))
                }
            },
        )
    }
}

impl<'a> Job<'a> {
    fn needed(&self, parts: &[Part]) -> Work {
        let exercises: Vec<_> = parts.iter().map(Part::exercise).collect();
        self.links.needed(self.course_files, self.work, &exercises)
    }

    /// Blocks the parts that the errors are about, and gives the others.
    fn set_aside(&mut self, batch: &[Part<'a>], refusal: &Refusal) -> Vec<Part<'a>> {
        let mut rest = Vec::new();
        for part in batch {
            let needed = self.needed(std::slice::from_ref(part));
            let in_tests = || blame::in_file(&part.path(), Culprit::ChangedInterface, refusal);
            match blame::in_work(&self.course_files.course, &needed, refusal).or_else(in_tests) {
                Some(failure) => self.block(part, failure),
                None => rest.push(part.clone()),
            }
        }
        rest
    }

    fn block(&mut self, part: &Part, mut failure: CompileFailure) {
        let exercise = part.exercise();
        failure.place.get_or_insert_with(|| Location {
            path: exercise.work_path(),
            line: 1,
        });
        if let Some(verdict) = self.verdicts.get_mut(exercise.name.as_str()) {
            verdict.compile_failure.get_or_insert(failure);
        }
    }

    fn run_parts(&mut self, parts: &[Part], program: &Program) -> Result<()> {
        let all_tests = execute::list_tests(program)?;
        for part in parts {
            let exercise = part.exercise();
            let source = self.course_files.source(self.work, &exercise.name);
            let Some(verdict) = self.verdicts.get_mut(exercise.name.as_str()) else {
                continue;
            };
            for rule in part.rules(self.course_files)? {
                let mut time = Duration::from_secs_f64(program.limits.test_seconds);
                if verdict.rules.iter().any(has_timed_out) {
                    time /= SHARE_AFTER_TIME_OUT;
                    if matches!(self.scope, Scope::Quick) {
                        break;
                    }
                }
                let mut cases = match (part, self.scope) {
                    (Part::Tests(_, file), _) => execute::run_rule(
                        program,
                        &all_tests,
                        &format!("{}::{}", file.module(), rule.name),
                        time,
                    )?,
                    (Part::Comparison(_, comparison), Scope::All { oracle, explain }) => {
                        let outcome = oracle.compare(*comparison, program, explain)?;
                        vec![CaseVerdict {
                            name: String::new(),
                            outcome,
                        }]
                    }
                    (Part::Comparison(..), _) => continue,
                };
                point_into(&mut cases, &rule, exercise, source);
                let is_this = |known: &&mut RuleVerdict| {
                    known.name == rule.name
                        && known.hidden == part.is_hidden()
                        && known.cases.is_empty()
                };
                if let Some(known) = verdict.rules.iter_mut().find(is_this) {
                    known.cases = cases;
                }
            }
        }
        Ok(())
    }
}

fn has_timed_out(rule: &RuleVerdict) -> bool {
    rule.cases.iter().any(|case| {
        matches!(&case.outcome, Outcome::Failed(failure) if matches!(failure.cause, Cause::TimedOut | Cause::Flood))
    })
}

/// Sends a failure that has no place of its own to the function that the rule is about.
fn point_into(cases: &mut [CaseVerdict], rule: &Rule, exercise: &Exercise, source: &str) {
    for case in cases {
        if let Outcome::Failed(failure) = &mut case.outcome {
            failure.place.get_or_insert_with(|| Location {
                path: exercise.work_path(),
                line: links::line_of_function_named_in(&rule.sentence, source).unwrap_or(1),
            });
        }
    }
}
