//! Edits a Windows program's resources to give it the game's identity.

use anyhow::Result;
use editpe::constants::{self as pe, CODE_PAGE_ID_EN_US, LANGUAGE_ID_EN_US};
use editpe::types::{FixedFileInfo, VersionU16, VersionU32};
use editpe::{Image, VersionInfo, VersionStringTable};
use goblin::pe::header::{Header, SIZEOF_COFF_HEADER, SIZEOF_PE_MAGIC};
use goblin::pe::section_table::SIZEOF_SECTION_TABLE;

use super::icon::Icon;
use crate::game::Game;

/// The offset of `PointerToSymbolTable` in the COFF header.
const SYMBOL_TABLE_FIELD: usize = 8;
const ADDED_SECTION: &[u8; 8] = b".pedata\0";
const RESOURCE_SECTION: &[u8; 8] = b".rsrc\0\0\0";

/// Sets the program's name, version and icon, and turns off its console. Other resources, such as the UTF-8 manifest,
/// are kept.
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
    tidy_headers(&mut branded, program.len())?;
    Ok(branded)
}

/// Repairs the headers after `editpe` has appended a resource section. Windows accepts the file as it is, but other
/// tools do not.
fn tidy_headers(program: &mut [u8], earlier_size: usize) -> Result<()> {
    let Header { dos_header, coff_header, .. } = Header::parse(program)?;
    let coff_start = dos_header.pe_pointer as usize + SIZEOF_PE_MAGIC;

    // MinGW leaves a symbol table after the sections, and the new section has moved it.
    if coff_header.pointer_to_symbol_table > 0 {
        let moved = (coff_header.pointer_to_symbol_table as usize + program.len()).saturating_sub(earlier_size);
        program[coff_start + SYMBOL_TABLE_FIELD..][..4].copy_from_slice(&u32::try_from(moved)?.to_le_bytes());
    }

    // Some tools find resources by the section's name, and would show the old ones.
    let table = &mut program[coff_start + SIZEOF_COFF_HEADER + usize::from(coff_header.size_of_optional_header)..];
    let sections = table.chunks_mut(SIZEOF_SECTION_TABLE).take(coff_header.number_of_sections.into());
    let mut names = Vec::from_iter(sections.filter_map(|section| section.first_chunk_mut()));
    if let Some((last, others)) = names.split_last_mut().filter(|(last, _)| **last == ADDED_SECTION) {
        others.iter_mut().filter(|name| **name == RESOURCE_SECTION).for_each(|name| **name = *b".unused\0");
        **last = *RESOURCE_SECTION;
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
