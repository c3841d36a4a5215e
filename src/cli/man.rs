//! `judge man`, which makes the manual page from the commands' help.

use anyhow::Result;

use crate::report::{ExitStatus, present};

/// Prints one page, with a section for each command.
pub fn main(cli: clap::Command) -> Result<ExitStatus> {
    let mut cli = cli.disable_help_subcommand(true);
    cli.build();
    let top = clap_mangen::Man::new(cli.clone());
    let mut page = Vec::new();
    top.render_title(&mut page)?;
    top.render_name_section(&mut page)?;
    top.render_synopsis_section(&mut page)?;
    top.render_options_section(&mut page)?;
    top.render_extra_section(&mut page)?;
    let mut page = String::from_utf8(page)?.replace(".SH EXTRA", ".SH USAGE\n.nf") + ".fi\n";

    for command in cli.get_subcommands() {
        let man = clap_mangen::Man::new(command.clone());
        let mut section = Vec::new();
        man.render_description_section(&mut section)?;
        man.render_synopsis_section(&mut section)?;
        man.render_options_section(&mut section)?;
        man.render_extra_section(&mut section)?;
        let section = String::from_utf8(section)?
            .replace(".SH DESCRIPTION\n", "")
            .replace(".SH EXTRA", ".PP\n.nf")
            .replace(".SH ", ".SS ");
        page += &format!(".SH \"JUDGE {}\"\n{section}.fi\n", command.get_name().to_uppercase());
    }
    present::bytes(page.as_bytes())
}
