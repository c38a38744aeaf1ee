//! The bundled things that new ones can start from, and adding one to the user's files.

use std::collections::BTreeMap;
use std::io::Read;
use std::sync::OnceLock;

use glam::Vec3;

use super::copier::Copier;
use super::outline::{Kind, Outline, Row, lineage};
use super::starters;
use crate::assets::{AssetSource, Memory, path};
use crate::tools::document::{Address, Files, Slot, first_free};

/// These name the fields that are most often wanted, since those that are set are shown first.
const EMPTY_SPRITE: &str = r##"(
    lifetime: 1, size: 0.3, grow: [1, 1], gravity: 0, blend: Additive, soft: 0.2, texture: None,
    color: ["#ffffff", "#ffffff00"],
)"##;
const EMPTY_BODY: &str = "(\n    physics: Swept, shape: Ball(radius: 0.1), lifetime: 4, gravity: 0, model: None, guidance: None,\n)";

/// A bundled definition.
pub(super) struct Entry {
    file: usize,
    pub address: Address,
    /// The name of the file that it is in, with no folder or ending.
    pub origin: String,
}

pub(super) struct Catalogue {
    pub source: Memory,
    pub paths: Vec<String>,
    /// Made when it is first needed, so that the editor opens sooner.
    index: OnceLock<Index>,
}

struct Index {
    /// Each bundled effect file, with its includes.
    files: Vec<Files>,
    entries: Vec<Entry>,
    grids: BTreeMap<String, [u32; 2]>,
}

/// The columns and rows of the flipbook among a record's fields.
pub(super) fn grid(holder: &Slot<'_>) -> [u32; 2] {
    let side = |name| holder.child("flipbook")?.child(name)?.read::<u32>();
    ["columns", "rows"].map(|name| side(name).unwrap_or(1).max(1))
}

impl Catalogue {
    pub fn new(bundled: Vec<(String, &'static [u8])>) -> Self {
        let source = bundled.iter().fold(Memory::new(), |source, (path, bytes)| {
            source.with(path, bytes)
        });
        Self {
            source,
            paths: bundled.into_iter().map(|(path, _)| path).collect(),
            index: OnceLock::new(),
        }
    }

    /// File by file, with the library and the scenes' shared parts before the scenes.
    pub fn entries(&self) -> &[Entry] {
        &self.index().entries
    }

    /// The grid that the bundled sprites cut a bundled texture into, if any of them uses it.
    pub fn grid_of(&self, texture: &str) -> Option<[u32; 2]> {
        self.index().grids.get(texture).copied()
    }

    fn index(&self) -> &Index {
        self.index.get_or_init(|| self.read_index())
    }

    fn read_index(&self) -> Index {
        let Self { source, paths, .. } = self;
        let mut scripts: Vec<_> = paths.iter().filter(|path| path.ends_with(".ron")).collect();
        scripts.sort_by_key(|&path| (!path.contains('/'), path));
        let files: Vec<_> = scripts
            .iter()
            .map(|path| Files::open(source, path))
            .collect();
        let mut entries = Vec::new();
        let mut grids = BTreeMap::new();
        for (file, (files, path)) in files.iter().zip(scripts).enumerate() {
            let mut outline = Outline::new(files);
            let all = ["effects", "sprites", "bodies", "sounds"]
                .into_iter()
                .flat_map(|section| files.section(section));
            for slot in all.filter(|slot| slot.file.path == *path) {
                if let Some(texture) = slot.child("texture").and_then(|texture| texture.asset()) {
                    grids.entry(texture).or_insert_with(|| grid(&slot));
                }
                if is_worth_copying(&outline.branch(&slot)) {
                    entries.push(Entry {
                        file,
                        address: slot.address,
                        origin: path::split(path).1.trim_end_matches(".ron").to_owned(),
                    });
                }
            }
        }
        Index {
            files,
            entries,
            grids,
        }
    }

    /// Gives `files` a copy of a bundled asset, and gives its path there. It takes another name if
    /// a different file has its own.
    pub fn adopt(&self, files: &mut Files, disk: &dyn AssetSource, asset: &str) -> String {
        let bytes = read(&self.source, asset).unwrap_or_default();
        let (stem, extension) = asset.rsplit_once('.').unwrap_or((asset, ""));
        let named = |stem: &str| format!("{stem}.{extension}");
        let fits =
            |stem: &str| read(&files.over(disk), &named(stem)).is_none_or(|there| there == bytes);
        let path = named(&first_free(stem, fits));
        if disk.open(&path).is_err() {
            files.assets.insert(path.clone(), bytes.into());
        }
        path
    }

    /// Adds a definition to `section`, and gives its address. It is a copy of `entry` with all that
    /// that sets off, or else is empty. An action that uses it is added to `list`.
    pub fn add(
        &self,
        files: &mut Files,
        disk: &dyn AssetSource,
        section: &str,
        entry: Option<&Entry>,
        list: Option<&Address>,
    ) -> Result<Address, String> {
        let (address, spawn) = match entry {
            Some(entry) => Copier::new(self, disk, files)
                .copy(&self.index().files[entry.file], &entry.address)?,
            None => {
                let (name, text) = match section {
                    "sprites" => ("sprite", EMPTY_SPRITE),
                    "bodies" => ("body", EMPTY_BODY),
                    _ => ("effect", "[]"),
                };
                let address = Address::new([section, &files.free_name(section, name)]);
                files.put_value(&address, text)?;
                (address, None)
            }
        };
        let name = format!("{:?}", address.last());
        let Some(list) = list else {
            if let Some(entry) = entry.filter(|_| section == "effects") {
                self.copy_play(files, entry, address.last())?;
            }
            return Ok(address);
        };
        // A stream from a rule that is over at once would never end.
        let trigger = files
            .slot(&list.first(2).join("on"))
            .and_then(|on| on.variant());
        let is_burst = trigger.is_some_and(|trigger| trigger.name != "Birth");
        let lasts = |spawn: &String| spawn.contains("rate:") || spawn.contains("per_meter:");
        let action = match (section, spawn.filter(|spawn| !(is_burst && lasts(spawn)))) {
            (_, Some(spawn)) => spawn,
            ("sprites", _) if is_burst => {
                format!("Spawn(system: {name}, count: 20, speed: (1, 4), spread: 80)")
            }
            ("sprites", _) => format!("Spawn(system: {name}, rate: 20, speed: (1, 2), spread: 15)"),
            ("bodies", _) => format!("Spawn(system: {name}, speed: 10)"),
            ("sounds", _) => format!("Sound({name})"),
            _ => format!("Effect({name})"),
        };
        files.push(list, &action)?;
        Ok(address)
    }

    /// Has the scene play a copied effect the same way up, and as high, as its own scene does.
    fn copy_play(&self, files: &mut Files, entry: &Entry, name: &str) -> Result<(), String> {
        let bundle = &self.index().files[entry.file];
        let own = starters::play_of(bundle, entry.address.last());
        let Some(play) = own
            .clone()
            .or_else(|| play_that_runs(bundle, &entry.address))
        else {
            return Ok(());
        };
        let [at, direction] = ["at", "direction"].map(|field| {
            play.child(field)
                .and_then(|slot| slot.read::<Vec3>())
                .unwrap_or_default()
        });
        let mut fields = match direction.normalize_or_zero().y {
            -0.95..0.95 => starters::forward(files),
            0.0.. if own.is_none() => return Ok(()),
            up => vec![("direction", format!("(0, {}, 0)", up.signum()))],
        };
        fields.push(("at", format!("(0, {}, 0)", at.y)));
        let kept = ["prewarm", "vars"]
            .map(|field| Some((field, play.child(field)?.written()?.spelling().to_owned())));
        fields.extend(kept.into_iter().flatten());
        starters::place(files, name, None, &fields)
    }
}

pub(super) fn read(source: &dyn AssetSource, path: &str) -> Option<Vec<u8>> {
    /// The library's limit for an asset.
    const MOST_BYTES: u64 = 64 << 20;
    let mut bytes = Vec::new();
    source
        .open(path)
        .ok()?
        .take(MOST_BYTES)
        .read_to_end(&mut bytes)
        .ok()?;
    Some(bytes)
}

/// The library's bases and repeaters are left out, as is an effect that spawns nothing.
fn is_worth_copying(branch: &[Row]) -> bool {
    let is_part = |row: &Row| row.title.starts_with("base_") || row.title.ends_with("_again");
    let spawns = || branch.iter().any(|row| row.kind.is_system());
    (branch.first()).is_some_and(|root| !is_part(root) && (root.kind != Kind::Effect || spawns()))
}

/// The scene's first play of an effect that runs `effect` where it is itself.
fn play_that_runs<'d>(bundle: &'d Files, effect: &Address) -> Option<Slot<'d>> {
    let rows = Outline::new(bundle).branch(&bundle.slot(&Address::new(["scene"]))?);
    let passes_on = |row: &&Row| row.kind == Kind::Effect || row.title == "Effect";
    let uses = (0..rows.len()).filter(|&index| rows[index].address == *effect);
    let mut causes = uses.filter_map(|index| lineage(&rows, index).find(|row| !passes_on(row)));
    bundle.slot(&causes.find(|row| row.kind == Kind::Staging)?.address)
}
