use std::ffi::OsString;
use std::path::Path;

use anyhow::Result;

use crate::cmake::Config;
use crate::pipeline::{Build, run};
use crate::workspace::{Choices, Workspace};

/// Run a Lua script on the last build
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  luasf run game.lua --level 3\n  luasf run --watch game.lua")]
pub struct Args {
    /// Start again whenever a Lua file in the script's folder is saved
    #[arg(long)]
    watch: bool,

    /// Use this configuration's build [default: the last one built]
    #[arg(long, ignore_case = true)]
    config: Option<Config>,

    /// The script, then its arguments, which it finds in `arg`
    #[arg(required = true, trailing_var_arg = true, value_name = "SCRIPT", value_hint = clap::ValueHint::FilePath)]
    words: Vec<OsString>,
}

impl Args {
    pub fn run(self, workspace: &Workspace) -> Result<()> {
        let script = Path::new(&self.words[0]);
        let command = run::command(
            &Build::to_run(workspace, &Choices::remembered(workspace)?, self.config)?,
            script,
            &self.words[1..],
        )?;
        if self.watch { run::watch(command, script) } else { run::hand_over(command) }
    }
}
