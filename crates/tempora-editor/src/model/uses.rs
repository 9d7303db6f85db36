//! Finds what else an edit would cost, before something that is in use is removed.

use std::io;
use std::path::{Path, PathBuf};

use tempora::assets::document::{Document, MachineDoc};
use tempora::assets::{Disk, FileSource, LoadError, Loader};

use super::asset::count;
use super::{Edit, Library, OpenFile, play, steps};

impl OpenFile {
    /// What would be lost or broken along with whatever an edit removes, each as a sentence: steps
    /// of timelines, conditions of machines, this file, and the others in `library` that use it.
    pub fn costs(&self, edit: &Edit, library: &Library) -> Vec<String> {
        let before = self.document();
        let after = edit.may_remove().then(|| self.edited(edit.clone(), before).ok()).flatten();
        let Some(after) = after.filter(|after| !edit.replaces() || parts(after) < parts(before))
        else {
            return Vec::new();
        };
        let mut costs = Vec::new();
        if !matches!(edit, Edit::Steps { .. }) {
            for (name, old) in before.timelines.iter() {
                let kept = after.timelines.get(name).map(steps::count);
                let lost =
                    kept.map(|kept| steps::count(old).saturating_sub(kept)).filter(|&it| it > 0);
                costs.extend(lost.map(|lost| {
                    format!("The timeline {name} would lose {}.", count(lost, "step", "steps"))
                }));
            }
        }
        for (name, old) in before.machines.iter() {
            let new = after.machines.get(name).filter(|new| new.params != old.params);
            let lost =
                new.map(|new| param_uses(old).saturating_sub(param_uses(new))).filter(|&it| it > 0);
            costs.extend(lost.map(|lost| {
                format!("The machine {name} reads it in {}.", count(lost, "place", "places"))
            }));
        }
        if matches!(edit, Edit::RemoveDefinition(_)) {
            let changed = before.entities.iter().zip(&after.entities);
            let users = changed
                .filter(|(old, new)| (&old.play, &old.animator) != (&new.play, &new.animator));
            let users = Some(users.count()).filter(|&it| it > 0);
            costs.extend(
                users.map(|it| format!("It is played by {}.", count(it, "entity", "entities"))),
            );
        }

        let check = |document| {
            let loaded =
                play::load(&mut Loader::new(Disk), self.loaded().ok(), document, &self.path);
            play::check(&loaded?)
        };
        if let (Err(error), Ok(())) = (check(&after), check(before)) {
            // A clip is emptied on the way to other frames, and says so itself.
            let is_emptied = after.clips.iter().any(|(_, clip)| clip.frames.is_empty());
            costs.extend(
                (!is_emptied).then(|| format!("This file would not play: {}", error.message())),
            );
        }
        for user in library.users_of(&self.path) {
            if let (Err(error), Ok(())) =
                (self.check_user(user, &after), self.check_user(user, before))
            {
                costs.push(format!("{} would not play: {}", user.display(), error.message()));
            }
        }
        costs
    }

    /// Checks another file, as if this one were saved as `document`.
    fn check_user(&self, user: &Path, document: &Document) -> Result<(), LoadError> {
        let source = AsIfSaved { path: Disk.canonical(&self.path), text: document.to_ron()? };
        let loaded = Loader::new(source).scene(user)?;
        play::check(&play::load(
            &mut Loader::new(Disk),
            Some(&loaded),
            loaded.root().document(),
            user,
        )?)
    }
}

fn param_uses(machine: &MachineDoc) -> usize {
    let states = || machine.states.iter().map(|(_, state)| state);
    let transitions = states().flat_map(|state| &state.transitions).chain(&machine.any_state);
    transitions.map(|it| it.when.len()).sum::<usize>()
        + states().filter(|it| it.by.is_some()).count()
}

/// How many parts a document has that others can rely on, among those that a form can remove.
fn parts(document: &Document) -> usize {
    let of_entities = document.entities.iter().map(|it| {
        let machine = it.animator.as_ref().is_some_and(|it| it.machine.is_some());
        let parts = [
            it.sprite.is_some(),
            it.animator.is_some(),
            it.camera.is_some(),
            it.label.is_some(),
            machine,
        ];
        parts.into_iter().filter(|&has| has).count() + it.emitters.len()
    });
    let markers =
        document.clips.iter().flat_map(|(_, clip)| &clip.frames).map(|it| it.markers.len());
    let of_sheets = document.sheets.iter().map(|(_, sheet)| sheet.clips.0.len());
    of_entities.chain(markers).chain(of_sheets).sum()
}

/// The disk, but with other text in one file.
struct AsIfSaved {
    path: PathBuf,
    text: String,
}

impl FileSource for AsIfSaved {
    fn read(&mut self, path: &Path, max_bytes: usize) -> io::Result<Vec<u8>> {
        match Disk.canonical(path) == self.path {
            true => Ok(self.text.clone().into()),
            false => Disk.read(path, max_bytes),
        }
    }

    fn list(&mut self, folder: &Path) -> io::Result<Vec<PathBuf>> {
        Disk.list(folder)
    }

    fn canonical(&mut self, path: &Path) -> PathBuf {
        Disk.canonical(path)
    }
}
