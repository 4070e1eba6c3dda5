//! Deriving a stub from a reference. `docs/course.md` has the rules.
//!
//! [`marks`] reads what the author has said, [`selection`] finds the items that students need, and
//! [`writing`] takes the answers out of those. The reference is edited and not printed again, so its
//! docs and layout come through as they were written.

mod marks;
mod placeholders;
mod selection;
mod writing;

use std::collections::BTreeSet;

use anyhow::{Result, bail};

use super::outline::{Item, Outline};
use super::{module_files, tokens};
use crate::files::Tree;
pub use marks::without_marks;
#[cfg(feature = "instructor")]
pub use marks::{has_marks, slips};
use selection::Selection;

/// What becomes of the code that has no mark.
#[derive(Clone, Copy)]
pub struct Defaults {
    /// The last argument says whether the item is a function with `// stub:` lines for its body.
    pub fate: fn(&Outline, &Item, bool) -> Fate,
    /// Whether comments stay even if they may be code.
    pub keeps_comments: bool,
    /// Whether a macro that writes items keeps the values of its constants.
    pub keeps_values_in_macros: bool,
    /// Whether a removed item takes all blank lines and comments above it along.
    pub is_compact: bool,
}

#[derive(Clone, Copy)]
pub struct Fate {
    pub stays: Stays,
    /// Whether it keeps its body, its value or its arguments.
    pub is_given: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Stays {
    Always,
    /// If it is public, or other code that stays names it.
    IfNeeded,
    /// The same, but a parameter or a field of the same name does not count.
    IfCalled,
    /// Only if other code names it, even if it is public.
    IfNamed,
    Never,
}

/// For a crate of its own. The tests in it are rules.
pub const IN_A_CRATE: Defaults = Defaults {
    fate: |outline, item, has_marks| {
        let is_call = item.keyword == "!" && !outline.is_in_tests(item);
        // What a build script writes is no answer, as students get the script.
        let is_harmless = || {
            let mut tokens = item.tokens.clone();
            tokens.any(|at| outline.text(at) == "\"OUT_DIR\"")
        };
        let stays = match has_marks {
            true => Stays::Always,
            false if is_call && !is_harmless() => Stays::Never,
            false if item.keyword == "fn" => Stays::IfCalled,
            false => Stays::IfNeeded,
        };
        Fate {
            stays,
            is_given: false,
        }
    },
    keeps_comments: false,
    keeps_values_in_macros: false,
    is_compact: false,
};

/// For one module of a library, whose other modules may use what is `pub(crate)`.
pub const IN_A_MODULE: Defaults = Defaults {
    fate: |outline, item, has_marks| {
        let mut fate = (IN_A_CRATE.fate)(outline, item, has_marks);
        let mut modules = outline.around(item).filter(|it| it.keyword == "mod");
        if item.is_for_tests {
            fate.stays = Stays::Never;
        } else if !item.is_private && !item.is_public && modules.all(|it| !it.is_private) {
            fate.stays = Stays::Always;
        }
        fate
    },
    ..IN_A_CRATE
};

/// The stub of one file, and what the author should know about it.
#[cfg_attr(not(feature = "instructor"), allow(dead_code))]
#[derive(Clone, Default)]
pub struct Stub {
    pub text: String,
    /// The code that goes out on purpose: the marks' own, and what is given.
    pub given_code: String,
    /// Each with its line in the reference.
    pub remarks: Vec<(Remark, usize)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Remark {
    /// A body, a value or a comment that may be code goes out, although no mark says so.
    GivenWithoutMark,
    ValueLeftOut,
    MacroCallLeftOut,
    CommentLeftOut,
    /// The author has written an item that tests can see in another way, or has taken it out.
    ItemReplaced,
}

/// The stub of each file of the crate at `root` that students need, apart from those that `are_given`.
/// Check each with [`ensure_readable`].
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

/// The same for a file by itself.
pub fn of_file(reference: &str, defaults: &Defaults) -> Stub {
    const ROOT: &str = "lib.rs";
    let tree = Tree::from([(ROOT.into(), reference.into())]);
    let stub = of_crate(&tree, ROOT, |_| false, defaults).pop();
    stub.unwrap_or_default().1
}

/// A file of helpers with only the items that the `words` of other files need, each of them whole.
#[cfg(feature = "instructor")]
pub fn only_named(source: &str, words: BTreeSet<String>) -> String {
    const HELPERS: Defaults = Defaults {
        fate: |_, item, _| {
            // Code uses these without naming them.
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

/// Refuses a reference that has no tokens, as it would come through whole. `path` is for the message.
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
