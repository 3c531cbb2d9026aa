//! The address that a phone opens, and its QR code.

use qrcode::render::unicode::Dense1x2;
use qrcode::{Color, EcLevel, QrCode};
use std::net::{IpAddr, Ipv4Addr, SocketAddr, UdpSocket};

/// The same each evening, so that a firewall need be asked only once.
pub const USUAL_PORT: u16 = 8642;
pub const IF_IT_DOES_NOT_OPEN: &str = "The phone must be on the same wifi as this computer. If the firewall asks, let \
    tablesight in, on public networks too: a club's wifi often counts as one, and only those with this code can join. If \
    the page does not open, turn off the phone's mobile data, and on an iPhone Safari's \"Not Secure Connection \
    Warning\". The club's wifi may keep devices apart: then join this computer and the phones to one phone's hotspot.";
/// Parts of the names of virtual machines', containers' and tunnels' networks, in lower case. No phone is on those.
const NOT_FOR_PHONES: [&str; 17] = [
    "docker",
    "br-",
    "bridge",
    "virbr",
    "veth",
    "vmnet",
    "vbox",
    "virtual",
    "wsl",
    "tun",
    "tap",
    "vpn",
    "wg",
    "nordlynx",
    "tailscale",
    "zerotier",
    "bluetooth",
];

#[derive(Clone, Debug, PartialEq)]
pub struct Invitation {
    pub address: SocketAddr,
    /// With the key in it.
    pub url: String,
}

pub(super) fn invitations(bound: SocketAddr, key: &str) -> Vec<Invitation> {
    let ips = if bound.ip().is_unspecified() { own_addresses() } else { vec![bound.ip()] };
    let addresses = ips.into_iter().map(|ip| SocketAddr::new(ip, bound.port()));
    addresses.map(|address| Invitation { address, url: format!("http://{address}/?key={key}") }).collect()
}

fn own_addresses() -> Vec<IpAddr> {
    let (mut networks, routed) = (if_addrs::get_if_addrs().unwrap_or_default(), routed_address());
    networks.retain(|network| network.ip().is_ipv4() && !network.is_loopback());
    networks.sort_by_key(|it| unlikeliness(&it.name, it.ip(), it.is_p2p(), it.is_oper_up(), routed));
    let ips: Vec<_> = networks.iter().map(if_addrs::Interface::ip).collect();
    if ips.is_empty() { vec![Ipv4Addr::LOCALHOST.into()] } else { ips }
}

pub(super) fn is_own(address: IpAddr) -> bool {
    address.is_loopback() || if_addrs::get_if_addrs().map_or(true, |all| all.iter().any(|it| it.ip() == address))
}

/// That of the network which has the gateway. Connecting only looks up the route, and sends nothing.
fn routed_address() -> Option<IpAddr> {
    const ANYWHERE_ELSE: Ipv4Addr = Ipv4Addr::new(192, 0, 2, 1);
    let socket = UdpSocket::bind((Ipv4Addr::UNSPECIFIED, 0)).ok()?;
    socket.connect((ANYWHERE_ELSE, USUAL_PORT)).and_then(|()| socket.local_addr()).ok().map(|own| own.ip())
}

/// The gateway counts last, since a VPN takes it.
fn unlikeliness(name: &str, ip: IpAddr, is_tunnel: bool, is_up: bool, routed: Option<IpAddr>) -> [bool; 4] {
    let is_virtual = is_tunnel || NOT_FOR_PHONES.iter().any(|part| name.to_lowercase().contains(part));
    [is_virtual, !is_up, !matches!(ip, IpAddr::V4(ip) if ip.is_private()), Some(ip) != routed]
}

impl Invitation {
    fn code(&self) -> Option<QrCode> {
        QrCode::with_error_correction_level(&self.url, EcLevel::L).ok()
    }

    /// Row by row, with true for a dark square, and no margin.
    pub fn squares(&self) -> Vec<Vec<bool>> {
        let rows = |code: QrCode| {
            let squares: Vec<_> = code.to_colors().into_iter().map(|colour| colour == Color::Dark).collect();
            squares.chunks(code.width()).map(Vec::from).collect()
        };
        self.code().map(rows).unwrap_or_default()
    }

    /// In half blocks, which are to be printed dark on light.
    pub fn drawn(&self) -> String {
        self.code().map(|code| code.render::<Dense1x2>().build()).unwrap_or_default()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_wifi_comes_before_a_vpn_that_has_the_gateway_and_before_any_virtual_adapter() {
        let [wifi, other] = [[192, 168, 1, 5], [10, 5, 0, 2]].map(IpAddr::from);
        let named =
            ["vEthernet (WSL)", "VMware Network Adapter VMnet8", "vboxnet0", "wg0", "NordLynx", "bridge100", "utun3"];
        for own in ["Wi-Fi", "WLAN", "wlp3s0", "en0", "Ethernet"] {
            let rank = |routed| unlikeliness(own, wifi, false, true, Some(routed));
            assert!(
                named.iter().all(|name| rank(other) < unlikeliness(name, other, false, true, Some(other))),
                "{own}"
            );
            assert!(rank(other) < unlikeliness("Work", other, true, true, Some(other)));
            assert!(rank(wifi) < unlikeliness("Ethernet 2", other, false, true, Some(wifi)));
        }
    }
}
