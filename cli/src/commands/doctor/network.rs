//! Whether students will reach the server.

use std::{
    io::ErrorKind,
    net::{IpAddr, SocketAddr, TcpListener},
};

use gnumber_server::Config;

use super::{
    finding::{Finding, Verdict},
    system::System,
};

pub(super) fn ports(config: &Config, system: System) -> [Finding; 2] {
    let ports = [("HTTP port", "--http", config.http), ("TCP port", "--tcp", config.tcp)];
    // Both are held at once, as a server holds them.
    let bound = ports.map(|(subject, flag, address)| (subject, flag, address, TcpListener::bind(address)));
    bound.map(|(subject, flag, address, listener)| {
        let Err(error) = listener else { return Verdict::Ok.on(subject, format!("{address} is free.")) };
        let cause = match error.kind() {
            ErrorKind::AddrInUse => format!(
                "{address} is taken, perhaps by a gnumber server that you can stop.\nTo see what has it: {}",
                system.find_listener(address.port())
            ),
            ErrorKind::PermissionDenied => format!("{address} is forbidden.\n{}", system.why_port_is_forbidden()),
            ErrorKind::AddrNotAvailable => format!("{} is not an address of this machine.", address.ip()),
            _ => format!("{address} cannot be listened on: {error}."),
        };
        Verdict::Fail.on(subject, format!("{cause}\nYou can choose another with {flag}."))
    })
}

pub(super) fn address(url: &str, other_hosts: &[IpAddr], system: System) -> Finding {
    let host = url.strip_prefix("http://").and_then(|rest| rest.parse::<SocketAddr>().ok()).map(|found| found.ip());
    let others = Vec::from_iter(other_hosts.iter().map(ToString::to_string)).join(", ");
    let is_localhost = url.split(['/', ':']).nth(3) == Some("localhost");
    let (verdict, advice) = match host {
        _ if is_localhost => (Verdict::Fail, "\nNo other device can reach that. Give another --public-url.".into()),
        Some(host) if host.is_loopback() => {
            (Verdict::Fail, "\nNo other device can reach that. Join the students' network, by Wi-Fi or cable.".into())
        }
        Some(IpAddr::V4(host)) if host.is_link_local() => {
            (Verdict::Fail, "\nThe network has given this machine no real address. Leave it and join it again.".into())
        }
        Some(_) if system == System::Wsl => {
            let advice =
                "\nWSL has a network of its own, unless %UserProfile%\\.wslconfig has networkingMode=mirrored.";
            (Verdict::Note, advice.into())
        }
        _ if others.is_empty() => (Verdict::Ok, String::new()),
        _ => (
            Verdict::Note,
            format!("\nThis machine is also {others}. If students are there, say so with --public-url."),
        ),
    };
    verdict
        .on("Address", format!("Students will see {url}{}{advice}", if host.is_some() { " (with --lan)" } else { "" }))
}

/// A machine's own connections pass its firewall, so it cannot try that itself.
pub(super) fn firewall(config: &Config, system: System) -> Finding {
    let fix = system.open_firewall([config.http.port(), config.tcp.port()]);
    Verdict::Note.on("Firewall", format!("Only another device can try it. If that gets no answer, {fix}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_address_that_no_student_can_reach_fails_and_a_doubtful_one_gets_a_note() {
        let vpn = [IpAddr::from([10, 8, 0, 2])];
        for (url, others, system, verdict, words) in [
            ("http://192.168.1.20:6180", &[][..], System::Mac, Verdict::Ok, "http://192.168.1.20:6180 (with --lan)"),
            ("https://g.example", &[], System::Wsl, Verdict::Ok, "https://g.example"),
            ("http://192.168.1.20:6180", &vpn, System::Mac, Verdict::Note, "also 10.8.0.2"),
            ("http://172.20.1.2:6180", &[], System::Wsl, Verdict::Note, "mirrored"),
            ("http://127.0.0.1:6180", &[], System::Mac, Verdict::Fail, "Join the students' network"),
            ("http://localhost:6180", &[], System::Mac, Verdict::Fail, "--public-url"),
            ("http://169.254.3.3:6180", &[], System::Mac, Verdict::Fail, "no real address"),
        ] {
            let finding = address(url, others, system);
            assert!(finding.verdict == verdict && finding.to_string().contains(words), "{finding}");
        }
    }
}
