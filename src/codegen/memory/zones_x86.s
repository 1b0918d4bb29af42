// The rule for functions with a frame record. It reads the next instruction to tell whether the record
// is in place, so it holds at each one. It is in DWARF's stack language, whose registers 6, 7 and 16
// are rbp, rsp and rip. It keeps to the operations that valgrind knows, which warns of any other.

// Pushes 1 if the code at rip starts with this one byte, or these three, and else 0. It takes 15 bytes.
.macro hotexpr_next_is first, second=0, third=0, mask=0
    .cfi_escape 0x80, 0, 0x06                           // the word at rip
    .cfi_escape 0x0d, 0xff, \mask, \mask, 0, 0x1a       // and the mask
    .cfi_escape 0x0d, \first, \second, \third, 0, 0x29  // equals those
.endm

// Pushes "bare": 1 if the return address is on top of the stack, and else 0. It takes 47 bytes.
.macro hotexpr_bare
    hotexpr_next_is 0xf3, 0x0f, 0x1e, 0xff              // endbr64
    hotexpr_next_is 0x55                                // push rbp
    hotexpr_next_is 0xc3                                // ret
    .cfi_escape 0x22, 0x22                              // their sum
.endm

hotexpr_begin_zone hotexpr_kernel
    .cfi_escape 0x0f, 78                                // The caller's rsp, in 78 bytes:
    .cfi_escape 0x76, 16                                // rbp + 16
    hotexpr_bare
    .cfi_escape 0x77, 0x78, 0x76, 0, 0x1c, 0x1e, 0x22   // + bare*(rsp - 8 - rbp)
    hotexpr_next_is 0x48, 0x89, 0xe5, 0xff
    .cfi_escape 0x77, 0, 0x76, 0, 0x1c, 0x1e, 0x22      // + (mov rbp, rsp is next)*(rsp - rbp)

    // This reads nothing below the return address of a bare frame, where the stack may have run out.
    .cfi_escape 0x16, 6, 0x9a, 1                        // The caller's rbp, in 154 bytes:
    hotexpr_bare
    .cfi_escape 0x38, 0x1e, 0x22, 0x40, 0x1c, 0x06      // the word at its rsp + bare*8 - 16
    hotexpr_bare
    .cfi_escape 0x30, 0x29, 0x1e                        // times (bare == 0)
    hotexpr_bare
    .cfi_escape 0x76, 0, 0x1e, 0x22                     // + bare*rbp
hotexpr_end_zone hotexpr_kernel, {linked_bytes}

// A personality routine. It fails the search for a handler, and lets the exit of a thread go on.
hotexpr_begin hotexpr_stop_exception, .text, ax, progbits
    endbr64
    mov eax, 8                                          // _URC_CONTINUE_UNWIND
    mov ecx, 3                                          // _URC_FATAL_PHASE1_ERROR
    test esi, 1                                         // _UA_SEARCH_PHASE
    cmovnz eax, ecx
    ret
hotexpr_end hotexpr_stop_exception
