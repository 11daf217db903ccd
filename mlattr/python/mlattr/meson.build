python_sources = files(
  '__init__.py',
  '__main__.py',
  '_affine.py',
  '_arguments.py',
  '_arrays_in.py',
  '_arrays_out.py',
  '_attributes.py',
  '_base.py',
  '_builder.py',
  '_callbacks.py',
  '_comparison.py',
  '_deferred.py',
  '_document.py',
  '_elements.py',
  '_errors.py',
  '_files.py',
  '_formats.py',
  '_info.py',
  '_listing.py',
  '_lists.py',
  '_locations.py',
  '_native.pyi',
  '_operations.py',
  '_overview.py',
  '_quantized.py',
  '_plain.py',
  '_shaped.py',
  '_typelib.py',
  '_types.py',
  '_view.py',
  '_weights.py',
  'py.typed',
)
python.install_sources(python_sources, subdir: 'mlattr')

# With these copies beside the extension, the package runs from the build folder.
python_copies = []
foreach source : python_sources
  python_copies += import('fs').copyfile(source)
endforeach

python_generated = custom_target(
  input: [mlattr_gir[0], python_sources],
  output: ['_c.py', '_rest.py', 'native-functions.c'],
  command: [python, '-B', files('../generate/generate.py'), '@OUTDIR@', '@INPUT@'],
  depend_files: files('../generate/conversions.py', '../generate/direct.py', '../generate/gir.py'),
  install: true,
  install_dir: [package_dir, package_dir, false],
)

# Compiling takes as long as the rest of an import, and the folder may be read-only by then.
custom_target(
  output: 'compiled.log',
  command: [python, '-m', 'compileall', '-l', '-f', '@OUTDIR@'],
  depends: [python_copies, python_generated],
  capture: true,
  build_by_default: true,
)

shared_module(
  '_native',
  'native-array.c',
  'native-buffer.c',
  'native-call.c',
  'native-dlpack.c',
  'native-module.c',
  'native-object.c',
  python_generated[2],
  name_prefix: '',
  name_suffix: 'abi3.so',
  c_args: ['-DPy_LIMITED_API=0x030b0000', '-fno-plt'],
  dependencies: [
    mlattr_dep,
    python_dep,
    pygobject_dep.partial_dependency(compile_args: true, includes: true),
  ],
  gnu_symbol_visibility: 'hidden',
  install: true,
  install_dir: package_dir,
  build_rpath: package_rpath,
  install_rpath: package_rpath,
)
