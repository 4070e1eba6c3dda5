//! Taking out of a test crate what does not compile, so that the other tests can still run.
//!
//! A function keeps its signature where it can, and gets a body that fails whatever test reaches it.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use crate::course::Tree;
use crate::source::outline::{self, Edit, Item, Keyword, Outline};

/// The message of the panic in a body that has replaced one which does not compile.
pub const BROKEN: &str = "this does not compile";

/// Takes the test code that has errors at `spans` out of `files`, and returns whether anything has changed. Nothing
/// changes if an error is in code that is not a test's. `is_test_file` says which files have only test code.
pub fn isolate<'a>(
    files: &mut Tree,
    spans: impl Iterator<Item = (&'a str, &'a Range<usize>)>,
    is_test_file: impl Fn(&str) -> bool,
) -> bool {
    let mut edits = BTreeMap::<String, Vec<Edit>>::new();
    let outlines = files
        .iter()
        .map(|(path, source)| (path.as_str(), Outline::of(source)));
    let outlines: BTreeMap<&str, Outline> = outlines.collect();
    let is_test = |path: &str, item: &Item| is_test_file(path) || outlines[path].is_in_tests(item);
    let mut lost = Vec::new();
    for (path, bytes) in spans {
        let Some((&path, outline)) = outlines.get_key_value(path) else {
            continue;
        };
        let has_error = |item: &&Item| outline.bytes_of(item).contains(&bytes.start);
        let Some(item) = outline
            .items
            .iter()
            .rfind(has_error)
            .filter(|item| is_test(path, item))
        else {
            return false;
        };
        let (edit, names) = take_out(outline, item, bytes);
        edits.entry(path.into()).or_default().push(edit);
        lost.extend(names.into_iter().map(|name| (name, path, item)));
    }
    // Test code that uses a name which was taken out is taken out too. Otherwise the name could come to mean something
    // else, such as the standard library's `Vec`.
    let mut seen = BTreeSet::new();
    while let Some((name, home, owner)) = lost.pop() {
        for (&path, outline) in &outlines {
            let scope = owner.parent.filter(|_| path == home && !owner.is_public);
            let scope = scope.map_or(0..usize::MAX, |parent| outline.items[parent].tokens.clone());
            for item in outline.items.iter().filter(|it| scope.contains(&it.head)) {
                if let Some(at) = use_of(outline, item, name, path == home)
                    && is_test(path, item)
                    && seen.insert((path, at))
                {
                    let (edit, names) = take_out(outline, item, &outline.bytes(at, at));
                    edits.entry(path.into()).or_default().push(edit);
                    lost.extend(names.into_iter().map(|name| (name, path, item)));
                }
            }
        }
    }
    let mut has_changed = false;
    for (path, edits) in edits {
        let edited = outline::apply(&files[&path], edits);
        has_changed |= files.insert(path, edited.clone()) != Some(edited);
    }
    has_changed
}

/// The edit that takes out the error at `error` in `item`, and the names that are lost with it. The name `*` is that of
/// a glob import, and stands for any name.
fn take_out<'a>(
    outline: &'a Outline,
    item: &'a Item,
    error: &Range<usize>,
) -> (Edit, Vec<&'a str>) {
    let edit = |range, text: &str| outline::in_place(outline.source, range, text);
    if let (Keyword::Fn, Some(body)) = (item.keyword, outline.body_of(item))
        && body.contains(&error.start)
        && !outline.source[body.clone()].contains(BROKEN)
    {
        let failing = format!("{{ ::std::unimplemented!({BROKEN:?}) }}");
        return (edit(body, &failing), Vec::new());
    }
    if item.keyword != Keyword::Use {
        let is_named = ![Keyword::Impl, Keyword::Call].contains(&item.keyword);
        let names = is_named.then_some(item.name.as_str());
        return (edit(outline.bytes_of(item), ""), Vec::from_iter(names));
    }
    // If the error is in one name of a `use` list, only that name is taken out.
    let tokens = item.tokens.clone();
    let start = tokens.clone().rfind(|&at| {
        ["{", ",", "}"].contains(&outline.text(at)) && outline.bytes(at, at).end <= error.start
    });
    let end = start.and_then(|start| {
        (start + 1..tokens.end).find(|&at| ["{", ",", "}"].contains(&outline.text(at)))
    });
    let (bytes, tokens) = match start.zip(end) {
        Some((start, end)) if outline.text(end) != "{" && end > start + 1 => {
            let last = end - usize::from(outline.text(end) == "}");
            (outline.bytes(start + 1, last), start + 1..end)
        }
        _ => (outline.bytes_of(item), item.head + 1..tokens.end),
    };
    let last_parts = tokens.filter(|at| [",", "}", ";"].contains(&outline.text(at + 1)));
    let names = last_parts
        .map(|at| outline.text(at))
        .filter(|it| ![",", "}", "_", "self"].contains(it));
    (edit(bytes, ""), names.collect())
}

/// The index of the token at which `item` uses the bare `name`, apart from in the items inside it. Any function in the
/// same file may use a name from a lost glob import.
fn use_of(outline: &Outline, item: &Item, name: &str, is_same_file: bool) -> Option<usize> {
    if name == "*" {
        return item
            .brace
            .filter(|_| item.keyword == Keyword::Fn && is_same_file);
    }
    let has_items = item.keyword.has_items();
    let end = item.brace.filter(|_| has_items).unwrap_or(item.tokens.end);
    let keyword = outline.text(item.head);
    let is_use = |&at: &usize| {
        let before = |distance| outline.text(at.wrapping_sub(distance));
        let is_member = before(1) == "." && before(2) != ".";
        let is_in_path = [before(2), before(1)] == [":", ":"];
        outline.text(at) == name && !is_member && !is_in_path && before(1) != keyword
    };
    (item.tokens.start..end)
        .find(is_use)
        .filter(|_| item.keyword != Keyword::Use)
}
