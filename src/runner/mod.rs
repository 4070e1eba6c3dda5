//! The runner: source files in, a verdict for each test out. `check`, watch mode, `grade` and
//! `verify` all use it.

mod blame;
mod bug_hunt;
mod chance;
pub mod compare;
pub mod compile;
pub mod execute;
mod job;
pub mod links;
pub mod own_tests;
mod package_job;
pub mod package_rules;
pub mod replay;
#[cfg(feature = "instructor")]
mod scenario;
mod shared_run;
mod test_unit;
mod trace;
#[cfg(feature = "instructor")]
pub mod variants;
mod verdict;

pub use bug_hunt::RIGHT_CODE_RULE;
pub use job::run;
#[cfg(feature = "instructor")]
pub use scenario::{Scenario, TestedCode};
#[cfg(feature = "instructor")]
pub use test_unit::unwritten;
pub use trace::{Excerpt, Helper, Lead, Quoted, Trace};
pub use verdict::{
    Call, CaseVerdict, Cause, CompileFailure, CompilerWarning, Culprit, ExerciseVerdict, Failure,
    Outcome, RuleVerdict,
};

/// Which tests to run, and how far.
#[derive(Clone, Copy)]
pub enum Scope {
    /// The visible tests, for someone who is waiting: an exercise stops at its first time-out.
    Quick,
    /// The visible tests, without stopping at the first time-out.
    Visible,
    /// The hidden tests too. With `explain`, a game that differs from the reference's is shrunk, and a rule that fails
    /// is run again, to see whether that was chance.
    All { explain: bool },
    /// The hidden tests too, up to the first time-out.
    #[cfg_attr(not(feature = "instructor"), allow(dead_code))]
    AllUntilTimeOut,
    /// Like [`Scope::AllUntilTimeOut`], and each rule is run several times, to see whether its verdict depends on chance.
    #[cfg_attr(not(feature = "instructor"), allow(dead_code))]
    Repeated,
}

impl Scope {
    fn has_hidden(self) -> bool {
        matches!(
            self,
            Scope::All { .. } | Scope::AllUntilTimeOut | Scope::Repeated
        )
    }

    fn stops_at_time_out(self) -> bool {
        matches!(
            self,
            Scope::Quick | Scope::AllUntilTimeOut | Scope::Repeated
        )
    }
}
