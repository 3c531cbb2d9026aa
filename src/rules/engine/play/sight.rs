//! The facts that one unit's view of another gives, under any ruleset.

use crate::measure::{Higher, LineOfSight, Sight, Sighting};
use crate::rules::engine::*;
use crate::table::{self, Base, Footprint, Piece, Rim};
use crate::units::{LengthUnit, TablePoint, UnitId};

/// A base this near a piece touches it; scenery is outlined less exactly than bases are fitted.
const TOUCHING_IN: f64 = 0.2;

fn best_cover<'a>(pieces: impl Iterator<Item = &'a Piece>) -> Option<&'a Piece> {
    pieces.filter(|piece| piece.gives_cover() != Cover::None).max_by_key(|piece| piece.gives_cover())
}

impl RulesContext<'_> {
    /// Whether a unit would see a man at each of these places.
    pub fn places_seen(&self, unit: UnitId, places: impl Iterator<Item = TablePoint>) -> Option<Vec<bool>> {
        self.indexed(|field| field.unit(unit).map(|unit| places.map(|at| field.sees_place(unit, at)).collect()))
    }
}

impl<'a> IndexedContext<'a> {
    /// The best cover that a unit stands in, or has between it and a threat, with the piece that gives it.
    pub fn cover(&self, unit: Fighter, threat: Option<Fighter>) -> Option<&'a Piece> {
        let around = self.terrain.pieces_at(unit.at()).filter(|piece| piece.kind != table::Kind::Hill);
        let between = threat.and_then(|threat| self.line_of_sight(threat).sight(&unit.placed.base, &[]).cover_from);
        best_cover(around.chain(between.and_then(|id| self.terrain.get(id))))
    }

    /// Against a shell, as reading G5 has it: the best that it stands in or touches.
    pub fn shelter(&self, unit: Fighter) -> Option<&'a Piece> {
        let touches = |piece: &&Piece| piece.kind != table::Kind::Hill && piece.gap_to(unit.footprint()) <= TOUCHING_IN;
        best_cover(self.terrain.pieces().iter().filter(touches))
    }

    pub fn is_in_works(&self, at: TablePoint) -> bool {
        self.terrain.pieces_at(at).any(|piece| matches!(piece.kind, table::Kind::Trench | table::Kind::Bunker))
    }

    /// Whether any of the target is in sight.
    pub fn sees(&self, unit: Fighter, target: &Base) -> bool {
        self.is_in_view(&self.line_of_sight(unit), target)
    }

    pub fn is_in_view(&self, view: &LineOfSight, target: &Base) -> bool {
        let shows_head = target.height_in >= Base::USUAL_HEIGHT_IN && view.sees(target.footprint.at);
        (shows_head || view.sight(target, &[]).sight != Sight::Blocked) && !self.woods_hide(view.woods_before(target))
    }

    /// Whether it would see a man who stood there.
    pub fn sees_place(&self, unit: Fighter, at: TablePoint) -> bool {
        let (view, man) =
            (self.line_of_sight(unit), Base::declared(Footprint::round(at, 1.0), self.terrain.ground_at(at)));
        view.sees(at) && !self.woods_hide(view.woods_before(&man))
    }

    /// As reading G10 has it.
    fn woods_hide(&self, [own_in, others_in]: [f64; 2]) -> bool {
        let general = &self.rules.general;
        let depth_in = (own_in - general.own_wood_depth.inches()).max(0.0) + others_in;
        !general.g10_any_depth_of_woods && depth_in > general.woods_depth.inches()
    }
}

impl<'a> ActionContext<'a> {
    pub(super) fn look(&mut self) {
        let field = self.field;
        let on_table = self.unit.filter(|unit| !unit.is_off_table());
        match (on_table, self.target, self.order.aim) {
            (Some(unit), Some(target), None) => self.look_at(unit, target),
            (Some(unit), _, Some(aim)) if self.spec.needs == Needs::Aim => {
                self.measure_range(&unit.placed.base, &field.spot(aim));
            }
            (unit, Some(target), burst) if self.spec.needs == Needs::Target => {
                self.take_cover(field.shelter(target));
                self.face(target, unit.map(Fighter::at).or(burst).unwrap_or(target.at()));
            }
            _ => {}
        }
    }

    fn look_at(&mut self, unit: Fighter<'a>, target: Fighter<'a>) {
        let field = self.field;
        let rules = field.rules;
        let friends_block = rules.friends_block_fire();
        let others = if self.chance_only && !friends_block { &[] } else { field.bases.as_slice() };
        let measurement = field.range_finder(unit).to(&target.placed.base, others);
        let sighting = &measurement.sighting;
        self.measure_length(Key::Range, field.as_played(measurement.range, &measurement.shooter, &measurement.target));
        let woods = if sighting.woods_in > 0.0 {
            field.line_of_sight(unit).woods_before(&measurement.target)
        } else {
            [0.0; 2]
        };
        let (is_hidden, is_behind_woods) = (field.woods_hide(woods), woods[1] > 0.0);
        self.measure(Key::LineOfSight, sighting.sight != Sight::Blocked && !is_hidden);
        self.measure(Key::ShareSeen, if is_hidden { 0 } else { (100.0 * sighting.share_seen).round() as u32 });
        self.measure(Key::Woods, Length::from_inches(sighting.woods_in));
        if is_hidden && self.spec.measured.contains(&Key::LineOfSight) {
            self.house.push(format!(
                "nobody sees through more than {} of woods",
                rules.general.woods_depth.show(LengthUnit::Inch)
            ));
        } else if is_behind_woods && self.spec.measured.contains(&Key::Terrain) {
            self.house.push("a target behind woods is treated as in them".into());
        }
        self.measure(Key::Smoke, sighting.smoke_clouds as u32);
        self.measure(Key::Higher, sighting.higher == Higher::Shooter);
        let place = match &sighting.target_in {
            kinds if kinds.iter().any(|kind| rules.own.is_building(*kind)) => Place::Building,
            kinds if kinds.contains(&table::Kind::Woods) || is_behind_woods => Place::Woods,
            _ => Place::Open,
        };
        self.measure(Key::Terrain, place);
        if rules.own.falls_from_above(self) {
            self.take_cover(field.shelter(target));
        } else {
            self.take_cover(sighting.cover_from.and_then(|id| field.terrain.get(id)));
        }
        self.find_friends(unit, sighting, friends_block);
        self.face(target, unit.at());
        for end in [unit, target].into_iter().filter(|end| end.placed.base.rim == Rim::NotFitted) {
            self.warn(true, format_args!("no rim was found for {}, so the range is rough", end.name()));
        }
        self.measurement = Some(measurement);
    }

    /// Takes the cover that most of a squad have.
    pub fn share_cover(&mut self, covers: impl Iterator<Item = Option<&'a Piece>>) {
        let mut covers: Vec<_> = covers.collect();
        covers.sort_by_key(|piece| piece.map(Piece::gives_cover));
        let own: Cover = self.choice(Fact::Measured);
        self.take_cover(covers.get(covers.len() / 2).copied().flatten());
        let shared: Cover = self.choice(Fact::Measured);
        let words = if shared == Cover::None { "no".into() } else { shared.to_string() };
        self.warn(
            self.measurement.is_some() && shared != own,
            format_args!("most of the squad have {words} cover, and that counts"),
        );
    }

    /// A bunker is no cover to itself.
    pub fn take_cover(&mut self, piece: Option<&Piece>) {
        let is_bunker = self.choice::<Kind>(Fact::Target) == Kind::Bunker;
        let itself = |piece: &Piece| is_bunker && self.target.is_some_and(|target| piece.contains(target.at()));
        let piece = piece.filter(|piece| !itself(piece));
        let cover = piece.map_or(Cover::None, |piece| piece.gives_cover());
        self.measure(Key::Cover, cover);
        let used =
            self.spec.measured.contains(&Key::Cover) && !self.order.overrides.contains_key(&Fact::Measured(Key::Cover));
        let classed = piece.filter(|_| used && !self.chance_only);
        self.cover_class = classed.map(|piece| format!("{} counts as {cover} cover", piece.kind));
    }

    /// The friends between a unit and a place that it fires at.
    pub fn find_friends_before(&mut self, unit: Fighter<'a>, at: TablePoint) {
        let sighting = self.field.line_of_sight(unit).sight(&self.field.spot(at), &self.field.bases);
        self.find_friends(unit, &sighting, true);
    }

    fn find_friends(&mut self, unit: Fighter<'a>, sighting: &Sighting, they_block: bool) {
        let in_line = || sighting.units_in_line.iter().map(|index| self.field.units[*index]);
        // A hidden friend counts as men on foot, or the line would tell what it is.
        let friends = in_line().filter(|other| other.is_friend(unit) && (other.is_hidden() || !other.kind().is_tank()));
        let dug_in = |friend: Fighter| friend.flag(Key::DugIn) || self.field.is_in_works(friend.at());
        let worst = friends.map(|friend| if dug_in(friend) { Friend::DugIn } else { Friend::Exposed }).min();
        let fact = Fact::Measured(Key::FriendInLine);
        if worst != Some(Friend::Exposed) && in_line().any(|other| other.side().is_none()) {
            self.set(fact, worst.unwrap_or(Friend::None), FactSource::Assumed);
            let matters = they_block && self.order.action == Action::Shoot && !self.order.overrides.contains_key(&fact);
            self.warn(matters, "a unit of unknown side stands in the line; a friend there would block the shot");
        } else {
            self.set(fact, worst.unwrap_or(Friend::None), FactSource::Measured);
        }
    }
}
