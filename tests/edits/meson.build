c_tests = ['batch']

if build_python
  python_tests = ['cases', 'sequences', 'names', 'unknown', 'joining', 'files', 'overwriting', 'released']
endif
