//! Reading and editing Rust source.

pub mod comments;
pub mod examples;
pub mod module_files;
pub mod modules;
pub mod structure;
pub mod stubs;
pub mod syntax;
pub mod tokens;
pub mod unit_tests;
