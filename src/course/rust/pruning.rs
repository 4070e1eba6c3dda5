//! Leaving out of a crate the exercises that a build does not need.
//!
//! Their stubs would cost compile time, and a student's harmless change could break them: a later
//! stub may derive `Clone` for a type that holds one which is no longer `Clone`.

use super::modules;
use crate::course::{Exercise, Tree};
use crate::text;

/// Empties the files of those of `spare` that no remaining code names, and removes their re-exports.
pub fn prune(tree: &mut Tree, mut spare: Vec<&Exercise>) {
    // A stub that is kept may name another, so this repeats until nothing changes.
    loop {
        let code = code_without(tree, &spare);
        let before = spare.len();
        spare.retain(|exercise| !is_named_in(&code, exercise, &tree[&exercise.work_path()]));
        if spare.len() == before {
            break;
        }
    }
    for exercise in &spare {
        tree.insert(exercise.work_path(), String::new());
    }
    let is_re_export = |line: &str| matches!(modules::declaration(line), Some(("pub use ", name)) if has(&spare, name));
    for source in tree.values_mut().filter(|it| it.lines().any(is_re_export)) {
        // The lines are blanked and not removed, to keep the line numbers.
        let blanked = |line| if is_re_export(line) { "" } else { line };
        *source = source.lines().flat_map(|it| [blanked(it), "\n"]).collect();
    }
}

/// The code of the crate without comments, and without the files and declarations of `spare`.
fn code_without(tree: &Tree, spare: &[&Exercise]) -> String {
    let mut code = Vec::new();
    for (path, source) in tree {
        if path.ends_with(".rs") && !spare.iter().any(|it| it.work_path() == *path) {
            code.extend(modules::code_lines(source, |name| has(spare, name)));
        }
    }
    code.join("\n")
}

/// Whether `code` has a path through the exercise's module, or a public name of its `stub`. A name
/// in a trailing comment or a string only keeps one stub too many, which is harmless.
fn is_named_in(code: &str, exercise: &Exercise, stub: &str) -> bool {
    let items = stub.lines().filter(|line| line.starts_with("pub "));
    let mut names = items.filter_map(|line| line.split(|c| !text::is_in_word(c)).nth(2));
    names.any(|name| text::after_word(code, name).next().is_some())
        || text::after_word(code, &exercise.name).any(|rest| rest.starts_with("::"))
}

fn has(exercises: &[&Exercise], name: &str) -> bool {
    exercises.iter().any(|it| it.name == name)
}
