python_tests = ['checkpoints']
