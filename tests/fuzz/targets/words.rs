//! What is written on one line: references, challenges, label selectors and durations.

#[allow(dead_code, unused_imports)]
#[path = "../../../host/cli/live/duration.rs"]
mod duration;

use super::{Target, seeds};
use kubehale::{Digest, fuzzing};
use regex_lite::Regex;
use serde_json::{Map, Value};
use std::sync::LazyLock;
use url::Url;

macro_rules! regex {
    ($pattern:literal) => {{
        static REGEX: LazyLock<Regex> = LazyLock::new(|| Regex::new($pattern).unwrap());
        &*REGEX
    }};
}

/// A reference is read back as it is printed, fits the distribution specification's grammar, and
/// leaves out what the crate `url` takes for a secret. It is only parsed.
pub const REFERENCE: Target = Target {
    name: "reference",
    seeds: || {
        let starts = ["", "oci://R.example:443/a__b/c-d:v1.0@", "oci://[::1]:5000/a@", "https://u:p@r.example/a?b#c@"];
        starts.map(|start| format!("{start}{}", Digest::of(b"")).into()).into()
    },
    check: |bytes| {
        let Ok(text) = str::from_utf8(bytes) else { return };
        let digest = regex!("^sha256:[0-9a-fA-F]{64}$").is_match(text).then(|| text.to_lowercase());
        assert!(text.parse::<Digest>().map_or(digest.as_deref() != Some(text), |it| Some(it.to_string()) == digest));
        let Some(printed) = fuzzing::reference(text) else { return };
        if printed.starts_with("oci://") {
            assert_eq!(fuzzing::reference(&printed).as_ref(), Some(&printed));
            let grammar = regex!(
                r"^oci://([a-z0-9.-]+|\[[0-9a-f:.]+\])(:\d+)?(/[a-z0-9]+((\.|_|__|-+)[a-z0-9]+)*)+(:\w[\w.-]{0,127})?(@sha256:[0-9a-f]{64})?$"
            );
            assert!(grammar.is_match(&printed), "{printed}");
        } else if let Some((start, _)) = printed.rsplit_once('@')
            && let (Ok(url), Ok(_)) = (Url::parse(start), Url::parse(text))
        {
            assert_eq!((url.username(), url.password(), url.query()), ("", None, None), "{printed}");
        }
    },
};

/// Any header is read without a panic; and the bytes' lines, quoted as RFC 9110 says, are read back.
pub const CHALLENGE: Target = Target {
    name: "challenge",
    seeds: || {
        seeds(&[
            "Basic realm=\"a, Bearer b\", bearer realm=\"https://t.example/?a=b\",service=r",
            "a\nb\nr:a:pull,push",
        ])
    },
    check: |bytes| {
        let Some(text) = str::from_utf8(bytes).ok().filter(|text| text.is_ascii()) else { return };
        fuzzing::challenge_parameters(text);
        let [other, realm, scope] = text.split('\n').collect::<Vec<_>>()[..] else { return };
        if text.contains(|c: char| c.is_control() && !"\n\t".contains(c)) {
            return;
        }
        let [a, b, c] = [other, realm, scope].map(|value| value.replace('\\', "\\\\").replace('"', "\\\""));
        let found = fuzzing::challenge_parameters(&format!(r#"Basic realm="{a}", Bearer realm="{b}" ,scope = "{c}""#));
        assert_eq!(found, Some(vec![("realm".into(), realm.into()), ("scope".into(), scope.into())]));
    },
};

/// A selector, then a line of labels: it is read back as it is printed, and matches as regular expressions take it apart.
pub const LABELS: Target = Target {
    name: "labels",
    seeds: || seeds(&["a=b,c in (d, e),!f\na=b,c=e", "a/b != c,d notin (e),f>1,f<3,g==,g\nf=2,g="]),
    check: |bytes| {
        let Some((text, labels)) = str::from_utf8(bytes).ok().and_then(|text| text.split_once('\n')) else { return };
        let labels: Map<_, _> =
            labels.split(',').filter_map(|it| it.split_once('=')).map(|(k, v)| (k.into(), v.into())).collect();
        let json = Value::from(labels.clone()).to_string();
        let Some((printed, matches)) = fuzzing::label_selector(text, &json) else { return };
        assert_eq!(fuzzing::label_selector(&printed, &json), Some((printed, matches)));
        let text = text.replace(char::is_whitespace, " ");
        let mut requirements =
            regex!(r"(!?) *([\w./-]+) *(?:(==?|!=|<|>|in|notin) *(?:\(([^)]*)\)|([^,]*)))?").captures_iter(&text);
        let expected = requirements.all(|parts| {
            let [not, key, operator, set, one] =
                [1, 2, 3, 4, 5].map(|at| parts.get(at).map_or("", |it| it.as_str().trim()));
            let label = labels.get(key).and_then(Value::as_str);
            let is_named = [set, one].concat().split(',').any(|value| Some(value.trim()) == label);
            let order = label.and_then(|label| Some(label.parse::<i64>().ok()?.cmp(&one.parse().ok()?) as i8));
            match operator {
                "" => label.is_some() == not.is_empty(),
                "<" => order == Some(-1),
                ">" => order == Some(1),
                _ => is_named != ["!=", "notin"].contains(&operator),
            }
        });
        assert_eq!(matches, expected);
    },
};

/// A duration fits Go's grammar, and is as long as for jiff.
pub const DURATION: Target = Target {
    name: "duration",
    seeds: || seeds(&["1h30m", "+.5s250ms", "-1.5µs", "0"]),
    check: |bytes| {
        let Ok(text) = str::from_utf8(bytes) else { return };
        _ = duration::timeout(text);
        let fits = regex!(r"^\+?(0|((\d+\.?\d*|\.\d+)(ns|us|µs|μs|ms|s|m|h))+)$").is_match(text);
        match (duration::parse(text), text.parse::<jiff::SignedDuration>()) {
            (Ok(_), _) if !fits => panic!("Go refuses it"),
            (Ok(own), Ok(other)) => {
                assert!((own.as_secs_f64() - other.as_secs_f64()).abs() <= 2e-9 + own.as_secs_f64() / 1e14)
            }
            // Go's longest is 292 years.
            (Err(_), _) => assert!(!fits || regex!(r"\d{10}").is_match(text), "Go reads it"),
            _ => {}
        }
    },
};
