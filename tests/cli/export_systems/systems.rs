//! How DOMjudge, problemtools and BAPCtools read a package and call its programs, as far as they differ.
//! None of this uses the judge's own reader.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::Value;

use crate::homes::SYSTEM_PYTHON;
use crate::space::{Space, path_after};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum System {
    Domjudge,
    Problemtools,
    Bapctools,
}

/// The entries of its zip. A folder's name ends with `/`.
pub struct Package(BTreeMap<String, Vec<u8>>);

fn succeeds(command: &mut Command) {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
}

fn command(words: &[PathBuf], folder: &Path) -> Command {
    let mut command = Command::new(&words[0]);
    command
        .args(&words[1..])
        .current_dir(folder)
        .env("PATH", path_after(&SYSTEM_PYTHON))
        .stderr(Stdio::null());
    command
}

impl Package {
    /// Exports the problem `p`.
    #[track_caller]
    pub fn of(space: &Space, options: &str) -> Self {
        space.run(&format!("export p -o ../p.zip --force {options}")).exits(0);
        let mut zip = zip::ZipArchive::new(File::open(space.outer.path().join("p.zip")).unwrap()).unwrap();
        let mut entries = BTreeMap::new();
        for index in 0..zip.len() {
            let (mut entry, mut content) = (zip.by_index(index).unwrap(), Vec::new());
            entry.read_to_end(&mut content).unwrap();
            let name = String::from_utf8(entry.name_raw().into()).unwrap();
            assert!(name.chars().all(|c| c.is_ascii_alphanumeric() || "_.-/".contains(c)), "{name}");
            entries.insert(name, content);
        }
        Self(entries)
    }

    /// The files below a folder.
    pub fn names_in(&self, folder: &str) -> Vec<&str> {
        self.0
            .keys()
            .filter(|name| !name.ends_with('/'))
            .filter_map(|name| name.strip_prefix(folder))
            .collect()
    }

    pub fn text(&self, name: &str) -> String {
        String::from_utf8(self.0[name].clone()).unwrap()
    }

    pub fn has_text(&self, text: &str) -> bool {
        self.0.keys().any(|name| self.text(name).contains(text))
    }

    /// Null if there is no such file or key.
    fn setting(&self, file: &str, key: &str) -> Value {
        if !self.0.contains_key(file) {
            return Value::Null;
        }
        serde_saphyr::from_str::<Value>(&self.text(file)).unwrap()[key].clone()
    }

    fn words(&self, file: &str, key: &str) -> Vec<String> {
        match self.setting(file, key) {
            Value::Array(words) => words.iter().map(|word| word.as_str().unwrap().into()).collect(),
            other => other.as_str().unwrap_or_default().split_whitespace().map(String::from).collect(),
        }
    }

    fn is_interactive(&self, system: System) -> bool {
        let key = if system == System::Bapctools { "type" } else { "validation" };
        self.words("problem.yaml", key).contains(&"interactive".into())
    }

    /// Those of the output validator, for a test in this folder.
    fn flags(&self, system: System, folder: &str) -> Vec<String> {
        let common = self.words("problem.yaml", "validator_flags");
        match system {
            System::Domjudge if self.is_interactive(system) => Vec::new(),
            System::Domjudge => common,
            System::Problemtools => {
                [common, self.words(&format!("{folder}/testdata.yaml"), "output_validator_flags")].concat()
            }
            System::Bapctools => self.words(&format!("{folder}/test_group.yaml"), "output_validator_args"),
        }
    }

    /// Builds the program that is this file or folder, and returns its command.
    fn build(&self, system: System, program: &str, place: &Path) -> Vec<PathBuf> {
        let prefix = if program.ends_with('/') { program } else { &program[..=program.rfind('/').unwrap()] };
        let mut names = self.names_in(prefix);
        names.retain(|name| program.ends_with('/') || format!("{prefix}{name}") == program);
        assert!(system == System::Problemtools || names.iter().all(|name| !name.contains('/')), "{names:?}");
        for name in &names {
            fs::create_dir_all(place.join(name).parent().unwrap()).unwrap();
            fs::write(place.join(name), &self.0[&format!("{prefix}{name}")]).unwrap();
        }

        if names.contains(&"build") {
            succeeds(
                Command::new("sh").arg("build").current_dir(place).env("PATH", path_after(&SYSTEM_PYTHON)),
            );
            // DOMjudge moves an interactor's script aside for its own.
            let run = place.join(if system == System::Domjudge { "runjury" } else { "run" });
            fs::rename(place.join("run"), &run).unwrap();
            return vec!["sh".into(), run];
        }
        let stated = self.setting("submissions.json", program);
        let main = match system {
            System::Domjudge => stated["entry_point"].as_str(),
            System::Problemtools | System::Bapctools => {
                names.iter().copied().find(|name| name.starts_with("main."))
            }
        };
        let main = place.join(main.unwrap_or(names[0]));
        let compiler = match main.extension().unwrap().to_str().unwrap() {
            "py" => return vec!["python3".into(), main],
            "rs" => "rustc",
            _ => "g++",
        };
        succeeds(Command::new(compiler).args(names).args(["-o", "program"]).current_dir(place));
        vec![place.join("program")]
    }

    /// None for the default one.
    fn validator(&self, system: System, place: &Path) -> Option<Vec<PathBuf>> {
        if system == System::Bapctools {
            return self
                .0
                .contains_key("output_validator/")
                .then(|| self.build(system, "output_validator/", place));
        }
        let validation = self.words("problem.yaml", "validation").join(" ");
        let is_custom = match system {
            System::Domjudge => ["custom", "custom interactive"].contains(&validation.as_str()),
            _ => validation.starts_with("custom"),
        };
        let first = self.names_in("output_validators/").into_iter().next().filter(|_| is_custom)?;
        Some(self.build(system, &format!("output_validators/{}/", first.split('/').next()?), place))
    }

    /// Each solution's, from the first test that it fails.
    pub fn verdicts(&self, system: System) -> String {
        let place = tempfile::tempdir().unwrap();
        let validator = self.validator(system, &place.path().join("validator"));
        let is_solution = |name: &&String| {
            name.starts_with("submissions/") && name.trim_end_matches('/').matches('/').count() == 2
        };
        let mut verdicts = Vec::new();
        for (number, program) in self.0.keys().filter(is_solution).enumerate() {
            let solution = self.build(system, program, &place.path().join(number.to_string()));
            let tests = self.0.keys().filter_map(|name| name.strip_suffix(".in"));
            let mut all = tests.map(|test| self.verdict(system, test, &solution, validator.as_deref()));
            verdicts.push(all.find(|&verdict| verdict != "AC").unwrap_or("AC"));
        }
        verdicts.join(" ")
    }

    fn verdict(
        &self,
        system: System,
        test: &str,
        solution: &[PathBuf],
        validator: Option<&[PathBuf]>,
    ) -> &'static str {
        let place = tempfile::tempdir().unwrap();
        let here = place.path();
        fs::create_dir(here.join("feedback")).unwrap();
        for ending in ["in", "ans"] {
            fs::write(here.join(ending), &self.0[&format!("{test}.{ending}")]).unwrap();
        }
        let flags = self.flags(system, test.rsplit_once('/').unwrap().0);
        let mut solution = command(solution, here);
        let validator = validator.map(|words| {
            let mut validator = command(words, here);
            validator.args(["in", "ans", "feedback"]).args(&flags);
            validator
        });

        let (ending, code) = if self.is_interactive(system) {
            let mut other = validator.unwrap().stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
            let ending = solution
                .stdin(other.stdout.take().unwrap())
                .stdout(other.stdin.take().unwrap())
                .status()
                .unwrap();
            // The command holds the ends of the pipes.
            drop(solution);
            (ending, other.wait().unwrap().code())
        } else {
            let output = here.join("output");
            let ending = solution
                .stdin(File::open(here.join("in")).unwrap())
                .stdout(File::create(&output).unwrap())
                .status()
                .unwrap();
            let code = match validator {
                Some(mut validator) => validator.stdin(File::open(&output).unwrap()).status().unwrap().code(),
                None => Some(by_default(
                    &fs::read_to_string(output).unwrap(),
                    &self.text(&format!("{test}.ans")),
                    &flags,
                )),
            };
            (ending, code)
        };
        match code {
            Some(42 | 43) if !ending.success() => "RE",
            Some(42) => "AC",
            Some(43) => "WA",
            _ => "JE",
        }
    }
}

/// The exit code of the default validator, with the one flag that these tests need.
fn by_default(output: &str, answer: &str, flags: &[String]) -> i32 {
    assert!(flags.iter().all(|flag| flag == "case_sensitive"), "{flags:?}");
    let [output, answer] =
        [output, answer].map(|text| if flags.is_empty() { text.to_lowercase() } else { text.into() });
    if output.split_whitespace().eq(answer.split_whitespace()) { 42 } else { 43 }
}
