//! Names the host's colliders by what a game knows of them, and finds them again in another world.

use std::cmp::Ordering;
use std::collections::BTreeMap;

use glam::Vec3;
use rapier3d::prelude::{ColliderHandle, PhysicsWorld};

use crate::collision::{Surfaces, pose_of};
use crate::math::Canonical;
use crate::save::{self, ColliderLabel};

/// What the colliders of one group have in common.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Group {
    Tag(u64),
    Position([u64; 3]),
}

impl Group {
    fn at(position: save::Vector) -> Self {
        Self::Position(Vec3::from(position).to_array().map(f32::canonical_bits))
    }
}

struct Member {
    handle: ColliderHandle,
    /// Its offset on its body, and then its position.
    rank: [[f32; 3]; 2],
}

/// Every collider of the host's. Each group is in an order that does not depend on when its
/// members were made, unless they are in the same place.
pub(super) struct HostColliders(BTreeMap<Group, Vec<Member>>);

impl HostColliders {
    pub fn of(world: &PhysicsWorld, surfaces: &Surfaces) -> Self {
        let mut groups = BTreeMap::<_, Vec<_>>::new();
        for (handle, collider) in world.colliders.iter() {
            if surfaces.is_particle(handle, collider) {
                continue;
            }
            let position = pose_of(collider, world).translation;
            let offset = collider.position_wrt_parent();
            let offset = offset.map_or(Vec3::ZERO, |pose| pose.translation);
            let group = surfaces
                .tag(handle)
                .map_or(Group::at(position.into()), Group::Tag);
            groups.entry(group).or_default().push(Member {
                handle,
                rank: [offset.to_array(), position.to_array()],
            });
        }
        for members in groups.values_mut() {
            members.sort_by(|a, b| {
                let pairs = a.rank.as_flattened().iter().zip(b.rank.as_flattened());
                pairs.fold(Ordering::Equal, |order, (a, b)| order.then(a.compare(b)))
            });
        }
        Self(groups)
    }

    pub fn labels(&self) -> impl Iterator<Item = (ColliderHandle, ColliderLabel)> {
        self.0.iter().flat_map(|(&group, members)| {
            members.iter().zip(0..).map(move |(member, place)| {
                let label = match group {
                    Group::Tag(tag) => ColliderLabel::Tagged(tag, place),
                    Group::Position(_) => {
                        ColliderLabel::Untagged(Vec3::from(member.rank[1]).into(), place)
                    }
                };
                (member.handle, label)
            })
        })
    }

    pub fn find(&self, label: ColliderLabel) -> Option<ColliderHandle> {
        let (group, place) = match label {
            ColliderLabel::Tagged(tag, place) => (Group::Tag(tag), place),
            ColliderLabel::Untagged(position, place) => (Group::at(position), place),
            ColliderLabel::Gone => return None,
        };
        Some(self.0.get(&group)?.get(place as usize)?.handle)
    }
}
