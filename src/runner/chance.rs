//! Running a rule again, to see whether its verdict depends on chance.
//!
//! The system's random numbers are fixed by a seed, but the timing of threads is not. And a verdict
//! that holds for one order of a `HashMap` only is not one that `cargo test` would always give.

use std::time::Instant;

use anyhow::Result;

use super::compile::Program;
use super::{CaseVerdict, RuleVerdict, Scope};

/// The most runs of one rule. A test that fails half the time passes them all only once in a thousand times.
const MOST_RUNS: u64 = 10;
/// A rule is not run again once its runs have taken this long in all.
const ENOUGH_SECONDS: f64 = 2.0;

/// Words which suggest that code may behave differently from run to run.
const SIGNS_OF_CHANCE: [&str; 6] = [
    "HashMap",
    "HashSet",
    "spawn",
    "thread_rng",
    "rng()",
    "random",
];

/// What decides how often a rule is run.
#[derive(Clone, Copy)]
pub struct Reruns {
    pub scope: Scope,
    /// Whether the code has any of the [`SIGNS_OF_CHANCE`].
    pub has_signs: bool,
    /// Whether a time-out may be a deadlock that comes by chance. Only then is a rule that has timed out run again, as
    /// that takes long.
    pub may_be_a_deadlock: bool,
}

/// Whether any of `sources` has one of the [`SIGNS_OF_CHANCE`].
pub fn has_signs<'a>(mut sources: impl Iterator<Item = &'a String>) -> bool {
    sources.any(|source| SIGNS_OF_CHANCE.iter().any(|word| source.contains(word)))
}

/// Gives `rule` the cases that `run` returns, and runs it again with other seeds as far as `reruns` asks. A rule that
/// both passes and fails is marked as unsteady, and keeps the cases of a run that failed.
pub fn judge(
    rule: &mut RuleVerdict,
    program: &mut Program,
    reruns: Reruns,
    mut run: impl FnMut(&Program) -> Result<Vec<CaseVerdict>>,
) -> Result<()> {
    let (start, seed) = (Instant::now(), program.seed);
    rule.cases = run(program)?;
    rule.seconds = start.elapsed().as_secs_f64() / rule.cases.len().max(1) as f64;
    let may_run_again =
        reruns.may_be_a_deadlock || !rule.cases.iter().any(CaseVerdict::has_timed_out);
    let runs = match reruns.scope {
        Scope::Repeated if may_run_again => MOST_RUNS,
        Scope::All { explain: true } if rule.is_wrong() && may_run_again => {
            match reruns.has_signs {
                true => MOST_RUNS,
                false => 2,
            }
        }
        _ => 1,
    };
    for run_number in 1..runs {
        program.seed = seed + run_number;
        let again = RuleVerdict::new("", "", run(program)?);
        rule.is_unsteady = again.passed() != rule.passed();
        if rule.is_unsteady && rule.passed() {
            rule.cases = again.cases;
        }
        if rule.is_unsteady || start.elapsed().as_secs_f64() > ENOUGH_SECONDS {
            break;
        }
    }
    program.seed = seed;
    Ok(())
}
