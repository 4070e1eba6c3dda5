//! Markdown as a list of blocks. A block of code means what it means to rustdoc.

use std::mem::take;

use pulldown_cmark::{CodeBlockKind, Event, LinkType, Options, Parser, Tag, TagEnd};

use crate::text;

/// What rustdoc takes for an attribute after an opening fence. Any other word names a language.
const ATTRIBUTES: [&str; 6] = [
    "compile_fail",
    "ignore",
    "no_run",
    "should_panic",
    "standalone_crate",
    "test_harness",
];

/// A block of a page. Its text has no markup, apart from the backticks round code. A link's address follows its text
/// in brackets.
#[derive(Debug, PartialEq)]
pub enum Block {
    Heading(String),
    Paragraph(String),
    /// An item of a list, with its indent and its `-` or number.
    Item(String),
    Code(Code),
    /// Rows of cells.
    Table(Vec<Vec<String>>),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Code {
    /// The number of the line before its first. In a fenced block, that is the opening fence.
    pub line: usize,
    pub text: String,
    /// The words after its opening fence.
    pub tags: Vec<String>,
}

impl Code {
    pub fn has(&self, tag: &str) -> bool {
        self.tags.iter().any(|it| it == tag)
    }

    pub fn is_rust(&self) -> bool {
        let is_attribute = |tag: &String| {
            let is_error_code = tag.len() == 5 && tag.starts_with("E0");
            ATTRIBUTES.contains(&&**tag)
                || tag.starts_with("edition")
                || tag.starts_with("ignore-")
                || is_error_code
        };
        !self.has("custom") && (self.has("rust") || self.tags.first().is_none_or(is_attribute))
    }

    /// Each line as it is compiled, and whether readers see it. In Rust, a `# ` hides a line.
    pub fn lines(&self) -> impl Iterator<Item = (String, bool)> {
        let is_rust = self.is_rust();
        let read = move |line: &str| match line.trim_start().strip_prefix('#').filter(|_| is_rust) {
            Some(rest) if rest.starts_with('#') => (line.replacen('#', "", 1), true),
            Some(rest) if rest.is_empty() || rest.starts_with(' ') => (rest.into(), false),
            _ => (line.into(), true),
        };
        self.text.lines().map(read)
    }
}

pub fn read(markdown: &str) -> Vec<Block> {
    let (mut blocks, mut text, mut quotes) = (Vec::new(), String::new(), 0);
    // For each open list, the number of its next item.
    let mut lists: Vec<Option<u64>> = Vec::new();
    let (mut addresses, mut rows, mut is_item) = (Vec::new(), Vec::<Vec<String>>::new(), false);
    for (event, bytes) in Parser::new_ext(markdown, Options::ENABLE_TABLES).into_offset_iter() {
        let ends_text = matches!(
            event,
            Event::Start(Tag::List(_) | Tag::CodeBlock(_) | Tag::Table(_) | Tag::Heading { .. })
                | Event::End(TagEnd::Paragraph | TagEnd::Item | TagEnd::HtmlBlock)
        );
        if ends_text && !text.is_empty() {
            blocks.push(match take(&mut is_item) {
                true => Block::Item(take(&mut text)),
                false => Block::Paragraph(take(&mut text)),
            });
        }
        match event {
            Event::Text(part) => text += &part,
            // What looks like HTML is kept as text, as it is more likely a type such as `Vec<Card>`.
            Event::InlineHtml(part) if !part.starts_with("<!--") => text += &part,
            Event::Start(Tag::HtmlBlock) if !markdown[bytes.clone()].starts_with("<!--") => {
                text += &markdown[bytes]
            }
            Event::Code(code) => text += &format!("`{code}`"),
            Event::SoftBreak => text.push(' '),
            Event::HardBreak => text.push('\n'),
            Event::Start(Tag::Link {
                link_type: LinkType::Autolink | LinkType::Email,
                ..
            }) => addresses.push(None),
            Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => {
                addresses.push(Some(format!(" ({dest_url})")))
            }
            Event::End(TagEnd::Link | TagEnd::Image) => text.extend(addresses.pop().flatten()),
            Event::Start(Tag::BlockQuote(_)) => quotes += 1,
            Event::End(TagEnd::BlockQuote(_)) => quotes -= 1,
            Event::Start(Tag::Paragraph) if text.is_empty() => text = "    ".repeat(quotes),
            Event::Start(Tag::List(first)) => lists.push(first),
            Event::End(TagEnd::List(_)) => drop(lists.pop()),
            Event::Start(Tag::Item) => {
                let number = lists.last_mut().and_then(|next| next.replace((*next)? + 1));
                let marker = number.map_or("-".into(), |number| format!("{number}."));
                (text, is_item) = (format!("{}{marker} ", "  ".repeat(lists.len() - 1)), true);
            }
            Event::End(TagEnd::Heading(_)) => blocks.push(Block::Heading(take(&mut text))),
            Event::Start(Tag::TableHead | Tag::TableRow) => rows.push(Vec::new()),
            Event::End(TagEnd::TableCell) if let Some(row) = rows.last_mut() => {
                row.push(take(&mut text))
            }
            Event::End(TagEnd::Table) => blocks.push(Block::Table(take(&mut rows))),
            Event::Start(Tag::CodeBlock(kind)) => {
                let line = text::line_at(markdown, bytes.start);
                let (line, tags) = match &kind {
                    CodeBlockKind::Fenced(info) => (line, tags_in(info)),
                    CodeBlockKind::Indented => (line - 1, Vec::new()),
                };
                let text = String::new();
                blocks.push(Block::Code(Code { line, text, tags }));
            }
            Event::End(TagEnd::CodeBlock) if let Some(Block::Code(code)) = blocks.last_mut() => {
                code.text = take(&mut text);
            }
            _ => {}
        }
    }
    blocks
}

/// The words in the `info` after an opening fence. What is in round brackets is a comment, and what is in braces
/// styles the page, so both are skipped.
fn tags_in(info: &str) -> Vec<String> {
    let outside = info.split(['(', ')', '{', '}']).step_by(2);
    let words = outside.flat_map(|part| part.split([',', ' ', '\t']));
    let words = words.filter(|it| !it.is_empty());
    words.map(String::from).collect()
}

pub fn code_blocks(markdown: &str) -> Vec<Code> {
    let code = |block| match block {
        Block::Code(code) => Some(code),
        _ => None,
    };
    read(markdown).into_iter().filter_map(code).collect()
}

/// All the code that a reader sees in `markdown`: its blocks, and what is in backticks.
pub fn code_in(markdown: &str) -> Vec<String> {
    let code = |event| match event {
        Event::Code(code) => Some(code.to_string()),
        _ => None,
    };
    let inline = Parser::new(markdown).filter_map(code);
    let blocks = code_blocks(markdown).into_iter().map(|it| it.text);
    blocks.chain(inline).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use rstest::rstest;

    #[rstest]
    #[case::bare("```\nf()\n```", true)]
    #[case::tildes("~~~rust\nf()\n~~~", true)]
    #[case::indented("So:\n\n    f()\n", true)]
    #[case::in_a_list("- So:\n  ```no_run\n  f()\n  ```", true)]
    #[case::with_a_comment("```should_panic (as it must)\nf()\n```", true)]
    #[case::error_code("```compile_fail,E0382\nf()\n```", true)]
    #[case::text("```text\nf()\n```", false)]
    #[case::another_language("```sh,ignore\nf()\n```", false)]
    fn a_block_is_rust_unless_it_names_another_language(
        #[case] markdown: &str,
        #[case] is_rust: bool,
    ) {
        let Some(Block::Code(code)) = read(markdown).pop() else {
            panic!("no code");
        };
        assert_eq!((code.text.as_str(), code.is_rust()), ("f()\n", is_rust));
        assert_eq!(markdown.lines().nth(code.line).unwrap().trim(), "f()");
    }
}
