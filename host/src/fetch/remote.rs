//! A rule that has to be fetched.

use super::Reference;
use super::reference::SCHEME;
use crate::text::clip;
use crate::{Digest, Error, Result};
use std::fmt;

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Remote {
    /// The user wrote the reference, and so vouches for its digest.
    Oci(Reference),
    /// A CRD's author wrote the reference; only its repository, or a signature, vouches for the digest.
    OfCrd(Reference),
    Web {
        url: String,
        digest: Digest,
    },
}

impl Remote {
    /// Reads `oci://…`, or `https://…` whose digest follows an `@` or is given apart.
    pub(crate) fn parse(module: &str, digest: Option<Digest>) -> Result<Self> {
        if module.starts_with(SCHEME) {
            return Reference::parse(module).map(Self::Oci);
        }
        if !module.starts_with("https://") && !module.starts_with("http://") {
            return Err(Error::config(format_args!(
                "cannot load {}; a module is a path, builtin:NAME, oci://… or https://…",
                clip(module, 200)
            )));
        }
        match (module.rsplit_once('@').filter(|(_, digest)| digest.starts_with("sha256:")), digest) {
            (Some((url, digest)), _) => Ok(Self::Web { url: url.into(), digest: digest.parse()? }),
            (None, Some(digest)) => Ok(Self::Web { url: module.into(), digest }),
            (None, None) => Err(Error::config(format_args!(
                "{} needs its digest; add `digest: sha256:…` in the config, or @sha256:… after the URL",
                without_secrets(module)
            ))),
        }
    }
}

impl fmt::Display for Remote {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Oci(reference) | Self::OfCrd(reference) => reference.fmt(f),
            Self::Web { url, digest } => write!(f, "{}@{digest}", without_secrets(url)),
        }
    }
}

/// A URL without its user, password and query, any of which may grant access.
pub(crate) fn without_secrets(url: &str) -> String {
    let (scheme, rest) = url.split_once("://").unwrap_or(("", url));
    // A URL's reader passes over these before the user's name.
    let rest = rest.trim_start_matches(['/', '\\', '\t', '\n', '\r']);
    // With an unescaped `/`, `?` or `#` in the password it is no URL, but the error would still quote it.
    let start = &rest[..rest.find(['/', '?', '#']).unwrap_or(rest.len())];
    let is_password = |(_, port): (&str, &str)| port.parse::<u16>().is_err() && !port.contains(']');
    let is_cut_short = !start.contains('@') && start.rsplit_once(':').is_some_and(is_password);
    let rest = rest.split_once('@').filter(|_| is_cut_short).map_or(rest, |(_, after)| after);
    let rest = &rest[..rest.find(['?', '#']).unwrap_or(rest.len())];
    let (authority, path) = rest.split_at(rest.find('/').unwrap_or(rest.len()));
    format!("{scheme}://{}{}", authority.rsplit('@').next().unwrap_or_default(), clip(path, 400))
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_password_is_left_out_after_any_number_of_slashes() {
        for slashes in ["", "/", "//", "\\/", "\t/"] {
            let url = format!("https://{slashes}user:password@r.example/a@1?token");
            assert_eq!(super::without_secrets(&url), "https://r.example/a@1");
        }
    }

    #[test]
    fn a_password_is_left_out_although_it_is_not_escaped() {
        for password in ["pass/word", "pass?word", "pass#word"] {
            assert_eq!(super::without_secrets(&format!("https://user:{password}@r.example/a")), "https://r.example/a");
        }
        for url in ["https://r.example:8443/a@1", "http://[::1]/a@1"] {
            assert_eq!(super::without_secrets(url), url);
        }
    }
}
