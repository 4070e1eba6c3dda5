//! The exit status of a command.

/// How a command ended, if it could do its job. A command that returns an `Err` exits with status 2.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exit {
    Success = 0,
    /// Tests failed, or output differed.
    Failure = 1,
}
