//! What a server answered, and what its headers and errors mean.

use super::connection::host_of;
use crate::text::clip;
use serde_json::Value;
use std::time::{Duration, SystemTime};
use ureq::http::{HeaderMap, StatusCode};
use url::Url;

const MAX_RETRY_AFTER: Duration = Duration::from_secs(10);
const MAX_ERRORS_SHOWN: usize = 3;

pub(super) struct Reply {
    /// After redirects.
    pub(super) url: Url,
    pub(super) status: StatusCode,
    pub(super) headers: HeaderMap,
    pub(super) body: Vec<u8>,
}

impl Reply {
    pub(super) fn header(&self, name: &str) -> Option<&str> {
        self.headers.get(name)?.to_str().ok()
    }

    /// The entries of a header that is a list, on one line or on several.
    pub(super) fn list(&self, name: &str) -> impl Iterator<Item = &str> {
        let lines = self.headers.get_all(name).iter().filter_map(|line| std::str::from_utf8(line.as_bytes()).ok());
        lines.flat_map(entries)
    }

    /// The body, or null if that is not JSON.
    pub(super) fn json(&self) -> Value {
        serde_json::from_slice(&self.body).unwrap_or_default()
    }

    pub(super) fn location(&self) -> Option<Url> {
        self.url.join(self.header("location")?).ok()
    }

    pub(super) fn next_page(&self) -> Option<Url> {
        let is_next = |(key, value): (&str, &str)| {
            key.trim().eq_ignore_ascii_case("rel")
                && unquoted(value).split(' ').any(|relation| relation.eq_ignore_ascii_case("next"))
        };
        let mut links = self.list("link").filter_map(|link| link.strip_prefix('<')?.split_once('>'));
        let (target, _) = links.find(|(_, rest)| rest.split(';').filter_map(|it| it.split_once('=')).any(is_next))?;
        self.url.join(target).ok()
    }

    /// What a registry wants its user to know.
    pub(super) fn warnings(&self) -> impl Iterator<Item = String> {
        let texts = self.list("warning").filter_map(|warning| warning.strip_prefix("299 - "));
        texts.map(|text| format!("{} says: {}", host_of(&self.url), clip(&unquoted(text), 4096)))
    }

    /// The status, with the explanation that a registry gives.
    pub(super) fn refusal(&self) -> String {
        let body = self.json();
        let explain = |error: &Value| {
            let text = ["message", "code"].iter().filter_map(|key| error[key].as_str()).find(|text| !text.is_empty());
            text.map(|text| format!(" ({})", clip(text, 200)))
        };
        let errors = body["errors"].as_array().into_iter().flatten().take(MAX_ERRORS_SHOWN);
        format!("{} answers {}{}", host_of(&self.url), self.status, errors.filter_map(explain).collect::<String>())
    }

    /// How long to wait at least, if asking again may help.
    pub(super) fn retry_after(&self) -> Option<Duration> {
        let until = |date: &str| {
            let time = jiff::fmt::rfc2822::DateTimeParser::new().parse_timestamp(date).ok()?;
            SystemTime::try_from(time).ok()?.duration_since(SystemTime::now()).ok()
        };
        let asked = self.header("retry-after").and_then(|it| it.parse().map(Duration::from_secs).ok().or(until(it)));
        matches!(self.status.as_u16(), 408 | 429 | 500 | 502..=504)
            .then(|| asked.unwrap_or_default().min(MAX_RETRY_AFTER))
    }
}

/// Splits at the commas that are neither in quotes nor in the angle brackets of a link.
fn entries(line: &str) -> impl Iterator<Item = &str> {
    let (mut closer, mut is_escaped) = (None, false);
    let entries = line.split(move |c| {
        match (closer, c) {
            _ if is_escaped => is_escaped = false,
            (Some('"'), '\\') => is_escaped = true,
            (None, '"') => closer = Some('"'),
            (None, '<') => closer = Some('>'),
            _ if closer == Some(c) => closer = None,
            _ => {}
        }
        c == ',' && closer.is_none()
    });
    entries.map(str::trim)
}

/// The value of a token or of a quoted string.
pub(super) fn unquoted(written: &str) -> String {
    let Some(mut rest) = written.trim().strip_prefix('"').map(str::chars) else { return written.trim().into() };
    std::iter::from_fn(|| match rest.next()? {
        '"' => None,
        '\\' => rest.next(),
        c => Some(c),
    })
    .collect()
}

#[cfg(any(test, all(fuzzing, feature = "cli")))]
impl Reply {
    pub(super) fn with(name: &'static str, value: &str) -> Self {
        let headers = HeaderMap::from_iter([(ureq::http::HeaderName::from_static(name), value.parse().unwrap())]);
        let url = "https://r.example/v2/a/referrers/b".parse().unwrap();
        Self { url, status: StatusCode::TOO_MANY_REQUESTS, headers, body: Vec::new() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_next_page_is_told_by_its_relation() {
        let next = |links: &str| Reply::with("link", links).next_page().map(String::from);
        assert_eq!(
            next(r#"</a>; rel="prev", <?last=a,b>; REL=next"#).unwrap(),
            "https://r.example/v2/a/referrers/b?last=a,b"
        );
        assert_eq!(next(r#"</next>; rel="prev"; title="next""#), None);
    }

    #[test]
    fn a_pause_is_given_in_seconds_or_as_a_date() {
        let pause = |value: &str| Reply::with("retry-after", value).retry_after().unwrap().as_secs();
        let values = ["3", "99", "Tue, 31 Dec 2999 23:59:59 GMT", "Fri, 31 Dec 1999 23:59:59 GMT", "soon"];
        assert_eq!(values.map(pause), [3, 10, 10, 0, 0]);
    }
}
