use std::{fmt, net::IpAddr, str::FromStr};

use gnumber_protocol::quoted;
use reqwest::Url;

use super::Error;

const USUAL_TCP_PORT: u16 = 6181;
const LOCAL_ENDINGS: [&str; 5] = [".localhost", ".local", ".lan", ".internal", ".home.arpa"];

/// A server's address: `tcp://HOST:PORT`, `http://HOST:PORT` or `https://HOST`, the last two with any path prefix.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Address(Url);

impl Address {
    pub(super) fn is_tcp(&self) -> bool {
        self.0.scheme() == "tcp"
    }

    pub(super) fn is_https(&self) -> bool {
        self.0.scheme() == "https"
    }

    /// Without the brackets of an IPv6 address.
    pub(super) fn host(&self) -> &str {
        self.0.host_str().unwrap_or_default().trim_matches(['[', ']'])
    }

    pub(super) fn port(&self) -> u16 {
        self.0.port_or_known_default().unwrap_or(USUAL_TCP_PORT)
    }

    pub(super) fn is_loopback(&self) -> bool {
        let host = self.host();
        host.parse().map_or(host.eq_ignore_ascii_case("localhost"), |ip: IpAddr| ip.to_canonical().is_loopback())
    }

    /// Whether the server is on this machine or the local network, which is never reached through a proxy.
    pub(super) fn is_local(&self) -> bool {
        let host = self.host().to_lowercase();
        match host.parse().map(|ip: IpAddr| ip.to_canonical()) {
            Ok(IpAddr::V4(ip)) => {
                let is_shared = matches!(ip.octets(), [100, 64..=127, ..]);
                ip.is_loopback() || ip.is_unspecified() || ip.is_private() || ip.is_link_local() || is_shared
            }
            Ok(IpAddr::V6(ip)) => {
                ip.is_loopback() || ip.is_unspecified() || ip.is_unique_local() || ip.is_unicast_link_local()
            }
            Err(_) => !host.contains('.') || LOCAL_ENDINGS.iter().any(|ending| host.ends_with(ending)),
        }
    }

    /// The URL of a route or a page on this server.
    pub(super) fn at(&self, path: &str) -> Url {
        let mut url = self.0.clone();
        url.set_path(&format!("{}{path}", self.0.path().trim_end_matches('/')));
        url
    }
}

impl FromStr for Address {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let text = text.trim();
        let wrong = |fix: &str| Error::Setup(format!("{} is not a server's address. {fix}", quoted(text)));
        let url =
            Url::parse(text).ok().filter(|url| matches!(url.scheme(), "tcp" | "http" | "https") && url.has_host());
        let url = url.ok_or_else(|| wrong("Write it as http://HOST:6180, https://HOST or tcp://HOST:6181."))?;
        if !url.username().is_empty() || url.password().is_some() {
            return Err(Error::Setup("Leave the user name and password out of the server's address.".to_owned()));
        }
        if url.path().contains("/leagues/") || url.query().is_some() || url.fragment().is_some() {
            return Err(wrong("It is a page's. Leave out /leagues/ and all after it, and name the league apart."));
        }
        Ok(Self(url))
    }
}

impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.0.as_str().trim_end_matches('/'))
    }
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(618), failure_persistence: None, ..Default::default() })]

        #[test]
        fn any_text_is_refused_or_is_an_address_that_reads_back(text in "(tcp|https?)://[a1.:\\[\\]/@%é ]{1,8}") {
            if let Ok(read) = text.parse::<Address>() {
                let again = address(&read.to_string());
                prop_assert_eq!((again.host(), again.port()), (read.host(), read.port()));
            }
        }
    }

    fn address(text: &str) -> Address {
        text.parse().unwrap()
    }

    #[test]
    fn addresses_are_taken_apart() {
        for (text, host, port, loopback) in [
            ("tcp://127.0.0.1:7000", "127.0.0.1", 7000, true),
            (" TCP://LocalHost ", "LocalHost", 6181, true),
            ("http://[::1]:6180/", "::1", 6180, true),
            ("https://game.example", "game.example", 443, false),
        ] {
            let address = address(text);
            assert_eq!((address.host(), address.port(), address.is_loopback()), (host, port, loopback), "{text}");
        }
    }

    #[test]
    fn the_local_hosts_are_those_of_every_client() {
        let hosts: std::collections::HashMap<&str, Vec<&str>> =
            serde_json::from_str(include_str!("../../fixtures/local-hosts.json")).unwrap();
        for (kind, hosts) in hosts {
            for host in hosts {
                assert_eq!(address(&format!("http://{host}")).is_local(), kind == "local", "{host}");
            }
        }
    }

    #[test]
    fn a_proxys_path_prefix_is_kept() {
        assert_eq!(address("https://uni.example/game/").at("/v1/x").as_str(), "https://uni.example/game/v1/x");
    }

    #[test]
    fn what_is_no_address_gets_the_fix() {
        for text in ["", "localhost:6180", "127.0.0.1:6180", "ws://host", "tcp:", "http://host:99999"] {
            assert!(text.parse::<Address>().unwrap_err().to_string().contains("http://HOST:6180"), "{text}");
        }
        assert!("http://host/leagues/main".parse::<Address>().unwrap_err().to_string().contains("page"));
        assert!(!"http://ada:secret@host".parse::<Address>().unwrap_err().to_string().contains("secret"));
    }
}
