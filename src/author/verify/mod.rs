//! Checking the course itself: that its tests pass what is right and fail what is wrong.

mod layout;
mod lessons;
mod merging;
mod mistakes;
mod solutions;
mod verifier;

use std::sync::Arc;

use anyhow::Result;

use crate::runner::compile::Tools;
pub use verifier::Options;
use verifier::{Problems, Verifier};

type Check = fn(&Verifier) -> Result<Problems>;

/// The steps with their titles. Causes come before their effects, so the first problem is the one to fix.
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
        "Any second solution earns every point",
        solutions::second_solution,
    ),
    ("The stubs earn nothing", solutions::stubs_earn_nothing),
    (
        "Each exercise fails when it alone is unwritten",
        solutions::each_stub_alone,
    ),
    (
        "Each warm-up passes when it is solved, and not before",
        solutions::warm_ups,
    ),
    (
        "Each package's reference passes, and its stub does not",
        solutions::packages,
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
    let verifier = Verifier::new(&tools, options)?;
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
