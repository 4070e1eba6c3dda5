//! The plain data that the other parts pass to each other.
//!
//! A type that derives `Serialize` is stored in the output folder, and later releases must read it:
//! a field may be added with a default, but none renamed or removed without a migration.

mod concern;
mod decision;
mod doubt;
mod edit;
mod edits;
mod facts;
pub mod file_names;
mod hand_in;
mod mark;
pub mod names;
mod options;
mod result;
mod roster;
mod scheme;
mod shard;
mod timing;
pub mod versions;

pub use concern::{Concern, Limit, Remedy};
pub use decision::{
    Adjustment, Decisions, EVERYONE, MarkChange, MarkerRow, MarkerSheet, Seen, Timed, TypedIn,
};
pub use doubt::Doubt;
pub use edit::{Done, Edit, EditKind, Line, PageComment, PageMarks, Wording};
pub use edits::Edits;
pub use facts::{Added, Download, Facts};
pub use hand_in::{CourseSystem, HandIn, Reading, SourceFile, Sources, Timing, Uploader};
pub use mark::{Class, Comment, Mark, Marking, Piece, Status};
pub use options::{GradebookOptions, Markers, Options, ReportOptions};
pub use result::{
    Basis, CheckedFile, Clippy, Confinement, ExerciseResult, Finding, FirstAttempt, RuleResult,
    SubmissionResult,
};
pub use roster::{Listed, Member, Named, Roster, Student, fitting_column};
pub use scheme::{AssignmentOutline, Deadline, Scheme, Terms};
pub use shard::Shard;
pub use timing::{Arrival, Delay, Lateness, MINUTES_A_DAY, ReportedTime, ReportedTiming};
