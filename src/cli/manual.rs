//! `chesswalk completions` and `chesswalk man`, both made from the definitions of the commands.

use clap::CommandFactory;
use clap_mangen::Man as Page;

use super::Cli;
use super::console::Output;
use chesswalk::Result;

/// Print a shell's completion script
#[derive(clap::Args)]
#[command(after_help = "Example:\n  chesswalk completions bash > chesswalk.bash")]
pub(super) struct Completions {
    /// The shell
    shell: clap_complete::Shell,
}

impl Completions {
    pub fn run(self, out: &mut Output) -> Result<()> {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Cli::command(), "chesswalk", &mut script);
        out.bytes(&script)
    }
}

/// One page, with each command's options under a heading of its own.
pub(super) fn page() -> std::io::Result<Vec<u8>> {
    let mut command = Cli::command().disable_help_subcommand(true);
    command.build();
    let main = Page::new(command.clone());
    let mut roff = Vec::new();
    main.render_title(&mut roff)?;
    main.render_name_section(&mut roff)?;
    main.render_synopsis_section(&mut roff)?;
    main.render_description_section(&mut roff)?;
    main.render_extra_section(&mut roff)?;
    for subcommand in command.get_subcommands() {
        let page = Page::new(subcommand.clone());
        let mut sections = Vec::new();
        page.render_synopsis_section(&mut sections)?;
        page.render_description_section(&mut sections)?;
        page.render_options_section(&mut sections)?;
        page.render_extra_section(&mut sections)?;
        let sections = String::from_utf8_lossy(&sections).replace(".SH ", ".SS ");
        roff.extend(
            format!(
                ".SH \"CHESSWALK {}\"\n{sections}",
                subcommand.get_name().to_uppercase()
            )
            .bytes(),
        );
    }
    Ok(String::from_utf8_lossy(&roff)
        .replace(" EXTRA\n", " EXAMPLES\n")
        .replace("\nExamples:\n", "\n")
        .replace("\nExample:\n", "\n")
        .into_bytes())
}
