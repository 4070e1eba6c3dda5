//! Warm-up `lifetimes`: reading a score sheet without copying it.
//!
//! A sheet has a line for each game, such as `Ada:52`. All that these functions give
//! is borrowed from their arguments. The file starts out broken on purpose: mend the
//! first lines and the struct, and then write the bodies.
//! The lesson: `patience lesson lifetimes`.

/// The longer of two names, or the first if they are equally long.
pub fn longer(first: &str, second: &str) -> &str {
    todo!("compare the lengths of {first} and {second}")
}

/// The part of `line` before the first `separator`, or all of it if there is none.
///
/// The answer must stay usable when the separator is gone.
pub fn before(line: &str, separator: &str) -> &str {
    todo!("cut {line} at {separator}")
}

/// One line of the sheet.
#[derive(Debug, PartialEq)]
pub struct Entry {
    pub player: &str,
    pub score: &str,
}

/// The entry of each line that has a `:`, in order. Other lines are passed over.
pub fn entries(sheet: &str) -> Vec<Entry> {
    todo!("go through the lines of {sheet}")
}
