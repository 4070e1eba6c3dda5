//! What the sandbox has refused a test, and whether a course could allow it.

use std::fmt;

use serde::{Deserialize, Serialize};

/// A test's memory has room for about 500 stacks of the usual size, and for more small ones.
pub const THREAD_LIMIT: &str = "more threads than the limit of about 500";

/// Results store only its words.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Refusal {
    /// The words that follow "the sandbox refused", such as "the system call `chmod`".
    what: String,
    /// What in the exercise's `allow` would have prevented it.
    #[serde(skip)]
    pub allowed_by: Option<Permission>,
}

/// What an exercise's `allow` can ask of the sandbox.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Permission {
    Network,
    Processes,
}

impl Refusal {
    /// A refusal that no course can prevent.
    pub fn of(what: impl Into<String>) -> Refusal {
        Refusal {
            what: what.into(),
            allowed_by: None,
        }
    }

    /// A refusal for lack of `permission`. `attempt` says what the test has tried.
    pub fn without(permission: Permission, attempt: &str) -> Refusal {
        let what = match permission {
            Permission::Network => format!("the network ({attempt})"),
            Permission::Processes => format!("other processes ({attempt})"),
        };
        Refusal {
            what,
            allowed_by: Some(permission),
        }
    }
}

impl Permission {
    /// How it is written in `allow`.
    pub fn word(self) -> &'static str {
        match self {
            Permission::Network => "network",
            Permission::Processes => "processes",
        }
    }
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.what)
    }
}
