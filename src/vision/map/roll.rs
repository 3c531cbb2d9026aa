//! Fits some photos of a camera roll together, as a walk with no edges or heights.

use super::rulers::{Scales, across};
use super::{Shot, growth, tracks};
use crate::units::TablePoint;
use crate::vision::calib::Calibration;
use crate::vision::calib::camera::Camera;
use crate::vision::calib::pinhole::Uncertainty;
use crate::vision::detect::Progress;
use crate::vision::scale::Seen;

/// A photo, with what its own rulers say if they give a scale.
pub type KeyPhoto = (Shot, Option<(Calibration, Seen)>);

/// A calibration for each photo that fits, on the plane of the `anchor`'s own. `None` if that one does not fit, or if no
/// other bears out its scale.
pub fn fit_together(photos: Vec<KeyPhoto>, anchor: usize) -> Option<Vec<Option<Calibration>>> {
    let (shots, mut fits): (Vec<_>, Vec<_>) = photos.into_iter().unzip();
    let (shots, plane, quiet) = (Vec::from_iter(&shots), fits[anchor].as_ref()?.0.clone(), Progress::default());
    let mut bundle = tracks::refine(growth::place_all(&shots, &quiet)?, &quiet)?;
    let view_of = |shot: &&Shot| bundle.placed.iter().position(|it| std::ptr::eq(it.shot, *shot));
    let views = Vec::from_iter(shots.iter().map(view_of));
    let own_fits = views.iter().zip(&mut fits).filter_map(|(view, fit)| view.zip(fit.take()));
    let scales = Scales::by_own_fits(&bundle.placed, own_fits, usize::MAX).filter(|scales| scales.count() > 1)?;
    let (first, doubts) = (views[anchor]?, scales.adjust(&mut bundle)?);

    let across = across(plane.image_size());
    let [from, to] = across.map(|pixel| plane.table_from_image(pixel, 0.0).ok());
    let whole = bundle.placed[first].whole(bundle.placed[first].camera);
    let [own_from, own_to] = across.map(|pixel| whole.locate(pixel, 0.0));
    let bearing = |from: TablePoint, to: TablePoint| (to.y - from.y).atan2(to.x - from.x);
    let (angle, from, own_from) = (bearing(from?, to?) - bearing(own_from?, own_to?), from?, own_from?);

    let calibration = |view: usize| {
        let (it, doubt) = (&bundle.placed[view], &doubts.of_views[view]);
        let framed = |camera: Camera| {
            it.whole(camera).with_origin_called(TablePoint::new(-own_from.x, -own_from.y)).reframed(angle, 1.0, from)
        };
        let larger = it.camera.reframed(0.0, 1.0 + doubts.of_rulers, TablePoint::default());
        let errors = doubt.errors.iter().copied().chain([larger]).map(framed).collect();
        plane.realigned(it.shot.checksum.1, framed(it.camera), Uncertainty { errors, ..*doubt })
    };
    Some(views.into_iter().map(|view| view.map(calibration)).collect())
}
