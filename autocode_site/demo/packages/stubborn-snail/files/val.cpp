#include "testlib.h"

int main(int argc, char* argv[]) {
    registerValidation(argc, argv);
    long long largest = 1'000'000'000'000'000'000;
    if (validator.group() == "small") largest = 1000;
    if (validator.group() == "medium") largest = 10'000'000'000;

    int t = inf.readInt(1, 200, "t");
    inf.readEoln();
    for (int pole = 0; pole < t; pole++) {
        inf.readLong(1LL, largest, "n");
        inf.readSpace();
        inf.readLong(0LL, largest, "d");
        inf.readEoln();
    }
    inf.readEof();
}
