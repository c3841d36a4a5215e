//! What the sandbox kept a program from doing, and how to allow it.

use std::fmt::{self, Display, Formatter};

use crate::model::cause::Refusal;
use crate::model::outcome::Denial;

const NEW_PROCESS: &str = "the sandbox does not let a program start a process; `processes = true` under \
    [languages.NAME] in judge.toml allows it, and so does --sandbox off";
const HIDDEN_MODULE: &str = "the sandbox hides the folder of that module, as it does all of your own packages \
    under --untrusted; in judge.toml, add the folder to `readable` under [languages.python] (or pypy), or to \
    `include_paths` if it holds the problem too";

impl Display for Refusal {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let action = match self {
            Self::Call(Denial::Import) => return f.write_str(HIDDEN_MODULE),
            Self::Call(Denial::NewProcess) => return f.write_str(NEW_PROCESS),
            Self::Call(Denial::Network) => "open a network connection",
            Self::Call(Denial::OtherProcess) => "signal, trace or change another process",
            Self::Call(Denial::FileAttributes) => "change a file outside its scratch folder",
            Self::Call(Denial::System) => "change the system",
            Self::File => "use a file outside its scratch folder",
        };
        write!(f, "the sandbox does not let a program {action}; --sandbox off allows it")
    }
}
