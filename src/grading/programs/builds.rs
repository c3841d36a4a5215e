//! The sets of files that could make a program, with the likeliest first.
//!
//! An import names its file. But C, C++, Java, Kotlin and Go also use functions and classes whose files they do not
//! name, and spelling cannot always tell which those are. So the compiler is given a few sets to choose from.

use std::cmp::Reverse;
use std::collections::{BTreeSet, HashMap, HashSet, VecDeque};

use super::cargo::Package;
use super::links::{Distance, Link, Resolver, SearchFolder, distance};
use super::source_file::SourceFile;
use super::{common_folder, inside};
use crate::config::language::LanguageKind;

/// For each `Reach`, at most this many sets of files are tried.
const MOST_BUILDS: usize = 4;

/// A set of files that could make a program.
#[derive(Default)]
pub struct Build {
    /// The indices of its files, with the main one first.
    pub files: Vec<usize>,
    pub search: Vec<SearchFolder>,
    /// These of its files are only thought to be needed.
    guessed: Vec<usize>,
}

/// How far a program is taken to reach for files that it does not import.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Reach {
    /// It takes what defines a name that it declares, or a class of its own package.
    Declared,
    /// It takes what defines any name that it uses.
    Mentioned,
    /// It takes every file around it that defines nothing a second time.
    Everything,
}

/// Of the files that define a name, the least remote is tried first. The first field counts most.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Remoteness {
    distance: Distance,
    /// How far its name agrees with that of its user or of the program, as `sum_io.c` does with `sum.c`.
    likeness: Reverse<usize>,
    has_main: bool,
    name_length: usize,
}

/// A student's files, with what each imports and defines.
pub struct Project<'a> {
    pub files: &'a [SourceFile],
    pub packages: &'a [Package],
    pub(super) resolver: Resolver<'a>,
    links: Vec<Vec<Link>>,
    definers: HashMap<&'a str, Vec<usize>>,
    #[cfg(test)]
    pub steps: std::cell::Cell<usize>,
}

/// A build while its files are being found.
struct Gathering<'a> {
    project: &'a Project<'a>,
    main: &'a SourceFile,
    reach: Reach,
    build: Build,
    /// These files are in the build, or must stay out of it.
    decided: HashSet<usize>,
    defined: HashSet<&'a str>,
}

impl<'a> Project<'a> {
    pub fn new(files: &'a [SourceFile], packages: &'a [Package]) -> Self {
        let resolver = Resolver::new(files, packages);
        let mut definers = HashMap::<_, Vec<_>>::new();
        for (index, file) in files.iter().enumerate().filter(|(_, file)| !file.is_unit_test()) {
            for name in &file.linkage.defined {
                definers.entry(name.as_str()).or_default().push(index);
            }
        }
        let links = files.iter().map(|file| resolver.links_of(file)).collect();
        Self {
            files,
            packages,
            resolver,
            links,
            definers,
            #[cfg(test)]
            steps: Default::default(),
        }
    }

    pub fn likeliest_build(&self, main: usize) -> Build {
        self.gather(main, Reach::Declared, &[])
    }

    /// Lists the builds of the program that starts at `main`. Most programs have only one.
    pub fn builds(&self, main: usize) -> Vec<Build> {
        let (mut builds, mut seen) = (Vec::new(), HashSet::new());
        for reach in [Reach::Declared, Reach::Mentioned, Reach::Everything] {
            let (mut waiting, mut seen_now) = (VecDeque::from([Vec::new()]), HashSet::new());
            for _ in 0..MOST_BUILDS {
                let Some(left_out) = waiting.pop_front() else { break };
                let build = self.gather(main, reach, &left_out);
                let files = BTreeSet::from_iter(build.files.iter().copied());
                if seen_now.insert(files.clone()) {
                    // The file that was found last is the least sure.
                    waiting.extend(build.guessed.iter().rev().map(|&file| [&left_out[..], &[file]].concat()));
                }
                builds.extend(seen.insert(files).then_some(build));
            }
        }
        builds
    }

    fn gather(&self, main: usize, reach: Reach, left_out: &[usize]) -> Build {
        let (build, defined) = Default::default();
        let decided = left_out.iter().copied().collect();
        let mut gathering =
            Gathering { project: self, main: &self.files[main], reach, build, decided, defined };
        gathering.add(main);
        // A file with no `main` is for a grader to call, as its neighbours are.
        if gathering.main.may_start && gathering.main.language.as_ref().is_some_and(|it| it.whole_program) {
            gathering.add_definitions();
        }
        gathering.build
    }
}

impl Gathering<'_> {
    /// Adds a file and all that it imports.
    fn add(&mut self, file: usize) {
        let project = self.project;
        let mut next = self.build.files.len();
        self.decided.insert(file);
        self.build.files.push(file);
        while let Some(&user) = self.build.files.get(next) {
            next += 1;
            self.defined.extend(project.files[user].linkage.defined.iter().map(String::as_str));
            for link in &project.links[user] {
                #[cfg(test)]
                project.steps.update(|count| count + 1);
                if self.decided.insert(link.file) {
                    self.build.files.push(link.file);
                    self.build.guessed.extend((!link.is_certain()).then_some(link.file));
                }
                if let Some(search) = &link.search
                    && !self.build.search.contains(search)
                    && self.build.files.contains(&link.file)
                {
                    self.build.search.push(search.clone());
                }
            }
        }
    }

    fn add_definitions(&mut self) {
        let Project { files, definers, .. } = self.project;
        let mut next = 0;
        while let Some(user) = self.build.files.get(next).map(|&user| &files[user]) {
            next += 1;
            let is_only_declared = self.reach == Reach::Declared && user.kind().is_c_or_cpp();
            for name in if is_only_declared { &user.linkage.declared } else { &user.linkage.mentioned } {
                let Some(all) = definers.get(name.as_str()).filter(|_| !self.defined.contains(name.as_str()))
                else {
                    continue;
                };
                // If the likeliest files fail, neither another program's nor an old version stands in for them.
                let usable = || all.iter().copied().filter(|&file| self.may_add(file, user));
                let standing = |file: usize| {
                    (distance(user.folder(), &files[file]).levels_up, files[file].is_called_scratch())
                };
                let best = usable().map(standing).min();
                let usable =
                    usable().filter(|&file| Some(standing(file)) == best && !self.decided.contains(&file));
                let rank = |&index: &usize| {
                    let file = &files[index];
                    let shared = |other: &SourceFile| {
                        file.stem().chars().zip(other.stem().chars()).take_while(|(a, b)| a == b).count()
                    };
                    Remoteness {
                        distance: distance(user.folder(), file),
                        likeness: Reverse(shared(user).max(shared(self.main))),
                        has_main: file.may_start,
                        name_length: file.name().len(),
                    }
                };
                if let Some(file) = usable.min_by_key(rank) {
                    // javac itself finds the only class of a name in the package.
                    let is_sure = self.reach == Reach::Declared && user.kind() == LanguageKind::Java;
                    self.build.guessed.extend((!is_sure || all.len() > 1).then_some(file));
                    self.add(file);
                }
            }
        }
        if self.reach == Reach::Everything {
            self.add_all_around();
        }
    }

    fn add_all_around(&mut self) {
        let files = self.project.files;
        let folder = common_folder(self.build.files.iter().map(|&file| files[file].folder()));
        for (index, file) in files.iter().enumerate() {
            // In Java and Kotlin, two packages may each have a class of one name.
            let is_repeat = file.linkage.defined.iter().any(|name| self.defined.contains(name.as_str()))
                && (file.package.is_empty()
                    || self.build.files.iter().any(|&member| {
                        files[member].package == file.package
                            && !files[member].linkage.defined.is_disjoint(&file.linkage.defined)
                    }));
            if inside(file.folder(), folder).is_some()
                && (!file.is_called_scratch() || self.main.is_called_scratch())
                && !(file.may_start || file.is_blank || file.is_unit_test() || is_repeat)
                && self.may_add(index, self.main)
                && !self.decided.contains(&index)
            {
                self.build.guessed.push(index);
                self.add(index);
            }
        }
    }

    /// Whether a file could be compiled with the program, to give `user` what it lacks.
    fn may_add(&self, index: usize, user: &SourceFile) -> bool {
        let file = &self.project.files[index];
        if !file.has_language_of(self.main) {
            return false;
        }
        let is_wide = self.reach > Reach::Declared;
        let is_in_sight = if file.package == user.package {
            file.folder() == user.folder()
        } else {
            !file.package.is_empty() && file.package.iter().all(|part| user.linkage.mentioned.contains(part))
        };
        match file.kind() {
            // A class may have a `main` only to try itself out.
            LanguageKind::Java => is_in_sight || is_wide,
            LanguageKind::Kotlin => (is_in_sight && !file.may_start) || is_wide,
            LanguageKind::Go => file.folder() == self.main.folder() && !file.may_start,
            // Only the compiler knows whether a `main` under `#if` is there.
            _ => !file.may_start || file.has_conditions,
        }
    }
}
