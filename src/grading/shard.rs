//! Splitting a class over several machines.

use std::fmt;
use std::str::FromStr;

const MAX_PARTS: u64 = 1000;

/// Part `part` of `parts`, counted from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    part: u64,
    parts: u64,
}

impl Shard {
    /// It goes by the id alone, so a student stays in one part whoever else hands in, in every release.
    pub fn holds(self, id: &str) -> bool {
        let mut first = [0; 8];
        first.copy_from_slice(&blake3::hash(id.as_bytes()).as_bytes()[..8]);
        u64::from_le_bytes(first) % self.parts + 1 == self.part
    }
}

impl FromStr for Shard {
    type Err = String;

    fn from_str(text: &str) -> Result<Shard, String> {
        let read = || {
            let (part, parts) = text.split_once('/')?;
            Some(Shard {
                part: part.trim().parse().ok()?,
                parts: parts.trim().parse().ok()?,
            })
        };
        let shard = read()
            .filter(|shard| (1..=shard.parts).contains(&shard.part) && shard.parts <= MAX_PARTS);
        shard.ok_or_else(|| {
            format!("write K/N, such as 2/3, with K from 1 to N, and N at most {MAX_PARTS}")
        })
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.part, self.parts)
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
