//! Given: a raffle ticket. It has no `Clone`, as a copy would be a forgery.

/// A ticket with a number, and perhaps some stamps.
#[derive(Debug)]
pub struct Ticket {
    number: i32,
    stamps: i32,
}

impl Ticket {
    /// Prints a ticket. Only the tests need this.
    pub fn print(number: i32) -> Ticket {
        Ticket { number, stamps: 0 }
    }

    /// The ticket's number. Asking does not move the ticket.
    pub fn number(&self) -> i32 {
        self.number
    }

    /// How often it was stamped. Asking does not move the ticket.
    pub fn stamps(&self) -> i32 {
        self.stamps
    }
}

/// Takes a ticket, stamps it, and gives it back.
pub fn stamp(mut ticket: Ticket) -> Ticket {
    ticket.stamps += 1;
    ticket
}
