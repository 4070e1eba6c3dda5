//! No mark is silently wrong after a small slip in the course, the download or the sheet.
//!
//! A class is graded, one input is damaged, and the class is graded again. Then every mark must be
//! unchanged or held, or the run must stop with no mark replaced.
//!
//! A slip that leaves another valid input cannot be noticed by any program. Each test says which
//! of those it leaves out.
//!
//! The tests try a seeded sample of each kind of damage. To search further:
//!
//! ```sh
//! DAMAGE_SEED=2 DAMAGES_PER_KIND=50 cargo test --test slow damage::
//! ```

mod class;
mod text;

use std::collections::BTreeMap;

use rand::SeedableRng;
use rand::rngs::ChaCha8Rng;
use rand::seq::SliceRandom;
use rstest::rstest;

use class::{Damage, GradedClass, Outcome, SHEET, System};

/// Every damage that a test may try, by kind.
#[derive(Default)]
struct Damages(BTreeMap<String, Vec<Damage>>);

impl Damages {
    fn add(&mut self, kind: &str, damage: Damage) {
        self.0.entry(kind.into()).or_default().push(damage);
    }

    /// Adds each of `versions` as a new content of the file at `path`.
    fn add_versions(&mut self, kind: &str, path: &str, versions: Vec<impl Into<Vec<u8>>>) {
        for content in versions {
            self.add(kind, Damage::Rewrite(path.into(), content.into()));
        }
    }

    /// Tries a sample of each kind, and fails with all that break the promise.
    fn try_on(self, class: &GradedClass, per_kind: u64) {
        let setting = |name| std::env::var(name).ok().map(|it| it.parse().unwrap());
        let mut rng = ChaCha8Rng::seed_from_u64(setting("DAMAGE_SEED").unwrap_or(1));
        let per_kind = setting("DAMAGES_PER_KIND").unwrap_or(per_kind);
        let (mut faults, mut noticed) = (Vec::new(), 0);
        for (kind, mut damages) in self.0 {
            damages.shuffle(&mut rng);
            for damage in damages.iter().take(per_kind as usize) {
                match class.grade_after(damage) {
                    Outcome::Unchanged => {}
                    Outcome::Noticed => noticed += 1,
                    Outcome::Wrong(how) => {
                        faults.push(format!("== {kind}: {}\n{how}", class.describe(damage)));
                    }
                }
            }
        }
        assert!(faults.is_empty(), "\n{}", faults.join("\n"));
        assert!(noticed > 0, "no damage reached the program");
    }
}

/// Left out: changed values in `course.toml` and lost lines of its deadline, which make another
/// course. Tests that the reference still passes are valid too, but may ask for more or less. So
/// after a slip in a test, partly right work may get another mark. No other work may.
#[test]
fn a_slip_in_the_course() {
    let class = GradedClass::new(System::Canvas);
    let mut damages = Damages::default();
    let tests = [
        "tests/visible/change.rs",
        "tests/visible/coin.rs",
        "tests/visible/purse.rs",
        "tests/visible/snapshots/coin_errors.snap",
        "tests/hidden/coin.rs",
        "tests/hidden/purse.rs",
    ];
    let given = [
        "solutions/src/lib.rs",
        "solutions/src/money/mod.rs",
        "solutions/src/money/errors.rs",
    ];
    let reference = [
        "solutions/src/money/coin.rs",
        "solutions/src/money/purse.rs",
    ];
    for (part, paths) in [
        ("a test", &tests[..]),
        ("given code", &given),
        ("the reference", &reference),
    ] {
        for path in paths {
            let source = class.course.read(path);
            // A slip in a doc comment would cost a whole run, and show nothing.
            let is_code = |line: &str| !line.contains("///") && !line.contains("//!");
            let typos = text::typos(&source, is_code);
            damages.add_versions(&format!("a typo in {part}"), path, typos);
            let dropped = text::dropped_lines(&source, is_code);
            damages.add_versions(&format!("a dropped line in {part}"), path, dropped);
            let doubled = text::doubled_lines(&source, is_code);
            damages.add_versions(&format!("a doubled line in {part}"), path, doubled);
            damages.add_versions("another encoding", path, text::encodings(&source));
        }
    }

    let path = "course.toml";
    let manifest = class.course.read(path);
    let is_deadline = |line: &str| class::DEADLINE.contains(line);
    let dropped = text::dropped_lines(&manifest, |line| !is_deadline(line));
    damages.add_versions("a dropped line in course.toml", path, dropped);
    let doubled = text::doubled_lines(&manifest, |_| true);
    damages.add_versions("a doubled line in course.toml", path, doubled);
    damages.add_versions("a typo in a key", path, text::typos_in_keys(&manifest));
    damages.add_versions(
        "another encoding of course.toml",
        path,
        text::encodings(&manifest),
    );
    damages.try_on(&class, 1);
}

/// Left out: a changed or cut `.rs` file and a missing entry, which a student may well have handed
/// in so, and a change to `LATE`, which is all that Canvas says about the time.
#[rstest]
fn a_slip_in_the_download(#[values(System::Canvas, System::Moodle)] system: System) {
    let class = GradedClass::new(system);
    let mut damages = Damages::default();
    for (path, content) in &class.download {
        if !path.ends_with(".rs") {
            let cut = (0..content.len()).map(|length| &content[..length]);
            damages.add_versions("a truncated archive", path, cut.collect());
            let flip = |index: usize| {
                let mut changed = content.clone();
                changed[index] ^= 0x10;
                changed
            };
            damages.add_versions(
                "a flipped bit",
                path,
                (0..content.len()).map(flip).collect(),
            );
        }

        let inside = path.strip_prefix("download/").unwrap();
        // Moodle's entry is a folder, and Canvas's the file itself.
        let (entry, file) = inside.split_at(inside.find('/').unwrap_or(inside.len()));
        let mut rename = |kind: &str, entry: &str, file: &str| {
            let renamed = format!("download/{entry}{file}");
            if renamed != *path && renamed.contains("_LATE_") == path.contains("_LATE_") {
                damages.add(kind, Damage::Rename(path.clone(), renamed));
            }
        };
        for start in [".", "._", "#", "~$", "-", " ", "Copy of "] {
            rename("an odd start", &format!("{start}{entry}"), file);
        }
        for end in ["~", ".bak", " (1)", ".txt", ".csv", ".part", " "] {
            rename("an odd ending", &format!("{entry}{end}"), file);
            rename("an odd ending", entry, &format!("{file}{end}"));
        }
        for name in [
            entry.to_uppercase(),
            entry.replace('_', " "),
            entry.replace(' ', "_"),
        ] {
            rename("another spelling", &name, file);
        }
        for name in text::typos(entry, |_| true) {
            rename("a typo in an entry's name", &name, file);
        }
        for name in text::typos(file, |_| true) {
            rename("a typo in a file's name", entry, &name);
        }
    }
    damages.try_on(&class, 1);
}

/// Left out: a number, such as the maximum, that becomes another number.
#[rstest]
fn a_slip_in_the_sheet(#[values(System::Canvas, System::Moodle)] system: System) {
    let class = GradedClass::new(system);
    let rows = system.sheet();
    let sheet = text::csv(&rows, b',');
    let mut damages = Damages::default();
    let mut add = |kind, versions: Vec<String>| damages.add_versions(kind, SHEET, versions);
    add("a typo", text::typos(&sheet, |_| true));
    add("a dropped line", text::dropped_lines(&sheet, |_| true));
    add("a doubled line", text::doubled_lines(&sheet, |_| true));
    add(
        "one separator",
        text::replacements(&sheet, ',', &["", ",,", ";", "."]),
    );
    add(
        "one quote",
        text::replacements(&sheet, '"', &["", "\"\"", "”"]),
    );
    for (row, cells) in rows.iter().enumerate() {
        for column in 0..cells.len() {
            let with = |value: &str| {
                let mut rows = rows.clone();
                rows[row][column] = value.into();
                text::csv(&rows, b',')
            };
            add("a cell", ["", "-", "#####", "#REF!"].map(with).into());
        }
    }
    for separator in *b",;\t" {
        let saved = text::csv(&rows, separator);
        let mut rows = rows.clone();
        rows.iter_mut()
            .flatten()
            .for_each(|cell| *cell = cell.replace(".00", ",00"));
        add("all separators", vec![saved, text::csv(&rows, separator)]);
    }
    if system == System::Moodle {
        let respelt = |spelling: &&str| text::csv(&class::worksheet(spelling), b',');
        add("all dates", DATE_SPELLINGS.iter().map(respelt).collect());
    }
    damages.add_versions("another encoding", SHEET, text::encodings(&sheet));
    damages.try_on(&class, 3);
}

/// How spreadsheets in several countries save a time, as formats for `strftime`.
const DATE_SPELLINGS: [&str; 12] = [
    "%Y-%m-%d %H:%M:%S",
    "%Y-%m-%dT%H:%M",
    "%Y/%m/%d %H:%M",
    "%-m/%-d/%Y %-H:%M",
    "%-m/%-d/%y %-I:%M %p",
    "%d/%m/%Y %H:%M",
    "%d/%m/%y %H:%M",
    "%d.%m.%Y %H:%M",
    "%d-%b-%y",
    "%-m/%-d/%Y",
    "%B %-d, %Y %-I:%M %p",
    "%H:%M",
];
