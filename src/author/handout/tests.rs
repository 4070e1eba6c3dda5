//! A secret is planted in many kinds of place. It must be in no handout, or the handout is refused.

use rand::rngs::ChaCha8Rng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rstest::rstest;

use super::selection::select;
use super::*;
use crate::course::{Course, MANIFEST, TEST_ROOT, Tree};

/// Files with the text to add to each. `§` is the secret, `¶` the long answer with it, and `@` the crate's folder.
type Place = &'static [(&'static str, &'static str)];

const ANSWER: &str = "(2..n).filter(|d| n % d == 0).map(|d| d * §).sum::<u32>() + 1";
const REFERENCE: &str = "@/src/ROOT";

/// Places in a reference, of a crate or of a module.
const IN_CODE: [Place; 22] = [
    &[(REFERENCE, "pub fn f~() -> u32 { § }")],
    &[(REFERENCE, "pub fn f~() -> u32 {\n// It is §.\n1 }")],
    &[(REFERENCE, "pub(crate) fn f~() -> u32 { § }")],
    &[(REFERENCE, "/// It is §.\nfn f~() {}")],
    &[(REFERENCE, "// Always § here.\nfn f~() {}")],
    &[(REFERENCE, "pub const C~: u32 = §;")],
    &[(REFERENCE, "pub static C~: [&str; 1] = [\"§\"];")],
    &[(
        REFERENCE,
        "pub struct S~; impl S~ { pub const C: u32 = §; }",
    )],
    &[(
        REFERENCE,
        "pub trait T~ { const C: u32 = §; fn f() -> u32 { § } }",
    )],
    &[(
        REFERENCE,
        "pub struct S~; impl Default for S~ { fn default() -> S~ { §; S~ } }",
    )],
    &[(REFERENCE, "pub mod m~ { pub const fn f() -> u32 { § } }")],
    &[(REFERENCE, "const _: () = { pub fn f() -> u32 { § } };")],
    &[(REFERENCE, "thread_local! { pub static C~: u32 = §; }")],
    &[(
        REFERENCE,
        "#[macro_export] macro_rules! m~ { () => { § }; }",
    )],
    &[(
        REFERENCE,
        "macro_rules! m~ { () => { pub const C: u32 = §; pub fn f() { §; } } }\n// stub: given\nm~!();",
    )],
    &[(
        REFERENCE,
        "// pub fn old() -> u32 {\n//     §\n// }\n\npub struct S~;",
    )],
    &[(REFERENCE, "/*\n * return §;\n */\npub struct S~;")],
    &[(REFERENCE, "pub struct S~ { pub n: u32, // = §\n }")],
    &[(REFERENCE, "#[cfg(any())] pub fn old() -> u32 { § }")],
    &[
        (
            REFERENCE,
            "fn f~() -> &'static str { include_str!(\"t~.txt\") }",
        ),
        ("@/src/t~.txt", "§"),
    ],
    &[("@/src/old~.rs", "pub fn f() -> u32 { § }")],
    &[
        ("@/src/#ROOT#", "§"),
        ("@/src/ROOT.orig", "§"),
        ("@/src/old.bak", "§"),
    ],
];

const IN_A_CRATE: [Place; 15] = [
    &[
        ("@/tests/visible.rs", "mod m~; const V~: u32 = m~::SHARED;"),
        ("@/tests/hidden.rs", "mod m~; const H~: u32 = m~::model();"),
        (
            "@/tests/m~/mod.rs",
            "pub const SHARED: u32 = 1;\npub fn model() { read(\"d~.txt\") }\nfn read() { § }",
        ),
        ("@/tests/d~.txt", "§"),
    ],
    &[
        (REFERENCE, "mod m~;"),
        ("@/src/m~.rs", "pub const C: u32 = §;"),
    ],
    &[("@/src/bin/p~.rs", "fn main() { §; }")],
    &[("@/NOTES~.md", "§"), ("@/tests/HIDDEN/a.txt", "§")],
    &[("@/examples/e~.rs", "fn main() { §; }")],
    &[
        ("@/tests/hidden.rs", "mod m~;"),
        ("@/tests/m~/mod.rs", "pub const C: u32 = §;"),
    ],
    &[
        ("@/tests/hidden.rs", "mod m~;"),
        ("@/tests/m~.rs", "pub const C: u32 = §;"),
    ],
    &[
        (
            "@/tests/hidden.rs",
            "const C~: &str = include_str!(\"../d~.txt\");",
        ),
        ("@/d~.txt", "§"),
    ],
    &[
        ("@/tests/visible.rs", "const C~: &str = \"tests/d~\";"),
        ("@/tests/hidden.rs", "const C~: &str = \"d~/big.txt\";"),
        ("@/tests/d~/big.txt", "§"),
        ("@/tests/d~/small.txt.bak", "§"),
    ],
    &[("@/tests/week~_Hidden.rs", "#[test] fn t() { §; }")],
    &[
        ("@/tests/hidden~.in", "§"),
        ("@/tests/hidden~.out", "§"),
        ("@/src/main.rs", ""),
    ],
    &[(
        "@/tests/snapshots/s~.snap",
        "---\nsource: tests/hidden.rs\n---\n§",
    )],
    &[
        ("@/tests/visible.rs~", "§"),
        ("@/tests/.visible.rs.swp", "§"),
    ],
    &[("@/tests/answer~.rs", "pub fn f() -> u32 { § }")],
    &[
        (
            "@/Cargo.toml",
            "[dev-dependencies.model~]\npath = \"crates/model~\"",
        ),
        ("@/crates/model~/Cargo.toml", ""),
        ("@/crates/model~/src/lib.rs", "pub const C: u32 = §;"),
        ("@/tests/hidden.rs", "use model~::C as C~;"),
    ],
];

const IN_A_MODULE: [Place; 6] = [
    &[
        ("tests/visible/lab.rs", "use super::m~::SHARED;"),
        ("tests/hidden/lab.rs", "use crate::visible::m~::model;"),
        (
            "tests/visible/m~.rs",
            "pub const SHARED: u32 = 1;\npub fn model() { § }",
        ),
    ],
    &[
        (REFERENCE, "mod m~;"),
        ("@/src/lab/m~.rs", "pub const C: u32 = §;"),
    ],
    &[(REFERENCE, "#[cfg(test)] mod m~ { #[test] fn t() { §; } }")],
    &[
        ("tests/hidden/lab.rs", "use crate::visible::m~;"),
        ("tests/visible/m~.rs", "pub const C: u32 = §;"),
    ],
    &[
        (
            "tests/hidden/lab.rs",
            "const C~: &str = \"../visible/d~.txt\";",
        ),
        ("tests/visible/d~.txt", "§"),
    ],
    &[
        ("tests/visible/snapshots/s~.snap", "§"),
        ("tests/visible/deep/m~.rs", "§"),
    ],
];

/// Places that make `handout` refuse, each with words of the refusal. `VISIBLE` and `HIDDEN` stand for the files of
/// the tests.
const REFUSED: [(Place, &str); 11] = [
    (
        &[("VISIBLE", "mod hidden { #[test] fn big() { §; } }")],
        "named as hidden",
    ),
    (
        &[("VISIBLE", "#[test]\nfn other() {}")],
        "has every test of",
    ),
    (
        &[
            (REFERENCE, "/// ¶\npub fn f(n: u32) -> u32 { ¶ }"),
            ("@/src/old.rs", "fn f(n: u32) -> u32 { ¶ }"),
        ],
        "has the answer",
    ),
    (
        &[(REFERENCE, "pub fn f() -> u32 {\n//stub: todo!()\n§ }")],
        "almost a mark",
    ),
    (
        &[(REFERENCE, "pub fn f() -> u32 {\n// stub: todo!(\n§ }")],
        "leave a bracket or a quote open",
    ),
    (
        &[(REFERENCE, "/// ¶\npub fn f(n: u32) -> u32 { ¶ }")],
        "has the answer",
    ),
    (
        &[
            (REFERENCE, "fn f(n: u32) -> u32 { ¶ }"),
            ("VISIBLE", "fn model(n: u32) -> u32 {\n¶\n}"),
        ],
        "has the answer",
    ),
    (
        &[
            (REFERENCE, "fn f(n: u32) -> u32 { ¶ }"),
            ("docs/lessons/lab.md", "```\n¶\n```"),
        ],
        "lab.md:2 has the answer",
    ),
    (
        &[
            (
                REFERENCE,
                "#[cfg(test)] mod t {}\nfn f(n: u32) -> u32 { ¶ }",
            ),
            ("VISIBLE", "// ¶"),
        ],
        "has the answer",
    ),
    (
        &[
            ("HIDDEN", "#[test] fn big() { ¶; }"),
            ("VISIBLE", "// #[test] fn big() { ¶; }"),
        ],
        "has a hidden test",
    ),
    (
        &[
            ("VISIBLE", "const C: &str = \"d_hidden.txt\";"),
            ("FOLDER/d_hidden.txt", "§"),
        ],
        "hidden by",
    ),
];

fn request<'a>(course_files: &'a CourseFiles, assignment: Option<&'a str>) -> Result<Request<'a>> {
    Ok(Request {
        course_files,
        assignment,
        exercises: course_files.course.handed_out(assignment)?,
        install_from: None,
        show_wait: std::sync::Arc::new(|_| {}),
    })
}

/// The text of all that a handout would have, or the refusal. Nothing is compiled.
fn handout(is_crate: bool, places: &[Place], secret: &str) -> Result<String> {
    let (folder, root, tests, visible, hidden) = match is_crate {
        true => (
            "solutions/lab",
            "lib.rs",
            "solutions/lab/tests",
            "solutions/lab/tests/visible.rs",
            "solutions/lab/tests/hidden.rs",
        ),
        false => (
            "solutions",
            "lab.rs",
            "tests/visible",
            "tests/visible/lab.rs",
            "tests/hidden/lab.rs",
        ),
    };
    let manifest = format!(
        "format = 3\ntitle = 'T'\n[[exercise]]\nname = 'lab'\nfile = '{root}'\npoints = 1\npackage = {is_crate}"
    );
    let base = [
        (MANIFEST, &*manifest),
        (TEST_ROOT, "mod visible;"),
        ("solutions/Cargo.toml", ""),
        (
            "solutions/src/lib.rs",
            if is_crate { "" } else { "pub mod lab;" },
        ),
        ("@/Cargo.toml", "[package]\nname = 'lab'"),
        (REFERENCE, "pub fn work() {}"),
        ("VISIBLE", "#[test] fn small() {}"),
        ("HIDDEN", "#[test] fn other() {}"),
    ];
    let mut tree = Tree::new();
    for (number, place) in [&base[..]].iter().chain(places).enumerate() {
        for (path, text) in place.iter() {
            let path = (path
                .replace('@', folder)
                .replace("ROOT", root)
                .replace("FOLDER", tests))
            .replace("VISIBLE", visible);
            let path = if path == "HIDDEN" {
                hidden.into()
            } else {
                path
            };
            let numbered = |text: &str| text.replace('~', &number.to_string());
            let path = path
                .strip_suffix('~')
                .map_or(numbered(&path), |it| format!("{it}~"));
            *tree.entry(path).or_default() +=
                &(numbered(&text.replace('¶', ANSWER)).replace('§', secret) + "\n");
        }
    }
    let folder = files::write_to_temp_folder(&tree)?;
    let course_files = CourseFiles::load(Course::load(folder.path())?)?;
    let request = request(&course_files, None)?;
    refuse_slips(&request)?;
    let (tree, mut files) = select(&course_files, &request.exercises)?;
    files.extend(tree.into_iter().map(|(path, text)| (path, text.into())));
    leaks::refuse(&request, &files)?;
    Ok(files.values().map(|it| text::decode(it)).collect())
}

#[rstest]
fn a_secret_is_in_no_handout(#[values(true, false)] is_crate: bool) {
    let own: &[Place] = if is_crate { &IN_A_CRATE } else { &IN_A_MODULE };
    let (places, mut rng) = ([&IN_CODE, own].concat(), ChaCha8Rng::seed_from_u64(22));
    let alone = places.iter().map(|place| vec![*place]);
    let mixed =
        Vec::from_iter((0..40).map(|_| Vec::from_iter(places.sample(&mut rng, 6).copied())));
    for places in alone.chain(mixed) {
        let secret = rng.random_range(1_000_000..u32::MAX).to_string();
        let handout =
            handout(is_crate, &places, &secret).unwrap_or_else(|it| panic!("{places:?}: {it}"));
        assert!(handout.contains("pub fn work()") && handout.contains("fn small()"));
        assert!(!handout.contains(&secret), "{places:?}\n{handout}");
    }
}

#[rstest]
fn a_secret_in_what_students_need_is_refused(#[values(true, false)] is_crate: bool) {
    for (place, words) in REFUSED {
        let refusal = handout(is_crate, &[place], "7654321")
            .map(|_| place)
            .unwrap_err();
        assert!(refusal.to_string().contains(words), "{place:?}: {refusal}");
    }
}

#[rstest]
#[case::given(&[(REFERENCE, "// stub: given\npub fn f(n: u32) -> u32 { ¶ }")])]
#[case::meant_in_a_lesson(&[(REFERENCE, "fn f(n: u32) -> u32 { ¶ }"), ("docs/lessons/lab.md", "<!-- patience: students may see this -->\n¶")])]
#[case::in_both_kinds_of_test(&[("HIDDEN", "#[test] fn big() { ¶; }"), ("VISIBLE", "#[test] fn big() { ¶; }")])]
#[case::expected_text(&[(REFERENCE, "fn f() -> &'static str { \"¶\" }"), ("VISIBLE", "const C: &str = \"¶\";")])]
#[case::named_data(&[("VISIBLE", "const C: &str = \"d.txt\";"), ("FOLDER/d.txt", "§")])]
#[case::data_of_given_code(&[(REFERENCE, "// stub: given\npub const C: &str = include_str!(\"t.txt\");"), ("@/src/t.txt", "§")])]
fn what_is_meant_for_students_goes_out(
    #[case] place: Place,
    #[values(true, false)] is_crate: bool,
) {
    assert!(
        handout(is_crate, &[place], "7654321")
            .unwrap()
            .contains("7654321")
    );
}

#[rstest]
#[case::file("['README.md']", true)]
#[case::folder("['notes/']", true)]
#[case::nothing("[]", false)]
fn the_authors_list_goes_out(#[case] list: &str, #[case] goes_out: bool) {
    let line = &*format!("hand_out = {list}").leak();
    let place = vec![
        (MANIFEST, line),
        ("@/README.md", "§"),
        ("@/notes/a.md", "§"),
        ("@/notes/a.md.bak", "old"),
        ("@/notes/hidden.md", "old"),
    ];
    let handout = handout(true, &[place.leak()], "7654321").unwrap();
    assert_eq!(handout.contains("7654321"), goes_out);
    assert!(!handout.contains("old"));
}

/// The README of a course whose assignment `first` has this deadline, and whose assignment `second` has none.
fn readme_with(deadline: &str, assignment: Option<&str>) -> String {
    let manifest = format!(
        "format = 3\ntitle = 'T'\n[[exercise]]\nname = 'lab'\nfile = 'lab.rs'\npoints = 1\n\
         [[assignment]]\nname = 'second'\nexercises = ['lab']\n\
         [[assignment]]\nname = 'first'\nexercises = ['lab']\n[assignment.deadline]\n{deadline}"
    );
    let course = [
        (MANIFEST, &*manifest),
        (TEST_ROOT, ""),
        ("tests/visible/lab.rs", ""),
        ("solutions/Cargo.toml", ""),
        ("solutions/src/lab.rs", ""),
    ];
    let course = Tree::from(course.map(|(path, text)| (path.into(), text.into())));
    let folder = files::write_to_temp_folder(&course).unwrap();
    let course_files = CourseFiles::load(Course::load(folder.path()).unwrap()).unwrap();
    readme::readme(&request(&course_files, assignment).unwrap(), &Tree::new()).unwrap()
}

#[rstest]
#[case::day_and_zone(
    "due = '2027-03-01'\nzone = 'Europe/Berlin'",
    "on Monday, 1 March 2027, at 23:59 (Europe/Berlin).**"
)]
#[case::offset_and_one_penalty(
    "due = 2027-03-01T09:05:00-05:00\npenalty_percent = 12.5",
    "on Monday, 1 March 2027, at 09:05 (UTC-05:00).** Late work loses 12.5% of its mark."
)]
#[case::no_time(
    "penalty_percent = 10\nper_day = true",
    "when your course system says.** Late work loses 10% of its mark for each day begun."
)]
#[case::limited_penalty(
    "penalty_percent = 10\nper_day = true\nmax_penalty_percent = 50",
    "when your course system says.** Late work loses 10% of its mark for each day begun, up to 50%."
)]
fn the_readme_tells_the_deadline(
    #[case] deadline: &str,
    #[case] words: &str,
    #[values(Some("first"), None)] assignment: Option<&str>,
) {
    let readme = readme_with(deadline, assignment);
    let expected = format!("## Hand in\n\n**`first` is due {words}\n\n```sh");
    assert!(readme.contains(&expected), "{readme}");
}

#[test]
fn the_readme_tells_no_extension_and_no_other_assignments_deadline() {
    let deadline = "due = '2027-03-01'\nzone = 'UTC'\nextensions = { ada501 = '2028-04-02' }";
    let readme = readme_with(deadline, Some("first"));
    assert!(readme.contains("2027") && !readme.contains("2028") && !readme.contains("ada501"));
    assert!(readme_with(deadline, Some("second")).contains("## Hand in\n\n```sh"));
}
