//! The HTTP client for WebDriver servers, shared by the driver and the cleanup process.

use std::time::Duration;

use url::{Host, Url};

/// For connecting, and for ending a session.
const SHORT_TIMEOUT: Duration = Duration::from_secs(20);

pub fn agent(address: &str, limit: Duration) -> ureq::Agent {
    #[allow(deprecated, reason = "it lacks post-quantum key exchange, but the other provider takes minutes to build")]
    let provider = rustls::crypto::ring::default_provider().into();
    let tls = ureq::tls::TlsConfig::builder()
        .root_certs(ureq::tls::RootCerts::PlatformVerifier)
        .unversioned_rustls_crypto_provider(provider)
        .build();
    let config = ureq::Agent::config_builder().tls_config(tls).http_status_as_error(false).max_redirects(0);
    let config = if is_loopback(address) { config.proxy(None) } else { config };
    config.timeout_global(Some(limit)).timeout_connect(Some(SHORT_TIMEOUT)).build().into()
}

/// A proxy would take such an address for its own machine.
fn is_loopback(address: &str) -> bool {
    Url::parse(address).is_ok_and(|url| match url.host() {
        Some(Host::Domain(name)) => name == "localhost" || name.ends_with(".localhost"),
        Some(Host::Ipv4(address)) => address.is_loopback() || address.is_unspecified(),
        Some(Host::Ipv6(address)) => address.is_loopback(),
        None => false,
    })
}

pub fn end_session(address: &str) {
    // If the server cannot be reached, its own timeout ends the session.
    let _ = agent(address, SHORT_TIMEOUT).delete(address).call();
}
