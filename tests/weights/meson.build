python_tests = ['checkpoints', 'jax_export', 'matching', 'parameters', 'recipes']
