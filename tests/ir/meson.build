c_tests = ['lifetime', 'tree', 'builder']
python_tests = ['dialects', 'layouts', 'programs', 'table']
