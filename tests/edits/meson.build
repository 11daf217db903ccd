if build_python
  python_tests = ['cases']
endif
