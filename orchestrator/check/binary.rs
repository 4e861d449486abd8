//! Reads the architecture and the dependencies of ELF, PE and Mach-O files, and of static libraries.

use anyhow::Result;
use goblin::mach::{Mach, MachO, SingleArch};
use goblin::{Object, elf, pe};

use crate::platform::{Arch, ObjectFormat};

/// One executable, shared library or object file, for one processor.
#[derive(Debug)]
pub struct Code {
    pub format: ObjectFormat,
    /// `None` if `luasf` does not know the architecture.
    pub arch: Option<Arch>,
    /// The shared libraries that the code loads.
    pub needs: Vec<String>,
    /// The other paths that the code contains, each with its role, such as "rpath".
    pub paths: Vec<(&'static str, String)>,
}

/// Parses a file. A static library has one `Code` for each member, and a universal binary one for each processor.
pub fn read(bytes: &[u8]) -> Result<Vec<Code>> {
    if bytes.len() < 16 {
        return Ok(Vec::new());
    }
    if bytes.starts_with(b"MZ") {
        return Ok(vec![read_pe(bytes)?]);
    }
    Ok(match Object::parse(bytes)? {
        Object::Elf(file) => vec![read_elf(&file)],
        Object::COFF(file) => vec![Code::bare(ObjectFormat::Pe, file.header.machine)],
        Object::Mach(Mach::Binary(file)) => vec![read_mach(&file)],
        Object::Mach(Mach::Fat(slices)) => {
            let mut code = Vec::new();
            for (slice, place) in slices.into_iter().zip(slices.iter_arches()) {
                code.push(match slice? {
                    SingleArch::MachO(file) => read_mach(&file),
                    SingleArch::Archive(_) => Code::bare(ObjectFormat::MachO, place?.cputype),
                });
            }
            code
        }
        // Members that are not object files, such as import stubs and bitcode, are skipped, and so are nested archives.
        Object::Archive(archive) => (0..archive.len())
            .filter_map(|index| archive.get_at(index))
            .filter_map(|member| bytes.get(usize::try_from(member.offset).ok()?..)?.get(..member.size()))
            .filter(|member| !member.starts_with(goblin::archive::MAGIC))
            .flat_map(|member| read(member).unwrap_or_default())
            .collect(),
        _ => Vec::new(),
    })
}

impl Code {
    fn bare(format: ObjectFormat, machine: impl Into<u32>) -> Self {
        Self { format, arch: Arch::of_header(format, machine), needs: Vec::new(), paths: Vec::new() }
    }
}

fn read_elf(file: &elf::Elf) -> Code {
    let search = file.rpaths.iter().chain(&file.runpaths).flat_map(|list| list.split(':'));
    let paths = search
        .map(|path| ("rpath", path))
        .chain(file.soname.map(|name| ("soname", name)))
        .chain(file.interpreter.map(|path| ("loader", path)))
        .map(|(role, path)| (role, path.to_owned()));
    Code {
        needs: owned(&file.libraries),
        paths: paths.collect(),
        ..Code::bare(ObjectFormat::Elf, file.header.e_machine)
    }
}

fn read_pe(bytes: &[u8]) -> Result<Code> {
    // Signatures and resources do not affect linking, and those of the compiler's own DLLs are unusual.
    let mut options = pe::options::ParseOptions::default();
    options.parse_attribute_certificates = false;
    options.parse_resources = false;
    let file = pe::PE::parse_with_opts(bytes, &options)?;
    Ok(Code { needs: owned(&file.libraries), ..Code::bare(ObjectFormat::Pe, file.header.coff_header.machine) })
}

fn read_mach(file: &MachO) -> Code {
    let paths = file
        .rpaths
        .iter()
        .map(|path| ("rpath", *path))
        .chain(file.name.map(|name| ("install name", name)))
        .map(|(role, path)| (role, path.to_owned()));
    // goblin lists the file itself as the first library.
    let needs = owned(file.libs.get(1..).unwrap_or_default());
    Code { needs, paths: paths.collect(), ..Code::bare(ObjectFormat::MachO, file.header.cputype) }
}

fn owned(names: &[&str]) -> Vec<String> {
    names.iter().map(ToString::to_string).collect()
}
