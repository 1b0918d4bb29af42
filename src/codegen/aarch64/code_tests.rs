//! What x86-64 can tell of code for Arm without running it: the verifiers accept it, a decoder
//! knows each word, and it has not changed since it last passed under an emulator.

use std::fmt::Write;

use fastrand::Rng;
use yaxpeax_arch::{Decoder, U8Reader};
use yaxpeax_arm::armv8::a64::{InstDecoder, Instruction};

use super::opcodes::{Opcode, V};
use super::{batch_code, forwarding_code, point_code};
use crate::base::error::Result;
use crate::base::target::Target;
use crate::codegen::Prototype;
use crate::codegen::ir::Shape;
use crate::codegen::memory::Code;
use crate::crossings::programs::{self, Formula, Log};
use crate::lower::{BatchTapes, Lowered, PointMath};
use crate::math::Precision;
use crate::{Program, Real};

const CHECKSUMS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/arm_code.txt");
const PROGRAMS: u64 = 300;
const INPUTS: usize = 7;

fn decode(word: [u8; 4]) -> Instruction {
    let decoded = InstDecoder::default().decode(&mut U8Reader::new(&word));
    decoded.unwrap_or_else(|error| panic!("{:08x}: {error:?}", u32::from_le_bytes(word)))
}

#[test]
fn a_decoder_finds_each_opcode_by_its_name() {
    use Opcode::*;
    let shapes = [Precision::Float, Precision::Double].map(|it| [1, 4].map(|n| (n, it)));
    for (&opcode, &(lanes, precision)) in
        Opcode::ALL.iter().flat_map(|it| shapes.as_flattened().iter().map(move |shape| (it, shape)))
    {
        let immediate = match (opcode, lanes) {
            (Fmadd | Fmsub | Fnmsub | Fcmp | Fcsel, 4) | (Fmla | Fmls, 1) => continue,
            (Shl | Ushr | Usra, _) => 33 << 16,
            _ => 0,
        };
        let shape = Shape::of(lanes.min(16 / precision.size()), precision);
        let word = opcode.word(shape, V(0), &[V(3)]) | immediate;
        let text = decode(word.to_le_bytes()).to_string();
        let name = text.split_whitespace().next();
        assert_eq!(name, Some(&*format!("{opcode:?}").to_lowercase()), "{shape:?}: {text}");
    }
}

/// A program's function for a point, and those for a batch, with and without the later paths.
fn functions(lowered: &Lowered, form: Prototype) -> Result<Vec<Code>> {
    let point = lowered.for_point(true, PointMath::Packed(Target::NEON)).body;
    let form = if point.needs_masking { Prototype::Framed } else { form };
    let mut functions = Vec::from_iter(point_code(&point.tape, Target::NEON, form)?);
    if lowered.calls_host_in_loop() {
        return Ok(functions);
    }
    let tapes = match lowered.for_batch(INPUTS, Some(Target::NEON)).body {
        BatchTapes::Whole(tape) => vec![tape],
        BatchTapes::Phased { phases, .. } => phases.into_iter().map(|phase| phase.1).collect(),
        BatchTapes::Pointwise(_) => unreachable!("no loop calls the host"),
    };
    for tape in tapes {
        let later = tape.has_later_paths().then(|| tape.with_later_paths());
        for fallback in [&tape].into_iter().chain(&later) {
            functions.push(batch_code([&tape, fallback], Target::NEON, false)?.0);
        }
    }
    Ok(functions)
}

/// FNV-1a over the code of the programs that the test of crossings draws.
fn checksum<T: Real>() -> u64 {
    let (options, mut hash) = (programs::options(&Log::default()), 0xcbf2_9ce4_8422_2325_u64);
    let mut add = |code: Code| {
        let (constants, text) = code.parts();
        let is_address = |number: &u64| (1 << 16..1 << 48).contains(number);
        let constants = constants.as_chunks().0.iter().map(|&it| u64::from_le_bytes(it));
        let words = text.as_chunks().0.iter().inspect(|&&word| _ = decode(word));
        let words = words.map(|&word| u32::from_le_bytes(word).into());
        for number in constants.filter(|it| !is_address(it)).chain(words) {
            hash = (hash ^ number).wrapping_mul(0x100_0000_01b3).rotate_left(29);
        }
    };
    let forms = [Prototype::Pointers, Prototype::Direct { inputs: INPUTS }];
    for form in forms {
        add(forwarding_code(form, T::PRECISION, [std::ptr::null(); 2]).unwrap());
    }
    let mut refused = 0;
    for (seed, (form, most_outputs)) in (0..PROGRAMS).zip(forms.into_iter().zip([20, 1]).cycle()) {
        let source = Formula::draw(&mut Rng::with_seed(seed), most_outputs, true).source;
        let made = Program::compile_with(&source, Some(programs::SIGNATURE), &options)
            .and_then(|program| program.compiled.lower::<T, _>(|it| functions(it, form)));
        refused += u64::from(made.is_err());
        made.into_iter().flatten().for_each(&mut add);
    }
    assert!(refused < PROGRAMS / 20, "{refused} programs were refused");
    hash
}

#[test]
fn the_code_changes_only_on_purpose() {
    let mut found = String::new();
    writeln!(found, "{:016x} double\n{:016x} float", checksum::<f64>(), checksum::<f32>()).unwrap();
    if std::env::var_os("HOTEXPR_BLESS").is_some() {
        return std::fs::write(CHECKSUMS, found).unwrap();
    }
    assert_eq!(
        found,
        std::fs::read_to_string(CHECKSUMS).unwrap(),
        "the code for Arm has changed: run `./dev test arm`, \
         then `HOTEXPR_BLESS=1 cargo test --lib aarch64::`"
    );
}
