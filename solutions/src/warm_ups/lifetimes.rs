//! Warm-up `lifetimes`: reading a score sheet without copying it.
//!
//! A sheet has a line for each game, such as `Ada:52`. All that these functions give
//! is borrowed from their arguments. The file starts out broken on purpose: mend the
//! first lines and the struct, and then write the bodies.
//! The lesson: `patience lesson lifetimes`.

// stub: /// The longer of two names, or the first if they are equally long.
// stub: pub fn longer(first: &str, second: &str) -> &str {
// stub:     todo!("compare the lengths of {first} and {second}")
// stub: }
/// The longer of two names, or the first if they are equally long.
pub fn longer<'a>(first: &'a str, second: &'a str) -> &'a str {
    if second.len() > first.len() {
        second
    } else {
        first
    }
}

// stub: /// The part of `line` before the first `separator`, or all of it if there is none.
// stub: ///
// stub: /// The answer must stay usable when the separator is gone.
// stub: pub fn before(line: &str, separator: &str) -> &str {
// stub:     todo!("cut {line} at {separator}")
// stub: }
/// The part of `line` before the first `separator`, or all of it if there is none.
///
/// The answer must stay usable when the separator is gone.
pub fn before<'a>(line: &'a str, separator: &str) -> &'a str {
    match line.split_once(separator) {
        Some((start, _)) => start,
        None => line,
    }
}

// stub: /// One line of the sheet.
// stub: #[derive(Debug, PartialEq)]
// stub: pub struct Entry {
// stub:     pub player: &str,
// stub:     pub score: &str,
// stub: }
/// One line of the sheet.
#[derive(Debug, PartialEq)]
pub struct Entry<'a> {
    pub player: &'a str,
    pub score: &'a str,
}

// stub: /// The entry of each line that has a `:`, in order. Other lines are passed over.
// stub: pub fn entries(sheet: &str) -> Vec<Entry> {
// stub:     todo!("go through the lines of {sheet}")
// stub: }
/// The entry of each line that has a `:`, in order. Other lines are passed over.
pub fn entries(sheet: &str) -> Vec<Entry<'_>> {
    let mut entries = Vec::new();
    for line in sheet.lines() {
        let Some((player, score)) = line.split_once(":") else {
            continue;
        };
        entries.push(Entry { player, score });
    }
    entries
}
