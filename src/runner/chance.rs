//! Running a rule again, to see whether its verdict depends on chance.
//!
//! The system's random numbers are fixed by a seed, but the timing of threads is not. And a verdict
//! that holds for one order of a `HashMap` only is not one that `cargo test` would always give.

use std::time::Instant;

use anyhow::Result;

use super::compile::Program;
use super::{CaseVerdict, RuleVerdict, Scope};

/// A test that fails half the time passes this many runs once in a thousand times.
const MOST_RUNS: u64 = 10;
/// A slow rule is not run again and again, once it has taken this long.
const ENOUGH_SECONDS: f64 = 2.0;

/// Words of the code that may behave differently from run to run.
const SOURCES: [&str; 6] = [
    "HashMap",
    "HashSet",
    "spawn",
    "thread_rng",
    "rng()",
    "random",
];

/// How a run looks for chance.
#[derive(Clone, Copy)]
pub struct Doubt {
    pub scope: Scope,
    /// Whether the code has a source of chance.
    pub is_likely: bool,
    /// Whether a time-out is tried again, which takes long.
    pub may_be_a_deadlock: bool,
}

pub fn is_in<'a>(mut sources: impl Iterator<Item = &'a String>) -> bool {
    sources.any(|source| SOURCES.iter().any(|word| source.contains(word)))
}

/// Gives `rule` the cases that `run` returns, and runs it with other seeds if there is `doubt`.
pub fn judge(
    rule: &mut RuleVerdict,
    program: &mut Program,
    doubt: Doubt,
    run: impl Fn(&Program) -> Result<Vec<CaseVerdict>>,
) -> Result<()> {
    let (start, seed) = (Instant::now(), program.seed);
    rule.cases = run(program)?;
    rule.seconds = start.elapsed().as_secs_f64() / rule.cases.len().max(1) as f64;
    let is_quick = doubt.may_be_a_deadlock || !rule.cases.iter().any(CaseVerdict::has_timed_out);
    let runs = match doubt.scope {
        Scope::Repeated if is_quick => MOST_RUNS,
        Scope::All { explain: true } if rule.is_wrong() && is_quick => match doubt.is_likely {
            true => MOST_RUNS,
            false => 2,
        },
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
