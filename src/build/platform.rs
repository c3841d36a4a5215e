//! Adds the flags that building needs on Windows and macOS.

use super::family::CompilerFamily;
use super::toolchain::Toolchain;
use crate::cache::Cache;
use crate::units::{GIB, KIB, MIB};

const SANITIZERS: &str = "-fsanitize=address,undefined";
/// These checks trap, and so need no library.
const TRAPS: [&str; 2] = ["-fsanitize=undefined", "-fsanitize-undefined-trap-on-error"];

/// These linkers set the size of the main thread's stack, which no limit at run time can change.
#[derive(Clone, Copy, Debug)]
enum Linker {
    Apple,
    MinGw,
    Microsoft,
}

/// Returns the flag that asks for a stack of so many bytes. The user's own flags come later, and win.
pub fn stack_flag(
    compiler: &Toolchain,
    family: CompilerFamily,
    bytes: Option<u64>,
    cache: &Cache,
) -> Option<String> {
    // This text holds the triple of the platform which the compiler builds for.
    let target = || match family {
        CompilerFamily::Gcc => compiler.ask_once(cache, &["-dumpmachine"]).unwrap_or_default(),
        _ => compiler.version().into(),
    };
    let linker = if cfg!(target_vendor = "apple") {
        Linker::Apple
    } else if !cfg!(windows) {
        return None;
    } else if target().contains("msvc") {
        Linker::Microsoft
    } else {
        Linker::MinGw
    };
    flag_of(linker, family, bytes.unwrap_or(256 * MIB))
}

fn flag_of(linker: Linker, family: CompilerFamily, bytes: u64) -> Option<String> {
    // Apple's takes whole pages, and at most 512 MiB on its own processors. A 32-bit program has 2 GiB in all.
    let most = if matches!(linker, Linker::Apple) { 512 * MIB } else { GIB };
    let bytes = bytes.clamp(8 * MIB, most).next_multiple_of(64 * KIB);
    let flag = match (linker, family) {
        (_, CompilerFamily::Other) => return None,
        (Linker::Apple, _) => format!("-Wl,-stack_size,{bytes:#x}"),
        (Linker::MinGw, _) => format!("-Wl,--stack,{bytes}"),
        (Linker::Microsoft, CompilerFamily::Rustc) => format!("/STACK:{bytes}"),
        (Linker::Microsoft, CompilerFamily::Gcc) => format!("-Wl,/STACK:{bytes}"),
    };
    Some(if family == CompilerFamily::Rustc { format!("-Clink-arg={flag}") } else { flag })
}

/// MinGW and Homebrew's GCC come without the sanitizers' libraries.
pub fn replace_sanitizers(flags: &mut Vec<String>, compiler: &Toolchain) {
    let lacks_them = cfg!(windows) || (cfg!(target_vendor = "apple") && compiler.name().starts_with("g++-"));
    if lacks_them && let Some(at) = flags.iter().position(|flag| flag == SANITIZERS) {
        flags.splice(at..=at, TRAPS.map(String::from));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_linker_is_asked_for_a_stack_in_its_own_words() {
        use CompilerFamily::{Gcc, Rustc};
        for (linker, family, bytes, flag) in [
            (Linker::Apple, Gcc, GIB, "-Wl,-stack_size,0x20000000"),
            (Linker::Apple, Rustc, 16 * MIB + 1, "-Clink-arg=-Wl,-stack_size,0x1010000"),
            (Linker::MinGw, Gcc, 256 * MIB, "-Wl,--stack,268435456"),
            (Linker::Microsoft, Gcc, MIB, "-Wl,/STACK:8388608"),
            (Linker::Microsoft, Rustc, 4 * GIB, "-Clink-arg=/STACK:1073741824"),
        ] {
            assert_eq!(flag_of(linker, family, bytes).unwrap(), flag);
        }
    }
}
