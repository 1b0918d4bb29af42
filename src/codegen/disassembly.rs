//! Machine code as text.

/// Intel syntax, an instruction a line, after its offset from the entry.
#[cfg(target_arch = "x86_64")]
pub(super) fn disassemble(code: &[u8]) -> String {
    use iced_x86::{Decoder, DecoderOptions, Formatter, IntelFormatter};

    let mut formatter = IntelFormatter::new();
    let options = formatter.options_mut();
    options.set_hex_prefix("0x");
    options.set_hex_suffix("");
    options.set_uppercase_hex(false);
    options.set_branch_leading_zeros(false);
    options.set_rip_relative_addresses(true);
    options.set_space_after_operand_separator(true);
    let mut text = String::new();
    for instruction in Decoder::new(64, code, DecoderOptions::NONE) {
        text.push_str(&format!("{:6x}  ", instruction.ip()));
        formatter.format(&instruction, &mut text);
        text.push('\n');
    }
    text
}

/// An instruction a line, after its offset from the entry and its bits.
#[cfg(target_arch = "aarch64")]
pub(super) fn disassemble(code: &[u8]) -> String {
    use yaxpeax_arch::{Decoder, U8Reader};
    use yaxpeax_arm::armv8::a64::InstDecoder;

    let line = |(at, bytes): (usize, &[u8; 4])| {
        let decoded = InstDecoder::default().decode(&mut U8Reader::new(bytes));
        let text = decoded.map_or_else(|_| "(data)".to_owned(), |it| it.to_string());
        format!("{:6x}  {:08x}  {text}\n", 4 * at, u32::from_le_bytes(*bytes))
    };
    code.as_chunks().0.iter().enumerate().map(line).collect()
}

/// Bytes in hexadecimal, four a line, after their offset from the entry.
#[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
pub(super) fn disassemble(code: &[u8]) -> String {
    let line = |(at, word): (usize, &[u8])| {
        let bytes: String = word.iter().map(|byte| format!(" {byte:02x}")).collect();
        format!("{:6x} {bytes}\n", 4 * at)
    };
    code.chunks(4).enumerate().map(line).collect()
}
