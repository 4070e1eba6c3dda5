//! Parsing the course's own Rust files. This is the only module that uses `syn`.
//!
//! A student's file is never parsed: [`super::tokens`] says why.

use std::ops::{Range, RangeInclusive};

use anyhow::{Result, anyhow};
use proc_macro2::{TokenStream, TokenTree};
use syn::punctuated::Punctuated;
use syn::spanned::Spanned;
use syn::{Attribute, Expr, FnArg, ImplItem, ItemFn, Lit, Pat, PatType, TraitItem, Visibility};

/// A function, type, `impl` block or other item. Lines are counted from 0.
pub struct Item {
    /// With its doc comment and attributes.
    pub lines: RangeInclusive<usize>,
    /// Whether it is a private function, constant, static or module.
    pub is_helper: bool,
    /// The lines between the braces of a function, or of each provided method of a trait.
    pub bodies: Vec<Range<usize>>,
    /// What is in an `impl` block or a module.
    pub members: Vec<Item>,
}

/// A `#[test]` or `#[rstest]` function at the top level of a file.
#[derive(Clone, Debug)]
pub struct TestFunction {
    pub name: String,
    /// Counted from 1.
    pub line: usize,
    /// The last name in the path of each attribute, such as `should_panic`.
    pub attributes: Vec<String>,
    /// The first paragraph of its doc comment.
    pub summary: Option<String>,
    /// `None` if it uses more than `#[test]`, `#[rstest]` and `#[case]`.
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

/// `path` is for the error message, here and below.
pub fn items(path: &str, source: &str) -> Result<Vec<Item>> {
    Ok(parse(path, source)?.items.iter().map(item).collect())
}

pub fn test_functions(path: &str, source: &str) -> Result<Vec<TestFunction>> {
    let file = parse(path, source)?;
    let tests = file.items.iter().filter_map(|item| match item {
        syn::Item::Fn(function) => test_function(source, function),
        _ => None,
    });
    Ok(tests.collect())
}

/// The value of `const NAME: &str = "…";`.
pub fn string_constant(path: &str, source: &str, name: &str) -> Result<Option<String>> {
    Ok(parse(path, source)?
        .items
        .iter()
        .find_map(|item| match item {
            syn::Item::Const(constant) if constant.ident == name => string_in(&constant.expr),
            _ => None,
        }))
}

/// The text that a string literal stands for. A single literal cannot nest, so it may be anyone's.
pub fn string_value(literal: &str) -> Option<String> {
    match Lit::new(literal.parse().ok()?) {
        Lit::Str(text) => Some(text.value()),
        _ => None,
    }
}

fn parse(path: &str, source: &str) -> Result<syn::File> {
    syn::parse_file(source).map_err(|error| {
        let line = error.span().start().line;
        anyhow!("{path}:{line}: this is not valid Rust ({error}). `cargo test` says more.")
    })
}

fn item(syntax: &syn::Item) -> Item {
    let mut outline = Item::at(syntax);
    match syntax {
        syn::Item::Fn(function) => {
            outline.is_helper = is_private(&function.vis);
            outline.bodies.push(lines_inside(&function.block));
        }
        syn::Item::Const(constant) => outline.is_helper = is_private(&constant.vis),
        syn::Item::Static(variable) => outline.is_helper = is_private(&variable.vis),
        syn::Item::Impl(block) => {
            let member = |member| impl_member(member, block);
            outline.members = block.items.iter().map(member).collect();
        }
        syn::Item::Trait(definition) => {
            for member in &definition.items {
                if let TraitItem::Fn(method) = member {
                    outline
                        .bodies
                        .extend(method.default.iter().map(lines_inside));
                }
            }
        }
        syn::Item::Mod(module) => match &module.content {
            Some((_, items)) if !is_private(&module.vis) => {
                outline.members = items.iter().map(item).collect();
            }
            _ => outline.is_helper = true,
        },
        _ => {}
    }
    outline
}

fn impl_member(member: &ImplItem, block: &syn::ItemImpl) -> Item {
    let mut outline = Item::at(member);
    let visibility = match member {
        ImplItem::Fn(function) => {
            outline.bodies.push(lines_inside(&function.block));
            &function.vis
        }
        ImplItem::Const(constant) => &constant.vis,
        _ => return outline,
    };
    outline.is_helper = block.trait_.is_none() && is_private(visibility);
    outline
}

impl Item {
    fn at(syntax: &impl Spanned) -> Item {
        let span = syntax.span();
        Item {
            lines: span.start().line - 1..=span.end().line - 1,
            is_helper: false,
            bodies: Vec::new(),
            members: Vec::new(),
        }
    }
}

fn is_private(visibility: &Visibility) -> bool {
    matches!(visibility, Visibility::Inherited)
}

fn lines_inside(body: &syn::Block) -> Range<usize> {
    let braces = body.brace_token.span;
    braces.open().start().line..braces.close().start().line - 1
}

fn test_function(source: &str, function: &ItemFn) -> Option<TestFunction> {
    let last_name = |it: &Attribute| Some(it.path().segments.last()?.ident.to_string());
    let attributes: Vec<String> = function.attrs.iter().filter_map(last_name).collect();
    let is_test = attributes.iter().any(|it| it == "test" || it == "rstest");
    is_test.then(|| TestFunction {
        name: function.sig.ident.to_string(),
        line: function.sig.ident.span().start().line,
        attributes,
        summary: first_paragraph(&function.attrs),
        plain: plain_test(source, function),
    })
}

fn first_paragraph(attributes: &[Attribute]) -> Option<String> {
    let docs = attributes.iter().filter(|it| it.path().is_ident("doc"));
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
    for attribute in function
        .attrs
        .iter()
        .filter(|it| !it.path().is_ident("doc"))
    {
        test.attributes.push(attribute.span().byte_range());
        if !["#[test]", "#[rstest]"].contains(&text(source, attribute)) {
            test.cases.push(plain_case(source, attribute, &parameters)?);
        }
    }
    (parameters.is_empty() || !test.cases.is_empty()).then_some(test)
}

fn plain_case(source: &str, attribute: &Attribute, parameters: &[&PatType]) -> Option<Case> {
    let label = match text(source, attribute.path())
        .split("::")
        .collect::<Vec<_>>()[..]
    {
        ["case"] => None,
        ["case", label] if !label.starts_with("r#") => Some(label.to_string()),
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
        Expr::Lit(syn::ExprLit {
            lit: Lit::Str(text),
            ..
        }) => Some(text.value()),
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
