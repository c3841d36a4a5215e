//! A solution in dialogue with AtCoder's `tester`, which wants to start the solution itself.
//!
//! It is given a stand-in to start, which only passes bytes on. So the solution runs apart, under its own
//! limits and in its own sandbox, and its stderr is not the one on which the tester prints the score.
//! Two copies of the judge serve: the host takes the interactor's place in the relay, and hands those
//! streams down, past the tester, to the stand-in.

use std::ffi::OsString;
use std::fs::File;
use std::io::{Read, Write};
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result};

use crate::exec::relay::END_OF_INPUT;
use crate::exec::{RunSpec, hand_down, handed_down, own_streams};
use crate::files::{self, OnPath};

/// The first arguments of the copies.
const HOST: &str = "--host-tester";
const STAND_IN: &str = "--stand-in-for-solution";
const BY_PATH: &str = "path";
const FAILED: i32 = 2;

/// Has the host start the tester, which would otherwise be started as any interactor is.
pub(super) fn put_under_host(tester: &mut RunSpec, takes_input_path: bool) -> Result<()> {
    let judge = std::env::current_exe().context("cannot find the judge's own program")?;
    let way = if takes_input_path { BY_PATH } else { "stdin" };
    tester.command.splice(0..0, [judge.display().to_string(), HOST.into(), way.into()]);
    if let Some(access) = &mut tester.access {
        access.read_now.push(judge);
    }
    Ok(())
}

/// Plays its part and exits, if this process is one of the copies.
pub fn serve_if_copy() {
    let args: Vec<_> = std::env::args_os().skip(1).take(5).collect();
    let served = match &args[..] {
        [mark, way, tester, input, output] if mark == HOST => {
            host(Command::new(tester), way == BY_PATH, input.as_ref(), output.as_ref())
        }
        [mark, from_solution, to_solution] if mark == STAND_IN => stand_in(from_solution, to_solution),
        _ => return,
    };
    let code = served.unwrap_or_else(|error| {
        _ = writeln!(own_streams().2, "{error:#}");
        FAILED
    });
    std::process::exit(code)
}

fn host(mut tester: Command, takes_input_path: bool, input: &Path, output: &Path) -> Result<i32> {
    if takes_input_path {
        tester.arg(input);
    }
    tester.arg(std::env::current_exe()?).arg(STAND_IN).args(hand_down()?);
    tester.stdin(files::open(input)?).stdout(File::options().write(true).open(output).on("write", output)?);
    let status = tester.status().context("cannot start the tester")?;
    status.code().with_context(|| format!("the tester ended with {status}"))
}

/// The stand-in ends when the solution's output does. It never fails, since the judge has seen the real failure.
fn stand_in(from_solution: &OsString, to_solution: &OsString) -> Result<i32> {
    let (from_solution, mut to_solution) = (handed_down(from_solution)?, handed_down(to_solution)?);
    let (from_tester, to_tester, _stderr) = own_streams();
    let passing_on = std::thread::Builder::new().spawn(move || {
        pass_on(from_tester, &to_solution);
        _ = to_solution.write_all(&[END_OF_INPUT]);
    });
    if passing_on.is_err() {
        return Ok(FAILED);
    }
    pass_on(from_solution, &to_tester);
    Ok(0)
}

/// This avoids `io::copy`, whose `splice` locks the pipe while it waits, so that a reader could not even close it.
fn pass_on(mut from: File, mut to: &File) {
    let mut buffer = vec![0; 64 * 1024];
    while let Ok(count @ 1..) = from.read(&mut buffer) {
        if to.write_all(&buffer[..count]).is_err() {
            break;
        }
    }
}
