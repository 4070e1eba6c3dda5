//! The layout of the watch screen: the text from the first row on, then a status line and the keys.

use ratatui::Frame;
use ratatui::layout::{Constraint, Layout, Margin, Rect, Size};
use ratatui::style::{Style, Stylize};
use ratatui::text::{Line, Span};
use ratatui::widgets::Paragraph;

use super::keys;
use super::view::{Activity, Mode, View};
use crate::explain::Room;
use crate::student::{Progress, messages};
use crate::text;
use crate::ui::{Lines, Tone, terminal};

pub const MIN_SIZE: Size = Size::new(60, 8);
/// A pane with fewer rows has no blank lines, and no row for the status.
const ROOMY_HEIGHT: u16 = 16;

pub fn draw(frame: &mut Frame, view: &mut View) {
    let area = frame.area().inner(Margin::new(1, 0));
    let is_short = area.height < ROOMY_HEIGHT;
    let width = usize::from(area.width);
    let notice = Lines::new(Tone::Advice, view.notice.as_deref().unwrap_or("")).wrapped(width);
    let heights = [
        Constraint::Fill(1),
        Constraint::Length(notice.0.len().min(3) as u16),
        Constraint::Length((!is_short).into()),
        Constraint::Length(1),
    ];
    let [body, notice_area, status, bottom] = Layout::vertical(heights).areas(area);
    view.page_height = body.height.into();

    let rows = match view.mode {
        Mode::List(cursor) => list_rows(view, cursor),
        _ => page_rows(view, width, is_short),
    };
    view.top_row = (view.top_row).min(rows.len().saturating_sub(view.page_height));
    let above = view.top_row;
    let below = rows.len().saturating_sub(above + view.page_height);
    let shown = Vec::from_iter(rows.into_iter().skip(above).take(view.page_height));
    let first_width = shown.first().map_or(0, Line::width);
    frame.render_widget(Paragraph::new(shown), body);
    frame.render_widget(Paragraph::new(styled(notice)), notice_area);

    let keys = key_line(keys::labels(view, above + below > 0), width);
    let beside_keys = width.saturating_sub(keys.width());
    frame.render_widget(keys, bottom);
    if !is_short {
        return frame.render_widget(status_line(view, width, above, below), status);
    }

    // A short pane has no status row. The points and the activity go beside the keys or the first line, wherever
    // there is room, and scroll arrows go in the margin.
    let beside_first = width.saturating_sub(first_width);
    let (room, row) =
        match beside_keys >= beside_first.min(points_and_activity(view, width).width()) {
            true => (beside_keys, bottom),
            false => (beside_first, body),
        };
    frame.render_widget(points_and_activity(view, room).right_aligned(), row);
    for (count, arrow, y) in [(above, "↑", body.top()), (below, "↓", body.bottom() - 1)] {
        if count > 0 {
            frame.render_widget(arrow.bold().cyan(), Rect::new(area.right(), y, 1, 1));
        }
    }
}

/// The bottom line. It always has the last label, and before it as many of the others as fit.
fn key_line(mut labels: Vec<keys::Label>, width: usize) -> Line<'static> {
    let mut shown = Vec::from_iter(labels.pop());
    for label in labels {
        let place = shown.len() - 1;
        shown.insert(place, label);
        if terminal::key_line(&shown).width() > width {
            shown.remove(place);
        }
    }
    terminal::key_line(&shown)
}

/// The rows of the verdict or the lesson. If a hint has just been asked for, this also scrolls to it.
fn page_rows(view: &mut View, width: usize, is_short: bool) -> Vec<Line<'static>> {
    let (page, last_hint) = view.page(Room::Screen(width));
    let (mut page, mut last_hint) = (page.wrapped(width), last_hint.wrapped(width));
    let overflows = page.0.len() + last_hint.0.len() > view.page_height;
    if is_short || (overflows && matches!(view.mode, Mode::Verdict)) {
        page.0.retain(|line| !line.text.is_empty());
        last_hint.0.retain(|line| !line.text.is_empty());
    }
    if std::mem::take(&mut view.scrolls_to_last_hint) {
        view.top_row = page.0.len();
    }
    page.append(last_hint);
    while page.0.pop_if(|line| line.text.is_empty()).is_some() {}
    styled(page)
}

/// The rows of the list of exercises. This also scrolls, just far enough to show the cursor and the row on each side
/// of it.
fn list_rows(view: &mut View, cursor: usize) -> Vec<Line<'static>> {
    if view.progress.0.is_empty() {
        return vec![Line::from("The list is ready after the first check.")];
    }
    let lowest = (cursor + 2).saturating_sub(view.page_height);
    view.top_row = view.top_row.min(cursor.saturating_sub(1)).max(lowest);
    let rows = messages::progress(&view.progress).0.into_iter().enumerate();
    let draw = |(row, line): (usize, crate::ui::Line)| match row == cursor {
        true => Span::styled(format!("> {}", line.text), style(line.tone).reversed()).into(),
        false => Line::styled(format!("  {}", line.text), style(line.tone)),
    };
    rows.map(draw).collect()
}

/// On the left, how many lines are out of view, or else the exercise's file. Then the progress bar, the points and
/// the activity.
fn status_line(view: &View, width: usize, above: usize, below: usize) -> Line<'static> {
    let more = |(arrow, count)| format!("{arrow} {}", text::count(count, "more line"));
    let hidden = [('↑', above), ('↓', below)].into_iter();
    let hidden = Vec::from_iter(hidden.filter(|&(_, count)| count > 0).map(more));
    let label = match &view.current {
        Some((_, exercise)) if hidden.is_empty() => {
            let path = exercise.work_path();
            let fits = path.len() + points_and_activity(view, width).width() <= width;
            text::printable(if fits { &path } else { &exercise.file })
        }
        _ => hidden.join("  "),
    };
    let mut line = Line::from(label.bold());
    let figures = points_and_activity(view, width.saturating_sub(line.width()));
    let room = width.saturating_sub(line.width() + figures.width());
    line.extend(progress_bar(&view.progress, room));
    line.extend(figures);
    line
}

/// Both if they fit in `room` columns, or else only the activity, or else nothing.
fn points_and_activity(view: &View, room: usize) -> Line<'static> {
    let activity = match view.activity {
        Activity::Checking => "  checking…".yellow(),
        Activity::Counting => "  counting points…".dim(),
        Activity::Waiting => "  waiting for a save".dim(),
    };
    let mut line = Line::from(activity);
    if !view.progress.0.is_empty() {
        let (earned, points) = (view.progress.earned(), view.progress.points());
        let points = format!("  {earned} of {points} points");
        line.spans.insert(0, points.into());
    }
    while line.width() > room {
        line.spans.remove(0);
    }
    line
}

fn progress_bar(progress: &Progress, room: usize) -> [Span<'static>; 3] {
    const SHORTEST: usize = 5;
    let length = Some(room.saturating_sub(2)).filter(|&length| length >= SHORTEST);
    let length = length.unwrap_or(0);
    // Rounded down, so that only full marks fill the bar.
    let share = f64::from(progress.earned()) / f64::from(progress.points());
    let filled = length.min((share * length as f64) as usize);
    [
        " ".repeat(room - length).into(),
        "█".repeat(filled).green(),
        "░".repeat(length - filled).dim(),
    ]
}

fn styled(lines: Lines) -> Vec<Line<'static>> {
    let lines = lines.0.into_iter();
    (lines.map(|line| Line::styled(line.text, style(line.tone)))).collect()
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
