//! Saves the sprites of one system.

use glam::Vec3;

use super::bounce::Touch;
use super::store::{Ballistic, Factor, Identity, Moment};
use super::{SpriteStore, VelocityAndLife};
use crate::math::Key;
use crate::program::{CompiledSystem, Name};
use crate::save::{self, require};
use crate::sim::particles::{CommonColumns, Trails};
use crate::sim::saving::{Loaded, Persist, Reader, Writer, persist_fields};

persist_fields! { Ballistic as save::Ballistic { accel, drag } }
persist_fields! { Touch as save::Touch { heading, age } }

macro_rules! persist_wrapped {
    ($($own:ident as $saved:ty;)*) => {$(
        impl Persist<$saved> for $own {
            fn save(&self, _: &mut Writer<'_>) -> $saved {
                self.0.into()
            }

            fn load(saved: $saved, _: &mut Reader<'_>) -> Loaded<Self> {
                Ok(Self(saved.into()))
            }
        }
    )*};
}

persist_wrapped! {
    Moment as save::Moment;
    Factor as save::Amount;
    Factor as save::Scale;
}

impl Persist<(save::Count, u64)> for Identity {
    fn save(&self, _: &mut Writer<'_>) -> (save::Count, u64) {
        let Self {
            serial,
            key,
            // The table of rows has it.
            slot: _,
            // Between steps, every sprite is alive.
            ended_at: _,
        } = *self;
        (serial.into(), key.0)
    }

    fn load((serial, key): (save::Count, u64), _: &mut Reader<'_>) -> Loaded<Self> {
        Ok(Self {
            serial: serial.into(),
            key: Key(key),
            slot: u32::MAX,
            ended_at: f64::INFINITY,
        })
    }
}

impl SpriteStore {
    pub fn save(
        &self,
        name: Name,
        beams: Vec<save::Beam>,
        writer: &mut Writer<'_>,
    ) -> save::SpriteSystem {
        let Self {
            positions,
            velocities,
            born,
            plays,
            turn,
            aspect,
            scale,
            orientation,
            tumble,
            first_frame,
            seed,
            faded_at,
            ignored_tint,
            carrier,
            touched,
            identity,
            common,
            trails,
            ballistic,
            flown_until,
            turned_until,
            longest_life,
            epoch,
            now,
            rows,
            counts,
            // These only spare a step or a draw from looking at every sprite.
            due: _,
            accel: _,
            range: _,
            range_unknown_until: _,
            // These last only through a step.
            settled: _,
            old: _,
            ended: _,
        } = self;
        let len = self.len();
        let living = (len > 0).then(|| save::Sprites {
            epoch: epoch.save(writer),
            now: now.save(writer),
            ballistic: ballistic.save(writer),
            flown_until: flown_until.save(writer),
            turned_until: turned_until.save(writer),
            longest_life: longest_life.save(writer),
            sprites: (0..len)
                .map(|row| save::Sprite {
                    position: positions[row].truncate().into(),
                    size: positions[row].w.into(),
                    velocity: velocities[row].velocity.into(),
                    inverse_lifetime: velocities[row].inverse_lifetime.into(),
                    born: born[row].into(),
                    play: plays[row].save(writer),
                })
                .collect(),
            turn: writer.column(turn, len),
            aspect: writer.column(aspect, len),
            scale: writer.column(scale, len),
            orientation: writer.column(orientation, len),
            tumble: writer.column(tumble, len),
            first_frame: writer.column(first_frame, len),
            seed: writer.column(seed, len),
            faded_at: writer.column(faded_at, len),
            ignored_tint: writer.column(ignored_tint, len),
            carrier: writer.column(carrier, len),
            touched: writer.column(touched, len),
            identity: writer.column(identity, len),
            inherited: common.save(len, writer),
        });
        save::SpriteSystem {
            name: name.save(writer),
            counts: counts.save(writer),
            living: living.map(Box::new),
            beams,
            rows: writer.slots(rows, |_, slot| rows[slot]),
            trails: trails.save(len, writer),
        }
    }

    /// Its trails have yet to be unpacked.
    pub fn check(
        saved: save::SpriteSystem,
        system: &CompiledSystem,
        reader: &mut Reader<'_>,
    ) -> Loaded<Self> {
        let mut store = Self {
            counts: reader.load(saved.counts)?,
            ..Self::default()
        };
        // There is nothing left to draw them with, and no rule to hear of their end.
        if system.retired {
            return Ok(store);
        }
        if let Some(living) = saved.living {
            store.load_sprites(*living, system, reader)?;
        }
        let len = store.len();
        store.counts.set_loaded(len, system, reader)?;
        store.trails = Trails::check(saved.trails, system, |row| row < len, reader)?;

        let identities = store.identity.stored_mut();
        store.rows = reader.slots(saved.rows, 0, |_, slot, row: u32| {
            let identity = identities.get_mut(row as usize).and_then(Option::as_mut);
            let is_first =
                identity.is_some_and(|it| std::mem::replace(&mut it.slot, slot) == u32::MAX);
            require(is_first, "an id has no sprite").map(|()| row)
        })?;
        let identified = store.identity.stored().iter().flatten().count();
        require(identified == store.rows.len(), "a sprite has no id")?;
        reader.is_edited |= system.has_rules && identified < len;
        Ok(store)
    }

    fn load_sprites(
        &mut self,
        saved: save::Sprites,
        system: &CompiledSystem,
        reader: &mut Reader<'_>,
    ) -> Loaded<()> {
        self.epoch = saved.epoch.into();
        self.now = saved.now.into();
        let gap = self.epoch + f64::from(self.now) - reader.clock.end;
        require(
            gap.abs() < 0.01 && (0.0..=60.0).contains(&self.now),
            "its clocks disagree",
        )?;
        self.ballistic = reader.load(saved.ballistic)?;
        self.flown_until = reader.load(saved.flown_until)?;
        self.turned_until = reader.load(saved.turned_until)?;
        let latest = self.flown_until.0.max(self.turned_until.0);
        require(latest <= self.now, "its clocks disagree")?;
        self.longest_life = saved.longest_life.into();

        let len = saved.sprites.len();
        for sprite in saved.sprites {
            self.positions
                .push(Vec3::from(sprite.position).extend(sprite.size.into()));
            self.velocities.push(VelocityAndLife {
                velocity: sprite.velocity.into(),
                inverse_lifetime: sprite.inverse_lifetime.into(),
            });
            self.born
                .push(f32::from(sprite.born).min(self.now + reader.clock.dt));
            self.plays.push(reader.load(sprite.play)?);
        }
        self.due = vec![(reader.clock.step as u8).wrapping_add(1); len];
        self.settled = len;
        self.old = len;
        self.forget_range(&reader.clock);
        if self.velocities.iter().any(|it| it.inverse_lifetime == 0.0) {
            self.range_unknown_until = f64::INFINITY;
        }

        reader.column(&mut self.turn, saved.turn, len)?;
        reader.column(&mut self.aspect, saved.aspect, len)?;
        reader.column(&mut self.scale, saved.scale, len)?;
        reader.column(&mut self.orientation, saved.orientation, len)?;
        reader.column(&mut self.tumble, saved.tumble, len)?;
        reader.column(&mut self.first_frame, saved.first_frame, len)?;
        reader.column(&mut self.seed, saved.seed, len)?;
        reader.column(&mut self.faded_at, saved.faded_at, len)?;
        reader.column(&mut self.ignored_tint, saved.ignored_tint, len)?;
        reader.column(&mut self.carrier, saved.carrier, len)?;
        reader.column(&mut self.touched, saved.touched, len)?;
        reader.column(&mut self.identity, saved.identity, len)?;
        self.common = CommonColumns::load(saved.inherited, len, system, reader)?;
        self.pad_columns();
        Ok(())
    }
}
