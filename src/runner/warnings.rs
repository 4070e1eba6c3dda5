//! Choosing the compiler's warnings that may explain why a test fails.

use std::ops::Range;

use super::CompilerWarning;
use super::compile::Diagnostic;
use crate::course::{Exercise, Work};
use crate::source::tokens::{Token, tokenize};

/// Lints about style, needless code, or what nothing uses yet. Heeding one changes no behaviour.
const HARMLESS: [&str; 30] = [
    "bare_trait_objects",
    "dead_code",
    "deprecated",
    "ellipsis_inclusive_range_patterns",
    "mismatched_lifetime_syntaxes",
    "missing_docs",
    "named_arguments_used_positionally",
    "non_camel_case_types",
    "non_shorthand_field_patterns",
    "non_snake_case",
    "non_upper_case_globals",
    "private_bounds",
    "private_interfaces",
    "redundant_semicolons",
    "unfulfilled_lint_expectations",
    "unknown_lints",
    "unreachable_pub",
    "unused_allocation",
    "unused_attributes",
    "unused_braces",
    "unused_comparisons",
    "unused_doc_comments",
    "unused_imports",
    "unused_labels",
    "unused_macro_rules",
    "unused_macros",
    "unused_mut",
    "unused_parens",
    "unused_unsafe",
    "while_true",
];

/// Lints that nearly always mean a mistake.
const LIKELIEST: [&str; 4] = [
    "path_statements",
    "unconditional_recursion",
    "unreachable_patterns",
    "unused_must_use",
];

/// Lints that a `todo!` sets off in the function around it.
const CAUSED_BY_TODO: [&str; 3] = ["unreachable_code", "unused_assignments", "unused_variables"];

/// The warnings about what the student wrote in the files of `exercise`.
pub fn in_exercise(
    all: &[Diagnostic],
    exercise: &Exercise,
    work: &Work,
    stubs: &Work,
) -> Vec<CompilerWarning> {
    let in_file = |(file, source)| {
        let stub = stubs.get(&exercise.key_of(file)).map_or("", String::as_str);
        in_file(all, &exercise.path_of(file), source, stub)
    };
    exercise.files_in(work).flat_map(in_file).collect()
}

/// Those about the file `path`, which was `stub` and is `source`.
fn in_file(all: &[Diagnostic], path: &str, source: &str, stub: &str) -> Vec<CompilerWarning> {
    let here = all.iter().filter_map(|warning| {
        let place = warning.place.as_ref().filter(|place| place.path == path)?;
        (!HARMLESS.contains(&&*warning.code)).then_some((warning, place))
    });
    let mut here: Vec<_> = here.collect();
    if here.is_empty() {
        return Vec::new();
    }
    let [tokens, given] = [source, stub].map(|it| tokenize(it).unwrap_or_default());
    let [words, given] = [&tokens, &given].map(|it| Vec::from_iter(it.iter().map(|it| &*it.text)));
    here.retain(|(warning, place)| {
        let around = &words[surroundings(&tokens, place.line)];
        let is_given = !around.is_empty() && given.windows(around.len()).any(|it| it == around);
        let is_todo = |pair: &[&str]| matches!(pair, ["todo" | "unimplemented", "!"]);
        let is_unfinished = around.windows(2).any(is_todo);
        !(is_given || is_unfinished && CAUSED_BY_TODO.contains(&&*warning.code))
    });
    // What is thrown away or never reached tells more than the variable that this leaves unused.
    here.sort_by_key(|(warning, place)| {
        let code = &*warning.code;
        (
            !LIKELIEST.contains(&code),
            code == "unused_variables",
            place.line,
        )
    });
    let describe = |(warning, place): (&Diagnostic, &crate::course::Location)| CompilerWarning {
        message: warning.message.clone(),
        place: place.clone(),
        source: (source.lines().nth(place.line.saturating_sub(1)))
            .map_or(String::new(), |line| line.trim().into()),
    };
    let mut warnings: Vec<_> = here.into_iter().map(describe).collect();
    warnings.dedup();
    warnings
}

/// The tokens of the outermost function that `line` is in, or else those of the line.
fn surroundings(tokens: &[Token], line: usize) -> Range<usize> {
    let (mut depth, mut function) = (0, None);
    for (index, token) in tokens.iter().enumerate() {
        match &*token.text {
            // Not the type `fn(…)`.
            "fn" if tokens.get(index + 1).is_some_and(|next| next.text != "(") => {
                function.get_or_insert((index, depth));
            }
            "{" | "(" | "[" => depth += 1,
            "}" | ")" | "]" => depth -= 1,
            _ => {}
        }
        let is_last = |&mut (_, outer): &mut _| depth == outer && matches!(&*token.text, "}" | ";");
        if let Some((start, _)) = function.take_if(is_last)
            && (tokens[start].line..=token.line).contains(&line)
        {
            return start..index + 1;
        }
    }
    tokens.partition_point(|it| it.line < line)..tokens.partition_point(|it| it.line <= line)
}
