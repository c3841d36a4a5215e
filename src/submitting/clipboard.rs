//! Puts a bundle on the clipboard, through the program that the system has for that.

use std::io::{Seek, Write};
use std::process::{Command, Stdio};
use std::time::Duration;

use anyhow::{Context, Result, bail};
use wait_timeout::ChildExt;

use crate::cache::Cache;
use crate::engine::kept;
use crate::files::shown;

const PATIENCE: Duration = Duration::from_secs(10);

/// A program that copies its stdin.
struct Copier {
    command: &'static [&'static str],
    /// It can work only where this variable names a display.
    display: Option<&'static str>,
}

/// The program of Windows, which WSL has too. It takes UTF-16.
const CLIP: &str = "clip.exe";

const COPIERS: [Copier; 5] = [
    Copier { command: &["pbcopy"], display: None },
    Copier { command: &["wl-copy", "--type", "text/plain"], display: Some("WAYLAND_DISPLAY") },
    Copier { command: &["xclip", "-selection", "clipboard"], display: Some("DISPLAY") },
    Copier { command: &["xsel", "--input", "--clipboard"], display: Some("DISPLAY") },
    Copier { command: &[CLIP], display: None },
];

pub enum Copying {
    Done,
    /// No program has copied it, for this reason. It lies in this file.
    NotDone {
        reason: String,
        file: String,
    },
}

/// `ending` is that of the file in which the text is kept if no program copies it.
pub fn copy(text: &[u8], cache: &Cache, ending: &str) -> Result<Copying> {
    let mut reason = "no program for the clipboard, such as wl-copy or xclip, can be used here".to_owned();
    for copier in COPIERS.iter().filter(|copier| copier.is_usable()) {
        match copier.copy(text) {
            Ok(()) => return Ok(Copying::Done),
            Err(error) => reason = format!("{} failed: {error:#}", copier.command[0]),
        }
    }
    Ok(Copying::NotDone { reason, file: shown(&kept::bytes(cache, ending, text)?) })
}

impl Copier {
    fn is_usable(&self) -> bool {
        let is_set = |name| std::env::var_os(name).is_some_and(|value| !value.is_empty());
        self.display.is_none_or(is_set) && which::which(self.command[0]).is_ok()
    }

    fn copy(&self, text: &[u8]) -> Result<()> {
        // Its streams are files, since it may stay behind to serve the clipboard, and would hold a pipe open.
        let (mut input, mut complaint) = (tempfile::tempfile()?, tempfile::tempfile()?);
        if self.command[0] == CLIP {
            let text = String::from_utf8_lossy(text);
            input.write_all(&Vec::from_iter(text.encode_utf16().flat_map(u16::to_le_bytes)))?;
        } else {
            input.write_all(text)?;
        }
        input.rewind()?;

        let mut command = Command::new(self.command[0]);
        command.args(&self.command[1..]).stdin(input).stdout(Stdio::null()).stderr(complaint.try_clone()?);
        if cfg!(target_os = "macos") {
            // pbcopy reads the encoding that the locale names.
            command.env("LC_ALL", "en_US.UTF-8");
        }
        // Ctrl-C ends watch mode, and must not take the clipboard's content with it.
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);

        let mut child = command.spawn().context("it cannot be started")?;
        let Some(status) = child.wait_timeout(PATIENCE)? else {
            _ = child.kill().and_then(|()| child.wait());
            bail!("it did not end");
        };
        if !status.success() {
            complaint.rewind()?;
            let words = std::io::read_to_string(complaint).unwrap_or_default();
            bail!("{}", words.lines().next().map_or(status.to_string(), String::from));
        }
        Ok(())
    }
}
