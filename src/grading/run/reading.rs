//! Reading a download, or one submission, into the record.

use std::collections::BTreeSet;

use anyhow::{Result, bail, ensure};

use super::class_list::ClassList;
use super::fit;
use super::request::{Grade, Input};
use crate::grading::intake::{self, Naming, Wanted};
use crate::grading::model::names::is_same_person;
use crate::grading::model::{
    Added, CourseSystem, Download, HandIn, Named, Reading, Roster, Scheme, Uploader,
};
use crate::grading::record::Record;
use crate::ui::Lines;
use crate::{parallel, text};

/// The name that `patience submit` gives every student's archive.
const EVERYONES_NAME: &str = "submission";

/// Makes the download the record's, and returns what was assumed, for the terminal.
pub fn read_class(
    record: &mut Record,
    request: &Grade,
    scheme: &Scheme,
    wanted: &Wanted,
) -> Result<Lines> {
    let (system, sources) = (record.options.system, record.options.sources.clone());
    let roster = &ClassList::with(record, scheme, &[])?.roster;
    let skip: Vec<_> = sources
        .as_deref()
        .into_iter()
        .chain([&*request.out])
        .collect();
    let found =
        intake::Download::of_class(&request.path, &skip, wanted, Naming { system, roster })?;
    let uploaders = found.uploaders();
    if let Some(system) = system {
        ensure!(
            uploaders.iter().any(|it| it.system == system),
            "nothing in {} is named as {system:?} names its downloads. Give the download as it came, \
             or --forget system.",
            request.path.display()
        );
    }

    record.facts.parts = record.options.shard.into_iter().collect();
    // Every part reads all the work, so that it knows the whole class, and which download that is.
    let hand_ins = parallel::map(
        &uploaders,
        parallel::all_cores(),
        |(): &mut (), uploader| {
            let (hand_in, sources) = found.read(&uploader.id);
            let is_ours = record
                .options
                .shard
                .is_none_or(|part| part.holds(&uploader.id));
            let kept = sources
                .filter(|_| is_ours)
                .map_or(Ok(()), |it| record.keep(&it));
            kept.map(|()| (uploader.id.clone(), hand_in))
        },
    );
    let mut download = Download {
        fingerprint: None,
        hand_ins: hand_ins.into_iter().collect::<Result<_>>()?,
        ignored: found.ignored.clone(),
    };
    let facts = download
        .hand_ins
        .values()
        .map(|it| (&it.uploader, it.work()));
    download.fingerprint = Some(text::fingerprint([serde_json::to_string(
        &facts.collect::<Vec<_>>(),
    )?]));

    fit::check_work(&download, scheme, None)?;
    fit::check_same_class(&record.facts.download, &download, &request.out)?;
    let gone = fit::leavers(&record.facts.download, &download).join(", ");
    if !gone.is_empty() {
        (record.notes).insert(format!(
            "This download has nothing from: {gone}. Their results are in set-aside/."
        ));
    }
    record.set_download(download)?;

    let kinds = uploaders.iter().map(|uploader| match uploader.system {
        CourseSystem::None => "plain folders and files".into(),
        system => format!("a {system:?} download"),
    });
    let kinds = Vec::from_iter(BTreeSet::from_iter(kinds)).join(" and ");
    let mut lines = Lines::default();
    lines.faint(match system {
        Some(_) => format!("Read as {kinds}."),
        None => format!("Read as {kinds}. If that is wrong, give --system."),
    });
    Ok(lines)
}

/// Adds the submission to the record's facts. Returns it, with the earlier additions that it replaces.
pub fn read_one(
    record: &mut Record,
    request: &Grade,
    scheme: &Scheme,
    wanted: &Wanted,
) -> Result<(Added, Vec<Added>)> {
    let (system, sources) = (record.options.system, record.options.sources.clone());
    let roster = &ClassList::read(record, scheme)?.roster;
    let skip: Vec<_> = sources
        .as_deref()
        .into_iter()
        .chain([&*request.out])
        .collect();
    let found = intake::Download::of_one(&request.path, &skip, wanted, Naming { system, roster })?;
    let (mut hand_in, sources) = found.read(&found.uploaders()[0].id);
    if let Reading::Failed { cause } = &hand_in.reading {
        bail!("{cause}");
    }
    name_owner(&mut hand_in, request, record, roster)?;
    sources.map_or(Ok(()), |it| record.keep(&it))?;

    let id = hand_in.uploader.id.clone();
    let mut class = record.facts.uploaders();
    class.push(&hand_in.uploader);
    let class: Vec<_> = class.into_iter().cloned().collect();
    let roster = ClassList::with(record, scheme, &class.iter().collect::<Vec<_>>())?.roster;
    let unit = |id: &str| roster.owner(id).map(|owner| roster.unit(owner));
    let is_theirs = |other: &HandIn| unit(&other.uploader.id) == unit(&id);
    let facts = &mut record.facts;
    let replaced: Vec<_> = facts
        .added
        .values()
        .filter(|it| is_theirs(&it.hand_in))
        .cloned()
        .collect();
    let downloaded: Vec<_> = facts
        .download
        .hand_ins
        .values()
        .filter(|it| is_theirs(it))
        .collect();
    let mut earlier = replaced
        .iter()
        .map(|it| &it.hand_in)
        .chain(downloaded.iter().copied());
    if !hand_in.is_started() && earlier.any(HandIn::is_started) {
        let why = match &hand_in.reading {
            Reading::Unreadable { cause, .. } => cause,
            _ => "It has only the stubs.",
        };
        bail!(
            "{} was not added, as it would replace the work of {id} with none. {why}",
            request.path.display()
        );
    }
    let added = Added {
        exercises: wanted.exercises.iter().map(|it| it.name.clone()).collect(),
        replaces: downloaded.iter().map(|it| it.work().into()).collect(),
        hand_in,
    };
    facts.added.retain(|_, other| !replaced.contains(other));
    facts.added.insert(id.clone(), added.clone());
    if added.hand_in.uploader.system != CourseSystem::None {
        facts.newer_than_gradebook.insert(id.clone());
    }
    if let Some(team @ Named::Team(_)) = unit(&id) {
        let members = roster
            .members(team)
            .into_iter()
            .map(|at| roster.students[at].id.as_str());
        let members = members.collect::<Vec<_>>().join(", ");
        (record.notes).insert(format!(
            "The work of {id} counts for the whole team: {members}."
        ));
    }
    Ok((added, replaced))
}

/// A file's name is taken for an id only where it cannot put the work in the wrong student's place.
fn name_owner(
    hand_in: &mut HandIn,
    request: &Grade,
    record: &Record,
    roster: &Roster,
) -> Result<()> {
    let (uploader, path) = (&mut hand_in.uploader, request.path.display());
    let typed = match &request.input {
        Input::From(known) => {
            let entries = std::mem::take(&mut uploader.entries);
            *uploader = known.clone();
            uploader.entries = entries;
            return Ok(());
        }
        Input::One { student: Some(id) } => Some(id.trim()),
        _ if uploader.system != CourseSystem::None => return Ok(()),
        _ => None,
    };
    let id = typed.unwrap_or(&uploader.id).to_string();
    let known = roster.find(&id);
    let suggestion = || {
        roster
            .nearest(&id)
            .map_or(String::new(), |it| format!(" Did you mean {}?", it.label()))
    };
    ensure!(
        !id.is_empty() && (known.is_some() || !roster.has_gradebook),
        "the gradebook has no student `{id}`. Say whose work {path} is with --student ID.{}",
        suggestion()
    );
    if typed.is_none() {
        let is_listed = known.is_some_and(|named| match named {
            Named::Student(at) => {
                let student = &roster.students[at];
                student.listed.is_some()
                    || student.team.is_some()
                    || record.facts.download.hand_ins.contains_key(&student.id)
            }
            Named::Team(_) => true,
        });
        let earlier = record.facts.added.get(&id).map(|it| &it.hand_in.reading);
        let replaces_other = earlier.is_some_and(|it| *it != hand_in.reading);
        let is_generic = id.to_lowercase().starts_with(EVERYONES_NAME)
            && !record.facts.download.hand_ins.is_empty();
        let is_a_name = known.is_none()
            && roster
                .students
                .iter()
                .any(|it| is_same_person(&it.name, &id));
        ensure!(
            is_listed || !(replaces_other || is_generic || is_a_name),
            "the name of {path} does not show whose work it is. Say so with --student ID.{}",
            if is_a_name {
                suggestion()
            } else {
                String::new()
            }
        );
    }
    let named = known.map_or(id, |named| roster.id_of(named));
    if named != uploader.id {
        // What a course system said of the file, it said of someone else, or of another upload.
        let entries = std::mem::take(&mut uploader.entries);
        *uploader = Uploader {
            entries,
            ..Uploader::new(&named, &named)
        };
    }
    Ok(())
}
