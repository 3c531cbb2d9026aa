//! `tablesight.com`, which a Windows terminal runs in place of `tablesight.exe`. It would not wait for that, since the
//! program has no console of its own.

use std::process::Command;

fn main() -> std::io::Result<()> {
    // The program hears Ctrl+C too, and saves before it ends.
    _ = ctrlc::set_handler(|| ());
    let program = std::env::current_exe()?.with_extension("exe");
    let ended = Command::new(program).args(std::env::args_os().skip(1)).status()?;
    std::process::exit(ended.code().unwrap_or(1))
}
