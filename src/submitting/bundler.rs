//! Tells the bundler of a solution's language what it has to know of the settings and the site.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use super::cargo;
use super::site_builder::{SiteBuilder, take_options};
use crate::build::{Profile, SEARCH_OPTIONS, SEARCH_VARIABLES};
use crate::bundle::{Bundle, Pruning, Style, c, mark, read_unchanged, rust};
use crate::config::language::{Language, LanguageKind};
use crate::config::site::ONLINE_JUDGE;
use crate::engine::session::Session;
use crate::files::{self, shown};
use crate::model::{Form, Source};

const SYSTEM_HEADERS: &str = "/usr/include";

pub struct Bundler<'a> {
    pub source: &'a Source,
    pub site_builder: SiteBuilder<'a>,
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
    pub fn new(session: &'a Session, source: &'a Source) -> Result<Self> {
        let site_builder = SiteBuilder::new(session, source)?;
        if matches!(source.form, Form::Folder | Form::Scripted | Form::Outputs { .. }) {
            bail!(
                "{} is a folder, whose files are compiled apart; name one file that pulls in the others",
                shown(&source.path)
            );
        }
        let method = match site_builder.language.kind {
            LanguageKind::Rust => Method::Rust(rust_surroundings(source, &site_builder)?),
            LanguageKind::C | LanguageKind::Cpp => {
                Method::C(c_surroundings(session, source, &site_builder.language))
            }
            LanguageKind::Java | LanguageKind::Kotlin | LanguageKind::Go => Method::Compiled,
            _ => Method::Script,
        };
        let limit = source.rules.site.map(|site| site.facts().source_limit.0);
        Ok(Self { source, site_builder, method, limit })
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
        let session = self.site_builder.session;
        let Ok(program) = session.build(self.source, Profile::Fast) else { return Ok(()) };

        // A program that computes a module's name gets all its neighbours, and needs perhaps none.
        let text = files::read_text(&self.source.path)?;
        let is_named = |path: &Path| {
            let is_index = ["__init__", "index"].contains(&files::stem(path));
            let name = if is_index { files::name(files::parent(path)) } else { files::stem(path) };
            text.split(|c: char| !c.is_alphanumeric() && c != '_' && c != '-').any(|word| word == name)
        };
        let mut imported: Vec<_> = program.sources.iter().map(|(_, real)| real.as_path()).collect();
        imported.retain(|path| *path != self.source.path && path.is_file() && !self.source.is_provided(path));
        imported.retain(|path| !path.starts_with(session.cache().root()) && (fails_alone || is_named(path)));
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

fn rust_surroundings(source: &Source, site_builder: &SiteBuilder) -> Result<rust::Surroundings> {
    let settings = site_builder.session.settings();
    let edition = site_builder.edition()?.parse()?;
    let (crates, include_paths) = match &source.form {
        Form::Cargo { package } => (cargo::crates(site_builder, source, package, &source.path)?, Vec::new()),
        _ => (cargo::crates_of_file(site_builder, source, edition)?, settings.include_paths.clone()),
    };

    let advice = match source.rules.site.map(|site| site.facts()) {
        Some(site) => {
            format!("{} does not have it, so do without it, or without the feature that needs it", site.title)
        }
        None => format!(
            "if the site has it, say which that is, as in `--site atcoder`, or list its crates under [languages.rust.dependencies] in {}",
            settings.file_to_edit()
        ),
    };
    Ok(rust::Surroundings { crates, include_paths, edition, advice })
}
