//! Makes a Windows program look like the game's own.

use anyhow::Result;
use editpe::constants::{self as pe, CODE_PAGE_ID_EN_US, LANGUAGE_ID_EN_US};
use editpe::types::{FixedFileInfo, VersionU16, VersionU32};
use editpe::{Image, VersionInfo, VersionStringTable};
use goblin::pe::header::{Header, SIZEOF_PE_MAGIC};

use super::icon::Icon;
use crate::game::Game;

/// The offset of `PointerToSymbolTable` in the COFF header.
const SYMBOL_TABLE_FIELD: usize = 8;

/// Gives the program the game's name, version and icon, and no console. Its other resources stay, such as the manifest
/// that makes paths UTF-8.
pub fn brand(program: &[u8], game: &Game, icon: Option<&Icon>) -> Result<Vec<u8>> {
    let mut image = Image::parse(program)?;
    let mut resources = image.resource_directory().cloned().unwrap_or_default();
    resources.set_version_info(&version_info(game))?;
    if let Some(icon) = icon {
        resources.set_main_icon(icon.to_ico()?)?;
    }
    image.set_resource_directory(resources)?;
    image.set_subsystem(pe::IMAGE_SUBSYSTEM_WINDOWS_GUI);
    let mut branded = image.data().to_vec();
    follow_symbol_table(&mut branded, program.len())?;
    Ok(branded)
}

/// MinGW leaves a symbol table at the end of a program. `editpe` moves the table, but not the header's pointer to it.
fn follow_symbol_table(program: &mut [u8], earlier_size: usize) -> Result<()> {
    let header = Header::parse(program)?;
    let earlier = header.coff_header.pointer_to_symbol_table as usize;
    if earlier > 0 {
        let pointer = u32::try_from((earlier + program.len()).saturating_sub(earlier_size))?;
        let field = header.dos_header.pe_pointer as usize + SIZEOF_PE_MAGIC + SYMBOL_TABLE_FIELD;
        program[field..field + size_of_val(&pointer)].copy_from_slice(&pointer.to_le_bytes());
    }
    Ok(())
}

fn version_info(game: &Game) -> VersionInfo {
    let [major, minor, patch, build] = game.version_numbers().map(u32::from);
    let version = VersionU32 { major: major << 16 | minor, minor: patch << 16 | build };
    let texts = [
        (pe::VS_FILE_DESCRIPTION, game.name.clone()),
        (pe::VS_FILE_VERSION, game.version.clone()),
        (pe::VS_ORIGINAL_FILENAME, format!("{}.exe", game.name)),
        (pe::VS_PRODUCT_NAME, game.name.clone()),
        (pe::VS_PRODUCT_VERSION, game.version.clone()),
    ];
    VersionInfo {
        info: FixedFileInfo { file_version: version, product_version: version, ..FixedFileInfo::default() },
        strings: vec![VersionStringTable {
            key: format!("{LANGUAGE_ID_EN_US:04X}{CODE_PAGE_ID_EN_US:04X}"),
            strings: texts.into_iter().map(|(key, text)| (key.to_owned(), text)).collect(),
        }],
        vars: vec![VersionU16 { major: LANGUAGE_ID_EN_US, minor: CODE_PAGE_ID_EN_US }],
    }
}
