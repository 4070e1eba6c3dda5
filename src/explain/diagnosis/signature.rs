//! The stored form of one known mistake.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Signature {
    pub exercise: String,
    pub says: String,
    /// A short hash of each failing test's name, and one of what the test saw.
    pub(super) symptoms: BTreeMap<String, String>,
    /// Those of the tests that may also pass with this mistake.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub(super) optional: BTreeSet<String>,
    /// Those that call the function with the mistake, if only some do. While they all reach a `todo!`,
    /// that function has no mistake.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub(super) direct: BTreeSet<String>,
}
