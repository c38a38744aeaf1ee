//! Moves eight rows of a column into SIMD lanes, and back.

use std::mem::MaybeUninit;

use bytemuck::Pod;
use fearless_simd::prelude::*;
use fearless_simd::{f32x4, u32x8};

use super::{LANES, Lanes, Vectors, prefetch_ahead};

/// A whole number, or any 32 bits, in each lane.
pub(crate) type Words<S> = u32x8<S>;

/// The eight rows from this one on. A row that a column lacks has that column's usual value.
#[derive(Clone, Copy)]
pub(crate) struct Group(pub usize);

impl Group {
    /// Their values, which are copied to `spare` only at the end of the column.
    #[inline(always)]
    pub fn values<'a, T: Copy>(
        self,
        (column, usual): (&'a [T], &T),
        spare: &'a mut MaybeUninit<[T; LANES]>,
    ) -> &'a [T; LANES] {
        match column.get(self.0..self.0 + LANES).and_then(<[T]>::as_array) {
            Some(values) => values,
            None => self.padded(column, usual, spare),
        }
    }

    #[cold]
    #[inline(never)]
    fn padded<'a, T: Copy>(
        self,
        column: &[T],
        usual: &T,
        spare: &'a mut MaybeUninit<[T; LANES]>,
    ) -> &'a [T; LANES] {
        spare.write(std::array::from_fn(|lane| {
            *column.get(self.0 + lane).unwrap_or(usual)
        }))
    }

    /// From a column of single numbers, which may be empty.
    #[inline(always)]
    pub fn numbers<S: Simd, T: Pod>(self, simd: S, column: (&[T], &T)) -> Lanes<S> {
        if column.0.is_empty() {
            return Lanes::splat(simd, bytemuck::cast(*column.1));
        }
        numbers_in(simd, self.values(column, &mut MaybeUninit::uninit()))
    }

    #[inline(always)]
    pub fn fours<S: Simd, T: Pod>(self, simd: S, column: (&[T], &T)) -> (Vectors<S>, Lanes<S>) {
        fours_in(simd, self.values(column, &mut MaybeUninit::uninit()))
    }
}

/// Records that are single numbers. Like the next two, it also asks for the rows that follow them.
#[inline(always)]
pub(crate) fn numbers_in<S: Simd, T: Pod>(simd: S, records: &[T; LANES]) -> Lanes<S> {
    prefetch_ahead(simd, records);
    Lanes::load_array_ref(simd, bytemuck::cast_ref(records))
}

#[inline(always)]
pub(crate) fn pairs_in<S: Simd>(simd: S, records: &[[f32; 2]; LANES]) -> (Lanes<S>, Lanes<S>) {
    prefetch_ahead(simd, records);
    let [low, high]: &[[f32; LANES]; 2] = bytemuck::cast_ref(records);
    Lanes::load_array_ref(simd, low).deinterleave(Lanes::load_array_ref(simd, high))
}

/// Records that are a vector and one more number.
#[inline(always)]
pub(crate) fn fours_in<S: Simd, T: Pod>(simd: S, records: &[T; LANES]) -> (Vectors<S>, Lanes<S>) {
    prefetch_ahead(simd, records);
    fours_of(simd, records.each_ref(), 0)
}

/// Four numbers of each record, from its number at `offset` on.
#[inline(always)]
pub(crate) fn fours_of<S: Simd, T: Pod>(
    simd: S,
    records: [&T; LANES],
    offset: usize,
) -> (Vectors<S>, Lanes<S>) {
    let [x, y, z, w] = transposed([
        two_records(simd, records[0], records[4], offset),
        two_records(simd, records[1], records[5], offset),
        two_records(simd, records[2], records[6], offset),
        two_records(simd, records[3], records[7], offset),
    ]);
    (Vectors { x, y, z }, w)
}

#[inline(always)]
fn two_records<S: Simd, T: Pod>(simd: S, low: &T, high: &T, offset: usize) -> Lanes<S> {
    let low: &[f32] = bytemuck::cast_slice(std::slice::from_ref(low));
    let high: &[f32] = bytemuck::cast_slice(std::slice::from_ref(high));
    f32x4::from_slice(simd, &low[offset..offset + 4])
        .combine(f32x4::from_slice(simd, &high[offset..offset + 4]))
}

/// The four numbers of each lane, side by side.
#[inline(always)]
pub(crate) fn records_of<S: Simd>(vector: Vectors<S>, last: Lanes<S>) -> [[f32; 4]; LANES] {
    let [a, b, c, d] = transposed([vector.x, vector.y, vector.z, last]);
    let (a, e) = a.split();
    let (b, f) = b.split();
    let (c, g) = c.split();
    let (d, h) = d.split();
    [
        a.to_array(),
        b.to_array(),
        c.to_array(),
        d.to_array(),
        e.to_array(),
        f.to_array(),
        g.to_array(),
        h.to_array(),
    ]
}

/// The same for six numbers, of which the last two are any bits.
#[inline(always)]
pub(crate) fn records_of_six<S: Simd>(
    vector: Vectors<S>,
    fourth: Lanes<S>,
    [fifth, sixth]: [Words<S>; 2],
) -> [[f32; 6]; LANES] {
    let fifth = fifth.bitcast::<Lanes<S>>().to_array();
    let sixth = sixth.bitcast::<Lanes<S>>().to_array();
    #[cfg(target_arch = "x86_64")]
    if let Some(avx2) = fourth.simd.level().as_avx2() {
        let [a, b, c, d] = transposed([vector.x, vector.y, vector.z, fourth]);
        let rows = [
            a.to_array(),
            b.to_array(),
            c.to_array(),
            d.to_array(),
            fifth,
            sixth,
        ];
        return bytemuck::cast(avx2::joined(avx2, bytemuck::cast(rows)));
    }
    let heads = records_of(vector, fourth);
    std::array::from_fn(|lane| {
        let [x, y, z, w] = heads[lane];
        [x, y, z, w, fifth[lane], sixth[lane]]
    })
}

/// Writes over four numbers, from the one at `offset` on, in each of the first eight records of
/// `column`, or in as many as it has.
#[inline(always)]
pub(crate) fn store_fours<S: Simd, T: Pod>(
    column: &mut [T],
    offset: usize,
    (vector, last): (Vectors<S>, Lanes<S>),
) {
    let records = records_of(vector, last);
    let write = |(record, four): (&mut T, &[f32; 4])| {
        bytemuck::cast_slice_mut(std::slice::from_mut(record))[offset..offset + 4]
            .copy_from_slice(four);
    };
    // With a known length the loop is unrolled, and the records stay in registers.
    match column.first_chunk_mut::<LANES>() {
        Some(whole) => whole.iter_mut().zip(&records).for_each(write),
        None => column.iter_mut().zip(&{ records }).for_each(write),
    }
}

/// Transposes the 4 by 4 matrix in the low halves, and the one in the high halves.
#[inline(always)]
fn transposed<S: Simd>([a, b, c, d]: [Lanes<S>; 4]) -> [Lanes<S>; 4] {
    #[cfg(target_arch = "x86_64")]
    if let Some(avx2) = a.simd.level().as_avx2() {
        let rows = [a.to_array(), b.to_array(), c.to_array(), d.to_array()];
        let [x, y, z, w]: [[f32; LANES]; 4] =
            bytemuck::cast(avx2::transposed(avx2, bytemuck::cast(rows)));
        return [
            Lanes::load_array(a.simd, x),
            Lanes::load_array(a.simd, y),
            Lanes::load_array(a.simd, z),
            Lanes::load_array(a.simd, w),
        ];
    }
    let [a, b, c, d] = [a.split(), b.split(), c.split(), d.split()];
    let low = transposed_half([a.0, b.0, c.0, d.0]);
    let high = transposed_half([a.1, b.1, c.1, d.1]);
    [
        low[0].combine(high[0]),
        low[1].combine(high[1]),
        low[2].combine(high[2]),
        low[3].combine(high[3]),
    ]
}

#[inline(always)]
fn transposed_half<S: Simd>([a, b, c, d]: [f32x4<S>; 4]) -> [f32x4<S>; 4] {
    let (ac_low, ac_high) = a.interleave(c);
    let (bd_low, bd_high) = b.interleave(d);
    let (x, y) = ac_low.interleave(bd_low);
    let (z, w) = ac_high.interleave(bd_high);
    [x, y, z, w]
}

/// The portable operations cannot shuffle within both halves at once.
#[cfg(target_arch = "x86_64")]
mod avx2 {
    use std::arch::x86_64::{
        __m256, _mm256_permute2f128_ps, _mm256_shuffle_ps, _mm256_unpackhi_ps, _mm256_unpacklo_ps,
    };

    fearless_simd::kernel!(
        /// The first four rows hold the heads of records, as `transposed` leaves them. The last two
        /// hold a number for the end of each.
        #[inline(always)]
        pub fn joined(_avx2: Avx2, rows: [__m256; 6]) -> [__m256; 6] {
            let low_tails = _mm256_unpacklo_ps(rows[4], rows[5]);
            let high_tails = _mm256_unpackhi_ps(rows[4], rows[5]);
            // The low halves of these are the first four records, and the high halves the rest.
            let a = rows[0];
            let b = _mm256_shuffle_ps::<0x44>(low_tails, rows[1]);
            let c = _mm256_shuffle_ps::<0xee>(rows[1], low_tails);
            let d = rows[2];
            let e = _mm256_shuffle_ps::<0x44>(high_tails, rows[3]);
            let f = _mm256_shuffle_ps::<0xee>(rows[3], high_tails);
            [
                _mm256_permute2f128_ps::<0x20>(a, b),
                _mm256_permute2f128_ps::<0x20>(c, d),
                _mm256_permute2f128_ps::<0x20>(e, f),
                _mm256_permute2f128_ps::<0x31>(a, b),
                _mm256_permute2f128_ps::<0x31>(c, d),
                _mm256_permute2f128_ps::<0x31>(e, f),
            ]
        }
    );

    fearless_simd::kernel!(
        #[inline(always)]
        pub fn transposed(_avx2: Avx2, rows: [__m256; 4]) -> [__m256; 4] {
            let ab_low = _mm256_shuffle_ps::<0x44>(rows[0], rows[1]);
            let ab_high = _mm256_shuffle_ps::<0xee>(rows[0], rows[1]);
            let cd_low = _mm256_shuffle_ps::<0x44>(rows[2], rows[3]);
            let cd_high = _mm256_shuffle_ps::<0xee>(rows[2], rows[3]);
            [
                _mm256_shuffle_ps::<0x88>(ab_low, cd_low),
                _mm256_shuffle_ps::<0xdd>(ab_low, cd_low),
                _mm256_shuffle_ps::<0x88>(ab_high, cd_high),
                _mm256_shuffle_ps::<0xdd>(ab_high, cd_high),
            ]
        }
    );
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::with_simd;

    #[test]
    fn records_go_into_lanes_and_back_and_missing_rows_have_the_usual_value() {
        let column: Vec<[f32; 4]> = (0..11)
            .map(|row| [0.0, 0.25, 0.5, 0.75].map(|part| row as f32 + part))
            .collect();
        let read = |group: Group| {
            with_simd!(simd => {
                let (vector, last) = group.fours(simd, (&column, &[-1.0; 4]));
                (vector.y.to_array(), records_of(vector, last))
            })
        };
        assert_eq!(read(Group(2)).1, column[2..10]);
        assert_eq!(
            read(Group(5)).0,
            [5.25, 6.25, 7.25, 8.25, 9.25, 10.25, -1.0, -1.0]
        );
    }
}
