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
use selection::Selection;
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
    let stub = |file| writing::stub(&selection, file);
    let stubs = selection
        .stubbed_files()
        .map(|it| (it.path.into(), stub(it)));
    stubs.collect()
}

/// The stub of a single file. Check the file with [`ensure_readable`].
pub fn of_file(reference: &str, defaults: &Defaults) -> Stub {
    const ROOT: &str = "lib.rs";
    let tree = Tree::from([(ROOT.into(), reference.into())]);
    let stub = of_crate(&tree, ROOT, |_| false, defaults).pop();
    stub.map(|(_, stub)| stub).unwrap_or_default()
}

/// A file of helpers with only the items that the `words` of other files need, each of them whole.
#[cfg(feature = "instructor")]
pub fn only_named(source: &str, words: BTreeSet<String>) -> String {
    const HELPERS: Defaults = Defaults {
        fate: |_, item, _| {
            // Code may use a trait, or what is in a module's file, without naming the trait or the module.
            let is_silent =
                item.keyword == "trait" || (item.keyword == "mod" && item.brace.is_none());
            let stays = if is_silent {
                Stays::Always
            } else {
                Stays::IfNamed
            };
            Fate {
                stays,
                is_given: true,
            }
        },
        ..IN_A_CRATE
    };
    let tree = Tree::from([(String::new(), source.into())]);
    let modules = module_files::of_crate(&tree, "");
    let selection = Selection::of(&modules, |_| false, &HELPERS, words);
    let stubs = selection
        .stubbed_files()
        .map(|it| writing::stub(&selection, it).text);
    stubs.collect()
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
