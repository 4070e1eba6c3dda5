//! Choosing what of an ordinary crate goes into the course. What the tests do not need stays out, as
//! it may hold the answer.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use super::Request;
use super::code::{self, Version};
use super::manifest::Manifest;
use crate::author::listing::listing;
use crate::author::mentions::Mentions;
use crate::course::BinaryTree;
use crate::course::package::manifest::{self, FILE, LOCK, table_at};
use crate::course::package::{self, STUB_FOLDER};
use crate::source::tokens;
use crate::{files, text};

#[derive(Default)]
pub struct Imported {
    /// The package, by its own paths.
    pub files: BinaryTree,
    /// The student's main file. Like those that are `given`, it is relative to `src`.
    pub file: String,
    pub given: Vec<String>,
    /// The files and folders of a whole starter, beside its code and its tests.
    pub listed: Vec<String>,
    /// Where its files came from, by the start of their paths in the package.
    pub origins: Vec<(String, PathBuf)>,
    /// A file whose tests the solution has changed, as students cannot.
    pub changed_test: Option<String>,
    /// What the instructor should know.
    pub notes: Vec<String>,
}

/// The reference or the starter, as the instructor has named it.
struct Named {
    path: PathBuf,
    version: Version,
    /// Its own, if it has one apart from that of `--from`.
    manifest: Option<Manifest>,
}

/// `from` is a crate's folder, its `Cargo.toml`, or one Rust file.
pub fn import(name: &str, from: &Path, request: &Request) -> Result<Imported> {
    let shown = from.display();
    ensure!(
        from.exists(),
        "{shown} is not there. Give --from a crate's folder."
    );
    let parent = from.parent().filter(|it| *it != Path::new(""));
    let folder = if from.is_dir() {
        from
    } else {
        parent.unwrap_or(Path::new("."))
    };
    let is_one_file = from.is_file() && from.extension() == Some("rs".as_ref());
    let (mut manifest, mut own) = if is_one_file {
        let has_main = tokens::count(&files::read_text(from)?, &["fn", "main", "("]) > 0;
        let root = if has_main {
            "src/main.rs"
        } else {
            "src/lib.rs"
        };
        (
            Manifest::for_file(name)?,
            Version::default().with_root(root, from)?,
        )
    } else {
        let path = folder.join(FILE);
        ensure!(
            path.is_file(),
            "{shown} has no Cargo.toml. Give --from a crate's folder, or a .rs file."
        );
        let mut manifest = Manifest::read(&path)?;
        manifest::refuse_unsupported(&path.display().to_string(), &manifest.text, &manifest.table)?;
        let version = read_crate(folder, &mut manifest)?;
        (manifest, version)
    };
    let wants_program = request
        .solution
        .iter()
        .chain(&request.stub)
        .any(|it| it.ends_with("main.rs"));
    let root = main_file(&own, &manifest, wants_program).with_context(|| {
        format!(
            "{shown} has neither a library nor a program. Give it a src/lib.rs or a src/main.rs."
        )
    })?;
    let [solution, starter] = [&request.solution, &request.stub].map(|typed| {
        typed
            .as_ref()
            .map(|it| find(it, folder, &root, &own, &manifest))
            .transpose()
    });
    let (solution, starter) = (solution?, starter?);

    let mut imported = Imported::default();
    for (named, top) in [(&solution, "src"), (&starter, STUB_FOLDER)] {
        let origin = named.as_ref().map_or(from, |it| &it.path);
        let src = Some(origin.join("src")).filter(|it| it.is_dir());
        imported.origins.push(match origin.is_dir() {
            true => (top.into(), src.unwrap_or(origin.into())),
            false => (root.replacen("src", top, 1), origin.into()),
        });
    }
    imported.origins.push((String::new(), folder.join("")));
    let mut reference = solution.as_ref().map_or(&own, |it| &it.version).clone();
    let mut stub = starter.as_ref().map(|it| it.version.clone());
    // The solution may lie inside the crate, even as one of its programs or tests.
    let mut answers = reference.code.clone();
    let is_inside = solution
        .iter()
        .any(|it| files::resolved(&it.path).starts_with(files::resolved(folder)));
    answers.retain(|path, text| {
        is_inside && !text.trim().is_empty() && own.code.get(path) != Some(text)
    });
    let is_stray_answer = |path: &String, text: &str| {
        !answers.contains_key(path) && answers.values().any(|it| it == text)
    };
    for version in [&mut own, &mut reference].into_iter().chain(&mut stub) {
        let strays = version
            .code
            .extract_if(.., |path, text| is_stray_answer(path, text));
        strays.for_each(|(path, _)| manifest.drop_program(&path));
    }
    if reference.code != own.code {
        stub.get_or_insert(own);
    }
    let in_code = stub
        .as_ref()
        .and_then(|stub| code::changed_unit_tests(stub, &reference, &manifest.table));
    imported.changed_test = in_code.or_else(|| changed_test_file(folder, &solution.as_ref()?.path));
    // A whole starter crate goes out as it is. Of any other stub, only what its code uses does.
    let whole_starter = starter
        .as_ref()
        .filter(|it| it.path.is_dir() && it.manifest.is_some());
    let (whole_starter, stub_file) = (
        whole_starter.map(|it| it.path.clone()),
        starter
            .as_ref()
            .map(|it| it.path.clone())
            .filter(|it| it.is_file()),
    );
    let [of_solution, of_starter] = [solution, starter].map(|it| it.and_then(|it| it.manifest));
    let lock = of_solution
        .iter()
        .chain([&manifest])
        .map(|it| it.workspace.join(LOCK))
        .find(|it| it.is_absolute() && it.is_file());
    let old_name = manifest.library_name();
    let others = [
        of_starter.map(|it| std::mem::replace(&mut manifest, it)),
        of_solution,
    ];
    for other in others.iter().flatten() {
        reference.rename_library(&other.library_name(), &manifest.library_name());
        let more = manifest.take_from(other);
        imported.notes.extend(listing(
            "Students may use these too, as the reference does:",
            more,
        ));
    }

    let mut given = Vec::new();
    if let Some(stub) = &mut stub {
        if whole_starter.is_none() {
            stub.drop_unused(
                &manifest.table,
                &if stub_file.is_some() {
                    Vec::new()
                } else {
                    reference.modules(&manifest.table)
                },
            );
        }
        if let Some(file) = stub_file.as_ref().filter(|_| request.solution.is_none()) {
            let is_written = |path: &str| {
                let beside = file.with_file_name(path.trim_start_matches("src/"));
                beside.is_file() && !files::is_same_file(&beside, &folder.join(path))
            };
            imported.notes.extend(listing(
                "Students get derived stubs of these. To give a module as it is, put a copy beside your stub:",
                stub.derive_others(&manifest.table, &root, is_written),
            ));
            stub.drop_unused(&manifest.table, &[]);
        }
        imported.file = main_file(stub, &manifest, wants_program)
            .context("the stub has neither a library nor a program.")?;
        given = code::take_given(stub, &mut reference, &manifest.table, &imported.file);
        let in_stub = |(path, text): (&String, &String)| {
            (path.replacen("src", STUB_FOLDER, 1), text.clone().into())
        };
        imported.files.extend(stub.code.iter().map(in_stub));
    } else {
        imported.file = root;
    }
    ensure!(
        reference.code.contains_key(&imported.file),
        "the reference has no {}, which the stub has.",
        imported.file
    );
    imported.files.extend(
        reference
            .code
            .into_iter()
            .map(|(path, text)| (path, text.into())),
    );
    imported.files.extend(reference.data);
    if !is_one_file {
        copy_rest(
            folder,
            whole_starter.as_deref(),
            &mut manifest,
            &mut imported,
        )?;
    }
    (imported.files).retain(|path, it| {
        path.starts_with(STUB_FOLDER) || !is_stray_answer(path, &text::decode(it))
    });
    for (_, source) in imported
        .files
        .iter_mut()
        .filter(|(path, _)| path.starts_with("tests/") && path.ends_with(".rs"))
    {
        *source =
            code::with_library_renamed(&text::decode(source), &old_name, &manifest.library_name())
                .into();
    }
    // Of any other stub's data, students get what their code names.
    given.retain(|path| {
        let is_data = !path.ends_with(".rs");
        let is_odd = path.split('/').any(may_be_private);
        !is_data || (whole_starter.is_some() && !is_odd)
    });
    let tests = manifest::list(&manifest.table, "test")
        .iter()
        .filter_map(|it| it.get("path")?.as_str());
    given.extend(tests.filter(|it| it.starts_with("src/")).map(String::from));
    imported.given = given
        .iter()
        .map(|path| path["src/".len()..].into())
        .collect();
    imported.file.drain(.."src/".len());
    imported.files.extend(
        lock.map(|it| files::read(&it))
            .transpose()?
            .map(|it| (LOCK.into(), it)),
    );
    let is_there = |place: &String| {
        imported
            .files
            .keys()
            .any(|it| it.split('/').next() == Some(place))
    };
    imported.listed = imported
        .listed
        .iter()
        .filter(|it| is_there(it))
        .cloned()
        .collect();
    let crates = manifest.write_into(&mut imported.files)?;
    given.extend(crates.iter().map(|it| it.display().to_string()));
    imported.notes.extend(listing(
        "Students get these as they are, and changes to them are not graded:",
        given,
    ));
    Ok(imported)
}

/// Whether a starter's file or folder is named like something that is not for students.
fn may_be_private(name: &str) -> bool {
    const WORDS: [&str; 7] = [
        "hidden", "answer", "solution", "grading", "rubric", "private", "secret",
    ];
    let name = name.to_lowercase();
    WORDS.iter().any(|word| name.contains(word)) || package::is_like_a_backup(&name)
}

/// A file in the `tests` of both crates whose code is not the same.
fn changed_test_file(starter: &Path, solution: &Path) -> Option<String> {
    let paths = files::list(&solution.join("tests")).ok()?.into_iter();
    paths.map(|path| format!("tests/{path}")).find(|path| {
        let [first, last] = [starter, solution].map(|it| files::read_text(&it.join(path)).ok());
        path.ends_with(".rs")
            && first
                .zip(last)
                .is_some_and(|it| !tokens::is_same_code(&it.0, &it.1))
    })
}

/// The `src` of the crate in `folder`. A library or a program that lies outside is moved into it.
fn read_crate(folder: &Path, manifest: &mut Manifest) -> Result<Version> {
    let src = folder.join("src");
    let mut version = if src.is_dir() {
        Version::of_folder(&src)?
    } else {
        Version::default()
    };
    for (kind, value) in manifest
        .table
        .iter_mut()
        .filter(|it| it.0 == "lib" || it.0 == "bin")
    {
        let targets = match value {
            toml::Value::Array(targets) => &mut targets[..],
            one => std::slice::from_mut(one),
        };
        for target in targets {
            let name = target
                .get("name")
                .and_then(|it| it.as_str())
                .unwrap_or("main");
            let root = if kind == "lib" {
                "src/lib.rs".into()
            } else {
                format!("src/bin/{name}.rs")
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

/// The root of the library, unless there is none or the instructor has named a `main.rs`.
fn main_file(version: &Version, manifest: &Manifest, wants_program: bool) -> Option<String> {
    let roots = manifest::roots(&manifest.table, version.code.keys());
    let library = manifest::library_root(&manifest.table);
    let rank = |root: &String| (*root == library && !wants_program, root == "src/main.rs");
    roots.into_iter().rev().max_by_key(rank)
}

/// What `--solution` or `--stub` names, as it was typed or in the crate: another copy of the crate or
/// of its `src`, or a file in place of its `root`.
fn find(
    typed: &Path,
    folder: &Path,
    root: &str,
    own: &Version,
    manifest: &Manifest,
) -> Result<Named> {
    let Some(path) = [typed.into(), folder.join(typed)]
        .into_iter()
        .find(|it: &PathBuf| it.exists())
    else {
        bail!(
            "there is no {}, here or in {}. Check the path.",
            typed.display(),
            folder.display()
        );
    };
    let (place, stem) = match path.is_dir() {
        true => (path.clone(), String::new()),
        false => (
            path.with_file_name(""),
            path.file_stem().unwrap_or_default().display().to_string(),
        ),
    };
    let above = place.ends_with("src").then(|| place.with_file_name(FILE));
    let mut manifests = [place.join(format!("Cargo-{stem}.toml")), place.join(FILE)]
        .into_iter()
        .chain(above);
    let other =
        manifests.find(|it| it.is_file() && !files::is_same_file(it, &manifest.folder.join(FILE)));
    let mut other = other.map(|it| Manifest::read(&it)).transpose()?;
    let version = match &mut other {
        _ if path.is_file() => own.clone().with_root(root, &path)?,
        Some(other) if place.join(FILE).is_file() => read_crate(&place, other)?,
        _ => Version::of_folder(
            &Some(place.join("src"))
                .filter(|it| it.is_dir())
                .unwrap_or(place),
        )?,
    };
    Ok(Named {
        path,
        version,
        manifest: other,
    })
}

/// Copies the tests and the build script, and any file whose name or top folder a string in the code has.
fn copy_rest(
    folder: &Path,
    starter: Option<&Path>,
    manifest: &mut Manifest,
    imported: &mut Imported,
) -> Result<()> {
    let script = table_at(&mut manifest.table, &["package"])
        .get("build")
        .and_then(|it| it.as_str());
    let script = script
        .unwrap_or("build.rs")
        .trim_start_matches("./")
        .to_string();
    let tests = manifest::list(&manifest.table, "test")
        .iter()
        .filter_map(|it| it.get("path")?.as_str());
    let top = |path: &str| {
        path.trim_start_matches("./")
            .split('/')
            .next()
            .unwrap_or("")
            .to_string()
    };
    let mut tops = BTreeSet::from_iter(tests.chain(["tests", "build", &script]).map(top));
    let is_rest = |path: &str| {
        !["src/", "Cargo.", "."]
            .iter()
            .any(|it| path.starts_with(it))
    };
    if let Some(starter) = starter {
        let own = package::read_files(starter, is_rest)?;
        let mut places = BTreeSet::from_iter(own.keys().map(|it| top(it)));
        places.retain(|it| !tops.contains(it) && !may_be_private(it));
        let (mut for_hidden, mut for_others) = (Mentions::default(), Mentions::default());
        for (path, source) in package::read_files(folder, |it| it.ends_with(".rs"))? {
            let side = if package::is_hidden(&path) {
                &mut for_hidden
            } else {
                &mut for_others
            };
            side.add_code(&text::decode(&source));
        }
        places
            .retain(|it| !own.contains_key(it) || !for_hidden.covers(it) || for_others.covers(it));
        imported.listed = places.into_iter().collect();
        imported.files.extend(own);
    }
    imported.files.extend(package::read_files(folder, |path| {
        is_rest(path) && tops.contains(&top(path))
    })?);
    tops = names_in(&imported.files);
    let is_data = |path: &str| is_rest(path) && !path.ends_with(".rs") && tops.contains(&top(path));
    imported.files.extend(package::read_files(folder, is_data)?);
    let source = imported
        .files
        .get(&script)
        .map_or(String::new(), |it| text::decode(it));
    ensure!(
        !source
            .lines()
            .any(|line| line.contains("src/")
                && (line.contains("include!") || line.contains("#[path"))),
        "{} compiles a file of src, so a student's code would run as the build script. Let it do without.",
        folder.join(script).display()
    );
    if starter.is_none() {
        let is_other =
            |path: &str| ["benches", "examples"].contains(&&*top(path)) && path.ends_with(".rs");
        manifest.drop_other_targets(&package::read_files(folder, is_other)?, &imported.files);
    }
    let mut left = package::list_files(folder)?;
    left.retain(|path| is_rest(path) && !imported.files.contains_key(path));
    let left = BTreeSet::from_iter(left.iter().filter_map(|it| it.split_inclusive('/').next()));
    imported.notes.extend((!left.is_empty()).then(|| {
        format!(
            "Not copied: {}. Instructions for students go in docs/lessons.",
            Vec::from_iter(left).join(", ")
        )
    }));
    Ok(())
}

/// The parts of each string in the code, and of each argument of a case, that could name a file.
fn names_in(files: &BinaryTree) -> BTreeSet<String> {
    let strings = files
        .iter()
        .flat_map(|(path, bytes)| match path.rsplit('.').next() {
            Some("rs") => package::strings_in(&text::decode(bytes)),
            Some("args") => text::decode(bytes)
                .split([' ', '\n', '"', '\''])
                .map(String::from)
                .collect(),
            _ => Vec::new(),
        });
    strings
        .flat_map(|it| Vec::from_iter(it.split('/').map(String::from)))
        .collect()
}
