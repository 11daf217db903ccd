c_tests = ['element-text', 'overview']
