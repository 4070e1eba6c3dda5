//! A small class that has been graded once, and what grading it again does after some damage.

use std::collections::BTreeMap;
use std::fs;
use std::io::{Cursor, Write};

use jiff::civil::{DateTime, datetime};
use pretty_assertions::assert_eq;

use super::text;
use crate::class::Submission;
use crate::fixture::{Run, TempCourse, copy, second_solution};

pub const SHEET: &str = "sheet.csv";
pub const DEADLINE: &str = r#"[assignment.deadline]
due = "2027-03-01 23:59"
zone = "America/New_York"
penalty_percent = 10
per_day = true
"#;

struct Student {
    id: &'static str,
    name: &'static str,
    handed_in: DateTime,
    /// How late the work is, in Moodle's words.
    late_by: Option<&'static str>,
}

const PARTLY_RIGHT: &str = "70303";

/// If day and month are swapped, the first student becomes late and the second on time.
const STUDENTS: [Student; 4] = [
    Student {
        id: "70101",
        name: "Zoë Sample",
        handed_in: datetime(2027, 2, 11, 21, 5, 0, 0),
        late_by: None,
    },
    Student {
        id: "70202",
        name: "Late Sample",
        handed_in: datetime(2027, 3, 2, 13, 59, 0, 0),
        late_by: Some("14 hours"),
    },
    Student {
        id: PARTLY_RIGHT,
        name: "Partly Sample",
        handed_in: datetime(2027, 3, 1, 23, 59, 0, 0),
        late_by: None,
    },
    Student {
        id: "70404",
        name: "Later Sample",
        handed_in: datetime(2027, 3, 4, 0, 59, 0, 0),
        late_by: Some("2 days 1 hour"),
    },
];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum System {
    Canvas,
    Moodle,
}

impl System {
    /// The rows of the sheet as the system exports it.
    pub fn sheet(self) -> Vec<Vec<String>> {
        if self == System::Moodle {
            return worksheet("%A, %-d %B %Y, %-I:%M %p");
        }
        let mut rows = vec![
            cells("Student|ID|Section|Lab 1 (4411)"),
            cells("    Points Possible|||100.00"),
        ];
        for Student { id, name, .. } in STUDENTS {
            rows.push(cells(&format!("{}|{id}|A|", name.replace(' ', ", "))));
        }
        rows
    }

    /// Where the download has a student's file. `number` counts the uploads of the class.
    fn path(self, student: &Student, number: usize, file: &str) -> String {
        let Student { id, name, .. } = student;
        match self {
            System::Canvas => {
                let name = name.to_lowercase().replace(' ', "");
                let late = student.late_by.map_or("", |_| "_LATE");
                format!("download/{name}{late}_{id}_900{number}_{file}")
            }
            System::Moodle => format!("download/{name}_{id}_assignsubmission_file/{file}"),
        }
    }
}

/// Moodle's sheet, with its times in this `strftime` format.
pub fn worksheet(time_format: &str) -> Vec<Vec<String>> {
    let mut rows = vec![cells(
        "Identifier|Full name|Status|Grade|Maximum Grade|Last modified (submission)",
    )];
    for Student {
        id,
        name,
        handed_in,
        late_by,
    } in STUDENTS
    {
        let late = late_by.map_or(String::new(), |time| format!(" - {time} late"));
        let time = handed_in.strftime(time_format);
        rows.push(cells(&format!(
            "Participant {id}|{name}|Submitted for grading{late}||100.00|{time}"
        )));
    }
    rows
}

fn cells(row: &str) -> Vec<String> {
    row.split('|').map(String::from).collect()
}

/// Paths are relative to the course.
pub enum Damage {
    Rewrite(String, Vec<u8>),
    Rename(String, String),
}

impl Damage {
    fn path(&self) -> &str {
        let (Damage::Rewrite(path, _) | Damage::Rename(path, _)) = self;
        path
    }
}

pub enum Outcome {
    Unchanged,
    /// The run has stopped, or the marks that it concerns are held.
    Noticed,
    Wrong(String),
}

/// A student's total in `grades.csv` if it is final, and their cell in `gradebook.csv`.
type Mark = [Option<String>; 2];

pub struct GradedClass {
    pub course: TempCourse,
    /// The content of each file, by its path in the course.
    pub download: BTreeMap<String, Vec<u8>>,
    system: System,
    marks: [Mark; 4],
}

impl GradedClass {
    pub fn new(system: System) -> GradedClass {
        let course = TempCourse::new();
        let exercises = "exercises = [\"coin\", \"purse\"]\n";
        // Canvas does not say how late work is, so a penalty for each day would hold its marks.
        let deadline = match system {
            System::Canvas => DEADLINE.replace("per_day = true\n", ""),
            System::Moodle => DEADLINE.into(),
        };
        course.edit("course.toml", exercises, &format!("{exercises}{deadline}"));
        course.write(SHEET, text::csv(&system.sheet(), b','));

        let right = Submission::second(&["coin", "purse"]);
        let wrong_coin = second_solution("money/coin.rs").replace("0 > self", "0 >= self");
        let purse = second_solution("money/purse.rs");
        let uploads = [
            (0, "work.tar.gz", right.tar_gz()),
            (1, "work.zip", zip(&right)),
            (2, "coin.rs", wrong_coin.into()),
            (2, "purse.rs", purse.clone().into()),
            // With no coin, this earns its points only by the reference standing in.
            (3, "purse.rs", purse.into()),
        ];
        let mut download = BTreeMap::new();
        for (number, (student, file, content)) in uploads.into_iter().enumerate() {
            let path = system.path(&STUDENTS[student], number, file);
            course.write(&path, &content);
            download.insert(path, content);
        }

        let mut class = GradedClass {
            course,
            download,
            system,
            marks: Default::default(),
        };
        let run = class.grade();
        for student in STUDENTS {
            run.expect_status(0).expect_no_text(student.id);
        }
        let last = if system == System::Canvas {
            ["27", "38.57"]
        } else {
            ["21", "30.00"]
        };
        let expected = [["70", "100.00"], ["63", "90.00"], ["54", "77.14"], last];
        class.marks = expected.map(|mark| mark.map(|it| Some(it.into())));
        assert_eq!(class.read_marks(), class.marks);
        copy(
            &class.course.root.join("out"),
            &class.course.root.join("first-out"),
        );
        class
    }

    /// Grades the class with `damage` done, and then undoes it.
    pub fn grade_after(&self, damage: &Damage) -> Outcome {
        let root = &self.course.root;
        let path = damage.path();
        let original = fs::read(root.join(path)).unwrap();
        match damage {
            Damage::Rewrite(_, content) => self.course.write(path, content),
            Damage::Rename(_, new) => {
                fs::remove_file(root.join(path)).unwrap();
                // A folder that is left empty goes too.
                let _ = fs::remove_dir(root.join(path).parent().unwrap());
                self.course.write(new, &original);
            }
        }

        let outcome = self.judge(damage);

        for folder in ["download", "out"] {
            fs::remove_dir_all(root.join(folder)).unwrap();
        }
        self.download
            .iter()
            .for_each(|(path, content)| self.course.write(path, content));
        self.course.write(path, original);
        copy(&root.join("first-out"), &root.join("out"));
        outcome
    }

    fn judge(&self, damage: &Damage) -> Outcome {
        // See `a_slip_in_the_course`.
        let may_change = damage.path().starts_with("tests/").then_some(PARTLY_RIGHT);
        let run = self.grade();
        let marks = self.read_marks();
        let is_wrong = |&index: &usize| {
            let mut pairs = marks[index].iter().zip(&self.marks[index]);
            pairs.any(|(now, before)| now.is_some() && now != before)
                && Some(STUDENTS[index].id) != may_change
        };
        match run.status {
            0 if marks == self.marks => Outcome::Unchanged,
            0 | 2 if !(0..STUDENTS.len()).any(|index| is_wrong(&index)) => Outcome::Noticed,
            status => Outcome::Wrong(format!(
                "before: {:?}\nafter:  {marks:?}\nstatus {status}\n{}{}",
                self.marks, run.stdout, run.stderr
            )),
        }
    }

    pub fn describe(&self, damage: &Damage) -> String {
        match damage {
            Damage::Rename(old, new) => format!("`{old}` is renamed to `{new}`"),
            Damage::Rewrite(path, new) => {
                let old = fs::read(self.course.root.join(path)).unwrap();
                if let (Ok(old), Ok(new)) = (str::from_utf8(&old), str::from_utf8(new)) {
                    let diff = similar::TextDiff::from_lines(old, new);
                    return format!("{path}\n{}", diff.unified_diff().context_radius(0));
                }
                let same = old.iter().zip(new).take_while(|(old, new)| old == new);
                format!("{path} differs from byte {} of {}", same.count(), old.len())
            }
        }
    }

    fn grade(&self) -> Run {
        let mut command = self
            .course
            .command(&["grade", "download", "--assignment", "money"]);
        command.args(["--out", "out", "--gradebook", SHEET]);
        command.args((!cfg!(target_os = "linux")).then_some("--no-sandbox"));
        Run::of(&mut command)
    }

    fn read_marks(&self) -> [Mark; 4] {
        let sheets = ["out/grades.csv", "out/gradebook.csv"].map(|path| self.read_sheet(path));
        let gradebook_column = if self.system == System::Canvas {
            "Lab"
        } else {
            "Grade"
        };
        STUDENTS.map(|student| {
            let is_final = cell(&sheets[0], student.id, "status").as_deref() == Some("graded");
            [
                cell(&sheets[0], student.id, "total").filter(|_| is_final),
                cell(&sheets[1], student.id, gradebook_column),
            ]
        })
    }

    /// Reads a sheet in whichever way it was saved. One that is missing has no rows.
    fn read_sheet(&self, path: &str) -> Vec<csv::StringRecord> {
        let bytes = fs::read(self.course.root.join(path)).unwrap_or_default();
        // A byte order mark overrides the encoding that is named.
        let (text, ..) = encoding_rs::WINDOWS_1252.decode(&bytes);
        let header = text.lines().next().unwrap_or_default();
        let separator = b",;\t"
            .iter()
            .max_by_key(|&&it| header.matches(char::from(it)).count());
        let mut reader = csv::ReaderBuilder::new();
        reader
            .has_headers(false)
            .flexible(true)
            .delimiter(*separator.unwrap());
        reader
            .from_reader(text.as_bytes())
            .records()
            .map(Result::unwrap)
            .collect()
    }
}

/// The student's cell, with a decimal point, under the heading that is most like `column`.
fn cell(sheet: &[csv::StringRecord], id: &str, column: &str) -> Option<String> {
    let headings = sheet.first()?.iter().enumerate();
    let likeness = |heading| (strsim::jaro_winkler(heading, column) * 1000.0) as u32;
    let (index, _) = headings.max_by_key(|&(_, heading)| likeness(heading))?;
    let row = sheet
        .iter()
        .find(|row| row.iter().any(|cell| cell.rsplit(' ').next() == Some(id)))?;
    Some(row.get(index)?.replace(',', "."))
}

fn zip(submission: &Submission) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (file, source) in &submission.0 {
        archive
            .start_file(*file, zip::write::SimpleFileOptions::DEFAULT)
            .unwrap();
        archive.write_all(source.as_bytes()).unwrap();
    }
    archive.finish().unwrap().into_inner()
}
