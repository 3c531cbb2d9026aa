//! The desktop window.

pub fn run() -> Result<(), Box<dyn std::error::Error>> {
    Err("this build has no window; see `tablesight --help`".into())
}

pub fn run_on(_file: Option<std::path::PathBuf>) -> Result<(), Box<dyn std::error::Error>> {
    run()
}
