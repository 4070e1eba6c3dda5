//! Result files written without grading anything, and `patience report` run on them.

use std::fs;
use std::io::{Cursor, Read};
use std::path::{Path, PathBuf};

use assert_cmd::assert::Assert;
use assert_cmd::cargo::cargo_bin_cmd;
use serde_json::{Value, json};
use tempfile::TempDir;

/// The result of a student who passed the first `passed` of four rules that are worth 40 points.
pub fn result(id: &str, name: &str, passed: usize) -> Value {
    let rules = (0..4).map(|number| {
        json!({
            "name": format!("rule_{number}"),
            "sentence": format!("Rule {number} holds."),
            "hidden": false,
            "passed": number < passed,
            "failed_case": null,
        })
    });
    json!({
        "format": 1,
        "student": {"id": id, "name": name, "system": "none", "entries": [], "timing": {"kind": "unknown"}},
        "course": "Sample course",
        "assignment": "lab",
        "shard": null,
        "status": "graded",
        "reasons": [],
        "notes": [],
        "confinement": "sandbox",
        "fingerprints": {"submission": id, "tests": "t", "toolchain": "c"},
        "exercises": [{
            "name": "card",
            "points": 40,
            "compile_failure": null,
            "stood_in": [],
            "diagnoses": [],
            "rules": rules.collect::<Vec<_>>(),
        }],
    })
}

pub trait With {
    /// A copy with `value` at `path`, which is like `student/system`.
    fn with(self, path: &str, value: impl Into<Value>) -> Self;
}

impl With for Value {
    fn with(mut self, path: &str, value: impl Into<Value>) -> Value {
        let place = path
            .split('/')
            .fold(&mut self, |place, key| match key.parse::<usize>() {
                Ok(index) => &mut place[index],
                Err(_) => &mut place[key],
            });
        *place = value.into();
        self
    }
}

/// A folder outside any course. Reports go into its `out`.
pub struct ReportDir(TempDir);

impl ReportDir {
    /// With these results in the folder `class`.
    pub fn new(results: &[Value]) -> ReportDir {
        let dir = ReportDir(TempDir::new().unwrap());
        dir.save("class", results);
        dir
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn save(&self, folder: &str, results: &[Value]) {
        for (number, result) in results.iter().enumerate() {
            self.write(
                &format!("{folder}/results/{number}.json"),
                result.to_string(),
            );
        }
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    fn run(&self, arguments: &[&str]) -> Assert {
        let mut command = cargo_bin_cmd!("patience");
        command
            .current_dir(self.0.path())
            .args(["report", "--out", "out"]);
        command.args(arguments).assert()
    }

    /// All that a successful `report` prints.
    pub fn report(&self, arguments: &[&str]) -> String {
        let output = self.run(arguments).success().get_output().clone();
        String::from_utf8([output.stdout, output.stderr].concat()).unwrap()
    }

    /// The error of a `report` that refuses, and writes no marks.
    pub fn refusal(&self, arguments: &[&str]) -> String {
        let output = self.run(arguments).code(2).get_output().clone();
        assert!(!self.path("out/grades.csv").exists());
        String::from_utf8(output.stderr).unwrap()
    }
}

pub fn unzip_file(path: &Path) -> Vec<(String, Vec<u8>)> {
    unzip(&fs::read(path).unwrap())
}

pub fn unzip(bytes: &[u8]) -> Vec<(String, Vec<u8>)> {
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes)).unwrap();
    let indices = 0..archive.len();
    let read = |index| {
        let mut entry = archive.by_index(index).unwrap();
        let mut content = Vec::new();
        entry.read_to_end(&mut content).unwrap();
        (
            String::from_utf8(entry.name_raw().to_vec()).unwrap(),
            content,
        )
    };
    indices.map(read).collect()
}
