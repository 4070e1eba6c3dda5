//! `code/`: a page for each submission, on which staff read its code. It needs no script.

mod highlight;
mod listing;
mod notes;
mod page;

use std::collections::{BTreeMap, HashSet};
use std::fs::File;
use std::io::Read;
use std::path::Path;

use anyhow::Result;
use minijinja::{Environment, UndefinedBehavior};

use super::comments::Comments;
use crate::grading::model::names::file_stem;
use crate::grading::model::{Class, Mark, Piece};
use crate::grading::record::Record;
use crate::{files, parallel, text};
use page::{Frame, Neighbours};

pub const FOLDER: &str = "code";
const STYLE: &str = "code.css";
const TEMPLATE: &str = include_str!("code.html");
/// How every page starts. A hash of all that it was made from follows, so that a page which would
/// come out the same is not made again.
const STAMP: &str = "<!doctype html><!-- patience code view ";

/// The address of a submission's page, from the class page.
pub fn link(piece: &Piece) -> String {
    format!("{FOLDER}/{}", file_name(piece))
}

fn file_name(piece: &Piece) -> String {
    format!("{}.html", file_stem(&piece.id))
}

/// Writes the pages that have changed, and removes those of submissions that are gone.
pub fn write(class: &Class, record: &Record) -> Result<()> {
    let folder = record.out.join(FOLDER);
    files::write_if_changed(&folder.join(STYLE), include_str!("code.css"))?;
    let mut templates = Environment::new();
    templates.set_undefined_behavior(UndefinedBehavior::Strict);
    templates.add_template("code.html", TEMPLATE)?;
    let template = templates.get_template("code.html")?;
    let version = crate::BUILD;

    // The members of a team share a page.
    let marks = Vec::from_iter(class.one_for_each_piece());
    let names: HashSet<_> = marks.iter().map(|mark| file_name(&mark.piece)).collect();
    let on_sheets = neighbours_on_sheets(&marks);

    let write_page = |(): &mut (), &at: &usize| -> Result<()> {
        let (piece, comments) = (&marks[at].piece, Comments::on(&marks[at].piece, record));
        let on_sheet = on_sheets.get(&*piece.id);
        let frame = Frame::new(marks[at], &comments, &Neighbours::at(&marks, at), on_sheet);
        let on_lines = format!("{:?}", comments.on_lines);
        let made_from = (
            &version,
            &frame,
            &piece.hand_in,
            piece.result,
            &class.scheme.stubs,
            on_lines,
        );
        let inputs = serde_json::to_string(&made_from)?;
        let stamp = format!("{STAMP}{} -->", text::fingerprint([inputs]));
        let path = folder.join(file_name(piece));
        if starts_with(&path, &stamp) {
            return Ok(());
        }
        let code = page::load_code(record, piece);
        // A page without its code gets no hash, as the code may be there next time.
        let stamp = if code.is_ok() {
            stamp
        } else {
            format!("{STAMP}-->")
        };
        let html = template.render(page::content(piece, &comments, &frame, &code))?;
        files::write_if_changed(&path, stamp + &html)
    };
    let positions = Vec::from_iter(0..marks.len());
    let written = parallel::map(&positions, parallel::all_cores(), write_page);
    written.into_iter().collect::<Result<()>>()?;

    for path in files::paths_in(&folder)? {
        if !names.contains(&files::name_of(&path)) && starts_with(&path, STAMP) {
            files::remove_file(&path)?;
        }
    }
    Ok(())
}

/// By the submission's id: those before and after it on its marker's sheet, if there are several sheets.
fn neighbours_on_sheets<'a>(marks: &[&'a Mark]) -> BTreeMap<&'a str, Neighbours> {
    let mut sheets = BTreeMap::<_, Vec<_>>::new();
    for &mark in marks {
        if let Some((marker, _)) = &mark.piece.marking.row {
            sheets.entry(marker).or_default().push(mark);
        }
    }
    let (mut all, are_several) = (BTreeMap::new(), sheets.len() > 1);
    for sheet in sheets.values_mut().filter(|_| are_several) {
        sheet.sort_by_key(|mark| &mark.piece.marking.row);
        for (at, mark) in sheet.iter().enumerate() {
            all.insert(&*mark.piece.id, Neighbours::at(sheet, at));
        }
    }
    all
}

fn starts_with(path: &Path, start: &str) -> bool {
    let mut bytes = vec![0; start.len()];
    let read = File::open(path).and_then(|mut file| file.read_exact(&mut bytes));
    read.is_ok() && bytes == start.as_bytes()
}
