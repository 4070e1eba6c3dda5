//! A short list in a message to the author.

const ITEMS_SHOWN: usize = 5;

/// `heading` with the first few `items` below it, each on its own line. `None` if there are no items.
pub fn listing(heading: &str, mut items: Vec<String>) -> Option<String> {
    if items.len() > ITEMS_SHOWN + 1 {
        let more = items.split_off(ITEMS_SHOWN).len();
        items.push(format!("and {more} more"));
    }
    (!items.is_empty()).then(|| format!("{heading}\n  {}", items.join("\n  ")))
}
