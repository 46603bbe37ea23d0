//! The system calls that a program may not make. They hold memory where the watchdog cannot see it, or reach parts of
//! the kernel that all sandboxes share. Each fails as if the kernel lacked it, which languages take in their stride.

/// A classic BPF program, as `bwrap --seccomp` reads it. None on a system that has no sandbox.
#[cfg(all(target_os = "linux", any(target_arch = "x86_64", target_arch = "aarch64")))]
pub(super) fn filter() -> Option<Vec<u8>> {
    use libc::{BPF_ABS, BPF_JEQ, BPF_JGE, BPF_JMP, BPF_LD, BPF_RET, BPF_W};

    const DENIED: [libc::c_long; 13] = [
        libc::SYS_memfd_create,
        libc::SYS_memfd_secret,
        libc::SYS_shmget,
        libc::SYS_msgget,
        libc::SYS_semget,
        libc::SYS_io_uring_setup,
        libc::SYS_add_key,
        libc::SYS_request_key,
        libc::SYS_keyctl,
        libc::SYS_ptrace,
        libc::SYS_bpf,
        libc::SYS_perf_event_open,
        libc::SYS_userfaultfd,
    ];
    // From linux/audit.h. A call made as another kind of processor has other numbers, and so has one from X32_CALLS up.
    const ARCH: u32 = if cfg!(target_arch = "x86_64") { 0xc000_003e } else { 0xc000_00b7 };
    const X32_CALLS: u32 = 0x4000_0000;
    // Where `seccomp_data` has the call's number and the kind of processor.
    const NUMBER_AT: u32 = 0;
    const ARCH_AT: u32 = 4;

    // Each is (operation, steps skipped if true, steps skipped if false, value).
    let deny = (BPF_RET, 0, 0, libc::SECCOMP_RET_ERRNO | libc::ENOSYS as u32);
    let load = |at| (BPF_LD | BPF_W | BPF_ABS, 0, 0, at);
    let mut steps = vec![load(ARCH_AT), (BPF_JMP | BPF_JEQ, 1, 0, ARCH), deny];
    steps.extend([load(NUMBER_AT), (BPF_JMP | BPF_JGE, 0, 1, X32_CALLS), deny]);
    steps.extend(DENIED.iter().flat_map(|&call| [(BPF_JMP | BPF_JEQ, 0, 1, call as u32), deny]));
    steps.push((BPF_RET, 0, 0, libc::SECCOMP_RET_ALLOW));
    let bytes = |(operation, yes, no, value): (u32, u8, u8, u32)| {
        [&(operation as u16).to_ne_bytes()[..], &[yes, no], &value.to_ne_bytes()].concat()
    };
    Some(steps.into_iter().flat_map(bytes).collect())
}

#[cfg(not(all(target_os = "linux", any(target_arch = "x86_64", target_arch = "aarch64"))))]
pub(super) fn filter() -> Option<Vec<u8>> {
    None
}
