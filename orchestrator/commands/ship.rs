use std::path::PathBuf;

use anyhow::{Context, Result};

use crate::cmake::Config;
use crate::error::Hint;
use crate::game::{Game, OWN_PACKAGE, Package};
use crate::info::PackageInfo;
use crate::pipeline::{self, Layout, Options, Summary};
use crate::ship::Shipment;
use crate::targets::{Target, Toolchain};
use crate::ui;
use crate::variant::Variant;
use crate::workspace::{Choices, Fetching, Locked, Settings, Workspace};

/// Write a game as archives that players unpack and start
///
/// There is one archive for each --target and each --package. With neither, there is one for the package that
/// `luasf run` takes.
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  luasf ship comet --target windows-x64-zig --target linux-x64-zig\n  \
                        luasf ship --package LuaSF-embedded-Windows-x64-MSVC.zip")]
pub struct Args {
    /// The game's folder
    #[arg(value_name = "DIR", default_value = ".", value_hint = clap::ValueHint::DirPath)]
    folder: PathBuf,

    /// Ship for a target of toolchains/, whose package is built in the workspace if need be
    #[arg(long, value_name = "NAME")]
    target: Vec<String>,

    /// Ship on an embedded archive or its folder, for any desktop; a game without C++ then needs no tools
    #[arg(long, value_name = "ARCHIVE", value_hint = clap::ValueHint::AnyPath)]
    package: Vec<PathBuf>,

    /// Write the archives to DIR [default: dist, in the game's folder]
    #[arg(long, value_name = "DIR", value_hint = clap::ValueHint::DirPath)]
    out: Option<PathBuf>,

    #[command(flatten)]
    options: Options,
}

impl Args {
    pub fn run(self, workspace: &Workspace, fetching: Fetching, has_explicit_workspace: bool) -> Result<()> {
        anyhow::ensure!(
            self.options.cmake_args.is_empty() || !self.target.is_empty(),
            "arguments for CMake go to the build of a --target, and none is given"
        );
        let game = &Game::open(&self.folder)?;
        let out = self.out.clone().unwrap_or_else(|| self.folder.join("dist").components().collect());
        let mut shipment = Shipment::new(game, out.strip_prefix(".").unwrap_or(&out).to_owned())?;
        let (choices, jobs) = (&Choices::remembered(workspace)?, self.options.jobs.map(usize::from));

        // Every package and target is validated before the first build starts.
        let mut packages = self.package.iter().map(|path| Package::open(path)).collect::<Result<Vec<_>>>()?;
        if self.package.is_empty() && self.target.is_empty() {
            packages.push(
                Package::find(game, None, has_explicit_workspace.then_some(workspace))
                    .hint("or name a target, as in --target windows-x64-zig")?,
            );
        }
        let archives = packages.into_iter().map(|package| shipment.plan(package)).collect::<Result<Vec<_>>>()?;
        let mut targets = Vec::new();
        for word in &self.target {
            let name = Target::find(workspace, word, None)?;
            let target = Target::load(workspace, &name)?;
            shipment.require_shippable_to(target.os.as_ref().unwrap_or(&std::env::consts::OS.into()))?;
            Toolchain::resolve(choices, &target)?;
            targets.push(Choices { target: Some(name), ..choices.clone() });
        }

        for archive in &archives {
            ui::data(shipment.ship(workspace, archive, jobs)?.display())?;
        }
        for choices in targets {
            let (workspace, settings) = (&Locked::new(workspace)?, &Settings { choices, fetching });
            let archive = shipment.plan(self.build(workspace, settings, game)?)?;
            ui::data(shipment.ship(workspace, &archive, jobs)?.display())?;
        }
        Ok(())
    }

    /// Builds the Release package for the target in `settings`. The variant is that of the game's own package, or else
    /// the workspace's.
    fn build(&self, workspace: &Locked, settings: &Settings, game: &Game) -> Result<Package> {
        let (folder, options) = (Layout::package(workspace), &self.options);
        let variant = PackageInfo::read(&game.folder.join(OWN_PACKAGE)).map(|own| own.origin.variant);
        let variant = variant.or(Layout::current(workspace).map(|layout| layout.variant)).unwrap_or(Variant::Upstream);
        // An up-to-date package is reused, whatever CMake arguments it was built with.
        let is_wanted = |info: PackageInfo| info.origin.variant == variant && info.config == Config::Release;
        if !options.cmake_args.is_empty()
            || !PackageInfo::read(&folder).is_ok_and(is_wanted)
            || pipeline::require_collected(workspace, &settings.choices).is_err()
        {
            pipeline::make_package(workspace, settings, variant, Config::Release, options, &mut Summary::default())
                .with_context(|| format!("cannot build {}", settings.choices.target.as_deref().unwrap_or_default()))?;
        }
        Package::open(&folder)
    }
}
