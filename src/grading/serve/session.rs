//! Answering the page's requests, one after another.
//!
//! The folder is read once, and again only when a run or a sheet has changed it. After an edit, only its own piece is
//! settled again, so a large class is as quick to mark as a small one.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Receiver, Sender};

use anyhow::Result;
use itertools::Itertools;
use oxhttp::model::StatusCode;

use super::action::{Form, PieceState};
use super::answer::{Answer, Ask};
use super::gate::random_id;
use super::queue::{Need, Queue};
use super::report_writer::ReportWriter;
use crate::grading::model::{Change, Decisions, Edit, Edits, Mark, Piece, Seen};
use crate::grading::record::{EditReader, EditWriter, state_of_inputs};
use crate::grading::render::code_view::{self, Desk, Neighbours, Pages};
use crate::grading::render::{Naming, Overview, class_page};
use crate::grading::run::Snapshot;
use crate::grading::settle::{self, Settler};

pub struct Settings {
    pub out: PathBuf,
    pub marker: String,
    pub is_blind: bool,
    pub report_writer: Arc<ReportWriter>,
    pub should_end: Arc<AtomicBool>,
}

pub enum Message {
    Ask(Ask, Sender<Answer>),
    End,
}

/// Answers requests until it is told to end. If the folder cannot be read, the request gets that error, and the next
/// one tries again.
pub fn answer_all(settings: &Settings, inbox: &Receiver<Message>) {
    let (mut edit_writer, mut message) =
        (EditWriter::default(), inbox.recv().unwrap_or(Message::End));
    while let Message::Ask(_, reply) = &message {
        let reply = reply.clone();
        message = answer_until_stale(settings, &mut edit_writer, message, inbox).unwrap_or_else(
            |error| {
                let _ = reply.send(Answer::failure(&error));
                inbox.recv().unwrap_or(Message::End)
            },
        );
    }
}

/// Reads the folder, and answers `message` and those after it for as long as the folder is unchanged. Returns the
/// first message that it has not answered. An error means that the folder could not be read.
fn answer_until_stale(
    settings: &Settings,
    edit_writer: &mut EditWriter,
    mut message: Message,
    inbox: &Receiver<Message>,
) -> Result<Message> {
    let state = state_of_inputs(&settings.out);
    let (mut snapshot, edit_reader) = Snapshot::of(&settings.out)?;
    let edits = std::mem::take(&mut snapshot.typed.edits);
    let mut session = Session::new(settings, &snapshot, edits, edit_reader)?;
    while let Message::Ask(ask, reply) = &message {
        let answer = session.answer(ask, edit_writer);
        let _ = reply.send(answer.unwrap_or_else(|error| Answer::failure(&error)));
        message = inbox.recv().unwrap_or(Message::End);
        if state != state_of_inputs(&settings.out) {
            break;
        }
    }
    Ok(message)
}

/// The class as it was read from the folder, kept current with the edits since. A piece's number, `at`, is its
/// position in the order of the pages.
struct Session<'a> {
    settings: &'a Settings,
    snapshot: &'a Snapshot,
    settler: Settler<'a, 'a>,
    /// For each piece, its index in `settler`.
    order: Vec<usize>,
    /// The number of each piece, by its id and by those of its members.
    by_id: HashMap<String, usize>,
    /// The number of each piece, by its key in an address.
    by_key: HashMap<String, usize>,
    /// For each piece, each member's mark and what the page shows of it.
    teams: Vec<Vec<(Mark<'a>, Seen)>>,
    queue: Queue,
    edits: Edits,
    edit_reader: EditReader,
    /// A copy of the record's decisions, with what settling has added. It is never saved, as the next reports add the
    /// same.
    decisions: Decisions,
    naming: Naming,
    pages: Pages,
}

impl<'a> Session<'a> {
    fn new(
        settings: &'a Settings,
        snapshot: &'a Snapshot,
        edits: Edits,
        edit_reader: EditReader,
    ) -> Result<Self> {
        let Snapshot {
            record,
            roster,
            typed,
            ..
        } = snapshot;
        let naming = match settings.is_blind {
            true => Naming::blind(
                &record
                    .sources(&record.facts.scheme.stubs)?
                    .unwrap_or_default(),
            ),
            false => Naming::Open,
        };
        let settler = Settler::new(&record.facts, &record.decisions, roster, typed, &edits);
        let pieces = &settler.pieces;
        let mut order = (0..pieces.len())
            .filter(|&at| !pieces[at].members.is_empty())
            .collect_vec();
        match naming.is_blind() {
            true => order.sort_by_cached_key(|&at| naming.key(&pieces[at].id)),
            false => {
                order.sort_by_cached_key(|&at| pieces[at].members.iter().map(|it| it.rank()).min())
            }
        }
        let numbered = || order.iter().map(|&index| &pieces[index]).zip(0..);
        let mut session = Session {
            by_id: numbered()
                .flat_map(|(piece, at)| piece.ids().into_iter().map(move |id| (id.into(), at)))
                .collect(),
            by_key: numbered()
                .map(|(piece, at)| (naming.key(&piece.id), at))
                .collect(),
            teams: vec![Vec::new(); order.len()],
            queue: Queue::new(&typed.sheets, &settings.marker, order.len()),
            decisions: record.decisions.clone(),
            pages: Pages::new()?,
            settings,
            snapshot,
            settler,
            order,
            edits,
            edit_reader,
            naming,
        };
        (0..session.order.len()).for_each(|at| session.settle(at));
        Ok(session)
    }

    fn settle(&mut self, at: usize) {
        self.teams[at] = self
            .settler
            .marks_of(self.order[at], &self.edits, &mut self.decisions);
        self.queue.update(at, &marks_in(&self.teams[at]));
    }

    /// Takes in what this marker and any other have saved since the last request.
    fn catch_up(&mut self) -> Result<()> {
        let (mut changed, new) = (Vec::new(), self.edit_reader.read_new()?);
        new.iter().for_each(|edit| self.edits.add(edit.clone()));
        for edit in &new {
            let edit = match &edit.change {
                Change::Undo { edit: undone } => self.edits.get(undone).unwrap_or(edit),
                _ => edit,
            };
            match edit.change {
                Change::Wording { .. } => changed.extend(0..self.order.len()),
                _ => changed.extend(edit.change.subject().and_then(|id| self.by_id.get(id))),
            }
        }
        changed.into_iter().unique().for_each(|at| self.settle(at));
        Ok(())
    }

    fn answer(&mut self, ask: &Ask, edit_writer: &mut EditWriter) -> Result<Answer> {
        self.catch_up()?;
        let name = ask
            .path
            .strip_prefix(code_view::FOLDER)
            .and_then(|it| it.strip_prefix('/'));
        let piece = name.and_then(|it| self.by_key.get(it.strip_suffix(".html")?));
        Ok(match (&*ask.path, &ask.body) {
            ("save", Some(body)) => self.save(body, edit_writer)?,
            ("finish", Some(_)) => self.finish()?,
            (_, Some(_)) => Answer::not_found(),
            ("" | "next", _) => Answer::GoTo(
                self.next(
                    ask.query
                        .strip_prefix("after=")
                        .and_then(|it| it.parse().ok()),
                ),
            ),
            (class_page::FILE, _) => Answer::Page(self.class_page()?),
            _ if name == Some(code_view::STYLE.name) => {
                Answer::File("text/css; charset=utf-8", code_view::STYLE.text)
            }
            _ if name == Some(code_view::SCRIPT.name) => {
                Answer::File("text/javascript; charset=utf-8", code_view::SCRIPT.text)
            }
            _ if let Some(&at) = piece => Answer::Page(self.code_page(at)?),
            _ => Answer::not_found(),
        })
    }

    fn piece(&self, at: usize) -> &Piece<'a> {
        &self.settler.pieces[self.order[at]]
    }

    fn state_of(&self, at: usize) -> PieceState<'_> {
        PieceState {
            team: &self.teams[at],
            edits: &self.edits,
            record: &self.snapshot.record,
            naming: &self.naming,
        }
    }

    /// The address of the piece that waits after `rank` in the queue, or of the class page if none waits.
    fn next(&self, rank: Option<usize>) -> String {
        let next = self.queue.next(rank);
        next.map_or(class_page::FILE.into(), |at| {
            code_view::link_to_hold(&marks_in(&self.teams[at]), &self.naming)
        })
    }

    fn class_page(&self) -> Result<String> {
        let Snapshot {
            record,
            typed,
            gradebook,
            ..
        } = self.snapshot;
        let mut class = self.settler.class_of(
            self.teams
                .iter()
                .flatten()
                .map(|(mark, _)| mark.clone())
                .collect(),
        );
        if self.naming.is_blind() {
            class
                .marks
                .sort_by_cached_key(|mark| self.naming.key(&mark.student.id));
        }
        let booking = gradebook
            .as_ref()
            .map(|it| settle::book(&class, it, &mut self.decisions.clone(), false));
        let overview = Overview::new(&class, record, typed, booking.as_ref(), None);
        let queue = class_page::QueueSummary {
            marker: &self.settings.marker,
            held: self.queue.count(Need::Held),
            unmarked: self.queue.count(Need::Unmarked),
        };
        class_page::render(&class, record, &overview, &self.naming, Some(queue))
    }

    fn code_page(&self, at: usize) -> Result<String> {
        let first = at.saturating_sub(1);
        let around = (first..self.order.len().min(at + 2))
            .map(|it| self.piece(it))
            .collect_vec();
        let desk = Desk {
            marker: &self.settings.marker,
            naming: &self.naming,
            edits: &self.edits,
            shown: self.state_of(at).fingerprint()?,
            next: format!("../next?after={}", self.queue.rank_of(at)),
            held: self.queue.count(Need::Held),
            unmarked: self.queue.count(Need::Unmarked),
        };
        let neighbours = Neighbours::at(&around, at - first, &self.naming);
        self.pages.with_desk(
            &marks_in(&self.teams[at]),
            &self.snapshot.record,
            &neighbours,
            &desk,
        )
    }

    /// Saves the change that `body` asks for. The answer reports success only once the change is on the disk.
    fn save(&mut self, body: &str, edit_writer: &mut EditWriter) -> Result<Answer> {
        let Ok(form) = serde_json::from_str::<Form>(body) else {
            return Ok(Answer::text(
                StatusCode::BAD_REQUEST,
                "That was not understood. Load the page again.",
            ));
        };
        let Some(&at) = self.by_key.get(&form.student) else {
            return Ok(Answer::text(
                StatusCode::CONFLICT,
                "This work is no longer in the class.",
            ));
        };
        let (change, summary) = match form.read(&self.state_of(at)) {
            Ok(read) => read,
            Err(error) => return Ok(Answer::text(StatusCode::CONFLICT, error)),
        };
        let edit = Edit {
            id: random_id()?,
            by: self.settings.marker.clone(),
            at: jiff::Timestamp::now()
                .as_millisecond()
                .max(self.edits.latest + 1),
            summary,
            change,
        };
        // The exports lack this edit, so withdraw them twice: before saving it, in case of a kill, and afterwards, in
        // case a run has just written them again.
        let record = &self.snapshot.record;
        record.withdraw_exports()?;
        edit_writer.append(&record.out, &edit)?;
        self.settings.report_writer.note_change();
        record.withdraw_exports()?;
        Ok(Answer::text(
            StatusCode::OK,
            self.naming.mask(self.piece(at)).text(&edit.summary),
        ))
    }

    fn finish(&self) -> Result<Answer> {
        let lines = self.settings.report_writer.write()?;
        self.settings.should_end.store(true, Ordering::Relaxed);
        Ok(Answer::text(
            StatusCode::OK,
            format!("{lines}\nAll is saved. You can close this page."),
        ))
    }
}

fn marks_in<'a, 'b>(team: &'b [(Mark<'a>, Seen)]) -> Vec<&'b Mark<'a>> {
    team.iter().map(|(mark, _)| mark).collect()
}
