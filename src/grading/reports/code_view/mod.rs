//! `code/`: a page for each submission, on which staff read its code. It needs no script.

mod highlight;
mod listing;
mod notes;
mod page;

use std::collections::{BTreeMap, HashSet};
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::Result;
use minijinja::{Environment, UndefinedBehavior};

use super::class::{ClassReport, StudentReport};
use crate::grading::result::{SubmissionResult, file_stem};
use crate::grading::store::{paths_in, remove_file};
use crate::{files, parallel, text};
use page::{Frame, Neighbours};

pub const FOLDER: &str = "code";
const STYLE: &str = "code.css";
const TEMPLATE: &str = include_str!("code.html");
/// How every page starts. A hash of all that it was made from follows, so that a page which would
/// come out the same is not made again.
const STAMP: &str = "<!doctype html><!-- patience code view ";

/// The address of a submission's page, from the class page.
pub fn link(result: &SubmissionResult) -> String {
    format!("{FOLDER}/{}", file_name(result))
}

fn file_name(result: &SubmissionResult) -> String {
    format!("{}.html", file_stem(&result.student.id))
}

/// Writes the pages that have changed, and removes those of submissions that are gone. The code
/// comes from `folders`.
pub fn write(class: &ClassReport, folders: &[PathBuf], out: &Path) -> Result<()> {
    let folder = out.join(FOLDER);
    files::write_if_changed(&folder.join(STYLE), include_str!("code.css"))?;
    let mut templates = Environment::new();
    templates.set_undefined_behavior(UndefinedBehavior::Strict);
    templates.add_template("code.html", TEMPLATE)?;
    let template = templates.get_template("code.html")?;
    let version = text::fingerprint([crate::BUILD, TEMPLATE]);

    // The members of a team share a page.
    let mut names = HashSet::new();
    let mut reports = Vec::from_iter(&class.reports);
    reports.retain(|report| names.insert(file_name(report.result)));
    let on_sheets = neighbours_on_sheets(&reports);

    let write_page = |(): &mut (), &at: &usize| -> Result<()> {
        let (report, result) = (reports[at], reports[at].result);
        let on_sheet = on_sheets.get(&*result.student.id);
        let frame = Frame::new(report, &Neighbours::at(&reports, at), on_sheet);
        let comments = format!("{:?}", report.comments.on_lines);
        let inputs = serde_json::to_string(&(&version, &frame, result, comments))?;
        let stamp = format!("{STAMP}{} -->", text::fingerprint([inputs]));
        let path = folder.join(file_name(result));
        if starts_with(&path, &stamp) {
            return Ok(());
        }
        let code = page::load_code(folders, result);
        // A page without its code gets no hash, as the code may be there next time.
        let stamp = if code.is_ok() {
            stamp
        } else {
            format!("{STAMP}-->")
        };
        let html = template.render(page::content(report, &frame, &code))?;
        files::write_if_changed(&path, stamp + &html)
    };
    let positions = Vec::from_iter(0..reports.len());
    let written = parallel::map(&positions, parallel::all_cores(), write_page);
    written.into_iter().collect::<Result<()>>()?;

    for path in paths_in(&folder) {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        if !names.contains(&*name) && starts_with(&path, STAMP) {
            remove_file(&path)?;
        }
    }
    Ok(())
}

/// By the submission's id: those before and after it on its marker's sheet, if there are several sheets.
fn neighbours_on_sheets<'a>(reports: &[&'a StudentReport]) -> BTreeMap<&'a str, Neighbours> {
    let mut sheets = BTreeMap::<_, Vec<_>>::new();
    for &report in reports {
        if let Some((marker, _)) = &report.marking.row {
            sheets.entry(marker).or_default().push(report);
        }
    }
    let (mut all, are_several) = (BTreeMap::new(), sheets.len() > 1);
    for sheet in sheets.values_mut().filter(|_| are_several) {
        sheet.sort_by_key(|report| &report.marking.row);
        for (at, report) in sheet.iter().enumerate() {
            all.insert(&*report.result.student.id, Neighbours::at(sheet, at));
        }
    }
    all
}

fn starts_with(path: &Path, start: &str) -> bool {
    let mut bytes = vec![0; start.len()];
    let read = File::open(path).and_then(|mut file| file.read_exact(&mut bytes));
    read.is_ok() && bytes == start.as_bytes()
}
