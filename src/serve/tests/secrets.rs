//! Two games that differ only in the Axis's secrets are played at random, gesture for gesture. Everyone else must be
//! sent the same, until the rules bring one of the secrets out.

use super::*;
use crate::game::tests::load_the_dice;
use crate::record::{Event, State};
use crate::rules::{Forces, Key, Profile, Ruleset, TurnStep, Value};
use crate::units::TablePoint;
use crate::workloads::visitor::having;
use rand::{RngExt, SeedableRng, rngs::ChaCha12Rng, seq::IndexedRandom};
use serde_json::json;
use std::collections::BTreeSet;

const GAMES: u64 = 80;
const MOST_PLAYS: usize = 14;
const SEATS: [&str; 3] = ["Allies", "Watch", "Axis"];
const KEEPER: usize = 2;
/// Of the sample's units, those that are played with. The first three are the Allies', and the third touches the fourth.
const CAST: [usize; 8] = [12, 20, 16, 17, 18, 22, 25, 8];
const ALLIES: [&str; 3] =
    ["weapon=medium-mortar gun_group=3", "kind=medium-tank gun_group=3 armour=c hidden=yes", "weapon=rifle"];
const SHEETS: [&str; 10] = [
    "weapon=rifle stands=2",
    "weapon=mortar",
    "weapon=flamethrower",
    "kind=cavalry",
    "kind=truck",
    "kind=heavy-tank gun_group=2 armour=b calibre=88 second_dice=1 hull_down=yes",
    "kind=light-tank gun_group=4 armour=d off_road_move=90mm",
    "kind=anti-tank-gun gun_group=2 fixed_defence=yes",
    "kind=aircraft turns=2 dice=3",
    "dummy=yes",
];
/// In the order of play, each with the step that turns it up.
const CARDS: [(&str, TurnStep); 5] = [
    ("Charge", TurnStep::Charge),
    ("Prone", TurnStep::Prone),
    ("Aimed fire", TurnStep::AimedFire),
    ("Move", TurnStep::Move),
    ("Move and fire", TurnStep::MoveAndFire),
];
/// These leave the game, or throw dice that cannot be loaded.
const NEVER: [&str; 5] = ["Snap", "Allies ▾", "Axis ▾", "Watch ▾", "Roll off for it"];
/// With these the Axis would do one thing in one game and another in the other, in plain view.
const NOT_BY_THE_KEEPER: [&str; 6] =
    ["My dice", "Let it stand", "Let them all stand", "Move it back", "Wrong man", "Skip"];

struct Twin {
    session: Session,
    phones: [Visitor; 3],
    /// Every refusal so far, but for the keeper's.
    refusals: Vec<String>,
}

struct Twins {
    games: [Twin; 2],
    random: ChaCha12Rng,
    /// Those who were given different cards, with the place in `CARDS` of the earlier.
    cards: Vec<(UnitId, usize)>,
    /// For a failure's message.
    story: Vec<String>,
    has_leaked: bool,
    /// Nothing more is played or compared.
    is_revealed: bool,
    comparisons: usize,
    /// Of these, how many found an action whose odds were kept back.
    blind: usize,
}

fn forces(ruleset: &Ruleset, hidden: usize, random: &mut ChaCha12Rng) -> Forces {
    let profile = |id: usize| {
        let number = random.random_range(0..1000);
        let (name, squad, typed, height_in) = match ALLIES.get(id - 1) {
            Some(typed) => (format!("Ally {id}"), format!("Section {id}"), typed.to_string(), None),
            None if id + hidden > CAST.len() => {
                let typed = format!("{} hidden=yes", SHEETS.choose(random).unwrap());
                let squad = format!("Ambush {}", number % 2);
                (format!("Lurker {number}"), squad, typed, Some(0.5 + f64::from(number % 4) / 2.0))
            }
            None => (format!("Guard {id}"), format!("Post {id}"), format!("dummy={}", number % 3 == 0), None),
        };
        let facts = typed.split(' ').map(|one| ruleset.declaration(one).unwrap());
        let sheet = facts.map(|(fact, value)| (fact.key(), value)).collect();
        let (id, side) = (Some(UnitId(id as u32)), usize::from(id > ALLIES.len()));
        Profile { id, name, side, squad, base: None, height_in, sheet }
    };
    Forces { units: (1..=CAST.len()).map(profile).collect(), ..Forces::empty(ruleset) }
}

impl Twin {
    fn new(club: &Club, forces: Forces) -> Self {
        let bases = true_bases(0);
        let mut game = at_the_crossroads(CAST.map(|place| bases[place - 1]).into());
        for forces in [Forces::empty(&forces.ruleset), forces] {
            game.apply(Player::Table, Command::SetForces(forces)).unwrap();
        }
        let session = club.tasks.session(game).unwrap();
        session.set_saved(false);
        club.server.show(Some(&session), LengthUnit::Inch);
        Self { session, phones: SEATS.map(|seat| club.seated(seat)), refusals: Vec::new() }
    }

    fn state(&self) -> State {
        self.session.with_game(|game| game.log().state().clone())
    }

    /// What the latest dice did that all may see.
    fn outcome(&self) -> [Option<String>; 3] {
        let result = self.session.with_game(|game| game.log().entries().last().unwrap().events.first().cloned());
        let Some(Event::Resolution(result)) = result else { return Default::default() };
        let open = |name| result.outcome.get(name).filter(|it| !["0", "no"].contains(&it.as_str())).cloned();
        ["hits", "spotted", "winner"].map(open)
    }

    /// All that leaves the laptop for anyone but the keeper, and all that its own screen shows of play.
    fn told(&mut self) -> Vec<String> {
        let mut told = self.refusals.clone();
        for phone in &mut self.phones[..KEEPER] {
            let mut look = phone.refresh().look.clone();
            // These count up across the whole program.
            for counter in ["/serial", "/tag", "/stamp", "/notice/0", "/screen/scene/picture"] {
                *look.pointer_mut(counter).unwrap() = json!(0);
            }
            told.push(look.to_string());
        }
        for player in [Player::Side(0), Player::Watcher] {
            let verdict = self.session.verdict(player).map_err(|refusal| refusal.to_string());
            told.push(format!("{:?}", verdict.map(|it| (it.caption, it.reading))));
        }
        let (view, moments) = (self.session.snapshot(Player::Table).view, self.session.with_game(|it| it.moments()));
        told.extend(moments.iter().flat_map(|moment| moment.told.clone()));
        if view.state.turn().is_some() {
            let action = view.action.as_ref().map(|it| (&it.proposal, it.is_ready, &it.wanted));
            let action =
                action.map(|(it, ready, dice)| (&it.title, &it.facts, it.ruling.lines(), &it.warnings, ready, dice));
            told.push(format!(
                "{action:?} {:?} {:?} {:?}",
                view.result,
                view.questions,
                (view.advice(), &view.just_now)
            ));
            told.push(format!("{:?} {:?}", view.state.forces, crate::game::squads(&view.state)));
            for unit in view.state.troops.all().map(|unit| unit.id) {
                let reach = view.prospects(unit, None).map(|it| (it.bands, it.allowance_in, it.chances));
                told.push(format!("{reach:?} {:?}", (view.sheet(unit), view.status(unit), view.offers(Some(unit)))));
            }
        }
        told.extend(self.published().iter().map(|event| json!(event).to_string()));
        told
    }

    /// But for the calibrations, which are long.
    fn published(&self) -> Vec<Event> {
        let entries = self.session.with_game(|game| game.published().entries().to_vec());
        entries.into_iter().flat_map(|it| it.events).filter(|it| !matches!(it, Event::Calibration(_))).collect()
    }

    fn controls(&mut self, seat: usize) -> Vec<(String, serde_json::Value)> {
        let controls = having(&self.phones[seat].refresh().look["screen"], "id").into_iter();
        // Whether an action needs dice depends on who makes it.
        let words = |control: &serde_json::Value| match control["text"].as_str().unwrap() {
            "Roll" => "Carry it out".into(),
            words => words.to_owned(),
        };
        controls.filter(|it| it["page"].is_null()).map(|control| (words(control), control["id"].clone())).collect()
    }
}

impl Twins {
    fn new(clubs: &[Club; 2], ruleset: Ruleset, seed: u64) -> Self {
        let mut random = ChaCha12Rng::seed_from_u64(seed);
        let hidden = *[2, 3, 5].choose(&mut random).unwrap();
        let games = clubs.each_ref().map(|club| Twin::new(club, forces(&ruleset, hidden, &mut random)));
        let story = vec![format!("{ruleset}, seed {seed}")];
        let mut twins = Self {
            games,
            random,
            cards: Vec::new(),
            story,
            has_leaked: false,
            is_revealed: false,
            comparisons: 0,
            blind: 0,
        };
        twins.compare();
        twins
    }

    /// By the rules' own text, and not by the code that keeps the secrets.
    fn has_come_out(&self) -> bool {
        let [one, other] = self.games.each_ref().map(Twin::state);
        let is_shown = |unit| {
            let is_revealed =
                |state: &State| state.battle.markers(unit).any(|it| it == (Key::Hidden, Value::Flag(false)));
            is_revealed(&one) || is_revealed(&other) || one.battle.is_lost(unit) != other.battle.is_lost(unit)
        };
        let is_turned_up = |&(unit, first): &(UnitId, usize)| {
            let mut steps =
                CARDS[first..].iter().map(|card| card.1).chain([TurnStep::OpportunityFire, TurnStep::Melee]);
            let holds = |state: &State| state.battle.markers(unit).any(|(key, _)| key == Key::Card);
            steps.any(|step| step == one.battle.turn().step) || !holds(&one) || !holds(&other)
        };
        (ALLIES.len() + 1..=CAST.len()).any(|id| is_shown(UnitId(id as u32)))
            || self.cards.iter().any(is_turned_up)
            || self.games[0].outcome() != self.games[1].outcome()
    }

    fn compare(&mut self) {
        let seed = self.random.random();
        self.games.iter().for_each(|twin| twin.session.with_game(|game| load_the_dice(game, seed)));
        self.is_revealed |= self.has_come_out();
        if self.is_revealed {
            return;
        }
        let [one, other] = self.games.each_mut().map(Twin::told);
        self.comparisons += 1;
        self.blind += usize::from(one.iter().any(|told| told.contains("The odds are not known")));
        let [one, other] = [one, other].map(|told| told.join("\n"));
        if one != other {
            let same = one.chars().zip(other.chars()).take_while(|(a, b)| a == b).count();
            let around = |told: &str| told.chars().skip(same.saturating_sub(200)).take(500).collect::<String>();
            self.story.extend([around(&one), around(&other)]);
            (self.has_leaked, self.is_revealed) = (true, true);
        }
    }

    fn send(&mut self, seat: usize, gestures: [serde_json::Value; 2]) {
        for (twin, gesture) in self.games.iter_mut().zip(gestures) {
            let refusal = twin.phones[seat].refresh().send(gesture).err().filter(|_| seat != KEEPER);
            twin.refusals.extend(refusal.map(|refusal| refusal.to_string()));
        }
    }

    /// False unless both phones offer it.
    fn press_each(&mut self, seat: usize, words: [&str; 2]) -> bool {
        let [one, other] =
            [0, 1].map(|twin| self.games[twin].controls(seat).into_iter().find(|it| it.0 == words[twin]));
        let Some(((_, one), (_, other))) = one.zip(other).filter(|_| !self.is_revealed) else { return false };
        let typed = *["90mm", "290mm", "2"].choose(&mut self.random).unwrap();
        self.story.push(format!("{} presses {words:?}, with {typed}", SEATS[seat]));
        self.send(seat, [one, other].map(|id| json!({ "kind": "press", "control": id, "typed": typed })));
        true
    }

    fn press(&mut self, seat: usize, words: &str) {
        if self.press_each(seat, [words; 2]) {
            self.compare();
        }
    }

    fn press_any(&mut self, seat: usize) {
        let is_fair = |words: &String| {
            !NEVER.contains(&words.as_str()) && (seat != KEEPER || !NOT_BY_THE_KEEPER.contains(&words.as_str()))
        };
        let offered: BTreeSet<_> = self.games[0].controls(seat).into_iter().map(|it| it.0).filter(is_fair).collect();
        if let Some(words) = Vec::from_iter(offered).choose(&mut self.random) {
            self.press(seat, words);
        }
    }

    fn tap(&mut self, seat: usize, at: TablePoint) {
        if !self.is_revealed {
            let pixel = CALIBRATION.image_from_table(at, self.games[0].state().terrain.ground_at(at)).unwrap();
            self.story.push(format!("{} taps {at:?}", SEATS[seat]));
            self.send(seat, [(); 2].map(|()| json!({ "kind": "tap", "at": pixel, "reach": 20 })));
            self.compare();
        }
    }

    fn unit_of(&mut self, is_keeper: bool) -> (UnitId, TablePoint) {
        let ids = if is_keeper { ALLIES.len() + 1..=CAST.len() } else { 1..=ALLIES.len() };
        let unit = UnitId(self.random.random_range(ids) as u32);
        (unit, self.games[0].state().troops.get(unit).unwrap().base.footprint.at)
    }

    fn at_the_table(&mut self, command: Command) {
        self.story.push(format!("the table sends {command:?}"));
        for twin in &mut self.games {
            let refusal = twin.session.send(Player::Table, command.clone()).err().map(|it| it.to_string());
            // Until play starts the table's own screen shows both sides' forces.
            twin.refusals.extend(refusal.filter(|_| twin.state().turn().is_some()));
        }
        self.compare();
    }

    /// One thing that a player might mean to do, with stray presses from everyone on the way.
    fn play(&mut self) {
        let seat = *[0, KEEPER].choose(&mut self.random).unwrap();
        let ((unit, at), (foe, foe_at)) = (self.unit_of(seat == KEEPER), self.unit_of(seat != KEEPER));
        let to = TablePoint::new(self.random.random_range(4.0..27.0), self.random.random_range(9.0..20.0));
        ["Cancel", "Play on"].into_iter().for_each(|words| self.press(seat, words));
        match self.random.random_range(0..12) {
            0 => return self.at_the_table(Command::NextStep),
            1 => return self.at_the_table(Command::Move { unit, to }),
            2 => return self.press(seat, "Undo"),
            3 => return [1, seat].into_iter().for_each(|seat| self.tap(seat, foe_at)),
            4 => {
                self.at_the_table(Command::Aim { shooter: unit, target: foe });
                return self.at_the_table(Command::Roll);
            }
            5 | 6 => {
                let cards = [(); 2].map(|()| self.random.random_range(0..CARDS.len()));
                let cards = if seat == KEEPER { cards } else { [cards[0]; 2] };
                self.tap(seat, at);
                self.press(seat, "Give an order card");
                if self.games[0].phones[seat].words().contains("It lies face down")
                    && self.press_each(seat, cards.map(|card| CARDS[card].0))
                {
                    self.cards.extend((seat == KEEPER).then(|| (unit, cards[0].min(cards[1]))));
                    self.compare();
                }
                return;
            }
            7 | 8 => {
                self.tap(seat, at);
                self.press(seat, "Move");
                self.tap(seat, to);
            }
            _ => {
                self.tap(seat, at);
                let action =
                    *["", "", "Direct fire", "High explosive", "Melee", "Spot"].choose(&mut self.random).unwrap();
                self.press(seat, action);
                self.tap(seat, foe_at);
            }
        }
        for words in ["Carry it out", "Put it at the end of the path"] {
            if self.random.random_bool(0.3) {
                let anyone = self.random.random_range(0..SEATS.len());
                self.press_any(anyone);
            }
            self.press(seat, words);
        }
    }
}

#[test]
fn games_that_differ_only_in_a_secret_tell_the_others_the_same_until_it_comes_out() {
    let clubs = [Club::open(), Club::open()];
    let (mut comparisons, mut blind, mut revealed, mut leaks) = (0, 0, 0, Vec::new());
    for ruleset in Ruleset::ALL.iter().filter(|ruleset| ruleset.has_secrets()) {
        for seed in 0..GAMES {
            let mut twins = Twins::new(&clubs, ruleset.clone(), seed);
            if seed % 5 > 0 {
                twins.at_the_table(in_fog());
            }
            // One game in four begins with the troops still being set out.
            if seed % 4 > 0 {
                twins.at_the_table(Command::NextStep);
            }
            for _ in 0..MOST_PLAYS {
                if !twins.is_revealed {
                    twins.play();
                }
            }
            (comparisons, blind) = (comparisons + twins.comparisons, blind + twins.blind);
            revealed += u64::from(twins.is_revealed);
            leaks.extend(twins.has_leaked.then(|| twins.story.join("\n")));
        }
    }
    assert!(leaks.is_empty(), "{}", leaks.join("\n\n"));
    assert!(comparisons > 600 && 4 * blind > comparisons, "{blind} of {comparisons}");
    assert!((1..GAMES).contains(&revealed), "{revealed}");
}
