//! Made-up submissions, and reading the marks that they get.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use crate::fixture::{
    FILES, PROJECT, REAL_FILES, Run, TempCourse, project_file, reference, replace_once,
    second_solution, write,
};

/// The text of each exercise file, by its path in the crate.
#[derive(Clone, Default)]
pub struct Submission(pub BTreeMap<&'static str, String>);

impl Submission {
    /// The reference of the tiny course.
    pub fn reference() -> Submission {
        Submission(FILES.map(|file| (file, reference(file))).into())
    }

    /// The second solution of these exercises, of either course.
    pub fn second(exercises: &[&str]) -> Submission {
        let files = exercises.iter().map(|exercise| file_of(exercise));
        Submission(files.map(|file| (file, second_solution(file))).collect())
    }

    pub fn real_reference() -> Submission {
        Submission(REAL_FILES.map(|file| (file, reference(file))).into())
    }

    /// The files of the real course that a folder of `tests/fixtures` has.
    pub fn real_fixture(name: &str) -> Submission {
        let mut files = BTreeMap::new();
        for file in REAL_FILES {
            let path = format!("tests/fixtures/{name}/{file}");
            if Path::new(PROJECT).join(&path).exists() {
                files.insert(file, project_file(&path));
            }
        }
        Submission(files)
    }

    pub fn only(mut self, exercises: &[&str]) -> Submission {
        self.0
            .retain(|file, _| exercises.iter().any(|name| file_of(name) == *file));
        self
    }

    pub fn and(mut self, other: Submission) -> Submission {
        self.0.extend(other.0);
        self
    }

    #[track_caller]
    pub fn edit(mut self, exercise: &str, old: &str, new: &str) -> Submission {
        let source = self.0.get_mut(file_of(exercise)).unwrap();
        *source = replace_once(source, old, new);
        self
    }

    /// Puts `code` at the start of the first function of that name which has a body.
    #[track_caller]
    pub fn prepend(mut self, exercise: &str, function: &str, code: &str) -> Submission {
        let source = self.0.get_mut(file_of(exercise)).unwrap();
        let head = format!("fn {function}(");
        let mut ends = source
            .match_indices(&head)
            .map(|(at, _)| at + source[at..].find(['{', ';']).unwrap());
        let body = ends.find(|&end| source[end..].starts_with('{')).unwrap();
        source.insert_str(body + 1, &format!(" {code}"));
        self
    }

    /// Adds `code` to the end of the exercise's file.
    pub fn append(mut self, exercise: &str, code: &str) -> Submission {
        self.0.get_mut(file_of(exercise)).unwrap().push_str(code);
        self
    }

    /// Applies the edits of a `[[mistake]]` from the catalogue, or from `afresh.toml`.
    pub fn with_mistake(self, exercise: &str, mistake: &toml::Value) -> Submission {
        mistake["edit"]
            .as_array()
            .unwrap()
            .iter()
            .fold(self, |submission, edit| {
                submission.edit(
                    exercise,
                    edit["find"].as_str().unwrap(),
                    edit["replace"].as_str().unwrap(),
                )
            })
    }

    pub fn write_to(&self, folder: &Path) {
        self.0
            .iter()
            .for_each(|(file, source)| write(&folder.join(file), source));
    }

    pub fn tar_gz(&self) -> Vec<u8> {
        let mut tar = tar::Builder::new(flate2::write::GzEncoder::new(
            Vec::new(),
            flate2::Compression::fast(),
        ));
        for (file, source) in &self.0 {
            let mut header = tar::Header::new_gnu();
            header.set_size(source.len() as u64);
            header.set_mode(0o644);
            tar.append_data(
                &mut header,
                format!("exercises/src/{file}"),
                source.as_bytes(),
            )
            .unwrap();
        }
        tar.into_inner().unwrap().finish().unwrap()
    }
}

pub fn file_of(exercise: &str) -> &'static str {
    FILES
        .into_iter()
        .chain(REAL_FILES)
        .find(|file| file.ends_with(&format!("/{exercise}.rs")))
        .unwrap()
}

/// The `[[mistake]]` entries of a file of the project.
pub fn mistakes_in(path: &str) -> Vec<toml::Value> {
    let file: toml::Table = project_file(path).parse().unwrap();
    file["mistake"].as_array().unwrap().clone()
}

/// A course with a folder of submissions and an output folder beside it.
pub struct Classroom {
    pub course: TempCourse,
    pub class: PathBuf,
    pub out: PathBuf,
}

impl Classroom {
    /// With the tiny course.
    pub fn new() -> Classroom {
        Classroom::of(TempCourse::new())
    }

    pub fn real() -> Classroom {
        Classroom::of(TempCourse::real())
    }

    pub fn of(course: TempCourse) -> Classroom {
        let (class, out) = (
            course.outside.path().join("class"),
            course.outside.path().join("out"),
        );
        Classroom { course, class, out }
    }

    pub fn hand_in(&self, student: &str, submission: &Submission) {
        submission.write_to(&self.class.join(student));
    }

    pub fn command(&self, options: &[&str]) -> std::process::Command {
        let mut command = self.course.command(&["grade"]);
        command
            .arg(&self.class)
            .arg("--out")
            .arg(&self.out)
            .args(options);
        // Only Linux has the sandbox.
        command.args(
            (!cfg!(target_os = "linux") && !options.contains(&"--no-sandbox"))
                .then_some("--no-sandbox"),
        );
        command
    }

    pub fn grade(&self, options: &[&str]) -> Run {
        Run::of(&mut self.command(options))
    }

    pub fn read(&self, report: &str) -> String {
        fs::read_to_string(self.out.join(report)).unwrap()
    }

    /// A student's row of `grades.csv`, by column.
    pub fn row(&self, student: &str) -> BTreeMap<String, String> {
        let mut rows = csv::Reader::from_path(self.out.join("grades.csv")).unwrap();
        let mut rows = rows
            .deserialize::<BTreeMap<String, String>>()
            .map(Result::unwrap);
        rows.find(|row| row["student"] == student)
            .unwrap_or_else(|| panic!("no row for {student}"))
    }

    /// A student's total and status, as in `88 review`.
    pub fn mark(&self, student: &str) -> String {
        let row = self.row(student);
        format!("{} {}", row["total"], row["status"])
    }

    pub fn result(&self, student: &str) -> serde_json::Value {
        serde_json::from_str(&self.read(&format!("results/{student}.json"))).unwrap()
    }

    /// Why the student's mark is held, as the class page words it.
    pub fn reasons(&self, student: &str) -> String {
        let page = self.read("report.html");
        let held = page.split("<table class=\"concerns\">").nth(1);
        let rows = held
            .and_then(|it| it.split("</table>").next())
            .unwrap_or("");
        let link = format!("{student}.html");
        let row = rows.split("<tr>").find(|row| row.contains(&link));
        row.unwrap_or("")
            .replace("<code>", "`")
            .replace("</code>", "`")
    }

    /// The exercise, the name and the cause of each failed rule whose code was written.
    pub fn losses(&self, student: &str) -> Vec<[String; 3]> {
        let text = |value: &serde_json::Value| value.as_str().unwrap_or("none").to_string();
        let mut losses = Vec::new();
        for exercise in self.result(student)["exercises"].as_array().unwrap() {
            for rule in exercise["rules"].as_array().unwrap() {
                let cause = text(&rule["failed_case"]["cause"]["kind"]);
                if rule["passed"] == false && cause != "not_written" {
                    losses.push([text(&exercise["name"]), text(&rule["name"]), cause]);
                }
            }
        }
        losses
    }
}
