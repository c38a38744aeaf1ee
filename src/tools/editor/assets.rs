//! The assets that a field can be given, and small pictures of the textures.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use eframe::egui::{ColorImage, Context, TextureHandle, TextureOptions};

use super::catalogue;
use crate::assets::{AssetSource, Texture};
use crate::defs::AssetKind;

/// The longest side of a thumbnail, in pixels.
const THUMBNAIL: u32 = 256;
/// The search for assets goes this many folders deep, and looks at this many names.
const DEEPEST: usize = 4;
const MOST_NAMES: usize = 5_000;

/// An asset's path, from the root file's folder or in the bundle.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Asset {
    Own(String),
    Bundled(String),
}

impl Asset {
    pub fn path(&self) -> &str {
        let (Self::Own(path) | Self::Bundled(path)) = self;
        path
    }
}

pub(super) fn is_of_kind(path: &str, kind: AssetKind) -> bool {
    let endings: &[&str] = match kind {
        AssetKind::Texture => &["png", "jpg", "jpeg", "tga", "webp"],
        AssetKind::Model => &["glb", "gltf"],
        AssetKind::Clip => &["wav", "ogg", "flac", "mp3"],
    };
    let ending = path.rsplit('.').next().unwrap_or_default();
    endings
        .iter()
        .any(|known| known.eq_ignore_ascii_case(ending))
}

/// What has been found and decoded. It is emptied when files may have changed.
#[derive(Default)]
pub(super) struct AssetCache {
    paths: Option<Vec<String>>,
    thumbnails: BTreeMap<Asset, Option<TextureHandle>>,
    /// The last frame in which one was decoded.
    busy_frame: u64,
}

impl AssetCache {
    /// The files in and below the folder of `root`.
    pub fn paths(&mut self, root: &Path) -> &[String] {
        self.paths.get_or_insert_with(|| {
            let mut found = Vec::new();
            let mut folders = std::collections::VecDeque::from([String::new()]);
            while let Some(folder) = folders.pop_front().filter(|_| found.len() < MOST_NAMES) {
                let entries = fs::read_dir(root.with_file_name(format!("./{folder}")));
                for entry in entries.into_iter().flatten().flatten().take(MOST_NAMES) {
                    let name = entry.file_name().to_string_lossy().into_owned();
                    let is_open = !name.starts_with('.')
                        && name != "target"
                        && folder.matches('/').count() < DEEPEST;
                    if is_open && entry.path().is_dir() {
                        folders.push_back(format!("{folder}{name}/"));
                    }
                    found.push(format!("{folder}{name}"));
                }
            }
            found.sort();
            found
        })
    }

    /// Only one is decoded in a frame, so that a folder of large textures does not stall the window.
    pub fn thumbnail(
        &mut self,
        context: &Context,
        source: &dyn AssetSource,
        asset: &Asset,
    ) -> Option<&TextureHandle> {
        if !self.thumbnails.contains_key(asset) {
            context.request_repaint();
            let frame = context.cumulative_frame_nr();
            if std::mem::replace(&mut self.busy_frame, frame) != frame {
                let image = decode(source, asset.path());
                let handle = image
                    .map(|image| context.load_texture(asset.path(), image, TextureOptions::LINEAR));
                self.thumbnails.insert(asset.clone(), handle);
            }
        }
        self.thumbnails.get(asset)?.as_ref()
    }
}

fn decode(source: &dyn AssetSource, path: &str) -> Option<ColorImage> {
    let texture = Texture::decode(&catalogue::read(source, path)?).ok()?;
    let [width, height] = [texture.width(), texture.height()];
    let whole = image::ImageBuffer::<image::Rgba<u8>, _>::from_raw(width, height, texture.rgba())?;
    let shrink = width.max(height).div_ceil(THUMBNAIL);
    let size = [width, height].map(|side| side.div_ceil(shrink));
    let small = image::imageops::thumbnail(&whole, size[0], size[1]);
    Some(ColorImage::from_rgba_unmultiplied(
        size.map(|side| side as usize),
        &small,
    ))
}
