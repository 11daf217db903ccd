c_tests = ['lifetime', 'tree', 'builder', 'packed-table']
python_tests = ['dialects', 'layouts', 'programs', 'roles', 'table']
