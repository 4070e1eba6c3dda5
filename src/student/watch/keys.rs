//! The keys of watch mode: what each does, and its label on the bottom line.

use ratatui::crossterm::event::KeyCode;

use super::requests::{Request, RequestQueue};
use super::view::View;

pub const LABELS: [(&str, &str); 5] = [
    ("r", "rerun"),
    ("h", "hint"),
    ("n", "next"),
    ("l", "list"),
    ("q", "quit"),
];
pub const LIST_LABELS: [(&str, &str); 3] = [("↑↓", "choose"), ("Enter", "open"), ("Esc", "back")];
pub const SCROLL_LABEL: (&str, &str) = ("↑↓", "scroll");

/// `q` never comes here, as it quits every screen.
pub fn press(view: &mut View, key: KeyCode, requests: &RequestQueue) {
    let ask_worker = |view: &mut View, request| {
        view.list_row = None;
        requests.push(request);
    };
    match (key, view.list_row) {
        (KeyCode::Char('r'), _) => ask_worker(view, Request::Rerun),
        (KeyCode::Char('n'), _) => ask_worker(view, Request::Next),
        (KeyCode::Enter, Some(row)) if let Some(chosen) = view.progress.0.get(row) => {
            ask_worker(view, Request::Choose(chosen.name.clone()));
        }
        (KeyCode::Char('h'), _) => view.show_another_hint(),
        (KeyCode::Char('l'), None) => view.open_list(),
        (KeyCode::Char('l') | KeyCode::Esc, Some(_)) => view.list_row = None,
        (KeyCode::Esc, None) => view.hints_shown = None,
        (_, Some(row)) => {
            let last = view.progress.0.len().saturating_sub(1);
            view.list_row = Some(moved(row, key, view.page_height).min(last));
        }
        (_, None) => view.top_row = moved(view.top_row, key, view.page_height),
    }
}

/// Where `key` takes a cursor that is at `row`. The caller keeps the result in range.
fn moved(row: usize, key: KeyCode, page: usize) -> usize {
    match key {
        KeyCode::Up | KeyCode::Char('k') => row.saturating_sub(1),
        KeyCode::Down | KeyCode::Char('j') => row.saturating_add(1),
        KeyCode::PageUp => row.saturating_sub(page),
        KeyCode::PageDown | KeyCode::Char(' ') => row.saturating_add(page),
        KeyCode::Home => 0,
        KeyCode::End => usize::MAX,
        _ => row,
    }
}
