c_tests = ['files', 'subsequence', 'lease']
if build_python
  python_tests = ['saving']
endif
