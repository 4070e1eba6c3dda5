//! The visible tests, run on a student's code: `cargo test -p exercises`.

extern crate exercises as subject;

/// Compares a printout with `visible/snapshots/NAME.snap`, which insta recorded from the reference.
///
/// insta itself stays out of this crate: it would offer to accept a wrong printout as the new
/// snapshot, and some of its settings do that unasked.
macro_rules! assert_snapshot {
    ($name:literal, $printout:expr) => {{
        let file = include_str!(concat!("snapshots/", $name, ".snap")).replace("\r\n", "\n");
        let (_header, recorded) = file.split_once("\n---\n").expect("a snapshot has a header");
        let (expected, _) = recorded
            .rsplit_once("[end]")
            .expect("a snapshot has an end mark");
        pretty_assertions::assert_eq!($printout.to_string(), expected);
    }};
}

mod visible;
