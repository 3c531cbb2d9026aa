//! A phone's or an IP camera's MJPEG stream over HTTP, or an address that gives one JPEG each time it is asked.

use super::{CameraError, Delivery, Raw, Source};
use crate::vision::photo::next_jpeg;
use base64::Engine;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{TcpStream, ToSocketAddrs};
use std::time::Duration;

const PATIENCE: Duration = Duration::from_secs(4);
const BETWEEN_SNAPSHOTS: Duration = Duration::from_millis(200);
const MOST_HEADER_BYTES: u64 = 64 << 10;

#[derive(Debug, PartialEq)]
pub struct Address {
    /// With its port.
    host: String,
    path: String,
    login: Option<String>,
}

impl Address {
    pub fn parse(url: &str) -> Result<Self, CameraError> {
        let bad = || CameraError::BadAddress(without_login(url));
        let (scheme, rest) = url.trim().split_once("://").unwrap_or(("http", url.trim()));
        if !scheme.eq_ignore_ascii_case("http") || rest.chars().any(|c| c.is_whitespace() || c.is_control()) {
            return Err(bad());
        }
        let (authority, path) = rest.split_at(rest.find(['/', '?']).unwrap_or(rest.len()));
        let (login, host) = authority.rsplit_once('@').map_or((None, authority), |(login, host)| (Some(login), host));
        let host = match host.rsplit_once(':').filter(|_| !host.ends_with(']')) {
            Some((name, port)) if !name.is_empty() && port.parse::<u16>().is_ok() => host.to_owned(),
            None if !host.is_empty() => format!("{host}:80"),
            _ => return Err(bad()),
        };
        Ok(Self { host, path: format!("/{}", path.trim_start_matches('/')), login: login.map(Into::into) })
    }
}

pub fn without_login(url: &str) -> String {
    let (scheme, rest) = url.trim().split_once("://").unwrap_or(("http", url.trim()));
    let authority = &rest[..rest.find(['/', '?']).unwrap_or(rest.len())];
    format!("{scheme}://{}", &rest[authority.rfind('@').map_or(0, |at| at + 1)..])
}

pub struct Stream {
    address: Address,
    body: Body,
}

struct Body {
    reader: Box<dyn BufRead>,
    one_picture: bool,
}

impl Stream {
    pub fn open(url: &str) -> Result<Self, CameraError> {
        let address = Address::parse(url)?;
        let body = request(&address)?;
        Ok(Self { address, body })
    }
}

impl Source for Stream {
    fn step(&mut self) -> Result<Delivery, CameraError> {
        match next_jpeg(&mut self.body.reader).map_err(|cause| unreachable(&self.address, &cause))? {
            Some(picture) => Ok(Delivery::Live(Raw::Jpeg(picture))),
            None if self.body.one_picture => {
                std::thread::sleep(BETWEEN_SNAPSHOTS);
                self.body = request(&self.address)?;
                Ok(Delivery::Idle)
            }
            None => Err(refusal(&self.address, "it has stopped; check that the phone's camera app is still running")),
        }
    }
}

fn refusal(address: &Address, cause: &str) -> CameraError {
    CameraError::Stream { address: format!("http://{}{}", address.host, address.path), cause: cause.into() }
}

fn unreachable(address: &Address, cause: &io::Error) -> CameraError {
    let silent = matches!(cause.kind(), io::ErrorKind::WouldBlock | io::ErrorKind::TimedOut);
    let cause = match cause.kind() {
        _ if silent => "it does not answer".into(),
        io::ErrorKind::ConnectionRefused => "nothing is streaming there".into(),
        _ => cause.to_string(),
    };
    refusal(address, &format!("{cause}; check that the phone's camera app is running, on the same network"))
}

fn request(address: &Address) -> Result<Body, CameraError> {
    let (reader, head) = send(address).map_err(|cause| unreachable(address, &cause))?;
    let header = |name: &str| head.iter().find_map(|line| line.strip_prefix(name)).unwrap_or_default().trim();
    let status = head.first().filter(|line| line.starts_with("http/")).and_then(|line| line.split(' ').nth(1));
    let cure = "use the video address that the phone's app shows, which often ends in /video";
    match status {
        Some("200") if !header("content-type:").starts_with("text/") => {}
        Some("200") => return Err(refusal(address, &format!("that is a web page; {cure}"))),
        Some("401" | "403") => {
            return Err(refusal(address, "it wants a login; write the address as http://NAME:PASSWORD@..."));
        }
        Some(status) => return Err(refusal(address, &format!("it answers with status {status}; {cure}"))),
        None => return Err(refusal(address, &format!("it does not speak HTTP; {cure}"))),
    }
    let reader: Box<dyn BufRead> = if header("transfer-encoding:") == "chunked" {
        Box::new(BufReader::new(Chunks { reader, left: 0 }))
    } else {
        Box::new(reader)
    };
    Ok(Body { reader, one_picture: header("content-type:").starts_with("image/") })
}

/// Asks for the stream, and gives the reply's head as lower-case lines.
fn send(address: &Address) -> io::Result<(BufReader<TcpStream>, Vec<String>)> {
    let mut connection = Err(io::Error::other("no such host"));
    for candidate in address.host.to_socket_addrs()? {
        connection = connection.or_else(|_| TcpStream::connect_timeout(&candidate, PATIENCE));
    }
    let mut connection = connection?;
    connection.set_read_timeout(Some(PATIENCE))?;
    let login = address.login.as_ref().map_or_else(String::new, |login| {
        format!("Authorization: Basic {}\r\n", base64::engine::general_purpose::STANDARD.encode(login))
    });
    let request =
        format!("GET {} HTTP/1.1\r\nHost: {}\r\n{login}Connection: close\r\n\r\n", address.path, address.host);
    connection.write_all(request.as_bytes())?;
    let mut reader = BufReader::with_capacity(64 << 10, connection);
    let mut head = Vec::new();
    for line in reader.by_ref().take(MOST_HEADER_BYTES).split(b'\n') {
        let line = String::from_utf8_lossy(&line?).trim().to_lowercase();
        if line.is_empty() {
            break;
        }
        head.push(line);
    }
    Ok((reader, head))
}

/// Undoes HTTP's chunked encoding.
struct Chunks<R> {
    reader: R,
    left: u64,
}

impl<R: BufRead> Read for Chunks<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.left == 0 {
            let mut line = String::new();
            if self.reader.by_ref().take(MOST_HEADER_BYTES).read_line(&mut line)? == 0 {
                return Ok(0);
            }
            let size = line.split(';').next().unwrap_or_default().trim();
            if !size.is_empty() {
                self.left = u64::from_str_radix(size, 16).map_err(|_| io::Error::other("a damaged chunk"))?;
                if self.left == 0 {
                    return Ok(0);
                }
            }
        }
        let count = self.reader.by_ref().take(self.left).read(buffer)?;
        self.left -= count as u64;
        Ok(count)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::vision::camera::scripted::{grey_jpeg, grey_of};
    use std::net::TcpListener;
    use std::thread::JoinHandle;

    /// Answers one connection with each reply, and gives back the requests.
    fn serve(replies: Vec<Vec<u8>>) -> (String, JoinHandle<Vec<String>>) {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let host = listener.local_addr().unwrap().to_string();
        let answer = move |reply: Vec<u8>| {
            let mut connection = BufReader::new(listener.accept().unwrap().0);
            let request: Vec<_> =
                connection.by_ref().lines().map(Result::unwrap).take_while(|l| !l.is_empty()).collect();
            connection.get_mut().write_all(&reply).unwrap();
            request.join("\n")
        };
        (host, std::thread::spawn(move || replies.into_iter().map(answer).collect()))
    }

    fn parts(greys: &[u8]) -> Vec<u8> {
        let part = |&grey| [b"--b\r\nContent-Type: image/jpeg\r\n\r\n", grey_jpeg(grey).as_slice(), b"\r\n"].concat();
        greys.iter().flat_map(part).collect()
    }

    fn next_grey(stream: &mut Stream) -> Result<u8, CameraError> {
        loop {
            if let Delivery::Live(raw) = stream.step()? {
                return Ok(grey_of(&raw.decode().unwrap()));
            }
        }
    }

    #[test]
    fn a_stream_gives_its_frames_then_says_that_it_stopped() {
        let head = b"HTTP/1.0 200 OK\r\nContent-Type: multipart/x-mixed-replace;boundary=b\r\n\r\n";
        let (host, server) = serve(vec![[head.as_slice(), &parts(&[40, 120])].concat()]);
        let mut stream = Stream::open(&format!("http://ann:se@cret@{host}/video?q=1")).unwrap();
        assert_eq!([next_grey(&mut stream), next_grey(&mut stream)], [Ok(40), Ok(120)]);
        let stopped = next_grey(&mut stream).unwrap_err().to_string();
        assert!(stopped.contains("has stopped") && !stopped.contains("cret"), "{stopped}");
        let request = server.join().unwrap().remove(0);
        assert!(request.starts_with("GET /video?q=1 ") && request.contains("Basic YW5uOnNlQGNyZXQ="), "{request}");
    }

    #[test]
    fn a_chunked_stream_and_a_snapshot_address_both_work() {
        let mut chunked = b"HTTP/1.1 200 OK\r\nTransfer-Encoding: Chunked\r\n\r\n".to_vec();
        for chunk in parts(&[80]).chunks(100) {
            chunked.extend([format!("{:x}\r\n", chunk.len()).as_bytes(), chunk, b"\r\n"].concat());
        }
        let snapshot = |grey| [b"HTTP/1.1 200 OK\r\ncontent-type: image/jpeg\r\n\r\n", &grey_jpeg(grey)[..]].concat();
        let (host, _) = serve(vec![chunked, snapshot(40), snapshot(200)]);
        assert_eq!(next_grey(&mut Stream::open(&host).unwrap()), Ok(80));
        let mut snapshots = Stream::open(&host).unwrap();
        assert_eq!([next_grey(&mut snapshots), next_grey(&mut snapshots)], [Ok(40), Ok(200)]);
    }

    #[test]
    fn what_is_not_a_stream_is_explained() {
        for (reply, expected) in [
            ("HTTP/1.1 200 OK\r\nContent-Type: text/html\r\n\r\n<html>", "web page"),
            ("HTTP/1.1 401 Unauthorized\r\n\r\n", "login"),
            ("HTTP/1.1 404 Not Found\r\n\r\n", "status 404"),
            ("RTSP/1.0 400 Bad Request\r\n\r\n", "does not speak HTTP"),
        ] {
            let (host, _) = serve(vec![reply.into()]);
            let refusal = Stream::open(&host).err().unwrap().to_string();
            assert!(refusal.contains(expected), "{refusal}");
        }
    }

    #[test]
    fn addresses_are_read_as_typed() {
        let read = |url| Address::parse(url).map(|address| (address.host, address.path));
        assert_eq!(read(" HTTP://phone.invalid "), Ok(("phone.invalid:80".into(), "/".into())));
        assert_eq!(read("[::1]:8080/video"), Ok(("[::1]:8080".into(), "/video".into())));
        for bad in ["", "https://phone.invalid", "rtsp://phone.invalid", "http://phone.invalid:x", "http://a/b\r\nc: d"]
        {
            assert!(read(bad).is_err(), "{bad}");
        }
        assert_eq!(without_login("http://ann:secret@phone.invalid/a@b"), "http://phone.invalid/a@b");
    }
}
