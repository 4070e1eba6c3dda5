//! The visible and the hidden tests, run on the reference: `cargo test -p solutions`.

extern crate solutions as subject;

/// Compares a printout with `visible/snapshots/NAME.snap`, or records it for `cargo insta review`.
///
/// insta ignores white space at the end of a text, so an end mark makes a last newline count.
macro_rules! assert_snapshot {
    ($name:literal, $printout:expr) => {
        insta::with_settings!({ prepend_module_to_snapshot => false, omit_expression => true }, {
            insta::assert_snapshot!($name, format!("{}[end]", $printout));
        })
    };
}

mod hidden;
mod visible;
