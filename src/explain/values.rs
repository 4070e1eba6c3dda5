//! Showing the expected value beside the actual one.

use unicode_width::UnicodeWidthStr;

use super::look_alikes;
use super::notation::read_grid;
use crate::text;
use crate::ui::diff::{self, reveal_spaces};
use crate::ui::{Line, Lines, Tone};

/// On a screen, two texts get this many rows, so that the cause and the line stay in view.
const ROWS_ON_A_SCREEN: usize = 8;
const PAGE_COLUMNS: usize = 78;
/// How many equal characters are shown in front of a difference, where a line is cut.
const CONTEXT: usize = 16;

/// Where an explanation is shown.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Room {
    /// A terminal with this many columns.
    Screen(usize),
    /// A file or a page, where nothing is cut.
    Page,
}

impl Room {
    /// A terminal of 80 columns, with a margin.
    pub const USUAL: Room = Room::Screen(PAGE_COLUMNS);

    fn columns(self) -> usize {
        match self {
            Room::Screen(columns) => columns,
            Room::Page => PAGE_COLUMNS,
        }
    }
}

/// Both values, and what helps to find their first difference. `skipped_lines` were left out in front of them.
pub fn both(expected: &str, actual: &str, skipped_lines: usize, room: Room) -> Lines {
    /// In a text with more lines, a reader is told the number of the first that differs.
    const EASILY_COUNTED: usize = 8;
    let mut lines = match expected.contains('\n') || actual.contains('\n') {
        true => side_by_side(expected, actual, room),
        false => one_above_the_other(expected, actual, room),
    };
    let line = skipped_lines + text::common_start(expected, actual).matches('\n').count() + 1;
    if line > EASILY_COUNTED && expected != actual {
        lines.faint(format!("  They first differ in line {line}."));
    }
    let note = look_alikes::note(expected, actual);
    lines.add_indented(Tone::Advice, "  ", note.unwrap_or_default());
    lines
}

/// Two values of one line each. On a screen, long ones are cut down to where they first differ.
fn one_above_the_other(expected: &str, actual: &str, room: Room) -> Lines {
    let [mut expected, mut actual] = [expected, actual].map(text::printable);
    let columns = room.columns().saturating_sub("  Expected: ".len());
    let same = text::common_start(&expected, &actual).chars().count();
    let mut note = String::new();
    if expected.width().max(actual.width()) > columns {
        if room != Room::Page {
            let start = window_start(same, columns);
            // Move the cut to a space if there is one, so that it does not split an item.
            let mut context = expected.chars().take(same).skip(start);
            let space = context.position(|it| it == ' ');
            let start = start + space.filter(|_| start > 0).unwrap_or(0);
            [expected, actual] = [expected, actual].map(|it| window(&it, start, columns));
        } else if same > CONTEXT {
            let before = String::from_iter(expected.chars().take(same).skip(same - CONTEXT));
            note = format!("  They first differ after: …{before}");
        }
    }
    let mut lines = Lines::new(Tone::Good, format!("  Expected: {expected}"));
    lines.bad(format!("  Actual:   {actual}"));
    lines.faint(note);
    lines
}

/// A state of several lines. The rows of a board are numbered.
pub fn state(state: &str) -> Lines {
    let (mut lines, is_board) = (Lines::default(), read_grid(state).is_some());
    for (number, row) in state.lines().enumerate() {
        match is_board {
            true => lines.plain(format!("  {number:>2} {row}")),
            false => lines.plain(format!("  {row}")),
        }
    }
    lines
}

/// Two texts beside each other with the differing lines marked, or a diff if they are too wide.
fn side_by_side(expected: &str, actual: &str, room: Room) -> Lines {
    let table = table(&[("Expected", expected), ("Yours", actual)], room);
    let mut lines = table.unwrap_or_else(|| line_by_line(expected, actual, room));
    lines.bad(match (expected.ends_with('\n'), actual.ends_with('\n')) {
        _ if expected.contains('…') || actual.contains('…') => "",
        (true, false) if !actual.is_empty() => "  Your text lacks the newline at its end.",
        (false, true) if !expected.is_empty() => "  Your text should not end in a newline.",
        _ => "",
    });
    lines
}

/// Like [`side_by_side`], with the state before the call on the left. `None` if that is too wide,
/// or if the rows would not match.
pub fn beside_the_state(before: &str, expected: &str, actual: &str, room: Room) -> Option<Lines> {
    let ends_alike = expected.ends_with('\n') == actual.ends_with('\n');
    let is_same_view = before.lines().count() == expected.lines().count();
    let columns = [
        ("Before", before),
        ("Expected", expected),
        ("Yours", actual),
    ];
    table(&columns, room).filter(|_| ends_alike && is_same_view)
}

/// The texts in columns, each under its heading, or `None` if that is too wide. The last two columns are compared,
/// and the rows in which they differ are marked.
fn table(columns: &[(&str, &str)], room: Room) -> Option<Lines> {
    let (expected, actual) = (columns[columns.len() - 2].1, columns[columns.len() - 1].1);
    let is_board = read_grid(expected).is_some() && read_grid(actual).is_some();
    // A board's rows are numbered from 0, as the arguments of a call count them.
    let is_numbered = is_board && columns.len() > 2;
    let texts = Vec::from_iter(columns.iter().map(|(_, text)| reveal_spaces(text)));
    let widest = |text: &str| text.lines().map(UnicodeWidthStr::width).max().unwrap_or(0);
    let widths = (texts.iter().zip(columns)).map(|(text, (name, _))| widest(text).max(name.len()));
    let widths = Vec::from_iter(widths);
    let row = |number: &str, cells: Vec<&str>, mark: char| {
        let mut row = match is_numbered {
            true => format!("  {number:>2} "),
            false => String::from("  "),
        };
        for (at, (cell, &width)) in cells.iter().zip(&widths).enumerate() {
            let mark = if at + 2 == cells.len() { mark } else { ' ' };
            row += &format!("{cell}{} {mark} ", " ".repeat(width - cell.width()));
        }
        row
    };
    let heading = row("", columns.iter().map(|(name, _)| *name).collect(), ' ');
    if heading.width() - 3 > room.columns() {
        return None;
    }
    let mut rows = Lines::default();
    for at in 0..texts.iter().map(|it| it.lines().count()).max().unwrap_or(0) {
        let cells = texts.iter().map(|text| text.lines().nth(at).unwrap_or(""));
        let (tone, mark) = match expected.lines().nth(at) == actual.lines().nth(at) {
            true => (Tone::Plain, ' '),
            false => (Tone::Bad, '≠'),
        };
        let row = row(&at.to_string(), cells.collect(), mark);
        rows.add(tone, format!("{}\n", row.trim_end()));
    }
    let mut lines = Lines::new(Tone::Faint, heading.trim_end());
    lines.append(folded(rows, room));
    Some(lines)
}

/// A diff of two texts. On a screen, long lines are cut down to where the texts first differ.
fn line_by_line(expected: &str, actual: &str, room: Room) -> Lines {
    let mut texts = [expected, actual].map(reveal_spaces);
    if let Room::Screen(columns) = room {
        let same = text::common_start(&texts[0], &texts[1]);
        let column = same.rsplit('\n').next().unwrap_or("").chars().count();
        let start = window_start(column, columns);
        let cut = |line| window(line, start, columns.saturating_sub(2)) + "\n";
        texts = texts.each_ref().map(|it| it.lines().map(cut).collect());
    }
    let legend = "  Lines with - are expected; lines with + are yours.";
    let rows = diff::expected_and_actual(&texts[0], &texts[1]);
    let mut lines = Lines::new(Tone::Faint, legend);
    lines.append(folded(rows, room));
    lines
}

/// Shortens a comparison for a screen. The first rows that differ stay, then those nearest to them, and `⋮` stands
/// for each run of others.
fn folded(Lines(rows): Lines, room: Room) -> Lines {
    if room == Room::Page {
        return Lines(rows);
    }
    let all = Vec::from_iter(0..rows.len());
    let differing = Vec::from_iter(all.iter().filter(|&&at| rows[at].tone != Tone::Plain));
    let distance = |at: usize| differing.iter().map(|it| it.abs_diff(at)).min();
    // Among rows that differ, take turns between the two sides of a diff, so that both are shown.
    let earlier_alike = |at: usize| (0..at).filter(|&it| rows[it].tone == rows[at].tone).count();
    let mut kept = all.clone();
    kept.sort_by_cached_key(|&at| (distance(at), earlier_alike(at)));
    kept.truncate(ROWS_ON_A_SCREEN);
    let runs = all.chunk_by(|one, next| !kept.contains(one) && !kept.contains(next));
    let row = |run: &[usize]| match run {
        [only] => rows[*only].clone(),
        _ => Line {
            tone: Tone::Faint,
            text: "  ⋮".into(),
        },
    };
    Lines(runs.map(row).collect())
}

/// Where to start showing a line, so that the character at `difference` is in view.
fn window_start(difference: usize, columns: usize) -> usize {
    match difference < columns / 2 {
        true => 0,
        false => difference.saturating_sub(CONTEXT),
    }
}

/// What fits in `columns` of `text`, from the character `start` on, with `…` for the rest.
fn window(text: &str, start: usize, columns: usize) -> String {
    let mut shown = String::from(if start > 0 { "…" } else { "" });
    shown.extend(text.chars().skip(start).take(columns + 1));
    if shown.width() > columns {
        while shown.pop().is_some() && shown.width() >= columns {}
        shown.push('…');
    }
    shown
}

#[cfg(test)]
mod tests {
    use super::*;
    use pretty_assertions::assert_eq;

    #[test]
    fn texts_stand_side_by_side_with_trailing_spaces_shown() {
        let shown = side_by_side("RG\n..\n", "RG\n.. ", Room::Page).to_string();
        let expected = "  Expected   Yours\n  RG         RG\n  ..       ≠ ..·\n  Your text lacks the newline at its end.\n";
        assert_eq!(shown, expected);
    }

    #[test]
    fn text_where_none_is_expected_is_not_blamed_on_its_newline() {
        let shown =
            |expected| super::side_by_side(expected, "Added\n", super::Room::USUAL).to_string();
        assert!(shown("Added").contains("newline"));
        assert!(!shown("").contains("newline"));
    }
}
