$(eval $(shell @PATH@prof-adapt --define@WORDS@ || echo '$$(error prof-adapt failed or is missing; PROFWRAP=0 builds without it)'))
