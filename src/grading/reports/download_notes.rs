//! What was noticed about the download as a whole. It is saved, so that `report` can show it too.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use crate::files;
use crate::grading::intake::Download;

const FILE: &str = ".download-notes.json";

/// A stored format: a field may be added with a default, but none renamed or removed.
#[derive(Default, Serialize, Deserialize)]
pub struct DownloadNotes {
    /// Each entry that was not graded, with the reason.
    pub ignored: Vec<String>,
    pub warnings: Vec<String>,
}

impl DownloadNotes {
    pub fn save(download: &Download, out: &Path) -> Result<()> {
        let (ignored, warnings) = (download.ignored(), download.warnings().to_vec());
        let json = serde_json::to_string(&DownloadNotes { ignored, warnings })?;
        files::write_if_changed(&out.join(FILE), json + "\n")
    }

    /// The notes in all of `folders`, each once: the parts of a class share their download.
    pub fn load(folders: &[PathBuf]) -> Result<DownloadNotes> {
        let (mut all, mut seen) = (DownloadNotes::default(), BTreeSet::new());
        for path in folders
            .iter()
            .map(|it| it.join(FILE))
            .filter(|it| it.exists())
        {
            let json = files::read_text_up_to(&path, 64 << 20)?;
            let notes: DownloadNotes = serde_json::from_str(&json).with_context(|| {
                let path = path.display();
                format!("{path} is damaged. Remove it, or grade the download again.")
            })?;
            let mut is_new = |note: &String| seen.insert(note.clone());
            all.ignored
                .extend(notes.ignored.into_iter().filter(&mut is_new));
            all.warnings
                .extend(notes.warnings.into_iter().filter(is_new));
        }
        Ok(all)
    }
}
