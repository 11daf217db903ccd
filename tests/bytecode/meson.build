c_tests = ['bytecode']
python_tests = ['as_text', 'codecs', 'stablehlo', 'releases', 'new_types', 'latest']
