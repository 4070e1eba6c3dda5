//! The `#[test]` that the runner puts in place of Rust's own. It is not a module of the harness,
//! but is compiled on the user's machine.
//!
//! Stable Rust's test harness has no output that a program can rely on. So each test, those that
//! rstest writes too, reports its own beginning and end through `runtime.rs`.

extern crate proc_macro;

use proc_macro::{Delimiter, Group, TokenStream, TokenTree};

#[proc_macro_attribute]
pub fn test(_: TokenStream, function: TokenStream) -> TokenStream {
    let mut head: Vec<TokenTree> = function.into_iter().collect();
    let body = head.pop().expect("a test has a body");
    let is_fn =
        |token: &TokenTree| matches!(token, TokenTree::Ident(word) if word.to_string() == "fn");
    let name_at = head.iter().position(is_fn).expect("a test is a function") + 1;

    let name = &head[name_at];
    let mut watched = code(&format!(
        "let _test = ::pretty_assertions::begin(::core::module_path!(), \"{name}\");"
    ));
    let result_type = &head[name_at + 2..];
    if result_type.is_empty() {
        watched.extend([body]);
    } else {
        watched.extend(code("let run = ||"));
        watched.extend(result_type.iter().cloned().chain([body]));
        watched.extend(code(
            "; run().map_err(|error| panic!(\"the test met an error: {error:?}\"))",
        ));
    }

    let mut test = code("#[::core::prelude::v1::test]");
    test.extend(head);
    test.extend([TokenTree::from(Group::new(Delimiter::Brace, watched))]);
    test
}

fn code(source: &str) -> TokenStream {
    source.parse().expect("this is valid Rust")
}
