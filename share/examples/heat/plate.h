// A square metal plate whose conductivity depends on its temperature.
#pragma once

enum { SIDE = 200 };

struct plate {
    double degrees[SIDE][SIDE];
};

double conductivity(double degrees);
void heat_edge(struct plate *plate, double degrees);
double mean_temperature(const struct plate *plate);
