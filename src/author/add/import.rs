//! Choosing which files of an ordinary crate go into the course. What the tests do not need stays out, as it may hold
//! the answer.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::code::{self, Version};
use super::inputs::{Alternative, BaseCrate, main_file};
use super::manifest::Manifest;
use super::{Request, support_files};
use crate::author::listing::listing;
use crate::course::package::STUB_FOLDER;
use crate::course::package::manifest::LOCK;
use crate::course::{BinaryTree, Tree};
use crate::source::tokens;
use crate::{files, text};

/// A crate as it will be in the course, and what its entry in `course.toml` needs to say.
#[derive(Default)]
pub struct Imported {
    /// The package's files, by their paths in it.
    pub files: BinaryTree,
    /// The student's main file, relative to `src`.
    pub file: String,
    /// The files that students get and cannot change, relative to `src`.
    pub given: Vec<String>,
    /// The files and folders that a whole starter crate has beside its code and its tests.
    pub hand_out: Vec<String>,
    /// Pairs of the start of a path in the package, and the place on disk that those files came from.
    pub origins: Vec<(String, PathBuf)>,
    /// A file whose tests differ between the starter and the solution. Students' changes to tests do not count.
    pub changed_test: Option<String>,
    /// What the instructor should know.
    pub notes: Vec<String>,
}

/// Puts the package together from the crate at `from`, and from the solution and the stub that `request` names.
pub fn import(name: &str, from: &Path, request: &Request) -> Result<Imported> {
    let base = BaseCrate::read(name, from, request.wants_program())?;
    let read = |typed: &Option<PathBuf>| typed.as_ref().map(|it| base.alternative(it)).transpose();
    let (solution, starter) = (read(&request.solution)?, read(&request.stub)?);
    let mut imported = Imported {
        origins: origins(from, &base, solution.as_ref(), starter.as_ref()),
        ..Imported::default()
    };
    let answers = solution
        .as_ref()
        .map(|it| answers_inside(&base, it))
        .unwrap_or_default();
    let is_stray_answer = |path: &String, text: &str| {
        !answers.contains_key(path) && answers.values().any(|it| it == text)
    };
    let BaseCrate {
        folder,
        is_one_file,
        mut manifest,
        version: mut base_code,
        root,
    } = base;

    // The base crate's code is the reference if no solution is named. It is the stub if only a solution is.
    let mut reference = solution
        .as_ref()
        .map_or(&base_code, |it| &it.version)
        .clone();
    let mut stub = starter.as_ref().map(|it| it.version.clone());
    for version in [&mut base_code, &mut reference]
        .into_iter()
        .chain(&mut stub)
    {
        let strays = version
            .code
            .extract_if(.., |path, text| is_stray_answer(path, text));
        strays.for_each(|(path, _)| manifest.drop_program(&path));
    }
    if reference.code != base_code.code {
        stub.get_or_insert(base_code);
    }
    let in_code = stub
        .as_ref()
        .and_then(|stub| code::changed_unit_tests(stub, &reference, &manifest.table));
    imported.changed_test = in_code.or_else(|| changed_test_file(folder, &solution.as_ref()?.path));
    let whole_starter = starter.as_ref().and_then(Alternative::whole_crate);
    let stub_file = starter.as_ref().and_then(Alternative::single_file);

    // The package gets the starter's manifest if there is one, with what the other manifests add to it.
    let solution_manifest = solution.and_then(|it| it.manifest);
    let lock = (solution_manifest.iter().chain([&manifest]))
        .map(|it| it.workspace.join(LOCK))
        .find(|it| it.is_absolute() && it.is_file());
    let old_library = manifest.library_name();
    let starter_manifest = starter.and_then(|it| it.manifest);
    let base_manifest = starter_manifest.map(|it| std::mem::replace(&mut manifest, it));
    for other in base_manifest.iter().chain(&solution_manifest) {
        reference.rename_library(&other.library_name(), &manifest.library_name());
        let added = manifest.take_from(other);
        imported.notes.extend(listing(
            "Students may use these too, as the reference does:",
            added,
        ));
    }

    let mut given = Vec::new();
    if let Some(stub) = &mut stub {
        // A whole starter crate goes out as it is. Any other stub loses the files that no `mod` line leads to.
        if stub_file.is_some() {
            stub.drop_unused(&manifest.table, &[]);
        } else if whole_starter.is_none() {
            stub.drop_unused(&manifest.table, &reference.module_paths(&manifest.table));
        }
        if let Some(file) = stub_file.as_ref().filter(|_| request.solution.is_none()) {
            imported
                .notes
                .extend(derive_other_modules(stub, file, folder, &manifest, &root));
        }
        imported.file = main_file(stub, &manifest, request.wants_program())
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
    imported.file.drain(.."src/".len());

    let package = &mut imported.files;
    package.extend(
        reference
            .code
            .into_iter()
            .map(|(path, text)| (path, text.into())),
    );
    package.extend(reference.data);
    if !is_one_file {
        imported.hand_out =
            support_files::copy(folder, whole_starter.as_deref(), &mut manifest, package)?;
        imported
            .notes
            .extend(support_files::note_on_the_rest(folder, package)?);
    }
    package.retain(|path, bytes| {
        path.starts_with(STUB_FOLDER) || !is_stray_answer(path, &text::decode(bytes))
    });
    rename_library_in_tests(package, &old_library, &manifest.library_name());
    if let Some(lock) = lock {
        package.insert(LOCK.into(), files::read(&lock)?);
    }
    let is_there = |place: &String| {
        package
            .keys()
            .any(|path| path.split('/').next() == Some(place))
    };
    imported.hand_out.retain(is_there);

    // Only a whole starter's data is listed as given. Of any other stub's data, students get what their code names.
    given.retain(|path| {
        let may_be_private = path.split('/').any(support_files::may_be_private);
        path.ends_with(".rs") || (whole_starter.is_some() && !may_be_private)
    });
    given.extend(
        manifest
            .test_paths()
            .filter(|it| it.starts_with("src/"))
            .map(String::from),
    );
    imported.given = given
        .iter()
        .map(|path| path["src/".len()..].into())
        .collect();
    let crates = manifest.write_into(package)?;
    given.extend(crates.iter().map(|it| it.display().to_string()));
    imported.notes.extend(listing(
        "Students get these as they are, and changes to them are not graded:",
        given,
    ));
    Ok(imported)
}

/// The value of [`Imported::origins`].
fn origins(
    from: &Path,
    base: &BaseCrate,
    solution: Option<&Alternative>,
    starter: Option<&Alternative>,
) -> Vec<(String, PathBuf)> {
    let mut origins = Vec::new();
    for (alternative, top) in [(solution, "src"), (starter, STUB_FOLDER)] {
        let origin = alternative.map_or(from, |it| &it.path);
        let src = Some(origin.join("src")).filter(|it| it.is_dir());
        origins.push(match origin.is_dir() {
            true => (top.into(), src.unwrap_or(origin.into())),
            false => (base.root.replacen("src", top, 1), origin.into()),
        });
    }
    origins.push((String::new(), base.folder.join("")));
    origins
}

/// The files in which a `solution` that lies inside the base crate differs from it. The crate may have the same texts
/// under other paths, as one of its programs or tests. It is empty for a solution that lies outside.
fn answers_inside(base: &BaseCrate, solution: &Alternative) -> Tree {
    if !files::resolved(&solution.path).starts_with(files::resolved(base.folder)) {
        return Tree::new();
    }
    let mut answers = solution.version.code.clone();
    answers
        .retain(|path, text| !text.trim().is_empty() && base.version.code.get(path) != Some(text));
    answers
}

/// Completes a `stub` of which the author wrote only `stub_file` and any modules beside that. Its other files are still
/// those of the reference in `folder`, so stubs are derived from them. Returns a note that lists those.
fn derive_other_modules(
    stub: &mut Version,
    stub_file: &Path,
    folder: &Path,
    manifest: &Manifest,
    root: &str,
) -> Option<String> {
    let is_written = |path: &str| {
        let beside = stub_file.with_file_name(path.trim_start_matches("src/"));
        beside.is_file() && !files::is_same_file(&beside, &folder.join(path))
    };
    let derived = stub.derive_others(&manifest.table, root, is_written);
    stub.drop_unused(&manifest.table, &[]);
    listing(
        "Students get derived stubs of these. To give a module as it is, put a copy beside your stub:",
        derived,
    )
}

fn rename_library_in_tests(package: &mut BinaryTree, old: &str, new: &str) {
    for (path, source) in package {
        if path.starts_with("tests/") && path.ends_with(".rs") {
            *source = code::with_library_renamed(&text::decode(source), old, new).into();
        }
    }
}

/// A file in the `tests` of both crates whose code is not the same.
fn changed_test_file(starter: &Path, solution: &Path) -> Option<String> {
    let paths = files::list(&solution.join("tests")).ok()?.into_iter();
    paths.map(|path| format!("tests/{path}")).find(|path| {
        let [first, last] = [starter, solution].map(|it| files::read_text(&it.join(path)).ok());
        path.ends_with(".rs")
            && first
                .zip(last)
                .is_some_and(|(first, last)| !tokens::is_same_code(&first, &last))
    })
}
