//! Breaking long lines to fit a terminal.

use unicode_width::UnicodeWidthChar;

use super::{Line, Lines};

impl Lines {
    pub fn wrapped(&self, width: usize) -> Lines {
        let rows = self.0.iter().flat_map(|&Line { tone, ref text }| {
            (wrap(text, width).into_iter()).map(move |text| Line { tone, text })
        });
        Lines(rows.collect())
    }
}

/// The `- ` or `1. ` with which `text` starts, if it is an item of a list.
fn list_marker(text: &str) -> Option<&str> {
    let (mark, _) = text.split_once(' ')?;
    let is_number = mark
        .strip_suffix('.')
        .is_some_and(|it| it.parse::<u8>().is_ok());
    (is_number || mark == "-" || mark == "*").then(|| &text[..=mark.len()])
}

/// `text` in rows of at most `width` columns, broken at spaces where it can be, and indented alike.
/// Ratatui can wrap too, but does not tell into how many rows, which scrolling must know.
fn wrap(text: &str, width: usize) -> Vec<String> {
    let indent = (text.len() - text.trim_start_matches(' ').len()).min(width / 2);
    let (margin, mut rest) = text.split_at(indent);
    let mut margin = margin.to_string();
    // A numbered line of code, as in `> 12 | let`, continues to the right of its bar.
    let is_number = |start: &&str| start.trim_start_matches(['>', ' ']).parse::<u32>().is_ok();
    let number = text
        .split_once(" | ")
        .map(|(start, _)| start)
        .filter(is_number);
    let hanging = match number {
        Some(number) => (number.len() + " |     ".len()).min(width / 2),
        None => indent + list_marker(rest).map_or(0, str::len),
    };
    let mut rows = Vec::new();
    loop {
        let mut used = margin.len();
        let overflow = rest.char_indices().find(|&(at, character)| {
            used += character.width().unwrap_or(0);
            used > width && at > 0
        });
        let Some((end, character)) = overflow else {
            rows.push(format!("{margin}{rest}"));
            return rows;
        };
        let space = rest[..end + character.len_utf8()]
            .rfind(' ')
            .filter(|&at| at > 0);
        let (row, after) = rest.split_at(space.unwrap_or(end));
        rows.push(format!("{margin}{row}"));
        if indent > 0 && row.contains("// ") {
            // The rest of a comment in a block of code must not look like code.
            margin = format!("{:indent$}// ", "");
        } else if rows.len() == 1 {
            margin = " ".repeat(hanging);
        }
        rest = after.trim_start_matches(' ');
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use rstest::rstest;

    #[rstest]
    #[case::empty("", &[""])]
    #[case::exact_fit("one four", &["one four"])]
    #[case::at_spaces("one four three", &["one four", "three"])]
    #[case::indented("  one four", &["  one", "  four"])]
    #[case::list_item("- one four", &["- one", "  four"])]
    #[case::comment(" a // bc de fg", &[" a // bc", " // de", " // fg"])]
    #[case::numbered_code("1 | ab cd ef", &["1 | ab", "    cd", "    ef"])]
    #[case::long_word("abcdefghij", &["abcdefgh", "ij"])]
    #[case::wide_characters("李李李李李", &["李李李李", "李"])]
    fn a_long_line_wraps_and_loses_nothing(#[case] text: &str, #[case] rows: &[&str]) {
        assert_eq!(wrap(text, 8), rows);
    }
}
