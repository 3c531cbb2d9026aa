//! A comrade whose range straddles a limit is a close call, under every ruleset in which several fire as one.

use super::*;
use crate::game::Dispute;
use crate::table::Spread;
use crate::units::Length;

/// A leader 5 in from the foe, and a comrade at each of these ranges, whose places are known to 0.1 in.
fn firing(ruleset: &Ruleset, ranges_in: &[f64]) -> (Evening, Order) {
    let mut game = Evening::new(ruleset, Vec::new());
    let [foe, leader] = [game.add([36.0, 4.0], 1, "Zug", ""), game.add([42.0, 4.0], 0, "Section", "")];
    for (place, range_in) in (1..).zip(ranges_in) {
        let (sin, cos) = (0.4 * f64::from(place)).sin_cos();
        let base = man(36.0 + (range_in + 1.0) * cos, 4.0 + (range_in + 1.0) * sin);
        let spread = Spread { centre_in: 0.05, ..Spread::default() };
        let comrade = game.enlist(Base { spread, ..base }, 0, "Section", "");
        if *ruleset == Ruleset::OSTFRONT {
            game.act("allot", &[comrade, foe], "range=1in", &[]);
        }
    }
    let order = game.order("shoot", &[leader, foe], "");
    (game, order)
}

#[test]
fn each_comrade_at_a_limit_is_asked_about_and_fires_as_it_is_settled() {
    let club = Ruleset::parse(Ruleset::CLUB_EXAMPLE).unwrap();
    for (ruleset, limit_in) in
        [(Ruleset::BATTLERS, 18.0), (Ruleset::OSTFRONT, 10.0 / 2.54), (club.clone(), 22.0), (club, 11.0)]
    {
        let sure = |ranges_in: &[f64]| {
            let (mut game, order) = firing(&ruleset, ranges_in);
            let proposal = game.declare(order);
            assert!(proposal.close_call.is_none(), "{ruleset}");
            proposal.ruling.odds
        };
        let (mut game, order) = firing(&ruleset, &[limit_in + 0.02, limit_in - 0.03]);
        let mut call = game.declare(order).close_call;
        has(game.0.refusal(Player::Table, Command::Roll), "too close to call");
        let taped = Dispute::Taped(Length::from_inches(limit_in + 0.05));
        for (name, dispute) in [("Section #2", Dispute::Agreed { over: false }), ("Section #3", taped)] {
            assert_eq!(call.unwrap().comrade.unwrap().name, name, "{ruleset}");
            has(game.send(Command::Settle(dispute)), &format!("for {name}"));
            call = game.view().action.unwrap().proposal.close_call;
        }
        let settled = game.view().action.unwrap();
        assert!(settled.is_ready, "{ruleset}");
        assert_eq!(settled.proposal.ruling.odds, sure(&[limit_in - 0.5, limit_in + 0.5]), "{ruleset}");
        assert_ne!(settled.proposal.ruling.odds, sure(&[limit_in - 0.5; 2]), "{ruleset}");
        assert!(game.declare(settled.proposal.order.as_measured().unwrap()).close_call.is_some());
    }
}
