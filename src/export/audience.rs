//! The systems that a package is written for. They differ in what they read of it.

use anyhow::{Result, bail};
use serde::Serialize;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, clap::ValueEnum)]
pub enum Spec {
    /// What DOMjudge, Kattis and problemtools read
    #[serde(rename = "legacy")]
    Legacy,
    /// The current version, which BAPCtools reads
    #[serde(rename = "2025-09")]
    #[value(name = "2025-09")]
    Modern,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum System {
    /// DOMjudge 8.3 and 9.0
    Domjudge,
    /// Kattis and problemtools
    #[value(alias = "problemtools")]
    Kattis,
    /// BAPCtools
    Bapctools,
    /// One that follows all of the format
    Other,
}

#[derive(Clone)]
pub struct Audience {
    pub spec: Spec,
    pub systems: Vec<System>,
    /// The user has said which system it is for.
    pub is_named: bool,
}

impl Spec {
    pub fn name(self) -> &'static str {
        self.pick("legacy", "2025-09")
    }

    /// Chooses between what the legacy format has and what the modern one has.
    pub fn pick<T>(self, legacy: T, modern: T) -> T {
        if self == Self::Legacy { legacy } else { modern }
    }
}

impl System {
    pub fn name(self) -> &'static str {
        match self {
            Self::Domjudge => "DOMjudge",
            Self::Kattis => "Kattis",
            Self::Bapctools => "BAPCtools",
            Self::Other => "a system that follows all of the format",
        }
    }

    /// Returns the one version of the format that the system reads rightly.
    fn spec(self) -> Option<Spec> {
        match self {
            Self::Domjudge | Self::Kattis => Some(Spec::Legacy),
            Self::Bapctools => Some(Spec::Modern),
            Self::Other => None,
        }
    }
}

impl Audience {
    /// With no system named, the audience is every known system that reads the version.
    pub fn new(system: Option<System>, spec: Option<Spec>) -> Result<Self> {
        let Some(system) = system else {
            let spec = spec.unwrap_or(Spec::Legacy);
            let mut systems = vec![System::Domjudge, System::Kattis, System::Bapctools];
            systems.retain(|system| system.spec() == Some(spec));
            return Ok(Self { spec, systems, is_named: false });
        };
        if let (Some(read), Some(asked)) = (system.spec(), spec)
            && read != asked
        {
            bail!("{} needs a {} package; leave out --spec", system.name(), read.name());
        }
        let spec = spec.or(system.spec()).unwrap_or(Spec::Legacy);
        Ok(Self { spec, systems: vec![system], is_named: true })
    }

    pub fn has(&self, system: System) -> bool {
        self.systems.contains(&system)
    }

    pub fn is_only_domjudge(&self) -> bool {
        self.systems == [System::Domjudge]
    }

    /// Returns the system that takes only a part of the format: no points, no `include/` and no subfolders.
    pub fn narrow_system(&self) -> Option<System> {
        [System::Domjudge, System::Bapctools].into_iter().find(|&system| self.has(system))
    }

    pub fn leave_out(&mut self, system: System) {
        self.systems.retain(|&other| other != system);
        if self.systems.is_empty() {
            self.systems.push(System::Other);
        }
    }

    /// Returns the options that write the package for a system which takes all of this version.
    pub fn wide_options(&self) -> &'static str {
        self.spec.pick("--for kattis", "--spec 2025-09 --for other")
    }
}
