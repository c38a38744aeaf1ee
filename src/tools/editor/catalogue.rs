//! The bundled effects, and copying a part of them into the user's files.

use std::collections::{BTreeMap, BTreeSet};
use std::io::Read;

use glam::{Vec3, Vec4};

use super::outline::{Kind, Outline, Row, look};
use super::starters;
use crate::assets::{AssetSource, Memory};
use crate::defs::{Role, ValueKind};
use crate::tools::document::{Address, Files, Slot, first_free, sections_of};

const EMPTY_SPRITE: &str = r##"(
    lifetime: 1, size: 0.3, grow: [1, 1], blend: Additive, soft: 0.2, texture: None,
    color: ["#ffffff", "#ffffff00"],
)"##;
const EMPTY_BODY: &str =
    "(\n    physics: Swept, shape: Ball(radius: 0.1), lifetime: 4, gravity: 0,\n)";

/// A bundled definition.
pub(super) struct Entry {
    file: usize,
    pub address: Address,
    /// The file that it is in.
    pub origin: String,
    /// The first few sprites that it shows.
    pub looks: Vec<Look>,
}

pub(super) struct Look {
    pub texture: Option<String>,
    pub grid: [u32; 2],
    pub color: Vec4,
}

pub(super) struct Catalogue {
    pub source: Memory,
    pub paths: Vec<String>,
    /// Each bundled effect file, with its includes.
    files: Vec<Files>,
    pub entries: Vec<Entry>,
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
        let paths: Vec<_> = bundled.into_iter().map(|(path, _)| path).collect();
        let scripts = paths.iter().filter(|path| path.ends_with(".ron"));
        let files: Vec<_> = scripts.map(|path| Files::open(&source, path)).collect();
        let mut entries = Vec::new();
        for (file, files) in files.iter().enumerate() {
            let mut outline = Outline::new(files);
            let all = ["effects", "sprites", "bodies", "sounds"]
                .into_iter()
                .flat_map(|section| files.section(section));
            for slot in all.filter(|slot| {
                files
                    .iter()
                    .next()
                    .is_some_and(|root| root.path == slot.file.path)
            }) {
                let branch = outline.branch(&slot);
                let sprites = branch.iter().filter(|row| row.kind == Kind::Sprite);
                let looks = sprites
                    .filter_map(|row| files.slot(&row.address))
                    .map(|sprite| Look {
                        texture: sprite.child("texture").and_then(|texture| texture.asset()),
                        grid: grid(&sprite),
                        color: look(&sprite).unwrap_or(Vec4::ONE),
                    });
                let looks = looks
                    .take(if slot.address.section() == "sprites" {
                        1
                    } else {
                        3
                    })
                    .collect();
                entries.push(Entry {
                    file,
                    address: slot.address,
                    origin: slot.file.path.clone(),
                    looks,
                });
            }
        }
        entries.sort_by(|a, b| a.address.cmp(&b.address));
        Self {
            source,
            paths,
            files,
            entries,
        }
    }

    /// The grid that the bundled sprites cut a bundled texture into, if any of them uses it.
    pub fn grid_of(&self, texture: &str) -> Option<[u32; 2]> {
        let mut looks = self.entries.iter().flat_map(|entry| &entry.looks);
        looks
            .find(|look| look.texture.as_deref() == Some(texture))
            .map(|look| look.grid)
    }

    /// Gives `files` a copy of a bundled asset, and gives its path there. It takes another name if
    /// a different file has its own.
    pub fn adopt(&self, files: &mut Files, disk: &dyn AssetSource, asset: &str) -> String {
        let bytes = read(&self.source, asset).unwrap_or_default();
        let (stem, extension) = asset.rsplit_once('.').unwrap_or((asset, ""));
        let path = |stem: &str| format!("{stem}.{extension}");
        let fits =
            |stem: &str| read(&files.over(disk), &path(stem)).is_none_or(|there| there == bytes);
        let path = path(&first_free(stem, fits));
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
            Some(entry) => self.copy(files, disk, entry)?,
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

    /// Copies a definition and all that it needs. For a system, it also gives a `Spawn` as the
    /// bundled file has one.
    fn copy(
        &self,
        files: &mut Files,
        disk: &dyn AssetSource,
        entry: &Entry,
    ) -> Result<(Address, Option<String>), String> {
        let bundle = &self.files[entry.file];
        let parts = needs(bundle, &entry.address);
        let mut copier = Copier {
            names: BTreeMap::new(),
            assets: BTreeMap::new(),
            layers: BTreeSet::new(),
            words: BTreeSet::new(),
            stand_in: starters::stand_in(files),
        };

        for part in parts
            .iter()
            .filter(|part| part.address.section() != "rules")
        {
            let section = part.address.section();
            let is_free = |name: &str| {
                !files.is_taken(section, name)
                    && !copier
                        .names
                        .values()
                        .any(|taken| taken.last() == name && taken.section() == section)
            };
            let copy = part
                .address
                .parent()
                .join(first_free(part.address.last(), is_free));
            copier.names.insert(part.address.clone(), copy);
            part.walk(&mut |slot| {
                if let Some(asset) = slot.asset() {
                    copier
                        .assets
                        .entry(asset)
                        .or_insert_with_key(|asset| self.adopt(files, disk, asset));
                }
            });
        }
        for part in &parts {
            let text = copier.text_of(part);
            let Some(systems) = part.rule_systems() else {
                files.put_value(&copier.names[&part.address], &text)?;
                continue;
            };
            let rule = files.push(&Address::new(["rules"]), &text)?;
            for system in systems.children().iter().rev() {
                if system
                    .referent()
                    .is_none_or(|system| !copier.names.contains_key(&system.address))
                {
                    files.remove(&rule.join("on").join("system").join(system.address.last()))?;
                }
            }
        }
        let mut spawn = None;
        bundle.walk(&mut |slot| {
            let system = slot
                .child("system")
                .filter(|_| spawn.is_none() && slot.is_a("Action"));
            if system
                .and_then(|system| system.referent())
                .is_some_and(|system| system.address == entry.address)
            {
                spawn = Some(copier.text_of(slot));
            }
        });
        copier.declare(files, bundle)?;
        Ok((copier.names[&entry.address].clone(), spawn))
    }

    /// Has the scene play a copied effect the same way up as its own scene does.
    fn copy_play(&self, files: &mut Files, entry: &Entry, name: &str) -> Result<(), String> {
        let Some(play) = starters::play_of(&self.files[entry.file], entry.address.last()) else {
            return Ok(());
        };
        let [at, direction] = ["at", "direction"].map(|field| {
            play.child(field)
                .and_then(|slot| slot.read::<Vec3>())
                .unwrap_or_default()
        });
        let mut fields = match direction.normalize_or_zero().y {
            -0.95..0.95 => starters::forward(files),
            up => vec![
                ("at", format!("(0, {}, 0)", at.y)),
                ("direction", format!("(0, {}, 0)", up.signum())),
            ],
        };
        let kept = ["prewarm", "vars"]
            .map(|field| Some((field, play.child(field)?.written()?.spelling().to_owned())));
        fields.extend(kept.into_iter().flatten());
        starters::place(files, name, &fields)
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

/// The definition at `root`, and each definition and rule that it sets off or is a copy of.
fn needs<'d>(bundle: &'d Files, root: &Address) -> Vec<Slot<'d>> {
    let branch = bundle
        .slot(root)
        .map(|root| Outline::new(bundle).branch(&root));
    let is_whole = |row: &&Row| row.address.steps().len() == 2;
    let rows = branch.iter().flatten().filter(is_whole);
    let slots = rows.filter_map(|row| bundle.slot(&row.address));
    let mut seen = BTreeSet::new();
    let with_bases = slots.flat_map(|slot| std::iter::successors(Some(slot), Slot::base));
    let mut parts: Vec<_> = with_bases
        .filter(|slot| seen.insert(slot.address.clone()))
        .collect();
    // Rules run in the order in which they are written.
    parts.sort_by_key(|part| {
        part.address
            .index()
            .filter(|_| part.address.section() == "rules")
    });
    parts
}

/// Rewrites bundled text for the user's root file.
struct Copier {
    names: BTreeMap<Address, Address>,
    assets: BTreeMap<String, String>,
    /// What the copied filters match, apart from copied bodies.
    layers: BTreeSet<String>,
    /// The words in the copied formulas, some of which are variables.
    words: BTreeSet<String>,
    stand_in: Option<String>,
}

impl Copier {
    fn text_of(&mut self, part: &Slot<'_>) -> String {
        part.walk(&mut |slot| {
            let formula = slot
                .text()
                .filter(|_| slot.role().is_none())
                .unwrap_or_default();
            let words = formula.split(|letter: char| !letter.is_alphanumeric() && letter != '_');
            self.words.extend(words.map(str::to_owned));
            if matches!(slot.kind, ValueKind::Map { .. }) {
                self.words.extend(
                    slot.children()
                        .iter()
                        .map(|entry| entry.address.last().to_owned()),
                );
            }
        });
        part.excerpt(|slot| {
            if let Some(asset) = slot.asset() {
                return self.assets.get(&asset).cloned();
            }
            let role = slot.role()?;
            let text = slot.text()?;
            let copy = |section: &&str| self.names.get(&Address::new([section, text]));
            match sections_of(role).iter().find_map(copy) {
                Some(copy) => Some(copy.last().to_owned()),
                None if role == Role::Target && self.stand_in.is_some() => self.stand_in.clone(),
                None => {
                    self.layers
                        .extend(slot.is_filter().then(|| text.to_owned()));
                    None
                }
            }
        })
    }

    /// Declares the variables and the layers that the copies use, and `files` lacks.
    fn declare(&self, files: &mut Files, bundle: &Files) -> Result<(), String> {
        for variable in bundle.section("vars") {
            if self.words.contains(variable.address.last())
                && files.slot(&variable.address).is_none()
            {
                files.put_value(&variable.address, &variable.excerpt(|_| None))?;
            }
        }
        let mut known = BTreeSet::from(["ally", "enemy"].map(str::to_owned));
        files.walk(&mut |slot| {
            let gives_name = matches!(slot.role(), Some(Role::Layer | Role::Host | Role::Name));
            known.extend(slot.text().filter(|_| gives_name).map(str::to_owned));
        });
        for layer in self.layers.difference(&known) {
            if !files.is_taken("bodies", layer) {
                files.push(&Address::new(["host"]), &format!("{layer:?}"))?;
            }
        }
        Ok(())
    }
}
