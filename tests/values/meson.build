c_tests = ['types', 'attributes', 'layout', 'views']
python_tests = ['quantized', 'resources', 'subviews']
