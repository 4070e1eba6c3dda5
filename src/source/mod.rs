//! Reading and editing Rust source.

pub mod call_graph;
pub mod comments;
pub mod examples;
pub mod functions;
mod keyword;
pub mod markdown;
pub mod module_files;
pub mod modules;
pub mod outline;
pub mod stubs;
pub mod syntax;
pub mod tokens;
pub mod unit_tests;
