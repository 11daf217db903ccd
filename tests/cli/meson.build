python_tests = ['commands']
