//! The functions of a source file and the calls in them, as far as tokens can tell.

use std::collections::BTreeMap;
use std::ops::{Range, RangeInclusive};

use super::outline::{Item, Keyword, Outline, Owner};
use super::tokens::Kind;

const FORMAT_MACROS: [&str; 7] = [
    "format", "write", "writeln", "print", "println", "eprint", "eprintln",
];
/// Tokens after which the rest of a function may never run.
const BRANCHES: [&str; 8] = ["if", "else", "match", "while", "for", "return", "?", "|"];
/// Methods whose last argument is a function, as in `.map(double)`.
#[rustfmt::skip]
const TAKE_A_FUNCTION: [&str; 12] = [
    "all", "and_then", "any", "filter", "filter_map", "find", "flat_map", "for_each", "is_some_and",
    "map", "position", "sort_by_key",
];
/// Methods that pass a value on, and make no choice.
#[rustfmt::skip]
const PASS_ON: [&str; 10] = [
    "as_ref", "as_slice", "as_str", "clone", "cloned", "copied", "is_empty", "len", "to_string", "to_vec",
];

/// A function, or a constant, which a function relies on in much the same way.
pub struct Function {
    pub path: String,
    pub name: String,
    pub lines: RangeInclusive<usize>,
    /// The type or the trait that it belongs to. Both names are empty for a free function.
    pub owner: Owner,
    pub purpose: Purpose,
    pub calls: Vec<CallSite>,
    /// The line of each `while` and `loop`.
    pub loops: Vec<usize>,
}

/// What a function does with the value that it belongs to.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Purpose {
    /// It belongs to a type, takes no `self`, and returns that type.
    Makes,
    /// It takes `&mut self` or `mut self`.
    Changes,
    /// It takes `self`, and works something out from it.
    Reads,
    /// It gives a field, or that field's length.
    Shows,
    /// It takes no `self`, and does not return its own type.
    Free,
    Constant,
}

/// A call of a function or a macro, or a use of a constant.
pub struct CallSite {
    pub name: String,
    pub receiver: Receiver,
    pub line: usize,
    /// The index of its last token.
    pub end: usize,
    /// Whether it runs each time that the function does.
    pub is_certain: bool,
}

/// What a function is called on, which helps to tell functions of the same name apart.
#[derive(Clone, PartialEq)]
pub enum Receiver {
    /// `f()` or `module::f()`
    Nothing,
    /// `self.f()`, `Self::f()`, or a call on a parameter of the same type.
    Own,
    /// Formatting `self`, which calls the `fmt` of the trait with this name.
    OwnFormat(&'static str),
    /// `Type::f()`
    Type(String),
    /// `f!()`
    Macro,
    /// `value.f()`, after `let value = Type::new()`. The value is probably of that type.
    MadeBy(String),
    /// Any other `value.f()`.
    Unknown,
}

impl Receiver {
    /// The receiver of a call such as `owner::f()`, where `owner` is a module or a type.
    pub fn of_path(owner: &str) -> Receiver {
        match owner.starts_with(char::is_lowercase) {
            true => Receiver::Nothing,
            false => Receiver::Type(owner.into()),
        }
    }
}

impl Function {
    /// The function that `item` defines in the file at `path`. `None` unless it is a constant, or a function with a
    /// body.
    pub fn of(path: &str, outline: &Outline, item: &Item) -> Option<Function> {
        let body = match item.keyword {
            Keyword::Fn => item.code()?,
            Keyword::Const | Keyword::Static => item.head + 2..item.tokens.end,
            _ => return None,
        };
        let parent = outline.around(item).next();
        let owner = parent.map(|it| outline.owner_in(it)).unwrap_or_default();
        let signature = item.head..body.start;
        let own_names = own_names(outline, signature.clone(), &owner.type_name);
        let tokens = outline.tokens[body.clone()].iter();
        let loops = tokens.filter(|it| it.text == "while" || it.text == "loop");
        Some(Function {
            path: path.into(),
            name: item.name.clone(),
            lines: outline.lines_of(item),
            purpose: match item.keyword {
                Keyword::Fn => purpose(outline, signature, body.clone(), &owner.type_name),
                _ => Purpose::Constant,
            },
            loops: loops.map(|it| it.line).collect(),
            calls: calls_in(outline, body, &own_names),
            owner,
        })
    }
}

fn purpose(
    outline: &Outline,
    signature: Range<usize>,
    body: Range<usize>,
    type_name: &str,
) -> Purpose {
    let only_passes_on = |at: usize| match (outline.text(at), outline.text(at + 1)) {
        (_, "(") => PASS_ON.contains(&outline.text(at)),
        (_, "{") => false,
        (text, _) => outline.tokens[at].kind == Kind::Word || "{}&*.();".contains(text),
    };
    let mut result = signature.clone().skip_while(|&at| outline.text(at) != "-");
    match signature.clone().find(|&at| outline.text(at) == "self") {
        Some(at) if outline.text(at - 1) == "mut" => Purpose::Changes,
        Some(_) if body.clone().all(only_passes_on) => Purpose::Shows,
        Some(_) => Purpose::Reads,
        None if result.any(|at| ["Self", type_name].contains(&outline.text(at))) => Purpose::Makes,
        None => Purpose::Free,
    }
}

/// `self`, `Self`, the name of their type, and the parameters of that type.
fn own_names<'a>(
    outline: &'a Outline,
    signature: Range<usize>,
    type_name: &'a str,
) -> Vec<&'a str> {
    let is_of_own_type = |&at: &usize| {
        let mut words = (at + 2..at + 5).map(|at| outline.text(at));
        let first = words.find(|it| !["&", "mut"].contains(it));
        outline.text(at + 1) == ":" && first.is_some_and(|it| ["Self", type_name].contains(&it))
    };
    let parameters = signature.filter(is_of_own_type).map(|at| outline.text(at));
    parameters.chain(["self", "Self", type_name]).collect()
}

/// The calls among the tokens of `body`. A call on one of the `own` names stays within the type.
pub fn calls_in(outline: &Outline, body: Range<usize>, own: &[&str]) -> Vec<CallSite> {
    let (mut calls, mut is_certain) = (Vec::new(), true);
    let mut makers = BTreeMap::<&str, &str>::new();
    for at in body {
        let before = |back| at.checked_sub(back).map_or("", |at| outline.text(at));
        let after = [1, 2, 3].map(|ahead| outline.text(at + ahead));
        let (name, line) = (outline.text(at), outline.tokens[at].line);
        let is_called = after[0] == "(" || after == [":", ":", "<"];
        let is_passed =
            (before(1) == "(" && TAKE_A_FUNCTION.contains(&before(2)) && after[0] == ")")
                || ([before(2), before(1)] == [":", ":"] && after[0] != ":");
        let is_constant = name.len() > 1 && !name.contains(char::is_lowercase);
        let mut add = |name: &str, receiver, line| {
            calls.push(CallSite {
                name: name.into(),
                receiver,
                line,
                end: outline.closer_of(at + 1 + usize::from(after[0] == "!")),
                is_certain: is_certain && (is_called || !is_passed),
            });
        };
        if ["let", "mut"].contains(&before(1)) && after[0] == "=" {
            makers.insert(name, after[1]);
        }
        if BRANCHES.contains(&name) || (name == "&" && after[0] == "&") {
            is_certain = false;
        } else if outline.tokens[at].kind != Kind::Word || before(1) == "fn" {
            continue;
        } else if FORMAT_MACROS.contains(&name) && after[0] == "!" {
            for (name, line) in formats_of_self(outline, at + 2) {
                add("fmt", Receiver::OwnFormat(name), line);
            }
        } else if after[0] == "!" && after[1] != "=" {
            add(name, Receiver::Macro, line);
        } else if name == "self" && after[..2] == ["=", "="] {
            add("eq", Receiver::Own, line);
        } else if is_called || is_passed || is_constant {
            let receiver = match (before(3), before(2), before(1)) {
                (_, ".", ".") => Receiver::Nothing,
                (dot, value, ".") if dot != "." && own.contains(&value) => Receiver::Own,
                (dot, value, ".") => match makers.get(value).filter(|_| dot != ".") {
                    Some(maker) => Receiver::MadeBy(maker.to_string()),
                    None => Receiver::Unknown,
                },
                (owner, ":", ":") if own.contains(&owner) && owner != "self" => Receiver::Own,
                (owner, ":", ":") => Receiver::of_path(owner),
                _ => Receiver::Nothing,
            };
            match (name, &receiver) {
                ("to_string", Receiver::Own) => add("fmt", Receiver::OwnFormat("Display"), line),
                _ => add(name, receiver, line),
            }
        }
    }
    calls
}

/// The trait and the line of each place where a format macro prints `self`. Its arguments start
/// at the bracket `opener`.
fn formats_of_self(outline: &Outline, opener: usize) -> Vec<(&'static str, usize)> {
    let arguments = outline.arguments(opener).into_iter();
    let is_template = |it: &Range<usize>| it.len() == 1 && outline.text(it.start).starts_with('"');
    let mut arguments = arguments.skip_while(|it| !is_template(it));
    let Some(template) = arguments.next().map(|it| &outline.tokens[it.start]) else {
        return Vec::new();
    };
    let is_self = |it: &Range<usize>| {
        it.clone()
            .all(|at| ["&", "*", "self"].contains(&outline.text(at)))
    };
    let line_of = |it: Range<usize>| outline.tokens[it.start].line;
    let mut found = Vec::new();
    for piece in template.text.replace("{{", "").split('{').skip(1) {
        let inside = piece.split('}').next().unwrap_or("");
        let (name, format) = inside.split_once(':').unwrap_or((inside, ""));
        let line = match name {
            "self" => Some(template.line),
            "" => arguments.next().filter(is_self).map(line_of),
            _ => None,
        };
        let is_debug = format.ends_with('?');
        found.extend(line.map(|line| (if is_debug { "Debug" } else { "Display" }, line)));
    }
    found
}
