c_tests = ['files', 'lease']
if build_python
  python_tests = ['saving']
endif
