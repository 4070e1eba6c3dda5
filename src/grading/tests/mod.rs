//! Grading policy, tried in this process against a scripted runner, so that no test needs a compiler.

mod added;
mod adjustments;
mod blackboard;
mod canvas_groups;
mod decisions;
mod downloads;
mod earlier_handouts;
mod fit;
mod gradebook;
mod ignored;
mod instructor;
mod lateness;
mod marking;
mod migration;
mod own_due;
mod page_marks;
mod parts;
mod record;
mod report;
mod scoring;
mod serving;
mod teams;
mod workbooks;
mod worksheet;

// Helpers for the tests above.
mod desk;
#[path = "../../../tests/support/marker.rs"]
mod marker;
mod result_files;
mod room;
mod script;
