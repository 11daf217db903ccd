c_tests = ['bulk', 'convert', 'decimal', 'floats', 'integers', 'kernels', 'summary']

test(
  'kernels-neon',
  find_program('run-on-aarch64.sh'),
  args: ['-I', meson.project_source_root(), files('test-kernels.c'), kernel_sources],
  protocol: 'tap',
  suite: ['numeric', 'c'],
  timeout: 180,
)
