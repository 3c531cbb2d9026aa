//! The address that a phone opens, and its QR code.

use qrcode::render::unicode::Dense1x2;
use qrcode::{Color, EcLevel, QrCode};
use std::net::{IpAddr, Ipv4Addr, SocketAddr};

/// The same each evening, so that a firewall need be asked only once.
pub const USUAL_PORT: u16 = 8642;
pub const IF_IT_DOES_NOT_OPEN: &str = "The phone must be on the same wifi as this computer. If the page does not open, \
    the club's wifi may keep devices apart: turn on one phone's hotspot, and join this computer and the other phones to \
    it. It needs no mobile data. If a firewall asks, let tablesight in.";
/// How the networks of containers, virtual machines and tunnels are named. No phone is on those.
const NOT_FOR_PHONES: [&str; 8] = ["docker", "br-", "virbr", "veth", "vmnet", "tun", "utun", "tailscale"];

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
    let mut networks = if_addrs::get_if_addrs().unwrap_or_default();
    networks.retain(|network| network.ip().is_ipv4() && !network.is_loopback());
    networks.sort_by_key(|network| {
        let is_private = matches!(network.ip(), IpAddr::V4(ip) if ip.is_private());
        (NOT_FOR_PHONES.iter().any(|name| network.name.starts_with(name)), !network.is_oper_up(), !is_private)
    });
    let ips: Vec<_> = networks.iter().map(if_addrs::Interface::ip).collect();
    if ips.is_empty() { vec![Ipv4Addr::LOCALHOST.into()] } else { ips }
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
