python_tests = ['checkpoints', 'foreign_files', 'jax_export', 'matching', 'parameters', 'recipes']
