if build_python
  python_tests = ['cases', 'sequences']
endif
