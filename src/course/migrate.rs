//! Courses in formats 1 and 2, whose stubs must stay as their students got them.
//!
//! In their shared library, everything but the private helpers is given, unless a mark says otherwise. In their
//! packages, students write the one file `src/NAME.rs`, and `course.toml` does not list the given files.
//! `package::migrate` has the rest of what differs in such a package.

use super::{Course, Exercise};
use crate::source::outline::Keyword;
use crate::source::stubs::{self, Defaults, Fate, Stays};

const EARLIER_MODULE: Defaults = Defaults {
    fate: |outline, item, has_marks| {
        let mut around = outline.around(item);
        let is_member_of_a_whole = around.any(|it| match it.keyword {
            Keyword::Impl => outline.words(it.header()).any(|word| word == "for"),
            keyword => keyword != Keyword::Mod,
        });
        let is_helper = match item.keyword {
            Keyword::Fn | Keyword::Const | Keyword::Static => item.is_private && !has_marks,
            Keyword::Mod => item.is_private || item.brace.is_none(),
            _ => false,
        };
        let stays = match is_helper && !is_member_of_a_whole {
            true => Stays::Never,
            false => Stays::Always,
        };
        Fate {
            stays,
            is_given: true,
        }
    },
    keeps_comments: true,
    keeps_values_in_macros: true,
    is_compact: false,
};

const EARLIER_PACKAGE: Defaults = Defaults {
    fate: |_, item, _| Fate {
        stays: Stays::IfNeeded,
        is_given: item.keyword.is_constant() || item.keyword == Keyword::Call,
    },
    is_compact: true,
    ..EARLIER_MODULE
};

impl Course {
    /// Whether the course is in format 1 or 2. It may then have handouts that `handouts.json` does not list.
    pub fn is_in_an_earlier_format(&self) -> bool {
        self.format < 3
    }

    /// What becomes of the unmarked code in the reference of `exercise`.
    pub(super) fn stub_defaults(&self, exercise: &Exercise) -> &'static Defaults {
        match exercise.is_package {
            true if is_earlier_package(exercise) && exercise.given.is_none() => &EARLIER_PACKAGE,
            true => &stubs::IN_A_CRATE,
            false if self.is_in_an_earlier_format() => &EARLIER_MODULE,
            false => &stubs::IN_A_MODULE,
        }
    }
}

/// Whether a package is laid out as in formats 1 and 2, with `src/NAME.rs` as its main file.
pub fn is_earlier_package(exercise: &Exercise) -> bool {
    exercise.file == format!("{}.rs", exercise.name)
}

#[cfg(test)]
mod tests {
    use pretty_assertions::assert_eq;

    use super::*;

    const REFERENCE: &str = "\
use std::fmt;

// let old = 5;
pub const SIDES: u8 = 6;
table!(SIDES);

impl Dice {
    // Why it is fair.
    fn secret(&self) -> u8 { 4 }

    pub fn sides(&self) -> u8 { SIDES }
}
";

    #[test]
    fn a_module_loses_only_its_private_helpers() {
        let helper = "    // Why it is fair.\n    fn secret(&self) -> u8 { 4 }\n\n";
        let stub = stubs::of_file(REFERENCE, &EARLIER_MODULE);
        assert_eq!(stub.text, REFERENCE.replace(helper, ""));
        assert_eq!(
            stub.remarks,
            [4, 5, 11, 3].map(|line| (stubs::Remark::GivenWithoutMark, line))
        );
    }

    #[test]
    fn a_package_keeps_its_constants_comments_and_macro_calls() {
        let expected = "\
// let old = 5;
pub const SIDES: u8 = 6;
table!(SIDES);

impl Dice {

    pub fn sides(&self) -> u8 {
        todo!(\"write `sides`\")
    }
}
";
        assert_eq!(stubs::of_file(REFERENCE, &EARLIER_PACKAGE).text, expected);
    }
}
