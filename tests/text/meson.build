c_tests = ['text', 'operations']
python_tests = ['printing']
