c_tests = ['types', 'attributes', 'layout', 'views']
python_tests = ['checksums', 'quantized', 'resources', 'subviews']
