c_tests = ['tree', 'builder']
python_tests = ['dialects', 'programs']
