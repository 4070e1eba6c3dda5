//! Starting a course: the one that is built into the program, or a blank one.

use std::path::Path;

use anyhow::{Context, Result};
use minijinja::context;

use super::destination::Destination;
use super::stubs;
use crate::course::workspace::{self, LOCK, Lock};
use crate::course::{BinaryTree, Course, CourseFiles, MANIFEST, TEST_ROOT, embedded};
use crate::ui::Lines;
use crate::{files, text};

const BLANK_FILES: [(&str, &str); 5] = [
    ("README.md", include_str!("blank/README.md")),
    ("solutions/Cargo.toml", include_str!("blank/solutions.toml")),
    (
        "solutions/src/lib.rs",
        "//! Exercises that share one library. Those from `patience add` are beside it.\n",
    ),
    (
        "tests/visible/mod.rs",
        "//! The visible tests of the shared library, with a module for each exercise.\n",
    ),
    (
        "tests/hidden/mod.rs",
        "//! Its hidden tests, which are in no handout.\n",
    ),
];
/// What a blank course takes from the built-in one.
const SHARED_FILES: [&str; 3] = [LOCK, TEST_ROOT, "tests/solutions.rs"];

/// Writes the built-in course to `folder`.
pub fn built_in(folder: &Path) -> Result<(Lines, Lock)> {
    let next = "To learn, go into that folder and run `patience`.\n\
                To teach, read docs/instructors.md there. It holds the answers, so give students a \
                `patience handout`.";
    let mut course = embedded::course();
    let manifest = with_own_seeds(&text::decode(&course[MANIFEST]))?;
    course.insert(MANIFEST.into(), manifest.into());
    write(folder, course, next)
}

/// `manifest` with a new random seed in each `compare`. The built-in seeds are public, so anyone could work out their
/// hidden games.
fn with_own_seeds(manifest: &str) -> Result<String> {
    const KEY: &str = ", seed = ";
    let mut parts = manifest.split(KEY);
    let mut changed = parts.next().unwrap_or_default().to_string();
    for rest in parts {
        // TOML's integers are signed, so a seed has only 63 bits.
        let seed = getrandom::u64().context("cannot get a random number")? >> 1;
        let rest = rest.trim_start_matches(|it: char| it.is_ascii_digit());
        changed += &format!("{KEY}{seed}{rest}");
    }
    Ok(changed)
}

/// Writes a course with no exercises to `folder`.
pub fn blank(folder: &Path) -> Result<(Lines, Lock)> {
    let mut course = embedded::course();
    course.retain(|path, _| SHARED_FILES.contains(&path.as_str()));
    for (path, root) in &mut course {
        if path.starts_with("tests/") {
            let allowed = "#[allow(unused_macros)]\nmacro_rules!";
            *root = text::decode(root).replace("macro_rules!", allowed).into();
        }
    }
    course.extend(BLANK_FILES.map(|(path, text)| (path.into(), text.into())));
    let absolute = std::path::absolute(folder)?;
    let name = absolute.file_name().unwrap_or("Course".as_ref());
    let title = toml::Value::from(name.display().to_string()).to_string();
    let manifest = workspace::render(include_str!("blank/course.toml.in"), context! { title })?;
    course.insert(MANIFEST.into(), manifest.into());
    let next = "Go into that folder, and add an exercise: `patience add NAME --from CRATE`, or \
                `patience add NAME` for a small one to edit.";
    write(folder, course, next)
}

fn write(folder: &Path, mut course: BinaryTree, next_step: &str) -> Result<(Lines, Lock)> {
    let destination = Destination::folder(folder)?;
    add_derived_files(&mut course)?;
    let lock = workspace::trim_lock(&mut course)?;
    destination.write(&course)?;
    let mut lines = Lines::default();
    lines.good(format!("Wrote the course to {}.", folder.display()));
    lines.plain(next_step);
    Ok((lines, lock))
}

/// Adds the workspace, and all that `patience stubs` would write.
fn add_derived_files(course: &mut BinaryTree) -> Result<()> {
    let temp = files::write_to_temp_folder(course)?;
    let course_files = CourseFiles::load(Course::load(temp.path())?)?;
    let derived = stubs::outdated(&course_files)?.into_iter();
    course.extend(derived.filter_map(|(path, content)| Some((path, content?))));
    let at_the_top = workspace::top_files(&course_files, false)?.into_iter();
    course.extend(at_the_top.map(|(path, text)| (path, text.into())));
    Ok(())
}
