//! From the instructor's gradebook and list of teams to the roster.

use std::path::PathBuf;

use anyhow::{Context, Result};
use itertools::Itertools;

use crate::grading::lms::{Gradebook, groups};
use crate::grading::model::{CourseSystem, Roster, Scheme, Uploader};
use crate::grading::record::Record;
use crate::text;

pub struct ClassList {
    pub gradebook: Option<Gradebook>,
    pub roster: Roster,
    /// How many teams there are, and which sheet lists them.
    pub teams_in_words: Option<String>,
}

impl ClassList {
    /// Reads the class list for the uploaders who are in the record.
    pub fn read(record: &mut Record, scheme: &Scheme) -> Result<ClassList> {
        ClassList::for_uploaders(record, scheme, &record.facts.uploaders())
    }

    /// Reads the class list for the uploaders in `class`. Teams come from `--groups`, or else from the gradebook, or
    /// else from the record.
    pub fn for_uploaders(
        record: &mut Record,
        scheme: &Scheme,
        class: &[Uploader],
    ) -> Result<ClassList> {
        let class = &class.iter().collect_vec();
        let (gradebook, groups) = (record.gradebook()?, record.groups()?);
        let fingerprint = gradebook.as_ref().map(|bytes| text::fingerprint([bytes]));
        let options = &record.options.reports;
        let name = |path: &Option<PathBuf>| path.clone().unwrap_or_default().display().to_string();
        let read =
            |bytes: Vec<u8>| Gradebook::read(&bytes, &options.columns, scheme.terms(), class);
        let gradebook = (gradebook.map(read).transpose())
            .with_context(|| format!("cannot use {} as the gradebook", name(&options.gradebook)))?;
        let listed = gradebook.as_ref().map_or(&[][..], Gradebook::students);

        let mut ids = listed.iter().map(|it| &*it.id).collect_vec();
        // A Moodle upload's number may be a group's, so it is not taken for a student's id.
        let students = class.iter().filter(|it| it.system != CourseSystem::Moodle);
        ids.extend(students.map(|uploader| &*uploader.id));
        let groups = (groups.map(|bytes| groups::read(&bytes, &ids)).transpose())
            .with_context(|| format!("cannot use {} as the groups", name(&options.groups)))?;
        let in_record = "the record (--forget groups drops them)";
        let (members, source) = match (groups, gradebook.as_ref().map(|it| it.members(class))) {
            (Some(members), _) => (members, name(&options.groups)),
            (None, Some(members)) if !members.is_empty() => (members, "the worksheet".into()),
            (None, _) => (record.facts.teams.clone(), in_record.into()),
        };
        let mut roster = Roster::new(listed, &members, class);
        roster.gradebook = fingerprint;
        let teams = text::count(roster.teams.len(), "team");
        let count = text::count(members.len(), "member");
        let words = format!("{teams} with {count}, from {source}.");
        Ok(ClassList {
            teams_in_words: (!members.is_empty()).then_some(words),
            gradebook,
            roster,
        })
    }
}
