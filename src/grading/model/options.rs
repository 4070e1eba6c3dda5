//! The options that an output folder remembers. Each is stored under the name of its flag.

use std::path::PathBuf;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::hand_in::CourseSystem;
use super::shard::Shard;

const MAX_MARKER_CHARACTERS: usize = 50;

// The next three structs have no doc comments, as clap would show one in place of a command's description.
#[derive(Clone, Debug, Default, Serialize, Deserialize, clap::Args)]
#[serde(default, rename_all = "kebab-case")]
pub struct Options {
    #[arg(skip)]
    pub course: Option<PathBuf>,
    /// Grade only this assignment's exercises
    #[arg(long, value_name = "NAME")]
    pub assignment: Option<String>,
    /// The course system that PATH is from [default: told from the entries' names]
    #[arg(long, value_name = "NAME", ignore_case = true)]
    pub system: Option<CourseSystem>,
    /// Grade only part K of a class that is split in N
    #[arg(long, value_name = "K/N", conflicts_with = "one")]
    pub shard: Option<Shard>,
    /// Show clippy's findings in the code view, even if the course has no criteria
    #[arg(long)]
    pub clippy: bool,
    /// Also write the cleaned sources here, for Dolos and JPlag
    #[arg(long, value_name = "DIR")]
    pub sources: Option<PathBuf>,
    #[command(flatten)]
    #[serde(flatten)]
    pub reports: ReportOptions,
}

// The options that both `grade` and `report` take.
#[derive(Clone, Debug, Default, Serialize, Deserialize, clap::Args)]
#[serde(default, rename_all = "kebab-case")]
pub struct ReportOptions {
    /// Who is in which team: a sheet with student,team, or the course system's export of groups
    #[arg(long, value_name = "FILE")]
    pub groups: Option<PathBuf>,
    /// Show students the details of the hidden tests that they failed
    #[arg(long)]
    pub release_hidden: bool,
    /// Start grades.csv with a byte order mark, by which Excel knows UTF-8
    #[arg(long)]
    pub bom: bool,
    /// Your decisions on marks, as student,points,reason [default: adjustments.csv in --out]
    #[arg(long, value_name = "FILE")]
    pub adjustments: Option<PathBuf>,
    /// Share the marking of the criteria among these people, with a sheet for each in marking/
    #[arg(long, value_name = "A,B")]
    pub markers: Option<Markers>,
    /// A Canvas or Blackboard gradebook, or a Moodle grading worksheet, to fill in as gradebook.csv
    #[arg(long, value_name = "FILE")]
    pub gradebook: Option<PathBuf>,
    #[command(flatten)]
    #[serde(flatten)]
    pub columns: GradebookOptions,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, clap::Args)]
#[serde(default, rename_all = "kebab-case")]
pub struct GradebookOptions {
    /// The gradebook's column that takes the marks [default: the only assignment; Moodle's Grade]
    #[arg(long, value_name = "NAME")]
    pub column: Option<String>,
    /// The gradebook's column of student ids [default: the one that fits the class]
    #[arg(long, value_name = "NAME")]
    pub id_column: Option<String>,
    /// Moodle: the column of the maximum grade [default: the one after the marks]
    #[arg(long, value_name = "NAME")]
    pub max_column: Option<String>,
    /// Moodle: the column that says which work was late [default: Status]
    #[arg(long, value_name = "NAME")]
    pub status_column: Option<String>,
    /// Moodle in another language: the word by which that column marks late work
    #[arg(long, value_name = "WORD")]
    #[arg(value_parser = clap::builder::NonEmptyStringValueParser::new())]
    pub late_word: Option<String>,
}

impl Options {
    /// Every option that is set to a path.
    pub fn paths_mut(&mut self) -> impl Iterator<Item = &mut PathBuf> {
        let all = [
            &mut self.course,
            &mut self.sources,
            &mut self.reports.groups,
            &mut self.reports.adjustments,
            &mut self.reports.gradebook,
        ];
        all.into_iter().flatten()
    }
}

/// The names after `--markers`. There is at least one, each can name a file, and no two differ only in letter case.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Markers(pub Vec<String>);

impl FromStr for Markers {
    type Err = String;

    fn from_str(list: &str) -> Result<Markers, String> {
        let mut names: Vec<String> = Vec::new();
        for name in list.split(',').map(str::trim) {
            let is_allowed = |c: char| c.is_alphanumeric() || " -_.'".contains(c);
            if !name.starts_with(char::is_alphanumeric)
                || !name.chars().all(is_allowed)
                || name.chars().count() > MAX_MARKER_CHARACTERS
                || is_device(name)
            {
                return Err(format!(
                    "{name:?} cannot name a marker's file. Start each name with a letter or digit, \
                     use up to {MAX_MARKER_CHARACTERS} of those, spaces and `-_.'`, and put commas \
                     between the names"
                ));
            }
            let lower = name.to_lowercase();
            if names.iter().any(|it| it.to_lowercase() == lower) {
                return Err(format!("`{name}` is named twice"));
            }
            names.push(name.into());
        }
        Ok(Markers(names))
    }
}

impl TryFrom<String> for Markers {
    type Error = String;

    fn try_from(list: String) -> Result<Markers, String> {
        list.parse()
    }
}

impl From<Markers> for String {
    fn from(Markers(names): Markers) -> String {
        names.join(",")
    }
}

/// Whether Windows reserves this name for a device. No file can have such a name, whatever its ending.
fn is_device(name: &str) -> bool {
    let stem = name.split('.').next().unwrap_or(name).trim().to_lowercase();
    match stem.strip_suffix(|last: char| last.is_ascii_digit()) {
        Some(port) => ["com", "lpt"].contains(&port),
        None => ["con", "prn", "aux", "nul"].contains(&stem.as_str()),
    }
}
