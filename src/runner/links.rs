//! What a student's files define, and what they use of each other.

use std::collections::{BTreeMap, BTreeSet};

use crate::course::{CourseFiles, Exercise, Location, Work, completed, exercise_of, warm_ups};
use crate::source::tokens::{Kind, Token, tokenize};
use crate::text;

const TYPE_KEYWORDS: [&str; 4] = ["struct", "enum", "trait", "type"];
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
    pub user: String,
    pub used_at: Location,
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
        let touched =
            exercises.filter(|e| !e.stands_alone() && !course_files.is_untouched(work, e));
        let files: Vec<FileNames> = touched
            .map(|e| FileNames::new(course_files, work, e))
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

    fn add(&mut self, course_files: &CourseFiles, user: &FileNames, owner: &FileNames) {
        let (user_name, owner_name) = (&user.exercise.name, &owner.exercise.name);
        let names_a_type = owner.types.iter().any(|it| user.borrowed.contains_key(it));
        if names_a_type {
            self.uses.insert((user_name.clone(), owner_name.clone()));
        }
        // Tokens cannot tell whose method is called, so a name counts only between related files, and
        // only if nothing else commonly has it.
        let is_related = names_a_type
            || user.borrowed.contains_key(owner_name)
            || user.exercise.builds_on.contains(owner_name)
            || owner.exercise.builds_on.contains(user_name);
        let is_common = |name: &String| {
            let mut course_code = course_files.crate_with(&Work::new());
            warm_ups::split_off(&course_files.course, &mut course_code);
            COMMON_METHODS.contains(&name.as_str())
                || course_code
                    .values()
                    .any(|source| defines(source, "fn", name))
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
        let mut unread: Vec<&String> = exercises.iter().map(|e| &e.name).collect();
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
        let tokens = tokenize(course_files.source(work, &exercise.name)).unwrap_or_default();
        let mut own = BTreeSet::new();
        let (mut types, mut additions) = (BTreeSet::new(), BTreeSet::new());
        for (index, keyword, name) in definitions(&tokens) {
            own.insert(name);
            if !is_public(&tokens[..index]) {
                continue;
            }
            if TYPE_KEYWORDS.contains(&keyword) {
                types.insert(name.to_string());
            }
            if !defines(&course_files.stubs[&exercise.name], keyword, name) {
                additions.insert(name.to_string());
            }
        }
        own.extend(macros(&tokens));
        let mut borrowed = BTreeMap::new();
        for (index, token) in tokens.iter().enumerate() {
            if token.kind != Kind::Word || own.contains(token.text.as_str()) {
                continue;
            }
            // A lower-case word is a mere variable unless it is called, or comes after `::`.
            let after = |distance| {
                tokens
                    .get(index + distance)
                    .map_or("", |it: &Token| &it.text)
            };
            let is_call = after(1) == "(" || (after(1) == "!" && after(2) != "=");
            let is_in_path = index > 1 && tokens[index - 2..index].iter().all(|t| t.text == ":");
            if is_call || is_in_path || token.text.starts_with(char::is_uppercase) {
                borrowed.entry(token.text.clone()).or_insert(token.line);
            }
        }
        let mut extended = extended_types(&tokens, &own);
        if tokens.iter().any(|token| token.text == "macro_export") {
            extended.extend(macros(&tokens).map(String::from));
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

/// Each definition's index, keyword and name.
fn definitions(tokens: &[Token]) -> impl Iterator<Item = (usize, &str, &str)> {
    tokens.windows(2).enumerate().filter_map(|(index, pair)| {
        let (keyword, name) = (pair[0].text.as_str(), pair[1].text.as_str());
        let defines =
            ["fn", "const", "static"].contains(&keyword) || TYPE_KEYWORDS.contains(&keyword);
        (defines && pair[1].kind == Kind::Word && name != "fn").then_some((index, keyword, name))
    })
}

fn macros(tokens: &[Token]) -> impl Iterator<Item = &str> {
    let definitions = tokens.windows(3).filter(|it| it[0].text == "macro_rules");
    definitions.map(|definition| definition[2].text.as_str())
}

/// The `T` of each `impl Trait for T` in which neither name is one of `own`.
fn extended_types(tokens: &[Token], own: &BTreeSet<&str>) -> BTreeSet<String> {
    const LONGEST_HEADER: usize = 40;
    let starts = (0..tokens.len()).filter(|&index| tokens[index].text == "impl");
    let extended = starts.filter_map(|start| {
        let header = tokens[start..]
            .iter()
            .take(LONGEST_HEADER)
            .map(|token| token.text.as_str());
        let header: Vec<&str> = header
            .take_while(|text| !["{", "where"].contains(text))
            .collect();
        let is_foreign = header.contains(&"for") && !header.iter().any(|text| own.contains(text));
        let name = header
            .iter()
            .rfind(|text| text.starts_with(char::is_uppercase))?;
        is_foreign.then(|| name.to_string())
    });
    extended.collect()
}

/// Whether the item whose keyword follows `before` starts with `pub`.
fn is_public(before: &[Token]) -> bool {
    let mut head = before
        .iter()
        .rev()
        .take(6)
        .take_while(|t| !["{", "}", ";"].contains(&&*t.text));
    head.any(|token| token.text == "pub")
}

fn defines(source: &str, keyword: &str, name: &str) -> bool {
    line_of(source, keyword, name).is_some()
}

fn line_of(source: &str, keyword: &str, name: &str) -> Option<usize> {
    let head = format!("{keyword} {name}");
    let is_definition = |line: &str| {
        let code = line.split("//").next().unwrap_or("");
        text::after_word(code, &head).next().is_some()
    };
    source
        .lines()
        .position(is_definition)
        .map(|index| index + 1)
}

/// The line of the first function of `source` that `sentence` names in backticks.
pub fn line_of_function_named_in(sentence: &str, source: &str) -> Option<usize> {
    functions_named_in(sentence).find_map(|name| line_of(source, "fn", name))
}

/// What `sentence` has in backticks, each without its path and its arguments.
pub fn functions_named_in(sentence: &str) -> impl Iterator<Item = &str> {
    let quoted = sentence.split('`').skip(1).step_by(2);
    quoted.filter_map(|quoted| quoted.split('(').next()?.rsplit([':', '.']).next())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rule_points_at_the_first_function_that_it_names() {
        let source = "/// fn new\nfn newer() {}\npub fn new() {}\nfn top() {}";
        let line = |sentence| line_of_function_named_in(sentence, source);
        assert_eq!(line("`None` or `Die::new(1, 2)` beats `top`."), Some(3));
        assert_eq!(line("A new top."), None);
    }
}
