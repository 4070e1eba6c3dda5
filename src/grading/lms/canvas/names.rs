//! The names in a Canvas download: `<name>[_LATE]_<user id>_<attachment id>_<file>`.

use std::collections::{BTreeMap, BTreeSet};

use crate::grading::lms::system::{EntryName, TYPED_TEXT, Upload};
use crate::grading::model::file_names::{ending, without_archive_endings};
use crate::grading::model::names::is_number;
use crate::grading::model::{CourseSystem, Roster};

/// Every way to read the name as Canvas's, starting with the first pair of numbers. An ordinary name such as
/// `lab_1_2_final.zip` has that shape too.
pub fn readings(entry: &str) -> Vec<EntryName<'_>> {
    // Under anonymous grading the name starts with `[LATE_]anon_<id>`.
    let unmarked = entry.strip_prefix("LATE_").unwrap_or(entry);
    if let Some(anonymous) = unmarked.strip_prefix("anon_")
        && let Some((id, rest)) = anonymous.split_once('_')
        && !matches!(id, "" | "LATE")
        && id.chars().all(char::is_alphanumeric)
        && let student = &unmarked[.."anon_".len() + id.len()]
        && let Some(named) = named(id, student, unmarked != entry, rest)
    {
        return vec![named];
    }
    let readings = entry.match_indices('_').filter_map(|(at, _)| {
        let (start, (id, rest)) = (&entry[..at], entry[at + 1..].split_once('_')?);
        let unmarked = start.strip_suffix("_LATE").or(start.strip_suffix("_late"));
        let student = unmarked.unwrap_or(start);
        let is_name = !student.contains(|c: char| c.is_ascii_uppercase() || matches!(c, ' ' | '.'));
        named(id, student, unmarked.is_some(), rest).filter(|_| is_name && is_id(id))
    });
    readings.collect()
}

/// Reads all the names of a download, and settles those that have two readings.
///
/// `team_3_501_9001_hw.zip` is from student 501 of `team_3`, or from student 3, who called the file `9001_hw.zip`. The
/// roster decides, or else the size of the numbers, and the length of the ids in names with only one reading.
pub fn parse_together<'a>(entries: &[&'a str], roster: &Roster) -> Vec<Option<EntryName<'a>>> {
    let all = Vec::from_iter(entries.iter().map(|entry| student_and_team(entry)));
    let plain = all.iter().flatten().filter(|(_, team)| team.is_none());
    let id_lengths = BTreeSet::from_iter(plain.map(|(student, _)| student.id.len()));
    let settle = |(student, team): (EntryName<'a>, Option<EntryName<'a>>)| {
        let Some(team) = team else {
            return student;
        };
        let is_listed = |named: &EntryName| roster.student(named.id).is_some();
        let number = |named: &EntryName| named.id.parse().unwrap_or(u64::MAX);
        let could_be_team = number(&student) < number(&team).min(1000) && team.order >= 100;
        let is_usual = |named: &EntryName| id_lengths.contains(&named.id.len());
        match (is_listed(&student), is_listed(&team)) {
            _ if roster.is_named(student.id, student.student) => student,
            (false, true) => team,
            (true, true) if !roster.teams_named(team.student).is_empty() => team,
            (true, false) if roster.teams.is_empty() => student,
            _ if !could_be_team || (is_usual(&student) && !is_usual(&team)) => student,
            _ => EntryName {
                is_ambiguous: true,
                ..team
            },
        }
    };
    all.into_iter().map(|it| it.map(settle)).collect()
}

/// The first reading of the name, and any second one in which the first's id is the end of a team's name. There can be
/// no third, as Canvas leaves no number between underscores anywhere else in a name.
fn student_and_team(entry: &str) -> Option<(EntryName<'_>, Option<EntryName<'_>>)> {
    let mut readings = readings(entry).into_iter();
    let student = readings.next()?;
    let name = format!("{}_{}", student.student, student.id);
    Some((student, readings.find(|it| it.student == name)))
}

/// Keeps the names that are credible beside the others. Mistaking ordinary names for Canvas's could
/// merge two students.
pub fn keep_credible(parsed: &mut [Option<EntryName>]) {
    let mut students: BTreeMap<&str, BTreeSet<&str>> = BTreeMap::new();
    let mut files: BTreeMap<(&str, u64), BTreeSet<&str>> = BTreeMap::new();
    let mut sure_ids = BTreeSet::new();
    for named in parsed.iter().flatten() {
        students.entry(named.id).or_default().insert(named.student);
        let file_names = files.entry((named.id, named.order)).or_default();
        if let Upload::File(name) = named.upload
            && ending(name) != "rs"
        {
            file_names.insert(without_archive_endings(name));
        }
        if is_surely_canvas(named) {
            sure_ids.insert(named.id);
        }
    }
    let is_credible = |named: &EntryName| {
        // In Canvas an id has one name, and an attachment is one file.
        let agrees = students[named.id].len() == 1 && files[&(named.id, named.order)].len() < 2;
        let is_among_canvas = !sure_ids.is_empty() && named.id.len() > 1 && !is_date(named);
        agrees && (sure_ids.contains(named.id) || is_among_canvas)
    };
    for named in parsed {
        *named = named.take().filter(is_credible);
    }
}

/// Whether the name can be taken for Canvas's without looking at the download's other names.
pub fn is_surely_canvas(named: &EntryName) -> bool {
    let Upload::File(name) = named.upload else {
        return true;
    };
    named.late == Some(true) || (named.order >= 100 && !is_date(named)) || ending(name) == "rs"
}

/// Whether the two numbers may be a date or a time, as in `sam_2026_10_15_hw.zip`, `sam_2026_1015_hw.zip` and
/// `sam_20261015_1422_hw.zip`.
fn is_date(named: &EntryName) -> bool {
    match named.id.parse::<u64>() {
        Ok(2000..=2099) => named.order <= 1231,
        Ok(20_000_101..=20_991_231) => named.order <= 235_959,
        _ => false,
    }
}

/// Reads the `rest` of a name, which follows the user's `id`. The attachment's id gives the order of the uploads.
fn named<'a>(id: &'a str, student: &'a str, late: bool, rest: &'a str) -> Option<EntryName<'a>> {
    let (upload, order) = match rest {
        "text.html" => (TYPED_TEXT, 0),
        "link.html" => (Upload::NoFile("a link"), 0),
        _ => {
            let (attachment, name) = rest.split_once('_').filter(|(id, _)| is_id(id))?;
            (Upload::File(name), attachment.parse().ok()?)
        }
    };
    Some(EntryName {
        late: Some(late),
        order,
        ..EntryName::new(CourseSystem::Canvas, id, student, upload)
    })
}

fn is_id(word: &str) -> bool {
    is_number(word) && !word.starts_with('0')
}
