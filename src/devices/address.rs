//! A stream's address as a player types it, with the login kept apart so that it is never shown or stored.

use super::CameraError;
use percent_encoding::percent_decode_str;
use ureq::http::Uri;

/// Some cameras take their login after a `?`. A key with one of these in it has a secret for its value.
const SECRET_KEYS: [&str; 5] = ["pas", "pw", "token", "auth", "key"];

pub struct Address {
    pub uri: Uri,
    pub login: Option<Login>,
}

pub struct Login {
    pub name: String,
    pub password: String,
}

impl Login {
    fn parse(typed: &str) -> Self {
        let (name, password) = typed.split_once(':').unwrap_or((typed, ""));
        let [name, password] = [name, password].map(|part| percent_decode_str(part).decode_utf8_lossy().into());
        Self { name, password }
    }
}

impl Address {
    pub fn parse(url: &str) -> Result<Self, CameraError> {
        let (scheme, login, rest) = split(url);
        let (host, path) = rest.split_at(host_end(rest));
        let is_sound = |uri: &Uri| {
            let is_only_host = uri.host() == Some(host) || uri.port().is_some();
            scheme.eq_ignore_ascii_case("http") && is_only_host && uri.host() != Some("")
        };
        let uri = format!("http://{host}/{}", path.trim_start_matches('/')).parse().ok().filter(is_sound);
        Ok(Self { uri: uri.ok_or_else(|| CameraError::BadAddress(shown(url)))?, login: login.map(Login::parse) })
    }
}

/// Tells an address typed with no `http://` from a camera's name.
pub fn has_port_or_login(text: &str) -> bool {
    let has_login = text.split_once(':').is_some_and(|(_, rest)| rest.contains('@'));
    has_login || Address::parse(text).is_ok_and(|address| address.uri.port().is_some())
}

/// Whether it begins with a numeric address or a `.local` name, which no file that is missing does.
pub fn has_local_host(text: &str) -> bool {
    let host = &text[..host_end(text)];
    host.parse::<std::net::Ipv4Addr>().is_ok() || host.ends_with(".local")
}

pub fn without_login(url: &str) -> String {
    let (scheme, _, rest) = split(url);
    let is_secret = |pair: &&str| {
        pair.split_once('=').is_some_and(|(key, _)| SECRET_KEYS.iter().any(|it| key.to_lowercase().contains(it)))
    };
    let Some((path, query)) = rest.split_once('?') else { return format!("{scheme}://{rest}") };
    let kept: Vec<_> = query.split('&').filter(|pair| !is_secret(pair)).collect();
    format!("{scheme}://{path}{}{}", if kept.is_empty() { "" } else { "?" }, kept.join("&"))
}

/// Hides all before any `@`, since a password with a `/` in it looks like a host and a path.
pub fn shown(url: &str) -> String {
    let public = without_login(url);
    let (scheme, _, rest) = split(&public);
    rest.rsplit_once('@').map_or(public.clone(), |(_, after)| format!("{scheme}://…@{after}"))
}

/// The scheme, the login and the rest.
fn split(url: &str) -> (&str, Option<&str>, &str) {
    let (scheme, rest) = url.trim().split_once("://").unwrap_or(("http", url.trim()));
    rest[..host_end(rest)].rfind('@').map_or((scheme, None, rest), |at| (scheme, Some(&rest[..at]), &rest[at + 1..]))
}

fn host_end(text: &str) -> usize {
    text.find(['/', '?']).unwrap_or(text.len())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn addresses_are_read_as_typed() {
        let read = |url| Address::parse(url).map(|address| address.uri.to_string());
        assert_eq!(read(" HTTP://phone.invalid "), Ok("http://phone.invalid/".into()));
        assert_eq!(read("[::1]:8080/video"), Ok("http://[::1]:8080/video".into()));
        assert_eq!(read("ann:se@cret@phone.invalid?a@b"), Ok("http://phone.invalid/?a@b".into()));
        for bad in ["", ":80", "https://phone.invalid", "rtsp://phone.invalid", "phone.invalid:x", "a/b\r\nc: d"] {
            assert!(read(bad).is_err(), "{bad}");
        }
        assert_eq!(without_login("http://ann:secret@phone.invalid/a@b"), "http://phone.invalid/a@b");
        let typed =
            ["phone.invalid:8080/video", "ann:se/cret@phone.invalid", "brio", "HD Webcam: HD Webcam", "C:/a.mp4"];
        assert_eq!(typed.map(has_port_or_login), [true, true, false, false, false]);
        let typed = ["127.0.0.1/video", "phone.local", "films/friday.mp4", "friday.mp4"];
        assert_eq!(typed.map(has_local_host), [true, true, false, false]);
    }

    #[test]
    fn no_part_of_a_password_is_shown() {
        for password in ["secret", "se@cret", "se/cret", "80/cret", "se@c/ret", "se?cret"] {
            let shown = shown(&format!("http://ann:{password}@phone.invalid/video"));
            assert_eq!(shown.replace("…@", ""), "http://phone.invalid/video");
        }
        for (query, kept) in [("?usr=ann&pwd=se@cret&size=3", "?usr=ann&size=3"), ("?Password=secret", "")] {
            let url = format!("http://phone.invalid/snap.cgi{query}");
            assert_eq!(
                [shown(&url), without_login(&url)],
                [(); 2].map(|()| format!("http://phone.invalid/snap.cgi{kept}"))
            );
        }
    }
}
