//! A phone's or an IP camera's MJPEG stream over HTTP, or an address that gives one JPEG each time it is asked.

use super::address::{Address, shown};
use super::{CameraError, Delivery, Raw, Source};
use crate::vision::photo::next_jpeg;
use http_auth::{PasswordClient, PasswordParams};
use std::io::{self, BufReader, ErrorKind, Read};
use std::time::{Duration, Instant};
use ureq::config::{Config, RedirectAuthHeaders};
use ureq::http::header::{AUTHORIZATION, WWW_AUTHENTICATE};
use ureq::http::{Response, Uri};
use ureq::unversioned::resolver::{DefaultResolver, ResolvedSocketAddrs, Resolver};
use ureq::unversioned::transport::{DefaultConnector, NextTimeout};
use ureq::{Agent, BodyReader, Error, ResponseExt};

/// For an answer, and for each picture: a phone can take 5 s over a full-size photo, and as long to send it.
pub const PATIENCE: Duration = Duration::from_secs(15);
const PATIENCE_TO_CONNECT: Duration = Duration::from_secs(7);
/// With no login, with the one that it asks for, and once more in case that has gone stale.
const MOST_TRIES: usize = 3;
const BETWEEN_SNAPSHOTS: Duration = Duration::from_millis(200);
const CHECK_THE_APP: &str = "check that the phone's camera app is running, on the same network";
const CHECK_THE_ADDRESS: &str = "use the video address that the phone's app shows, which often ends in /video";

pub struct Stream {
    address: Address,
    agent: Agent,
    /// Answers the camera's latest challenge. Until there is one, the password is not sent.
    challenged: Option<PasswordClient>,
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
            .http_status_as_error(false)
            .timeout_connect(Some(PATIENCE_TO_CONNECT))
            .timeout_recv_response(Some(patience))
            .timeout_per_read(Some(patience));
        let agent = Agent::with_parts(config.build(), DefaultConnector::new(), OnlyHostOf(address.uri.clone()));
        let mut stream = Self { address, agent, challenged: None, patience, body: None };
        stream.body = Some(stream.request()?);
        Ok(stream)
    }

    fn request(&mut self) -> Result<BufReader<Body>, CameraError> {
        let mut reply = self.ask(&self.address.uri.clone())?;
        for _ in 1..MOST_TRIES {
            if self.address.login.is_none() || (reply.status().is_success() && !is_page(&reply)) {
                break;
            }
            let challenges = reply.headers().get_all(WWW_AUTHENTICATE).iter().filter_map(|it| it.to_str().ok());
            // Digest signs the path, so it is the one that any redirects led to that is asked for again.
            let (client, uri) = match challenges.fold(PasswordClient::builder(), |all, it| all.challenges(it)).build() {
                Ok(client) => (Some(client), reply.get_uri().clone()),
                // Some cameras want a Basic login and never say so.
                Err(_) if self.challenged.is_none() => ("Basic realm=camera".try_into().ok(), self.address.uri.clone()),
                Err(_) => break,
            };
            self.challenged = client;
            reply = self.ask(&uri)?;
        }
        if !reply.status().is_success() {
            return Err(self.explain(Error::StatusCode(reply.status().as_u16())));
        }
        if is_page(&reply) {
            return Err(self.refusal(format!("that is a web page; {CHECK_THE_ADDRESS}")));
        }
        let (kind, body) = (kind(&reply), reply.into_body());
        let is_snapshot =
            kind.starts_with("image/") || (body.content_length().is_some() && !kind.starts_with("multipart/"));
        Ok(BufReader::new(Body { reader: body.into_reader(), deadline: Instant::now(), is_snapshot }))
    }

    fn ask(&mut self, uri: &Uri) -> Result<Response<ureq::Body>, CameraError> {
        let mut request = self.agent.get(uri).header("Connection", "close");
        if let Some((client, login)) = self.challenged.as_mut().zip(self.address.login.as_ref()) {
            let (username, password) = (login.name.as_str(), login.password.as_str());
            let uri = uri.path_and_query().map_or("/", |it| it.as_str());
            let answer = client.respond(&PasswordParams { username, password, uri, method: "GET", body: Some(&[]) });
            // Its own reason would quote the login.
            let answer =
                answer.map_err(|_| self.refusal("its login cannot take this name; use plain letters".into()))?;
            request = request.header(AUTHORIZATION, answer);
        }
        request.call().map_err(|error| self.explain(error))
    }

    fn explain(&self, error: Error) -> CameraError {
        self.refusal(match error {
            Error::StatusCode(401 | 403) if self.address.login.is_some() => {
                "it refuses that name and password; check them, and write a / in them as %2F".into()
            }
            Error::StatusCode(401 | 403) => "it wants a login; write the address as http://NAME:PASSWORD@...".into(),
            Error::StatusCode(status) => format!("it answers with status {status}; {CHECK_THE_ADDRESS}"),
            Error::Protocol(_) => format!("it does not speak HTTP; {CHECK_THE_ADDRESS}"),
            Error::RedirectFailed | Error::TooManyRedirects | Error::TlsRequired | Error::BadUri(_) => {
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

fn kind(reply: &Response<ureq::Body>) -> String {
    reply.body().mime_type().unwrap_or_default().to_ascii_lowercase()
}

fn is_page(reply: &Response<ureq::Body>) -> bool {
    kind(reply).starts_with("text/")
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
mod tests;
