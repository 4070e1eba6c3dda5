//! Every reason for which a mark is held, and how each is settled.

use std::fmt;
use std::mem::discriminant;

use serde::{Deserialize, Serialize};

use super::doubt::Doubt;
use crate::course::Points;

/// A `path` is one inside a hand-in, and a `place` is a row of a sheet.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Concern {
    // Which files to grade.
    FileNotGraded {
        path: String,
        cause: String,
    },
    StrayWork {
        path: String,
        item: String,
        file: String,
    },
    Unopened {
        what: String,
    },
    DifferentCopies {
        file: String,
        graded: String,
        others: String,
    },
    OtherName {
        file: String,
        path: String,
    },
    AmongCourseFiles {
        path: String,
    },
    CrateNotGraded {
        file: String,
        path: String,
    },
    ModuleMissing {
        path: String,
        module: String,
    },
    GivenFileChanged {
        path: String,
    },
    LibraryNotGraded {
        path: String,
    },
    EarlierAttempt {
        files: String,
    },
    /// An earlier download had a later upload, or had work where there is now none.
    WentBack,
    OtherWork {
        exercises: Vec<String>,
    },
    /// `version` is a hash of the download's work.
    Rival {
        added_file: String,
        version: String,
    },
    /// The exercises have changed since the work was added with `--one`.
    NotKept {
        exercise: String,
    },

    // Whose work it is.
    Namesakes {
        ids: String,
    },
    SharedId {
        entry: String,
        other: String,
    },
    MayBeABackup {
        entry: String,
    },
    MayBeAClass {
        entry: String,
    },
    UnknownOwner {
        entries: String,
    },
    NotOnGradebook,
    /// `version` is a hash of all the competing work.
    DifferentWork {
        entries: String,
        version: String,
    },

    // Verdicts that may be unfair, and code that could fool the tests.
    CompilerGaveUp {
        exercise: String,
    },
    NeedsOwnFiles {
        exercise: String,
        helper: Option<String>,
    },
    InterfaceChanged {
        exercise: String,
        item: Option<String>,
    },
    HiddenLimit {
        exercise: String,
        limit: Limit,
    },
    Shebang {
        file: String,
    },
    RiskyCode {
        file: String,
        line: usize,
        what: String,
    },
    Copied {
        percent: usize,
        file: String,
        line: usize,
    },
    /// A doubt about the work of which the record has only the words.
    Recorded {
        words: String,
    },

    // Marks that are missing.
    Unreadable {
        cause: String,
    },
    NotGraded {
        cause: Option<String>,
    },
    TestsChanged,
    Late {
        doubt: Doubt,
    },

    // What people typed.
    Unmarked {
        place: Option<String>,
        earlier: Option<String>,
    },
    BadMarks {
        place: String,
        fault: String,
    },
    MarksDiffer {
        places: String,
    },
    MarksOutdated {
        place: String,
    },
    CriterionChanged {
        name: String,
        from: Points,
        to: Points,
    },
    AdjustmentOutdated {
        place: String,
    },
    Repeated {
        place: String,
    },
    NoSign {
        place: String,
        points: Points,
    },
    AboveMaximum {
        place: String,
        max: Points,
    },
    AdjustedTwice {
        places: String,
    },
    NamesNobody {
        place: String,
        typed: String,
        nearest: Option<String>,
    },
    OneMarkForGroup,
    TeammateWaits,
}

/// What a test can use too much of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Limit {
    Time,
    Memory,
    Stack,
    Output,
}

/// What a person can do about a concern in `adjustments.csv`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Remedy {
    /// Look at it, and accept or change the mark.
    Judge,
    /// Say how many days late the work was, or set the mark.
    GiveDays,
    /// Set the mark, if its cause cannot be mended.
    SetMark,
    /// Nothing: the concern's words say what has to be mended.
    Mend,
}

impl Concern {
    pub fn remedy(&self) -> Remedy {
        use Concern::*;
        match self {
            Late { .. } => Remedy::GiveDays,
            Unreadable { .. }
            | NotGraded { .. }
            | TestsChanged
            | Unmarked { .. }
            | BadMarks { .. }
            | MarksDiffer { .. } => Remedy::SetMark,
            UnknownOwner { .. }
            | NoSign { .. }
            | AboveMaximum { .. }
            | AdjustedTwice { .. }
            | NamesNobody { .. }
            | OneMarkForGroup
            | TeammateWaits => Remedy::Mend,
            _ => Remedy::Judge,
        }
    }

    /// Whether the work only waits for its marker to come to it.
    pub fn is_routine(&self) -> bool {
        matches!(self, Concern::Unmarked { earlier: None, .. })
    }

    /// Whether someone who judged `self` has judged `other` too, given that the work is the same.
    /// Paths, rows and words are left out, as they change with no change in what was judged.
    pub fn covers(&self, other: &Concern) -> bool {
        use Concern::*;
        match (self, other) {
            (Rival { version, .. }, Rival { version: now, .. })
            | (DifferentWork { version, .. }, DifferentWork { version: now, .. }) => version == now,
            (CriterionChanged { .. }, _) => self == other,
            (Recorded { .. }, _) => !matches!(other, CriterionChanged { .. }),
            _ => discriminant(self) == discriminant(other),
        }
    }
}

impl Remedy {
    pub fn in_words(self) -> Option<&'static str> {
        match self {
            Remedy::Judge => Some(
                "`0` accepts a mark as it is. `add 5` or `-2.5` changes it, and `set 90` sets it.",
            ),
            Remedy::GiveDays => Some(
                "`late 2` says how many days late the work was, and `late 0` charges nothing. With \
                 `*` as the student, it goes for all whose lateness is in doubt.",
            ),
            Remedy::SetMark => Some("`set 90` gives a mark where the grader or a marker cannot."),
            Remedy::Mend => None,
        }
    }
}

impl fmt::Display for Limit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Limit::Time => "time",
            Limit::Memory => "memory",
            Limit::Stack => "stack size",
            Limit::Output => "output",
        })
    }
}

impl fmt::Display for Concern {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        use Concern::*;
        let aside = |words: Option<String>| words.map(|it| format!(" ({it})")).unwrap_or_default();
        f.write_str(&match self {
            FileNotGraded { path, cause } => format!("{path} {cause}, so it was not graded."),
            StrayWork { path, item, file } => format!(
                "{path} declares `{item}`, but is not named {file}, so it was not graded."),
            Unopened { what } => format!("Some work may not have been seen: {what}"),
            DifferentCopies { file, graded, others } => format!(
                "There are different copies of {file}: {graded} was graded, and not {others}."),
            OtherName { file, path } => format!(
                "There is no {file}, so {path} was graded in its place."),
            AmongCourseFiles { path } => format!(
                "{path} was graded, although it lies among the course's own files, as there is no \
                 other work."),
            CrateNotGraded { file, path } => format!(
                "There is no work in {file}. {path} was not graded, as its crate has another name."),
            ModuleMissing { path, module } => format!(
                "In {path}, no file was found for `mod {module}`."),
            GivenFileChanged { path } => format!(
                "{path} differs from the course's, which was used in its place."),
            LibraryNotGraded { path } => format!(
                "{path} was not graded, as the exercise is a program with no library."),
            EarlierAttempt { files } => format!(
                "Only the last attempt counts, but an earlier one has what it lacks: {files}."),
            WentBack => "An earlier download had a later upload from this student, or had work where \
                 there is now none. Check that this is the newest download.".into(),
            OtherWork { exercises } => format!(
                "There is no work on what is being graded, but there is on {}. It may be the wrong \
                 archive.", exercises.join(", ")),
            Rival { added_file, .. } => format!(
                "Two submissions: the one that was added with --one is graded, but the download has \
                 another. To grade the download's, delete {added_file} in the output folder."),
            NotKept { exercise } => format!(
                "{exercise}.rs was not kept, as it was no exercise when this was added with --one. \
                 Add the submission again."),

            Namesakes { ids } => format!(
                "Several entries have one name, and each is graded as a student of its own: {ids}. \
                 If they are one student's, remove those that should not count."),
            SharedId { entry, other } => format!(
                "{entry} has the same id as {other}, so it is graded as part of that student's \
                 work. If it is another student's, take it out, and add it with --one."),
            MayBeABackup { entry } => format!(
                "{entry} is named like a backup, a build folder or a hidden file. It holds work, so \
                 it is graded as a student."),
            MayBeAClass { entry } => format!(
                "{entry} is graded as one student. If it holds a class, give that folder instead."),
            UnknownOwner { entries } => format!(
                "It is not known whose work {entries} is, so no student has its mark. Grade the \
                 download with the course system's sheet as --gradebook, or list the team or the \
                 student in a sheet with `student,team,name` for --groups."),
            NotOnGradebook => "The gradebook has no row for this id. If it is another assignment's \
                 sheet or an old one, give --gradebook a new export. If the id is wrong, correct \
                 the entry's name, or the list of teams.".into(),
            DifferentWork { entries, .. } => format!(
                "Different work was handed in: {entries}. A member of a team who handed in their \
                 own has its mark, and all others have that of the first. For one mark, remove the \
                 rest from the download."),

            CompilerGaveUp { exercise } => format!(
                "The compiler could not finish with {exercise}.rs, and named no line."),
            NeedsOwnFiles { exercise, helper } => format!(
                "{exercise}.rs does not compile with the reference standing in{}, so a mistake in \
                 another file may have cost points in it.", aside(helper.clone())),
            InterfaceChanged { exercise, item } => format!(
                "The tests or the given code do not compile against {exercise}.rs{}. A public name \
                 or signature was changed, so code that works may have earned nothing.",
                aside(item.as_ref().map(|item| format!("the first error is about `{item}`")))),
            HiddenLimit { exercise, limit } => format!(
                "{exercise}.rs goes past the limit on {limit} only in hidden tests, which the \
                 student could not run."),
            Shebang { file } => format!(
                "{file}:1 starts with `#!`, which the compiler may skip, and which can hide code \
                 from this check."),
            RiskyCode { file, line, what } => format!("{file}:{line} uses {what}."),
            Copied { percent, file, line } => format!(
                "Apart from names, comments and layout, {percent}% of the code in the longer \
                 functions is the reference's, as at {file}:{line}."),
            Recorded { words } | Unreadable { cause: words } => words.clone(),

            NotGraded { cause: Some(cause) } => format!("The grader failed: {cause}"),
            NotGraded { cause: None } => "Handed in, but not graded yet. Run `patience grade` on \
                 the download again.".into(),
            TestsChanged => "This mark is from earlier tests, or an earlier version of Patience. Run \
                 `patience grade` on the download again.".into(),
            Late { doubt } => doubt.in_words().into(),

            Unmarked { place, earlier } => format!(
                "Not marked yet{}.{}", aside(place.clone()),
                earlier.as_ref().map_or(String::new(), |marks| format!(
                    " An earlier run read {marks}: put the newer sheet back, or type them again."))),
            BadMarks { place, fault } => format!("{place}: {fault}"),
            MarksDiffer { places } => format!("These rows differ: {places}. Keep only one."),
            MarksOutdated { place } => format!(
                "{place}: the work changed after it was marked. The marker confirms the marks by \
                 changing one, or by adding to the comment."),
            CriterionChanged { name, from, to } => format!(
                "`{name}` was marked out of {from}, and is now out of {to}. Marks are not scaled: \
                 type them again, or accept them."),
            AdjustmentOutdated { place } => format!(
                "{place} was written for other work, other tested marks or another late penalty. It \
                 still counts: remove it, or confirm it with a new row."),
            Repeated { place } => format!(
                "{place} repeats an earlier row, and both count. Remove it, or confirm it with a \
                 new row."),
            NoSign { place, points } => format!(
                "{place}: a spreadsheet saves both +{points} and ={points} as {points}. Write \
                 `add {points}` to add that much, or `set {points}` to set the mark."),
            AboveMaximum { place, max } => format!(
                "{place} sets a mark above the maximum. Give it out of {max}."),
            AdjustedTwice { places } => format!(
                "{places} adjust this student differently. Keep a student's rows in one file."),
            NamesNobody { place, typed, nearest } => format!(
                "{place}: `{typed}` is not the id of exactly one student or team, so the row may be \
                 meant for anyone. {}", nearest.as_ref().map_or(
                    "Give the id from the first column of grades.csv, or remove the row.".into(),
                    |student| format!("Did you mean {student}?"))),
            OneMarkForGroup => "Canvas gives any member's mark to the whole group, and these members' \
                 marks differ. Give them one mark, or turn on \"Assign grades to each student \
                 individually\" in Canvas, and download the submissions again.".into(),
            TeammateWaits => "Canvas gives any member's mark to the whole group, and another \
                 member's mark is held. Settle that one.".into(),
        })
    }
}
