//! How a host is reached: its certificates, its proxy, and how long it may take.

use crate::fetch::{FetchSettings, is_loopback, normal_host, split_port};
use rustls::pki_types::CertificateDer;
use rustls::pki_types::pem::PemObject;
use std::net::IpAddr;
use std::sync::{Arc, OnceLock};
use std::time::Duration;
use ureq::tls::{Certificate, RootCerts, TlsConfig};
use ureq::{Agent, Proxy};
use url::Url;

/// How long a server may be silent.
pub(super) const PATIENCE: Duration = Duration::from_secs(15);
/// A registry may copy an upload to its storage before it answers.
const PATIENCE_FOR_UPLOADS: Duration = Duration::from_secs(60);
/// For one request, and for starting further ones about the same rule.
pub(super) const MAX_TIME: Duration = Duration::from_secs(600);

/// The host and port of a URL, as they are spelt in a reference.
pub(super) fn host_of(url: &Url) -> String {
    let host = &url[url::Position::BeforeHost..url::Position::AfterPort];
    normal_host(host).unwrap_or_else(|| host.into())
}

/// An agent for the origin of `url`. It follows no redirect by itself.
pub(super) fn agent(settings: &FetchSettings, url: &Url, uploads: bool) -> Result<Agent, String> {
    let patience = Some(if uploads { PATIENCE_FOR_UPLOADS } else { PATIENCE });
    let proxy = proxy(url, |name| std::env::var(name).ok())?;
    let uses_tls = url.scheme() == "https" || proxy.as_ref().is_some_and(|via| via.uri().scheme_str() == Some("https"));
    let roots = if uses_tls { roots(settings, &host_of(url))? } else { Vec::new() };
    #[allow(deprecated, reason = "kube uses this provider too, and a second would slow every build")]
    let provider = Arc::new(rustls::crypto::ring::default_provider());
    let tls = TlsConfig::builder()
        .unversioned_rustls_crypto_provider(provider)
        .root_certs(RootCerts::Specific(Arc::new(roots)));
    let config = Agent::config_builder()
        .user_agent(concat!("kubehale/", env!("CARGO_PKG_VERSION")))
        .http_status_as_error(false)
        .max_redirects(0)
        .proxy(proxy)
        .tls_config(tls.build())
        .timeout_resolve(Some(PATIENCE))
        .timeout_connect(Some(PATIENCE))
        .timeout_per_read(patience)
        .timeout_per_write(patience)
        .timeout_recv_response(patience)
        .timeout_global(Some(MAX_TIME));
    Ok(config.build().new_agent())
}

fn roots(settings: &FetchSettings, host: &str) -> Result<Vec<Certificate<'static>>, String> {
    static OF_SYSTEM: OnceLock<Vec<CertificateDer<'static>>> = OnceLock::new();
    let mut roots = OF_SYSTEM.get_or_init(|| rustls_native_certs::load_native_certs().certs).clone();
    for file in settings.authorities_for(host) {
        let own = CertificateDer::pem_slice_iter(file.text.as_bytes()).collect::<Result<Vec<_>, _>>();
        let own = own.ok().filter(|own| !own.is_empty());
        roots.extend(own.ok_or_else(|| format!("{} holds no certificate; name a PEM file", file.name))?);
    }
    Ok(roots.iter().map(|root| Certificate::from_der(root).to_owned()).collect())
}

/// Chosen as Go's tools choose it, so that what works for docker, helm and kubectl works here.
fn proxy(url: &Url, variable: impl Fn(&str) -> Option<String>) -> Result<Option<Proxy>, String> {
    let set = |name: &str| {
        [name.to_uppercase(), name.into()].iter().filter_map(|name| variable(name)).find(|value| !value.is_empty())
    };
    let (host, name) = (host_of(url), format!("{}_proxy", url.scheme()));
    let port = url.port_or_known_default().unwrap_or_default();
    let exempts = |list: String| list.split(',').any(|entry| exempts(entry.trim(), split_port(&host).0, port));
    match set(&name).filter(|_| !is_loopback(&host) && !set("no_proxy").is_some_and(exempts)) {
        None => Ok(None),
        Some(address) => match Proxy::new(&address) {
            Ok(proxy) if !address.starts_with("socks") => Ok(Some(proxy)),
            _ => Err(format!("${} is not the URL of an HTTP proxy", name.to_uppercase())),
        },
    }
}

/// Whether an entry of `NO_PROXY` covers a host: a domain with those below it, an address, or a range.
fn exempts(entry: &str, host: &str, port: u16) -> bool {
    let address = |text: &str| text.trim_matches(['[', ']']).parse::<IpAddr>().ok();
    if let Some((network, length)) = entry.split_once('/') {
        let common_bits = match (address(network), address(host)) {
            (Some(IpAddr::V4(a)), Some(IpAddr::V4(b))) => (a.to_bits() ^ b.to_bits()).leading_zeros(),
            (Some(IpAddr::V6(a)), Some(IpAddr::V6(b))) => (a.to_bits() ^ b.to_bits()).leading_zeros(),
            _ => return false,
        };
        return length.parse().is_ok_and(|length: u32| length <= common_bits);
    }
    if address(entry).is_some() {
        return address(entry) == address(host);
    }
    let entry = entry.to_ascii_lowercase();
    let (domain, only_port) = split_port(entry.trim_start_matches('*'));
    let is_within = |rest: &str| rest.is_empty() || rest.ends_with('.') || domain.starts_with('.');
    entry == "*"
        || (!domain.is_empty()
            && host.strip_suffix(domain).is_some_and(is_within)
            && only_port.is_none_or(|only| only.parse() == Ok(port)))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn is_proxied(url: &str, no_proxy: &str) -> bool {
        let variable = |name: &str| match name {
            "https_proxy" => Some("proxy.example:3128".to_owned()),
            "NO_PROXY" => Some(no_proxy.to_owned()),
            _ => None,
        };
        proxy(&url.parse().unwrap(), variable).unwrap().is_some()
    }

    #[test]
    fn no_proxy_takes_domains_ports_and_ranges() {
        for entry in ["*", "corp.example", ".corp.example", "*.corp.example", "a, R.corp.example:443"] {
            assert!(!is_proxied("https://r.corp.example/", entry), "{entry}");
        }
        for entry in ["", ",", "orp.example", ".r.corp.example", "r.corp.example:5000", "10.0.0.0/8"] {
            assert!(is_proxied("https://r.corp.example/", entry), "{entry}");
        }
        assert!(!is_proxied("https://10.1.2.3/", "10.0.0.0/8") && is_proxied("https://11.1.2.3/", "10.0.0.0/8"));
        assert!(!is_proxied("https://localhost:5000/", "") && !is_proxied("http://r.example/", ""));
    }
}
