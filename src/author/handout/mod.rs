//! The students' copy of the course: it has no reference, hidden tests or code of known mistakes.

mod account;
mod contents;
mod leaks;
mod readme;
mod request;
mod secrets;
mod selection;
mod solvable;
mod workflow;

use std::path::Path;

use anyhow::Result;

use super::destination::Destination;
use super::{package_check, stub_check};
use crate::course::CourseFiles;
use crate::course::editions::{self, Edition};
use crate::course::handout::record;
use crate::course::workspace::Lock;
use crate::runner::compile::ShowWait;
use crate::ui::Lines;
use crate::{files, text};
use request::Request;

/// Writes the handout of `assignment`, or of the whole course, to the folder or the archive `to`.
///
/// `install_from` is where students get the program: a git address or a folder. It is remembered for later handouts.
pub fn write(
    course_files: &CourseFiles,
    to: &Path,
    assignment: Option<String>,
    install_from: Option<String>,
    show_wait: ShowWait,
) -> Result<(Lines, Lock)> {
    let (course, mut editions) = (&course_files.course, course_files.editions.clone());
    editions.install_from = install_from.or(editions.install_from);
    let home = option_env!("CARGO_PKG_REPOSITORY").filter(|address| !address.is_empty());
    course_files.need_reference("`handout`")?;
    let mut destination = Destination::for_handout(to)?;
    let assignment = assignment.map(|name| course.assignment(&name));
    let assignment = assignment.transpose()?.map(|it| it.name.as_str());
    let request = &Request {
        course_files,
        assignment,
        exercises: course.handed_out(assignment)?,
        install_from: editions.install_from.clone().or(home.map(String::from)),
        show_wait,
    };

    refuse_slips(request)?;
    let (mut record, mut handout, lock) = contents::put_together(request)?;
    leaks::refuse(request, &handout)?;
    let kept_back = account::kept_back(request, &handout);
    solvable::refuse_missing_files(request, &handout, &kept_back)?;
    solvable::refuse_changed_modules(request)?;

    let id = text::fingerprint(handout.iter().flat_map(|(path, it)| [path.as_bytes(), it]));
    let may_follow_others = course.is_in_an_earlier_format();
    record.is_correction = may_follow_others || editions.has_any_before(&id, &record.origin);
    let mut folder = None;
    if let Destination::Archive { top, .. } = &mut destination {
        *top = editions.folder_for(&id, top, may_follow_others);
        folder = Some(top.clone());
    }
    handout.insert(record::FILE.into(), record.to_json()?.into());
    destination.write(&handout)?;

    let names = Vec::from_iter(request.exercises.iter().map(|it| it.name.as_str()));
    let (to, count) = (to.display(), text::count(names.len(), "exercise"));
    let mut lines = Lines::default();
    lines.good(format!("Wrote {to}, with {count}: {}.", names.join(", ")));
    lines.append(account::describe(request, &handout, kept_back));
    if let Some(folder) = folder.as_ref().filter(|_| record.is_correction) {
        lines.plain(format!(
            "It unpacks to {folder}, which no other handout does. Students who have begun take it with \
             `patience update`."
        ));
    }
    for note in stub_check::notes(course_files, &request.exercises) {
        lines.advice(note);
    }
    if request.install_from.is_none() {
        lines.advice(
            "Its README leaves it to you to say where to install patience from. --install-from \
             writes that in, and is remembered.",
        );
    }
    let origin = record.origin;
    editions.add(Edition { id, folder, origin });
    let list = course.root.join(editions::FILE);
    if let Err(error) = files::write_if_changed(&list, editions.to_json()?) {
        lines.advice(format!(
            "The course will not remember this handout: {error:#}"
        ));
    }
    Ok((lines, lock))
}

fn refuse_slips(request: &Request) -> Result<()> {
    let (course_files, exercises) = (request.course_files, &request.exercises);
    stub_check::refuse_slips(course_files, exercises)?;
    let mut packages = exercises.iter().filter(|it| it.own_crate().is_some());
    packages.try_for_each(|it| package_check::refuse_misplaced_tests(course_files, it))
}

#[cfg(test)]
mod tests;
