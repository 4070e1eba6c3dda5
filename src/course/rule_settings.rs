//! What an exercise's settings mean for its rules: their shares of the points, their limits and their rights.

use anyhow::{Result, bail};

use super::{Course, Exercise, Limits, MANIFEST, Points};
use crate::sandbox::{Permission, Rights};
use crate::text;

impl Exercise {
    pub fn weight_of(&self, rule: &str) -> usize {
        self.rules.get(rule).and_then(|it| it.weight).unwrap_or(1)
    }

    /// The limits of one rule. Its time limit is its own, or else the exercise's, or else the course's.
    pub fn limits_of(&self, rule: &str, course: &Course) -> Limits {
        let own = self.rules.get(rule).and_then(|it| it.test_seconds);
        let seconds = own.or(self.test_seconds);
        Limits {
            test_seconds: seconds.unwrap_or(course.limits.test_seconds),
            ..course.limits
        }
    }

    /// What the sandbox lets its tests do. Setting up a right takes a moment, so an exercise in the shared library
    /// gets only those that its `allow` asks for.
    pub fn rights(&self) -> Rights {
        let allows = |what: &str| self.allow.iter().any(|it| it == what);
        Rights {
            file_attributes: self.is_package || allows("std::fs"),
            own_programs: false,
            processes: allows(Permission::Processes.word()),
            network: allows(Permission::Network.word()),
        }
    }

    /// The points that `rules` earn. Each rule is given as its name, and whether it passed.
    pub fn earned<'a>(&self, rules: impl Iterator<Item = (&'a str, bool)>) -> Points {
        let weighed = rules.map(|(name, passed)| (self.weight_of(name), passed));
        self.points.weighted_share(weighed)
    }

    /// Refuses settings for a rule that is not among `all`, as they would silently count for nothing.
    pub fn check_rule_names(&self, all: &[&str]) -> Result<()> {
        if let Some(unknown) = self.rules.keys().find(|it| !all.contains(&it.as_str())) {
            let keys = Vec::from_iter(all.iter().map(|it| as_key(it)));
            // The test of that very name may be in a module.
            let advice = match all.iter().find(|it| it.ends_with(&format!("::{unknown}"))) {
                Some(path) => format!("Did you mean `{}`?", as_key(path)),
                None => text::did_you_mean(unknown, keys.iter().map(String::as_str)),
            };
            let name = &self.name;
            bail!("{MANIFEST} names the rule `{unknown}`, which {name} does not have. {advice}");
        }
        Ok(())
    }
}

/// `name` as a key in TOML, where one such as `tests::doubles` needs quotes.
fn as_key(name: &str) -> String {
    let is_bare = |it: char| it.is_ascii_alphanumeric() || "_-".contains(it);
    match name.chars().all(is_bare) {
        true => name.into(),
        false => format!("\"{name}\""),
    }
}
