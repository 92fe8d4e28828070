//! Altinity's operator: `clickhouse.altinity.com/v1` and `clickhouse-keeper.altinity.com/v1`.

use crate::prelude::*;

pub const KINDS: &[Kind] = &[
    kind("clickhouse.altinity.com", "ClickHouseInstallation", INSTALLATION).looks_up(WORKLOADS),
    kind("clickhouse-keeper.altinity.com", "ClickHouseKeeperInstallation", INSTALLATION).looks_up(WORKLOADS),
    kind("clickhouse.altinity.com", "ClickHouseInstallationTemplate|ClickHouseOperatorConfiguration", &Quiet),
];

/// The API's booleans are texts.
const YES: &str = "1|true|True|yes|Yes|on|On|enable|Enable|enabled|Enabled";

const INSTALLATION: Shared = &(
    phase("spec.stop").suspended(YES).optional(),
    phase("spec.suspend").suspended(YES).optional(),
    Logic(reconciled),
    owns("StatefulSet"),
);

fn reconciled(installation: &Object) -> Verdict {
    let words = phase("status.status").healthy("Completed").progressing("InProgress").terminating("Terminating");
    // `status.error` outlives the fault, so it explains nothing else.
    let aborted = phase("status.status").message("status.error").degraded("Aborted|Failed").optional();
    aborted.check(installation).unwrap_or_else(|| words.judge(installation))
}

#[cfg(test)]
mod tests {
    use crate::testing::*;

    #[test]
    fn installation() {
        for name in [
            "clickhouse.altinity.com/v1 ClickHouseInstallation",
            "clickhouse-keeper.altinity.com/v1 ClickHouseKeeperInstallation",
        ] {
            let it = object(name).set("status.error", "host 0-0 timed out");
            it.each_word(
                "status.status",
                &[("Completed", Healthy), ("|InProgress", Progressing), ("Terminating", Terminating)],
            );
            it.set("status.status", "Aborted").is(Degraded).says("timed out");
            it.set("status.status", "Completed").each_word("spec.stop", &[("yes", Suspended), ("no", Healthy)]);
        }
    }
}
