//! Words set in Inter. The system's fonts are slow to list, so they are loaded only for a letter that Inter lacks.

use cosmic_text::{Align, Attrs, Buffer, Color, Family, FontSystem, Metrics, Shaping, SwashCache, Weight, fontdb};
use image::{Pixel, Rgba, RgbaImage};
use std::sync::{Arc, LazyLock, Mutex, MutexGuard, PoisonError};

pub static MEDIUM_FONT: &[u8] = include_bytes!("../../../assets/fonts/Inter-Medium.otf");
pub static BOLD_FONT: &[u8] = include_bytes!("../../../assets/fonts/Inter-Bold.otf");
const LINE_HEIGHT: f32 = 1.3;

struct Fonts {
    system: FontSystem,
    glyphs: SwashCache,
    has_fallbacks: bool,
}

fn fonts() -> MutexGuard<'static, Fonts> {
    static FONTS: LazyLock<Mutex<Fonts>> = LazyLock::new(|| {
        let mut faces = fontdb::Database::new();
        for font in [MEDIUM_FONT, BOLD_FONT] {
            faces.load_font_source(fontdb::Source::Binary(Arc::new(font)));
        }
        let system = FontSystem::new_with_locale_and_db("en-GB".into(), faces);
        Mutex::new(Fonts { system, glyphs: SwashCache::new(), has_fallbacks: false })
    });
    FONTS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// One paragraph, laid out.
pub struct Text(Buffer);

impl Text {
    pub fn bold(words: &str, size: f32, wrap_at: Option<f32>) -> Self {
        Self::new(words, size, Weight::BOLD, wrap_at)
    }

    pub fn medium(words: &str, size: f32, wrap_at: Option<f32>) -> Self {
        Self::new(words, size, Weight::MEDIUM, wrap_at)
    }

    fn new(words: &str, size: f32, weight: Weight, wrap_at: Option<f32>) -> Self {
        let words = words.replace(|letter: char| letter.is_control() || letter.is_whitespace(), " ");
        let lay_out = |system: &mut FontSystem| {
            let mut buffer = Buffer::new_empty(Metrics::relative(size, LINE_HEIGHT));
            let inter = Attrs::new().family(Family::Name("Inter")).weight(weight);
            buffer.set_size(wrap_at, None);
            buffer.set_text(&words, &inter, Shaping::Advanced, Some(Align::Left));
            buffer.shape_until_scroll(system, false);
            buffer
        };
        let fonts = &mut *fonts();
        let buffer = lay_out(&mut fonts.system);
        if fonts.has_fallbacks || buffer.layout_runs().flat_map(|line| line.glyphs).all(|glyph| glyph.glyph_id != 0) {
            return Self(buffer);
        }
        fonts.has_fallbacks = true;
        crate::host::load_system_fonts(fonts.system.db_mut());
        Self(lay_out(&mut fonts.system))
    }

    /// Width and height.
    pub fn size(&self) -> [f32; 2] {
        self.0.layout_runs().fold([0.0; 2], |[width, height], line| [line.line_w.max(width), height + line.line_height])
    }

    /// The words of each line that has any.
    pub fn lines(&self) -> Vec<String> {
        let words = |line: cosmic_text::LayoutRun| {
            let (start, end) =
                (line.glyphs.iter().map(|it| it.start).min()?, line.glyphs.iter().map(|it| it.end).max()?);
            Some(line.text.get(start..end)?.trim().to_owned()).filter(|words| !words.is_empty())
        };
        self.0.layout_runs().filter_map(words).collect()
    }

    pub(super) fn draw(mut self, picture: &mut RgbaImage, [left, top]: [i32; 2], [red, green, blue]: [u8; 3]) {
        let fonts = &mut *fonts();
        self.0.draw(&mut fonts.system, &mut fonts.glyphs, Color::rgb(red, green, blue), |x, y, _, _, colour| {
            if let Some(pixel) = picture.get_pixel_mut_checked((left + x) as u32, (top + y) as u32) {
                pixel.blend(&Rgba(colour.as_rgba()));
            }
        });
    }
}

/// The width and height of a label's plate.
pub fn plate_size(words: &str, size: f32) -> [f64; 2] {
    let [width, height] = Text::bold(words, size, None).size();
    [width + 0.6 * size, height + 0.1 * size].map(f64::from)
}
