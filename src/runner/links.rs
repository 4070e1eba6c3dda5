//! What a student's files define, and what they use of each other.

use std::collections::{BTreeMap, BTreeSet};

use crate::course::{CourseFiles, Exercise, Location, Work, completed, exercise_of, warm_ups};
use crate::source::outline::{Keyword, Outline};
use crate::source::tokens::Kind;

/// Methods of the standard library that a student's own type may well have too.
#[rustfmt::skip]
const COMMON_METHODS: [&str; 20] = [
    "clear", "clone", "contains", "count", "extend", "first", "from", "insert", "iter", "iter_mut",
    "last", "max", "min", "pop", "push", "remove", "reverse", "sort", "swap", "to_string",
];

/// A use, in one exercise file, of something that the student added to another.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BorrowedHelper {
    pub name: String,
    /// The exercise whose file uses the helper.
    pub user: String,
    pub used_at: Location,
    /// The exercise whose file defines the helper.
    pub owner: String,
}

/// A student's files, and which of them use which others.
pub struct Links {
    /// The files of every exercise. Stubs fill in where the student has none.
    pub sources: Work,
    pub helpers: Vec<BorrowedHelper>,
    /// Files that are built with any exercise, although it does not need them.
    pub beside: Work,
    /// Pairs of an exercise and another that it needs: it builds on that one, names one of its
    /// types, or borrows a helper from it.
    uses: BTreeSet<(String, String)>,
}

impl Links {
    pub fn find(course_files: &CourseFiles, work: &Work) -> Links {
        let mut links = Links {
            sources: completed(work, &course_files.stubs),
            helpers: Vec::new(),
            beside: Work::new(),
            uses: BTreeSet::new(),
        };
        let exercises = course_files.course.modules();
        for exercise in exercises.clone() {
            for base in &exercise.builds_on {
                links.uses.insert((exercise.name.clone(), base.clone()));
            }
        }
        let touched = exercises.filter(|exercise| {
            !exercise.stands_alone() && !course_files.is_untouched(work, exercise)
        });
        let files: Vec<FileNames> = touched
            .map(|exercise| FileNames::new(course_files, work, exercise))
            .collect();
        for user in &files {
            for owner in files
                .iter()
                .filter(|owner| owner.exercise.name != user.exercise.name)
            {
                links.add(course_files, user, owner);
            }
        }
        links
    }

    /// Records what the file `user` takes from the file `owner`.
    fn add(&mut self, course_files: &CourseFiles, user: &FileNames, owner: &FileNames) {
        let (user_name, owner_name) = (&user.exercise.name, &owner.exercise.name);
        let names_a_type = owner.types.iter().any(|it| user.borrowed.contains_key(it));
        if names_a_type {
            self.uses.insert((user_name.clone(), owner_name.clone()));
        }
        // Tokens cannot tell whose method is called. So a name counts as borrowed only between related files, and only
        // if neither a common method nor a function of the course has the same name.
        let is_related = names_a_type
            || user.borrowed.contains_key(owner_name)
            || user.exercise.builds_on.contains(owner_name)
            || owner.exercise.builds_on.contains(user_name);
        let is_common = |name: &String| {
            let mut course_code = course_files.crate_with(&Work::new());
            warm_ups::split_off(&course_files.course, &mut course_code);
            let mut sources = course_code.values().filter(|source| source.contains(name));
            COMMON_METHODS.contains(&name.as_str())
                || sources.any(|source| Outline::of(source).defines(Keyword::Fn, name))
        };
        let is_used = |name: &&String| is_related && user.borrowed.contains_key(*name);
        let additions = owner.additions.iter().filter(is_used);
        let additions = additions.filter(|name| !is_common(name));
        for name in additions.chain(&owner.extended) {
            let Some(&line) = user.borrowed.get(name) else {
                continue;
            };
            let path = user.exercise.work_path();
            self.uses.insert((user_name.clone(), owner_name.clone()));
            self.helpers.push(BorrowedHelper {
                name: name.clone(),
                user: user_name.clone(),
                used_at: Location { path, line },
                owner: owner_name.clone(),
            });
        }
    }

    /// The files that testing these exercises needs: their own, what the course says that they build
    /// on, and any other file that the student's code uses.
    pub fn needed(&self, exercises: &[&Exercise]) -> Work {
        let mut needed = Work::new();
        let mut unread: Vec<&String> = exercises.iter().map(|exercise| &exercise.name).collect();
        while let Some(name) = unread.pop() {
            if !needed.contains_key(name) {
                let own = self
                    .sources
                    .iter()
                    .filter(|(key, _)| exercise_of(key) == name);
                needed.extend(own.map(|(key, text)| (key.clone(), text.clone())));
                let used = self.uses.iter().filter(|(user, _)| user == name);
                unread.extend(used.map(|(_, other)| other));
            }
        }
        needed
    }
}

/// The names that one file defines and uses.
struct FileNames<'a> {
    exercise: &'a Exercise,
    /// The types and traits that the file defines, apart from private ones.
    types: BTreeSet<String>,
    /// What the student made public that the stub does not have.
    additions: BTreeSet<String>,
    /// Other files' types that this one implements a trait for, and the macros that it exports.
    /// Any file may depend on these without naming this one.
    extended: BTreeSet<String>,
    /// The names that the file uses without defining them, each with its first line.
    borrowed: BTreeMap<String, usize>,
}

impl<'a> FileNames<'a> {
    fn new(course_files: &CourseFiles, work: &Work, exercise: &'a Exercise) -> FileNames<'a> {
        let outline = Outline::of(course_files.source(work, &exercise.name));
        let stub = Outline::of(&course_files.stubs[&exercise.name]);
        let own = outline.defined_names();
        let (mut types, mut additions) = (BTreeSet::new(), BTreeSet::new());
        let mut extended = BTreeSet::new();
        for item in &outline.items {
            let (keyword, name) = (item.keyword, &item.name);
            let is_type = keyword.is_type();
            let mut header = outline.words(item.header());
            if keyword == Keyword::Impl {
                let owner = outline.owner_in(item);
                let is_foreign = !owner.trait_name.is_empty() && !header.any(|it| own.contains(it));
                extended.extend(is_foreign.then_some(owner.type_name));
            } else if keyword == Keyword::MacroRules && header.any(|it| it == "macro_export") {
                extended.insert(name.clone());
            } else if !item.is_private
                && (is_type || keyword == Keyword::Fn || keyword.is_constant())
            {
                types.extend(is_type.then(|| name.clone()));
                additions.extend((!stub.defines(keyword, name)).then(|| name.clone()));
            }
        }
        let mut borrowed = BTreeMap::new();
        for (index, token) in outline.tokens.iter().enumerate() {
            if token.kind != Kind::Word || own.contains(token.text.as_str()) {
                continue;
            }
            // A lower-case word is a mere variable unless it is called, or comes after `::`.
            let after = |distance| outline.text(index + distance);
            let is_call = after(1) == "(" || (after(1) == "!" && after(2) != "=");
            let is_in_path = index > 1 && (index - 2..index).all(|at| outline.text(at) == ":");
            if is_call || is_in_path || token.text.starts_with(char::is_uppercase) {
                borrowed.entry(token.text.clone()).or_insert(token.line);
            }
        }
        FileNames {
            exercise,
            types,
            additions,
            extended,
            borrowed,
        }
    }
}
