//! The JSON files in an output folder. Each is stored with a `format` number.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use derive_more::Display;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::files;

const FORMAT: u64 = 2;
/// The advice for a damaged file that grading the download would make again.
pub const GRADE_AGAIN: &str = "Remove it, and run `patience grade` on the download again";
const MAX_BYTES: u64 = 256 << 20;

#[derive(Serialize, Deserialize)]
struct Versioned<T> {
    format: u64,
    #[serde(flatten)]
    content: T,
}

/// A file that a later release wrote. Unlike a damaged one, it must not be replaced.
#[derive(Debug, Display)]
#[display("{_0}, which is too new. Install a newer patience.")]
pub struct TooNew(pub String);

/// Reads a file, or gives `None` if it is missing. `advice` says what to do if it is damaged.
pub fn read<T: DeserializeOwned>(path: &Path, advice: &str) -> Result<Option<T>> {
    let Some(bytes) = files::if_present(files::read_bytes(path, MAX_BYTES))? else {
        return Ok(None);
    };
    // We wrote it as UTF-8. Detecting the encoding would take most of the time of a large report.
    let (json, _, _) = encoding_rs::UTF_8.decode(&bytes);
    parse(&json, FORMAT, &path.display().to_string(), advice).map(Some)
}

/// Reads JSON whose format is at most `newest`. `place` and `advice` are for the errors.
pub fn parse<T: DeserializeOwned>(json: &str, newest: u64, place: &str, advice: &str) -> Result<T> {
    let damaged = || format!("{place} is damaged. {advice}");
    // The format is written first. If the text starts with today's, it need not be parsed twice.
    if !json.starts_with(&format!("{{\"format\":{newest},")) {
        let Versioned::<()> { format, .. } = serde_json::from_str(json).with_context(damaged)?;
        ensure!(
            format <= newest,
            TooNew(format!("{place} is in format {format}"))
        );
    }
    serde_json::from_str(json).with_context(damaged)
}

/// The format number of a file. A missing file counts as being in today's format.
pub fn format_of(path: &Path) -> Result<u64> {
    let read = read::<Versioned<()>>(path, GRADE_AGAIN)?;
    Ok(read.map_or(FORMAT, |versioned| versioned.format))
}

pub fn write(path: &Path, content: &impl Serialize) -> Result<()> {
    files::write_if_changed(path, text_of(content)?)
}

/// The text that [`write()`] would store.
pub fn text_of(content: &impl Serialize) -> Result<String> {
    let format = FORMAT;
    Ok(serde_json::to_string(&Versioned { format, content })? + "\n")
}
