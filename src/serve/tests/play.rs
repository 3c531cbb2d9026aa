use super::*;
use crate::game::sample;
use crate::rules::{Action, Fact, Facts, Key, Order, Ruleset, Value};

fn under_way() -> [Command; 2] {
    [Command::NextStep, Command::NextStep]
}

fn with_secrets() -> Command {
    Command::ChooseRules(Ruleset::ALL.iter().find(|ruleset| ruleset.has_secrets()).cloned())
}

#[test]
fn one_side_aims_the_other_overrules_and_everyone_sees_the_dice() {
    let (club, session) = Club::playing(under_way());
    let [mut allies, mut axis, mut watcher] = ["Allies", "Axis", "Watch"].map(|seat| club.seated(seat));
    allies.aim(ALLY, ENEMY);
    let range =
        session.snapshot(Player::Table).view.reading.as_ref().unwrap().measurement.range.parts(LengthUnit::Inch).0;
    axis.wait_for_change().unwrap();
    axis.expect(&range);
    refused(axis.tap(pixel_of(ENEMY)), 422, "other side's action is under way");
    axis.press("Soft").unwrap();
    allies.refresh().expect("Cover (declared)");

    watcher.refresh().expect(&range);
    assert!(!watcher.words().contains("Cancel") && !watcher.words().contains("Soft"), "{}", watcher.words());
    allies.press("My dice").unwrap();
    allies.press("1").unwrap();
    let (_, result) = session.snapshot(Player::Table).view.result.clone().unwrap();
    assert_eq!(result.throws[0].face, 1);
    for phone in [&mut allies, &mut axis, &mut watcher] {
        phone.refresh().expect(&result.summary[0]);
    }
    assert!(watcher.fetch("verdict", "", None).unwrap().starts_with(&[0xff, 0xd8]));
}

#[test]
fn a_command_sent_twice_or_from_an_old_screen_does_nothing() {
    let (club, session) = Club::playing(under_way());
    let [mut allies, mut axis] = ["Allies", "Axis"].map(|seat| club.seated(seat));
    let (before, old) = (entries(&session), allies.look.clone());
    allies.press("Pass to Axis").unwrap();
    allies.look = old;
    refused(allies.press("Pass to Axis"), 409, "moved on");
    refused(axis.press("Pass to Axis"), 409, "moved on");
    assert_eq!(entries(&session), before + 1);
    let revision = session.snapshot(Player::Table).revision;
    assert!(session.send_at(revision - 1, Player::Side(0), vec![Command::NextStep]).is_err());

    // A phone that slept through it all has its side and the present state.
    club.phone("Axis").expect("Turn 1, Axis");
    club.phone("Axis").expect("Axis ▾");
}

#[test]
fn a_side_gives_orders_only_to_its_own() {
    let (club, session) = Club::playing(under_way());
    let (mut axis, before) = (club.seated("Axis"), entries(&session));
    axis.aim(ALLY, ENEMY);
    axis.expect("Axis · Picket");
    let shot = Order::new(Action::Shoot, Some(ALLY), Some(ENEMY));
    for command in [Command::Aim { shooter: ALLY, target: ENEMY }, Command::Declare(shot)] {
        assert!(session.send(Player::Side(1), command).unwrap_err().to_string().contains("the other side's"));
    }
    assert_eq!(entries(&session), before);
}

#[test]
fn cards_and_hidden_units_never_reach_another_phone() {
    let sheet = Facts::from_iter([
        (Key::Hidden, Value::Flag(true)),
        (Key::Dummy, Value::Flag(true)),
        (Key::Quality, Value::word("elite")),
    ]);
    let hide = Command::Enlist { units: vec![ALLY], side: 0, squad: "Ambushers".into(), sheet };
    let (club, session) = Club::playing([with_secrets(), in_fog(), hide, Command::NextStep]);
    let [mut allies, mut axis, mut watcher] = ["Allies", "Axis", "Watch"].map(|seat| club.seated(seat));
    let (ally, mut sent) = (UnitId(8), String::new());
    let mut spy = || {
        for phone in [&mut axis, &mut watcher] {
            sent += &phone.refresh().look.to_string();
            for unit in [ALLY, ally] {
                phone.tap(pixel_of(unit)).unwrap();
                sent += &phone.look.to_string();
            }
            phone.press("Cancel").unwrap();
        }
        sent.to_lowercase().replace('-', " ")
    };
    allies.press("Card for Patrol").unwrap();
    spy();
    allies.press("Aimed fire").unwrap();
    spy();
    allies.tap(pixel_of(ally)).unwrap();
    allies.expect("Order card aimed fire");
    allies.tap(pixel_of(ALLY)).unwrap();
    allies.expect("Ambushers");

    // Between its two commands, a card is a pending order.
    let card = Order::new(Action::OrderCard, Some(ally), None).with(Fact::Attacker(Key::Card), Value::word("prone"));
    session.send(Player::Table, Command::Declare(card)).unwrap();
    assert!(session.send(Player::Side(1), Command::Roll).is_err());
    let sent = spy();
    assert!(sent.contains("hidden unit 12") && sent.contains("patrol"));
    for secret in ["ambushers", "dummy", "elite", "aimed fire", "prone"] {
        assert!(!sent.contains(secret), "{secret}");
    }
}

#[test]
fn with_secrets_a_side_has_one_phone_and_a_phone_one_side() {
    let (club, session) = Club::playing([]);
    let (mut first, mut second) = (club.seated("Allies"), club.phone("second"));
    second.press("Allies").unwrap();
    session.send(Player::Table, with_secrets()).unwrap();
    first.refresh().expect("Allies ▾");
    second.refresh().expect("Choose your side");
    refused(second.press("Allies"), 422, "Another phone holds that side");
    first.press("Allies ▾").unwrap();
    refused(first.press("Axis"), 422, "has seen the other side's secrets");
    second.press("Axis").unwrap();

    club.server.change_key();
    club.phone("third").press("Allies").unwrap();
}

#[test]
fn no_premeasuring_binds_every_phone() {
    let (club, session) = Club::playing(under_way());
    let mut phone = club.seated("Allies");
    phone.tap(pixel_of(ALLY)).unwrap();
    let is_measured = |phone: &Visitor| phone.words().contains('%') || phone.words().contains("Range 24 in");
    assert!(is_measured(&phone));
    session.send(Player::Table, Command::NoPremeasuring(true)).unwrap();
    assert!(!is_measured(phone.refresh()), "{}", phone.words());
    refused(phone.ask("photo", "to=snap", Some(sample::PHOTOS[0].1)), 422, "no pre-measuring");
    phone.tap(pixel_of(ENEMY)).unwrap();
    assert!(is_measured(&phone));
}

#[test]
fn a_phones_photo_is_the_games_next_picture_and_its_questions_are_answered_there() {
    let (club, session) = Club::playing(under_way());
    let [mut axis, mut watcher] = ["Axis", "Watch"].map(|seat| club.seated(seat));
    let (photo, before) = (sample::PHOTOS[1].1, watcher.look["screen"]["scene"]["picture"].clone());
    refused(watcher.ask("photo", "to=game", Some(photo)), 422, "choose a side");
    axis.ask("photo", "to=game", Some(photo)).unwrap();
    refused(axis.ask("photo", "to=game", Some(photo)), 422, "has that photo already");
    axis.settle();
    assert_ne!(watcher.refresh().look["screen"]["scene"]["picture"], before);
    let questions = || session.snapshot(Player::Table).view.questions.len();
    let (asked, answer) = (questions(), session.snapshot(Player::Table).view.questions[0].answers()[0]);
    axis.refresh().press(answer).unwrap();
    assert_eq!(questions(), asked - 1);
    assert_eq!(crate::game::Game::open(&session.file().unwrap()).unwrap().log().state().frames, 2);
}

#[test]
fn a_blurred_photo_loses_nobody_and_every_phone_is_told() {
    let (club, session) = Club::playing(under_way());
    let [mut axis, mut watcher] = ["Axis", "Watch"].map(|seat| club.seated(seat));
    let blurred = image::imageops::fast_blur(&sample::photo(0).unwrap().photo.pixels, 5.0);
    axis.ask("photo", "to=game", Some(&crate::vision::photo::encode_jpeg(&blurred, 90))).unwrap();
    axis.settle();
    let state = session.snapshot(Player::Table).view.state.clone();
    assert_eq!((state.frames, state.troops.on_table().filter(|unit| unit.id.0 <= 26).count()), (2, 26));
    let notice = watcher.refresh().look["notice"][1].to_string();
    assert!(notice.contains("focus"), "{notice}");
}

#[test]
fn a_phone_can_redo_what_was_undone() {
    let (club, session) = Club::playing(under_way());
    let (mut phone, before) = (club.seated("Allies"), session.snapshot(Player::Table).view.state.clone());
    phone.press("Undo").unwrap();
    assert!(session.snapshot(Player::Table).view.state != before);
    phone.press("Redo").unwrap();
    assert!(session.snapshot(Player::Table).view.state == before && !phone.words().contains("Redo"));
}

#[test]
fn a_phone_has_the_free_ruler_until_pre_measuring_is_forbidden() {
    let (club, session) = Club::playing(under_way());
    let mut phone = club.seated("Allies");
    phone.press("Ruler").unwrap();
    for at in [[4.0, 20.0], [16.0, 20.0]] {
        phone.tap(CALIBRATION.image_from_table(at.into(), 0.0).unwrap().into()).unwrap();
    }
    phone.expect("12.0");
    session.send(Player::Table, Command::NoPremeasuring(true)).unwrap();
    assert!(!phone.refresh().words().contains("Ruler"), "{}", phone.words());
}
