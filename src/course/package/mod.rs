//! An exercise that is an ordinary cargo package, as `patience add` makes one.
//!
//! The package is `solutions/NAME`, and a student's copy is `exercises/NAME`. The student owns `src`,
//! apart from the given files and the files of tests there. The course owns all else.

mod cases;
mod files;
pub mod manifest;

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Context, Result, ensure};
use toml::Table;

use super::{BinaryTree, Course, Exercise, SOLUTIONS, Tree, Work, migrate};
use crate::source::module_files;
use crate::source::stubs::{self, Stub};
use crate::text;
pub use cases::ProgramCase;
pub use files::{
    EMPTY_FOLDER, as_text, is_hidden, is_left_over, is_like_a_backup, read_files, strings_in,
};
#[cfg(feature = "instructor")]
pub use files::{has_hidden_name, list_files};

/// The starter's `src` that an author wrote, beside the reference's. Without one, it is derived.
pub const STUB_FOLDER: &str = "stub";
/// The same, if students start from one file.
pub const STUB_FILE: &str = "stub.rs";
/// A handout's list of the rules, which only the reference could give.
pub const RULES: &str = "rules.json";

/// Paths are relative to the package.
#[derive(Clone)]
pub struct Package {
    /// Where it was read from, relative to the course.
    pub folder: String,
    pub manifest: Table,
    /// All that the course owns.
    pub files: BinaryTree,
    /// The files of `src` that only tests are built with.
    pub test_modules: BTreeSet<String>,
    /// Those that the author has listed as `given`.
    #[cfg_attr(not(feature = "instructor"), allow(dead_code))]
    pub given: Vec<String>,
    /// The files and folders that the author has listed to `hand_out`.
    pub listed: Vec<String>,
    pub has_program: bool,
    pub has_written_stub: bool,
}

/// A package, with the two versions of what students write.
pub struct Loaded {
    pub package: Package,
    pub stub: Work,
    pub derived: BTreeMap<String, Stub>,
    /// Empty in a handout.
    pub reference: Work,
}

impl Package {
    /// `top` is the folder of the reference, or in a handout that of the stubs.
    pub fn load(course: &Course, top: &str, exercise: &Exercise) -> Result<Loaded> {
        let (folder, is_handout) = (exercise.crate_in(top), top != SOLUTIONS);
        let mut files = read_files(&course.root.join(&folder), |_| true)?;
        let (shown, root) = (
            format!("{folder}/{}", manifest::FILE),
            format!("src/{}", exercise.file),
        );
        let source = files.get(manifest::FILE).map(|it| text::decode(it));
        let source = source.with_context(|| format!("{shown} is missing. Restore it."))?;
        let mut manifest = manifest::parse(&shown, &source)?;
        manifest::refuse_unsupported(&shown, &source, &manifest)?;
        let (mut given, mut listed) = (exercise.given.clone(), exercise.hand_out.clone());
        if migrate::is_earlier(exercise) {
            given.get_or_insert_with(|| migrate::given(&files, &manifest, &root, is_handout));
            listed.extend(migrate::data_of_visible_tests(&files));
            migrate::optimise_dependencies(&mut manifest);
        }
        let given = Vec::from_iter(given.iter().flatten().map(|file| format!("src/{file}")));
        if let Some(missing) = given.iter().find(|it| !files.contains_key(*it)) {
            anyhow::bail!("{folder}/{missing} is missing. Restore it, or take it out of `given`.");
        }
        // Whatever a handout has was meant for students.
        listed.extend(
            files
                .keys()
                .filter(|it| is_handout && is_hidden(it))
                .cloned(),
        );
        let is_there = |own: &&String| files.keys().any(|path| super::is_within(path, own));
        if let Some(missing) = listed.iter().find(|it| !is_there(it)) {
            anyhow::bail!(
                "{folder}/{missing} is missing. Restore it, or take it out of `hand_out`."
            );
        }
        let is_given = |path: &str| path.ends_with(".snap") || given.iter().any(|it| it == path);

        let mut written = take_folder(&mut files, STUB_FOLDER, |_| true);
        written.retain(|path, _| !path.split('/').any(is_like_a_backup));
        files.retain(|path, _| !super::is_within(path, STUB_FOLDER));
        written.extend(
            files
                .remove(STUB_FILE)
                .map(|it| (root.clone(), text::decode(&it))),
        );
        let mut code = take_folder(&mut files, "src", |path| !is_given(path));
        let mut whole = text_files(&files);
        whole.extend(code.clone());
        let roots = manifest::roots(&manifest, whole.keys());
        let has_written_stub = !written.is_empty();
        let mut derived = BTreeMap::new();
        // A file that the library shares with a program keeps what the library needs.
        for root in roots
            .iter()
            .rev()
            .filter(|_| !is_handout && !has_written_stub)
        {
            derived.extend(stubs::of_crate(
                &whole,
                root,
                is_given,
                course.stub_defaults(exercise),
            ));
        }
        let mut stub = if is_handout {
            std::mem::take(&mut code)
        } else {
            written
        };
        for (path, Stub { text, .. }) in &derived {
            stubs::ensure_readable(&format!("{folder}/{path}"), &whole[path])?;
            stub.insert(path.clone(), text.clone());
        }
        ensure!(
            stub.contains_key(&root),
            "{folder} has no stub of {root}. Correct its `file` in course.toml."
        );

        // Data that the stub reads is the course's. Any other in `src` is a part of the reference.
        let is_wanted_data = |path: &String| {
            let name = path.rsplit('/').next().unwrap_or(path);
            let is_named = |source: &String| {
                source.contains(name) && strings_in(source).iter().any(|it| it.ends_with(name))
            };
            let mut readers = stub
                .values()
                .chain(given.iter().filter_map(|it| whole.get(it)));
            !path.ends_with(".rs")
                && !stub.contains_key(path)
                && (exercise.lists(path) || readers.any(is_named))
        };
        let data = Vec::from_iter(code.extract_if(.., |path, _| is_wanted_data(path)));
        files.extend(data.into_iter().map(|(path, text)| (path, text.into())));

        whole.extend(stub.clone());
        let is_handed_out = |root: &&String| stub.contains_key(*root) || is_given(root);
        let modules = roots
            .iter()
            .filter(is_handed_out)
            .flat_map(|it| module_files::of_crate(&whole, it));
        let test_modules: BTreeSet<String> = modules
            .filter(|it| it.is_for_tests)
            .map(|it| it.path.into())
            .collect();
        for path in &test_modules {
            files.insert(path.clone(), whole[path].clone().into());
            code.remove(path);
            stub.remove(path);
        }
        for (path, reference) in &code {
            take_copies(
                reference,
                stub.get(path).map_or("", String::as_str),
                &mut files,
            );
        }
        let key = |path: String| exercise.key_of(&path["src/".len()..]);
        let keyed = |(path, text)| (key(path), text);
        Ok(Loaded {
            package: Package {
                has_program: !manifest::program_roots(&manifest, roots.iter()).is_empty(),
                folder,
                manifest,
                files,
                test_modules,
                given,
                listed,
                has_written_stub,
            },
            stub: stub.into_iter().map(keyed).collect(),
            derived: derived
                .into_iter()
                .map(|(path, it)| (key(path), it))
                .collect(),
            reference: code.into_iter().map(keyed).collect(),
        })
    }

    #[cfg(feature = "instructor")]
    pub fn name(&self) -> Option<&str> {
        self.manifest.get("package")?.get("name")?.as_str()
    }

    /// Whether a file of `src` is the course's, and not the student's.
    pub fn gives(&self, file: &str) -> bool {
        self.given_as(file).is_some()
    }

    /// The path of the course's file that counts in place of one in `src`. `a/mod.rs` is `a.rs` moved.
    pub fn given_as(&self, file: &str) -> Option<String> {
        let path = format!("src/{file}");
        let moved = file
            .ends_with(".rs")
            .then(|| module_files::other_place(&path));
        [path]
            .into_iter()
            .chain(moved)
            .find(|it| self.files.contains_key(it))
    }

    /// The course's text files, with the files of `exercise` in `work` among them.
    pub fn text_with(&self, exercise: &Exercise, work: &Work) -> Tree {
        let own = exercise
            .files_in(work)
            .map(|(file, text)| (format!("src/{file}"), text.into()));
        own.chain(text_files(&self.files)).collect()
    }

    /// A hash of all that the course owns.
    pub fn fingerprint(&self) -> String {
        text::fingerprint(
            self.files
                .iter()
                .flat_map(|(path, it)| [path.as_bytes(), it]),
        )
    }

    /// Whether a file is hidden by its name. The author may say that data with such a name is not.
    pub fn is_hidden(&self, path: &str) -> bool {
        let is_listed = |own: &String| files::has_hidden_name(own) && super::is_within(path, own);
        is_hidden(path) && (path.ends_with(".rs") || !self.listed.iter().any(is_listed))
    }

    /// The files that cargo takes for the roots of crates of tests.
    #[cfg(feature = "instructor")]
    pub fn test_roots(&self) -> Vec<String> {
        let listed = Vec::from_iter(
            manifest::list(&self.manifest, "test")
                .iter()
                .map(manifest::test_root),
        );
        let is_root = |path: &&String| match path.split('/').collect::<Vec<_>>()[..] {
            ["tests", file] if file.ends_with(".rs") => true,
            ["tests", _, "main.rs"] => true,
            _ => listed.contains(path),
        };
        self.files.keys().filter(is_root).cloned().collect()
    }

    /// Whether `path` is a file of the course's tests.
    pub fn is_test_code(&self, path: &str) -> bool {
        let listed = manifest::list(&self.manifest, "test").iter();
        let mut listed = listed.filter_map(|it| it.get("path")?.as_str());
        path.ends_with(".rs")
            && (path.starts_with("tests/")
                || self.test_modules.contains(path)
                || listed.any(|it| it == path))
    }

    /// Each of those files, with its text.
    pub fn test_sources(&self) -> impl Iterator<Item = (&str, &str)> {
        let files = self
            .files
            .iter()
            .filter(|(path, _)| self.is_test_code(path));
        files.filter_map(|(path, bytes)| Some((path.as_str(), str::from_utf8(bytes).ok()?)))
    }
}

/// The source files and the pages among `files`.
fn text_files(files: &BinaryTree) -> Tree {
    let files = files
        .iter()
        .filter(|(path, _)| path.ends_with(".rs") || path.ends_with(".md"));
    files
        .filter_map(|(path, it)| Some((path.clone(), str::from_utf8(it).ok()?.into())))
        .collect()
}

/// Takes the wanted text files below `folder` out of `files`, and gives them as files of `src`.
fn take_folder(files: &mut BinaryTree, folder: &str, is_wanted: impl Fn(&str) -> bool) -> Tree {
    let prefix = format!("{folder}/");
    let taken = files.extract_if(.., |path, bytes| {
        path.starts_with(&prefix) && is_wanted(path) && str::from_utf8(bytes).is_ok()
    });
    let in_src = |(path, bytes): (String, Vec<u8>)| {
        (
            path.replacen(&prefix, "src/", 1),
            String::from_utf8_lossy(&bytes).into(),
        )
    };
    taken.map(in_src).collect()
}

/// Takes backups and drafts of the answer out of `files`, where a student's code could read them: those
/// with half of the lines that `stub` lacks.
fn take_copies(reference: &str, stub: &str, files: &mut BinaryTree) {
    fn lines(text: &str) -> BTreeSet<&str> {
        let lines = text.lines().map(str::trim);
        lines
            .filter(|it| it.contains(char::is_alphanumeric))
            .collect()
    }
    let answer = &lines(reference) - &lines(stub);
    let manifests = files
        .keys()
        .filter_map(|it| it.strip_suffix(manifest::FILE));
    let dependencies = Vec::from_iter(manifests.filter(|it| !it.is_empty()).map(String::from));
    files.retain(|path, bytes| {
        let is_built = path.starts_with("tests/")
            || (path.starts_with("src/") && path.ends_with(".rs"))
            || path == "build.rs"
            || dependencies.iter().any(|folder| path.starts_with(folder));
        let shared = || {
            lines(&String::from_utf8_lossy(bytes))
                .intersection(&answer)
                .count()
        };
        is_built || answer.is_empty() || 2 * shared() < answer.len()
    });
}
