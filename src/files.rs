//! Reading and writing files, with errors that name the file.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use tempfile::{NamedTempFile, TempDir};
use walkdir::WalkDir;

use crate::text;

/// Text files by their relative paths, with `/`.
pub type Tree = BTreeMap<String, String>;

/// Files of any kind, by their relative paths, with `/`.
pub type BinaryTree = BTreeMap<String, Vec<u8>>;

/// The most that a source file, a script or a `course.toml` may hold.
pub const MAX_TEXT_BYTES: u64 = 1 << 20;

/// How the name of a file starts while it is being written.
pub const DRAFT: &str = ".draft-";

pub fn read(path: &Path) -> Result<Vec<u8>> {
    fs::read(path).with_context(|| format!("cannot read {}", path.display()))
}

/// The text of a file, however an editor saved it (see [`text::decode`]).
pub fn read_text(path: &Path) -> Result<String> {
    read_text_up_to(path, MAX_TEXT_BYTES)
}

/// A warning if the text file `path` in `root` has bytes that [`read_text`] cannot decode.
pub fn encoding_warning(root: &Path, path: &str) -> Option<String> {
    let line = text::first_undecodable_line(&read(&root.join(path)).ok()?)?;
    Some(format!(
        "{path}:{line} has a character that is read as \u{fffd}. Save the file as UTF-8."
    ))
}

pub fn read_text_up_to(path: &Path, limit: u64) -> Result<String> {
    Ok(text::decode(&read_bytes(path, limit)?))
}

/// The bytes of a file. One with more than `limit` is an error.
pub fn read_bytes(path: &Path, limit: u64) -> Result<Vec<u8>> {
    let name = path.display().to_string();
    let file = File::open(path).with_context(|| format!("cannot read {name}"))?;
    read_stream(file, &name, limit)
}

/// All the bytes of `stream`, which errors call `name`. More than `limit` is an error.
pub fn read_stream(stream: impl Read, name: &str, limit: u64) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    stream
        .take(limit + 1)
        .read_to_end(&mut bytes)
        .with_context(|| format!("cannot read {name}"))?;
    ensure!(
        bytes.len() as u64 <= limit,
        "{name} is over the limit of {} MiB. Check that it is the file you meant.",
        limit >> 20
    );
    Ok(bytes)
}

/// Writes a file completely or not at all, and creates its folder if needed.
pub fn write_atomically(path: &Path, content: impl AsRef<[u8]>) -> Result<()> {
    let write = || -> io::Result<File> { Ok(draft_of(path, content.as_ref())?.persist(path)?) };
    (write().map(drop)).with_context(|| format!("cannot write {}", path.display()))
}

/// A temporary file beside `path` that holds all of `content`, ready to be renamed.
pub fn draft_of(path: &Path, content: &[u8]) -> io::Result<NamedTempFile> {
    let folder = match path.parent() {
        Some(parent) if !parent.as_os_str().is_empty() => parent,
        _ => Path::new("."),
    };
    fs::create_dir_all(folder)?;
    // `make_in` gives the usual permissions. `tempfile`'s default is for the owner alone.
    let mut draft = tempfile::Builder::new()
        .prefix(DRAFT)
        .make_in(folder, |draft| File::create_new(draft))?;
    draft.write_all(content)?;
    draft.as_file().sync_data()?;
    Ok(draft)
}

/// Whether `path` is a temporary file that a killed [`write_atomically`] left behind.
#[cfg(feature = "instructor")]
pub fn is_draft(path: &Path) -> bool {
    name_of(path).starts_with(DRAFT)
}

/// Like [`write_atomically`], but does not touch a file that already has this content.
pub fn write_if_changed(path: &Path, content: impl AsRef<[u8]>) -> Result<()> {
    if fs::read(path).is_ok_and(|old| old == content.as_ref()) {
        return Ok(());
    }
    write_atomically(path, content)
}

/// The files below `folder`, as sorted relative paths with `/`. Hidden files are left out.
pub fn list(folder: &Path) -> Result<Vec<String>> {
    let mut paths = Vec::new();
    if !folder.is_dir() {
        return Ok(paths);
    }
    let visible = |entry: &walkdir::DirEntry| {
        entry.depth() == 0 || !entry.file_name().to_string_lossy().starts_with('.')
    };
    for entry in WalkDir::new(folder).into_iter().filter_entry(visible) {
        let entry = entry.with_context(|| format!("cannot list {}", folder.display()))?;
        if entry.path().is_file() {
            let parts = entry.path().strip_prefix(folder)?.iter();
            let parts: Vec<_> = parts.map(|part| part.to_string_lossy()).collect();
            paths.push(parts.join("/"));
        }
    }
    paths.sort();
    Ok(paths)
}

/// Turns the error for a file that is not there into `None`.
pub fn if_present<T>(result: Result<T>) -> Result<Option<T>> {
    let is_not_found = |cause: &io::Error| cause.kind() == io::ErrorKind::NotFound;
    match result {
        Err(error) if error.downcast_ref().is_some_and(is_not_found) => Ok(None),
        other => other.map(Some),
    }
}

/// `path` without links or `..`, although its last parts may not exist yet.
#[cfg(feature = "instructor")]
pub fn resolved(path: &Path) -> PathBuf {
    let path = std::path::absolute(path).unwrap_or_else(|_| path.to_path_buf());
    let existing = path.ancestors().find_map(|ancestor| {
        let rest = path.strip_prefix(ancestor).ok()?;
        Some(ancestor.canonicalize().ok()?.join(rest))
    });
    existing.unwrap_or(path)
}

#[cfg(feature = "instructor")]
pub fn is_same_file(one: &Path, other: &Path) -> bool {
    resolved(one) == resolved(other)
}

/// All that is directly in `folder`, sorted. A folder that is not there is empty.
pub fn paths_in(folder: &Path) -> Result<Vec<PathBuf>> {
    let list =
        || -> io::Result<Vec<_>> { fs::read_dir(folder)?.map(|it| Ok(it?.path())).collect() };
    let listed = list().with_context(|| format!("cannot list {}", folder.display()));
    let mut paths = if_present(listed)?.unwrap_or_default();
    paths.sort();
    Ok(paths)
}

/// The last part of a path that is text, with `/` between its parts.
pub fn last_part(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

/// The last part of `path`.
pub fn name_of(path: &Path) -> String {
    let name = path.file_name().unwrap_or_default();
    name.to_string_lossy().into_owned()
}

/// Moves a file or a folder, if it is there, and creates the folder that it goes into.
#[cfg(feature = "instructor")]
pub fn move_if_present(from: &Path, to: &Path) -> Result<()> {
    if from.exists() {
        to.parent().map_or(Ok(()), make_folder)?;
        fs::rename(from, to).with_context(|| format!("cannot move {}", from.display()))?;
    }
    Ok(())
}

/// Removes a file, if it is there.
pub fn remove_file(path: &Path) -> Result<()> {
    let removed = fs::remove_file(path);
    if_present(removed.with_context(|| format!("cannot remove {}", path.display()))).map(drop)
}

/// Removes a folder with all that is in it, if it is there.
pub fn remove_folder(folder: &Path) -> Result<()> {
    let removed = fs::remove_dir_all(folder);
    if_present(removed.with_context(|| format!("cannot remove {}", folder.display()))).map(drop)
}

pub fn make_folder(folder: &Path) -> Result<()> {
    fs::create_dir_all(folder)
        .with_context(|| format!("cannot make the folder {}", folder.display()))
}

/// Opens a lock file, without locking it. The system releases a lock when its process ends.
pub fn open_lock_file(path: &Path) -> Result<File> {
    path.parent().map_or(Ok(()), make_folder)?;
    let file = File::options()
        .write(true)
        .create(true)
        .truncate(false)
        .open(path);
    file.with_context(|| format!("cannot write {}", path.display()))
}

/// Whether the file is empty or starts with `magic`.
pub fn is_empty_or_starts_with(path: &Path, magic: &[u8]) -> bool {
    let mut start = Vec::new();
    let read =
        File::open(path).and_then(|file| file.take(magic.len() as u64).read_to_end(&mut start));
    read.is_ok() && (start.is_empty() || start == magic)
}

/// Fails if `path` has content that does not start with `magic`, so that a mistyped name cannot overwrite another
/// kind of file. For the message, `kind` names the expected kind, and `flag` the option that gave the path.
pub fn check_replaceable(path: &Path, magic: &[u8], kind: &str, flag: &str) -> Result<()> {
    ensure!(
        !path.exists() || is_empty_or_starts_with(path, magic),
        "{} is there already, and is no {kind}. Give {flag} another name.",
        path.display()
    );
    Ok(())
}

/// Writes `tree` to a new temporary folder, for code that can only read it from a disk.
pub fn write_to_temp_folder(tree: &BTreeMap<String, impl AsRef<[u8]>>) -> Result<TempDir> {
    let folder = TempDir::new().context("cannot make a temporary folder")?;
    write_tree(folder.path(), tree)?;
    Ok(folder)
}

/// Writes each file of `tree` below `folder`. The writes are not atomic, so use it only for a folder that can be made
/// again.
pub fn write_tree(folder: &Path, tree: &BTreeMap<String, impl AsRef<[u8]>>) -> Result<()> {
    for (path, content) in tree {
        write_file(&folder.join(path), content.as_ref())?;
    }
    Ok(())
}

/// Writes a file, not atomically, and creates its folder if needed. On Unix, a new file that starts with `#!/` is
/// made executable.
pub fn write_file(path: &Path, content: &[u8]) -> Result<()> {
    path.parent().map_or(Ok(()), make_folder)?;
    let mut options = File::options();
    #[cfg(unix)]
    if content.starts_with(b"#!/") {
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o755);
    }
    let file = options.write(true).create(true).truncate(true).open(path);
    (file.and_then(|mut file| file.write_all(content)))
        .with_context(|| format!("cannot write {}", path.display()))
}
