headers = []
sources = []
