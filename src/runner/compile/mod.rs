//! From source files to a test program, by calling `rustc` directly.
//!
//! The student's code is one crate and the tests are another, as they are for cargo. Each is compiled
//! in a folder of its own, so that the student's code cannot read the tests.

mod build_dir;
mod builder;
mod dependencies;
mod diagnostics;
mod isolation;
mod linker;
mod program;
mod rustc;
mod test_crate;
mod toolchain;
mod tools;
mod unfolding;

pub use builder::package::{BRACKETS, PackageBuild};
pub use builder::{Builder, CompileErrors, Crate, Owner};
pub use diagnostics::Diagnostic;
pub use isolation::BROKEN;
pub use program::Program;
pub use test_crate::driver_test;
pub use toolchain::Toolchain;
pub use tools::Tools;
#[cfg(feature = "instructor")]
pub use tools::cache_folder;
