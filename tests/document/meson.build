c_tests = ['document', 'explaining']
python_tests = ['diff', 'info', 'context', 'strip', 'weights', 'quantized', 'corpus', 'outside']
