//! The addresses of the submissions' pages, and of the places in them that other pages link to.

use serde::Serialize;

use crate::grading::model::{Mark, Piece};
use crate::grading::render::holds::{self, Target};
use crate::grading::render::naming::Naming;

pub const FOLDER: &str = "code";

/// Each neighbour is an address and a name.
#[derive(Clone, Serialize)]
pub struct Neighbours {
    previous: Option<[String; 2]>,
    next: Option<[String; 2]>,
}

impl Neighbours {
    pub fn at(pieces: &[&Piece], at: usize, naming: &Naming) -> Neighbours {
        let link = |at: usize| {
            pieces
                .get(at)
                .map(|it| [file_name(it, naming), naming.piece(it)])
        };
        Neighbours {
            previous: at.checked_sub(1).and_then(link),
            next: link(at + 1),
        }
    }
}

/// The address of a submission's page, from the class page.
pub fn link(piece: &Piece, naming: &Naming) -> String {
    format!("{FOLDER}/{}", file_name(piece, naming))
}

/// The same, at the line of the first concern that has one. `team` has the mark of each member.
pub fn link_to_hold(team: &[&Mark], naming: &Naming) -> String {
    let mut holds = holds::of_team(team).into_iter();
    let first = holds.position(|it| !matches!(holds::target(it), Target::Nothing));
    let anchor = first.map_or(String::new(), |at| format!("#{}", hold_anchor(at)));
    link(&team[0].piece, naming) + &anchor
}

pub fn file_name(piece: &Piece, naming: &Naming) -> String {
    format!("{}.html", naming.key(&piece.id))
}

pub fn hold_anchor(number: usize) -> String {
    format!("hold-{}", number + 1)
}

/// `rule` is its index among those of the exercise.
pub fn rule_anchor(exercise: &str, rule: usize) -> String {
    format!("rule-{exercise}-{}", rule + 1)
}
