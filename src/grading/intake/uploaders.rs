//! Whom the entries of a download name, and which entries are theirs.

use std::collections::BTreeMap;

use itertools::Itertools;
use jiff::civil::DateTime;
use jiff::tz::Offset;

use super::archives::Opened;
use super::entries::{Entry, Storage};
use super::names::shown;
use crate::files::{self, MAX_TEXT_BYTES};
use crate::grading::lms::{self, EntryName, Receipt, Upload};
use crate::grading::model::file_names::without_archive_endings;
use crate::grading::model::{Concern, CourseSystem, Roster, Timing, Uploader};
use crate::grading::sheet::encoding_of;
use crate::text;

/// All of one uploader's entries.
#[derive(Default)]
pub struct Submission {
    pub uploader: Uploader,
    /// The entries to search, each with a number that is higher for a later upload.
    pub uploads: Vec<(Entry, u64)>,
    /// What else the student handed in, such as "a link".
    pub instead_of_file: Option<&'static str>,
    /// The uploads that a later attempt has replaced.
    pub earlier_attempts: Vec<Entry>,
    /// Why a person should check whose work this is.
    pub concerns: Vec<Concern>,
}

/// By the uploader's id.
type Submissions = BTreeMap<String, Submission>;

/// Groups the entries of a download by whoever uploaded them.
pub fn enrol(entries: &[Entry], system: Option<CourseSystem>, roster: &Roster) -> Submissions {
    let receipts: Vec<_> = entries.iter().map(read_receipt).collect();
    let mut roster = roster.clone();
    for (id, name) in receipts.iter().flatten().flat_map(|it| &it.student) {
        roster.add(id, name);
    }
    let names: Vec<&str> = entries.iter().map(|entry| entry.name.as_str()).collect();
    let names = lms::read_names(&names, system, &roster);
    let attempts = names.iter().flatten().map(|name| (name.id, name.attempt));
    let last_attempts = attempts.into_grouping_map().max();

    let mut all = Submissions::new();
    // The entries that no course system named, by their id in lower case.
    let mut plain: BTreeMap<String, Vec<&Entry>> = BTreeMap::new();
    for (entry, name) in entries.iter().zip(&names) {
        match name {
            Some(name) => enrol_named(&mut all, entry, name, last_attempts[name.id]),
            None => (plain.entry(plain_id(entry).to_lowercase()).or_default()).push(entry),
        }
    }
    for (name, receipt) in names.iter().zip(receipts) {
        if let (Some(name), Some(receipt)) = (name, receipt)
            && name.attempt == last_attempts[name.id]
            && let Some(Submission { uploader, .. }) = all.get_mut(name.id)
        {
            if let Some((_, name)) = receipt.student.filter(|(id, _)| *id == uploader.id) {
                uploader.name = name;
            }
            if let Some(timing) = receipt.timing {
                uploader.timing = timing;
            }
        }
    }
    for namesakes in plain.values() {
        enrol_namesakes(&mut all, namesakes);
    }
    all
}

fn enrol_named(
    all: &mut Submissions,
    entry: &Entry,
    named: &EntryName,
    last_attempt: Option<DateTime>,
) {
    let id = match all.get(named.id) {
        Some(other) if other.uploader.system != named.system => format!("{} (2)", named.id),
        _ => named.id.to_string(),
    };
    let name = Some(named.student).filter(|name| !name.is_empty());
    let name = name.unwrap_or(named.id);
    let submission = submission(all, &id, name, entry);
    let uploader = &mut submission.uploader;
    if uploader.name != name {
        submission.concerns.push(Concern::SharedId {
            entry: shown(&entry.name),
            other: shown(&uploader.name),
        });
    }
    uploader.system = named.system;
    uploader.is_ambiguous |= named.is_ambiguous;
    if let Some(late) = named.late {
        let late = late || uploader.timing == Timing::Flag { late: true };
        uploader.timing = Timing::Flag { late };
    }
    if let Some(time) = last_attempt {
        let (handed_in, zone) = (time.to_string(), None);
        uploader.timing = Timing::Clock { handed_in, zone };
        let time = Offset::UTC.to_timestamp(time);
        uploader.order = time.map_or(0, |time| time.as_second().unsigned_abs());
    }
    match named.upload {
        Upload::File(_) if named.attempt < last_attempt => {
            submission.earlier_attempts.push(entry.clone());
        }
        Upload::File(_) => {
            uploader.order = uploader.order.max(named.order);
            submission.uploads.push((entry.clone(), named.order));
        }
        Upload::NoFile(what) => drop(submission.instead_of_file.get_or_insert(what)),
        Upload::Receipt => submission.instead_of_file = Some("the course system's receipt"),
    }
}

/// Enrols entries that no course system named, and whose ids differ at most in letter case. If they are several
/// students, or the id is taken, each is enrolled under the entry's full name, with a concern.
fn enrol_namesakes(all: &mut Submissions, namesakes: &[&Entry]) {
    // A tar may hold one entry twice, and that is still one student.
    let is_in_tar = |entry: &Entry| matches!(entry.storage, Storage::Copied(_));
    let is_repeat = |a: &&Entry, b: &&Entry| a.name == b.name && is_in_tar(a) && is_in_tar(b);
    let students: Vec<_> = namesakes.chunk_by(is_repeat).collect();
    let name = plain_id(namesakes[0]);
    let mut ids = Vec::from_iter(all.contains_key(name).then(|| name.to_string()));
    if students.len() == 1 && ids.is_empty() {
        enrol_plain(all, name, namesakes);
        return;
    }
    for entries in students {
        ids.push(enrol_plain(all, &entries[0].name, entries));
    }
    let concern = Concern::Namesakes {
        ids: shown(&ids.join(", ")),
    };
    for id in ids {
        all.entry(id).or_default().concerns.push(concern.clone());
    }
}

/// Enrols a student under the `preferred` id, with a number if that is taken, and returns the id.
fn enrol_plain(all: &mut Submissions, preferred: &str, entries: &[&Entry]) -> String {
    let (mut id, mut number) = (preferred.to_string(), 1);
    while all.contains_key(&id) {
        number += 1;
        id = format!("{preferred} ({number})");
    }
    for &entry in entries {
        let submission = submission(all, &id, plain_id(entry), entry);
        submission.uploads.push((entry.clone(), 0));
    }
    id
}

/// The submission with this id, which is created if need be, with `entry` listed in it.
fn submission<'a>(
    all: &'a mut Submissions,
    id: &str,
    name: &str,
    entry: &Entry,
) -> &'a mut Submission {
    let submission = all.entry(id.into()).or_insert_with(|| Submission {
        uploader: Uploader::new(id, name),
        ..Submission::default()
    });
    if !submission.uploader.entries.contains(&entry.name) {
        submission.uploader.entries.push(entry.name.clone());
    }
    submission
}

/// What `entry` says, if it is a receipt that can be read. Without one, the entries' names have to do.
///
/// The receipt is read whole, as a text that is cut in the middle of a letter would be taken for another encoding.
fn read_receipt(entry: &Entry) -> Option<Receipt> {
    let name = lms::read_name(&entry.name).filter(|it| matches!(it.upload, Upload::Receipt))?;
    let mut storage = entry.storage.clone();
    let Opened::File(content) = storage.open().ok()? else {
        return None;
    };
    let bytes = files::read_stream(content, &entry.name, MAX_TEXT_BYTES).ok()?;
    let receipt = text::with_plain_line_ends(&encoding_of(&bytes).decode(&bytes).0);
    Some(lms::of(name.system)?.read_receipt(&receipt))
}

/// The id of a student whose entry no course system has named.
pub fn plain_id(entry: &Entry) -> &str {
    match entry.is_folder() {
        true => &entry.name,
        false => without_archive_endings(&entry.name),
    }
}
