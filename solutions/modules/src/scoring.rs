//! What a hand is worth.

use crate::Hand;

/// 5 points for each card of a major suit, Hearts or Spades.
pub fn bonus(hand: &Hand) -> usize {
    5 * hand.major_cards()
}
