// Accepts exactly the inputs that the statement allows. Name each number, as the statement does.
#include "testlib.h"

int main(int argc, char* argv[]) {
    registerValidation(argc, argv);
    int n = inf.readInt(1, 200'000, "n");
    inf.readEoln();
    inf.readInts(n, -1'000'000'000, 1'000'000'000, "a");
    inf.readEoln();
    inf.readEof();
}
