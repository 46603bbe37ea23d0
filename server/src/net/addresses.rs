//! The addresses that players should be given.

use std::net::{IpAddr, Ipv4Addr, SocketAddr};

use gnumber_protocol::{LeagueId, Token};
use url::Url;

/// How players reach a server.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Addresses {
    /// Such as `http://192.168.1.20:6180`, without a final slash.
    pub http_url: String,
    /// Such as `tcp://192.168.1.20:6181`.
    pub tcp_url: String,
    /// This machine's other addresses, for when the first guess is on the wrong network.
    pub other_hosts: Vec<IpAddr>,
    /// Whether the organiser stated the address, rather than leaving it to be guessed.
    is_stated: bool,
}

impl Addresses {
    pub(crate) fn new(http: SocketAddr, tcp: SocketAddr, public_url: Option<&Url>) -> Self {
        if let Some(url) = public_url {
            let tcp_url = format!("tcp://{}:{}", url.host_str().unwrap_or_default(), tcp.port());
            let http_url = url.as_str().trim_end_matches('/').to_owned();
            return Self { http_url, tcp_url, other_hosts: Vec::new(), is_stated: true };
        }
        let is_everywhere = |address: SocketAddr| address.ip().is_unspecified();
        let mut hosts =
            if is_everywhere(http) || is_everywhere(tcp) { network_hosts() } else { Vec::new() }.into_iter();
        let host = hosts.next().unwrap_or(Ipv4Addr::LOCALHOST.into());
        let shown = |address| if is_everywhere(address) { SocketAddr::new(host, address.port()) } else { address };
        Self {
            http_url: format!("http://{}", shown(http)),
            tcp_url: format!("tcp://{}", shown(tcp)),
            other_hosts: hosts.collect(),
            is_stated: false,
        }
    }

    /// The addresses for someone whose request had this `Host`, which is known to work where a guess may not.
    pub(crate) fn reached_at(&self, host: Option<&str>) -> Self {
        let url = host.filter(|_| !self.is_stated).and_then(|host| Url::parse(&format!("http://{host}")).ok());
        // What the organiser fetches on the server's own machine may be handed on to the class.
        let is_remote = |name: &&str| !matches!(*name, "localhost" | "127.0.0.1" | "[::1]");
        match (&url, url.as_ref().and_then(Url::host_str).filter(is_remote), self.tcp_url.rsplit_once(':')) {
            (Some(url), Some(name), Some((_, tcp_port))) => Self {
                http_url: url.origin().ascii_serialization(),
                tcp_url: format!("tcp://{name}:{tcp_port}"),
                ..self.clone()
            },
            _ => self.clone(),
        }
    }

    /// A league's page.
    pub fn league_url(&self, league: &LeagueId) -> String {
        format!("{}/leagues/{league}", self.http_url)
    }

    /// A player's own link. The token is in the fragment, which browsers never send.
    pub(crate) fn personal_link(&self, league: &LeagueId, token: &Token) -> String {
        format!("{}/play#token={}", self.league_url(league), token.expose())
    }
}

/// Read from the interfaces, because a lecture hall's network may have no default route to ask.
fn network_hosts() -> Vec<IpAddr> {
    let interfaces = if_addrs::get_if_addrs().unwrap_or_default();
    likeliest_first(interfaces.iter().map(|interface| (interface.name.as_str(), interface.ip())))
}

fn likeliest_first<'a>(interfaces: impl Iterator<Item = (&'a str, IpAddr)>) -> Vec<IpAddr> {
    const VIRTUAL: &[&str] = &[
        "docker",
        "br-",
        "bridge",
        "veth",
        "vbox",
        "virbr",
        "virtualbox",
        "vm",
        "tun",
        "utun",
        "tap",
        "wg",
        "tailscale",
    ];
    let mut ranked: Vec<_> = interfaces
        .filter_map(|(name, ip)| {
            let IpAddr::V4(v4) = ip else { return None };
            let is_virtual = VIRTUAL.iter().any(|prefix| name.to_lowercase().starts_with(prefix));
            (!v4.is_loopback()).then_some(((is_virtual, v4.is_link_local(), !v4.is_private()), ip))
        })
        .collect();
    ranked.sort_by_key(|&(rank, _)| rank);
    ranked.into_iter().map(|(_, ip)| ip).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_address_that_a_player_used_beats_a_guess_but_not_a_stated_one() {
        let reached = |stated: Option<&str>, host| {
            let [http, tcp] = ["10.0.0.1:6180", "10.0.0.1:6181"].map(|address| address.parse().unwrap());
            let addresses = Addresses::new(http, tcp, stated.map(|url| url.parse().unwrap()).as_ref()).reached_at(host);
            format!("{} {}", addresses.http_url, addresses.tcp_url)
        };
        assert_eq!(reached(None, Some("lab.example:81")), "http://lab.example:81 tcp://lab.example:6181");
        for host in [None, Some("localhost:6180"), Some("not a host")] {
            assert_eq!(reached(None, host), "http://10.0.0.1:6180 tcp://10.0.0.1:6181");
        }
        assert_eq!(reached(Some("https://g.example"), Some("lab.example")), "https://g.example tcp://g.example:6181");
    }

    #[test]
    fn the_real_network_comes_before_virtual_ones() {
        let interfaces =
            [("lo", "127.0.0.1"), ("docker0", "172.17.0.1"), ("eth1", "169.254.3.3"), ("wlan0", "192.168.1.20")];
        let hosts = likeliest_first(interfaces.into_iter().map(|(name, ip)| (name, ip.parse().unwrap())));
        assert_eq!(
            hosts.iter().map(ToString::to_string).collect::<Vec<_>>(),
            ["192.168.1.20", "169.254.3.3", "172.17.0.1"]
        );
    }
}
