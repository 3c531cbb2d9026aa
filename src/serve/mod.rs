//! A laptop's phones: a small web server, with their page built in.

mod address;
mod guard;
mod host;
mod listen;
mod lobby;
mod routes;
#[cfg(test)]
mod tests;

pub use address::{IF_IT_DOES_NOT_OPEN, Invitation, USUAL_PORT};

use crate::app::{Session, Tasks};
use crate::game::Result;
use crate::units::LengthUnit;
use host::Host;
use std::net::{SocketAddr, TcpListener};
use std::sync::Arc;
use tokio::runtime::{Builder, Runtime};

/// A phone uses one at a time, and so none can take another's.
const BLOCKING_THREADS: usize = lobby::MOST_PHONES + 2;

/// It listens until it is dropped.
pub struct Server {
    host: Arc<Host>,
    bound: SocketAddr,
    runtime: Option<Runtime>,
}

impl Server {
    pub fn start(address: SocketAddr, tasks: Tasks) -> Result<Self> {
        let listener = TcpListener::bind(address).map_err(|cause| {
            format!("cannot listen on {address} ({cause}); give an address of this computer, and a free port or 0")
        })?;
        listener.set_nonblocking(true)?;
        let runtime = Builder::new_multi_thread()
            .worker_threads(1)
            .max_blocking_threads(BLOCKING_THREADS)
            .enable_all()
            .build()?;
        let (bound, host) = (listener.local_addr()?, Arc::new(Host::new(tasks)));
        let listener = runtime.block_on(async { tokio::net::TcpListener::from_std(listener) })?;
        runtime.spawn(listen::accept(listener, routes::all(host.clone())));
        Ok(Self { host, bound, runtime: Some(runtime) })
    }

    /// One for each address that it can be reached at, the likeliest first.
    pub fn invitations(&self) -> Vec<Invitation> {
        address::invitations(self.bound, &self.host.lobby().key)
    }

    /// Shuts every phone out until it scans the new code.
    pub fn change_key(&self) {
        *self.host.lobby() = Default::default();
        self.host.changed();
    }

    /// How many have been heard from lately.
    pub fn phones(&self) -> usize {
        self.host.lobby().present()
    }

    /// The game that phones see from now on, and the unit that they see it in.
    pub fn show(&self, game: Option<&Session>, unit: LengthUnit) {
        self.host.show(game, unit);
    }

    /// A game that a phone has started from its photo, once.
    pub fn take_started(&self) -> Option<Session> {
        self.host.take_started()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        // A scan under way is not waited for, but the game and its camera are let go at once.
        self.host.show(None, LengthUnit::Inch);
        self.runtime.take().into_iter().for_each(Runtime::shutdown_background);
    }
}
