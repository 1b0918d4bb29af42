//! A batch function, and how it is called.
//!
//! Most data has no special lanes, so a function starts with cold calls for them. Once it has made
//! many, it is compiled again with the kernels' later paths in its fallback loop.

use std::mem::{MaybeUninit, offset_of};
use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use once_cell::race::OnceBox;

#[cfg(target_arch = "aarch64")]
use super::aarch64::{BatchFunction, batch_code};
use super::exchange::Exchange;
use super::memory::Code;
use super::unroll::may_defer;
#[cfg(target_arch = "x86_64")]
use super::x86::{BatchFunction, batch_code};
use crate::base::paths::Path;
use crate::base::scratch::with_scratch;
use crate::base::target::Target;
use crate::lower::LoweredTape;

/// Cold calls in this many bytes of each column cost about as much as compiling again.
const WORTH_COMPILING: usize = 32 << 10;
/// How many bytes of each column a function takes before it is asked for its cold calls.
const STRETCH: usize = 512 << 10;

#[derive(Debug)]
pub(crate) struct NativeBatch {
    code: Code,
    /// Whether it returns early because a point ends the call, and never because it bailed out.
    may_stop: bool,
    successor: Option<Box<Successor>>,
}

/// The function with the later paths, and what it is made from.
#[derive(Debug)]
struct Successor {
    tape: LoweredTape,
    target: Target,
    streams: bool,
    /// The offset in the first function's frame of a byte that any cold call sets.
    trace: usize,
    /// The bytes of each column in the runs that made cold calls.
    cold_bytes: AtomicUsize,
    code: OnceBox<Option<Code>>,
}

impl Successor {
    #[cold]
    fn note_cold_run(&self, bytes: usize) {
        let so_far = self.cold_bytes.fetch_add(bytes, Relaxed).saturating_add(bytes);
        if so_far >= Path::LaterPaths.threshold(WORTH_COMPILING, 0) {
            self.code.get_or_init(|| Box::new(self.compile()));
        }
    }

    fn compile(&self) -> Option<Code> {
        crate::base::fpenv::in_default_mode(|| {
            let settled = self.tape.with_later_paths();
            // A fast loop that cannot bail out needs the later paths too.
            let tapes = [if may_defer(&settled) { &self.tape } else { &settled }, &settled];
            batch_code(tapes, self.target, self.streams).ok().map(|made| made.0)
        })
    }
}

impl NativeBatch {
    pub fn disassemble(&self) -> String {
        self.code.disassemble()
    }

    /// With `streams`, the fast loop prefetches its inputs and stores past the caches. `None` if
    /// the host refuses executable memory.
    pub fn new(tape: &LoweredTape, target: Target, streams: bool) -> Option<Self> {
        let (code, exchange) = batch_code([tape; 2], target, streams).ok()?;
        let successor = exchange.filter(|_| tape.has_later_paths()).map(|exchange| {
            let trace = exchange + offset_of!(Exchange, lanes);
            let (tape, cold_bytes, code) = (tape.clone(), 0.into(), OnceBox::new());
            Box::new(Successor { tape, target, streams, trace, cold_bytes, code })
        });
        // Tests lower the threshold to this.
        successor.as_ref().inspect(|it| it.note_cold_run(0));
        Some(Self { code, may_stop: tape.may_stop, successor })
    }

    /// Returns the point that it has come to, which is the end unless one before it ends the call.
    ///
    /// # Safety
    /// `T` is the tape's precision, and the CPU has the instruction set. There is a column with
    /// these points for each input and output, and a number for each parameter. If the code
    /// streams, each output's first point is at a multiple of `STREAMING_ALIGNMENT`.
    #[inline(always)]
    pub unsafe fn run<T>(
        &self,
        points: Range<usize>,
        inputs: &[*const T],
        params: *const T,
        outputs: &[*mut T],
    ) -> usize {
        let (mut done, end) = (points.start * size_of::<T>(), points.end * size_of::<T>());
        while done < end {
            let (code, watch) = match self.successor.as_deref().map(|it| (it, it.code.get())) {
                Some((successor, None)) => (&self.code, Some(successor)),
                Some((_, Some(Some(code)))) => (code, None),
                _ => (&self.code, None),
            };
            let stop = if watch.is_some() { end.min(done + STRETCH) } else { end };
            done = with_scratch(
                code.frame_bytes,
                #[inline(always)]
                move |frame: &mut [MaybeUninit<u8>]| {
                    let frame = frame.as_mut_ptr().cast::<u8>();
                    // SAFETY: the code has this type, the columns have the points up to `stop`, and
                    // the trace lies in the frame, where it is written before it is read.
                    unsafe {
                        let function: BatchFunction<T> = std::mem::transmute(code.entry());
                        watch.inspect(|it| frame.add(it.trace).write(0));
                        let reached =
                            function(stop, inputs.as_ptr(), outputs.as_ptr(), params, frame, done);
                        if let Some(successor) = watch.filter(|it| *frame.add(it.trace) != 0) {
                            successor.note_cold_run(reached.min(stop) - done);
                        }
                        reached
                    }
                },
            );
            if self.may_stop && done < stop {
                return done / size_of::<T>();
            }
        }
        points.end
    }
}
