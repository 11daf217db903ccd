c_tests = ['files']
if build_python
  python_tests = ['saving']
endif
