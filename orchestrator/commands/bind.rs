use anyhow::Result;

use crate::binding::{self, Request};
use crate::workspace::Workspace;

/// Generate Lua bindings, an editor stub and a coverage report for your own C++ headers
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  luasf bind src/Player.hpp --module game --out generated -- -Isrc\n  \
                        luasf bind tinyxml2.h --namespace tinyxml2 --rules xml.yaml --module xml --out generated")]
pub struct Args {
    #[command(flatten)]
    request: Request,
}

impl Args {
    pub fn run(self, workspace: &Workspace) -> Result<()> {
        binding::bind(workspace, &self.request)
    }
}
