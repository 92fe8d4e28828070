//! Makes any verdict fit to hand over: operators write reasons with spaces, and messages of any length.

use kubehale_sdk::{Status, Verdict};

// Together these stay under the host's limits of 32 causes and 16 KiB of text.
const REASON_BYTES: usize = 128;
const MESSAGE_BYTES: usize = 2048;
pub(crate) const CAUSES: usize = 10;
const CAUSE_NAME_BYTES: usize = 256;
const CAUSE_MESSAGE_BYTES: usize = 512;

pub(crate) fn tidy(mut verdict: Verdict) -> Verdict {
    verdict.serving &= verdict.status != Status::Healthy;
    if verdict.message.is_empty() && verdict.status != Status::Healthy {
        verdict.message.clone_from(&verdict.reason);
    }
    camel_case(&mut verdict.reason);
    verdict.reason.truncate(REASON_BYTES);
    clip(&mut verdict.message, MESSAGE_BYTES);
    verdict.causes.truncate(CAUSES);
    for cause in &mut verdict.causes {
        for name in [&mut cause.api_version, &mut cause.kind, &mut cause.name] {
            clip(name, CAUSE_NAME_BYTES);
        }
        clip(&mut cause.message, CAUSE_MESSAGE_BYTES);
    }
    verdict
}

/// Leaves nothing but ASCII letters and digits.
fn camel_case(reason: &mut String) {
    if !reason.bytes().all(|byte| byte.is_ascii_alphanumeric()) {
        let mut starts_word = true;
        let letters = reason.bytes().filter_map(|byte| {
            let letter = if starts_word { byte.to_ascii_uppercase() } else { byte };
            starts_word = !byte.is_ascii_alphanumeric();
            (!starts_word).then_some(char::from(letter))
        });
        *reason = letters.collect();
    } else if let Some(initial) = reason.get_mut(..1) {
        initial.make_ascii_uppercase();
    }
}

fn clip(text: &mut String, bytes: usize) {
    if text.len() > bytes {
        text.truncate(text.floor_char_boundary(bytes - '…'.len_utf8()));
        text.push('…');
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use kubehale_sdk::Cause;

    #[test]
    fn a_huge_verdict_fits_the_hosts_limits() {
        let huge = "éa".repeat(9000);
        let mut verdict = Verdict::degraded().reason(&huge).message(&huge);
        verdict.causes = vec![Cause::new(&huge, &huge, &huge, &huge); 40];
        let Verdict { reason, message, causes, .. } = tidy(verdict);
        let in_causes = causes.iter().map(|c| c.api_version.len() + c.kind.len() + c.name.len() + c.message.len());
        assert!(causes.len() <= 32 && reason.len() + message.len() + in_causes.sum::<usize>() <= 16 * 1024);
    }

    #[test]
    fn a_reason_is_one_word() {
        assert_eq!(tidy(Verdict::healthy().reason("setting up primary")).reason, "SettingUpPrimary");
        assert_eq!(tidy(Verdict::healthy().reason("valid")).reason, "Valid");
    }
}
