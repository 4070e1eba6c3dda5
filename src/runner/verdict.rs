//! What the runner finds out.
//!
//! These types are written to result files and by `check --json`. A field or a variant may be added,
//! but none may be renamed or removed.

use serde::{Deserialize, Serialize};

use crate::runner::compile::CompileFailure;
use crate::runner::execute::{CaseVerdict, Failure, Outcome};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ExerciseVerdict {
    pub name: String,
    /// If it is there, the rules that it kept from running have no cases.
    pub compile_failure: Option<CompileFailure>,
    /// In the order of the test files, visible ones first.
    pub rules: Vec<RuleVerdict>,
}

impl ExerciseVerdict {
    pub fn passed(&self) -> bool {
        self.rules.iter().all(RuleVerdict::passed)
    }

    pub fn rules_passed(&self) -> usize {
        self.rules.iter().filter(|rule| rule.passed()).count()
    }

    pub fn first_failure(&self) -> Option<(&RuleVerdict, &CaseVerdict, &Failure)> {
        self.rules.iter().find_map(|rule| {
            let (case, failure) = rule.first_failure()?;
            Some((rule, case, failure))
        })
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RuleVerdict {
    /// The test function's name.
    pub name: String,
    /// The rule in words, from the test's doc comment.
    pub sentence: String,
    pub hidden: bool,
    pub cases: Vec<CaseVerdict>,
}

impl RuleVerdict {
    pub fn passed(&self) -> bool {
        let mut outcomes = self.cases.iter().map(|case| &case.outcome);
        !self.cases.is_empty() && outcomes.all(|outcome| *outcome == Outcome::Passed)
    }

    pub fn first_failure(&self) -> Option<(&CaseVerdict, &Failure)> {
        self.cases.iter().find_map(|case| match &case.outcome {
            Outcome::Failed(failure) => Some((case, failure)),
            Outcome::Passed | Outcome::NotRun => None,
        })
    }
}
