//! `report.html`: the whole class on one page, for the instructor.

mod figures;

use anyhow::Result;
use minijinja::value::Serde;
use minijinja::{Environment, UndefinedBehavior, context};
use serde::Serialize;

use super::class::{ClassReport, StudentReport, one_line};
use super::download_notes::DownloadNotes;
use super::feedback;
use super::gradebook::FilledGradebook;
use crate::grading::result::{Confinement, ExerciseResult};
use crate::text;
use crate::ui::{Line, Lines, Tone};

pub const FILE: &str = "report.html";

#[derive(Serialize)]
struct Column {
    name: String,
    points: String,
    mean: String,
}

#[derive(Serialize)]
struct GridRow {
    id: String,
    name: String,
    label: String,
    status: &'static str,
    total: Option<String>,
    /// The mark before the penalty and adjustments, if they changed it.
    before: Option<String>,
    late: Option<String>,
    unconfined: bool,
    concerns: Vec<String>,
    cells: Vec<Option<Cell>>,
    details: Vec<Line>,
}

#[derive(Serialize)]
struct Cell {
    mark: String,
    /// The CSS class that colours the cell by its mark.
    level: &'static str,
    stood_in: bool,
}

pub fn render(
    class: &ClassReport,
    download: &DownloadNotes,
    warnings: &[String],
    gradebook: Option<&FilledGradebook>,
) -> Result<String> {
    let first = class.reports.first().map(|report| report.result);
    let columns = class.exercises.iter().map(|name| column(class, name));
    let rows = class.reports.iter().map(|report| row(class, report));
    let warnings = (download.warnings.iter().chain(warnings)).map(|warning| one_line(warning));
    // The page runs only the script that has this nonce. It is a hash of all the submissions, so no
    // student can know it, and the same results still give the same page.
    let nonce = text::fingerprint(class.reports.iter().flat_map(|report| {
        let (student, work) = (report.student(), &report.result.fingerprints.submission);
        [&student.id, &student.name, work]
    }));
    let content = context! {
        title => first.map_or("Results".into(), feedback::title),
        max => first.map(|result| result.max().to_string()),
        nonce,
        ignored => Serde(&download.ignored),
        warnings => Serde(warnings.collect::<Vec<_>>()),
        distribution => Serde(figures::distribution(class)),
        rules => Serde(figures::failed_rules(class)),
        mistakes => Serde(figures::mistakes(class)),
        gradebook => Serde(gradebook),
        columns => Serde(columns.collect::<Vec<_>>()),
        students => Serde(rows.collect::<Vec<_>>()),
    };
    let mut templates = Environment::new();
    templates.set_undefined_behavior(UndefinedBehavior::Strict);
    // In a template whose name ends in `.html`, every value is escaped.
    templates.add_template(FILE, include_str!("report.html"))?;
    templates.add_template("report.css", include_str!("report.css"))?;
    templates.add_template("script", include_str!("report.js"))?;
    Ok(templates.get_template(FILE)?.render(content)?)
}

fn column(class: &ClassReport, name: &str) -> Column {
    let marks: Vec<_> = class.marked(name).map(ExerciseResult::earned).collect();
    let mut all = class.reports.iter().flat_map(|it| &it.result.exercises);
    let points = all.find(|it| it.name == name).map(|it| it.points);
    Column {
        name: one_line(name),
        points: points.unwrap_or_default().to_string(),
        mean: figures::mean(&marks),
    }
}

fn row(class: &ClassReport, report: &StudentReport) -> GridRow {
    let result = report.result;
    let mut details = feedback::overview(report);
    if report.is_settled() {
        for reason in &result.reasons {
            let status = result.status.name();
            details.add(Tone::Faint, format!("Was {status}: {reason}"));
        }
    }
    if result.status.has_marks() {
        details.gap();
        details.append(feedback::details(&result.exercises, true));
    }
    let before = result.earned().filter(|&it| Some(it) != report.total());
    let is_penalised = result.earned() != report.after_penalty();
    let cause = match (is_penalised, report.is_adjusted()) {
        (true, true) => "penalty and adjustment",
        (true, false) => "penalty",
        (false, _) => "adjustment",
    };
    let cells = (class.exercises.iter()).map(|name| report.marked(name).map(cell));
    GridRow {
        id: one_line(&report.student().id),
        name: one_line(&report.student().name),
        label: report.label(),
        status: report.final_status().name(),
        total: report.total().map(|total| total.to_string()),
        before: before.map(|earned| format!("{earned} before {cause}")),
        late: report.lateness.in_words(),
        unconfined: result.confinement == Confinement::None,
        concerns: report.concerns().into_iter().map(text::printable).collect(),
        cells: cells.collect(),
        details: runs_of_one_tone(details),
    }
}

fn cell(exercise: &ExerciseResult) -> Cell {
    Cell {
        mark: exercise.earned().to_string(),
        level: match figures::percent(exercise.earned(), exercise.points) {
            0 => "none",
            1..50 => "low",
            50..100 => "high",
            _ => "full",
        },
        stood_in: !exercise.stood_in.is_empty(),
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
