//! Options are given once. The folder remembers them, until a flag replaces or drops one.

use std::path::Path;

use anyhow::{Result, bail, ensure};
use serde_json::{Map, Value};

use super::folder::Record;
use super::state::{stored_path, usable_path};
use crate::grading::model::{GradebookOptions, Options};
use crate::text;

impl Record {
    /// Drops the remembered flags that `forget` names, adds those `given`, and sets [`Record::options`]. Returns the
    /// flags that were reused from earlier runs, as one would type them.
    pub fn remember(&mut self, given: &Options, forget: &[String]) -> Result<Vec<String>> {
        for flag in forget {
            self.forget(flag.trim_start_matches('-'))?;
        }
        let flags = stored_flags(given.clone(), &self.out)?;
        self.memory.options.extend(flags.clone());
        self.options = self.remembered_options()?;
        ensure!(
            self.options.reports.gradebook.is_some()
                || given.reports.columns == GradebookOptions::default(),
            "there is no gradebook whose columns could be named. Give it with --gradebook FILE."
        );

        let mut reused = flags_of(&self.options)?;
        reused.retain(|flag, _| !flags.contains_key(flag));
        let as_typed = |(flag, value): (String, Value)| match value.as_str() {
            Some(text) if text.contains(' ') => format!("--{flag} \"{text}\""),
            Some(text) => format!("--{flag} {text}"),
            None => format!("--{flag}"),
        };
        Ok(reused.into_iter().map(as_typed).collect())
    }

    fn forget(&mut self, flag: &str) -> Result<()> {
        let known = fields(&Options::default())?;
        if !known.contains_key(flag) {
            let advice = text::did_you_mean(flag, known.keys().map(String::as_str));
            bail!("`{flag}` is no option that is remembered. {advice}");
        }
        let mut flags = Map::from_iter([(flag.into(), Value::Null)]);
        match flag {
            "gradebook" => flags.extend(fields(&GradebookOptions::default())?),
            "groups" => self.facts.teams.clear(),
            "adjustments" => self.memory.found_adjustments.clear(),
            _ => {}
        }
        for options in [&mut self.memory.options, &mut self.memory.joined_options] {
            options.retain(|flag, _| !flags.contains_key(flag));
        }
        Ok(())
    }

    /// The options of this folder, and those of its parts where it has none.
    pub(super) fn remembered_options(&self) -> Result<Options> {
        let mut flags = self.memory.joined_options.clone();
        flags.extend(self.memory.options.clone());
        let mut options: Options = serde_json::from_value(flags.into())?;
        for path in options.paths_mut() {
            *path = usable_path(&self.out, path);
        }
        Ok(options)
    }
}

/// The options that are set, as the record in `out` stores them.
pub(super) fn stored_flags(mut options: Options, out: &Path) -> Result<Map<String, Value>> {
    for path in options.paths_mut() {
        *path = stored_path(out, path);
    }
    flags_of(&options)
}

/// The options that are set, by their flags' names.
fn flags_of(options: &Options) -> Result<Map<String, Value>> {
    let mut flags = fields(options)?;
    flags.retain(|_, value| !matches!(value, Value::Null | Value::Bool(false)));
    Ok(flags)
}

fn fields(options: &impl serde::Serialize) -> Result<Map<String, Value>> {
    Ok(serde_json::from_value(serde_json::to_value(options)?)?)
}
