//! Putting many mistakes into one file, as compiling takes far longer than testing.
//!
//! The body of a function becomes a `match` on the number of the variant that is being run.

use std::iter::zip;

use crate::explain::diagnosis::MistakenFunctions;
use crate::runner::variants::VARIABLE;
use crate::source::functions::{Function, Purpose};
use crate::source::outline::Outline;

/// A file, cut where the bodies of its functions start and end.
#[derive(Default)]
pub struct Bodies {
    /// The text before each body, and then the text after the last.
    around: Vec<String>,
    bodies: Vec<String>,
    /// The function that each body belongs to.
    functions: Vec<Function>,
}

impl Bodies {
    /// Cuts up `source`. A body counts only if it has lines of its own between its braces, and the closing brace is
    /// alone on its line. `None` if two bodies overlap.
    pub fn of(source: &str) -> Option<Bodies> {
        let lines = Vec::from_iter(source.split_inclusive('\n'));
        let outline = Outline::of(source);
        let (mut cut, mut done) = (Bodies::default(), 0);
        for item in outline.functions() {
            let (Some(brace), Some(function)) = (item.brace, Function::of("", &outline, item))
            else {
                continue;
            };
            let body = outline.tokens[brace].line..function.lines.end() - 1;
            if !body.is_empty() && lines[body.end].trim() == "}" {
                cut.around.push(lines.get(done..body.start)?.concat());
                done = body.end;
                cut.bodies.push(lines[body].concat());
                cut.functions.push(function);
            }
        }
        cut.around.push(lines[done..].concat());
        Some(cut)
    }

    /// A file that behaves as any of `variants`, which differ from this one only in bodies.
    pub fn merged_with(&self, variants: &[&Bodies]) -> String {
        let mut source = String::new();
        for (at, (head, body)) in zip(&self.around, &self.bodies).enumerate() {
            let versions = variants.iter().map(|it| &it.bodies[at]).enumerate();
            let arms: String = (versions.filter(|(_, version)| *version != body))
                .map(|(number, version)| format!("{number} => {{\n{version}}}\n"))
                .collect();
            source += head;
            source += &match arms.is_empty() {
                true => body.clone(),
                false => format!(
                    "static {VARIABLE}: ::std::sync::LazyLock<usize> = ::std::sync::LazyLock::new(|| \
                     ::std::env::var({VARIABLE:?}).unwrap().parse().unwrap());\n\
                     match *{VARIABLE} {{\n{arms}_ => {{\n{body}}}\n}}\n"
                ),
            };
        }
        source + &self.around[self.bodies.len()]
    }
}

/// The bodies of `source`, and the functions in which it differs from `reference`. `None` if it differs in more than
/// bodies.
pub fn variant(reference: &str, source: &str) -> Option<(Bodies, MistakenFunctions)> {
    let (reference, variant) = (Bodies::of(reference)?, Bodies::of(source)?);
    let bodies = zip(
        &reference.functions,
        zip(&reference.bodies, &variant.bodies),
    );
    let changed = bodies.filter_map(|(function, (one, other))| (one != other).then_some(function));
    let is_a_getter = |it: &Function| matches!(it.purpose, Purpose::Reads | Purpose::Shows);
    let changed = MistakenFunctions {
        are_getters: changed.clone().all(is_a_getter),
        functions: changed.map(|it| it.name.clone()).collect(),
    };
    (reference.around == variant.around).then_some((variant, changed))
}
