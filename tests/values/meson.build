c_tests = ['types', 'attributes', 'layout', 'views']
python_tests = ['resources', 'subviews']
