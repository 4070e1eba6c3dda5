//! The keys of watch mode: what each does, and its label on the bottom line.

use ratatui::crossterm::event::KeyCode;

use super::requests::{Request, RequestQueue, Step};
use super::view::{Mode, View};

/// The key that opens the editor. The event loop handles it, as an editor may need the terminal.
pub const EDIT: KeyCode = KeyCode::Char('e');

/// A key, and what it does.
pub type Label = (&'static str, &'static str);

/// The keys that are of use now. A narrow pane shows the first few, and the last.
pub fn labels(view: &View, can_scroll: bool) -> Vec<Label> {
    let is_warm_up = view.is_at_a_warm_up();
    let mut labels = Vec::new();
    match view.mode {
        Mode::Verdict => {
            labels.extend(view.lost.as_ref().map(|_| ("b", "bring back")));
            labels.extend([("t", "lesson"), ("h", "hint"), ("e", "edit")]);
            labels.extend([("n", "next"), ("l", "list")]);
            labels.extend((is_warm_up && !view.skips_warm_ups).then_some(("s", "skip warm-ups")));
            labels.extend(can_scroll.then_some(("↑↓", "scroll")));
            labels.push(("r", "rerun"));
        }
        Mode::Lesson(_) => {
            labels.extend(can_scroll.then_some(("↑↓", "scroll")));
            labels.extend([("Esc", "back"), ("e", "edit")]);
        }
        Mode::List(_) => {
            labels.extend([("↑↓", "choose"), ("Enter", "open"), ("Esc", "back")]);
            labels.extend(view.skips_warm_ups.then_some(("w", "warm-ups on")));
        }
    }
    labels.push(("q", "quit"));
    labels
}

/// Does what `key` asks for. `q` never comes here, as the terminal turns it into `Input::Quit`.
pub fn press(view: &mut View, key: KeyCode, requests: &RequestQueue) {
    view.notice = None;
    let ask_worker = |view: &mut View, request| {
        view.set_mode(Mode::Verdict);
        requests.push(request);
    };
    match (key, &view.mode) {
        (KeyCode::Char('r'), _) => ask_worker(view, Request::Rerun),
        (KeyCode::Char('n'), _) => ask_worker(view, Request::Go(Step::Next)),
        (KeyCode::Char('s'), _) if view.has_warm_ups_with_a_goal() => {
            let notice = "Warm-ups are skipped from now on. w brings them back.";
            view.notice = Some(notice.into());
            ask_worker(view, Request::Go(Step::PastWarmUps));
        }
        (KeyCode::Char('w'), _) if view.has_warm_ups_with_a_goal() => {
            ask_worker(view, Request::Go(Step::BackToWarmUps));
        }
        (KeyCode::Enter, &Mode::List(row)) if let Some(chosen) = view.progress.0.get(row) => {
            ask_worker(view, Request::Choose(chosen.name.clone()));
        }
        (KeyCode::Char('b'), _) if view.lost.is_some() => view.restore_lost_work(),
        (KeyCode::Char('h'), _) => view.show_another_hint(),
        (KeyCode::Char('t') | KeyCode::Esc, Mode::Lesson(_))
        | (KeyCode::Char('l') | KeyCode::Esc, Mode::List(_)) => view.set_mode(Mode::Verdict),
        (KeyCode::Char('t'), _) => view.open_lesson(),
        (KeyCode::Char('l'), _) => view.open_list(),
        (KeyCode::Esc, _) => {
            view.hints_shown = None;
            view.top_row = 0;
        }
        (_, &Mode::List(row)) => {
            let last = view.progress.0.len().saturating_sub(1);
            view.mode = Mode::List(moved(row, key, view.page_height).min(last));
        }
        _ => view.top_row = moved(view.top_row, key, view.page_height),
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
