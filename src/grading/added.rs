//! Submissions that were added with `--one`. They are in no download, so their sources are kept in
//! the output folder, and every later run grades them too.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use super::grader::submission_fingerprint;
use super::hand_in::{Contents, Student};
use super::result::file_stem;
use super::store::{self, SET_ASIDE};
use crate::course::{Exercise, Work};
use crate::files;

const FOLDER: &str = "added";

/// Later releases must read this: a field may be added with a default, but none renamed or removed.
#[derive(Serialize, Deserialize)]
pub struct Added {
    pub student: Student,
    /// The exercises whose files were looked for.
    exercises: Vec<String>,
    #[serde(with = "StoredContents")]
    contents: Contents,
    /// The fingerprint of the download's submission that the instructor replaced with this one.
    replaces: Option<String>,
    /// The fingerprint of a submission in the download that they did not know of then.
    rival: Option<String>,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Contents", tag = "kind", rename_all = "snake_case")]
enum StoredContents {
    Readable {
        work: Work,
        concerns: Vec<String>,
        notes: Vec<String>,
    },
    Unreadable {
        cause: String,
    },
}

/// The added submissions of an output folder.
pub struct AddedSubmissions {
    out: PathBuf,
    pub by_id: BTreeMap<String, Added>,
}

impl AddedSubmissions {
    pub fn load(out: &Path) -> Result<AddedSubmissions> {
        let mut by_id = BTreeMap::new();
        for name in files::list(&out.join(FOLDER))? {
            let path = out.join(FOLDER).join(&name);
            if name.ends_with(".json") {
                let json = files::read_text_up_to(&path, 256 << 20)?;
                let added: Added = serde_json::from_str(&json).with_context(|| {
                    let path = path.display();
                    format!(
                        "{path} is damaged. Remove it, and add that submission with --one again"
                    )
                })?;
                by_id.insert(added.student.id.clone(), added);
            }
        }
        let out = out.to_path_buf();
        Ok(AddedSubmissions { out, by_id })
    }

    /// `graded` is the fingerprint of the student's submission that has a result now, if any.
    pub fn add(
        &mut self,
        student: &Student,
        exercises: &[&Exercise],
        contents: Contents,
        graded: Option<String>,
    ) -> Result<()> {
        let before = self.by_id.remove(&student.id);
        self.save(Added {
            student: student.clone(),
            exercises: exercises.iter().map(|it| it.name.clone()).collect(),
            contents,
            replaces: before.map_or(graded, |before| before.rival.or(before.replaces)),
            rival: None,
        })
    }

    /// Decides between the added submission of the student `id` and the one in the download.
    /// Returns what to tell the instructor, unless the student gets a review for it.
    pub fn reconcile(&mut self, id: &str, downloaded: Option<&Contents>) -> Result<Option<String>> {
        let Some(mut added) = self.by_id.remove(id) else {
            return Ok(None);
        };
        let file = relative_path(id);
        if downloaded.is_some_and(|it| added.work().is_none() || added.work() == work_of(it)) {
            let to = self.out.join(SET_ASIDE).join(&file);
            files::write_atomically(&to, serde_json::to_string(&added)?)?;
            store::remove_file(&self.out.join(file))?;
            return Ok(Some(format!(
                "{id}: the download's submission now counts, as the one that was added with --one \
                 has the same code or is unreadable."
            )));
        }
        let downloaded = downloaded.map(submission_fingerprint);
        let is_replaced = downloaded.is_some() && downloaded == added.replaces;
        added.rival = downloaded.filter(|_| !is_replaced);
        self.save(added)?;
        Ok(is_replaced.then(|| {
            format!(
                "{id}: graded the submission that was added with --one, and not the download's, \
                 which it replaced. To go back to the download's, delete {file} in the output folder."
            )
        }))
    }

    fn save(&mut self, added: Added) -> Result<()> {
        let path = self.out.join(relative_path(&added.student.id));
        files::write_if_changed(&path, serde_json::to_string(&added)? + "\n")?;
        self.by_id.insert(added.student.id.clone(), added);
        Ok(())
    }
}

impl Added {
    /// What was handed in, with a reason for review if it may be the wrong thing to grade.
    pub fn contents(&self, exercises: &[&Exercise]) -> Contents {
        let mut contents = self.contents.clone();
        if let Contents::Readable { concerns, .. } = &mut contents {
            // With the version in it, a cleared review comes back when the download changes again.
            concerns.extend(self.rival.iter().map(|rival| {
                format!(
                    "Two submissions: the one that was added with --one is graded, but the download \
                     has another{}. To grade the download's, delete {} in the output folder.",
                    rival.get(..6).map_or(", which is unreadable".into(), |it| format!(" (version {it})")),
                    relative_path(&self.student.id)
                )
            }));
            let unread = exercises
                .iter()
                .filter(|it| !self.exercises.contains(&it.name));
            concerns.extend(unread.map(|Exercise { name, .. }| {
                format!(
                    "{name}.rs was not kept, as it was no exercise when this was added with --one. \
                     Add the submission again."
                )
            }));
        }
        contents
    }

    fn work(&self) -> Option<&Work> {
        work_of(&self.contents)
    }
}

pub fn work_of(contents: &Contents) -> Option<&Work> {
    match contents {
        Contents::Readable { work, .. } => Some(work),
        Contents::Unreadable { .. } => None,
    }
}

fn relative_path(id: &str) -> String {
    format!("{FOLDER}/{}.json", file_stem(id))
}
