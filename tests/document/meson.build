c_tests = ['document']
python_tests = ['weights', 'corpus', 'outside']
