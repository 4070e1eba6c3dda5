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
use minijinja::{Environment, UndefinedBehavior, Value, context};

use super::comments::Comments;
use super::naming::Naming;
use crate::grading::model::{Class, Mark, Piece};
use crate::grading::record::Record;
use crate::{files, parallel, text};
use addresses::file_name;
pub(super) use addresses::rule_anchor;
pub use addresses::{FOLDER, Neighbours, link, link_to_hold};
pub use desk::Desk;
use page::Frame;

/// A file that the pages load from their own folder.
pub struct Asset {
    pub name: &'static str,
    pub text: &'static str,
}

pub const STYLE: Asset = Asset {
    name: "code.css",
    text: include_str!("code.css"),
};
pub const SCRIPT: Asset = Asset {
    name: "mark.js",
    text: include_str!("mark.js"),
};
const TEMPLATE: &str = "code.html";
/// How every page starts. A hash of all that it was made from follows, so that a page which would
/// come out the same is not made again.
const STAMP: &str = "<!doctype html><!-- patience code view ";

/// The templates of a submission's page.
pub struct Pages(Environment<'static>);

impl Pages {
    pub fn new() -> Result<Pages> {
        let mut templates = Environment::new();
        templates.set_undefined_behavior(UndefinedBehavior::Strict);
        templates.add_template(TEMPLATE, include_str!("code.html"))?;
        templates.add_template("desk.html", include_str!("desk.html"))?;
        Ok(Pages(templates))
    }

    /// Renders the page with the marker's controls, for `patience mark`. `team` has the mark of each member.
    pub fn with_desk(
        &self,
        team: &[&Mark],
        record: &Record,
        neighbours: &Neighbours,
        desk: &Desk,
    ) -> Result<String> {
        let piece = &team[0].piece;
        let (comments, code) = (Comments::on(piece, record), page::load_code(record, piece));
        let frame = Frame::new(team, &comments, neighbours, None, desk.naming);
        let content = page::content(team, &comments, &frame, &code);
        let html = self.render(content, Some(desk.content(team)))?;
        Ok(desk
            .naming
            .mask(piece)
            .html(&format!("<!doctype html>{html}")))
    }

    fn render(&self, page: Value, desk: Option<Value>) -> Result<String> {
        Ok(self
            .0
            .get_template(TEMPLATE)?
            .render(context! { desk, ..page })?)
    }
}

/// Writes the pages that have changed, and removes those of submissions that are gone.
pub(super) fn write(class: &Class, record: &Record) -> Result<()> {
    let (folder, pages, naming) = (record.out.join(FOLDER), Pages::new()?, &Naming::Open);
    files::write_if_changed(&folder.join(STYLE.name), STYLE.text)?;

    // The members of a team share a page.
    let teams = class.marks.iter().into_group_map_by(|mark| &mark.piece.id);
    let pieces = Vec::from_iter(class.pieces());
    let names: HashSet<_> = pieces
        .iter()
        .map(|piece| file_name(piece, naming))
        .collect();
    let on_sheets = neighbours_on_sheets(&pieces);

    let write_page = |(): &mut (), &at: &usize| -> Result<()> {
        let (piece, comments) = (pieces[at], Comments::on(pieces[at], record));
        let (team, in_class) = (&teams[&piece.id], Neighbours::at(&pieces, at, naming));
        let frame = Frame::new(
            team,
            &comments,
            &in_class,
            on_sheets.get(&*piece.id),
            naming,
        );
        let on_lines = format!("{:?}", comments.on_lines);
        let made_from = (
            crate::BUILD,
            &frame,
            &piece.hand_in,
            piece.result,
            &class.scheme.stubs,
            on_lines,
        );
        let inputs = serde_json::to_string(&made_from)?;
        let stamp = format!("{STAMP}{} -->", text::fingerprint([inputs]));
        let path = folder.join(file_name(piece, naming));
        if file_starts_with(&path, &stamp) {
            return Ok(());
        }
        let code = page::load_code(record, piece);
        // A page without its code gets no hash, as the code may be there next time.
        let stamp = if code.is_ok() {
            stamp
        } else {
            format!("{STAMP}-->")
        };
        let html = pages.render(page::content(team, &comments, &frame, &code), None)?;
        files::write_if_changed(&path, stamp + &html)
    };
    let positions = Vec::from_iter(0..pieces.len());
    let written = parallel::map(&positions, parallel::all_cores(), write_page);
    written.into_iter().collect::<Result<()>>()?;

    for path in files::paths_in(&folder)? {
        if !names.contains(&files::name_of(&path)) && file_starts_with(&path, STAMP) {
            files::remove_file(&path)?;
        }
    }
    Ok(())
}

/// The neighbours of each piece on its marker's sheet, by the piece's id. It is empty unless there are several
/// sheets.
fn neighbours_on_sheets<'a>(pieces: &[&'a Piece]) -> BTreeMap<&'a str, Neighbours> {
    let mut sheets = BTreeMap::<_, Vec<_>>::new();
    for &piece in pieces {
        if let Some((marker, _)) = &piece.marking.row {
            sheets.entry(marker).or_default().push(piece);
        }
    }
    let (mut all, are_several) = (BTreeMap::new(), sheets.len() > 1);
    for sheet in sheets.values_mut().filter(|_| are_several) {
        sheet.sort_by_key(|piece| &piece.marking.row);
        for (at, piece) in sheet.iter().enumerate() {
            all.insert(&*piece.id, Neighbours::at(sheet, at, &Naming::Open));
        }
    }
    all
}

fn file_starts_with(path: &Path, start: &str) -> bool {
    let mut bytes = vec![0; start.len()];
    let read = File::open(path).and_then(|mut file| file.read_exact(&mut bytes));
    read.is_ok() && bytes == start.as_bytes()
}
