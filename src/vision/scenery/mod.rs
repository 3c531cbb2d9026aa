//! Outlines of scenery, read from the picture where a player points.

mod area;
mod building;
mod plan;
mod strip;

pub use area::outlines;
pub use building::houses;
pub use strip::snapped;

use crate::table::polygon;
use crate::units::TablePoint;
use crate::vision::calib::Calibration;
use image::RgbImage;
use plan::{Place, Plan};

/// Two unrelated patches of ground reach about a third of this.
const SAME_EDGES: f32 = 0.6;

/// Whether two pictures of one table change colour alike across an outline that is `height_in` above it.
pub fn looks_the_same(outline: &[TablePoint], height_in: f64, pictures: [(&RgbImage, &Calibration); 2]) -> bool {
    let (middle, radius_in) = polygon::bounding_circle(outline);
    let [then, now] = pictures.map(|(photo, calibration)| {
        let plan = Plan::new(photo, calibration, middle, height_in, (radius_in as f32 + 3.0).min(50.0));
        let stretches = |(from, to): (Place, Place)| {
            let count = (to - from).norm().ceil().clamp(1.0, 100.0);
            let at = move |index: u32| from.lerp(&to, index as f32 / count);
            (0..count as u32).map(move |index| (at(index), at(index + 1)))
        };
        let sides = polygon::sides(outline).map(|(from, to)| (plan.place(from), plan.place(to)));
        let steps = sides.flat_map(stretches).map(|(from, to)| plan.step(from, to));
        steps.map(|step| step / (4.0 + step.norm())).collect::<Vec<_>>()
    });
    let product = |a: &[plan::Shade], b: &[plan::Shade]| a.iter().zip(b).map(|(a, b)| a.dot(b)).sum::<f32>();
    product(&then, &now) > SAME_EDGES * product(&then, &then).max(product(&now, &now))
}
