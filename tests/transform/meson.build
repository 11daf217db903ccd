if build_python
  python_tests = ['ops', 'reduce']
endif
