use std::io::{BufRead, BufReader};
use std::process::Stdio;

use super::fixture::{Pinned, lua_archive};
use super::servers::{refusing, serve, serve_raw, serve_with};
use crate::support::relay::{Outage, Relay};
use crate::support::{Outcome, contents, write};

fn half_of_lua(headers: &str) -> Vec<u8> {
    let archive = lua_archive();
    [format!("HTTP/1.1 200 OK\r\nConnection: close\r\n{headers}\r\n").as_bytes(), &archive[..archive.len() / 2]]
        .concat()
}

fn init_with(pinned: &Pinned, variables: &[(&str, &str)]) -> Outcome {
    pinned.command(&["init"]).envs(variables.iter().copied()).output().unwrap().into()
}

#[test]
fn a_cut_or_stalled_download_is_not_cached_and_the_next_run_succeeds() {
    let length = format!("Content-Length: {}\r\n", lua_archive().len());
    std::thread::scope(|scope| {
        for (headers, hang, cause) in
            [(&*length, false, "broke off"), ("", false, "SHA-256 is wrong"), (&*length, true, "timed out")]
        {
            scope.spawn(move || {
                let pinned = Pinned::new();
                pinned.set("LUA_URL", &serve_raw(half_of_lua(headers), hang));
                init_with(&pinned, &[("LUASF_TIMEOUT", "0.5")]).fails().says(cause);
                assert!(!pinned.path("third_party").exists());
                assert!(contents(&pinned.outside("cache/archives-v1")).values().all(Vec::is_empty));

                pinned.set("LUA_URL", "../served/lua.tar.gz");
                pinned.run(&["init"]).succeeds();
            });
        }
    });
}

#[test]
fn a_cut_download_does_not_become_the_pin() {
    let pinned = Pinned::new();
    pinned.set("LUA_URL", &serve_raw(half_of_lua(""), false));
    pinned.set("LUA_SHA256", "");
    for command in ["init", "pin"] {
        pinned.run(&[command]).fails().says("cannot unpack");
        assert!(pinned.read("versions.conf").ends_with("LUA_SHA256=\n"));
    }
}

#[test]
fn a_download_past_the_limit_is_refused_unread() {
    let pinned = Pinned::new();
    pinned.set("LUA_URL", &serve_raw(half_of_lua("Content-Length: 5000000000\r\n"), true));
    pinned.run(&["init"]).fails().says("larger than the limit of 1 GiB");
}

#[test]
fn passing_failures_are_retried_and_lasting_ones_are_not() {
    let pinned = Pinned::new();
    let (mut packs, mut downloads) = (0, 0);
    let server = serve_with(pinned.outside("served"), move |url, status, body| {
        if body.windows(4).any(|bytes| bytes == b"PACK") && packs == 0 {
            packs += 1;
            body.truncate(body.len() / 2);
        } else if url == "/lua.tar.gz" && downloads == 0 {
            downloads += 1;
            *status = 503;
        }
    });
    pinned.set("SFML_REPOSITORY", &format!("{}/absent", server.url));
    pinned.run(&["init"]).fails().says("there is no such repository");
    assert_eq!(server.requests().len(), 1);

    pinned.set("SFML_REPOSITORY", &format!("{}/SFML", server.url));
    pinned.set("LUA_URL", &format!("{}/lua.tar.gz", server.url));
    pinned.run(&["init"]).succeeds().says("the fetch broke off").says("503 Service Unavailable; trying again");
}

#[test]
fn a_host_that_refuses_or_never_answers_is_reported_as_unreachable() {
    let (refused, _port) = refusing();
    std::thread::scope(|scope| {
        for url in [refused.clone(), serve_raw(Vec::new(), true)] {
            for key in ["SFML_REPOSITORY", "LUA_URL"] {
                let (with_password, url) = (url.replace("//", "//me:secret@"), url.clone());
                scope.spawn(move || {
                    let pinned = Pinned::new();
                    pinned.set(key, &with_password);
                    let outcome = init_with(&pinned, &[("LUASF_TIMEOUT", "0.2")]).fails();
                    assert!(!outcome.says(&format!("caused by: cannot reach {url}")).stderr.contains("secret"));
                });
            }
        }
    });
}

#[test]
fn a_host_that_times_out_is_tried_again_however_long_that_took() {
    std::thread::scope(|scope| {
        for (key, path) in [("SFML_REPOSITORY", "SFML"), ("LUA_URL", "lua.tar.gz")] {
            scope.spawn(move || {
                let pinned = Pinned::new();
                let server = serve(pinned.outside("served"));
                let relay = Relay::to(&server.url);
                relay.reset(Some((0, Outage::Stall)));
                pinned.set(key, &format!("{}/{path}", relay.url));

                let once = init_with(&pinned, &[("LUASF_TIMEOUT", "0.2"), ("LUASF_ATTEMPTS", "1")]).fails();
                assert!(!once.says("cannot reach").stderr.contains("trying again"));

                let mut init =
                    pinned.command(&["init"]).env("LUASF_TIMEOUT", "3.5").stderr(Stdio::piped()).spawn().unwrap();
                let mut lines = BufReader::new(init.stderr.take().unwrap()).lines().map(Result::unwrap);
                let warned = lines.any(|line| line.contains("cannot reach") && line.contains("trying again"));
                relay.reset(None);
                let rest = Vec::from_iter(lines);
                assert!(init.wait().unwrap().success() && warned, "{rest:#?}");
            });
        }
    });
}

#[test]
fn offline_sends_no_request() {
    let pinned = Pinned::new();
    let server = serve(pinned.outside("served"));
    pinned.set("SFML_REPOSITORY", &format!("{}/SFML", server.url));
    pinned.run(&["init", "--offline"]).fails().says("it is not in the cache, and luasf is offline");
    init_with(&pinned, &[("LUASF_OFFLINE", "1")]).fails().says("offline");
    assert!(server.requests().is_empty());
}

#[test]
fn downloads_go_through_the_proxy() {
    let pinned = Pinned::new();
    let ((origin, _port), proxy) = (refusing(), serve(pinned.outside("served")));
    pinned.set("LUA_URL", &format!("{origin}/lua.tar.gz"));
    init_with(&pinned, &[("http_proxy", &proxy.url)]).succeeds();
    assert_eq!(proxy.requests(), [format!("GET {origin}/lua.tar.gz")]);
}

#[test]
fn git_fetches_ask_the_proxy_for_a_tunnel() {
    let pinned = Pinned::new();
    let ((origin, _port), proxy) = (refusing(), serve(pinned.outside("served")));
    pinned.set("SFML_REPOSITORY", &format!("{}/SFML", origin.replace("http:", "https:")));
    init_with(&pinned, &[("https_proxy", &proxy.url), ("no_proxy", "127.0.0.1")]).fails().says("cannot reach");
    assert!(proxy.requests().is_empty());
    init_with(&pinned, &[("https_proxy", &proxy.url)]).fails().says("cannot reach");
    assert_eq!(proxy.requests()[0], origin.replace("http://", "CONNECT "));
}

#[test]
fn a_mirror_serves_the_same_pins() {
    let pinned = Pinned::new();
    let (origin, _port) = refusing();
    pinned.set("SFML_REPOSITORY", &format!("{origin}/org/SFML.git"));
    pinned.set("LUA_URL", &format!("{origin}/elsewhere/lua-5.5.0.tar.gz"));
    pinned.write("mirrors.conf", format!("{origin}/org = ../served/\r\nlua = ../served/lua.tar.gz\r\nSMFL = x\r\n"));
    pinned.run(&["init", "--offline"]).succeeds().says(":3: unknown source `SMFL`; did you mean `SFML`?");

    let (server, file) = (serve(pinned.outside("served")), pinned.outside("other.conf"));
    write(&file, format!("SFML={}/SFML", server.url));
    pinned.sfml.release("3.1.0", &[("other", "")]);
    pinned.delete("cache");
    pinned.delete("workspace/third_party");
    init_with(&pinned, &[("LUASF_MIRRORS", file.to_str().unwrap())]).fails().says("is not at the pinned commit");
}

#[test]
fn a_git_rewrite_to_a_path_is_followed_and_one_to_ssh_is_not() {
    let pinned = Pinned::new();
    let ((origin, _port), server) = (refusing(), serve(pinned.outside("served")));
    let local = pinned.outside("served").display().to_string().replace('\\', "/");
    let rewrites = [(local, &origin), ("git@127.0.0.1:".into(), &server.url)];
    let rewrites = rewrites.map(|(to, from)| format!("[url \"{to}/\"]\ninsteadOf = {from}/\n"));
    write(&pinned.outside("home/.gitconfig"), rewrites.concat());
    pinned.set("SFML_REPOSITORY", &format!("{origin}/SFML"));
    pinned.set("SFML_ME_REPOSITORY", &format!("{}/SFML", server.url));
    pinned.run(&["init"]).succeeds();
    pinned.run(&["init", "ME"]).succeeds();
}
