if build_python
  python_tests = ['ops', 'cut', 'cut_random', 'result_types', 'reduce', 'expose', 'lift', 'freeze']
endif
