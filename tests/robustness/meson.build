c_tests = ['limits', 'threads']
python_tests = ['damage', 'faults', 'variants']
