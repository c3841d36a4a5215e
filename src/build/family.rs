//! The judge knows the flags of two families of compilers, and this file tells them apart.

use super::toolchain::Toolchain;
use super::toolchain::probe::is_c_compiler;

/// All but `Other` report which files they read, and have known flags.
#[derive(Clone, Copy, PartialEq)]
pub enum CompilerFamily {
    Rustc,
    Gcc,
    Other,
}

impl CompilerFamily {
    pub fn of(compiler: &Toolchain) -> Self {
        if compiler.name().split('-').any(|part| part == "rustc") {
            Self::Rustc
        } else if is_c_compiler(&compiler.program) {
            Self::Gcc
        } else {
            Self::Other
        }
    }

    /// These follow those of the checked build, and beat them.
    pub fn debugger_flags(self) -> &'static [&'static str] {
        match self {
            Self::Rustc => &["-Copt-level=0", "-Cdebuginfo=2", "-Cstrip=none"],
            Self::Gcc => &["-O0", "-g3"],
            Self::Other => &[],
        }
    }

    /// These flags add line tables and change no code. The profiler cannot read compressed tables.
    pub fn line_table_flags(self) -> &'static [&'static str] {
        match self {
            Self::Rustc => &["-Cdebuginfo=1", "-Cstrip=none"],
            Self::Gcc => &["-g1", "-gz=none"],
            Self::Other => &[],
        }
    }

    pub fn reports_inputs(self) -> bool {
        self != Self::Other
    }
}
