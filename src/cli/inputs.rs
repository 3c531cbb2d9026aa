//! No command writes over a file that it reads. This is judged from the arguments alone, so it holds for every command.

use super::parse::RulesChoice;
use crate::app::is_same_file;
use crate::game::Result;
use clap::{ArgMatches, Command};
use std::path::PathBuf;

/// The options that name a file to write. Every other path is read.
const WRITTEN: [&str; 4] = ["output", "grid", "terrain-out", "plan"];

pub fn keep(command: &Command, matches: &ArgMatches) -> Result<()> {
    if let Some((inner, matches)) =
        matches.subcommand().and_then(|(name, it)| Some((command.find_subcommand(name)?, it)))
    {
        return keep(inner, matches);
    }
    let (mut written, mut read) = (Vec::new(), Vec::new());
    for argument in command.get_arguments() {
        let paths = matches.try_get_many::<PathBuf>(argument.get_id().as_str()).into_iter().flatten().flatten();
        if argument.get_long().is_some_and(|long| WRITTEN.contains(&long)) { &mut written } else { &mut read }
            .extend(paths);
        if let Ok(Some(RulesChoice::File(path))) = matches.try_get_one(argument.get_id().as_str()) {
            read.push(path);
        }
    }
    for (place, path) in written.iter().enumerate() {
        let holds_it = |folder: &PathBuf| {
            let is_link_in = |name| is_same_file(&folder.join(name), path);
            path.file_name().is_some_and(is_link_in) || path.ancestors().any(|above| is_same_file(folder, above))
        };
        let is_read = |input: &&PathBuf| is_same_file(input, path) || (holds_it(input) && crate::app::is_photo(path));
        if read.iter().any(is_read) {
            return Err(format!(
                "{} is read by this command, and would be lost; write to another name",
                path.display()
            )
            .into());
        } else if written[..place].iter().any(|other| other == path || is_same_file(other, path)) {
            return Err(format!("{} is given for two outputs; give each a name of its own", path.display()).into());
        }
    }
    Ok(())
}
