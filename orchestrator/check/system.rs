//! The libraries that a package may expect to find on its users' machines.

use std::path::Path;

use crate::platform::ObjectFormat;

/// DLLs that every Windows 10 has. The C++ runtime (msvcp*, vcruntime*) is not among them.
const WINDOWS: &str = "advapi32 bcrypt cfgmgr32 combase comctl32 comdlg32 crypt32 d3d11 d3d12 d3dcompiler_47 dbghelp \
    dinput8 dnsapi dwmapi dwrite dxgi gdi32 hid imm32 iphlpapi kernel32 mswsock msvcrt ncrypt ntdll ole32 oleaut32 \
    opengl32 rpcrt4 secur32 setupapi shcore shell32 shlwapi ucrtbase user32 userenv usp10 uxtheme version winmm ws2_32";

/// The debug runtimes. Visual Studio installs them, and its licence forbids redistributing them.
const WINDOWS_DEBUG: &str = "msvcp140d msvcp140_1d msvcp140_2d msvcp140d_atomic_wait ucrtbased vcruntime140d \
    vcruntime140_1d";

/// The C and C++ runtimes and the desktop libraries that any Linux desktop has.
const LINUX: &str = "libatomic libc libdl libgcc_s libm libpthread libresolv librt libstdc++ \
    libEGL libGL libGLESv1_CM libGLESv2 libGLX libOpenGL libX11 libXcursor libXi libXrandr libdrm libgbm libudev";

/// SFML's dependencies that a Linux distribution can provide. A desktop may lack them, or have other versions.
const DISTRIBUTION: &str = "libFLAC libfreetype libharfbuzz libmbedcrypto libmbedtls libmbedx509 libogg libssh2 \
    libvorbis libvorbisenc libvorbisfile libz";

fn lists(list: &str, name: &str) -> bool {
    list.split_whitespace().any(|listed| listed == name)
}

fn lists_elf(list: &str, library: &str) -> bool {
    library.split_once(".so").is_some_and(|(name, _)| lists(list, name))
}

pub fn is_from_distribution(library: &str) -> bool {
    lists_elf(DISTRIBUTION, library)
}

/// Whether the system provides `library`. `debug` also accepts Visual Studio's debug runtimes.
pub fn provides(format: ObjectFormat, library: &str, debug: bool) -> bool {
    match format {
        ObjectFormat::Pe => {
            let library = library.to_lowercase();
            let name = library.trim_end_matches(".dll");
            name.starts_with("api-ms-win-") || lists(WINDOWS, name) || (debug && lists(WINDOWS_DEBUG, name))
        }
        ObjectFormat::MachO => library.starts_with("/usr/lib/") || library.starts_with("/System/Library/"),
        ObjectFormat::Elf => {
            library.starts_with("ld-linux") || lists_elf(LINUX, library) || is_from_distribution(library)
        }
    }
}

/// Whether a sysroot has `library` in a library folder, or in a multiarch subfolder of one.
pub fn sysroot_has(sysroot: &Path, library: &str) -> bool {
    ["lib", "lib64", "usr/lib", "usr/lib64"].iter().any(|folder| {
        let mut files = walkdir::WalkDir::new(sysroot.join(folder)).max_depth(2).into_iter().flatten();
        files.any(|file| file.file_name() == library)
    })
}
