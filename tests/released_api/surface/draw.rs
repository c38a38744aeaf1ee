//! `flak::draw`.

use std::fmt::Debug;

use bytemuck::{Pod, Zeroable};
use flak::assets::{Model, Texture};
use flak::defs::{Blend, Facing};
use flak::draw::{
    Batch, Bounds, Camera, Geometry, MeshInstance, Meshes, RibbonVertex, Ribbons, SpriteInstance,
    SpriteShape, Sprites,
};
use flak::glam::Vec3;

use super::{any, iterates};

fn camera() {
    implements! { Camera: Clone, Copy, Debug, PartialEq, Send, Sync }
    fields! { Camera =>
        position: Vec3, forward: Vec3,
    }
    let _: Camera = Camera::new(any::<Vec3>(), any::<Vec3>());
}

fn bounds() {
    implements! { Bounds: Clone, Copy, Debug, PartialEq, Send, Sync }
    let _ = Bounds {
        min: any::<Vec3>(),
        max: any::<Vec3>(),
    };
    fields! { Bounds =>
        min: Vec3, max: Vec3,
    }
}

fn batch() {
    implements! { Batch: Clone, Copy, Debug, Send, Sync }
    fields! { Batch =>
        name: &str, bounds: Bounds, geometry: Geometry<'_>,
    }
}

fn geometry() {
    implements! { Geometry: Clone, Copy, Debug, Send, Sync }
    let _ = Geometry::Meshes(any::<Meshes<'_>>());
    let _ = Geometry::Sprites(any::<Sprites<'_>>());
    let _ = Geometry::Ribbons(any::<Ribbons<'_>>());
}

fn meshes() {
    implements! { Meshes: Clone, Copy, Debug, Send, Sync }
    fields! { Meshes =>
        instances: &[MeshInstance], model: &Model,
    }
}

fn sprites() {
    implements! { Sprites: Clone, Copy, Debug, Send, Sync }
    fields! { Sprites =>
        instances: &[SpriteInstance], shapes: &[SpriteShape], texture: Option<&Texture>,
        frames: [u32; 2], blend: Blend, facing: Facing, soft: f32,
    }
    iterates::<(&SpriteInstance, &SpriteShape)>(any::<&Sprites>().quads());
}

fn ribbons() {
    implements! { Ribbons: Clone, Copy, Debug, Send, Sync }
    fields! { Ribbons =>
        vertices: &[RibbonVertex], indices: &[u32], texture: Option<&Texture>, blend: Blend,
    }
}

fn sprite_instance() {
    implements! { SpriteInstance: Clone, Copy, Debug, PartialEq, Pod, Zeroable, Send, Sync }
    let _ = SpriteInstance {
        position: any::<[f32; 3]>(),
        size: any::<f32>(),
        color: any::<[u16; 4]>(),
    };
    fields! { SpriteInstance =>
        position: [f32; 3], size: f32, color: [u16; 4],
    }
    let _: [f32; 4] = any::<&SpriteInstance>().rgba();
}

fn sprite_shape() {
    implements! { SpriteShape: Clone, Copy, Debug, PartialEq, Pod, Zeroable, Send, Sync }
    let _ = SpriteShape {
        aspect: any::<f32>(),
        rotation: any::<f32>(),
        axis: any::<[i16; 3]>(),
        frame: any::<u16>(),
    };
    fields! { SpriteShape =>
        aspect: f32, rotation: f32, axis: [i16; 3], frame: u16,
    }
    const _: SpriteShape = SpriteShape::PLAIN;
}

fn mesh_instance() {
    implements! { MeshInstance: Clone, Copy, Debug, PartialEq, Pod, Zeroable, Send, Sync }
    let _ = MeshInstance {
        position: any::<[f32; 3]>(),
        scale: any::<f32>(),
        rotation: any::<[f32; 4]>(),
        color: any::<[f32; 4]>(),
    };
    fields! { MeshInstance =>
        position: [f32; 3], scale: f32, rotation: [f32; 4], color: [f32; 4],
    }
}

fn ribbon_vertex() {
    implements! { RibbonVertex: Clone, Copy, Debug, PartialEq, Pod, Zeroable, Send, Sync }
    let _ = RibbonVertex {
        position: any::<[f32; 3]>(),
        uv: any::<[f32; 2]>(),
        color: any::<[f32; 4]>(),
    };
    fields! { RibbonVertex =>
        position: [f32; 3], uv: [f32; 2], color: [f32; 4],
    }
}
