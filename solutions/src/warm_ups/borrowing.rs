//! Warm-up `borrowing`: lending a value with `&` and `&mut`.
//!
//! This file starts out broken on purpose. Mend the bodies of the last two
//! functions, and leave their first lines as they are.
//! The lesson: `patience lesson borrowing`.

// stub: given
/// Given: throws away the top card, which is the last one.
pub fn burn(pile: &mut Vec<i32>) {
    pile.pop();
}

/// The pile without its top two cards.
pub fn burn_two(mut pile: Vec<i32>) -> Vec<i32> {
    // stub: burn(&pile);
    // stub: burn(pile);
    // stub: pile
    burn(&mut pile);
    burn(&mut pile);
    pile
}

/// Puts `card` on a pile that is not empty, and returns the card that it covers.
pub fn cover(pile: &mut Vec<i32>, card: i32) -> i32 {
    // stub: let covered = &pile[pile.len() - 1];
    // stub: pile.push(card);
    // stub: *covered
    let covered = pile[pile.len() - 1];
    pile.push(card);
    covered
}
