//! A position as text, before its `Display` is written.

use subject::klondike::OverPile;

use super::cards::codes;

/// The pile from the bottom up, as in `## ## JD 10S`, or `Empty`.
pub fn layout(pile: &OverPile) -> String {
    let text = "## ".repeat(pile.hidden_count()) + &codes(pile.exposed());
    if text.is_empty() {
        String::from("Empty")
    } else {
        text
    }
}
