//! Where Rust source declares a module (`mod dice;`, `pub use dice::Dice;`), and where it uses one.
//!
//! A handout of one assignment lacks the declarations of the others, and `update` adds them again.

use std::collections::BTreeMap;

use crate::files::Tree;
use crate::text;

/// If `line` is a declaration: all that comes before the name, and the module that it names.
pub fn declaration(line: &str) -> Option<(&str, &str)> {
    let code = line.split("//").next()?.trim_end().strip_suffix(';')?;
    let kinds = ["mod ", "pub mod ", "pub(crate) mod ", "pub use "];
    let kind = kinds.into_iter().find(|kind| code.starts_with(kind))?;
    Some((kind, code[kind.len()..].split("::").next()?))
}

/// Whether `line` has `module` in a `use` or at the start of a path.
pub fn is_used_on(line: &str, module: &str) -> bool {
    let is_import = || line.split_whitespace().find(|it| !it.starts_with("pub")) == Some("use");
    text::after_word(line, module).any(|rest| is_import() || rest.starts_with("::"))
}

/// Whether `line`, in the file at `path`, names a module whose file `is_there`.
pub fn declares_file(path: &str, line: &str, is_there: impl Fn(&String) -> bool) -> bool {
    let folder = (path.strip_suffix("/mod.rs"))
        .or(path.strip_suffix("/lib.rs"))
        .or(path.strip_suffix(".rs"));
    let (Some(folder), Some((_, name))) = (folder, declaration(line)) else {
        return false;
    };
    is_there(&format!("{folder}/{name}.rs")) || is_there(&format!("{folder}/{name}/mod.rs"))
}

/// Each file's lines that name another file of `tree`.
pub fn declarations(tree: &Tree) -> BTreeMap<String, Vec<String>> {
    let of_file = |(path, source): (&String, &String)| {
        let is_wanted = |line: &&str| declares_file(path, line, |file| tree.contains_key(file));
        let lines: Vec<String> = source.lines().filter(is_wanted).map(String::from).collect();
        (!lines.is_empty()).then(|| (path.clone(), lines))
    };
    tree.iter().filter_map(of_file).collect()
}

/// Removes from `part` the lines that name a file which only `whole` has.
#[cfg(feature = "instructor")]
pub fn remove_declarations(part: &mut Tree, whole: &Tree) {
    let gone: Vec<&String> = whole.keys().filter(|it| !part.contains_key(*it)).collect();
    for (path, source) in part {
        let mut kept: Vec<&str> = Vec::new();
        for line in source.split_inclusive('\n') {
            if declares_file(path, line, |file| gone.contains(&file)) {
                kept.truncate(start_of_item(&kept));
            } else {
                kept.push(line);
            }
        }
        *source = kept.concat();
    }
}

/// Adds `line` to `source`, in order among the lines of its kind.
pub fn add_declaration(source: &mut String, line: &str) {
    let Some((kind, name)) = declaration(line) else {
        return;
    };
    let mut lines: Vec<&str> = source.lines().collect();
    let alike = lines.iter().enumerate().filter_map(|(at, other)| {
        let (other_kind, other_name) = declaration(other)?;
        (other_kind == kind).then_some((at, other_name))
    });
    let alike: Vec<(usize, &str)> = alike.collect();
    let place = match alike.iter().rfind(|(_, other)| *other <= name) {
        Some((at, _)) => at + 1,
        None => alike.first().map_or(lines.len(), |(at, _)| *at),
    };
    lines.insert(start_of_item(&lines[..place]), line);
    *source = lines.join("\n") + "\n";
}

/// Where the item that follows the lines `above` starts, with its docs and attributes.
fn start_of_item(above: &[&str]) -> usize {
    let is_other = |line: &&str| !line.starts_with("///") && !line.starts_with("#[");
    above.iter().rposition(is_other).map_or(0, |at| at + 1)
}
