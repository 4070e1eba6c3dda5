//! `adjustments.csv`, in which the instructor changes marks and clears reviews.
//!
//! It affects only the reports. Neither it nor a result file is changed, so it survives regrades.

mod effect;
mod file;
mod history;

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use super::class::{ClassReport, StudentReport, one_line};
use crate::grading::shard::Shard;
pub use effect::Effect;
use file::Adjustment;
use history::History;

pub const FILE: &str = "adjustments.csv";

pub struct Adjustments {
    files: Vec<PathBuf>,
    rows: Vec<Adjustment>,
    history: History,
    warnings: Vec<String>,
}

impl Adjustments {
    /// Reads the `named` file, or else those in `out` and in the `folders` of results.
    pub fn open(named: Option<&Path>, out: &Path, folders: &[PathBuf]) -> Result<Adjustments> {
        let folders: Vec<&Path> = folders.iter().map(PathBuf::as_path).collect();
        let history = History::load(out, &folders)?;
        let (found, misnamed): (Vec<_>, Vec<_>) = candidates(&[&[out], &folders[..]].concat())
            .into_iter()
            .partition(|path| lower_name(path) == FILE);
        let files = named.map_or(found.clone(), |path| vec![path.into()]);

        let mut warnings = Vec::new();
        for path in &found {
            if !files.iter().any(|file| is_same_file(file, path)) {
                let path = path.display();
                warnings.push(format!(
                    "{path} is not used, as --adjustments names another."
                ));
            }
        }
        if files.is_empty() {
            warnings.extend(
                misnamed
                    .iter()
                    .map(|path| format!("{} is not used. Save it as {FILE}.", path.display())),
            );
            if !history.files.is_empty() {
                warnings.push(format!(
                    "These marks have no adjustments, but the last run had those of {}. To keep \
                     them, name the file with --adjustments.",
                    history.files.join(", ")
                ));
            }
        }
        Ok(Adjustments {
            rows: each_student_once(&files)?,
            files,
            history,
            warnings,
        })
    }

    /// Applies each row in turn, and returns the warnings.
    pub fn apply(&mut self, class: &mut ClassReport) -> Vec<String> {
        let mut warnings = self.warnings.clone();
        for row in &self.rows {
            let Some(index) = find(class, &row.student) else {
                if !may_be_in_another_part(class, &row.student) {
                    warnings.push(unknown_student(class, row));
                }
                continue;
            };
            let report = &mut class.reports[index];
            let is_current = self.history.is_current(row, report.result);
            let effect = Effect::new(row, report.total(), report.result.max(), is_current);
            if let Some(doubt) = effect.doubt() {
                warnings.push(format!(
                    "{}, for {}: {doubt}",
                    row.file_and_line(),
                    report.label()
                ));
            }
            report.adjustments.push(effect);
        }
        warnings
    }

    /// Notes what the reports in `out` show, for the next run.
    pub fn remember(mut self, class: &ClassReport, out: &Path) -> Result<()> {
        for report in &class.reports {
            self.history.note_shown(report.result);
        }
        let files = self.files.iter().map(|path| path.display().to_string());
        self.history.files = files.collect();
        self.history.save(out)
    }
}

/// The files in `folders` whose names say that they are meant as adjustments, each once.
fn candidates(folders: &[&Path]) -> Vec<PathBuf> {
    let mut all: Vec<PathBuf> = Vec::new();
    for folder in folders {
        let entries = fs::read_dir(folder).into_iter().flatten().flatten();
        let mut paths: Vec<PathBuf> = entries.map(|entry| entry.path()).collect();
        paths.retain(|path| lower_name(path).starts_with("adjustment"));
        paths.retain(|path| !all.iter().any(|other| is_same_file(other, path)));
        paths.sort();
        all.extend(paths);
    }
    all
}

fn lower_name(path: &Path) -> String {
    let name = path.file_name().unwrap_or_default();
    name.to_string_lossy().to_lowercase()
}

fn is_same_file(one: &Path, other: &Path) -> bool {
    fs::canonicalize(one).is_ok_and(|real| fs::canonicalize(other).is_ok_and(|it| it == real))
}

/// The rows of all `files`. Each part of a class may hold a copy, which must not count again.
fn each_student_once(files: &[PathBuf]) -> Result<Vec<Adjustment>> {
    let mut all = Vec::new();
    for path in files {
        let mut rows = file::read(path)?;
        let earlier = by_student(&all);
        for (student, again) in by_student(&rows) {
            let Some(first) = earlier.get(&student) else {
                continue;
            };
            let content = |row: &&Adjustment| (row.change, row.reason.clone());
            if !first.iter().map(content).eq(again.iter().map(content)) {
                bail!(
                    "{} and {} adjust {} differently. Keep a student's rows in one file, or name \
                     the file that counts with --adjustments.",
                    first[0].file_and_line(),
                    again[0].file_and_line(),
                    one_line(&first[0].student)
                );
            }
        }
        rows.retain(|row| !earlier.contains_key(&row.student.to_lowercase()));
        all.extend(rows);
    }
    Ok(all)
}

fn by_student(rows: &[Adjustment]) -> BTreeMap<String, Vec<&Adjustment>> {
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    for row in rows {
        let student = row.student.to_lowercase();
        groups.entry(student).or_default().push(row);
    }
    groups
}

/// The index of the student with this id. Letter case is ignored if only one student then matches.
fn find(class: &ClassReport, typed: &str) -> Option<usize> {
    let ids = || class.reports.iter().map(|report| &report.student().id);
    ids().position(|id| id == typed).or_else(|| {
        // grades.csv has a `'` before an id that looks like a formula.
        let typed = typed.strip_prefix('\'').unwrap_or(typed).to_lowercase();
        let mut alike = (ids().enumerate()).filter(|(_, id)| id.to_lowercase() == typed);
        let (index, _) = alike.next()?;
        alike.next().is_none().then_some(index)
    })
}

fn may_be_in_another_part(class: &ClassReport, typed: &str) -> bool {
    let shards = class.reports.iter().flat_map(|report| &report.result.shard);
    let shards: Vec<Shard> = shards.copied().collect();
    let is_elsewhere = |id: &str| !shards.iter().any(|shard| shard.holds(id));
    // A part with no students has no result that gives its number.
    class.reports.is_empty()
        || (class.is_partial() && (is_elsewhere(typed) || is_elsewhere(&typed.to_lowercase())))
}

fn unknown_student(class: &ClassReport, row: &Adjustment) -> String {
    // A spreadsheet drops the zeros at the start of an id.
    let plain = |text: &str| text.trim_start_matches('0').to_lowercase();
    let likeness = |report: &StudentReport| {
        let student = report.student();
        let [id, name] = [&student.id, &student.name]
            .map(|known| strsim::jaro_winkler(&plain(&row.student), &plain(known)));
        id.max(name)
    };
    let nearest = (class.reports.iter().map(|it| (likeness(it), it)))
        .max_by(|one, other| one.0.total_cmp(&other.0))
        .filter(|&(likeness, _)| likeness > 0.8);
    let advice = match nearest.map(|(_, report)| report.student()) {
        Some(it) if it.name == it.id => format!("Did you mean `{}`?", it.id),
        Some(it) => format!("Did you mean `{}` ({})?", it.id, it.name),
        None => "Give the id from the first column of grades.csv.".into(),
    };
    one_line(&format!(
        "{}: no submission is from `{}`, so the row does nothing. {advice}",
        row.file_and_line(),
        row.student
    ))
}
