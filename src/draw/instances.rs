//! The records that a renderer uploads.

use bytemuck::{Pod, Zeroable};

/// One quad: 48 bytes.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct SpriteInstance {
    /// Its centre, in metres.
    pub position: [f32; 3],
    /// Radians anticlockwise in its own plane, applied after it has been turned as `axis` says.
    pub rotation: f32,
    /// Its full width and height in metres, with growth and stretch applied.
    pub size: [f32; 2],
    /// A unit vector times 32,767. With `Velocity` facing the quad's height lies along it, and the quad turns
    /// about it toward the camera. With `Fixed` facing it is the quad's normal, and the quad's height is as near
    /// to +Y as it can be. With `Camera` facing it is zero.
    pub axis: [i16; 3],
    /// The flipbook frame, counted from the top left along the rows.
    pub frame: u16,
    /// Multiplies the texture.
    pub color: [f32; 4],
}

/// One copy of a model: 48 bytes.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct MeshInstance {
    /// Where the model's origin is, in metres.
    pub position: [f32; 3],
    /// Multiplies the model's size.
    pub scale: f32,
    /// A unit quaternion, as `(x, y, z, w)`.
    pub rotation: [f32; 4],
    /// Multiplies the model's colour. What exceeds 1 should glow.
    pub color: [f32; 4],
}

/// One corner of a ribbon: 36 bytes.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct RibbonVertex {
    /// In metres.
    pub position: [f32; 3],
    /// The first runs from 0 at the head to 1 at the tail, and the second from 0 to 1 across.
    pub uv: [f32; 2],
    /// Multiplies the texture.
    pub color: [f32; 4],
}
