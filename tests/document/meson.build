c_tests = ['document', 'explaining']
python_tests = ['weights', 'corpus', 'outside']
