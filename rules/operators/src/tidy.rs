//! Makes any verdict fit to hand over: operators write reasons with spaces, or no message.

use kubehale_sdk::{Status, Verdict};

pub(crate) const CAUSES: usize = 10;

pub(crate) fn tidy(mut verdict: Verdict) -> Verdict {
    verdict.serving &= verdict.status != Status::Healthy;
    if verdict.message.is_empty() && verdict.status != Status::Healthy {
        verdict.message.clone_from(&verdict.reason);
    }
    camel_case(&mut verdict.reason);
    verdict.causes.truncate(CAUSES);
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_reason_is_one_word() {
        assert_eq!(tidy(Verdict::healthy().reason("setting up primary")).reason, "SettingUpPrimary");
        assert_eq!(tidy(Verdict::healthy().reason("valid")).reason, "Valid");
    }
}
