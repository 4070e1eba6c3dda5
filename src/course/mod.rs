//! The course: its folder, and what `course.toml` says of it.

pub mod archive;
pub mod backup;
mod course_files;
mod criteria;
#[cfg(feature = "instructor")]
mod deadline;
pub mod drivers;
pub mod editions;
#[cfg(feature = "instructor")]
pub mod embedded;
mod file_names;
mod fingerprint;
pub mod handout;
pub mod history;
mod layout;
mod load;
mod location;
mod manifest;
mod manifest_error;
mod migrate;
mod model;
mod names;
pub mod package;
mod points;
mod pruning;
mod rule_settings;
pub mod suite;
#[cfg(feature = "instructor")]
pub mod unscored;
mod validate;
pub mod warm_ups;
mod work;
#[cfg(feature = "instructor")]
pub mod workspace;

pub use crate::files::{BinaryTree, Tree};
pub use crate::source::syntax::Rule;
pub use course_files::CourseFiles;
pub use criteria::Criterion;
#[cfg(feature = "instructor")]
pub use deadline::Penalty;
pub use drivers::{Driver, DriverFunction};
pub use layout::{
    EXERCISES, LESSONS, MANIFEST, SCRATCH, SOLUTIONS, STATE_FOLDER, STUBS, has_reference,
    in_folder, original_crate, rename_crate,
};
pub use location::{Location, with_paths_in};
pub use manifest::{Comparison, Limits};
pub use model::{Assignment, Course, Exercise};
#[cfg(feature = "instructor")]
pub use names::name_problem;
pub use points::Points;
pub use suite::{Suite, TEST_ROOT, TestFile};
pub use work::{Work, completed, exercise_of};
