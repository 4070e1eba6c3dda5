//! Each version of each uploader's work that a download has had. With these, an old or incomplete download cannot
//! replace newer work unnoticed.

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::concern::Concern;
use super::hand_in::HandIn;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Version {
    /// The uploader's id.
    pub id: String,
    pub name: String,
    order: u64,
    work: String,
    started: Vec<String>,
}

impl Version {
    pub fn of(hand_in: &HandIn) -> Version {
        Version {
            id: hand_in.uploader.id.clone(),
            name: hand_in.uploader.name.clone(),
            order: hand_in.uploader.order,
            work: hand_in.work().into(),
            started: hand_in.started().into(),
        }
    }
}

/// Adds a concern to `hand_in` if one of `versions` came later, or has work that `hand_in` lacks. `versions` must be in
/// the order in which they were first seen.
pub fn check_against(versions: &[&Version], hand_in: &mut HandIn) {
    let own = Version::of(hand_in);
    let first_seen = versions.iter().position(|other| other.work == own.work);
    let (mut is_superseded, mut lacking) = (false, Vec::new());
    for (at, other) in versions.iter().enumerate() {
        if other.work != own.work {
            is_superseded |= match (own.order, other.order) {
                (1.., 1..) if own.order != other.order => own.order < other.order,
                _ => first_seen.is_some_and(|first| first < at) && !other.started.is_empty(),
            };
            lacking.extend(other.started.iter().filter(|it| !own.started.contains(it)));
        }
    }
    let files = lacking.iter().unique().join(", ");
    let concern = match is_superseded {
        true => Some(Concern::WentBack),
        false => (!lacking.is_empty()).then_some(Concern::EarlierAttempt { files }),
    };
    let new = concern.filter(|concern| !hand_in.concerns.contains(concern));
    hand_in.concerns.extend(new);
}
