use std::path::PathBuf;

use anyhow::Result;

use crate::game::Game;

/// Tell a game's program where its game is. luasf_add_game runs this
#[derive(clap::Args)]
#[command(hide = true, after_help = "Example:\n  luasf link-game . build")]
pub struct Args {
    game: PathBuf,
    program_folder: PathBuf,
}

impl Args {
    pub fn run(self) -> Result<()> {
        Game::open(&self.game)?.write_link(&self.program_folder)
    }
}
