//! Given: what a player of Klondike can choose.

/// The rules that a game is played by.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Rules {
    /// The assignment's rules: a card on the waste can only be scored.
    #[default]
    Standard,
    /// The house rule: the waste's top card may also move to a position.
    WasteToPosition,
}

/// Where a move takes its cards from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Source {
    /// The waste pile.
    Waste,
    /// A position, counted from 1. Only 1 to 7 exist, but a player may ask for any number.
    Position(usize),
}

/// One move of Klondike.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Move {
    /// Turn the deck's top card onto the waste.
    Draw,
    /// Put the source's top card on the score pile of its suit.
    Score(Source),
    /// Put a position's whole exposed stack, or the waste's top card, on a position.
    Place {
        /// Where the cards come from.
        from: Source,
        /// The position that they go to, counted from 1.
        to: usize,
    },
}
