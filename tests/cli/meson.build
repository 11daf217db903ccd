python_tests = ['commands', 'standard_input']
