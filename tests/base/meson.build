c_tests = ['files']
