//! What each collider is to flak, in a side table, so that the host keeps its groups and
//! `user_data`.

use std::ops::RangeInclusive;
use std::sync::Arc;

use rapier3d::prelude::{Collider, ColliderHandle, InteractionGroups, RigidBodyHandle};

use super::pair_verdicts::PairVerdicts;
use super::triangle_layers::{TriangleFilter, TriangleLayers};
use super::{FilterData, Hittable, Response, Thing};
use crate::collections::Column;
use crate::program::{BodyRef, Name, Names, Program};

/// What one of the host's colliders is, for filters, owners and targets.
///
/// A collider that has none is still hit, but matches no filter.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Surface {
    tag: Option<u64>,
    layers: Vec<String>,
    team: Option<String>,
    triangle_layers: Vec<(String, Vec<RangeInclusive<u32>>)>,
    is_mirrored: bool,
}

impl Surface {
    /// A surface with the host's own number for its object, which events hand back. Bodies never
    /// hit a collider whose tag is their effect's [owner](crate::PlayOptions::owner).
    pub fn tag(tag: u64) -> Self {
        Self {
            tag: Some(tag),
            ..Self::default()
        }
    }

    /// Adds a name that filters and guidance targets can match it by. There may be any number.
    #[must_use]
    pub fn layer(mut self, layer: &str) -> Self {
        self.layers.push(layer.to_owned());
        self
    }

    /// Gives some triangles of a mesh or a heightfield a layer, beside those of the whole collider.
    /// A triangle may have any number. `ignore`, `pierce` and the filters of rules and rays match
    /// them; `Within` and guidance see only whole colliders.
    ///
    /// A mesh's triangles are numbered as its indices list them, and a heightfield's as parry's
    /// `HeightField::triangle_at_id` does.
    ///
    /// ```
    /// # use flak::Surface;
    /// let level = Surface::tag(1)
    ///     .layer("level")
    ///     .triangle_layer("metal", 0..800)
    ///     .triangle_layer("wood", [800, 801, 950]);
    /// ```
    #[must_use]
    pub fn triangle_layer(mut self, layer: &str, triangles: impl IntoIterator<Item = u32>) -> Self {
        let mut ranges = Vec::<RangeInclusive<u32>>::new();
        for triangle in triangles {
            match ranges.last_mut() {
                Some(last) if last.end().checked_add(1) == Some(triangle) => {
                    *last = *last.start()..=triangle
                }
                _ => ranges.push(triangle..=triangle),
            }
        }
        self.triangle_layers.push((layer.to_owned(), ranges));
        self
    }

    /// Says that it stands for an object of another physics engine, so that what particles and
    /// blasts do to it is listed in [`impulses`](crate::Simulation::impulses).
    #[must_use]
    pub fn mirrored(self) -> Self {
        Self {
            is_mirrored: true,
            ..self
        }
    }

    /// Sets its team, for `"ally"` and `"enemy"`. Default: none, which is neither.
    #[must_use]
    pub fn team(self, team: &str) -> Self {
        Self {
            team: Some(team.to_owned()),
            ..self
        }
    }
}

#[derive(Clone, Debug)]
struct Described {
    handle: ColliderHandle,
    tag: Option<u64>,
    layers: Vec<Name>,
    team: Option<Name>,
    triangles: Option<Arc<TriangleLayers>>,
    is_mirrored: bool,
}

/// The particle behind a collider.
#[derive(Clone, Copy, Debug)]
pub(crate) struct RigidParticle {
    pub handle: ColliderHandle,
    pub body: RigidBodyHandle,
    pub particle: BodyRef,
    pub fingerprint: u32,
    pub parent: u32,
    pub owner: Option<u64>,
    pub team: Option<Name>,
    /// The step in which it was born too late to take part, or 0.
    pub absent_in: u64,
}

/// The tables are indexed as rapier's arena is. An entry for a removed collider is harmless: its
/// handle no longer matches, and the next collider in that place overwrites it.
#[derive(Clone, Debug, Default)]
pub(crate) struct Surfaces {
    described: Vec<Option<Described>>,
    pub(super) particles: Vec<Option<RigidParticle>>,
    /// The rapier bodies of those particles, indexed as their own arena is.
    pub(super) bodies: Column<Option<RigidBodyHandle>>,
    /// The [number](Self::number) that a save had for each collider, where that is not its index.
    pub(super) numbers: Column<Option<(ColliderHandle, u32)>>,
    pub verdicts: PairVerdicts,
    /// Some collider has, or has had, layers for its triangles.
    has_triangle_layers: bool,
    /// Some collider is, or has been, mirrored.
    has_mirrors: bool,
}

#[inline]
pub(super) fn index_of(handle: ColliderHandle) -> usize {
    handle.into_raw_parts().0 as usize
}

fn place<T: Clone>(table: &mut Vec<Option<T>>, handle: ColliderHandle, entry: T) {
    table.resize(table.len().max(index_of(handle) + 1), None);
    table[index_of(handle)] = Some(entry);
}

impl Surfaces {
    pub fn describe(&mut self, handle: ColliderHandle, surface: &Surface, names: &mut Names) {
        let (index, generation) = handle.into_raw_parts();
        let old = self.described.get(index as usize).and_then(Option::as_ref);
        // No real arena is this large, and a stale handle must not evict its successor.
        if index >= 1 << 26 || old.is_some_and(|old| old.handle.into_raw_parts().1 > generation) {
            return;
        }
        let layers: Vec<_> = surface
            .layers
            .iter()
            .map(|layer| names.intern_temporary(layer))
            .collect();
        let team = surface
            .team
            .as_deref()
            .map(|team| names.intern_temporary(team));
        let triangles = (!surface.triangle_layers.is_empty()).then(|| {
            let ranges = surface.triangle_layers.iter().flat_map(|(layer, ranges)| {
                let layer = names.intern_temporary(layer);
                ranges.iter().map(move |range| (layer, range.clone()))
            });
            Arc::new(TriangleLayers::new(&layers, ranges))
        });
        self.has_mirrors |= surface.is_mirrored;
        self.has_triangle_layers |= triangles.is_some();
        place(
            &mut self.described,
            handle,
            Described {
                handle,
                tag: surface.tag,
                layers,
                team,
                triangles,
                is_mirrored: surface.is_mirrored,
            },
        );
    }

    pub fn add_particle(&mut self, particle: RigidParticle) {
        self.bodies.set(
            particle.body.into_raw_parts().0 as usize,
            Some(particle.body),
        );
        place(&mut self.particles, particle.handle, particle);
    }

    pub fn is_particle_body(&self, handle: RigidBodyHandle) -> bool {
        *self.bodies.get(handle.into_raw_parts().0 as usize) == Some(handle)
    }

    pub fn remove_particle(&mut self, handle: ColliderHandle) {
        if self.particle(handle).is_some() {
            self.particles[index_of(handle)] = None;
        }
    }

    pub(super) fn is_described(&self, handle: ColliderHandle) -> bool {
        self.described(handle).is_some()
    }

    pub fn tag(&self, handle: ColliderHandle) -> Option<u64> {
        self.described(handle)?.tag
    }

    #[inline]
    pub fn particle(&self, handle: ColliderHandle) -> Option<&RigidParticle> {
        self.particles
            .get(index_of(handle))?
            .as_ref()
            .filter(|entry| entry.handle == handle)
    }

    #[inline]
    fn described(&self, handle: ColliderHandle) -> Option<&Described> {
        self.described
            .get(index_of(handle))?
            .as_ref()
            .filter(|entry| entry.handle == handle)
    }

    pub(super) fn particles(&self) -> impl Iterator<Item = &RigidParticle> {
        self.particles.iter().flatten()
    }

    pub(super) fn has_mirrors(&self) -> bool {
        self.has_mirrors
    }

    /// `None` unless the collider is mirrored.
    #[inline]
    pub fn tag_of_mirror(&self, handle: ColliderHandle) -> Option<Option<u64>> {
        let entry = self.has_mirrors.then(|| self.described(handle))??;
        entry.is_mirrored.then_some(entry.tag)
    }

    /// The host's colliders that have any of these layers, with their teams.
    pub fn with_layers<'a>(
        &'a self,
        layers: &'a [Name],
    ) -> impl Iterator<Item = (ColliderHandle, Option<Name>)> + 'a {
        let wanted = |entry: &&Described| entry.layers.iter().any(|layer| layers.contains(layer));
        self.described
            .iter()
            .flatten()
            .filter(wanted)
            .map(|entry| (entry.handle, entry.team))
    }

    /// Every name that a surface has.
    pub fn names(&self) -> impl Iterator<Item = Name> {
        self.described.iter().flatten().flat_map(|entry| {
            let of_triangles = entry.triangles.iter().flat_map(|layers| layers.names());
            entry
                .layers
                .iter()
                .copied()
                .chain(entry.team)
                .chain(of_triangles)
        })
    }

    #[inline(always)]
    pub(super) fn triangle_layers(&self, handle: ColliderHandle) -> Option<&TriangleLayers> {
        self.has_triangle_layers
            .then(|| self.described(handle)?.triangles.as_deref())?
    }

    /// A collider's filter data, with the layers of one of its triangles.
    #[inline]
    pub fn at_triangle<'a>(
        &'a self,
        whole: FilterData<'a>,
        handle: ColliderHandle,
        triangle: Option<u32>,
    ) -> FilterData<'a> {
        let layers = triangle.zip(self.triangle_layers(handle));
        FilterData {
            labels: layers.map_or(whole.labels, |(triangle, layers)| layers.of(triangle)),
            ..whole
        }
    }

    /// The triangles of a collider that are solid to a particle or, if it `is_pierced`, those that
    /// it pierces. `None` if they are all alike to it.
    #[inline(always)]
    pub(super) fn triangle_filter<'a>(
        &'a self,
        own: &FilterData<'a>,
        handle: ColliderHandle,
        is_pierced: bool,
    ) -> Option<TriangleFilter<'a>> {
        let FilterData { ignore, pierce, .. } = *own;
        let layers = self
            .triangle_layers(handle)
            .filter(|_| !(ignore.is_empty() && pierce.is_empty()))?;
        Some(TriangleFilter::ByLayer {
            layers,
            ignore,
            pierce,
            is_pierced,
        })
    }

    /// What a collider stands for.
    #[inline]
    pub fn hittable(&self, handle: ColliderHandle) -> Hittable {
        self.particle(handle)
            .map_or(Hittable::Collider(handle), |rigid| {
                Hittable::Body(rigid.particle)
            })
    }

    #[inline]
    pub fn thing(&self, hittable: Hittable, program: &Program) -> Thing {
        match hittable {
            Hittable::Body(body) => Thing::Particle(program.id_of(body)),
            Hittable::Collider(handle) => Thing::Collider {
                handle,
                tag: self.described(handle).and_then(|entry| entry.tag),
            },
        }
    }

    /// A collider as it is to the particle with the filter data `own`, if the host's rules let that
    /// through.
    #[inline]
    pub fn filter_data_for<'a>(
        &'a self,
        own: &FilterData<'_>,
        handle: ColliderHandle,
        collider: &Collider,
        program: &'a Program,
    ) -> Option<FilterData<'a>> {
        let verdict = self.verdicts.response(own.fingerprint, handle);
        // A collider that rapier solves no contacts with is a sensor in all but name.
        let is_sensor = collider.is_sensor()
            || verdict == Response::Overlap
            || !collider.solver_groups().test(InteractionGroups::all());
        (verdict != Response::Ignore).then(|| self.filter_data(handle, is_sensor, program))
    }

    #[inline]
    pub fn response(
        &self,
        own: &FilterData<'_>,
        handle: ColliderHandle,
        collider: &Collider,
        program: &Program,
    ) -> Response {
        self.filter_data_for(own, handle, collider, program)
            .map_or(Response::Ignore, |other| own.response(&other))
    }

    #[inline]
    pub fn filter_data<'a>(
        &'a self,
        handle: ColliderHandle,
        is_sensor: bool,
        program: &'a Program,
    ) -> FilterData<'a> {
        if let Some(&RigidParticle {
            particle,
            fingerprint,
            parent,
            owner,
            team,
            ..
        }) = self.particle(handle)
        {
            return FilterData {
                fingerprint,
                parent,
                owner,
                team,
                ..FilterData::body(particle.system, &program.bodies[particle.system])
            };
        }
        let plain = FilterData {
            is_sensor,
            ..FilterData::NOBODY
        };
        self.described(handle).map_or(plain, |entry| FilterData {
            labels: &entry.layers,
            team: entry.team,
            tag: entry.tag,
            ..plain
        })
    }
}
