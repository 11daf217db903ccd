c_tests = ['batch']

if build_python
  python_tests = ['cases', 'sequences', 'names', 'unknown', 'joining', 'data_flow', 'checkpoints',
                  'files', 'overwriting', 'released']
endif
