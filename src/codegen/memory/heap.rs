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

static HEAP: Mutex<Heap> =
    Mutex::new(Heap { lists: [const { FreeList::new() }; 3], is_started: false });

struct Heap {
    /// The zone for each kind of [`Stack`], then the addresses that the system has reserved.
    lists: [FreeList; 3],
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
        loop {
            for list in [stack as usize, RESERVED] {
                if let Some(place) = self.lists[list].take(length) {
                    return Ok((list, place));
                }
            }
            self.lists[RESERVED].give(system::reserve(length.next_multiple_of(CHUNK))?);
        }
    }

    fn give(&mut self, list: usize, place: Range<usize>) {
        let (run, page) = (self.lists[list].give(place.clone()), system::page_size());
        let unused = |unit| {
            let near = rounded_out(&place, unit);
            rounded_in(&(near.start.max(run.start)..near.end.min(run.end)), page)
        };
        if !unused(page).is_empty() {
            // SAFETY: these pages are the heap's, and hold no function.
            unsafe { system::release(unused(CHUNK)) }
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
        let unit = if system::SHARES_PAGES { ALIGNMENT } else { system::page_size() };
        let mut heap = lock();
        let (list, place) =
            heap.take(function.bytes.len().next_multiple_of(unit), function.stack)?;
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
