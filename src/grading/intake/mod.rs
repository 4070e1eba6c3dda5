//! A download becomes hand-ins. `docs/submissions.md` has the rules.
//!
//! A download is a tree of [`entries`]. The [`finder`] says which are submissions, and [`uploaders`] whom they name.
//! For one submission, the [`search`] walks through its files, and the [`collector`] keeps every copy of an exercise
//! file in the [`findings`]. Then [`crates`] puts the files of each crate together, and [`choice`] picks the copies to
//! grade.

mod archives;
mod choice;
mod collector;
mod course_folders;
mod crate_files;
mod crates;
mod download;
mod earlier_handouts;
mod entries;
mod finder;
mod findings;
mod formats;
mod limits;
mod names;
mod renames;
mod search;
mod uploaders;
mod wanted;

pub use download::{Owners, Submissions};
pub use wanted::Wanted;

#[cfg(test)]
mod tests;
