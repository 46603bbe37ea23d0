//! The addresses that players should be given.

use std::net::{IpAddr, Ipv4Addr, SocketAddr, UdpSocket};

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

    pub(crate) fn contest_url(&self, contest: &str) -> String {
        format!("{}/contests/{contest}", self.http_url)
    }

    /// A player's own link. The token is in the fragment, which browsers never send.
    pub(crate) fn personal_link(&self, token: &Token) -> String {
        format!("{}/home#token={}", self.http_url, token.expose())
    }
}

/// This machine's addresses. The interfaces are read too, because a lecture hall's network may have no default route.
fn network_hosts() -> Vec<IpAddr> {
    let interfaces = if_addrs::get_if_addrs().unwrap_or_default();
    likeliest_first(interfaces.iter().map(|interface| (interface.name.as_str(), interface.ip())), default_route_host())
}

/// Connecting a UDP socket sends nothing. It only makes the system choose a route, here to an address that nobody has.
fn default_route_host() -> Option<IpAddr> {
    const RESERVED_FOR_EXAMPLES: Ipv4Addr = Ipv4Addr::new(192, 0, 2, 1);
    let socket = UdpSocket::bind((Ipv4Addr::UNSPECIFIED, 0)).ok()?;
    socket.connect((RESERVED_FOR_EXAMPLES, 9)).ok()?;
    Some(socket.local_addr().ok()?.ip())
}

fn likeliest_first<'a>(interfaces: impl Iterator<Item = (&'a str, IpAddr)>, default: Option<IpAddr>) -> Vec<IpAddr> {
    // A VPN often has the default route, but students in the room cannot reach its address.
    const TUNNELS: &[&str] = &["tun", "utun", "tap", "wg", "tailscale"];
    const VIRTUAL: &[&str] = &["docker", "br-", "bridge", "veth", "vbox", "virbr", "virtualbox", "vm"];
    let mut ranked: Vec<_> = interfaces
        .filter_map(|(name, ip)| {
            let IpAddr::V4(v4) = ip else { return None };
            let is_among = |prefixes: &[&str]| prefixes.iter().any(|prefix| name.to_lowercase().starts_with(prefix));
            let rank =
                (is_among(TUNNELS), Some(ip) != default, is_among(VIRTUAL), v4.is_link_local(), !v4.is_private());
            (!v4.is_loopback()).then_some((rank, ip))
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
    fn the_default_route_comes_first_unless_it_is_a_vpn_and_then_real_networks() {
        let interfaces = [
            ("lo", "127.0.0.1"),
            ("utun3", "10.8.0.2"),
            ("docker0", "172.17.0.1"),
            ("eth1", "169.254.3.3"),
            // What Windows calls a virtual machine's adapter.
            ("Ethernet 2", "192.168.56.1"),
            ("Wi-Fi", "10.0.0.20"),
        ];
        let hosts = |default: &str| {
            let interfaces = interfaces.into_iter().map(|(name, ip)| (name, ip.parse().unwrap()));
            Vec::from_iter(likeliest_first(interfaces, default.parse().ok()).iter().map(ToString::to_string)).join(" ")
        };
        assert_eq!(hosts("10.0.0.20"), "10.0.0.20 192.168.56.1 169.254.3.3 172.17.0.1 10.8.0.2");
        for default in ["none", "10.8.0.2"] {
            assert_eq!(hosts(default), "192.168.56.1 10.0.0.20 169.254.3.3 172.17.0.1 10.8.0.2");
        }
    }
}
