//! A short game of each ruleset, on bases that stand as in the sample's first photo.

use super::*;
use Action::*;

const TRUTH: &str = include_str!("../../../samples/crossroads/truth.json");
const TERRAIN: &str = include_str!("../../../samples/crossroads/terrain.json");

/// Places in the truth's list: two touching men by the house and one 3 in off; then, beyond a low wall, three in a row
/// less than 1 in apart.
const BASES: [usize; 6] = [15, 16, 17, 11, 7, 10];
const A: UnitId = UnitId(1);
const B: UnitId = UnitId(2);
const C: UnitId = UnitId(3);
/// 11.3 in from A, and partly behind the wall from there. 13.6 in from C, in the open.
const X: UnitId = UnitId(4);
const Y: UnitId = UnitId(5);
/// 13.25 in from A, in the open.
const Z: UnitId = UnitId(6);

/// A, B and C are the Allies. Each is given as its squad and its sheet.
fn sample_game(ruleset: &Ruleset, units: [(&str, &str); 6]) -> Game {
    let truth: serde_json::Value = serde_json::from_str(TRUTH).unwrap();
    let mut game = Game::new(ruleset, Terrain::parse(TERRAIN).unwrap().pieces().to_vec());
    for (index, (squad, sheet)) in BASES.into_iter().zip(units) {
        let footprint: Footprint = serde_json::from_value(truth["photos"][0]["units"][index].clone()).unwrap();
        let unit = game.place(Base::declared(footprint, game.terrain.ground_at(footprint.at)));
        game.enlist(unit, usize::from(unit >= X), squad, sheet);
    }
    game
}

fn lost(game: &Game) -> Vec<UnitId> {
    [A, B, C, X, Y, Z].into_iter().filter(|unit| game.battle.is_lost(*unit)).collect()
}

#[test]
fn simples() {
    let (gun, rifle) = (("Gun", "weapon=hmg"), ("Gruppe", ""));
    let mut game =
        sample_game(&Ruleset::SIMPLES, [gun, gun, ("Scout", "bayonet=yes"), rifle, rifle, ("Gruppe", "commander=yes")]);
    game.step_to("Turn 1: Initiative");
    game.act(Initiative, &[], "", &[3, 3, 5, 2]);
    assert_eq!(game.heading(), "Turn 1, Allies: Move or shoot");

    let burst = game.ask(Shoot, &[A, X], "");
    assert_eq!(
        [fact(&burst, "cover"), fact(&burst, "nearby"), fact(&burst, "figures")],
        ["hard (measured)", "1 (measured)", "2 (measured)"]
    );
    assert_eq!((burst.caught, burst.joining), (vec![Y], vec![B]));
    game.act(Shoot, &[A, X], "", &[5, 3]);
    assert_eq!((lost(&game), game.status(B)), (vec![X], "has acted".into()));
    mentions(&game.ask(Shoot, &[B, Y], "").warnings, "already acted");
    mentions(&game.act(Move, &[C], "", &[4]).summary, "Every man has acted");
    let walk = game.shift(C, [22.8, 12.0]);
    assert_eq!((walk.allowance_in, walk.overlong), (Some(8.0), true));

    assert_eq!(game.heading(), "Turn 1, Axis: Move or shoot");
    assert_eq!(game.ask(GroupMove, &[Y], "").joining, [Z]);
    game.act(GroupMove, &[Y], "", &[6]);
    assert_eq!(game.shift(Z, [27.0, 13.0]).allowance_in, Some(10.0));

    assert_eq!((game.heading(), game.status(C)), ("Turn 2, Allies: Move or shoot".into(), String::new()));
    game.act(Shoot, &[C, Z], "weapon=grenade nearby=0", &[2]);
    assert_eq!(
        (game.status(C), game.heading()),
        ("grenades 2, has acted".into(), "Turn 2, Axis: Move or shoot".into())
    );
    mentions(&game.shift(Z, [24.3, 12.0]).told, "must stop and fight");
    game.play(&game.next_order(), &[6]);
    game.play(&game.next_order(), &[4, 3, 2, 2]);
    assert_eq!(lost(&game), [X, Z]);
    game.step_to("Turn 3, Allies: Move or shoot");
    assert_eq!(game.status(C), "grenades 2");
}

#[test]
fn battlers() {
    let (section, gruppe) = (("Section", "figures=3"), ("Gruppe", "figures=2"));
    let mut game = sample_game(
        &Ruleset::BATTLERS,
        [section, section, ("Mortar", "weapon=mortar"), gruppe, gruppe, ("Panzer", "kind=medium-tank")],
    );
    game.step_to("Turn 1, Allies: Command");
    mentions(&game.act(Command, &[], "", &[1, 1]).summary, "1 squad and no tanks");
    assert_eq!(fact(&game.ask(Shoot, &[A, X], ""), "figures"), "6 (measured)");
    mentions(&game.ask(Shoot, &[A, Z], "").ruling.lines(), "cannot harm");
    game.act(Shoot, &[A, X], "", &[6, 6, 6, 5, 2, 1]);
    assert_eq!((lost(&game), game.status(Y)), (vec![X], "figures 1, has a roll to make".into()));
    mentions(&game.propose(&game.field().attack(C, Y)).warnings, "lets only 1 squad");
    let test = game.next_order().with(Fact::Measured(Key::Cover), Value::word("none"));
    assert_eq!(game.propose(&test).ruling.need, "Roll 1 D6 to hold, need 3+");
    game.play(&test, &[2]);
    assert_eq!(game.status(Y), "figures 1, retreating");

    game.step_to("Turn 1, Axis: Command");
    let retest = game.next_order();
    game.play(&retest, &[6]);
    game.act(Command, &[], "", &[6, 5]);
    game.act(Shoot, &[Z, C], "", &[1, 1, 1, 1, 1, 1]);
    assert_eq!((game.status(Y), game.status(C)), ("figures 1".into(), "attacked by tanks".into()));

    game.step_to("Turn 2, Allies: Command");
    game.act(Command, &[], "", &[4, 4]);
    // Aimed 3 in short of the tank, it deviates onto it.
    let shell = game.play(&game.aimed(Barrage, C, [27.9, 15.1], ""), &[3, 360]);
    assert_eq!(shell.follow_ups.len(), 1);
    assert_eq!(fact(&game.propose(&shell.follow_ups[0].1), "under_template"), "1 (measured)");
    game.play(&shell.follow_ups[0].1, &[4, 2]);
    assert_eq!(lost(&game), [X, Z]);
}

#[test]
fn d6() {
    let (kompanie, guns) = (("Kompanie", "weapon=lmg pips=2"), ("Guns", "weapon=mortar smoke_rounds=1"));
    let mut game = sample_game(
        &Ruleset::D6,
        [("Able", "weapon=hmg pips=3"), ("Able", ""), guns, kompanie, kompanie, ("Tiger", "kind=heavy-tank pips=2")],
    );
    game.step_to("Turn 1: Initiative");
    game.act(Initiative, &[], "", &[6, 1]);
    mentions(&game.ask(Shoot, &[A, X], "").ruling.lines(), "not been spotted");
    game.act(Move, &[A], "defilade=enter", &[]);
    assert_eq!(game.shift(B, [19.0, 10.9]).allowance_in, Some(6.0));
    mentions(&game.field().advice().lines, "More than 2 in from their unit: Able #2");
    game.step_to("Turn 1, Allies: Artillery calls");
    let barrage = game.play(&game.aimed(Barrage, C, [29.3, 12.6], ""), &[]);
    assert_eq!(barrage.follow_ups.len(), 2);
    let at_y = barrage.follow_ups.iter().find(|(_, order)| order.target == Some(Y)).unwrap();
    game.play(&at_y.1, &[6, 6, 1, 1]);
    assert_eq!((lost(&game), game.status(C)), (vec![Y], "shots left 3, fired".into()));
    game.step_to("Turn 1, Allies: Direct fire");
    let spotted = game.play(&game.field().attack(A, X), &[3]);
    // Five dice, less one for the range and one for the wall.
    game.play(&spotted.follow_ups[0].1, &[6, 2, 3]);
    assert_eq!(game.status(X), "pips 1, spotted, under fire");

    game.step_to("Turn 1, Axis: Movement");
    assert_eq!(game.field().allowance_in(X), Some([1.0; 2]));
    game.step_to("Turn 1, Axis: Direct fire");
    game.act(Spot, &[Z, A], "", &[3]);
    mentions(&game.ask(Shoot, &[Z, A], "").ruling.lines(), "-1 die: the target is in defilade");

    game.step_to("Turn 2: Initiative");
    game.act(Initiative, &[], "", &[2, 4]);
    assert_eq!((game.heading(), game.status(X)), ("Turn 2, Axis: Movement".into(), "pips 1, spotted".into()));
    game.step_to("Turn 2, Allies: Movement");
    // In sight of a spotted enemy it has 3 in, and leaving defilade takes them all.
    assert_eq!(game.shift(A, [17.5, 16.6]).allowance_in, Some(0.0));
    assert_eq!(game.status(A), "moved, spotted");
    game.play(&game.aimed(Smoke, C, [23.0, 15.0], ""), &[]);
    assert_eq!(fact(&game.ask(Spot, &[Z, A], ""), "smoke"), "1 (measured)");
    mentions(&game.propose(&game.aimed(Smoke, C, [5.0, 5.0], "")).ruling.lines(), "no smoke left");
}

#[test]
fn ostfront() {
    let (rifles, weapons) = (("Kompanie", "quality=green"), ("Rota", "kind=heavy-weapons"));
    let mut game = sample_game(
        &Ruleset::OSTFRONT,
        [weapons, ("Rota", "kind=hq"), ("Rota", ""), rifles, rifles, ("Kompanie", "kind=hq")],
    );
    game.step_to("Turn 1, Allies: Movement");
    assert!(!game.shift(C, [9.5, 9.5]).overlong);
    game.step_to("Turn 1, Allies: Direct fire");
    assert_eq!(fact(&game.ask(Shoot, &[A, X], ""), "observed"), "false (measured)");
    let barrage = game.play(&game.aimed(Barrage, A, [27.7, 13.6], "observed=yes"), &[]);
    mentions(&game.play(&barrage.follow_ups[0].1, &[6]).house, "a barrage hits");
    assert_eq!((barrage.follow_ups.len(), game.status(X)), (1, "under fire, hits so far 1, pinned".into()));

    game.step_to("Turn 1, Axis: Movement");
    mentions(&game.ask(Move, &[X], "").ruling.lines(), "it is pinned");
    game.step_to("Turn 2, Allies: Command");
    assert_eq!((game.status(X), game.status(C)), ("hits so far 1".into(), "out of command".into()));
    let check = game.field().advice().orders.remove(0).1;
    assert_eq!(game.play(&check, &[]).outcome["must_retire"], "true");
    game.step_to("Turn 2, Allies: Direct fire");
    game.act(Shoot, &[A, X], "observed=yes", &[6, 5]);
    assert_eq!(lost(&game), [X]);

    game.step_to("Turn 2, Axis: Movement");
    game.shift(Y, [26.0, 12.6]);
    mentions(&game.shift(Y, [18.6, 14.4]).told, "assaults");
    game.step_to("Turn 2, Axis: Assaults");
    let assault = game.next_order();
    game.play(&assault, &[2, 5]);
    mentions(&game.propose(&assault).warnings, "have fought this turn");
    game.play(&assault, &[1, 2]);
    game.play(&game.next_order(), &[3]);
    assert_eq!((lost(&game), game.status(Z)), (vec![X, Y], "halted".into()));
}

#[test]
fn blaze_away() {
    let (rifles, gun) = (("Zug", "stands=2 break_point=2"), ("Gun", "kind=anti-tank-gun gun_group=2 crew=excellent"));
    let panzer = ("Panzer", "kind=medium-tank armour=c gun_group=3");
    let mut game = sample_game(
        &Ruleset::BLAZE_AWAY,
        [gun, ("Dummy", "dummy=yes"), ("Vickers", "weapon=mmg"), rifles, rifles, panzer],
    );
    game.step_to("Turn 1: Order cards");
    game.act(OrderCard, &[C], "card=aimed-fire", &[]);
    game.act(OrderCard, &[X], "card=charge", &[]);
    game.act(OrderCard, &[Z], "card=move-and-fire", &[]);
    assert_eq!(game.status(Y), "order card charge");
    game.step_to("Turn 1: Charge");
    mentions(&game.field().advice().lines, "Holding this card: Zug");
    assert_eq!(game.act(Move, &[Y], "", &[4]).outcome["allowance"], "190mm");
    assert!(!game.shift(Y, [23.5, 11.5]).overlong);
    game.step_to("Turn 1: Aimed fire");
    let burst = game.act(Shoot, &[C, X], "", &[7, 6]);
    game.play(&burst.follow_ups[0].1, &[]);
    assert_eq!(game.status(X), "stands 1, order card charge, spotted");
    game.step_to("Turn 1: Move and fire");
    assert_eq!(game.shift(Z, [30.6, 18.0]).allowance_in.map(|inches| (inches * 25.4).round()), Some(130.0));
    game.act(Spot, &[Y, B], "cover=none", &[]);

    game.step_to("Turn 2: Order cards");
    assert_eq!((lost(&game), game.status(X)), (vec![B], "stands 1, spotted".into()));
    game.act(OrderCard, &[A], "card=aimed-fire", &[]);
    game.step_to("Turn 2: Aimed fire");
    // Group 2 at medium range needs 14 against class C; the tank drove across the gun's front, so 2 less.
    let shot = game.ask(Shoot, &[A, Z], "");
    assert_eq!(shot.ruling.need, "Roll 1 D20 to hit, need 12+. Roll 1 D20 for the second shot, need 13+");
    assert_eq!(game.act(Shoot, &[A, Z], "", &[12, 12]).outcome["hits"], "1");
    game.act(Damage, &[Z], "harm=immobilised", &[]);
    mentions(&game.ask(Move, &[Z], "").ruling.lines(), "immobilised");
    mentions(&game.act(Damage, &[X], "", &[]).summary, "Zug has reached its break point");
    assert_eq!(lost(&game), [B, X]);
}
