//! Reading the sheet of `--groups`: one's own, or a course system's export. A row that could mean two
//! things is refused.

use std::collections::HashMap;

use anyhow::{Context, Result, bail, ensure};

use super::moodle;
use super::system::{ID_HEADINGS, columns_called};
use crate::grading::model::names::{is_number, letters_of, loose_id, same_name};
use crate::grading::model::{Member, fitting_column};
use crate::grading::sheet::Sheet;
use crate::text;

// The headings that the columns of teams and of names may have. Of each list, the first that a sheet has is used.
const TEAM: [&str; 5] = ["team", "team name", "group", "group name", "group code"];
const NAME: [&str; 3] = ["name", "full name", "student"];
/// In a sheet with a row for each team, these head the columns of members, with or without a number.
const MEMBER: [&str; 5] = ["member", "teammember", "groupmember", "teammate", "partner"];

/// Reads who is in which team. If several columns have ids, the one that best fits the known ids in `class` is used.
pub fn read(bytes: &[u8], class: &[&str]) -> Result<Vec<Member>> {
    let is_header = |cells: &[String]| {
        !columns_called(cells, &TEAM).is_empty() && !id_columns(cells).is_empty()
    };
    let sheet = Sheet::parse(bytes, is_header)?.context(
        "no line names the columns. Start it with `student,team`, and give each student a row.",
    )?;
    let team_column = columns_called(&sheet.header, &TEAM)[0];
    sheet.require(&sheet.header[team_column], "--groups")?;
    let member_columns = member_columns(&sheet, class);
    let name_column = columns_called(&sheet.header, &NAME).first().copied();
    let name_column = name_column.filter(|at| matches!(&member_columns[..], [ids] if ids != at));
    let is_worksheet = sheet.column("Identifier") == Some(member_columns[0]);

    let (mut members, mut seen) = (Vec::new(), HashMap::new());
    // Two lists that were pasted together repeat the header.
    for row in sheet.rows.iter().filter(|row| !is_header(&row.cells)) {
        let (line, team) = (row.line, as_typed(&row.cells[team_column]));
        ensure!(
            is_worksheet || !row.cells.iter().any(|it| it.trim().contains(['\n', '\r'])),
            "line {line} has a cell of several lines. Close any open `\"`, and give each student \
             a row."
        );
        if team.is_empty() || (is_worksheet && moodle::is_no_team(team)) {
            continue;
        }
        let ids = member_columns.iter().map(|&at| match is_worksheet {
            true => moodle::participant(&row.cells[at]).1,
            false => as_typed(&row.cells[at]),
        });
        let ids: Vec<&str> = ids.filter(|id| !id.is_empty()).collect();
        ensure!(
            !ids.is_empty(),
            "line {line} has a team, but no student's id. Give the id, or remove the line."
        );
        for id in ids {
            ensure!(
                is_one_id(id),
                "line {line}: `{}` is not one student's id. Give each student a row, and keep the \
                 column as text, so that a spreadsheet does not change it.",
                text::excerpt(id, 1)
            );
            match seen.insert(loose_id(id), (line, team)) {
                None => members.push(Member {
                    id: id.into(),
                    name: name_column.map_or("", |at| row.cells[at].trim()).into(),
                    team: team.into(),
                }),
                Some((_, earlier)) if same_name(earlier, team) => {}
                Some((first, earlier)) => bail!(text::printable(&format!(
                    "lines {first} and {line} put {id} in two teams, `{earlier}` and `{team}`. \
                     Remove one."
                ))),
            }
        }
    }
    ensure!(
        !members.is_empty(),
        "it puts nobody in a team. Give each student a row, with the team's name."
    );
    Ok(members)
}

/// The columns that may have students' ids, the likeliest first.
fn id_columns(header: &[String]) -> Vec<usize> {
    let stems: Vec<String> = header.iter().map(|heading| stem(heading)).collect();
    columns_called(&stems, &[&ID_HEADINGS[..], &MEMBER].concat())
}

/// The column of ids that fits the class, and any like it: `student 2` beside `student`.
fn member_columns(sheet: &Sheet, class: &[&str]) -> Vec<usize> {
    let candidates = id_columns(&sheet.header);
    let cells: Vec<_> = candidates.iter().map(|&at| sheet.cells(at)).collect();
    let chosen = stem(&sheet.header[candidates[fitting_column(&cells, class)]]);
    let is_for_members = |&at: &usize| {
        let stem = stem(&sheet.header[at]);
        // `student` may head the names, beside a column of ids that has another heading.
        stem == chosen
            || MEMBER.contains(&stem.as_str())
            || (stem == "student" && MEMBER.contains(&chosen.as_str()))
    };
    (0..sheet.header.len()).filter(is_for_members).collect()
}

/// A heading without its number.
fn stem(heading: &str) -> String {
    letters_of(heading).replace(|c: char| c.is_ascii_digit(), "")
}

/// A cell without what a spreadsheet adds: `'501`, `501.0` and `501,00` are `501`.
fn as_typed(cell: &str) -> &str {
    let cell = cell.trim().trim_start_matches('\'');
    match cell.split_once(['.', ',']) {
        Some((whole, "0" | "00")) if is_number(whole) => whole,
        _ => cell,
    }
}

/// Not a list such as `501, 502`, nor a number that has become `1.2E+15`, `1,234` or `#####`.
fn is_one_id(id: &str) -> bool {
    let is_numeric = |c: char| c.is_ascii_digit() || c.is_whitespace() || ".'’#".contains(c);
    let is_mangled = !is_number(id) && id.chars().all(is_numeric);
    let is_rounded = id.to_lowercase().contains("e+") && id.parse::<f64>().is_ok();
    !is_mangled && !is_rounded && !id.contains([',', ';', '/', '&'])
}
