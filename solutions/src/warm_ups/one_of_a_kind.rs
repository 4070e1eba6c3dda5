//! Warm-up `one_of_a_kind`: values that cannot be cloned.
//!
//! This file starts out broken on purpose, and `clone()` cannot mend it. Change no
//! function's types, though you may add a `mut`. `Ticket` and `stamp` are given: the
//! `mod` line fetches them from `one_of_a_kind/ticket.rs`, which stays as it is.
//! The lesson: `patience lesson one_of_a_kind`.

// stub: given
pub mod ticket;

use ticket::{Ticket, stamp};

/// The same ticket, with two more stamps on it.
pub fn stamp_twice(ticket: Ticket) -> Ticket {
    // stub: stamp(ticket);
    // stub: stamp(ticket);
    // stub: ticket
    let ticket = stamp(ticket);
    stamp(ticket)
}

/// Puts `ticket` at the end of the drum. Gives the drum, and that ticket's number.
pub fn enter(mut drum: Vec<Ticket>, ticket: Ticket) -> (Vec<Ticket>, i32) {
    // stub: drum.push(ticket);
    // stub: (drum, ticket.number())
    let number = ticket.number();
    drum.push(ticket);
    (drum, number)
}

/// Takes the winner out of a drum that is not empty: its first ticket.
///
/// Gives that ticket, and the others in their order.
pub fn draw_winner(drum: Vec<Ticket>) -> (Ticket, Vec<Ticket>) {
    // stub: let winner = drum[0];
    // stub: (winner, drum)
    let mut drum = drum;
    let winner = drum.remove(0);
    (winner, drum)
}
