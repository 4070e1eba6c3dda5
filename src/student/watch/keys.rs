//! The keys of watch mode: what each does, and its label on the bottom line.

use ratatui::crossterm::event::KeyCode;

use super::requests::Request;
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

/// A key either changes the view, or closes the list and asks something of the worker.
pub fn press(view: &mut View, key: KeyCode) -> Option<Request> {
    let request = match key {
        KeyCode::Char('q') => Request::Quit,
        KeyCode::Char('r') => Request::Rerun,
        KeyCode::Char('n') => Request::Next,
        KeyCode::Enter => Request::Choose(view.progress.0.get(view.list_row?)?.name.clone()),
        _ => {
            change_view(view, key);
            return None;
        }
    };
    view.list_row = None;
    Some(request)
}

fn change_view(view: &mut View, key: KeyCode) {
    match (key, view.list_row) {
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
