//! The options of `patience add`, and the code that `--from`, `--solution` and `--stub` name.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use super::code::Version;
use super::manifest::Manifest;
use crate::course::Points;
use crate::course::package::manifest::{self, FILE};
use crate::files;
use crate::source::tokens;

pub struct Request {
    pub name: String,
    /// The crate to import. With `None`, the exercise is a small template to edit.
    pub from: Option<PathBuf>,
    pub solution: Option<PathBuf>,
    pub stub: Option<PathBuf>,
    /// Only the tests that have this in their names become rules.
    pub tests: Option<String>,
    pub points: Points,
}

/// The crate that `--from` names.
pub struct BaseCrate<'a> {
    pub folder: &'a Path,
    /// Whether `--from` names a single Rust file, for which a manifest was made up.
    pub is_one_file: bool,
    pub manifest: Manifest,
    pub version: Version,
    /// The path of its main file, such as `src/lib.rs`.
    pub root: String,
}

/// Another version of the base crate's code, which `--solution` or `--stub` names.
pub struct Alternative {
    pub path: PathBuf,
    pub version: Version,
    /// `None` if it has no manifest apart from that of the base crate.
    pub manifest: Option<Manifest>,
}

impl<'a> BaseCrate<'a> {
    /// `from` is a crate's folder, its `Cargo.toml`, or one Rust file. A crate of one file is called `name`.
    pub fn read(name: &str, from: &'a Path, request: &Request) -> Result<BaseCrate<'a>> {
        let shown = from.display();
        ensure!(
            from.exists(),
            "{shown} is not there. Give --from a crate's folder."
        );
        let parent = from.parent().filter(|it| *it != Path::new(""));
        let folder = match from.is_dir() {
            true => from,
            false => parent.unwrap_or(Path::new(".")),
        };
        let is_one_file = from.is_file() && from.extension() == Some("rs".as_ref());
        let (manifest, version) = if is_one_file {
            let has_main = tokens::count(&files::read_text(from)?, &["fn", "main", "("]) > 0;
            let root = format!("src/{}.rs", if has_main { "main" } else { "lib" });
            let version = Version::default().with_root(&root, from)?;
            (Manifest::for_file(name)?, version)
        } else {
            let path = folder.join(FILE);
            ensure!(
                path.is_file(),
                "{shown} has no Cargo.toml. Give --from a crate's folder, or a .rs file."
            );
            let mut manifest = Manifest::read(&path)?;
            manifest::refuse_unsupported(&path.to_string_lossy(), &manifest.text, &manifest.table)?;
            let version = read_crate(folder, &mut manifest)?;
            (manifest, version)
        };
        let root = main_file(&version, &manifest, request).with_context(|| {
            format!("{shown} has neither a library nor a program. Give it a src/lib.rs or a src/main.rs.")
        })?;
        Ok(BaseCrate {
            folder,
            is_one_file,
            manifest,
            version,
            root,
        })
    }

    /// Reads what `--solution` or `--stub` names: another copy of the crate or of its `src`, or a file in place of its
    /// main file. The path is tried as it was `typed`, and then inside the crate.
    pub fn alternative(&self, typed: &Path) -> Result<Alternative> {
        let candidates = [typed.to_path_buf(), self.folder.join(typed)];
        let Some(path) = candidates.into_iter().find(|it| it.exists()) else {
            let (typed, folder) = (typed.display(), self.folder.display());
            bail!("there is no {typed}, here or in {folder}. Check the path.");
        };
        let (folder, stem) = match path.is_dir() {
            true => (path.clone(), None),
            false => (path.with_file_name(""), path.file_stem()),
        };
        let stem = stem.unwrap_or_default().display();
        let beside = [folder.join(format!("Cargo-{stem}.toml")), folder.join(FILE)];
        let above = folder.ends_with("src").then(|| folder.with_file_name(FILE));
        let base_manifest = self.manifest.folder.join(FILE);
        let mut manifests = beside.into_iter().chain(above);
        let manifest =
            manifests.find(|it| it.is_file() && !files::is_same_file(it, &base_manifest));
        let mut manifest = manifest.map(|it| Manifest::read(&it)).transpose()?;
        let version = match &mut manifest {
            _ if path.is_file() => self.version.clone().with_root(&self.root, &path)?,
            Some(manifest) if folder.join(FILE).is_file() => read_crate(&folder, manifest)?,
            _ if folder.join("src").is_dir() => Version::of_folder(&folder.join("src"))?,
            _ => Version::of_folder(&folder)?,
        };
        Ok(Alternative {
            path,
            version,
            manifest,
        })
    }
}

/// The `src` of the crate in `folder`. A library or a program that lies outside is moved into it.
fn read_crate(folder: &Path, manifest: &mut Manifest) -> Result<Version> {
    let src = folder.join("src");
    let mut version = match src.is_dir() {
        true => Version::of_folder(&src)?,
        false => Version::default(),
    };
    for (kind, value) in &mut manifest.table {
        let targets = match value {
            _ if kind != "lib" && kind != "bin" => continue,
            toml::Value::Array(targets) => &mut targets[..],
            one => std::slice::from_mut(one),
        };
        for target in targets {
            let name = target.get("name").and_then(|it| it.as_str());
            let root = match kind.as_str() {
                "lib" => "src/lib.rs".into(),
                _ => format!("src/bin/{}.rs", name.unwrap_or("main")),
            };
            if let Some(toml::Value::String(path)) = target.get_mut("path")
                && !path.trim_start_matches("./").starts_with("src/")
            {
                version = version.with_root(&root, &folder.join(&path))?;
                *path = root;
            }
        }
    }
    Ok(version)
}

/// The file that students mainly write: the root of the library, or that of a program if there is no library. If
/// `--solution` or `--stub` names a `main.rs`, they write the program, even beside a library.
pub fn main_file(version: &Version, manifest: &Manifest, request: &Request) -> Option<String> {
    let mut named = request.solution.iter().chain(&request.stub);
    let wants_program = named.any(|path| path.ends_with("main.rs"));
    let roots = manifest::roots(&manifest.table, version.code.keys());
    let library = manifest::library_root(&manifest.table);
    let rank = |root: &String| (*root == library && !wants_program, root == "src/main.rs");
    roots.into_iter().rev().max_by_key(rank)
}
