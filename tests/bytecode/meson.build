c_tests = ['bytecode']
python_tests = ['releases']
