//! The parameter `revision`: a GitOps object is `progressing` until it speaks of that revision.

use crate::prelude::*;
use std::collections::BTreeMap;

/// Git's shortest usual abbreviation.
const SHORTEST_DIGEST: usize = 7;

/// Lets a verdict stand only if it is about the wanted revision: `healthy` by what is `applied`, any
/// other by what was `attempted`.
pub(crate) fn pinned(verdict: Verdict, applied: &[&str], attempted: &[&str]) -> Verdict {
    let params = match kubehale_sdk::params::<BTreeMap<String, String>>() {
        Ok(params) => params,
        Err(error) => return Verdict::unknown().reason("InvalidParams").message(error + "; give revision as a string"),
    };
    let Some(wanted) = params.get("revision") else { return verdict };
    let reported = if verdict.status == Healthy { applied } else { attempted };
    if reported.iter().any(|reported| names(wanted, reported)) {
        return verdict;
    }
    let mut message = format!("waiting for revision {wanted}");
    if let Some(other) = reported.iter().chain(applied).find(|other| !other.is_empty()) {
        message = format!("{message}, at {other}");
    }
    if verdict.status != Healthy {
        message = format!("{message}: {}", verdict.message);
    }
    Verdict::progressing().reason("OtherRevision").message(message).serving(verdict.serving)
}

fn names(wanted: &str, reported: &str) -> bool {
    let (name, digest) = parts(reported);
    let short_name = name.strip_prefix("refs/heads/").or(name.strip_prefix("refs/tags/")).unwrap_or(name);
    let is_name = |wanted: &str| !wanted.is_empty() && (wanted == name || wanted == short_name);
    match wanted.rsplit_once('@') {
        _ if wanted == reported => !wanted.is_empty(),
        Some((its_name, its_digest)) => (name.is_empty() || is_name(its_name)) && same_digest(its_digest, digest),
        None => is_name(wanted) || same_digest(wanted, digest),
    }
}

/// The name and digest in `main@sha1:…`, in Flux's older `main/…`, or in a chart's `1.2.0+…`.
fn parts(revision: &str) -> (&str, &str) {
    let split = |separator| revision.rsplit_once(separator).filter(|(_, digest)| hex_digits(digest).is_some());
    split('@').or_else(|| split('/')).or_else(|| split('+')).unwrap_or(("", revision))
}

/// Either may be abbreviated.
fn same_digest(a: &str, b: &str) -> bool {
    let both = hex_digits(a).zip(hex_digits(b));
    both.is_some_and(|(a, b)| a.bytes().zip(b.bytes()).all(|(a, b)| a.eq_ignore_ascii_case(&b)))
}

fn hex_digits(digest: &str) -> Option<&str> {
    let digits = digest.split_once(':').map_or(digest, |(_algorithm, digits)| digits);
    (digits.len() >= SHORTEST_DIGEST && digits.bytes().all(|digit| digit.is_ascii_hexdigit())).then_some(digits)
}

#[cfg(test)]
mod tests {
    use super::names;

    const COMMIT: &str = "0a1b2c3d4e5f60718293a4b5c6d7e8f901234567";

    #[test]
    fn a_revision_is_named_whole_or_by_a_part() {
        let flux = format!("main@sha1:{COMMIT}");
        for wanted in [&flux, COMMIT, "0a1b2c3", "0A1B2C3D", "sha1:0a1b2c3", "main@sha1:0a1b2c3", "main"] {
            for reported in [&flux, &format!("refs/heads/{flux}"), &format!("main/{COMMIT}")] {
                assert!(names(wanted, reported), "{wanted} {reported}");
            }
        }
        for wanted in ["", "0a1b2c", "0a1b2c4", "a1b2c3d", "mai", "next@sha1:0a1b2c3", "main@sha1:fffffff", "sha1"] {
            assert!(!names(wanted, &flux), "{wanted}");
        }
        assert!(names(&flux, COMMIT));
        assert!(!names("", "") && !names("main", COMMIT));
    }

    #[test]
    fn a_version_is_no_prefix() {
        assert!(names("1.2.3", "1.2.3") && !names("1.2.3", "1.2.30") && !names("1.2.3", "1.2.3-rc.1"));
        assert!(names("1.2.3", "1.2.3+0a1b2c3d4e5f") && names(COMMIT, "1.2.3+0a1b2c3d4e5f"));
    }
}
