//! Saves plays, branches, anchors and the contexts of actions.

use super::ancestry::Ancestries;
use super::branch::{Branch, BranchData, MAX_VISITS, Visit};
use super::lists::{List, Lists};
use super::target::HostTarget;
use super::{
    ActionContext, Allegiance, Ancestry, Anchor, AnchorId, Anchors, Follows, Mount, MovingPoint,
    ParticleFacts, Placement, PlayId, PlayState, Plays, Scope, Source, Struck, TargetRef,
};
use crate::math::{Key, Site};
use crate::program::{Name, Variable};
use crate::save::{self, require};
use crate::sim::saving::{Loaded, Persist, Reader, Writer, persist_choice, persist_fields};

/// A play may have set this many variables that the library no longer has. Each lookup walks them.
const MOST_STALE_VARIABLES: usize = 1024;

impl Persist<save::PlayId> for PlayId {
    fn save(&self, _: &mut Writer<'_>) -> save::PlayId {
        save::PlayId(self.0)
    }

    #[inline]
    fn load(saved: save::PlayId, reader: &mut Reader<'_>) -> Loaded<Self> {
        reader.plays.add(saved.0).map(Self)
    }
}

impl Persist<save::AnchorId> for AnchorId {
    fn save(&self, _: &mut Writer<'_>) -> save::AnchorId {
        save::AnchorId(self.0)
    }

    fn load(saved: save::AnchorId, reader: &mut Reader<'_>) -> Loaded<Self> {
        reader.anchors.add(saved.0).map(Self)
    }
}

impl Persist<save::Ancestry> for Ancestry {
    fn save(&self, _: &mut Writer<'_>) -> save::Ancestry {
        save::Ancestry(self.0)
    }

    fn load(saved: save::Ancestry, reader: &mut Reader<'_>) -> Loaded<Self> {
        require(
            saved.0 as usize <= reader.ancestries,
            "an ancestry is missing",
        )?;
        Ok(Self(saved.0))
    }
}

impl Persist<Vec<Vec<(save::Name, u32)>>> for Ancestries {
    fn save(&self, writer: &mut Writer<'_>) -> Vec<Vec<(save::Name, u32)>> {
        let Self { counts, known: _ } = self;
        counts.iter().map(|counts| writer.all(counts)).collect()
    }

    fn load(saved: Vec<Vec<(save::Name, u32)>>, reader: &mut Reader<'_>) -> Loaded<Self> {
        let systems = reader.program.sprites.len() + reader.program.bodies.len();
        let mut all = Self::default();
        for (counts, number) in saved.into_iter().zip(1..) {
            require(counts.len() <= systems, "an ancestry is too long")?;
            let mut counts: Vec<(Name, u32)> = reader.load(counts)?;
            counts.sort_unstable();
            all.known.insert(counts[..].into(), Ancestry(number));
            all.counts.push(counts.into());
        }
        Ok(all)
    }
}

impl Persist<save::Anchors> for Anchors {
    fn save(&self, writer: &mut Writer<'_>) -> save::Anchors {
        let Self {
            slab,
            on_bodies,
            on_sprites,
            travelling,
            on_plays,
            on_plays_are_sorted,
        } = self;
        save::Anchors {
            anchors: writer.slots(slab, |writer, slot| slab[slot].save(writer)),
            on_bodies: on_bodies.save(writer),
            on_sprites: on_sprites.save(writer),
            travelling: travelling.save(writer),
            on_plays: on_plays.save(writer),
            on_plays_are_sorted: *on_plays_are_sorted,
        }
    }

    fn load(saved: save::Anchors, reader: &mut Reader<'_>) -> Loaded<Self> {
        let unused = Anchor::new(Follows::Host(None), Site::default(), 0.0);
        let mut anchors = Self {
            slab: reader.slots(saved.anchors, unused, |reader, _, saved| {
                let mut anchor: Anchor = reader.load(saved)?;
                // What is due at its end runs at once, so that must not be in the future.
                if anchor.has_ended() {
                    anchor.ends_at = anchor.ends_at.min(reader.clock.end);
                }
                Ok(anchor)
            })?,
            on_bodies: reader.load(saved.on_bodies)?,
            on_sprites: reader.load(saved.on_sprites)?,
            travelling: reader.load(saved.travelling)?,
            on_plays: reader.load(saved.on_plays)?,
            on_plays_are_sorted: saved.on_plays_are_sorted,
        };
        for id in &anchors.travelling {
            anchors.slab[id.0].is_listed = true;
        }
        for &(base, id) in &anchors.on_plays {
            anchors.slab[id.0].base = Some(base);
        }
        Ok(anchors)
    }
}

fn load_vars(
    saved: Vec<(save::Name, save::Time)>,
    values: &mut Lists<(Variable, f64)>,
    reader: &mut Reader<'_>,
) -> Loaded<List> {
    let most = reader.program.vars.len() + MOST_STALE_VARIABLES;
    require(saved.len() <= most, "a play has too many variables")?;
    let mut list = List::default();
    for entry in saved.into_iter().rev() {
        values.push(&mut list, reader.load(entry)?);
    }
    Ok(list)
}

impl Plays {
    pub fn save(&self, writer: &mut Writer<'_>) -> save::Plays {
        let Self {
            slab,
            branches,
            anchors,
            ancestries,
            // Those that nothing holds are found again by `take_holds`.
            released: _,
        } = self;
        let BranchData {
            defaults,
            are_stale,
            // These are saved with the plays that they belong to.
            values: _,
            visit_lists: _,
            visits: _,
            count: _,
        } = branches;
        save::Plays {
            plays: writer.slots(slab, |writer, slot| self.save_play(PlayId(slot), writer)),
            anchors: anchors.save(writer),
            ancestries: ancestries.save(writer),
            defaults: self.save_vars(*defaults, writer),
            are_stale: *are_stale,
        }
    }

    fn save_vars(&self, vars: List, writer: &mut Writer<'_>) -> Vec<(save::Name, save::Time)> {
        let entries = self.branches.values.iter(vars);
        entries.map(|entry| entry.save(writer)).collect()
    }

    fn save_play(&self, id: PlayId, writer: &mut Writer<'_>) -> save::Play {
        let PlayState {
            holds: _,
            effect,
            key,
            anchor,
            began,
            owner,
            team,
            target,
            scale,
            tint,
            intensity,
            is_killed,
            vars,
            branch,
        } = self[id];
        let kind = match branch {
            None => save::PlayKind::Root(anchor.save(writer)),
            Some(Branch {
                root,
                tint,
                chain,
                visits,
            }) => {
                let visits = self.branches.visit_lists.iter(visits);
                let chain = match chain {
                    None => save::Chain::None,
                    Some(chain) if chain != id => save::Chain::In(chain.save(writer)),
                    Some(_) => save::Chain::Began(visits.map(|it| it.save(writer)).collect()),
                };
                save::PlayKind::Branch(root.save(writer), tint.into(), chain)
            }
        };
        save::Play {
            effect: effect.save(writer),
            key: key.0,
            began: began.into(),
            owner,
            team: team.save(writer),
            target: target.save(writer),
            scale: scale.into(),
            tint: tint.into(),
            intensity: intensity.into(),
            is_killed,
            vars: self.save_vars(vars, writer),
            kind,
        }
    }

    /// Nothing is held until [`take_holds`](Self::take_holds).
    pub fn load(saved: save::Plays, reader: &mut Reader<'_>) -> Loaded<Self> {
        let mut branches = BranchData {
            are_stale: saved.are_stale,
            ..BranchData::default()
        };
        branches.defaults = load_vars(saved.defaults, &mut branches.values, reader)?;
        let unused = PlayState {
            holds: 0,
            effect: Name::from_bits(0),
            key: Key(0),
            anchor: AnchorId(0),
            began: 0.0,
            owner: None,
            team: None,
            target: None,
            scale: 1.0,
            tint: glam::Vec4::ONE,
            intensity: 1.0,
            is_killed: false,
            vars: List::default(),
            branch: None,
        };
        let mut plays = Self {
            slab: reader.slots(saved.plays, unused, |reader, slot, saved| {
                load_play(PlayId(slot), saved, &mut branches, reader)
            })?,
            branches,
            released: Vec::new(),
            anchors: reader.load(saved.anchors)?,
            ancestries: reader.load(saved.ancestries)?,
        };
        for id in (0..plays.slab.end()).map(PlayId) {
            let Some(Branch { root, chain, .. }) = plays[id].branch else {
                continue;
            };
            let is_first = |chain: PlayId| {
                plays[chain]
                    .branch
                    .is_some_and(|it| it.chain == Some(chain))
            };
            require(
                plays[root].branch.is_none() && chain.is_none_or(is_first),
                "a branch has no play or no chain",
            )?;
            plays[id].anchor = plays[root].anchor;
        }
        Ok(plays)
    }

    /// Takes up the holds of all that has been read. What nothing holds goes in the next step.
    pub fn take_holds(&mut self, reader: &Reader<'_>) {
        for (slot, holds) in reader.plays.counts() {
            self.slab[slot].holds = holds;
            self.released.extend((holds == 0).then_some(PlayId(slot)));
        }
        for (slot, holds) in reader.anchors.counts() {
            self.anchors.slab[slot].holds = holds;
            if holds == 0 {
                self.anchors.slab.remove(slot);
            }
        }
    }
}

fn load_play(
    id: PlayId,
    saved: save::Play,
    branches: &mut BranchData,
    reader: &mut Reader<'_>,
) -> Loaded<PlayState> {
    let (anchor, branch) = match saved.kind {
        save::PlayKind::Root(anchor) => (reader.load(anchor)?, None),
        save::PlayKind::Branch(root, tint, chain) => {
            let mut visits = List::default();
            let chain = match chain {
                save::Chain::None => None,
                save::Chain::In(chain) => {
                    require(chain.0 != id.0, "a branch holds itself")?;
                    Some(reader.load(chain)?)
                }
                save::Chain::Began(saved) => {
                    for visit in saved.into_iter().rev() {
                        let visit = reader.load(visit)?;
                        if branches.visits.len() < MAX_VISITS && branches.visits.insert((id, visit))
                        {
                            branches.visit_lists.push(&mut visits, visit);
                        }
                    }
                    Some(id)
                }
            };
            branches.count += 1;
            let branch = Branch {
                root: reader.load(root)?,
                tint: tint.into(),
                chain,
                visits,
            };
            // It is given the anchor of its play once that has been read.
            (AnchorId(0), Some(branch))
        }
    };
    Ok(PlayState {
        holds: 0,
        effect: reader.load(saved.effect)?,
        key: Key(saved.key),
        anchor,
        began: saved.began.into(),
        owner: saved.owner,
        team: reader.load(saved.team)?,
        target: reader.load(saved.target)?,
        scale: saved.scale.into(),
        tint: saved.tint.into(),
        intensity: saved.intensity.into(),
        is_killed: saved.is_killed,
        vars: load_vars(saved.vars, &mut branches.values, reader)?,
        branch,
    })
}

impl Persist<(save::Vector, save::Rotation)> for Placement {
    fn save(&self, writer: &mut Writer<'_>) -> (save::Vector, save::Rotation) {
        let Self { position, rotation } = *self;
        (position, rotation).save(writer)
    }

    fn load(saved: (save::Vector, save::Rotation), _: &mut Reader<'_>) -> Loaded<Self> {
        Ok(Self::new(saved.0.into(), saved.1.into()))
    }
}

persist_fields! {
    Anchor as save::Anchor {
        follows, from, to, moved_in, jumped_at, ends_at, target, mount, has_fresh_goal,
    }
    // These follow from the lists of `Anchors`, and from what refers to it.
    unsaved { base: None, is_listed: false, holds: 0 }
}
persist_choice! {
    Follows as save::Follows {
        Host(goal), Sprite(sprite), Body(body), AlignedBody(body), Thing(thing),
    }
}
persist_fields! { Mount as save::Mount { offset, world_offset, rotation, is_held } }
persist_choice! { Visit as save::Visit { Thing(thing), Tag(tag) } }
persist_fields! { MovingPoint as save::MovingPoint { position, velocity, time } }
persist_fields! { HostTarget as save::HostTarget { point, team } }
persist_choice! {
    TargetRef as save::Target { Point(point), Named(name), Collider(collider), Body(body) }
}
persist_fields! {
    ActionContext as save::Context {
        site, time, began, play, key, tint, ancestry, parent, anchor, sender, subject, other,
        distance, other_side, other_placement, surface, source, target, target_velocity, facts,
        repeat, jumps, scope, is_decoration,
    }
    // Whatever waits is inside no other action.
    unsaved { depth: 0 }
}
persist_fields! { Allegiance as save::Allegiance { owner, team } }
persist_fields! { Struck as save::Struck { point, normal, incoming } }
persist_fields! { Source as save::Source { position, anchor, thing } }
persist_fields! { ParticleFacts as save::Facts { born, birthplace, travelled, generation, health } }
persist_choice! { Scope as save::Scope { Everything, OnlySprites, NoSprites } }
