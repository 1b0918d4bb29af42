// The rule for functions with a frame record. It reads the next instruction to tell whether the record
// is in place, so it holds at each one. It is in DWARF's stack language, whose registers 6, 7 and 16
// are rbp, rsp and rip.

// Pushes whether the return address is on top of the stack. 24 bytes.
.macro hotexpr_is_bare
    .cfi_escape 0x80, 0, 0x94, 1, 0x12                          // the byte at rip, twice
    .cfi_escape 0x08, 0x55, 0x29, 0x16                          // is push rbp
    .cfi_escape 0x08, 0xc3, 0x29, 0x21                          // or ret
    .cfi_escape 0x80, 0, 0x94, 4                                // the four bytes at rip
    .cfi_escape 0x0c, 0xf3, 0x0f, 0x1e, 0xfa, 0x29, 0x21        // or are endbr64
.endm

hotexpr_begin_zone hotexpr_kernel
    .cfi_escape 0x0f, 56                                        // The caller's rsp is
    .cfi_escape 0x76, 16                                        // rbp + 16,
    hotexpr_is_bare
    .cfi_escape 0x77, 0x78, 0x76, 0, 0x1c, 0x1e, 0x22           // but then add rsp - 8 - rbp,
    .cfi_escape 0x80, 0, 0x94, 4, 0x0c, 0xff, 0xff, 0xff, 0, 0x1a // and if the three bytes at rip
    .cfi_escape 0x0c, 0x48, 0x89, 0xe5, 0, 0x29                 // are mov rbp, rsp,
    .cfi_escape 0x77, 0, 0x76, 0, 0x1c, 0x1e, 0x22              // add rsp - rbp.

    .cfi_escape 0x16, 6, 33                                     // The caller's rbp is
    .cfi_escape 0x76, 0                                         // rbp
    hotexpr_is_bare
    .cfi_escape 0x28, 4, 0                                      // then, and else
    .cfi_escape 0x13, 0x40, 0x1c, 0x06                          // lies 16 below the caller's rsp.
hotexpr_end_zone hotexpr_kernel, {linked_bytes}

// A personality routine. It fails the search for a handler, and lets the exit of a thread go on.
hotexpr_begin hotexpr_stop_exception, .text, ax, progbits
    endbr64
    mov eax, 8                                                  // _URC_CONTINUE_UNWIND
    mov ecx, 3                                                  // _URC_FATAL_PHASE1_ERROR
    test esi, 1                                                 // _UA_SEARCH_PHASE
    cmovnz eax, ecx
    ret
hotexpr_end hotexpr_stop_exception
