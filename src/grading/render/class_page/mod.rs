//! `report.html`: the whole class on one page, for the instructor.

mod figures;

use anyhow::Result;
use itertools::Itertools;
use minijinja::value::Serde;
use minijinja::{Value, context};

use super::comments::Comments;
use super::naming::Naming;
use super::overview::{self, Overview, Waiting};
use super::{code_view, criteria, feedback, held_list, html};
use crate::course::{Criterion, Points};
use crate::grading::model::names::one_line;
use crate::grading::model::{ExerciseResult, Mark};
use crate::grading::record::Record;
use crate::text;
use crate::ui::{Line, Lines};

pub const FILE: &str = "report.html";

pub fn render(overview: &Overview, naming: &Naming, queue: Option<Waiting>) -> Result<String> {
    let Overview { class, record, .. } = *overview;
    let scheme = class.scheme;
    let exercises = scheme.exercises.iter().map(|(name, points)| {
        let marks = class.tested(name).map(ExerciseResult::earned);
        column(name, *points, marks.collect())
    });
    let criteria = scheme.criteria.iter().map(|criterion| {
        let marks = (class.marks.iter()).filter_map(|mark| mark.piece.mark_for(criterion));
        column(&criterion.name, criterion.points, marks.collect())
    });
    // The page runs only the script that has this nonce. It is a hash of all the submissions, so no
    // student can know it, and the same results still give the same page.
    let nonce =
        text::fingerprint(class.marks.iter().flat_map(|Mark { student, piece, .. }| {
            [&student.id, &student.name, piece.hand_in.work()]
        }));
    let is_open = !naming.is_blind();
    let content = context! {
        title => scheme.title(),
        max => scheme.max().to_string(),
        nonce,
        queue => Serde(queue),
        // The download, the gradebook and the notes name students.
        ignored => is_open.then(|| Value::from(Serde(&record.facts.download.ignored))),
        notes => Value::from_iter(overview.notes().into_iter().filter(|_| is_open)),
        gradebook => Serde(overview.booking.filter(|_| is_open)),
        remedies => held_list::remedies(class),
        distribution => figures::distribution(class),
        rules => figures::failed_rules(class, naming),
        mistakes => figures::mistakes(class, naming),
        observations => figures::observations(class, naming),
        marking => Serde(overview.marking()),
        columns => Value::from_iter(exercises.chain(criteria)),
        students => Value::from_iter(class.marks.iter().map(|mark| row(mark, record, naming))),
    };
    html::render(FILE, content)
}

fn column(name: &str, points: Points, marks: Vec<Points>) -> Value {
    context! {
        name => one_line(name),
        points => points.to_string(),
        mean => if marks.is_empty() { "–".into() } else { figures::mean(&marks) },
    }
}

/// One student's row of the table, with the details that open below it.
fn row(mark: &Mark, record: &Record, naming: &Naming) -> Value {
    let Mark { piece, student, .. } = mark;
    let (mut details, mask) = (feedback::mark_summary(mark), naming.mask(piece));
    for concern in &mark.settled {
        details.faint(format!("Settled: {}", naming.concern(concern)));
    }
    feedback::add_details(details.gap(), piece, true);
    criteria::add_feedback(&mut details, piece, &Comments::on(piece, record));
    for line in &mut details.0 {
        line.text = mask.text(&line.text);
    }
    let before = piece.earned().filter(|&it| Some(it) != mark.total());
    let is_penalised = piece.earned() != mark.after_penalty();
    let cause = match (is_penalised, mark.is_adjusted()) {
        (true, true) => "penalty and adjustment",
        (true, false) => "penalty",
        (false, _) => "adjustment",
    };
    let tested = |it: &ExerciseResult| cell(it.earned(), it.points, !it.stood_in.is_empty());
    let given = |it: &Criterion| Some(cell(piece.mark_for(it)?, it.points, false));
    let cells = (piece.scheme.exercise_names()).map(|name| piece.tested(name).map(tested));
    let cells = cells.chain(piece.scheme.criteria.iter().map(given));
    let (name, id, team) = match naming {
        Naming::Open => (student.full_name(), &*student.id, piece.team.as_deref()),
        Naming::Blind(_) => (&*naming.student(student), "", None),
    };
    let other_ids = student.listed.iter().flat_map(|it| &it.other_ids);
    let other_names = other_ids.chain([&student.name]);
    context! {
        key => naming.key(&student.id),
        id => one_line(id),
        name => one_line(name),
        team => team.map(one_line),
        other_names => one_line(&other_names.filter(|_| !naming.is_blind()).join(" ")),
        label => naming.student(student),
        held_at => code_view::link_to_hold(std::slice::from_ref(mark), naming),
        code => code_view::link(piece, naming),
        status => mark.status_in_words(),
        total => mark.total().map(|total| total.to_string()),
        before => before.map(|earned| format!("{earned} before {cause}")),
        late => mark.lateness.in_words(),
        unconfined => overview::is_unconfined(piece),
        concerns => Value::from_iter(mark.concerns.iter().map(|it| mask.text(&naming.concern(it)))),
        needs_a_look => mark.needs_a_look(),
        cells => Value::from_iter(cells),
        details => Serde(runs_of_one_tone(details)),
    }
}

/// A cell of the table. Its `level` is the CSS class that colours it by its mark.
fn cell(mark: Points, max: Points, stood_in: bool) -> Value {
    context! {
        mark => mark.to_string(),
        level => match figures::percent(mark, max) {
            0 => "none",
            1..50 => "low",
            50..100 => "high",
            _ => "full",
        },
        stood_in,
    }
}

/// Joins neighbouring lines that look alike, which keeps the page of a large class small.
fn runs_of_one_tone(lines: Lines) -> Vec<Line> {
    let mut runs: Vec<Line> = Vec::new();
    for mut line in lines.0 {
        line.text.push('\n');
        match runs.last_mut() {
            Some(run) if run.tone == line.tone || line.text == "\n" => run.text += &line.text,
            _ => runs.push(line),
        }
    }
    runs
}
