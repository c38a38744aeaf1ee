//! Materials and lights, compiled.

use glam::{Vec2, Vec4};

use super::curves::LifeCurves;
use crate::assets::{Texture, noise};
use crate::defs::{self, Curve};
use crate::library::Library;
use crate::math::Lanes;

/// What a batch does with its texture. The default draws the texture as it is.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Material {
    /// Multiplies the texture coordinates.
    pub tile: Vec2,
    /// Repeats a second. Each [`MaterialState`](crate::draw::MaterialState) has how far that has
    /// come.
    pub scroll: Vec2,
    /// Its alpha multiplies the batch's, or its red does if it is opaque throughout. It neither
    /// tiles nor scrolls.
    pub mask: Option<Texture>,
    /// What is eaten away.
    pub erosion: Option<Erosion>,
    /// From 0 to 1, how much the light shades it.
    pub lit: f32,
    /// On a model, alpha is multiplied by `(1 - |normal · toward the camera|)` to this power.
    pub rim: f32,
    /// With [`Blend::Distort`](crate::defs::Blend::Distort), the metres by which it pushes the
    /// picture outward.
    pub distortion: f32,
}

/// The pattern by which a [`Material`] is eaten away.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Erosion {
    /// Its red, as stored and not decoded from sRGB, is compared with each
    /// [`threshold`](crate::draw::MaterialState::threshold). `None` asks for [`noise`](Self::noise).
    pub texture: Option<Texture>,
    /// How far above the threshold the rim reaches.
    pub edge: f32,
    /// The colour at the threshold.
    pub edge_color: Vec4,
    pub(crate) by: LifeCurve,
}

impl Erosion {
    /// The built-in pattern. It tiles, and has each level of red about equally often.
    pub fn noise() -> &'static Texture {
        noise()
    }
}

impl Default for Material {
    fn default() -> Self {
        Self::PLAIN.clone()
    }
}

impl Material {
    pub(crate) const PLAIN: &'static Self = &Self {
        tile: Vec2::ONE,
        scroll: Vec2::ZERO,
        mask: None,
        erosion: None,
        lit: 0.0,
        rim: 0.0,
        distortion: 0.0,
    };

    pub(super) fn new(def: &defs::Material, distortion: f32, library: &Library) -> Self {
        let texture = |path: &Option<String>| library.texture(path.as_deref()?).cloned();
        Self {
            tile: def.tile,
            scroll: def.scroll,
            mask: texture(&def.mask),
            erosion: def.erode.as_ref().map(|erode| Erosion {
                texture: texture(&erode.texture),
                edge: erode.edge,
                edge_color: erode.edge_color,
                by: LifeCurve::new(&erode.by),
            }),
            lit: def.lit,
            rim: def.rim,
            distortion,
        }
    }

    /// Whether it changes over a particle's life, so that each needs a state of its own.
    pub(crate) fn has_states(&self) -> bool {
        self.scroll != Vec2::ZERO || self.erosion.is_some()
    }
}

#[derive(Clone, Debug)]
pub(crate) struct LightStyle {
    pub radius: f32,
    pub intensity: LifeCurve,
}

impl LightStyle {
    pub(super) fn new(def: &defs::Light) -> Self {
        Self {
            radius: def.radius,
            intensity: LifeCurve::new(&def.intensity),
        }
    }
}

/// One number over a life.
#[derive(Clone, Debug)]
pub(crate) struct LifeCurve(LifeCurves);

impl LifeCurve {
    fn new(curve: &Curve<f32>) -> Self {
        Self(LifeCurves::new(&Curve::from(Vec4::ONE), curve))
    }

    #[inline]
    pub fn at(&self, life: f32) -> f32 {
        self.0.at(life).1
    }

    #[inline(always)]
    pub fn at_lanes<S: fearless_simd::Simd>(&self, life: Lanes<S>) -> Lanes<S> {
        self.0.on_pieces(&self.0.pieces_at(life), life).2
    }
}
