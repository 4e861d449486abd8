//! The paths under output/ where the steps keep their results and records.
//!
//! Each variant is compiled from its own copy of the generated projects. Switching variants rewrites output/LuaSF but
//! does not touch that copy, so switching back compiles nothing.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::cmake::Config;
use crate::error::Hint;
use crate::info::{Origin, Platform};
use crate::platform::Compiler;
use crate::variant::Variant;
use crate::workspace::Workspace;

pub struct Layout {
    pub variant: Variant,
    root: PathBuf,
}

impl Layout {
    pub fn new(workspace: &Workspace, variant: Variant) -> Self {
        Self { variant, root: workspace.output().join("build").join(variant.name()) }
    }

    /// The layout of the variant that was generated last.
    pub fn current(workspace: &Workspace) -> Result<Self> {
        let origin = Origin::read(&workspace.output().join("LuaSF"))
            .ok()
            .with_context(|| format!("nothing is built in {}", workspace.root().display()))
            .hint("run `luasf all` there, or pick another workspace with -C")?;
        Ok(Self::new(workspace, origin.variant))
    }

    /// The folder of the embedded package.
    pub fn package(workspace: &Workspace) -> PathBuf {
        workspace.output().join("result").join("embedded")
    }

    /// The folder that holds this variant's LuaSF/ and LuaGlue/ projects.
    pub fn generated(&self) -> PathBuf {
        self.root.join("generated")
    }

    pub fn generated_record(&self) -> PathBuf {
        self.state("generated.json")
    }

    pub fn build(&self, target: &str, config: Config) -> PathBuf {
        self.root.join(format!("{target}-{config}"))
    }

    /// This variant's counterpart of any variant's build folder.
    pub fn sibling_of(&self, folder: &Path) -> PathBuf {
        self.root.join(folder.file_name().unwrap_or_default())
    }

    /// The build folder of a `luac` that runs on this machine, which a cross build's package includes.
    pub fn host_luac(&self, platform: &Platform) -> PathBuf {
        self.root.join(if platform.compiler == Compiler::Zig { "luac-zig" } else { "luac" })
    }

    /// The file that names the configuration last built for `target`.
    pub fn last_config(&self, target: &str) -> PathBuf {
        self.state(&format!("{target}.config"))
    }

    pub fn state(&self, name: &str) -> PathBuf {
        self.root.join("luasf").join(name)
    }
}
