//! Line of sight. The target is cut into upright strips as the shooter sees it; in each strip every piece sets a
//! horizon, worked out exactly, and what stands above the highest horizon is seen.

use super::{Higher, Obstacle, Sight, Sighting};
use crate::table::{Base, Cover, Footprint, Kind, Opening, Piece, Terrain, polygon};
use crate::units::TablePoint;
use crate::vision::range::direction;
use std::cell::OnceCell;

/// Less of the target than this, in width or in height, is too thin to measure, whether seen or hidden.
const SLIVER_IN: f64 = 0.05;
/// Solid pieces are grown by this much, so that no one sees through the crack where two of them meet.
const CRACK_IN: f64 = 0.01;
const STRIP_IN: f64 = 0.025;
const MOST_STRIPS: f64 = 96.0;
/// A smaller difference in the ground is not a height advantage.
const LEVEL_IN: f64 = 0.25;
/// The share taken as hidden when a unit is inside a building, or stands in the middle of a hedge or wall.
const SHELTERED_SHARE: f64 = 0.5;

/// A base may stand this far out of the piece that holds its centre.
const OVERHANG_IN: f64 = 0.5;

/// One shooter's view of the terrain.
pub struct LineOfSight<'a> {
    shooter: Base,
    terrain: &'a Terrain,
    pieces: Vec<Scenery<'a>>,
    shooter_in: Vec<Kind>,
}

struct Scenery<'a> {
    piece: &'a Piece,
    centre: TablePoint,
    radius: f64,
    /// Worked out only for pieces that some line comes near.
    body: OnceCell<Body>,
}

struct Body {
    outline: Vec<TablePoint>,
    /// `None` for a piece that may lie partly on a hill, whose top follows the ground.
    top_in: Option<f64>,
    openings: Vec<Opening>,
    holds_shooter: bool,
}

/// The slope below which a piece hides a strip, and the distance at which it does so.
#[derive(Clone, Copy)]
struct Horizon {
    slope: f64,
    distance: f64,
    /// It is the wall beside the shooter, which gives the target no cover.
    is_shooters_wall: bool,
}

/// One upright strip of the target. Heights are slopes from the shooter's eye.
struct Strip {
    along: [f64; 2],
    distance: f64,
    width_in: f64,
    bottom: f64,
    top: f64,
    horizon: f64,
}

/// How much of the target some condition holds for.
#[derive(Default)]
struct Extent {
    area: f64,
    /// Of the strips in which it is more than a sliver high.
    width_in: f64,
}

impl Extent {
    fn add(&mut self, strip: &Strip, slopes: f64) {
        let height_in = slopes * strip.distance;
        self.area += height_in * strip.width_in;
        if height_in > SLIVER_IN.min((strip.top - strip.bottom) * strip.distance / 4.0) {
            self.width_in += strip.width_in;
        }
    }

    fn counts(&self, whole: &Self) -> bool {
        self.width_in > SLIVER_IN.min(whole.width_in / 4.0)
    }
}

impl<'a> LineOfSight<'a> {
    pub fn new(shooter: &Base, terrain: &'a Terrain) -> Self {
        let place = |piece: &'a Piece| {
            let (centre, radius) = polygon::bounding_circle(&piece.outline);
            Scenery { piece, centre, radius: radius + 8.0 * CRACK_IN, body: OnceCell::new() }
        };
        let pieces: Vec<_> = terrain.pieces().iter().map(place).collect();
        let shooter_in = kinds_at(pieces.iter(), shooter.footprint.at);
        Self { shooter: *shooter, terrain, pieces, shooter_in }
    }

    /// `others` may include the shooter and the target; neither is counted as in the line.
    pub fn sight(&self, target: &Base, others: &[Base]) -> Sighting {
        let near: Vec<_> = self.pieces_near(target.footprint.at, target.footprint.outer_radius()).collect();
        let rise = target.ground_in - self.shooter.ground_in;
        let mut sighting = Sighting {
            sight: Sight::Clear,
            cover: Cover::None,
            share_seen: 1.0,
            hidden_by: Vec::new(),
            cover_from: None,
            woods_in: 0.0,
            smoke_in: 0.0,
            smoke_clouds: 0,
            shooter_in: self.shooter_in.clone(),
            target_in: kinds_at(near.iter().copied(), target.footprint.at),
            units_in_line: self.units_in_line(target, others),
            higher: match rise {
                _ if rise >= LEVEL_IN => Higher::Target,
                _ if rise <= -LEVEL_IN => Higher::Shooter,
                _ => Higher::Neither,
            },
        };
        let (solids, areas): (Vec<_>, Vec<_>) = near.into_iter().partition(|scenery| scenery.piece.kind.is_solid());
        if !solids.is_empty() {
            self.look_past(&solids, target, &mut sighting);
        }
        self.look_through(&areas, target, &mut sighting);
        sighting
    }

    /// Whether the head of a figure of the usual height would be seen at `at`. It is cheap enough to shade a map with.
    pub fn sees(&self, at: TablePoint) -> bool {
        let eye = self.shooter.footprint.at;
        let figure = Base::declared(Footprint::round(at, 1.0), self.terrain.ground_at(at));
        let (along, distance) = (direction(eye, at), eye.distance_to(at).max(1e-6));
        let top = (figure.top_in() - SLIVER_IN - self.shooter.top_in()) / distance;
        let strip = Strip { along, distance, width_in: 0.0, bottom: top, top, horizon: top };
        let mut found = Vec::new();
        self.pieces_near(at, 0.0).filter(|scenery| scenery.piece.kind.is_solid()).all(|scenery| {
            let holds_target = self.stands_in(scenery.piece, &figure);
            self.horizon(scenery, holds_target, &strip, &mut found).is_none_or(|horizon| horizon.slope < top)
        })
    }

    fn pieces_near(&self, to: TablePoint, reach: f64) -> impl Iterator<Item = &Scenery<'a>> {
        let from = self.shooter.footprint.at;
        self.pieces
            .iter()
            .filter(move |scenery| polygon::near_segment(from, to, scenery.centre, scenery.radius + reach))
    }

    fn body<'b>(&self, scenery: &'b Scenery) -> &'b Body {
        scenery.body.get_or_init(|| {
            let is_hill = |it: &Scenery| it.piece.kind == Kind::Hill;
            let is_near = |it: &Scenery| it.centre.distance_to(scenery.centre) < it.radius + scenery.radius;
            let is_level = is_hill(scenery) || !self.pieces.iter().any(|other| is_hill(other) && is_near(other));
            let top_in = is_level.then(|| self.terrain.foot_of(scenery.piece) + scenery.piece.height_in);
            Body {
                outline: polygon::grown(&scenery.piece.outline, CRACK_IN),
                top_in,
                openings: scenery.piece.openings_on_walls().collect(),
                holds_shooter: self.stands_in(scenery.piece, &self.shooter),
            }
        })
    }

    fn top_at(&self, scenery: &Scenery, at: TablePoint) -> f64 {
        self.body(scenery).top_in.unwrap_or_else(|| self.terrain.ground_at(at) + scenery.piece.height_in)
    }

    /// Within the piece, and not on top of it. Nobody is ever inside a hill.
    fn stands_in(&self, piece: &Piece, unit: &Base) -> bool {
        let at = unit.footprint.at;
        piece.kind != Kind::Hill
            && piece.contains(at)
            && unit.ground_in < self.terrain.ground_at(at) + piece.height_in - SLIVER_IN
    }

    fn look_past(&self, solids: &[&Scenery], target: &Base, sighting: &mut Sighting) {
        let eye = self.shooter.footprint.at;
        let mut strips = self.strips(target);
        let mut whole = Extent::default();
        strips.iter().for_each(|strip| whole.add(strip, strip.top - strip.bottom));
        if whole.area <= 0.0 {
            return;
        }
        let (mut found, mut sheltered, mut covering) = (Vec::new(), false, Vec::new());
        for scenery in solids {
            let holds_target = self.stands_in(scenery.piece, target);
            let (mut hidden, mut cuts, mut gives_cover) = (Extent::default(), Vec::new(), holds_target);
            for strip in &mut strips {
                let Some(Horizon { slope, distance, is_shooters_wall }) =
                    self.horizon(scenery, holds_target, strip, &mut found)
                else {
                    continue;
                };
                if slope > strip.bottom {
                    gives_cover |= !is_shooters_wall;
                    hidden.add(strip, slope.min(strip.top) - strip.bottom);
                    strip.horizon = strip.horizon.max(slope.min(strip.top));
                    cuts.push(eye.offset(strip.along[0] * distance, strip.along[1] * distance));
                }
            }
            let mut hides = hidden.counts(&whole).then(|| (cuts[cuts.len() / 2], hidden.area / whole.area));
            if let Some(wall) = holds_target.then(|| self.wall_beside(scenery.piece, target)).flatten() {
                sheltered = true;
                hides = Some((wall, 1.0 - (1.0 - hides.map_or(0.0, |(_, share)| share)) * (1.0 - SHELTERED_SHARE)));
            }
            if let Some((at, share_hidden)) = hides {
                covering.extend(gives_cover.then_some((share_hidden, *scenery)));
                let Piece { kind, name, .. } = scenery.piece;
                sighting.hidden_by.push(Obstacle {
                    piece: scenery.piece.id,
                    kind: *kind,
                    name: name.clone(),
                    at,
                    share_hidden,
                });
            }
        }
        if sighting.hidden_by.is_empty() {
            return;
        }
        sighting.hidden_by.sort_by(|a, b| b.share_hidden.total_cmp(&a.share_hidden));
        covering.sort_by(|a, b| b.0.total_cmp(&a.0));
        covering.into_iter().for_each(|(_, scenery)| take_cover(sighting, scenery));
        let mut seen = Extent::default();
        strips.iter().for_each(|strip| seen.add(strip, strip.top - strip.horizon));
        let share = seen.area / whole.area * if sheltered { 1.0 - SHELTERED_SHARE } else { 1.0 };
        (sighting.sight, sighting.share_seen) =
            if seen.counts(&whole) { (Sight::Partial, share) } else { (Sight::Blocked, 0.0) };
    }

    /// Where the line passes the wall of the piece that holds the target, if it does.
    fn wall_beside(&self, piece: &Piece, target: &Base) -> Option<TablePoint> {
        let (from, to) = (self.shooter.footprint.at, target.footprint.at);
        let length = from.distance_to(to);
        let inside = polygon::stretches_inside(&piece.outline, from, to);
        let mut walls = inside.into_iter().flatten().filter(|distance| *distance > 0.0 && *distance < length);
        walls.next_back().map(|distance| from.towards(to, distance / length))
    }

    /// Each end sees through the wall beside it, unless openings are marked. Any further part of its piece hides as
    /// another piece would.
    fn horizon(&self, scenery: &Scenery, holds_target: bool, strip: &Strip, found: &mut Vec<f64>) -> Option<Horizon> {
        let (eye, body) = (self.shooter.footprint.at, self.body(scenery));
        let point = |distance: f64| eye.offset(strip.along[0] * distance, strip.along[1] * distance);
        let is_closed = |distance: f64| {
            let is_open = |opening: &Opening| opening.at.distance_to(point(distance)) <= opening.width_in / 2.0;
            distance > 0.0
                && distance < strip.distance
                && !body.openings.is_empty()
                && !body.openings.iter().any(is_open)
        };
        polygon::crossings(&body.outline, eye, strip.along, found);
        let between = found.as_chunks().0.iter().filter(|[enters, leaves]| *leaves > 0.0 && *enters < strip.distance);
        let of_stretch = |&[enters, leaves]: &[f64; 2]| {
            let is_shooters_wall = body.holds_shooter && enters <= 0.0;
            if is_shooters_wall || (holds_target && leaves > strip.distance - OVERHANG_IN) {
                let distance = if is_shooters_wall { leaves } else { enters };
                return is_closed(distance).then_some(Horizon { slope: f64::INFINITY, distance, is_shooters_wall });
            }
            // A top above the eye hides most at its nearest edge, and one below the eye at its farthest.
            let edge = |distance: f64| {
                let slope = (self.top_at(scenery, point(distance)) - self.shooter.top_in()) / distance;
                Horizon { slope, distance, is_shooters_wall }
            };
            highest([enters.max(1e-6), leaves.min(strip.distance)].map(edge))
        };
        highest(between.filter_map(of_stretch))
    }

    fn strips(&self, target: &Base) -> Vec<Strip> {
        let (eye, footprint) = (self.shooter.footprint.at, &target.footprint);
        if footprint.contains(eye) {
            return Vec::new();
        }
        let (ahead, range) = (direction(eye, footprint.at), eye.distance_to(footprint.at));
        let (mut left, mut right) = (0.0_f64, 0.0_f64);
        for point in footprint.outline(24) {
            let (dx, dy) = (point.x - eye.x, point.y - eye.y);
            let turn = (dy * ahead[0] - dx * ahead[1]).atan2(dx * ahead[0] + dy * ahead[1]);
            (left, right) = (left.min(turn), right.max(turn));
        }
        let count = ((right - left) * range / STRIP_IN).ceil().clamp(8.0, MOST_STRIPS);
        let step = (right - left) / count;
        let (feet, head) = (target.ground_in - self.shooter.top_in(), target.top_in() - self.shooter.top_in());
        let strip = |index: usize| {
            let (sin, cos) = (left + step * (index as f64 + 0.5)).sin_cos();
            let along = [ahead[0] * cos - ahead[1] * sin, ahead[0] * sin + ahead[1] * cos];
            let [near, far] = footprint.crossing(eye, along).filter(|[near, _]| *near > 0.0)?;
            let (bottom, top) = (feet / near, (head / near).max(head / far));
            Some(Strip { along, distance: near, width_in: step * near, bottom, top, horizon: bottom })
        };
        (0..count as usize).filter_map(strip).collect()
    }

    /// The depth of woods in front of a target, leaving out any that it stands in: of the wood that the shooter
    /// stands in, then of the others.
    pub fn woods_before(&self, target: &Base) -> [f64; 2] {
        let (from, to) = (self.shooter.footprint.at, target.footprint.at);
        [true, false].map(|is_own| {
            let counts = |Scenery { piece, .. }: &&Scenery| {
                piece.kind == Kind::Woods && !piece.contains(to) && piece.contains(from) == is_own
            };
            joint_length(self.pieces_near(to, 0.0).filter(counts).flat_map(|wood| self.crossed(wood, target)).collect())
        })
    }

    /// The stretches of an area on the line from the shooter's eye to the middle of the target, between the rims.
    fn crossed(&self, area: &Scenery, target: &Base) -> Vec<[f64; 2]> {
        let (from, to) = (self.shooter.footprint.at, target.footprint.at);
        let (along, length) = (direction(from, to), from.distance_to(to));
        let start = self.shooter.footprint.crossing(from, along).map_or(0.0, |[_, leaves]| leaves);
        let end = target.footprint.crossing(from, along).map_or(length, |[enters, _]| enters);
        let (eye, middle) = (self.shooter.top_in(), target.ground_in + target.height_in / 2.0);
        let is_under_top = |distance: f64| {
            eye + (middle - eye) * distance / length < self.top_at(area, from.towards(to, distance / length))
        };
        let mut crossed = polygon::stretches_inside(&area.piece.outline, from, to);
        crossed.iter_mut().for_each(|[a, b]| (*a, *b) = (a.max(start), b.min(end)));
        crossed.retain(|&[a, b]| b - a > SLIVER_IN && [a, (a + b) / 2.0, b].into_iter().any(is_under_top));
        crossed
    }

    /// Woods, smoke and the like.
    fn look_through(&self, areas: &[&Scenery], target: &Base, sighting: &mut Sighting) {
        let (from, to) = (self.shooter.footprint.at, target.footprint.at);
        let (mut woods, mut smoke) = (Vec::new(), Vec::new());
        for scenery in areas {
            let (piece, crossed) = (scenery.piece, self.crossed(scenery, target));
            let holds_target = piece.contains(to);
            if holds_target || (piece.kind != Kind::Trench && !crossed.is_empty() && !piece.contains(from)) {
                take_cover(sighting, scenery);
            }
            match piece.kind {
                Kind::Woods => woods.extend(crossed),
                Kind::Smoke => {
                    sighting.smoke_clouds += usize::from(holds_target || piece.contains(from) || !crossed.is_empty());
                    smoke.extend(crossed);
                }
                _ => {}
            }
        }
        (sighting.woods_in, sighting.smoke_in) = (joint_length(woods), joint_length(smoke));
    }

    /// Those whose base the line between the centres crosses, unless it passes over their heads.
    fn units_in_line(&self, target: &Base, others: &[Base]) -> Vec<usize> {
        let (from, to) = (self.shooter.footprint.at, target.footprint.at);
        let (along, length) = (direction(from, to), from.distance_to(to));
        let (eye, middle) = (self.shooter.top_in(), target.ground_in + target.height_in / 2.0);
        let in_line = |(index, other): (usize, &Base)| {
            let footprint = &other.footprint;
            let aside = (footprint.at.y - from.y) * along[0] - (footprint.at.x - from.x) * along[1];
            if 2.0 * aside.abs() > footprint.size_in[0] + footprint.size_in[1] {
                return None;
            }
            let [enters, leaves] = footprint.crossing(from, along)?;
            let height = eye + (middle - eye) * (enters + leaves) / 2.0 / length;
            let between = enters > 0.0 && leaves < length && leaves - enters > SLIVER_IN;
            (between && (other.ground_in..=other.top_in()).contains(&height)).then_some((enters, index))
        };
        let mut found: Vec<_> = others.iter().enumerate().filter_map(in_line).collect();
        found.sort_by(|a, b| a.0.total_cmp(&b.0));
        found.into_iter().map(|(_, index)| index).collect()
    }
}

fn highest(horizons: impl IntoIterator<Item = Horizon>) -> Option<Horizon> {
    horizons.into_iter().max_by(|a, b| a.slope.total_cmp(&b.slope))
}

fn take_cover(sighting: &mut Sighting, scenery: &Scenery) {
    if scenery.piece.gives_cover() > sighting.cover {
        (sighting.cover, sighting.cover_from) = (scenery.piece.gives_cover(), Some(scenery.piece.id));
    }
}

fn kinds_at<'a>(pieces: impl Iterator<Item = &'a Scenery<'a>>, point: TablePoint) -> Vec<Kind> {
    let holds =
        |scenery: &&Scenery| scenery.centre.distance_to(point) <= scenery.radius && scenery.piece.contains(point);
    let mut kinds: Vec<_> = pieces.filter(holds).map(|scenery| scenery.piece.kind).collect();
    kinds.sort();
    kinds.dedup();
    kinds
}

/// The length that the stretches cover, counting overlaps once.
pub(super) fn joint_length(mut stretches: Vec<[f64; 2]>) -> f64 {
    stretches.sort_by(|a, b| a[0].total_cmp(&b[0]));
    let (mut length, mut reached) = (0.0, f64::MIN);
    for [start, end] in stretches {
        length += (end - start.max(reached)).max(0.0);
        reached = reached.max(end);
    }
    length
}
