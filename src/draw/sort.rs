//! Sorts instances back to front.

use glam::Vec3;

use super::Camera;

#[derive(Debug, Default)]
pub(super) struct Sorter {
    /// Each entry has the depth in its high 32 bits and the index in its low 32.
    order: Vec<u64>,
    spare: Vec<u64>,
}

impl Sorter {
    /// Finds the order for [`arrange`](Self::arrange). At equal depth the older comes first, so the
    /// order holds from frame to frame however the store is shuffled.
    pub fn sort(
        &mut self,
        positions: impl Iterator<Item = [f32; 3]>,
        camera: &Camera,
        age: impl Fn(usize) -> f32,
    ) {
        self.order.clear();
        self.order
            .extend(positions.zip(0..).map(|(position, index)| {
                let nearness = (camera.position - Vec3::from(position)).dot(camera.forward) + 0.0;
                // With the sign flipped, and the rest too if it was set, floats are in the order of
                // their bits.
                let bits =
                    nearness.to_bits() ^ ((nearness.to_bits() as i32 >> 31) as u32 | 1 << 31);
                u64::from(bits) << 32 | index
            }));
        if self.order.len() < 1024 {
            self.order.sort_unstable();
        } else {
            [32, 43, 54]
                .into_iter()
                .for_each(|shift| self.sort_by_digit(shift));
        }
        for ties in self
            .order
            .chunk_by_mut(|a, b| a >> 32 == b >> 32)
            .filter(|ties| ties.len() > 1)
        {
            ties.sort_unstable_by(|a, b| {
                age(*b as u32 as usize)
                    .total_cmp(&age(*a as u32 as usize))
                    .then(a.cmp(b))
            });
        }
    }

    /// Puts `instances` in the order that was last found, by way of `spare`.
    pub fn arrange<T: Copy>(&self, instances: &mut [T], spare: &mut Vec<T>) {
        spare.clear();
        spare.extend_from_slice(instances);
        instances
            .iter_mut()
            .zip(&self.order)
            .for_each(|(instance, &entry)| *instance = spare[entry as u32 as usize]);
    }

    /// One pass of a radix sort, on 11 bits.
    fn sort_by_digit(&mut self, shift: u32) {
        let (digit, mut places) = (
            |entry: u64| (entry >> shift) as usize & 0x7ff,
            [0_u32; 0x800],
        );
        self.order
            .iter()
            .for_each(|&entry| places[digit(entry)] += 1);
        places
            .iter_mut()
            .fold(0, |total, place| total + std::mem::replace(place, total));
        self.spare.resize(self.order.len(), 0);
        for &entry in &self.order {
            self.spare[places[digit(entry)] as usize] = entry;
            places[digit(entry)] += 1;
        }
        std::mem::swap(&mut self.order, &mut self.spare);
    }
}
