//! Cargo packages, and the crates that they use.

use super::{assert_holds, bundled, output_alone, showing};
use crate::space::Space;

/// `more` goes on its manifest.
fn package(space: &Space, name: &str, edition: &str, more: &str) {
    let manifest =
        format!("[package]\nname = \"{name}\"\nversion = \"0.1.0\"\nedition = \"{edition}\"\n{more}\n");
    space.file(&format!("{name}/Cargo.toml"), manifest);
}

fn library(space: &Space, name: &str, edition: &str, more: &str, source: &str) {
    package(space, name, edition, more);
    space.file(&format!("{name}/src/lib.rs"), source);
}

fn using(names: &[&str]) -> String {
    let lines: String = names.iter().map(|name| format!("{name} = {{ path = \"../{name}\" }}\n")).collect();
    format!("[dependencies]\n{lines}")
}

const MAIN: &str = "p app/src/main.rs";

#[test]
fn a_workspace_with_renames_features_and_its_own_library() {
    let space = Space::adding();
    let workspace = "[workspace]\nresolver = \"2\"\nmembers = [\"app\", \"other\", \"my-math\", \"base\", \"idle\"]\n\
                     [workspace.dependencies]\nbase = { path = \"base\" }";
    space.file("Cargo.toml", workspace);
    let dependencies = "[dependencies]\nm = { package = \"my-math\", path = \"../my-math\", features = [\"two\"] }\n\
                        idle = { path = \"../idle\" }\n[features]\ndefault = [\"own\"]\nown = []";
    library(
        &space,
        "app",
        "2021",
        dependencies,
        "pub use m::two;\npub fn zero() -> i32 { crate::two() - 2 }",
    );
    let sum = "app::two() + app::zero() + ::m::inner::one() + hidden() + i32::from(!cfg!(feature = \"own\"))";
    let items = "use m::{self, *};\nmod mine { pub fn hidden() -> i32 { 0 } }\nuse mine::*;";
    space.file("app/src/bin/a.rs", showing(items, sum));

    // Cargo's metadata would have this feature on for all the workspace.
    let other = "[dependencies]\nmy-math = { path = \"../my-math\", features = [\"wrong\"] }";
    library(&space, "other", "2021", other, "");
    let math = r#"#![no_std]
        #![doc = include_str!("../README.md")]
        #![deny(dead_code)]
        extern crate alloc;
        #[cfg(feature = "two")]
        pub fn two() -> i32 { if cfg!(any(feature = "wrong", target_os = "none")) { 9 } else { 2 + hidden() - 7 } }
        #[cfg(not(feature = "two"))]
        pub fn two() -> i32 { without_the_feature }
        pub(crate) fn hidden() -> i32 { 7 }
        pub mod inner {
            pub fn one() -> i32 { base::ONE * alloc::vec![crate::two()].len() as i32 * (env!("CARGO_PKG_NAME").len() as i32 - 6) }
        }"#;
    let features = "[dependencies]\nbase = { workspace = true, optional = true }\n[features]\ntwo = [\"dep:base\"]\nwrong = []";
    library(&space, "my-math", "2021", features, math);
    space.file("my-math/README.md", "Read me.");
    library(&space, "base", "2021", "", "pub const ONE: i32 = 1;");
    library(&space, "idle", "2021", "", "pub fn never_named() {}");

    let done = bundled(&space, "p app/src/bin/a.rs").says("with 3 crates");
    assert_holds(&done, &["pub mod my_math {"], &["never_named", "without_the_feature", "feature", "no_std"]);
    assert_eq!(output_alone(&done, "a.rs", "rustc --edition=2021"), "3\n");
}

#[test]
fn macros_keep_their_meaning() {
    let space = Space::adding();
    let first = r#"
        mod private { mod deeper {
            #[macro_export]
            macro_rules! value { () => { $crate::value() + $crate::helper!() }; }
            #[macro_export]
            macro_rules! helper { () => { 0 }; }
            /// Its `crate` is the caller's, and it names its own crate as the caller does.
            #[macro_export]
            macro_rules! callers { () => { crate::ZERO + first::value() - 1 }; }
        } }
        pub fn value() -> i32 { assert!(true); 1 }
        pub mod again { pub use crate::helper; }"#;
    library(&space, "first", "2021", "", first);
    let second = r#"
        #[macro_export(local_inner_macros)]
        macro_rules! value { () => { inner!() }; }
        #[macro_export]
        macro_rules! inner { () => { 1 }; }
        #[macro_export]
        macro_rules! println { ($($t:tt)*) => { not the one that is meant }; }"#;
    library(&space, "second", "2021", "", second);
    let third = "#[macro_export]\nmacro_rules! everywhere { () => { bare!() }; }\n\
                 #[macro_export]\nmacro_rules! bare { () => { 1 }; }";
    library(&space, "third", "2018", "", third);

    package(&space, "app", "2021", &using(&["first", "second", "third"]));
    let items = "#![allow(unused)]\n#[macro_use]\nextern crate third;\nuse first::value;\nconst ZERO: i32 = 0;\n\
                 macro_rules! assert { ($x:expr) => { panic!() }; }\n\
                 mod below { pub fn one() -> i32 { everywhere!() } }";
    let sum = "value!() + second::value!() + below::one() + first::callers!() + first::again::helper!()";
    space.file("app/src/main.rs", showing(items, sum));
    bundled(&space, MAIN);
}

#[test]
fn a_module_or_function_may_have_the_name_of_a_crate() {
    let space = Space::adding();
    let graph = "mod graph { pub fn graph<T>() -> i32 { 1 } pub fn other() -> i32 { 1 } }\npub use graph::*;";
    library(&space, "graph", "2021", "", graph);
    package(&space, "app", "2021", &using(&["graph"]));
    let items = "use graph::graph;\nstruct bundled;\n\
                 mod own { mod graph { pub const ONE: i32 = 1; } pub fn one() -> i32 { graph::ONE * ::graph::other() } }";
    space.file("app/src/main.rs", showing(items, "graph::<u8>() + graph::other() + own::one()"));
    bundled(&space, MAIN);
}

#[test]
fn older_editions_are_carried_over_or_explained() {
    let space = Space::adding();
    let oldest = "mod a { pub fn async() -> i32 { match 1 { 0...5 => 1, _ => 0 } } }\n\
                  pub mod b { use a::async; pub fn one() -> i32 { async() * ::a::async() } }";
    library(&space, "oldest", "2015", "", oldest);
    let old = r#"
        extern "C" { fn abs(x: i32) -> i32; }
        static mut SEEN: Vec<i32> = Vec::new();
        macro_rules! kind { ($e:expr) => { 9 }; (_) => { 1 }; }
        macro_rules! either { ($a:pat | $b:pat) => { 1 }; }
        #[no_mangle]
        pub fn gen() -> i32 { unsafe { SEEN.push(1); abs(-1) * kind!(_) * either!(1 | 2) } }"#;
    library(&space, "old", "2018", "", old);
    package(&space, "app", "2021", &using(&["oldest", "old"]));
    space.file("app/src/main.rs", showing("", "{ let gen = 1; gen + old::gen() + oldest::b::one() }"));
    let done = bundled(&space, &format!("{MAIN} --site codeforces"));
    assert_eq!(output_alone(&done, "a.rs", "rustc --edition=2024"), "3\n");

    let bare_trait = "pub fn gen() -> i32 { let f: &Fn() -> i32 = &|| 1; f() }";
    space.file("old/src/lib.rs", bare_trait);
    let failed = space.run(&format!("bundle {MAIN} --site codeforces")).exits(1);
    failed.says("edition 2018 is that of `old`").says("builds where it is, but not as one file");
    space.file("judge.toml", "[languages.rust]\nedition = \"2018\"");
    bundled(&space, &format!("{MAIN} --site codeforces"));
}

#[test]
fn with_no_site_a_newer_package_keeps_its_edition() {
    let space = Space::adding();
    package(&space, "app", "2024", "");
    let source = showing("", "if let Some(n) = Some(3) && n > 0 { n } else { 0 }");
    space.file("app/src/main.rs", &source);
    assert_eq!(bundled(&space, "p app").stdout, source);
}

#[test]
fn a_proc_macro_or_a_build_script_is_named_if_it_is_used() {
    let space = Space::adding();
    library(&space, "derives", "2021", "[lib]\nproc-macro = true", "");
    library(&space, "scripted", "2021", "", "pub const THREE: i32 = 3;");
    space.file("scripted/build.rs", "fn main() {}");
    let middle = "pub mod plain { pub const THREE: i32 = 3; }\npub mod fancy { pub use derives::*; pub const THREE: i32 = 3; }";
    library(&space, "middle", "2021", &using(&["derives"]), middle);
    package(&space, "app", "2021", &using(&["middle", "scripted"]));

    space.file("app/src/main.rs", showing("", "middle::fancy::THREE + scripted::THREE"));
    let refused = space.run(&format!("bundle {MAIN} -o out.rs")).exits(2);
    let refused =
        refused.says("the crate `derives`, which `middle` uses, cannot be inlined: it is a proc macro");
    refused.says("the crate `scripted` cannot be inlined: it has a build script, scripted/build.rs");
    assert!(!space.path("out.rs").exists());

    space.file("app/src/main.rs", showing("", "middle::plain::THREE"));
    bundled(&space, MAIN);
    space.file("app/build.rs", "fn main() {}");
    space.run(&format!("bundle {MAIN}")).exits(2).says("it has a build script, app/build.rs");
}

/// Puts crates where cargo takes them for those of crates.io.
fn publish(space: &Space, crates: &[(&str, &str, &str)]) {
    let vendor = space.outer.path().join("vendor");
    let config =
        format!("[source.crates-io]\nreplace-with = \"here\"\n[source.here]\ndirectory = {vendor:?}\n");
    // Above the cache too, in which a site's crates are built.
    space.file("../.cargo/config.toml", config);
    for (name, version, source) in crates {
        let manifest = format!(
            "[package]\nname = \"{name}\"\nversion = \"{version}\"\nedition = \"2021\"\nlicense = \"MIT\""
        );
        space.file(&format!("../vendor/{name}/Cargo.toml"), manifest);
        space.file(&format!("../vendor/{name}/src/lib.rs"), source);
        space.file(&format!("../vendor/{name}/.cargo-checksum.json"), "{\"files\": {}}");
    }
}

#[test]
fn a_published_crate_stays_if_the_site_has_it_and_is_inlined_if_not() {
    let space = Space::adding().with_cold_cache();
    let maplit = "pub const ONE: i32 = 1; #[macro_export] macro_rules! one { () => { $crate::ONE }; }";
    publish(&space, &[("maplit", "1.0.2", maplit), ("rare", "0.3.0", "pub const RARE: i32 = 1;")]);
    let own = "#[macro_use]\nextern crate maplit;\npub fn one() -> i32 { one!() }";
    library(&space, "own", "2018", "[dependencies]\nmaplit = \"1\"", own);
    let dependencies =
        format!("{}rare = \"0.3\"\nml = {{ package = \"maplit\", version = \"1\" }}", using(&["own"]));
    package(&space, "app", "2021", &dependencies);
    space.file("app/src/main.rs", showing("use ml::ONE;", "ONE + own::one() + rare::RARE"));

    let done =
        bundled(&space, &format!("{MAIN} --site atcoder")).says("other people's code: rare 0.3.0, MIT");
    assert_holds(&done, &["use ::maplit::ONE;", "pub const RARE"], &["pub const ONE"]);
    assert_holds(&bundled(&space, &format!("{MAIN} --site codeforces")), &["pub const ONE"], &[]);

    space.file("../vendor/maplit/build.rs", "fn main() {}");
    space.run(&format!("bundle {MAIN}")).exits(2).says("`maplit` cannot be inlined").says("`--site atcoder`");
    bundled(&space, &format!("{MAIN} --site atcoder"));
}

#[test]
fn a_lone_file_gets_the_crates_of_the_settings() {
    let space = Space::adding().with_cold_cache();
    publish(&space, &[("rare", "0.3.0", "pub const RARE: i32 = 1;")]);
    library(&space, "own", "2021", "", "pub const TWO: i32 = 2;");
    space.file("judge.toml", "[languages.rust.dependencies]\nown = { path = \"own\" }\nrare = \"0.3\"");
    space.file("a.rs", showing("", "own::TWO + rare::RARE"));
    assert_holds(&bundled(&space, "p a.rs"), &["pub const TWO"], &["pub const RARE"]);
    assert_holds(&bundled(&space, "p a.rs --site kattis"), &["pub const TWO", "pub const RARE"], &[]);
}

#[test]
fn a_feature_that_a_macro_asks_about_is_settled_or_refused() {
    let space = Space::adding();
    let features = "[features]\ndefault = [\"wide\"]\nwide = []";
    let refuses = |items: &str, source: &str| {
        library(&space, "kit", "2021", features, source);
        package(&space, "app", "2021", &using(&["kit"]));
        space.file("app/src/main.rs", showing(items, "3 as Int"));
        space.run(&format!("bundle {MAIN}")).exits(2).says("a macro asks whether the feature \"wide\"");
    };
    let choice = |predicate: &str| {
        format!("#[cfg({predicate})] pub type Int = i64; #[cfg(not({predicate}))] pub type Int = i32;")
    };
    for (matcher, predicate, call) in
        [("$f:literal", "feature = $f", "\"wide\""), ("$m:meta", "$m", "feature = \"wide\"")]
    {
        let rules = format!("({matcher}) => {{ {} }}", choice(predicate));
        refuses("use kit::Int;", &format!("macro_rules! pick {{ {rules} }}\npick!({call});"));
    }
    // The crate that calls this has no such feature.
    let plain = format!("macro_rules! pick {{ () => {{ {} }} }}", choice("feature = \"wide\""));
    refuses("kit::pick!();", &format!("#[macro_export]\n{plain}"));

    space.file("kit/src/lib.rs", format!("{plain}\npick!();"));
    space.file("app/src/main.rs", showing("", "std::mem::size_of::<kit::Int>() - 5"));
    bundled(&space, MAIN);
}
