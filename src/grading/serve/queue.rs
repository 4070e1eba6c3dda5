//! What waits for one person: held marks, and then their unmarked students.

use itertools::Itertools;

use crate::grading::model::names::same_name;
use crate::grading::model::{Mark, MarkerSheet};
use crate::grading::render::Waiting;
use crate::text;
use crate::ui::{Lines, Tone};

/// Why a piece waits.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Need {
    Held,
    Unmarked,
}

pub struct Queue<'a> {
    marker: &'a str,
    /// Someone who has no sheet looks after the whole class.
    has_sheet: bool,
    /// What each piece needs from this person, if anything, in the order of the pages.
    needs: Vec<Option<Need>>,
}

fn has_sheet(sheets: &[MarkerSheet], marker: &str) -> bool {
    sheets.iter().any(|sheet| same_name(&sheet.marker, marker))
}

/// A warning if there are sheets and `marker` has none, so that a slip in the name does not go unnoticed.
pub fn remarks(sheets: &[MarkerSheet], marker: &str) -> Lines {
    if sheets.is_empty() || has_sheet(sheets, marker) {
        return Lines::default();
    }
    let markers = text::listed(sheets.iter().map(|it| it.marker.clone()).unique());
    let words = format!(
        "The class is shared out to {markers}. As {marker}, you are given all of it. To mark one share, give --as NAME."
    );
    Lines::new(Tone::Advice, words)
}

impl<'a> Queue<'a> {
    pub fn new(sheets: &[MarkerSheet], marker: &'a str, pieces: usize) -> Queue<'a> {
        Queue {
            marker,
            has_sheet: has_sheet(sheets, marker),
            needs: vec![None; pieces],
        }
    }

    /// Updates the need of the piece at index `at`, from the marks that its members have now.
    pub fn update(&mut self, at: usize, team: &[Mark]) {
        self.needs[at] = match team[0].piece.marker() {
            Some(owner) if self.has_sheet && !same_name(owner, self.marker) => None,
            _ if team.iter().all(Mark::is_final) => None,
            _ if team.iter().any(Mark::needs_a_look) => Some(Need::Held),
            _ => Some(Need::Unmarked),
        };
    }

    pub fn waiting(&self) -> Waiting<'a> {
        let count = |need| self.needs.iter().filter(|it| **it == Some(need)).count();
        Waiting {
            marker: self.marker,
            held: count(Need::Held),
            unmarked: count(Need::Unmarked),
        }
    }

    /// Where the piece at index `at` comes in the queue, as one number for an address. Held pieces have the low
    /// ranks.
    pub fn rank_of(&self, at: usize) -> usize {
        match self.needs[at] {
            Some(Need::Held) => at,
            _ => at + self.needs.len(),
        }
    }

    /// The index of the next piece that waits after `rank`, going round to the start. The piece that had that rank
    /// comes last.
    pub fn next(&self, rank: Option<usize>) -> Option<usize> {
        let waiting = (0..self.needs.len()).filter(|&at| self.needs[at].is_some());
        waiting.min_by_key(|&at| {
            let is_same = rank.is_some_and(|rank| rank % self.needs.len() == at);
            (is_same, Some(self.rank_of(at)) <= rank, self.rank_of(at))
        })
    }
}
