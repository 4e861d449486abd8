//! Makes a macOS app: its Info.plist, its icon, and an ad-hoc signature that covers every file.

mod signature;

use anyhow::{Context, Result};
use goblin::mach::load_command::CommandVariant;
use goblin::mach::{Mach, SingleArch};
use plist::{Dictionary, Value};

use self::signature::{Bundle, sign};
use super::folder::Folder;
use super::icon::Icon;
use super::program::Program;
use crate::game::Game;
use crate::hash;

const ICON: &str = "icon.icns";

/// Adds the bundle's own files to `folder`, which must hold all other resources already, and signs the code.
pub fn make_app(folder: &mut Folder, program: &mut Program, game: &Game, icon: Option<&Icon>) -> Result<()> {
    if let Some(icon) = icon {
        folder.write(&folder.resource_name(ICON), &icon.to_icns()?)?;
    }
    let mut files = Dictionary::new();
    for (name, bytes) in &mut program.libraries {
        let signed =
            sign(bytes, name.trim_end_matches(".dylib"), None).with_context(|| format!("cannot sign {name}"))?;
        let choices = Vec::from_iter(signed.cdhashes.iter().map(|it| format!("cdhash H\"{}\"", hex::encode(it))));
        let entry = [("cdhash", Value::Data(signed.cdhashes[0].clone())), ("requirement", choices.join(" or ").into())];
        files.insert(folder.code_name(name), dictionary(entry));
        *bytes = signed.bytes;
    }
    for (name, source) in folder.sources() {
        files.insert(name.clone(), dictionary([("hash2", Value::Data(hex::decode(hash::sha256_file(source)?)?))]));
    }

    let identifier = identifier(&game.name);
    let [major, minor, patch, _] = game.version_numbers();
    let version = format!("{major}.{minor}.{patch}");
    let info = [
        ("CFBundleDisplayName", game.name.as_str().into()),
        ("CFBundleExecutable", folder.normalize(&game.name).into()),
        ("CFBundleIdentifier", identifier.as_str().into()),
        ("CFBundleInfoDictionaryVersion", "6.0".into()),
        ("CFBundleName", game.name.as_str().into()),
        ("CFBundlePackageType", "APPL".into()),
        ("CFBundleShortVersionString", version.as_str().into()),
        ("CFBundleVersion", version.as_str().into()),
        ("LSApplicationCategoryType", "public.app-category.games".into()),
        ("NSHighResolutionCapable", true.into()),
        // macOS kills an app that records sound without this key. The player sees the text only if the game records.
        ("NSMicrophoneUsageDescription", format!("{} records sound.", game.name).into()),
    ];
    let optional =
        [("CFBundleIconFile", icon.map(|_| ICON.into())), ("LSMinimumSystemVersion", oldest_macos(&program.bytes))];
    let optional = optional.into_iter().filter_map(|(key, text)| Some((key, Value::String(text?))));

    let (info_plist, seal) = (&xml(&dictionary(info.into_iter().chain(optional)))?, &xml(&seal(files))?);
    folder.write("Info.plist", info_plist)?;
    folder.write("_CodeSignature/CodeResources", seal)?;
    let signed = sign(&program.bytes, &identifier, Some(Bundle { info_plist, seal }));
    program.bytes = signed.context("cannot sign the program")?.bytes;
    Ok(())
}

/// The CodeResources file, which lists the hashes of the app's files. Its rules say which files must be in the list.
fn seal(files: Dictionary) -> Value {
    let rule = |kind, weight: f64| dictionary([(kind, true.into()), ("weight", weight.into())]);
    let rules = [
        ("^.*", true.into()),
        (r"^(.*/)?\.DS_Store$", rule("omit", 2000.0)),
        (r"^Info\.plist$", rule("omit", 20.0)),
        ("^MacOS/", rule("nested", 10.0)),
    ];
    // macOS requires the keys `files` and `rules`, but reads only `files2` and `rules2`.
    dictionary([
        ("files", dictionary([])),
        ("files2", files.into()),
        ("rules", dictionary([("^Resources/", true.into())])),
        ("rules2", dictionary(rules)),
    ])
}

/// The bundle identifier. It allows only ASCII letters, digits, `-` and `.`, so other letters become their code points.
fn identifier(game_name: &str) -> String {
    let spell = |letter: char| match letter {
        _ if letter.is_ascii_alphanumeric() => letter.to_string(),
        _ if letter.is_ascii() => "-".to_owned(),
        _ => format!("u{:04x}", u32::from(letter)),
    };
    format!("luasf.game.{}", String::from_iter(game_name.chars().map(spell)))
}

/// The minimum macOS version that the program was linked for.
fn oldest_macos(program: &[u8]) -> Option<String> {
    let file = match Mach::parse(program).ok()? {
        Mach::Binary(file) => file,
        Mach::Fat(slices) => match slices.get(0).ok()? {
            SingleArch::MachO(file) => file,
            SingleArch::Archive(_) => return None,
        },
    };
    let version = file.load_commands.iter().find_map(|command| match command.command {
        CommandVariant::BuildVersion(build) => Some(build.minos),
        _ => None,
    })?;
    Some(format!("{}.{}.{}", version >> 16, version >> 8 & 0xff, version & 0xff))
}

fn dictionary(entries: impl IntoIterator<Item = (&'static str, Value)>) -> Value {
    Dictionary::from_iter(entries).into()
}

fn xml(value: &Value) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    value.to_writer_xml(&mut bytes)?;
    Ok(bytes)
}
