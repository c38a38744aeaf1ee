//! Decodes the images that a model's parts use, each once.

use std::borrow::Cow;
use std::collections::BTreeMap;

use super::accessors::Buffers;
use super::container::read_uri;
use super::document::{Document, Whole};
use super::materials::MapSource;
use super::{Fetch, Omissions};
use crate::assets::{Texture, TextureMap};

/// The most bytes in all of a model's images, as read and as decoded.
const MAX_BYTES: usize = 768 << 20;

pub(super) struct Images<'a> {
    document: &'a Document,
    buffers: &'a Buffers<'a>,
    /// `None` if no image is wanted.
    fetch: Option<Fetch<'a>>,
    /// By index, and by whether alpha is kept. `None` is an image of an unknown format.
    decoded: BTreeMap<(Whole, bool), Option<Texture>>,
    bytes: usize,
}

impl<'a> Images<'a> {
    pub fn new(document: &'a Document, buffers: &'a Buffers<'a>, fetch: Option<Fetch<'a>>) -> Self {
        Self {
            document,
            buffers,
            fetch,
            decoded: BTreeMap::new(),
            bytes: 0,
        }
    }

    pub fn map(
        &mut self,
        source: Option<MapSource>,
        keeps_alpha: bool,
        omissions: &mut Omissions,
    ) -> Result<Option<TextureMap>, String> {
        let Some(source) = source.filter(|_| self.fetch.is_some()) else {
            return Ok(None);
        };
        let Some(texture) = self.texture(source.image, keeps_alpha)? else {
            omissions.note("images that are not PNG, JPEG, TGA or WebP");
            return Ok(None);
        };
        Ok(Some(TextureMap {
            texture,
            wrap: source.wrap,
            smooth: source.smooth,
        }))
    }

    pub fn texture(&mut self, index: Whole, keeps_alpha: bool) -> Result<Option<Texture>, String> {
        if let Some(known) = self.decoded.get(&(index, keeps_alpha)) {
            return Ok(known.clone());
        }
        let texture = if keeps_alpha {
            self.decode(index)?
        } else {
            match self.texture(index, true)? {
                Some(texture) if texture.has_alpha() => {
                    self.count(texture.rgba().len())?;
                    Some(texture.without_alpha())
                }
                other => other,
            }
        };
        self.decoded.insert((index, keeps_alpha), texture.clone());
        Ok(texture)
    }

    fn decode(&mut self, index: Whole) -> Result<Option<Texture>, String> {
        let Some(fetch) = &mut self.fetch else {
            return Ok(None);
        };
        let image = index.of(&self.document.images, "image")?;
        let bytes: Cow<[u8]> = match (&image.uri, image.buffer_view) {
            (Some(uri), _) => read_uri(uri, *fetch)?.into(),
            (None, Some(view)) => self.buffers.view(view)?.into(),
            (None, None) => Cow::default(),
        };
        self.count(bytes.len())?;
        if !Texture::has_known_format(&bytes) {
            return Ok(None);
        }
        let texture = Texture::decode(&bytes);
        let texture = texture.map_err(|why| format!("of its image {}, {why}", index.0))?;
        self.count(texture.rgba().len())?;
        Ok(Some(texture))
    }

    fn count(&mut self, bytes: usize) -> Result<(), String> {
        self.bytes += bytes;
        if self.bytes > MAX_BYTES {
            let limit = MAX_BYTES >> 20;
            return Err(format!(
                "its images are too large: the limit is {limit} MiB once decoded"
            ));
        }
        Ok(())
    }
}
