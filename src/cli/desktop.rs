//! What the program needs when it is started by a double click or a drop, and so has no terminal.

use clap::Command;
use std::ffi::OsString;
use std::path::Path;

/// Joins the terminal that started it, and says whether there is one.
pub fn join_terminal() -> bool {
    // SAFETY: it takes no pointer, and fails harmlessly with no terminal.
    #[cfg(windows)]
    unsafe {
        use windows_sys::Win32::System::Console::{ATTACH_PARENT_PROCESS, AttachConsole};
        AttachConsole(ATTACH_PARENT_PROCESS) != 0
    }
    // The errors of an app that Finder starts go nowhere.
    #[cfg(not(windows))]
    (!cfg!(target_os = "macos") || std::env::var_os("TERM").is_some())
}

pub fn show_failure(words: &str) {
    rfd::MessageDialog::new().set_level(rfd::MessageLevel::Error).set_title("tablesight").set_description(words).show();
}

/// Files that are dropped on the program, or opened with it, come with no command before them.
pub fn with_open(mut words: Vec<OsString>, command: &Command) -> Vec<OsString> {
    let is_file =
        |word: &OsString| command.find_subcommand(word).is_none() && word != "help" && Path::new(word).exists();
    if words.len() > 1 && words[1..].iter().all(is_file) {
        words.insert(1, "open".into());
    }
    words
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_files_that_exist_and_are_no_command_are_opened() {
        let command = Command::new("tablesight").subcommand(Command::new("docs"));
        let opens =
            |words: &[&str]| with_open(words.iter().map(Into::into).collect(), &command).contains(&"open".into());
        assert!(opens(&["tablesight", "README.md"]) && opens(&["tablesight", "README.md", "samples"]));
        assert!(
            !opens(&["tablesight"])
                && !opens(&["tablesight", "mesure", "README.md"])
                && !opens(&["tablesight", "docs"])
        );
    }
}
