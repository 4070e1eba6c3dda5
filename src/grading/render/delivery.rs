//! Getting feedback to students: a file for each, and a zip that the course system takes back.

use std::collections::{BTreeMap, HashSet};
use std::io::{Cursor, Write};
use std::path::Path;

use anyhow::{Context, Result};
use flate2::Compression;
use flate2::write::GzEncoder;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

use super::comments::Comments;
use super::feedback;
use crate::files;
use crate::grading::lms;
use crate::grading::model::names::file_stem;
use crate::grading::model::{Class, CourseSystem, Mark, Student, Uploader};
use crate::grading::record::{FEEDBACK_ZIP, Record};

const FOLDER: &str = "feedback";
const FOR_TEAM: &str = "This is the team's mark. Your own is in the gradebook, and may differ.";
const LETTER: &str = "feedback.txt";

pub struct Delivery {
    /// The zip, with the letters of final marks only.
    pub archive: Vec<u8>,
    /// A note on the students who have to be sent their letter in another way, if there are any.
    pub note: Option<String>,
}

/// Writes every student's letter into `feedback/`, removes those of students who are gone, and builds the zip.
pub fn write(class: &Class, record: &Record) -> Result<Delivery> {
    let folder = record.out.join(FOLDER);
    let release_hidden = record.options.reports.release_hidden;
    let held = class.marks.iter().filter(|mark| !mark.is_final());
    let held: HashSet<&str> = held.map(|mark| mark.piece.id.as_str()).collect();
    let (mut current, mut entries, mut unmatched) = (HashSet::new(), BTreeMap::new(), Vec::new());
    for mark in &class.marks {
        let comments = Comments::on(&mark.piece, record);
        let letter = |mark: &Mark| feedback::letter(mark, &comments, release_hidden).to_string();
        let (name, own) = (file_name(&mark.student.id), letter(mark));
        files::write_if_changed(&folder.join(&name), &own)?;
        current.insert(name.clone());
        match address(mark) {
            _ if !mark.is_final() => {}
            Address::Own(path) => drop(entries.insert(path, own)),
            Address::Team(_) if held.contains(mark.piece.id.as_str()) => {}
            Address::Team(path) => {
                let shared = letter(&for_whole_team(mark));
                entries.insert(path, format!("{}\n\n{FOR_TEAM}\n", shared.trim_end()));
            }
            Address::None => {
                unmatched.push(mark.student.label());
                entries.insert(name, own);
            }
        }
    }
    for name in files::list(&folder)? {
        let path = folder.join(&name);
        if !current.contains(&name) && is_feedback_file(&path, &name) {
            files::remove_file(&path)?;
        }
    }
    let pack =
        |(name, letter): (String, String)| packed_like(&name, letter.into()).map(|it| (name, it));
    let entries: Vec<_> = entries.into_iter().map(pack).collect::<Result<_>>()?;
    let note = (!unmatched.is_empty() && unmatched.len() < entries.len()).then(|| {
        format!(
            "The course system cannot match the feedback in {FEEDBACK_ZIP} for: {}. Send them their \
             file from {FOLDER}/.",
            unmatched.join(", ")
        )
    });
    Ok(Delivery {
        archive: zip(&entries)?,
        note,
    })
}

/// The path in the zip by which the course system finds a student.
enum Address {
    Own(String),
    /// Every member of the team gets the file.
    Team(String),
    /// The course system has no way to find this student.
    None,
}

/// Where a student's letter goes in the zip. It goes back under the name that the work came with.
fn address(Mark { piece, student, .. }: &Mark) -> Address {
    let path = |uploader: &Uploader| {
        let entries = uploader.entries.iter();
        let mut names = entries.map(|name| name.trim_end_matches('/').replace(['/', '\\'], "-"));
        names.find_map(|name| lms::of(uploader.system)?.feedback_path(uploader, &name))
    };
    let own = (piece.uploads.iter()).find(|(_, by)| by.as_ref() == Some(&student.id));
    let Some((uploader, _)) = own.or(piece.uploads.first()) else {
        return Address::None;
    };
    let is_shared =
        piece.is_group_upload || (piece.team.is_some() && uploader.system == CourseSystem::Canvas);
    let address = match own {
        _ if is_shared => path(uploader).map(Address::Team),
        Some(_) => path(uploader).map(Address::Own),
        None => (lms::of(uploader.system).and_then(|it| it.member_feedback_path(student)))
            .map(Address::Own),
    };
    address.unwrap_or(Address::None)
}

/// A member's mark as the whole team may read it: without the rows that name one member.
fn for_whole_team<'a>(member: &Mark<'a>) -> Mark<'a> {
    let mut mark = Mark {
        student: Student {
            id: member.piece.id.clone(),
            name: member.piece.name.clone(),
            ..Student::default()
        },
        adjustments: Vec::new(),
        ..member.clone()
    };
    for effect in member.adjustments.iter().filter(|it| !it.is_private) {
        mark.adjust(effect.change, &effect.reason, false);
    }
    mark
}

fn file_name(id: &str) -> String {
    format!("{}.txt", file_stem(id))
}

/// Whether this program wrote the file: it holds a student's id, and is named after that id.
fn is_feedback_file(path: &Path, name: &str) -> bool {
    let text = files::read_text_up_to(path, 64 << 20).unwrap_or_default();
    let line = text.lines().nth(1).unwrap_or_default();
    let id = line.strip_prefix(feedback::ID_LABEL);
    id.is_some_and(|id| file_name(id) == name)
}

/// The content for the zip's entry `name`: the letter itself, or an archive with the letter in it.
///
/// A course system may show the feedback under the name of the student's own upload. If that is an archive's name,
/// the file has to be such an archive, or it would not open.
fn packed_like(name: &str, letter: Vec<u8>) -> Result<Vec<u8>> {
    let ending = name.rsplit('.').next().unwrap_or_default();
    match ending.to_lowercase().as_str() {
        "zip" => zip(&[(LETTER.into(), letter)]),
        "tar" => tar(&letter),
        "gz" | "tgz" => {
            let mut packed = GzEncoder::new(Vec::new(), Compression::none());
            packed.write_all(&tar(&letter)?)?;
            Ok(packed.finish()?)
        }
        _ => Ok(letter),
    }
}

fn tar(letter: &[u8]) -> Result<Vec<u8>> {
    let mut header = tar::Header::new_ustar();
    header.set_size(letter.len() as u64);
    header.set_mode(0o644);
    let mut archive = tar::Builder::new(Vec::new());
    archive.append_data(&mut header, LETTER, letter)?;
    Ok(archive.into_inner()?)
}

/// Builds a zip without compression, as feedback is small, and this runs on every regrade.
fn zip(entries: &[(String, Vec<u8>)]) -> Result<Vec<u8>> {
    let options = SimpleFileOptions::DEFAULT.compression_method(CompressionMethod::Stored);
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in entries {
        let started = archive.start_file(name, options);
        started.with_context(|| format!("cannot add {name} to {FEEDBACK_ZIP}"))?;
        archive.write_all(content)?;
    }
    Ok(archive.finish()?.into_inner())
}
