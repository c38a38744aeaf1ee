//! What the panels ask for. It is done between frames, so that they all see the same text.

use super::app::{Editor, SidePanel};
use super::assets::Asset;
use super::gallery::Gallery;
use super::outline::{Kind, Outline};
use super::{findings, starters};
use crate::tools::document::{Address, Files};
use crate::tools::scene::staging;

pub(super) enum Command {
    Set(Address, String),
    /// Takes a field, an item or an entry out of the text.
    Unset(Address),
    Push(Address, String),
    /// As `Push`, and selects what it adds.
    Add(Address, String),
    UseAsset(Address, Asset),
    /// Sets fields of the scene's play of the effect that is showing.
    Place(Vec<(&'static str, String)>),
    Rename(Address, String),
    Duplicate(Address),
    Delete(Address),
    /// Moves an item to where its neighbour is.
    Swap(Address, Address),
    /// Selects a row, and plays an effect that has it. The second is one that does.
    Select(Address, Option<Address>),
    /// Opens the gallery on a section. An action that uses the new thing goes into the list.
    Browse(&'static str, Option<Address>),
    /// Adds an entry of the catalogue, or an empty thing, in place of what was last tried.
    Try(Option<usize>),
    /// Closes the gallery, and keeps what was tried or takes it back.
    CloseGallery {
        keeps: bool,
    },
    Undo,
    Redo,
}

impl Editor {
    /// Makes an edit. If it is refused, the user is told why.
    fn change<T>(&mut self, change: impl FnOnce(&mut Files) -> Result<T, String>) -> Option<T> {
        let outcome = self.document.edit(Some(self.gesture), change);
        self.note_edit();
        outcome.map_err(|reason| self.tell(reason, true)).ok()
    }

    /// Makes an edit that may renumber actions and rules, and selects what it gives.
    fn rearrange(&mut self, change: impl FnOnce(&mut Files) -> Result<Address, String>) {
        if let Some(address) = self.change(change) {
            self.forget_numbered_mutes();
            self.select(address, None);
        }
    }

    fn forget_numbered_mutes(&mut self) {
        let is_named =
            |address: &Address| address.steps().len() == 2 && address.section() != "rules";
        self.preview.muted.retain(is_named);
        self.preview.soloed.take_if(|soloed| !is_named(soloed));
    }

    pub fn obey(&mut self, command: Command) {
        match command {
            Command::Set(address, value) => {
                _ = self.change(|files| files.put_value(&address, &value))
            }
            Command::Unset(address) => _ = self.change(|files| files.remove(&address)),
            Command::Push(list, value) => _ = self.change(|files| files.push(&list, &value)),
            Command::Add(list, value) => self.rearrange(|files| files.push(&list, &value)),
            Command::UseAsset(address, asset) => self.use_asset(&address, &asset),
            Command::Place(fields) => {
                let effect = self.preview.root();
                let staged = staging(self.library.defs(), effect.last()).map(|(index, _)| index);
                self.change(|files| starters::place(files, effect.last(), staged, &fields));
            }
            Command::Rename(address, name) => self.rename(&address, &name),
            Command::Duplicate(address) => self.rearrange(|files| duplicate(files, &address)),
            Command::Delete(address) => self.delete(&address),
            Command::Swap(item, other) => {
                self.rearrange(|files| files.swap([&item, &other]).map(|()| other.clone()))
            }
            Command::Select(address, root) => {
                self.select(address, root);
                if matches!(self.side_panel, SidePanel::Gallery(_)) {
                    self.side_panel = SidePanel::Inspector;
                }
            }
            Command::Browse(section, list) => {
                // The new thing is tried in what it is added to, which may not be playing.
                if let Some(list) = &list {
                    self.select(list.clone(), None);
                }
                self.side_panel =
                    SidePanel::Gallery(Gallery::new(section, list, self.preview.root()));
            }
            Command::Try(entry) => self.try_entry(entry),
            Command::CloseGallery { keeps } => {
                if !keeps {
                    self.take_back_trial();
                }
                self.side_panel = SidePanel::Inspector;
            }
            Command::Undo | Command::Redo => {
                match command {
                    Command::Undo => self.document.undo(),
                    _ => self.document.redo(),
                }
                self.forget_numbered_mutes();
                self.note_edit();
            }
        }
    }

    pub fn select(&mut self, address: Address, root: Option<Address>) {
        let files = self.document.files();
        let address = findings::owner(files, &address).unwrap_or(address);
        let mut outline = Outline::new(files);
        let mut has_it = |root: &Address| {
            let branch = files.slot(root).map(|root| outline.branch(&root));
            branch.iter().flatten().any(|row| row.address == address)
        };
        let effects = files
            .section("effects")
            .into_iter()
            .map(|effect| effect.address);
        let mut roots = [self.preview.root(), address.first(2), address.first(1)]
            .into_iter()
            .chain(effects);
        let is_root = |root: &Address| {
            matches!(
                (root.section(), root.steps().len()),
                ("effects", 2) | ("scene", 1)
            )
        };
        let root = root.or_else(|| roots.find(|root| is_root(root) && has_it(root)));
        if let Some(root) = root.filter(|root| *root != self.preview.root()) {
            self.preview.show(&root);
            self.needs_run = true;
        }
        self.tree.reveal(&address);
        self.inspector.forget_order();
        self.selection = address;
    }

    fn rename(&mut self, address: &Address, name: &str) {
        let Some(renamed) = self.change(|files| files.rename(address, name)) else {
            return;
        };
        if let Some(solo) = &mut self.preview.solo
            && *address == Address::new(["effects", &solo.effect])
        {
            name.clone_into(&mut solo.effect);
        }
        if self.preview.muted.remove(address) {
            self.preview.muted.insert(renamed.clone());
        }
        if self.selection == *address {
            self.selection = renamed;
        }
    }

    fn delete(&mut self, address: &Address) {
        let kind = self
            .document
            .files()
            .slot(address)
            .and_then(|slot| Kind::of(&slot));
        let row = self
            .preview
            .branch
            .iter()
            .find(|row| row.address == *address);
        let parent = row.and_then(|row| self.preview.branch.get(row.parent?));
        let next = parent
            .filter(|_| !kind.is_some_and(Kind::has_name))
            .map_or(self.preview.root(), |row| row.address.clone());
        let uses = self.change(|files| match kind {
            Some(kind) if kind.has_name() => files.delete(address),
            Some(Kind::Action | Kind::Rule | Kind::Staging) => files.remove(address).map(|()| 0),
            _ => Err("this cannot be deleted".to_owned()),
        });
        let Some(uses) = uses else { return };
        if uses > 0 {
            let plural = if uses == 1 { "" } else { "s" };
            self.tell(
                format!(
                    "Deleted \"{}\" and {uses} use{plural} of it.",
                    address.last()
                ),
                false,
            );
        }
        self.forget_numbered_mutes();
        self.selection = next;
    }

    fn use_asset(&mut self, address: &Address, asset: &Asset) {
        let catalogue = self.catalogue.clone();
        let disk = self.document.disk.clone();
        self.change(|files| {
            let path = match asset {
                Asset::Own(path) => path.clone(),
                Asset::Bundled(path) => catalogue.adopt(files, &disk, path),
            };
            let holder = files
                .slot(&address.parent())
                .ok_or("it is no longer there")?;
            let written = format!("{:?}", holder.file.path_to(&path));
            let flipbook = holder
                .child("flipbook")
                .filter(|_| address.last() == "texture");
            let flipbook = flipbook.map(|flipbook| flipbook.address);
            files.put_value(address, &written)?;
            // A bundled sheet of frames is no use without its grid, and a still is spoilt by one.
            match (flipbook, catalogue.grid_of(asset.path())) {
                (Some(flipbook), Some([1, 1])) => files.remove(&flipbook),
                (Some(flipbook), Some([columns, rows])) => {
                    files.put_value(&flipbook.join("columns"), &columns.to_string())?;
                    files.put_value(&flipbook.join("rows"), &rows.to_string())
                }
                _ => Ok(()),
            }
        });
    }

    fn take_back_trial(&mut self) {
        if let SidePanel::Gallery(gallery) = &mut self.side_panel
            && gallery.trial.take().is_some()
        {
            let root = gallery.root.clone();
            self.document.undo();
            self.note_edit();
            self.select(root.clone(), Some(root));
        }
    }

    fn try_entry(&mut self, entry: Option<usize>) {
        self.take_back_trial();
        let SidePanel::Gallery(gallery) = &self.side_panel else {
            return;
        };
        let section = gallery.section;
        let list = gallery.list.clone();
        let catalogue = self.catalogue.clone();
        let disk = self.document.disk.clone();
        let added = self.change(|files| {
            catalogue.add(
                files,
                &disk,
                section,
                entry.map(|index| &catalogue.entries()[index]),
                list.as_ref(),
            )
        });
        let Some(added) = added else { return };
        self.select(added, None);
        self.preview.restart();
        if let SidePanel::Gallery(gallery) = &mut self.side_panel {
            gallery.trial = Some(entry);
        }
    }
}

/// An effect's copy is also put on the stage as the original is.
fn duplicate(files: &mut Files, address: &Address) -> Result<Address, String> {
    let kind = files.slot(address).and_then(|slot| Kind::of(&slot));
    if matches!(kind, None | Some(Kind::Scene | Kind::Section)) {
        return Err("this cannot be duplicated".to_owned());
    }
    let copy = files.duplicate(address)?;
    let play = starters::play_of(files, address.last()).filter(|_| kind == Some(Kind::Effect));
    if let Some(play) = play.map(|play| play.address) {
        let play = files.duplicate(&play)?;
        files.set(&play.join("effect"), &format!("{:?}", copy.last()))?;
    }
    Ok(copy)
}
