//! Finds which of a student's files make a program together. It goes by spelling, and builds nothing.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};
use std::path::Path;
use std::sync::Arc;

use crate::config::language::{Language, LanguageKind, Languages};
use crate::config::site::ONLINE_JUDGE;
use crate::syntax::{self, Code, Import, c};
use crate::{encoding, files};

pub struct SourceFile {
    /// This is the path as it was handed in.
    pub path: String,
    /// This path has no numbers of copies, and has an extension that is known.
    pub plain_path: String,
    pub content: Vec<u8>,
    /// A header has no language.
    language: Option<Arc<Language>>,
    /// These are the words outside its comments.
    words: HashSet<String>,
    /// These are the parts of the names of what it imports.
    imported: HashSet<String>,
    /// These are the names of the files that it may include.
    included: HashSet<String>,
    /// These are the names `A` of which it has a `new A(…)` or an `A.b`.
    used_classes: HashSet<String>,
    declared: Vec<String>,
    /// These are the functions that it gives a body, but for `main`.
    defined: HashSet<String>,
    has_main: bool,
    /// Its `main` is compiled only for a test, as one under `#ifdef TEST` is.
    is_main_switched_off: bool,
}

impl SourceFile {
    pub fn new(path: String, plain_path: String, content: Vec<u8>, languages: &Languages) -> Self {
        let mut text = String::from_utf8_lossy(&encoding::clean(content.clone())).into_owned();
        let language = languages.of_file(Path::new(&plain_path)).cloned();
        let kind = language.as_ref().map_or(LanguageKind::Cpp, |language| language.kind);
        if kind.is_c_or_cpp() {
            text = c::without_branches(&text, |directive| directive.name == "if" && directive.rest == "0");
        }
        let code = Code::new(&text, kind);

        let (imports, has_main) = (code.imports(), code.has_main());
        // Where a name is computed, any string may be a part of it.
        let mut paths =
            if imports.contains(&Import::Computed) { code.strings().collect() } else { Vec::new() };
        let mut imported = HashSet::new();
        for import in &imports {
            match import {
                Import::Module(name) | Import::Package(name) => {
                    imported.extend(syntax::words(name).map(String::from))
                }
                Import::File(path) => paths.push(path),
                Import::SystemHeader(_) | Import::Computed => {}
            }
        }
        imported.extend(paths.iter().flat_map(Path::new).map(|part| files::stem(part.as_ref()).into()));

        let uses_class = |&at: &usize| {
            (code.before(at) == "new" && code.at(at + 1) == "(")
                || (code.at(at + 1) == "." && code.word(at + 2).is_some())
        };
        let declared: Vec<_> =
            code.declared_names().into_iter().filter(|&name| name != "main").map(String::from).collect();
        let has_body =
            |&at: &usize| code.tokens[at].partner.is_some_and(|closing| code.at(closing + 1) == "{");
        let with_body: HashSet<_> =
            code.places_of(&["("]).filter(has_body).map(|at| code.before(at)).collect();
        Self {
            words: code.tokens.iter().flat_map(|token| syntax::words(token.text)).map(String::from).collect(),
            imported,
            included: paths.iter().map(|path| files::name(path.as_ref()).into()).collect(),
            used_classes: (0..code.tokens.len()).filter(uses_class).map(|at| code.at(at).into()).collect(),
            defined: declared.iter().filter(|name| with_body.contains(name.as_str())).cloned().collect(),
            declared,
            has_main,
            is_main_switched_off: has_main
                && kind.is_c_or_cpp()
                && !Code::new(&as_built(&text), kind).has_main(),
            language,
            path,
            plain_path,
            content,
        }
    }

    fn name(&self) -> &str {
        files::name(Path::new(&self.plain_path))
    }

    /// Returns what another file calls it.
    fn module(&self) -> &str {
        let path = Path::new(&self.plain_path);
        match files::stem(path) {
            "__init__" | "mod" | "index" => files::name(files::parent(path)),
            stem => stem,
        }
    }

    pub fn is_header(&self) -> bool {
        self.language.is_none()
    }

    /// Whether it is a test such as `test_sum.py` or `SumTest.java`.
    pub fn is_unit_test(&self) -> bool {
        let stem = files::stem(Path::new(&self.plain_path));
        let is_named_so = stem.starts_with("test_")
            || ["_test", "Test", "Tests", ".test"].iter().any(|end| stem.ends_with(end));
        let has_framework = ["unittest", "pytest", "junit", "testing", "assert"]
            .iter()
            .any(|word| self.words.contains(*word));
        has_framework && is_named_so
    }

    /// Where all files are compiled together, only one with a `main` starts a program.
    pub fn may_start(&self) -> bool {
        self.language.as_ref().is_some_and(|language| self.has_main || !language.whole_program)
    }

    /// `language` is the language of the whole program.
    fn uses(&self, other: &Self, language: &Language) -> bool {
        if self.included.contains(other.name()) {
            return true;
        }
        if other.language.as_ref().is_none_or(|its| its.name != language.name) || other.is_unit_test() {
            return false;
        }
        let module = other.module();
        if !language.whole_program {
            self.imported.contains(module)
        } else if other.has_main && !other.is_main_switched_off {
            // A class may have a `main` only to try itself out.
            language.mentions("{main_class}")
                && other.name() != self.name()
                && self.used_classes.contains(module)
        } else {
            (self.is_header() && self.module() == module)
                || other.declared.iter().any(|name| self.words.contains(name))
        }
    }
}

/// Returns C or C++ without the branches that are off here: those that need a macro which neither the file, the
/// compiler nor the judge defines, and those that need `ONLINE_JUDGE` to be undefined.
fn as_built(text: &str) -> String {
    let defines = c::directives(text).filter(|directive| directive.name == "define");
    let defined: HashSet<_> = defines.map(|directive| c::first_word(&directive.rest).to_owned()).collect();
    c::without_branches(text, |directive| {
        let words: Vec<_> = syntax::words(&directive.rest).filter(|&word| word != "defined").collect();
        let is_undefined = |name: &str| {
            !c::is_compilers_macro(name)
                && !name.starts_with(|c: char| c.is_ascii_digit())
                && ![ONLINE_JUDGE, "true"].contains(&name)
                && !defined.contains(name)
        };
        if directive.name == "ifndef" || directive.rest.starts_with('!') {
            return words == [ONLINE_JUDGE];
        }
        !directive.rest.contains(['!', '<', '=']) && words.iter().all(|word| is_undefined(word))
    })
}

/// A student's files, indexed so that each is held only against those that it has a word for.
pub struct Projects<'a> {
    files: &'a [SourceFile],
    /// The keys are the words that can lead to a file: its name, its module and what it declares.
    by_word: HashMap<&'a str, Vec<usize>>,
    /// The key is a file's module and name.
    namesakes: HashMap<(&'a str, &'a str), Vec<usize>>,
    #[cfg(test)]
    comparisons: std::cell::Cell<usize>,
}

impl<'a> Projects<'a> {
    pub fn new(files: &'a [SourceFile]) -> Self {
        let (mut by_word, mut namesakes) = (HashMap::<_, Vec<_>>::new(), HashMap::<_, Vec<_>>::new());
        for (index, file) in files.iter().enumerate() {
            let declared = file.declared.iter().map(String::as_str);
            for word in declared.chain([file.name(), file.module()]).collect::<HashSet<_>>() {
                by_word.entry(word).or_default().push(index);
            }
            namesakes.entry((file.module(), file.name())).or_default().push(index);
        }
        Self {
            files,
            by_word,
            namesakes,
            #[cfg(test)]
            comparisons: Default::default(),
        }
    }

    /// Returns the files at which a program could start.
    pub fn mains(&self) -> impl Iterator<Item = usize> {
        (0..self.files.len()).filter(|&index| self.is_main(index))
    }

    fn is_main(&self, index: usize) -> bool {
        !self.files[index].is_header() && !self.files[index].is_unit_test()
    }

    /// Returns the indices of the files of the program that starts at `main`, which is first.
    pub fn program_at(&self, main: usize) -> Vec<usize> {
        self.reached_from(main, |_| true)
    }

    /// Returns the files that are a part of a program which starts at another.
    pub fn helpers(&self) -> HashSet<usize> {
        // Such a file has a turn of its own, so a chain is not walked again from each of its links.
        let starts_program = |index: usize| self.is_main(index) && self.files[index].may_start();
        let parts = |main| self.reached_from(main, |member| !starts_program(member)).into_iter().skip(1);
        self.mains().flat_map(parts).collect()
    }

    fn reached_from(&self, main: usize, is_followed: impl Fn(usize) -> bool) -> Vec<usize> {
        let all = self.files;
        let mut members = vec![main];
        let Some(language) = &all[main].language else { return members };

        // Of two files with one name, as in v1/ and v2/, the nearer is meant.
        let nearest_first = |&index: &usize| {
            let parts = all[index].plain_path.split('/').zip(all[main].plain_path.split('/'));
            (index != main, Reverse(parts.take_while(|(a, b)| a == b).count()), index)
        };
        let is_meant = |index: usize| {
            let namesakes = &self.namesakes[&(all[index].module(), all[index].name())];
            namesakes.iter().copied().min_by_key(nearest_first) == Some(index)
        };
        // A file with no `main` is for a grader to call, as its neighbours are.
        let may_join = |index: usize| all[main].may_start() || all[index].is_header();

        let mut taken = HashSet::from([main]);
        let mut next = 0;
        while let Some(&user) = members.get(next) {
            next += 1;
            if user != main && !is_followed(user) {
                continue;
            }
            let mut used = self.named_by(&all[user], language);
            used.retain(|&other| {
                #[cfg(test)]
                self.comparisons.update(|count| count + 1);
                !taken.contains(&other)
                    && may_join(other)
                    && all[user].uses(&all[other], language)
                    && is_meant(other)
            });
            used.sort_by_key(nearest_first);
            taken.extend(&used);
            members.extend(used);
        }

        // A file with a `main` of its own that repeats a function is another version, and could not be linked.
        let mut definitions = HashMap::<_, usize>::new();
        for name in members.iter().flat_map(|&member| &all[member].defined) {
            *definitions.entry(name).or_default() += 1;
        }
        let is_rival = |file: &SourceFile| {
            file.is_main_switched_off && file.defined.iter().any(|name| definitions[name] > 1)
        };
        let is_included =
            |file: &SourceFile| members.iter().any(|&user| all[user].included.contains(file.name()));
        let is_kept =
            |&member: &usize| member == main || !is_rival(&all[member]) || is_included(&all[member]);
        members.iter().copied().filter(is_kept).collect()
    }

    /// Returns all the files that `user` may use, and perhaps some more.
    fn named_by(&self, user: &SourceFile, language: &Language) -> Vec<usize> {
        let words = if language.whole_program { &user.words } else { &user.imported };
        let words = words.iter().chain(&user.included).map(String::as_str).chain([user.module()]);
        let named: HashSet<_> = words.filter_map(|word| self.by_word.get(word)).flatten().copied().collect();
        named.into_iter().collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_the_compiler_skips_neither_links_a_file_nor_keeps_it_out() {
        let languages = Languages::built_in().unwrap();
        for (main, helper, program) in [
            ("f();", "// int main() { f(); }", &[0, 1][..]),
            ("f();", "#if 0\n#ifdef A\n#else\n#endif\nint main() {}\n#endif", &[0, 1]),
            ("f();", "#ifdef TEST\nint main() {}\n#endif", &[0, 1]),
            ("f();", "#if defined(TEST)\nint main() {}\n#endif", &[0, 1]),
            ("f();", "#ifndef ONLINE_JUDGE\nint main() {}\n#endif", &[0, 1]),
            ("f();", "#ifdef _DEBUG\nint main() {}\n#endif", &[0, 1]),
            ("f();", "#define TEST\n#ifdef TEST\nint main() {}\n#endif", &[0]),
            ("f();", "#ifndef LIBRARY\nint main() {}\n#endif", &[0]),
            ("f();", "#if 0\n#else\nint main() {}\n#endif", &[0]),
            ("f(); }\nint f() {", "#ifdef TEST\nint main() {}\n#endif", &[0]),
            ("f(); }\nint f();\nint g() {", "#ifdef TEST\nint main() {}\n#endif", &[0, 1]),
            ("", "#ifdef TEST\nint main() {}\n#endif", &[0]),
            ("\n#if 0\n#include \"b.c\"\n#endif\n", "", &[0]),
        ] {
            let files =
                [("a.c", format!("int main() {{ {main} }}")), ("b.c", format!("int f() {{}}\n{helper}"))]
                    .map(|(name, text)| SourceFile::new(name.into(), name.into(), text.into(), &languages));
            assert_eq!(Projects::new(&files).program_at(0), program, "{main} {helper}");
        }
    }

    #[test]
    fn an_older_version_of_a_helper_is_not_linked_beside_it() {
        let languages = Languages::built_in().unwrap();
        let old = "int f() {}\n#ifdef LOCAL\nint main() {}\n#endif";
        let files = [("a.c", "int main() { f(); }"), ("old.c", old), ("b.c", "int f() {}")]
            .map(|(name, text)| SourceFile::new(name.into(), name.into(), text.into(), &languages));
        assert_eq!(Projects::new(&files).program_at(0), [0, 2]);
    }

    #[test]
    fn a_chain_of_imports_is_followed_with_work_in_proportion_to_its_length() {
        let languages = Languages::built_in().unwrap();
        let python = |link: usize| (format!("m{link}.py"), format!("import m{}\ndef f(): pass", link + 1));
        let c = |link: usize| match link {
            0 => ("m0.c".into(), "int main() { f1(); }".into()),
            _ => (format!("m{link}.c"), format!("int f{link}() {{ return f{}(); }}", link + 1)),
        };
        for link in [&python as &dyn Fn(usize) -> (String, String), &c] {
            let [short, long] = [29, 290].map(|length| {
                let file = |(name, text): (String, String)| {
                    SourceFile::new(name.clone(), name, text.into(), &languages)
                };
                let files: Vec<_> = (0..length).map(link).map(file).collect();
                let projects = Projects::new(&files);
                assert_eq!(projects.helpers(), (1..length).collect());
                assert_eq!(projects.program_at(0), Vec::from_iter(0..length));
                projects.comparisons.get()
            });
            assert!(long <= short * 11, "{short} and {long} comparisons");
        }
    }
}
