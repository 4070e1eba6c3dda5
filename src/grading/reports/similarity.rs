//! The students' cleaned sources, laid out for two similarity checkers.
//!
//! Dolos compares files, so it gets one for each student. JPlag compares folders.

use std::collections::BTreeSet;
use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::grades::as_text;
use crate::course::{Exercise, Work};
use crate::files;
use crate::grading::hand_in::Student;
use crate::grading::result::file_stem;

const DOLOS: &str = "dolos";
const JPLAG: &str = "jplag";
const STARTER: &str = "starter";
const STUDENTS: &str = "students";
const INDEX: &str = "info.csv";

/// Writes the stubs, which the checkers are told to ignore.
pub fn write_starter(dir: &Path, exercises: &[&Exercise], stubs: &Work) -> Result<()> {
    write_sources(dir, STARTER, exercises, stubs)
}

pub fn write_student(
    dir: &Path,
    student: &Student,
    exercises: &[&Exercise],
    work: &Work,
) -> Result<()> {
    write_sources(dir, &place_of(student), exercises, work)
}

/// Lists those of `students` whose sources were written. Call it last, with the whole class.
///
/// The sources of anybody who has left the class since the last index are removed: a submission
/// that was renamed would otherwise match its old self.
pub fn write_index<'a>(dir: &Path, students: impl IntoIterator<Item = &'a Student>) -> Result<()> {
    let path = dir.join(DOLOS).join(INDEX);
    let mut former = places_in_index(&path);
    let mut index = csv::Writer::from_writer(Vec::new());
    index.write_record(["filename", "id", "full_name"])?;
    for student in students {
        let place = place_of(student);
        former.remove(&place);
        if joined_file(dir, &place).is_file() {
            index.write_record([
                format!("{place}.rs"),
                as_text(&student.id),
                as_text(&student.name),
            ])?;
        }
    }
    for place in former {
        remove(&joined_file(dir, &place), |file| fs::remove_file(file))?;
        remove(&dir.join(JPLAG).join(place), |folder| {
            fs::remove_dir_all(folder)
        })?;
    }
    files::write_if_changed(&path, index.into_inner()?)
}

fn place_of(student: &Student) -> String {
    format!("{STUDENTS}/{}", file_stem(&student.id))
}

fn joined_file(dir: &Path, place: &str) -> PathBuf {
    dir.join(DOLOS).join(format!("{place}.rs"))
}

fn write_sources(dir: &Path, place: &str, exercises: &[&Exercise], work: &Work) -> Result<()> {
    let mut joined = String::new();
    for Exercise { name, file, .. } in exercises {
        let path = dir.join(JPLAG).join(place).join(format!("{name}.rs"));
        match work.get(name) {
            Some(source) => {
                files::write_if_changed(&path, source)?;
                joined += &format!("// ---- {file} ----\n{}\n\n", source.trim_end());
            }
            None => remove(&path, |file| fs::remove_file(file))?,
        }
    }
    files::write_if_changed(&joined_file(dir, place), joined)
}

/// The places that an earlier index names, as far as they are ones that we could have written.
fn places_in_index(path: &Path) -> BTreeSet<String> {
    let place = |row: csv::StringRecord| {
        let place = row.get(0)?.strip_suffix(".rs")?;
        let stem = place.strip_prefix(STUDENTS)?.strip_prefix('/')?;
        let is_plain = |c: char| c.is_ascii_alphanumeric() || "_-.".contains(c);
        let is_ours = stem.chars().all(is_plain) && !stem.trim_matches('.').is_empty();
        is_ours.then(|| place.to_string())
    };
    let rows = csv::Reader::from_path(path).map(csv::Reader::into_records);
    let rows = rows.into_iter().flatten().map_while(Result::ok);
    rows.filter_map(place).collect()
}

fn remove(path: &Path, how: fn(&Path) -> std::io::Result<()>) -> Result<()> {
    match how(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(()),
        outcome => outcome.with_context(|| format!("cannot remove {}", path.display())),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::course::Course;
    use crate::grading::hand_in::{CourseSystem, Timing};
    use pretty_assertions::assert_eq;

    fn student(id: &str, name: &str) -> Student {
        Student {
            id: id.into(),
            name: name.into(),
            system: CourseSystem::None,
            entries: Vec::new(),
            timing: Timing::Unknown,
        }
    }

    fn export(dir: &Path, students: &[Student], handed_in: &[&str]) {
        let course = Course::load(Path::new(env!("CARGO_MANIFEST_DIR"))).unwrap();
        let exercises = course.exercises_of(None).unwrap();
        let work = handed_in
            .iter()
            .map(|name| (name.to_string(), format!("fn {name}() {{}}")))
            .collect();
        write_starter(
            dir,
            &exercises,
            &Work::from([("card".into(), "stub".into())]),
        )
        .unwrap();
        for student in students.iter().filter(|student| student.id != "unreadable") {
            write_student(dir, student, &exercises, &work).unwrap();
        }
        write_index(dir, students).unwrap();
    }

    #[test]
    fn each_checker_gets_its_layout() {
        let dir = tempfile::tempdir().unwrap();
        let students = [
            student("501", "O'Neil, Zoë"),
            student("starter", "=1+1"),
            student("unreadable", ""),
        ];
        export(dir.path(), &students, &["over_pile", "pile_of_cards"]);
        assert_eq!(
            files::list(dir.path()).unwrap(),
            [
                "dolos/info.csv",
                "dolos/starter.rs",
                "dolos/students/501.rs",
                "dolos/students/starter.rs",
                "jplag/starter/card.rs",
                "jplag/students/501/over_pile.rs",
                "jplag/students/501/pile_of_cards.rs",
                "jplag/students/starter/over_pile.rs",
                "jplag/students/starter/pile_of_cards.rs",
            ]
        );
        let read = |path| fs::read_to_string(dir.path().join(path)).unwrap();
        assert_eq!(
            read("dolos/info.csv"),
            "filename,id,full_name\nstudents/501.rs,501,\"O'Neil, Zoë\"\nstudents/starter.rs,starter,'=1+1\n"
        );
        assert_eq!(
            read("dolos/students/501.rs"),
            "// ---- klondike/pile_of_cards.rs ----\nfn pile_of_cards() {}\n\n\
             // ---- klondike/over_pile.rs ----\nfn over_pile() {}\n\n"
        );
    }

    #[test]
    fn a_second_export_leaves_nothing_stale_and_removes_only_its_own() {
        let dir = tempfile::tempdir().unwrap();
        export(
            dir.path(),
            &[student("ada", ""), student("../Old", "")],
            &["card", "solitaire"],
        );
        let index = dir.path().join("dolos/info.csv");
        let edited =
            fs::read_to_string(&index).unwrap() + "students/...rs,,\nstudents/../starter.rs,,\n";
        fs::write(index, edited).unwrap();
        files::write_atomically(&dir.path().join("jplag/students/last_year/card.rs"), "").unwrap();
        export(dir.path(), &[student("ada", "")], &["card"]);
        assert_eq!(
            files::list(dir.path()).unwrap(),
            [
                "dolos/info.csv",
                "dolos/starter.rs",
                "dolos/students/ada.rs",
                "jplag/starter/card.rs",
                "jplag/students/ada/card.rs",
                "jplag/students/last_year/card.rs",
            ]
        );
    }
}
