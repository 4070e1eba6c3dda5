//! One file as HTML: its numbered lines, how they differ from the stub's, and the notes under them.

use std::collections::BTreeMap;

use similar::{Algorithm, DiffTag};

use super::highlight::{self, LONG_LINE_BYTES};
use super::notes::{Note, Topic};
use crate::grading::render::html::{escaped, with_code};
use crate::text;
use crate::ui::Tone;

/// The most lines that are numbered and highlighted. The rest of a longer file is shown as plain text.
const MAX_LINES: usize = 5000;
/// How many of the stub's lines stay in view before a change, and after one.
const CONTEXT: (usize, usize) = (3, 1);
/// The fewest lines that are worth folding away.
const SHORTEST_FOLD: usize = 5;
/// How many notes on one topic and line stay in view, if at least two more would follow. Comments and holds all stay
/// in view.
const NOTES_IN_VIEW: usize = 3;

pub struct Listing {
    pub html: String,
    /// How many lines have a number.
    pub lines: usize,
    /// How many of them are not the stub's.
    pub written: usize,
}

#[derive(Default)]
struct Row<'a> {
    is_written: bool,
    /// The stub's lines that stood before this one, and are gone.
    removed: &'a [&'a str],
    notes: Vec<&'a Note>,
}

/// Renders `source` with its `notes`, and marks the lines that are not in `stub`. A line that has notes gets the HTML
/// id `ANCHOR-NUMBER`.
pub fn render(anchor: &str, source: &str, stub: &str, notes: &[&Note]) -> Listing {
    let shown = source.split_inclusive('\n').take(MAX_LINES);
    let (source, rest) = source.split_at(shown.map(str::len).sum());
    let [lines, stub] = [source, stub].map(|it| Vec::from_iter(it.split_terminator('\n')));
    let mut rows = compare(&stub, &lines);
    let mut loose = Vec::new();
    for &note in notes {
        match note.line.filter(|line| (1..=lines.len()).contains(line)) {
            Some(line) => rows[line - 1].notes.push(note),
            None => loose.push(note),
        }
    }

    let (code, folds) = (highlight::lines(source), folds(&rows[..lines.len()]));
    let (mut html, mut fold_end) = (notes_html(loose), None);
    for (at, row) in rows.iter().enumerate() {
        for line in row.removed {
            html.extend(["<del>", &escaped(line), "</del>\n"]);
        }
        let Some(code) = code.get(at) else { break };
        let number = at + 1;
        if let Some(&end) = folds.get(&at) {
            html +=
                &format!("<details class=fold><summary>{number}–{end} as in the stub</summary>\n");
            fold_end = Some(end);
        }
        let class = match (row.is_written, lines[at].len() > LONG_LINE_BYTES) {
            (_, true) => " class='own long'",
            (true, false) => " class=own",
            (false, false) => "",
        };
        let id = match row.notes.is_empty() {
            true => String::new(),
            false => format!(" id={anchor}-{number}"),
        };
        html += &format!("<p data-n={number}{class}{id}>{code}</p>\n");
        html += &notes_html(row.notes.clone());
        if fold_end == Some(number) {
            html += "</details>\n";
        }
    }
    if !rest.is_empty() {
        let more = text::count(rest.lines().count(), "more line");
        let rest = escaped(rest);
        html +=
            &format!("<details class=rest><summary>{more}</summary><pre>\n{rest}</pre></details>");
    }
    let written = rows.iter().filter(|row| row.is_written).count();
    let lines = lines.len();
    Listing {
        html,
        lines,
        written,
    }
}

/// A row for each of `lines`, and one for what was removed after the last.
fn compare<'a>(stub: &'a [&'a str], lines: &[&str]) -> Vec<Row<'a>> {
    let mut rows = Vec::from_iter((0..=lines.len()).map(|_| Row::default()));
    let [old, new] = [stub, lines].map(|it| Vec::from_iter(it.iter().copied().map(for_comparing)));
    let (mut old_at, mut new_at) = (0, 0);
    let changes = similar::capture_diff_slices(Algorithm::Patience, &old, &new);
    let kept = changes.iter().filter(|it| it.tag() == DiffTag::Equal);
    let kept = kept.map(|it| (it.old_range(), it.new_range()));
    let ends = (old.len()..old.len(), new.len()..new.len());
    for (old, new) in kept.chain([ends]) {
        rows[new_at].removed = &stub[old_at..old.start];
        (rows[new_at..new.start].iter_mut()).for_each(|row| row.is_written = true);
        (old_at, new_at) = (old.end, new.end);
    }
    rows
}

/// The part of a line that is compared with the stub's. Indentation is ignored, except in a line without a word, such
/// as a closing brace, which nothing else tells from others.
fn for_comparing(line: &str) -> &str {
    match line.contains(text::is_in_word) {
        true => line.trim(),
        false => line.trim_end(),
    }
}

/// The runs of rows to fold away, from the index of the first to the index after the last. They are the long runs of
/// the stub's lines that have no notes.
fn folds(rows: &[Row]) -> BTreeMap<usize, usize> {
    let is_quiet = |row: &Row| !row.is_written && row.removed.is_empty() && row.notes.is_empty();
    let (mut folds, mut start) = (BTreeMap::new(), 0);
    for run in rows.split(|row| !is_quiet(row)) {
        let end = start + run.len();
        let from = if start == 0 { 0 } else { start + CONTEXT.1 };
        let to = end.saturating_sub(if end == rows.len() { 0 } else { CONTEXT.0 });
        if to >= from + SHORTEST_FOLD {
            folds.insert(from, to);
        }
        start = end + 1;
    }
    folds
}

fn notes_html(mut notes: Vec<&Note>) -> String {
    notes.sort_by_key(|note| note.topic);
    let mut html = String::new();
    for group in notes.chunk_by(|one, other| one.topic == other.topic) {
        let topic = group[0].topic;
        let in_view = match topic <= Topic::Hold || group.len() <= NOTES_IN_VIEW + 1 {
            true => group.len(),
            false => NOTES_IN_VIEW,
        };
        let (first, more) = group.split_at(in_view);
        html += &format!("<aside class={topic}>");
        html.extend(first.iter().map(|note| note_html(note)));
        if !more.is_empty() {
            html += &format!("<details><summary>{} more</summary>", more.len());
            html.extend(more.iter().map(|note| note_html(note)));
            html += "</details>";
        }
        html += "</aside>\n";
    }
    html
}

fn note_html(note: &Note) -> String {
    let label = match note.topic {
        Topic::Comment => "Comment",
        Topic::Hold => "Held",
        Topic::Error => "Does not compile",
        Topic::Failure => "Failed",
        Topic::Clippy => "Clippy",
    };
    let mut head = format!("<b>{label}</b> {}", with_code(&note.headline));
    if !note.origin.is_empty() {
        head += &format!(" <small>{}</small>", escaped(&note.origin));
    }
    // A link to a held mark leads here, and in a narrow window the rest of the page is then far above.
    if note.topic == Topic::Hold {
        head += " <small><a href=\"#top\">To the top</a></small>";
    }
    let id = match &note.anchor {
        Some(anchor) => format!(" id=\"{}\"", escaped(anchor)),
        None => String::new(),
    };
    if note.details.0.is_empty() {
        return format!("<div{id}>{head}</div>");
    }
    let lines = note.details.0.iter().map(|line| {
        let text = escaped(&line.text);
        match line.tone {
            Tone::Plain | Tone::Heading => text + "\n",
            Tone::Good => format!("<i class=good>{text}</i>\n"),
            Tone::Bad => format!("<i class=bad>{text}</i>\n"),
            Tone::Advice => format!("<i class=advice>{text}</i>\n"),
            Tone::Faint => format!("<i class=faint>{text}</i>\n"),
        }
    });
    let is_open = note.topic == Topic::Error;
    let open = if is_open { " open" } else { "" };
    let details = String::from_iter(lines);
    format!("<details{open}><summary{id}>{head}</summary><pre>{details}</pre></details>")
}
