//! The rough scale at which a photo is first searched closely.

use super::ScaleError;
use super::fit::ScaleFit;
use super::model::{Givens, TINY_IN};
use super::search::Effort;
use crate::table::BaseSpec;
use crate::vision::detect::FreeRim;

/// So many clear rims are a squad, and not strays.
const A_SQUAD: usize = 3;
/// A rough rim that is under this share of a size is not of that size.
const SMALLER: f64 = 0.75;

/// A rough search favours large bases, so those may pass for the commonest. A close search at their scale would miss the small
/// ones and bear the mistake out. So a tiny squad of no size in play is first taken for the commonest.
pub fn from_rough_rims(known: &Givens, rims: &[FreeRim]) -> Result<ScaleFit, ScaleError> {
    let start = ScaleFit::of(known, rims, Effort::ROUGH)?;
    let sides_in = rims.iter().filter(|rim| rim.is_plain()).filter_map(|rim| start.mean_side_in(rim));
    match enlargement(sides_in.collect(), &known.sizes).filter(|_| known.has_only_unclicked_bases()) {
        Some(times) => {
            let enlarged = |size: &BaseSpec| BaseSpec { size_in: size.size_in.map(|side| side * times), ..*size };
            let sizes = known.sizes.iter().map(enlarged).collect();
            ScaleFit::of(&Givens { sizes, ..known.clone() }, rims, Effort::ROUGH)
        }
        None => Ok(start),
    }
}

/// What makes a tiny squad that is smaller than any of the `sizes` as large as the first.
fn enlargement(mut sides_in: Vec<f64>, sizes: &[BaseSpec]) -> Option<f64> {
    sides_in.sort_by(f64::total_cmp);
    let (commonest, &squad_in) = (sizes.first()?, sides_in.get(A_SQUAD - 1)?);
    let is_unlisted = sizes.iter().all(|size| squad_in < SMALLER * size.mean_side_in());
    (squad_in < TINY_IN && is_unlisted).then(|| commonest.mean_side_in() / squad_in)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::table::parse_base_list;

    #[test]
    fn a_tiny_squad_of_no_size_in_play_is_first_taken_for_the_commonest() {
        let by = |sides: &[f64], listed| enlargement(sides.into(), &parse_base_list(listed).unwrap());
        assert_eq!(by(&[1.0, 0.5, 1.0, 0.48, 1.0, 0.49], "1in,2in"), Some(2.0));
        assert_eq!(by(&[1.0, 0.5, 1.0, 0.48, 1.0], "1in,2in"), None, "two strays");
        assert_eq!(by(&[1.0, 0.5, 1.0, 0.48, 1.0, 0.49], "1in,0.5in"), None, "a listed size");
        assert_eq!(by(&[2.0, 1.0, 2.0, 1.0, 2.0, 1.0], "2in"), None, "men among stands");
    }
}
