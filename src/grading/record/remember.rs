//! Options are given once. The folder remembers them, until a flag replaces or drops one.

use std::path::Path;

use anyhow::{Result, bail, ensure};
use serde_json::{Map, Value};

use super::folder::Record;
use super::state::{stored_path, usable_path};
use crate::grading::model::{GradebookOptions, Options};
use crate::text;

impl Record {
    /// Sets [`Record::options`], and returns the flags that were reused, as one would type them.
    pub fn remember(&mut self, given: &Options, forget: &[String]) -> Result<Vec<String>> {
        for flag in forget {
            self.forget(flag.trim_start_matches('-'))?;
        }
        let flags = flags_of(&for_folder(given.clone(), &self.out))?;
        self.memory.options.extend(flags.clone());
        let mut all = self.memory.joined_options.clone();
        all.extend(self.memory.options.clone());
        self.options = from_folder(all, &self.out)?;
        self.has_new_gradebook = given.reports.gradebook.is_some();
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
        let mut flags = vec![flag.to_string()];
        match flag {
            "gradebook" => flags.extend(
                fields(&GradebookOptions::default())?
                    .into_iter()
                    .map(|it| it.0),
            ),
            "groups" => self.facts.teams.clear(),
            "adjustments" => self.memory.found_adjustments.clear(),
            _ => {}
        }
        for options in [&mut self.memory.options, &mut self.memory.joined_options] {
            options.retain(|flag, _| !flags.contains(flag));
        }
        Ok(())
    }
}

/// The options that are set, by their flags' names.
pub(super) fn flags_of(options: &Options) -> Result<Map<String, Value>> {
    let mut flags = fields(options)?;
    flags.retain(|_, value| !matches!(value, Value::Null | Value::Bool(false)));
    Ok(flags)
}

/// `options`, with their paths as the record in `out` stores them.
pub(super) fn for_folder(mut options: Options, out: &Path) -> Options {
    options
        .paths_mut()
        .for_each(|path| *path = stored_path(out, path));
    options
}

/// The options that the record in `out` has stored as `flags`.
pub(super) fn from_folder(flags: Map<String, Value>, out: &Path) -> Result<Options> {
    let mut options: Options = serde_json::from_value(flags.into())?;
    options
        .paths_mut()
        .for_each(|path| *path = usable_path(out, path));
    Ok(options)
}

fn fields(options: &impl serde::Serialize) -> Result<Map<String, Value>> {
    Ok(serde_json::from_value(serde_json::to_value(options)?)?)
}
