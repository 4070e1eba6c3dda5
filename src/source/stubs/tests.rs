use pretty_assertions::assert_eq;
use rstest::rstest;

use super::*;

fn of(reference: &str) -> String {
    of_file(reference, &IN_A_CRATE).text
}

#[test]
fn a_private_module_shows_only_what_is_exported_from_it() {
    let reference = "\
mod one { pub struct Named; pub const TABLE: u8 = 7; }
mod two { pub struct Globbed; }
mod three { pub mod open { pub struct Inside; } pub struct Helper; }
pub use {one::Named, three::open, two::*};
";
    let stub = reference
        .replace(" pub const TABLE: u8 = 7;", "")
        .replace(" pub struct Helper;", "");
    assert_eq!(of(reference), stub);
}

#[test]
fn each_file_has_its_own_stub_and_a_private_one_stays_behind() {
    let tree = |files: &[(&str, &str)]| {
        Tree::from_iter(
            files
                .iter()
                .map(|(path, text)| (path.to_string(), text.to_string())),
        )
    };
    let reference = tree(&[
        (
            "lib.rs",
            "mod helper;\nmod given;\nmod store;\npub use store::Store;\npub use given::GIVEN;\n",
        ),
        ("given.rs", "pub const GIVEN: u8 = 1;\n"),
        ("helper.rs", "pub fn secret() {}\n"),
        (
            "store/mod.rs",
            "pub struct Store;\nimpl Store {\n    pub fn new() -> Store { Store }\n}\n",
        ),
    ]);
    let stub = tree(&[
        (
            "lib.rs",
            "mod given;\nmod store;\npub use store::Store;\npub use given::GIVEN;\n",
        ),
        (
            "store/mod.rs",
            "pub struct Store;\nimpl Store {\n    pub fn new() -> Store {\n        todo!(\"write `new`\")\n    }\n}\n",
        ),
    ]);
    assert_eq!(
        Tree::from_iter(
            of_crate(&reference, "lib.rs", |path| path == "given.rs", &IN_A_CRATE)
                .into_iter()
                .map(|(path, it)| (path, it.text))
        ),
        stub
    );
}

#[test]
fn a_body_fits_a_const_fn_and_a_crate_without_std() {
    let stub = of(
        "#![no_std]\npub const fn one() -> u8 { 1 }\npub fn all() -> impl Iterator<Item = u8> { 0..9 }",
    );
    assert!(
        stub.contains("u8 {\n    todo!()\n}") && stub.contains("core::iter::empty()"),
        "{stub}"
    );
}

#[test]
fn no_body_and_no_private_helper_comes_through() {
    let reference = "\
use std::fmt;
const TABLE: [u8; 1] = [42]; // The answer.
const SIZE: usize = 3;
pub struct Grid([u8; SIZE]);
mod inner {
    use crate::Grid;
    impl Grid {
        pub fn cells<'a>(&'a self) -> impl 'a + Iterator<Item = u8> { helper() }
        fn helper() {}
    }
}
macro_rules! sized { ($t:ty) => { impl Sized2 for $t { fn size() -> u8 { secret() } } } }
// stub: given
sized!(Grid);
fn secret() -> u8 { 1 }
#[macro_export]
macro_rules! twice { ($x:expr) => ($x * 2); }
";
    let stub = "\
const SIZE: usize = 3;
pub struct Grid([u8; SIZE]);
mod inner {
    use crate::Grid;
    impl Grid {
        pub fn cells<'a>(&'a self) -> impl 'a + Iterator<Item = u8> {
            todo!(\"write `cells`\");
            #[allow(unreachable_code)]
            std::iter::empty()
        }
    }
}
macro_rules! sized { ($t:ty) => { impl Sized2 for $t { fn size() -> u8 { todo!() } } } }
sized!(Grid);
#[macro_export]
macro_rules! twice { ($x:expr) => { todo!() }; }
";
    assert_eq!(of(reference), stub);
}

#[rstest]
fn marks_mean_the_same_in_a_crate_and_in_a_module(
    #[values(IN_A_CRATE, IN_A_MODULE)] defaults: Defaults,
) {
    let reference = r#"// stub: // You may want a set.
use std::collections::HashSet;
use std::fmt::Write;

impl Dice {
    /// Rolls it.
    pub fn roll(&self, secret: u8) -> u8 {
        // stub: todo!("roll {secret}")
        self.secret()
    }

    // stub: given
    pub fn sides(&self) -> u8 {
        // 3 + 3
        self.count()
    }

    fn count(&self) -> u8 { 6 }

    // Why it is fair.
    fn secret(&self) -> u8 {
        FAIR
    }
}

// stub:
pub fn for_the_hidden_tests() {}

/// Chosen by a roll.
const FAIR: u8 = 4;
"#;
    let stub = r#"// You may want a set.
use std::fmt::Write;

impl Dice {
    /// Rolls it.
    pub fn roll(&self, secret: u8) -> u8 {
        todo!("roll {secret}")
    }

    pub fn sides(&self) -> u8 {
        // 3 + 3
        self.count()
    }

    fn count(&self) -> u8 {
        todo!("write `count`")
    }
}
"#;
    assert_eq!(of_file(reference, &defaults).text, stub);
}

#[test]
fn a_given_mod_line_gives_its_file() {
    let support = "fn private() -> u8 { 1 }\n";
    let files = [
        ("lib.rs", "// stub: given\nmod support;\n"),
        ("support.rs", support),
    ];
    let reference = Tree::from(files.map(|(path, text)| (path.into(), text.into())));
    let stubs = of_crate(&reference, "lib.rs", |_| false, &IN_A_CRATE);
    let texts = Vec::from_iter(stubs.iter().map(|it| it.1.text.as_str()));
    assert_eq!(texts, ["mod support;\n", support]);
}

#[test]
fn a_module_keeps_what_its_crate_may_use_and_not_its_tests() {
    let reference = "pub(crate) struct Shared;\n#[cfg(test)]\nmod tests {}\n";
    let stub = of_file(reference, &IN_A_MODULE).text;
    assert_eq!(stub, "pub(crate) struct Shared;\n");
    assert_eq!(of(reference), "#[cfg(test)]\nmod tests {}\n");
}

#[rstest]
#[case("pub const A: u32 = 7;", "0")]
#[case("pub static mut A: &'static str = \"seven\";", "\"\"")]
#[case("pub const A: &[(u8, u8)] = &[(7, 7)];", "&[]")]
#[case("pub const A: &[[f64; 1]; 2] = &[[7.0], [7.0]];", "&[[0.0; 1]; 2]")]
#[case("pub const A: Option<fn() -> u8> = Some(|| 7);", "None")]
#[case(
    "pub static A: sync::LazyLock<Box<dyn T<B = u8>>> = make(7);",
    "sync::LazyLock::new(|| todo!())"
)]
fn a_value_becomes_a_plain_one_of_its_type(#[case] reference: &str, #[case] value: &str) {
    let head = reference.rsplit_once(" = ").unwrap().0;
    assert_eq!(
        of(reference),
        format!("{head} = {value} /* Write this value. */;\n")
    );
}

#[test]
fn what_is_left_out_is_remarked_on() {
    let reference = "\
// The shapes, as in the lesson.

// pub fn old() -> u8 { 7 }

pub const ORIGIN: Point = Point(7); /* 7 + 7 */
table!(env!(\"OUT_DIR\"), 7);
include!(concat!(env!(\"OUT_DIR\"), \"/made.rs\"));
";
    let stub = of_file(reference, &IN_A_CRATE);
    let expected = "\
// The shapes, as in the lesson.

pub const ORIGIN: Point = todo!();
include!(concat!(env!(\"OUT_DIR\"), \"/made.rs\"));
";
    assert_eq!(stub.text, expected);
    let remarks = [
        (Remark::ValueLeftOut, 5),
        (Remark::MacroCallLeftOut, 6),
        (Remark::CommentLeftOut, 3),
        (Remark::CommentLeftOut, 5),
    ];
    assert_eq!(stub.remarks, remarks);
}

#[test]
fn a_string_keeps_its_blank_lines_and_what_looks_like_a_mark() {
    let test = "#[test]\nfn t() {\n    check(\"{\n\n\n// stub: no\n\n}\n\");\n}\n";
    assert_eq!(of(test), test);
}

#[cfg(feature = "instructor")]
#[rstest]
#[case("//stub: todo!()", true)]
#[case("// Stub: todo!()", true)]
#[case("// stub : todo!()", true)]
#[case("// stub todo!()", true)]
#[case("// stbu: let _ = n;", true)]
#[case("/// stub: todo!()", true)]
#[case("/* stub: todo!() */", true)]
#[case("let a = 1; // stub: todo!()", true)]
#[case("// stub given", true)]
#[case("// stub: Given.", true)]
#[case("// stub: givn", true)]
#[case("// stub: given\n// stub: todo!()", true)]
#[case("// stub:todo!()", false)]
#[case("// stub: given", false)]
#[case("// stub: given.len()", false)]
#[case("// sub: takes one from the other", false)]
#[case("// Stubs have no body.", false)]
fn a_near_miss_of_a_mark_is_found(#[case] comment: &str, #[case] is_slip: bool) {
    let slips = slips(&format!("pub fn f() {{\n    {comment}\n    work()\n}}\n"));
    let lines = Vec::from_iter(slips.iter().map(|it| it.0));
    assert_eq!(lines, Vec::from_iter(is_slip.then_some(2)));
}

#[cfg(feature = "instructor")]
#[rstest]
#[case("// stub: given\n\npub fn f() {}")]
#[case("// stub: given\n//! The whole file.\npub fn f() {}")]
#[case("pub struct S {\n// stub: given\nn: u8 }")]
fn given_must_be_right_above_an_item(#[case] source: &str) {
    assert!(slips(source)[0].1.contains("right above"));
}

#[test]
fn an_open_bracket_is_refused_with_its_line() {
    let error = ensure_readable("dice.rs", "\nfn f() {").unwrap_err();
    assert!(error.to_string().starts_with("dice.rs:2: "), "{error}");
}
