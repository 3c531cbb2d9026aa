//! A small dialog for choosing a file to open or to save.

use super::theme::{ACCENT, BAD, TEXT};
use super::widgets::{chip, coloured, entered, field, note};
use crate::units::sentence;
use egui::{Button, Context, Id, Modal, RichText, ScrollArea, Ui};
use std::path::{Path, PathBuf};

#[derive(Clone, Debug, PartialEq)]
pub enum Want {
    /// A file with one of these endings; any file if there are none.
    Open(&'static [&'static str]),
    Folder,
    /// With the name to suggest.
    Save(String),
}

pub enum Answer {
    Chosen(PathBuf),
    Cancelled,
}

pub struct Browser {
    title: String,
    want: Want,
    folder: PathBuf,
    /// Names, folders first; true for a folder.
    entries: Vec<(bool, PathBuf)>,
    typed: String,
    problem: Option<String>,
    /// The existing file that the player has been warned about.
    replacing: Option<PathBuf>,
}

impl Browser {
    pub fn new(title: &str, want: Want, folder: &Path) -> Self {
        let typed = if let Want::Save(name) = &want { name.clone() } else { String::new() };
        let mut browser = Self {
            title: title.into(),
            want,
            folder: folder.into(),
            entries: Vec::new(),
            typed,
            problem: None,
            replacing: None,
        };
        browser.enter(folder.into());
        browser
    }

    fn enter(&mut self, folder: PathBuf) {
        let listing = match folder.read_dir() {
            Ok(listing) => listing,
            Err(cause) => return self.problem = Some(format!("cannot look in {}: {cause}", folder.display())),
        };
        let wanted = |path: &Path| match &self.want {
            Want::Open([]) | Want::Folder => true,
            Want::Open(endings) => {
                endings.iter().any(|ending| path.extension().is_some_and(|its| its.eq_ignore_ascii_case(ending)))
            }
            Want::Save(name) => path.extension() == Path::new(name).extension(),
        };
        self.entries = (listing.flatten())
            .filter(|entry| !entry.file_name().to_string_lossy().starts_with('.'))
            .map(|entry| (entry.path().is_dir(), entry.path()))
            .filter(|(is_folder, path)| *is_folder || wanted(path))
            .collect();
        self.entries.sort_by_cached_key(|(is_folder, path)| (!is_folder, path.to_string_lossy().to_lowercase()));
        (self.folder, self.problem, self.replacing) = (folder, None, None);
    }

    pub fn show(&mut self, ctx: &Context) -> Option<Answer> {
        let modal = Modal::new(Id::unique("browser")).frame(egui::Frame::window(&ctx.global_style())).show(ctx, |ui| {
            ui.set_width(760.0);
            ui.heading(&self.title);
            self.places(ui);
            let clicked = self.listing(ui);
            self.footer(ui).or(clicked.map(Answer::Chosen))
        });
        if modal.should_close() { Some(Answer::Cancelled) } else { modal.inner }
    }

    fn places(&mut self, ui: &mut Ui) {
        let places = [
            ("↑ Up", self.folder.parent().map(Path::to_owned)),
            ("Home", dirs::home_dir()),
            ("Desktop", dirs::desktop_dir()),
            ("Pictures", dirs::picture_dir()),
            ("Downloads", dirs::download_dir()),
            ("Documents", dirs::document_dir()),
        ];
        ui.horizontal(|ui| {
            for (name, place) in places {
                if let Some(place) = place.filter(|place| chip(ui, *place == self.folder, name).clicked()) {
                    self.enter(place);
                }
            }
        });
        note(ui, self.folder.display().to_string());
    }

    fn listing(&mut self, ui: &mut Ui) -> Option<PathBuf> {
        let mut clicked = None;
        let area = ScrollArea::vertical().id_salt(&self.folder).auto_shrink(false);
        area.min_scrolled_height(350.0).max_height(350.0).show_rows(ui, 36.0, self.entries.len(), |ui, rows| {
            if self.entries.is_empty() {
                note(ui, "Nothing of that kind is in this folder.");
            }
            for (is_folder, path) in &self.entries[rows] {
                let name = path.file_name().unwrap_or_default().to_string_lossy();
                let text = if *is_folder {
                    RichText::new(format!("{name}/")).color(ACCENT)
                } else {
                    RichText::new(name).color(TEXT)
                };
                let button = Button::new(text).truncate().frame_when_inactive(false);
                if ui.add(button.min_size([ui.available_width(), 36.0].into())).clicked() {
                    clicked = Some((*is_folder, path.clone()));
                }
            }
        });
        match (clicked?, &self.want) {
            ((true, folder), _) => self.enter(folder),
            ((false, file), Want::Open(_)) => return Some(file),
            ((false, file), Want::Save(_)) => self.typed = file.file_name()?.to_string_lossy().into(),
            (_, Want::Folder) => {}
        }
        None
    }

    fn footer(&mut self, ui: &mut Ui) -> Option<Answer> {
        if let Some(problem) = &self.problem {
            coloured(ui, BAD, sentence(problem));
        }
        let verb = match self.want {
            Want::Open(_) => "Open",
            Want::Folder => "Use this folder",
            Want::Save(_) if self.replacing.is_some() => "Replace",
            Want::Save(_) => "Save",
        };
        let footer = ui.horizontal(|ui| {
            let name = field(ui, "File name", &mut self.typed, "or type a name or a path", 470.0);
            if name.changed() {
                (self.problem, self.replacing) = (None, None);
            }
            if ui.button("Cancel").clicked() {
                return Some(Answer::Cancelled);
            }
            (chip(ui, true, verb).clicked() || entered(ui, &name)).then(|| self.confirm()).flatten().map(Answer::Chosen)
        });
        footer.inner
    }

    fn confirm(&mut self) -> Option<PathBuf> {
        let typed = self.typed.trim();
        let home = typed.strip_prefix("~/").zip(dirs::home_dir()).map(|(rest, home)| home.join(rest));
        let mut path = home.unwrap_or_else(|| self.folder.join(typed));
        match &self.want {
            Want::Folder if path.is_dir() => return Some(path),
            Want::Open(_) if path.is_file() => return Some(path),
            _ if path.is_dir() => {
                self.typed.clear();
                self.enter(path);
            }
            Want::Save(suggested) => {
                if path.extension().is_none() {
                    path.set_extension(Path::new(suggested).extension().unwrap_or_default());
                }
                if !path.exists() || self.replacing.as_ref() == Some(&path) {
                    return Some(path);
                }
                self.problem = Some(format!("there is already a {}; replace it, or type another name", path.display()));
                self.replacing = Some(path);
            }
            _ => self.problem = Some(format!("there is no {}; check the name", path.display())),
        }
        None
    }
}
