//! A short list in a message to the author.

use anyhow::{Result, bail};

const ITEMS_SHOWN: usize = 5;

/// `heading` with the first few `items` below it, each on its own line. `None` if there are no items.
pub fn listing(heading: &str, items: impl IntoIterator<Item = String>) -> Option<String> {
    let mut items = Vec::from_iter(items);
    if items.len() > ITEMS_SHOWN + 1 {
        let more = items.split_off(ITEMS_SHOWN).len();
        items.push(format!("and {more} more"));
    }
    (!items.is_empty()).then(|| format!("{heading}\n  {}", items.join("\n  ")))
}

/// Fails with the [`listing`] of `items`, if there are any.
pub fn refuse_any(heading: &str, items: impl IntoIterator<Item = String>) -> Result<()> {
    listing(heading, items).map_or(Ok(()), |refusal| bail!(refusal))
}
