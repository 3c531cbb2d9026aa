//! The field indexed for one question: who stands where, on whose side, and how far apart.

use crate::measure::{LineOfSight, RangeFinder, Ruler};
use crate::rules::engine::secrets::NOT_KNOWN;
use crate::rules::engine::*;
use crate::table::{self, Base, Footprint, Piece, Presence, Terrain};
use crate::units::{Measured, TablePoint, UnitId};
use crate::vision::calib::Calibration;
use std::borrow::Cow;
use std::cell::{Cell, OnceCell, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;

/// Bases this close touch, since no one leaves such a gap on purpose.
const CONTACT_IN: f64 = 0.04;

pub struct IndexedContext<'a> {
    pub rules: &'a HouseRules,
    pub forces: &'a Forces,
    pub battle: &'a Battle,
    calibration: Option<&'a Calibration>,
    /// With the club's cover classes, and the smoke that has been fired after the field's own pieces.
    pub terrain: &'a Terrain,
    /// Those still fighting, in order of id.
    pub units: Vec<Fighter<'a>>,
    /// Of `units`.
    pub(super) bases: Vec<Base>,
    /// Those still fighting that stand nowhere: passengers, and batteries off the table.
    pub aside: Vec<Fighter<'a>>,
    fallen: Vec<Fighter<'a>>,
    squads: BTreeMap<(usize, &'a str), Vec<Fighter<'a>>>,
    ruler: OnceCell<Ruler<'a>>,
    range_finders: RefCell<BTreeMap<UnitId, Rc<RangeFinder<'a>>>>,
    lines_of_sight: RefCell<BTreeMap<UnitId, Rc<LineOfSight<'a>>>>,
    /// Whether one unit sees another, which a squad's fire asks many times over.
    pub(super) sights: RefCell<BTreeMap<[UnitId; 2], bool>>,
    /// A rule has asked for a value that was taken out as a secret.
    has_met_a_secret: &'a Cell<bool>,
}

/// A unit of the table, with its profile and its markers.
#[derive(Clone, Copy)]
pub struct Fighter<'a> {
    pub id: UnitId,
    pub placed: &'a table::Unit,
    pub profile: Option<&'a Profile>,
    /// The kind that it is taken for, if it is a hull that nobody has mustered.
    pub(super) hull: Option<Value>,
    rules: &'a HouseRules,
    battle: &'a Battle,
    has_met_a_secret: &'a Cell<bool>,
}

/// Stands in for a unit that has no base.
pub(super) fn nowhere(unit: UnitId) -> table::Unit {
    table::Unit::new(unit, Base::declared(Footprint::round(TablePoint::default(), 1.0), 0.0))
}

impl RulesContext<'_> {
    pub(super) fn indexed<T>(&self, ask: impl for<'a> FnOnce(&'a IndexedContext<'a>) -> T) -> T {
        let terrain = self.terrain_in_play();
        let profiles: BTreeMap<_, _> = self.forces.units.iter().filter_map(|it| Some((it.id?, it))).collect();
        let (rules, battle, has_met_a_secret) = (self.rules, self.battle, &Cell::new(false));
        let batteries = profiles.iter().filter(|(_, profile)| profile.is_off_table());
        let batteries: Vec<_> = batteries.map(|(id, _)| nowhere(*id)).collect();
        let in_play = |placed: &&table::Unit| {
            placed.is_on_table() || (placed.presence == Presence::Missing && battle.carrier(placed.id).is_some())
        };
        let all = self.troops.all().filter(in_play).chain(&batteries);
        let all = all.map(|placed| self.fighter(placed, profiles.get(&placed.id).copied(), has_met_a_secret));
        let (fallen, fighting): (Vec<_>, Vec<_>) = all.partition(|unit| battle.is_lost(unit.id));
        let (aside, units): (Vec<_>, Vec<_>) =
            fighting.into_iter().partition(|unit| unit.is_off_table() || battle.carrier(unit.id).is_some());
        let mut squads: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for (unit, squad) in units.iter().filter_map(|unit| Some((unit, unit.squad()?))) {
            squads.entry(squad).or_default().push(*unit);
        }
        // Whether a shot passes over a hidden unit must not tell its height.
        let in_the_way = |unit: &Fighter| match unit.placed.base {
            base if unit.is_hidden() => Base { height_in: Base::USUAL_HEIGHT_IN, ..base },
            base => base,
        };
        ask(&IndexedContext {
            rules,
            forces: self.forces,
            battle,
            calibration: self.calibration,
            terrain: &terrain,
            bases: units.iter().map(in_the_way).collect(),
            units,
            aside,
            fallen,
            squads,
            ruler: OnceCell::new(),
            range_finders: RefCell::default(),
            lines_of_sight: RefCell::default(),
            sights: RefCell::default(),
            has_met_a_secret,
        })
    }

    pub(super) fn fighter<'a>(
        &'a self,
        placed: &'a table::Unit,
        profile: Option<&'a Profile>,
        has_met_a_secret: &'a Cell<bool>,
    ) -> Fighter<'a> {
        let Self { rules, battle, .. } = *self;
        let unit = Fighter { id: placed.id, placed, profile, hull: None, rules, battle, has_met_a_secret };
        let is_a_stranger = placed.base.is_hull() && unit.squad().is_none();
        Fighter {
            hull: is_a_stranger.then(|| unit.get(Key::Kind).or_else(|| rules.kind_of_a_hull())).flatten(),
            ..unit
        }
    }

    fn terrain_in_play(&self) -> Cow<'_, Terrain> {
        let mut terrain = Cow::Borrowed(self.terrain);
        for piece in self.terrain.pieces().iter().filter(|piece| piece.cover.is_none()) {
            let class = self.rules.general.cover.get(&piece.kind).filter(|class| **class != piece.gives_cover());
            if let Some(class) = class {
                terrain.to_mut().replace(Piece { cover: Some(*class), ..piece.clone() });
            }
        }
        for smoke in self.battle.smoke() {
            let outline = Footprint::round(smoke.at, smoke.diameter_in).outline(48);
            terrain.to_mut().add(Piece::new(table::Kind::Smoke, outline));
        }
        terrain
    }
}

impl<'a> Fighter<'a> {
    /// From its markers, else its profile, else what a hull of its kind usually has.
    pub fn get(self, key: Key) -> Option<Value> {
        let usual = || self.rules.amended(&Facts::default(), Key::Kind, self.hull?).get(key);
        let value = self.given(key).or_else(usual).or_else(|| self.at_muster(key));
        if value == Some(NOT_KNOWN) {
            self.has_met_a_secret.set(true);
        }
        value
    }

    /// What the players, or play, have said of it.
    pub(super) fn given(self, key: Key) -> Option<Value> {
        let is_taken_out = || self.is_masked() && self.rules.ruleset().sheet().contains(&key);
        let on_sheet = || self.profile?.sheet.get(key).or_else(|| is_taken_out().then_some(NOT_KNOWN));
        self.battle.marker(self.id, key).or_else(on_sheet)
    }

    pub(super) fn with_hull(self, hull: Option<Value>) -> Self {
        Self { hull, ..self }
    }

    fn at_muster(self, key: Key) -> Option<Value> {
        // The two ends of a lone shot are taken to have been spotted.
        let profile = self.profile.filter(|profile| key != Key::Spotted || !profile.squad.is_empty())?;
        self.rules.own.at_muster(&profile.sheet, key)
    }

    pub fn flag(self, key: Key) -> bool {
        key.flag(self.get(key))
    }

    pub fn count(self, key: Key) -> u32 {
        key.count(self.get(key))
    }

    pub fn choice<C: Choice>(self) -> C {
        C::read(self.get(C::KEY))
    }

    pub fn kind(self) -> Kind {
        self.choice()
    }

    pub fn weapon(self) -> Weapon {
        self.choice()
    }

    /// As everyone may hear it, since the rules' words are kept in the game.
    pub fn name(self) -> String {
        match self.profile {
            Some(profile) if self.is_hidden() => profile.marker_name(),
            _ => self.profile.map_or_else(|| format!("Unit {}", self.id), |profile| profile.name.clone()),
        }
    }

    /// Its squad's name, or its own if it has none or is hidden.
    pub fn squad_name(self) -> String {
        self.squad().filter(|_| !self.is_hidden()).map_or_else(|| self.name(), |(_, squad)| squad.into())
    }

    pub fn is_hidden(self) -> bool {
        self.profile.is_some_and(|profile| profile.is_hidden(self.battle))
    }

    /// It is hidden from whoever is asking.
    pub(super) fn is_masked(self) -> bool {
        self.profile.is_some_and(Profile::is_masked)
    }

    /// It is masked, or has a marker that whoever is asking may not see.
    pub(super) fn has_secrets(self) -> bool {
        self.is_masked() || self.battle.markers(self.id).any(|(_, value)| value == NOT_KNOWN)
    }

    /// It is hidden, or has a marker that lies face down, whether or not whoever is asking may see that.
    pub fn keeps_secrets(self) -> bool {
        let is_face_down =
            |(key, value)| value == NOT_KNOWN || (self.rules.ruleset().0.hides)(key, value, self.battle.turn());
        self.is_hidden() || self.battle.markers(self.id).any(is_face_down)
    }

    pub fn is_off_table(self) -> bool {
        self.profile.is_some_and(Profile::is_off_table)
    }

    pub fn doings(self) -> &'a UnitTurnRecord {
        self.battle.doings(self.id)
    }

    /// As a player set it, else from its moves.
    pub fn front_deg(self) -> Option<f64> {
        super::facing::front_deg(self.placed, self.kind(), self.battle)
    }

    pub fn side(self) -> Option<usize> {
        self.profile.map(|profile| profile.side)
    }

    pub fn squad(self) -> Option<(usize, &'a str)> {
        self.profile.filter(|profile| !profile.squad.is_empty()).map(|profile| (profile.side, profile.squad.as_str()))
    }

    pub fn is_friend(self, other: Self) -> bool {
        self.side().is_some() && self.side() == other.side()
    }

    pub fn is_enemy(self, other: Self) -> bool {
        self.side().zip(other.side()).is_some_and(|(mine, theirs)| mine != theirs)
    }

    /// An order for it alone.
    pub fn order(self, action: Action) -> Order {
        Order::new(action, Some(self.id), None)
    }

    pub fn order_at(self, action: Action, target: Self) -> Order {
        Order::new(action, Some(self.id), Some(target.id))
    }

    pub fn footprint(self) -> &'a Footprint {
        &self.placed.base.footprint
    }

    /// Its base, were it to stand there.
    pub fn footprint_at(self, at: TablePoint) -> Footprint {
        Footprint { at, ..*self.footprint() }
    }

    pub fn at(self) -> TablePoint {
        self.footprint().at
    }
}

impl<'a> IndexedContext<'a> {
    /// An answer, and whether it was reached without reading any value that was taken out as a secret.
    pub(super) fn watching<T>(&self, ask: impl FnOnce() -> T) -> (T, bool) {
        self.has_met_a_secret.set(false);
        (ask(), !self.has_met_a_secret.get())
    }

    pub(super) fn if_known<T>(&self, ask: impl FnOnce() -> T) -> Option<T> {
        let (answer, is_known) = self.watching(ask);
        is_known.then_some(answer)
    }

    /// Even a casualty, so long as its miniature is on the table.
    pub fn unit(&self, id: UnitId) -> Option<Fighter<'a>> {
        let find =
            |units: &[Fighter<'a>]| units.binary_search_by_key(&id, |unit| unit.id).ok().map(|index| units[index]);
        find(&self.units).or_else(|| find(&self.aside)).or_else(|| find(&self.fallen))
    }

    pub fn of_side(&self, side: usize) -> impl Iterator<Item = Fighter<'a>> {
        self.units.iter().copied().filter(move |unit| unit.side() == Some(side))
    }

    pub fn enemies(&self, of: Fighter<'a>) -> impl Iterator<Item = Fighter<'a>> {
        self.units.iter().copied().filter(move |unit| unit.is_enemy(of))
    }

    /// Those of its squad who still fight, itself first and then by distance from it.
    pub fn squad(&self, of: Fighter<'a>) -> Vec<Fighter<'a>> {
        let mates = of.squad().and_then(|squad| self.squads.get(&squad)).into_iter().flatten();
        let mut squad: Vec<_> = mates.copied().filter(|mate| mate.id != of.id).collect();
        squad.sort_by(|a, b| a.at().distance_to(of.at()).total_cmp(&b.at().distance_to(of.at())));
        squad.insert(0, of);
        squad
    }

    pub fn squads(&self, side: usize) -> impl Iterator<Item = &[Fighter<'a>]> {
        self.squads.iter().filter(move |(squad, _)| squad.0 == side).map(|(_, units)| units.as_slice())
    }

    /// The sheets of all that its squad began with, the fallen included.
    pub fn mustered(&self, of: Fighter<'a>) -> impl Iterator<Item = &'a Facts> {
        let with_it = move |profile: &&Profile| {
            profile.id.is_some_and(|id| id == of.id || of.squad() == Some((profile.side, profile.squad.as_str())))
        };
        self.forces.units.iter().filter(with_it).map(|profile| &profile.sheet)
    }

    pub fn side_name(&self, side: usize) -> &'a str {
        &self.forces.sides[side % 2]
    }

    pub fn show(&self, length: Length) -> String {
        length.plainly(self.rules.ruleset().unit())
    }

    /// As reading G3 has it. Contact is 0 either way.
    pub fn gap(&self, from: &Footprint, to: &Footprint) -> f64 {
        match from.gap_to(to) {
            edges if edges <= CONTACT_IN => 0.0,
            _ if self.rules.general.g3_centre_to_centre => from.at.distance_to(to.at),
            edges => edges,
        }
    }

    /// The gap with its error.
    pub fn range(&self, from: &Base, to: &Base) -> Measured {
        self.as_played(self.ruler().range(from, to), from, to)
    }

    /// From the range between the rims to the one that the rules use.
    pub(super) fn as_played(&self, edges: Measured, from: &Base, to: &Base) -> Measured {
        let level = match edges.inches {
            ..=CONTACT_IN => Measured { inches: 0.0, ..edges },
            _ if self.rules.general.g3_centre_to_centre => self.ruler().centres(from, to),
            _ => edges,
        };
        if self.rules.general.g12_along_the_slope { crate::measure::slant(level, from, to) } else { level }
    }

    /// As readings G2 and G3 have it.
    pub fn within(&self, from: &Footprint, to: &Footprint, limit: Length) -> bool {
        self.is_within(Length::from_inches(self.gap(from, to)), limit)
    }

    pub(super) fn is_within(&self, gap: Length, limit: Length) -> bool {
        gap < limit || (gap == limit && (limit == Length::ZERO || !self.rules.general.g2_edge_in_farther_band))
    }

    /// The others within `reach` of it, nearest first.
    pub fn around(&self, unit: Fighter<'a>, reach: Length) -> Vec<Fighter<'a>> {
        let mut near = self.near(unit.footprint(), reach.inches());
        near.retain(|other| other.id != unit.id && self.within(unit.footprint(), other.footprint(), reach));
        near.sort_by(|a, b| unit.footprint().gap_to(a.footprint()).total_cmp(&unit.footprint().gap_to(b.footprint())));
        near
    }

    pub(super) fn have_fought(&self, unit: Fighter, enemy: Fighter) -> bool {
        let is_one_turn = self.rules.own.sequence().simultaneous;
        unit.doings().fought.contains(&enemy.id) || (is_one_turn && enemy.doings().fought.contains(&unit.id))
    }

    /// Each unit of a side that has an enemy within `reach` whom it has yet to fight, with the nearest such.
    pub fn engaged(&self, side: usize, reach: Length) -> impl Iterator<Item = (Fighter<'a>, Fighter<'a>)> {
        let foe = move |unit| {
            self.around(unit, reach).into_iter().find(|other| other.is_enemy(unit) && !self.have_fought(unit, *other))
        };
        self.of_side(side).filter_map(move |unit| Some((unit, foe(unit)?)))
    }

    /// A quick sift that misses none within `reach_in`.
    fn near(&self, area: &Footprint, reach_in: f64) -> Vec<Fighter<'a>> {
        let reach_in = reach_in + CONTACT_IN + area.outer_radius();
        let near = |base: &Base| {
            let Footprint { at, size_in: [first, second], .. } = base.footprint;
            let most = reach_in + (first + second) / 2.0;
            (at.x - area.at.x).abs() <= most && (at.y - area.at.y).abs() <= most
        };
        self.bases.iter().zip(&self.units).filter(|(base, _)| near(base)).map(|(_, unit)| *unit).collect()
    }

    /// As reading G8 has it, nearest the middle first.
    pub fn under(&self, area: &Footprint) -> Vec<Fighter<'a>> {
        let by_centre = self.rules.general.g8_centre_must_be_under;
        let caught =
            |unit: &Fighter| if by_centre { area.contains(unit.at()) } else { area.gap_to(unit.footprint()) <= 0.0 };
        let mut under: Vec<_> = self.near(area, 0.0).into_iter().filter(caught).collect();
        under.sort_by(|a, b| a.footprint().signed_distance(area.at).total_cmp(&b.footprint().signed_distance(area.at)));
        under
    }

    pub fn nearest_enemy(&self, of: Fighter<'a>, from: &Footprint) -> Option<Fighter<'a>> {
        let gaps = self.enemies(of).map(|enemy| (self.gap(from, enemy.footprint()), enemy));
        gaps.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, enemy)| enemy)
    }

    /// `first`, and all of `others` whom a chain of links joins to them.
    pub fn chain(
        &self,
        first: Vec<Fighter<'a>>,
        others: impl IntoIterator<Item = Fighter<'a>>,
        link: impl Fn(Fighter, Fighter) -> Length,
    ) -> Vec<Fighter<'a>> {
        let mut left: Vec<_> = others.into_iter().filter(|other| first.iter().all(|it| it.id != other.id)).collect();
        let (mut joined, mut next) = (first, 0);
        while let Some(&from) = joined.get(next) {
            joined.extend(left.extract_if(.., |to| self.within(from.footprint(), to.footprint(), link(from, *to))));
            next += 1;
        }
        joined
    }

    pub fn line_of_sight(&self, unit: Fighter) -> Rc<LineOfSight<'a>> {
        let new = || Rc::new(LineOfSight::new(&unit.placed.base, self.terrain));
        self.lines_of_sight.borrow_mut().entry(unit.id).or_insert_with(new).clone()
    }

    pub(super) fn range_finder(&self, unit: Fighter) -> Rc<RangeFinder<'a>> {
        let new = || Rc::new(RangeFinder::new(&unit.placed.base, self.terrain, self.calibration));
        self.range_finders.borrow_mut().entry(unit.id).or_insert_with(new).clone()
    }

    pub(super) fn ruler(&self) -> &Ruler<'a> {
        self.ruler.get_or_init(|| Ruler::new(self.calibration))
    }

    /// A unit's base, were it to stand there.
    pub fn base_at(&self, unit: Fighter, at: TablePoint) -> Base {
        Base { footprint: unit.footprint_at(at), ground_in: self.terrain.ground_at(at), ..unit.placed.base }
    }

    /// The nearest place to it that is on the table, where the table's edges are known.
    pub fn on_table(&self, at: TablePoint) -> TablePoint {
        let size = self.calibration.filter(|it| it.has_table_edges()).map(Calibration::size_in);
        size.map_or(at, |[width, depth]| TablePoint::new(at.x.clamp(0.0, width), at.y.clamp(0.0, depth)))
    }

    /// A spot on the ground, to measure to.
    pub fn spot(&self, at: TablePoint) -> Base {
        Base::declared(Footprint::round(at, 1e-3), self.terrain.ground_at(at))
    }
}
