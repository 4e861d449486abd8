//! `luasf release` with the shipped matrix's ten assets, against a stand-in for GitHub.

use std::io::{self, Read};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::sync::LazyLock;
use std::time::Duration;

use fs_err as fs;
use serde_json::{Value, json};

use crate::support::git::Repository;
use crate::support::github::{Call, Fault, StandIn, TAG, edit};
use crate::support::package::{Fixture, MACOS, STUB, WINDOWS};
use crate::support::{Context, Outcome, in_checkout};

const ME_OH_ZIP: &str = "LuaSF-embedded-ME-OH-Windows-x64-MSVC.zip";

/// Packs a fixture, and returns the archives by name.
fn packed(fixture: &Fixture) -> Vec<(String, Vec<u8>)> {
    fixture.seal();
    let paths = fixture.context.run(&["pack"]).succeeds().stdout;
    paths.lines().map(|path| (path.to_owned(), fs::read(fixture.context.path(path)).unwrap())).collect()
}

static TEN: LazyLock<Vec<(String, Vec<u8>)>> = LazyLock::new(|| {
    let fixtures = ["upstream", "ME", "ME-OH"].map(|variant| [&WINDOWS, &MACOS].map(|os| Fixture::new(os, variant)));
    fixtures.iter().flatten().flat_map(packed).collect()
});

pub fn ten_assets() -> Context {
    let context = Context::new();
    TEN.iter().for_each(|(path, bytes)| context.write(path, bytes));
    context
}

fn ready() -> (Context, StandIn) {
    (ten_assets(), StandIn::start())
}

/// Replaces the Windows ME-OH asset with a build that `change` has modified.
fn rebuild(context: &Context, change: impl FnOnce(&mut Fixture)) {
    let mut fixture = Fixture::new(&WINDOWS, "ME-OH");
    change(&mut fixture);
    packed(&fixture).iter().for_each(|(path, bytes)| context.write(path, bytes));
}

#[test]
fn drafts_the_ten_assets_and_a_second_run_writes_nothing() {
    let (context, github) = ready();
    context.write(".gitignore", "output\n.luasf\n");
    let repository = Repository::init(&context.workspace);
    let tagged = repository.release(TAG, &[]);
    repository.commit(&[("later", "")]);

    let outcome = github.release(&context, &[]).succeeds();
    let draft = github.assert_finished(&context, 10);
    assert_eq!(draft["target_commitish"], tagged);
    assert_eq!(draft["html_url"], outcome.stdout.trim());

    let writes = github.state().writes();
    github.release(&context, &[]).succeeds().says("Resuming");
    assert_eq!(github.state().writes(), writes);
}

#[test]
fn a_tag_that_is_on_github_is_drafted_without_naming_its_commit() {
    let (context, github) = ready();
    github.state().tags.push(TAG.into());
    let output = github.command(&context, &[]).env("GITHUB_SHA", "1".repeat(40)).output().unwrap();
    assert!(!Outcome::from(output).succeeds().stderr.contains("warning"));
    assert_eq!(github.assert_finished(&context, 10).get("target_commitish"), None);
}

#[test]
fn each_passing_fault_ends_in_one_whole_draft() {
    for (call, nth, fault, uploads, deletions) in [
        (Call::GetTag, 0, Fault::Refuse(502), 10, 0),
        (Call::ListReleases, 0, Fault::Refuse(502), 10, 0),
        (Call::ListAssets, 6, Fault::CutAnswer, 10, 0),
        (Call::Create, 0, Fault::Refuse(502), 10, 0),
        (Call::Create, 0, Fault::LoseAnswer, 10, 0),
        (Call::Upload, 4, Fault::LoseAnswer, 10, 0),
        (Call::Upload, 4, Fault::CutAnswer, 10, 0),
        (Call::Upload, 7, Fault::LeaveStarter, 11, 1),
        (Call::Upload, 7, Fault::NameTaken, 11, 1),
        (Call::Upload, 9, Fault::Corrupt, 11, 1),
    ] {
        let (context, github) = ready();
        github.inject(call, nth, fault);
        github.release(&context, &[]).succeeds().says("trying again");
        github.assert_finished(&context, 10);
        let state = github.state();
        assert_eq!((state.count(Call::Upload), state.count(Call::DeleteAsset)), (uploads, deletions), "{fault:?}");
    }
}

#[test]
fn connections_that_break_mid_answer_are_made_again() {
    let (context, github) = ready();
    let relay = TcpListener::bind("127.0.0.1:0").unwrap();
    let (relay_url, server) = (format!("http://{}", relay.local_addr().unwrap()), github.url.replace("http://", ""));
    github.state().links_url = relay_url.clone();
    std::thread::spawn(move || {
        for (client, bytes) in relay.incoming().flatten().zip([0, 400, 3000, u64::MAX]) {
            let server = TcpStream::connect(&server).unwrap();
            let (mut from, mut to) = (client.try_clone().unwrap(), server.try_clone().unwrap());
            std::thread::spawn(move || io::copy(&mut from, &mut to));
            io::copy(&mut server.take(bytes), &mut &client).and_then(|_| client.shutdown(Shutdown::Both)).ok();
        }
    });
    let output = github.command(&context, &[]).env("GITHUB_API_URL", relay_url).output().unwrap();
    assert_eq!(Outcome::from(output).succeeds().stderr.matches("trying again").count(), 3);
    github.assert_finished(&context, 10);
}

#[test]
fn rate_limits_are_waited_out() {
    let (context, github) = ready();
    github.inject(Call::Create, 0, Fault::RetryAfter);
    github.inject(Call::Upload, 0, Fault::QuotaSpent);
    github.release(&context, &[]).succeeds().says("rate limit");
    github.assert_finished(&context, 10);
    for limited in [Call::Create, Call::Upload] {
        let state = github.state();
        let first = state.calls.iter().position(|(call, _)| *call == limited).unwrap();
        assert!(state.calls[first + 1].1 - state.calls[first].1 >= Duration::from_secs(1));
    }
}

#[test]
fn without_digests_the_uploads_are_downloaded_and_compared() {
    let (context, github) = ready();
    github.state().omit_digests = true;
    github.inject(Call::Upload, 2, Fault::Corrupt);
    github.release(&context, &[]).succeeds().says("stored other bytes");
    github.assert_finished(&context, 10);
}

#[test]
fn a_rerun_finds_its_draft_on_a_later_page_and_uploads_only_the_rest() {
    let (context, github) = ready();
    github.inject(Call::Upload, 6, Fault::Refuse(403));
    github.release(&context, &[]).fails().says("403 Forbidden: No, Bearer ***");
    let mut state = github.state();
    let late_duplicate = state.releases[0].clone();
    state.add_release(late_duplicate);
    (0..7).for_each(|n| drop(state.add_release(json!({ "tag_name": format!("v0.{n}"), "draft": n % 2 == 0 }))));
    drop(state);

    github.release(&context, &[]).succeeds();
    github.assert_finished(&context, 10);
    let state = github.state();
    assert_eq!((state.count(Call::Create), state.count(Call::Upload), state.releases.len()), (1, 11, 8));
}

#[test]
fn a_rebuilt_asset_is_replaced_and_what_people_added_stays() {
    let (context, github) = ready();
    github.release(&context, &[]).succeeds();
    let draft = github.assert_finished(&context, 10);
    github.state().releases[0]["body"] = json!(format!("What is new\r\n{}", draft["body"].as_str().unwrap()));
    github.state().add_asset(draft["id"].as_u64().unwrap(), "manual.pdf", "uploaded", vec![1]);

    rebuild(&context, |fixture| fixture.put_stub(&STUB.replace("Makes a time.", "Other words.")));
    github.release(&context, &[]).succeeds().says("also has manual.pdf");
    github.state().assets.retain(|asset| asset.name != "manual.pdf");
    assert!(github.assert_finished(&context, 10)["body"].as_str().unwrap().starts_with("What is new"));
    assert_eq!(github.state().count(Call::DeleteAsset), 1);

    let all_but_zips = "rows:\n- { target: source, variants: [upstream, ME], formats: [tar.gz], release: true }";
    context.write("matrix.yaml", all_but_zips);
    let dropped = TEN.iter().filter(|(path, _)| path.contains("embedded") || path.ends_with(".zip"));
    dropped.for_each(|(path, _)| fs::remove_file(context.path(path)).unwrap());
    github.release(&context, &[]).succeeds();
    github.assert_finished(&context, 2);
}

/// Two drafts without assets, as `luasf` writes them. `releases[0]` is the newer.
fn two_drafts() -> (Context, StandIn) {
    let (context, github) = ready();
    github.inject(Call::Upload, 0, Fault::Refuse(403));
    github.release(&context, &[]).fails();
    let duplicate = github.state().releases[0].clone();
    github.state().add_release(duplicate);
    (context, github)
}

#[test]
fn of_two_drafts_only_an_untouched_one_is_deleted() {
    type Touch = fn(&StandIn, usize);
    fn attach(github: &StandIn, index: usize, name: &str) {
        let id = github.state().releases[index]["id"].as_u64().unwrap();
        github.state().add_asset(id, name, "uploaded", vec![1]);
    }
    let touches: [Touch; 4] = [
        |github, index| edit(&mut github.state().releases[index], |text| format!("{text}\nMy notes")),
        |github, index| github.state().releases[index]["name"] = json!("My title"),
        |github, index| attach(github, index, "manual.pdf"),
        |github, index| attach(github, index, ME_OH_ZIP),
    ];
    for touch in touches {
        let (context, github) = two_drafts();
        touch(&github, 0);
        let newer = github.state().releases[0].clone();
        github.release(&context, &[]).succeeds();
        github.state().assets.retain(|asset| asset.name != "manual.pdf");
        let has_notes = |draft: &Value| draft["body"].as_str().unwrap().ends_with("My notes");
        let summary = |draft: &Value| (draft["id"].clone(), draft["name"].clone(), has_notes(draft));
        assert_eq!(summary(&github.assert_finished(&context, 10)), summary(&newer));

        let (context, github) = two_drafts();
        (0..2).for_each(|index| touch(&github, index));
        assert_stops_unchanged(&context, &github, "two drafts that people have edited");
    }
}

#[track_caller]
fn assert_stops_unchanged(context: &Context, github: &StandIn, complaint: &str) {
    let writes = github.state().writes();
    github.release(context, &["--dry-run"]).fails().says(complaint);
    github.release(context, &[]).fails().says(complaint);
    assert_eq!(github.state().writes(), writes);
}

#[test]
fn text_inside_the_list_stops_it_until_the_list_is_emptied() {
    let (context, github) = ready();
    github.release(&context, &[]).succeeds();
    let by_hand = format!("```text\n{}  LuaSF-embedded-ME-OH-OHOS-ARM64-clang.tar.gz", "0".repeat(64));
    edit(&mut github.state().releases[0], |text| text.replace("```text", &by_hand));
    assert_stops_unchanged(&context, &github, "someone has edited the list");

    edit(&mut github.state().releases[0], |text| text.lines().take(1).chain(text.lines().last()).collect());
    github.release(&context, &[]).succeeds();
    github.assert_finished(&context, 10);
}

#[test]
fn notes_that_are_saved_while_the_uploads_are_verified_stay() {
    let (context, github) = ready();
    github.state().omit_digests = true;
    github.inject(Call::Download, 15, Fault::AddNotes);
    github.release(&context, &[]).succeeds();
    assert!(github.assert_finished(&context, 10)["body"].as_str().unwrap().ends_with("Late notes"));
}

#[test]
fn published_releases_and_other_peoples_drafts_are_never_touched() {
    for (draft, complaint) in [(false, "is already published"), (true, "has a draft that luasf did not make")] {
        let (context, github) = ready();
        github.state().add_release(json!({ "tag_name": TAG, "draft": draft, "body": null }));
        (0..4).for_each(|n| drop(github.state().add_release(json!({ "tag_name": format!("v0.{n}"), "draft": false }))));
        assert_stops_unchanged(&context, &github, complaint);
    }

    let (context, github) = ready();
    github.inject(Call::Upload, 2, Fault::Publish);
    github.release(&context, &[]).fails().says("is already published");
    assert_eq!(github.state().count(Call::Upload), 3);
}

#[test]
fn a_dry_run_lists_the_assets_and_writes_nothing() {
    let (context, github) = ready();
    fs::rename(context.path("output/packages"), context.path("my downloads")).unwrap();
    let arguments = ["--dry-run", "--from", "my downloads"];
    assert_eq!(github.release(&context, &arguments).succeeds().says("Would draft").stdout.lines().count(), 10);
    assert_eq!(github.state().writes(), 0);

    let without_token = github.command(&context, &arguments).env_remove("GITHUB_TOKEN").output().unwrap();
    Outcome::from(without_token).succeeds().says("GitHub was not asked");
}

#[test]
fn unfit_assets_stop_it_before_any_request() {
    type Spoil = fn(&Context);
    let cases: [(Spoil, &str); 11] = [
        (|context| fs::remove_file(context.path("output/packages").join(ME_OH_ZIP)).unwrap(), "MSVC.zip is missing"),
        (|context| context.write("output/packages/LuaSF-old.zip", ""), "LuaSF-old.zip is not in matrix.yaml"),
        (|context| rebuild(context, |it| it.put_library("damaged")), "1 of 10 archives failed"),
        (|context| rebuild(context, |it| it.info["origin"]["sfml_pinned"] = json!(false)), "not built from pinned"),
        (|context| rebuild(context, |it| it.info["lua_sha256"] = json!(null)), "not built from pinned"),
        (|context| rebuild(context, |it| it.info["lua_sha256"] = json!("ab")), "SHA-256 ab, but versions.conf pins"),
        (|context| rebuild(context, |it| it.info["origin"]["sfml_commit"] = json!("ab")), "different SFML commits"),
        (|context| rebuild(context, |it| it.info["origin"]["rules_sha256"] = json!("ab")), "built with other rules"),
        (|context| rebuild(context, |it| it.info["origin"]["rules_sha256"] = json!(null)), "built with other rules"),
        (
            |context| {
                let shipped = fs::read_to_string(in_checkout("versions.conf")).unwrap();
                context.write("versions.conf", shipped.replace("ME_COMMIT=", &format!("ME_COMMIT={}", "1".repeat(40))));
            },
            "but versions.conf pins 1111",
        ),
        (
            |context| rebuild(context, |it| it.put_stub(&STUB.replace("number", "integer"))),
            "must expose the same API, but only one of them has:\n  function sf.seconds(amount) end ---@param amount integer",
        ),
    ];
    for (spoil, complaint) in cases {
        let (context, github) = ready();
        spoil(&context);
        github.release(&context, &[]).fails().says(complaint);
        assert!(github.state().calls.is_empty());
    }
}

#[test]
fn only_release_builds_are_assets() {
    let context = ten_assets();
    let listed = || context.run(&["release", "v1", "--dry-run"]);
    let before = listed().succeeds().stdout;
    rebuild(&context, |it| it.info["config"] = json!("Debug"));
    assert_eq!(listed().succeeds().stdout, before);

    let path = |name: &str| context.path("output/packages").join(name);
    fs::rename(path(&ME_OH_ZIP.replace(".zip", "-Debug.zip")), path(ME_OH_ZIP)).unwrap();
    listed().fails().says(&format!("{ME_OH_ZIP} failed its check"));
}

#[test]
fn wrong_settings_are_named() {
    let (context, github) = ready();
    for (name, value, complaint) in [
        ("GITHUB_TOKEN", " ", "GITHUB_TOKEN is not set"),
        ("GITHUB_TOKEN", "expired", "401 Unauthorized: Bad credentials"),
        ("GITHUB_REPOSITORY", "game", "must be OWNER/NAME"),
        ("GITHUB_API_URL", "nonsense", "is not a URL"),
        ("LUASF_ATTEMPTS", "0", "LUASF_ATTEMPTS must be 1 or more"),
    ] {
        Outcome::from(github.command(&context, &[]).env(name, value).output().unwrap()).fails().says(complaint);
    }
    context.run(&["release", "v1 final", "--dry-run"]).fails().says("cannot be the name of a tag");
    assert_eq!(github.state().writes(), 0);
}

#[test]
fn the_token_does_not_follow_a_page_link_to_another_server() {
    let (context, github) = ready();
    let other = StandIn::start();
    github.state().links_url = other.url.clone();
    (0..4).for_each(|n| drop(github.state().add_release(json!({ "tag_name": format!("v0.{n}"), "draft": false }))));
    github.release(&context, &[]).fails().says("another host");
    assert!(other.state().calls.is_empty());
}
