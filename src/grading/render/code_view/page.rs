//! What the page of one submission says.

use anyhow::{Context, Result, ensure};
use itertools::Itertools;
use minijinja::value::Serde;
use minijinja::{Value, context};
use serde::Serialize;

use super::addresses::{Neighbours, hold_anchor};
use super::listing;
use super::notes::{self, Note, Notes, Topic};
use crate::grading::model::names::one_line;
use crate::grading::model::{Clippy, Concern, ExerciseResult, Mark, Piece, SourceFile, Sources};
use crate::grading::record::Record;
use crate::grading::render::comments::Comments;
use crate::grading::render::feedback;
use crate::grading::render::holds::{self, Target};
use crate::grading::render::naming::Naming;
use crate::runner::Culprit;
use crate::text;
use crate::ui::Line;

/// What the page shows around the code: all that does not come from the hand-in, its result, the stubs or the
/// comments on lines. It goes into the hash that tells whether the page has changed.
#[derive(Serialize)]
pub struct Frame {
    title: String,
    label: String,
    /// The HTML id of this submission's row on the class page.
    row: String,
    members: Vec<String>,
    /// The members' marks. There is only one if they are all alike.
    sums: Vec<Sum>,
    holds: Vec<Hold>,
    /// For each criterion: its name, the mark given, what it is worth, and its description.
    criteria: Vec<[String; 4]>,
    comments: Vec<String>,
    marker: Option<String>,
    /// The sheet and the row that have the marks.
    place: Option<String>,
    in_class: Neighbours,
    on_sheet: Option<Neighbours>,
}

/// A student's total, and how it came about.
#[derive(Serialize)]
struct Sum {
    /// The student's label. It is empty if every member has this total.
    whose: String,
    total: Option<String>,
    status: &'static str,
    steps: Vec<Line>,
}

#[derive(Serialize)]
struct Hold {
    words: String,
    why: &'static str,
    /// The HTML id of the hold's note in the code, if it has one.
    anchor: Option<String>,
}

pub struct CodeAndStubs {
    own: Sources,
    stubs: Sources,
}

impl Frame {
    pub fn new(
        team: &[&Mark],
        comments: &Comments,
        in_class: &Neighbours,
        on_sheet: Option<&Neighbours>,
        naming: &Naming,
    ) -> Frame {
        let piece = &team[0].piece;
        let members = piece.members.iter().filter(|_| piece.team.is_some());
        let criteria = piece.scheme.criteria.iter().map(|criterion| {
            [
                one_line(&criterion.name),
                (piece.mark_for(criterion)).map_or("–".into(), |mark| mark.to_string()),
                criterion.points.to_string(),
                one_line(&criterion.description),
            ]
        });
        let hold = |(number, concern): (usize, &Concern)| Hold {
            words: naming.concern(concern),
            why: holds::why(concern),
            anchor: (!matches!(holds::target(concern), Target::Nothing))
                .then(|| hold_anchor(number)),
        };
        Frame {
            title: piece.scheme.title(),
            label: naming.piece(piece),
            row: format!("row-{}", naming.key(&team[0].student.id)),
            members: members.map(|member| naming.student(member)).collect(),
            sums: sums(team, naming),
            holds: holds::of_team(team)
                .into_iter()
                .enumerate()
                .map(hold)
                .collect(),
            criteria: criteria.collect(),
            comments: comments
                .general
                .iter()
                .map(|it| text::printable(it))
                .collect(),
            marker: piece
                .marking
                .row
                .as_ref()
                .map(|(marker, _)| one_line(marker)),
            place: piece
                .marking
                .place
                .as_deref()
                .filter(|_| !naming.is_blind())
                .map(one_line),
            in_class: in_class.clone(),
            on_sheet: on_sheet.cloned(),
        }
    }
}

fn sums(team: &[&Mark], naming: &Naming) -> Vec<Sum> {
    let sum = |mark: &&Mark| {
        let mut steps = feedback::steps_to_total(mark);
        for concern in &mark.settled {
            steps.faint(format!("Settled: {}", naming.concern(concern)));
        }
        Sum {
            whose: naming.student(&mark.student),
            total: mark
                .total()
                .map(|it| format!("{it} of {}", mark.piece.scheme.max())),
            status: mark.status_in_words(),
            steps: steps.0,
        }
    };
    let mut sums = team.iter().map(sum).collect_vec();
    if sums
        .iter()
        .map(|it| (&it.total, it.status, &it.steps))
        .all_equal()
    {
        sums.truncate(1);
        sums[0].whose.clear();
    }
    sums
}

/// Loads the student's files and the stubs. An error is shown on the page, to say why there is no code.
pub fn load_code(record: &Record, piece: &Piece) -> Result<CodeAndStubs> {
    ensure!(
        piece.hand_in.has_code(),
        "There is no code to show, as none could be read."
    );
    let load = |work| {
        record.sources(work)?.context(
            "The code was not kept with this result. Run `patience grade` on the download again.",
        )
    };
    Ok(CodeAndStubs {
        own: load(piece.hand_in.work())?,
        stubs: load(&piece.scheme.stubs)?,
    })
}

/// The values for `code.html`.
pub fn content(
    team: &[&Mark],
    comments: &Comments,
    frame: &Frame,
    code: &Result<CodeAndStubs>,
) -> Value {
    let piece = &team[0].piece;
    let sections = |code: &CodeAndStubs| {
        let notes = notes::collect(piece, comments, &holds::of_team(team), &code.own);
        file_sections(piece, &notes, code)
    };
    let max = piece.scheme.tested_max();
    context! {
        frame => Serde(frame),
        tests => piece.tested_total().map(|earned| format!("{earned} of {max}")),
        notes => Value::from_iter(piece.hand_in.notes.iter().map(|it| text::printable(it))),
        no_code => code.as_ref().err().map(|error| text::printable(&format!("{error:#}"))),
        clippy => why_no_findings(piece),
        files => Value::from_iter(code.iter().flat_map(sections)),
    }
}

/// Why there are no findings, if clippy has not run.
fn why_no_findings(piece: &Piece) -> Option<String> {
    Some(match &piece.result?.clippy {
        Some(Clippy::Ran { .. }) => return None,
        None => "Clippy was not run. For its findings, run `patience grade` with --clippy.".into(),
        Some(Clippy::NotInstalled) => "Clippy was not installed where this was graded. Run \
            `rustup component add clippy`, and the same `patience grade` again."
            .into(),
        Some(Clippy::Failed { cause }) => text::printable(&format!(
            "Clippy failed. The same `patience grade` will try again.\n{cause}"
        )),
    })
}

/// A section for each file that is graded, and then for any that those build on.
fn file_sections(piece: &Piece, notes: &Notes, code: &CodeAndStubs) -> Vec<Value> {
    let is_graded = |name: &str| piece.scheme.exercise_names().any(|it| it == name);
    let mut mains = Vec::from_iter(code.stubs.files.iter().filter(|it| !it.is_extra));
    mains.sort_by_key(|stub| !is_graded(&stub.exercise));
    let all = mains.into_iter().flat_map(|main| {
        let extras = code
            .own
            .files
            .iter()
            .filter(|it| it.is_extra && it.exercise == main.exercise);
        [main].into_iter().chain(extras)
    });
    let shown = (1..).zip(all).filter_map(|(number, listed)| {
        let key = listed.key();
        let (own, stub) = (
            code.own.file(&key),
            code.stubs.file(&key).map_or("", |it| &it.text),
        );
        let notes = notes.get(&key).map_or(&[][..], Vec::as_slice);
        // The marking page's script names a file by its position among the student's files, which it reads from this
        // anchor.
        let position = code.own.files.iter().position(|it| it.key() == key);
        let anchor = position.map_or(format!("missing{number}"), |at| format!("file{}", at + 1));
        (own.is_some() || is_graded(&key)).then(|| {
            file_section(
                piece,
                &anchor,
                own.unwrap_or(listed),
                own.is_some(),
                stub,
                notes,
            )
        })
    });
    shown.collect()
}

fn file_section(
    piece: &Piece,
    anchor: &str,
    source: &SourceFile,
    is_handed_in: bool,
    stub: &str,
    notes: &[Note],
) -> Value {
    let listing = is_handed_in.then(|| listing::render(anchor, &source.text, stub, notes));
    let notes = if is_handed_in { notes } else { &[] };
    // What is said of the exercise stands with its main file.
    let tested = piece.tested(&source.exercise);
    let exercise = tested.filter(|_| !source.is_extra);
    let mut remarks = exercise.map_or(Vec::new(), remarks_on_testing);
    if tested.is_none() && piece.result.is_some() {
        remarks.push("This file is not graded here. Those above build on it.".into());
    }
    if let (Some(Clippy::Ran { files }), Some(_), Some(listing)) =
        (piece.clippy(), tested, &listing)
    {
        match files.iter().find(|it| it.exercise == source.key()) {
            Some(file) if file.left_out > 0 => {
                let more = text::count(file.left_out, "more finding");
                remarks.push(format!("Clippy had {more} than are shown."));
            }
            None if listing.written > 0 => remarks.push("Clippy did not check this file.".into()),
            _ => {}
        }
    }
    let tally = |(topic, noun): (Topic, &str)| {
        let own = Vec::from_iter(notes.iter().filter(|note| note.topic == topic));
        let first = own.iter().map(|note| note.line).min()?;
        let first = first.filter(|&line| listing.as_ref().is_some_and(|it| line <= it.lines));
        Some(context! {
            class => topic.class(),
            text => text::count(own.len(), noun),
            anchor => first.map_or(anchor.into(), |line| format!("{anchor}-{line}")),
        })
    };
    let topics = [
        (Topic::Hold, "hold"),
        (Topic::Error, "error"),
        (Topic::Failure, "failure"),
        (Topic::Clippy, "lint"),
        (Topic::Comment, "comment"),
    ];
    context! {
        anchor,
        // The name by which a comment on a line refers to this file.
        name => one_line(&source.name()),
        path => one_line(&source.path),
        mark => exercise.map(|it| format!("{} of {}", it.earned(), it.points)),
        is_full => exercise.is_some_and(|it| it.rules_passed() == it.rules.len()),
        size => match listing.as_ref().map(|it| it.written) {
            None => "not handed in".into(),
            Some(written) => format!("{} written", text::count(written, "line")),
        },
        tallies => Value::from_iter(topics.into_iter().filter_map(tally)),
        remarks => Value::from_iter(remarks.iter().map(|it| one_line(it))),
        listing => listing.map(|it| Value::from_safe_string(it.html)),
    }
}

fn remarks_on_testing(exercise: &ExerciseResult) -> Vec<String> {
    let mut remarks = Vec::new();
    let culprit = exercise.compile_failure.as_ref().map(|it| &it.culprit);
    if let Some(Culprit::Exercise { name }) = culprit
        && *name != exercise.name
    {
        remarks.push(format!("This needs {name}.rs, which does not compile."));
    }
    if !exercise.stood_in.is_empty() {
        let files = exercise.stood_in.join(".rs, ");
        remarks.push(format!(
            "For this mark, the reference stood in for {files}.rs."
        ));
    }
    remarks.extend((exercise.diagnoses.iter()).map(|it| format!("Likely mistake: {it}")));
    remarks
}
