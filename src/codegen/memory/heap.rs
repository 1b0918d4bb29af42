//! Finds a place for each function, and gives the pages of freed ones back to the system.
//!
//! Only making and freeing code take the lock. Running it and unwinding through it do not.

use std::io;
use std::ops::Range;
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::free_list::FreeList;
use super::{ALIGNMENT, Function, Stack, rounded_in, rounded_out, system, zones};

/// Reserved addresses come in multiples of this, and no page is larger.
pub(super) const CHUNK: usize = 64 << 10;

/// Writing beside other functions takes some microseconds more. So while there are fewer functions than
/// this, each gets pages of its own, unless pages are large.
const FEW_FUNCTIONS: usize = 256;
const SMALL_PAGE: usize = 4096;

static HEAP: Mutex<Heap> =
    Mutex::new(Heap { lists: [const { FreeList::new() }; 3], count: 0, is_started: false });

struct Heap {
    /// The zone for each kind of [`Stack`], then the addresses that the system has reserved.
    lists: [FreeList; 3],
    /// How many functions there are.
    count: usize,
    is_started: bool,
}

const RESERVED: usize = 2;

fn lock() -> MutexGuard<'static, Heap> {
    HEAP.lock().unwrap_or_else(PoisonError::into_inner)
}

#[cfg(unix)]
thread_local! {
    /// It has no destructor, so that a thread may fork while it ends.
    static HELD: std::cell::Cell<Option<std::mem::ManuallyDrop<MutexGuard<'static, Heap>>>> =
        const { std::cell::Cell::new(None) };
}

/// The child then gets a heap in which no function is half written.
#[cfg(unix)]
pub(crate) extern "C" fn hold_for_fork() {
    HELD.set(Some(std::mem::ManuallyDrop::new(lock())));
}

/// In the parent and in the child.
#[cfg(unix)]
pub(crate) extern "C" fn release_after_fork() {
    drop(HELD.take().map(std::mem::ManuallyDrop::into_inner));
}

impl Heap {
    /// The index of a list, and addresses from it.
    fn take(&mut self, length: usize, stack: Stack) -> io::Result<(usize, Range<usize>)> {
        if !self.is_started {
            for (stack, zone) in zones::open()? {
                self.lists[stack as usize].give(zone);
            }
            self.is_started = true;
        }
        let page = system::page_size();
        let shares = system::SHARES_PAGES && (page > SMALL_PAGE || self.count >= FEW_FUNCTIONS);
        let length = length.next_multiple_of(if shares { ALIGNMENT } else { page });
        loop {
            for list in [stack as usize, RESERVED] {
                if let Some(place) = self.lists[list].take(length) {
                    self.count += 1;
                    return Ok((list, place));
                }
            }
            self.lists[RESERVED].give(system::reserve(length.next_multiple_of(CHUNK))?);
        }
    }

    fn give(&mut self, list: usize, place: Range<usize>) {
        self.count -= 1;
        let (run, page) = (self.lists[list].give(place.clone()), system::page_size());
        let unused = |unit| {
            let near = rounded_out(&place, unit);
            rounded_in(&(near.start.max(run.start)..near.end.min(run.end)), page)
        };
        let pages = unused(page);
        if !pages.is_empty() {
            // Writing beside other functions can split a chunk's mapping, or touch its free pages.
            let pages = if pages == place { pages } else { unused(CHUNK) };
            // SAFETY: these pages are the heap's, and hold no function.
            unsafe { system::release(pages) }
        }
    }
}

/// The place of one function.
#[derive(Debug)]
pub(super) struct Block {
    place: Range<usize>,
    /// The list that gets it back.
    list: Option<usize>,
}

impl Block {
    pub fn new(function: Function) -> io::Result<Self> {
        let mut heap = lock();
        let (list, place) = heap.take(function.bytes.len(), function.stack)?;
        // SAFETY: the place is free and long enough, and the lock keeps other writers away.
        let written = unsafe { system::write(place.clone(), function) };
        written.inspect_err(|_| heap.give(list, place.clone()))?;
        Ok(Self { place, list: Some(list) })
    }

    pub fn start(&self) -> usize {
        self.place.start
    }

    #[cfg(target_os = "linux")]
    pub fn keep_for_ever(&mut self) {
        self.list = None;
    }
}

impl Drop for Block {
    fn drop(&mut self) {
        if let Some(list) = self.list {
            lock().give(list, self.place.clone());
        }
    }
}

/// The largest function fits in no zone, and in no region of the usual size.
#[test]
fn functions_of_any_size_keep_their_bytes_while_others_come_and_go() {
    let (mut random, mut live) = (fastrand::Rng::with_seed(1), Vec::new());
    let check = |(block, bytes): (Block, Vec<u8>)| {
        // SAFETY: the block holds that many bytes.
        let mapped: &[u8] = unsafe { std::slice::from_raw_parts(block.start() as _, bytes.len()) };
        assert!(block.start().is_multiple_of(ALIGNMENT) && mapped == bytes);
    };
    for round in 0..2000 {
        let most = *random.choice(&[100, 100, 5000, 5000, 3 * CHUNK]).unwrap();
        let mut bytes = vec![0; if round == 1000 { 20 << 20 } else { random.usize(1..most) }];
        random.fill(&mut bytes);
        let function = Function { bytes: &bytes, entry: 0, stack: Stack::Untouched };
        live.push((Block::new(function).unwrap(), bytes));
        while random.usize(..400) < live.len() {
            check(live.swap_remove(random.usize(..live.len())));
        }
    }
    live.into_iter().for_each(check);
}
