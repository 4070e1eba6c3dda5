//! Submissions that were added with `--one`. They are in no download, so their sources are kept in
//! the output folder, and every later run grades them too.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::hand_in::{Contents, Student};
use super::store::{self, SET_ASIDE};
use crate::course::Exercise;
use crate::files;

const FOLDER: &str = "added";

/// Later releases must read this: a field may be added with a default, but none renamed or removed.
#[derive(Serialize, Deserialize)]
pub struct Added {
    pub student: Student,
    /// The exercises whose files were looked for.
    pub exercises: Vec<String>,
    pub contents: Contents,
    /// The fingerprint of the download's submission that the instructor replaced with this one.
    pub replaces: Option<String>,
    /// The fingerprint of a submission in the download that they did not know of then.
    pub rival: Option<String>,
}

impl Added {
    /// All that are in `out`, by the student's id.
    pub fn load_all(out: &Path) -> Result<BTreeMap<String, Added>> {
        let mut all = BTreeMap::new();
        let (folder, advice) = (
            out.join(FOLDER),
            "Remove it, and add that submission with --one again",
        );
        for name in files::list(&folder)?
            .iter()
            .filter(|it| it.ends_with(".json"))
        {
            let added = store::read_json::<Added>(&folder.join(name), advice)?;
            all.extend(added.map(|it| (it.student.id.clone(), it)));
        }
        Ok(all)
    }

    pub fn save(&self, out: &Path) -> Result<()> {
        store::write_json(&out.join(self.file()), self)
    }

    /// Decides between this submission and the student's one in the download, and saves the decision.
    /// Returns what to tell the instructor, unless the student gets a review for it.
    pub fn reconcile(
        mut self,
        downloaded: Option<&Contents>,
        out: &Path,
    ) -> Result<Option<String>> {
        let (id, file, work) = (&self.student.id, self.file(), self.contents.work());
        if downloaded.is_some_and(|it| work.is_none() || work == it.work()) {
            self.save(&out.join(SET_ASIDE))?;
            store::remove_file(&out.join(file))?;
            return Ok(Some(format!(
                "{id}: the download's submission now counts, as the one that was added with --one \
                 has the same code or is unreadable."
            )));
        }
        let downloaded = downloaded.map(Contents::fingerprint);
        let is_replaced = downloaded.is_some() && downloaded == self.replaces;
        self.rival = downloaded.filter(|_| !is_replaced);
        self.save(out)?;
        Ok(is_replaced.then(|| {
            format!(
                "{id}: graded the submission that was added with --one, and not the download's, \
                 which it replaced. To go back to the download's, delete {file} in the output folder."
            )
        }))
    }

    /// What was handed in, with a reason for review if it may be the wrong thing to grade.
    pub fn read(&self, exercises: &[&Exercise]) -> Contents {
        let mut contents = self.contents.clone();
        let Contents::Readable { concerns, .. } = &mut contents else {
            return contents;
        };
        if let Some(rival) = &self.rival {
            // With the version in it, a cleared review comes back when the download changes again.
            let version = rival.get(..6).map(|it| format!(" (version {it})"));
            concerns.push(format!(
                "Two submissions: the one that was added with --one is graded, but the download \
                 has another{}. To grade the download's, delete {} in the output folder.",
                version.unwrap_or(", which is unreadable".into()),
                self.file()
            ));
        }
        for Exercise { name, .. } in exercises {
            if !self.exercises.contains(name) {
                concerns.push(format!(
                    "{name}.rs was not kept, as it was no exercise when this was added with --one. \
                     Add the submission again."
                ));
            }
        }
        contents
    }

    /// Relative to the output folder.
    fn file(&self) -> String {
        format!("{FOLDER}/{}", store::file_name(&self.student.id))
    }
}
