//! What a hand is worth.

use crate::Hand;

/// 5 points for each red card.
pub fn bonus(hand: &Hand) -> usize {
    5 * hand.red_cards()
}
