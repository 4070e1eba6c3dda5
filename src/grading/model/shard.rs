//! Splitting a class over several machines.

use std::str::FromStr;

use serde::{Deserialize, Serialize};

const MAX_PARTS: u64 = 1000;

/// Part `part` of `parts`, counted from 1. It is typed and stored as `K/N`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Shard {
    pub part: u64,
    pub parts: u64,
}

impl Shard {
    /// Whether the work of the uploader `id` belongs to this part. That depends on the id alone, so work stays in the
    /// same part whoever else hands in.
    pub fn holds(self, id: &str) -> bool {
        let mut first = [0; 8];
        first.copy_from_slice(&blake3::hash(id.as_bytes()).as_bytes()[..8]);
        u64::from_le_bytes(first) % self.parts + 1 == self.part
    }
}

impl FromStr for Shard {
    type Err = String;

    fn from_str(text: &str) -> Result<Shard, String> {
        let number = |text: &str| text.trim().parse().unwrap_or(0);
        let (part, parts) = text.split_once('/').unwrap_or_default();
        let (part, parts) = (number(part), number(parts));
        if (1..=parts).contains(&part) && parts <= MAX_PARTS {
            return Ok(Shard { part, parts });
        }
        Err(format!(
            "write K/N, such as 2/3, with K from 1 to N, and N at most {MAX_PARTS}"
        ))
    }
}

impl TryFrom<String> for Shard {
    type Error = String;

    fn try_from(text: String) -> Result<Shard, String> {
        text.parse()
    }
}

impl From<Shard> for String {
    fn from(shard: Shard) -> String {
        format!("{}/{}", shard.part, shard.parts)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_student_is_in_exactly_one_part() {
        for id in (0..50).map(|number| number.to_string()) {
            let parts = ["1/3", "2/3", "3/3"].map(|shard| shard.parse::<Shard>().unwrap());
            assert_eq!(parts.iter().filter(|shard| shard.holds(&id)).count(), 1);
        }
    }

    #[test]
    fn a_part_that_cannot_be_is_refused() {
        for text in ["0/3", "4/3", "1/0", "3", "a/b", "1/1001"] {
            assert!(text.parse::<Shard>().is_err(), "{text}");
        }
    }
}
