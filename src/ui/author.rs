//! Writing the report: the author's panel, and the photo that he draws on.

use super::canvas::Canvas;
use super::context::{Cx, Page};
use super::table_view::{TableView, drag_began};
use crate::app::Author;
use crate::game::Player;
use crate::panels::{self, Act, AuthorAct, Block, Pointer};
use crate::units::PixelPoint;
use egui::{PointerButton, Ui};

/// A click this near a mark, in screen points, is meant for it.
const NEAR_ENOUGH: f64 = 10.0;

#[derive(Default)]
pub struct AuthorPage {
    author: Author,
    dragged_from: Option<PixelPoint>,
    pub is_done: bool,
}

impl AuthorPage {
    fn blocks(&mut self, ui: &mut Ui, cx: &mut Cx, part: fn(panels::Panel) -> Vec<Block>) {
        let kept_up = self.author.keep_up(cx.session, cx.table.revision);
        cx.shell.report(kept_up);
        let touched =
            super::blocks::show(ui, &part(panels::author(&self.author.desk(), cx.state(), Pointer::Mouse)), 0);
        for (act, typed) in touched.written.into_iter().chain(touched.pressed) {
            let Act::Author(act) = act else { continue };
            self.is_done |= matches!(act, AuthorAct::Close);
            let revision = cx.session.snapshot(Player::Table).revision;
            let done = self
                .author
                .keep_up(cx.session, revision)
                .and_then(|()| self.author.press(act, &typed, cx.session, Player::Table));
            cx.shell.report(done);
        }
    }
}

impl Page for AuthorPage {
    fn panel(&mut self, ui: &mut Ui, cx: &mut Cx) {
        self.blocks(ui, cx, |panel| panel.body);
    }

    fn footer(&mut self, ui: &mut Ui, cx: &mut Cx) {
        self.blocks(ui, cx, |panel| panel.foot);
    }

    fn table(&mut self, ui: &mut Ui, canvas: &mut Canvas, cx: &mut Cx) {
        let Some((picture, easel)) = self.author.picture().zip(self.author.easel()) else { return };
        let view = TableView::show(ui, canvas, picture, &easel.0, !self.author.takes_strokes());
        let (placement, response) = (view.paint.placement, &view.response);
        let (pointer, reach) =
            (response.interact_pointer_pos().map(|it| placement.pixel(it)), NEAR_ENOUGH / placement.zoom);
        self.dragged_from = drag_began(response)
            .filter(|_| self.author.takes_strokes())
            .map(|it| placement.pixel(it))
            .or(self.dragged_from);
        let stroke = self.dragged_from.or(pointer.filter(|_| response.clicked())).zip(pointer).map(<[_; 2]>::from);
        view.draw(&self.author.marks(stroke.map(|ends| (ends, reach))));
        if response.clicked() || response.drag_stopped_by(PointerButton::Primary) {
            self.dragged_from = None;
            cx.shell.report(stroke.map_or(Ok(()), |ends| self.author.stroke(ends, reach, cx.session, Player::Table)));
        }
    }
}
