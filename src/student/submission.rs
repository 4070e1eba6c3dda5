//! The file that a student hands in.

use anyhow::Result;
use flate2::Compression;
use flate2::write::GzEncoder;

use crate::course::{Exercise, Work};

/// A `.tar.gz` of the files in `work` that belong to `exercises`, at their paths in the course.
pub fn archive(work: &Work, exercises: &[&Exercise]) -> Result<Vec<u8>> {
    let now = std::time::UNIX_EPOCH
        .elapsed()
        .map_or(0, |age| age.as_secs());
    let mut tar = tar::Builder::new(GzEncoder::new(Vec::new(), Compression::default()));
    for exercise in exercises {
        let Some(source) = work.get(&exercise.name) else {
            continue;
        };
        let mut header = tar::Header::new_gnu();
        header.set_size(source.len() as u64);
        header.set_mode(0o644);
        header.set_mtime(now);
        tar.append_data(&mut header, exercise.work_path(), source.as_bytes())?;
    }
    Ok(tar.into_inner()?.finish()?)
}
