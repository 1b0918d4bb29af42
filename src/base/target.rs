//! What the passes know of the machine. They read these records, and never ask for its name.

/// What an instruction set offers to our emitter.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Target {
    pub vector_bytes: usize,
    pub registers: u8,
    /// Without any, a mask is a vector with all the bits of a lane set or clear.
    pub mask_registers: u8,
    pub has_fma: bool,
    /// Whether one instruction multiplies by a power of two.
    pub has_scale: bool,
    /// Whether one instruction estimates the reciprocal of a double, and one that of its root.
    pub has_estimates: bool,
    /// Whether arithmetic can read an operand from memory.
    pub has_memory_operands: bool,
    /// Whether a blend reads only the sign bit of its mask.
    pub blends_by_sign: bool,
    /// Whether it pays to store past the caches. Arm's cores find that out for themselves.
    pub streams: bool,
    pub costs: &'static Costs,
}

impl Target {
    pub const AVX2: Self = Self {
        vector_bytes: 32,
        registers: 16,
        mask_registers: 0,
        has_fma: true,
        has_scale: false,
        has_estimates: false,
        has_memory_operands: true,
        blends_by_sign: true,
        streams: true,
        costs: Costs::DEFAULT,
    };
    /// `k0` cannot mask, so it does not count.
    pub const AVX512: Self = Self {
        vector_bytes: 64,
        registers: 32,
        mask_registers: 7,
        has_scale: true,
        has_estimates: true,
        blends_by_sign: false,
        ..Self::AVX2
    };
    /// The back end keeps one register for itself.
    pub const NEON: Self = Self {
        vector_bytes: 16,
        registers: 31,
        has_memory_operands: false,
        blends_by_sign: false,
        streams: false,
        costs: Costs::NEOVERSE,
        ..Self::AVX2
    };
}

/// The kind of execution unit that an operation needs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ExecutionUnit {
    Multiply,
    Add,
    Divide,
    Other,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct UnitCost {
    pub latency: usize,
    /// How many operations it takes at once.
    pub count: u8,
    /// For how many cycles each operation holds it.
    pub occupancy: usize,
}

/// The costs on one family of CPUs. From `division` on, they are counted in additions.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Costs {
    /// By [`ExecutionUnit`].
    pub units: [UnitCost; 4],
    pub issue_width: u8,
    /// A division, square root or look-up among other work.
    pub division: usize,
    /// How long a division holds the divider. A square root holds it twice as long.
    pub divider: usize,
    /// An exact quotient from a reciprocal, with its check.
    pub quotient: usize,
    /// The check of a shared reciprocal.
    pub reciprocal: usize,
    /// A quotient or square root by Newton's method, with its checks.
    pub newton: usize,
    pub kernel: usize,
    /// Each lane of a kernel that point code has packed in a vector.
    pub packed_kernel: usize,
    pub host_call: usize,
    /// The test that skips a branch, for one point and for a vector.
    pub scalar_guard: usize,
    pub vector_guard: usize,
}

impl Costs {
    /// Fitted on Zen 3 and Zen 5. They serve every CPU without costs of its own, and the interpreters.
    pub const DEFAULT: &Self = &Self {
        units: [
            UnitCost { latency: 4, count: 2, occupancy: 1 },
            UnitCost { latency: 3, count: 2, occupancy: 1 },
            UnitCost { latency: 15, count: 1, occupancy: 5 },
            UnitCost { latency: 1, count: 4, occupancy: 1 },
        ],
        issue_width: 4,
        division: 8,
        divider: 12,
        quotient: 5,
        reciprocal: 3,
        newton: 30,
        kernel: 32,
        packed_kernel: 12,
        host_call: 200,
        scalar_guard: 4,
        vector_guard: 16,
    };

    /// From LLVM's model of Skylake and Ice Lake, not measured. With AVX-512, two ports do all
    /// arithmetic, and a division holds the divider for 16 cycles.
    pub const INTEL_AVX512: &Self = &Self {
        units: [
            UnitCost { latency: 4, count: 2, occupancy: 1 },
            UnitCost { latency: 4, count: 2, occupancy: 1 },
            UnitCost { latency: 23, count: 1, occupancy: 16 },
            UnitCost { latency: 1, count: 2, occupancy: 1 },
        ],
        issue_width: 2,
        divider: 32,
        newton: 22,
        ..*Self::DEFAULT
    };

    /// From LLVM's models of Neoverse V2 and N1, not measured. Any pipe does any arithmetic.
    pub const NEOVERSE: &Self = &Self {
        units: [
            UnitCost { latency: 4, count: 4, occupancy: 1 },
            UnitCost { latency: 2, count: 4, occupancy: 1 },
            UnitCost { latency: 15, count: 1, occupancy: 5 },
            UnitCost { latency: 2, count: 4, occupancy: 1 },
        ],
        divider: 16,
        packed_kernel: 18,
        vector_guard: 10,
        ..*Self::DEFAULT
    };

    pub fn of(target: Option<Target>) -> &'static Self {
        target.map_or(Self::DEFAULT, |target| target.costs)
    }

    pub fn unit(&self, unit: ExecutionUnit) -> &UnitCost {
        &self.units[unit as usize]
    }
}
