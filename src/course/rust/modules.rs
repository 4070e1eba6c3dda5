//! The lines that tie modules into a crate: `mod card;` and `pub use card::Card;`.
//!
//! A handout of one assignment lacks those of the others, and `update` puts them together again.

use std::collections::BTreeMap;

use crate::course::Tree;

/// What kind of line this is (all before the name), and the module that it names.
pub fn read(line: &str) -> Option<(&str, &str)> {
    let code = line.split("//").next()?.trim_end().strip_suffix(';')?;
    let kinds = ["mod ", "pub mod ", "pub(crate) mod ", "pub use "];
    let kind = kinds.into_iter().find(|kind| code.starts_with(kind))?;
    Some((kind, code[kind.len()..].split("::").next()?))
}

/// Whether `line`, in the file at `path`, names a module whose file `is_there`.
pub fn leads_to(path: &str, line: &str, is_there: impl Fn(&String) -> bool) -> bool {
    let folder = (path.strip_suffix("/mod.rs"))
        .or(path.strip_suffix("/lib.rs"))
        .or(path.strip_suffix(".rs"));
    folder.zip(read(line)).is_some_and(|(folder, (_, name))| {
        is_there(&format!("{folder}/{name}.rs")) || is_there(&format!("{folder}/{name}/mod.rs"))
    })
}

/// Each file's lines that name another file of `tree`.
pub fn declarations(tree: &Tree) -> BTreeMap<String, Vec<String>> {
    let of_file = |(path, source): (&String, &String)| {
        let is_tie = |line: &&str| leads_to(path, line, |file| tree.contains_key(file));
        let lines: Vec<String> = source.lines().filter(is_tie).map(String::from).collect();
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
            if leads_to(path, line, |file| gone.contains(&file)) {
                let is_attached = |it: &mut &str| it.starts_with("///") || it.starts_with("#[");
                while kept.pop_if(is_attached).is_some() {}
            } else {
                kept.push(line);
            }
        }
        *source = kept.concat();
    }
}

/// Adds `line` to `source`, in order among the lines of its kind.
pub fn add_declaration(source: &mut String, line: &str) {
    let Some((kind, name)) = read(line) else {
        return;
    };
    let mut lines: Vec<&str> = source.lines().collect();
    let alike = lines.iter().enumerate().filter_map(|(at, other)| {
        let (other_kind, other_name) = read(other)?;
        (other_kind == kind).then_some((at, other_name))
    });
    let alike: Vec<(usize, &str)> = alike.collect();
    let mut place = match alike.iter().rfind(|(_, other)| *other <= name) {
        Some((at, _)) => at + 1,
        None => alike.first().map_or(lines.len(), |(at, _)| *at),
    };
    while place > 0
        && ["///", "#["]
            .iter()
            .any(|it| lines[place - 1].starts_with(it))
    {
        place -= 1;
    }
    lines.insert(place, line);
    *source = lines.join("\n") + "\n";
}
