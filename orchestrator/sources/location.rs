//! The URL or local path that a source is fetched from.

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, bail};
use reqwest::Url;

#[derive(Clone, Debug, PartialEq, derive_more::Display)]
pub enum Location {
    #[display("{}", without_password(_0.as_str()))]
    Remote(Url),
    #[display("{}", _0.display())]
    Local(PathBuf),
}

impl Location {
    /// Parses a URL or a path. A relative path is resolved against `base`.
    pub fn parse(text: &str, base: &Path) -> Result<Self> {
        if is_ssh(text) {
            bail!("cannot use {text}: luasf has no SSH; give an https URL, or the path of a clone");
        }
        if !text.contains("://") {
            let in_home = text.strip_prefix("~/").and_then(|rest| Some(dirs::home_dir()?.join(rest)));
            return Ok(Self::Local(in_home.unwrap_or_else(|| base.join(text))));
        }
        let url = Url::parse(text).map_err(|problem| anyhow!("{} is not a URL: {problem}", without_password(text)))?;
        match url.scheme() {
            "https" | "http" | "git" => Ok(Self::Remote(url)),
            "file" => url.to_file_path().map(Self::Local).map_err(|()| anyhow!("{url} is not an absolute path")),
            _ => bail!("cannot use {}: the URL must be https, http, git or file", without_password(text)),
        }
    }
}

/// Whether `text` has the form `ssh://host/path` or `user@host:path`.
pub fn is_ssh(text: &str) -> bool {
    let host = text.split_once(':').map_or("", |(host, _)| host);
    host == "ssh" || (host.contains('@') && !host.contains(['/', '\\']))
}

/// Expands `owner/name` to a GitHub URL, unless `base` has a folder of that name.
pub fn repository_url(text: &str, base: &Path) -> String {
    let is_name = |part: &str| {
        !part.is_empty() && part.chars().all(|letter| letter.is_ascii_alphanumeric() || "-_.".contains(letter))
    };
    match text.split_once('/') {
        Some((owner, name)) if is_name(owner) && is_name(name) && !owner.contains('.') && !base.join(text).exists() => {
            format!("https://github.com/{owner}/{}.git", name.trim_end_matches(".git"))
        }
        _ => text.to_owned(),
    }
}

/// Removes the credentials from a URL, for messages and packages. That includes the user name, which often holds a
/// token.
pub fn without_password(text: &str) -> String {
    let stripped = || {
        let (scheme, rest) = text.split_once("://")?;
        // A `/` in the password makes the URL invalid, but the password must still be removed.
        let authority = if Url::parse(text).is_ok() { rest.split('/').next()? } else { rest };
        let at = authority.rfind('@')?;
        Some(format!("{scheme}://{}", &rest[at + 1..]))
    };
    stripped().unwrap_or_else(|| text.to_owned())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn a_repository_is_a_github_name_a_url_or_a_path() {
        let base = tempfile::tempdir().unwrap();
        fs_err::create_dir_all(base.path().join("forks/SFML")).unwrap();
        let read = |text| Location::parse(&repository_url(text, base.path()), base.path());
        assert_eq!(read("SFML/SFML").unwrap().to_string(), "https://github.com/SFML/SFML.git");
        assert_eq!(read("https://me:secret@host.invalid/a.git").unwrap().to_string(), "https://host.invalid/a.git");
        for path in ["forks/SFML", "../SFML", "./a", "my forks/SFML"] {
            assert_eq!(read(path).unwrap(), Location::Local(base.path().join(path)));
        }
        assert!(read("git@host.invalid:a/b.git").unwrap_err().to_string().contains("no SSH"));
    }

    proptest! {
        #![proptest_config(crate::seeded_cases())]

        #[test]
        fn no_password_is_shown(scheme in "(https|git|ftp)", before in "[a-z/:%+=]{0,3}", after in "[a-z/@:#?]{0,3}") {
            let text = format!("{scheme}://me:x{before}SECRET{after}@host.invalid/a.git");
            let shown = Location::parse(&text, Path::new("")).map_or_else(|error| error.to_string(), |it| it.to_string());
            prop_assert!(!shown.contains("SECRET"), "{}", shown);
        }
    }
}
