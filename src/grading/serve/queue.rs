//! What waits for one person: held marks, and then their unmarked students.

use itertools::Itertools;

use crate::grading::model::names::same_name;
use crate::grading::model::{Concern, Mark, MarkerSheet};
use crate::text;
use crate::ui::{Lines, Tone};

/// Why a piece waits. The queue has them in this order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Need {
    Held,
    Unmarked,
}

pub struct Queue {
    /// The marker whose share this is. It is `None` for someone who has no sheet, and so looks after the whole class.
    marker: Option<String>,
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
    Lines::new(
        Tone::Advice,
        format!(
            "The class is shared out to {markers}. As {marker}, you are given all of it. To mark one share, give --as NAME."
        ),
    )
}

impl Queue {
    pub fn new(sheets: &[MarkerSheet], marker: &str, pieces: usize) -> Queue {
        Queue {
            marker: has_sheet(sheets, marker).then(|| marker.into()),
            needs: vec![None; pieces],
        }
    }

    /// Updates the need of the piece at index `at`, from the marks that its members have now.
    pub fn update(&mut self, at: usize, team: &[&Mark]) {
        let owner = team[0].piece.marking.row.as_ref().map(|(marker, _)| marker);
        let is_own = owner
            .zip(self.marker.as_ref())
            .is_none_or(|(owner, own)| same_name(owner, own));
        let concerns = team.iter().flat_map(|mark| &mark.concerns);
        let need = |concern: &Concern| {
            if concern.is_routine() {
                Need::Unmarked
            } else {
                Need::Held
            }
        };
        self.needs[at] = concerns.map(need).min().filter(|_| is_own);
    }

    pub fn count(&self, need: Need) -> usize {
        self.needs.iter().filter(|it| **it == Some(need)).count()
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
        let is_other = |at: &usize| rank.is_none_or(|rank| rank % self.needs.len() != *at);
        let waiting = (0..self.needs.len()).filter(|&at| self.needs[at].is_some());
        waiting.min_by_key(|at| {
            (
                !is_other(at),
                Some(self.rank_of(*at)) <= rank,
                self.rank_of(*at),
            )
        })
    }
}
