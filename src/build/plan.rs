//! Holds the plan for the build of a file or a folder: its toolchain, its flags, and its place in the cache.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::family::CompilerFamily;
use super::flags::surroundings;
use super::program::Layout;
use super::reuse::inputs::Inputs;
use super::reuse::recipe::Recipe;
use super::stage::Stage;
use super::{Builder, Profile, Toolchain};
use crate::cache::Key;
use crate::config::language::Language;
use crate::model::Source;
use crate::model::site::Site;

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

/// The compiled crates that a Rust file may use.
pub struct Crates {
    pub name: String,
    pub folder: PathBuf,
    /// With these flags, rustc finds the crates.
    pub flags: Vec<String>,
    /// These are the sources of the crates that lie on this machine, and so are the user's own.
    pub sources: Vec<PathBuf>,
}

impl BuildPlan<'_> {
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
