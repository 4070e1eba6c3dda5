//! Parsing the course's own Rust files. This is the only module that uses `syn`.
//!
//! A student's file is never parsed: [`super::tokens`] says why.

use std::ops::Range;

use anyhow::{Result, anyhow};
use proc_macro2::{TokenStream, TokenTree};
use syn::punctuated::Punctuated;
use syn::spanned::Spanned;
use syn::{Attribute, Expr, FnArg, ItemFn, Lit, Pat, PatType};

/// A `#[test]` or `#[rstest]` function, with all its cases.
#[derive(Clone, Debug)]
pub struct Rule {
    /// The function's name, after those of the inline modules that it is in, as in `tests::doubles`.
    pub name: String,
    /// Counted from 1.
    pub line: usize,
    /// The last name in the path of each attribute, such as `should_panic`.
    pub attributes: Vec<String>,
    /// The first paragraph of its doc comment, or else its name in words.
    pub sentence: String,
    /// How to call it without macros. `None` if it is in an inline module, or uses more than `#[test]`, `#[rstest]`
    /// and `#[case]`.
    pub plain: Option<PlainTest>,
}

/// What is needed to call a test's cases without any macro.
#[derive(Clone, Debug, Default)]
pub struct PlainTest {
    /// Where its attributes are in the file, in bytes.
    pub attributes: Vec<Range<usize>>,
    pub cases: Vec<Case>,
}

/// `#[case::label(arguments)]`
#[derive(Clone, Debug)]
pub struct Case {
    pub label: Option<String>,
    pub arguments: String,
}

/// The tests in `source`, in their order. `path` is for the error message.
pub fn rules(path: &str, source: &str) -> Result<Vec<Rule>> {
    Ok(rules_among(source, &parse(path, source)?, ""))
}

/// `modules` is the path of the inline module that the `items` are in, as in `tests::`.
fn rules_among(source: &str, items: &[syn::Item], modules: &str) -> Vec<Rule> {
    let rules_in = |item: &syn::Item| match item {
        syn::Item::Fn(function) => Vec::from_iter(rule(source, function, modules)),
        syn::Item::Mod(module) if let Some((_, items)) = &module.content => {
            rules_among(source, items, &format!("{modules}{}::", module.ident))
        }
        _ => Vec::new(),
    };
    items.iter().flat_map(rules_in).collect()
}

/// A test's name as words, which serve as its sentence if it has no doc comment.
pub fn in_words(name: &str) -> String {
    name.replace("::", ": ").replace('_', " ")
}

/// The value of `const NAME: &str = "…";` in `source`. `path` is for the error message.
pub fn string_constant(path: &str, source: &str, name: &str) -> Result<Option<String>> {
    Ok(parse(path, source)?.iter().find_map(|item| match item {
        syn::Item::Const(constant) if constant.ident == name => string_in(&constant.expr),
        _ => None,
    }))
}

/// The text that a string literal stands for. This is safe on a student's code too, as a single literal cannot nest.
pub fn string_value(literal: &str) -> Option<String> {
    match Lit::new(literal.parse().ok()?) {
        Lit::Str(text) => Some(text.value()),
        _ => None,
    }
}

fn parse(path: &str, source: &str) -> Result<Vec<syn::Item>> {
    let file = syn::parse_file(source).map_err(|error| {
        let line = error.span().start().line;
        anyhow!("{path}:{line}: this is not valid Rust ({error}). `cargo test` says more.")
    })?;
    Ok(file.items)
}

fn rule(source: &str, function: &ItemFn, modules: &str) -> Option<Rule> {
    let name = format!("{modules}{}", function.sig.ident);
    let last_name = |it: &Attribute| Some(it.path().segments.last()?.ident.to_string());
    let attributes: Vec<String> = function.attrs.iter().filter_map(last_name).collect();
    let makes_a_test = |it: &String| ["test", "rstest", "test_case"].contains(&it.as_str());
    attributes.iter().any(makes_a_test).then(|| Rule {
        sentence: first_paragraph(&function.attrs).unwrap_or_else(|| in_words(&name)),
        name,
        line: function.sig.ident.span().start().line,
        attributes,
        plain: plain_test(source, function).filter(|_| modules.is_empty()),
    })
}

fn is_doc(attribute: &Attribute) -> bool {
    attribute.path().is_ident("doc")
}

fn first_paragraph(attributes: &[Attribute]) -> Option<String> {
    let docs = attributes.iter().filter(|it| is_doc(it));
    let lines = docs.filter_map(|doc| string_in(&doc.meta.require_name_value().ok()?.value));
    let lines = lines.map(|line| line.trim().to_string());
    let lines: Vec<String> = lines.take_while(|line| !line.is_empty()).collect();
    (!lines.is_empty()).then(|| lines.join(" "))
}

fn plain_test(source: &str, function: &ItemFn) -> Option<PlainTest> {
    let signature = &function.sig;
    let returns_value = !matches!(signature.output, syn::ReturnType::Default);
    if returns_value || signature.asyncness.is_some() || !signature.generics.params.is_empty() {
        return None;
    }
    let mut test = PlainTest::default();
    let mut parameters = Vec::new();
    for input in &signature.inputs {
        let FnArg::Typed(parameter) = input else {
            return None;
        };
        match &parameter.attrs[..] {
            [only] if text(source, only) == "#[case]" => {
                test.attributes.push(only.span().byte_range())
            }
            _ => return None,
        }
        parameters.push(parameter);
    }
    for attribute in function.attrs.iter().filter(|it| !is_doc(it)) {
        test.attributes.push(attribute.span().byte_range());
        if !["#[test]", "#[rstest]"].contains(&text(source, attribute)) {
            test.cases.push(plain_case(source, attribute, &parameters)?);
        }
    }
    (parameters.is_empty() || !test.cases.is_empty()).then_some(test)
}

fn plain_case(source: &str, attribute: &Attribute, parameters: &[&PatType]) -> Option<Case> {
    let label = match text(source, attribute.path()).split_once("::") {
        None if attribute.path().is_ident("case") => None,
        Some(("case", label)) if !label.contains([':', '#']) => Some(label.to_string()),
        _ => return None,
    };
    let tokens = &attribute.meta.require_list().ok()?.tokens;
    let list = Punctuated::<Expr, syn::Token![,]>::parse_terminated;
    let arguments = attribute.parse_args_with(list).ok()?;
    // rstest parses a string into any other type, and lets one argument use another.
    let is_plain = |(argument, parameter): (&Expr, &&PatType)| {
        let is_parsed = string_in(argument).is_some() && text(source, &parameter.ty) != "&str";
        !is_parsed
            && matches!(&*parameter.pat, Pat::Ident(name) if !mentions(tokens.clone(), &name.ident))
    };
    if arguments.len() != parameters.len() || !arguments.iter().zip(parameters).all(is_plain) {
        return None;
    }
    let arguments: Vec<&str> = arguments.iter().map(|it| text(source, it)).collect();
    let arguments = arguments.join(", ");
    Some(Case { label, arguments })
}

fn string_in(expression: &Expr) -> Option<String> {
    match expression {
        Expr::Lit(literal) if let Lit::Str(text) = &literal.lit => Some(text.value()),
        _ => None,
    }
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
