headers = files('mlattr-float-format.h')
sources = []
