//! Who is in the class, and in which team. Every id that a person types is matched here.

use std::collections::{HashMap, HashSet};

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::hand_in::{CourseSystem, Uploader};
use super::names::{self, is_number, is_same_person, letters_of, loose_id, same_name, team_id};
use super::timing::ReportedTiming;

/// Every student's name under Moodle's blind marking.
const ANONYMOUS: &str = "Participant";

#[derive(Clone, Default)]
pub struct Roster {
    pub students: Vec<Student>,
    /// The teams' names.
    pub teams: Vec<String>,
    /// A hash of the gradebook, if there is one.
    pub gradebook: Option<String>,
    /// Whose work each upload is, by the uploader's id.
    owners: HashMap<String, Named>,
    /// The students, by their ids exactly as they are spelt.
    exact: HashMap<String, Named>,
    /// One map for each [`IdKind`], keyed by [`loose_id`]. A value is `None` if two students or teams share the key.
    loose: [HashMap<String, Option<Named>>; 3],
    /// The teams' indices, by the letters and digits of their names.
    teams_by_letters: HashMap<String, Vec<usize>>,
}

#[derive(Clone, Debug, Default)]
pub struct Student {
    pub id: String,
    /// The name, which is empty if it is not known.
    pub name: String,
    /// An index into [`Roster::teams`].
    pub team: Option<usize>,
    pub listed: Option<Listed>,
    /// Whether this is no real student, but a placeholder for work whose owner is not known.
    pub is_unknown: bool,
}

/// What the gradebook says of a student.
#[derive(Clone, Debug, Default)]
pub struct Listed {
    /// The index of the sheet's row.
    pub row: usize,
    pub id: String,
    pub name: String,
    /// Other ids by which people may name the student, such as a login or an email address.
    pub other_ids: Vec<String>,
    /// When the work came, if this system's gradebook says so.
    pub timing: Option<ReportedTiming>,
    /// The text of the cell with that time, if the worksheet is not in English. Such a time cannot be read, but it can
    /// be compared with an earlier one.
    pub time_in_words: Option<String>,
}

/// A student in a list of teams.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Member {
    pub id: String,
    pub name: String,
    pub team: String,
}

/// An index into the roster's students or teams.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Named {
    Student(usize),
    Team(usize),
}

/// The index of the column that has the most of the class's `ids`. In a tie, the first wins.
pub fn fitting_column(columns: &[Vec<&str>], ids: &[&str]) -> usize {
    let ids: HashSet<String> = ids.iter().map(|id| loose_id(id)).collect();
    let fit = |&at: &usize| {
        let cells: HashSet<String> = columns[at].iter().map(|cell| loose_id(cell)).collect();
        cells.intersection(&ids).count()
    };
    (0..columns.len()).rev().max_by_key(fit).unwrap_or(0)
}

impl Roster {
    /// Joins the gradebook's students, the lists of teams and the uploaders, and decides whose each upload is.
    pub fn new(listed: &[Listed], members: &[Member], uploaders: &[&Uploader]) -> Roster {
        let mut roster = Roster::default();
        for listed in listed {
            let at = roster.add(&listed.id, &listed.name);
            for id in &listed.other_ids {
                roster.learn(IdKind::Other, id, Named::Student(at));
            }
            roster.students[at].listed = Some(listed.clone());
        }
        for Member { id, name, team } in members {
            let at = roster.student(id).unwrap_or_else(|| roster.add(id, ""));
            roster.students[at].team = Some(roster.add_team(team));
            if !name.is_empty() {
                roster.students[at].name.clone_from(name);
            }
        }
        // All are matched before any is added, so that `Sam` and `sam` stay two students.
        let owners: Vec<_> = uploaders.iter().map(|it| roster.match_owner(it)).collect();
        for (uploader, owner) in uploaders.iter().zip(owners) {
            if !roster.owners.contains_key(&uploader.id) {
                let owner = roster.enrol(uploader, owner);
                roster.owners.insert(uploader.id.clone(), owner);
            }
        }
        roster
    }

    /// Adds a student, unless there is one with exactly this id, and returns their index.
    pub fn add(&mut self, id: &str, name: &str) -> usize {
        if let Some(&Named::Student(at)) = self.exact.get(id) {
            return at;
        }
        let at = self.students.len();
        self.students.push(Student {
            id: id.into(),
            name: name.into(),
            ..Student::default()
        });
        self.exact.insert(id.into(), Named::Student(at));
        self.learn(IdKind::Student, id, Named::Student(at));
        at
    }

    /// The student or the team that a person means by `typed`. A bare number is never a team.
    pub fn find(&self, typed: &str) -> Option<Named> {
        let (typed, loose) = (typed.trim(), loose_id(typed));
        let loosely = || *self.loose.iter().find_map(|known| known.get(&loose))?;
        self.exact.get(typed).copied().or_else(loosely)
    }

    /// The index of the student that a person means by `typed`.
    pub fn student(&self, typed: &str) -> Option<usize> {
        match self.find(typed)? {
            Named::Student(at) => Some(at),
            Named::Team(_) => None,
        }
    }

    /// The student or the team whose work was handed in under this uploader's id.
    pub fn owner(&self, uploader: &str) -> Option<Named> {
        self.owners.get(uploader).copied()
    }

    /// The team of `named`, if that is a student in a team. Otherwise `named` itself.
    pub fn team_or_self(&self, named: Named) -> Named {
        match named {
            Named::Student(at) => self.students[at].team.map_or(named, Named::Team),
            Named::Team(_) => named,
        }
    }

    /// The indices of the one student, or of the team's members.
    pub fn members(&self, named: Named) -> Vec<usize> {
        let students = self.students.iter();
        match named {
            Named::Student(at) => vec![at],
            Named::Team(team) => students.positions(|it| it.team == Some(team)).collect(),
        }
    }

    pub fn id_of(&self, named: Named) -> String {
        match named {
            Named::Student(at) => self.students[at].id.clone(),
            Named::Team(at) => team_id(&self.teams[at]),
        }
    }

    /// Whether the student `id` is known to have this name.
    pub fn is_named(&self, id: &str, name: &str) -> bool {
        self.student(id).is_some_and(|at| {
            let student = &self.students[at];
            let listed = student.listed.iter().map(|listed| &listed.name);
            let mut known = listed.chain([&student.name]);
            known.any(|known| is_same_person(known, name))
        })
    }

    /// The indices of the teams that a file could be named after.
    pub fn teams_named(&self, name: &str) -> Vec<usize> {
        let alike = self.teams_by_letters.get(&letters_of(name));
        let alike = alike.cloned().unwrap_or_default();
        let exact = alike.iter().find(|&&at| same_name(&self.teams[at], name));
        exact.map(|&at| vec![at]).unwrap_or(alike)
    }

    /// The label of the student whose id or name is most like `typed`, if any is close.
    pub fn nearest(&self, typed: &str) -> Option<String> {
        let plain = |text: &str| text.chars().take(100).collect::<String>().to_lowercase();
        let likeness = |known: &str| strsim::jaro_winkler(&plain(typed), &plain(known));
        let students = self.students.iter();
        let rated =
            students.map(|student| (likeness(&student.id).max(likeness(&student.name)), student));
        let (likeness, student) = rated.max_by(|(one, _), (other, _)| one.total_cmp(other))?;
        (likeness > 0.8).then(|| student.label())
    }

    fn add_team(&mut self, name: &str) -> usize {
        let alike = self.teams_by_letters.entry(letters_of(name)).or_default();
        if let Some(&at) = alike.iter().find(|&&at| same_name(&self.teams[at], name)) {
            return at;
        }
        let at = self.teams.len();
        alike.push(at);
        self.teams.push(name.into());
        self.learn(IdKind::Team, &team_id(name), Named::Team(at));
        if !is_number(name) {
            self.learn(IdKind::Team, name, Named::Team(at));
        }
        at
    }

    /// Lets `id` find `named`. An id that already means someone else is ambiguous, and then finds nobody.
    fn learn(&mut self, kind: IdKind, id: &str, named: Named) {
        let known = self.loose[kind as usize]
            .entry(loose_id(id))
            .or_insert(Some(named));
        *known = known.filter(|&other| other == named);
    }

    fn match_owner(&self, uploader: &Uploader) -> OwnerMatch {
        let Uploader { id, name, .. } = uploader;
        // A number must match the student's main id, as one student's number in one column may be another's in the
        // next.
        let is_sure =
            |&at: &usize| !is_number(id) || loose_id(id) == loose_id(&self.students[at].id);
        let student = self.student(id).filter(is_sure);
        let as_student =
            student.map_or(OwnerMatch::New, |at| OwnerMatch::Known(Named::Student(at)));
        let team_name = id.trim_start_matches(names::TEAM_PREFIX);
        match uploader.system {
            _ if uploader.is_ambiguous => OwnerMatch::Unknown,
            _ if self.teams.is_empty() => as_student,
            // The id is always a student's.
            CourseSystem::Canvas => as_student,
            // The id is a student's or a group's, and only the name tells which.
            CourseSystem::Moodle => match self.teams_named(name)[..] {
                [team] => OwnerMatch::Known(Named::Team(team)),
                [] if self.is_named(id, name) || name == ANONYMOUS => as_student,
                _ => OwnerMatch::Unknown,
            },
            _ => match (&self.teams_named(team_name)[..], student) {
                ([], _) => as_student,
                (&[team], None) => OwnerMatch::Known(Named::Team(team)),
                (&[team], Some(at)) if self.students[at].team == Some(team) => as_student,
                _ => OwnerMatch::Unknown,
            },
        }
    }

    /// Adds a student for the uploader if the sheets have none, and returns the upload's owner.
    fn enrol(&mut self, Uploader { id, name, .. }: &Uploader, owner: OwnerMatch) -> Named {
        match owner {
            // The download's spelling is kept, as a spreadsheet may have changed the sheet's.
            OwnerMatch::Known(named @ Named::Student(at))
                if loose_id(id) == loose_id(&self.students[at].id) =>
            {
                self.students[at].id.clone_from(id);
                self.exact.insert(id.clone(), named);
                named
            }
            OwnerMatch::Known(named) => named,
            OwnerMatch::New => Named::Student(self.add(id, name)),
            OwnerMatch::Unknown => {
                let mut name = name.clone();
                while self.find(&team_id(&name)).is_some() {
                    name += &format!(" ({id})");
                }
                let at = self.add(&team_id(&name), &name);
                self.students[at].is_unknown = true;
                Named::Student(at)
            }
        }
    }
}

/// What a typed id can be, in the order in which [`Roster::find`] tries them.
#[derive(Clone, Copy)]
enum IdKind {
    Student,
    Team,
    /// One of the gradebook's [`Listed::other_ids`].
    Other,
}

/// Whose an upload is, by the sheets.
#[derive(Clone, Copy)]
enum OwnerMatch {
    Known(Named),
    /// A student whom no sheet lists.
    New,
    /// The upload may be a team's, so its id must not be taken for a student's.
    Unknown,
}

impl Listed {
    pub fn label(&self) -> String {
        names::label(&self.name, &self.id)
    }
}

impl Student {
    /// A key for sorting students by id, with numbers first.
    pub fn rank(&self) -> (u64, String) {
        (self.id.parse().unwrap_or(u64::MAX), self.id.clone())
    }

    /// The gradebook's name if it has one, as a download may have only `lovelaceada`.
    pub fn full_name(&self) -> &str {
        let listed = self.listed.as_ref().map(|it| it.name.as_str());
        listed.filter(|it| !it.is_empty()).unwrap_or(&self.name)
    }

    pub fn label(&self) -> String {
        names::label(&self.name, &self.id)
    }
}
