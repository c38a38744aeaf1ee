//! `flak::assets`.

use std::fmt::Debug;
use std::path::PathBuf;

use bytemuck::{Pod, Zeroable};
use flak::assets::{AssetSource, Clip, Directory, Memory, Model, Texture, Vertex};

use super::any;

fn clip() {
    implements! { Clip: Clone, Debug, Send, Sync }
    let _: u64 = any::<&Clip>().id();
    let _: &str = any::<&Clip>().path();
    let _: &[u8] = any::<&Clip>().bytes();
}

fn directory() {
    implements! { Directory: Clone, Debug, AssetSource, Send, Sync }
    let _: Directory = Directory::new(any::<&str>());
    let _: Directory = Directory::new(any::<PathBuf>());
}

fn vertex() {
    implements! { Vertex: Clone, Copy, Debug, PartialEq, Pod, Zeroable, Send, Sync }
    let _ = Vertex {
        position: any::<[f32; 3]>(),
        normal: any::<[f32; 3]>(),
        uv: any::<[f32; 2]>(),
        color: any::<[f32; 4]>(),
        emissive: any::<[f32; 3]>(),
    };
    fields! { Vertex =>
        position: [f32; 3], normal: [f32; 3], uv: [f32; 2], color: [f32; 4], emissive: [f32; 3],
    }
}

fn model() {
    implements! { Model: Clone, Debug, Send, Sync }
    let _: u64 = any::<&Model>().id();
    let _: &[Vertex] = any::<&Model>().vertices();
    let _: &[u32] = any::<&Model>().indices();
    let _: Option<&Texture> = any::<&Model>().texture();
}

fn memory() {
    implements! { Memory: Clone, Default, AssetSource, Debug, Send, Sync }
    let _: Memory = Memory::new();
    let _: Memory = any::<Memory>().with(any::<&str>(), any::<&[u8]>());
    let _: Memory = any::<Memory>().with(any::<String>(), any::<Vec<u8>>());
}

fn texture() {
    implements! { Texture: Clone, Debug, Send, Sync }
    let _: u64 = any::<&Texture>().id();
    let _: u32 = any::<&Texture>().width();
    let _: u32 = any::<&Texture>().height();
    let _: &[u8] = any::<&Texture>().rgba();
}
