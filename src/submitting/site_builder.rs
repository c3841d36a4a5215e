//! Builds a bundle as a site would: by itself in a folder, with none of the user's library or macros.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;

use crate::build::{BuildError, Builder, Built, Profile, SEARCH_OPTIONS};
use crate::bundle::Bundle;
use crate::cache::{Cache, Key};
use crate::config::language::Language;
use crate::config::site::ONLINE_JUDGE;
use crate::engine::session::Session;
use crate::files::{self, shown};
use crate::model::{Form, Source};

/// Beside those that name folders of headers, these options give a source more than a site would.
const LOCAL_OPTIONS: [&str; 5] = ["-D", "-include", "-imacros", "--cfg", "--extern"];

pub struct SiteBuilder<'a> {
    pub session: &'a Session,
    builder: Builder,
    /// This is the language as the user has set it, with which the solution itself is built.
    pub language: Arc<Language>,
    /// The bundle is built as this source, with another path.
    source: Source,
    file_name: String,
    /// These are the user's flags that are not used.
    dropped_flags: Vec<String>,
    /// These crates of `[languages.rust.dependencies]` are taken to be the site's.
    assumed_crates: toml::Table,
}

impl<'a> SiteBuilder<'a> {
    pub fn new(session: &'a Session, original: &Source) -> Result<Self> {
        let language = session.builder.language_of(original)?;
        let mut settings = session.settings().clone();
        settings.include_paths.clear();
        let mut dropped_flags = Vec::new();
        // With no site, the user's list of published crates is all that is known of the site's.
        let mut assumed_crates = language.dependencies.clone();
        assumed_crates.retain(|_, wanted| original.rules.site.is_none() && wanted.get("path").is_none());
        if language.kind.is_native() {
            let mut plain = Language { dependencies: assumed_crates.clone(), ..Language::clone(&language) };
            dropped_flags = take_local_options(&mut plain);
            settings.languages.replace(plain);
        }

        let mut source = Source { form: Form::File, include_dirs: Vec::new(), ..original.clone() };
        let mut file_name = files::name(&original.path).to_owned();
        if let Form::Cargo { .. } = original.form {
            source.language = Some(language.name.clone());
            if original.path.is_dir() {
                file_name = "main.rs".into();
            }
        }

        let cache = Cache::open(settings.cache_limit)?;
        let builder = Builder::new(settings, cache, session.cancel().clone(), false);

        let mut site_builder =
            Self { session, builder, language, source, file_name, dropped_flags, assumed_crates };
        if matches!(original.form, Form::Cargo { .. }) {
            site_builder.follow_package(original)?;
        }
        Ok(site_builder)
    }

    /// Where nothing says what the site has, a package that is newer than the default keeps its edition.
    fn follow_package(&mut self, package: &Source) -> Result<()> {
        let own = self.session.builder.rust_edition(package)?;
        let is_stated = package.rules.site.is_some()
            || self.language.edition.is_some()
            || self.language.flags.iter().any(|flag| flag.starts_with("--edition"));
        if !is_stated && own > self.edition()? {
            self.source.flags.push(format!("--edition={own}"));
        }
        Ok(())
    }

    pub fn edition(&self) -> Result<String> {
        Ok(self.builder.rust_edition(&self.source)?)
    }

    /// Whether the site has the crate of this package.
    pub fn has_crate(&self, package: &str) -> bool {
        match self.source.rules.site {
            Some(site) => site.facts().rust.crates.contains_key(package),
            None => self.assumed_crates.iter().any(|(key, wanted)| package_of(key, wanted) == package),
        }
    }

    /// Returns those of `[languages.rust.dependencies]` that the site does not have as they are.
    pub fn other_crates(&self) -> toml::Table {
        let mut dependencies = self.language.dependencies.clone();
        dependencies.retain(|key, wanted| {
            let is_sites_own =
                self.has_crate(key) && wanted.get("path").is_none() && package_of(key, wanted) == key;
            !is_sites_own && !self.assumed_crates.contains_key(key)
        });
        dependencies
    }

    /// Returns the path of the bundle's file, and its build.
    pub fn build(&self, text: &[u8]) -> Result<(PathBuf, Built)> {
        // The folder is named by its content, so that the same bundle is not built twice.
        let Session { pool, builder, .. } = self.session;
        let fill = |folder: &Path| files::create(&folder.join(&self.file_name), text).map(drop);
        let folder =
            builder.cache.data_folder(Key::default().add("bundle").add(&self.file_name).add(text), fill)?;
        let path = folder.join(&self.file_name);
        let source = Source { path: path.clone(), home: folder.clone(), ..self.source.clone() };
        let built =
            match pool.with_worker(|worker| self.builder.build(&mut worker.tools, &source, Profile::Fast)) {
                // Its lines are not those of the user's file.
                Err(BuildError::Rejected(message)) => {
                    let short = format!("(bundle) {}", self.file_name);
                    Err(BuildError::Rejected(
                        message.replace(&*path.to_string_lossy(), &short).replace(&shown(&path), &short),
                    ))
                }
                // A bundle can still reach the user's files, for example by an absolute path.
                Ok(program) => match program.sources.iter().find(|(_, real)| self.is_users(real)) {
                    Some((_, real)) => Err(BuildError::Rejected(format!("it still reads {}", shown(real)))),
                    None => Ok(program),
                },
                Err(other) => Err(other),
            };
        Ok((path, built))
    }

    fn is_users(&self, file: &Path) -> bool {
        let is_the_problems =
            self.source.is_provided(file) || self.source.companions.iter().any(|path| path == file);
        file.is_file() && !file.starts_with(self.builder.cache.root()) && !is_the_problems
    }

    /// Returns how this build differs from the one that `judge run` makes.
    pub fn differences(&self, bundle: &Bundle) -> Vec<String> {
        let mut differences = Vec::new();
        if !self.dropped_flags.is_empty() {
            differences.push(format!(
                "the bundle is built without `{}` from [languages.{}] in {}, as a site has no such flags; put what it needs of them in the source",
                self.dropped_flags.join(" "),
                self.language.name,
                self.session.settings().file_to_edit()
            ));
        }

        let Some(site) = self.source.rules.site.map(|site| site.facts()) else { return differences };
        for (name, version) in &bundle.provided {
            if let Some((package, known)) = site.rust.crate_called(name)
                && known.version != *version
            {
                differences.push(format!(
                    "{} has {package} {1}, and cargo builds with {version}; write `{package} = \"={1}\"` in Cargo.toml",
                    site.title, known.version
                ));
            }
        }
        differences
    }
}

fn package_of<'a>(key: &'a str, dependency: &'a toml::Value) -> &'a str {
    dependency.get("package").and_then(toml::Value::as_str).unwrap_or(key)
}

/// Removes from a language's command and flags what only this machine has, and returns that.
fn take_local_options(language: &mut Language) -> Vec<String> {
    let options = [&SEARCH_OPTIONS[..], &LOCAL_OPTIONS].concat();
    let mut after_flags = language.compile.split_off(language.flags_at.unwrap_or(language.compile.len()));
    let lists = [&mut language.compile, &mut after_flags, &mut language.flags];
    let taken = lists.map(|words| take_options(words, &options)).concat();
    language.flags_at = language.flags_at.map(|_| language.compile.len());
    language.compile.extend(after_flags);
    taken
}

/// Removes each of these options from a command, with its value, and returns them.
pub fn take_options(words: &mut Vec<String>, options: &[&str]) -> Vec<String> {
    let mut taken = Vec::new();
    let mut rest = std::mem::take(words).into_iter();
    while let Some(word) = rest.next() {
        let Some(option) = options.iter().find(|option| word.starts_with(**option)) else {
            words.push(word);
            continue;
        };
        let value = if word == *option { rest.next() } else { None };
        let whole: Vec<_> = std::iter::once(word).chain(value).collect();
        let is_kept = whole.iter().any(|word| word.contains(ONLINE_JUDGE) || word.contains('{'));
        if is_kept { &mut *words } else { &mut taken }.extend(whole);
    }
    taken
}
