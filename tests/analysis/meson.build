c_tests = ['distribution', 'element-text', 'overview', 'sheet', 'subtract']
