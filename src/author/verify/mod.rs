//! Checking the course itself: that its tests pass what is right and fail what is wrong.

mod layout;
mod lessons;
mod merging;
mod mistakes;
mod packages;
mod solutions;
mod warm_ups;

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use anyhow::Result;

use crate::course::{Exercise, Work};
use crate::parallel;
use crate::runner::compile::{Builder, Owner, Tools};
use crate::runner::{Code, ExerciseVerdict, Scenario, Scope};

/// What a step of `verify` found wrong. Each message says how to fix it.
type Problems = Vec<String>;

struct Verifier {
    tools: Arc<Tools>,
    reference: Work,
    options: Options,
    /// What the step under way has found that is worth knowing, but no problem.
    notes: Mutex<Vec<String>>,
}

pub struct Options {
    /// Whether to write the diagnoses file, instead of comparing with it.
    pub records_diagnoses: bool,
    /// With this, only the known mistakes are checked: those of these exercises, or with none all.
    pub only_mistakes: Option<Vec<String>>,
}

const ALL_TESTS: Scope = Scope::All { explain: false };

type Check = fn(&Verifier) -> Result<Problems>;

/// Causes come before their effects, so the first problem is the one to fix.
const STEPS: &[(&str, Check)] = &[
    (
        "Every test belongs to an exercise, and every snapshot to a test",
        layout::tests,
    ),
    ("The stubs are fresh", layout::stubs),
    (
        "The library's stubs are free of warnings",
        solutions::stubs_are_clean,
    ),
    (
        "The reference earns every point, and no test needs a later exercise",
        solutions::reference,
    ),
    (
        "The second solution earns every point",
        solutions::second_solution,
    ),
    ("The stubs earn nothing", solutions::stubs_earn_nothing),
    (
        "Each exercise fails when it alone is unwritten",
        solutions::each_stub_alone,
    ),
    (
        "Each warm-up passes when it is solved, and not before",
        warm_ups::check,
    ),
    (
        "Each package's reference passes, and its stub does not",
        packages::check,
    ),
    ("The lessons' examples compile and run", lessons::check),
    MISTAKES,
];

const MISTAKES: (&str, Check) = (
    "The visible tests catch every known mistake, and each gets its own diagnosis",
    mistakes::check,
);

/// Runs every step, and gives `report` the title, the problems and the notes of each as it ends.
pub fn run(
    tools: Arc<Tools>,
    options: Options,
    mut report: impl FnMut(&str, Problems, Vec<String>) -> Result<()>,
) -> Result<()> {
    let verifier = Verifier {
        reference: tools.course_files.need_reference("`verify`")?.clone(),
        tools,
        options,
        notes: Mutex::default(),
    };
    let steps = match verifier.options.only_mistakes {
        Some(_) => &[MISTAKES],
        None => STEPS,
    };
    let mut has_problems = false;
    for &(title, check) in steps {
        let problems = match check(&verifier) {
            // An earlier problem, such as a broken reference, can keep a step from running.
            Err(error) if has_problems => vec![format!("Not checked: {error:#}")],
            problems => problems?,
        };
        has_problems |= !problems.is_empty();
        report(title, problems, std::mem::take(&mut verifier.notes()))?;
    }
    Ok(())
}

impl Verifier {
    fn notes(&self) -> MutexGuard<'_, Vec<String>> {
        self.notes.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn builder(&self) -> Result<Builder> {
        Builder::new(&self.tools, Owner::Course)
    }

    fn scenario<'a>(&self, exercises: &[&'a Exercise], code: Code, scope: Scope) -> Scenario<'a> {
        Scenario::new(&self.tools.course_files, exercises, code, scope)
    }

    /// The verdicts of all `scenarios` in their order. They are run on all cores.
    fn run<'a>(
        &self,
        scenarios: impl IntoIterator<Item = Scenario<'a>>,
    ) -> Result<Vec<ExerciseVerdict>> {
        let run = |builder: &mut Option<Builder>, scenario: &Scenario| match builder {
            Some(builder) => scenario.run(builder),
            None => scenario.run(builder.insert(self.builder()?)),
        };
        let verdicts = parallel::map(&Vec::from_iter(scenarios), parallel::all_cores(), run);
        Ok(verdicts.into_iter().collect::<Result<Vec<_>>>()?.concat())
    }

    /// The exercises but for the packages and the warm-ups that stand alone, which have steps of their own.
    fn library(&self) -> Vec<&Exercise> {
        let modules = self.tools.course_files.course.modules();
        modules.filter(|it| !it.stands_alone()).collect()
    }
}
