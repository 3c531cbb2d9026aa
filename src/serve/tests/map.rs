//! Snaps of a table that is mapped.

use super::Club;
use crate::app::read_walk;
use crate::game::{Command, Game, Player, Pointed};
use crate::table::{Kind, polygon};
use crate::units::{LengthUnit, PixelPoint};
use crate::vision::map::{Yardsticks, survey};
use crate::vision::photo::Photo;
use std::path::Path;

#[test]
fn a_snap_moves_the_games_hedge_to_where_it_shows_it_and_the_ruler_stops_on_its_top() {
    let sample = Path::new(env!("CARGO_MANIFEST_DIR")).join("samples/walk");
    let (shots, jpeg) =
        (read_walk(&[sample.join("walk")]).unwrap().0, std::fs::read(sample.join("photos/02.jpg")).unwrap());
    let size = Yardsticks { size_in: Some([72.0, 48.0]), ..Yardsticks::default() };
    let mapped = survey(&Vec::from_iter(&shots), &size, &Default::default()).unwrap();
    let club = Club::open();
    let session = club.tasks.session(Game::on_map(&mapped, Vec::new(), None).unwrap()).unwrap();
    club.server.show(Some(&session), LengthUnit::Inch);

    let placed = mapped.table.for_photo(&Photo::decode(&jpeg, "snap").unwrap()).unwrap();
    let on_the_hedge = Pointed::clicked(PixelPoint::new(380.0, 940.0), 1.0);
    let (at, height_in) = on_the_hedge.spot(&placed, &session.snapshot(Player::Table).view.state).unwrap();
    assert!((0.25..0.7).contains(&height_in), "{height_in}");

    let hedge = mapped.terrain.pieces_at(at).find(|piece| piece.kind == Kind::Hedge).unwrap();
    let elsewhere = hedge.carried(|corner| at.offset(at.y - corner.y + 1.0, corner.x - at.x));
    session.send(Player::Table, Command::ReplacePiece(elsewhere)).unwrap();
    let mut phone = club.phone("snapper");
    phone.ask("photo", "to=snap", Some(&jpeg)).unwrap();
    phone.wait_for_work().unwrap();
    let now = session.snapshot(Player::Table).view.state.terrain.get(hedge.id).unwrap().outline.clone();
    assert!(polygon::farthest_apart(&now, &hedge.outline) < 0.3, "{now:?} for {:?}", hedge.outline);
}
