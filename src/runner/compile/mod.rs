//! From source files to a test program, by calling `rustc` directly.
//!
//! The student's code is one crate and the tests are another, as they are for cargo. Each is compiled
//! in a folder of its own, so that the first cannot read the second.

mod builder;
mod dependencies;
mod diagnostics;
mod failure;
mod rustc;
mod slot;
mod test_crate;
mod toolchain;
mod tools;
pub mod unfolding;

pub use builder::{Builder, Built, Plan, Program, Refusal, Stage};
pub use diagnostics::Diagnostic;
pub use failure::{CompileFailure, Culprit};
pub use test_crate::{Harness, Service, TestCrate};
pub use toolchain::Toolchain;
pub use tools::Tools;
#[cfg(feature = "instructor")]
pub use tools::cache_folder;
