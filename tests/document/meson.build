c_tests = ['document', 'explaining']
python_tests = [
  'diff', 'info', 'context', 'strip', 'unreadable', 'weights', 'quantized', 'corpus', 'outside',
  'text_files', 'anonymous',
]
