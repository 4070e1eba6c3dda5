//! Reading one submission into the record, for `--one`.

use anyhow::{Result, bail, ensure};
use itertools::Itertools;

use super::class_list::ClassList;
use super::request::{Grade, Input};
use crate::grading::intake::{self, Owners, Wanted};
use crate::grading::model::names::is_same_person;
use crate::grading::model::versions::{self, Version};
use crate::grading::model::{
    Added, CourseSystem, Facts, HandIn, Named, Reading, Roster, Scheme, Uploader,
};
use crate::grading::record::Record;

/// The name that `patience submit` gives every student's archive.
const DEFAULT_ARCHIVE_NAME: &str = "submission";

/// Adds the submission to the record's facts. Returns it, with the earlier additions that it replaces.
pub fn read(
    record: &mut Record,
    request: &Grade,
    scheme: &Scheme,
    wanted: &Wanted,
) -> Result<(Added, Vec<Added>)> {
    let roster = &ClassList::read(record, scheme)?.roster;
    let system = record.options.system;
    let naming = Owners { system, roster };
    let found = intake::Submissions::of_one(&request.path, &record.written(), wanted, naming)?;
    let (mut hand_in, sources) = found.read(&found.uploaders()[0].id);
    if let Reading::Failed { cause } = &hand_in.reading {
        bail!("{cause}");
    }
    if let Some(owner) = owner(&hand_in, request, &record.facts, roster)? {
        let entries = hand_in.uploader.entries;
        hand_in.uploader = Uploader { entries, ..owner };
    }
    sources.map_or(Ok(()), |sources| record.keep(&sources))?;

    let id = hand_in.uploader.id.clone();
    let mut class = record.facts.uploaders();
    class.push(hand_in.uploader.clone());
    let roster = ClassList::for_uploaders(record, scheme, &class)?.roster;
    let unit = |id: &str| roster.owner(id).map(|owner| roster.team_or_self(owner));
    let facts = &mut record.facts;
    let replaced = (facts.added).extract_if(.., |other, _| unit(other) == unit(&id));
    let replaced = replaced.map(|(_, added)| added).collect_vec();
    let mut downloaded = facts.download.hand_ins.values().collect_vec();
    downloaded.retain(|other| unit(&other.uploader.id) == unit(&id));
    let earlier = replaced.iter().map(|added| &added.hand_in);
    let earlier = earlier.chain(downloaded.clone()).collect_vec();
    ensure!(
        hand_in.is_started() || !earlier.iter().any(|other| other.is_started()),
        "{} was not added, as it would replace the work of {id} with none. {}",
        request.path.display(),
        hand_in.cause().unwrap_or("It has only the stubs.")
    );
    let mut earlier = earlier.into_iter().map(Version::of).collect_vec();
    // Adding the download's own work again is how an earlier addition is undone. So a version that equals this one
    // counts as the latest, and the work is not held for having gone back.
    earlier.sort_by_key(|version| *version == Version::of(&hand_in));
    versions::check_against(&earlier.iter().collect_vec(), &mut hand_in);
    let added = Added {
        exercises: wanted.exercises.iter().map(|it| it.name.clone()).collect(),
        replaces: downloaded.iter().map(|it| it.work().into()).collect(),
        hand_in,
    };
    facts.added.insert(id.clone(), added.clone());
    if let Some(team @ Named::Team(_)) = unit(&id) {
        let members = roster.members(team).into_iter();
        let members = members.map(|at| &roster.students[at].id).join(", ");
        let note = format!("The work of {id} counts for the whole team: {members}.");
        record.notes.insert(note);
    }
    Ok((added, replaced))
}

/// The uploader to record for `hand_in`, or `None` to keep the one that was read from the file's name. Fails if it is
/// not clear whose work it is.
fn owner(
    hand_in: &HandIn,
    request: &Grade,
    facts: &Facts,
    roster: &Roster,
) -> Result<Option<Uploader>> {
    let typed = match &request.input {
        Input::OneFrom(known) => return Ok(Some(known.clone())),
        Input::One { student: Some(id) } => Some(id.trim()),
        _ if hand_in.uploader.system != CourseSystem::None => return Ok(None),
        _ => None,
    };
    let id = typed.unwrap_or(&hand_in.uploader.id);
    let (known, path) = (roster.find(id), request.path.display());
    let nearest = roster.nearest(id).filter(|_| known.is_none());
    let suggestion = nearest.map_or(String::new(), |student| format!(" Did you mean {student}?"));
    ensure!(
        !id.is_empty() && (known.is_some() || roster.gradebook.is_none()),
        "the gradebook has no student `{id}`. Say whose work {path} is with --student ID.{suggestion}"
    );
    ensure!(
        typed.is_some() || is_named_after_owner(hand_in, facts, roster),
        "the name of {path} does not show whose work it is. Say so with --student ID.{suggestion}"
    );
    let id = known.map_or(id.into(), |named| roster.id_of(named));
    // If the id changes, the name and the time that came with the file are someone else's, so they are dropped.
    Ok((id != hand_in.uploader.id).then(|| Uploader::new(&id, &id)))
}

/// Whether the file's name can be taken for its student's id. It can only where that cannot put the work in the wrong
/// student's place.
fn is_named_after_owner(hand_in: &HandIn, facts: &Facts, roster: &Roster) -> bool {
    let (id, downloaded) = (&hand_in.uploader.id, &facts.download.hand_ins);
    let named = roster.find(id);
    let is_in_class = match named {
        Some(Named::Student(at)) => {
            let student = &roster.students[at];
            student.listed.is_some()
                || student.team.is_some()
                || downloaded.contains_key(&student.id)
        }
        team => team.is_some(),
    };
    let mut students = roster.students.iter();
    let is_a_name = named.is_none() && students.any(|it| is_same_person(&it.name, id));
    let earlier = facts.added.get(id);
    let replaces_other = earlier.is_some_and(|it| it.hand_in.reading != hand_in.reading);
    let is_generic = id.to_lowercase().starts_with(DEFAULT_ARCHIVE_NAME) && !downloaded.is_empty();
    is_in_class || !(replaces_other || is_generic || is_a_name)
}
