//! Leaving out of a crate the exercises that a build does not need.
//!
//! Their stubs would cost compile time, and a student's harmless change could break them: a later
//! stub may derive `Clone` for a type that holds one which is no longer `Clone`.

use crate::course::{Exercise, Tree};
use crate::text;

/// Empties the file of each exercise in `spare` that no remaining code names, and removes its re-exports.
pub fn prune(tree: &mut Tree, mut spare: Vec<&Exercise>) {
    // A stub that is kept may name another, so this repeats until nothing changes.
    loop {
        let is_spare = |path: &str| spare.iter().any(|it| it.work_path() == path);
        let is_kept = |path: &str| path.ends_with(".rs") && !is_spare(path);
        let kept = tree.iter().filter(|(path, _)| is_kept(path));
        // A name in a trailing comment or a string only keeps one stub too many, which is harmless.
        let is_code =
            |line: &&str| !line.trim_start().starts_with("//") && !is_re_export(line, &spare);
        let lines = kept.flat_map(|(_, source)| source.lines());
        let code = lines.filter(is_code).collect::<Vec<_>>().join("\n");
        let before = spare.len();
        spare.retain(|exercise| !is_named_in(&code, exercise, &tree[&exercise.work_path()]));
        if spare.len() == before {
            break;
        }
    }
    for exercise in &spare {
        tree.insert(exercise.work_path(), String::new());
    }
    let is_gone = |line: &str| is_re_export(line, &spare);
    for source in tree.values_mut().filter(|it| it.lines().any(is_gone)) {
        // The lines are blanked and not removed, to keep the line numbers.
        let lines = source.lines().map(|it| if is_gone(it) { "" } else { it });
        *source = lines.flat_map(|line| [line, "\n"]).collect();
    }
}

fn is_re_export(line: &str, exercises: &[&Exercise]) -> bool {
    let path = line.strip_prefix("pub use ").unwrap_or("");
    let module = path.split_once("::").map_or("", |(module, _)| module);
    line.ends_with(';') && exercises.iter().any(|it| it.name == module)
}

/// Whether `code` has a path through the exercise's module, or a public name of its `stub`.
fn is_named_in(code: &str, exercise: &Exercise, stub: &str) -> bool {
    let items = stub.lines().filter(|line| line.starts_with("pub "));
    let mut names = items.filter_map(|line| line.split(|c| !text::is_in_word(c)).nth(2));
    names.any(|name| text::after_word(code, name).next().is_some())
        || text::after_word(code, &exercise.name).any(|rest| rest.starts_with("::"))
}
