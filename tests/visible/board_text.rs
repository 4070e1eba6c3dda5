//! The rules of the warm-up `board_text`.

use pretty_assertions::assert_eq;
use rstest::rstest;
use subject::warm_ups::board_text::{clear_color, read_row, read_size};

/// `read_row` gives a capital for each character but a space.
#[rstest]
#[case::capitals("RG.", &['R', 'G', '.'])]
#[case::small_letters("rgb", &['R', 'G', 'B'])]
#[case::spaces(" R  G ", &['R', 'G'])]
#[case::a_sign_of_three_bytes("R★", &['R', '★'])]
fn a_row_is_read(#[case] text: &str, #[case] expected: &[char]) {
    assert_eq!(read_row(text), expected, "read_row({text:?})");
}

/// `read_size` reads two numbers around an `x`.
#[rstest]
#[case::plain("8x10", Some((8, 10)))]
#[case::spaces(" 3 x 4 ", Some((3, 4)))]
#[case::no_x("12", None)]
#[case::a_word("sixx4", None)]
#[case::negative("3x-4", None)]
#[case::three_numbers("2x3x4", None)]
fn a_size_is_read(#[case] text: &str, #[case] expected: Option<(usize, usize)>) {
    assert_eq!(read_size(text), expected, "read_size({text:?})");
}

/// `clear_color` empties the cells of one colour, and counts them.
#[rstest]
#[case::two_cells("RGRB", 'R', ".G.B", 2)]
#[case::no_cell("G.B", 'Y', "G.B", 0)]
fn a_color_is_cleared(
    #[case] before: &str,
    #[case] color: char,
    #[case] after: &str,
    #[case] count: usize,
) {
    let mut row: Vec<char> = before.chars().collect();
    let answer = clear_color(&mut row, color);
    assert_eq!(answer, count, "clear_color({before}, {color:?})");
    let row = String::from_iter(row);
    assert_eq!(row, after, "the row after clear_color({before}, {color:?})");
}
