//! Choosing the compiler's warnings that may explain why a test fails.

use super::student_code::StudentCode;
use crate::runner::compile::Diagnostic;
use crate::runner::{CompilerWarning, Failure};
use crate::source::outline::Outline;

const MOST_WARNINGS: usize = 20;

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

/// The warnings in `all` that may explain `failure`, the likeliest first. They are about code that the student wrote,
/// in a function on the failure's trail.
pub fn on_the_trail(
    all: &[Diagnostic],
    failure: &Failure,
    code: &StudentCode,
) -> Vec<CompilerWarning> {
    let leads = failure.trace.trail.iter().map(|it| &it.place);
    let leads = leads.filter_map(|it| code.graph.function_at(&it.path, it.line));
    let starts = leads.chain(code.function_at_fault(failure));
    let trail = Vec::from_iter(starts.flat_map(|it| code.graph.reaches(it)));
    let telling = all.iter().filter(|it| !HARMLESS.contains(&&*it.code));
    let mut found = Vec::from_iter(telling.filter_map(|warning| {
        let place = warning.place.as_ref().filter(|it| code.is_own(&it.path))?;
        let function = code.graph.function_at(&place.path, place.line)?;
        let distance = trail.iter().position(|&it| it == function)?;
        Some((warning, place, distance))
    }));
    // A discarded result or an unreachable pattern often leaves a variable unused too. The first warning is the
    // cause, so `unused_variables` goes last.
    found.sort_by_key(|&(warning, place, distance)| {
        let is_likely = LIKELIEST.contains(&&*warning.code);
        let is_an_effect = warning.code == "unused_variables";
        (!is_likely, is_an_effect, distance, place.line)
    });
    let stubs = code.exercise.tree_in(&code.course_files.stubs);
    let mut warnings = Vec::new();
    for (warning, place, _) in found.into_iter().take(MOST_WARNINGS) {
        let outline = Outline::of(&code.files[&place.path]);
        let stub = stubs.get(&place.path).map_or("", String::as_str);
        let is_excused = outline.item_at(place.line).is_some_and(|function| {
            let is_given = stub
                .contains(&outline.source[outline.bytes(function.head, function.tokens.end - 1)]);
            is_given || (outline.is_unwritten(function) && CAUSED_BY_TODO.contains(&&*warning.code))
        });
        warnings.extend((!is_excused).then(|| CompilerWarning {
            message: warning.message.clone(),
            place: place.clone(),
            source: code.line_at(place).unwrap_or_default().trim().into(),
        }));
    }
    warnings.dedup();
    warnings
}
