//! Warm-up `one_of_a_kind`: values that cannot be cloned.
//!
//! This file starts out broken on purpose, and `clone()` cannot mend it. Change no
//! function's types, though you may add a `mut`. `Ticket` and `stamp` are given: the
//! `mod` line fetches them from `one_of_a_kind/ticket.rs`, which stays as it is.
//! The lesson: `patience lesson one_of_a_kind`.

pub mod ticket;

use ticket::{Ticket, stamp};

/// The same ticket, with two more stamps on it.
pub fn stamp_twice(ticket: Ticket) -> Ticket {
    stamp(ticket);
    stamp(ticket);
    ticket
}

/// Puts `ticket` at the end of the drum. Gives the drum, and that ticket's number.
pub fn enter(mut drum: Vec<Ticket>, ticket: Ticket) -> (Vec<Ticket>, i32) {
    drum.push(ticket);
    (drum, ticket.number())
}

/// Takes the winner out of a drum that is not empty: its first ticket.
///
/// Gives that ticket, and the others in their order.
pub fn draw_winner(drum: Vec<Ticket>) -> (Ticket, Vec<Ticket>) {
    let winner = drum[0];
    (winner, drum)
}
