//! The macOS app. Its signature is checked as macOS checks one: from each code directory down to every file's bytes.

use std::io::Cursor;

use object::LittleEndian as LE;
use object::macho::{self, LinkeditDataCommand, MachHeader64};
use object::read::macho::{FatArch, MachHeader, MachOFatFile32, Segment};
use plist::{Dictionary, Value};
use sha2::{Digest, Sha256};

use super::{Studio, Unpacked, listing, side_of_icon};
use crate::support::binaries::Library;
use crate::support::package::MACOS;

const INTEL: &str = "x86_64-apple-macos13";

fn plist(bytes: &[u8]) -> Dictionary {
    Value::from_reader(Cursor::new(bytes)).unwrap().into_dictionary().unwrap()
}

/// Verifies the signature of each processor's slice, and returns their cdhashes.
fn verify(file: &[u8], bundle: &[(macho::CsSlot, &[u8])]) -> Vec<String> {
    if let Ok(universal) = MachOFatFile32::parse(file) {
        return universal.arches().iter().flat_map(|arch| verify(arch.data(file).unwrap(), bundle)).collect();
    }
    let commands =
        || MachHeader64::<LE>::parse(file, 0).unwrap().load_commands(LE, file, 0).unwrap().map(Result::unwrap);
    let (last_segment, _) = commands().filter_map(|command| command.segment_64().unwrap()).last().unwrap();
    let (start, size) = last_segment.file_range(LE);
    assert!(start + size == file.len() as u64 && last_segment.vmsize(LE) >= size);

    let [command] = Vec::from_iter(commands().filter(|it| it.cmd() == macho::LC_CODE_SIGNATURE))[..] else { panic!() };
    let command: &LinkeditDataCommand<LE> = command.data().unwrap();
    let (code, signature) = file.split_at(command.dataoff.get(LE) as usize);
    assert_eq!((code.len() % 16, signature.len()), (0, command.datasize.get(LE) as usize));

    let mut blobs = command.code_signature(LE, file).unwrap().blobs();
    let (first, requirements) = (blobs.next().unwrap().unwrap(), blobs.next().unwrap().unwrap());
    let directory = first.code_directory().unwrap().unwrap();
    assert_eq!(directory.header().flags.get(object::BigEndian), macho::CS_ADHOC);
    assert_eq!(directory.code_limit(), code.len() as u64);
    for (page, index) in code.chunks(1 << directory.header().page_size).zip(0..) {
        assert_eq!(directory.code_hash(index).unwrap(), &Sha256::digest(page)[..], "page {index}");
    }
    for &(slot, bytes) in bundle.iter().chain(&[(requirements.slot(), requirements.data())]) {
        assert_eq!(directory.special_hash(slot).unwrap(), &Sha256::digest(bytes)[..], "{slot:?}");
    }
    vec![hex::encode(&Sha256::digest(first.data())[..20])]
}

/// Verifies an app's signature, and returns its Info.plist.
fn verify_app(files: &Unpacked, top: &str) -> Dictionary {
    let file = |name: &str| &files[&format!("{top}{name}")].1[..];
    let (info, seal) = ("Info.plist", "_CodeSignature/CodeResources");
    let program = format!("MacOS/{}", plist(file(info))["CFBundleExecutable"].as_string().unwrap());
    verify(file(&program), &[(macho::CSSLOT_INFOSLOT, file(info)), (macho::CSSLOT_RESOURCEDIR, file(seal))]);

    let mut sealed = plist(file(seal)).remove("files2").unwrap().into_dictionary().unwrap();
    for name in files.keys().map(|name| &name[top.len()..]).filter(|name| ![info, seal, &program].contains(name)) {
        let entry = sealed.remove(name).expect(name).into_dictionary().unwrap();
        if name.starts_with("MacOS/") {
            let choices = Vec::from_iter(verify(file(name), &[]).iter().map(|hash| format!("cdhash H\"{hash}\"")));
            assert_eq!(entry["requirement"].as_string().unwrap(), choices.join(" or "));
        } else {
            assert_eq!(entry["hash2"].as_data().unwrap(), &Sha256::digest(file(name))[..], "{name}");
        }
    }
    assert!(sealed.is_empty(), "{sealed:?}");
    plist(file(info))
}

#[test]
fn the_app_has_its_facts_its_icon_and_a_signature_over_every_file() {
    let studio = Studio::new(&MACOS);
    studio.write("game/game.yaml", "name: Th\u{e9} & 'Co'\nversion: 1.20-beta\nicon: icon.png");
    studio.write("game/caf\u{e9} & co.txt", "text");
    let (files, top) = (studio.shipped(), "The\u{301} & 'Co'.app/Contents/");
    assert_eq!(
        listing(&files, top),
        "Info.plist MacOS/LuaSF.dylib* MacOS/The\u{301} & 'Co'* MacOS/liblua.dylib* \
         Resources/game-data/cafe\u{301} & co.txt Resources/game-data/icon.png Resources/game-data/main.lua \
         Resources/icon.icns Resources/licenses/LuaSF/LICENSE Resources/licenses/SFML/license.md \
         Resources/luasf-game.txt _CodeSignature/CodeResources"
    );
    let info = verify_app(&files, top);
    for (key, value) in [
        ("CFBundleName", "Th\u{e9} & 'Co'"),
        ("CFBundleIdentifier", "luasf.game.Thu00e9----Co-"),
        ("CFBundleShortVersionString", "1.20.0"),
        ("CFBundleIconFile", "icon.icns"),
        ("LSMinimumSystemVersion", "13.0.0"),
    ] {
        assert_eq!(info[key].as_string(), Some(value));
    }
    let icons = icns::IconFamily::read(&files[&format!("{top}Resources/icon.icns")].1[..]).unwrap().elements;
    assert_eq!(Vec::from_iter(icons.iter().map(|icon| side_of_icon(&icon.data))), [32, 64, 128, 256]);
}

/// Linkers sign only ARM code, so an x64 program starts unsigned.
#[test]
fn unsigned_code_is_signed_if_its_header_has_room() {
    let mut studio = Studio::new(&MACOS);
    studio.package.info["platform"]["arch"] = "x64".into();
    studio.write("game/game.yaml", "name: Bricks");
    studio.package.put_library(Library { triple: INTEL, ..MACOS.library() }.build());
    studio.link_runner(INTEL, None, &[]);
    assert!(!verify_app(&studio.shipped(), "Bricks.app/Contents/").contains_key("CFBundleIconFile"));

    studio.link_runner(INTEL, None, &["-Wl,-headerpad,0"]);
    studio.ship(&[]).fails().says("no room for a signature").says("-headerpad");
}

#[cfg(target_os = "linux")]
#[test]
fn each_processor_of_a_universal_package_is_signed() {
    use crate::support::binaries::{llvm, run};

    let mut studio = Studio::new(&MACOS);
    studio.package.info["platform"]["arch"] = "arm64+x86_64".into();
    for (name, needs) in [("luasf-run", Some("@rpath/LuaSF.dylib")), ("LuaSF.dylib", None)] {
        for triple in [MACOS.triple, INTEL] {
            studio.write(triple, Library { triple, name, needs, flags: &[] }.build());
        }
        let universal = studio.package.path("bin").join(name);
        run(llvm("llvm-lipo", &studio.workspace).args(["-create", MACOS.triple, INTEL, "-output"]).arg(universal));
    }
    let files = studio.shipped();
    verify_app(&files, "Bricks.app/Contents/");
    assert_eq!(verify(&files["Bricks.app/Contents/MacOS/LuaSF.dylib"].1, &[]).len(), 2);
}
