//! A real registry, behind a server that spoils some of its replies.

use crate::support::*;
use kubehale_tests::{Exchange, Registry, Server};
use std::io::{self, Write};
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Mutex, mpsc};
use std::time::Duration;

struct Faulty {
    /// `--rule …`
    rule: String,
    front: Server,
    _registry: Registry,
}

fn faulty(paths: &'static str, spoil: impl Fn(&mut Exchange, u16) -> io::Result<()> + Send + Sync + 'static) -> Faulty {
    let registry = Registry::start();
    let (reference, port) = (registry.push_widget(&kubehale_tests::Workdir::new(), "acme/widget"), registry.port);
    let front =
        Server::start(move |asked| if asked.target().contains(paths) { spoil(asked, port) } else { asked.relay(port) });
    Faulty { rule: format!("--rule {}", reference.replace(&registry.host, &front.host)), front, _registry: registry }
}

fn half_of_the_layer(asked: &mut Exchange) -> io::Result<()> {
    let bytes = component();
    asked.begin(200, &format!("content-length: {}\r\n", bytes.len()))?;
    asked.stream.write_all(&bytes[..bytes.len() / 2])
}

#[test]
fn an_altered_layer_or_manifest_is_refused() {
    for what in ["layer", "manifest"] {
        let (dir, registry) = (user(), Registry::start());
        let reference = registry.push_widget(&dir, "acme/widget");
        let pinned = if what == "layer" { layer_digest() } else { digest_of(&reference).into() };
        let mut bytes = std::fs::read(registry.file_of(&pinned)).unwrap();
        let at = bytes.windows(4).rposition(|word| word == b"rule").unwrap();
        bytes[at] = b'm';
        std::fs::write(registry.file_of(&pinned), &bytes).unwrap();
        let cause = format!("the {what} has the digest {}, but {pinned} is pinned", kubehale::Digest::of(&bytes));
        is_refused(&dir, &format!("--rule {reference}"), &cause);
    }
}

#[test]
fn what_the_registry_lacks_is_404() {
    let (dir, registry) = (user(), Registry::start());
    is_refused(
        &dir,
        &format!("--rule oci://{}/a@{}", registry.host, layer_digest()),
        "404 Not Found (manifest unknown)",
    );
    let reference = registry.push_widget(&dir, "acme/widget");
    std::fs::remove_file(registry.file_of(&layer_digest())).unwrap();
    is_refused(&dir, &format!("--rule {reference}"), "404 Not Found");
}

#[test]
fn an_oversized_or_endless_reply_is_cut_off() {
    for paths in ["/manifests/", "/blobs/"] {
        let oversized =
            faulty(paths, |asked, _| asked.begin(200, "content-length: 9000000000\r\n").and_then(|()| asked.stall()));
        is_refused(&user(), &oversized.rule, "larger than the limit");
        let endless = faulty(paths, |asked, _| {
            asked.begin(200, "")?;
            io::copy(&mut io::repeat(b' '), &mut asked.stream).map(drop)
        });
        is_refused(&user(), &endless.rule, "larger than the limit");
        let url = format!("--rule http://{}{paths}@{}", endless.front.host, layer_digest());
        is_refused(&user(), &url, "larger than the limit of 67108864 bytes");
    }
}

#[test]
fn a_layer_that_is_declared_too_large_is_not_asked_for() {
    let manifest = format!(
        r#"{{"layers": [{{"mediaType": "application/wasm", "digest": "{}", "size": 67108865}}]}}"#,
        layer_digest()
    );
    let digest = kubehale::Digest::of(manifest.as_bytes());
    let server = Server::start(move |asked| asked.reply(200, "", manifest.as_bytes()));
    is_refused(&user(), &format!("--rule oci://{}/a@{digest}", server.host), "larger than 64 MiB");
    assert!(!server.requests().concat().contains("/blobs/"));
}

#[test]
fn a_stalled_or_dripping_reply_times_out() {
    let cases = [
        faulty("/", |asked, _| asked.stall()),
        faulty("/blobs/", |asked, _| half_of_the_layer(asked).and_then(|()| asked.stall())),
        faulty("/blobs/", |asked, _| {
            asked.begin(200, "")?;
            loop {
                asked.stream.write_all(b"0")?;
                std::thread::sleep(Duration::from_millis(200));
            }
        }),
    ];
    std::thread::scope(|scope| {
        for Faulty { rule, .. } in &cases {
            scope.spawn(move || is_refused(&user(), rule, "timed out"));
        }
    });
}

#[test]
fn passing_faults_are_retried_and_lasting_ones_named() {
    let count = AtomicU32::new(0);
    let flaky = faulty("/blobs/", move |asked, port| match count.fetch_add(1, Ordering::Relaxed) {
        0 => asked.reply(503, "", b""),
        1 => asked.reply(429, "retry-after: 1\r\n", b""),
        2 => half_of_the_layer(asked),
        _ => asked.relay(port),
    });
    is_vendors(user().eval(&flaky.rule, WIDGET));

    let down = faulty("/blobs/", |asked, _| asked.reply(503, "", br#"{"errors": [{"message": "down\u001b[2J"}]}"#));
    is_refused(&user(), &down.rule, r"503 Service Unavailable (down\u{1b}[2J)");
    assert_eq!(down.front.requests().concat().matches("/blobs/").count(), 4);

    let circular = faulty("/blobs/", |asked, _| asked.reply(307, "location: again\r\n", b""));
    is_refused(&user(), &circular.rule, "redirects more than 10 times");
}

#[test]
fn a_kill_in_mid_download_leaves_nothing_behind() {
    let (tell, halfway) = mpsc::channel();
    let first = Mutex::new(Some(tell));
    let slow = faulty("/blobs/", move |asked, port| {
        let Some(tell) = first.lock().unwrap().take() else { return asked.relay(port) };
        half_of_the_layer(asked)?;
        tell.send(()).unwrap();
        asked.stall()
    });
    let dir = user();
    let running = dir.start(&format!("pull {}", slow.rule), "");
    halfway.recv_timeout(Duration::from_secs(90)).unwrap();
    running.signal("KILL");
    assert_eq!(running.finish().code, None);
    is_refused(&dir, &format!("{} --offline", slow.rule), "not in the store");
    is_vendors(dir.eval(&slow.rule, WIDGET));
}

#[test]
fn a_long_lived_checker_tries_again_after_a_failure() {
    let count = AtomicU32::new(0);
    let late = faulty("/manifests/", move |asked, port| match count.fetch_add(1, Ordering::Relaxed) {
        0 => asked.reply(404, "", b""),
        _ => asked.relay(port),
    });
    let binding = kubehale::Binding::module(late.rule.trim_start_matches("--rule ")).unwrap();
    let binding = binding.matching(kubehale::KindMatch::new("acme.example", "Widget"));
    let checker = kubehale::Checker::builder().bind(binding).build().unwrap();
    assert_eq!(checker.evaluate(WIDGET).unwrap_err().kind(), kubehale::ErrorKind::Rule);
    assert_eq!(checker.evaluate(WIDGET).unwrap().reason(), "ScalingUp");
}
