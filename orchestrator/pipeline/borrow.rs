//! Copies the object files of SFML's dependencies from another variant's build, so that each target compiles them once.
//!
//! An object is borrowed only if compiling it would give the same result: the other build's record shows that the
//! tools, the system headers and the object are unchanged, and both builds have the same command and the same sources.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use anyhow::Result;
use fs_err as fs;

use super::Layout;
use crate::cmake::{Compilation, Ninja, Project};
use crate::variant::Variant;
use crate::workspace::Workspace;
use crate::{files, info, ui};

/// The folder of a build in which FetchContent keeps the dependencies' sources and objects.
pub const DEPENDENCIES: &str = "_deps";
/// Lists the system headers that the borrowed objects were compiled from, which this folder's Ninja never learns.
const HEADERS: &str = ".cmake/borrowed-headers.json";

/// Another variant's build folder for the same target and configuration.
struct Lender {
    folder: PathBuf,
    /// The part of a path that names the lender's variant, and the same for the borrower, with either separator.
    renames: [(String, String); 2],
    commands: BTreeMap<String, String>,
    files_read: BTreeMap<String, Vec<String>>,
    /// The subfolders of `_deps` in which the borrower has a file that the lender lacks. It could shadow a header.
    grown: BTreeSet<String>,
}

/// Copies what it can into the configured `project`, and returns the CMake targets that are left with nothing to compile.
///
/// `is_intact` tells whether another build folder, and the tools and system files that it used, are as they were.
pub fn borrow(workspace: &Workspace, project: &Project, is_intact: impl Fn(&Path) -> bool) -> Result<Vec<String>> {
    let folder = &project.folder;
    files::remove(&folder.join(HEADERS))?;
    let place = |variant| Layout::new(workspace, variant).sibling_of(folder);
    let own = Variant::ALL.into_iter().find(|&variant| place(variant) == *folder);
    let others = Variant::ALL.into_iter().filter(|&it| Some(it) != own && place(it).join(DEPENDENCIES).is_dir());
    let others = Vec::from_iter(others.filter(|&variant| is_intact(&place(variant))));
    // With several configurations, Ninja lists the commands of the default one only.
    let ninja = Ninja::of(folder).filter(|_| !others.is_empty() && !folder.join("CMakeFiles/common.ninja").exists());
    let Some((own, ninja)) = own.zip(ninja) else { return Ok(Vec::new()) };

    let mut wanted = BTreeMap::<String, Vec<Compilation>>::new();
    for compilation in ninja.compilations()? {
        if let Some(target) = dependency_target(&compilation) {
            wanted.entry(target).or_default().push(compilation);
        }
    }
    let (mut borrowed, mut headers) = (Vec::new(), BTreeSet::new());
    for variant in others {
        let Some(lender) = Lender::open(&place(variant), variant, folder, own)? else { continue };
        for (target, compilations) in std::mem::take(&mut wanted) {
            let Some(read) = lender.system_headers(workspace, folder, &compilations) else {
                wanted.insert(target, compilations);
                continue;
            };
            for Compilation { output, .. } in &compilations {
                files::write(&folder.join(output), fs::read(lender.folder.join(output))?)?;
            }
            ui::detail("Borrowing", format_args!("{target} from the build of {variant} SFML"));
            borrowed.push(target);
            headers.extend(read);
        }
    }
    files::write(&folder.join(HEADERS), serde_json::to_vec(&headers)?)?;
    Ok(borrowed)
}

/// The system headers of the objects that `folder` has borrowed. After a change to one, the objects are stale.
pub fn headers(folder: &Path) -> Vec<PathBuf> {
    info::read_json(&folder.join(HEADERS)).unwrap_or_default()
}

/// The target of a dependency's C or C++ object, whose path is `_deps/…/CMakeFiles/TARGET.dir/…`.
fn dependency_target(compilation: &Compilation) -> Option<String> {
    let output = compilation.output.replace('\\', "/");
    let target = output.strip_prefix(DEPENDENCIES)?.split_once("/CMakeFiles/")?.1.split_once(".dir/")?.0;
    (!files::has_extension(Path::new(&compilation.file), &["rc"])).then(|| target.to_owned())
}

impl Lender {
    fn open(folder: &Path, variant: Variant, borrower: &Path, own: Variant) -> Result<Option<Self>> {
        let Some(ninja) = Ninja::of(folder) else { return Ok(None) };
        let part = |variant, separator: &str| format!("output/build/{variant}/").replace('/', separator);
        let theirs = BTreeSet::from_iter(files::list(&folder.join(DEPENDENCIES))?);
        let added = files::list(&borrower.join(DEPENDENCIES))?.into_iter().filter(|name| !theirs.contains(name));
        Ok(Some(Self {
            folder: dunce::canonicalize(folder)?,
            renames: ["/", "\\"].map(|separator| (part(variant, separator), part(own, separator))),
            commands: ninja.compilations()?.into_iter().map(|it| (it.output, it.command)).collect(),
            files_read: ninja.files_read()?,
            grown: added.filter_map(|name| Some(format!("{DEPENDENCIES}/{}", name.split_once('/')?.0))).collect(),
        }))
    }

    /// `text` with the borrower's folders in place of the lender's.
    fn translate(&self, text: &str) -> String {
        self.renames.iter().fold(text.to_owned(), |text, (theirs, ours)| text.replace(theirs, ours))
    }

    /// Returns the system headers that the lender's objects were compiled from, or `None` if the commands might give
    /// other objects in `borrower`.
    fn system_headers(&self, workspace: &Workspace, borrower: &Path, all: &[Compilation]) -> Option<Vec<PathBuf>> {
        let mut read = BTreeSet::new();
        for Compilation { command, file, output } in all {
            let searched = command.replace('\\', "/");
            // Every variant has other files at this one path.
            let searches_sfml = searched.contains("third_party/SFML/");
            let has_grown = self.grown.iter().any(|folder| searched.contains(folder));
            let object = fs::read(self.folder.join(output)).ok()?;
            let names_lender = memchr::memmem::find(&object, self.renames[0].0.as_bytes()).is_some();
            if self.translate(self.commands.get(output)?) != *command || searches_sfml || has_grown || names_lender {
                return None;
            }
            read.extend(self.files_read.get(output)?.iter().cloned());
            // cl reports the headers of a source, but not the source.
            read.insert(self.renames.iter().fold(file.clone(), |file, (theirs, ours)| file.replace(ours, theirs)));
        }

        let of_variants = [workspace.third_party().join("SFML"), workspace.output()].map(|it| files::real_path(&it));
        let mut headers = Vec::new();
        for name in read {
            let path = dunce::canonicalize(self.folder.join(&name)).ok()?;
            if let Ok(inside) = path.strip_prefix(&self.folder) {
                let (theirs, ours) = (fs::read(&path).ok()?, fs::read(borrower.join(inside)).ok()?);
                // A unity file includes its sources by their absolute paths.
                (theirs == ours || self.translate(str::from_utf8(&theirs).ok()?).as_bytes() == ours).then_some(())?;
            } else if of_variants.iter().any(|folder| path.starts_with(folder)) {
                return None;
            } else {
                // The path as the compiler spelled it may be a link that is later turned elsewhere.
                headers.extend([path].into_iter().chain(Some(PathBuf::from(name)).filter(|it| it.is_absolute())));
            }
        }
        Some(headers)
    }
}
