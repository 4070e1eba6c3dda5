//! An error in `course.toml`, which is shown with the line at fault.

use std::fmt::Display;
use std::ops::RangeInclusive;
use std::path::Path;

use anyhow::anyhow;
use toml::Spanned;

use crate::text;

pub type Result<T> = std::result::Result<T, ManifestError>;

pub struct ManifestError {
    /// The first byte of what is at fault.
    offset: usize,
    message: String,
}

impl ManifestError {
    pub fn at_start(message: String) -> ManifestError {
        ManifestError { offset: 0, message }
    }

    /// The error as it is shown: the `path` and the line, the message, and that line of `source`.
    pub fn in_file(self, path: &Path, source: &str) -> anyhow::Error {
        let line = text::line_at(source, self.offset);
        let quoted = text::excerpt(source.lines().nth(line - 1).unwrap_or(""), 1);
        let (path, message) = (path.display(), self.message);
        anyhow!("{path}:{line}: {message}\n  {line} | {quoted}")
    }
}

impl From<toml::de::Error> for ManifestError {
    fn from(error: toml::de::Error) -> ManifestError {
        ManifestError {
            offset: error.span().map_or(0, |it| it.start),
            message: format!("{}. Correct this line.", error.message()),
        }
    }
}

/// An error in the line of the value `at`.
pub fn refuse<T, V>(at: &Spanned<V>, message: impl Into<String>) -> Result<T> {
    let (offset, message) = (at.span().start, message.into());
    Err(ManifestError { offset, message })
}

/// An error at `name`, whose message is the name followed by `why`.
pub fn bad_name<T>(name: &Spanned<String>, why: &str) -> Result<T> {
    refuse(name, format!("`{name}` {why}"))
}

/// Refuses a `value` of `key` that is outside `range`.
pub fn check_range<V, N>(
    at: &Spanned<V>,
    key: &str,
    value: N,
    range: RangeInclusive<N>,
) -> Result<()>
where
    N: PartialOrd + Display,
{
    if range.contains(&value) {
        return Ok(());
    }
    let (least, most) = range.into_inner();
    let message = format!("`{key}` must be from {least} to {most}, not {value}.");
    refuse(at, message)
}
