//! Deriving a stub from a reference. `docs/course.md` has the rules.
//!
//! [`marks`] reads what the author has said, [`selection`] finds the items that students need, and
//! [`writing`] takes the answers out of those. The reference is edited and not printed again, so its
//! docs and layout come through as they were written.

mod defaults;
mod marks;
mod placeholders;
mod selection;
mod writing;

use std::collections::BTreeSet;

use anyhow::{Result, bail};

use super::{module_files, tokens};
use crate::files::Tree;
pub use defaults::{Defaults, Fate, IN_A_CRATE, IN_A_MODULE, Stays};
pub use marks::without_marks;
#[cfg(feature = "instructor")]
pub use marks::{has_marks, slips};
use selection::{File, Selection};
#[cfg(any(test, feature = "instructor"))]
pub use writing::Remark;
pub use writing::Stub;

/// The path and the stub of each file of the crate at `root` that students need, apart from those that `are_given`.
/// Check the reference of each with [`ensure_readable`].
pub fn of_crate(
    reference: &Tree,
    root: &str,
    are_given: impl Fn(&str) -> bool,
    defaults: &Defaults,
) -> Vec<(String, Stub)> {
    let modules = module_files::of_crate(reference, root);
    let selection = Selection::of(&modules, are_given, defaults, BTreeSet::new());
    let stub = |file: &File| (file.path.into(), writing::stub(&selection, file));
    selection.stubbed_files().map(stub).collect()
}

/// The stub of a single file. Check the file with [`ensure_readable`].
pub fn of_file(reference: &str, defaults: &Defaults) -> Stub {
    of_used_file(reference, defaults, BTreeSet::new())
}

/// The stub of a single file, which other code with these `words` uses.
fn of_used_file(reference: &str, defaults: &Defaults, words: BTreeSet<String>) -> Stub {
    let tree = Tree::from([("lib.rs".into(), reference.into())]);
    let modules = module_files::of_crate(&tree, "lib.rs");
    let selection = Selection::of(&modules, |_| false, defaults, words);
    writing::stub(&selection, &selection.files[0])
}

/// A file of helpers with only the items that the `words` of other files need, each of them whole.
#[cfg(feature = "instructor")]
pub fn only_named(source: &str, words: BTreeSet<String>) -> String {
    const HELPERS: Defaults = Defaults {
        fate: |_, item, _| Fate {
            // Code may use a trait, or what is in a module's file, without naming the trait or the module.
            stays: match item.keyword == super::outline::Keyword::Trait || item.is_mod_line() {
                true => Stays::Always,
                false => Stays::IfNamed,
            },
            is_given: true,
        },
        ..IN_A_CRATE
    };
    of_used_file(source, &HELPERS, words).text
}

/// Refuses a reference that cannot be split into tokens. No item would be found in it, so its stub would be the whole
/// answer. `path` is for the message.
pub fn ensure_readable(path: &str, reference: &str) -> Result<()> {
    if let Some(line) = tokens::first_unreadable_line(reference) {
        bail!(
            "{path}:{line}: this is not valid Rust (a bracket or a quote is not closed). `cargo test` says more."
        );
    }
    Ok(())
}

#[cfg(test)]
mod tests;
