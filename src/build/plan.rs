//! Plans the build of a file or a folder: its toolchain, its flags, and its place in the cache.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::c::standard;
use super::family::CompilerFamily;
use super::flags::{added_flags, surroundings};
use super::language::site_has_only_pypy;
use super::program::Layout;
use super::reuse::inputs::Inputs;
use super::reuse::recipe::Recipe;
use super::rust::cargo::{Crates, WantedCrates};
use super::rust::edition;
use super::rust::modules::{RustFiles, path_roots_in};
use super::stage::Stage;
use super::toolchain::Toolchain;
use super::{BuildError, Builder, Profile, conventions_of, platform};
use crate::cache::Key;
use crate::config::language::Language;
use crate::exec::pool::Slot;
use crate::model::site::Site;
use crate::model::{Form, Source};
use crate::{encoding, files, syntax};

/// Everything that is known of a build before the compiler runs.
#[derive(Clone)]
pub struct BuildPlan<'a> {
    pub builder: &'a Builder,
    pub source: &'a Source,
    pub language: Arc<Language>,
    pub profile: Profile,
    pub compiler: Option<Arc<Toolchain>>,
    pub interpreter: Option<Arc<Toolchain>>,
    /// These are all the programs that compiling or running starts by name.
    pub toolchains: Vec<Arc<Toolchain>>,
    pub family: CompilerFamily,
    /// If this is None, the source is compiled where it is.
    pub stage: Option<Stage>,
    /// This is the main file's text, if it is compiled where it is.
    pub text: Vec<u8>,
    /// These follow the language's command.
    pub flags: Vec<String>,
    /// These follow the flags, and have no placeholders.
    pub defines: Vec<String>,
    pub crates: Option<Arc<Crates>>,
    /// These say what the site has and this machine lacks.
    pub caveats: Vec<String>,
    pub confined: bool,
}

impl<'a> BuildPlan<'a> {
    pub fn new(
        builder: &'a Builder,
        slot: &mut Slot,
        source: &'a Source,
        language: Arc<Language>,
        profile: Profile,
    ) -> Result<Self, BuildError> {
        let folder = builder.toolchain_folder(source);
        let compiler = toolchain_of(builder, &language.compile, &folder)?;
        let interpreter = toolchain_of(builder, &language.run, &folder)?;
        let family = compiler.as_deref().map_or(CompilerFamily::Other, CompilerFamily::of);
        let mut toolchains: Vec<_> = compiler.iter().chain(&interpreter).cloned().collect();
        if source.form == Form::Scripted {
            // Its scripts may call these.
            let scripts = ["build", "run"].map(|name| files::read_text(&source.path.join(name)));
            let scripts: String = scripts.into_iter().flatten().collect();
            let named = ["rustc", "java", "node", "go"]
                .into_iter()
                .filter(|name| syntax::words(&scripts).any(|word| word == *name));
            let names = ["python3", "g++"].into_iter().chain(named);
            toolchains.extend(names.filter_map(|name| builder.toolchain(name, &folder).ok()));
        }

        let mut in_place = None;
        if family.reports_inputs()
            && source.form == Form::File
            && !source.is_combined()
            && source.constants.is_empty()
        {
            // These compilers pass over a BOM, but read no UTF-16.
            let text = files::read_bounded(&source.path, files::TEXT_LIMIT)?;
            in_place = Some(text).filter(|text| !encoding::is_utf16(text));
        }

        let site_has_crates = source.rules.site.is_some_and(|site| !site.facts().rust.crates.is_empty());
        let mut rust_files = RustFiles::default();
        if family == CompilerFamily::Rustc
            && source.form == Form::File
            && (in_place.is_none() || site_has_crates || !builder.settings.include_paths.is_empty())
        {
            rust_files = RustFiles::of(builder, source);
            builder.consulted.add(&rust_files.looked_for);
            // rustc has no search path, so a module from an include path needs a copy.
            in_place.take_if(|_| rust_files.all.iter().any(|file| file.base != files::parent(&source.path)));
        }
        let stage = match in_place {
            Some(_) => None,
            None => Some(Stage::of(builder, source, &language, family, &rust_files.all)?),
        };
        let text = in_place.unwrap_or_default();

        let mut caveats = Vec::from_iter(lack_of_pypy(source, &language));
        // The edition or the standard comes first, so that one in the user's flags wins.
        let mut flags = Vec::new();
        match (family, &compiler) {
            (CompilerFamily::Rustc, _) => {
                flags
                    .extend(edition::chosen(source, &language).map(|edition| format!("--edition={edition}")));
            }
            (CompilerFamily::Gcc, Some(compiler)) => {
                flags.extend(standard::flag(builder, source, &language, compiler, &mut caveats)?);
            }
            _ => {}
        }
        if let Some(compiler) = compiler.as_ref().filter(|_| language.stock_compile) {
            flags.extend(platform::stack_flags(compiler, family, source.rules.stack, &builder.cache));
        }
        flags.extend(added_flags(builder, source, &language, profile, family));
        if let Some(compiler) = &compiler {
            platform::replace_sanitizers(&mut flags, compiler);
        }

        let mut crates = None;
        if family == CompilerFamily::Rustc
            && let Some(rustc) = &compiler
        {
            let mut names = rust_files.path_roots;
            if site_has_crates && (source.form != Form::File || source.is_combined()) {
                let staged = stage.iter().flat_map(|stage| stage.files.values());
                names.extend(staged.flat_map(|file| path_roots_in(&file.origin, &file.content)));
            }
            let wanted = WantedCrates::new(&language.dependencies, source.rules.site, &names);
            crates = builder.crates(slot, source, rustc, &wanted, profile)?;
            flags.extend(crates.iter().flat_map(|built| built.flags.clone()));
        }

        let defines = conventions_of(&language, family).define_flags(source, &language);
        let confined = slot.is_confined();
        Ok(Self {
            builder,
            source,
            language,
            profile,
            compiler,
            interpreter,
            toolchains,
            family,
            stage,
            text,
            flags,
            defines,
            crates,
            caveats,
            confined,
        })
    }

    /// Returns the language's command and the flags, with their placeholders.
    pub fn words(&self) -> Vec<&String> {
        self.language.compile.iter().chain(&self.flags).chain(&self.defines).collect()
    }

    /// Adds the toolchain and the command, but nothing of the source.
    pub fn add_command<'r>(&self, recipe: &'r mut Recipe) -> &'r mut Recipe {
        let (language, flags_at) = (&self.language, self.language.flags_at.unwrap_or(0).to_string());
        let defined = self.source.defines.iter().map(ToString::to_string);
        recipe
            .add("the `compile` command", language.compile.iter().chain([&flags_at]))
            .add("the flags", &self.flags)
            .add("the names of -D or the site", defined.chain(self.defines.iter().cloned()))
            .add("the compiler's variables or the processor", [surroundings(&self.words()).name()])
            .add("the language's `env`", language.env.iter().flat_map(|(name, value)| [name, value]))
            .add("the toolchain", self.toolchains.iter().map(|toolchain| toolchain.identity().name()))
    }

    /// A build that could read more must not serve a run that allows less.
    pub fn add_sandbox(&self, recipe: &mut Recipe) {
        recipe.add("--sandbox or --untrusted", [[u8::from(self.confined), u8::from(self.builder.untrusted)]]);
    }

    pub fn command_key(&self) -> Key {
        self.add_command(&mut Recipe::new("")).key()
    }

    /// Lists all that the build is made from, but for the files that the compiler finds by itself.
    pub fn recipe(&self) -> Recipe {
        let mut recipe = Recipe::of_build(self.source, self.profile);
        self.add_sandbox(self.add_command(&mut recipe));
        let paths = self.builder.settings.include_paths.iter().chain(&self.source.companions);
        recipe
            .add("its text", [&self.text])
            .add("the include paths or its companions", paths.map(|path| path.as_os_str().as_encoded_bytes()))
            .add("the entry point", &self.source.entry)
            .add("the `run` command", [[u8::from(self.needs_main_class())]])
            .add("the crates", self.crates.iter().map(|crates| &crates.name));
        if let Some(stage) = &self.stage {
            recipe.add("the list of its files", stage.files.keys().chain([&stage.main]));
            for file in stage.files.values() {
                recipe.add(&file.origin.to_string_lossy(), [&file.content]);
            }
        }
        recipe
    }

    /// Says how to set `key` to `value`, which `site` also does.
    pub fn advice_on_setting(&self, key: &str, value: &str, is_in_flags: bool, site: Option<Site>) -> String {
        let language = &self.language;
        let place =
            format!("under [languages.{}] in {}", language.name, self.builder.settings.file_to_edit());
        if is_in_flags {
            return format!("change the {key} in `flags` {place}");
        }
        let by_key = format!("put `{key} = \"{value}\"` {place}");
        let follows_sites =
            language.stock_compile && language.edition.is_none() && language.standard.is_none();
        match (self.source.rules.site, site) {
            (Some(own), _) if follows_sites => format!("if {} offers that too, {by_key}", own.facts().title),
            (None, Some(site)) if follows_sites && !self.source.is_tool => {
                format!("use `--site {}`, or {by_key}", site.name())
            }
            _ => by_key,
        }
    }

    pub fn needs_main_class(&self) -> bool {
        self.language.mentions("{main_class}")
    }

    pub fn layout(&self, folder: &Path) -> Layout {
        let source = match &self.stage {
            Some(stage) => folder.join("src").join(&stage.main),
            None => self.source.path.clone(),
        };
        Layout::new(folder, source)
    }

    /// Returns the user's files in a build: the path that a message may know each by, and the real one.
    pub fn sources(&self, folder: &Path, inputs: &Inputs) -> Vec<(PathBuf, PathBuf)> {
        let mut sources = Vec::new();
        if let Some(stage) = &self.stage {
            for (name, file) in &stage.files {
                for root in [folder, &inputs.built_in].into_iter().filter(|root| root.is_absolute()) {
                    sources.push((root.join("src").join(name), file.origin.clone()));
                }
            }
        }

        sources.extend(inputs.own.iter().map(|path| (path.clone(), path.clone())));
        if let Some(crates) = &self.crates {
            sources.extend(crates.sources.iter().map(|path| (path.clone(), path.clone())));
        }
        if self.stage.is_none() {
            sources.push((self.source.path.clone(), self.source.path.clone()));
        }
        sources
    }
}

fn lack_of_pypy(source: &Source, language: &Language) -> Option<String> {
    let site = source.rules.site.filter(|_| site_has_only_pypy(source, language))?;
    Some(format!(
        "{} runs Python with PyPy, which is not installed, so CPython is used and is often much slower; \
         install pypy3, or choose CPython with `--lang python`",
        site.facts().title
    ))
}

/// Returns None if the command is empty, or starts with a placeholder such as `{binary}`.
fn toolchain_of(
    builder: &Builder,
    command: &[String],
    folder: &Path,
) -> Result<Option<Arc<Toolchain>>, BuildError> {
    match command.first() {
        Some(word) if !word.starts_with('{') => builder.toolchain(word, folder).map(Some),
        _ => Ok(None),
    }
}
