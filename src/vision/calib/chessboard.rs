//! Measures a lens from views of a chessboard.

use super::median::median;
use super::optics::{Optics, Terms};
use super::stored::Version;
use super::{CalibrationError, Lens, solver};
use crate::units::PixelPoint;
use nalgebra::{DMatrix, Rotation3, Vector3};
use std::fmt;

/// The fewest different views that a lens is fitted to. A dozen is better.
pub const LEAST_VIEWS: usize = 5;
/// Views that all face the same way cannot tell focal length from distance.
const LEAST_TILT_DEG: f64 = 10.0;
/// Paper is never quite flat, so corners' errors are shared and average out less than they seem to.
const SHARED_ERROR: f64 = 2.0;

/// Inner corners across and down.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Chessboard(pub [u32; 2]);

impl Chessboard {
    /// The one that we print.
    pub const PRINTED: Self = Self([9, 6]);

    fn corners(self) -> Vec<[f64; 2]> {
        (0..self.0[1]).flat_map(|y| (0..self.0[0]).map(move |x| [x.into(), y.into()])).collect()
    }
}

impl std::str::FromStr for Chessboard {
    type Err = CalibrationError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let count = |side: &str| side.trim().parse().ok().filter(|count| (3..=40).contains(count));
        let counts = text.split_once(['x', 'X', '×']).and_then(|(across, down)| Some([count(across)?, count(down)?]));
        counts.map(Self).ok_or_else(|| CalibrationError::BadChessboard(text.into()))
    }
}

impl fmt::Display for Chessboard {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}x{}", self.0[0], self.0[1])
    }
}

#[derive(Clone, Debug)]
pub struct ChessboardView {
    /// Row by row.
    pub corners: Vec<PixelPoint>,
    pub image_size: [u32; 2],
}

impl ChessboardView {
    /// Whether the board has hardly moved between the two, so that the second adds nothing.
    pub fn resembles(&self, other: &Self) -> bool {
        let near_px = 0.015 * f64::from(self.image_size[0]).hypot(self.image_size[1].into());
        let near = |(a, b): (&PixelPoint, &PixelPoint)| a.distance_to(*b) < near_px;
        // A board may be read from either end.
        self.corners.iter().zip(&other.corners).all(near)
            || self.corners.iter().zip(other.corners.iter().rev()).all(near)
    }
}

/// Which parts of the picture the board has visited. The lens is only guessed in the others.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Coverage {
    /// Four rows of six, from the top left.
    pub cells: [[bool; 6]; 4],
}

impl Coverage {
    pub fn of<'a>(views: impl IntoIterator<Item = &'a ChessboardView>) -> Self {
        let mut coverage = Self::default();
        for view in views {
            let cell = |at: f64, axis: usize, cells: usize| {
                ((at / f64::from(view.image_size[axis]) * cells as f64) as usize).min(cells - 1)
            };
            view.corners.iter().for_each(|corner| coverage.cells[cell(corner.y, 1, 4)][cell(corner.x, 0, 6)] = true);
        }
        coverage
    }

    /// From 0 to 1.
    pub fn share(&self) -> f64 {
        let cells = self.cells.as_flattened();
        cells.iter().filter(|&&seen| seen).count() as f64 / cells.len() as f64
    }
}

/// Why a view was left out.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Dropped {
    OtherSize,
    Repeat,
    Misfit { rms_px: f64 },
}

impl fmt::Display for Dropped {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::OtherSize => out.write_str("it is not the size, or the way up, of the others"),
            Self::Repeat => out.write_str("it repeats an earlier view"),
            Self::Misfit { rms_px } => {
                write!(out, "it misses by {rms_px:.1} px, so it is blurred or the board is bent")
            }
        }
    }
}

pub struct LensFit {
    pub rms_px: f64,
    /// Both focal lengths, the centre, then k1, k2, p1, p2 and k3.
    pub terms: [f64; 9],
    /// Each view's rotation vector, then its translation in squares.
    pub poses: Vec<[f64; 6]>,
}

/// From the board's corners, each view of them, the picture's size, and whether k3 is free.
type Fitter = fn(&[[f64; 2]], &[&[PixelPoint]], [u32; 2], bool) -> Option<LensFit>;

#[derive(Clone, Debug)]
pub struct LensReport {
    pub lens: Lens,
    pub rms_px: f64,
    pub coverage: Coverage,
    /// By index among the views given.
    pub dropped: Vec<(usize, Dropped)>,
}

impl Lens {
    pub fn fitted_by(fit: Fitter, views: &[ChessboardView], board: Chessboard) -> Result<LensReport, CalibrationError> {
        let too_few = |usable| CalibrationError::TooFewViews { usable, least: LEAST_VIEWS, board };
        let too_alike = || CalibrationError::ViewsTooAlike { least: LEAST_VIEWS };
        let as_common = |size: &[u32; 2]| views.iter().filter(|view| view.image_size == *size).count();
        let image_size = views.iter().rev().map(|view| view.image_size).max_by_key(as_common).ok_or(too_few(0))?;
        if as_common(&image_size) < LEAST_VIEWS {
            return Err(too_few(as_common(&image_size)));
        }
        let (mut kept, mut dropped) = (Vec::<usize>::new(), Vec::new());
        for (index, view) in views.iter().enumerate() {
            if view.image_size != image_size {
                dropped.push((index, Dropped::OtherSize));
            } else if kept.iter().any(|&earlier| views[earlier].resembles(view)) {
                dropped.push((index, Dropped::Repeat));
            } else {
                kept.push(index);
            }
        }
        if kept.len() < LEAST_VIEWS {
            return Err(too_alike());
        }

        let grid = board.corners();
        let (fitted, seen) = loop {
            let seen: Vec<&[PixelPoint]> = kept.iter().map(|&index| views[index].corners.as_slice()).collect();
            let fitted = Fitted::new(fit, &grid, &seen, image_size).ok_or_else(too_alike)?;
            let Some((worst, rms_px)) = fitted.outlier(&seen) else { break (fitted, seen) };
            dropped.push((kept.remove(worst), Dropped::Misfit { rms_px }));
            if kept.len() < LEAST_VIEWS {
                return Err(too_few(kept.len()));
            }
        };
        let errors = fitted.errors(&seen).ok_or_else(too_alike)?;
        let focal_sigma_px = errors.iter().map(|error| error[0].powi(2)).sum::<f64>().sqrt();
        if fitted.widest_tilt_deg() < LEAST_TILT_DEG || focal_sigma_px > 0.04 * fitted.optics.focal_px[0] {
            return Err(too_alike());
        }
        let lens = Self {
            version: Version,
            image_size: Some(image_size),
            optics: fitted.optics,
            errors,
            may_be_fisheye: false,
        };
        let coverage = Coverage::of(kept.iter().map(|&index| &views[index]));
        Ok(LensReport { lens, rms_px: fitted.fit.rms_px, coverage, dropped })
    }
}

struct Fitted<'a> {
    grid: &'a [[f64; 2]],
    fit: LensFit,
    optics: Optics,
}

impl<'a> Fitted<'a> {
    fn new(fit: Fitter, grid: &'a [[f64; 2]], seen: &[&[PixelPoint]], image_size: [u32; 2]) -> Option<Self> {
        let [plain, full] = [false, true].map(|with_k3| fit(grid, seen, image_size, with_k3));
        // A k3 that is not needed runs wild in the corners that the board missed.
        let (plain, full) = (plain?, full?);
        let fit = if full.rms_px < 0.97 * plain.rms_px { full } else { plain };
        let [fx, fy, cx, cy, k1, k2, p1, p2, k3] = fit.terms;
        let optics = Optics::new([fx, fy], [cx, cy], [k1, k2, p1, p2, k3, 0.0, 0.0, 0.0], image_size);
        optics.is_sound().then_some(Self { grid, fit, optics })
    }

    /// In pixels, two for each corner.
    fn misses(&self, optics: &Optics, pose: &[f64], seen: &[PixelPoint]) -> Vec<f64> {
        let turn = Rotation3::new(Vector3::from_column_slice(&pose[..3]));
        let rows = [0, 1, 2].map(|row| [turn[(row, 0)], turn[(row, 1)], pose[3 + row]]);
        let miss = |([x, y], seen): (&[f64; 2], &PixelPoint)| {
            let [right, down, depth] = rows.map(|row| row[0] * x + row[1] * y + row[2]);
            let pixel = optics.pixel_from_ray([right / depth, down / depth]);
            [pixel.x - seen.x, pixel.y - seen.y]
        };
        self.grid.iter().zip(seen).flat_map(miss).collect()
    }

    /// The worst view and its error, if it is much worse than the others or than any sharp photo.
    fn outlier(&self, seen: &[&[PixelPoint]]) -> Option<(usize, f64)> {
        let rms = |(pose, seen): (&[f64; 6], &&[PixelPoint])| {
            (self.misses(&self.optics, pose, seen).iter().map(|miss| miss * miss).sum::<f64>() / seen.len() as f64)
                .sqrt()
        };
        let errors: Vec<f64> = self.fit.poses.iter().zip(seen).map(rms).collect();
        let hopeless_px = 0.002 * self.optics.centre_px[0].hypot(self.optics.centre_px[1]) + 1.0;
        let limit_px = (3.0 * median(errors.iter().copied())?).max(0.4).min(hopeless_px);
        errors.into_iter().enumerate().max_by(|a, b| a.1.total_cmp(&b.1)).filter(|worst| worst.1 > limit_px)
    }

    fn widest_tilt_deg(&self) -> f64 {
        let facing = |pose: &[f64; 6]| Rotation3::new(Vector3::from_column_slice(&pose[..3])) * Vector3::z();
        let facings: Vec<Vector3<f64>> = self.fit.poses.iter().map(facing).collect();
        let alignments = facings.iter().flat_map(|a| facings.iter().map(|b| a.dot(b).abs()));
        alignments.fold(1.0, f64::min).acos().to_degrees()
    }

    /// The lens's errors with every view's unknown pose allowed for.
    fn errors(&self, seen: &[&[PixelPoint]]) -> Option<Vec<Terms>> {
        const K3_SIGMA: f64 = 0.05;
        let sigma_px = SHARED_ERROR * self.fit.rms_px.max(0.03) / 2.0_f64.sqrt();
        let mut information = DMatrix::<f64>::zeros(9, 9);
        information[(8, 8)] = (K3_SIGMA + self.fit.terms[8].abs()).powi(-2);
        for (pose, seen) in self.fit.poses.iter().zip(seen) {
            let misfits = |parameters: &[f64]| {
                let optics = self.optics.with_terms(std::array::from_fn(|term| parameters[6 + term]));
                self.misses(&optics, parameters, seen).iter().map(|miss| miss / sigma_px).collect()
            };
            let joint = solver::information(&misfits, &[&pose[..], &self.fit.terms].concat());
            let part = |at, shape| joint.view(at, shape).into_owned();
            let shared = part((0, 6), (6, 9));
            information += part((6, 6), (9, 9)) - shared.transpose() * part((0, 0), (6, 6)).cholesky()?.solve(&shared);
        }
        solver::error_modes(information)?.into_iter().map(|mode| mode.try_into().ok()).collect()
    }
}
