c_tests = ['lifetime', 'tree', 'builder', 'packed-table']
python_tests = ['dialects', 'edits', 'layouts', 'mistakes', 'programs', 'saving', 'roles', 'table']
