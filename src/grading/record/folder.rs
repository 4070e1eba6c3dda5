//! An output folder that is open, and locked against every other run.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use itertools::Itertools;
use tempfile::TempDir;

use super::lock::Lock;
use super::state::{self, Memory, RESULTS, SET_ASIDE, SHEETS, SOURCES, State};
use super::{json, migrate};
use crate::files;
use crate::grading::model::{
    Added, Decisions, Download, Facts, HandIn, Options, Scheme, Sources, SubmissionResult,
};

pub const GRADES: &str = "grades.csv";
/// The two reports that go to the course system.
pub const GRADEBOOK: &str = "gradebook.csv";
pub const FEEDBACK_ZIP: &str = "feedback.zip";

const IGNORE_NOTE: &str = "# Students' work and marks, which Patience keeps out of git.";
/// What is added to a `.gitignore` that exists already. Such a folder holds other things too, so only Patience's own
/// files are listed.
const IGNORED: &str = "/record/\n/results/\n/added/\n/set-aside/\n/marking/\n/edits/\n/feedback/\n/code/\n/dolos/\n/jplag/\n\
    /adjustments.*\n/grades.csv\n/gradebook.csv\n/feedback.zip\n/report.html";

/// The state of the output folder `out`, in memory.
pub struct Record {
    pub out: PathBuf,
    pub facts: Facts,
    pub decisions: Decisions,
    /// The flags of this run, with those that were remembered.
    pub options: Options,
    /// What the instructor should know of how the folder was read.
    pub notes: BTreeSet<String>,
    pub(super) memory: Memory,
    /// The code and the sheets that this run has read, until they are saved.
    pub(super) staged: TempDir,
    /// The lock, which is `None` if the folder was opened only to be read.
    _lock: Option<Lock>,
}

impl Record {
    /// Opens and locks the folder, and migrates it if an earlier release wrote it. `parts` are the folders that will be
    /// joined into it.
    ///
    /// A marking page sets `is_for_a_page`, and must already hold [`Lock::for_a_page`].
    pub fn open(out: &Path, parts: &[PathBuf], is_for_a_page: bool) -> Result<Record> {
        let lock = Lock::for_a_run(out, is_for_a_page)?;
        keep_out_of_git(out)?;
        let folders = [out.into(), out.join("record"), out.join(RESULTS)];
        let paths = state::paths_in_all(&folders)?;
        for draft in paths.into_iter().filter(|it| files::is_draft(it)) {
            let _ = files::remove_file(&draft).or_else(|_| files::remove_folder(&draft));
        }
        migrate::in_place(out, parts)?;
        let staged = TempDir::with_prefix_in(files::DRAFT, out.join("record"));
        let staged = staged.with_context(|| format!("cannot write in {}", out.display()))?;
        let state = State::load(out)?.unwrap_or_default();
        Ok(Record::new(out, state, staged, Some(lock)))
    }

    /// Reads the folder as it is now, without a lock, even while a run is using it. The result must never be saved.
    pub fn read_only(out: &Path) -> Result<Record> {
        let staged = TempDir::new().context("cannot make a temporary folder")?;
        let state = State::load(out)?.unwrap_or_default();
        Ok(Record::new(out, state, staged, None))
    }

    pub(super) fn new(out: &Path, state: State, staged: TempDir, lock: Option<Lock>) -> Record {
        Record {
            out: out.into(),
            facts: state.facts,
            decisions: state.decisions,
            options: Options::default(),
            notes: BTreeSet::new(),
            memory: state.memory,
            staged,
            _lock: lock,
        }
    }

    /// This folder, and those that were joined into it.
    pub(super) fn folders(&self) -> Vec<PathBuf> {
        let joined = (self.memory.joined.iter()).map(|it| state::usable_path(&self.out, it));
        [self.out.clone()].into_iter().chain(joined).collect()
    }

    /// The folder `name` in each of the [`Self::folders`].
    pub(super) fn subfolders(&self, name: &str) -> Vec<PathBuf> {
        self.folders().iter().map(|it| it.join(name)).collect()
    }

    /// The folders that a run writes to, in which it must never look for work.
    pub fn written(&self) -> Vec<&Path> {
        let sources = self.options.sources.as_deref();
        sources.into_iter().chain([&*self.out]).collect()
    }

    /// The folder of the course that was last graded.
    pub fn course(&self) -> Option<PathBuf> {
        let stored = self.memory.course.as_ref();
        stored.map(|stored| state::usable_path(&self.out, stored))
    }

    pub fn set_course(&mut self, root: &Path) {
        self.memory.course = Some(state::stored_path(&self.out, root));
    }

    /// Stages code under its fingerprint. The next [`Self::save`] moves it into the folder.
    pub fn keep(&self, sources: &Sources) -> Result<()> {
        let work = sources.fingerprint();
        // A damaged copy is replaced.
        if self.sources(&work).is_ok_and(|kept| kept.is_some()) {
            return Ok(());
        }
        json::write(&state::sources_path(self.staged.path(), &work), sources)
    }

    /// The code that has this fingerprint, if it was kept.
    pub fn sources(&self, work: &str) -> Result<Option<Sources>> {
        let path = self.staged_or_saved(state::sources_path("".as_ref(), work));
        json::read(&path, "Run `patience grade` on the download again")
    }

    /// The path of the record's file `name`: its staged copy if this run has made one, or else its place in the folder.
    pub(super) fn staged_or_saved(&self, name: PathBuf) -> PathBuf {
        let staged = Some(self.staged.path().join(&name)).filter(|path| path.exists());
        staged.unwrap_or(self.out.join(name))
    }

    /// The code to use for `hand_in`, which is usually just `sources`.
    ///
    /// An earlier release guessed the encoding of source files. If the record has this same upload as it was decoded
    /// then, that copy is returned and `hand_in` gets its reading, as decisions are tied to it.
    pub fn as_first_read(&self, hand_in: &mut HandIn, sources: Sources) -> Sources {
        let earlier = self.facts.download.hand_ins.get(&hand_in.uploader.id);
        let earlier = earlier.filter(|it| it.has_code() && it.work() != hand_in.work());
        match earlier.map(|earlier| (earlier, self.sources(earlier.work()))) {
            Some((earlier, Ok(Some(kept)))) if migrate::had_encoding_guessed(&kept, &sources) => {
                hand_in.reading = earlier.reading.clone();
                kept
            }
            _ => sources,
        }
    }

    /// Makes `download` the class's work on the exercises of `scheme`. Its code must have been given
    /// to [`Self::keep`].
    pub fn set_download(&mut self, download: Download, scheme: &Scheme) -> Result<()> {
        for (id, hand_in) in &download.hand_ins {
            if let Some(unkept) = self.memory.unkept.remove(id)
                && let Some(sources) = self.sources(hand_in.work())?
            {
                migrate::recognise(&unkept, &sources, &mut self.facts, &mut self.decisions);
            }
        }
        // With other exercises, the same upload has another fingerprint, so earlier versions and times cannot be
        // compared.
        let earlier_exercises = self.facts.scheme.exercise_names();
        if earlier_exercises.ne(scheme.exercise_names()) {
            self.facts.versions.clear();
            self.decisions.timed.clear();
        }
        self.facts.set_download(download);
        Ok(())
    }

    /// Replaces the scheme by which the class is graded.
    pub fn set_scheme(&mut self, scheme: Scheme) {
        // A new extension opens the question of lateness again.
        let has_extension = |scheme: &Scheme, id: &str| {
            (scheme.terms()).is_some_and(|terms| terms.extensions.contains_key(id))
        };
        let (charged, old) = (&mut self.decisions.charged, &self.facts.scheme);
        charged.retain(|id, _| has_extension(old, id) || !has_extension(&scheme, id));
        self.facts.set_scheme(scheme);
    }

    /// Saves all that has changed, apart from results and added work. If the facts or the memory have changed, the
    /// files for the course system are out of date, and are withdrawn first.
    pub fn save(&mut self) -> Result<()> {
        for kind in [SOURCES, SHEETS] {
            for path in files::paths_in(&self.staged.path().join(kind))? {
                files::move_if_present(&path, &self.out.join(kind).join(files::name_of(&path)))?;
            }
        }
        if !state::is_saved(&self.out, &self.facts, &self.memory)? {
            self.withdraw_exports()?;
        }
        state::save(&self.out, &self.facts, &self.memory, &self.decisions)
    }

    /// Saves added work, and sets aside the earlier additions that it `replaces`.
    pub fn save_addition(&mut self, added: &Added, replaces: &[Added]) -> Result<()> {
        for earlier in replaces {
            self.memory.joined_additions.remove(earlier.id());
            json::write(&self.out.join(SET_ASIDE).join(earlier.file()), earlier)?;
        }
        self.withdraw_exports()?;
        self.save()?;
        json::write(&self.out.join(added.file()), added)?;
        let mut others = replaces.iter().filter(|it| it.file() != added.file());
        others.try_for_each(|earlier| files::remove_file(&self.out.join(earlier.file())))
    }

    pub fn save_result(&self, result: &SubmissionResult) -> Result<()> {
        json::write(&state::result_path(&self.out, &result.id), result)
    }

    /// Saves the results of the work that counts, and sets all others aside.
    pub fn save_results(&mut self) -> Result<()> {
        let ids: BTreeSet<String> = self.facts.to_grade().into_keys().map_into().collect();
        self.facts.results.retain(|id, _| ids.contains(id));
        let mut others = BTreeSet::from_iter(state::json_files(&self.out.join(RESULTS))?);
        for result in self.facts.results.values() {
            self.save_result(result)?;
            others.remove(&state::result_path(&self.out, &result.id));
        }
        for path in others {
            let aside = self.out.join(SET_ASIDE).join(files::name_of(&path));
            files::move_if_present(&path, &aside)?;
        }
        Ok(())
    }

    pub fn save_decisions(&self, decisions: &Decisions) -> Result<()> {
        state::save_decisions(&self.out, decisions)
    }

    /// Takes the files for the course system away, so that nobody uploads one that is out of date.
    pub fn withdraw_exports(&self) -> Result<()> {
        for name in [GRADEBOOK, FEEDBACK_ZIP] {
            let aside = self.out.join("record").join(format!("withdrawn-{name}"));
            files::move_if_present(&self.out.join(name), &aside)?;
        }
        Ok(())
    }
}

/// Gives a folder that holds students' work a `.gitignore`.
pub fn keep_out_of_git(out: &Path) -> Result<()> {
    let path = out.join(".gitignore");
    let content = match files::if_present(files::read_text(&path))? {
        None => format!("{IGNORE_NOTE}\n*\n"),
        Some(own) if !own.contains(IGNORE_NOTE) => format!("{own}\n{IGNORE_NOTE}\n{IGNORED}\n"),
        Some(_) => return Ok(()),
    };
    files::write_atomically(&path, content)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_copy_of_the_locks_file_does_not_keep_the_folder_in_use() {
        let out = TempDir::new().unwrap();
        let record = Record::open(out.path(), &[], false).unwrap();
        let _inherited = record._lock.as_ref().unwrap().0.try_clone().unwrap();
        assert!(Record::open(out.path(), &[], false).is_err());
        drop(record);
        assert!(Record::open(out.path(), &[], false).is_ok());
    }
}
