use super::*;
use crate::phones::MOST_BYTES;
use crate::phones::MOST_SCANS;
use crate::serve::listen::MOST_FROM_ONE_ADDRESS;
use crate::serve::lobby::MOST_PHONES;
use crate::session::Queue;
use crate::vision::photo::encode_png;
use std::io::{Read, Write};
use std::net::TcpStream;

const PHOTO: &[u8] = crate::game::sample::PHOTOS[0].1;

impl Club {
    fn key(&self) -> String {
        self.url().split_once("key=").unwrap().1.into()
    }

    fn begin(&self, request: &str) -> TcpStream {
        let mut stream = TcpStream::connect(self.server.bound).unwrap();
        stream.write_all(request.as_bytes()).unwrap();
        stream
    }

    /// The whole answer. The request has the server's own `Host`, unless `headers` give one.
    fn raw(&self, line: &str, headers: &str) -> String {
        let host = if headers.contains("Host:") { String::new() } else { format!("Host: {}\r\n", self.server.bound) };
        answer(self.begin(&format!("{line} HTTP/1.1\r\n{host}{headers}Connection: close\r\n\r\n")))
    }
}

fn answer(mut stream: TcpStream) -> String {
    let mut answer = Vec::new();
    // A server that has answered may hang up on the rest of a request.
    let _ = stream.read_to_end(&mut answer);
    String::from_utf8_lossy(&answer).into()
}

#[track_caller]
fn has_status(answer: &str, status: u16) {
    assert!(answer.starts_with(&format!("HTTP/1.1 {status} ")), "{answer}");
}

#[test]
fn nothing_of_a_game_is_given_without_the_key() {
    let (club, _session) = Club::playing([]);
    let key = club.key();
    assert!(key.len() == 32 && key != Club::open().key());
    let requests = [
        "GET /api/view?",
        "GET /api/picture?id=0&",
        "GET /api/verdict?",
        "POST /api/gesture?",
        "POST /api/photo?to=game&",
    ];
    for request in requests {
        for wrong in ["", "key=", "key=0", &format!("key={}", &key[1..]), &format!("key={key}0"), "key=%ff"] {
            let answer = club.raw(&format!("{request}{wrong}"), "");
            has_status(&answer, 401);
            assert!(answer.contains("scan the code"), "{answer}");
        }
    }
    assert_eq!(club.server.phones(), 0);
    has_status(&club.raw(&format!("GET /api/view?key={key}"), ""), 200);
}

#[test]
fn a_new_key_shuts_out_a_phone_that_is_waiting() {
    let club = Club::open();
    let mut phone = club.phone("early");
    let waiting = std::thread::spawn(move || refused(phone.wait_for_change(), 401, "old one"));
    club.server.change_key();
    waiting.join().unwrap();
    club.phone("early").expect("Snap and measure");
}

#[test]
fn another_host_or_origin_is_refused_even_with_the_key() {
    let club = Club::open();
    let (view, port) = (format!("GET /api/view?key={}", club.key()), club.server.bound.port());
    for foreign in [
        format!("Host: rebound.example:{port}"),
        format!("Host: 127.0.0.1.example:{port}"),
        "Origin: http://club.example".into(),
        "Origin: null".into(),
        format!("Origin: http://127.0.0.1:{}", port - 1),
    ] {
        for line in [&view, "GET /"] {
            has_status(&club.raw(line, &format!("{foreign}\r\n")), 403);
        }
    }
    for own in
        [format!("Origin: http://127.0.0.1:{port}"), format!("Host: localhost:{port}"), format!("Host: [::1]:{port}")]
    {
        has_status(&club.raw(&view, &format!("{own}\r\n")), 200);
    }
}

#[test]
fn only_the_pages_own_files_are_served_and_all_under_the_policy() {
    let club = Club::open();
    for (path, status) in
        [("/", 200), ("/main.js", 200), ("/../Cargo.toml", 404), ("/%2e%2e/Cargo.toml", 404), ("/api/view", 401)]
    {
        let answer = club.raw(&format!("GET {path}"), "");
        has_status(&answer, status);
        assert!(answer.contains("content-security-policy: default-src 'none'; script-src 'self';"), "{answer}");
    }
}

#[test]
fn an_oversized_or_broken_upload_is_refused_with_its_cause_and_loses_nothing() {
    let club = Club::open();
    let mut phone = club.phone("snapper");
    phone.ask("photo", "to=snap", Some(PHOTO)).unwrap();
    let before = phone.look["stamp"].clone();

    // No byte of it is sent, so the answer cannot have waited for one.
    let stated = club.raw(
        &format!("POST /api/photo?to=snap&key={}", club.key()),
        &format!("Content-Length: {}\r\n", MOST_BYTES + 1),
    );
    has_status(&stated, 413);
    assert!(stated.contains("over 32 MB"), "{stated}");
    let mut chunked = club.begin(&format!(
        "POST /api/photo?to=snap&key={} HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\nTransfer-Encoding: chunked\r\n\r\n{:x}\r\n",
        club.key(),
        MOST_BYTES + 1
    ));
    chunked.write_all(&vec![0; MOST_BYTES + 1]).unwrap();
    has_status(&answer(chunked), 413);

    let mut vast = encode_png(&image::RgbImage::new(8, 8));
    vast[16..24].copy_from_slice(&[9000_u32.to_be_bytes(); 2].concat());
    for (bytes, status, cause) in [
        (&b""[..], 422, "is empty"),
        (b"<svg onload=alert(1)>", 422, "not a JPEG"),
        (&PHOTO[..PHOTO.len() / 2], 422, "cut short"),
        (&vast, 413, "65 megapixels"),
    ] {
        refused(phone.ask("photo", "to=snap", Some(bytes)), status, cause);
    }
    refused(phone.ask("photo", "to=game", Some(PHOTO)), 422, "No game is set up");
    assert_eq!(phone.refresh().look["stamp"], before);
}

#[test]
fn nonsense_from_a_phone_changes_nothing() {
    let (club, session) = Club::playing([]);
    let (mut phone, before) = (club.seated("Allies"), entries(&session));
    refused(phone.ask("gesture", "", Some(br#"{"stamp":"","gesture":{"kind":"next-step"}}"#)), 400, "not understood");
    refused(phone.send(serde_json::json!({ "kind": "press", "control": 1_000_000 })), 409, "moved on");
    for far in [-1e300, 1e300, 1e9] {
        phone.send(serde_json::json!({ "kind": "tap", "at": [far, far], "reach": far })).unwrap();
        phone.send(serde_json::json!({ "kind": "drag", "by": [far, 0.0] })).unwrap();
    }
    let picture = phone.look["screen"]["scene"]["picture"].clone();
    let part = |query: &str| phone.fetch("picture", &format!("id={picture}&{query}"), None).unwrap();
    assert!(part("left=4294967295&top=4294967295&width=4294967295&height=9").is_empty());
    assert_eq!(
        crate::vision::photo::Photo::decode(&part("left=1900&top=0&width=50&height=9"), "").unwrap().size(),
        [20, 9]
    );
    assert_eq!(entries(&session), before);
}

#[test]
fn the_seventeenth_phone_and_the_fifth_scan_are_told_why_not() {
    let club = Club::open();
    let mut phones: Vec<_> = (0..MOST_PHONES).map(|number| club.phone(&number.to_string())).collect();
    refused(Visitor::join(&club.url(), "late"), 503, "16 phones have joined");

    let scans: &Queue = &club.server.host.scans;
    let mut tickets: Vec<_> = std::iter::from_fn(|| scans.join()).take(100).collect();
    assert_eq!(tickets.len(), MOST_SCANS);
    refused(phones[0].ask("photo", "to=snap", Some(PHOTO)), 429, "busy with other photos");
    tickets.pop();
    phones[0].ask("photo", "to=snap", Some(PHOTO)).unwrap();
}

#[test]
fn clients_that_stall_hold_up_nobody_and_are_limited() {
    let (club, session) = Club::playing([]);
    let mut phone = club.seated("Allies");
    let upload = format!(
        "POST /api/photo?to=snap&key={} HTTP/1.1\r\nHost: localhost\r\nContent-Length: 999\r\n\r\n",
        club.key()
    );
    let mut stalled: Vec<_> = (0..20).flat_map(|_| [club.begin("GET / HT"), club.begin(&upload)]).collect();
    phone.press("Start the game").unwrap();
    session.send(Player::Table, Command::NextStep).unwrap();
    phone.refresh().expect("Turn 1, Allies");

    stalled.extend((0..MOST_FROM_ONE_ADDRESS).map(|_| club.begin("")));
    let answer = answer(club.begin(""));
    has_status(&answer, 503);
    assert!(answer.contains("Too many connections"), "{answer}");
}

#[test]
fn it_stops_listening_when_it_is_dropped() {
    let club = Club::open();
    let (mut phone, Club { server, .. }) = (club.phone("left"), club);
    drop(server);
    assert!(phone.wait_for_change().and_then(|()| phone.wait_for_change()).is_err());
}

#[test]
fn the_code_is_square_with_a_finder_in_three_corners() {
    let squares = Club::open().server.invitations()[0].squares();
    let last = squares.len() - 1;
    assert!(squares.iter().all(|row| row.len() == squares.len()));
    for (left, top) in [(0, 0), (last - 6, 0), (0, last - 6)] {
        assert_eq!(squares[top + 3][left..left + 7], [true, false, true, true, true, false, true]);
    }
}
