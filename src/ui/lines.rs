//! Styled text that a terminal, a feedback file or a page can show.

use crate::text;

/// How to style a line. The text must make sense without it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Tone {
    Plain,
    Heading,
    Good,
    Bad,
    Advice,
    Faint,
}

/// One line, with no control characters in it.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
pub struct Line {
    pub tone: Tone,
    pub text: String,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, serde::Serialize)]
pub struct Lines(pub Vec<Line>);

impl Lines {
    /// Starts with `text`, as [`Lines::add`] would add it.
    pub fn new(tone: Tone, text: impl AsRef<str>) -> Lines {
        let mut lines = Lines::default();
        lines.add(tone, text);
        lines
    }

    /// Adds `text`, which may have several lines. Control characters in it are escaped.
    pub fn add(&mut self, tone: Tone, text: impl AsRef<str>) {
        self.add_indented(tone, "", text);
    }

    pub fn add_indented(&mut self, tone: Tone, indent: &str, text: impl AsRef<str>) {
        for line in text::printable(text.as_ref()).lines() {
            let text = format!("{indent}{line}");
            self.0.push(Line { tone, text });
        }
    }

    pub fn plain(&mut self, text: impl AsRef<str>) {
        self.add(Tone::Plain, text);
    }

    pub fn heading(&mut self, text: impl AsRef<str>) {
        self.add(Tone::Heading, text);
    }

    pub fn good(&mut self, text: impl AsRef<str>) {
        self.add(Tone::Good, text);
    }

    pub fn bad(&mut self, text: impl AsRef<str>) {
        self.add(Tone::Bad, text);
    }

    pub fn advice(&mut self, text: impl AsRef<str>) {
        self.add(Tone::Advice, text);
    }

    pub fn faint(&mut self, text: impl AsRef<str>) {
        self.add(Tone::Faint, text);
    }

    /// Adds a blank line, unless there are no lines yet or the last is blank already.
    pub fn gap(&mut self) -> &mut Lines {
        if self.0.last().is_some_and(|line| !line.text.is_empty()) {
            self.add(Tone::Plain, "\n");
        }
        self
    }

    pub fn append(&mut self, other: Lines) {
        self.0.extend(other.0);
    }
}

/// As plain text, with a newline after each line.
impl std::fmt::Display for Lines {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.0
            .iter()
            .try_for_each(|line| writeln!(f, "{}", line.text))
    }
}
