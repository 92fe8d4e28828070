use kubehale_sdk::{Object, Verdict};
use std::time::Duration;

#[kubehale_sdk::rule]
fn guest(object: &Object) -> Verdict {
    let target = object.at("spec.target").text();
    let got = match object.at("spec.do").text() {
        "file" => std::fs::read_to_string(target).ok(),
        "socket" => std::net::TcpStream::connect(target).ok().map(|_| "connected".into()),
        "environment" => std::env::var(target).ok(),
        "sleep" => {
            std::thread::sleep(Duration::from_secs(target.parse().unwrap()));
            None
        }
        "loop" => loop {
            std::hint::black_box(());
        },
        _ => panic!("{target}"), // throws here
    };
    got.map_or(Verdict::unknown(), |got| Verdict::healthy().message(got))
}
