//! Which features can meet, and how often they did.

use std::collections::BTreeMap;
use std::fmt;

use fastrand::Rng;

use super::calls::Call;
use crate::Isa;
use crate::base::paths::Path::{self, *};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Feature {
    Path(Path),
    Call(Call),
    Isa(&'static str),
    Float(bool),
    Derivative,
}

/// The part of a case that decides which paths it can take at all.
#[derive(Clone, Copy, Debug)]
pub struct Setting {
    pub call: Call,
    pub isa: Isa,
    pub is_float: bool,
    pub is_too_large: bool,
    pub device: crate::Device,
}

/// Only a call on one thread and on its own columns streams, and only code that cannot fail,
/// as a host call can, or a loop.
const NEVER_STREAMED: &[Path] = &[
    Failures,
    HostCalls,
    Phases,
    Threads,
    CrowdedColumns,
    HostArrays,
    Loops,
    MaskedLoops,
    Pointwise,
];
/// A batch that goes point by point is interpreted.
const NEVER_POINTWISE: &[Path] = &[
    ColdPaths,
    LaterPaths,
    Extrema,
    ComparedRoots,
    JoinedMasks,
    HoistedReciprocals,
    SharedReciprocals,
    NewtonSteps,
    Residents,
    TooLarge,
    Phases,
    MaskedLoops,
];

impl Setting {
    pub fn draw(rng: &mut Rng, sets: &[Isa]) -> Self {
        let (call, isa) = (*rng.choice(Call::ALL).unwrap(), *rng.choice(sets).unwrap());
        Self {
            call,
            isa,
            is_float: rng.u8(..5) < 2,
            is_too_large: rng.u8(..12) == 0,
            device: crate::Device::Cpu,
        }
    }

    pub fn features(self) -> [Feature; 3] {
        [Feature::Call(self.call), Feature::Isa(self.isa.name()), Feature::Float(self.is_float)]
    }

    pub fn may_have(self, feature: Feature) -> bool {
        match feature {
            Feature::Path(path) => self.allows(path),
            other => other == Feature::Derivative || self.features().contains(&other),
        }
    }

    fn allows(self, path: Path) -> bool {
        let Self { call, isa, is_float, is_too_large, .. } = self;
        let is_point_code = matches!(call, Call::Jit | Call::Direct | Call::Prepared);
        let is_batch = !is_point_code && call != Call::Interpreter;
        let is_emitted = isa != Isa::Portable && call != Call::Interpreter && !is_too_large;
        let is_generated = is_emitted || is_point_code && !is_too_large;
        match path {
            Failures | HostCalls | Tables | Guards | InterleavedOutputs => true,
            HostArrays | Loops => true,
            FastMath => call != Call::Checked,
            NanScreen => call == Call::Checked,
            DoubleSetup => is_float,
            PackedCalls | PackedDivisions => is_emitted && is_point_code,
            ScalarEntries => is_emitted && is_point_code && isa != Isa::Neon,
            ColdPaths | Extrema | JoinedMasks => is_generated,
            // A screen needs the root itself, to see whether it is NaN.
            ComparedRoots => is_generated && call != Call::Checked,
            HoistedReciprocals | SharedReciprocals => is_emitted && is_batch && !is_float,
            NewtonSteps => is_emitted && is_batch && !is_float && isa == Isa::Avx512,
            Residents => is_emitted && is_batch && isa == Isa::Neon,
            LaterPaths => is_emitted && is_batch,
            Hoisting => is_batch || call == Call::Prepared,
            Axes => matches!(call, Call::Broadcast | Call::Sweep | Call::Reduce),
            Phases | Threads | CrowdedColumns | MaskedLoops | Pointwise | LateChoices => is_batch,
            MaskedPoint => is_generated && is_point_code,
            TooLarge => is_too_large && (is_point_code || is_batch && isa != Isa::Portable),
            StreamingStores => is_emitted && call == Call::Columns && isa != Isa::Neon,
            Device | Launches | WordsInMemory => false,
        }
    }
}

#[derive(Default)]
pub struct Pairs(BTreeMap<[Feature; 2], usize>);

impl Pairs {
    pub fn add(&mut self, features: &[Feature]) {
        for (&a, &b) in features.iter().flat_map(|a| features.iter().map(move |b| (a, b))) {
            if a < b {
                *self.0.entry([a, b]).or_default() += 1;
            }
        }
    }

    pub fn possible(sets: &[Isa]) -> Self {
        let mut pairs = Self::default();
        for (&call, &isa) in Call::ALL.iter().flat_map(|call| sets.iter().map(move |it| (call, it)))
        {
            for [is_float, is_too_large] in [[false; 2], [false, true], [true, false], [true; 2]] {
                let setting =
                    Setting { call, isa, is_float, is_too_large, device: crate::Device::Cpu };
                let paths = Path::ALL.iter().copied().filter(|&path| setting.allows(path));
                let others = setting.features().into_iter().chain([Feature::Derivative]);
                pairs.add(&paths.map(Feature::Path).chain(others).collect::<Vec<_>>());
            }
        }
        // A loop cannot put off the checks that a hoisted reciprocal needs.
        let apart = [
            (StreamingStores, NEVER_STREAMED),
            (Pointwise, NEVER_POINTWISE),
            (HoistedReciprocals, &[Loops, MaskedLoops]),
        ];
        for (one, others) in apart {
            for &other in others {
                pairs.0.remove(&[one.min(other), one.max(other)].map(Feature::Path));
            }
        }
        pairs
    }

    /// Those of the features that the text of a device's kernel, or its launch, depends on.
    pub fn on_a_device(calls: &[Call]) -> Self {
        let paths = [
            Device,
            Launches,
            WordsInMemory,
            Failures,
            Tables,
            HostArrays,
            Loops,
            Hoisting,
            Guards,
        ];
        let mut pairs = Self::default();
        for (&call, is_float) in calls.iter().flat_map(|call| [(call, false), (call, true)]) {
            let others = [Feature::Call(call), Feature::Float(is_float), Feature::Derivative];
            let paths = paths.into_iter().chain(is_float.then_some(DoubleSetup));
            pairs.add(&paths.map(Feature::Path).chain(others).collect::<Vec<_>>());
        }
        pairs
    }

    pub fn missing_from(&self, other: &Self) -> Vec<[Feature; 2]> {
        self.0.keys().copied().filter(|pair| !other.0.contains_key(pair)).collect()
    }
}

impl fmt::Display for Pairs {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let mut rarest: Vec<_> = self.0.iter().map(|(pair, count)| (count, pair)).collect();
        rarest.sort_unstable();
        rarest.truncate(5);
        write!(out, "{} pairs met, the rarest being {rarest:?}", self.0.len())
    }
}
