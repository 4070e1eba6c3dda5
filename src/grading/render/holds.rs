//! What a page says of a hold beyond its own words: why it matters, and where to look.

use itertools::Itertools;

use crate::grading::model::Concern::{self, *};
use crate::grading::model::Mark;

/// The place in the student's code that a concern is about.
pub enum Target<'a> {
    /// A file as messages name it, and a line.
    Line(&'a str, usize),
    Exercise(&'a str),
    Nothing,
}

/// The holds on the marks in `team`, each once.
pub fn of_team<'a>(team: &'a [Mark]) -> Vec<&'a Concern> {
    let holds = team.iter().flat_map(Mark::holds);
    holds.unique_by(|it| it.to_string()).collect()
}

pub fn has_place(concern: &Concern) -> bool {
    !matches!(target(concern), Target::Nothing)
}

pub fn target(concern: &Concern) -> Target<'_> {
    match concern {
        NotUtf8 { file, line } | RiskyCode { file, line, .. } | Copied { file, line, .. } => {
            Target::Line(file, *line)
        }
        Shebang { file } => Target::Line(file, 1),
        StubChanged { exercise }
        | CompilerGaveUp { exercise }
        | NeedsOwnFiles { exercise, .. }
        | InterfaceChanged { exercise, .. }
        | HiddenLimit { exercise, .. }
        | Refused { exercise, .. }
        | Unsteady { exercise, .. } => Target::Exercise(exercise),
        _ => Target::Nothing,
    }
}

/// Whether the concern's words may name another student, or an entry that is not this student's.
pub fn names_others(concern: &Concern) -> bool {
    matches!(
        concern,
        Namesakes { .. }
            | SharedId { .. }
            | MayBeABackup { .. }
            | MayBeAClass { .. }
            | UnknownOwner { .. }
            | DifferentWork { .. }
            | Rival { .. }
            | NamesNobody { .. }
            | Recorded { .. }
    )
}

/// A sentence on why the concern matters.
pub fn why(concern: &Concern) -> &'static str {
    match concern {
        RiskyCode { .. } | Shebang { .. } => {
            "Such code can make a test seem to pass. If it only does the exercise's work, the mark is right."
        }
        Copied { .. } => "The tests cannot tell a copy from the student's own work.",
        Late { .. } | DownloadOlder { .. } => "The late penalty may be wrong.",
        Unreadable { .. } | NotGraded | GraderFailed { .. } | TestsChanged => {
            "The tests have given no mark that counts."
        }
        NotUtf8 { .. } | ModuleRenamed { .. } | GivenFileChanged { .. } | OwnManifest { .. } => {
            "Code that works on the student's machine may have lost points here."
        }
        _ if matches!(target(concern), Target::Exercise(_)) => {
            "The student may have lost points for something that they could not see."
        }
        Recorded { .. } => "An earlier run had this doubt about the mark.",
        _ if names_others(concern) => "The mark may be for other work, or go to the wrong student.",
        WholeCourse { .. } => "The mark may be out of points that the student was never asked for.",
        NotOnGradebook => "The mark has no row to go into.",
        OneMarkForGroup | TeammateWaits | GroupUnknown => {
            "Another member could get the wrong mark."
        }
        FileNotGraded { .. }
        | StrayWork { .. }
        | Unopened { .. }
        | DifferentCopies { .. }
        | OtherName { .. }
        | AmongCourseFiles { .. }
        | CrateNotGraded { .. }
        | ModuleMissing { .. }
        | ExerciseGone { .. }
        | NameReused { .. }
        | EarlierAttempt { .. }
        | WentBack
        | OtherWork { .. }
        | NotKept { .. } => "What was graded may not be what the student meant to hand in.",
        _ => "It is not certain which mark people meant to give.",
    }
}
