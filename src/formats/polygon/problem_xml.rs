//! Reading elements, numbers, paths and programs from `problem.xml`.

use std::fmt::Display;
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, bail};
use roxmltree::{Document, Node};

use crate::files::shown;
use crate::formats::programs;
use crate::formats::reader::inside_package;
use crate::model::Source;

const NESTING_LIMIT: usize = 64;
const CPP_STANDARDS: [&str; 3] = ["11", "14", "17"];

pub struct ProblemXml<'a> {
    /// The package's folder.
    folder: &'a Path,
    path: &'a Path,
    document: Document<'a>,
}

impl<'a> ProblemXml<'a> {
    pub fn parse(folder: &'a Path, path: &'a Path, text: &'a str) -> Result<Self> {
        if nests_too_deeply(text) {
            bail!("{} nests elements more than {NESTING_LIMIT} deep", shown(path));
        }
        let document = Document::parse(text).map_err(|error| anyhow!("{}: {error}", shown(path)))?;
        Ok(Self { folder, path, document })
    }

    pub fn root(&self) -> Node<'_, '_> {
        self.document.root_element()
    }

    pub fn error(&self, cause: impl Display) -> anyhow::Error {
        anyhow!("{}: {cause}", shown(self.path))
    }

    /// Where a path that is written in the file leads. It must stay in the package.
    pub fn resolve(&self, written: &str) -> Result<PathBuf> {
        inside_package(self.folder, written, self.path)
    }

    /// The path of a test's file, by the pattern in the `element` of its testset.
    pub fn test_path(&self, testset: Node, element: &str, default: &str, number: usize) -> Result<PathBuf> {
        let pattern = child_text(testset, element).unwrap_or(default);
        let path = numbered(pattern, number).ok_or_else(|| self.error(format!("<{element}> has no %d")))?;
        self.resolve(&path)
    }

    /// The name of a file in a program's working folder, which it must not leave either.
    pub fn checked_name(&self, name: &str) -> Result<String> {
        self.resolve(name)?;
        Ok(name.into())
    }

    /// Reads a number that is not negative. `what` names it in the error.
    pub fn number(&self, written: Option<&str>, what: &str) -> Result<Option<f64>> {
        let Some(text) = written else { return Ok(None) };
        match text.parse::<f64>() {
            Ok(number) if number.is_finite() && number >= 0.0 => Ok(Some(number)),
            _ => Err(self.error(format!("{what} is \"{text}\", which is no number"))),
        }
    }

    /// The programs at a path of elements, such as `assets/checker`.
    pub fn programs(&self, path: &str) -> Result<Vec<Source>> {
        elements(self.root(), path).into_iter().map(|node| self.program(node)).collect()
    }

    pub fn program(&self, node: Node) -> Result<Source> {
        let element = elements(node, "source").pop();
        let attribute = |name| element.and_then(|element| element.attribute(name));
        let Some(path) = attribute("path") else {
            return Err(self.error(format!("a <{}> has no source", node.tag_name().name())));
        };
        let mut source = programs::tool(&self.resolve(path)?, self.folder);
        source.include_dirs.push(self.folder.join("files"));

        // The compiler is named as in `cpp.g++17`.
        let compiler = attribute("type").unwrap_or_default();
        if compiler == "python.2" || compiler.starts_with("python.pypy2") {
            source.language = Some("python2".into());
        }
        source.rules.pypy = compiler.starts_with("python.pypy3");
        // Not every compiler knows this standard by its name.
        source.rules.newest_cpp = compiler.contains("++23");
        if let Some(year) = CPP_STANDARDS.iter().find(|year| compiler.contains(&format!("++{year}"))) {
            source.flags.push(format!("-std=gnu++{year}"));
        }
        Ok(source)
    }
}

/// The elements at a path below `node`, such as `assets/solutions/solution`.
pub fn elements<'a, 'input>(node: Node<'a, 'input>, path: &str) -> Vec<Node<'a, 'input>> {
    let mut nodes = vec![node];
    for name in path.split('/') {
        nodes = nodes.iter().flat_map(Node::children).filter(|child| child.has_tag_name(name)).collect();
    }
    nodes
}

/// The text of the first child that has this name.
pub fn child_text<'a>(node: Node<'a, '_>, name: &str) -> Option<&'a str> {
    elements(node, name).first()?.text().map(str::trim)
}

/// Fills in a pattern such as `tests/%02d`.
fn numbered(pattern: &str, number: usize) -> Option<String> {
    let (before, rest) = pattern.split_once('%')?;
    let (width, after) = rest.split_once('d')?;
    let width = if width.is_empty() { 0 } else { width.parse::<u8>().ok()?.into() };
    Some(format!("{before}{number:0width$}{after}"))
}

/// The parser recurses, so depth is bounded before it starts.
fn nests_too_deeply(xml: &str) -> bool {
    let mut depth = 0usize;
    for tag in xml.split('<').skip(1) {
        if tag.starts_with('/') {
            depth = depth.saturating_sub(1);
        } else if !tag.starts_with(['?', '!']) && !closes_itself(tag) {
            depth += 1;
        }
        if depth > NESTING_LIMIT {
            return true;
        }
    }
    false
}

/// Whether the text after a `<` is a tag that ends in `/>`, outside quotes.
fn closes_itself(tag: &str) -> bool {
    let Some((inside, _)) = tag.split_once('>') else { return false };
    inside.ends_with('/') && inside.matches('"').count() % 2 == 0
}
