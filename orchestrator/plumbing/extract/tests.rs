use std::io::{Cursor, Write};

use proptest::prelude::*;
use tar::EntryType::{self, Directory, Link, Regular, Symlink};

use super::*;

/// Builds a header with unchecked names. The setters of `tar::Header` reject the malicious ones that these tests need.
fn header(kind: EntryType, name: &str, target: &str, size: u64) -> tar::Header {
    let mut header = tar::Header::new_gnu();
    header.as_old_mut().name[..name.len()].copy_from_slice(name.as_bytes());
    header.as_old_mut().linkname[..target.len()].copy_from_slice(target.as_bytes());
    header.set_entry_type(kind);
    header.set_mode(0o755);
    header.set_size(size);
    header.set_cksum();
    header
}

fn gzip(fill: impl FnOnce(&mut tar::Builder<Vec<u8>>)) -> Vec<u8> {
    let mut builder = tar::Builder::new(Vec::new());
    fill(&mut builder);
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(&builder.into_inner().unwrap()).unwrap();
    encoder.finish().unwrap()
}

/// Builds an archive from (type, name, text) triples. The text is a file's content or a link's target.
fn tar_gz(entries: &[(EntryType, &str, &str)]) -> Vec<u8> {
    gzip(|builder| {
        for &(kind, name, text) in entries {
            let (target, content) = if kind == Regular { ("", text) } else { (text, "") };
            builder.append(&header(kind, name, target, content.len() as u64), content.as_bytes()).unwrap();
        }
    })
}

fn zip_with_link(name: &str, target: &str) -> Vec<u8> {
    let mut writer = zip::ZipWriter::new(Cursor::new(Vec::new()));
    let options = zip::write::SimpleFileOptions::default().unix_permissions(0o755);
    writer.start_file(name, options).unwrap();
    writer.write_all(b"code").unwrap();
    writer.add_symlink("lib/link", target, options).unwrap();
    writer.finish().unwrap().into_inner()
}

fn refusal(archive: &[u8]) -> String {
    let scratch = tempfile::tempdir().unwrap();
    format!("{:#}", unpack_from(Cursor::new(archive), &scratch.path().join("into"), true).unwrap_err())
}

#[cfg(unix)]
#[test]
fn links_and_execute_bits_survive() {
    use std::os::unix::fs::PermissionsExt;
    let tar = tar_gz(&[(Symlink, "lib/link", "../bin/tool"), (Regular, "./bin/tool", "code")]);
    for archive in [tar, zip_with_link("bin/tool", "../bin/tool")] {
        let scratch = tempfile::tempdir().unwrap();
        unpack_from(Cursor::new(archive), scratch.path(), true).unwrap();
        let link = scratch.path().join("lib/link");
        assert_eq!(fs::read_link(&link).unwrap(), Path::new("../bin/tool"));
        assert_eq!(fs::read_to_string(&link).unwrap(), "code");
        assert_ne!(fs::metadata(&link).unwrap().permissions().mode() & 0o100, 0);
    }
}

#[test]
fn what_leads_outside_is_refused() {
    for archive in [
        tar_gz(&[(Regular, "../escaped", "")]),
        tar_gz(&[(Link, "copy", "../secret")]),
        tar_gz(&[(Symlink, "a/link", "../..")]),
        tar_gz(&[(Symlink, "here", "."), (Symlink, "up", "here/..")]),
        zip_with_link("..\\escaped", "x"),
        zip_with_link("tool", "/absolute"),
    ] {
        assert!(refusal(&archive).contains("leads out of the archive"), "{}", refusal(&archive));
    }
}

#[test]
fn an_archive_cut_anywhere_is_refused() {
    let archive = tar_gz(&[(Regular, "file", "content")]);
    (0..archive.len()).for_each(|length| drop(refusal(&archive[..length])));
}

#[test]
fn limits_are_enforced_before_writing() {
    let huge = gzip(|builder| builder.append(&header(Regular, "huge", "", MAX_BYTES + 1), io::empty()).unwrap());
    assert_eq!(refusal(&huge), "it expands to more than the limit of 4 GiB");

    let path = "d/".repeat(MAX_DEPTH) + "file";
    let deep = gzip(|builder| builder.append_data(&mut header(Regular, "", "", 0), path, io::empty()).unwrap());
    assert_eq!(refusal(&deep), "it nests deeper than the limit of 64 folders");

    let name = "n".repeat(MAX_HEADER_BYTES as usize);
    let long = gzip(|builder| builder.append_data(&mut header(Regular, "", "", 0), name, io::empty()).unwrap());
    assert_eq!(refusal(&long), "it has more than the limit of 4 MiB between two files");

    let mut budget = Budget::default();
    assert_eq!((0..).find(|_| budget.spend(Path::new("file"), 0).is_err()), Some(MAX_ENTRIES));
}

proptest! {
    #![proptest_config(crate::seeded_cases())]

    #[test]
    fn no_mix_of_entries_reaches_outside(
        entries in prop::collection::vec(
            (prop::sample::select(vec![Regular, Directory, Symlink, Symlink, Link]), "[ab](/[ab.]){0,2}", r"((\.\.|\.|a|b)/){1,3}"),
            1..5,
        )
    ) {
        let scratch = tempfile::tempdir().unwrap();
        let into = dunce::canonicalize(scratch.path()).unwrap().join("1/2/3/into");
        let entries: Vec<_> = entries.iter().map(|(kind, name, text)| (*kind, &**name, &**text)).collect();
        unpack_from(Cursor::new(tar_gz(&entries)), &into, true).ok();
        for name in files::list(scratch.path()).unwrap() {
            prop_assert!(name.starts_with("1/2/3/into/"));
            prop_assert!(dunce::canonicalize(scratch.path().join(name)).ok().is_none_or(|real| real.starts_with(&into)));
        }
    }
}
