//! What a stub has of the code that the author has not marked.

use crate::source::outline::{Item, Keyword, Outline};

/// What becomes of the code that has no mark.
#[derive(Clone, Copy)]
pub struct Defaults {
    /// Decides an item's fate. The last argument says whether the item is a function with `// stub:` lines for its
    /// body.
    pub fate: fn(&Outline, &Item, bool) -> Fate,
    /// Whether comments stay even if they may be code.
    pub keeps_comments: bool,
    /// Whether a macro that writes items keeps the values of its constants.
    pub keeps_values_in_macros: bool,
    /// Whether a removed item takes all blank lines and comments above it along.
    pub is_compact: bool,
}

/// What becomes of one item of the reference.
#[derive(Clone, Copy)]
pub struct Fate {
    pub stays: Stays,
    /// Whether it keeps its body, its value or its arguments.
    pub is_given: bool,
}

/// When an item stays in the stub.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Stays {
    Always,
    /// If it is public, or other code that stays names it.
    IfNeeded,
    /// Like `IfNeeded`, but a name in a type or a signature does not count, as that is a parameter or a field.
    IfCalled,
    /// Only if other code names it, even if it is public.
    IfNamed,
    Never,
}

/// The defaults for a crate of its own. Its unit tests stay, as they are rules.
pub const IN_A_CRATE: Defaults = Defaults {
    fate: |outline, item, has_marks| {
        let is_call = item.keyword == Keyword::Call && !outline.is_in_tests(item);
        // What a build script writes is no answer, as students get the script.
        let is_harmless = || {
            let mut tokens = item.tokens.clone();
            item.name.ends_with("include") && tokens.any(|at| outline.text(at) == "\"OUT_DIR\"")
        };
        let stays = match has_marks {
            true => Stays::Always,
            false if is_call && !is_harmless() => Stays::Never,
            false if item.keyword == Keyword::Fn => Stays::IfCalled,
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

/// The defaults for one module of the shared library. Its unit tests are removed. What is `pub(crate)` stays, as
/// other modules may use it.
pub const IN_A_MODULE: Defaults = Defaults {
    fate: |outline, item, has_marks| {
        let mut fate = (IN_A_CRATE.fate)(outline, item, has_marks);
        let mut modules = outline.around(item).filter(|it| it.keyword == Keyword::Mod);
        if item.is_for_tests {
            fate.stays = Stays::Never;
        } else if !item.is_private && !item.is_public && modules.all(|it| !it.is_private) {
            fate.stays = Stays::Always;
        }
        fate
    },
    ..IN_A_CRATE
};
