//! Toolchains, libraries and packages that are installed in places of their own.

use crate::space::{Done, Space, has, has_sandbox};

const THREE_IN_C: &str = "#include <stdio.h>\nint main(void) { puts(\"3\"); }";

/// Installs in `opt/PACKAGE` a program that needs a library in `opt/needed`, and then becomes `real`.
fn install(space: &Space, package: &str, name: &str, real: &str, link_flags: &str) {
    let real = which::which(real).unwrap();
    let wrapper = format!(
        "#include <unistd.h>\nint needed(void);\n\
         int main(int count, char **words) {{ words[0] = {real:?}; return needed() + execv(words[0], words); }}"
    );
    space.file("../wrapper.c", wrapper).file("../needed.c", "int needed(void) { return 0; }");
    let script = format!(
        "cd .. && mkdir -p opt/needed/lib opt/{package}/bin && \
         gcc -shared -fPIC -o opt/needed/lib/libneeded.so needed.c && \
         gcc -o opt/{package}/bin/{name} wrapper.c -Lopt/needed/lib -lneeded {link_flags}"
    );
    space.shell(&script).exits(0);
}

/// In `variables`, `$OPT` is a folder outside the workspace.
fn run_with(space: &Space, variables: &str, args: &str) -> Done {
    space.shell(&format!("OPT=$(dirname \"$PWD\")/opt; {variables} judge {args}"))
}

#[test]
fn a_compiler_finds_its_libraries_in_a_sibling_folder_or_on_the_loaders_path() {
    if has_sandbox() && has("gcc") {
        for (link_flags, variables) in
            [("-Wl,-rpath,'$ORIGIN/../../needed/lib'", ""), ("", "LD_LIBRARY_PATH=$OPT/needed/lib")]
        {
            let space = Space::adding().with_cold_cache();
            install(space.file("solutions/p.c", THREE_IN_C), "gcc", "gcc", "gcc", link_flags);
            for flags in ["", "--untrusted"] {
                let variables = format!("PATH=$OPT/gcc/bin:$PATH {variables}");
                run_with(&space, &variables, &format!("run p --format json {flags}")).runs("AC");
            }
        }
    }
}

#[test]
fn a_compiler_starts_the_assembler_that_is_first_on_the_path() {
    if has_sandbox() && has("gcc") {
        let space = Space::adding().with_cold_cache();
        install(&space, "gcc", "gcc", "gcc", "-Wl,-rpath,$PWD/opt/needed/lib");
        space.script("../opt/binutils/bin/as", "PATH=/usr/bin:/bin exec as --defsym chosen=1 \"$@\"");
        space.file("solutions/p.c", format!("__asm__(\".ifndef chosen\\n.err\\n.endif\");\n{THREE_IN_C}"));
        run_with(&space, "PATH=$OPT/gcc/bin:$OPT/binutils/bin:$PATH", "run p --format json").runs("AC");
    }
}

#[test]
fn a_homebrew_package_reads_the_others() {
    if has_sandbox() {
        let space = Space::adding().with_cold_cache();
        space.file("../opt/Cellar/data/1/three", "3").file("../opt/var/three", "3");
        space.script(
            "../opt/Cellar/show/1/bin/show",
            "read -r name <\"$1\"; exec cat \"${0%/Cellar/*}/$name\"",
        );
        space.file("judge.toml", "[languages.show]\nextensions = [\"show\"]\nrun = [\"show\", \"{source}\"]");
        space.file("solutions/p/a.show", "Cellar/data/1/three\n").file("solutions/p/b.show", "var/three\n");
        run_with(&space, "PATH=$OPT/Cellar/show/1/bin:$PATH", "run p --format json").runs("AC RE");
    }
}

#[test]
fn headers_on_the_users_search_path_are_found_and_changing_it_rebuilds() {
    if has_sandbox() && has("gcc") {
        let space = Space::adding().with_cold_cache();
        space.file("../opt/a/sum.h", "#define SUM \"3\"").file("../opt/b/sum.h", "#define SUM \"4\"");
        space.file("solutions/p.c", "#include <stdio.h>\n#include <sum.h>\nint main(void) { puts(SUM); }");
        let run = "run p --no-diagnose --format json";
        run_with(&space, "CPATH=$OPT/a", run).runs("AC");
        run_with(&space, "CPATH=$OPT/b", run).runs("WA");
        run_with(&space, "CPATH=$OPT/a", &format!("{run} --untrusted")).runs("CE").says("include_paths");
    }
}

#[test]
fn the_users_python_packages_are_open_except_to_untrusted_code() {
    if has_sandbox() && has("python3") {
        let space = Space::adding().with_users_python().with_cold_cache();
        let user_base = "PYTHONUSERBASE=$OPT/user";
        let asked = space
            .shell("PYTHONUSERBASE=../opt/user python3 -c 'import site; print(site.getusersitepackages())'");
        let site = asked.stdout.trim();
        space
            .file(&format!("{site}/installed/__init__.py"), "ONE = 1")
            .file(&format!("{site}/editable.pth"), space.path("../opt/edited").to_str().unwrap())
            .file("../opt/edited/edited.py", "ONE = 1")
            .file("../opt/path/listed.py", "ONE = 1")
            .file("solutions/p/a.py", "import installed, edited\nprint(installed.ONE + edited.ONE + 1)")
            .file("solutions/p/b.py", "import listed\nprint(listed.ONE + 2)")
            .file("solutions/p/c.py", "import misspelt");

        let variables = format!("{user_base} PYTHONPATH=../opt/path");
        run_with(&space, &variables, "run p --format json").runs("AC AC RE").omits("sandbox");
        let done = run_with(&space, &variables, "run p --untrusted --format json").runs("RE RE RE");
        let names_setting = |run: usize| {
            done.report()["runs"][run]["message"].to_string().contains("`readable` under [languages.python]")
        };
        assert_eq!([0, 1, 2].map(names_setting), [true, true, false]);

        space.file(
            "../config/judge/judge.toml",
            format!(
                "[languages.python]\nreadable = [{:?}, '../../opt/edited', '../../opt/path']",
                space.path(site)
            ),
        );
        run_with(&space, &variables, "run p --untrusted --format json").runs("AC AC RE");
    }
}

#[test]
fn a_search_path_opens_no_tests() {
    if has_sandbox() && has("python3") {
        let space = Space::bare().with_cold_cache();
        space.file("tests/1.in", "").file("tests/1.out", "3").file("site/listed.py", "THREE = 3");
        space.file("a.py", "import listed\nprint(listed.THREE)");
        space.file("b.py", format!("print(open({:?}).read())", space.path("tests/1.out")));
        let variables = "PYTHONPATH=site:tests:.:..:/ LD_LIBRARY_PATH=tests:$PWD";
        run_with(&space, variables, "run a.py b.py --format json").runs("AC RE").says("PermissionError");
    }
}

#[test]
fn doctor_builds_and_runs_a_confined_program_and_its_advice_works() {
    if has_sandbox() && has("gcc") {
        let space = Space::new().with_cold_cache();
        let mut settings = String::new();
        for language in ["rust", "cpp", "python", "pypy", "java", "kotlin", "go", "javascript"] {
            settings += &format!("[languages.{language}]\ncompile = [\"not-installed\"]\n");
        }
        let needed = space.path("../opt/needed/settings");
        space
            .file("../opt/needed/settings", "")
            .script("../opt/cc/bin/mycc", &format!(". {needed:?}; gcc \"$@\""));
        space.script("../opt/cc/bin/myrun", &format!(". {needed:?}; exec \"$1\""));

        for (command, step) in [
            ("compile = [\"../opt/cc/bin/mycc\", \"-o\", \"{binary}\", \"{source}\"]", "does not build"),
            ("run = [\"../opt/cc/bin/myrun\", \"{binary}\"]", "does not run"),
        ] {
            let settings = format!("{settings}[languages.c]\n{command}\n");
            space
                .file("judge.toml", &settings)
                .run("doctor")
                .says(step)
                .says("`readable` under [languages.c]");
            space.run("doctor --sandbox off").says("✓ c ");
            space.file("judge.toml", settings + "readable = [\"../opt/needed\"]").run("doctor").says("✓ c ");
        }
    }
}
