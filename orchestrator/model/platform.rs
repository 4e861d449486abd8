//! Operating systems, architectures and compilers, with everything that `luasf` knows about each.
//!
//! runtime/LuaSF/cmake/Platform.cmake reports them under these names. Any other name from CMake becomes `Other`.

use std::fmt;

use goblin::elf::header as elf;
use goblin::mach::cputype as mach;
use goblin::pe::header as pe;
use serde::{Deserialize, Serialize};

/// Declares an enum from each case's name, as archive names spell it, and its aliases. Names compare
/// case-insensitively.
macro_rules! named {
    ($enum:ident { $($case:ident = $name:literal $(| $alias:literal)*),+ }) => {
        #[derive(Clone, Debug, Serialize, Deserialize)]
        #[serde(from = "String")]
        pub enum $enum {
            $(#[serde(rename = $name)] $case,)+
            #[serde(untagged)]
            Other(String),
        }

        impl<T: AsRef<str>> From<T> for $enum {
            fn from(word: T) -> Self {
                let is_among = |names: &[&str]| names.iter().any(|name| name.eq_ignore_ascii_case(word.as_ref()));
                $(if is_among(&[$name $(, $alias)*]) { return Self::$case; })+
                Self::Other(word.as_ref().to_owned())
            }
        }

        impl fmt::Display for $enum {
            fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
                out.pad(match self { $(Self::$case => $name,)+ Self::Other(name) => name })
            }
        }

        impl PartialEq for $enum {
            fn eq(&self, other: &Self) -> bool {
                self.to_string().eq_ignore_ascii_case(&other.to_string())
            }
        }
    };
}

named!(System {
    Linux = "Linux", Windows = "Windows", MacOs = "macOS" | "Darwin", Ios = "iOS", IosSimulator = "iOSSimulator",
    Android = "Android", Ohos = "OHOS"
});
named!(Arch { X64 = "x64" | "x86_64" | "amd64", X86 = "x86" | "i386" | "i686", Arm64 = "ARM64" | "aarch64", Arm = "ARM" });
named!(Compiler { Gcc = "gcc" | "GNU", Clang = "clang" | "AppleClang", Msvc = "MSVC", Zig = "zig" });

/// The file format of executables and libraries.
#[derive(Clone, Copy, Debug, PartialEq, Eq, derive_more::Display)]
pub enum ObjectFormat {
    #[display("ELF")]
    Elf,
    #[display("PE")]
    Pe,
    #[display("Mach-O")]
    MachO,
}

impl System {
    pub fn is_host(&self) -> bool {
        *self == std::env::consts::OS.into()
    }

    pub fn object_format(&self) -> ObjectFormat {
        match self {
            Self::Windows => ObjectFormat::Pe,
            Self::MacOs | Self::Ios | Self::IosSimulator => ObjectFormat::MachO,
            Self::Linux | Self::Android | Self::Ohos | Self::Other(_) => ObjectFormat::Elf,
        }
    }

    /// Whether SFML compiles its Vulkan support.
    pub fn has_vulkan(&self) -> bool {
        !matches!(self, Self::MacOs | Self::Ios | Self::IosSimulator | Self::Android)
    }
}

impl Arch {
    pub fn is_host(&self) -> bool {
        *self == std::env::consts::ARCH.into()
    }

    /// The architecture that the machine `number` in an object file's header stands for.
    pub fn of_header(format: ObjectFormat, number: impl Into<u32>) -> Option<Self> {
        let number = number.into();
        let in_format_order = [
            (Self::X64, [elf::EM_X86_64.into(), pe::COFF_MACHINE_X86_64.into(), mach::CPU_TYPE_X86_64]),
            (Self::X86, [elf::EM_386.into(), pe::COFF_MACHINE_X86.into(), mach::CPU_TYPE_X86]),
            (Self::Arm64, [elf::EM_AARCH64.into(), pe::COFF_MACHINE_ARM64.into(), mach::CPU_TYPE_ARM64]),
            (Self::Arm, [elf::EM_ARM.into(), pe::COFF_MACHINE_ARMNT.into(), mach::CPU_TYPE_ARM]),
        ];
        in_format_order.into_iter().find(|(_, numbers)| numbers[format as usize] == number).map(|(arch, _)| arch)
    }

    /// The architectures that a binary must contain, with `None` for one that `of_header` does not know. A universal
    /// build such as `arm64+x86_64` has several.
    pub fn slices(&self) -> Vec<Option<Self>> {
        self.to_string().split('+').map(|name| Some(name.into()).filter(|it| !matches!(it, Self::Other(_)))).collect()
    }
}
