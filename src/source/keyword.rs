//! The kinds of item.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Keyword {
    Fn,
    Const,
    Static,
    Struct,
    Enum,
    Union,
    Trait,
    Type,
    Impl,
    Mod,
    Use,
    /// `extern crate`
    Crate,
    MacroRules,
    /// The call of a macro.
    Call,
    /// A `;` by itself, as after a macro call with braces.
    Semicolon,
    Other,
}

impl Keyword {
    pub fn of(token: &str) -> Keyword {
        match token {
            "fn" => Keyword::Fn,
            "const" => Keyword::Const,
            "static" => Keyword::Static,
            "struct" => Keyword::Struct,
            "enum" => Keyword::Enum,
            "union" => Keyword::Union,
            "trait" => Keyword::Trait,
            "type" => Keyword::Type,
            "impl" => Keyword::Impl,
            "mod" => Keyword::Mod,
            "use" => Keyword::Use,
            "crate" => Keyword::Crate,
            "macro_rules" => Keyword::MacroRules,
            "!" => Keyword::Call,
            ";" => Keyword::Semicolon,
            _ => Keyword::Other,
        }
    }

    pub fn is_constant(self) -> bool {
        matches!(self, Self::Const | Self::Static)
    }

    /// Whether it defines a type or a trait.
    pub fn is_type(self) -> bool {
        matches!(
            self,
            Self::Struct | Self::Enum | Self::Union | Self::Trait | Self::Type
        )
    }

    /// Whether its braces hold other items.
    pub fn has_items(self) -> bool {
        matches!(self, Self::Mod | Self::Impl | Self::Trait | Self::Call)
    }
}
