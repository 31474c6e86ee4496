CFLAGS = -O2
LDLIBS = -lm

heat: heat.o plate.o
heat.o plate.o: plate.h

clean:
	rm -f heat *.o
