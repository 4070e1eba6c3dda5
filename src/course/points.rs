//! Points, kept in hundredths so that sums are exact.

use std::fmt;
use std::iter::Sum;
use std::ops::{Add, Sub};

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(try_from = "f64", into = "f64")]
pub struct Points(u64);

impl Points {
    pub const ZERO: Points = Points(0);

    /// The share of these points that is earned by passing `passed` out of `rules` equal rules, to the nearest
    /// hundredth.
    pub fn share(self, passed: usize, rules: usize) -> Points {
        let (passed, rules) = (passed as u64, rules as u64);
        let hundredths = (self.0 * passed + rules / 2).checked_div(rules);
        Points(hundredths.unwrap_or(0))
    }

    /// The share of these points that `rules` earn. Each rule is given as its weight, and whether it passed.
    pub fn weighted_share(self, rules: impl Iterator<Item = (usize, bool)>) -> Points {
        let (mut passed, mut all) = (0, 0);
        for (weight, has_passed) in rules {
            passed += if has_passed { weight } else { 0 };
            all += weight;
        }
        self.share(passed, all)
    }
}

impl TryFrom<f64> for Points {
    type Error = String;

    fn try_from(points: f64) -> Result<Points, String> {
        if (0.0..=1_000_000.0).contains(&points) {
            Ok(Points((points * 100.0).round() as u64))
        } else {
            Err(format!("points must be from 0 to 1000000, not {points}"))
        }
    }
}

impl From<Points> for f64 {
    fn from(points: Points) -> f64 {
        points.0 as f64 / 100.0
    }
}

/// With no more decimals than it needs: `12`, `12.5`, `12.33`.
impl fmt::Display for Points {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&f64::from(*self).to_string())
    }
}

impl Add for Points {
    type Output = Points;

    fn add(self, other: Points) -> Points {
        Points(self.0 + other.0)
    }
}

/// Never below zero.
impl Sub for Points {
    type Output = Points;

    fn sub(self, other: Points) -> Points {
        Points(self.0.saturating_sub(other.0))
    }
}

impl Sum for Points {
    fn sum<I: Iterator<Item = Points>>(points: I) -> Points {
        points.fold(Points::ZERO, Add::add)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_share_is_rounded_to_hundredths() {
        let ten = Points::try_from(10.0).unwrap();
        let shares = [(0, 3), (1, 3), (2, 3), (3, 3), (1, 4), (0, 0)];
        let shown = shares.map(|(passed, rules)| ten.share(passed, rules).to_string());
        assert_eq!(shown, ["0", "3.33", "6.67", "10", "2.5", "0"]);
    }
}
