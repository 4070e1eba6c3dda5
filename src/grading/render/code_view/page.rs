//! What the page of one submission says.

use anyhow::{Context, Result, ensure};
use itertools::{Itertools, chain};
use minijinja::value::Serde;
use minijinja::{Value, context};

use super::addresses::hold_anchor;
use super::listing;
use super::notes::{self, Note, Topic};
use crate::grading::model::names::one_line;
use crate::grading::model::{Clippy, Concern, ExerciseResult, Mark, Piece, SourceFile, Sources};
use crate::grading::record::Record;
use crate::grading::render::comments::Comments;
use crate::grading::render::naming::Naming;
use crate::grading::render::{feedback, holds};
use crate::runner::Culprit;
use crate::text;

pub struct CodeAndStubs {
    own: Sources,
    stubs: Sources,
}

/// What the page shows around the code: all that does not come from the hand-in, its result, the stubs or the
/// comments on lines. It goes into the hash that tells whether the page has changed.
///
/// `team` has the mark of each member. The last two arguments are the page's neighbours.
pub fn frame(
    team: &[Mark],
    comments: &Comments,
    naming: &Naming,
    in_class: Value,
    on_sheet: Option<&Value>,
) -> Value {
    let piece = &team[0].piece;
    let members = piece.members.iter().filter(|_| piece.team.is_some());
    let criteria = piece.scheme.criteria.iter().map(|criterion| {
        context! {
            name => one_line(&criterion.name),
            mark => piece.mark_for(criterion).map(|mark| mark.to_string()),
            points => criterion.points.to_string(),
            description => one_line(&criterion.description),
        }
    });
    let hold = |(number, concern): (usize, &Concern)| {
        context! {
            words => naming.concern(concern),
            why => holds::why(concern),
            anchor => holds::has_place(concern).then(|| hold_anchor(number)),
        }
    };
    let place = piece.marking.place.as_deref();
    context! {
        title => piece.scheme.title(),
        label => naming.piece(piece),
        // The HTML id of this submission's row on the class page.
        row => format!("row-{}", naming.key(&team[0].student.id)),
        members => Value::from_iter(members.map(|member| naming.student(member))),
        sums => sums(team, naming),
        holds => Value::from_iter(holds::of_team(team).into_iter().enumerate().map(hold)),
        criteria => Value::from_iter(criteria),
        comments => Value::from_iter(comments.general.iter().map(|it| text::printable(it))),
        marker => piece.marker().map(one_line),
        place => place.filter(|_| !naming.is_blind()).map(one_line),
        in_class,
        on_sheet,
    }
}

/// Each member's total, and how it came about. If they are all alike, there is only one, and it names nobody.
fn sums(team: &[Mark], naming: &Naming) -> Value {
    let sum = |mark: &Mark, whose: String| {
        context! {
            whose,
            total => mark.total().map(|it| format!("{it} of {}", mark.piece.scheme.max())),
            status => mark.status_in_words(),
            steps => Serde(feedback::steps_to_total(mark).0),
            settled => Value::from_iter(mark.settled.iter().map(|it| naming.concern(it))),
        }
    };
    let named = team.iter().map(|it| sum(it, naming.student(&it.student)));
    let mut unnamed = team.iter().map(|it| sum(it, String::new()));
    match unnamed.all_equal_value() {
        Ok(common) => Value::from_iter([common]),
        Err(_) => named.collect(),
    }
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

/// The values for `code.html`, other than the [`frame`] and the desk.
pub fn content(team: &[Mark], comments: &Comments, code: &Result<CodeAndStubs>) -> Value {
    let piece = &team[0].piece;
    let sections = |code: &CodeAndStubs| {
        let notes = notes::collect(piece, comments, &holds::of_team(team), &code.own);
        file_sections(piece, &notes, code)
    };
    let max = piece.scheme.tested_max();
    context! {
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
fn file_sections(piece: &Piece, notes: &[Note], code: &CodeAndStubs) -> Vec<Value> {
    let is_graded = |name: &str| piece.scheme.exercise_names().contains(&name);
    let mut mains = Vec::from_iter(code.stubs.files.iter().filter(|it| !it.is_secondary));
    mains.sort_by_key(|stub| !is_graded(&stub.exercise));
    let all = mains.into_iter().flat_map(|main| {
        let others = code.own.files.iter().filter(|it| it.is_secondary);
        chain!([main], others.filter(|it| it.exercise == main.exercise))
    });
    let shown = (1..).zip(all).filter_map(|(number, listed)| {
        let key = listed.key();
        let stub = code.stubs.file(&key).map_or("", |it| &it.text);
        // The marking page's script names a file by its position among the student's files, which it reads from this
        // anchor.
        let (anchor, source, stub) = match code.own.files.iter().find_position(|it| it.key() == key)
        {
            Some((at, own)) => (format!("file{}", at + 1), own, Some(stub)),
            None if is_graded(&key) => (format!("missing{number}"), listed, None),
            None => return None,
        };
        Some(file_section(piece, &anchor, source, stub, notes))
    });
    shown.collect()
}

/// The section of the file `source`, whose text is compared with `stub`. A file that was not handed in has no `stub`
/// to compare with, and gets neither a listing nor notes.
fn file_section(
    piece: &Piece,
    anchor: &str,
    source: &SourceFile,
    stub: Option<&str>,
    notes: &[Note],
) -> Value {
    let key = source.key();
    let notes = Vec::from_iter(notes.iter().filter(|it| it.file == key && stub.is_some()));
    let listing = stub.map(|stub| listing::render(anchor, &source.text, stub, &notes));
    // What is said of the exercise stands with its main file.
    let tested = piece.tested(&source.exercise);
    let exercise = tested.filter(|_| !source.is_secondary);
    let mut remarks = exercise.map_or(Vec::new(), remarks_on_testing);
    if tested.is_none() && piece.result.is_some() {
        remarks.push("This file is not graded here. Those above build on it.".into());
    }
    if let (Some(Clippy::Ran { files }), Some(_), Some(listing)) =
        (piece.clippy(), tested, &listing)
    {
        match files.iter().find(|it| it.exercise == key) {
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
            class => topic.to_string(),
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
