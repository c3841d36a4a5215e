//! Tells where an item ends and what it is called. That takes no full parser, and so works for every edition, and
//! inside macros.

use super::tokens::{Kind, Token, comma_separated, follows, macro_arguments};

#[derive(Clone, Copy, PartialEq)]
pub enum ItemKind {
    Module,
    Use,
    ExternCrate,
    /// A struct, an enum or a union.
    Type,
    Trait,
    Alias,
    /// A function, a constant or a static.
    Value,
    Impl,
    MacroRules,
    MacroCall,
    /// Such as an `extern` block.
    Other,
}

pub struct Attribute<'a> {
    pub tokens: &'a [Token<'a>],
    /// This is what its brackets hold, and is empty for a doc comment.
    pub content: &'a [Token<'a>],
}

pub struct Item<'a> {
    pub kind: ItemKind,
    pub name: Option<&'a str>,
    /// These are all its tokens, from its attributes on.
    pub tokens: &'a [Token<'a>],
    /// This token comes before it in its list.
    pub previous: Option<&'a Token<'a>>,
    pub attributes: Vec<Attribute<'a>>,
    pub visibility: &'a [Token<'a>],
    /// These are its tokens from its keyword on.
    pub body: &'a [Token<'a>],
}

impl<'a> Attribute<'a> {
    pub fn is(&self, name: &str) -> bool {
        follows(self.content, 0, &[name])
    }

    pub fn arguments(&self) -> &'a [Token<'a>] {
        self.content.get(1).map_or(&[], |group| &group.inner)
    }
}

impl<'a> Item<'a> {
    pub fn attribute(&self, name: &str) -> Option<&Attribute<'a>> {
        self.attributes.iter().find(|attribute| attribute.is(name))
    }

    /// Returns the braces of a module, a trait or the like.
    pub fn block(&self) -> Option<&'a Token<'a>> {
        self.body.last().filter(|token| token.is_group('{'))
    }

    /// Returns the `a` and the `b` of `extern crate a as b;`.
    pub fn extern_crate(&self) -> Option<(&'a str, &'a str)> {
        let name = self.name.filter(|_| self.kind == ItemKind::ExternCrate)?;
        Some((name, self.body.get(4).and_then(Token::word).unwrap_or(name)))
    }
}

/// Returns the attributes from `at` on: those with a `!` if `are_inner`, else those without.
pub fn attributes_at<'a>(tokens: &'a [Token<'a>], mut at: usize, are_inner: bool) -> Vec<Attribute<'a>> {
    let opening: &[&str] = if are_inner { &["#", "!"] } else { &["#"] };
    let mut attributes = Vec::new();
    while let Some(token) = tokens.get(at) {
        let brackets = tokens.get(at + opening.len()).filter(|group| group.is_group('['));
        let attribute = match brackets {
            _ if token.kind == Kind::DocComment && token.text[2..].starts_with('!') == are_inner => {
                Attribute { tokens: &tokens[at..=at], content: &[] }
            }
            Some(group) if follows(tokens, at, opening) => {
                Attribute { tokens: &tokens[at..=at + opening.len()], content: &group.inner }
            }
            _ => break,
        };
        at += attribute.tokens.len();
        attributes.push(attribute);
    }
    attributes
}

/// Counts the tokens of a row of attributes.
pub fn length_of(attributes: &[Attribute]) -> usize {
    attributes.iter().map(|attribute| attribute.tokens.len()).sum()
}

/// Returns the items of a module. Tokens that make no item belong to none.
pub fn items_of<'a>(tokens: &'a [Token<'a>]) -> Vec<Item<'a>> {
    let mut items = Vec::new();
    let mut at = length_of(&attributes_at(tokens, 0, true));
    while at < tokens.len() {
        let item = item_at(tokens, at);
        at += item.as_ref().map_or(1, |item| item.tokens.len());
        items.extend(item);
    }
    items
}

pub fn item_at<'a>(tokens: &'a [Token<'a>], start: usize) -> Option<Item<'a>> {
    let attributes = attributes_at(tokens, start, false);
    let after_attributes = start + length_of(&attributes);

    let mut at = after_attributes;
    if follows(tokens, at, &["pub"]) {
        at += if tokens.get(at + 1)?.is_group('(') { 2 } else { 1 };
    }
    let visibility = &tokens[after_attributes..at];
    while is_qualifier(tokens, at) {
        at += 1;
    }

    let rest = tokens.get(at..)?;
    let word_at = |index: usize| rest.get(index).and_then(Token::word);
    let to_semicolon = || Some(rest.iter().position(|token| token.is(";"))? + 1);
    let (kind, name, length) = match rest.first()?.text {
        "mod" => (ItemKind::Module, Some(word_at(1)?), length_with_block(rest)?),
        "use" => (ItemKind::Use, None, to_semicolon()?),
        "extern" if follows(rest, 1, &["crate"]) => (ItemKind::ExternCrate, word_at(2), to_semicolon()?),
        "extern" => (ItemKind::Other, None, length_with_block(rest)?),
        "struct" | "enum" | "union" if word_at(1).is_some() => {
            (ItemKind::Type, word_at(1), length_with_block(rest)?)
        }
        "trait" => (ItemKind::Trait, word_at(1), length_with_block(rest)?),
        "type" => (ItemKind::Alias, word_at(1), to_semicolon()?),
        "fn" => (ItemKind::Value, Some(word_at(1)?), length_with_block(rest)?),
        "static" if follows(rest, 1, &["mut"]) => (ItemKind::Value, word_at(2), to_semicolon()?),
        "const" | "static" if follows(rest, 2, &[":"]) => (ItemKind::Value, word_at(1), to_semicolon()?),
        "impl" => (ItemKind::Impl, None, length_with_block(rest)?),
        "macro_rules" if rest.len() > 3 => {
            (ItemKind::MacroRules, Some(word_at(2)?), length_of_macro(rest, 3)?)
        }
        _ => {
            let path = rest.iter().take_while(|token| token.kind == Kind::Word || token.is("::")).count();
            macro_arguments(rest, path.checked_sub(1)?)?;
            (ItemKind::MacroCall, word_at(path - 1), length_of_macro(rest, path + 1)?)
        }
    };
    let (previous, tokens) = (tokens[..start].last(), &tokens[start..at + length]);
    Some(Item { kind, name, tokens, previous, attributes, visibility, body: &rest[..length] })
}

/// Whether a token is one of those before `fn`, `impl` or `trait`, as in `const unsafe extern "C" fn`.
fn is_qualifier(tokens: &[Token], at: usize) -> bool {
    const NEXT: [&str; 7] = ["fn", "impl", "trait", "unsafe", "async", "extern", "const"];
    let leads_on = |index: usize| tokens.get(index).is_some_and(|next| NEXT.contains(&next.text));
    match tokens.get(at) {
        Some(token) if token.is("extern") => leads_on(at + 1) || follows(tokens, at + 2, &["fn"]),
        Some(token) if token.kind == Kind::Literal => follows(tokens, at + 1, &["fn"]),
        Some(token) => ["const", "unsafe", "async", "default"].contains(&token.text) && leads_on(at + 1),
        None => false,
    }
}

/// Counts the tokens up to a semicolon, or to braces that are not those of a constant among generic arguments.
fn length_with_block(tokens: &[Token]) -> Option<usize> {
    let mut angles = 0;
    for (at, token) in tokens.iter().enumerate() {
        angles += angle_change(token);
        if token.is(";") || (token.is_group('{') && angles <= 0) {
            return Some(at + 1);
        }
    }
    None
}

pub fn angle_change(token: &Token) -> isize {
    isize::from(token.is("<")) - isize::from(token.is(">"))
}

/// A macro's brackets are at `group`. All but braces need a semicolon after them.
fn length_of_macro(tokens: &[Token], group: usize) -> Option<usize> {
    if follows(tokens, group + 1, &[";"]) {
        return Some(group + 2);
    }
    tokens[group].is_group('{').then_some(group + 1)
}

/// One name, or one `*`, of a `use` declaration.
pub struct Import<'a> {
    /// It starts with `::`.
    pub is_absolute: bool,
    pub path: Vec<&'a Token<'a>>,
    pub is_glob: bool,
    pub alias: Option<&'a Token<'a>>,
}

impl<'a> Import<'a> {
    /// Returns the name of what it imports or, for a glob, of what it imports from.
    pub fn target(&self) -> &'a str {
        self.path.iter().rev().filter_map(|token| token.word()).find(|word| *word != "self").unwrap_or("self")
    }

    /// Returns the name that it gives.
    pub fn binding(&self) -> &'a str {
        self.alias.and_then(Token::word).unwrap_or(self.target())
    }

    pub fn first(&self) -> &'a str {
        self.path.first().and_then(|token| token.word()).unwrap_or_default()
    }
}

/// `tree` is what stands between `use` and `;`.
pub fn imports_of<'a>(tree: &'a [Token<'a>]) -> Vec<Import<'a>> {
    imports_below(Vec::new(), false, tree)
}

/// `path` leads to `tree`.
fn imports_below<'a>(mut path: Vec<&'a Token<'a>>, is_absolute: bool, tree: &'a [Token]) -> Vec<Import<'a>> {
    let is_absolute = is_absolute || (path.is_empty() && follows(tree, 0, &["::"]));
    let mut alias = None;
    for (at, token) in tree.iter().enumerate() {
        if token.is_group('{') {
            let branches = comma_separated(&token.inner);
            return branches.flat_map(|branch| imports_below(path.clone(), is_absolute, branch)).collect();
        } else if token.is("as") {
            alias = tree.get(at + 1);
            break;
        } else if token.kind == Kind::Word {
            path.push(token);
        }
    }
    vec![Import { is_absolute, path, is_glob: tree.iter().any(|token| token.is("*")), alias }]
}

/// Returns what stands between `use` and `;`, if a declaration starts at `at`.
pub fn use_tree<'a>(tokens: &'a [Token<'a>], at: usize) -> Option<&'a [Token<'a>]> {
    // `impl Trait + use<T>` is something else.
    if !tokens[at].is("use") || follows(tokens, at + 1, &["<"]) {
        return None;
    }
    let rest = &tokens[at + 1..];
    Some(&rest[..rest.iter().position(|token| token.is(";"))?])
}
