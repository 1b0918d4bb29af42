//! The check only compares addresses, so these arrays need no memory.

use std::collections::HashMap;

use super::*;

const SIZE: usize = size_of::<f32>();

#[derive(Clone, Debug)]
struct Layout {
    start: usize,
    shape: Vec<usize>,
    strides: Vec<isize>,
}

impl Layout {
    fn new(start: usize, axes: &[(usize, isize)]) -> Self {
        let (shape, strides) = axes.iter().copied().unzip();
        Self { start, shape, strides }
    }

    fn array(&self) -> Array<'_, f32> {
        let start = std::ptr::without_provenance_mut(self.start);
        Array { start, shape: &self.shape, strides: &self.strides }
    }

    /// The address of its number at each point of `shape`.
    fn addresses(&self, shape: &[usize]) -> Vec<usize> {
        let missing = shape.len() - self.shape.len();
        shape.iter().enumerate().fold(vec![self.start], |starts, (axis, &length)| {
            let own = axis.checked_sub(missing).filter(|&own| self.shape[own] > 1);
            let stride = own.map_or(0, |own| self.strides[own]);
            let row = |start: usize| {
                (0..length as isize).map(move |at| start.wrapping_add_signed(at * stride))
            };
            starts.into_iter().flat_map(row).collect()
        })
    }
}

fn verdict(inputs: &[Layout], params: &[f32], outputs: &[Layout]) -> Option<Vec<usize>> {
    classify(inputs.iter().map(Layout::array), params, outputs.iter().map(Layout::array)).ok()
}

/// The same verdict, from a map of every byte that is written.
fn byte_by_byte(inputs: &[Layout], params: &[f32], outputs: &[Layout]) -> Option<Vec<usize>> {
    let (shape, mut writers) = (&outputs[0].shape, HashMap::new());
    for output in outputs {
        for (point, address) in output.addresses(shape).into_iter().enumerate() {
            if (address..address + SIZE).any(|it| writers.insert(it, (point, address)).is_some()) {
                return None;
            }
        }
    }
    if (0..size_of_val(params)).any(|at| writers.contains_key(&(params.as_ptr().addr() + at))) {
        return None;
    }
    let is_clobbered = |&index: &usize| {
        inputs[index].addresses(shape).into_iter().enumerate().any(|(point, address)| {
            let mut writers = (address..address + SIZE).filter_map(|byte| writers.get(&byte));
            writers.any(|&writer| writer != (point, address))
        })
    };
    Some((0..inputs.len()).filter(is_clobbered).collect())
}

#[test]
fn random_layouts_agree_with_a_map_of_their_bytes() {
    let (mut random, memory) = (fastrand::Rng::with_seed(1), [0.0_f32; 64]);
    // Refused, clobbered and accepted; for dense columns, other columns and other ranks.
    let mut seen = [[0; 3]; 3];
    for _ in 0..100_000 {
        let kind = random.usize(..3);
        let rank = if kind == 2 { random.usize(..4) } else { 1 };
        let shape: Vec<_> = (0..rank).map(|_| random.usize(1..=12 / rank.max(2))).collect();
        let (unit, spread) = (if random.u8(..4) == 0 { 1 } else { SIZE }, 8 << random.usize(..5));
        let strides = |random: &mut fastrand::Rng| -> Vec<isize> {
            let most = (spread * rank / 2) as isize;
            let any = |_| {
                if kind == 0 { SIZE as isize } else { random.isize(-most..most) * unit as isize }
            };
            (0..rank).map(any).collect()
        };
        let common = strides(&mut random);
        let layout = |random: &mut fastrand::Rng| Layout {
            start: memory.as_ptr().addr() + unit * random.usize(..spread),
            shape: shape.clone(),
            strides: if random.u8(..3) == 0 { strides(random) } else { common.clone() },
        };
        let outputs: Vec<_> = (0..random.usize(1..4)).map(|_| layout(&mut random)).collect();
        let mut inputs: Vec<_> = (0..random.usize(..4)).map(|_| layout(&mut random)).collect();
        for input in &mut inputs {
            match random.u8(..8) {
                0 | 1 => input.start = outputs[0].start,
                2 if kind == 2 && rank > 0 => input.shape[random.usize(..rank)] = 1,
                3 if kind == 2 && rank > 0 => _ = (input.shape.remove(0), input.strides.remove(0)),
                _ => {}
            }
        }
        let params = &memory[random.usize(..60)..][..random.usize(..4)];

        let expected = byte_by_byte(&inputs, params, &outputs);
        let case = || format!("{inputs:?} {:?} {} {outputs:?}", params.as_ptr(), params.len());
        assert_eq!(verdict(&inputs, params, &outputs), expected, "{}", case());
        let outcome = expected.map_or(0, |clobbered| if clobbered.is_empty() { 2 } else { 1 });
        seen[kind][outcome] += 1;
        let sources: Vec<_> = inputs.iter().map(|it| it.array().start.cast_const()).collect();
        let targets: Vec<_> = outputs.iter().map(|it| it.array().start).collect();
        if kind == 0 {
            let verdict = check(shape[0], &sources, params, &targets);
            assert_eq!(verdict.is_ok(), outcome == 2, "{}", case());
        } else if kind == 1 {
            let [from, to] = [&inputs, &outputs]
                .map(|columns| columns.iter().map(|it| it.strides[0]).collect::<Vec<_>>());
            let columns = Columns { count: shape[0], inputs: &sources, outputs: &targets };
            let verdict = check_strided(columns, [from.iter(), to.iter()], params);
            assert_eq!(verdict.is_ok(), outcome == 2, "{}", case());
        }
    }
    assert!(seen.as_flattened().iter().all(|&count| count > 1000), "{seen:?}");
}

/// Random layouts seldom have runs, so these are runs with a flaw or none.
#[test]
fn the_shortcut_takes_runs_and_accepts_nothing_wrong() {
    let (random, mut accepted) = (&mut fastrand::Rng::with_seed(2), [0; 2]);
    for _ in 0..50_000 {
        let (count, are_rows) = (random.usize(1..5), random.bool());
        let stride = SIZE * if are_rows { random.usize(1..3) } else { random.usize(2..8) };
        let pitch = if are_rows { count * stride + random.usize(..8) - SIZE } else { SIZE };
        let mut run = |least: usize| -> Vec<Layout> {
            let first = random.usize(..8);
            let places = first..first + random.usize(least..5);
            let column = |place: usize| {
                let [shift, stretch] =
                    [(); 2].map(|()| random.usize(..60)).map(|it| if it < 6 { it } else { 0 });
                Layout::new(4096 + place * pitch + shift, &[(count, (stride + stretch) as isize)])
            };
            places.map(column).collect()
        };
        let (inputs, outputs) = (run(0), [run(1), run(0)].concat());
        let [from, to] = [&inputs, &outputs]
            .map(|columns| columns.iter().map(|it| (it.array().start, it.strides[0])));
        if runs::are_apart(count, from, &[], to) {
            let verdict = byte_by_byte(&inputs, &[], &outputs);
            assert_eq!(verdict, Some(Vec::new()), "{inputs:?} {outputs:?}");
            accepted[usize::from(are_rows)] += 1;
        }
    }
    assert!(accepted.iter().all(|&count| count > 1000), "{accepted:?}");
    for (pitch, stride) in [(SIZE, 2000 * SIZE), (9 * SIZE, SIZE)] {
        let column =
            |at| (std::ptr::without_provenance_mut::<f32>(4096 + at * pitch), stride as isize);
        assert!(runs::are_apart(8, (0..2000).map(column), &[], (500..2000).map(column)));
    }
}

#[test]
fn sections_of_huge_arrays_are_decided_exactly() {
    let (base, n) = (1 << 30, 600);
    let (row, plane) = (4 * n as isize, 4 * (n * n) as isize);
    let half = |first: usize, strides: [isize; 3]| {
        Layout::new(base + 4 * first, &strides.map(|stride| (n / 3, stride)))
    };
    let left = || half(0, [plane, row, 4]);
    for (other, are_apart) in [
        (half(n / 3, [plane, row, 4]), true),
        (half(n / 3 - 1, [plane, row, 4]), false),
        (half(n / 3, [4, plane, row]), true),
        (half(n / 3, [3 * plane, 2 * row, 8]), true),
        (half(n - 1, [2 * plane, 3 * row, -8]), true),
        (half(n - 1, [2 * plane, 3 * row, -12]), false),
    ] {
        assert_eq!(verdict(&[], &[], &[left(), other.clone()]).is_some(), are_apart, "{other:?}");
        assert_eq!(verdict(&[other], &[], &[left()]).unwrap().is_empty(), are_apart);
    }
    assert_eq!(verdict(&[], &[], &[Layout::new(base, &[(usize::MAX / 2, 8)])]), None);
}

/// Comparing every pair would take minutes.
#[test]
fn many_fields_take_little_time() {
    let count = 100_000;
    let row = 4 * count as isize;
    for (step, axes) in [(4, [(2, 3 * row), (3, row)]), (12, [(3, 4), (2, 3 * row)])] {
        let mut fields: Vec<_> =
            (0..count).map(|at| Layout::new(4096 + step * at, &axes)).collect();
        assert_eq!(verdict(&fields, &[], &fields), Some(Vec::new()));
        fields[7].start += 1;
        assert_eq!(verdict(&[], &[], &fields), None);
    }
}
