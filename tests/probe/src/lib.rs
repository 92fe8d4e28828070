//! A third-party rule for tests. It does what `spec.do` asks, and reports what it saw as its message.

use kubehale_sdk::{Object, Select, Verdict, log, lookup, now, params, reports_status};
use serde_json::Value;
use std::sync::atomic::{AtomicU32, Ordering};

static EVALUATIONS: AtomicU32 = AtomicU32::new(0);

fn check_params() -> Result<(), String> {
    params::<Value>()?["refuse"].as_str().map_or(Ok(()), |why| Err(why.into()))
}

#[kubehale_sdk::rule(check_params = check_params)]
fn probe(object: &Object) -> Result<Verdict, String> {
    let spec = object.at("spec");
    let (text, times) = (spec.get("text").text(), spec.get("times").as_i64().unwrap_or(1));
    let message = match spec.get("do").text() {
        "panic" => panic!("{text}"),
        "error" => return Err(text.into()),
        "say" => text.repeat(times as usize),
        "count" => (EVALUATIONS.fetch_add(1, Ordering::Relaxed) + 1).to_string(),
        "params" => params::<Value>()?.to_string(),
        "now" => now().to_string(),
        "reports-status" => format!("{:?}", reports_status()),
        "log" => (0..times).map(|_| log(text)).count().to_string(),
        "lookup" => (0..times).fold(String::new(), |_, _| look_up(object)),
        "await-time" => match spec.get("until").count() - now() {
            left @ 1.. => return Ok(Verdict::progressing().reason("TooEarly").recheck_after(left as u32)),
            _ => String::new(),
        },
        _ => object.json().raw().into(),
    };
    Ok(Verdict::healthy().reason("Probed").message(message))
}

fn look_up(object: &Object) -> String {
    let spec = object.at("spec");
    let which = match ["named", "ownedBy"].map(|key| spec.get(key).as_str()) {
        [Some(name), _] => Select::Named(name),
        [_, Some(uid)] => Select::OwnedBy(uid),
        _ => Select::Labelled(spec.get("labelled").text()),
    };
    match lookup("v1", spec.get("kind").text(), which) {
        Some(found) => format!("[{}]", found.map(|other| other.json().raw().to_owned()).collect::<Vec<_>>().join(",")),
        None => "null".into(),
    }
}
