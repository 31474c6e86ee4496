# One compiler command line: expand, classify, rewrite.
