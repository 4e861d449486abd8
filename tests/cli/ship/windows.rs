//! The edited Windows program, checked with another library than the one that edited it.

use goblin::pe::{PE, subsystem};
use memchr::memmem;

use super::{Studio, listing, side_of_icon};
use crate::support::binaries::Library;
use crate::support::package::WINDOWS;

#[test]
fn the_program_has_the_games_icon_and_version_no_console_and_the_cpp_runtime() {
    let studio = Studio::new(&WINDOWS);
    studio.write("game/game.yaml", "name: Briques & Thé\nversion: 1.20.3-beta\nicon: icon.png");
    // As in real programs, debug information follows the resources, so they cannot grow in place.
    studio.link_runner(WINDOWS.triple, None, &["-gdwarf", "-Wl,/subsystem:console,/manifest:embed,/debug:dwarf"]);
    let library = |name, needs| Library { name, needs: Some(needs), ..WINDOWS.library() }.build();
    studio.package.put("bin/lua.dll", library("lua.dll", "MSVCP140.dll"));
    studio.package.put("bin/msvcp140.dll", library("msvcp140.dll", "VCRUNTIME140.dll"));
    studio.package.put("bin/vcruntime140.dll", library("vcruntime140.dll", "KERNEL32.dll"));

    let files = studio.shipped();
    assert_eq!(
        listing(&files, ""),
        "Briques & Thé.exe* LuaSF.dll* game-data/icon.png game-data/main.lua licenses/LuaSF/LICENSE \
         licenses/SFML/license.md lua.dll* luasf-game.txt msvcp140.dll* vcruntime140.dll*"
    );
    let bytes = &files["Briques & Thé.exe"].1;
    let program = PE::parse(bytes).unwrap();
    assert_eq!(
        program.header.optional_header.unwrap().windows_fields.subsystem,
        subsystem::IMAGE_SUBSYSTEM_WINDOWS_GUI
    );
    assert_eq!(program.libraries, ["LuaSF.dll"]);
    let symbols = program.header.coff_header.symbols(bytes).unwrap().unwrap();
    assert!(symbols.iter().any(|(_, name, _)| name == Some("own")), "the header has lost the symbol table");

    let start = program.header.optional_header.unwrap().data_directories.get_resource_table().unwrap().virtual_address;
    let named = program.sections.iter().filter(|section| section.name().unwrap() == ".rsrc");
    assert_eq!(Vec::from_iter(named.map(|section| section.virtual_address)), [start]);
    let resources = program.resource_data.unwrap();
    assert!(resources.manifest_data.unwrap().data.starts_with(b"<?xml"));
    let version = resources.version_info.unwrap();
    assert_eq!(version.fixed_info.unwrap().product_version().to_string(), "1.20.3.0");
    assert_eq!(version.string_info.product_name().unwrap(), "Briques & Thé");
    assert_eq!(version.string_info.product_version().unwrap(), "1.20.3-beta");
    let sides = Vec::from_iter(memmem::find_iter(bytes, b"\x89PNG").map(|start| side_of_icon(&bytes[start..])));
    assert_eq!(sides, [16, 24, 32, 48, 64, 256]);
}
