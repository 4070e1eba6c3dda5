//! The pages' templates, and text made safe for them.

use std::sync::LazyLock;

use anyhow::Result;
use minijinja::{Environment, UndefinedBehavior, Value};

/// In a template whose name ends in `.html`, every value is escaped.
const SOURCES: [(&str, &str); 5] = [
    ("report.html", include_str!("class_page/report.html")),
    ("report.css", include_str!("class_page/report.css")),
    ("script", include_str!("class_page/report.js")),
    ("code.html", include_str!("code_view/code.html")),
    ("desk.html", include_str!("code_view/desk.html")),
];

static TEMPLATES: LazyLock<Environment> = LazyLock::new(|| {
    let mut templates = Environment::new();
    templates.set_undefined_behavior(UndefinedBehavior::Strict);
    templates.add_filter("with_code", |it: &str| {
        Value::from_safe_string(with_code(it))
    });
    for (name, source) in SOURCES {
        let added = templates.add_template(name, source);
        added.expect("the templates are part of the program");
    }
    templates
});

pub fn render(template: &str, content: Value) -> Result<String> {
    Ok(TEMPLATES.get_template(template)?.render(content)?)
}

/// A sentence, escaped, with what stands between backticks set as code.
pub fn with_code(sentence: &str) -> String {
    if !sentence.matches('`').count().is_multiple_of(2) {
        return escaped(sentence);
    }
    let part = |(at, part): (usize, &str)| match at % 2 {
        0 => escaped(part),
        _ => format!("<code>{}</code>", escaped(part)),
    };
    sentence.split('`').enumerate().map(part).collect()
}

/// `text` as the content of an element. A character that cannot be seen, or that reorders its
/// neighbours, is spelled out and marked.
pub fn escaped(text: &str) -> String {
    let mut html = String::with_capacity(text.len());
    push_escaped(&mut html, text);
    html
}

pub fn push_escaped(html: &mut String, text: &str) {
    for character in text.chars() {
        match character {
            '<' => html.push_str("&lt;"),
            '>' => html.push_str("&gt;"),
            '&' => html.push_str("&amp;"),
            '\n' | '\t' | ' '..='~' => html.push(character),
            _ if is_invisible(character) => {
                html.push_str("<mark>");
                html.extend(character.escape_unicode());
                html.push_str("</mark>");
            }
            _ => html.push(character),
        }
    }
}

fn is_invisible(character: char) -> bool {
    character.is_control()
        || matches!(character,
            '\u{ad}' | '\u{61c}' | '\u{180e}' | '\u{200b}'..='\u{200f}' | '\u{2028}'..='\u{202e}'
            | '\u{2060}'..='\u{206f}' | '\u{feff}' | '\u{e0000}'..='\u{e007f}')
}
