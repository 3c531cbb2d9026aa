use super::{json, refusal, run, sample};
use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;

#[test]
fn snap_saves_a_whole_frame_of_a_stream_and_never_shows_its_password() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = format!("http://ann:secret@{}/video", listener.local_addr().unwrap());
    let frame = std::fs::read(sample("crossroads/empty.jpg")).unwrap();
    std::thread::spawn(move || {
        let mut connection = BufReader::new(listener.accept().unwrap().0);
        (&mut connection).lines().map(Result::unwrap).find(String::is_empty);
        let head = b"HTTP/1.0 200 OK\r\nContent-Type: multipart/x-mixed-replace;boundary=b\r\n\r\n";
        let reply = [head.as_slice(), &frame[..frame.len() / 2], b"\r\n--b\r\n\r\n", &frame].concat();
        connection.get_mut().write_all(&reply).unwrap();
    });
    let folder = tempfile::tempdir().unwrap();
    let picture = folder.path().join("table.jpg");
    let reply = json(&["snap", "--camera", &address, "-o", picture.to_str().unwrap()]);
    assert_eq!(reply["size_px"], serde_json::json!([1920, 1080]));
    assert!(!reply.to_string().contains("secret"));
    assert_eq!(image::image_dimensions(&picture).unwrap(), (1920, 1080));
}

#[test]
fn snap_says_why_it_has_no_picture_and_writes_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let (picture, empty) = (folder.path().join("table.jpg"), folder.path().to_str().unwrap());
    let not_a_video = sample("crossroads/terrain.json");
    for (source, words) in [
        ("no such camera", "is not connected"),
        ("rtsp://phone.invalid", "not a stream's address"),
        (empty, "no photo is in"),
        (&not_a_video, "terrain.json"),
    ] {
        let message = refusal(&["snap", "--camera", source, "-o", picture.to_str().unwrap()]);
        assert!(message.contains(words), "{message}");
    }
    assert_eq!(run(&["snap", "--mode", "big", "-o", picture.to_str().unwrap()]).status.code(), Some(2));
    assert_eq!(folder.path().read_dir().unwrap().count(), 0);
}

#[test]
fn cameras_tells_a_person_what_it_tells_a_script() {
    let (reply, told) = (json(&["cameras"]), String::from_utf8(run(&["cameras"]).stdout).unwrap());
    let line = |camera: &serde_json::Value| format!("{}: {}", camera["index"], camera["name"].as_str().unwrap());
    let listed: Vec<_> = reply["cameras"].as_array().unwrap().iter().map(line).collect();
    if listed.is_empty() {
        assert!(told.starts_with("no camera is connected; plug one in"), "{told}");
    } else {
        assert_eq!(told.lines().filter(|line| !line.starts_with(' ')).collect::<Vec<_>>(), listed);
    }
}
