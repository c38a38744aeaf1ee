//! The bytes behind a glTF file. Every index and offset is checked here, as the `gltf` crate's
//! readers trust them.

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;
use gltf::json::accessor::{ComponentType, GenericComponentType};
use gltf::json::validation::Checked::Valid;
use gltf::json::{Accessor, Index, Root, buffer::View};

use super::{DAMAGED, Fetch};

/// The most bytes in all of a model's buffers together.
const MAX_BYTES: usize = 256 << 20;

pub(super) struct BufferData<'a> {
    root: &'a Root,
    buffers: Vec<Vec<u8>>,
}

impl<'a> BufferData<'a> {
    /// `blob` is a GLB file's own buffer.
    pub fn new(
        root: &'a Root,
        mut blob: Option<Vec<u8>>,
        fetch: Fetch<'_>,
    ) -> Result<Self, String> {
        let mut buffers = Vec::new();
        let mut total = 0;
        for buffer in &root.buffers {
            let bytes = match &buffer.uri {
                Some(uri) => read_uri(uri, fetch)?,
                None => blob.take().ok_or(DAMAGED)?,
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
        Ok(Self { root, buffers })
    }

    pub fn view(&self, index: Index<View>) -> Option<&[u8]> {
        let view = self.root.get(index)?;
        let start = usize::try_from(view.byte_offset.map_or(0, |offset| offset.0)).ok()?;
        self.buffers
            .get(view.buffer.value())?
            .get(start..)?
            .get(..usize::try_from(view.byte_length.0).ok()?)
    }

    pub fn elements(&self, index: Index<Accessor>) -> Result<AccessorView<'_>, String> {
        match self.root.get(index) {
            Some(Accessor {
                sparse: Some(_), ..
            }) => Err("it uses sparse accessors; export it without them".into()),
            accessor => accessor
                .and_then(|accessor| self.dense(accessor))
                .ok_or_else(|| DAMAGED.into()),
        }
    }

    fn dense(&self, accessor: &Accessor) -> Option<AccessorView<'_>> {
        let (Valid(GenericComponentType(kind)), Valid(shape)) =
            (accessor.component_type, accessor.type_)
        else {
            return None;
        };
        let view = accessor.buffer_view?;
        let width = shape.multiplicity();
        let size = kind.size() * width;
        let stride = self
            .root
            .get(view)?
            .byte_stride
            .map_or(size, |stride| stride.0.max(size));
        let count = usize::try_from(accessor.count.0).ok()?;
        let length = if count == 0 {
            0
        } else {
            stride.checked_mul(count - 1)?.checked_add(size)?
        };
        let start = usize::try_from(accessor.byte_offset.map_or(0, |offset| offset.0)).ok()?;
        Some(AccessorView {
            bytes: self.view(view)?.get(start..)?.get(..length)?,
            kind,
            width,
            stride,
            count,
        })
    }
}

/// The values of one accessor, which are known to lie within its buffer.
pub(super) struct AccessorView<'a> {
    bytes: &'a [u8],
    kind: ComponentType,
    width: usize,
    stride: usize,
    pub count: usize,
}

impl AccessorView<'_> {
    /// The element at `index`, with whole numbers scaled to ±1. What the accessor lacks comes from
    /// `default`.
    pub fn get<const N: usize>(&self, index: usize, mut default: [f32; N]) -> [f32; N] {
        let full = match self.kind {
            ComponentType::I8 => 127.0,
            ComponentType::U8 => 255.0,
            ComponentType::I16 => 32_767.0,
            ComponentType::U16 => 65_535.0,
            ComponentType::U32 | ComponentType::F32 => 1.0,
        };
        for (part, value) in
            default
                .iter_mut()
                .enumerate()
                .take(if index < self.count { self.width } else { 0 })
        {
            *value = (self.number(index, part) / full) as f32;
        }
        default
    }

    /// One component of an element. `index` must be below `count`.
    pub fn number(&self, index: usize, part: usize) -> f64 {
        let b = &self.bytes[index * self.stride + part * self.kind.size()..];
        match self.kind {
            ComponentType::I8 => (b[0] as i8).into(),
            ComponentType::U8 => b[0].into(),
            ComponentType::I16 => i16::from_le_bytes([b[0], b[1]]).into(),
            ComponentType::U16 => u16::from_le_bytes([b[0], b[1]]).into(),
            ComponentType::U32 => u32::from_le_bytes([b[0], b[1], b[2], b[3]]).into(),
            ComponentType::F32 => f32::from_le_bytes([b[0], b[1], b[2], b[3]]).into(),
        }
    }
}

/// The bytes in a `data:` URI, or in the file that a relative one names.
pub(super) fn read_uri(uri: &str, fetch: Fetch<'_>) -> Result<Vec<u8>, String> {
    let Some(inline) = uri.strip_prefix("data:") else {
        return fetch(&unescape(uri));
    };
    let (_, digits) = inline.split_once(";base64,").ok_or(DAMAGED)?;
    STANDARD_NO_PAD
        .decode(digits.trim_end_matches('='))
        .map_err(|_| DAMAGED.into())
}

/// Turns `%20` into a space, and so on.
fn unescape(uri: &str) -> String {
    let mut parts = uri.split('%');
    let mut bytes = parts.next().unwrap_or_default().as_bytes().to_vec();
    for part in parts {
        match part
            .get(..2)
            .and_then(|digits| u8::from_str_radix(digits, 16).ok())
        {
            Some(byte) => bytes.extend([byte].iter().chain(&part.as_bytes()[2..])),
            None => bytes.extend(b"%".iter().chain(part.as_bytes())),
        }
    }
    String::from_utf8_lossy(&bytes).into_owned()
}
