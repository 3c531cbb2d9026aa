//! The range of levels and the colour matrix that an HEVC stream states of itself, which the decoder reads and throws
//! away. They lie near the end of the sequence parameter set (H.265, 7.3.2.2), so all before them is stepped over.

use heic_rs::props::hvcc::NAL_SPS;
use heic_rs::{MatrixCoefficients, Nclx, Range};

/// What the standard has a silent stream mean.
pub fn unstated() -> Nclx {
    Nclx { matrix: MatrixCoefficients::Unspecified, range: Range::Limited, ..Nclx::default() }
}

/// `None` for any other parameter set, and for one that does not say.
pub fn stated_in(unit: &[u8]) -> Option<Nclx> {
    let is_stuffing = |at: usize| unit[..=at].ends_with(&[0, 0, 3]);
    let bytes = (0..unit.len()).filter(|at| !is_stuffing(*at)).map(|at| unit[at]).collect();
    let mut bits = Bits { bytes, at: 1 };
    (bits.number(6)? == u32::from(NAL_SPS)).then_some(())?;
    bits.skip_to_usability()?;
    if bits.flag()? && bits.number(8)? == 255 {
        bits.at += 32; // A pixel's shape
    }
    bits.at += usize::from(bits.flag()?); // Overscan
    bits.flag()?.then_some(())?;
    bits.at += 3; // The video format
    let range = if bits.flag()? { Range::Full } else { Range::Limited };
    let matrix =
        if bits.flag()? { MatrixCoefficients::from_code(bits.number(24)? as u8 as u16) } else { unstated().matrix };
    Some(Nclx { range, matrix, ..unstated() })
}

struct Bits {
    bytes: Vec<u8>,
    at: usize,
}

impl Bits {
    fn flag(&mut self) -> Option<bool> {
        let bit = self.bytes.get(self.at / 8)? >> (7 - self.at % 8) & 1;
        self.at += 1;
        Some(bit == 1)
    }

    fn number(&mut self, length: usize) -> Option<u32> {
        (0..length).try_fold(0, |number, _| Some(number << 1 | u32::from(self.flag()?)))
    }

    /// An Exp-Golomb code, none of which is as long as 32 bits here.
    fn code(&mut self) -> Option<usize> {
        let zeros = (0..16).find(|_| self.flag() == Some(true))?;
        Some((1 << zeros) - 1 + self.number(zeros)? as usize)
    }

    fn skip_codes(&mut self, count: usize) -> Option<()> {
        (0..count).try_for_each(|_| self.code().map(drop))
    }

    /// `None` if there is no video usability information.
    fn skip_to_usability(&mut self) -> Option<()> {
        self.at = 20;
        let sublayers = self.number(3)? as usize;
        self.at += 1 + 96; // The profile and the level, then each sublayer's
        let mut theirs = if sublayers > 0 { 2 * (8 - sublayers) } else { 0 };
        for _ in 0..sublayers {
            theirs += 88 * usize::from(self.flag()?) + 8 * usize::from(self.flag()?);
        }
        self.at += theirs;
        self.skip_codes(1)?;
        self.at += usize::from(self.code()? == 3); // The chroma format
        self.skip_codes(2)?; // The size, then its crop and the bit depths
        let crop = 4 * usize::from(self.flag()?);
        self.skip_codes(crop + 2)?;
        let order_bits = self.code()? + 4;
        let buffers = 1 + sublayers * usize::from(self.flag()?);
        self.skip_codes(3 * buffers + 6)?; // With the sizes of blocks
        if self.flag()? && self.flag()? {
            self.skip_scaling_lists()?;
        }
        self.at += 2;
        if self.flag()? {
            self.at += 8; // Raw blocks
            self.skip_codes(2)?;
            self.at += 1;
        }
        self.skip_reference_sets()?;
        if self.flag()? {
            self.at += self.code()? * (order_bits + 1); // Long-term references
        }
        self.at += 2;
        self.flag()?.then_some(())
    }

    fn skip_scaling_lists(&mut self) -> Option<()> {
        for codes in [[16; 6].as_slice(), &[64; 6], &[65; 6], &[65; 2]].concat() {
            let is_listed = self.flag()?;
            self.skip_codes(if is_listed { codes } else { 1 })?;
        }
        Some(())
    }

    fn skip_reference_sets(&mut self) -> Option<()> {
        let mut pictures = 0;
        for set in 0..self.code()? {
            if set > 0 && self.flag()? {
                self.at += 1;
                self.skip_codes(1)?;
                pictures =
                    (0..=pictures).try_fold(0, |kept, _| Some(kept + usize::from(self.flag()? || self.flag()?)))?;
            } else {
                pictures = self.code()? + self.code()?;
                (0..pictures).try_for_each(|_| self.code().and(self.flag()).map(drop))?;
            }
        }
        Some(())
    }
}
