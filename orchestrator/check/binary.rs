//! What an ELF, PE or Mach-O file, or a static library of them, says about itself.

use anyhow::Result;
use goblin::mach::{Mach, MachO, SingleArch, cputype};
use goblin::{Object, elf, pe};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Elf,
    Pe,
    MachO,
}

impl Kind {
    /// What an operating system loads, by its name in archive names.
    pub fn of_os(os: &str) -> Self {
        match os {
            "Windows" => Self::Pe,
            _ if os.starts_with("macOS") || os.starts_with("iOS") => Self::MachO,
            _ => Self::Elf,
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Elf => "ELF",
            Self::Pe => "PE",
            Self::MachO => "Mach-O",
        }
    }
}

/// Machine code for one processor.
#[derive(Debug)]
pub struct Code {
    pub kind: Kind,
    /// As archive names spell it, or `OTHER_ARCH`.
    pub arch: &'static str,
    /// The libraries that it loads.
    pub needs: Vec<String>,
    /// Every other place that it names, with what the place is for.
    pub paths: Vec<(&'static str, String)>,
}

const OTHER_ARCH: &str = "another processor";

/// What `Code::arch` is for an architecture in an archive's name.
pub fn known_arch(name: &str) -> &'static str {
    match name.to_lowercase().as_str() {
        "x64" | "x86_64" => "x64",
        "x86" => "x86",
        "arm64" => "ARM64",
        "arm" => "ARM",
        _ => OTHER_ARCH,
    }
}

/// All the code in a file: one piece for a library, and one for each member of a static or universal one.
pub fn read(bytes: &[u8]) -> Result<Vec<Code>> {
    if bytes.len() < 16 {
        return Ok(Vec::new());
    }
    if bytes.starts_with(b"MZ") {
        return Ok(vec![read_pe(bytes)?]);
    }
    Ok(match Object::parse(bytes)? {
        Object::Elf(file) => vec![read_elf(&file)],
        Object::COFF(file) => vec![Code::bare(Kind::Pe, pe_arch(file.header.machine))],
        Object::Mach(Mach::Binary(file)) => vec![read_mach(&file)],
        Object::Mach(Mach::Fat(slices)) => {
            let mut code = Vec::new();
            for (slice, place) in slices.into_iter().zip(slices.iter_arches()) {
                code.push(match slice? {
                    SingleArch::MachO(file) => read_mach(&file),
                    SingleArch::Archive(_) => Code::bare(Kind::MachO, mach_arch(place?.cputype)),
                });
            }
            code
        }
        // Import stubs and bitcode are members too, and are not object files. Archives do not nest.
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
    fn bare(kind: Kind, arch: &'static str) -> Self {
        Self { kind, arch, needs: Vec::new(), paths: Vec::new() }
    }
}

fn read_elf(file: &elf::Elf) -> Code {
    let arch = match file.header.e_machine {
        elf::header::EM_X86_64 => "x64",
        elf::header::EM_386 => "x86",
        elf::header::EM_AARCH64 => "ARM64",
        elf::header::EM_ARM => "ARM",
        _ => OTHER_ARCH,
    };
    let search = file.rpaths.iter().chain(&file.runpaths).flat_map(|list| list.split(':'));
    let paths = search
        .map(|path| ("rpath", path))
        .chain(file.soname.map(|name| ("soname", name)))
        .chain(file.interpreter.map(|path| ("loader", path)))
        .map(|(role, path)| (role, path.to_owned()));
    Code { kind: Kind::Elf, arch, needs: owned(&file.libraries), paths: paths.collect() }
}

fn read_pe(bytes: &[u8]) -> Result<Code> {
    // Signatures and resources say nothing about linking, and the compiler's own DLLs have unusual ones.
    let mut options = pe::options::ParseOptions::default();
    options.parse_attribute_certificates = false;
    options.parse_resources = false;
    let file = pe::PE::parse_with_opts(bytes, &options)?;
    Ok(Code { needs: owned(&file.libraries), ..Code::bare(Kind::Pe, pe_arch(file.header.coff_header.machine)) })
}

fn pe_arch(machine: u16) -> &'static str {
    match machine {
        pe::header::COFF_MACHINE_X86_64 => "x64",
        pe::header::COFF_MACHINE_X86 => "x86",
        pe::header::COFF_MACHINE_ARM64 => "ARM64",
        pe::header::COFF_MACHINE_ARMNT => "ARM",
        _ => OTHER_ARCH,
    }
}

fn read_mach(file: &MachO) -> Code {
    let paths = file
        .rpaths
        .iter()
        .map(|path| ("rpath", *path))
        .chain(file.name.map(|name| ("install name", name)))
        .map(|(role, path)| (role, path.to_owned()));
    // The first library is the file itself.
    let needs = owned(file.libs.get(1..).unwrap_or_default());
    Code { kind: Kind::MachO, arch: mach_arch(file.header.cputype), needs, paths: paths.collect() }
}

fn mach_arch(cpu: cputype::CpuType) -> &'static str {
    match cpu {
        cputype::CPU_TYPE_X86_64 => "x64",
        cputype::CPU_TYPE_X86 => "x86",
        cputype::CPU_TYPE_ARM64 => "ARM64",
        cputype::CPU_TYPE_ARM => "ARM",
        _ => OTHER_ARCH,
    }
}

fn owned(names: &[&str]) -> Vec<String> {
    names.iter().map(ToString::to_string).collect()
}
