//! The stored form of one known mistake.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

/// How the visible tests fail with one known mistake.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Signature {
    pub exercise: String,
    /// The sentence that tells the student about the mistake.
    pub says: String,
    /// For the key of each test that fails, the hash of what it saw. `symptom.rs` makes both.
    pub(super) symptoms: BTreeMap<String, String>,
    /// The keys in `symptoms` of the tests that may also pass with this mistake.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub(super) optional: BTreeSet<String>,
    /// The keys of the tests that directly call the function with the mistake. One of them must be wrong for the
    /// mistake to fit: while they all reach a `todo!`, that function is not written. It is empty if no other test is
    /// required.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub(super) direct: BTreeSet<String>,
}
