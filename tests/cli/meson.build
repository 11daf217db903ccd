python_tests = ['commands', 'reduce_command', 'standard_input']
