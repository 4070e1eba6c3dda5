//! Which exercise the student is working on.

use crate::student::Progress;

#[derive(Default)]
pub struct Focus {
    pub current: Option<String>,
    /// Where the student was before they went back to change a finished exercise.
    return_to: Option<String>,
}

impl Focus {
    pub fn choose(&mut self, name: &str) {
        self.current = Some(name.to_string());
        self.return_to = None;
    }

    /// Moves the focus to the first exercise that a save has `changed`, unless the current one is among them.
    /// `progress` is from before the save.
    pub fn follow_save(&mut self, changed: &[&str], progress: &Progress) {
        let (Some(current), Some(&saved)) = (self.current.clone(), changed.first()) else {
            return;
        };
        if changed.contains(&current.as_str()) {
            return;
        }
        let previous = self.return_to.take().unwrap_or(current);
        self.choose(saved);
        if !progress.is_unfinished(saved) && progress.is_unfinished(&previous) {
            self.return_to = Some(previous);
        }
    }

    /// Goes back to where the student was, and returns whether there is such a place.
    pub fn go_back(&mut self) -> bool {
        let name = self.return_to.take();
        name.inspect(|name| self.choose(name)).is_some()
    }
}
