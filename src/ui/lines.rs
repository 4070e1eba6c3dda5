//! Verdicts in words, as lines that a terminal, a feedback file or a page can show.

use crate::text;

/// What a line is, so that each medium can style it. The words alone always carry the meaning.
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
    /// Adds `text`, which may have several lines and come from anyone.
    pub fn add(&mut self, tone: Tone, text: impl AsRef<str>) {
        self.add_indented(tone, "", text);
    }

    pub fn add_indented(&mut self, tone: Tone, indent: &str, text: impl AsRef<str>) {
        for line in text::printable(text.as_ref()).lines() {
            let text = format!("{indent}{line}");
            self.0.push(Line { tone, text });
        }
    }

    /// Ends a paragraph, unless there is none to end.
    pub fn gap(&mut self) {
        if self.0.last().is_some_and(|line| !line.text.is_empty()) {
            self.add(Tone::Plain, "\n");
        }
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
