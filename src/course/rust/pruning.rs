//! Leaving out of a crate the exercises that a build does not need.
//!
//! Their stubs would cost time, and could fail to compile over a student's harmless change: the stub
//! of a game derives `Clone`, which a pile that is tested alone need not have.

use crate::course::{Exercise, Tree};

/// Empties the files of those of `spare` that no remaining code names, and drops their re-exports.
pub fn prune(tree: &mut Tree, mut spare: Vec<&Exercise>) {
    // Keeping one stub may call for another.
    loop {
        let is_kept = |path: &String| !spare.iter().any(|exercise| exercise.work_path() == *path);
        let kept = tree
            .iter()
            .filter(|(path, _)| path.ends_with(".rs") && is_kept(path));
        let code: Vec<&str> = kept
            .flat_map(|(_, source)| source.lines())
            .map(without_comment)
            .collect();
        let code: Vec<&str> = code
            .into_iter()
            .filter(|line| !is_re_export(line, &spare))
            .collect();
        let code = code.join("\n");
        let before = spare.len();
        spare.retain(|exercise| !is_named_in(&code, exercise, &tree[&exercise.work_path()]));
        if spare.len() == before {
            break;
        }
    }
    for exercise in &spare {
        tree.insert(exercise.work_path(), String::new());
    }
    for source in tree
        .values_mut()
        .filter(|source| source.lines().any(|line| is_re_export(line, &spare)))
    {
        // Blank lines stay, so that line numbers do.
        let lines = source
            .lines()
            .map(|line| if is_re_export(line, &spare) { "" } else { line });
        *source = lines.flat_map(|line| [line, "\n"]).collect();
    }
}

/// Only whole-line comments, as `//` elsewhere may be in a string. Keeping a stub too many is harmless.
fn without_comment(line: &str) -> &str {
    if line.trim_start().starts_with("//") {
        ""
    } else {
        line
    }
}

fn is_re_export(line: &str, exercises: &[&Exercise]) -> bool {
    let module = line
        .strip_prefix("pub use ")
        .and_then(|path| path.split_once("::"));
    line.ends_with(';')
        && module.is_some_and(|(module, _)| exercises.iter().any(|e| e.name == module))
}

/// Whether `code` has a path through the exercise's module, or a public name of its `stub`.
fn is_named_in(code: &str, exercise: &Exercise, stub: &str) -> bool {
    let is_word = |c: char| c.is_alphanumeric() || c == '_';
    let items = stub.lines().filter(|line| line.starts_with("pub "));
    let names = items
        .filter_map(|line| line.split(|c| !is_word(c)).nth(2))
        .map(String::from);
    names.chain([format!("{}::", exercise.name)]).any(|name| {
        code.match_indices(&name).any(|(start, _)| {
            let after = &code[start + name.len()..];
            !code[..start].ends_with(is_word)
                && (name.ends_with(':') || !after.starts_with(is_word))
        })
    })
}
