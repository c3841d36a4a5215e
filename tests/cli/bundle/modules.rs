//! A lone Rust file and its modules.

use super::{FELL_BACK, assert_holds, bundled, output_alone, showing};
use crate::space::Space;

#[test]
fn modules_are_found_as_rustc_finds_them_and_in_include_paths() {
    let space = Space::adding();
    let items = r#"// My own remark.
mod flat;
mod folder;
#[path = "odd name/x.rs"]
mod named;
mod inline { pub mod below; }
mod shared;
include!("parts/items.rs");
#[cfg(not(ONLINE_JUDGE))]
mod only_on_my_laptop;
const TEXT: &str = std::include_str!("parts/text.txt");
const BYTES: &[u8] = include_bytes!("parts/bytes.bin");
"#;
    let sum = r#"flat::deep::ONE + folder::deep::ONE + named::beside::ONE + inline::below::ONE + shared::deep::ONE
        + INCLUDED + include!("parts/sum.rs") * 0 - 3 + TEXT.len() - 8 + usize::from(BYTES[0]) - 255
        + flat::LINES.len() - 3"#;
    space.file("judge.toml", "include_paths = [\"library\"]").file("a.rs", showing(items, sum));
    space.file(
        "flat.rs",
        "\u{feff}// Why it is so.\r\npub mod deep;\r\npub const LINES: &str = \"a\r\nb\"; // no line end",
    );
    space.file("folder/mod.rs", "pub mod deep;").file("odd name/x.rs", "pub mod beside;");
    space.file("library/shared.rs", "pub mod deep;");
    for file in ["flat/deep", "folder/deep", "odd name/beside", "inline/below", "library/shared/deep"] {
        space.file(&format!("{file}.rs"), "pub const ONE: usize = 1;\n");
    }
    space.file("parts/items.rs", "const INCLUDED: usize = 1;").file("parts/sum.rs", "5 + 5 // ten");
    space.file("parts/text.txt", "\"#\\\r\né\n").file("parts/bytes.bin", [255, 0]);

    let done = bundled(&space, "p a.rs");
    assert_holds(&done, &["// My own remark.", "// Why it is so.", "mod flat {"], &["include", "#[path"]);
    assert_eq!(output_alone(&done, "b.rs", "rustc --edition=2021 --cfg=ONLINE_JUDGE"), "3\n");
}

const LIBRARY: &str = r#"
#[macro_use]
mod macros {
    macro_rules! twice { ($x:expr) => { $x * 2 }; }
    macro_rules! unused_macro { () => {}; }
}
pub mod prelude {
    pub use super::{methods::Halve as _, never::UnusedType, number::Number};
    pub use super::spare::*;
    pub use std::fmt::Write;
}
pub mod number {
    /// A wrapper.
    pub struct Number(pub i32);
    pub const WIDTH: usize = 1;
    // About a function that nobody calls.
    pub fn unused_function() {} // and more of it
    #[test]
    fn a_test() {}
}
mod only_impls {
    use super::{never::UnusedType, number::{Number, WIDTH}};
    impl std::fmt::Display for Number {
        fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result { write!(f, "{:WIDTH$}", self.0) }
    }
    impl From<UnusedType> for Number { fn from(_: UnusedType) -> Self { Self(0) } }
}
mod impls_by_macro {
    macro_rules! add { ($t:ty) => { impl std::ops::Add for $t { type Output = Self; fn add(self, b: Self) -> Self { Self(self.0 + b.0) } } }; }
    add!(super::number::Number);
}
mod methods {
    pub trait Halve { fn halved(self) -> Self; }
    impl Halve for i32 { fn halved(self) -> Self { self / 2 } }
}
mod never {
    pub struct UnusedType;
    impl UnusedType { fn unused_method() {} }
}
mod made_by_macro {
    macro_rules! define { ($t:ident) => { pub struct $t; impl From<$t> for super::number::Number { fn from(_: $t) -> Self { Self(0) } } }; }
    define!(UnusedWrapper);
    impl UnusedWrapper { fn unused_as_well() {} }
}
mod spare { pub fn unused_too() {} }
#[cfg(test)]
mod tests;
"#;

#[test]
fn what_is_unused_and_tests_are_left_out_but_impls_and_macros_stay() {
    let space = Space::adding();
    let items = "#[macro_use]\nmod library;\nmod idle;\nuse library::prelude::*;\nfn my_own_spare() {}\n\
                 #[cfg(test)]\nmod my_tests { }";
    let sum = "{ let mut s = String::new(); write!(s, \"{}\", Number(twice!(1)) + Number(2.halved())).unwrap(); s }";
    space
        .file("a.rs", showing(items, sum))
        .file("library.rs", LIBRARY)
        .file("idle.rs", "pub fn idle_function() {}");
    assert_holds(
        &bundled(&space, "p a.rs"),
        &["/// A wrapper.", "my_own_spare", "use super::number::{Number, WIDTH};"],
        &["nused", "idle", "test", "never", "mod spare", "nobody calls", "more of it"],
    );
}

#[test]
fn what_acts_without_being_named_stays() {
    let space = Space::adding();
    let library = r#"
        use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
        pub static SEEN: AtomicUsize = AtomicUsize::new(0);
        pub struct Guard;
        pub trait Value { fn value(&self) -> usize { 100 } }
        impl Value for Guard {}
        mod hiding { impl super::Guard { pub fn value(&self) -> usize { 1 } } }
        mod dropping {
            const _: () = { impl Drop for super::Guard { fn drop(&mut self) { super::SEEN.fetch_or(2, super::SeqCst); } } };
        }
        mod allocating {
            use std::alloc::*;
            struct Own;
            unsafe impl GlobalAlloc for Own {
                unsafe fn alloc(&self, layout: Layout) -> *mut u8 { super::SEEN.fetch_or(1, super::SeqCst); System.alloc(layout) }
                unsafe fn dealloc(&self, at: *mut u8, layout: Layout) { System.dealloc(at, layout) }
            }
            #[global_allocator]
            static OWN: Own = Own;
        }"#;
    let value = "{ let one = Guard.value(); one * SEEN.load(std::sync::atomic::Ordering::SeqCst) }";
    space.file("a.rs", showing("mod library;\nuse library::*;", value)).file("library.rs", library);
    bundled(&space, "p a.rs");
}

#[test]
fn less_is_left_out_if_the_build_needs_it() {
    let space = Space::adding();
    // Only the macro's expansion shows that `numbers` is a module.
    let items = "mod numbers;\nmacro_rules! three { ($m:ident) => { $m::THREE }; }";
    space.file("a.rs", showing(items, "three!(numbers)")).file("numbers.rs", "pub const THREE: i32 = 3;");
    space.run("bundle p a.rs").exits(0).says(" AC ").says(FELL_BACK).says("did not build");
}

#[test]
fn a_file_that_cannot_be_inlined_is_named() {
    let space = Space::adding();
    space.file("a.rs", showing("\nmod gone;", "gone::X"));
    space.run("bundle p a.rs").exits(1).says("a.rs:2: the module `gone` has no file").says("`include_paths`");
    space
        .file("judge.toml", "include_paths = [\"library\"]")
        .file("library/gone.rs", "pub const X: i32 = 3;");
    bundled(&space, "p a.rs");

    space.file("gone.rs", "#[path = \"gone.rs\"]\nmod again;");
    space.run("bundle p a.rs").exits(1).says("without end: gone.rs -> gone.rs");
    space.file("gone.rs", "\nfn open() {");
    space.run("bundle p a.rs").exits(1).says("gone.rs:2").says("the solution itself does not build");
    space.file("gone.rs", format!("pub const X: i32 = {}3{};", "(".repeat(300), ")".repeat(300)));
    space.run("bundle p a.rs").exits(2).says("gone.rs:1: brackets are nested more than 256 deep");

    space.file(
        "gone.rs",
        "macro_rules! name { () => { \"x.txt\" } }\npub const X: &str = include_str!(name!());",
    );
    space.file("x.txt", "3");
    space.run("bundle p a.rs").exits(2).says("gone.rs:2: `include_str!(name!())` cannot be inlined");
}
