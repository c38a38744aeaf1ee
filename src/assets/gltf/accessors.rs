//! The numbers behind a glTF file. Every index and offset is checked here.

use std::borrow::Cow;
use std::cell::Cell;

use super::container::read_uri;
use super::document::{Accessor, Attributes, Document, Whole};
use super::{Fetch, damaged};

/// The most bytes in all of a model's buffers together.
const MAX_BYTES: usize = 256 << 20;
/// Nodes share meshes and meshes share accessors, so a small file could ask for any amount of
/// reading. This allows a model at the limit of vertices to have a skin and twenty morph targets.
const MAX_READS: usize = 50_000_000;

pub(super) struct Buffers<'a> {
    document: &'a Document,
    buffers: Vec<Cow<'a, [u8]>>,
    /// Whether attributes may be whole numbers that stand for themselves.
    is_quantized: bool,
    reads: Cell<usize>,
}

impl<'a> Buffers<'a> {
    /// `blob` is a GLB file's own buffer.
    pub fn new(
        document: &'a Document,
        mut blob: Option<&'a [u8]>,
        fetch: Fetch<'_>,
    ) -> Result<Self, String> {
        let mut buffers = Vec::new();
        let mut total = 0;
        for buffer in &document.buffers {
            let bytes: Cow<[u8]> = match &buffer.uri {
                Some(uri) => read_uri(uri, fetch)?.into(),
                None => blob.take().unwrap_or_default().into(),
            };
            // Each buffer counts as at least 4 KiB, since even an empty one means opening a file.
            total += bytes.len().max(4096);
            if total > MAX_BYTES {
                return Err(format!(
                    "its buffers are too large: the limit is {} MiB",
                    MAX_BYTES >> 20
                ));
            }
            buffers.push(bytes);
        }
        let mut extensions = document.extensions_used.iter();
        Ok(Self {
            document,
            buffers,
            is_quantized: extensions.any(|name| name == "KHR_mesh_quantization"),
            reads: Cell::new(0),
        })
    }

    /// Counts elements that are about to be read against the limit.
    pub fn will_read(&self, elements: usize) -> Result<(), String> {
        self.reads.set(self.reads.get().saturating_add(elements));
        if self.reads.get() > MAX_READS {
            return Err("it is too detailed: the limit is 50,000,000 reads of its data".into());
        }
        Ok(())
    }

    pub fn view(&self, index: Whole) -> Result<&[u8], String> {
        let view = index.of(&self.document.buffer_views, "buffer view")?;
        let buffer = view.buffer.of(&self.buffers, "buffer")?;
        buffer
            .get(view.byte_offset.0..)
            .and_then(|rest| rest.get(..view.byte_length.0))
            .ok_or_else(|| damaged(format!("buffer view {} passes its buffer's end", index.0)))
    }

    pub fn attribute(
        &self,
        among: &Attributes,
        name: &str,
    ) -> Result<Option<Elements<'_>>, String> {
        among.get(name).map(|&at| self.elements(at)).transpose()
    }

    pub fn elements(&self, index: Whole) -> Result<Elements<'_>, String> {
        let accessor = index.of(&self.document.accessors, "accessor")?;
        let wrong = |why: &str| damaged(format!("accessor {} {why}", index.0));
        let unknown = || wrong("is of an unknown type");
        let kind = Component::of(accessor.component_type).ok_or_else(unknown)?;
        let width = width_of(accessor).ok_or_else(unknown)?;
        let array = |view: Whole, start: Whole, count: Whole, kind: Component, width: usize| {
            let bytes = self.view(view)?;
            let size = kind.size() * width;
            let stride = self.document.buffer_views[view.0].byte_stride.0.max(size);
            let length = match count.0.checked_sub(1) {
                Some(last) => stride.saturating_mul(last).saturating_add(size),
                None => 0,
            };
            let bytes = bytes.get(start.0..).and_then(|rest| rest.get(..length));
            Ok::<_, String>(Array {
                bytes: bytes.ok_or_else(|| wrong("passes its buffer view's end"))?,
                kind,
                stride,
            })
        };
        let dense = accessor
            .buffer_view
            .map(|view| array(view, accessor.byte_offset, accessor.count, kind, width))
            .transpose()?;
        let mut sparse = None;
        if let Some(def) = &accessor.sparse {
            let at = &def.indices;
            let place_kind = Component::of(at.component_type).ok_or_else(unknown)?;
            let places = array(at.buffer_view, at.byte_offset, def.count, place_kind, 1)?;
            let at = &def.values;
            let values = array(at.buffer_view, at.byte_offset, def.count, kind, width)?;
            self.will_read(def.count.0)?;
            let places: Vec<_> = (0..def.count.0)
                .map(|index| places.number(index, 0) as usize)
                .collect();
            if !places.is_sorted_by(|a, b| a < b) || places.last() >= Some(&accessor.count.0) {
                return Err(wrong("has sparse indices that are out of order or range"));
            }
            sparse = Some((places, values));
        }
        let is_share = accessor.normalized || !self.is_quantized;
        Ok(Elements {
            dense,
            sparse,
            width,
            full: kind.greatest().filter(|_| is_share),
            count: accessor.count.0,
        })
    }
}

fn width_of(accessor: &Accessor) -> Option<usize> {
    Some(match accessor.shape.as_str() {
        "SCALAR" => 1,
        "VEC2" => 2,
        "VEC3" => 3,
        "VEC4" => 4,
        "MAT4" => 16,
        _ => return None,
    })
}

#[derive(Clone, Copy)]
enum Component {
    I8,
    U8,
    I16,
    U16,
    U32,
    F32,
}

impl Component {
    fn of(code: Whole) -> Option<Self> {
        Some(match code.0 {
            5120 => Self::I8,
            5121 => Self::U8,
            5122 => Self::I16,
            5123 => Self::U16,
            5125 => Self::U32,
            5126 => Self::F32,
            _ => return None,
        })
    }

    fn size(self) -> usize {
        match self {
            Self::I8 | Self::U8 => 1,
            Self::I16 | Self::U16 => 2,
            Self::U32 | Self::F32 => 4,
        }
    }

    /// The number that stands for 1, if this kind can be normalised.
    fn greatest(self) -> Option<f64> {
        match self {
            Self::I8 => Some(127.0),
            Self::U8 => Some(255.0),
            Self::I16 => Some(32_767.0),
            Self::U16 => Some(65_535.0),
            Self::U32 | Self::F32 => None,
        }
    }
}

/// Evenly spaced elements, which are known to lie within their buffer.
struct Array<'a> {
    bytes: &'a [u8],
    kind: Component,
    stride: usize,
}

impl Array<'_> {
    fn number(&self, index: usize, part: usize) -> f64 {
        let b = &self.bytes[index * self.stride + part * self.kind.size()..];
        match self.kind {
            Component::I8 => (b[0] as i8).into(),
            Component::U8 => b[0].into(),
            Component::I16 => i16::from_le_bytes([b[0], b[1]]).into(),
            Component::U16 => u16::from_le_bytes([b[0], b[1]]).into(),
            Component::U32 => u32::from_le_bytes([b[0], b[1], b[2], b[3]]).into(),
            Component::F32 => f32::from_le_bytes([b[0], b[1], b[2], b[3]]).into(),
        }
    }
}

/// The values of one accessor.
pub(super) struct Elements<'a> {
    /// With none, all that `sparse` leaves are zero.
    dense: Option<Array<'a>>,
    /// The places of the elements that are replaced, in order, and what replaces them.
    sparse: Option<(Vec<usize>, Array<'a>)>,
    width: usize,
    /// What to divide normalised whole numbers by.
    full: Option<f64>,
    pub count: usize,
}

impl Elements<'_> {
    /// The element at `index`. What the accessor lacks comes from `default`.
    pub fn get<const N: usize>(&self, index: usize, mut default: [f32; N]) -> [f32; N] {
        let width = if index < self.count { self.width } else { 0 };
        for (part, value) in default.iter_mut().enumerate().take(width) {
            let number = self.number(index, part);
            *value = self.full.map_or(number, |full| (number / full).max(-1.0)) as f32;
        }
        default
    }

    /// One component of an element, as an index. It is 0 if the accessor lacks it.
    pub fn whole(&self, index: usize, part: usize) -> usize {
        if index < self.count && part < self.width {
            self.number(index, part) as usize
        } else {
            0
        }
    }

    fn number(&self, index: usize, part: usize) -> f64 {
        if let Some((places, values)) = &self.sparse
            && let Ok(place) = places.binary_search(&index)
        {
            return values.number(place, part);
        }
        let dense = self.dense.as_ref();
        dense.map_or(0.0, |dense| dense.number(index, part))
    }
}
