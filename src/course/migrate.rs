//! Courses in formats 1 and 2, which give the stubs that they always gave.
//!
//! In the shared library, all but the private helpers was given unless a mark said otherwise. Of a
//! package, students wrote the one file `src/NAME.rs`, and `course.toml` did not list the given files.

use toml::Table;

use super::package::{STUB_FILE, is_hidden, manifest};
use super::{BinaryTree, Course, Exercise, Tree};
use crate::source::module_files;
use crate::source::stubs::{self, Defaults, Fate, Stays};
use crate::text;

const EARLIER_MODULE: Defaults = Defaults {
    fate: |outline, item, has_marks| {
        let mut around = outline.around(item);
        let is_member_of_a_whole = around.any(|it| match it.keyword.as_str() {
            "impl" => outline.words(it.header()).any(|word| word == "for"),
            keyword => keyword != "mod",
        });
        let is_helper = match item.keyword.as_str() {
            "fn" | "const" | "static" => item.is_private && !has_marks,
            "mod" => item.is_private || item.brace.is_none(),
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
        is_given: ["const", "static", "!"].contains(&item.keyword.as_str()),
    },
    is_compact: true,
    ..EARLIER_MODULE
};

impl Course {
    /// Whether it may have been handed out by a release that kept no list of handouts.
    pub fn is_in_an_earlier_format(&self) -> bool {
        self.format < 3
    }

    /// What becomes of the unmarked code in the reference of `exercise`.
    pub(super) fn stub_defaults(&self, exercise: &Exercise) -> &'static Defaults {
        match exercise.is_package {
            true if is_earlier(exercise) && exercise.given.is_none() => &EARLIER_PACKAGE,
            true => &stubs::IN_A_CRATE,
            false if self.is_in_an_earlier_format() => &EARLIER_MODULE,
            false => &stubs::IN_A_MODULE,
        }
    }
}

pub fn is_earlier(exercise: &Exercise) -> bool {
    exercise.file == format!("{}.rs", exercise.name)
}

/// The files of `src` that were given: in a handout all others, and in a course the data, the other
/// programs, and the modules that those or the written stub declare.
pub fn given(files: &BinaryTree, manifest: &Table, root: &str, is_handout: bool) -> Vec<String> {
    let in_src = files.iter().filter(|(path, _)| path.starts_with("src/"));
    let mut code: Tree = in_src
        .map(|(path, it)| (path.clone(), text::decode(it)))
        .collect();
    code.insert(
        root.into(),
        files
            .get(STUB_FILE)
            .map_or(String::new(), |it| text::decode(it)),
    );
    let roots = manifest::roots(manifest, code.keys());
    let used = roots
        .iter()
        .flat_map(|root| module_files::of_crate(&code, root));
    let used = Vec::from_iter(used.map(|file| file.path));
    let is_given =
        |path: &&String| is_handout || !path.ends_with(".rs") || used.contains(&path.as_str());
    let given = code.keys().filter(|it| *it != root).filter(is_given);
    given.map(|path| path["src/".len()..].into()).collect()
}

/// Data such as `.hidden` was not hidden, and the visible tests that name it must go on passing.
pub fn data_of_visible_tests(files: &BinaryTree) -> Vec<String> {
    let tests = files
        .iter()
        .filter(|(path, _)| path.ends_with(".rs") && !is_hidden(path));
    let is_needed = |path: &&String| {
        let name = path.rsplit('/').next().unwrap_or(path);
        let is_named = || {
            tests
                .clone()
                .any(|it| text::decode(it.1).contains(&format!("{name}\"")))
        };
        let was_hidden = path.contains("/hidden") && path.starts_with("tests/");
        is_hidden(path)
            && !was_hidden
            && !name.ends_with(".rs")
            && (name.starts_with('.') || is_named())
    };
    files.keys().filter(is_needed).cloned().collect()
}

/// Dependencies were optimised, and the limits on time were set by that.
pub fn optimise_dependencies(manifest: &mut Table) {
    let profile = manifest::table_at(manifest, &["profile", "dev", "package", "*"]);
    profile.entry("opt-level").or_insert(2.into());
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
