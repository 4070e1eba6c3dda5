//! Blackboard Learn: its download with a receipt for each attempt, and its Grade Center's sheet.

mod names;

use anyhow::{Context, Result, ensure};
use itertools::Itertools;
use jiff::civil::DateTime;

use super::layout::{GradebookLayout, assignment_column};
use super::system::{EntryName, Lms, Receipt};
use crate::grading::model::{CourseSystem, GradebookOptions, Listed, Roster, Terms, Timing};
use crate::grading::sheet::{self, Sheet, is_blank, number};

const USERNAME: &str = "Username";
/// The formats of a receipt's time, in American and in British English, without the weekday and the zone.
const TIME_FORMATS: [&str; 2] = ["%B %d, %Y %I:%M:%S %p", "%d %B %Y %H:%M:%S o'clock"];

pub struct Blackboard;

impl Lms for Blackboard {
    fn system(&self) -> CourseSystem {
        CourseSystem::Blackboard
    }

    fn read_name<'a>(&self, entry: &'a str) -> Option<EntryName<'a>> {
        names::parse(entry)
    }

    fn read_names<'a>(&self, entries: &[&'a str], roster: &Roster) -> Vec<Option<EntryName<'a>>> {
        names::parse_together(entries, roster)
    }

    /// Only the lines above the first blank one are read, as the student writes what follows.
    fn read_receipt(&self, text: &str) -> Receipt {
        let head = text.lines().take_while(|line| !is_blank(line));
        let field = |name: &str| Some(head.clone().find_map(|it| it.strip_prefix(name))?.trim());
        let student = || {
            let (name, id) = field("Name:")?.strip_suffix(')')?.rsplit_once('(')?;
            Some((id.into(), name.trim().into()))
        };
        let timing = || {
            let (_weekday, rest) = field("Date Submitted:")?.split_once(", ")?;
            let (time, zone) = rest.rsplit_once(' ')?;
            let read = |format| DateTime::strptime(format, time).ok();
            let handed_in = TIME_FORMATS.into_iter().find_map(read)?.to_string();
            let zone = Some(zone.into());
            Some(Timing::Clock { handed_in, zone })
        };
        Receipt {
            student: student(),
            timing: timing(),
        }
    }

    fn is_gradebook_header(&self, cells: &[String], _: &GradebookOptions) -> bool {
        sheet::position(cells, USERNAME).is_some()
            && cells.iter().any(|it| title_and_points(it).is_some())
    }

    fn gradebook_layout(
        &self,
        sheet: &Sheet,
        options: &GradebookOptions,
        _: Option<&Terms>,
    ) -> Result<GradebookLayout> {
        let username = sheet.require(USERNAME, "--id-column")?;
        let id = options.id_column.as_deref().unwrap_or(USERNAME);
        let id = sheet.require(id, "--id-column")?;
        // A column of totals has `up to` before its points, and cannot take marks.
        let grade = assignment_column(sheet, options.column.as_deref(), |cell| {
            let (title, points) = title_and_points(cell)?;
            (!points.starts_with("up to")).then_some(title)
        })?;
        let name = sheet.header[grade].trim();
        let points = title_and_points(name).and_then(|(_, points)| points.strip_suffix(" Score"));
        let max = points.and_then(number::read).filter(|(max, _)| *max > 0.0);
        let (max, _) = max.with_context(|| {
            format!(
                "`{name}` is not a score out of some points. In Blackboard, give the column \
                 points, show it as Score, and download it again."
            )
        })?;

        let names = ["Last Name", "First Name"].map(|it| sheet.column(it));
        let mut students = Vec::new();
        for (index, row) in sheet.rows.iter().enumerate() {
            ensure!(
                !is_blank(&row.cells[username]),
                "line {} has no username. Download the sheet again.",
                row.line
            );
            let mut name = names.iter().flatten().map(|&it| row.cells[it].trim());
            students.push(Listed {
                row: index,
                id: row.cells[id].trim().into(),
                name: name.join(", "),
                ..Listed::default()
            });
        }
        // Other columns are left out, as Blackboard would import them over any newer marks.
        let kept = names.into_iter().flatten().chain([username, grade]);
        Ok(GradebookLayout {
            kept_columns: kept.sorted().collect(),
            students,
            format: sheet.format.plain().quoted(),
            ..GradebookLayout::new(sheet, grade, max, points.unwrap_or_default())
        })
    }

    fn is_placeholder(&self, cell: &str) -> bool {
        let starts = ["Needs Grading", "Needs Marking", "In Progress"];
        starts.iter().any(|start| cell.starts_with(start))
    }
}

/// Splits a heading such as `Lab 1 [Total Pts: 100 Score] |4411` into `Lab 1` and `100 Score`.
fn title_and_points(cell: &str) -> Option<(&str, &str)> {
    let (start, id) = cell.trim().rsplit_once('|')?;
    id.parse::<u64>().ok()?;
    let (title, points) = start.trim_end().strip_suffix(']')?.rsplit_once('[')?;
    Some((title, points.split_once(':')?.1.trim()))
}
