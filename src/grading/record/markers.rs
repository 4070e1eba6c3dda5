//! The markers' sheets. People may save one at any moment, so rows are only ever added.

use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::{Context, Result, ensure};

use super::folder::Record;
use super::sheets::SHEET_ENDINGS;
use super::state::{self, ADDED, FACTS, RESULTS};
use crate::course::Criterion;
use crate::grading::model::file_names::ending;
use crate::grading::model::names::{one_line, same_name};
use crate::grading::model::{MarkerSheet, Markers, Roster};
use crate::grading::sheet::{self, marking};
use crate::{files, text};

const MARKING: &str = "marking";

/// The sizes and times of the files that marks are made from, to compare with those of a later call.
///
/// The value changes whenever a run saves facts, results or added work in `out`, or a person saves a sheet there.
/// Students' files are not listed one by one, so this takes no longer for a large class.
pub fn state_of_inputs(out: &Path) -> Vec<(PathBuf, Option<(u64, SystemTime)>)> {
    let mut paths = files::paths_in(out).unwrap_or_default();
    paths.retain(|it| files::name_of(it).to_lowercase().starts_with("adjustment"));
    paths.extend(files::paths_in(&out.join(MARKING)).unwrap_or_default());
    paths.extend([FACTS, RESULTS, ADDED].map(|it| out.join(it)));
    let with_state = |path: PathBuf| {
        let state = path
            .metadata()
            .and_then(|it| Ok((it.len(), it.modified()?)));
        (path, state.ok())
    };
    paths.into_iter().map(with_state).collect()
}

impl Record {
    /// The `marking` folder of this output folder, or else of one of its parts. If none exists yet, the path is in this
    /// output folder.
    pub fn marking_folder(&self) -> PathBuf {
        let found = self.subfolders(MARKING).into_iter().find(|it| it.is_dir());
        found.unwrap_or(self.out.join(MARKING))
    }

    /// Reads the markers' sheets in this folder and its parts. There are none to read if there are no `criteria`.
    pub fn marker_sheets(
        &mut self,
        criteria: &[Criterion],
        roster: &Roster,
    ) -> Result<Vec<MarkerSheet>> {
        let mut sheets = Vec::new();
        if criteria.is_empty() {
            return Ok(sheets);
        }
        for path in state::paths_in_all(&self.subfolders(MARKING))? {
            let file = files::name_of(&path);
            let name = one_line(&format!("{MARKING}/{file}"));
            // Spreadsheets keep such files beside one that is open.
            if file.starts_with('.') || file.starts_with("~$") || path.is_dir() {
                continue;
            }
            if !SHEET_ENDINGS.contains(&ending(&file).as_str()) {
                let note = format!("{name} is not read. Save it as CSV, .xlsx or .ods.");
                self.notes.insert(note);
                continue;
            }
            let bytes = files::read_bytes(&path, sheet::MAX_BYTES)?;
            let refusal = || format!("cannot use {} as a marker's sheet", path.display());
            let (rows, missing_columns) =
                marking::read(&bytes, criteria, roster).with_context(refusal)?;
            if !rows.iter().all(|row| row.is_blank()) {
                self.keep_copy(&path, &bytes)?;
            }
            let marker = file.rsplit_once('.').map_or(&*file, |(stem, _)| stem);
            sheets.push(MarkerSheet {
                marker: marker.into(),
                name,
                rows,
                missing_columns,
            });
        }
        // The present markers' sheets go last, as a blank row in a later sheet takes the place of one in an earlier
        // sheet.
        let present = (self.options.reports.markers.iter()).flat_map(|Markers(names)| names);
        sheets.sort_by_key(|sheet| present.clone().any(|it| same_name(it, &sheet.marker)));
        Ok(sheets)
    }

    /// Adds a blank row for each of `ids` to the marker's CSV file, which is made if need be. A failure to write it
    /// becomes a note, and does not stop the run.
    pub fn add_rows(&mut self, marker: &str, ids: &[String]) -> Result<()> {
        let (folder, file) = (self.marking_folder(), format!("{marker}.csv"));
        let is_theirs = |path: &PathBuf| files::name_of(path).to_lowercase() == file.to_lowercase();
        let existing = files::paths_in(&folder)?.into_iter().find(is_theirs);
        let path = existing.unwrap_or(folder.join(file));
        let name = format!("{MARKING}/{}", files::name_of(&path));
        let outcome = match path.exists() {
            true => self.append_rows(&path, ids),
            false => self.create_sheet(&path, ids),
        };
        let rows = text::count(ids.len(), "row");
        self.notes.insert(match outcome {
            Ok(()) if ids.is_empty() => format!("Made {name}, with nobody to mark yet."),
            Ok(()) => format!("Added {rows} to {name}."),
            Err(error) => format!(
                "Could not add {rows} to {name}: {error:#}. A later run adds what is missing."
            ),
        });
        Ok(())
    }

    fn create_sheet(&self, path: &Path, ids: &[String]) -> Result<()> {
        let content = marking::create(&self.facts.scheme.criteria, ids, self.options.reports.bom)?;
        let draft = files::draft_of(path, &content)?;
        draft.persist_noclobber(path).map_err(|it| it.error)?;
        Ok(())
    }

    fn append_rows(&self, path: &Path, ids: &[String]) -> Result<()> {
        // LibreOffice and Office each keep a file beside one that they have open.
        let name = files::name_of(path);
        for lock in [format!(".~lock.{name}#"), format!("~${name}")] {
            ensure!(
                !path.with_file_name(&lock).exists(),
                "it is open in a spreadsheet. Close it, or if it is closed, delete {lock}"
            );
        }
        let mut file = File::options().read(true).append(true).open(path)?;
        let bytes = files::read_stream(&file, &name, sheet::MAX_BYTES)?;
        let criteria = &self.facts.scheme.criteria;
        file.write_all(&marking::more_rows(&bytes, criteria, ids)?)?;
        Ok(file.sync_data()?)
    }
}
