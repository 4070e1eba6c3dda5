//! Which files some code may open, going by the strings in it.

use std::collections::BTreeSet;

use regex_lite::Regex;

use crate::course::package;
use crate::source::syntax;
use crate::source::tokens::{self, Token};

/// The strings in the code of one side. A side is either the code that students get, or the code that they do not
/// get.
#[derive(Default)]
pub struct Mentions {
    /// The strings that may be a path, without any `.` and `..`.
    paths: BTreeSet<String>,
    /// The strings that have a gap, as `data/{name}.txt` and `data/*.txt` have.
    patterns: Vec<Regex>,
    /// The parts of all strings, when they are split at each `/`.
    parts: BTreeSet<String>,
}

impl Mentions {
    pub fn add_code(&mut self, source: &str) {
        self.add_tokens(&tokens::tokenize(source).unwrap_or_default());
    }

    pub fn add_tokens(&mut self, tokens: &[Token]) {
        let may_be_a_string = |it: &&Token| it.text.ends_with(['"', '#']) && it.text.len() > 1;
        for string in tokens.iter().filter(may_be_a_string) {
            syntax::string_value(&string.text).inspect(|it| self.add(it));
        }
    }

    pub fn add(&mut self, string: &str) {
        const MAX_PATH_BYTES: usize = 300;
        if string.len() > MAX_PATH_BYTES || string.contains('\n') {
            return;
        }
        let is_a_name = |part: &&str| !["", ".", ".."].contains(part);
        let parts = string.split(['/', '\\']).filter(is_a_name);
        // A gap at the start, as in `{folder}/a.txt`, is dropped: it is some folder that the code works out.
        let parts = Vec::from_iter(parts.skip_while(|it| it.starts_with('{') && it.ends_with('}')));
        self.parts.extend(parts.iter().map(|it| it.to_string()));
        let path = parts.join("/");
        if !path.contains(['{', '*']) {
            self.paths.insert(path);
        } else if path.contains(['/', '.']) && !path.contains(' ') {
            let with_gaps = path.replace("**/", "*").replace('*', "{}");
            // Every second piece is the inside of a gap.
            let pieces = with_gaps.split(['{', '}']).enumerate();
            let pieces = pieces.map(|(at, piece)| match at % 2 {
                1 => ".*".into(),
                _ => regex_lite::escape(piece),
            });
            let pattern = format!("(^|/){}$", String::from_iter(pieces));
            self.patterns.extend(Regex::new(&pattern));
        }
    }

    /// Whether a string names the file at `path`, and no other of `all`.
    pub fn names(&self, path: &str, all: &[&String]) -> bool {
        let is_unique = |name: &str| {
            let mut others = all.iter().filter(|other| **other != path);
            name == path || others.all(|other| !endings(other).any(|it| it == name))
        };
        endings(path).any(|name| self.paths.contains(name) && is_unique(name))
    }

    /// Whether a string may mean the file at `path`: by its name, by a pattern, or by a folder that it is in.
    pub fn covers(&self, path: &str) -> bool {
        let folders = path.match_indices('/').map(|(end, _)| &path[..end]);
        // Nearly every file is in one of these folders, and a string that names one is mostly the start of a longer
        // path.
        let folders = folders.filter(|it| !["tests", "src", "tests/visible"].contains(it));
        let mut places = folders.chain([path]);
        places.any(|place| {
            endings(place).any(|it| self.paths.contains(it))
                || self.patterns.iter().any(|it| it.is_match(place))
        })
    }

    /// How many parts of `path` are in a string. The name may be without its ending.
    fn parts_mentioned(&self, path: &str) -> usize {
        let is_there = |part: &&str| {
            let stem = part.rsplit_once('.').map_or(*part, |(stem, _)| stem);
            self.parts.contains(*part) || self.parts.contains(stem)
        };
        path.split('/').filter(is_there).count()
    }

    /// Whether this side needs the file at `path`, which is one of `all`. It does if a string names the file. If a
    /// string only covers it, the file must fit this side better than the `other`, and must be neither code nor a
    /// backup.
    pub fn needs(&self, path: &str, all: &[&String], other: &Mentions) -> bool {
        if self.names(path, all) {
            return true;
        }
        let (own, theirs) = (self.parts_mentioned(path), other.parts_mentioned(path));
        let is_code_or_backup =
            path.ends_with(".rs") || path.split('/').any(package::is_like_a_backup);
        let is_nearer = own > theirs || !other.covers(path);
        self.covers(path) && !is_code_or_backup && is_nearer && !other.names(path, all)
    }
}

/// For `a/b/c`, gives `a/b/c`, `b/c` and `c`.
fn endings(path: &str) -> impl Iterator<Item = &str> {
    let starts = path.match_indices('/').map(|(at, _)| at + 1);
    [0].into_iter().chain(starts).map(|start| &path[start..])
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::*;

    #[rstest]
    #[case::by_name("../tests/data/small.txt", "", "small.txt")]
    #[case::by_both("small.txt", "tests/data/small.txt", "small.txt")]
    #[case::after_a_gap("{root}/tests/data/small.txt", "", "small.txt")]
    #[case::whole_folder("tests/data", "", "big.txt input small.txt")]
    #[case::folder_less_one("tests/data", "data/big.txt", "input small.txt")]
    #[case::folder_of_both("tests/data", "tests/data", "")]
    #[case::pattern("data/*.txt", "", "big.txt small.txt")]
    #[case::shared_pattern("data/{name}.txt small", "data/{name}.txt big", "small.txt")]
    #[case::namesakes("input data", "input other", "big.txt input small.txt")]
    #[case::mere_words("tests small {} {}: answer", "", "")]
    fn a_file_is_needed_only_if_it_is_plainly_for_the_visible_tests(
        #[case] visible: &str,
        #[case] hidden: &str,
        #[case] expected: &str,
    ) {
        let files = "data/big.txt data/input data/model.rs data/small.bak data/small.txt other/input answer.txt";
        let files = Vec::from_iter(files.split(' ').map(|it| format!("tests/{it}")));
        let all = Vec::from_iter(&files);
        let [visible, hidden] = [visible, hidden].map(|strings| {
            let mut mentions = Mentions::default();
            strings.split(' ').for_each(|it| mentions.add(it));
            mentions
        });
        let needed = files.iter().filter(|it| visible.needs(it, &all, &hidden));
        let needed = Vec::from_iter(needed.map(|it| it.trim_start_matches("tests/data/")));
        assert_eq!(needed.join(" "), expected);
    }
}
