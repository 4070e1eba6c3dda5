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
//! use solutions::klondike::{DeckOfCards, GameOfCards, Rules, Solitaire, Source};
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

// stub: // For `top()` and `len()` on the deck and the waste, add: use super::Pile;
use super::Pile;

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
        // stub: let _ = deck;
        // stub: todo!("deal a game by the {rules:?} rules")
        if deck.len() != DeckOfCards::SIZE {
            return Err(DeckError::WrongCount(deck.len()));
        }
        let mut deck = deck;
        let positions = std::array::from_fn(|index| {
            let mut cards = Vec::new();
            for _ in 0..=index {
                cards.push(deck.draw().expect("a whole deck has enough cards"));
            }
            OverPile::new(&cards).expect("a deck holds no empty card")
        });
        let mut game = Solitaire {
            rules,
            deck,
            waste: PileOfCards::new(),
            positions,
            score_piles: Suit::ALL.map(ScorePile::new),
        };
        game.draw().expect("24 cards are left after the deal");
        Ok(game)
    }

    /// The rules that this game is played by.
    pub fn rules(&self) -> Rules {
        // stub: let _ = self.rules;
        // stub: todo!("return the rules")
        self.rules
    }

    /// How many cards have not been drawn yet.
    pub fn cards_in_deck(&self) -> usize {
        // stub: let _ = &self.deck;
        // stub: todo!("count the cards in the deck")
        self.deck.len()
    }

    /// The top card of the waste, or `None` if the waste has no cards.
    pub fn waste_top(&self) -> Option<Card> {
        // stub: let _ = &self.waste;
        // stub: todo!("look at the top card of the waste")
        self.waste.top()
    }

    /// The position with this number, or [`MoveError::InvalidPosition`] unless it is 1 to 7.
    pub fn position(&self, number: usize) -> Result<&OverPile, MoveError> {
        // stub: let _ = &self.positions;
        // stub: todo!("lend position {number}, if there is one")
        match number {
            1..=7 => Ok(&self.positions[number - 1]),
            _ => Err(MoveError::InvalidPosition(number)),
        }
    }

    /// The score pile of `suit`.
    pub fn score_pile(&self, suit: Suit) -> &ScorePile {
        // stub: let _ = &self.score_piles;
        // stub: todo!("lend the score pile of {suit}")
        &self.score_piles[suit.index()]
    }

    /// Turns the deck's top card onto the waste, or refuses with [`MoveError::DeckEmpty`].
    pub fn draw(&mut self) -> Result<(), MoveError> {
        // stub: todo!("move the deck's top card to the waste")
        let card = self.deck.draw().ok_or(MoveError::DeckEmpty)?;
        self.waste.add(card).expect("a deck holds no empty card");
        Ok(())
    }

    /// Puts the top card of `from` on the score pile of its suit.
    ///
    /// The refusals, in the order in which they are checked:
    /// 1. [`MoveError::InvalidPosition`].
    /// 2. [`MoveError::WasteEmpty`] or [`MoveError::VacantPosition`], if `from` has no card.
    /// 3. [`MoveError::NotNext`].
    pub fn score_card(&mut self, from: Source) -> Result<(), MoveError> {
        // stub: todo!("score the top card of {from:?}")
        let card = self.top_of(from)?;
        self.score_piles[suit_of(card).index()].add(card)?;
        match from {
            Source::Waste => self.waste.take(),
            Source::Position(number) => self.positions[number - 1].take_top(),
        };
        Ok(())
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
        // stub: todo!("move the cards of {from:?} to position {to}")
        self.check_place(from, to)?;
        let cards = match from {
            Source::Waste => vec![self.waste.take().expect("the waste was checked")],
            Source::Position(number) => self.positions[number - 1].take_exposed(),
        };
        for card in cards {
            self.positions[to - 1].add(card)?;
        }
        Ok(())
    }

    fn check_place(&self, from: Source, to: usize) -> Result<(), MoveError> {
        if from == Source::Waste && self.rules == Rules::Standard {
            return Err(MoveError::WasteOnlyScores);
        }
        if let Source::Position(number) = from {
            self.position(number)?;
        }
        let target = self.position(to)?;
        if from == Source::Position(to) {
            return Err(MoveError::OntoItself);
        }
        let top = self.top_of(from)?;
        match from {
            Source::Waste => target.check_add(top),
            Source::Position(number) => target.check_add(self.positions[number - 1].exposed()[0]),
        }
    }

    fn top_of(&self, source: Source) -> Result<Card, MoveError> {
        match source {
            Source::Waste => self.waste.top().ok_or(MoveError::WasteEmpty),
            Source::Position(number) => {
                let top = self.position(number)?.top();
                top.ok_or(MoveError::VacantPosition(number))
            }
        }
    }

    fn can_score(&self, from: Source) -> bool {
        match self.top_of(from) {
            Ok(card) => self.score_pile(suit_of(card)).accepts(card),
            Err(_) => false,
        }
    }

    /// Whether a legal placing would only slide a King that hides nothing to another vacancy.
    fn is_idle_slide(&self, from: Source, to: usize) -> bool {
        let Source::Position(number) = from else {
            return false;
        };
        self.positions[number - 1].hidden_count() == 0 && self.positions[to - 1].is_vacant()
    }
}

impl GameOfCards for Solitaire {
    type Move = Move;
    type Error = MoveError;

    /// Does what [`Solitaire::draw`], [`Solitaire::score_card`] or [`Solitaire::place`] does.
    fn play(&mut self, next: Move) -> Result<(), MoveError> {
        // stub: todo!("call the method that makes {next:?}")
        match next {
            Move::Draw => self.draw(),
            Move::Score(from) => self.score_card(from),
            Move::Place { from, to } => self.place(from, to),
        }
    }

    /// Every move that would not be refused now, each once, in any order: drawing, scoring and
    /// placing, from the waste too if the rules allow it.
    ///
    /// One kind is left out. A King's stack with no hidden card under it may slide from its position
    /// to a vacant one, but that does not count as a move left, or the game would never end.
    fn moves_left(&self) -> Vec<Move> {
        // stub: todo!("list the moves that keep the game going")
        let mut moves = Vec::new();
        if !self.deck.is_empty() {
            moves.push(Move::Draw);
        }
        let mut sources = Vec::new();
        for number in 1..=7 {
            sources.push(Source::Position(number));
        }
        sources.push(Source::Waste);
        for from in sources {
            if self.can_score(from) {
                moves.push(Move::Score(from));
            }
            for to in 1..=7 {
                if self.check_place(from, to).is_ok() && !self.is_idle_slide(from, to) {
                    moves.push(Move::Place { from, to });
                }
            }
        }
        moves
    }

    /// The sum of what the four score piles are worth.
    fn score(&self) -> u32 {
        // stub: todo!("add up the four score piles")
        self.score_piles.iter().map(|pile| pile.score()).sum()
    }

    /// 52: all four Kings have been scored.
    fn winning_score(&self) -> u32 {
        // stub: todo!("return the score that wins")
        52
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
        // stub: let _ = f;
        // stub: todo!("write the nine lines to f")
        let waste = match self.waste.top() {
            Some(card) => card.code(),
            None => String::from("Empty"),
        };
        writeln!(f, "Deck: {}  Waste: {waste}", self.deck.len())?;
        let [clubs, diamonds, hearts, spades] = &self.score_piles;
        writeln!(f, "{clubs}  {diamonds}  {hearts}  {spades}")?;
        for (index, position) in self.positions.iter().enumerate() {
            writeln!(f, "{}: {position}", index + 1)?;
        }
        Ok(())
    }
}

fn suit_of(card: Card) -> Suit {
    card.suit().expect("no pile holds the empty card")
}
