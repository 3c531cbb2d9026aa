use super::*;
use crate::devices::scripted::{grey_jpeg, grey_of};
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
        let request: Vec<_> = connection.by_ref().lines().map(Result::unwrap).take_while(|l| !l.is_empty()).collect();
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

fn challenge(scheme: &str) -> Vec<u8> {
    format!("HTTP/1.1 401 Unauthorized\r\nWWW-Authenticate: {scheme}\r\nContent-Length: 0\r\n\r\n").into()
}

fn moved(to: &str) -> Vec<u8> {
    format!("HTTP/1.1 302 Found\r\nLocation: {to}\r\nContent-Length: 0\r\n\r\n").into()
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
    let (host, server) = serve(vec![challenge("Basic realm=\"cam\""), [head.as_slice(), &parts(&[40, 120])].concat()]);
    let mut stream = open(&format!("http://ann:se@cret@{host}/video?q=1")).unwrap();
    assert_eq!([next_grey(&mut stream), next_grey(&mut stream)], [Ok(40), Ok(120)]);
    let stopped = next_grey(&mut stream).unwrap_err().to_string();
    assert!(stopped.contains("has stopped") && !stopped.contains("cret"), "{stopped}");
    let request = server.join().unwrap().remove(1);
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
    let (host, server) = serve(vec![b"HTTP/1.1 403 Forbidden\r\n\r\n".into(), moved("/photo"), snapshot(80)]);
    assert_eq!(next_grey(&mut open(&format!("club:a%2Fb%20c@{host}/old")).unwrap()), Ok(80));
    let last = server.join().unwrap().remove(2);
    assert!(last.starts_with("GET /photo ") && last.contains("Basic Y2x1YjphL2IgYw=="), "{last}");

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

#[test]
fn digest_signs_the_path_that_a_redirect_gave_and_is_renewed_when_stale() {
    let digest = |nonce| challenge(&format!("Digest realm=\"cam\", nonce=\"{nonce}\""));
    let (host, server) = serve(vec![moved("/photo"), digest("n1"), snapshot(40), digest("n2"), snapshot(80)]);
    let mut stream = open(&format!("club:secret@{host}/old")).unwrap();
    assert_eq!([next_grey(&mut stream), next_grey(&mut stream)], [Ok(40), Ok(80)]);
    let requests = server.join().unwrap();
    // MD5(MD5("club:cam:secret") + ":n1:" + MD5("GET:/photo")).
    assert!(requests[2].contains("response=\"99ce69ebbc829db0a3cb500e27534ef3\""), "{}", requests[2]);
    assert!(requests[4].contains("nonce=\"n2\"") && !requests.concat().contains("Basic"), "{requests:?}");
}

#[test]
fn a_wrong_password_is_named_as_the_cause_and_not_shown() {
    let (host, _) = serve(vec![challenge("Basic realm=\"cam\""); MOST_TRIES]);
    let refusal = open(&format!("club:secret@{host}/video?pwd=secret")).err().unwrap().to_string();
    assert!(refusal.contains("refuses that name and password") && !refusal.contains("secret"), "{refusal}");
}

#[test]
fn a_snapshot_of_no_stated_kind_ends_at_its_length_though_the_connection_stays_open() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let host = listener.local_addr().unwrap().to_string();
    let answer = move |grey| {
        let (mut connection, body) = (listener.accept().unwrap().0, [grey_jpeg(grey), grey_jpeg(0)].concat());
        write!(connection, "HTTP/1.1 200 OK\r\nContent-Length: {}\r\n\r\n", body.len()).unwrap();
        connection.write_all(&body).map(|()| connection).unwrap()
    };
    let _connections = std::thread::spawn(move || [40, 80].map(answer));
    let mut stream = open(&host).unwrap();
    assert_eq!([next_grey(&mut stream), next_grey(&mut stream)], [Ok(40), Ok(80)]);
}
