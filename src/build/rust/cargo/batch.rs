//! Builds several binaries of a package in one run of cargo, which then compiles them side by side.
//!
//! This is a shortcut: a binary that it does not yield is built alone, and only that build can fail it.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use anyhow::Result;

use super::CargoInvocation;
use super::binary::PackageBuild;
use super::invocation::{CargoMessage, CargoRun};
use super::manifest::binary_flag;
use super::stderr::diagnostics;
use super::unlisted::VariablesRead;
use super::wrapper::{self, WRAPPER_VARIABLE};
use crate::build::reuse::inputs::{CachedBuild, Inputs, UnfinishedBuild};
use crate::build::{BuildError, Profile};
use crate::exec::pool::Slot;
use crate::files::{self, shown};
use crate::model::{Form, Source};
use crate::sync::{Memo, lock};

/// Binaries are built together only if they differ in nothing but the names of their files. So each gets the flags and
/// the sandbox that it would get alone.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Likeness {
    /// This has the source's folder for its path.
    source: Source,
    profile: Profile,
}

/// Each build is listed under the path of its source.
type Products = HashMap<PathBuf, CachedBuild>;

/// The binaries that a command is going to ask for, and what has been built of them ahead of that.
#[derive(Default)]
pub struct Batches {
    announced: Mutex<HashMap<Likeness, Vec<Source>>>,
    built: Memo<Likeness, Arc<Mutex<Products>>>,
}

/// A binary that the cache lacks.
struct Member {
    source: Source,
    /// This flag selects it.
    flag: String,
    build: UnfinishedBuild,
}

impl Likeness {
    fn of(source: &Source, profile: Profile) -> Option<Self> {
        let is_one_binary = matches!(&source.form, Form::Cargo { package } if *package != source.path);
        (is_one_binary && !source.rules.is_self_contained).then(|| Self {
            source: Source { path: files::parent(&source.path).into(), ..source.clone() },
            profile,
        })
    }
}

impl Batches {
    /// Notes that the source will be built, so that it can be built together with its like.
    pub fn announce(&self, source: &Source, profile: Profile) {
        let Some(likeness) = Likeness::of(source, profile) else { return };
        let mut announced = lock(&self.announced);
        let alike = announced.entry(likeness).or_default();
        if !alike.contains(source) {
            alike.push(source.clone());
        }
    }

    /// Returns the binary if a batch yields it. The first of a batch to be asked for has all of them built.
    pub(super) fn take(
        &self,
        slot: &mut Slot,
        build: &PackageBuild,
        profile: Profile,
    ) -> Option<CachedBuild> {
        let likeness = Likeness::of(build.source, profile).filter(|_| !build.is_hand_in)?;
        let sources = lock(&self.announced).get(&likeness).filter(|alike| alike.len() > 1)?.clone();
        let products = self.built.get(likeness, || {
            let products = build_together(slot, build, sources).unwrap_or_else(|error| {
                let (package, cause) = (shown(build.package), error.message());
                log::debug!("The binaries of {package} are built one by one, since this went wrong: {cause}");
                Products::new()
            });
            Arc::new(Mutex::new(products))
        });
        lock(&products).remove(&build.source.path)
    }
}

fn build_together(
    slot: &mut Slot,
    build: &PackageBuild,
    sources: Vec<Source>,
) -> Result<Products, BuildError> {
    let cache = &build.builder.cache;
    let work = cache.work_folder(&build.target_name)?;
    let mut members = Vec::new();
    for source in sources {
        if Inputs::find(cache, &build.recipe_of(&source)).is_none() {
            let flag = binary_flag(&source.path, build.package)?;
            members.push(Member { source, flag, build: UnfinishedBuild::begin(cache)? });
        }
    }
    if members.len() < 2 || !wrapper::is_possible(build.package, slot)? {
        return Ok(Products::new());
    }
    log::debug!("{} binaries of {} are built in one run of cargo.", members.len(), shown(build.package));

    let wrapper = wrapper::write(&work.path, &build.flags)?.display().to_string();
    let variables = [&build.variables[..], &[(WRAPPER_VARIABLE.into(), wrapper)]].concat();
    let folder = files::real(build.package)?;
    let cargo =
        CargoInvocation { subcommand: "build", variables: &variables, ..build.cargo(&folder, &work.path) };
    let mut run_for = |members: &[Member]| {
        let mut args = vec!["--keep-going", "--message-format=json"];
        args.extend(members.iter().map(|member| member.flag.as_str()));
        CargoInvocation { args: &args, ..cargo }.run(slot)
    };

    let mut run = run_for(&members)?;
    if !run.outcome.succeeded() {
        // Only after a success does cargo list the sources of each binary. It has nothing left to compile for these.
        members.retain(|member| member.artifact(&run).is_some());
        if members.is_empty() {
            return Ok(Products::new());
        }
        run = run_for(&members)?;
    }
    let variables_read = VariablesRead::in_target(&cargo.target());
    if !run.outcome.succeeded() || !variables_read.by_compiler.iter().all(|name| wrapper::passes_on(name)) {
        return Ok(Products::new());
    }

    let mut collected = Vec::new();
    for member in members {
        let Some(artifact) = member.artifact(&run) else { continue };
        let warnings = member.warnings(&run, build.package);
        let dependency_file = build.collect(Some(artifact), &warnings, member.build.folder())?;
        let started = member.build.started;
        let inputs = cargo.inputs(slot, &mut run, &dependency_file, variables_read.all(), started);
        collected.push((member, inputs));
    }
    cargo.conclude(run)?;

    let mut products = Products::new();
    for (Member { source, build: unfinished, .. }, inputs) in collected {
        let cached = unfinished.publish(cache, &build.recipe_of(&source), inputs)?;
        products.insert(source.path, cached);
    }
    Ok(products)
}

impl Member {
    fn is_subject_of(&self, message: &CargoMessage) -> bool {
        message.target.as_ref().is_some_and(|target| {
            target.is_binary()
                && self.flag.strip_prefix("--bin=") == Some(&target.name)
                && files::real(&target.src_path)
                    .is_ok_and(|path| files::real(&self.source.path).is_ok_and(|own| own == path))
        })
    }

    /// Returns the executable that cargo has made of this binary.
    fn artifact<'r>(&self, run: &'r CargoRun) -> Option<&'r PathBuf> {
        run.messages
            .iter()
            .filter(|message| self.is_subject_of(message))
            .find_map(|it| it.executable.as_ref())
    }

    /// Returns cargo's own warnings, and the compiler's about anything but the other binaries.
    fn warnings(&self, run: &CargoRun, package: &Path) -> String {
        let mut log = String::from_utf8_lossy(&run.outcome.stderr).into_owned();
        for message in &run.messages {
            let is_about_binary = message.target.as_ref().is_some_and(|target| target.is_binary());
            if !is_about_binary || self.is_subject_of(message) {
                log.extend(message.message.iter().flat_map(|diagnostic| diagnostic.rendered.as_deref()));
            }
        }
        diagnostics(&log, &package.display().to_string())
    }
}
