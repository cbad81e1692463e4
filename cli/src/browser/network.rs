//! What a company's network asks of a browser that we launch: its certificate authorities, and a sign-in at its proxy.

use std::path::Path;

use base64::prelude::{BASE64_STANDARD, Engine};
use percent_encoding::percent_decode_str;
use rustls_native_certs::load_certs_from_paths;
use serde::Serialize;
use url::Url;

use super::options::LaunchOptions;

/// Where an administrator adds authorities on Debian, Red Hat and Arch. Browsers on Linux do not look there.
const AUTHORITY_FOLDERS: [&str; 3] = [
    "/usr/local/share/ca-certificates",
    "/etc/pki/ca-trust/source/anchors",
    "/etc/ca-certificates/trust-source/anchors",
];
const AUTHORITY_VARIABLES: [&str; 2] = ["SSL_CERT_FILE", "NODE_EXTRA_CA_CERTS"];
const PROXY_VARIABLES: [&str; 6] = ["https_proxy", "HTTPS_PROXY", "http_proxy", "HTTP_PROXY", "all_proxy", "ALL_PROXY"];
const PROXY_SWITCH: &str = "--proxy-server=";

/// The authorities that this machine trusts besides the public ones, in Base64.
pub fn added_authorities() -> Vec<String> {
    let files = AUTHORITY_VARIABLES.into_iter().filter_map(std::env::var_os);
    let in_files = files.flat_map(|file| load_certs_from_paths(Some(Path::new(&file)), None).certs);
    let in_folders = AUTHORITY_FOLDERS.map(|folder| load_certs_from_paths(None, Some(Path::new(folder))).certs);
    let added =
        in_files.chain(in_folders.concat()).filter(|one| !webpki_root_certs::TLS_SERVER_ROOT_CERTS.contains(one));
    added.map(|one| BASE64_STANDARD.encode(one)).collect::<std::collections::BTreeSet<_>>().into_iter().collect()
}

/// `ProxySignIn` in extension/remote/proxy.ts.
#[derive(Debug, PartialEq, Serialize)]
pub struct ProxySignIn {
    host: String,
    port: u16,
    username: String,
    password: String,
}

/// Browsers take a proxy's address from these places, but drop the user name and password in it.
pub fn proxy_sign_ins(launch: &LaunchOptions) -> Vec<ProxySignIn> {
    let switches = launch.arguments.iter().filter_map(|argument| argument.strip_prefix(PROXY_SWITCH).map(String::from));
    // A remote browser does not see this machine's environment.
    let variables = PROXY_VARIABLES.iter().filter(|_| launch.remote.is_none());
    switches.chain(variables.filter_map(|name| std::env::var(name).ok())).filter_map(|proxy| sign_in(&proxy)).collect()
}

fn sign_in(proxy: &str) -> Option<ProxySignIn> {
    let url = Url::parse(&if proxy.contains("://") { proxy.to_owned() } else { format!("http://{proxy}") }).ok()?;
    let decoded = |text: &str| percent_decode_str(text).decode_utf8_lossy().into_owned();
    Some(ProxySignIn {
        host: url.host_str().filter(|_| !url.username().is_empty())?.trim_matches(['[', ']']).to_owned(),
        port: url.port_or_known_default()?,
        username: decoded(url.username()),
        password: decoded(url.password().unwrap_or_default()),
    })
}

/// Chromium refuses a proxy's address that has a password, and any user could read it in the list of processes.
pub fn without_proxy_password(argument: &str) -> String {
    let Some((before, host)) = argument.strip_prefix(PROXY_SWITCH).and_then(|proxy| proxy.rsplit_once('@')) else {
        return argument.to_owned();
    };
    let scheme = before.split_once("://").map_or("http", |(scheme, _)| scheme);
    format!("{PROXY_SWITCH}{scheme}://{host}")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_proxys_password_is_decoded_and_kept_from_the_browsers_arguments() {
        let expected =
            ProxySignIn { host: "proxy.test".into(), port: 80, username: "corp\\ada".into(), password: "p@ss".into() };
        assert_eq!(sign_in("corp%5Cada:p%40ss@proxy.test"), Some(expected));
        assert_eq!(sign_in("http://proxy.test:3128"), None);
        assert_eq!(
            without_proxy_password("--proxy-server=http://a:b@proxy.test:1"),
            "--proxy-server=http://proxy.test:1"
        );
        assert_eq!(without_proxy_password("--user-agent=a@b"), "--user-agent=a@b");
    }
}
