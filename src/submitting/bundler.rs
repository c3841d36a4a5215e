//! Tells the bundler of a solution's language what it has to know of the settings and the site.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use super::cargo::Cargo;
use super::site_builder::{SiteBuilder, take_options};
use crate::build::{Profile, SEARCH_OPTIONS, SEARCH_VARIABLES};
use crate::bundle::rust::crates::Crate;
use crate::bundle::{Bundle, Pruning, Style, c, mark, read_unchanged, rust};
use crate::config::language::{Language, LanguageKind};
use crate::config::site::ONLINE_JUDGE;
use crate::engine::session::Session;
use crate::files::{self, shown};
use crate::model::{Form, Source};

const SYSTEM_HEADERS: &str = "/usr/include";

pub struct Bundler<'a> {
    session: &'a Session,
    source: &'a Source,
    method: Method,
    /// This is the site's limit, in bytes.
    pub limit: Option<u64>,
}

enum Method {
    Rust(rust::Surroundings),
    C(c::Surroundings),
    /// The file is handed over as it is. Its compiler notices a missing class, and a word such as `B` need not
    /// mean `B.java`, so its imports are refused only once it has failed alone.
    Compiled,
    /// The file is handed over as it is. Nothing but a run would notice a missing import.
    Script,
}

impl<'a> Bundler<'a> {
    pub fn new(session: &'a Session, source: &'a Source, site_builder: &SiteBuilder) -> Result<Self> {
        if matches!(source.form, Form::Folder | Form::Scripted | Form::Outputs { .. }) {
            bail!(
                "{} is a folder, whose files are compiled apart; name one file that pulls in the others",
                shown(&source.path)
            );
        }
        let method = match site_builder.language.kind {
            LanguageKind::Rust => Method::Rust(rust_surroundings(session, source, site_builder)?),
            LanguageKind::C | LanguageKind::Cpp => {
                Method::C(c_surroundings(session, source, &site_builder.language))
            }
            LanguageKind::Java | LanguageKind::Kotlin | LanguageKind::Go => Method::Compiled,
            _ => Method::Script,
        };
        let limit = source.rules.site.map(|site| site.facts().source_limit.0);
        Ok(Self { session, source, method, limit })
    }

    pub fn is_lone_file(&self) -> bool {
        self.source.form == Form::File
    }

    pub fn fits(&self, bundle: &Bundle) -> bool {
        self.limit.is_none_or(|limit| bundle.text.len() as u64 <= limit)
    }

    pub fn make(&self, pruning: Pruning) -> Result<Bundle> {
        let readable = self.make_in(Style { pruning, compact: false })?;
        if self.fits(&readable) || readable.files.is_empty() {
            return Ok(readable);
        }
        let mut compact = self.make_in(Style { pruning, compact: true })?;
        compact
            .notes
            .push("the library's comments and indentation are left out, for the site's limit".into());
        Ok(compact)
    }

    fn make_in(&self, style: Style) -> Result<Bundle> {
        let mut bundle = match &self.method {
            Method::Rust(surroundings) => rust::bundle(surroundings, style)?,
            Method::C(surroundings) => c::bundle(&self.source.path, surroundings, style)?,
            Method::Compiled | Method::Script => {
                self.refuse_imports(false)?;
                Bundle { text: read_unchanged(&self.source.path)?, ..Bundle::default() }
            }
        };
        if bundle.is_changed {
            bundle.text = mark::marked(&bundle.text);
        }
        Ok(bundle)
    }

    /// Refuses the imports of a language that is not bundled. `fails_alone` says that the file is known to need one.
    pub fn refuse_imports(&self, fails_alone: bool) -> Result<()> {
        if !matches!((&self.method, fails_alone), (Method::Script, _) | (Method::Compiled, true)) {
            return Ok(());
        }
        let Session { pool, builder, .. } = self.session;
        let built = pool.with_worker(|worker| builder.build(&mut worker.tools, self.source, Profile::Fast));
        let Ok(program) = built else { return Ok(()) };

        // A program that computes a module's name gets all its neighbours, and needs perhaps none.
        let text = files::read_text(&self.source.path)?;
        let is_named = |path: &Path| {
            let is_index = ["__init__", "index"].contains(&files::stem(path));
            let name = if is_index { files::name(files::parent(path)) } else { files::stem(path) };
            text.split(|c: char| !c.is_alphanumeric() && c != '_' && c != '-').any(|word| word == name)
        };
        let is_provided =
            |path: &Path| self.source.overlays.as_ref().is_some_and(|folder| path.starts_with(folder));
        let mut imported: Vec<_> = program.sources.iter().map(|(_, real)| real.as_path()).collect();
        imported.retain(|path| *path != self.source.path && path.is_file() && !is_provided(path));
        imported
            .retain(|path| !path.starts_with(self.session.cache().root()) && (fails_alone || is_named(path)));
        imported.sort();
        imported.dedup();
        if !imported.is_empty() {
            let names: Vec<_> = imported.iter().take(10).map(|path| shown(path)).collect();
            bail!(
                "{} uses {}, and only Rust, C and C++ are bundled; copy what it needs into the one file",
                shown(&self.source.path),
                names.join(", ")
            );
        }
        Ok(())
    }
}

fn c_surroundings(session: &Session, source: &Source, language: &Language) -> c::Surroundings {
    let mut words = [&language.compile[..], &language.flags, &source.flags].concat();
    let mut include_paths = Vec::new();
    for word in take_options(&mut words, &SEARCH_OPTIONS) {
        let folder = SEARCH_OPTIONS.iter().find_map(|option| word.strip_prefix(option)).unwrap_or(&word);
        include_paths.extend((!folder.is_empty()).then(|| PathBuf::from(folder)));
    }
    include_paths.extend(source.include_dirs.iter().chain(&session.settings().include_paths).cloned());
    // The compiler takes these for folders of the system, but a site lacks what is in them.
    for list in SEARCH_VARIABLES.into_iter().filter_map(std::env::var_os) {
        include_paths.extend(std::env::split_paths(&list).filter(|folder| folder.is_absolute()));
    }
    include_paths.retain(|folder| !folder.starts_with(SYSTEM_HEADERS));

    let of_site = source.rules.site.and_then(|site| site.facts().of_c_language(language.kind));
    let mut macros = of_site.map(|facts| facts.macros.clone()).unwrap_or_default();
    macros.extend((!language.hides_online_judge).then(|| ONLINE_JUDGE.into()));
    c::Surroundings { include_paths, macros }
}

fn rust_surroundings(
    session: &Session,
    source: &Source,
    site_builder: &SiteBuilder,
) -> Result<rust::Surroundings> {
    let site = source.rules.site.map(|site| site.facts());
    let package_of = |key: &str, wanted: &toml::Value| {
        wanted.get("package").and_then(toml::Value::as_str).unwrap_or(key).to_owned()
    };
    let is_provided = |package: &str| match site {
        Some(site) => site.rust.crates.contains_key(package),
        None => site_builder.assumed_crates.iter().any(|(key, wanted)| package_of(key, wanted) == package),
    };

    let edition = site_builder.edition()?.parse()?;
    let mut include_paths = Vec::new();
    let crates = if let Form::Cargo { package } = &source.form {
        Cargo::find(session, source)?.crates(package, &source.path, is_provided)?
    } else {
        include_paths.clone_from(&session.settings().include_paths);
        let solution = Crate { root: source.path.clone(), edition, ..Crate::default() };
        let mut dependencies = site_builder.language.dependencies.clone();
        dependencies.retain(|key, wanted| {
            let is_sites_own =
                is_provided(key) && wanted.get("path").is_none() && package_of(key, wanted) == key;
            !is_sites_own && !site_builder.assumed_crates.contains_key(key)
        });
        if dependencies.is_empty() {
            vec![solution]
        } else {
            Cargo::find(session, source)?.crates_of_file(solution, dependencies, is_provided)?
        }
    };

    let advice = match site {
        Some(site) => {
            format!("{} does not have it, so do without it, or without the feature that needs it", site.title)
        }
        None => format!(
            "if the site has it, say which that is, as in `--site atcoder`, or list its crates under [languages.rust.dependencies] in {}",
            session.settings().file_to_edit()
        ),
    };
    Ok(rust::Surroundings { crates, include_paths, edition, advice })
}
