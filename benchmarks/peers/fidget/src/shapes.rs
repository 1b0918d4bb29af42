//! Runs fidget on a shape in its own text format. Each function returns the seconds that it took.

use std::ffi::{CStr, c_char};
use std::slice::{from_raw_parts, from_raw_parts_mut};
use std::time::Instant;

use fidget::context::Context;
use fidget::jit::JitShape;
use fidget::raster::pixel::{EvalConfig, RenderConfig, RenderSize, render};
use fidget::shape::EzShape;
use fidget::vm::VmShape;

/// From the text to an image of [-1, 1]², on one thread or on as many as `RAYON_NUM_THREADS` says.
///
/// # Safety
/// `text` is a C string, and `inside` has room for `size` squared pixels.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn draw(
    text: *const c_char,
    size: u32,
    pool: bool,
    inside: *mut bool,
) -> f64 {
    // SAFETY: the caller's promise.
    let (text, inside) =
        unsafe { (CStr::from_ptr(text), from_raw_parts_mut(inside, (size * size) as usize)) };
    let start = Instant::now();
    let (context, root) = Context::from_text(text.to_bytes()).unwrap();
    let shape = JitShape::new(&context, root).unwrap().try_into().unwrap();
    let mut settings = EvalConfig::default();
    settings.threads = settings.threads.filter(|_| pool);
    let image = render(shape, &RenderConfig::from_size(RenderSize::from(size)), &settings).unwrap();
    let seconds = start.elapsed().as_secs_f64();
    inside.iter_mut().zip(image.iter()).for_each(|(flag, pixel)| *flag = pixel.inside());
    seconds
}

/// Encloses the shape over each box, with the interpreter. The set-up is not timed.
///
/// # Safety
/// `text` is a C string, and there are `count` boxes and ranges.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn enclose(
    text: *const c_char,
    count: usize,
    boxes: *const [[f32; 2]; 3],
    ranges: *mut [f32; 2],
) -> f64 {
    // SAFETY: the caller's promise.
    let (text, boxes, ranges) = unsafe {
        (CStr::from_ptr(text), from_raw_parts(boxes, count), from_raw_parts_mut(ranges, count))
    };
    let (context, root) = Context::from_text(text.to_bytes()).unwrap();
    let tape = VmShape::new(&context, root).unwrap().ez_interval_tape();
    let mut evaluator = VmShape::new_interval_eval();
    let start = Instant::now();
    for (&[x, y, z], range) in boxes.iter().zip(ranges) {
        let (found, _) = evaluator.eval(&tape, x, y, z).unwrap();
        *range = [found.lower(), found.upper()];
    }
    start.elapsed().as_secs_f64()
}
