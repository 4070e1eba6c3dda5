//! Which exercise the student is working on.

use crate::course::Assignment;
use crate::student::Progress;

#[derive(Debug, Default)]
pub struct Focus {
    pub current: Option<String>,
    /// Where the student was before they went back to change a finished exercise.
    left: Option<String>,
}

impl Focus {
    pub fn choose(&mut self, name: &str) {
        self.current = Some(name.to_string());
        self.left = None;
    }

    /// Follows a save that changed these exercises. `progress` is from before it.
    pub fn follow_save(&mut self, changed: &[&str], progress: &Progress) {
        let (Some(current), Some(&saved)) = (self.current.clone(), changed.first()) else {
            return;
        };
        if changed.contains(&current.as_str()) {
            return;
        }
        let home = self.left.take().unwrap_or(current);
        let is_open = |name: &str| progress.unfinished().any(|standing| standing.name == name);
        self.choose(saved);
        if !is_open(saved) && is_open(&home) {
            self.left = Some(home);
        }
    }

    /// The current exercise passes. If it was only a detour, this goes back and says so.
    pub fn end_detour(&mut self) -> bool {
        let left = self.left.take();
        left.inspect(|name| self.choose(name)).is_some()
    }

    /// After a finished exercise comes the first open one of its track. An open one is skipped.
    pub fn go_on(&mut self, progress: &Progress, tracks: &[Assignment]) {
        let current = self.current.clone().unwrap_or_default();
        let open: Vec<&String> = progress
            .unfinished()
            .map(|standing| &standing.name)
            .collect();
        let next = match open.iter().position(|&name| *name == current) {
            Some(place) => open.get(place + 1),
            None => {
                let track = tracks
                    .iter()
                    .find(|track| track.exercises.contains(&current));
                open.iter()
                    .find(|name| track.is_some_and(|track| track.exercises.contains(name)))
            }
        };
        if let Some(next) = next.or(open.first()) {
            self.choose(next);
        }
    }
}
