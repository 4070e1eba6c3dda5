//! The functions of a source file and the calls in them, as far as tokens can tell.

use crate::source::tokens::{Kind, Token, tokenize};

const FORMAT_MACROS: [&str; 7] = [
    "format", "write", "writeln", "print", "println", "eprint", "eprintln",
];
/// What comes after one of these may never run.
const BRANCHES: [&str; 8] = ["if", "else", "match", "while", "for", "return", "?", "|"];

pub struct Function {
    pub path: String,
    pub name: String,
    pub lines: std::ops::RangeInclusive<usize>,
    pub block: Block,
    /// Without `self`.
    pub parameters: Vec<String>,
    /// Whether it takes `&mut self`, or belongs to a type and takes no `self`.
    pub makes_or_changes: bool,
    pub calls: Vec<CallSite>,
    /// The line of each `while` and `loop`.
    pub loops: Vec<usize>,
}

/// The `impl` or `trait` that a function stands in. For a free function, both names are empty.
#[derive(Clone, Default)]
pub struct Block {
    /// Empty in a trait's definition.
    pub type_name: String,
    pub trait_name: String,
}

pub struct CallSite {
    pub name: String,
    pub receiver: Receiver,
    pub line: usize,
    /// Whether it runs each time that the function does.
    pub is_certain: bool,
}

#[derive(PartialEq)]
pub enum Receiver {
    /// `f()`
    Nothing,
    /// `self.f()`, `Self::f()`, or a call on a parameter of the same type.
    Own,
    /// The `fmt` of this trait, for `self`.
    OwnFormat(&'static str),
    /// `Type::f()`
    Type(String),
    Unknown,
}

/// The functions that have a body, without the student's own tests. One that is defined inside
/// another counts as a part of that one.
pub fn functions_in(path: &str, source: &str) -> Vec<Function> {
    let tokens = tokenize(source).unwrap_or_default();
    let (mut functions, mut block, mut block_end) = (Vec::new(), Block::default(), 0);
    let mut at = 0;
    while at < tokens.len() {
        if at > block_end {
            block = Block::default();
        }
        let rest = &tokens[at..];
        if starts_with(rest, &["#", "[", "cfg", "(", "test", ")"]) {
            at += item(rest).1;
        } else if ["impl", "trait"].contains(&text(rest, 0)) && at >= block_end {
            let (open, close) = item(rest);
            (block, block_end) = (read_header(&rest[..open]), at + close);
            at += open;
        } else if text(rest, 0) == "fn" && rest.get(1).is_some_and(|it| it.kind == Kind::Word) {
            let (open, close) = item(rest);
            if open < close {
                functions.push(read_function(path, &block, &rest[..=close], open));
            }
            at += close;
        }
        at += 1;
    }
    functions
}

fn text(tokens: &[Token], at: usize) -> &str {
    tokens.get(at).map_or("", |token| &token.text)
}

fn starts_with(tokens: &[Token], start: &[&str]) -> bool {
    (0..start.len()).all(|at| text(tokens, at) == start[at])
}

/// Each token with its index, and how many brackets stand around it.
fn with_depth(tokens: &[Token]) -> impl Iterator<Item = (usize, &str, isize)> {
    tokens.iter().enumerate().scan(0, |depth, (at, token)| {
        let text = token.text.as_str();
        *depth -= isize::from([")", "]", "}"].contains(&text));
        let around = *depth;
        *depth += isize::from(["(", "[", "{"].contains(&text));
        Some((at, text, around))
    })
}

/// Where the braces of the item that `tokens` start with are. Without any, its `;` is given twice.
fn item(tokens: &[Token]) -> (usize, usize) {
    let mut marks = with_depth(tokens)
        .filter(|&(_, text, depth)| depth <= 0 && ["{", "}", ";"].contains(&text));
    let last = tokens.len() - 1;
    match marks.next() {
        Some((open, "{", _)) => (open, marks.next().map_or(last, |(close, ..)| close)),
        Some((end, ..)) => (end, end),
        None => (last, last),
    }
}

fn read_header(header: &[Token]) -> Block {
    let (mut block, mut angles) = (Block::default(), 0);
    if text(header, 0) == "trait" {
        block.trait_name = text(header, 1).into();
        return block;
    }
    for token in header.iter().skip(1).take_while(|it| it.text != "where") {
        match token.text.as_str() {
            "<" => angles += 1,
            ">" => angles -= 1,
            _ if angles > 0 || token.kind != Kind::Word => {}
            "for" => block.trait_name = std::mem::take(&mut block.type_name),
            name => block.type_name = name.into(),
        }
    }
    block
}

/// `tokens` run from `fn` to the closing brace, and the opening one is at `open`.
fn read_function(path: &str, block: &Block, tokens: &[Token], open: usize) -> Function {
    let (signature, body) = tokens.split_at(open);
    let is_own_type = |name: &str| name == "Self" || name == block.type_name;
    let (mut own, mut parameters) = (vec!["self"], Vec::new());
    let colons = with_depth(signature).filter(|&(at, it, depth)| {
        (it, depth) == (":", 1) && text(signature, at - 1) != ":" && text(signature, at + 1) != ":"
    });
    for (at, ..) in colons {
        parameters.push(text(signature, at - 1).trim_start_matches('_').to_string());
        let mut words = signature[at + 1..].iter().take(3);
        if (words.find(|it| !["&", "mut"].contains(&&*it.text)))
            .is_some_and(|it| is_own_type(&it.text))
        {
            own.push(text(signature, at - 1));
        }
    }
    let (mut calls, mut loops, mut is_certain) = (Vec::new(), Vec::new(), true);
    for (at, token) in body.iter().enumerate() {
        let before = |back| at.checked_sub(back).map_or("", |at| text(body, at));
        let (name, rest) = (token.text.as_str(), &body[at + 1..]);
        let mut add = |name: &str, receiver, line| {
            calls.push(CallSite {
                name: name.into(),
                receiver,
                line,
                is_certain,
            });
        };
        let is_called = text(rest, 0) == "(" || starts_with(rest, &[":", ":", "<"]);
        if BRANCHES.contains(&name) || (name == "&" && text(rest, 0) == "&") {
            is_certain = false;
        } else if FORMAT_MACROS.contains(&name) && text(rest, 0) == "!" {
            for (name, line) in formats_of_self(&rest[1..]) {
                add("fmt", Receiver::OwnFormat(name), line);
            }
        } else if name == "vec" && text(rest, 0) == "!" {
            add(name, Receiver::Unknown, token.line);
        } else if name == "self" && starts_with(rest, &["=", "="]) {
            add("eq", Receiver::Own, token.line);
        } else if token.kind == Kind::Word && is_called && before(1) != "fn" {
            let receiver = match (before(3), before(2), before(1)) {
                (_, ".", ".") => Receiver::Nothing,
                (dot, value, ".") if dot != "." && own.contains(&value) => Receiver::Own,
                (_, _, ".") => Receiver::Unknown,
                (owner, ":", ":") if is_own_type(owner) => Receiver::Own,
                (owner, ":", ":") => Receiver::Type(owner.into()),
                _ => Receiver::Nothing,
            };
            if name == "to_string" && receiver == Receiver::Own {
                add("fmt", Receiver::OwnFormat("Display"), token.line);
            } else {
                add(name, receiver, token.line);
            }
        }
        if ["while", "loop"].contains(&name) {
            loops.push(token.line);
        }
    }
    Function {
        path: path.into(),
        name: text(tokens, 1).into(),
        lines: tokens[0].line..=tokens[tokens.len() - 1].line,
        block: block.clone(),
        parameters,
        makes_or_changes: match signature.iter().position(|it| it.text == "self") {
            Some(at) => text(signature, at - 1) == "mut",
            None => !block.type_name.is_empty(),
        },
        calls,
        loops,
    }
}

/// The trait and the line of each place where a format macro prints `self`. `tokens` start with
/// the macro's opening bracket.
fn formats_of_self(tokens: &[Token]) -> Vec<(&'static str, usize)> {
    const MOST_TOKENS: usize = 200;
    let mut arguments = Vec::new();
    let mut start = 1;
    for (at, text, depth) in with_depth(tokens).skip(1).take(MOST_TOKENS) {
        if depth <= 0 || (depth == 1 && text == ",") {
            arguments.push(&tokens[start..at]);
            start = at + 1;
        }
        if depth <= 0 {
            break;
        }
    }
    let is_template = |it: &[Token]| matches!(it, [only] if only.kind == Kind::Literal);
    let mut arguments = arguments.into_iter().skip_while(|it| !is_template(it));
    let Some([template]) = arguments.next() else {
        return Vec::new();
    };
    let mut found = Vec::new();
    for piece in template.text.replace("{{", "").split('{').skip(1) {
        let inside = piece.split('}').next().unwrap_or("");
        let (name, format) = inside.split_once(':').unwrap_or((inside, ""));
        let line = match name {
            "self" => Some(template.line),
            "" => arguments.next().and_then(|argument| {
                let mut words = argument
                    .iter()
                    .filter(|it| !["&", "*"].contains(&&*it.text));
                let first = words.next().filter(|it| it.text == "self")?;
                words.next().is_none().then_some(first.line)
            }),
            _ => None,
        };
        let is_debug = format.ends_with('?');
        found.extend(line.map(|line| (if is_debug { "Debug" } else { "Display" }, line)));
    }
    found
}
