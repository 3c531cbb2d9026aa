//! Slow work on a thread of its own, so that no screen waits.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::mpsc::{Receiver, channel};

/// Called from any thread when there is something new to show.
pub type Wake = Arc<dyn Fn() + Send + Sync>;

/// Dropping it discards the answer.
pub struct Job<T>(Option<Receiver<Result<T, String>>>);

impl<T> Default for Job<T> {
    fn default() -> Self {
        Self(None)
    }
}

impl<T: Send + 'static> Job<T> {
    pub fn start(wake: &Wake, work: impl FnOnce() -> crate::game::Result<T> + Send + 'static) -> Self {
        let (reply, answer) = channel();
        let wake = wake.clone();
        crate::host::spawn(move || {
            let outcome = match catch_unwind(AssertUnwindSafe(work)) {
                Ok(outcome) => outcome.map_err(|error| error.to_string()),
                Err(_) => Err("that step failed inside tablesight; the game is safe, so try it again".into()),
            };
            give_back_memory();
            if reply.send(outcome).is_ok() {
                wake();
            }
        });
        Self(Some(answer))
    }

    pub fn is_running(&self) -> bool {
        self.0.is_some()
    }

    /// Lets it finish, for when the program ends.
    pub fn wait(self) {
        self.0.map(|answer| answer.recv());
    }

    /// The answer, once.
    pub fn finished(&mut self) -> Option<Result<T, String>> {
        let outcome = self.0.as_ref()?.try_recv().ok()?;
        self.0 = None;
        Some(outcome)
    }
}

/// glibc keeps what each thread has freed, and every job runs on a new one.
pub fn give_back_memory() {
    // SAFETY: it takes no pointer, and any thread may call it.
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    unsafe {
        libc::malloc_trim(0);
    }
}
