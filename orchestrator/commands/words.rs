//! The positional arguments that several commands share: a configuration and a variant.

use std::ffi::OsStr;

use clap::builder::{PossibleValue, TypedValueParser, ValueParserFactory};
use clap::error::ErrorKind;
use clap::{Arg, Command, ValueEnum};

use crate::cmake::Config;
use crate::variant::Variant;

/// `[CONFIG] [VARIANT]`. Either may be omitted.
#[derive(clap::Args)]
#[command(about = None, long_about = None)]
pub struct Selection {
    /// Debug, Release, RelWithDebInfo or MinSizeRel [default: Release]
    #[arg(value_name = "CONFIG", value_parser = word_parser(), hide_possible_values = true)]
    first: Option<Word>,

    /// ME or ME-OH; omit it for upstream SFML
    #[arg(value_name = "VARIANT", value_parser = word_parser(), hide_possible_values = true)]
    second: Option<Word>,
}

#[derive(Clone, Copy)]
enum Word {
    Config(Config),
    Variant(Variant),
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

fn word_parser() -> LenientParser<Word> {
    let parse = |word: &str| {
        (Config::from_str(word, true).map(Word::Config).or_else(|_| word.parse().map(Word::Variant)))
            .map_err(|_| "expected Debug, Release, RelWithDebInfo, MinSizeRel, ME or ME-OH".to_owned())
    };
    let configs = Config::value_variants().iter().filter_map(Config::to_possible_value);
    LenientParser { parse, offered: configs.chain(Variant::value_parser().offered).collect() }
}

impl ValueParserFactory for Variant {
    type Parser = LenientParser<Self>;

    fn value_parser() -> Self::Parser {
        LenientParser { parse: str::parse, offered: Self::ALL.map(|variant| variant.name().into()).into() }
    }
}

/// A value parser that accepts more spellings than the `offered` ones, which shell completion shows.
#[derive(Clone)]
pub struct LenientParser<T> {
    parse: fn(&str) -> Result<T, String>,
    offered: Vec<PossibleValue>,
}

impl<T: Clone + Send + Sync + 'static> TypedValueParser for LenientParser<T> {
    type Value = T;

    fn parse_ref(&self, command: &Command, arg: Option<&Arg>, value: &OsStr) -> Result<T, clap::Error> {
        self.parse.parse_ref(command, arg, value)
    }

    fn possible_values(&self) -> Option<Box<dyn Iterator<Item = PossibleValue> + '_>> {
        Some(Box::new(self.offered.iter().cloned()))
    }
}
