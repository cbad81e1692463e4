//! Decides which origins a secret may be typed into. A secret's binding is a host with an optional scheme and port.

use url::{Host, Url};

use super::site;

/// Normalises a binding that a person typed.
pub fn typed(text: &str) -> Option<String> {
    let (host, (scheme, port)) = (site::typed_host(text)?, scheme_and_port(text));
    let scheme = scheme.map(|scheme| format!("{scheme}://")).unwrap_or_default();
    Some(format!("{scheme}{host}{}", port.map(|port| format!(":{port}")).unwrap_or_default()))
}

/// The default binding for a run that starts at this address.
pub(super) fn of_address(address: &str) -> Option<String> {
    let (site, url) = (site::site_of(address)?, Url::parse(address).ok()?);
    Some(format!("{}://{site}{}", url.scheme(), url.port().map(|port| format!(":{port}")).unwrap_or_default()))
}

/// Whether the binding allows the origin. A missing scheme or port is taken from the run's start site, `home`, if that
/// is on the same host.
pub fn admits(binding: &str, origin: &str, home: Option<&str>) -> bool {
    let Some(url) = Url::parse(origin).ok().filter(|_| site::is_on(origin, binding)) else { return false };
    let (scheme, port) = scheme_and_port(binding);
    let home = home.filter(|home| site::is_on(home, binding) || site::is_on(origin, home)).map(scheme_and_port);
    let takes_http = scheme.or(home.and_then(|home| home.0)).map_or(is_local(&url), |scheme| scheme == "http");
    let has_port = match (scheme, port) {
        (_, Some(port)) => url.port_or_known_default() == Some(port),
        (Some(_), None) => url.port().is_none(),
        (None, None) => url.port().is_none() || is_local(&url) || home.is_some_and(|home| home.1 == url.port()),
    };
    has_port && (takes_http || url.scheme() == "https")
}

fn scheme_and_port(text: &str) -> (Option<&'static str>, Option<u16>) {
    let (scheme, rest) = text.trim().split_once("://").unwrap_or(("", text.trim()));
    let port = rest.split(['/', '?', '#']).next().and_then(|host| host.rsplit_once(':')?.1.parse().ok());
    (["http", "https"].into_iter().find(|known| scheme.eq_ignore_ascii_case(known)), port)
}

/// Local hosts rarely have a certificate or a fixed port, so both are checked less strictly.
fn is_local(url: &Url) -> bool {
    match url.host() {
        Some(Host::Domain(name)) => {
            name.rsplit_once('.').is_none_or(|(_, end)| matches!(end, "localhost" | "test" | "local" | "internal"))
        }
        Some(Host::Ipv4(address)) => address.is_loopback() || address.is_private(),
        Some(Host::Ipv6(address)) => address.is_loopback(),
        None => false,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_start_address_binds_its_scheme_and_port() {
        for (start, origin, is_admitted) in [
            ("https://www.shop.test/in", "https://id.shop.test", true),
            ("https://shop.test/", "http://shop.test", false),
            ("https://shop.test/", "https://shop.test:8443", false),
            ("http://shop.test/", "https://shop.test", true),
            ("http://localhost:3000/", "http://localhost:3000", true),
            ("http://localhost:3000/", "http://localhost:4000", false),
            ("http://localhost:3000/", "http://localhost", false),
        ] {
            let home = of_address(start).unwrap();
            assert_eq!(admits(&home, origin, Some(&home)), is_admitted, "{start} {origin}");
        }
    }

    #[test]
    fn a_bare_host_means_https_unless_it_is_local_or_the_run_starts_there_without() {
        for (host, origin, home, is_admitted) in [
            ("shop.example", "https://shop.example", None, true),
            ("shop.example", "http://shop.example", Some("http://other.example"), false),
            ("shop.example", "https://shop.example:8443", None, false),
            ("shop.example", "http://shop.example:8080", Some("http://shop.example:8080"), true),
            ("HTTP://Shop.example/in", "http://shop.example", None, true),
            ("shop.test", "http://shop.test", Some("https://shop.test"), false),
            ("localhost", "http://localhost:4000", Some("http://localhost:3000"), true),
            ("localhost:3000", "http://localhost:4000", None, false),
            ("[::1]", "http://[::1]:4000", None, true),
        ] {
            assert_eq!(admits(&typed(host).unwrap(), origin, home), is_admitted, "{host} {origin}");
        }
    }
}
