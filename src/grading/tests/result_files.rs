//! Results that are written by hand, for details that the scripted runner does not give.
//!
//! They are in format 1, which has all that is known of a student in one file. So every test that
//! uses them tries the migration too.

use serde_json::{Value, json};

use super::room::Room;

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
        "student": {"id": id, "name": name, "system": "none", "entries": [id], "timing": {"kind": "unknown"}},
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

impl Room {
    /// A room with no course, and with these results in the folder `class`.
    pub fn of(results: &[Value]) -> Room {
        let room = Room::empty();
        room.save("class", results);
        room
    }

    pub fn save(&self, folder: &str, results: &[Value]) {
        for (number, result) in results.iter().enumerate() {
            self.write(
                &format!("{folder}/results/{number}.json"),
                result.to_string(),
            );
        }
    }

    /// All that a successful `report --out out` prints.
    #[track_caller]
    pub fn report(&self, arguments: &[&str]) -> String {
        let said = self.attempt(&[&["report", "--out", "out"], arguments].concat());
        assert!(!said.has_failed, "{}", said.text);
        said.text
    }

    /// The error of a `report --out out` that refuses, and writes no marks.
    #[track_caller]
    pub fn refusal(&self, arguments: &[&str]) -> String {
        let said = self.attempt(&[&["report", "--out", "out"], arguments].concat());
        assert!(
            said.has_failed && !self.has("out/grades.csv"),
            "{}",
            said.text
        );
        said.text
    }
}
