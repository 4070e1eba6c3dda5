//! Warm-up `board_text`: setting up a Clear Cell board from what a player types.
//!
//! In a row of text, `.` is an empty cell, and any other character is a colour.
//! The lesson: `patience lesson board_text`.

/// The cells of a typed row, in capitals. Spaces are no cells.
///
/// `"r g.b"` gives `['R', 'G', '.', 'B']`.
pub fn read_row(text: &str) -> Vec<char> {
    // stub: todo!("go through the characters of {text}")
    text.chars()
        .filter(|&cell| cell != ' ')
        .map(|cell| cell.to_ascii_uppercase())
        .collect()
}

/// The rows and the columns in a text such as `"8x10"`, or `None` for any other text.
///
/// Spaces may stand around each number.
pub fn read_size(text: &str) -> Option<(usize, usize)> {
    // stub: todo!("cut {text} at the x, and parse both parts")
    let (rows, cols) = text.split_once('x')?;
    let rows = rows.trim().parse().ok()?;
    let cols = cols.trim().parse().ok()?;
    Some((rows, cols))
}

/// Empties each cell of `row` that has this colour, and tells how many there were.
pub fn clear_color(row: &mut [char], color: char) -> usize {
    // stub: todo!("change each {color} in {row:?}")
    let mut count = 0;
    for cell in row.iter_mut() {
        if *cell == color {
            *cell = '.';
            count += 1;
        }
    }
    count
}
