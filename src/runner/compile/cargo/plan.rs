//! What to build of a package.

use crate::source::examples::Example;

/// The root of a crate without tests, for which cargo builds the library and the programs.
pub const NO_TESTS: &str = "patience_no_tests.rs";

/// What to build. The library and the programs are built as far as that needs them.
#[derive(Default)]
pub struct Plan {
    /// The root of each crate of tests, relative to the package. [`NO_TESTS`] builds just the code.
    pub roots: Vec<String>,
    /// The examples from docs that are to be built as tests.
    pub examples: Vec<Example>,
    /// Whether the tests in `src` are the student's own, and not those of the stub.
    pub keeps_own_tests: bool,
    /// The variables that put clippy in the compiler's place.
    pub linter_variables: Vec<(&'static str, String)>,
}

impl Plan {
    /// A plan for the library and the programs, with no tests.
    pub fn code_only() -> Plan {
        Plan {
            roots: vec![NO_TESTS.into()],
            ..Plan::default()
        }
    }
}
