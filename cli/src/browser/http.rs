//! The HTTP client for WebDriver servers, shared by the driver and the cleanup process.

use std::time::Duration;

/// For connecting, and for ending a session.
const SHORT_TIMEOUT: Duration = Duration::from_secs(20);

pub fn agent(limit: Duration) -> ureq::Agent {
    #[allow(deprecated, reason = "it lacks post-quantum key exchange, but the other provider takes minutes to build")]
    let provider = rustls::crypto::ring::default_provider().into();
    let tls = ureq::tls::TlsConfig::builder().unversioned_rustls_crypto_provider(provider).build();
    let config = ureq::Agent::config_builder().tls_config(tls).http_status_as_error(false).max_redirects(0);
    config.timeout_global(Some(limit)).timeout_connect(Some(SHORT_TIMEOUT)).build().into()
}

pub fn end_session(address: &str) {
    // If the server cannot be reached, its own timeout ends the session.
    let _ = agent(SHORT_TIMEOUT).delete(address).call();
}
