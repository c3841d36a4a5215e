//! Makes a build's plan, by choosing its toolchain, then its files, and then its flags.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::c::standard;
use super::family::CompilerFamily;
use super::language::site_has_only_pypy;
use super::plan::BuildPlan;
use super::rust::modules::{RustFiles, path_roots_in};
use super::rust::{cargo, edition};
use super::stage::Stage;
use super::{BuildError, Builder, Profile, imports, platform};
use crate::config::language::Language;
use crate::exec::pool::Slot;
use crate::model::{Form, Source};
use crate::{encoding, files, syntax};

impl<'a> BuildPlan<'a> {
    pub fn new(
        builder: &'a Builder,
        slot: &mut Slot,
        source: &'a Source,
        language: Arc<Language>,
        profile: Profile,
    ) -> Result<Self, BuildError> {
        let folder = builder.toolchain_folder(source);
        // A command may be empty, or start with a placeholder such as `{binary}`.
        let toolchain_of = |command: &[String]| {
            let names = command.first().filter(|word| !word.starts_with('{'));
            names.map(|names| builder.toolchain(names, &folder)).transpose()
        };
        let compiler = toolchain_of(&language.compile)?;
        let interpreter = toolchain_of(&language.run)?;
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

        let mut plan = Self {
            builder,
            source,
            profile,
            compiler,
            interpreter,
            toolchains,
            family,
            stage: None,
            text: Vec::new(),
            flags: Vec::new(),
            defines: Vec::new(),
            crates: None,
            caveats: Vec::from_iter(lack_of_pypy(source, &language)),
            confined: slot.is_confined(),
            language,
        };
        let crate_names = plan.choose_files()?;
        plan.flags = added_flags(&mut plan)?;
        plan.crates = cargo::crates_for(&plan, slot, &crate_names)?;
        plan.flags.extend(plan.crates.iter().flat_map(|built| built.flags.clone()));
        plan.defines = plan.conventions().define_flags(&plan);
        Ok(plan)
    }

    /// Settles whether the source is compiled where it is or from a copy. Returns the names in it that may be crates.
    fn choose_files(&mut self) -> Result<BTreeSet<String>, BuildError> {
        let Self { builder, source, family, .. } = *self;
        let is_lone_file = source.form == Form::File && !source.is_combined();
        let mut in_place = None;
        if family.reports_inputs() && is_lone_file && source.constants.is_empty() {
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
        match in_place {
            Some(text) => self.text = text,
            None => {
                let imported = |content: &[u8]| [imports::find(self, content), rust_files.all].concat();
                self.stage = Some(Stage::of(source, &self.language, imported)?);
            }
        }

        let mut names = rust_files.path_roots;
        if family == CompilerFamily::Rustc && site_has_crates && !is_lone_file {
            let staged = self.stage.iter().flat_map(|stage| stage.files.values());
            names.extend(staged.flat_map(|file| path_roots_in(&file.origin, &file.content)));
        }
        Ok(names)
    }
}

/// Returns all that is added to the language's command.
fn added_flags(plan: &mut BuildPlan) -> Result<Vec<String>, BuildError> {
    let BuildPlan { builder, source, profile, family, .. } = *plan;
    // The edition or the standard comes first, so that one in the user's flags wins.
    let mut flags = Vec::from_iter(match family {
        CompilerFamily::Rustc => {
            edition::chosen(source, &plan.language).map(|year| format!("--edition={year}"))
        }
        CompilerFamily::Gcc => standard::flag(plan)?,
        CompilerFamily::Other => None,
    });
    let language = &plan.language;
    if let Some(compiler) = plan.compiler.as_ref().filter(|_| language.stock_compile) {
        flags.extend(platform::stack_flag(compiler, family, source.rules.stack, &builder.cache));
    }
    flags.extend_from_slice(&language.flags);
    flags.extend_from_slice(&source.flags);
    if profile.has_checks() {
        flags.extend_from_slice(&language.debug_flags);
    }
    if profile == Profile::Debug {
        flags.extend(family.debugger_flags().iter().map(|flag| flag.to_string()));
    }

    match family {
        CompilerFamily::Gcc => {
            let folders = source.include_dirs.iter().chain(&builder.settings.include_paths);
            flags.extend(folders.map(|folder| format!("-I{}", folder.display())));
        }
        CompilerFamily::Rustc => {
            // The file's own name need not be a valid crate name.
            if !language.compile.iter().chain(&flags).any(|word| word.starts_with("--crate-name")) {
                flags.push("--crate-name=main".into());
            }
        }
        CompilerFamily::Other => {}
    }
    if profile == Profile::Sampled {
        flags.extend(family.line_table_flags().iter().map(|flag| flag.to_string()));
    }
    if let Some(compiler) = &plan.compiler {
        platform::replace_sanitizers(&mut flags, compiler);
    }
    Ok(flags)
}

fn lack_of_pypy(source: &Source, language: &Language) -> Option<String> {
    let site = source.rules.site.filter(|_| site_has_only_pypy(source, language))?;
    Some(format!(
        "{} runs Python with PyPy, which is not installed, so CPython is used and is often much slower; \
         install pypy3, or choose CPython with `--lang python`",
        site.facts().title
    ))
}
