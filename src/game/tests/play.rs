use super::log::{deployed, man, moved, see};
use super::*;
use crate::record::{Question, SettledBy};
use crate::rules::{Action, Facts, Order, Ruleset};
use crate::table::{Kind, Piece, Shape};
use crate::units::length::Length;
use crate::units::{PixelPoint, TablePoint};
use crate::vision::photo::Photo;

const SHOOTER: UnitId = UnitId(1);
const TARGET: UnitId = UnitId(2);
const AIM: Command = Command::Aim { shooter: SHOOTER, target: TARGET };

/// Two 1 in bases that far apart, each placed to `error_in`, on a bare table.
fn apart(range_in: f64, error_in: f64) -> Game {
    let placed = |x| Base { spread: Spread { centre_in: error_in, ..Spread::default() }, ..man(x, 10.0) };
    measuring(vec![placed(1.0), placed(2.0 + range_in)], Terrain::default())
}

/// At half a rifle's range, where Simples has a penalty.
pub fn at_a_close_call(error_in: f64) -> Game {
    let mut game = apart(12.0, error_in);
    game.play(Command::ChooseRules(Some(Ruleset::SIMPLES)));
    game.play(AIM);
    game
}

fn warnings(game: &Game) -> Vec<String> {
    events(game)
        .into_iter()
        .filter_map(|event| if let Event::Warned(text) = event { Some(text) } else { None })
        .collect()
}

#[test]
fn a_close_call_is_not_rolled_until_it_is_settled() {
    let mut game = at_a_close_call(0.02);
    assert!(game.refusal(Player::Table, Command::Roll).contains("too close to call"));
    assert!(game.refusal(Player::Table, Command::Faces(vec![5])).contains("too close to call"));
    for (dispute, kills) in [(Dispute::Agreed { over: true }, false), (Dispute::Taped(Length::from_inches(11.9)), true)]
    {
        let mut trial = game.trial();
        trial.play(Command::Settle(dispute));
        trial.play(Command::Faces(vec![5]));
        assert_eq!(trial.state().battle.is_lost(TARGET), kills, "{dispute:?}");
    }
}

#[test]
fn the_attacker_gets_his_way_when_he_wins_the_roll_off() {
    let game = at_a_close_call(0.02);
    for _ in 0..12 {
        let mut trial = game.trial();
        trial.play(Command::Settle(Dispute::RollOff));
        let settled =
            events(&trial).into_iter().find_map(|it| if let Event::Ruling(it) = it { Some(it) } else { None });
        let settled = settled.unwrap();
        let SettledBy::RollOff { faces: [attacker, defender] } = settled.by else { panic!("{settled:?}") };
        assert_eq!(settled.decision, if attacker > defender { "Under 12 in" } else { "Over 12 in" });
    }
}

#[test]
fn a_range_too_rough_to_use_says_what_would_help_and_is_not_rolled_off() {
    let mut game = at_a_close_call(3.0);
    assert!(game.view(Player::Table).reading.unwrap().too_rough.unwrap().contains("sheet of paper"));
    assert!(game.refusal(Player::Table, Command::Settle(Dispute::RollOff)).contains("too rough"));
    game.play(Command::Settle(Dispute::Taped(Length::from_inches(11.0))));
}

#[test]
fn a_dragged_move_is_checked_as_a_seen_one_is() {
    let mined = || {
        let mut game = Game::of_log(deployed());
        game.play(Command::ChooseRules(Some(Ruleset::D6)));
        game.play(Command::AddPiece(Piece::block(Kind::Mines, 0.0, [4.0, 2.0, 6.0, 4.0])));
        (0..2).for_each(|_| _ = game.play(Command::NextStep));
        game
    };
    let (mut dragged, mut seen) = (mined(), mined());
    dragged.play(Command::Move { unit: SHOOTER, to: TablePoint::new(16.0, 3.0) });
    see(&mut seen.log, |update, state| update.changes = vec![moved(state, 1, 14.0)]);
    assert!(warnings(&dragged).concat().contains("minefield"), "{:?}", warnings(&dragged));
    assert_eq!((warnings(&dragged), &dragged.state().battle), (warnings(&seen), &seen.state().battle));
    assert!([dragged, seen].iter().all(|game| matches!(game.state().questions[..], [Question::Overlong { .. }])));
}

#[test]
fn a_move_that_began_near_a_hills_edge_began_on_its_top() {
    // Seen from above, this place on the top covers ground that is beyond the hill's edge.
    let (start, hill) = (TablePoint::new(29.8, 6.0), Piece::block(Kind::Hill, 2.0, [26.0, 3.0, 30.0, 9.0]));
    let from = CALIBRATION.image_from_table(start, 2.0).unwrap();
    assert!(!hill.contains(CALIBRATION.table_from_image(from, 0.0).unwrap()));
    let known = Known { table: Some(CALIBRATION.clone()), terrain: Terrain::new(vec![hill]), ..Known::default() };
    let (ends, rules) =
        ([[1477.0, 572.0], [995.0, 713.0]].map(PixelPoint::from), HouseRules::standard(&Ruleset::SIMPLES));
    let shot = LoneShot { ends, rules: Some(rules), path: vec![from], ..LoneShot::default() };
    let view = shot.declare(Survey::new(SURVEY.photo.clone(), known).unwrap()).unwrap().view(Player::Table);
    assert!(view.action.unwrap().proposal.order.path[0].distance_to(start) < 0.01);
    assert!(view.state.troops.get(SHOOTER).unwrap().came_from.unwrap().distance_to(start) < 0.01);
}

#[test]
fn a_game_with_no_rules_only_measures_and_claims_no_sight() {
    let mut game = apart(29.0, 0.02);
    game.play(AIM);
    let (view, verdict) = (game.view(Player::Table), game.verdict().unwrap());
    assert!(view.action.is_none() && (view.reading.unwrap().measurement.range.inches - 29.0).abs() < 1e-9);
    let heading = verdict.reading.sight(crate::units::LengthUnit::Inch);
    assert!(heading.contains("not measured"), "{heading}");
    assert!(
        matches!(&verdict.caption[..], [scale] if scale.starts_with("Scale from the corner cards")),
        "{:?}",
        verdict.caption
    );
    assert!(game.refusal(Player::Table, Command::NextStep).contains("choose a ruleset"));

    game.play(Command::ChooseRules(Some(Ruleset::SIMPLES)));
    assert!(game.view(Player::Table).action.unwrap().proposal.ruling.refusal.unwrap().contains("out of range"));
    game.play(Command::ChooseRules(None));
    assert_eq!(game.view(Player::Table).aimed(), Some([SHOOTER, TARGET]));
}

#[test]
fn the_range_follows_a_mended_footprint() {
    let mut game = apart(10.0, 0.02);
    game.play(AIM);
    let round = game.state().troops.get(TARGET).unwrap().base.footprint;
    let footprint = Footprint { shape: Shape::Rect, size_in: [1.0, 3.0], angle_deg: 90.0, ..round };
    let foreseen = game.view(Player::Table).range_if_mended(TARGET, footprint).unwrap();
    game.play(Command::Mend { unit: TARGET, footprint, magnified: true });
    let range = game.view(Player::Table).reading.unwrap().measurement.range;
    assert!((range.inches - 9.0).abs() < 1e-6 && range == foreseen, "{range:?} {foreseen:?}");
    let sliver = Footprint { size_in: [1.0, f64::NAN], ..footprint };
    assert!(
        game.refusal(Player::Table, Command::Mend { unit: TARGET, footprint: sliver, magnified: true })
            .contains("5 mm")
    );
}

#[test]
fn a_verdict_tells_the_ruling_and_the_roll_and_undo_takes_them_back() {
    let mut game = at_a_close_call(0.02);
    assert!(game.verdict().unwrap().headline.unwrap().contains("Too close to call against 12 in"));
    game.play(Command::Settle(Dispute::Agreed { over: false }));
    game.play(Command::Faces(vec![6]));
    let Verdict { headline, caption, .. } = game.verdict().unwrap();
    let caption = headline.unwrap() + &caption.join("\n");
    assert!(
        ["need 5+", "Under 12 in, by agreement", "Rolled 6."].iter().all(|words| caption.contains(words)),
        "{caption}"
    );
    assert!(matches!(game.play(Command::Undo), Reply::Said(told) if told.starts_with("Undone")));
    assert!(!game.state().battle.is_lost(TARGET) && !game.verdict().unwrap().caption.concat().contains("Rolled"));
}

#[test]
fn a_command_for_what_is_no_longer_there_is_refused() {
    let (mut game, gone) = (Game::of_log(deployed()), UnitId(99));
    for command in [
        Command::TakeOff(gone),
        Command::Move { unit: gone, to: TablePoint::default() },
        Command::Declare(Order::new(Action::Shoot, Some(gone), Some(SHOOTER))),
        Command::Answer { questions: vec![Question::Casualty(SHOOTER)], answer: Answer::AsGuessed },
        Command::Really { base: SHOOTER, is: gone },
        Command::Really { base: SHOOTER, is: SHOOTER },
        Command::Settle(Dispute::RollOff),
        Command::FinishMove,
        Command::NameSides(["Blue".into(), " Blue ".into()]),
    ] {
        assert!(!game.refusal(Player::Table, command).is_empty());
    }
    game.play(Command::Enlist { units: vec![SHOOTER], side: 1, squad: "Turncoats".into(), sheet: Facts::default() });
    assert_eq!(game.state().side(SHOOTER), Some(1));
}

#[test]
fn a_photo_begun_before_the_table_was_set_up_again_changes_nothing() {
    let mut game = apart(10.0, 0.02);
    let observation = game.begin_observing(sample::photo(0).unwrap(), crate::game::Arrival::Filmed).unwrap();
    game.set_up(Opening { calibration: Some(CALIBRATION.clone()), ..Opening::default() }).unwrap();
    assert_eq!((game.finish_observing(observation.run()).unwrap(), game.state().frames), (Observed::Overtaken, 1));
}

#[test]
fn a_tremor_of_the_camera_is_no_frame_and_a_bump_is() {
    let mut game = measuring(Vec::new(), Terrain::default());
    let mut shifted_by = |pixels: i64| {
        let (mut photo, mut shifted) = (sample::photo(0).unwrap(), image::RgbImage::new(1920, 1080));
        image::imageops::replace(&mut shifted, &photo.photo.pixels, pixels, 0);
        (photo.photo, photo.deliberate) = (Photo::from_pixels(shifted).into(), false);
        let calibration = CALIBRATION.for_photo(&photo.photo).unwrap();
        let observed = game.accept(&photo, Update { camera_moved: true, ..Update::nothing(&calibration) }).unwrap();
        (observed == Observed::Unchanged, game.state().frames)
    };
    assert_eq!([3, 30].map(&mut shifted_by), [(true, 1), (false, 2)]);
}

#[test]
fn a_replay_claims_no_sight_or_cover_where_no_terrain_was_outlined() {
    for (terrain, is_claimed) in [(Terrain::default(), false), (SURVEY.terrain().clone(), true)] {
        let bases = true_bases(0);
        let measurement = crate::measure::between(&bases[0], &bases[1], &terrain, &[], None);
        let event = Event::Measurement { shooter: None, target: None, measurement: measurement.into() };
        let told = measuring(bases, terrain).state().tell_event(&event).concat();
        assert!(told.contains(" in ± ") && told.contains("sight") == is_claimed, "{told}");
    }
}
