//! One screen's work on the report: the photo that is open, the tool in hand, and what its presses and strokes come to.

use super::{Preview, Session};
use crate::game::{Captioned, Command, Player, Result, Words};
use crate::overlay::{Easel, Mark};
use crate::panels::{AuthorAct, Desk, DraftPage, Tool, Written};
use crate::record::{Edit, Share, Sketch};
use crate::table::polygon::nearest_on_segment;
use crate::units::{EntryId, PictureId, PixelPoint, TablePoint};
use std::sync::Arc;

/// As a share of the photo: the least that a crop keeps each way, and the shortest arrow.
const LEAST_CROP: f64 = 0.05;
const SHORTEST: f64 = 0.02;
/// How far a mark reaches from its place, as a share of the photo's longer side.
const MARK_REACH: f64 = 0.025;

#[derive(Default)]
pub struct Author {
    /// The game's revision that the pages are of.
    revision: Option<u64>,
    pages: Vec<DraftPage>,
    open: Option<(PictureId, Arc<Preview>)>,
    at: usize,
    tool: Tool,
    chosen: Option<usize>,
    side: Option<usize>,
    rings: Vec<Mark>,
}

fn of_photo(picture: PictureId) -> Captioned {
    Captioned::Moment(EntryId(picture.0))
}

impl Author {
    /// Call it before anything is shown.
    pub fn keep_up(&mut self, session: &Session, revision: u64) -> Result<()> {
        let is_stale = self.revision.replace(revision) != Some(revision);
        if is_stale {
            let open = self.page().map(|page| page.picture);
            self.pages = session.with_game(|game| crate::report::draft(&game.published()));
            self.at = self.pages.iter().position(|page| Some(page.picture) == open).unwrap_or(0);
        }
        let Some(id) = self.page().map(|page| page.picture) else { return Ok(()) };
        if self.open.as_ref().is_none_or(|(held, _)| *held != id) {
            self.open = None;
            self.open = Some((id, Preview::named("", session.with_game(|game| game.stored_picture(id))?)));
            let state = session.with_game(|game| game.state_at(EntryId(id.0)));
            self.rings = self.easel().map(|easel| easel.rings(&state)).unwrap_or_default();
        }
        Ok(())
    }

    fn page(&self) -> Option<&DraftPage> {
        self.pages.get(self.at)
    }

    pub fn desk(&self) -> Desk<'_> {
        Desk { pages: &self.pages, at: self.at, tool: self.tool, chosen: self.chosen, side: self.side }
    }

    pub fn picture(&self) -> Option<&Arc<Preview>> {
        self.open.as_ref().map(|(_, picture)| picture)
    }

    pub fn easel(&self) -> Option<Easel> {
        Some(Easel::of(self.picture()?.photo().size()))
    }

    /// On the [`Author::easel`]. With a `stroke` under way, as they would be if it ended now.
    pub fn marks(&self, stroke: Option<([PixelPoint; 2], f64)>) -> Vec<Mark> {
        let Some((page, easel)) = self.page().zip(self.easel()) else { return Vec::new() };
        let (edit, chosen) =
            stroke.and_then(|(ends, reach)| self.stroked(ends, reach)).unwrap_or((page.edit.clone(), self.chosen));
        let sketches = if edit.is_marked { &edit.sketches.as_ref().unwrap_or(&page.proposed)[..] } else { &[] };
        let (rings, cut) = (
            self.rings.iter().filter(|_| edit.is_ringed).cloned(),
            edit.crop.into_iter().flat_map(|it| easel.outside(it)),
        );
        let handles = chosen.and_then(|place| sketches.get(place)).into_iter().flat_map(|it| easel.handles(it));
        rings.chain(sketches.iter().flat_map(|it| easel.marks(it))).chain(cut).chain(handles).collect()
    }

    /// Whether a drag draws or moves anything. If not, it can move the picture.
    pub fn takes_strokes(&self) -> bool {
        self.tool != Tool::Move || self.page().is_some_and(|page| page.edit.is_marked)
    }

    pub fn press(&mut self, act: AuthorAct, typed: &str, session: &Session, player: Player) -> Result<()> {
        let Some(page) = self.page().cloned() else { return Ok(()) };
        let (mut words, mut edit, said) = (Words::default(), page.edit.clone(), || Some(typed.to_owned()));
        let mut sketches = page.sketches().to_vec();
        let mut picture = page.picture;
        match act {
            AuthorAct::Open | AuthorAct::Close => {}
            AuthorAct::Go(place) => {
                (self.at, self.chosen, self.tool) = (place.min(self.pages.len() - 1), None, Tool::Move)
            }
            AuthorAct::Tool(tool) => (self.tool, self.chosen) = (tool, None),
            AuthorAct::PutAt(place) => {
                let mut order = Vec::from_iter(self.pages.iter().map(|it| of_photo(it.picture)));
                order.swap(self.at, place.min(self.pages.len() - 1));
                words.order = Some(order);
            }
            AuthorAct::Write(Written::Title) => words.title = said(),
            AuthorAct::Write(Written::Players) => words.players = said(),
            AuthorAct::Write(Written::Scenario) => words.scenario = said(),
            AuthorAct::Write(Written::Result) => words.result = said(),
            AuthorAct::Write(Written::Words(of)) => words.captions.push((of_photo(of), typed.into())),
            // Words are kept when their field is left, by which time another photo may be open.
            AuthorAct::Write(written @ (Written::Heading(of) | Written::Label(of, _))) => {
                (picture, edit) =
                    (of, self.pages.iter().find(|it| it.picture == of).map(|it| it.edit.clone()).unwrap_or_default());
                match (written, edit.sketches.as_mut()) {
                    (Written::Label(_, place), Some(all)) => {
                        if let Some(Sketch::Label { text, .. }) =
                            all.get_mut(place).filter(|_| !typed.trim().is_empty())
                        {
                            *text = typed.trim().into();
                        }
                    }
                    (Written::Label(..), None) => {}
                    _ => edit.heading = typed.trim().into(),
                }
            }
            AuthorAct::Show(showing) => words.showings.push((of_photo(picture), showing)),
            AuthorAct::Marked(is_marked) => edit.is_marked = is_marked,
            AuthorAct::Ringed(is_ringed) => edit.is_ringed = is_ringed,
            AuthorAct::Uncrop => edit.crop = None,
            AuthorAct::Colour(new) => {
                self.side = new;
                if let Some(Sketch::Arrow { side, .. } | Sketch::Loss { side, .. }) =
                    self.chosen.and_then(|it| sketches.get_mut(it))
                {
                    *side = new;
                }
            }
            AuthorAct::Delete => {
                self.chosen.take().filter(|it| *it < sketches.len()).into_iter().for_each(|it| _ = sketches.remove(it))
            }
            AuthorAct::Propose => {
                sketches.extend(page.proposed.iter().filter(|it| !page.sketches().contains(it)).cloned());
                edit.is_marked = true;
            }
        }
        if sketches != page.sketches() {
            edit.sketches = Some(sketches);
        }
        words.edits.push((of_photo(picture), edit));
        let is_only_here = matches!(act, AuthorAct::Open | AuthorAct::Close | AuthorAct::Go(_) | AuthorAct::Tool(_));
        if is_only_here { Ok(()) } else { session.send(player, Command::Narrate(words)) }
    }

    /// A tap is a stroke that ends where it began. `reach` is a fingertip's radius, in pixels.
    pub fn stroke(&mut self, ends: [PixelPoint; 2], reach: f64, session: &Session, player: Player) -> Result<()> {
        let Some((page, (edit, chosen))) = self.page().zip(self.stroked(ends, reach)) else { return Ok(()) };
        let edits = Vec::from_iter((edit != page.edit).then(|| (of_photo(page.picture), edit)));
        if !edits.is_empty() {
            session.send(player, Command::Narrate(Words { edits, ..Words::default() }))?;
        }
        (self.chosen, self.tool) = (chosen, Tool::Move);
        Ok(())
    }

    /// The photo's edit after a stroke, and the sketch that is then chosen. `None` if the stroke is too short for its tool.
    fn stroked(&self, ends: [PixelPoint; 2], reach: f64) -> Option<(Edit, Option<usize>)> {
        let (page, size) = (self.page()?, self.picture()?.photo().size().map(f64::from));
        let [from, to] =
            ends.map(|it| [(it.x + 0.5) / size[0], (it.y + 0.5) / size[1]].map(|along| along.clamp(0.0, 1.0)));
        let (mut edit, by) = (page.edit.clone(), [to[0] - from[0], to[1] - from[1]]);
        // Proposed marks that were never asked for do not come with the author's first.
        let mut sketches =
            if edit.is_marked || edit.sketches.is_some() { page.sketches().to_vec() } else { Vec::new() };
        let added = match self.tool {
            Tool::Crop => {
                (by[0].abs().min(by[1].abs()) >= LEAST_CROP).then_some(())?;
                edit.crop = Some([f64::min, f64::max].map(|pick| [pick(from[0], to[0]), pick(from[1], to[1])]));
                return Some((edit, None));
            }
            Tool::Move => {
                let held = held(&sketches, ends[0], size, reach).filter(|_| edit.is_marked);
                if let Some((place, end)) = held.filter(|_| from != to) {
                    let moved = sketches[place]
                        .places_mut()
                        .iter_mut()
                        .enumerate()
                        .filter(|(own, _)| end.is_none_or(|it| it == *own));
                    moved.for_each(|(_, at)| *at = [0, 1].map(|axis| (at[axis] + by[axis]).clamp(0.0, 1.0)));
                    edit.sketches = Some(sketches);
                }
                return Some((edit, held.map(|it| it.0)));
            }
            Tool::Arrow => {
                (by[0].hypot(by[1]) >= SHORTEST).then_some(Sketch::Arrow { ends: [from, to], side: self.side })?
            }
            Tool::Label => Sketch::Label { at: to, text: "Label".into() },
            Tool::Blast => Sketch::Blast { at: to },
            Tool::Loss => Sketch::Loss { at: to, side: self.side },
        };
        sketches.push(added);
        let chosen = Some(sketches.len() - 1);
        Some((Edit { is_marked: true, sketches: Some(sketches), ..edit }, chosen))
    }
}

/// The sketch nearest to a pixel, and which of an arrow's ends if it is at one.
fn held(sketches: &[Sketch], pixel: PixelPoint, size: [f64; 2], reach: f64) -> Option<(usize, Option<usize>)> {
    let (at, reach) = (TablePoint::new(pixel.x, pixel.y), reach.max(MARK_REACH * size[0].max(size[1])));
    let of_one = |(place, sketch): (usize, &Sketch)| {
        let places =
            Vec::from_iter(sketch.places().iter().map(|it: &Share| TablePoint::new(it[0] * size[0], it[1] * size[1])));
        let (first, last) = (places[0], places[places.len() - 1]);
        let end = places.iter().position(|end| end.distance_to(at) < reach.min(first.distance_to(last) / 3.0));
        let wide = if let Sketch::Label { text, .. } = sketch { text.chars().count() as f64 / 4.0 } else { 1.0 };
        let nearest = if first == last { first } else { nearest_on_segment(first, last, at) };
        (((nearest.x - at.x) / wide.max(1.0)).hypot(nearest.y - at.y), place, end)
    };
    let near = sketches.iter().enumerate().map(of_one).filter(|it| it.0 < reach);
    near.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, place, end)| (place, end))
}
