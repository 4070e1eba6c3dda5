//! Exercise `solitaire`: Klondike itself.
//!
//! # Goal
//! Put the piles together into the game. They already know their own rules, so ask them.
//!
//! # Rules
//! 1. Seven *positions*, numbered 1 to 7, are dealt from the deck. One card goes to the *waste*.
//! 2. **Draw:** the deck's top card goes onto the waste. The waste is never turned over.
//! 3. **Score:** the top card of the waste or of a position goes to its suit's pile if it is next.
//! 4. **Place:** a position's *whole* exposed stack goes onto another position, if its bottom card
//!    may go there. Part of a stack never moves.
//! 5. The waste's top card may go onto a position only under [`Rules::WasteToPosition`].
//! 6. The score is the sum of the four score piles, and 52 wins.
//! 7. A refused move changes nothing. So check everything before you take a card.
//!
//! [`Move`], [`Source`] and [`Rules`] are given in `moves.rs`, and [`MoveError`] in `errors.rs`.
//!
//! # Example
//! ```
//! use exercises::klondike::{DeckOfCards, GameOfCards, Rules, Solitaire, Source};
//!
//! let mut game = Solitaire::new(DeckOfCards::new(), Rules::Standard).unwrap();
//! game.score_card(Source::Position(1)).unwrap(); // The Ace of Clubs.
//! assert_eq!(game.score(), 1);
//! let refused = game.place(Source::Position(2), 1).unwrap_err();
//! assert_eq!(refused.to_string(), "Only a King can fill a vacant position");
//! ```
//!
//! # The Rust idea
//! An array, `[OverPile; 7]`, has its length in its type; `std::array::from_fn` and `Suit::ALL.map`
//! build one. The `?` after a `Result` returns its error at once, which makes a list of checks read
//! like the rules. You cannot change two items of one array at the same time, so check first, then
//! take the cards out of one, and then put them on the other.

use std::fmt;

// For `top()` and `len()` on the deck and the waste, add: use super::Pile;

use super::{
    Card, DeckError, DeckOfCards, GameOfCards, Move, MoveError, OverPile, PileOfCards, Rules,
    ScorePile, Source, Suit,
};

/// A game of Klondike.
#[derive(Clone, Debug)]
pub struct Solitaire {
    rules: Rules,
    deck: DeckOfCards,
    waste: PileOfCards,
    /// Position 1 is at index 0.
    positions: [OverPile; 7],
    /// In the order of [`Suit::ALL`]; [`Suit::index`] finds a suit's pile.
    score_piles: [ScorePile; 4],
}

impl Solitaire {
    /// Deals a game from `deck` as it lies, without shuffling.
    ///
    /// Position 1 gets the first card drawn, position 2 the next two, and so on to position 7,
    /// which gets seven. The last card dealt to a position is its top, and is exposed. One more
    /// card goes to the waste, which leaves 23 in the deck.
    ///
    /// A deck that is not whole is refused with [`DeckError::WrongCount`], holding its count.
    pub fn new(deck: DeckOfCards, rules: Rules) -> Result<Solitaire, DeckError> {
        let _ = deck;
        todo!("deal a game by the {rules:?} rules")
    }

    /// The rules that this game is played by.
    pub fn rules(&self) -> Rules {
        let _ = self.rules;
        todo!("return the rules")
    }

    /// How many cards have not been drawn yet.
    pub fn cards_in_deck(&self) -> usize {
        let _ = &self.deck;
        todo!("count the cards in the deck")
    }

    /// The top card of the waste, or `None` if the waste has no cards.
    pub fn waste_top(&self) -> Option<Card> {
        let _ = &self.waste;
        todo!("look at the top card of the waste")
    }

    /// The position with this number, or [`MoveError::InvalidPosition`] unless it is 1 to 7.
    pub fn position(&self, number: usize) -> Result<&OverPile, MoveError> {
        let _ = &self.positions;
        todo!("lend position {number}, if there is one")
    }

    /// The score pile of `suit`.
    pub fn score_pile(&self, suit: Suit) -> &ScorePile {
        let _ = &self.score_piles;
        todo!("lend the score pile of {suit}")
    }

    /// Turns the deck's top card onto the waste, or refuses with [`MoveError::DeckEmpty`].
    pub fn draw(&mut self) -> Result<(), MoveError> {
        todo!("move the deck's top card to the waste")
    }

    /// Puts the top card of `from` on the score pile of its suit.
    ///
    /// The refusals, in the order in which they are checked:
    /// 1. [`MoveError::InvalidPosition`].
    /// 2. [`MoveError::WasteEmpty`] or [`MoveError::VacantPosition`], if `from` has no card.
    /// 3. [`MoveError::NotNext`].
    pub fn score_card(&mut self, from: Source) -> Result<(), MoveError> {
        todo!("score the top card of {from:?}")
    }

    /// Puts the whole exposed stack of a position, or the waste's top card, on position `to`.
    ///
    /// The refusals, in the order in which they are checked:
    /// 1. [`MoveError::WasteOnlyScores`], if `from` is the waste and the rules are the standard ones.
    /// 2. [`MoveError::InvalidPosition`], for `from` and then for `to`.
    /// 3. [`MoveError::OntoItself`].
    /// 4. [`MoveError::WasteEmpty`] or [`MoveError::VacantPosition`], if `from` has no card.
    /// 5. What [`OverPile::check_add`] says of the stack's bottom card, or of the waste's card.
    pub fn place(&mut self, from: Source, to: usize) -> Result<(), MoveError> {
        todo!("move the cards of {from:?} to position {to}")
    }
}

impl GameOfCards for Solitaire {
    type Move = Move;
    type Error = MoveError;

    /// Does what [`Solitaire::draw`], [`Solitaire::score_card`] or [`Solitaire::place`] does.
    fn play(&mut self, next: Move) -> Result<(), MoveError> {
        todo!("call the method that makes {next:?}")
    }

    /// Every move that would not be refused now, each once, in any order: drawing, scoring and
    /// placing, from the waste too if the rules allow it.
    ///
    /// One kind is left out. A King's stack with no hidden card under it may slide from its position
    /// to a vacant one, but that does not count as a move left, or the game would never end.
    fn moves_left(&self) -> Vec<Move> {
        todo!("list the moves that keep the game going")
    }

    /// The sum of what the four score piles are worth.
    fn score(&self) -> u32 {
        todo!("add up the four score piles")
    }

    /// 52: all four Kings have been scored.
    fn winning_score(&self) -> u32 {
        todo!("return the score that wins")
    }
}

/// The table, in nine lines that each end in a newline:
///
/// ```text
/// Deck: 20  Waste: 7H
/// Clubs: Empty  Diamonds: 2D  Hearts: AH  Spades: Empty
/// 1: Empty
/// 2: ## 4D
/// 3: ## ## JD 10S
/// 4: ## ## ## 9C
/// 5: ## ## ## ## 5S
/// 6: ## ## ## ## KH
/// 7: ## ## ## ## ## 8D
/// ```
///
/// `Deck` counts the undrawn cards. `Waste` shows the top card's [code](Card::code), or `Empty`.
/// In the first two lines the fields are two spaces apart. The score piles and the positions already
/// know how to print themselves, and `writeln!` adds the newline.
impl fmt::Display for Solitaire {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let _ = f;
        todo!("write the nine lines to f")
    }
}
