//! Parses hosts from URLs and from what people type, and matches URLs against allowed hosts.

use url::Url;

use crate::page::is_in_domain;

/// The host of an http or https address.
pub fn host_of(address: &str) -> Option<String> {
    let url = Url::parse(address).ok().filter(|url| matches!(url.scheme(), "http" | "https"))?;
    Some(url.host_str()?.trim_end_matches('.').to_owned())
}

/// The host of an address without `www.`, so that the site's other subdomains match it too.
pub fn site_of(address: &str) -> Option<String> {
    let host = host_of(address)?;
    Some(host.strip_prefix("www.").filter(|rest| rest.contains('.')).unwrap_or(&host).to_owned())
}

/// The host of what people paste: `Example.com`, `*.example.com`, or a whole address.
pub fn typed_host(text: &str) -> Option<String> {
    let bare = text.split_once("://").map_or(text, |(_, rest)| rest).trim().trim_start_matches(['*', '.']);
    let is_plain = |host: &String| host.chars().all(|c| c.is_ascii_alphanumeric() || "-._[]:".contains(c));
    host_of(&format!("http://{bare}")).filter(is_plain)
}

/// Whether the address is on this host or one of its subdomains. The host may come with a scheme, a port or `*.`.
pub fn is_on(address: &str, host: &str) -> bool {
    let (Some(actual), Some(wanted)) = (host_of(address), typed_host(host)) else { return false };
    is_in_domain(&actual, &wanted)
}

/// The sites named in a text, as URLs or bare hosts.
pub fn sites_in(text: &str) -> impl Iterator<Item = String> {
    text.split_whitespace()
        .map(|word| word.trim_matches(|c: char| !c.is_alphanumeric()))
        .filter(|word| (word.contains('.') || word.contains("localhost")) && !word.contains('@'))
        .filter_map(|word| site_of(&as_address(word)))
}

fn as_address(host: &str) -> String {
    if host.contains("://") { host.to_owned() } else { format!("http://{host}") }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_host_takes_in_its_subdomains_however_it_is_written() {
        for host in ["shop.test", "*.shop.test", ".shop.test", "https://SHOP.test/cart", "shop.test:8080"] {
            assert!(is_on("https://pay.shop.test./x", host), "{host}");
        }
    }

    #[test]
    fn a_host_in_any_script_is_the_one_that_the_browser_reports() {
        let typed_and_reported = [
            ("BÜCHER.test", "xn--bcher-kva.test"),
            ("faß.test", "xn--fa-hia.test"),
            ("Пример.рф", "xn--e1afmkfd.xn--p1ai"),
            ("例え。テスト", "xn--r8jz45g.xn--zckzah"),
            ("مثال.إختبار", "xn--mgbh0fb.xn--kgbechtv"),
            ("Ｓｈｏｐ．te\u{200b}st", "shop.test"),
        ];
        for (typed, reported) in typed_and_reported {
            assert_eq!(host_of(&format!("http://{typed}/")).as_deref(), Some(reported));
            assert!(is_on(&format!("http://{reported}/"), typed), "{typed}");
        }
        assert!(!is_on("http://other.test／.shop.test", "shop.test"));
        assert!(!is_on("http://ѕhop.test", "shop.test"));
    }

    #[test]
    fn a_look_alike_is_another_site() {
        let others = ["http://myshop.test", "http://shop.test.other.test", "http://shop.test@other.test"];
        for address in others.into_iter().chain(["http://other.test/shop.test", "ftp://shop.test", "null", ""]) {
            assert!(!is_on(address, "shop.test"), "{address}");
        }
        assert!(!is_on("http://shop.test", ""));
    }

    #[test]
    fn sites_are_found_in_an_objective() {
        let named: Vec<_> = sites_in("Compare \"www.shop.test\" with https://b.test/x. Mail ada@c.test.").collect();
        assert_eq!(named, ["shop.test", "b.test"]);
    }
}
