//! `flak::render`.

use std::fmt::Debug;

use flak::draw::Batch;
use flak::glam::{Mat4, Vec3};
use flak::render::wgpu::{Device, Queue, RenderPass, TextureFormat, TextureView};
use flak::render::{Renderer, Target, View};

use super::any;

fn target() {
    implements! { Target: Clone, Copy, Debug, PartialEq, Eq, Send, Sync }
    let _: Target = Target::new(any::<TextureFormat>());
    let _: Target = any::<Target>().with_depth(any::<TextureFormat>());
    let _: Target = any::<Target>().with_samples(any::<u32>());
    let _: Target = any::<Target>().with_reversed_depth();
}

fn view() {
    implements! { View: Clone, Copy, Debug, Send, Sync }
    let _: View = View::new(any::<Mat4>(), any::<Mat4>(), any::<[u32; 2]>());
    let _: View = any::<View>().with_light(any::<Vec3>(), any::<Vec3>(), any::<Vec3>());
    let _: View = any::<View>().with_scene_depth(any::<&TextureView>());
}

fn renderer() {
    implements! { Renderer: Debug, Send, Sync }
    let _: Renderer = Renderer::new(any::<&Device>(), any::<&Queue>(), any::<Target>());
    any::<&mut Renderer>().prepare(any::<&View>(), any::<Vec<Batch<'_>>>());
    any::<&Renderer>().draw(any::<&mut RenderPass>());
    any::<&Renderer>().draw_opaque(any::<&mut RenderPass>());
    any::<&Renderer>().draw_transparent(any::<&mut RenderPass>());
}
