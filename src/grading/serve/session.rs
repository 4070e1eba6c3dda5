//! Answering the page's requests, one after another.
//!
//! The folder is read once, and again only when a run or a sheet has changed it. After an edit, only its own piece is
//! settled again, so a large class is as quick to mark as a small one.

use std::collections::HashMap;
use std::iter::Peekable;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::Sender;

use anyhow::Result;
use itertools::Itertools;
use jiff::Timestamp;
use oxhttp::model::StatusCode;

use super::action::Form;
use super::answer::{Answer, Ask};
use super::gate::random_id;
use super::queue::Queue;
use super::report_writer::ReportWriter;
use crate::grading::model::{Decisions, Edit, EditKind, Edits, Mark, Piece, Student};
use crate::grading::record::{EditReader, EditWriter};
use crate::grading::render::code_view::{self, Desk};
use crate::grading::render::{Naming, Overview, class_page};
use crate::grading::run::Snapshot;
use crate::grading::settle::{self, Settler};

/// The arguments of `patience mark`.
pub struct Request {
    pub out: PathBuf,
    pub marker: String,
    pub is_blind: bool,
    /// The port to listen on. With `None`, any free port is used.
    pub port: Option<u16>,
}

/// What stays the same while the folder changes.
pub struct Host {
    pub request: Request,
    pub report_writer: Arc<ReportWriter>,
    pub should_end: Arc<AtomicBool>,
}

/// What was asked, and where the answer goes.
pub type Message = (Ask, Sender<Answer>);

impl Host {
    /// Answers each message, by the folder as it was `first` read until that changes. If the folder cannot be read,
    /// the message gets that error, and the next one tries again.
    pub fn answer_all(&self, first: (Snapshot, EditReader), inbox: impl Iterator<Item = Message>) {
        let (mut first, mut inbox) = (Some(first), inbox.fuse().peekable());
        let mut edit_writer = EditWriter::default();
        while inbox.peek().is_some() {
            let current = first.take().filter(|(snapshot, _)| snapshot.is_current());
            let read = current.map_or_else(|| Snapshot::of(&self.request.out), Ok);
            let outcome =
                read.and_then(|it| self.answer_until_stale(it, &mut edit_writer, &mut inbox));
            if let Err(error) = outcome
                && let Some((_, reply)) = inbox.next()
            {
                let _ = reply.send(Answer::failure(&error));
            }
        }
    }

    /// Answers the next message, and those after it for as long as the folder is unchanged. After an error, it has
    /// answered none.
    fn answer_until_stale(
        &self,
        (mut snapshot, edit_reader): (Snapshot, EditReader),
        edit_writer: &mut EditWriter,
        inbox: &mut Peekable<impl Iterator<Item = Message>>,
    ) -> Result<()> {
        let edits = std::mem::take(&mut snapshot.typed.edits);
        let Snapshot { record, typed, .. } = &snapshot;
        let roster = &snapshot.list.roster;
        let settler = Settler::new(&record.facts, &record.decisions, roster, typed, &edits);
        let mut session = Session::new(self, &snapshot, &settler, edits, edit_reader)?;
        let mut message = inbox.next();
        while let Some((ask, reply)) = message {
            let answer = session.answer(&ask, edit_writer);
            let _ = reply.send(answer.unwrap_or_else(|error| Answer::failure(&error)));
            message = inbox.next_if(|_| snapshot.is_current());
        }
        Ok(())
    }
}

/// The class as it was read from the folder, kept current with the edits since.
struct Session<'a> {
    host: &'a Host,
    snapshot: &'a Snapshot,
    settler: &'a Settler<'a, 'a>,
    /// In the order of the pages. A piece's number, `at`, is its index here.
    pieces: Vec<&'a Piece<'a>>,
    /// The number of each piece, by its id and by those of its members.
    by_id: HashMap<&'a str, usize>,
    /// The number of each piece, by its key in an address.
    by_key: HashMap<String, usize>,
    /// For each piece, each member's mark.
    teams: Vec<Vec<Mark<'a>>>,
    queue: Queue<'a>,
    edits: Edits,
    edit_reader: EditReader,
    /// A copy of the record's decisions, with what settling has added. It is never saved, as the next reports add the
    /// same.
    decisions: Decisions,
    naming: Naming,
}

impl<'a> Session<'a> {
    fn new(
        host: &'a Host,
        snapshot: &'a Snapshot,
        settler: &'a Settler<'a, 'a>,
        edits: Edits,
        edit_reader: EditReader,
    ) -> Result<Self> {
        let record = &snapshot.record;
        let mut pieces = Vec::from_iter(settler.pieces.iter().filter(|it| !it.members.is_empty()));
        let mut naming = Naming::Open;
        if host.request.is_blind {
            let stubs = record.sources(&record.facts.scheme.stubs)?;
            naming = Naming::blind(&stubs.unwrap_or_default());
            pieces.sort_by_cached_key(|piece| naming.key(&piece.id));
        } else {
            pieces.sort_by_cached_key(|piece| piece.members.iter().map(Student::rank).min());
        }
        let (mut by_id, mut by_key) = (HashMap::new(), HashMap::new());
        for (at, &piece) in pieces.iter().enumerate() {
            by_id.extend(piece.ids().into_iter().map(|id| (id, at)));
            by_key.insert(naming.key(&piece.id), at);
        }
        let mut session = Session {
            teams: vec![Vec::new(); pieces.len()],
            queue: Queue::new(&snapshot.typed.sheets, &host.request.marker, pieces.len()),
            decisions: record.decisions.clone(),
            host,
            snapshot,
            settler,
            pieces,
            by_id,
            by_key,
            edits,
            edit_reader,
            naming,
        };
        (0..session.pieces.len()).for_each(|at| session.settle(at));
        Ok(session)
    }

    fn settle(&mut self, at: usize) {
        let (piece, settler) = (self.pieces[at], self.settler);
        self.teams[at] = settler.marks_of(piece, &self.edits, &mut self.decisions);
        self.queue.update(at, &self.teams[at]);
    }

    /// Takes in what this marker and any other have saved since the last request.
    fn catch_up(&mut self) -> Result<()> {
        let (mut changed, new) = (Vec::new(), self.edit_reader.read_new()?);
        new.iter().for_each(|edit| self.edits.add(edit.clone()));
        for edit in &new {
            let edit = match &edit.change {
                EditKind::Undo { edit: undone } => self.edits.get(undone).unwrap_or(edit),
                _ => edit,
            };
            match edit.change {
                EditKind::Wording { .. } => changed.extend(0..self.pieces.len()),
                _ => changed.extend(edit.change.subject().and_then(|id| self.by_id.get(id))),
            }
        }
        changed.into_iter().unique().for_each(|at| self.settle(at));
        Ok(())
    }

    fn answer(&mut self, ask: &Ask, edit_writer: &mut EditWriter) -> Result<Answer> {
        self.catch_up()?;
        let in_folder = ask.path.split_once('/');
        let in_folder = in_folder.filter(|(folder, _)| *folder == code_view::FOLDER);
        let name = in_folder.map_or("", |(_, name)| name);
        let piece = name
            .strip_suffix(".html")
            .and_then(|it| self.by_key.get(it));
        Ok(match (&*ask.path, &ask.body) {
            ("save", Some(body)) => self.save(body, edit_writer)?,
            ("finish", Some(_)) => self.finish()?,
            (_, Some(_)) => Answer::not_found(),
            ("" | "next", _) => Answer::GoTo(self.next(&ask.query)),
            (class_page::FILE, _) => Answer::Page(self.class_page()?),
            _ if name == code_view::STYLE_FILE => {
                Answer::File("text/css; charset=utf-8", code_view::STYLE)
            }
            _ if name == code_view::SCRIPT_FILE => {
                Answer::File("text/javascript; charset=utf-8", code_view::SCRIPT)
            }
            _ if let Some(&at) = piece => {
                Answer::Page(code_view::with_desk(&self.pieces, at, &self.desk(at))?)
            }
            _ => Answer::not_found(),
        })
    }

    fn desk(&self, at: usize) -> Desk<'_> {
        Desk {
            team: &self.teams[at],
            edits: &self.edits,
            record: &self.snapshot.record,
            naming: &self.naming,
            waiting: self.queue.waiting(),
            next: format!("../next?after={}", self.queue.rank_of(at)),
        }
    }

    /// The address of the piece that waits after the rank in `query`, or of the class page if none waits.
    fn next(&self, query: &str) -> String {
        let rank = query.strip_prefix("after=").and_then(|it| it.parse().ok());
        match self.queue.next(rank) {
            Some(at) => code_view::link_to_hold(&self.teams[at], &self.naming),
            None => class_page::FILE.into(),
        }
    }

    fn class_page(&self) -> Result<String> {
        let (mut class, naming) = (self.settler.class_of(self.teams.concat()), &self.naming);
        if naming.is_blind() {
            (class.marks).sort_by_cached_key(|mark| naming.key(&mark.student.id));
        }
        let book = |gradebook| settle::book(&class, gradebook, &mut self.decisions.clone(), false);
        let booking = self.snapshot.list.gradebook.as_ref().map(book);
        let overview = Overview {
            class: &class,
            record: &self.snapshot.record,
            sheets: &self.snapshot.typed.sheets,
            booking: booking.as_ref(),
            undelivered: None,
        };
        class_page::render(&overview, naming, Some(self.queue.waiting()))
    }

    /// Saves the change that `body` asks for. The answer reports success only once the change is on the disk.
    fn save(&mut self, body: &str, edit_writer: &mut EditWriter) -> Result<Answer> {
        let Ok(form) = serde_json::from_str::<Form>(body) else {
            let why = "That was not understood. Load the page again.";
            return Ok(Answer::text(StatusCode::BAD_REQUEST, why));
        };
        let Some(&at) = self.by_key.get(&form.student) else {
            let why = "This work is no longer in the class.";
            return Ok(Answer::text(StatusCode::CONFLICT, why));
        };
        let (change, summary) = match form.read(&self.desk(at)) {
            Ok(read) => read,
            Err(error) => return Ok(Answer::text(StatusCode::CONFLICT, error)),
        };
        let edit = Edit {
            id: random_id()?,
            by: self.host.request.marker.clone(),
            at: Timestamp::now().as_millisecond().max(self.edits.latest + 1),
            summary,
            change,
        };
        // The exports lack this edit, so withdraw them twice: before saving it, in case of a kill, and afterwards, in
        // case a run has just written them again.
        let record = &self.snapshot.record;
        record.withdraw_exports()?;
        edit_writer.append(&record.out, &edit)?;
        self.host.report_writer.note_change();
        record.withdraw_exports()?;
        let summary = self.naming.mask(self.pieces[at]).text(&edit.summary);
        Ok(Answer::text(StatusCode::OK, summary))
    }

    fn finish(&self) -> Result<Answer> {
        let lines = self.host.report_writer.write()?;
        self.host.should_end.store(true, Ordering::Relaxed);
        let words = format!("{lines}\nAll is saved. You can close this page.");
        Ok(Answer::text(StatusCode::OK, words))
    }
}
