#!/bin/bash
# Runs programs on an emulated AVX-512 CPU. QEMU has none, so Bochs boots a small Linux, without a
# network or a screen.
#
#   bochs.sh add GUEST PROGRAM [ARGUMENT...]   queues a program in the folder GUEST
#   bochs.sh boot GUEST                        runs the queue, and fails if any of it fails
#
# A program sees its shared libraries, the project's tracked files, the corpus and the HOTEXPR_
# variables, all as on the host. The guest has no compiler, and is over 100 times slower.
set -euo pipefail
cd "$(dirname "$0")/.."
. scripts/common.sh

guest=$(realpath -m "$2")
root=$guest/root

add() {
    local copy
    mkdir -p "$root/programs"
    copy=$(mktemp "$root/programs/$(basename "$1").XXX")
    strip -o "$copy" "$1"
    chmod +x "$copy"
    ldd "$1" | grep -o '/[^ ]*' | xargs cp -L --parents -t "$root"
    shift
    echo "job '${copy#"$root"}' ${*@Q}" >>"$root/queue"
}

fill_root() {
    mkdir -p "$root"/{bin,dev,proc,tmp} "$root$PWD"
    cp /bin/busybox "$root/bin"
    git ls-files -z --cached --others --exclude-standard |
        tar -c --null --ignore-failed-read -T - | tar -x -C "$root$PWD"
    if [[ ${HOTEXPR_CORPUS:-} ]]; then
        cp -rL "$HOTEXPR_CORPUS" "$root/corpus"
        export HOTEXPR_CORPUS=/corpus
    fi
    cat >"$root/init" <<END
#!/bin/busybox sh
/bin/busybox --install -s /bin
mount -t proc proc /proc
mount -t devtmpfs dev /dev
$(for name in "${!HOTEXPR_@}"; do echo "export $name=${!name@Q}"; done)
export CARGO_MANIFEST_DIR=${PWD@Q} TERM=dumb
cd ${PWD@Q}
status=0
job() { echo "guest: \$*"; "\$@" || { echo "guest: failed with status \$?"; status=1; }; }
if grep -qw avx512f /proc/cpuinfo; then . /queue; else echo "guest: no avx512f"; status=1; fi
echo "guest: exit \$status"
stty onlcr # waits until the serial port has sent everything
poweroff -f
END
    chmod +x "$root/init"
}

make_disc() {
    local disc=$guest/disc
    mkdir -p "$disc"
    cp target/bochs/kernel/boot/vmlinuz-* "$disc/linux"
    cp /usr/lib/ISOLINUX/isolinux.bin /usr/lib/syslinux/modules/bios/ldlinux.c32 "$disc"
    (cd "$root" && find . | busybox cpio -o -H newc 2>/dev/null) >"$disc/initrd"
    # Bochs reports a wrong size for the compacted XSAVE area, on which Linux would turn AVX off.
    # The other options skip work that takes long under emulation.
    cat >"$disc/isolinux.cfg" <<END
default linux initrd=initrd console=ttyS0,115200 loglevel=3 clearcpuid=xsaves,xsavec,pku \
mitigations=off nokaslr cryptomgr.notests init_on_alloc=0 audit=0 tsc=reliable nowatchdog \
initcall_blacklist=tracer_init_tracefs,ftrace_check_for_weak_functions,load_system_certificate_list
END
    xorriso -as mkisofs -quiet -o "$guest/disc.iso" -b isolinux.bin -no-emul-boot \
        -boot-load-size 4 -boot-info-table "$disc" 2>/dev/null
}

boot() {
    [[ -f $root/queue ]] || fail "nothing to run"
    need bochs bochs-term bochsbios vgabios busybox-static isolinux syslinux-common xorriso
    unpack target/bochs/kernel 'linux-image-cloud-amd64>linux-image-[0-9]'
    fill_root
    make_disc
    cd "$guest"
    cat >bochsrc <<END
cpu: model=corei7_skylake_x, ips=200000000, reset_on_triple_fault=0
megs: 1024
romimage: file=/usr/share/bochs/BIOS-bochs-latest, options=fastboot
ata0-master: type=cdrom, path=disc.iso, status=inserted
boot: cdrom
com1: enabled=1, mode=file, dev=serial
display_library: term
speaker: enabled=0
sound: driver=dummy
clock: sync=none
log: bochs.log
panic: action=fatal
END
    : >serial
    # Debian's Bochs starts in its debugger. A kernel panic would leave it running.
    printf 'continue\nquit\n' >commands
    TERM=vt100 bochs-bin -q -f bochsrc -rc commands </dev/null >bochs.out 2>&1 &
    emulator=$!
    trap 'kill -KILL $emulator 2>/dev/null || true' EXIT
    while IFS= read -r line; do
        echo "${line%$'\r'}"
        case $line in
        'guest: exit 0'*) return ;;
        'guest: exit '*) fail "a program failed on the emulated CPU" ;;
        *'Kernel panic'*) break ;;
        esac
    done < <(tail -f -n +1 -s 0.2 --pid=$emulator serial)
    tail bochs.out bochs.log >&2
    fail "the guest stopped early"
}

"$1" "${@:3}"
