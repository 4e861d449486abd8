//! Makes Cargo embed the data folders again when a file in them is edited, added or removed.

fn main() {
    for folder in ["runtime", "toolchains", "variants"] {
        println!("cargo::rerun-if-changed={folder}");
    }
}
