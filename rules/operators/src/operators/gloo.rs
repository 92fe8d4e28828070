//! Gloo Edge and Gloo Gateway 1: `gloo.solo.io/v1`, `gateway.solo.io/v1` and `enterprise.gloo.solo.io/v1`.

use crate::prelude::*;

pub const KINDS: &[Kind] = &[
    kind("gloo.solo.io", "Proxy|Settings|Upstream|UpstreamGroup", &Logic(reports)),
    kind(
        "gateway.solo.io",
        "Gateway|MatchableHttpGateway|MatchableTcpGateway|RouteOption|RouteTable|VirtualHostOption|VirtualService",
        &Logic(reports),
    ),
    kind("enterprise.gloo.solo.io", "AuthConfig", &Logic(reports)),
];

/// Each installation reports under its namespace; older releases write the one report as the status.
fn reports(object: &Object) -> Verdict {
    let namespaced = object.at("status.statuses").entries().map(|(_, entry)| report(entry));
    namespaced.reduce(worse).unwrap_or_else(|| report(object.at("status")))
}

fn report(report: Json<'_>) -> Verdict {
    let state = report.get("state");
    // The state is an enum's name or number, and its zero may be left out.
    let (status, reason) = match state.as_str().unwrap_or_else(|| state.raw()) {
        _ if !state.exists() => return not_reported("a state"),
        "Pending" | "0" => (Progressing, "Pending"),
        "Accepted" | "1" => (Healthy, "Accepted"),
        "Rejected" | "2" => (Degraded, "Rejected"),
        "Warning" | "3" => (Degraded, "Warning"),
        _ => (Unknown, "UnknownState"),
    };
    Verdict::new(status).reason(reason).message(report.get("reason").text())
}

#[cfg(test)]
mod tests {
    use crate::testing::*;

    #[test]
    fn every_installation_must_accept() {
        let it = object("gateway.solo.io/v1 VirtualService");
        it.set("status.state", 1).is(Healthy);
        it.set("status.state", 0).is(Progressing);
        let accepted = it.set("status.statuses.east.state", "Accepted");
        accepted.is(Healthy);
        accepted
            .set("status.statuses.west", json!({"state": "Rejected", "reason": "domain clash"}))
            .is(Degraded)
            .says("clash");
    }
}
