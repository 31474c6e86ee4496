CFLAGS = -g

blur: blur.o
blur.o: Makefile

clean:
	rm -f blur *.o
