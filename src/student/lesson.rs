//! An exercise's lesson, as text for a terminal.

use anyhow::Result;
use unicode_width::UnicodeWidthStr;

use crate::course::{Course, Exercise};
use crate::source::markdown::{self, Block, Code};
use crate::ui::{Lines, Tone};

const CODE_INDENT: &str = "    ";

/// The lesson of `exercise`, or a note that it has none. Each paragraph is one long line, to be wrapped where it is
/// shown.
pub fn read(course: &Course, exercise: &Exercise) -> Result<Lines> {
    Ok(match course.lesson(exercise)? {
        Some(markdown) => render(&markdown),
        None => {
            let (name, path) = (&exercise.name, exercise.work_path());
            let none = format!("{name} has no lesson. The comments in {path} say what to do.");
            Lines::new(Tone::Plain, none)
        }
    })
}

fn render(markdown: &str) -> Lines {
    let (mut lines, mut is_in_list) = (Lines::default(), false);
    for block in markdown::read(markdown) {
        let is_item = matches!(block, Block::Item(_));
        if !(is_in_list && is_item) {
            lines.gap();
        }
        is_in_list = is_item;
        match block {
            Block::Heading(text) => lines.heading(text),
            Block::Paragraph(text) | Block::Item(text) => lines.plain(text),
            Block::Code(code) => lines.append(listing(&code)),
            Block::Table(rows) => lines.append(table(&rows)),
        }
    }
    lines
}

fn listing(code: &Code) -> Lines {
    let mut lines = Lines::default();
    for (tag, warning) in [
        ("compile_fail", "This does not compile."),
        ("should_panic", "This panics."),
    ] {
        if code.has(tag) {
            lines.faint(format!("{CODE_INDENT}// {warning}"));
        }
    }
    for (line, _) in code.lines().filter(|&(_, is_shown)| is_shown) {
        lines.plain(format!("{}\n", format!("{CODE_INDENT}{line}").trim_end()));
    }
    lines
}

/// The rows with their columns lined up, and the first one as a heading.
fn table(rows: &[Vec<String>]) -> Lines {
    let width = |column: usize| {
        let cells = rows.iter().filter_map(|row| row.get(column));
        cells.map(|cell| cell.width()).max().unwrap_or(0)
    };
    let mut lines = Lines::default();
    for (number, row) in rows.iter().enumerate() {
        let pad = |(column, cell): (usize, &String)| {
            format!("  {cell}{}", " ".repeat(width(column) - cell.width()))
        };
        let text: String = row.iter().enumerate().map(pad).collect();
        let tone = if number == 0 {
            Tone::Heading
        } else {
            Tone::Plain
        };
        lines.add(tone, text.trim_end());
    }
    lines
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_lesson_reads_as_rustdoc_would_show_it() {
        let markdown = "Title\n===\nA *big* Vec<Card>, 2 * 3,\n[a `b`][c].\n<!-- a\nnote -->\n\n> So.\n\n\
            3. one\n   - inner\n4. two\n\n\
            ```rust,should_panic\n# hidden();\n#[derive(Debug)]\n## shown\n```\n\
            ```sh\n# a comment\n```\n\na | b\n--|--\n`x \\| y` | z\n\n[c]: https://example.org\n";
        let shown = "Title\n\nA big Vec<Card>, 2 * 3, a `b` (https://example.org).\n\n    So.\n\n\
            3. one\n  - inner\n4. two\n\n    // This panics.\n    #[derive(Debug)]\n    # shown\n\n    \
            # a comment\n\n  a        b\n  `x | y`  z\n";
        pretty_assertions::assert_eq!(super::render(markdown).to_string(), shown);
    }
}
