//! A hurried instructor, played at random: runs with forgotten flags, new downloads, additions,
//! decisions, changes to the course, and kills.
//!
//! After each step, every final mark must be that of one run with everything given, only final marks
//! may have left, and nothing typed may be lost. To search further:
//!
//! ```sh
//! INSTRUCTOR_SEEDS=200 cargo test --lib any_series_of_steps
//! ```

use std::collections::BTreeMap;
use std::fs;

use rand::rngs::ChaCha8Rng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use super::room::{MANIFEST, Room, STYLE};
use super::script::code;

const STEPS: usize = 25;
const STUDENTS: [&str; 5] = ["501", "502", "503", "504", "505"];
const PENALTY: &str = "[assignment.deadline]\npenalty_percent = 10\nper_day = true\n";
const FLAGS: [&str; 5] = [
    "--assignment first",
    "--gradebook sheet.csv",
    "--groups groups.csv",
    "--adjustments mine.csv",
    "--markers Ann,Bo",
];
const TESTS: &str = "course/tests/visible/coin.rs";

#[derive(Clone, Copy, Debug, PartialEq)]
enum System {
    Canvas,
    Moodle,
}

struct Instructor {
    room: Room,
    rng: ChaCha8Rng,
    system: System,
    /// By the student's id, their upload's entry and whether it was late.
    uploads: BTreeMap<&'static str, (String, bool)>,
    /// The folders that were added with `--one`, each with its student, in order.
    additions: Vec<(String, &'static str)>,
    /// Whether the download has changed since a run last began to grade it.
    has_unread_download: bool,
    /// Each file that was typed in, and a text that it must still have.
    typed: Vec<(String, String)>,
    /// A number that no step has used yet.
    serial: usize,
    log: Vec<String>,
    /// How many final marks have been compared.
    compared: usize,
}

impl Instructor {
    fn new(seed: u64) -> Instructor {
        let criteria = if seed % 4 < 2 { "" } else { STYLE };
        let mut instructor = Instructor {
            room: Room::new(&format!("{PENALTY}{criteria}")),
            rng: ChaCha8Rng::seed_from_u64(seed),
            system: [System::Canvas, System::Moodle][seed as usize % 2],
            uploads: BTreeMap::new(),
            additions: Vec::new(),
            has_unread_download: false,
            typed: Vec::new(),
            serial: 9000,
            log: vec![format!("seed {seed}")],
            compared: 0,
        };
        instructor.room.write("mine.csv", "student,points,reason\n");
        instructor.write_teams();
        STUDENTS[..4].iter().for_each(|it| instructor.upload(it));
        let flags = instructor.flags().join(" ");
        instructor.run(&format!("grade class --out out {flags}"));
        instructor
    }

    fn flags(&self) -> Vec<&'static str> {
        let has_criteria = self.room.read(MANIFEST).contains("criterion");
        FLAGS[..4 + usize::from(has_criteria)].to_vec()
    }

    fn student(&mut self) -> &'static str {
        STUDENTS.choose(&mut self.rng).unwrap()
    }

    fn new_code(&mut self) -> String {
        self.serial += 1;
        let risk = ["", "", "", "", "use std::process;"]
            .choose(&mut self.rng)
            .unwrap();
        format!(
            "{}const N: u32 = {};{risk}",
            code(self.rng.random_range(1..=4)),
            self.serial
        )
    }

    fn step(&mut self) {
        match self.rng.random_range(0..20) {
            0..4 => self.grade(),
            4..6 => self.run("report out --out out"),
            6..8 => {
                let student = self.student();
                self.upload(student);
            }
            8 => self.add(),
            9..12 => self.adjust(),
            12..15 => self.mark(),
            15 => self.change_course(),
            16 => self.write_teams(),
            _ => self.kill(),
        }
    }

    fn grade(&mut self) {
        let mut flags = self.flags();
        flags.retain(|_| self.rng.random_bool(0.2));
        self.run(&format!("grade class --out out {}", flags.join(" ")));
    }

    /// A new download, with the gradebook that goes with it.
    fn upload(&mut self, student: &'static str) {
        let (work, is_late) = (self.new_code(), self.rng.random_bool(0.3));
        let entry = match (self.system, is_late) {
            (System::Canvas, true) => {
                format!("class/sample_LATE_{student}_{}_coin.rs", self.serial)
            }
            (System::Canvas, false) => format!("class/sample_{student}_{}_coin.rs", self.serial),
            (System::Moodle, _) => format!("class/Sample_{student}_assignsubmission_file/coin.rs"),
        };
        if let Some((earlier, _)) = self.uploads.insert(student, (entry.clone(), is_late)) {
            self.room.remove(&earlier);
        }
        self.room.write(&entry, work);
        self.log.push(format!("upload {entry}"));
        self.has_unread_download = true;
        if self.system == System::Canvas {
            return self.room.canvas(&STUDENTS.join(" "));
        }
        let row = |id: &str| {
            let status = match self.uploads.get(id) {
                Some((_, true)) => "Submitted for grading - 1 day 2 hours late",
                Some((_, false)) => "Submitted for grading",
                None => "No submission",
            };
            format!("Participant {id},Sample,{status},,100,{}\n", self.serial)
        };
        let header = "Identifier,Full name,Status,Grade,Maximum grade,Last modified (grade)\n";
        self.room.write(
            "sheet.csv",
            header.to_string() + &STUDENTS.map(row).concat(),
        );
    }

    fn add(&mut self) {
        let (student, work) = (self.student(), self.new_code());
        let folder = format!("sent/{}", self.serial);
        self.room.write(&format!("{folder}/coin.rs"), work);
        self.additions.push((folder.clone(), student));
        self.run(&format!(
            "grade {folder} --one --student {student} --out out"
        ));
    }

    fn adjust(&mut self) {
        self.serial += 1;
        let points = ["0", "0", "+3", "-2", "set 25", "late 0", "late 0", "late 2"]
            .choose(&mut self.rng)
            .unwrap();
        let row = format!("{},{points},Reason {}\n", self.student(), self.serial);
        self.room.append("mine.csv", &row);
        self.log.push(format!("adjust {row}"));
        self.typed.push(("mine.csv".into(), row));
    }

    /// Fills in the first blank row of each sheet.
    fn mark(&mut self) {
        for name in ["out/marking/Ann.csv", "out/marking/Bo.csv"]
            .into_iter()
            .filter(|it| self.room.has(it))
        {
            self.serial += 1;
            let typed = format!(
                ",{},Comment {}\n",
                self.rng.random_range(0..=10),
                self.serial
            );
            let sheet = self.room.read(name);
            if sheet.contains(",,\n") {
                self.room.write(name, sheet.replacen(",,\n", &typed, 1));
                self.log.push(format!("mark {name} {typed}"));
                self.typed.push((name.into(), typed));
            }
        }
    }

    fn change_course(&mut self) {
        let changes = [
            (TESTS, "fn rule_3", "fn lenient"),
            (MANIFEST, "percent = 10", "percent = 20"),
        ];
        let (file, one, other) = *changes.choose(&mut self.rng).unwrap();
        match self.room.read(file).contains(one) {
            true => self.room.edit(file, one, other),
            false => self.room.edit(file, other, one),
        }
        self.log.push(format!("change {file}"));
    }

    /// Forms the team anew, but only while there are no additions. An addition replaces those of its team at the
    /// time, so a fresh run would give other marks after a change.
    fn write_teams(&mut self) {
        if self.additions.is_empty() {
            let partner = STUDENTS[..4].choose(&mut self.rng).unwrap();
            self.room.write(
                "groups.csv",
                format!("student,team\n{partner},Heron\n505,Heron\n"),
            );
            self.log.push(format!("team {partner}"));
        }
    }

    /// Ends a run early: during the grading, or between two reports. For the second, it puts a folder where
    /// `report.html` is to be written.
    fn kill(&mut self) {
        let (line, page) = ("grade class --out out", "out/report.html");
        let step = self.rng.random_range(0..8);
        self.log.push(format!("kill at {step}"));
        if step < 6 {
            self.room.kill(line, step);
        } else {
            let _ = fs::remove_file(self.room.path(page));
            fs::create_dir(self.room.path(page)).unwrap();
            self.room.fail(line);
            self.room.remove(page);
        }
        self.has_unread_download = false;
        if self.room.has("out/gradebook.csv") && self.room.has("out/feedback.zip") {
            // Nothing had changed that the record knew of, or the run ended before the kill.
            return;
        }
        self.run("report out --out out");
    }

    fn run(&mut self, line: &str) {
        self.log.push(line.into());
        let said = self
            .room
            .attempt(&line.split_whitespace().collect::<Vec<_>>());
        let log = self.log.join("\n");
        assert!(!said.has_failed, "{log}\n{}", said.text);
        self.has_unread_download &= !line.starts_with("grade class");
        self.check_nothing_is_lost(&log);
        let marks = self.final_marks("out");
        self.check_exports(&marks, &log);
        if !self.has_unread_download {
            let expected = self.one_run();
            for (id, total) in &marks {
                assert_eq!(expected.get(id), Some(total), "{id}\n{log}\n{}", said.text);
                self.compared += 1;
            }
        }
    }

    fn totals(&self, out: &str, only_final: bool) -> BTreeMap<String, String> {
        let rows = self.room.table(&format!("{out}/grades.csv"), &[0, 2, 4]);
        let rows = rows.iter().map(|row| row.split(' ').collect::<Vec<_>>());
        let rows = rows.filter(|row| !only_final || row[2] == "graded");
        rows.map(|row| (row[0].into(), row[1].into())).collect()
    }

    fn final_marks(&self, out: &str) -> BTreeMap<String, String> {
        self.totals(out, true)
    }

    /// The totals in a new folder that is given everything at once.
    fn one_run(&self) -> BTreeMap<String, String> {
        for (name, content) in self.room.contents("out/marking") {
            self.room
                .write(&format!("fresh/marking/{}", name.display()), content);
        }
        let flags = format!("--out fresh {}", self.flags().join(" "));
        self.room.run(&format!("grade class {flags}"));
        for (folder, student) in &self.additions {
            self.room
                .run(&format!("grade {folder} --one --student {student} {flags}"));
        }
        let totals = self.totals("fresh", false);
        self.room.remove("fresh");
        totals
    }

    fn check_exports(&self, marks: &BTreeMap<String, String>, log: &str) {
        let max = if self.room.read(MANIFEST).contains("criterion") {
            50.0
        } else {
            40.0
        };
        let scaled = |(id, total): (&String, &String)| {
            format!("{id} {:.2}", total.parse::<f64>().unwrap() * 100.0 / max)
        };
        let booked = match self.system {
            System::Canvas => self.room.booked(),
            System::Moodle => self
                .room
                .table("out/gradebook.csv", &[0, 3])
                .join("|")
                .replace("Participant ", ""),
        };
        assert_eq!(
            booked,
            marks.iter().map(scaled).collect::<Vec<_>>().join("|"),
            "{log}"
        );
        for name in self.room.sent_names() {
            let is_for = |id: &&str| name.contains(&format!("_{id}_")) || name.starts_with(*id);
            assert!(
                STUDENTS
                    .into_iter()
                    .filter(is_for)
                    .all(|id| marks.contains_key(id)),
                "{name}\n{log}"
            );
        }
    }

    /// Each typed text is still in its file, and every change of points reaches its student.
    fn check_nothing_is_lost(&self, log: &str) {
        for (file, typed) in &self.typed {
            assert!(self.room.read(file).contains(typed), "{typed}\n{log}");
            let cells: Vec<&str> = typed.trim().split(',').collect();
            if self.final_marks("out").contains_key(cells[0])
                && !cells[1].starts_with("late")
                && cells[1] != "0"
            {
                let letter = self.room.read(&format!("out/feedback/{}.txt", cells[0]));
                assert!(letter.contains(cells[2]), "{typed}\n{log}");
            }
        }
    }
}

#[test]
fn any_series_of_steps_gives_the_final_marks_of_one_run_and_loses_nothing() {
    let seeds = std::env::var("INSTRUCTOR_SEEDS").map_or(4, |it| it.parse().unwrap());
    let mut compared = 0;
    for seed in 0..seeds {
        let mut instructor = Instructor::new(seed);
        (0..STEPS).for_each(|_| instructor.step());
        instructor.grade();
        compared += instructor.compared;
    }
    assert!(
        compared as u64 > 10 * seeds,
        "only {compared} marks were final"
    );
}
