//! `code/`: a page for each submission, on which staff read its code. As a file it has no script.
//! `patience mark` serves the same page with a [`Desk`].

mod addresses;
mod desk;
mod highlight;
mod listing;
mod notes;
mod page;

use std::collections::{BTreeMap, HashSet};
use std::fs::File;
use std::io::Read;
use std::path::Path;

use anyhow::Result;
use itertools::Itertools;
use minijinja::{Value, context};

use super::comments::Comments;
use super::html;
use super::naming::Naming;
use crate::grading::model::{Class, Piece};
use crate::grading::record::Record;
use crate::{files, parallel, text};
pub(super) use addresses::rule_anchor;
pub use addresses::{FOLDER, link, link_to_hold};
use addresses::{file_name, neighbours};
pub use desk::Desk;

// The files that the pages load from their own folder.
pub const STYLE_FILE: &str = "code.css";
pub const STYLE: &str = include_str!("code.css");
pub const SCRIPT_FILE: &str = "mark.js";
pub const SCRIPT: &str = include_str!("mark.js");

const TEMPLATE: &str = "code.html";
/// How every page starts. A hash of all that it was made from follows, so that a page which would
/// come out the same is not made again.
const STAMP: &str = "<!doctype html><!-- patience code view ";

/// Renders the page of `pieces[at]` with the marker's controls, for `patience mark`.
pub fn with_desk(pieces: &[&Piece], at: usize, desk: &Desk) -> Result<String> {
    let Desk {
        team,
        record,
        naming,
        ..
    } = *desk;
    let piece = &team[0].piece;
    let (comments, code) = (Comments::on(piece, record), page::load_code(record, piece));
    let content = context! {
        frame => page::frame(team, &comments, naming, neighbours(pieces, at, naming), None),
        desk => desk.content()?,
        ..page::content(team, &comments, &code)
    };
    let html = format!("<!doctype html>{}", html::render(TEMPLATE, content)?);
    Ok(naming.mask(piece).html(&html))
}

/// Writes the pages that have changed, and removes those of submissions that are gone.
pub(super) fn write(class: &Class, record: &Record) -> Result<()> {
    let (folder, naming) = (record.out.join(FOLDER), &Naming::Open);
    files::write_if_changed(&folder.join(STYLE_FILE), STYLE)?;

    // The members of a team share a page.
    let marks = class.marks.iter().map(|it| (&it.piece.id, it.clone()));
    let (teams, pieces) = (marks.into_group_map(), class.pieces().collect_vec());
    let on_sheets = neighbours_on_sheets(&pieces);

    let write_page = |(): &mut (), &at: &usize| -> Result<()> {
        let (piece, in_class) = (pieces[at], neighbours(&pieces, at, naming));
        let (team, comments) = (&teams[&piece.id], Comments::on(piece, record));
        let frame = page::frame(team, &comments, naming, in_class, on_sheets.get(&*piece.id));
        let shown = serde_json::to_string(&(&frame, &piece.hand_in, piece.result))?;
        let on_lines = format!("{:?}", comments.on_lines);
        let hash = text::fingerprint([crate::BUILD, &class.scheme.stubs, &shown, &on_lines]);
        let mut stamp = format!("{STAMP}{hash} -->");
        let path = folder.join(file_name(piece, naming));
        if file_starts_with(&path, &stamp) {
            return Ok(());
        }
        let code = page::load_code(record, piece);
        // A page without its code gets no hash, as the code may be there next time.
        if code.is_err() {
            stamp = format!("{STAMP}-->");
        }
        let content = context! { frame, desk => false, ..page::content(team, &comments, &code) };
        files::write_if_changed(&path, stamp + &html::render(TEMPLATE, content)?)
    };
    let positions = Vec::from_iter(0..pieces.len());
    let written = parallel::map(&positions, parallel::all_cores(), write_page);
    written.into_iter().collect::<Result<()>>()?;

    let names: HashSet<_> = pieces.iter().map(|it| file_name(it, naming)).collect();
    for path in files::paths_in(&folder)? {
        if !names.contains(&files::name_of(&path)) && file_starts_with(&path, STAMP) {
            files::remove_file(&path)?;
        }
    }
    Ok(())
}

/// The neighbours of each piece on its marker's sheet, by the piece's id. It is empty unless there are several
/// sheets.
fn neighbours_on_sheets<'a>(pieces: &[&'a Piece]) -> BTreeMap<&'a str, Value> {
    let on_sheets = pieces.iter().filter_map(|&it| Some((it.marker()?, it)));
    let sheets = on_sheets.into_group_map();
    let (mut all, are_several) = (BTreeMap::new(), sheets.len() > 1);
    for mut sheet in sheets.into_values().filter(|_| are_several) {
        sheet.sort_by_key(|&piece| &piece.marking.row);
        for (at, piece) in sheet.iter().enumerate() {
            all.insert(&*piece.id, neighbours(&sheet, at, &Naming::Open));
        }
    }
    all
}

fn file_starts_with(path: &Path, start: &str) -> bool {
    let mut bytes = vec![0; start.len()];
    let read = File::open(path).and_then(|mut file| file.read_exact(&mut bytes));
    read.is_ok() && bytes == start.as_bytes()
}
