//! `serve`: the phones' page, with no window.

use super::{Output, printable};
use crate::app::{Keeper, News, Store, Tasks};
use crate::game::{Command, Game, Player, Result, sample};
use crate::serve::{IF_IT_DOES_NOT_OPEN, Invitation, Server, USUAL_PORT};
use crate::units::LengthUnit;
use std::io::IsTerminal;
use std::net::{Ipv4Addr, SocketAddr};
use std::path::PathBuf;
use std::sync::{Arc, mpsc};

#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  tablesight serve --demo\n  tablesight serve friday.tablesight --listen 0.0.0.0:8642"
)]
pub struct Arguments {
    /// A saved game to play on. With none, phones snap and measure, and may start a game
    #[arg(group = "shown")]
    game: Option<PathBuf>,
    /// Play the sample game, which is not saved
    #[arg(long, group = "shown")]
    demo: bool,
    /// Where to listen. 0.0.0.0 lets phones join; port 0 picks a free one
    #[arg(long, value_name = "ADDRESS:PORT", default_value_t = (Ipv4Addr::LOCALHOST, USUAL_PORT).into())]
    listen: SocketAddr,
    /// Show no range until a shot is declared
    #[arg(long, requires = "shown")]
    no_premeasuring: bool,
}

/// It returns only if it cannot start.
pub fn run(arguments: &Arguments, output: Output) -> Result<()> {
    let (wake, woken) = mpsc::sync_channel(1);
    let (games_folder, problem) = Store::usual_games_folder();
    problem.into_iter().for_each(|problem| output.warn(problem));
    let tasks = Tasks::new(Arc::new(move || _ = wake.try_send(())), games_folder);
    let server = Server::start(arguments.listen, tasks.clone())?;
    let game = if arguments.demo { Some(sample::begin()) } else { arguments.game.as_deref().map(Game::resume) };
    let mut session = game.map(|game| tasks.session(game?)).transpose()?;
    if let Some(session) = &session {
        session.set_saved(!arguments.demo);
        session.send(Player::Table, Command::NoPremeasuring(arguments.no_premeasuring))?;
    }
    let keeper = Keeper::default();
    keeper.follow(session.as_ref());
    keeper.finish_if_stopped();
    server.show(session.as_ref(), LengthUnit::Inch);
    invite(&server.invitations())?;
    let mut is_file_told = true;
    for () in woken {
        if let Some(started) = server.take_started() {
            keeper.follow(Some(&started));
            (session, is_file_told) = (Some(started), false);
        }
        if !is_file_told && let Some(file) = session.as_ref().and_then(|it| it.snapshot(Player::Table).file) {
            eprintln!("A phone started a game, saved in {}", printable(file.display()));
            is_file_told = true;
        }
        for news in session.iter().flat_map(|session| session.take_news()) {
            match news {
                News::Said(words) => eprintln!("{}", printable(words)),
                News::Failed(failure) => output.warn(failure),
                News::Found(_) => {}
            }
        }
    }
    Ok(())
}

/// Only the address goes to stdout, for a script to read.
fn invite(invitations: &[Invitation]) -> Result<()> {
    let Some((first, others)) = invitations.split_first() else { return Ok(()) };
    Output { json: false }.reply(&(), &first.url)?;
    let (dark_on_light, plain) = if std::io::stderr().is_terminal() { ("\x1b[30;107m", "\x1b[0m") } else { ("", "") };
    first.drawn().lines().for_each(|line| eprintln!("{dark_on_light}{line}{plain}"));
    others.iter().for_each(|other| eprintln!("On another of this computer's networks: {}", other.url));
    if first.address.ip().is_loopback() {
        eprintln!(
            "Only this computer can open that. For phones, join a network and give --listen 0.0.0.0:{USUAL_PORT}."
        );
    } else {
        eprintln!("{IF_IT_DOES_NOT_OPEN}");
    }
    eprintln!("Ctrl+C stops it. The next start has a new code, which shuts out everyone who has this one.");
    Ok(())
}
