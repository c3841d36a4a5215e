//! From the text of a spec to a [`Spec`].
//!
//! [`lines`] reads the text into [`syntax`], with the help of [`expressions`] and [`patterns`]. Only then is it known
//! which names are words or decimals. So a second pass gives names their meanings: [`layout`] declares them,
//! [`meaning`] types each expression, and [`constraints`] makes the rules.

mod constraints;
mod expressions;
mod layout;
mod lines;
mod meaning;
mod patterns;
mod scanner;
mod syntax;

use std::path::Path;

use anyhow::{Result, bail};

use super::error::{Fault, SpecError};
use super::{Level, ROOT, Spec};
use crate::units::{KIB, show_size};
use crate::{encoding, files};
use meaning::Resolver;

const MOST_BYTES: u64 = 64 * KIB;

impl Spec {
    pub fn read(path: &Path) -> Result<Self> {
        if path.is_dir() {
            bail!("{} is a folder, and should be a text file", files::shown(path));
        }
        let text = encoding::text_of(files::read_bounded(path, 2 * MOST_BYTES)?);
        Ok(Self::parse(path, text)?)
    }

    /// `path` is only for messages.
    pub fn parse(path: &Path, text: String) -> Result<Self, SpecError> {
        match resolved(&text) {
            Ok(spec) => Ok(Self { path: path.into(), text, ..spec }),
            Err(fault) => Err(fault.in_file(path, &text)),
        }
    }
}

fn resolved(text: &str) -> Result<Spec, Fault> {
    if text.len() as u64 > MOST_BYTES {
        return Err(Fault { places: Vec::new(), cause: format!("it is over {}", show_size(MOST_BYTES)) });
    }
    let document = lines::document(text)?;
    let mut resolver = Resolver::new(Spec {
        path: Default::default(),
        text: String::new(),
        variables: Vec::new(),
        levels: vec![Level { parent: ROOT, count: 1.into(), is_branch: false }],
        layout: Vec::new(),
        constraints: Vec::new(),
        literals: Vec::new(),
        folds: 0,
        groups: Vec::new(),
        not_understood: document.not_understood.clone(),
    });
    layout::declare(&mut resolver, &document)?;
    for statement in &document.statements {
        constraints::add(&mut resolver, statement)?;
    }
    Ok(Spec { groups: document.groups, ..resolver.spec })
}
