//! Makes saves whose checksum is right and whose content is not. The fuzzer uses it too.

use rmpv::Value;

/// The signature, the checksum and the version.
pub const HEADER: usize = 16;

pub fn seal(bytes: &mut [u8]) {
    if bytes.len() >= HEADER {
        let checksum = crc32fast::hash(&bytes[12..]);
        bytes[8..12].copy_from_slice(&checksum.to_le_bytes());
    }
}

pub fn open(save: &[u8]) -> Option<Value> {
    rmpv::decode::read_value_with_max_depth(&mut save.get(HEADER..)?, 64).ok()
}

pub fn close(save: &[u8], content: &Value) -> Vec<u8> {
    let mut bytes = save[..HEADER].to_vec();
    rmpv::encode::write_value(&mut bytes, content).unwrap();
    seal(&mut bytes);
    bytes
}

pub struct Dice(pub u64);

impl Dice {
    pub fn below(&mut self, count: usize) -> usize {
        self.0 = self
            .0
            .wrapping_mul(6_364_136_223_846_793_005)
            .wrapping_add(1_442_695_040_888_963_407);
        (self.0 >> 33) as usize % count
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }
}

/// Changes one value to another of its kind, or one list to another of its items.
pub fn mutate(value: &mut Value, dice: &mut Dice) {
    const EXTREMES: [f64; 14] = [
        0.0,
        1.0,
        -1.0,
        1e-30,
        1e-3,
        0.5,
        1e3,
        -1e3,
        1e6,
        1e12,
        -1e12,
        1e15,
        -1e15,
        f64::INFINITY,
    ];
    let number = |old: f64, dice: &mut Dice| match dice.below(6) {
        0 => -old,
        1 => old + dice.pick(&[-0.02, 0.02, -5.0, 5.0]),
        _ => dice.pick(&EXTREMES) * dice.pick(&[1.0, 1.0, 1.0, -1.0]),
    };
    match value {
        Value::Array(items) if !items.is_empty() => {
            let [one, other] = [(); 2].map(|()| dice.below(items.len()));
            match dice.below(60) {
                0 => drop(items.remove(one)),
                1 => items.insert(one, items[other].clone()),
                2 => items.swap(one, other),
                3 => items[one] = items[other].clone(),
                4 => items.truncate(one),
                5 | 6 => items[one] = Value::Nil,
                _ => {
                    // Larger parts are taken more often, but small ones are not crowded out.
                    let weights: Vec<_> = items.iter().map(|item| leaves(item).isqrt()).collect();
                    let mut left = dice.below(weights.iter().sum());
                    let passed = weights.iter().take_while(|&&weight| {
                        let is_past = left >= weight;
                        left = left.saturating_sub(weight);
                        is_past
                    });
                    mutate(&mut items[passed.count()], dice);
                }
            }
        }
        Value::Map(entries) if !entries.is_empty() => match dice.below(8) {
            0 => {
                entries[0].0 = dice
                    .pick(&["Body", "Sprite", "AlignedBody", "In", "Gone"])
                    .into()
            }
            _ => mutate(&mut entries[0].1, dice),
        },
        Value::Boolean(is_set) => *is_set = !*is_set,
        Value::F32(old) => *old = number((*old).into(), dice) as f32,
        Value::F64(old) => *old = number(*old, dice),
        Value::Integer(old) => {
            let old = old.as_u64().unwrap_or(0);
            let near = [
                old.wrapping_add(1),
                old.saturating_sub(1),
                dice.below(24) as u64,
            ];
            let far = [0, 255, 70_000, u32::MAX.into(), 1 << 40, 1 << 62];
            *value = [dice.pick(&near), dice.pick(&far)][dice.below(2)].into();
        }
        Value::String(_) => {
            let words = [
                "None",
                "Site",
                "GivenUp",
                "OnlySprites",
                "NoSprites",
                "Asleep",
                "rock",
                "smoke",
            ];
            *value = dice.pick(&words).into();
        }
        Value::Nil if dice.below(2) == 0 => *value = (dice.below(12) as u64).into(),
        Value::Nil => *value = Value::F32(number(0.0, dice) as f32),
        _ => *value = Value::Array(vec![(dice.below(12) as u64).into()]),
    }
}

fn leaves(value: &Value) -> usize {
    match value {
        Value::Array(items) => items.iter().map(leaves).sum::<usize>().max(1),
        Value::Map(entries) => entries
            .iter()
            .map(|entry| leaves(&entry.1))
            .sum::<usize>()
            .max(1),
        _ => 1,
    }
}
