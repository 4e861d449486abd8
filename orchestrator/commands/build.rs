use anyhow::Result;
use clap::ValueEnum;
use clap::error::ErrorKind;

use crate::cmake::Config;
use crate::pipeline::{Options, Plan, Summary};
use crate::sources;
use crate::variant::Variant;
use crate::workspace::{ChoiceArgs, Workspace};

/// Verify the sources, generate the bindings and compile them
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  luasf build\n  luasf build Debug ME\n  luasf build --target android-arm64-v8a\n  \
                        luasf build -j 4 -- -DSFML_USE_SYSTEM_DEPS=OFF"
)]
pub struct Args {
    #[command(flatten)]
    selection: Selection,

    #[command(flatten)]
    options: Options,

    #[command(flatten)]
    choices: ChoiceArgs,
}

impl Args {
    pub fn run(self, mut workspace: Workspace) -> Result<()> {
        let (config, variant) = self.selection.resolve();
        workspace.lock()?;
        workspace.choose(&self.choices)?;
        let plan = Plan::new(&workspace, variant, config, &self.options)?;
        let mut summary = Summary::default();
        plan.execute(&sources::verify(&workspace, variant)?, &mut summary)?;
        summary.print(&workspace)
    }
}

/// `[CONFIG] [VARIANT]`, of which either may be left out.
#[derive(clap::Args)]
#[command(about = None, long_about = None)]
pub struct Selection {
    /// Debug, Release, RelWithDebInfo or MinSizeRel [default: Release]
    #[arg(value_name = "CONFIG", value_parser = parse_word)]
    first: Option<Word>,

    /// ME or ME-OH; omit it for upstream SFML
    #[arg(value_name = "VARIANT", value_parser = parse_word)]
    second: Option<Word>,
}

#[derive(Clone, Copy)]
enum Word {
    Config(Config),
    Variant(Variant),
}

fn parse_word(word: &str) -> Result<Word, &'static str> {
    (Config::from_str(word, true).map(Word::Config).or_else(|_| word.parse().map(Word::Variant)))
        .map_err(|_| "expected Debug, Release, RelWithDebInfo, MinSizeRel, ME or ME-OH")
}

impl Selection {
    pub fn resolve(&self) -> (Config, Variant) {
        let (mut config, mut variant) = (None, None);
        for word in self.first.into_iter().chain(self.second) {
            let repeated = match word {
                Word::Config(given) => config.replace(given).is_some(),
                Word::Variant(given) => variant.replace(given).is_some(),
            };
            if repeated {
                clap::Error::raw(ErrorKind::ArgumentConflict, "give one configuration and one variant at most\n")
                    .exit();
            }
        }
        (config.unwrap_or_default(), variant.unwrap_or_default())
    }
}
