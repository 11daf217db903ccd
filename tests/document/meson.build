c_tests = ['document', 'explaining']
python_tests = ['context', 'strip', 'weights', 'corpus', 'outside']
