//! A shot from the side, so that both players can see what is in its way.

use super::block::{Block, Shape};
use crate::measure::Measurement;
use crate::overlay::Ink;
use crate::table::{Base, Cover, Piece, Terrain, polygon};

/// The shooter is at the left. `None` if the line between the two crosses nothing that stands up.
pub fn profile(Measurement { shooter, target, .. }: &Measurement, terrain: &Terrain) -> Option<Block> {
    let (from, to) = (shooter.footprint.at, target.footprint.at);
    let block = |[near, far]: [f64; 2], foot: f64, top: f64, ink| {
        (vec![[near, foot], [near, top], [far, top], [far, foot]], ink)
    };
    let crossed = |piece: &Piece| {
        let (foot, ink) =
            (terrain.foot_of(piece), if piece.gives_cover() == Cover::Soft { Ink::Good } else { Ink::Quiet });
        let stretches = polygon::stretches_inside(&piece.outline, from, to).into_iter();
        Vec::from_iter(stretches.map(|stretch| block(stretch, foot, foot + piece.height_in, ink)))
    };
    let mut shapes = Vec::from_iter(terrain.pieces().iter().filter(|piece| piece.height_in > 0.0).flat_map(crossed));
    shapes.first()?;
    let (length, half) = (from.distance_to(to), from.distance_to(to) / 100.0);
    let figure =
        |base: &Base, at: f64, side| block([at - half, at + half], base.ground_in, base.top_in(), Ink::Side(side));
    let ray = |height_in: f64| (vec![[0.0, shooter.top_in()], [length, height_in]], Ink::Accent);
    let table = (vec![[-half, 0.0], [length + half, 0.0]], Ink::Plain);
    shapes.extend([
        table,
        figure(shooter, 0.0, 0),
        figure(target, length, 1),
        ray(target.top_in()),
        ray(target.ground_in),
    ]);
    let highest = shapes.iter().flat_map(|(points, _)| points).map(|point| point[1]).fold(0.0, f64::max);
    let placed = |[along, up]: [f64; 2]| [(0.02 + 0.96 * along / length) as f32, (0.97 - 0.94 * up / highest) as f32];
    let shapes = shapes
        .into_iter()
        .map(|(points, ink)| Shape { points: points.into_iter().map(placed).collect(), ink: Some(ink) });
    Some(Block::Drawing { title: "The shot from the side", shapes: shapes.collect() })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::table::{Footprint, Kind};

    #[test]
    fn a_wall_is_drawn_where_the_line_crosses_it_and_open_ground_is_not_drawn() {
        let terrain = Terrain::new(vec![Piece::block(Kind::Wall, 0.5, [7.0, -2.0, 8.0, 2.0])]);
        let man = |x, y| Base::declared(Footprint::round([x, y].into(), 1.0), 0.0);
        let to = |y| profile(&crate::measure::between(&man(0.0, 0.0), &man(10.0, y), &terrain, &[], None), &terrain);
        let Some(Block::Drawing { shapes, .. }) = to(0.0) else { panic!("no drawing") };
        assert_eq!(shapes[0].points[1].map(|share| (share * 100.0).round()), [69.0, 50.0]);
        assert!(to(9.0).is_none());
    }
}
