//! From source files to a test program. cargo builds an exercise that is a package, and `rustc` is called directly for
//! the exercises that share a library.
//!
//! The student's code is one crate and the tests are another. Each is compiled where the student's
//! code cannot read the hidden tests.

mod build_dir;
mod builder;
mod cargo;
mod cargo_message;
mod dependencies;
mod diagnostics;
mod isolation;
mod linker;
mod lint;
mod program;
mod reference_games;
mod requirements;
mod rustc;
mod test_crate;
mod toolchain;
mod tools;
mod trusted_cargo;
mod unfolding;

pub use builder::{Builder, Owner};
pub use cargo::{NO_TESTS, PackageBuild, Plan, crate_and_test_of};
pub use diagnostics::{CompileErrors, Crate, Diagnostic};
pub use isolation::BROKEN;
#[cfg(feature = "instructor")]
pub use program::FIRST_SEED;
pub use program::Program;
pub use reference_games::{PlayedGame, ReferenceGames};
pub use test_crate::driver_test;
pub use toolchain::Toolchain;
#[cfg(feature = "instructor")]
pub use tools::cache_folder;
pub use tools::{ShowWait, Tools, Wait};
