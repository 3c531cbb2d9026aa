//! A desktop system.

pub fn now_ms() -> i64 {
    jiff::Timestamp::now().as_millisecond()
}

pub fn time_zone() -> jiff::tz::TimeZone {
    jiff::tz::TimeZone::system()
}

pub fn load_system_fonts(fonts: &mut cosmic_text::fontdb::Database) {
    fonts.load_system_fonts();
}

/// Does the work on a thread that belongs to no pool, and waits. `None` if it panics.
pub fn apart<T: Send>(work: impl FnOnce() -> T + Send) -> Option<T> {
    std::thread::scope(|scope| scope.spawn(work).join().ok())
}

pub fn spawn(work: impl FnOnce() + Send + 'static) {
    std::thread::spawn(work);
}

pub fn judge_weights() -> &'static [u8] {
    include_bytes!("../../models/judge.onnx")
}
