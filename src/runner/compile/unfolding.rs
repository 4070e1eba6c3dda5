//! Rewriting plain tests so that they compile without rstest's macros or Rust's test harness.
//!
//! Those make three functions and a module for every case, which is a third of the time of a build.
//! Here a file's cases become the arms of one `match`. A file that uses anything beyond `#[test]` and
//! `#[case]` is left to the real macros.

use std::ops::Range;

use proc_macro2::{TokenStream, TokenTree};
use syn::punctuated::Punctuated;
use syn::spanned::Spanned;
use syn::{Attribute, Expr, ExprLit, FnArg, Item, ItemFn, Lit, Pat, PatType, ReturnType, Token};

/// The constant in which an unfolded module lists its tests, as the probe's `main` takes them.
pub const TABLE: &str = "TESTS_FOR_THE_RUNNER";

/// What is left of these after unfolding would mean something else without the real macros.
const SIGNS_OF_MORE: [&str; 6] = ["rstest", "#[test", "#[case", "cfg(", "cfg!", "debug_assert"];

/// A test's name inside its module, and the call that runs it.
type Test = (String, String);

/// `source` with its tests in a [`TABLE`], line for line as it was, or `None` if it is not plain.
pub fn unfold(source: &str, file: &syn::File) -> Option<String> {
    let (mut tests, mut unwanted) = (Vec::new(), Vec::new());
    for item in &file.items {
        match item {
            Item::Use(_) if text(source, item) == "use rstest::rstest;" => {
                unwanted.push(item.span().byte_range())
            }
            Item::Fn(function) if function.attrs.iter().any(is_test_mark) => {
                tests.extend(tests_of(source, function, &mut unwanted)?);
            }
            _ => {}
        }
    }
    let mut unfolded = source.to_string();
    for range in unwanted {
        let blank = source[range.clone()]
            .bytes()
            .map(|byte| if byte == b'\n' { '\n' } else { ' ' });
        unfolded.replace_range(range, &blank.collect::<String>());
    }
    is_plain(&unfolded).then(|| unfolded + &table(&tests))
}

/// Whether a module with no tests of its own can be compiled with unfolded ones.
pub fn is_plain(source: &str) -> bool {
    let mut code = source
        .lines()
        .filter(|line| !line.trim_start().starts_with("//"));
    !code.any(|line| SIGNS_OF_MORE.iter().any(|sign| line.contains(sign)))
}

pub fn table(tests: &[Test]) -> String {
    let names: Vec<&String> = tests.iter().map(|(name, _)| name).collect();
    let arms: String = tests
        .iter()
        .enumerate()
        .map(|(index, (_, call))| format!("    {index} => {call},\n"))
        .collect();
    format!(
        "\npub const {TABLE}: ::pretty_assertions::Table = (module_path!(), &{names:?}, |index| match index {{\n{arms}    _ => {{}}\n}});\n"
    )
}

fn tests_of(
    source: &str,
    function: &ItemFn,
    unwanted: &mut Vec<Range<usize>>,
) -> Option<Vec<Test>> {
    let (signature, name) = (&function.sig, &function.sig.ident);
    let is_ordinary = signature.asyncness.is_none() && signature.generics.params.is_empty();
    if !is_ordinary || !matches!(signature.output, ReturnType::Default) {
        return None;
    }
    let mut parameters = Vec::new();
    for input in &signature.inputs {
        let FnArg::Typed(parameter @ PatType { attrs, .. }) = input else {
            return None;
        };
        let [mark] = &attrs[..] else { return None };
        (text(source, mark) == "#[case]").then(|| unwanted.push(mark.span().byte_range()))?;
        parameters.push(parameter);
    }
    let mut cases = Vec::new();
    for attribute in function
        .attrs
        .iter()
        .filter(|attribute| !attribute.path().is_ident("doc"))
    {
        unwanted.push(attribute.span().byte_range());
        if !is_test_mark(attribute) {
            cases.push(case(source, attribute, &parameters)?);
        }
    }
    if cases.is_empty() {
        return parameters
            .is_empty()
            .then(|| vec![(name.to_string(), format!("{name}()"))]);
    }
    // As rstest names them, so that `cargo test` and the runner agree.
    let digits = cases.len().to_string().len();
    let tests = (1..).zip(cases).map(|(number, (label, arguments))| {
        (
            format!("{name}::case_{number:0digits$}{label}"),
            format!("{name}({arguments})"),
        )
    });
    Some(tests.collect())
}

/// The end of a case's name, and its arguments.
fn case(source: &str, attribute: &Attribute, parameters: &[&PatType]) -> Option<(String, String)> {
    let path: Vec<String> = attribute
        .path()
        .segments
        .iter()
        .map(|part| part.ident.to_string())
        .collect();
    let label = match &path[..] {
        [case] if case == "case" => String::new(),
        [case, label] if case == "case" && !label.starts_with("r#") => format!("_{label}"),
        _ => return None,
    };
    let tokens = &attribute.meta.require_list().ok()?.tokens;
    let arguments = attribute
        .parse_args_with(Punctuated::<Expr, Token![,]>::parse_terminated)
        .ok()?;
    if arguments.len() != parameters.len() {
        return None;
    }
    for (argument, parameter) in arguments.iter().zip(parameters) {
        let Pat::Ident(name) = &*parameter.pat else {
            return None;
        };
        // rstest parses a text into any other type, and lets one argument use another.
        let is_parsed = matches!(
            argument,
            Expr::Lit(ExprLit {
                lit: Lit::Str(_),
                ..
            })
        ) && text(source, &parameter.ty) != "&str";
        if is_parsed || mentions(tokens.clone(), &name.ident) {
            return None;
        }
    }
    let arguments: Vec<&str> = arguments
        .iter()
        .map(|argument| text(source, argument))
        .collect();
    Some((label, arguments.join(", ")))
}

fn is_test_mark(attribute: &Attribute) -> bool {
    matches!(&attribute.meta, syn::Meta::Path(path) if path.is_ident("test") || path.is_ident("rstest"))
}

fn mentions(tokens: TokenStream, name: &syn::Ident) -> bool {
    tokens.into_iter().any(|token| match token {
        TokenTree::Ident(word) => word == *name,
        TokenTree::Group(group) => mentions(group.stream(), name),
        _ => false,
    })
}

fn text<'a>(source: &'a str, part: &impl Spanned) -> &'a str {
    source.get(part.span().byte_range()).unwrap_or("")
}

#[cfg(test)]
mod tests {
    use super::*;
    use rstest::rstest;

    fn unfolded(source: &str) -> Option<String> {
        unfold(source, &syn::parse_file(source).unwrap())
    }

    #[test]
    fn cases_become_calls_and_lines_stay_where_they_were() {
        let source = "use rstest::rstest;\n/// Zoë\n#[rstest]\n#[case::low(\"é\",\n 1)]\n#[case(\"\", 2)]\nfn rule(#[case] a: &str, #[case] b: u8) {}\n";
        let unfolded = unfolded(source).unwrap();
        assert!(
            unfolded.lines().nth(6).unwrap().starts_with("fn rule("),
            "{unfolded}"
        );
        for part in [
            r#"["rule::case_1_low", "rule::case_2"]"#,
            r#"0 => rule("é", 1),"#,
            r#"1 => rule("", 2),"#,
        ] {
            assert!(unfolded.contains(part), "{unfolded}");
        }
    }

    #[rstest]
    #[case::fixture("#[rstest] fn rule(deck: Deck) {}")]
    #[case::values("#[rstest] fn rule(#[values(1, 2)] a: u8) {}")]
    #[case::parsed_text("#[rstest] #[case(\"AS\")] fn rule(#[case] card: Card) {}")]
    #[case::argument_from_argument(
        "#[rstest] #[case(1, a + 1)] fn rule(#[case] a: u8, #[case] b: u8) {}"
    )]
    #[case::other_attribute("#[rstest] #[timeout(SECOND)] fn rule() {}")]
    #[case::result("#[test] fn rule() -> Result<(), E> {}")]
    #[case::full_path("#[rstest::rstest] fn rule() {}")]
    #[case::nested("mod inner { #[test] fn rule() {} }")]
    fn anything_more_is_left_to_the_real_macros(#[case] source: &str) {
        assert_eq!(unfolded(source), None);
    }
}
