//! A phone's or an IP camera's MJPEG stream over HTTP, or an address that gives one JPEG each time it is asked.

use super::address::{Address, shown};
use super::{CameraError, Delivery, Raw, Source};
use crate::vision::photo::next_jpeg;
use std::io::{self, BufReader, ErrorKind, Read};
use std::time::{Duration, Instant};
use ureq::config::{Config, RedirectAuthHeaders};
use ureq::http::Uri;
use ureq::unversioned::resolver::{DefaultResolver, ResolvedSocketAddrs, Resolver};
use ureq::unversioned::transport::{DefaultConnector, NextTimeout};
use ureq::{Agent, BodyReader, Error};

/// For each stage of a request, and for each picture. A feed gives up on a source a little later, with no cause.
pub const PATIENCE: Duration = Duration::from_secs(7);
const BETWEEN_SNAPSHOTS: Duration = Duration::from_millis(200);
const CHECK_THE_APP: &str = "check that the phone's camera app is running, on the same network";
const CHECK_THE_ADDRESS: &str = "use the video address that the phone's app shows, which often ends in /video";

pub struct Stream {
    address: Address,
    agent: Agent,
    patience: Duration,
    /// `None` between snapshots.
    body: Option<BufReader<Body>>,
}

impl Stream {
    pub fn open(url: &str, patience: Duration) -> Result<Self, CameraError> {
        let address = Address::parse(url)?;
        let config = Config::builder()
            .proxy(None)
            .redirect_auth_headers(RedirectAuthHeaders::SameHost)
            .timeout_connect(Some(patience))
            .timeout_recv_response(Some(patience))
            .timeout_per_read(Some(patience));
        let agent = Agent::with_parts(config.build(), DefaultConnector::new(), OnlyHostOf(address.uri.clone()));
        let mut stream = Self { address, agent, patience, body: None };
        stream.body = Some(stream.request()?);
        Ok(stream)
    }

    fn request(&self) -> Result<BufReader<Body>, CameraError> {
        let mut request = self.agent.get(&self.address.uri).header("Connection", "close");
        if let Some(authorization) = &self.address.authorization {
            request = request.header("Authorization", authorization);
        }
        let body = request.call().map_err(|error| self.explain(error))?.into_body();
        let kind = body.mime_type().unwrap_or_default().to_ascii_lowercase();
        if kind.starts_with("text/") {
            return Err(self.refusal(format!("that is a web page; {CHECK_THE_ADDRESS}")));
        }
        let is_snapshot = kind.starts_with("image/");
        Ok(BufReader::new(Body { reader: body.into_reader(), deadline: Instant::now(), is_snapshot }))
    }

    fn explain(&self, error: Error) -> CameraError {
        self.refusal(match error {
            Error::StatusCode(401 | 403) => "it wants a login; write the address as http://NAME:PASSWORD@...".into(),
            Error::StatusCode(status) => format!("it answers with status {status}; {CHECK_THE_ADDRESS}"),
            Error::Protocol(_) => format!("it does not speak HTTP; {CHECK_THE_ADDRESS}"),
            Error::RedirectFailed | Error::TooManyRedirects | Error::TlsRequired => {
                format!("it points to another address; {CHECK_THE_ADDRESS}")
            }
            Error::Timeout(_) => format!("it does not answer; {CHECK_THE_APP}"),
            Error::Io(cause) if cause.kind() == ErrorKind::ConnectionRefused => {
                format!("nothing is streaming there; {CHECK_THE_APP}")
            }
            other => format!("{}; {CHECK_THE_APP}", other.into_io()),
        })
    }

    fn refusal(&self, cause: String) -> CameraError {
        CameraError::Stream { address: shown(&self.address.uri.to_string()), cause }
    }
}

impl Source for Stream {
    fn step(&mut self) -> Result<Delivery, CameraError> {
        let Some(body) = &mut self.body else {
            std::thread::sleep(BETWEEN_SNAPSHOTS);
            self.body = Some(self.request()?);
            return Ok(Delivery::Idle);
        };
        body.get_mut().deadline = Instant::now() + self.patience;
        let picture = next_jpeg(body);
        // What follows a snapshot is no frame, though it may be a JPEG: an HDR photo ends in its gain map.
        self.body.take_if(|body| body.get_ref().is_snapshot);
        match picture.map_err(|cause| self.explain(cause.into()))? {
            Some(picture) => Ok(Delivery::Live(Raw::Jpeg(picture))),
            None if self.body.is_none() => Ok(Delivery::Idle),
            None => Err(self.refusal("it has stopped; check that the phone's camera app is still running".into())),
        }
    }
}

/// A reply that fails once its next picture is overdue, so that bytes that only trickle cannot hold the thread.
struct Body {
    reader: BodyReader<'static>,
    deadline: Instant,
    is_snapshot: bool,
}

impl Read for Body {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if Instant::now() > self.deadline {
            return Err(io::Error::other("it sends no whole picture"));
        }
        self.reader.read(buffer)
    }
}

/// Keeps redirects to the host that the player named, which is the only one that the program may connect to.
#[derive(Debug)]
struct OnlyHostOf(Uri);

impl Resolver for OnlyHostOf {
    fn resolve(&self, uri: &Uri, config: &Config, timeout: NextTimeout) -> Result<ResolvedSocketAddrs, Error> {
        if uri.host().map(str::to_ascii_lowercase) != self.0.host().map(str::to_ascii_lowercase) {
            return Err(Error::RedirectFailed);
        }
        DefaultResolver::default().resolve(uri, config, timeout)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::vision::camera::scripted::{grey_jpeg, grey_of};
    use std::io::{BufRead, Write};
    use std::net::TcpListener;
    use std::sync::mpsc::RecvTimeoutError;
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

    /// Followed by a second JPEG, as an HDR photo is.
    fn snapshot(grey: u8) -> Vec<u8> {
        [b"HTTP/1.1 200 OK\r\ncontent-type: image/jpeg\r\n\r\n", &grey_jpeg(grey)[..], &grey_jpeg(0)].concat()
    }

    fn open(url: &str) -> Result<Stream, CameraError> {
        Stream::open(url, PATIENCE)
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
        let mut stream = open(&format!("http://ann:se@cret@{host}/video?q=1")).unwrap();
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
        let (host, _) = serve(vec![chunked, snapshot(40), snapshot(200)]);
        assert_eq!(next_grey(&mut open(&host).unwrap()), Ok(80));
        let mut snapshots = open(&host).unwrap();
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
            let refusal = open(&host).err().unwrap().to_string();
            assert!(refusal.contains(expected), "{refusal}");
        }
    }

    #[test]
    fn a_redirect_is_followed_with_the_login_but_not_to_another_host() {
        let moved = |to: &str| format!("HTTP/1.1 302 Found\r\nLocation: {to}\r\nContent-Length: 0\r\n\r\n").into();
        let (host, server) = serve(vec![moved("/photo"), snapshot(80)]);
        assert_eq!(next_grey(&mut open(&format!("club:a%2Fb%20c@{host}/old")).unwrap()), Ok(80));
        let second = server.join().unwrap().remove(1);
        assert!(second.starts_with("GET /photo ") && second.contains("Basic Y2x1YjphL2IgYw=="), "{second}");

        let elsewhere = serve(vec![snapshot(80)]).0.replace("127.0.0.1", "localhost");
        let (host, _) = serve(vec![moved(&format!("http://{elsewhere}/photo"))]);
        assert!(open(&host).err().unwrap().to_string().contains("another address"));
    }

    #[test]
    fn a_body_that_stalls_or_only_trickles_is_given_up_on() {
        for (drip, expected) in [("", "does not answer"), ("x", "no whole picture")] {
            let listener = TcpListener::bind("127.0.0.1:0").unwrap();
            let host = listener.local_addr().unwrap().to_string();
            let (_test_is_running, test_ends) = std::sync::mpsc::channel::<()>();
            std::thread::spawn(move || {
                let mut connection = listener.accept().unwrap().0;
                connection.write_all(b"HTTP/1.0 200 OK\r\n\r\n").unwrap();
                while test_ends.recv_timeout(Duration::from_millis(5)) == Err(RecvTimeoutError::Timeout) {
                    connection.write_all(drip.as_bytes()).ok();
                }
            });
            let refusal = Stream::open(&host, Duration::from_secs(1)).and_then(|mut stream| next_grey(&mut stream));
            assert!(refusal.as_ref().unwrap_err().to_string().contains(expected), "{refusal:?}");
        }
    }
}
