//! An error in `course.toml`, which is shown with the line at fault.

use std::ops::Range;
use std::path::Path;

use anyhow::anyhow;
use toml::Spanned;

use crate::text;

pub type Result<T> = std::result::Result<T, ManifestError>;

pub struct ManifestError {
    span: Range<usize>,
    message: String,
}

impl ManifestError {
    pub fn new<T>(at: &Spanned<T>, message: String) -> ManifestError {
        ManifestError::at_span(at.span(), message)
    }

    pub fn at_span(span: Range<usize>, message: String) -> ManifestError {
        ManifestError { span, message }
    }

    pub fn at_start(message: String) -> ManifestError {
        ManifestError::at_span(0..0, message)
    }

    /// The error as it is shown: the `path` and the line, the message, and that line of `source`.
    pub fn in_file(self, path: &Path, source: &str) -> anyhow::Error {
        let line = text::line_at(source, self.span.start);
        let quoted = text::excerpt(source.lines().nth(line - 1).unwrap_or(""), 1);
        let (path, message) = (path.display(), self.message);
        anyhow!("{path}:{line}: {message}\n  {line} | {quoted}")
    }
}

impl From<toml::de::Error> for ManifestError {
    fn from(error: toml::de::Error) -> ManifestError {
        ManifestError {
            span: error.span().unwrap_or(0..0),
            message: format!("{}. Correct this line.", error.message()),
        }
    }
}

/// Refuses a `value` of `key` that is outside `least..=most`.
pub fn check_range<T>(at: &Spanned<T>, key: &str, value: f64, least: f64, most: f64) -> Result<()> {
    if (least..=most).contains(&value) {
        return Ok(());
    }
    let message = format!("`{key}` must be from {least} to {most}, not {value}.");
    Err(ManifestError::new(at, message))
}

/// An error at `name`, whose message is the name followed by `why`.
pub fn bad_name<T>(name: &Spanned<String>, why: &str) -> Result<T> {
    Err(ManifestError::new(name, format!("`{name}` {why}")))
}
