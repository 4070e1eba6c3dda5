//! The bodies and values that a stub gets where the author has written no `// stub:` lines.

use std::ops::Range;

use crate::source::outline::{Item, Outline};

/// The lines of a function's body.
pub fn body(outline: &Outline, function: &Item, has_std: bool) -> Vec<String> {
    let mut lines = Vec::from_iter(use_of_parameters(outline, function));
    lines.extend(unwritten(outline, function, has_std));
    lines
}

/// A placeholder for a value of the type in `tokens`: a plain value such as `0` if there is one, and otherwise
/// `todo!()`. The compiler works out every constant, so a crate with such a `todo!` does not compile until it is
/// replaced.
pub fn value(outline: &Outline, tokens: Range<usize>) -> String {
    match plain_value(outline, tokens) {
        Some(plain) => format!("{plain} /* Write this value. */"),
        None => "todo!()".into(),
    }
}

fn plain_value(outline: &Outline, tokens: Range<usize>) -> Option<String> {
    let is_name = |&at: &usize| {
        let is_lifetime = outline.text(at) == "'" || outline.text(at - 1) == "'";
        !is_lifetime && outline.text(at) != ":" && outline.text(at + 1) != ":"
    };
    let mut names = tokens.clone().filter(is_name);
    let first = names.next()?;
    let value = match outline.text(first) {
        "u8" | "u16" | "u32" | "u64" | "u128" | "usize" => "0",
        "i8" | "i16" | "i32" | "i64" | "i128" | "isize" => "0",
        "f32" | "f64" => "0.0",
        "bool" => "false",
        "char" => "' '",
        "Option" => "None",
        "LazyLock" | "Lazy" => {
            let name = outline.written(tokens.start..first + 1);
            return Some(format!("{name}::new(|| todo!())"));
        }
        "&" => match names.next()? {
            next if outline.text(next) == "str" => "\"\"",
            next if length_in(outline, next).is_none() && outline.text(next) == "[" => "&[]",
            next => return Some(format!("&{}", plain_value(outline, next..tokens.end)?)),
        },
        "[" => {
            let length = length_in(outline, first)?;
            let element = plain_value(outline, first + 1..length.start - 1)?;
            return Some(format!("[{element}; {}]", outline.written(length)));
        }
        _ => return None,
    };
    Some(value.into())
}

/// The tokens of the length, if an array's type starts at `opener`.
fn length_in(outline: &Outline, opener: usize) -> Option<Range<usize>> {
    let end = outline.closer_of(opener);
    let mut inside = outline.outermost(opener + 1..end);
    Some(inside.find(|&at| outline.text(at) == ";")? + 1..end).filter(|it| !it.is_empty())
}

/// A line that mentions each parameter of `function`, so that the compiler does not warn that they are unused.
fn use_of_parameters(outline: &Outline, function: &Item) -> Option<String> {
    let text = |at: usize| outline.text(at);
    let is_name = |&at: &usize| {
        ["(", ",", "mut"].contains(&text(at - 1))
            && text(at + 1) == ":"
            && text(at + 2) != ":"
            && text(at).starts_with(char::is_lowercase)
            && text(at) != "self"
    };
    let names = (function.head + 2..function.header().end).filter(is_name);
    let names = names.map(|at| outline.written(at..at + 1));
    match &Vec::from_iter(names)[..] {
        [] => None,
        [name] => Some(format!("let _ = {name};")),
        names => Some(format!("let _ = (&{});", names.join(", &"))),
    }
}

/// The lines that stand for the missing work in `function`. Usually that is one `todo!`.
fn unwritten(outline: &Outline, function: &Item, has_std: bool) -> Vec<String> {
    let name = &function.name;
    let signature = function.header();
    let is_opaque = |&at: &usize| outline.spells(at, &["-", ">", "impl"]);
    let todo = format!("todo!(\"write `{name}`\")");
    if name == "drop" && !function.is_public {
        // A `todo!` in `drop` could panic during another panic, which would end the whole test program.
        return vec!["// Write this too.".into()];
    }
    let mut qualifiers = outline.words(function.tokens.start..function.head);
    if qualifiers.any(|it| it == "const") {
        // A `const fn` cannot format a message.
        return vec!["todo!()".into()];
    }
    let Some(arrow) = signature.clone().find(is_opaque) else {
        return vec![todo];
    };
    // A `todo!` alone gives `impl Trait` no type, so a value of a fitting type must follow it.
    let ends = |&at: &usize| ["+", "where"].contains(&outline.text(at));
    let mut start = arrow + 3;
    while outline.text(start) == "'" {
        start += 3;
    }
    let end = (start..signature.end).find(ends).unwrap_or(signature.end);
    let bound = outline.written(start.min(end - 1)..end);
    let stand_in = match bound.split('<').next().unwrap_or("").ends_with("Iterator") {
        true if !has_std => "core::iter::empty()".into(),
        true => "std::iter::empty()".into(),
        false => format!("None::<Box<dyn {bound}>>.unwrap()"),
    };
    let allow = "#[allow(unreachable_code)]".into();
    vec![format!("{todo};"), allow, stand_in]
}
