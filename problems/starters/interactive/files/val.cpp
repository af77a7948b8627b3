// A test is what the interactor reads: n, and the hidden number x.
#include "testlib.h"

int main(int argc, char* argv[]) {
    registerValidation(argc, argv);
    int n = inf.readInt(1, 1'000'000, "n");
    inf.readSpace();
    inf.readInt(1, n, "x");
    inf.readEoln();
    inf.readEof();
}
