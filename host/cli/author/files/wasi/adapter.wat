;; WASI preview 1 for a rule. It prints, tells the evaluation's time and exits; all else is absent.
;;
;; The stock adapter allocates memory before Go's runtime has started, and costs every instance
;; far more. This one keeps its state in globals. A function gives an errno: 0 is success, 8 EBADF.
(module
  (import "env" "memory" (memory 0))
  (import "kubehale:rule/host@0.1.0" "now" (func $now (result i64)))
  (import "wasi:cli/stdout@0.2.0" "get-stdout" (func $get_stdout (result i32)))
  (import "wasi:cli/stderr@0.2.0" "get-stderr" (func $get_stderr (result i32)))
  (import "wasi:cli/exit@0.2.0" "exit" (func $exit (param i32)))
  (import "wasi:io/streams@0.2.0" "[method]output-stream.blocking-write-and-flush"
    (func $write (param $stream i32) (param $bytes i32) (param $length i32) (param $result i32)))

  (global $stdout (mut i32) (i32.const -1))
  (global $stderr (mut i32) (i32.const -1))
  (global $wall_nanos (mut i64) (i64.const 0))
  (global $monotonic_nanos (mut i64) (i64.const 1_000_000_000))
  (global $clock_is_held (mut i32) (i32.const 0))
  (global $random (mut i64) (i64.const 1))

  (func $is_output (param $fd i32) (result i32)
    (i32.lt_u (i32.sub (local.get $fd) (i32.const 1)) (i32.const 2)))

  (func $stream (param $fd i32) (result i32)
    (if (i32.lt_s (global.get $stdout) (i32.const 0))
      (then (global.set $stdout (call $get_stdout)) (global.set $stderr (call $get_stderr))))
    (select (global.get $stdout) (global.get $stderr) (i32.eq (local.get $fd) (i32.const 1))))

  (func (export "fd_write") (param $fd i32) (param $iovec i32) (param $count i32) (param $written i32) (result i32)
    (local $bytes i32) (local $left i32) (local $part i32) (local $total i32)
    (if (i32.eqz (call $is_output (local.get $fd))) (then (return (i32.const 8))))
    (loop $next
      (if (local.get $left)
        (then
          ;; WASI takes at most 4096 bytes at once.
          (local.set $part (select (local.get $left) (i32.const 4096) (i32.lt_u (local.get $left) (i32.const 4096))))
          ;; Neither Go nor C keeps anything at the null address, so the result can go there.
          (call $write (call $stream (local.get $fd)) (local.get $bytes) (local.get $part) (i32.const 0))
          (local.set $bytes (i32.add (local.get $bytes) (local.get $part)))
          (local.set $left (i32.sub (local.get $left) (local.get $part)))
          (local.set $total (i32.add (local.get $total) (local.get $part)))
          (br $next)))
      (if (local.get $count)
        (then
          (local.set $bytes (i32.load (local.get $iovec)))
          (local.set $left (i32.load offset=4 (local.get $iovec)))
          (local.set $iovec (i32.add (local.get $iovec) (i32.const 8)))
          (local.set $count (i32.sub (local.get $count) (i32.const 1)))
          (br $next))))
    (i32.store (local.get $written) (local.get $total))
    (i32.const 0))

  ;; The output streams are terminals, so that C flushes each line.
  (func (export "fd_fdstat_get") (param $fd i32) (param $stat i32) (result i32)
    (if (i32.eqz (call $is_output (local.get $fd))) (then (return (i32.const 8))))
    (memory.fill (local.get $stat) (i32.const 0) (i32.const 24))
    (i32.store8 (local.get $stat) (i32.const 2))
    (i32.const 0))

  (func (export "proc_exit") (param $code i32)
    (call $exit (i32.ne (local.get $code) (i32.const 0)))
    (unreachable))

  ;; No call may leave a component while it allocates for the host, but Go's collector may then read
  ;; the clock. So the Go SDK holds it meanwhile. This is not part of WASI.
  (func (export "kubehale_hold_clock") (param $holds i32)
    (global.set $clock_is_held (local.get $holds)))

  (func (export "clock_time_get") (param $clock i32) (param $precision i64) (param $time i32) (result i32)
    (if (i32.eqz (i32.or (local.get $clock) (global.get $clock_is_held)))
      (then (global.set $wall_nanos (i64.mul (call $now) (i64.const 1_000_000_000)))))
    (i64.store (local.get $time) (select (global.get $monotonic_nanos) (global.get $wall_nanos) (local.get $clock)))
    (i32.const 0))

  (func (export "clock_res_get") (param $clock i32) (param $resolution i32) (result i32)
    (i64.store (local.get $resolution) (i64.const 1_000_000_000))
    (i32.const 0))

  ;; A sleep ends at once, with the monotonic clock at its end. There is nothing else to wait for.
  (func (export "poll_oneoff") (param $in i32) (param $event i32) (param $count i32) (param $events i32) (result i32)
    (if (i32.or (i32.eqz (local.get $count)) (i32.load8_u offset=8 (local.get $in))) (then (return (i32.const 8))))
    (global.set $monotonic_nanos (i64.add (global.get $monotonic_nanos) (i64.load offset=24 (local.get $in))))
    (memory.fill (local.get $event) (i32.const 0) (i32.const 32))
    (i64.store (local.get $event) (i64.load (local.get $in)))
    (i32.store (local.get $events) (i32.const 1))
    (i32.const 0))

  ;; The same sequence each time, from a linear congruential generator.
  (func (export "random_get") (param $at i32) (param $left i32) (result i32)
    (loop $next
      (if (local.get $left)
        (then
          (global.set $random (i64.add (i64.mul (global.get $random) (i64.const 6364136223846793005)) (i64.const 1)))
          (i64.store8 (local.get $at) (i64.shr_u (global.get $random) (i64.const 56)))
          (local.set $at (i32.add (local.get $at) (i32.const 1)))
          (local.set $left (i32.sub (local.get $left) (i32.const 1)))
          (br $next))))
    (i32.const 0))

  ;; No arguments, but a program name, "rule": klog, which Kubernetes' API types import, panics without one.
  (func (export "args_sizes_get") (param $count i32) (param $bytes i32) (result i32)
    (i32.store (local.get $count) (i32.const 1))
    (i32.store (local.get $bytes) (i32.const 5))
    (i32.const 0))
  (func (export "args_get") (param $pointers i32) (param $text i32) (result i32)
    (i32.store (local.get $pointers) (local.get $text))
    (i32.store (local.get $text) (i32.const 0x656c7572))
    (i32.store8 offset=4 (local.get $text) (i32.const 0))
    (i32.const 0))

  (func (export "environ_sizes_get") (param $count i32) (param $bytes i32) (result i32)
    (i32.store (local.get $count) (i32.const 0))
    (i32.store (local.get $bytes) (i32.const 0))
    (i32.const 0))
  (func (export "environ_get") (param i32 i32) (result i32) (i32.const 0))
  (func (export "sched_yield") (result i32) (i32.const 0))

  ;; There are no files and no sockets.
  (func (export "fd_close") (export "fd_datasync") (export "fd_sync") (param i32) (result i32) (i32.const 8))
  (func (export "fd_fdstat_set_flags") (export "fd_filestat_get") (export "fd_prestat_get") (export "fd_renumber")
    (export "fd_tell") (export "sock_shutdown") (param i32 i32) (result i32) (i32.const 8))
  (func (export "fd_prestat_dir_name") (export "path_create_directory") (export "path_remove_directory")
    (export "path_unlink_file") (export "sock_accept") (param i32 i32 i32) (result i32) (i32.const 8))
  (func (export "fd_read") (param i32 i32 i32 i32) (result i32) (i32.const 8))
  (func (export "path_filestat_get") (export "path_symlink") (export "sock_send")
    (param i32 i32 i32 i32 i32) (result i32) (i32.const 8))
  (func (export "path_readlink") (export "path_rename") (export "sock_recv")
    (param i32 i32 i32 i32 i32 i32) (result i32) (i32.const 8))
  (func (export "path_link") (param i32 i32 i32 i32 i32 i32 i32) (result i32) (i32.const 8))
  (func (export "fd_filestat_set_size") (param i32 i64) (result i32) (i32.const 8))
  (func (export "fd_allocate") (export "fd_fdstat_set_rights") (param i32 i64 i64) (result i32) (i32.const 8))
  (func (export "fd_advise") (export "fd_filestat_set_times") (param i32 i64 i64 i32) (result i32) (i32.const 8))
  (func (export "fd_seek") (param i32 i64 i32 i32) (result i32) (i32.const 8))
  (func (export "fd_pread") (export "fd_pwrite") (export "fd_readdir")
    (param i32 i32 i32 i64 i32) (result i32) (i32.const 8))
  (func (export "path_filestat_set_times") (param i32 i32 i32 i32 i64 i64 i32) (result i32) (i32.const 8))
  (func (export "path_open") (param i32 i32 i32 i32 i32 i64 i64 i32 i32) (result i32) (i32.const 8)))
