use super::play::{NEAR_THE_SCOUT, SCOUT};
use super::*;
use crate::table::{Kind, Piece};

impl Player {
    /// Waits for the piece that a gesture makes.
    pub fn makes_a_piece(&mut self, gesture: impl FnOnce(&mut Self)) -> Piece {
        let before = self.state().terrain.pieces().len();
        gesture(self);
        self.wait_until(|player| player.state().terrain.pieces().len() > before);
        self.last_piece()
    }

    fn last_piece(&self) -> Piece {
        self.state().terrain.pieces().last().unwrap().clone()
    }

    fn on_wall(&self, at: [f64; 2]) -> Pos2 {
        self.place(at.into(), Kind::Wall.usual_height_in())
    }
}

#[test]
fn a_wall_drawn_mid_game_gives_cover_and_can_be_moved_away() {
    let mut player = Player::at_the_sample();
    player.press("Terrain");
    player.press("Wall");
    player.makes_a_piece(|player| player.drag(player.on_wall([13.0, 11.0]), player.on_wall([13.0, 13.3])));
    player.press("Play");
    player.aim(SCOUT, NEAR_THE_SCOUT);
    player.expect("hard cover");
    player.press("Terrain");
    let wall = player.on_wall([13.0, 12.2]);
    player.drag(wall, wall - egui::vec2(0.0, 90.0));
    player.press("Play");
    assert!(!player.sees("hard cover"));
}

#[test]
fn an_l_is_a_wall_with_a_bend_whether_it_is_drawn_or_clicked() {
    let mut player = Player::at_the_sample();
    player.press("Terrain");
    player.press("Wall");
    let corners = [[2.0, 5.0], [7.0, 5.0], [7.0, 8.0]].map(|at| player.on_wall(at));
    let drawn = player.makes_a_piece(|player| player.stroke(&corners));
    player.press("Remove it");
    let clicked = player.makes_a_piece(|player| {
        corners.into_iter().for_each(|at| player.click(at));
        player.click(corners[2]);
    });
    for wall in [drawn, clicked] {
        assert!(wall.outline.len() == 6 && (1.3..5.7).contains(&wall.area()), "{wall:?}");
        assert!(
            !wall.contains(TablePoint::new(5.5, 6.0))
                && wall.gap_to(&crate::table::Footprint::round([7.0, 5.0].into(), 0.6)) == 0.0
        );
    }
}

#[test]
fn a_proposal_is_mended_by_its_side_and_given_up_for_the_next() {
    let mut player = Player::at_the_sample();
    player.press("Terrain");
    let middle = player.place(TablePoint::new(5.0, 13.0), 0.0);
    player.click(middle);
    player.press("Remove it");
    let wood = player.makes_a_piece(|player| player.click(middle));
    let side = player.place(wood.outline[0].towards(wood.outline[1], 0.5), 0.0);
    player.drag(side, side + (side - middle) * 0.3);
    assert!(player.last_piece().area() > wood.area() + 0.2);
    player.press("Try another");
    assert!(crate::table::polygon::farthest_apart(&player.last_piece().outline, &wood.outline) > 0.4);
    player.type_into("Height", "2 1/2");
    assert_eq!((player.last_piece().height_in, player.state().terrain.pieces().len()), (2.5, 7));
}

#[test]
fn a_base_rises_with_a_hill_drawn_round_it_and_stays_put_in_the_picture() {
    let mut player = Player::at_the_sample();
    let (before, pixel) = (player.state().troops.get(ON_THE_ROAD).unwrap().base, player.base_of(ON_THE_ROAD));
    player.press("Terrain");
    player.press("Hill");
    // The hand overshoots its start.
    let round = [[-26.0, -22.0], [22.0, -22.0], [22.0, 22.0], [-22.0, 22.0], [-22.0, -20.0], [-18.0, -28.0]];
    player.makes_a_piece(|player| player.stroke(&round.map(|by| pixel + by.into())));
    let after = player.state().troops.get(ON_THE_ROAD).unwrap().base;
    assert_eq!(after.ground_in, Kind::Hill.usual_height_in());
    assert!(player.place(after.footprint.at, after.ground_in).distance(pixel) < 0.01);
    assert!(after.footprint.at.x < before.footprint.at.x - 0.3 && after.footprint.size_in < before.footprint.size_in);
}

#[test]
fn last_times_terrain_is_offered_without_the_piece_that_has_gone() {
    let folder = tempfile::tempdir().unwrap();
    let (games, tonight) = (folder.path().join("memory/games"), folder.path().join("tonight.tablesight"));
    std::fs::create_dir_all(&games).unwrap();
    let mut last_time = at_the_crossroads(Vec::new());
    let gone = Piece::block(Kind::Building, 2.5, [3.0, 4.0, 8.0, 7.0]);
    last_time.apply(crate::game::Player::Table, crate::game::Command::AddPiece(gone)).unwrap();
    // It was in last time's picture, and troops have moved since.
    let mut photo = sample::photo(3).unwrap();
    let roof = CALIBRATION.image_from_table(TablePoint::new(3.0, 4.0), 2.5).unwrap();
    let mut pixels = photo.photo.pixels.clone();
    let red = image::RgbImage::from_pixel(205, 122, image::Rgb([170, 60, 50]));
    image::imageops::replace(&mut pixels, &red, roof.x as i64, roof.y as i64);
    photo.photo = Arc::new(crate::vision::photo::Photo::from_pixels(pixels));
    crate::game::tests::show(&mut last_time, &photo);
    last_time.save_as(&games.join("last time.tablesight"), Existing::Refuse).unwrap();
    crate::game::tests::measuring(Vec::new(), Default::default()).save_as(&tonight, Existing::Refuse).unwrap();

    let mut player = Player::open(folder, Some(tonight));
    player.wait_for("Measure a shot");
    player.press("Terrain");
    player.wait_for("Of last time's 8 pieces, 7 stand where they did");
    player.press("Use them");
    assert_eq!(player.state().terrain.pieces(), sample::survey().unwrap().terrain().pieces());
}

#[test]
fn a_road_that_starts_on_the_last_one_leaves_it_as_it_is() {
    let mut player = Player::at_the_sample();
    player.press("Terrain");
    player.press("Road");
    let [from, to] = [[2.0, 5.0], [9.0, 5.0]].map(|at| player.place(at.into(), 0.0));
    let first = player.makes_a_piece(|player| player.drag(from, to));
    let corner = player.place(first.outline[0], 0.0);
    player.makes_a_piece(|player| player.drag(corner, corner + egui::vec2(0.0, 90.0)));
    assert_eq!(player.state().terrain.get(first.id), Some(&first));
}
