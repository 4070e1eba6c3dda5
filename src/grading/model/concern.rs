//! Every reason for which a mark is held, and how each is settled.

use std::mem::discriminant;

use derive_more::Display;
use serde::{Deserialize, Serialize};

use super::doubt::Doubt;
use crate::course::Points;

/// A reason why a mark is held. Its `Display` gives the words that the instructor reads.
///
/// In the variants, a `path` is a file's path inside a hand-in. A `place` says where a person typed something, such as
/// a sheet's name and row.
#[derive(Clone, Debug, Display, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Concern {
    // Which files to grade.
    #[display("{path} {cause}, so it was not graded.")]
    FileNotGraded { path: String, cause: String },
    #[display("{path} declares `{item}`, but is not named {file}, so it was not graded.")]
    StrayWork {
        path: String,
        item: String,
        file: String,
    },
    #[display("Some work may not have been seen: {what}")]
    Unopened { what: String },
    #[display("There are different copies of {file}: {graded} was graded, and not {others}.")]
    DifferentCopies {
        file: String,
        graded: String,
        others: String,
    },
    #[display("There is no {file}, so {path} was graded in its place.")]
    OtherName { file: String, path: String },
    #[display(
        "{path} was graded, although it lies among the course's own files, as there is no other \
         work."
    )]
    AmongCourseFiles { path: String },
    #[display("There is no work in {file}. {path} was not graded, as its crate has another name.")]
    CrateNotGraded { file: String, path: String },
    #[display("In {path}, no file was found for `mod {module}`.")]
    ModuleMissing { path: String, module: String },
    #[display("{path} differs from the course's, which was used in its place.")]
    GivenFileChanged { path: String },
    #[display("{path} has {changes}. The course's Cargo.toml has not, and was used in its place.")]
    OwnManifest { path: String, changes: String },
    #[display(
        "{path} is work on {old}, which the course no longer has, and there is none on {unstarted}. If \
         that is its new name, rename the work, and add it with --one."
    )]
    ExerciseGone {
        path: String,
        old: String,
        unstarted: String,
    },
    #[display(
        "The work on {old} was graded as {new}. Code that calls it by the old name cannot compile."
    )]
    ModuleRenamed { old: String, new: String },
    #[display(
        "The work was graded as {name}, but in an earlier handout that name meant {other}. The \
         submission does not say which handout it is from."
    )]
    NameReused { name: String, other: String },
    /// This holds the mark only if the exercise has a rule that did not pass.
    #[display(
        "The work on {exercise} is from an earlier handout, whose stub had other code. That may have \
         cost points."
    )]
    StubChanged { exercise: String },
    #[display("Only the last hand-in counts, but an earlier one has work that it lacks: {files}.")]
    EarlierAttempt { files: String },
    #[display(
        "Patience has seen later work from this student. Check that this is the newest download."
    )]
    WentBack,
    #[display(
        "By the worksheet, the student has changed their submission since this work was downloaded. \
         Download the submissions again, and grade them."
    )]
    DownloadOlder { version: String },
    #[display("There is no work on what is being graded, but there is on {}. It may be the wrong archive.", exercises.join(", "))]
    OtherWork { exercises: Vec<String> },
    /// `version` is a hash of the download's work.
    #[display(
        "Two submissions: the one that was added with --one is graded, but the download has \
         another. To grade the download's, delete {added_file} in the output folder."
    )]
    Rival { added_file: String, version: String },
    /// The exercises have changed since the work was added with `--one`.
    #[display(
        "The work on {exercise} was not kept, as it was no exercise when this was added with --one. Add \
         the submission again."
    )]
    NotKept { exercise: String },
    #[display(
        "The whole course was graded, but nobody has work on `{assignment}`. For the marks of \
         `{started}` alone, run this again with --assignment {started}."
    )]
    WholeCourse { assignment: String, started: String },

    // Whose work it is.
    #[display(
        "Several entries have one name, and each is graded as a student of its own: {ids}. If \
         they are one student's, remove those that should not count."
    )]
    Namesakes { ids: String },
    #[display(
        "{entry} has the same id as {other}, so it is graded as part of that student's work. If \
         it is another student's, take it out, and add it with --one."
    )]
    SharedId { entry: String, other: String },
    #[display(
        "{entry} is named like a backup, a build folder or a hidden file. It holds work, so it is \
         graded as a student."
    )]
    MayBeABackup { entry: String },
    #[display("{entry} is graded as one student. If it holds a class, give that folder instead.")]
    MayBeAClass { entry: String },
    #[display(
        "It is not known whose work {entries} is, so no student has its mark. Grade the download \
         with the course system's sheet as --gradebook, or list the team or the student in a \
         sheet with `student,team,name` for --groups."
    )]
    UnknownOwner { entries: String },
    #[display(
        "The gradebook has no row for this id. If it is another assignment's sheet or an old one, \
         give --gradebook a new export. If the id is wrong, correct the entry's name, or the list \
         of teams."
    )]
    NotOnGradebook,
    /// `version` is a hash of all the competing work.
    #[display(
        "Different work was handed in: {entries}. A member of a team who handed in their own has \
         its mark, and all others have that of the first. For one mark, remove the rest from the \
         download."
    )]
    DifferentWork { entries: String, version: String },

    // Verdicts that may be unfair, and code that could fool the tests.
    #[display("The compiler could not finish with {exercise}, and named no line.")]
    CompilerGaveUp { exercise: String },
    #[display(
        "{exercise}.rs does not compile with the reference standing in{}, so a mistake in another \
         file may have cost points in it.",
        around(" (", helper, ")")
    )]
    NeedsOwnFiles {
        exercise: String,
        helper: Option<String>,
    },
    #[display(
        "The tests or the given code do not compile against {exercise}{}. A public name or \
         signature was changed, so code that works may have earned nothing.",
        around(" (the first error is about `", item, "`)")
    )]
    InterfaceChanged {
        exercise: String,
        item: Option<String>,
    },
    #[display(
        "{exercise} goes past the limit on {limit} only in hidden tests, which the student \
         could not run."
    )]
    HiddenLimit { exercise: String, limit: Limit },
    #[display(
        "A test of {exercise} failed after the sandbox had refused {what}. The code may be right, \
         and pass `cargo test`."
    )]
    Refused { exercise: String, what: String },
    #[display(
        "`{rule}` of {exercise} passed on one run and failed on another, so its points are a matter of chance. It counts as failed."
    )]
    Unsteady { exercise: String, rule: String },
    #[display(
        "{file}:{line} has a character that was not saved as UTF-8, so it could not be read. That \
         may have cost points."
    )]
    NotUtf8 { file: String, line: usize },
    #[display(
        "{file}:1 starts with `#!`, which the compiler may skip, and which can hide code from \
         this check."
    )]
    Shebang { file: String },
    #[display("{file}:{line} uses {what}.")]
    RiskyCode {
        file: String,
        line: usize,
        what: String,
    },
    #[display(
        "Apart from names, comments and layout, {percent}% of the code in the longer functions is \
         the reference's, as at {file}:{line}."
    )]
    Copied {
        percent: usize,
        file: String,
        line: usize,
    },
    /// A concern from a migrated folder, which stored only its words and not its kind.
    #[display("{words}")]
    Recorded { words: String },

    // Marks that are missing.
    #[display("{cause}")]
    Unreadable { cause: String },
    #[display("Handed in, but not graded yet. Run `patience grade` on the download again.")]
    NotGraded,
    #[display("The grader failed: {cause}")]
    GraderFailed { cause: String },
    #[display(
        "This mark is from earlier tests, or an earlier version of Patience. Run `patience grade` \
         on the download again."
    )]
    TestsChanged,
    #[display("{doubt}")]
    Late { doubt: Doubt },

    // What people typed.
    #[display(
        "Not marked yet{}.{}",
        around(" (", place, ")"),
        around(
            " An earlier run read ",
            earlier,
            ": put the newer sheet back, or type them again."
        )
    )]
    Unmarked {
        place: Option<String>,
        earlier: Option<String>,
    },
    #[display("{place}: {fault}")]
    BadMarks { place: String, fault: String },
    #[display("These marks differ: {places}. Keep only one.")]
    MarksDiffer { places: String },
    #[display(
        "{markers} have marked this differently on the marking page. Choose one version there."
    )]
    MarkersDisagree { markers: String },
    #[display(
        "{markers} have changed the comment “{comment}” differently. Change it once more on the marking page."
    )]
    CommentDisputed { markers: String, comment: String },
    #[display(
        "The code or the criteria have changed since {marker} marked this. Read it again on the marking page, and press Done."
    )]
    MarkAgain { marker: String },
    #[display(
        "{places} were each decided without the other, and all count. Undo one, or accept the mark."
    )]
    DecidedTwice { places: String },
    #[display(
        "{place}: the work has changed, so the marks may be for earlier code. The marker confirms \
         them by changing one, or by adding to the comment."
    )]
    MarksOutdated { place: String },
    #[display(
        "`{name}` was marked out of {from}, and is now out of {to}. Marks are not scaled: type \
         them again, or accept them."
    )]
    CriterionChanged {
        name: String,
        from: Points,
        to: Points,
    },
    #[display(
        "{place} was written for other work, or before the marks, the maximum or the late penalty \
         changed. It still counts, so a `0` row would confirm it. To mark the work as it is now, \
         remove it. On the marking page, that is Undo."
    )]
    AdjustmentOutdated { place: String },
    #[display(
        "{place} repeats an earlier row, and both count. Remove it, or confirm it with a new row."
    )]
    Repeated { place: String },
    #[display(
        "{place}: a spreadsheet saves both +{points} and ={points} as {points}. Write `add \
         {points}` to add that much, or `set {points}` to set the mark."
    )]
    NoSign { place: String, points: Points },
    #[display("{place} sets a mark above the maximum. Give it out of {max}.")]
    AboveMaximum { place: String, max: Points },
    #[display("{places} adjust this student differently. Keep a student's rows in one file.")]
    AdjustedTwice { places: String },
    #[display(
        "{place}: `{typed}` is not the id of exactly one student or team, so the row may be meant \
         for anyone. Give the id from the first column of grades.csv, or remove the row.{}",
        around(" Did you mean ", nearest, "?")
    )]
    NamesNobody {
        place: String,
        typed: String,
        nearest: Option<String>,
    },
    #[display(
        "Canvas gives any member's mark to the whole group, and these members' marks differ. Give \
         them one mark, or turn on \"Assign grades to each student individually\" in Canvas, and \
         download the submissions again."
    )]
    OneMarkForGroup,
    #[display(
        "Canvas gives any member's mark to the whole group, and another member's mark is held. \
         Settle that one."
    )]
    TeammateWaits,
    #[display(
        "Canvas may give this adjusted mark, and its reason, to a whole group. If that is meant, \
         confirm it with a new row. Otherwise say who is in which group, with --groups."
    )]
    GroupUnknown,
}

/// What a test can use too much of.
#[derive(Clone, Copy, Debug, Display, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[display(rename_all = "lowercase")]
pub enum Limit {
    Time,
    Memory,
    #[display("stack size")]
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
    /// Set the mark, if the concern's cause cannot be mended.
    SetMark,
    /// No adjustment helps. The concern's words say what has to be mended.
    Mend,
}

impl Concern {
    pub fn remedy(&self) -> Remedy {
        use Concern::*;
        match self {
            Late { .. } => Remedy::GiveDays,
            Unreadable { .. }
            | NotGraded
            | GraderFailed { .. }
            | TestsChanged
            | Unmarked { .. }
            | BadMarks { .. }
            | MarksDiffer { .. }
            | MarkersDisagree { .. }
            | MarkAgain { .. } => Remedy::SetMark,
            UnknownOwner { .. }
            | NoSign { .. }
            | AboveMaximum { .. }
            | AdjustedTwice { .. }
            | CommentDisputed { .. }
            | NamesNobody { .. }
            | OneMarkForGroup
            | TeammateWaits => Remedy::Mend,
            _ => Remedy::Judge,
        }
    }

    /// Whether a row that accepts the mark is seldom what people want, although it would settle this.
    pub fn is_seldom_accepted(&self) -> bool {
        matches!(
            self,
            Concern::WholeCourse { .. } | Concern::AdjustmentOutdated { .. }
        )
    }

    /// Whether this only says that a marker has not come to the work yet.
    pub fn is_routine(&self) -> bool {
        matches!(self, Concern::Unmarked { earlier: None, .. })
    }

    /// Whether someone who judged `self` has judged `other` too, given that the work is the same.
    ///
    /// Most concerns are compared by their kind alone, as their paths, rows and words can change while what was judged
    /// stays the same.
    pub fn covers(&self, other: &Concern) -> bool {
        use Concern::*;
        match (self, other) {
            (Rival { version, .. }, Rival { version: now, .. })
            | (DownloadOlder { version }, DownloadOlder { version: now })
            | (DifferentWork { version, .. }, DifferentWork { version: now, .. }) => version == now,
            (CriterionChanged { .. } | DecidedTwice { .. }, _) => self == other,
            (Recorded { .. }, _) => !matches!(other, CriterionChanged { .. }),
            _ => discriminant(self) == discriminant(other),
        }
    }
}

impl Remedy {
    /// What to type in `adjustments.csv`, if any row can help.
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

/// `text` between `before` and `after`, or an empty string if there is no `text`.
fn around(before: &str, text: &Option<String>, after: &str) -> String {
    let whole = text.as_ref().map(|text| format!("{before}{text}{after}"));
    whole.unwrap_or_default()
}
