//! Fetches one tagged commit, without its history, into the cache.

use std::path::Path;

use anyhow::{Context, Result, anyhow};
use git2::{AutotagOption, Direction, ErrorCode, FetchOptions, Oid, ProxyOptions, RemoteCallbacks, Repository};
use luasf::config;

use super::location::{self, Location};
use super::network::{Network, check_download_size};
use super::pins;
use super::snapshot::{self, Snapshot};
use crate::error::Hint;
use crate::files::{self, Lock, Stage};
use crate::retry::Failure;
use crate::variant::Variant;
use crate::{hash, ui};

const BUCKET: &str = "git-v1";

pub struct Request<'a> {
    pub title: &'a str,
    pub location: &'a Location,
    /// A tag, a branch or a full commit id.
    pub tag: &'a str,
    /// The commit that the tag must point to. `None` accepts whatever it points to now.
    pub commit: Option<&'a str>,
    /// The variant to name in the hint to run `luasf pin`.
    pub variant: Variant,
}

/// A tag as the server resolves it.
struct Resolved {
    refspec: String,
    commit: Oid,
}

pub fn fetch(network: &Network, request: &Request) -> Result<Snapshot> {
    let Request { title, tag, .. } = *request;
    let location = &rewritten(request.location)?;
    let commit = match request.commit {
        Some(commit) => Oid::from_str(commit)?,
        None => network.retry(("Resolving", title), location, |_| resolve(location, tag))?.0.commit,
    };

    // The cache key includes the tag, so that a pin with a new tag and an old commit is checked against the server.
    let name = format!("{commit}-{}", &hash::sha256(tag)[..8]);
    let lock = Lock::acquire(&network.cached(BUCKET, &format!("{name}.lock")), &format!("the cache of {title}"))?;
    let entry = network.cached(BUCKET, &name);
    files::recover(&entry)?;
    if entry.exists() && snapshot::check(&entry, commit).is_err() {
        ui::warning(format_args!("the cached {title} is damaged; fetching it again"));
        files::discard(&entry)?;
    }
    if !entry.exists() {
        let (stage, task) = network.retry(("Fetching", title), location, |task| {
            let Resolved { refspec, commit: actual } = resolve(location, tag)?;
            if actual != commit {
                return Err(moved(request, commit, actual).into());
            }
            let stage = Stage::beside(&entry)?;
            transfer(location, &refspec, commit, stage.path(), task)?;
            files::write(&stage.path().join("shallow"), format!("{commit}\n"))?;
            snapshot::check(stage.path(), commit)?;
            Ok(stage)
        })?;
        stage.commit()?;
        task.finish("Fetched", title);
    }
    Snapshot::open(&entry, commit, lock)
}

fn moved(request: &Request, expected: Oid, actual: Oid) -> anyhow::Error {
    anyhow!("the tag {} is not at the pinned commit\n    expected {expected}\n    actual   {actual}", request.tag)
        .hint(format!("if you trust the new commit, run `{}`", request.variant.command("pin")))
}

/// An empty in-memory repository, which gives access to the user's git configuration.
fn blank() -> Result<Repository, git2::Error> {
    Repository::from_odb(git2::Odb::new()?)
}

/// Applies a `url.<base>.insteadOf` setting that maps `location` to a local path. libgit2 applies the others itself.
fn rewritten(location: &Location) -> Result<Location> {
    let Location::Remote(url) = location else { return Ok(location.clone()) };
    match Location::parse(blank()?.remote_anonymous(url.as_str())?.url()?, Path::new("")) {
        Ok(local @ Location::Local(_)) => Ok(local),
        _ => Ok(location.clone()),
    }
}

/// Opens the remote `url`. The user's git configuration is ignored if it rewrites `url` to SSH, which our libgit2
/// lacks.
fn remote<'a>(repository: &'a Repository, url: &str) -> Result<git2::Remote<'a>, git2::Error> {
    if location::is_ssh(repository.remote_anonymous(url)?.url()?) {
        repository.set_config(&git2::Config::new()?)?;
    }
    repository.remote_anonymous(url)
}

fn proxy() -> ProxyOptions<'static> {
    let mut options = ProxyOptions::new();
    options.auto();
    options
}

/// Opens a local repository. `NAME.git` also finds a clone in the folder `NAME`.
fn open_local(path: &Path) -> Result<Repository> {
    let cloned = path.extension().is_some_and(|extension| extension == "git") && !path.exists();
    Repository::open(if cloned { path.with_extension("") } else { path.to_owned() })
        .map_err(|error| anyhow!("{}", error.message()))
}

/// Lists the references at `location`. The commit of an annotated tag is listed as `TAG^{}`.
fn references(location: &Location) -> Result<Vec<(String, Oid)>, Failure> {
    let url = match location {
        Location::Remote(url) => url,
        Location::Local(path) => {
            let repository = open_local(path)?;
            let all = repository.references()?.chain([repository.find_reference("HEAD")]).flatten();
            let peeled = |it: git2::Reference| Some((it.name().ok()?.to_owned(), it.peel_to_commit().ok()?.id()));
            return Ok(all.filter_map(peeled).collect());
        }
    };
    let repository = blank()?;
    let mut remote = remote(&repository, url.as_str())?;
    let connection = remote.connect_auth(Direction::Fetch, None, Some(proxy())).map_err(|error| {
        let cause = anyhow!("{}", error.message());
        // GitHub asks for credentials when a repository does not exist.
        if error.code() == ErrorCode::Auth || error.message().ends_with("status code: 404") {
            Failure::Final(cause.context("there is no such repository, or it is private"))
        } else {
            Failure::Unreachable(cause)
        }
    })?;
    Ok(connection.list()?.iter().map(|head| (head.name().to_owned(), head.oid())).collect())
}

fn resolve(location: &Location, tag: &str) -> Result<Resolved, Failure> {
    let references = references(location)?;
    if pins::is_hex(tag, 40) {
        return Ok(Resolved { refspec: tag.to_lowercase(), commit: Oid::from_str(tag)? });
    }
    let find = |name: &str| references.iter().find(|(known, _)| known == name).map(|(_, commit)| *commit);
    let branch = tag.strip_prefix("origin/").unwrap_or(tag);
    let names = [format!("refs/tags/{tag}"), format!("refs/heads/{branch}"), tag.to_owned()];
    let resolved = names.into_iter().find_map(|refspec| {
        let commit = find(&format!("{refspec}^{{}}")).or_else(|| find(&refspec))?;
        Some(Resolved { refspec, commit })
    });
    let tags = references.iter().filter_map(|(name, _)| name.strip_prefix("refs/tags/"));
    Ok(resolved.with_context(|| format!("it has no tag `{tag}`{}", config::did_you_mean(tag, tags)))?)
}

/// Creates a bare repository in `into`, and fetches the commit into it.
fn transfer(location: &Location, refspec: &str, commit: Oid, into: &Path, task: &ui::Task) -> Result<(), Failure> {
    let repository = snapshot::create_repository(into, true)?;
    let url = match location {
        Location::Remote(url) => url,
        Location::Local(path) => return Ok(pack_local(&open_local(path)?, commit, &repository)?),
    };
    let mut received = 0;
    let mut callbacks = RemoteCallbacks::new();
    callbacks.transfer_progress(|progress| {
        received = progress.received_bytes() as u64;
        task.progress(progress.received_objects() as u64, progress.total_objects() as u64, ui::size(received));
        check_download_size(received).is_ok()
    });
    let mut options = FetchOptions::new();
    options.depth(1).download_tags(AutotagOption::None).proxy_options(proxy()).remote_callbacks(callbacks);
    let outcome = remote(&repository, url.as_str())?.download(&[refspec], Some(&mut options));
    drop(options);
    check_download_size(received)?;
    outcome.map_err(|error| Failure::Transient(anyhow!("the fetch broke off: {}", error.message())))
}

/// Copies one commit between local repositories. libgit2's local transport would copy the whole history.
fn pack_local(source: &Repository, commit: Oid, cache: &Repository) -> Result<()> {
    // Turns off delta compression, which takes far longer than it saves. The source's configuration file is not
    // changed.
    let mut settings = cache.config()?;
    settings.set_i64("core.bigFileThreshold", 1)?;
    source.set_config(&settings)?;
    let mut pack = source.packbuilder()?;
    pack.insert_commit(commit)?;
    Ok(pack.write(&cache.path().join("objects/pack"), 0o644)?)
}
