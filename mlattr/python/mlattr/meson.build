python_sources = files(
  '__init__.py',
  '__main__.py',
  '_affine.py',
  '_arrays_in.py',
  '_arrays_out.py',
  '_attributes.py',
  '_base.py',
  '_builder.py',
  '_calls.py',
  '_document.py',
  '_elements.py',
  '_errors.py',
  '_files.py',
  '_formats.py',
  '_lists.py',
  '_locations.py',
  '_native.pyi',
  '_operations.py',
  '_overview.py',
  '_shaped.py',
  '_typelib.py',
  '_types.py',
  '_view.py',
  'py.typed',
)
python.install_sources(python_sources, subdir: 'mlattr')

# With these copies beside the extension, the package runs from the build folder.
foreach source : python_sources
  import('fs').copyfile(source)
endforeach

shared_module(
  '_native',
  'native-buffer.c',
  'native-dlpack.c',
  'native-module.c',
  name_prefix: '',
  name_suffix: 'abi3.so',
  c_args: '-DPy_LIMITED_API=0x030b0000',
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
