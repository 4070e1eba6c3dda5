//! The instructor's sheets. Each is read from its own file, and the record keeps a copy.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use super::folder::{GRADEBOOK, GRADES, Record};
use super::state::{self, SHEETS, stored_path, usable_path};
use crate::files::{self, is_same_file};
use crate::grading::model::Adjustment;
use crate::grading::model::file_names::ending;
use crate::grading::sheet::{self, adjustments};
use crate::text;

pub const ADJUSTMENTS: &str = "adjustments.csv";
pub(super) const SHEET_ENDINGS: [&str; 4] = ["csv", "xlsx", "xls", "ods"];

impl Record {
    /// The content of the `--gradebook` file, if that option is set.
    pub fn gradebook(&mut self) -> Result<Option<Vec<u8>>> {
        let Some(path) = self.options.reports.gradebook.clone() else {
            return Ok(None);
        };
        let bytes = self.read_sheet(&path, "gradebook")?;
        self.memory.gradebook = Some(text::fingerprint([&bytes]));
        Ok(Some(bytes))
    }

    /// The content of the `--groups` file, if that option is set.
    pub fn groups(&mut self) -> Result<Option<Vec<u8>>> {
        let path = self.options.reports.groups.clone();
        path.map(|path| self.read_sheet(&path, "groups"))
            .transpose()
    }

    /// All the adjustments: those in the sheets of this folder and its parts, and those in the `--adjustments` file.
    pub fn adjustments(&mut self) -> Result<Vec<Adjustment>> {
        let mut paths = self.found_adjustments()?;
        self.memory.found_adjustments = paths.iter().map(|it| stored_path(&self.out, it)).collect();
        let named = self.options.reports.adjustments.clone();
        paths.extend(named.filter(|named| !paths.iter().any(|it| is_same_file(it, named))));
        let mut rows = Vec::new();
        for path in paths {
            let bytes = self.read_sheet(&path, "adjustments")?;
            let name = path.display().to_string();
            let read = adjustments::read(&bytes, &name);
            rows.extend(read.with_context(|| format!("cannot use {name} as adjustments"))?);
        }
        Ok(rows)
    }

    /// The sheets of adjustments in this folder and its parts. It fails if a file is named almost like one, or if one
    /// that an earlier run read is gone from a folder that is still there.
    fn found_adjustments(&self) -> Result<Vec<PathBuf>> {
        let mut found = Vec::new();
        let named = &self.options.reports.adjustments;
        for path in state::paths_in_all(&self.folders())? {
            let name = files::name_of(&path).to_lowercase();
            let is_named = named.iter().any(|it| is_same_file(it, &path));
            let ending = ending(&name);
            if name == format!("adjustments.{ending}") && SHEET_ENDINGS.contains(&&*ending) {
                found.push(path);
            } else if name.starts_with("adjustment") && !is_named {
                ensure!(
                    name.ends_with('~') || ending == "bak",
                    "{} may hold adjustments, but is not named {ADJUSTMENTS}. Rename it, or move it \
                     out of that folder.",
                    path.display()
                );
            }
        }
        for stored in &self.memory.found_adjustments {
            let path = usable_path(&self.out, stored);
            let folder = path.parent().unwrap_or(&path);
            // Another sheet in the same folder replaces the old one, as when a CSV file was saved again as a workbook.
            let mut folders = found.iter().filter_map(|found| found.parent());
            if folders.any(|other| is_same_file(other, folder)) {
                continue;
            }
            if !path.exists() && folder.is_dir() {
                let copy = self.memory.copies.get(stored).map_or("", String::as_str);
                bail!(
                    "{} is gone, and with it the adjustments of the last run. Put it back (there is \
                     a copy in {}), or drop them with --forget adjustments.",
                    path.display(),
                    self.out.join(SHEETS).join(copy).display()
                );
            }
            found.push(path);
        }
        Ok(found)
    }

    /// Reads the sheet at `path` and keeps a copy. If the file is gone, its last copy is read instead. `flag` is the
    /// option that names such a sheet, for the error's advice.
    fn read_sheet(&mut self, path: &Path, flag: &str) -> Result<Vec<u8>> {
        let name = path.display();
        let reports = [GRADEBOOK, GRADES].map(|report| self.out.join(report));
        ensure!(
            !reports.iter().any(|report| is_same_file(path, report)),
            "{name} would be overwritten by a report of that name. Rename it, or choose another --out."
        );
        let stored = stored_path(&self.out, path);
        if let Some(copy) = self.memory.copies.get(&stored).filter(|_| !path.is_file()) {
            if !path.exists() {
                let note = format!("{name} is gone, so the copy in the record was used.");
                self.notes.insert(note);
            }
            return files::read(&self.staged_or_saved(Path::new(SHEETS).join(copy)));
        }
        let advice = || format!("check the path after --{flag}, or drop it with --forget {flag}");
        let bytes = files::read_bytes(path, sheet::MAX_BYTES).with_context(advice)?;
        let copy = self.keep_copy(path, &bytes)?;
        self.memory.copies.insert(stored, copy);
        Ok(bytes)
    }

    /// Stages a copy of a sheet for the record, and returns the copy's name.
    pub(super) fn keep_copy(&self, path: &Path, bytes: &[u8]) -> Result<String> {
        let name: String = files::name_of(path).chars().take(50).collect();
        let name = format!("{}-{name}", &text::fingerprint([bytes])[..16]);
        if !self.out.join(SHEETS).join(&name).exists() {
            files::write_if_changed(&self.staged.path().join(SHEETS).join(&name), bytes)?;
        }
        Ok(name)
    }
}
