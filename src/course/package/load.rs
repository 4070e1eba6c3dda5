//! Reading a package, and telling the course's files from the stub and the reference.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Context, Result, bail, ensure};
use toml::Table;

use super::{
    Package, STUB_FILE, STUB_FOLDER, is_hidden, manifest, migrate, read_files, strings_in,
    text_files,
};
use crate::course::file_names::is_like_a_backup;
use crate::course::layout::is_within;
use crate::course::migrate::is_earlier_package;
use crate::course::{BinaryTree, Course, Exercise, SOLUTIONS, STUBS, Tree, Work};
use crate::files::last_part;
use crate::source::module_files;
use crate::source::stubs::{self, Stub};
use crate::text;

/// A package, with the two versions of what students write.
pub struct Loaded {
    pub package: Package,
    pub stub: Work,
    /// The details of each stub that was derived from the reference, by its key in `stub`.
    pub derived: BTreeMap<String, Stub>,
    /// The solution, which is empty in a handout.
    pub reference: Work,
}

impl Package {
    /// Reads the package of `exercise` from the folder of the reference, or in a handout from that of the stubs.
    pub fn load(course: &Course, exercise: &Exercise, is_handout: bool) -> Result<Loaded> {
        let folder = exercise.crate_in(if is_handout { STUBS } else { SOLUTIONS });
        let root = format!("src/{}", exercise.file);
        let mut files = read_files(&course.root.join(&folder), |_| true)?;
        let mut manifest = read_manifest(&folder, &files)?;
        let (mut given, mut hand_out) = (exercise.given.clone(), exercise.hand_out.clone());
        if is_earlier_package(exercise) {
            given.get_or_insert_with(|| migrate::given(&files, &manifest, &root, is_handout));
            hand_out.extend(migrate::data_of_visible_tests(&files));
            migrate::optimise_dependencies(&mut manifest);
        }
        let given = Vec::from_iter(given.iter().flatten().map(|file| format!("src/{file}")));
        if is_handout {
            // Whatever a handout has was meant for students.
            hand_out.extend(files.keys().filter(|it| is_hidden(it)).cloned());
        }
        let is_there = |place: &str| files.keys().any(|path| is_within(path, place));
        for (key, places) in [("given", &given), ("hand_out", &hand_out)] {
            if let Some(place) = places.iter().find(|it| !is_there(it)) {
                bail!("{folder}/{place} is missing. Restore it, or take it out of `{key}`.");
            }
        }
        let is_given = |path: &str| path.ends_with(".snap") || given.iter().any(|it| it == path);

        let mut stub = take_written_stub(&mut files, &root);
        let mut code = take_folder(&mut files, "src", |path| !is_given(path));
        let mut whole = text_files(&files);
        whole.extend(code.clone());
        let roots = manifest::roots(&manifest, whole.keys());
        let (has_written_stub, mut derived) = (!stub.is_empty(), BTreeMap::new());
        if is_handout {
            stub = std::mem::take(&mut code);
        } else if !has_written_stub {
            let defaults = course.stub_defaults(exercise);
            // The library comes last, so a file that it shares with a program keeps what the library needs.
            for root in roots.iter().rev() {
                derived.extend(stubs::of_crate(&whole, root, is_given, defaults));
            }
        }
        for (path, Stub { text, .. }) in &derived {
            stubs::ensure_readable(&format!("{folder}/{path}"), &whole[path])?;
            stub.insert(path.clone(), text.clone());
        }
        ensure!(
            stub.contains_key(&root),
            "{folder} has no stub of {root}. Correct its `file` in course.toml."
        );

        // Data in `src` belongs to the course if the stub or given code names it, or `hand_out` lists it. Any other
        // is a part of the reference.
        let given_code = given.iter().filter_map(|it| whole.get(it));
        let readers = stub.values().chain(given_code);
        let data = code.extract_if(.., |path, _| {
            let is_data = !path.ends_with(".rs") && !stub.contains_key(path);
            is_data && (exercise.hands_out(path) || readers.clone().any(|it| names_file(it, path)))
        });
        files.extend(data.map(|(path, text)| (path, text.into())));

        whole.extend(stub.clone());
        let is_handed_out = |root: &&String| stub.contains_key(*root) || is_given(root);
        let mut test_modules = BTreeSet::new();
        for root in roots.iter().filter(is_handed_out) {
            let modules = module_files::of_crate(&whole, root).into_iter();
            let for_tests = modules.filter(|it| it.is_for_tests);
            test_modules.extend(for_tests.map(|it| it.path.to_string()));
        }
        for path in &test_modules {
            files.insert(path.clone(), whole[path].clone().into());
            code.remove(path);
            stub.remove(path);
        }
        for (path, reference) in &code {
            let stub = stub.get(path).map_or("", String::as_str);
            remove_copies(reference, stub, &mut files);
        }
        Ok(Loaded {
            package: Package {
                has_program: !manifest::program_roots(&manifest, roots.iter()).is_empty(),
                folder,
                manifest,
                files,
                test_modules,
                given,
                hand_out,
                has_written_stub,
            },
            stub: by_key(exercise, stub),
            derived: by_key(exercise, derived),
            reference: by_key(exercise, code),
        })
    }
}

/// Puts each of `files`, which are in `src`, under its key in a [`Work`].
fn by_key<T>(exercise: &Exercise, files: BTreeMap<String, T>) -> BTreeMap<String, T> {
    let keyed = |(path, it): (String, T)| (exercise.key_of(&path["src/".len()..]), it);
    files.into_iter().map(keyed).collect()
}

fn read_manifest(folder: &str, files: &BinaryTree) -> Result<Table> {
    let shown = format!("{folder}/{}", manifest::FILE);
    let source = files.get(manifest::FILE).map(|it| text::decode(it));
    let source = source.with_context(|| format!("{shown} is missing. Restore it."))?;
    let manifest = manifest::parse(&shown, &source)?;
    manifest::refuse_unsupported(&shown, &source, &manifest)?;
    Ok(manifest)
}

/// Takes the stub that the author wrote out of `files`, and returns it as files of `src`. It is empty if there is
/// none.
fn take_written_stub(files: &mut BinaryTree, root: &str) -> Tree {
    let is_no_backup = |path: &str| !path.split('/').any(is_like_a_backup);
    let mut stub = take_folder(files, STUB_FOLDER, is_no_backup);
    files.retain(|path, _| !is_within(path, STUB_FOLDER));
    if let Some(bytes) = files.remove(STUB_FILE) {
        stub.insert(root.into(), text::decode(&bytes));
    }
    stub
}

fn names_file(source: &str, path: &str) -> bool {
    let name = last_part(path);
    source.contains(name) && strings_in(source).iter().any(|it| it.ends_with(name))
}

/// Takes the wanted text files below `folder` out of `files`, and gives them as files of `src`.
fn take_folder(files: &mut BinaryTree, folder: &str, is_wanted: impl Fn(&str) -> bool) -> Tree {
    let prefix = format!("{folder}/");
    let taken = files.extract_if(.., |path, bytes| {
        path.starts_with(&prefix) && is_wanted(path) && str::from_utf8(bytes).is_ok()
    });
    let in_src = |(path, bytes): (String, Vec<u8>)| {
        let text = String::from_utf8_lossy(&bytes).into();
        (path.replacen(&prefix, "src/", 1), text)
    };
    taken.map(in_src).collect()
}

/// Removes backups and drafts of the answer from `files`, where a student's code could read them. A file counts as
/// one if it has at least half of the lines that `reference` has and `stub` lacks. Files that the build needs stay.
fn remove_copies(reference: &str, stub: &str, files: &mut BinaryTree) {
    fn lines(text: &str) -> BTreeSet<&str> {
        let has_words = |line: &&str| line.contains(char::is_alphanumeric);
        text.lines().map(str::trim).filter(has_words).collect()
    }
    let answer = &lines(reference) - &lines(stub);
    let packages = files.keys().flat_map(|it| it.strip_suffix(manifest::FILE));
    let dependencies = Vec::from_iter(packages.filter(|it| !it.is_empty()).map(String::from));
    files.retain(|path, bytes| {
        let is_built = path.starts_with("tests/")
            || (path.starts_with("src/") && path.ends_with(".rs"))
            || path == "build.rs"
            || dependencies.iter().any(|folder| path.starts_with(folder));
        let shared = || (&lines(&String::from_utf8_lossy(bytes)) & &answer).len();
        is_built || answer.is_empty() || 2 * shared() < answer.len()
    });
}
