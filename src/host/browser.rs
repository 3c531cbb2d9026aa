//! A browser's worker, which has one thread, no fonts to lend, and JavaScript's clock.

pub fn now_ms() -> i64 {
    js_sys::Date::now() as i64
}

pub fn time_zone() -> jiff::tz::TimeZone {
    let seconds_ahead = -60.0 * js_sys::Date::new_0().get_timezone_offset();
    jiff::tz::Offset::from_seconds(seconds_ahead as i32).unwrap_or(jiff::tz::Offset::UTC).to_time_zone()
}

pub fn load_system_fonts(_: &mut cosmic_text::fontdb::Database) {}

pub fn apart<T: Send>(work: impl FnOnce() -> T + Send) -> Option<T> {
    Some(work())
}
