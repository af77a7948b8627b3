#include "testlib.h"

int main(int argc, char* argv[]) {
    registerValidation(argc, argv);
    long long largest = validator.group() == "small" ? 1000 : 1'000'000'000'000'000'000;

    int t = inf.readInt(1, 20, "t");
    inf.readEoln();
    for (int customer = 0; customer < t; customer++) {
        inf.readLong(1LL, largest, "n");
        inf.readEoln();
    }
    inf.readEof();
}
