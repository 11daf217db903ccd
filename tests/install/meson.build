if build_python
  python_tests = ['prefix', 'pip', 'subproject']
endif
