use super::controls::AUTOMATICS;
use super::driver::Mode;
use super::pretend::{Camera, EXPOSURE, FOCUS, OffAuto, Pretend, WHITE_BALANCE};
use super::*;
use crate::devices::raw::Encoding::{Mjpeg, Yuyv};
use crate::devices::scripted::eventually;
use crate::devices::{CameraError, Delivery, Feed, Hold, Origin, Source};
use image::RgbImage;
use std::io::ErrorKind;
use std::time::Duration;

const ALL: [&str; 3] = ["focus", "white balance", "exposure"];

fn wanted() -> Wanted {
    Wanted { name: "C920".into(), index: 0, size: None, bus: None }
}

fn running(camera: Camera) -> (Pretend, Webcam) {
    let cameras = Pretend::new([camera]);
    let webcam = Webcam::open(&cameras, &mut wanted()).unwrap();
    (cameras, webcam)
}

fn refusal(camera: Camera, mut wanted: Wanted) -> String {
    Webcam::open(&Pretend::new([camera]), &mut wanted).err().unwrap().to_string()
}

fn picture(webcam: &mut Webcam) -> Result<RgbImage, CameraError> {
    for _ in 0..2000 {
        if let Delivery::Live(raw) = webcam.step()? {
            return Ok(raw.decode().unwrap().pixels);
        }
    }
    panic!("it gives neither a picture nor a reason");
}

fn listed(cameras: &Pretend) -> Vec<Device> {
    list(&(Arc::new(cameras.clone()) as Arc<dyn Driver>))
}

#[test]
fn listing_shows_each_camera_once_even_in_use_and_changes_nothing() {
    let cameras = Pretend::new([
        Camera { is_busy: true, ..Camera::default() },
        Camera { name: "Brio", refusal: Some(ErrorKind::PermissionDenied), ..Camera::default() },
    ]);
    let devices = listed(&cameras);
    assert_eq!(devices.iter().map(|it| it.index).collect::<Vec<_>>(), [0, 2]);
    assert!(devices[1].problem.as_ref().unwrap().contains("group \"video\""));
    let mode = |width, height, fps, format| serde_json::json!({ "width": width, "height": height, "fps": fps, "format": format });
    let modes = [mode(1920, 1080, 15, "MJPEG"), mode(1920, 1080, 5, "YUYV"), mode(640, 480, 30, "YUYV")];
    assert_eq!(
        serde_json::json!(devices[0]),
        serde_json::json!({ "index": 0, "name": "C920", "modes": modes, "problem": null })
    );
    let camera = cameras.camera(0);
    assert!(camera.starts.is_empty() && camera.writes.is_empty());
}

#[test]
fn a_camera_is_found_by_its_number_its_name_its_file_or_an_alias() {
    let devices = listed(&Pretend::new([Camera::default(), Camera { name: "Brio", ..Camera::default() }]));
    let found = ["2", "/dev/video0", "brio", "920", "7"].map(|typed| named(&devices, typed).map(|it| it.index));
    assert_eq!(found, [Some(2), Some(0), Some(2), Some(0), None]);
    #[cfg(unix)]
    {
        let folder = tempfile::tempdir().unwrap();
        let alias = folder.path().join("video-overhead");
        std::os::unix::fs::symlink("../../video2", &alias).unwrap();
        assert_eq!(named(&devices, alias.to_str().unwrap()).unwrap().name, "Brio");
    }
}

#[test]
fn the_largest_mode_that_is_quick_enough_and_fits_the_bus_is_used() {
    let modes = [([640, 480], Yuyv, [1, 30]), ([2304, 1536], Yuyv, [1, 2]), ([1600, 896], Yuyv, [2, 15])];
    let modes = modes.map(|(size, encoding, interval)| Mode::new(size, encoding, interval));
    for (widest_for_the_bus, used) in [(4000, 2), (1280, 0)] {
        let (cameras, _webcam) = running(Camera { modes: modes.to_vec(), widest_for_the_bus, ..Camera::default() });
        assert_eq!(cameras.camera(0).starts, [modes[used].clone()]);
    }
}

#[test]
fn a_camera_that_cannot_start_says_why() {
    let sized = |size| Wanted { size: Some(size), ..wanted() };
    for (camera, wanted, words) in [
        (Camera { is_busy: true, ..Camera::default() }, wanted(), "another program is using it"),
        (Camera { widest_for_the_bus: 1280, ..Camera::default() }, sized([1920, 1080]), "USB bus is full"),
        (Camera { modes: Vec::new(), ..Camera::default() }, wanted(), "no picture format"),
        (Camera { refusal: Some(ErrorKind::PermissionDenied), ..Camera::default() }, wanted(), "you may not"),
        (Camera { is_plugged_in: false, ..Camera::default() }, wanted(), "is not connected"),
        (Camera::default(), sized([123, 45]), "has no 123x45 mode"),
    ] {
        let refusal = refusal(camera, wanted);
        assert!(refusal.contains(words), "{refusal}");
    }
}

#[test]
fn losing_one_of_two_cameras_of_a_name_never_opens_the_other() {
    let cameras = Pretend::new([Camera::default(), Camera { bus: "usb-2", ..Camera::default() }]);
    let origins: Vec<_> = listed(&cameras).iter().map(|it| it.origin(None)).collect();
    assert_eq!(origins[1].to_string(), "C920 (usb-2)");
    assert!(!origins[0].is_same_source(&origins[1]));

    let mut second = Wanted { index: 2, ..wanted() };
    drop(Webcam::open(&cameras, &mut second).unwrap());
    cameras.camera(1).is_plugged_in = false;
    assert_eq!(Webcam::open(&cameras, &mut second).err(), Some(CameraError::Absent("C920".into())));
    assert_eq!([0, 1].map(|number| cameras.camera(number).starts.len()), [0, 1]);
    // A lone camera may come back under any number.
    assert!(Webcam::open(&cameras, &mut Wanted { index: 6, ..wanted() }).is_ok());
}

#[test]
fn it_starts_on_auto_locks_when_asked_and_leaves_the_camera_as_it_was() {
    let mut left_by_a_kill = Camera { off_auto: [OffAuto::GoesWrong; 3], ..Camera::default() };
    left_by_a_kill.controls.insert(AUTOMATICS[EXPOSURE].switch, AUTOMATICS[EXPOSURE].off);
    let (scene, as_found) = (left_by_a_kill.scene.clone(), left_by_a_kill.controls.clone());
    let (cameras, mut webcam) = running(left_by_a_kill);
    assert!(picture(&mut webcam).unwrap() == scene && webcam.held().locked.is_empty());

    cameras.camera(0).off_auto = [OffAuto::StaysAsItWas; 3];
    webcam.hold(Hold::Fixed(0));
    picture(&mut webcam).unwrap();
    assert_eq!(webcam.held().locked, ALL);
    assert!(!cameras.camera(0).is_on_auto(FOCUS));
    drop(webcam);
    assert_eq!(cameras.camera(0).controls, as_found);
}

#[test]
fn a_lock_that_changes_the_picture_is_undone() {
    for control in [FOCUS, WHITE_BALANCE, EXPOSURE] {
        for (off_auto, is_locked) in [(OffAuto::GoesWrong, false), (OffAuto::MustBeTold, true)] {
            let mut camera = Camera::default();
            camera.off_auto[control] = off_auto;
            let scene = camera.scene.clone();
            let (cameras, mut webcam) = running(camera);
            webcam.hold(Hold::Fixed(0));
            assert!(picture(&mut webcam).unwrap() == scene, "{}", ALL[control]);
            assert_eq!(
                webcam.held().locked,
                Vec::from_iter(ALL.into_iter().filter(|it| is_locked || *it != ALL[control]))
            );
            assert_eq!(cameras.camera(0).is_on_auto(control), !is_locked);
        }
    }
}

#[test]
fn focus_settles_from_the_first_frame_and_again_on_a_refocus() {
    let (cameras, mut webcam) = running(Camera { waits_to_start: 40, ..Camera::default() });
    for hold in [Hold::Fixed(0), Hold::Fixed(1)] {
        webcam.hold(hold);
        picture(&mut webcam).unwrap();
    }
    let camera = cameras.camera(0);
    let switched: Vec<_> = camera.writes.iter().filter(|it| it.1 == AUTOMATICS[FOCUS].switch).collect();
    assert_eq!(switched.iter().map(|it| it.2).collect::<Vec<_>>(), [0, 1, 0]);
    assert_eq!([switched[0].0, switched[2].0 - switched[1].0], [23, 23], "1.5 s at 15 fps");
}

#[test]
fn one_frame_a_second_is_no_stall() {
    let modes = vec![Mode::new([2592, 1944], Mjpeg, [1, 1])];
    let (cameras, mut webcam) = running(Camera { modes, waits_between: 10, ..Camera::default() });
    webcam.hold(Hold::Fixed(0));
    picture(&mut webcam).unwrap();
    assert_eq!((webcam.held().locked.len(), cameras.camera(0).starts.len()), (3, 1));
}

#[test]
fn a_stalled_stream_is_started_again_and_one_that_never_starts_is_reported() {
    let (cameras, mut webcam) = running(Camera::default());
    webcam.hold(Hold::Fixed(0));
    picture(&mut webcam).unwrap();
    cameras.camera(0).is_stalled = true;
    picture(&mut webcam).unwrap();
    assert_eq!((webcam.held().locked.len(), cameras.camera(0).starts.len()), (3, 2));

    let (_, mut webcam) = running(Camera { waits_to_start: u32::MAX, ..Camera::default() });
    assert_eq!(picture(&mut webcam), Err(CameraError::Hung(10.0)));
}

#[test]
fn torn_frames_are_passed_over_until_there_is_nothing_else() {
    let (cameras, mut webcam) = running(Camera { tears: |frame| frame % 8 > 0, ..Camera::default() });
    webcam.hold(Hold::Fixed(0));
    picture(&mut webcam).unwrap();
    assert_eq!(webcam.held().locked, ALL);
    cameras.camera(0).tears = |_| true;
    assert!(matches!(picture(&mut webcam), Err(CameraError::Garbled(_))));
}

#[test]
fn a_feed_locks_a_camera_again_when_it_comes_back_and_hands_it_on_at_another_size() {
    let cameras = Pretend::new([Camera::default()]);
    let start = |size| {
        let origin = Origin::Device { name: "C920".into(), index: 0, size, bus: None };
        Feed::with_driver(origin, Arc::new(cameras.clone()))
    };
    let mut feed = start(None);
    feed.hold(true);
    eventually(|| (feed.held().locked == ALL).then_some(()));
    *cameras.camera(0) = Camera { is_plugged_in: false, ..Camera::default() };
    eventually(|| feed.held().locked.is_empty().then_some(()));
    cameras.camera(0).is_plugged_in = true;
    eventually(|| (feed.held().locked == ALL).then_some(()));

    drop(std::mem::replace(&mut feed, start(Some([640, 480]))));
    eventually(|| feed.next(Duration::from_millis(20)).unwrap());
    let camera = cameras.camera(0);
    assert_eq!((camera.starts.last().unwrap().width, camera.is_on_auto(FOCUS)), (640, true));
}
