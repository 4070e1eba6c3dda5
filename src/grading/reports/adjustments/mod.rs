//! `adjustments.csv`, in which the instructor changes marks and clears reviews.
//!
//! It affects only the reports. Neither it nor a result file is changed, so it survives regrades.

mod effect;
mod file;
mod history;

use std::collections::{BTreeMap, HashMap};
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use super::class::{ClassReport, StudentReport, one_line};
use super::grades::as_text;
use crate::grading::shard::Shard;
use crate::text;
pub use effect::Effect;
use file::Adjustment;
use history::History;

pub const FILE: &str = "adjustments.csv";
/// A suggestion compares an id with the whole class, so only the first few unknown ids get one.
const MAX_SUGGESTIONS: usize = 20;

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
        let index = StudentIndex::new(class);
        let mut unknown = 0;
        for row in &self.rows {
            let Some(index) = index.find(&row.student) else {
                if !index.may_be_in_another_part(&row.student) {
                    unknown += 1;
                    let candidates = if unknown <= MAX_SUGGESTIONS {
                        &class.reports[..]
                    } else {
                        &[]
                    };
                    warnings.push(unknown_student(candidates, row));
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

/// Finds the student that a row names, in constant time.
struct StudentIndex {
    exact: HashMap<String, usize>,
    /// By the id in lower case, also as `grades.csv` spells it. `None` if two students share that.
    loose: HashMap<String, Option<usize>>,
    /// The parts that are here, if others are missing.
    shards: Option<Vec<Shard>>,
}

impl StudentIndex {
    fn new(class: &ClassReport) -> StudentIndex {
        let (mut exact, mut loose) = (HashMap::new(), HashMap::new());
        let mut shards = Vec::new();
        for (index, report) in class.reports.iter().enumerate() {
            let id = &report.student().id;
            exact.insert(id.clone(), index);
            for spelling in [id, &as_text(id)] {
                let found = loose
                    .entry(spelling.trim().to_lowercase())
                    .or_insert(Some(index));
                *found = found.filter(|&other| other == index);
            }
            let shard = report.result.shard;
            shards.extend(shard.filter(|it| !shards.contains(it)));
        }
        // A part with no students has no result that gives its number.
        let shards = (class.is_partial() || class.reports.is_empty()).then_some(shards);
        StudentIndex {
            exact,
            loose,
            shards,
        }
    }

    fn find(&self, typed: &str) -> Option<usize> {
        let loose = |typed: &str| *self.loose.get(&typed.to_lowercase())?;
        // People put a `'` in front to keep a spreadsheet from changing an id.
        let unquoted = || loose(typed.strip_prefix('\'')?);
        self.exact
            .get(typed)
            .copied()
            .or_else(|| loose(typed))
            .or_else(unquoted)
    }

    fn may_be_in_another_part(&self, typed: &str) -> bool {
        self.shards.as_ref().is_some_and(|shards| {
            let is_elsewhere = |id: &str| !shards.iter().any(|shard| shard.holds(id));
            is_elsewhere(typed) || is_elsewhere(&typed.to_lowercase())
        })
    }
}

fn unknown_student(candidates: &[StudentReport], row: &Adjustment) -> String {
    // A spreadsheet drops the zeros at the start of an id.
    let plain = |text: &str| text::excerpt(text.trim_start_matches('0'), 1).to_lowercase();
    let typed = plain(&row.student);
    let likeness = |report: &StudentReport| {
        let student = report.student();
        let [id, name] =
            [&student.id, &student.name].map(|known| strsim::jaro_winkler(&typed, &plain(known)));
        id.max(name)
    };
    let nearest = (candidates.iter().map(|it| (likeness(it), it)))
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
