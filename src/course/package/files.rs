//! Reading a package's files from the disk.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use walkdir::WalkDir;

use super::manifest::{CONFIG, FILE, LOCK};
use crate::course::BinaryTree;
use crate::course::file_names::is_left_over;
use crate::source::syntax;
use crate::source::tokens::{self, Kind};
use crate::{files, text};

/// The name of a placeholder file in an empty folder, which git and handouts would otherwise lose. No test sees it.
pub const EMPTY_FOLDER: &str = ".empty-folder";
/// The largest size of a package. A handout holds each file twice, and `update` accepts at most 64 MiB.
const MAX_BYTES: usize = 16 << 20;

/// The text of each string in `source`.
pub fn strings_in(source: &str) -> Vec<String> {
    let mut tokens = tokens::tokenize(source).unwrap_or_default();
    tokens.retain(|it| it.kind == Kind::Literal);
    let strings = tokens.iter().map(|it| syntax::string_value(&it.text));
    strings.flatten().collect()
}

/// The sorted paths of the files below `folder`, without `target` and what tools have left. A name that starts with a
/// dot is left out at the top and in `src`, apart from cargo's settings. Elsewhere it may be data.
pub fn list_files(folder: &Path) -> Result<Vec<String>> {
    let relative = |path: &Path| {
        let parts = path.strip_prefix(folder).into_iter().flatten();
        Vec::from_iter(parts.map(|part| part.to_string_lossy())).join("/")
    };
    let is_wanted = |entry: &walkdir::DirEntry| {
        let (path, name) = (relative(entry.path()), entry.file_name().to_string_lossy());
        let belongs_to_a_tool =
            path.starts_with('.') || (path.starts_with("src/") && name.starts_with('.'));
        let is_left_over = is_left_over(&name) || belongs_to_a_tool || path == "target";
        entry.depth() == 0 || !is_left_over || [".cargo", CONFIG].contains(&path.as_str())
    };
    let mut paths = Vec::new();
    let entries = WalkDir::new(folder).follow_links(true).into_iter();
    for entry in entries.filter_entry(is_wanted) {
        // Skip a link that leads nowhere, such as an editor's lock on a file.
        let cause = entry.as_ref().err().and_then(walkdir::Error::io_error);
        if cause.is_some_and(|it| it.kind() == std::io::ErrorKind::NotFound) {
            continue;
        }
        let entry = entry.with_context(|| format!("cannot list {}", folder.display()))?;
        let path = relative(entry.path());
        let is_data = path.contains('/') && !path.starts_with("src/");
        let is_empty = || entry.path().read_dir().is_ok_and(|it| it.count() == 0);
        if entry.file_type().is_file() {
            paths.push(path);
        } else if is_data && is_empty() {
            paths.push(format!("{path}/{EMPTY_FOLDER}"));
        }
    }
    paths.sort();
    Ok(paths)
}

/// The wanted files below `folder`. Source is decoded, and data stays as it is.
pub fn read_files(folder: &Path, is_wanted: impl Fn(&str) -> bool) -> Result<BinaryTree> {
    const SOURCE: [&str; 4] = [".rs", FILE, LOCK, CONFIG];
    let (mut tree, mut size) = (BinaryTree::new(), 0);
    for path in list_files(folder)?.into_iter().filter(|it| is_wanted(it)) {
        let file = folder.join(&path);
        let is_source = SOURCE.iter().any(|it| path.ends_with(it));
        let bytes = if path.ends_with(EMPTY_FOLDER) {
            Vec::new()
        } else if is_source {
            files::read_text(&file)?.into_bytes()
        } else {
            files::read_bytes(&file, MAX_BYTES as u64)?
        };
        size += bytes.len();
        ensure!(
            size <= MAX_BYTES,
            "{} holds over {} MiB. Remove what the tests do not need.",
            folder.display(),
            MAX_BYTES >> 20
        );
        tree.insert(path, bytes);
    }
    Ok(tree)
}

/// The text of a student's file in `src`. A Rust file is always decoded. Any other is taken as it is, and gives
/// `None` unless it is UTF-8.
pub fn as_text(path: &str, bytes: &[u8]) -> Option<String> {
    match path.to_lowercase().ends_with(".rs") {
        true => Some(text::decode(bytes)),
        false => str::from_utf8(bytes).ok().map(String::from),
    }
}
