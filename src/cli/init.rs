//! `spritebounds init`.

use std::path::PathBuf;

use serde_json::{Value, json};

use crate::Error;
use crate::Proposal;
use crate::cli::console::{BOLD, Console, DOUBTFUL, Format, PLAIN};
use crate::error::Result;
use crate::format::count;

/// Look at a game's art, and write a spritebounds.toml for it
#[derive(clap::Args)]
#[command(after_help = "Example:\n  spritebounds init my-game")]
pub struct Init {
    /// The game's folder
    #[arg(default_value = ".")]
    folder: PathBuf,
}

impl Init {
    pub fn run(self, console: &mut Console) -> Result<()> {
        if console.format == Format::Csv {
            return Err(Error::invalid("init has no table to print; drop --csv"));
        }
        let proposal =
            console.with_progress(|progress| Proposal::for_folder(&self.folder, progress))?;
        let file = proposal.save()?;
        console.note(format!(
            "Wrote {}. Look it over, and run spritebounds update in its folder.",
            file.display()
        ));
        if console.format == Format::Text {
            print_text(&proposal, console);
            return Ok(());
        }
        let exclusion = |(glob, reason): &(String, String)| json!({"path": glob, "reason": reason});
        console.json(&json!({
            "art": proposal.art,
            "sheets": proposal.sheets,
            "doubtful": proposal.doubtful,
            "characters": proposal.characters,
            "excluded": Value::from_iter(proposal.excluded.iter().map(exclusion)),
            "export": proposal.export, "watched": proposal.watched,
            "written": [file.to_string_lossy()],
        }));
        Ok(())
    }
}

fn print_text(proposal: &Proposal, console: &mut Console) {
    let files = count(proposal.art, "file");
    let sheets = count(proposal.sheets, "sheet");
    console.line(BOLD, format!("{files} of art, with {sheets}"));
    if !proposal.characters.is_empty() {
        let names = proposal.characters.join(", ");
        console.line(PLAIN, format!("Joined into characters: {names}"));
    }
    if !proposal.doubtful.is_empty() {
        let files = proposal.doubtful.join(", ");
        console.line(DOUBTFUL, format!("In doubt how to cut: {files}"));
    }
    if let Some(game) = &proposal.watched {
        console.line(PLAIN, format!("The shapes in {game} will be watched"));
    }
    if let Some(folder) = &proposal.export {
        console.line(PLAIN, format!("Godot scenes will go to {folder}"));
    }
    if !proposal.excluded.is_empty() {
        console.blank_line();
        let row = |(glob, reason): &(String, String)| vec![glob.into(), reason.into()];
        console.table(&["left out", "why"], proposal.excluded.iter().map(row));
    }
}
