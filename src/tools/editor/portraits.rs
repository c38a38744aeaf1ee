//! Pictures of the bundled effects and systems, for the gallery's cards.
//!
//! Each is copied into the template just as it would be into the user's file, and run on another
//! thread. So a card cannot differ from what a click on it gives.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, Sender, channel};

use eframe::egui::TextureId;

use super::catalogue::{Catalogue, Entry};
use super::{TEMPLATE, starters};
use crate::assets::Memory;
use crate::defs::Viewpoint;
use crate::engine::Settings;
use crate::library::Library;
use crate::tools::document::Files;
use crate::tools::scene::{Stage, Survey};
use crate::tools::studio::{Lens, StudioOptions};
use crate::tools::viewer::screen::Screen;

/// In pixels: about twice a card's size, which smooths its edges.
pub(super) const SIZE: [u32; 2] = [240, 160];
/// Each is pictured at its brightest within this many seconds.
const SECONDS: f64 = 3.0;
/// Only a few are asked for at once, so that cards that were scrolled past hold up no others.
const MOST_WAITING: usize = 2;

type Pose = Option<(Stage, Viewpoint)>;

pub(super) struct Portraits {
    /// By the index of each entry that has been asked for.
    pictures: BTreeMap<usize, Option<TextureId>>,
    waiting: usize,
    requests: Sender<usize>,
    poses: Receiver<(usize, Pose)>,
}

impl Portraits {
    pub fn new(catalogue: Arc<Catalogue>) -> Self {
        let (requests, asked) = channel::<usize>();
        let (posed, poses) = channel();
        let work = move || {
            (asked.into_iter()).try_for_each(|index| {
                posed
                    .send((index, pose(&catalogue, &catalogue.entries()[index])))
                    .ok()
            })
        };
        // Without the thread, the cards keep their icons.
        drop(
            std::thread::Builder::new()
                .name("flak portraits".into())
                .spawn(work),
        );
        Self {
            pictures: BTreeMap::new(),
            waiting: 0,
            requests,
            poses,
        }
    }

    /// Call it in each frame for the cards in sight, until their pictures have come.
    pub fn get(&mut self, entry: usize) -> Option<TextureId> {
        if self.waiting < MOST_WAITING
            && !self.pictures.contains_key(&entry)
            && self.requests.send(entry).is_ok()
        {
            self.waiting += 1;
            self.pictures.insert(entry, None);
        }
        *self.pictures.get(&entry)?
    }

    pub fn is_busy(&self) -> bool {
        self.waiting > 0
    }

    /// Draws the next one, if it is ready.
    pub fn develop(&mut self, screen: &mut Screen) {
        let Ok((entry, pose)) = self.poses.try_recv() else {
            return;
        };
        self.waiting -= 1;
        screen.studio.set_options(StudioOptions::default());
        screen.studio.hidden.clear();
        let picture = pose.map(|(mut stage, viewpoint)| {
            screen.still(
                &mut stage,
                &Lens {
                    viewpoint,
                    size: SIZE,
                },
            )
        });
        self.pictures.insert(entry, picture);
    }
}

fn pose(catalogue: &Catalogue, entry: &Entry) -> Pose {
    const FILE: &str = "effects.ron";
    let disk = Memory::new().with(FILE, TEMPLATE);
    let mut files = Files::open(&disk, FILE);
    let section = entry.address.section();
    let whole = Some(entry).filter(|_| section == "effects");
    let effect = catalogue
        .add(&mut files, &disk, "effects", whole, None)
        .ok()?;
    if whole.is_none() {
        catalogue
            .add(&mut files, &disk, section, Some(entry), Some(&effect))
            .ok()?;
        let fields = match section {
            "bodies" => starters::forward(&files),
            _ => vec![("at", "(0, 1, 0)".to_owned())],
        };
        starters::place(&mut files, effect.last(), None, &fields).ok()?;
    }
    let library = Library::from_source(&files.over(&disk), FILE).ok()?;
    let settings = Settings::default().with_threads(1);
    Survey::portrait(
        Stage::with_effect(library, settings, effect.last()).ok()?,
        SECONDS,
    )
}
