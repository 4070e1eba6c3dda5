//! The students' cleaned sources, laid out for two similarity checkers.
//!
//! Dolos compares files, so it gets one for each student. JPlag compares folders.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::Result;
use itertools::Itertools;

use crate::files::{self, remove_file};
use crate::grading::model::names::{file_stem, one_line, team_id};
use crate::grading::model::{Class, SourceFile, Sources};
use crate::grading::record::{Record, keep_out_of_git};
use crate::grading::sheet::as_text;

/// The stem of the stubs, which the checkers are told to ignore.
const STARTER: &str = "starter";

/// Writes the stubs, and the graded files of each student or team.
pub fn write(dir: &Path, class: &Class, record: &Record) -> Result<()> {
    keep_out_of_git(dir)?;
    let stubs = record.sources(&class.scheme.stubs)?.unwrap_or_default();
    write_sources(dir, STARTER, &stubs, &stubs)?;
    let mut written = Vec::new();
    for piece in class.pieces() {
        // Two versions of a team's work would be reported as copies of each other.
        let is_apart = piece.team.iter().any(|team| piece.id != team_id(team));
        if let Some(sources) = record.sources(piece.hand_in.work())?.filter(|_| !is_apart) {
            write_sources(dir, &stem_of(&piece.id), &stubs, &sources)?;
            written.push((piece.id.as_str(), piece.name.as_str()));
        }
    }
    write_index(dir, &written)
}

/// Lists the `students` whose sources were written, each by an id and a name.
///
/// It removes the sources of those who have left the class since the last index, as a submission
/// that was renamed would otherwise match its old copy.
fn write_index(dir: &Path, students: &[(&str, &str)]) -> Result<()> {
    let path = dir.join("dolos/info.csv");
    let mut former = stems_in_index(&path);
    let mut index = csv::Writer::from_writer(Vec::new());
    index.write_record(["filename", "id", "full_name"])?;
    for (id, name) in students {
        let stem = stem_of(id);
        former.remove(&stem);
        index.write_record([format!("{stem}.rs"), as_text(id), as_text(name)])?;
    }
    for stem in former {
        remove_file(&dolos_file(dir, &stem))?;
        files::remove_folder(&dir.join("jplag").join(stem))?;
    }
    files::write_if_changed(&path, index.into_inner()?)
}

/// The path of a student's file for Dolos, without `.rs`, and of their folder for JPlag.
fn stem_of(id: &str) -> String {
    format!("students/{}", file_stem(id))
}

fn dolos_file(dir: &Path, stem: &str) -> PathBuf {
    dir.join(format!("dolos/{stem}.rs"))
}

fn write_sources(dir: &Path, stem: &str, stubs: &Sources, sources: &Sources) -> Result<()> {
    let mut joined = String::new();
    for exercise in stubs.files.iter().map(|it| &it.exercise).unique() {
        let path = dir.join(format!("jplag/{stem}/{exercise}.rs"));
        // A crate's files are joined, as students name them as they like.
        let own = sources.files.iter().filter(|it| it.exercise == *exercise);
        let own = own.filter(|it| it.path.ends_with(".rs")).collect_vec();
        for SourceFile { path, text, .. } in &own {
            joined += &format!("// ---- {} ----\n{}\n\n", one_line(path), text.trim_end());
        }
        match own.is_empty() {
            true => remove_file(&path)?,
            false => files::write_if_changed(&path, own.iter().map(|it| &it.text).join("\n"))?,
        }
    }
    files::write_if_changed(&dolos_file(dir, stem), joined)
}

/// The stems in an earlier index. Their files may be deleted, so a stem counts only if Patience could have written
/// it.
fn stems_in_index(path: &Path) -> BTreeSet<String> {
    let stem = |row: csv::StringRecord| {
        let stem = row.get(0)?.strip_suffix(".rs")?;
        let name = stem.strip_prefix("students/")?;
        let is_plain = |c: char| c.is_ascii_alphanumeric() || "_-.".contains(c);
        let is_ours = name.chars().all(is_plain) && !name.trim_matches('.').is_empty();
        is_ours.then(|| stem.to_string())
    };
    let rows = csv::Reader::from_path(path).map(csv::Reader::into_records);
    let rows = rows.into_iter().flatten().map_while(Result::ok);
    rows.filter_map(stem).collect()
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;
    use pretty_assertions::assert_eq;

    /// Each of `students` is an id and a name.
    fn export(dir: &Path, students: &[(&str, &str)], handed_in: &[&str]) {
        let sources = |names: &[&str]| {
            let file = |name: &&str| SourceFile {
                exercise: name.to_string(),
                path: format!("lab/{name}.rs"),
                is_secondary: false,
                text: format!("fn {name}() {{}}"),
            };
            let files = names.iter().map(file).collect();
            Sources { files }
        };
        let stubs = sources(&["stack", "queue", "heap"]);
        write_sources(dir, STARTER, &stubs, &sources(&["stack"])).unwrap();
        for (id, _) in students {
            write_sources(dir, &stem_of(id), &stubs, &sources(handed_in)).unwrap();
        }
        write_index(dir, students).unwrap();
    }

    #[test]
    fn each_checker_gets_its_layout() {
        let dir = tempfile::tempdir().unwrap();
        let students = [("501", "O'Neil, Zoë"), ("starter", "=1+1")];
        export(dir.path(), &students, &["heap", "queue"]);
        assert_eq!(
            files::list(dir.path()).unwrap(),
            [
                "dolos/info.csv",
                "dolos/starter.rs",
                "dolos/students/501.rs",
                "dolos/students/starter.rs",
                "jplag/starter/stack.rs",
                "jplag/students/501/heap.rs",
                "jplag/students/501/queue.rs",
                "jplag/students/starter/heap.rs",
                "jplag/students/starter/queue.rs",
            ]
        );
        let read = |path| fs::read_to_string(dir.path().join(path)).unwrap();
        assert_eq!(
            read("dolos/info.csv"),
            "filename,id,full_name\nstudents/501.rs,501,\"O'Neil, Zoë\"\nstudents/starter.rs,starter,'=1+1\n"
        );
        assert_eq!(
            read("dolos/students/501.rs"),
            "// ---- lab/queue.rs ----\nfn queue() {}\n\n\
             // ---- lab/heap.rs ----\nfn heap() {}\n\n"
        );
    }

    #[test]
    fn a_name_is_no_formula_no_new_row_and_no_escape_code() {
        let dir = tempfile::tempdir().unwrap();
        export(
            dir.path(),
            &[("@a", "\u{1b}[2JA\n=1+1\r\u{202e}")],
            &["stack"],
        );
        let index = fs::read_to_string(dir.path().join("dolos/info.csv")).unwrap();
        let cells: Vec<_> = index.lines().nth(1).unwrap().split(',').collect();
        assert_eq!(cells[1..], ["'@a", r"\u{1b}[2JA =1+1\r\u{202e}"]);
    }

    #[test]
    fn a_second_export_leaves_nothing_stale_and_removes_only_its_own() {
        let dir = tempfile::tempdir().unwrap();
        export(
            dir.path(),
            &[("ada", ""), ("../Old", "")],
            &["stack", "heap"],
        );
        let index = dir.path().join("dolos/info.csv");
        let edited =
            fs::read_to_string(&index).unwrap() + "students/...rs,,\nstudents/../starter.rs,,\n";
        fs::write(index, edited).unwrap();
        files::write_atomically(&dir.path().join("jplag/students/last_year/stack.rs"), "").unwrap();
        export(dir.path(), &[("ada", "")], &["stack"]);
        assert_eq!(
            files::list(dir.path()).unwrap(),
            [
                "dolos/info.csv",
                "dolos/starter.rs",
                "dolos/students/ada.rs",
                "jplag/starter/stack.rs",
                "jplag/students/ada/stack.rs",
                "jplag/students/last_year/stack.rs",
            ]
        );
    }
}
