//! What stands in a stub for a body or a value that the author has not written one for.

use std::ops::Range;

use crate::source::structure::{Item, Structure};

/// The lines of a function's body.
pub fn body(structure: &Structure, function: &Item, has_std: bool) -> Vec<String> {
    let mut lines = Vec::from_iter(use_of_parameters(structure, function));
    lines.extend(unwritten(structure, function, has_std));
    lines
}

/// A value of the type in `tokens`. The compiler works out every constant, so with a `todo!` the crate
/// does not compile until that one is written.
pub fn value(structure: &Structure, tokens: Range<usize>) -> String {
    let plain = plain_value(structure, tokens);
    plain.map_or("todo!()".into(), |it| {
        format!("{it} /* Write this value. */")
    })
}

fn plain_value(structure: &Structure, tokens: Range<usize>) -> Option<String> {
    let is_name = |&at: &usize| {
        let is_lifetime = structure.text(at) == "'" || structure.text(at - 1) == "'";
        !is_lifetime && structure.text(at) != ":" && structure.text(at + 1) != ":"
    };
    let mut names = tokens.clone().filter(is_name);
    let first = names.next()?;
    let value = match structure.text(first) {
        "u8" | "u16" | "u32" | "u64" | "u128" | "usize" => "0",
        "i8" | "i16" | "i32" | "i64" | "i128" | "isize" => "0",
        "f32" | "f64" => "0.0",
        "bool" => "false",
        "char" => "' '",
        "Option" => "None",
        "LazyLock" | "Lazy" => {
            let name = &structure.source[structure.bytes(tokens.start, first)];
            return Some(format!("{name}::new(|| todo!())"));
        }
        "&" => match names.next()? {
            next if structure.text(next) == "str" => "\"\"",
            next if length_in(structure, next).is_none() && structure.text(next) == "[" => "&[]",
            next => return Some(format!("&{}", plain_value(structure, next..tokens.end)?)),
        },
        "[" => {
            let length = length_in(structure, first)?;
            let element = plain_value(structure, first + 1..length.start - 1)?;
            let length = &structure.source[structure.bytes(length.start, length.end - 1)];
            return Some(format!("[{element}; {length}]"));
        }
        _ => return None,
    };
    Some(value.into())
}

/// The tokens of the length, if an array's type starts at `opener`.
fn length_in(structure: &Structure, opener: usize) -> Option<Range<usize>> {
    let end = structure.closer_of(opener);
    let mut inside = structure.outermost(opener + 1..end);
    Some(inside.find(|&at| structure.text(at) == ";")? + 1..end).filter(|it| !it.is_empty())
}

/// Without this line the compiler would warn of each.
fn use_of_parameters(structure: &Structure, function: &Item) -> Option<String> {
    let text = |at: usize| structure.text(at);
    let is_name = |&at: &usize| {
        ["(", ",", "mut"].contains(&text(at - 1))
            && text(at + 1) == ":"
            && text(at + 2) != ":"
            && text(at).starts_with(char::is_lowercase)
            && text(at) != "self"
    };
    let names = (function.head + 2..function.header().end).filter(is_name);
    let names = names.map(|at| &structure.source[structure.bytes(at, at)]);
    match &Vec::from_iter(names)[..] {
        [] => None,
        [name] => Some(format!("let _ = {name};")),
        names => Some(format!("let _ = (&{});", names.join(", &"))),
    }
}

fn unwritten(structure: &Structure, function: &Item, has_std: bool) -> Vec<String> {
    let name = &function.name;
    let signature = function.header();
    let is_arrow = |&at: &usize| [structure.text(at), structure.text(at + 1)] == ["-", ">"];
    let is_opaque = |at: &usize| is_arrow(at) && structure.text(at + 2) == "impl";
    let todo = format!("todo!(\"write `{name}`\")");
    if name == "drop" && !function.is_public {
        // A panic here, during another, would end the whole test program.
        return vec!["// Write this too.".into()];
    }
    if structure
        .words(function.tokens.start..function.head)
        .any(|it| it == "const")
    {
        // A `const fn` cannot format a message.
        return vec!["todo!()".into()];
    }
    let Some(arrow) = signature.clone().find(is_opaque) else {
        return vec![todo];
    };
    // A `todo!` alone gives `impl Trait` no type.
    let ends = |&at: &usize| ["+", "where"].contains(&structure.text(at));
    let mut start = arrow + 3;
    while structure.text(start) == "'" {
        start += 3;
    }
    let end = (start..signature.end).find(ends).unwrap_or(signature.end);
    let bound = &structure.source[structure.bytes(start.min(end - 1), end - 1)];
    let stand_in = match bound.split('<').next().unwrap_or("").ends_with("Iterator") {
        true if !has_std => "core::iter::empty()".into(),
        true => "std::iter::empty()".into(),
        false => format!("None::<Box<dyn {bound}>>.unwrap()"),
    };
    let allow = "#[allow(unreachable_code)]".into();
    vec![format!("{todo};"), allow, stand_in]
}
