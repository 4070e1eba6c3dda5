//! Choosing which files of an ordinary crate go into the course. What the tests do not need stays out, as it may hold
//! the answer.

use std::iter::chain;
use std::path::{Path, PathBuf};

use anyhow::{Context, Error, Result, anyhow, ensure};

use super::code::{self, Version};
use super::inputs::{Alternative, BaseCrate, Request, main_file};
use super::manifest::Manifest;
use super::support_files;
use crate::author::listing::listing;
use crate::course::package::STUB_FOLDER;
use crate::course::package::manifest::LOCK;
use crate::course::{BinaryTree, SOLUTIONS, Tree};
use crate::source::tokens;
use crate::{files, text};

/// A crate as it will be in the course, and what its entry in `course.toml` needs to say.
pub struct Imported {
    pub name: String,
    /// The package's files, by their paths in it.
    pub files: BinaryTree,
    /// The student's main file, relative to `src`.
    pub file: String,
    /// The files that students get and cannot change, relative to `src`.
    pub given: Vec<String>,
    /// The files and folders that a whole starter crate has beside its code and its tests.
    pub hand_out: Vec<String>,
    /// What the instructor should know.
    pub notes: Vec<String>,
    /// Pairs of the start of a path after the package's folder, and the place on disk that those files came from.
    origins: Vec<(String, PathBuf)>,
    /// A file whose tests differ between the starter and the solution. Students' changes to tests do not count.
    changed_test: Option<String>,
}

impl Imported {
    /// `error` as the reason why the exercise was not added. It names the files by where they came from, as the
    /// instructor knows them by those paths.
    pub fn refusal(&self, error: Error) -> Error {
        let (name, mut message) = (&self.name, format!("{error:#}"));
        for (path, origin) in &self.origins {
            let in_course = format!("{SOLUTIONS}/{name}{path}");
            message = message.replace(&in_course, &origin.to_string_lossy());
        }
        if let Some(file) = &self.changed_test {
            message = format!(
                "The solution changes the tests in {file}, but students' changes to tests do not count. \
                 Put the finished tests in the starter. With the starter's tests:\n{message}"
            );
        }
        anyhow!("{name} was not added. {message}")
    }
}

/// Puts the package together from the crate at `from`, and from the solution and the stub that `request` names.
pub fn import(name: &str, from: &Path, request: &Request) -> Result<Imported> {
    let base = BaseCrate::read(name, from, request)?;
    let read = |typed: &Option<PathBuf>| typed.as_ref().map(|it| base.alternative(it)).transpose();
    let (solution, starter) = (read(&request.solution)?, read(&request.stub)?);
    let origins = origins(from, &base, solution.as_ref(), starter.as_ref());
    let answers = solution.as_ref().map(|it| answers_inside(&base, it));
    let answers = answers.unwrap_or_default();
    let is_stray_answer = |path: &String, text: &str| {
        !answers.contains_key(path) && answers.values().any(|it| it == text)
    };
    let (folder, mut manifest, mut base_code) = (base.folder, base.manifest, base.version);

    // The base crate's code is the reference if no solution is named. It is the stub if only a solution is.
    let [reference, mut stub] = [&solution, &starter].map(|it| Some(it.as_ref()?.version.clone()));
    let mut reference = reference.unwrap_or(base_code.clone());
    for Version { code, .. } in chain([&mut base_code, &mut reference], &mut stub) {
        let strays = code.extract_if(.., |path, it| is_stray_answer(path, it));
        strays.for_each(|(path, _)| manifest.drop_program(&path));
    }
    if reference.code != base_code.code {
        stub.get_or_insert(base_code);
    }
    let in_code = |stub| code::changed_unit_tests(stub, &reference, &manifest.table);
    let in_files = || changed_test_file(folder, &solution.as_ref()?.path);
    let changed_test = stub.as_ref().and_then(in_code).or_else(in_files);
    let is_whole = |it: &&Alternative| it.path.is_dir() && it.manifest.is_some();
    let whole_starter = starter.as_ref().filter(is_whole).map(|it| it.path.clone());
    let is_a_file = |it: &&Alternative| it.path.is_file();
    let stub_file = starter.as_ref().filter(is_a_file).map(|it| it.path.clone());

    // The package gets the starter's manifest if there is one, with what the other manifests add to it.
    let solution_manifest = solution.and_then(|it| it.manifest);
    let lock = (solution_manifest.iter().chain([&manifest]))
        .map(|it| it.workspace.join(LOCK))
        .find(|it| it.is_absolute() && it.is_file());
    let old_library = manifest.library_name();
    let starter_manifest = starter.and_then(|it| it.manifest);
    let base_manifest = starter_manifest.map(|it| std::mem::replace(&mut manifest, it));
    let (library, mut notes) = (manifest.library_name(), Vec::new());
    for other in base_manifest.iter().chain(&solution_manifest) {
        for source in reference.code.values_mut() {
            *source = code::with_library_renamed(source, &other.library_name(), &library);
        }
        let what = "Students may use these too, as the reference does:";
        notes.extend(listing(what, manifest.take_from(other)));
    }

    let (mut package, mut given, mut file) = (BinaryTree::new(), Vec::new(), base.root);
    if let Some(mut stub) = stub {
        // A whole starter crate goes out as it is. Any other stub loses the files that no `mod` line leads to.
        if let Some(written) = stub_file {
            stub.drop_unused(&manifest.table, &[]);
            if request.solution.is_none() {
                notes.extend(derive_other_modules(
                    &mut stub, &written, folder, &manifest, &file,
                ));
            }
        } else if whole_starter.is_none() {
            stub.drop_unused(&manifest.table, &reference.module_paths(&manifest.table));
        }
        file = main_file(&stub, &manifest, request)
            .context("the stub has neither a library nor a program.")?;
        given = code::take_given(&mut stub, &mut reference, &manifest.table, &file);
        for (path, text) in stub.code {
            package.insert(path.replacen("src", STUB_FOLDER, 1), text.into());
        }
    }
    ensure!(
        reference.code.contains_key(&file),
        "the reference has no {file}, which the stub has."
    );

    let code = reference.code.into_iter();
    package.extend(code.map(|(path, text)| (path, text.into())));
    package.extend(reference.data);
    let mut hand_out = Vec::new();
    if !base.is_one_file {
        let starter = whole_starter.as_deref();
        hand_out = support_files::copy(folder, starter, &mut manifest, &mut package)?;
        notes.extend(support_files::note_on_the_rest(folder, &package)?);
    }
    package.retain(|path, bytes| {
        path.starts_with(STUB_FOLDER) || !is_stray_answer(path, &text::decode(bytes))
    });
    for (path, source) in &mut package {
        if path.starts_with("tests/") && path.ends_with(".rs") {
            *source =
                code::with_library_renamed(&text::decode(source), &old_library, &library).into();
        }
    }
    if let Some(lock) = lock {
        package.insert(LOCK.into(), files::read(&lock)?);
    }
    hand_out.retain(|place| package.keys().any(|it| it.split('/').next() == Some(place)));

    // Only a whole starter's data is listed as given. Of any other stub's data, students get what their code names.
    given.retain(|path| {
        let may_be_private = path.split('/').any(support_files::may_be_private);
        path.ends_with(".rs") || (whole_starter.is_some() && !may_be_private)
    });
    let tests = manifest.test_paths().filter(|it| it.starts_with("src/"));
    given.extend(tests.map(String::from));
    let crates = manifest.write_into(&mut package)?;
    let crates = crates.iter().map(|it| it.display().to_string());
    let what = "Students get these as they are, and changes to them are not graded:";
    notes.extend(listing(what, given.iter().cloned().chain(crates)));
    let in_src = |path: &String| path["src/".len()..].to_string();
    Ok(Imported {
        name: name.into(),
        files: package,
        file: in_src(&file),
        given: given.iter().map(in_src).collect(),
        hand_out,
        notes,
        origins,
        changed_test,
    })
}

/// The value of [`Imported::origins`].
fn origins(
    from: &Path,
    base: &BaseCrate,
    solution: Option<&Alternative>,
    starter: Option<&Alternative>,
) -> Vec<(String, PathBuf)> {
    let mut origins = Vec::new();
    for (alternative, top) in [(solution, "/src"), (starter, &format!("/{STUB_FOLDER}"))] {
        let origin = alternative.map_or(from, |it| &it.path);
        let src = Some(origin.join("src")).filter(|it| it.is_dir());
        origins.push(match origin.is_dir() {
            true => (top.into(), src.unwrap_or(origin.into())),
            false => (base.root.replacen("src", top, 1), origin.into()),
        });
    }
    origins.push(("/".into(), base.folder.join("")));
    origins.push((String::new(), from.into()));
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

/// A file in the `tests` of both crates whose code is not the same.
fn changed_test_file(starter: &Path, solution: &Path) -> Option<String> {
    let paths = files::list(&solution.join("tests")).ok()?.into_iter();
    paths.map(|path| format!("tests/{path}")).find(|path| {
        let read = |folder: &Path| files::read_text(&folder.join(path)).ok();
        let both = read(starter).zip(read(solution));
        path.ends_with(".rs")
            && both.is_some_and(|(one, other)| !tokens::is_same_code(&one, &other))
    })
}
