//! From the instructor's gradebook and list of teams to the roster.

use std::path::PathBuf;

use anyhow::{Context, Result};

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
    /// For the class that is in the record.
    pub fn read(record: &mut Record, scheme: &Scheme) -> Result<ClassList> {
        let uploaders: Vec<Uploader> = record.facts.uploaders().into_iter().cloned().collect();
        ClassList::with(record, scheme, &uploaders.iter().collect::<Vec<_>>())
    }

    /// Teams come from `--groups`, or else from the gradebook, or else from the record.
    pub fn with(record: &mut Record, scheme: &Scheme, class: &[&Uploader]) -> Result<ClassList> {
        let (gradebook, groups) = (record.gradebook()?, record.groups()?);
        let options = &record.options.reports;
        let name = |path: &Option<PathBuf>| path.clone().unwrap_or_default().display().to_string();
        let read =
            |bytes: Vec<u8>| Gradebook::read(&bytes, &options.columns, scheme.terms(), class);
        let gradebook = (gradebook.map(read).transpose())
            .with_context(|| format!("cannot use {} as the gradebook", name(&options.gradebook)))?;
        let listed = gradebook.as_ref().map(Gradebook::students);

        // Moodle's numbers may be groups'.
        let students = class
            .iter()
            .filter(|it| it.system != CourseSystem::Moodle)
            .map(|it| &it.id);
        let ids = listed
            .into_iter()
            .flatten()
            .map(|it| &it.id)
            .chain(students);
        let ids: Vec<&str> = ids.map(String::as_str).collect();
        let groups = (groups.map(|bytes| groups::read(&bytes, &ids)).transpose())
            .with_context(|| format!("cannot use {} as the groups", name(&options.groups)))?;
        let on_sheet = gradebook
            .as_ref()
            .map(|it| it.members(class))
            .filter(|it| !it.is_empty());
        let (members, source) = match (groups, on_sheet) {
            (Some(members), _) => (members, name(&options.groups)),
            (None, Some(members)) => (members, "the worksheet".into()),
            (None, None) => (
                record.facts.teams.clone(),
                "the record (--forget groups drops them)".into(),
            ),
        };
        let roster = Roster::new(listed, &members, class);
        let (teams, members) = (roster.teams.len(), text::count(members.len(), "member"));
        Ok(ClassList {
            teams_in_words: (teams > 0).then(|| {
                format!(
                    "{} with {members}, from {source}.",
                    text::count(teams, "team")
                )
            }),
            gradebook,
            roster,
        })
    }
}
