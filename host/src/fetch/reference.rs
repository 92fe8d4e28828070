//! References to rules in registries.

use crate::text::clip;
use crate::{Digest, Error, Result};
use std::fmt;
use std::net::{IpAddr, Ipv6Addr};

pub(crate) const SCHEME: &str = "oci://";

/// Registries refuse longer names; a host and a port fit beside them.
const MAX_NAME_BYTES: usize = 512;

/// A registry's host with a path of whole segments: a repository, or a prefix of some.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Repository {
    /// In lower case, with its port if it has one.
    pub(crate) host: String,
    /// With no slash at either end. Empty for a whole registry.
    pub(crate) path: String,
}

impl Repository {
    /// Reads `oci://HOST[/PATH][/]`.
    pub(crate) fn prefix(text: &str) -> Result<Self> {
        Self::parse(text.strip_suffix('/').unwrap_or(text)).map_err(|problem| {
            let text = clip(text, 200);
            Error::config(format_args!("{text:?} is not a source: {problem}; write oci://HOST/ or oci://HOST/PATH"))
        })
    }

    /// The repository that a reference names, whatever follows it.
    pub(crate) fn of_reference(text: &str) -> Option<Self> {
        Self::parse(split(text).0).ok().filter(|repository| !repository.path.is_empty())
    }

    fn parse(text: &str) -> Result<Self, &'static str> {
        let name = text.strip_prefix(SCHEME).ok_or("it does not start with oci://")?;
        if name.len() > MAX_NAME_BYTES {
            return Err("it is longer than 512 bytes");
        }
        let (host, path) = name.split_once('/').map_or((name, None), |(host, path)| (host, Some(path)));
        let host = normal_host(host).ok_or("the host is not a name or an address with an optional port")?;
        if !path.is_none_or(|path| path.split('/').all(is_segment)) {
            return Err("a path has only lower-case letters and digits, joined by one of . _ - /");
        }
        Ok(Self { host, path: path.unwrap_or_default().into() })
    }

    /// What follows `prefix` in the path, if this is that repository or one below it.
    pub(crate) fn below(&self, prefix: &Self) -> Option<&str> {
        let rest = self.path.strip_prefix(&prefix.path).filter(|_| self.host == prefix.host)?;
        if prefix.path.is_empty() || rest.is_empty() { Some(rest) } else { rest.strip_prefix('/') }
    }

    pub(crate) fn join(&self, rest: &str) -> Self {
        Self { host: self.host.clone(), path: format!("{}/{rest}", self.path).trim_matches('/').into() }
    }
}

impl fmt::Display for Repository {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{SCHEME}{}/{}", self.host, self.path)
    }
}

/// `oci://HOST/PATH[:TAG][@DIGEST]`
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Reference {
    pub(crate) repository: Repository,
    pub(crate) tag: Option<String>,
    /// Of the manifest. With one, the tag is only a remark.
    pub(crate) digest: Option<Digest>,
}

impl Reference {
    pub(crate) fn parse(text: &str) -> Result<Self> {
        let refuse = |problem: &str| {
            let text = clip(text, 200);
            Error::config(format_args!("{text:?} is not a reference: {problem}; write oci://HOST/PATH@sha256:…"))
        };
        let (name, tag, digest) = split(text);
        let repository = Repository::parse(name).map_err(refuse)?;
        if repository.path.is_empty() {
            return Err(refuse("it names no repository"));
        }
        if !tag.is_none_or(is_tag) {
            return Err(refuse("a tag has up to 128 letters, digits and . _ -"));
        }
        let digest = digest.map(str::parse).transpose();
        let digest = digest.map_err(|_| refuse("a digest is sha256: and 64 hexadecimal digits"))?;
        Ok(Self { repository, tag: tag.map(Into::into), digest })
    }
}

impl fmt::Display for Reference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.repository.fmt(f)?;
        self.tag.iter().try_for_each(|tag| write!(f, ":{tag}"))?;
        self.digest.iter().try_for_each(|digest| write!(f, "@{digest}"))
    }
}

/// The name, the tag and the digest. A host's port is no tag.
fn split(text: &str) -> (&str, Option<&str>, Option<&str>) {
    let (name, digest) = text.split_once('@').map_or((text, None), |(name, digest)| (name, Some(digest)));
    match name.rsplit_once(':') {
        Some((name, tag)) if !tag.contains('/') && name.matches('/').count() > 2 => (name, Some(tag), digest),
        _ => (name, None, digest),
    }
}

/// One spelling for each host, so that they can be compared as text.
pub(crate) fn normal_host(host: &str) -> Option<String> {
    let host = host.to_ascii_lowercase();
    let (name, port) = split_port(&host);
    let is_label = |label: &str| !label.is_empty() && label.bytes().all(|c| c.is_ascii_alphanumeric() || c == b'-');
    let name = match name {
        "index.docker.io" | "registry-1.docker.io" => "docker.io".into(),
        _ if name.split('.').all(is_label) => name.into(),
        _ => format!("[{}]", name.strip_prefix('[')?.strip_suffix(']')?.parse::<Ipv6Addr>().ok()?),
    };
    match port.map(str::parse::<u16>).transpose().ok()? {
        Some(port) if port != 443 || is_loopback(&name) => Some(format!("{name}:{port}")),
        _ => Some(name),
    }
}

pub(crate) fn split_port(host: &str) -> (&str, Option<&str>) {
    host.rsplit_once(':').filter(|_| !host.ends_with(']')).map_or((host, None), |(name, port)| (name, Some(port)))
}

pub(crate) fn is_loopback(host: &str) -> bool {
    let name = split_port(host).0;
    let address = name.trim_matches(['[', ']']).parse::<IpAddr>();
    name == "localhost" || address.is_ok_and(|address| address.to_canonical().is_loopback())
}

fn is_segment(segment: &str) -> bool {
    let is_plain = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit();
    let is_joint = |joint: &str| matches!(joint, "." | "_" | "__") || joint.bytes().all(|c| c == b'-');
    segment.starts_with(is_plain) && segment.ends_with(is_plain) && segment.split(is_plain).all(is_joint)
}

pub(crate) fn is_tag(tag: &str) -> bool {
    (1..=128).contains(&tag.len())
        && !tag.starts_with(['.', '-'])
        && tag.bytes().all(|c| c.is_ascii_alphanumeric() || b"._-".contains(&c))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_prefix_covers_whole_hosts_and_segments() {
        let covers = |prefix: &str, reference: &str| {
            let prefix = Repository::prefix(&format!("oci://{prefix}")).unwrap();
            Repository::of_reference(&format!("oci://{reference}")).is_some_and(|named| named.below(&prefix).is_some())
        };
        for prefix in ["r.example", "R.example:443/", "r.example/acme", "r.example/acme/", "r.example/acme/w"] {
            assert!(covers(prefix, "r.example/acme/w:v1"), "{prefix}");
        }
        for reference in [
            "r.example/acme-evil/w",
            "r.example/acme.evil",
            "r.example.evil/acme/w",
            "r.example:5000/acme/w",
            "r.example@evil.example/acme/w",
            "r.example:1@evil.example/acme/w",
            "r.example/acme/../evil",
            "r.example/acme/%2e%2e/evil",
            "r.example/acme//w",
            "r.example/acme/w?x",
            "evil.example/r.example/acme/w",
            "evil.example\\r.example/acme/w",
        ] {
            assert!(!covers("r.example/acme", reference), "{reference}");
        }
    }

    #[test]
    fn no_short_text_panics_or_changes_its_meaning_when_printed() {
        let pieces = ["a", "B", "1", ".", "/", ":", "@", "-", "[::1]", "é", "%", "+"];
        let longer = |texts: &Vec<String>| {
            Some(texts.iter().flat_map(|text| pieces.map(|piece| format!("{text}{piece}"))).collect())
        };
        let texts = std::iter::successors(Some(vec![SCHEME.to_owned()]), longer).take(5).flatten();
        let mut accepted = 0;
        for text in texts.flat_map(|text| [format!("{text}/a"), format!("{text}a"), text]) {
            let Ok(reference) = Reference::parse(&text) else { continue };
            assert_eq!(Reference::parse(&reference.to_string()).unwrap(), reference);
            assert_eq!(Repository::of_reference(&text).unwrap(), reference.repository);
            assert!(!reference.to_string().contains(['@', 'é', '%', '+']) && !text.contains("/."), "{text}");
            accepted += 1;
        }
        assert!(accepted > 500, "{accepted}");
    }

    #[test]
    fn a_reference_prints_as_it_is_read() {
        let digest = Digest::of(b"");
        for text in ["localhost:5000/a", "[::1]:5000/a__b/c--d:V1.0", &format!("r.example/a:v1@{digest}")] {
            let text = format!("oci://{text}");
            assert_eq!(Reference::parse(&text).unwrap().to_string(), text);
        }
        for text in ["", "r:5000", "r/", "r/A", "r/a:", "r/a:../b", "r/a@sha256:0", "r:70000/a", "r./a", "r/a b"] {
            assert!(Reference::parse(&format!("oci://{text}")).is_err(), "{text}");
        }
    }
}
