//! Verifies, reads, checks out and archives one commit in the cache.

use std::io::Write;
use std::path::Path;

use anyhow::Result;
use flate2::Compression;
use flate2::write::GzEncoder;
use fs_err as fs;
use git2::build::CheckoutBuilder;
use git2::{FileMode, ObjectType, Oid, Repository, RepositoryInitOptions};

use crate::extract::Budget;
use crate::files::{self, Lock};

pub struct Snapshot {
    repository: Repository,
    commit: Oid,
    _lock: Lock,
}

struct File {
    path: String,
    blob: Oid,
    mode: i32,
}

/// Creates a repository that ignores the user's git templates and line-end settings.
pub fn create_repository(folder: &Path, bare: bool) -> Result<Repository> {
    let repository = Repository::init_opts(folder, RepositoryInitOptions::new().bare(bare).external_template(false))?;
    let mut settings = repository.config()?;
    settings.set_bool("core.autocrlf", false)?;
    settings.set_bool("core.longpaths", true)?;
    Ok(repository)
}

/// Checks `commit` out byte for byte, whatever the line-end settings.
pub fn force_checkout(clone: &Repository, commit: Oid) -> Result<()> {
    clone.set_head_detached(commit)?;
    Ok(clone.checkout_head(Some(CheckoutBuilder::new().force().disable_filters(true)))?)
}

/// Verifies that a repository holds every file of `commit` undamaged. libgit2 hashes each object that it reads.
pub fn check(folder: &Path, commit: Oid) -> Result<()> {
    let repository = Repository::open_bare(folder)?;
    list(&repository, commit)?.iter().try_for_each(|file| Ok(repository.find_blob(file.blob).map(drop)?))
}

/// Lists the commit's files, without submodules. Fails if they exceed the limits that apply to unpacked archives.
fn list(repository: &Repository, commit: Oid) -> Result<Vec<File>> {
    let (objects, mut budget, mut found) = (repository.odb()?, Budget::default(), Vec::new());
    let mut pending = vec![(String::new(), repository.find_commit(commit)?.tree()?)];
    while let Some((folder, tree)) = pending.pop() {
        for entry in &tree {
            let path = format!("{folder}{}", entry.name()?);
            match entry.kind() {
                Some(ObjectType::Tree) => {
                    budget.spend(Path::new(&path), 0)?;
                    pending.push((path + "/", repository.find_tree(entry.id())?));
                }
                Some(ObjectType::Blob) => {
                    budget.spend(Path::new(&path), objects.read_header(entry.id())?.0 as u64)?;
                    found.push(File { path, blob: entry.id(), mode: entry.filemode() });
                }
                _ => {}
            }
        }
    }
    Ok(found)
}

/// The contents of the commit's files whose paths are `wanted`.
pub fn read(repository: &Repository, commit: Oid, wanted: impl Fn(&str) -> bool) -> Result<files::Tree> {
    let chosen = list(repository, commit)?.into_iter().filter(|file| wanted(&file.path));
    chosen.map(|file| Ok((file.path, repository.find_blob(file.blob)?.content().to_vec()))).collect()
}

impl Snapshot {
    /// Opens a cache entry that has passed `check`. `lock` is the entry's lock, held until the snapshot is dropped.
    pub fn open(folder: &Path, commit: Oid, lock: Lock) -> Result<Self> {
        Ok(Self { repository: Repository::open_bare(folder)?, commit, _lock: lock })
    }

    pub fn commit(&self) -> String {
        self.commit.to_string()
    }

    pub fn read(&self, wanted: impl Fn(&str) -> bool) -> Result<files::Tree> {
        read(&self.repository, self.commit, wanted)
    }

    /// Makes `folder` a shallow clone that is independent of the cache.
    pub fn check_out(&self, folder: &Path, tag: &str) -> Result<()> {
        let git_dir = create_repository(folder, false)?.path().to_owned();
        for name in files::list(self.repository.path())?.iter().filter(|name| name.starts_with("objects/")) {
            files::create_parent(&git_dir.join(name))?;
            fs::copy(self.repository.path().join(name), git_dir.join(name))?;
        }
        files::write(&git_dir.join("shallow"), format!("{}\n", self.commit))?;
        files::write(&git_dir.join("info/exclude"), "/.luasf-*\n")?;

        let clone = Repository::open(folder)?;
        clone.reference(&format!("refs/tags/{tag}"), self.commit, false, "")?;
        force_checkout(&clone, self.commit)
    }

    /// Writes the files whose paths are `wanted` as a tar.gz with a single top-level folder.
    pub fn archive(&self, wanted: impl Fn(&str) -> bool, output: impl Write) -> Result<()> {
        let mut builder = tar::Builder::new(GzEncoder::new(output, Compression::fast()));
        for File { path, blob, mode } in list(&self.repository, self.commit)?.into_iter().filter(|it| wanted(&it.path))
        {
            let (name, blob) = (format!("source/{path}"), self.repository.find_blob(blob)?);
            let mut header = tar::Header::new_gnu();
            header.set_mode(if mode == i32::from(FileMode::Blob) { 0o644 } else { 0o755 });
            if mode == i32::from(FileMode::Link) {
                header.set_entry_type(tar::EntryType::Symlink);
                header.set_size(0);
                builder.append_link(&mut header, name, std::str::from_utf8(blob.content())?)?;
            } else {
                header.set_size(blob.size() as u64);
                builder.append_data(&mut header, name, blob.content())?;
            }
        }
        Ok(builder.into_inner()?.finish().map(drop)?)
    }
}
