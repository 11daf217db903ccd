mlir_root = '/usr/lib/llvm-22'

if import('fs').is_dir(mlir_root / 'include/mlir-c')
  mlir_archives = []
  foreach part : ['IR', 'Arith', 'Func', 'MemRef']
    mlir_archives += mlir_root / 'lib/libMLIRCAPI@0@.a'.format(part)
  endforeach

  alias_target(
    'benchmarks',
    shared_module(
      'peer',
      'peer.c',
      c_args: ['-isystem', mlir_root / 'include'],
      link_args: [
        '-Wl,--whole-archive', mlir_archives, '-Wl,--no-whole-archive',
        '-L' + mlir_root / 'lib', '-lMLIR', '-l:libLLVM.so.22.1', '-lstdc++',
      ],
      build_rpath: mlir_root / 'lib',
      build_by_default: false,
    ),
    shared_module('subject', 'subject.c', dependencies: mlattr_dep, build_by_default: false),
  )
endif
