//! Whom each of the instructor's adjustments is for.

use std::collections::BTreeMap;

use itertools::Itertools;

use crate::grading::model::names::first_line;
use crate::grading::model::{Adjustment, Concern, Decisions, EVERYONE, Named, Roster, Student};

/// The most rows naming nobody that are reported. Each of them holds every mark, so more would add nothing.
const MAX_STRAY_ROWS: usize = 5;

/// The rows of all the adjustment files, sorted by whom they are for.
pub struct Rows<'a> {
    /// By the student's index in the roster.
    by_student: BTreeMap<usize, Vec<Row<'a>>>,
    for_everyone: Vec<Row<'a>>,
    /// A concern for each row that names nobody.
    stray: Vec<Concern>,
}

#[derive(Clone)]
pub struct Row<'a> {
    pub adjustment: &'a Adjustment,
    /// The row's index among the rows of all the files.
    position: usize,
    /// Whether the row names a single student, and not a team or everyone.
    pub names_one_student: bool,
    /// For a row that names everyone: the key under which it is noted as read.
    pub class_key: Option<String>,
}

impl<'a> Rows<'a> {
    pub fn new(all: &'a [Adjustment], roster: &Roster) -> Rows<'a> {
        let mut by_student = BTreeMap::<_, Vec<_>>::new();
        let (mut for_everyone, mut stray) = (Vec::<Row>::new(), Vec::new());
        for (position, adjustment) in all.iter().enumerate() {
            let named = roster.find(&adjustment.student);
            let mut row = Row {
                adjustment,
                position,
                names_one_student: matches!(named, Some(Named::Student(_))),
                class_key: None,
            };
            if adjustment.student == EVERYONE {
                let is_same = |other: &&Row| other.says_the_same(&row) && other.is_in_file_of(&row);
                let repeats = for_everyone.iter().filter(is_same).count();
                let (change, reason) = (adjustment.change, &adjustment.reason);
                row.class_key = Some(Decisions::key_of_row(EVERYONE, change, reason, repeats));
                for_everyone.push(row);
            } else if let Some(named) = named {
                for student in roster.members(named) {
                    by_student.entry(student).or_default().push(row.clone());
                }
            } else if stray.len() < MAX_STRAY_ROWS {
                stray.push(Concern::NamesNobody {
                    place: adjustment.place(),
                    typed: first_line(&adjustment.student),
                    nearest: roster.nearest(&adjustment.student),
                });
            }
        }
        Rows {
            by_student,
            for_everyone,
            stray,
        }
    }

    /// The indices of the students whom a row names, alone or in their team.
    pub fn students(&self) -> impl Iterator<Item = usize> {
        self.by_student.keys().copied()
    }

    /// The [`Row::class_key`] of each row for everyone.
    pub fn class_keys(&self) -> impl Iterator<Item = &String> {
        self.for_everyone.iter().flat_map(|row| &row.class_key)
    }

    /// The rows that apply to the student with this index in the roster, in order. Any doubt about which rows those
    /// are goes into `concerns`.
    pub fn of(&self, student: Option<usize>, concerns: &mut Vec<Concern>) -> Vec<Row<'a>> {
        let own = student.and_then(|at| self.by_student.get(&at));
        let rows = own.into_iter().flatten().chain(&self.for_everyone);
        let rows = Vec::from_iter(rows.cloned().sorted_by_key(|row| row.position));
        // Each part of a class may hold a copy of the file, which must not count again.
        let mut files = rows.chunk_by(|one, other| one.is_in_file_of(other));
        let first = files.next().unwrap_or_default();
        let is_copy = |file: &[Row]| {
            file.len() == first.len() && file.iter().zip(first).all(|(a, b)| a.says_the_same(b))
        };
        if let Some(other) = files.find(|file| !is_copy(file)) {
            let places = [first, other].map(|file| file[0].adjustment.place());
            let places = places.join(" and ");
            concerns.push(Concern::AdjustedTwice { places });
        }
        concerns.extend_from_slice(&self.stray);
        first.to_vec()
    }
}

impl<'a> Row<'a> {
    pub fn from_the_page(adjustment: &'a Adjustment, student: &Student) -> Row<'a> {
        Row {
            adjustment,
            position: 0,
            names_one_student: adjustment.student == student.id,
            class_key: None,
        }
    }

    fn says_the_same(&self, other: &Row) -> bool {
        let (one, other) = (self.adjustment, other.adjustment);
        one.change == other.change && one.reason == other.reason
    }

    fn is_in_file_of(&self, other: &Row) -> bool {
        self.adjustment.file() == other.adjustment.file()
    }
}
