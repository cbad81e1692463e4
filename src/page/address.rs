//! Resolves addresses as people write them: absolute, relative to the page, or without a scheme.

use url::Url;

use super::words;

/// The absolute URL. `page` is the URL that is open, if any.
pub fn absolute(address: &str, page: &str) -> Result<String, String> {
    let address = address.trim();
    let base = Url::parse(page).ok().filter(|base| !base.cannot_be_a_base());
    let parsed = match missing_scheme(address, base.is_some()) {
        Some(scheme) => Url::parse(&format!("{scheme}://{address}")),
        None => Url::options().base_url(base.as_ref()).parse(address),
    };
    match parsed {
        Ok(url) if url.scheme() == "javascript" => Err("a javascript: address is code, and is never opened".into()),
        Ok(url) => Ok(url.into()),
        Err(error) => {
            Err(format!("{} is not an address ({error}); write it whole, from https://", words::quoted(address, 200)))
        }
    }
}

/// Whether `host` is `domain` or one of its subdomains.
pub fn is_in_domain(host: &str, domain: &str) -> bool {
    host.strip_suffix(domain).is_some_and(|rest| rest.is_empty() || rest.ends_with('.'))
}

/// The scheme to add if the address starts with a host. Local hosts and those with a port get http.
fn missing_scheme(address: &str, has_page: bool) -> Option<&'static str> {
    let host = address.split(['/', '?', '#']).next().unwrap_or_default();
    let has_port = host.rsplit_once(':').is_some_and(|(_, port)| port.parse::<u16>().is_ok());
    let is_local = host.rsplit('.').next() == Some("localhost") || host.parse::<std::net::Ipv4Addr>().is_ok();
    let is_file = [".html", ".htm", ".php", ".aspx", ".jsp"].iter().any(|ending| host.ends_with(ending));
    match () {
        () if has_port || is_local || host.starts_with('[') => Some("http"),
        () if host.is_empty() || host.starts_with('.') || host.contains(':') || is_file => None,
        () if host.contains('.') => Some("https"),
        () => (!has_page).then_some("http"),
    }
}

#[cfg(test)]
mod tests {
    use super::absolute;

    #[test]
    fn addresses_are_read_as_people_write_them() {
        for (written, meant) in [
            ("/cart", "http://shop.test/cart"),
            ("cart.html", "http://shop.test/a/cart.html"),
            ("cart", "http://shop.test/a/cart"),
            ("example.com/x", "https://example.com/x"),
            ("localhost:8080", "http://localhost:8080/"),
            ("app.localhost", "http://app.localhost/"),
            ("shop.example:8080", "http://shop.example:8080/"),
            ("https://example.com", "https://example.com/"),
        ] {
            assert_eq!(absolute(written, "http://shop.test/a/b").as_deref(), Ok(meant));
        }
    }

    #[test]
    fn with_no_page_a_word_is_a_host_and_a_path_is_nothing() {
        assert_eq!(absolute("intranet", "about:blank").as_deref(), Ok("http://intranet/"));
        assert!(absolute("/cart", "about:blank").is_err());
    }
}
