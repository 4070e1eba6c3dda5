//! The addresses of the submissions' pages, and of the places in them that other pages link to.

use minijinja::{Value, context};

use crate::grading::model::{Mark, Piece};
use crate::grading::render::holds;
use crate::grading::render::naming::Naming;

pub const FOLDER: &str = "code";

/// The pages before and after that of `pieces[at]`, each as an address and a name.
pub fn neighbours(pieces: &[&Piece], at: usize, naming: &Naming) -> Value {
    let link = |at: usize| {
        let piece = pieces.get(at)?;
        Some(vec![file_name(piece, naming), naming.piece(piece)])
    };
    context! { previous => at.checked_sub(1).and_then(link), next => link(at + 1) }
}

/// The address of a submission's page, from the class page.
pub fn link(piece: &Piece, naming: &Naming) -> String {
    format!("{FOLDER}/{}", file_name(piece, naming))
}

/// Like [`link`], but it leads to the first hold that has a place in the code. `team` has the mark of each member.
pub fn link_to_hold(team: &[Mark], naming: &Naming) -> String {
    let first = holds::of_team(team).into_iter().position(holds::has_place);
    let anchor = first.map_or(String::new(), |at| format!("#{}", hold_anchor(at)));
    link(&team[0].piece, naming) + &anchor
}

pub fn file_name(piece: &Piece, naming: &Naming) -> String {
    format!("{}.html", naming.key(&piece.id))
}

/// The HTML id of a hold's note. `number` is the hold's index in [`holds::of_team`].
pub fn hold_anchor(number: usize) -> String {
    format!("hold-{}", number + 1)
}

/// The HTML id of a failed rule's note. `rule` is its index among the rules of the exercise.
pub fn rule_anchor(exercise: &str, rule: usize) -> String {
    format!("rule-{exercise}-{}", rule + 1)
}
