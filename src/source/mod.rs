//! Reading and editing Rust source.

pub mod examples;
pub mod module_files;
pub mod modules;
pub mod skeleton;
pub mod structure;
pub mod syntax;
pub mod tokens;
pub mod unit_tests;
