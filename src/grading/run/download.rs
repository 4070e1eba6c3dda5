//! Reading a class's download into the record.

use anyhow::{Result, ensure};
use itertools::Itertools;

use super::class_list::ClassList;
use super::fit;
use super::request::Grade;
use crate::grading::intake::{self, Owners, Wanted};
use crate::grading::model::{CourseSystem, Download, Scheme, Uploader};
use crate::grading::record::Record;
use crate::ui::{Lines, Tone};
use crate::{parallel, text};

/// Reads the download, and puts it in the place of the record's last one. Returns a line for the terminal on which
/// course system it was taken to be from.
pub fn read(
    record: &mut Record,
    request: &Grade,
    scheme: &Scheme,
    wanted: &Wanted,
) -> Result<Lines> {
    let roster = &ClassList::for_uploaders(record, scheme, &[])?.roster;
    let (system, shard) = (record.options.system, record.options.shard);
    let naming = Owners { system, roster };
    let found = intake::Submissions::of_class(&request.path, &record.written(), wanted, naming)?;
    let uploaders = found.uploaders();
    if let Some(system) = system {
        ensure!(
            uploaders.iter().any(|uploader| uploader.system == system),
            "nothing in {} is named as {system:?} names its downloads. Give the download as it came, \
             or --forget system.",
            request.path.display()
        );
    }

    // Each part of a split class reads all the work, so that it knows the whole class and the download's fingerprint.
    // It keeps only the code of its own share.
    let read = |(): &mut (), Uploader { id, .. }: &&Uploader| -> Result<_> {
        let (mut hand_in, sources) = found.read(id);
        let sources = sources.map(|it| record.as_first_read(&mut hand_in, it));
        if let Some(sources) = sources.filter(|_| shard.is_none_or(|part| part.holds(id))) {
            record.keep(&sources)?;
        }
        Ok((id.clone(), hand_in))
    };
    let hand_ins = parallel::map(&uploaders, parallel::all_cores(), read);
    let hand_ins: Vec<_> = hand_ins.into_iter().try_collect()?;
    let identity = hand_ins.iter().map(|(_, it)| (&it.uploader, it.work()));
    let identity = serde_json::to_string(&identity.collect_vec())?;
    let download = Download {
        fingerprint: Some(text::fingerprint([identity])),
        read_with: roster.gradebook.clone(),
        hand_ins: hand_ins.into_iter().collect(),
        ignored: found.ignored.clone(),
    };

    fit::check_work(&download, scheme, None)?;
    fit::check_same_class(&record.facts.download, &download, &request.out)?;
    let gone = fit::leavers(&record.facts.download, &download).join(", ");
    if !gone.is_empty() {
        let note =
            format!("This download has nothing from: {gone}. Their results are in set-aside/.");
        record.notes.insert(note);
    }
    record.facts.parts = shard.into_iter().collect();
    record.set_download(download, scheme)?;

    let kinds = uploaders.iter().map(|uploader| match uploader.system {
        CourseSystem::None => "plain folders and files".into(),
        system => format!("a {system:?} download"),
    });
    let mut words = format!("Read as {}.", kinds.sorted().dedup().join(" and "));
    if system.is_none() {
        words += " If that is wrong, give --system.";
    }
    Ok(Lines::new(Tone::Faint, words))
}
