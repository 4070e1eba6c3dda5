//! The layout of the watch screen.

use ratatui::Frame;
use ratatui::layout::{Constraint, Layout, Margin, Rect};
use ratatui::style::{Style, Stylize};
use ratatui::text::{Line, Span};
use ratatui::widgets::{Block, Borders, Paragraph};
use unicode_width::UnicodeWidthChar;

use super::keys;
use super::view::{Activity, View};
use crate::student::{Progress, messages};
use crate::text;
use crate::ui::{Tone, terminal};

pub fn draw(frame: &mut Frame, view: &mut View) {
    let rows = [
        Constraint::Length(1),
        Constraint::Length(1),
        Constraint::Fill(1),
        Constraint::Length(1),
    ];
    let [bar, status, body, bottom] =
        Layout::vertical(rows).areas(frame.area().inner(Margin::new(1, 0)));
    frame.render_widget(progress_bar(&view.progress, bar.width.into()), bar);
    if let Some((_, exercise)) = &view.current {
        frame.render_widget(text::printable(&exercise.work_path()).bold(), status);
    }
    let activity = match view.activity {
        Activity::Checking => " checking…".yellow(),
        Activity::Counting => " counting points…".dim(),
        Activity::Waiting => " waiting for a save".dim(),
    };
    frame.render_widget(Line::from(activity).right_aligned(), status);

    let mut shown_keys = keys::LABELS.to_vec();
    view.page_height = body.height.saturating_sub(2).into();
    if let Some(row) = view.list_row {
        let top = (row + 2).saturating_sub(view.page_height);
        draw_rows(frame, body, list(&view.progress, row), top);
        shown_keys.extend(keys::LIST_LABELS);
    } else {
        let mut rows = Vec::new();
        for line in view.page().0 {
            let pieces = wrap(&line.text, body.width.into()).into_iter();
            rows.extend(pieces.map(|piece| Line::styled(piece, style(line.tone))));
        }
        if rows.len() > view.page_height {
            shown_keys.push(keys::SCROLL_LABEL);
        }
        let last_top = rows.len().saturating_sub(view.page_height);
        view.top_row = view.top_row.min(last_top);
        draw_rows(frame, body, rows, view.top_row);
    }
    frame.render_widget(terminal::key_line(&shown_keys), bottom);
}

/// `rows` from `top` on, between two borders that say how many more there are.
fn draw_rows(frame: &mut Frame, area: Rect, rows: Vec<Line>, top: usize) {
    let mut block = Block::new()
        .borders(Borders::TOP | Borders::BOTTOM)
        .border_style(Style::new().dim());
    let height = usize::from(block.inner(area).height);
    let more = |arrow, count| {
        let label = format!(" {arrow} {} ", text::count(count, "more line"));
        Line::from(label).right_aligned().not_dim()
    };
    if top > 0 {
        block = block.title_top(more('↑', top));
    }
    if rows.len() > top + height {
        block = block.title_bottom(more('↓', rows.len() - top - height));
    }
    let shown: Vec<Line> = rows.into_iter().skip(top).take(height).collect();
    frame.render_widget(Paragraph::new(shown).block(block), area);
}

fn progress_bar(progress: &Progress, width: usize) -> Line<'static> {
    const NAME: &str = "Patience  ";
    if progress.0.is_empty() {
        return NAME.bold().into();
    }
    let (earned, points, count) = (progress.earned(), progress.points(), progress.0.len());
    let done = count - progress.unfinished().count();
    let figures = format!("{earned:>7} of {points} points, {done} of {count} done");
    let length = width.saturating_sub(NAME.len() + figures.len());
    // Rounded down, so that only full marks fill the bar.
    let filled = (f64::from(earned) / f64::from(points) * length as f64) as usize;
    Line::from(vec![
        NAME.bold(),
        "█".repeat(filled).green(),
        "░".repeat(length.saturating_sub(filled)).dim(),
        Span::from(figures),
    ])
}

fn list(progress: &Progress, cursor: usize) -> Vec<Line<'static>> {
    if progress.0.is_empty() {
        return vec![Line::from("The list is ready after the first check.")];
    }
    let rows = messages::progress(progress).0.into_iter().enumerate();
    let draw = |(row, line): (usize, crate::ui::Line)| match row == cursor {
        true => Span::styled(format!("> {}", line.text), style(line.tone).reversed()).into(),
        false => Line::styled(format!("  {}", line.text), style(line.tone)),
    };
    rows.map(draw).collect()
}

fn style(tone: Tone) -> Style {
    match tone {
        Tone::Plain => Style::new(),
        Tone::Heading => Style::new().bold(),
        Tone::Good => Style::new().green(),
        Tone::Bad => Style::new().red(),
        Tone::Advice => Style::new().yellow(),
        Tone::Faint => Style::new().dim(),
    }
}

/// `text` in rows of at most `width` columns, broken at spaces where it can be, and indented alike.
/// Ratatui can wrap too, but does not tell into how many rows, which scrolling must know.
fn wrap(text: &str, width: usize) -> Vec<String> {
    let indent = (text.len() - text.trim_start_matches(' ').len()).min(width / 2);
    let (margin, mut rest) = text.split_at(indent);
    let mut rows = Vec::new();
    loop {
        let mut used = indent;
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
    #[case::long_word("abcdefghij", &["abcdefgh", "ij"])]
    #[case::wide_characters("李李李李李", &["李李李李", "李"])]
    fn a_long_line_wraps_and_loses_nothing(#[case] text: &str, #[case] rows: &[&str]) {
        assert_eq!(wrap(text, 8), rows);
    }
}
